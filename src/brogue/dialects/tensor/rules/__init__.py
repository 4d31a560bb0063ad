"""The folds and canonical forms of the `tensor` dialect.

Each module adds the rules for one family of ops to the set that the greedy driver applies. They look at the op that
made a tensor, to find an element, a slice or a size without it. `casts` lets the others see through a cast.
"""

from brogue.dialects.tensor.rules import casts, creation, elements, padding, shapes, slices

RULES = casts.RULES + shapes.RULES + creation.RULES + elements.RULES + slices.RULES + padding.RULES
