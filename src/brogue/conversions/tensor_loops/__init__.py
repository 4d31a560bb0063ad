"""Builders that the front ends share, for the computations on tensors that are not one plain linalg op.

Each function makes ops at the active builder and returns values. Shapes are static and integers are signless. Sorts,
scans and scatters are `scf` loops that change one carried tensor for each result, so that they bufferize in place.
"""

from brogue.conversions.tensor_loops.loops import branch, count_up, for_each
from brogue.conversions.tensor_loops.scanning import scan
from brogue.conversions.tensor_loops.scattering import scatter
from brogue.conversions.tensor_loops.sorting import argsort, ordered_bits, sort
from brogue.conversions.tensor_loops.structured import elementwise, filled, generate, structured, take_along

__all__ = [
    "argsort",
    "branch",
    "count_up",
    "elementwise",
    "filled",
    "for_each",
    "generate",
    "ordered_bits",
    "scan",
    "scatter",
    "sort",
    "structured",
    "take_along",
]
