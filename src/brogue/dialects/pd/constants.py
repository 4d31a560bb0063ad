"""`pd.constant` to and from NumPy arrays. Importing this module imports NumPy."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from brogue.dialects.pd.ops import Constant
from brogue.ir.core import Value
from brogue.ir.elements import DenseResourceElementsAttr, ElementsAttr
from brogue.support.extras import import_extra

import_extra("numpy", "numpy", "working on a model's weights needs")

from brogue.ir.arrays import dense_from_numpy, resource_from_numpy, to_numpy  # noqa: E402

if TYPE_CHECKING:
    from numpy.typing import NDArray

_LONGEST_INLINE = 16


def array_of(value: Value) -> NDArray[Any] | None:
    """A constant's elements, read-only and not copied; None for any other value."""
    op = value.op
    if not isinstance(op, Constant) or not isinstance(op.value, ElementsAttr):
        return None
    if isinstance(op.value, DenseResourceElementsAttr) and op.value.resource.data is None:
        return None  # it was elided when the IR was printed
    return to_numpy(op.value)


def elements(array: NDArray[Any], name: str) -> ElementsAttr:
    """A few elements as they are, and more of them in a resource, so that the ops stay short when printed."""
    return dense_from_numpy(array) if array.size <= _LONGEST_INLINE else resource_from_numpy(name, array)


def constant(array: NDArray[Any], name: str = "constant") -> Value:
    """The result of a new op, which is not inserted yet."""
    return Constant(elements(array, name)).result


def name_of(value: Value) -> str:
    """The name of a constant's resource, for what is derived from it."""
    held = value.op.value if isinstance(value.op, Constant) else None
    return held.resource.name if isinstance(held, DenseResourceElementsAttr) else "constant"
