"""The folds and canonical forms of the `memref` dialect."""

from brogue.dialects.memref.rules import allocation, casts, metadata, reshapes, views

RULES = allocation.RULES + casts.RULES + metadata.RULES + reshapes.RULES + views.RULES
