"""A rule for each op of `pd`, for a model whose shapes are static. Importing this package registers them."""

from brogue.conversions.pd_to_vector.rules import elementwise, layers, movement, reductions

__all__ = ["elementwise", "layers", "movement", "reductions"]
