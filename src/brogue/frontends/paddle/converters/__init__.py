"""How each of Paddle's ops, under its legacy name, becomes `pd` ops.

Importing a topic's module adds its converters to `registry.CONVERTERS`. The importer gives each a `Call`, from which it
reads the op's inputs and attributes, and through which it builds the results. What it leaves unread must not matter.
"""

from brogue.frontends.paddle.converters import activations, elementwise, indexing, layers, making, movement, reductions
from brogue.frontends.paddle.converters.registry import CONVERTERS

__all__ = ["CONVERTERS", "activations", "elementwise", "indexing", "layers", "making", "movement", "reductions"]
