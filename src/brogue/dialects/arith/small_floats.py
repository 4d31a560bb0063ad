"""Conversions to and from bf16, f8E8M0FNU and f4E2M1FN, done on the bits. Each gives None for other types."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import arith
from brogue.dialects.arith.emitter import Emitter
from brogue.dialects.arith.folding import format_of, width_of
from brogue.ir.core import Value
from brogue.ir.floats import SINGLE
from brogue.ir.term import Type
from brogue.ir.types import BF16, F32, I8, I16, I32, FloatType, IntegerType, element_type_or_self

F8E8M0: Final = FloatType("f8E8M0FNU")
_F4E2M1: Final = FloatType("f4E2M1FN")
_I4: Final = IntegerType(4)
_FRACTION_BITS: Final = SINGLE.precision - 1


def _element(value: Value[Any]) -> Type:
    return element_type_or_self(value.type)


def _check_rounding(op: arith.TruncF, mode: str) -> None:
    if op.roundingmode not in (None, mode):
        raise op.error(f"cannot be expanded with the rounding mode '{op.roundingmode}', only with '{mode}'")


def _from_single_bits(op: arith.ExtF, bits: Value[Any], e: Emitter) -> Value[Any]:
    return e.convert_float(e.cast(arith.Bitcast, bits, F32), _element(op.out), op.fastmath)


def extend_bf16(op: arith.ExtF, e: Emitter) -> Value[Any] | None:
    if _element(op.in_) is not BF16 or _element(op.out) is not F32:
        return None
    bits = e.cast(arith.ExtUI, e.bits_of(op.in_), I32)
    return _from_single_bits(op, e(arith.ShLI(bits, e.number(16, I32))), e)


def truncate_to_bf16(op: arith.TruncF, e: Emitter) -> Value[Any] | None:
    if _element(op.in_) is not F32 or _element(op.out) is not BF16:
        return None
    _check_rounding(op, "to_nearest_even")
    is_nan = e(arith.CmpF("une", op.in_, op.in_))
    under_half, nan = e.number(0x7FFF, I32), e.number(BF16.format.nan(), I16)
    dropped, one = e.number(16, I32), e.number(1, I32)
    bits = e.bits_of(op.in_)
    # Adding just under half a step, and one more to an odd value, rounds ties to even; a carry goes to the exponent.
    is_odd = e(arith.AndI(e(arith.ShRUI(bits, dropped)), one))
    rounded = e(arith.AddI(bits, e(arith.AddI(is_odd, under_half))))
    kept = e.cast(arith.TruncI, e(arith.ShRUI(rounded, dropped)), I16)
    return e.cast(arith.Bitcast, e(arith.Select(is_nan, nan, kept)), BF16)


def extend_f8e8m0(op: arith.ExtF, e: Emitter) -> Value[Any] | None:
    if _element(op.in_) is not F8E8M0:
        return None
    exponent = e.bits_of(op.in_)
    bits = e(arith.ShLI(e.cast(arith.ExtUI, exponent, I32), e.number(_FRACTION_BITS, I32)))
    # The two ends are no normal f32: 2**-127 and NaN.
    for end in 0x00, 0xFF:
        is_end = e(arith.CmpI("eq", exponent, e.number(end, I8)))
        bits = e(arith.Select(is_end, e.number(SINGLE.convert(end, F8E8M0.format)[0], I32), bits))
    return _from_single_bits(op, bits, e)


def truncate_to_f8e8m0(op: arith.TruncF, e: Emitter) -> Value[Any] | None:
    """Keeps the exponent alone, as scales are defined to."""
    if _element(op.out) is not F8E8M0:
        return None
    _check_rounding(op, "toward_zero")
    bits = e.bits_of(e.convert_float(op.in_, F32, op.fastmath))
    exponent = e.cast(arith.TruncI, e(arith.ShRUI(bits, e.number(_FRACTION_BITS, I32))), I8)
    return e.cast(arith.Bitcast, exponent, F8E8M0)


def extend_f4e2m1(op: arith.ExtF, e: Emitter) -> Value[Any] | None:
    if _element(op.in_) is not _F4E2M1:
        return None
    source = e.cast(arith.ExtUI, e.bits_of(op.in_), I32)
    magnitude = e(arith.AndI(source, e.number(7, I32)))
    half = e.number(SINGLE.from_float(0.5), I32)
    normal = e(arith.AddI(e(arith.ShLI(magnitude, e.number(_FRACTION_BITS - 1, I32))), half))
    is_normal = e(arith.CmpI("ugt", magnitude, e.number(1, I32)))
    unsigned = e(arith.Select(is_normal, normal, e(arith.MulI(magnitude, half))))
    sign = e(arith.ShLI(e(arith.XOrI(source, magnitude)), e.number(28, I32)))
    return _from_single_bits(op, e(arith.OrI(unsigned, sign)), e)


def truncate_to_f4e2m1(op: arith.TruncF, e: Emitter) -> Value[Any] | None:
    """Counts the midpoints that the magnitude has passed. Infinity and NaN give the largest value."""
    if _element(op.out) is not _F4E2M1:
        return None
    _check_rounding(op, "to_nearest_even")
    source = op.in_ if width_of(op.in_) >= 32 else e.convert_float(op.in_, F32, op.fastmath)
    format, bits = format_of(source), e.bits_of(source)
    magnitude = e(arith.AndI(bits, e.like(bits, format.magnitude_mask)))
    steps = e.number(0, _I4)
    for step in range(1, 8):
        midpoint = (_F4E2M1.format.to_float(step - 1) + _F4E2M1.format.to_float(step)) / 2
        has_passed = e(arith.CmpI("ugt" if step % 2 else "uge", magnitude, e.like(bits, format.from_float(midpoint))))
        steps = e(arith.AddI(steps, e.cast(arith.ExtUI, has_passed, _I4)))
    negated = e(arith.OrI(steps, e.number(8, _I4)))
    return e.cast(arith.Bitcast, e(arith.Select(e(arith.CmpI("eq", bits, magnitude)), steps, negated)), _F4E2M1)
