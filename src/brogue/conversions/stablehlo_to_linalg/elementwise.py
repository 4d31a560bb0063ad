"""Each elementwise op becomes one `linalg.generic`, or only its body if the operands are scalars."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf, nan
from typing import Final

from brogue.conversions.complex_to_standard.reals import choose, compare, is_nan, is_zero
from brogue.conversions.stablehlo_to_linalg import scalars
from brogue.conversions.stablehlo_to_linalg.elements import (
    convert,
    holds,
    is_tiny_float,
    joined,
    narrow,
    number,
    parts,
    resize,
    round_off,
    storage_type,
    widen,
)
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, is_tensor, lowers
from brogue.conversions.tensor_loops import elementwise, filled, generate, ordered_bits
from brogue.conversions.tensor_loops.loops import V, read
from brogue.dialects import arith, chlo, linalg, stablehlo
from brogue.ir.core import Operation
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I64, ComplexType, FloatType, IntegerType, bit_width
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_IN_TABLES: Final = [
    f"{dialect.name}.{name}"
    for dialect in (stablehlo.DIALECT, chlo.DIALECT)
    for name in sorted(scalars.NAMES)
    if dialect.op(f"{dialect.name}.{name}") is not None
]


def apply(function: Callable[..., V], operands: Sequence[V], element: Type) -> V:
    """Applies a function of scalars to tensors and scalars. A tensor that is filled with one scalar counts as that."""
    shapes = [each.type.shape for each in operands if is_tensor(each)]
    given = [each.op.operands[0] if isinstance(each.op, linalg.Fill) else each for each in operands]
    tensors = list(dict.fromkeys(filter(is_tensor, given)))
    if not tensors:
        return filled(shapes[0], function(*given)) if shapes else function(*given)

    def body(*elements: V) -> V:
        found = dict(zip(tensors, elements, strict=True))
        return function(*[found.get(each, each) for each in given])

    return elementwise(tensors, storage_type(element), body)


def converted(operand: V, source: Type, target: Type) -> V:
    if source is target or (isinstance(source, IntegerType) and storage_type(source) is storage_type(target)):
        return operand
    return apply(lambda value: convert(value, source, target), [operand], target)


def _replace(op: Operation, lowering: TensorLowering, function: Callable[..., V]) -> V:
    return apply(function, lowering.get_all(op.operands), element_of(op.result))


@lowers(RULES, *_IN_TABLES)
def _from_tables(op: Operation, lowering: TensorLowering) -> V:
    name, element = op.name.partition(".")[2], element_of(op.operands[0])
    if name not in scalars.functions_on(element):
        raise lowering.refuse(f"it is not defined for '{element}'")

    def function(*operands: V) -> V:
        found = scalars.compute(name, element, *[widen(each, element) for each in operands])
        return narrow(found, element_of(op.result))

    return _replace(op, lowering, function)


@lowers(RULES, stablehlo.Convert)
def _convert(op: stablehlo.Convert, lowering: TensorLowering) -> V:
    return converted(lowering.get(op.operand), element_of(op.operand), element_of(op.result))


@lowers(RULES, stablehlo.Select)
def _select(op: stablehlo.Select, lowering: TensorLowering) -> V:
    return _replace(op, lowering, choose)


@lowers(RULES, stablehlo.Clamp)
def _clamp(op: stablehlo.Clamp, lowering: TensorLowering) -> V:
    element = element_of(op.operand)

    def function(*operands: V) -> V:
        least, value, most = (widen(each, element) for each in operands)
        raised = scalars.compute("maximum", element, value, least)
        return narrow(scalars.compute("minimum", element, raised, most), element)

    return _replace(op, lowering, function)


def total_order_key(value: V, element: Type) -> V:
    """For a float, a signed integer that has its place in IEEE's total order."""
    return ordered_bits(widen(value, element) if is_tiny_float(element) else value)


@lowers(RULES, stablehlo.Compare)
def _compare(op: stablehlo.Compare, lowering: TensorLowering) -> V:
    element, direction = element_of(op.lhs), op.comparison_direction

    def function(*operands: V) -> V:
        if op.compare_type == "TOTALORDER" and isinstance(element, FloatType):
            keys = [total_order_key(each, element) for each in operands]
            return scalars.compared(direction, keys[0].type, *keys)
        return scalars.compared(direction, element, *[widen(each, element) for each in operands])

    return _replace(op, lowering, function)


@lowers(RULES, stablehlo.Map)
def _map(op: stablehlo.Map, lowering: TensorLowering) -> V:
    return _replace(op, lowering, lambda *elements: lowering.inline(op.computation, elements)[0])


