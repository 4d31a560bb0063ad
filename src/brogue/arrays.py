"""Constants to and from NumPy arrays. It needs the `numpy` extra."""

from brogue.ir.arrays import dense_from_numpy, resource_from_numpy, to_numpy

__all__ = ["dense_from_numpy", "resource_from_numpy", "to_numpy"]
