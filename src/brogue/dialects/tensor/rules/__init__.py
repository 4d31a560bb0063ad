"""The folds and canonical forms of the `tensor` dialect."""

from brogue.dialects.tensor.rules import casts, creation, elements, padding, shapes, slices

RULES = casts.RULES + shapes.RULES + creation.RULES + elements.RULES + slices.RULES + padding.RULES