def _width(element: Type) -> int:
    return 2 * bit_width(element.element_type) if isinstance(element, ComplexType) else bit_width(element)


def _to_bits(value: V) -> V:
    if isinstance(value.type, ComplexType):
        return _side_by_side([_to_bits(part) for part in parts(value)])
    if isinstance(value.type, IntegerType):
        return value
    return arith.Bitcast.build(value, IntegerType(bit_width(value.type))).result


def _side_by_side(pieces: Sequence[V]) -> V:
    """The first piece has the lowest bits."""
    width = bit_width(pieces[0].type)
    whole = resize(pieces[0], width * len(pieces), True)
    for at, piece in enumerate(pieces[1:], 1):
        whole |= resize(piece, width * len(pieces), True) << (at * width)
    return whole


def from_bits(bits: V, element: Type) -> V:
    """Takes as many of the lowest bits as the element has."""
    if isinstance(element, ComplexType):
        part = element.element_type
        return joined(from_bits(bits, part), from_bits(arith.ShRUI(bits, bit_width(part)).result, part))
    bits = resize(bits, bit_width(element), True)
    return bits if bits.type is storage_type(element) else arith.Bitcast.build(bits, element).result


@lowers(RULES, stablehlo.BitcastConvert)
def _bitcast(op: stablehlo.BitcastConvert, lowering: TensorLowering) -> V:
    source, target = element_of(op.operand), element_of(op.result)
    if storage_type(source) is storage_type(target):
        return lowering.tensor(op.operand)
    if _width(source) == _width(target):
        return _replace(op, lowering, lambda value: from_bits(_to_bits(value), target))
    operand = lowering.tensor(op.operand)

    def join(place: list[V]) -> V:
        pieces = [_to_bits(read(operand, [*place, at])) for at in range(operand.type.shape[-1])]
        return from_bits(_side_by_side(pieces), target)

    def split(place: list[V]) -> V:
        bits = _to_bits(read(operand, place[:-1]))
        start = resize(arith.IndexCast.build(place[-1] * _width(target), I64).result, _width(source), True)
        return from_bits(arith.ShRUI(bits, start).result, target)

    return generate(op.result.type.shape, storage_type(target), join if _width(source) < _width(target) else split)


def _with_less_precision(value: V, exponent_bits: int, mantissa_bits: int) -> V:
    """What is too small for a normal number becomes zero. Without a mantissa, a NaN becomes infinity."""
    format, bits = value.type.format, _to_bits(value)
    fraction_bits = format.precision - 1
    if mantissa_bits < fraction_bits:
        bits = round_off(bits, fraction_bits - mantissa_bits) << (fraction_bits - mantissa_bits)
    if exponent_bits < format.width - format.precision:
        bias, reach = 1 - format.min_exponent, (1 << (exponent_bits - 1)) - 1
        exponent, zero = bits & format.inf(), bits & format.sign_bit
        bits = choose(holds("ugt", exponent, (bias + reach) << fraction_bits), zero | format.inf(), bits)
        bits = choose(holds("ule", exponent, (bias - reach) << fraction_bits), zero, bits)
    return choose(is_nan(value), value if mantissa_bits else inf, from_bits(bits, value.type))


@lowers(RULES, stablehlo.ReducePrecision)
def _reduce_precision(op: stablehlo.ReducePrecision, lowering: TensorLowering) -> V:
    element = element_of(op.operand)

    def function(value: V) -> V:
        wide = widen(value, element) if is_tiny_float(element) else value
        return narrow(_with_less_precision(wide, op.exponent_bits, op.mantissa_bits), element)

    return _replace(op, lowering, function)


@lowers(RULES, chlo.NextAfter)
def _next_after(op: chlo.NextAfter, lowering: TensorLowering) -> V:
    element = element_of(op.result)
    assert isinstance(element, FloatType)
    format = element.format

    def function(start: V, goal: V) -> V:
        x, y, bits = widen(start, element), widen(goal, element), _to_bits(start)
        is_outward = holds("eq", compare("olt", x, y), compare("ogt", x, 0.0))
        moved = choose(is_outward, bits + 1, bits - 1)
        if not format.has_negative_zero:
            moved = choose(holds("eq", moved, format.sign_bit), 0, moved)
        smallest = choose(compare("olt", y, 0.0), format.smallest(True), as_value(format.smallest(), bits.type))
        found = choose(compare("oeq", x, y), goal, from_bits(choose(is_zero(x), smallest, moved), element))
        return choose(compare("uno", x, y), number(nan, element), found) if format.has_nan else found

    return _replace(op, lowering, function)
