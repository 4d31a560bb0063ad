"""How each of Paddle's ops, under its legacy name, becomes `pd` ops. Importing a topic's module registers its ops."""

from brogue.frontends.paddle.converters import activations, elementwise, indexing, layers, making, movement, reductions
from brogue.frontends.paddle.converters.registry import CONVERTERS

__all__ = ["CONVERTERS", "activations", "elementwise", "indexing", "layers", "making", "movement", "reductions"]
