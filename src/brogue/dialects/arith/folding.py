"""Computing with constants, element by element. An element is its bit pattern, an unsigned `int`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.ub import PoisonAttr
from brogue.ir.attributes import FloatAttr, IntegerAttr, float_from_bits
from brogue.ir.core import Value
from brogue.ir.elements import DenseElementsAttr, SparseElementsAttr, dense_from_bits
from brogue.ir.floats import FloatFormat
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import FloatType, ShapedType, bit_width, element_type_or_self
from brogue.rewrite.behaviour import constant_of
from brogue.support.diagnostics import Error
from brogue.support.hints import Final

Constants = Sequence[Attribute | None]
Folded = Attribute | Value | bool | None

_MOST_SPARSE_ELEMENTS: Final = 1 << 20  # folding makes them dense


def width_of(value: Value) -> int:
    """The number of bits in a value, or in each of its elements."""
    return bit_width(element_type_or_self(value.type))


def format_of(value: Value) -> FloatFormat:
    element = element_type_or_self(value.type)
    assert isinstance(element, FloatType)
    return element.format


def uniform_bits(constant: Attribute | None) -> int | None:
    """The bits of a number, or of each element of a splat."""
    if isinstance(constant, IntegerAttr):
        return constant.unsigned
    if isinstance(constant, FloatAttr):
        return constant.bits
    if isinstance(constant, DenseElementsAttr) and constant.is_splat:
        return constant.stored_patterns()[0]
    return None


def is_all_ones(value: Value) -> bool:
    bits = uniform_bits(constant_of(value))
    return bits is not None and bits.bit_count() == width_of(value)


def uniform(type: Type, bits: int) -> TypedAttr | None:
    """A number, or a splat of it; None for a shape that is not static."""
    return _from_bits(type, [bits])


def _from_bits(type: Type, patterns: list[int]) -> TypedAttr | None:
    if isinstance(type, FloatType):
        return float_from_bits(patterns[0], type)
    if not isinstance(type, ShapedType):
        return IntegerAttr(patterns[0], type)
    mask = (1 << bit_width(type.element_type)) - 1
    return dense_from_bits(type, [bits & mask for bits in patterns]) if type.has_static_shape else None


def _all_bits(constant: Attribute | None) -> list[int] | None:
    """The bits of every element, or of one that stands for all."""
    if isinstance(constant, DenseElementsAttr):
        return constant.stored_patterns()
    if isinstance(constant, SparseElementsAttr) and isinstance(constant.stored, DenseElementsAttr):
        if constant.num_elements > _MOST_SPARSE_ELEMENTS:
            return None
        # The first of two values for one element counts.
        stored = dict(zip(constant.flat_indices()[::-1], constant.stored.bit_patterns()[::-1], strict=True))
        return [stored.get(index, 0) for index in range(constant.num_elements)]
    bits = uniform_bits(constant)
    return None if bits is None else [bits]


def evaluate(type: Type, constants: Constants, compute: Callable[..., int | None]) -> Attribute | None:
    """The constant of `type` whose elements `compute` gives from those of `constants`; integers wrap.

    None if an operand is not known, or if an element has no value: `compute` returns None for it, or finds that its
    float format cannot hold it.
    """
    columns: list[list[int]] = []
    for constant in constants:
        column = _all_bits(constant)
        if column is None:
            return None
        columns.append(column)
    count = 1
    for column in columns:
        count = len(column) if count == 1 else count
    try:
        if count == 1:
            results = [compute(*[column[0] for column in columns])]
        else:
            results = list(map(compute, *[column * count if len(column) == 1 else column for column in columns]))
    except Error:
        return None
    known = [bits for bits in results if bits is not None]
    return _from_bits(type, known) if len(known) == count else None


def poison_among(constants: Constants) -> Attribute | None:
    for constant in constants:
        if constant is None or isinstance(constant, (IntegerAttr, FloatAttr)):  # these tests are far quicker
            continue
        if isinstance(constant, PoisonAttr):
            return constant
    return None


def evaluate_or_poison(type: Type, constants: Constants, compute: Callable[..., int | None]) -> Attribute | None:
    """As `evaluate`, for an op whose result is poison if an operand is."""
    return poison_among(constants) or evaluate(type, constants, compute)
