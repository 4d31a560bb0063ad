"""Conversions to and from bf16, f8E8M0FNU and f4E2M1FN, done on the bits. Each gives None for other types."""

from __future__ import annotations

from typing import Final

from brogue.dialects import arith
from brogue.dialects.arith.folding import format_of, width_of
from brogue.dialects.arith.typing_rules import with_element_type
from brogue.ir.core import Operation, Value
from brogue.ir.floats import SINGLE
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import BF16, F32, I8, I16, I32, FloatType, IntegerType, bit_width, element_type_or_self

F8E8M0: Final = FloatType("f8E8M0FNU")
_F4E2M1: Final = FloatType("f4E2M1FN")
_I4: Final = IntegerType(4)
_FRACTION_BITS: Final = SINGLE.precision - 1


def _element(value: Value) -> Type:
    return element_type_or_self(value.type)


def _check_rounding(op: arith.TruncF, mode: str) -> None:
    if op.roundingmode not in (None, mode):
        raise op.error(f"cannot be expanded with the rounding mode '{op.roundingmode}', only with '{mode}'")


def bits_of(value: Value) -> Value:
    return arith.Bitcast.build(value, IntegerType(width_of(value))).out


def convert_float(value: Value, element: Type, fastmath: frozenset[str] | None) -> Value:
    """Extend or truncate, whichever it takes."""
    if _element(value) is element:
        return value
    if width_of(value) == bit_width(element):
        value = convert_float(value, F32, fastmath)
    kind = arith.ExtF if width_of(value) < bit_width(element) else arith.TruncF
    return kind.build(value, element, fastmath=fastmath).result


def _constant_for(op: Operation, number: int, element: Type) -> Value:
    """In the shape of the op's result."""
    return as_value(number, with_element_type(op.result.type, element))


def _from_single_bits(op: arith.ExtF, bits: Value) -> Value:
    return convert_float(arith.Bitcast.build(bits, F32).out, _element(op.out), op.fastmath)


def extend_bf16(op: arith.ExtF) -> Value | None:
    if _element(op.in_) is not BF16 or _element(op.out) is not F32:
        return None
    return _from_single_bits(op, arith.ExtUI.build(bits_of(op.in_), I32) << 16)


def truncate_to_bf16(op: arith.TruncF) -> Operation | None:
    if _element(op.in_) is not F32 or _element(op.out) is not BF16:
        return None
    _check_rounding(op, "to_nearest_even")
    is_nan = arith.CmpF("une", op.in_, op.in_)
    under_half, nan = _constant_for(op, 0x7FFF, I32), _constant_for(op, BF16.format.nan(), I16)
    dropped, one = _constant_for(op, 16, I32), _constant_for(op, 1, I32)
    bits = bits_of(op.in_)
    # Adding just under half a step, and one more to an odd value, rounds ties to even; a carry goes to the exponent.
    is_odd = arith.ShRUI(bits, dropped) & one
    kept = arith.TruncI.build(arith.ShRUI(bits + (is_odd + under_half), dropped), I16)
    return arith.Bitcast.build(arith.Select(is_nan, nan, kept), BF16)


def extend_f8e8m0(op: arith.ExtF) -> Value | None:
    if _element(op.in_) is not F8E8M0:
        return None
    exponent = bits_of(op.in_)
    bits = arith.ExtUI.build(exponent, I32) << _FRACTION_BITS
    # The two ends are no normal f32: 2**-127 and NaN.
    for end in 0x00, 0xFF:
        bits = arith.Select(arith.CmpI("eq", exponent, end), SINGLE.convert(end, F8E8M0.format)[0], bits).result
    return _from_single_bits(op, bits)


def truncate_to_f8e8m0(op: arith.TruncF) -> Operation | None:
    """Keeps the exponent alone, as scales are defined to."""
    if _element(op.out) is not F8E8M0:
        return None
    _check_rounding(op, "toward_zero")
    bits = bits_of(convert_float(op.in_, F32, op.fastmath))
    return arith.Bitcast.build(arith.TruncI.build(arith.ShRUI(bits, _FRACTION_BITS), I8), F8E8M0)


def extend_f4e2m1(op: arith.ExtF) -> Value | None:
    if _element(op.in_) is not _F4E2M1:
        return None
    source = arith.ExtUI.build(bits_of(op.in_), I32)
    magnitude = source & 7
    half = _constant_for(op, SINGLE.from_float(0.5), I32)
    normal = (magnitude << (_FRACTION_BITS - 1)) + half
    unsigned = arith.Select(arith.CmpI("ugt", magnitude, 1), normal, magnitude * half)
    return _from_single_bits(op, unsigned | ((source ^ magnitude) << 28))


def truncate_to_f4e2m1(op: arith.TruncF) -> Operation | None:
    """Counts the midpoints that the magnitude has passed. Infinity and NaN give the largest value."""
    if _element(op.out) is not _F4E2M1:
        return None
    _check_rounding(op, "to_nearest_even")
    source = op.in_ if width_of(op.in_) >= 32 else convert_float(op.in_, F32, op.fastmath)
    format, bits = format_of(source), bits_of(source)
    magnitude = bits & format.magnitude_mask
    steps = _constant_for(op, 0, _I4)
    for step in range(1, 8):
        midpoint = (_F4E2M1.format.to_float(step - 1) + _F4E2M1.format.to_float(step)) / 2
        has_passed = arith.CmpI("ugt" if step % 2 else "uge", magnitude, format.from_float(midpoint))
        steps += arith.ExtUI.build(has_passed, _I4)
    negated = steps | 8
    return arith.Bitcast.build(arith.Select(arith.CmpI("eq", bits, magnitude), steps, negated), _F4E2M1)
