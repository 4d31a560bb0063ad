"""A rule for each op of `pd`, for a model whose shapes are static. Importing this package registers them.

A rule asks the planner for its op's operands, and answers with what the result is. `movement` gives another view of a
buffer, and `elementwise` a longer formula. `layers` and `reductions` add kernels to the plan.
"""

from brogue.conversions.pd_to_vector.rules import elementwise, layers, movement, reductions

__all__ = ["elementwise", "layers", "movement", "reductions"]
