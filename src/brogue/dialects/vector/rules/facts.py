"""What the rules ask about constants, positions and the origins of values."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.ub import PoisonLike
from brogue.dialects.vector.constraints import Dimension, dimensions
from brogue.dialects.vector.elements import Insert
from brogue.dialects.vector.masks import ConstantMask, CreateMask
from brogue.dialects.vector.shapes import Broadcast
from brogue.interfaces.index_lists import constant_index
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr, dense_from_bits, dense_splat
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, VectorType
from brogue.rewrite import constant_of

Constants = Sequence[Attribute | None]

UNIT: Dimension = (1, False)
LARGE = 256
"""A constant with more elements is not copied just to change a few of them."""
HUGE = 1 << 16
"""No rule spells out more elements than this, so that a huge splat stays one element."""


def is_poison(constant: Attribute | None) -> bool:
    return isinstance(constant, PoisonLike)


def dense(constant: Attribute | None, type: Type) -> DenseElementsAttr | None:
    """The constant, if it lists the numbers of a vector of this type."""
    return constant if isinstance(constant, DenseElementsAttr) and constant.type is type else None


def splat(constant: Attribute | None, type: Type) -> Attribute | None:
    """The element that fills a constant vector of this type."""
    elements = dense(constant, type)
    return elements.element(0) if elements is not None and elements.is_splat else None


def scalar(constant: Attribute | None, type: Type) -> Attribute | None:
    """A constant as an element of `type`. Other dialects' constants may hold their bits in another type."""
    if not isinstance(constant, IntegerAttr | FloatAttr):
        return None
    if constant.type is type:
        return constant
    if not isinstance(type, IntegerType):
        return None
    bits = constant.bits if isinstance(constant, FloatAttr) else constant.value
    return IntegerAttr(bits % (1 << type.width), type)


def picked(elements: DenseElementsAttr, offsets: Sequence[int], sizes: Sequence[int], type: VectorType) -> Attribute:
    """The box of a constant at `offsets`, as a constant of `type`."""
    if elements.is_splat:
        return dense_splat(type, elements.element(0))
    return DenseElementsAttr(type, [elements.element(at) for at in box(elements.shaped_type.shape, offsets, sizes)])


def patched(whole: DenseElementsAttr, part: DenseElementsAttr, offsets: Sequence[int]) -> DenseElementsAttr | None:
    """`whole` with `part` written at `offsets`; None if that would spell out a huge splat."""
    if whole.is_splat and part.is_splat and whole.element(0) is part.element(0):
        return whole
    if whole.is_splat and whole.num_elements > HUGE:
        return None
    shape, sizes = whole.shaped_type.shape, part.shaped_type.shape
    patterns = whole.bit_patterns()
    places = box(shape, offsets, (1,) * (len(shape) - len(sizes)) + sizes)
    for at, pattern in zip(places, part.bit_patterns(), strict=True):
        patterns[at] = pattern
    return dense_from_bits(whole.type, patterns)


def flatten(position: Sequence[int], shape: Sequence[int]) -> int:
    """The row-major number of the first element at `position`, which may be shorter than `shape`."""
    number = 0
    for axis, size in enumerate(shape):
        number = number * size + (position[axis] if axis < len(position) else 0)
    return number


def unflatten(number: int, shape: Sequence[int]) -> list[int]:
    position = []
    for size in reversed(shape):
        number, index = divmod(number, size)
        position.append(index)
    return position[::-1]


def box(shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """The row-major numbers of the elements of a box. A missing offset is 0, and a missing size is the whole."""
    numbers = [0]
    for axis, whole in enumerate(shape):
        start = offsets[axis] if axis < len(offsets) else 0
        span = range(start, start + (sizes[axis] if axis < len(sizes) else whole))
        numbers = [number * whole + index for number in numbers for index in span]
    return numbers


def fills_its_place(insert: Insert) -> bool:
    """The verifier, like MLIR's, compares only the rank of what is inserted."""
    return dimensions(insert.value_to_store.type) == dimensions(insert.dest.type)[len(insert.static_position) :]


def broadcast_source(value: Value) -> Value | None:
    return value.op.source if isinstance(value.op, Broadcast) else None


def splatted(*values: Value) -> Value | None:
    """The scalar that each of these vectors is a broadcast of."""
    sources = set(map(broadcast_source, values))
    source = sources.pop()
    return None if sources or source is None or isinstance(source.type, VectorType) else source


def uniform_mask(mask: Value[VectorType]) -> bool | None:
    """True if every lane is known to be set, False if none is, and otherwise None."""
    match mask.op:
        case ConstantMask(bounds):
            if tuple(bounds) == (mask.type.shape or (1,)):
                return True
            return None if any(bounds) else False
        case CreateMask(sizes):
            return False if any(size is not None and size <= 0 for size in map(constant_index, sizes)) else None
    lane = splat(constant_of(mask), mask.type)
    return lane.value != 0 if isinstance(lane, IntegerAttr) else None
