"""`--arith-expand`: spells out the ops that a machine has no instruction for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects import arith
from brogue.dialects.arith import small_floats
from brogue.dialects.arith.emitter import Emitter
from brogue.dialects.arith.floats import FloatBinary
from brogue.dialects.arith.integers import IntegerBinary
from brogue.ir.core import Operation, Value
from brogue.ir.types import FloatType, element_type_or_self
from brogue.passes.registry import define_pass

_Expansion = Callable[[Any, Emitter], Value[Any] | None]


def _ceiling_unsigned(op: arith.CeilDivUI, e: Emitter) -> Value[Any]:
    zero = e.like(op.lhs, 0)
    is_zero = e(arith.CmpI("eq", op.lhs, zero))
    one = e.like(op.lhs, 1)
    quotient = e(arith.DivUI(e(arith.SubI(op.lhs, one)), op.rhs))
    return e(arith.Select(is_zero, zero, e(arith.AddI(quotient, one))))


def _truncated_quotient(op: IntegerBinary, e: Emitter) -> tuple[Value[Any], Value[Any]]:
    """The quotient rounded towards zero, and whether that lost anything."""
    quotient = e(arith.DivSI(op.lhs, op.rhs))
    return quotient, e(arith.CmpI("ne", op.lhs, e(arith.MulI(quotient, op.rhs))))


def _compare_signs(predicate: str, op: IntegerBinary, zero: Value[Any], e: Emitter) -> Value[Any]:
    return e(arith.CmpI(predicate, e(arith.CmpI("slt", op.lhs, zero)), e(arith.CmpI("slt", op.rhs, zero))))


def _ceiling_signed(op: arith.CeilDivSI, e: Emitter) -> Value[Any]:
    zero, one = e.like(op.lhs, 0), e.like(op.lhs, 1)
    quotient, is_inexact = _truncated_quotient(op, e)
    is_low = e(arith.AndI(is_inexact, _compare_signs("eq", op, zero, e)))
    return e(arith.Select(is_low, e(arith.AddI(quotient, one)), quotient))


def _floor_signed(op: arith.FloorDivSI, e: Emitter) -> Value[Any]:
    quotient, is_inexact = _truncated_quotient(op, e)
    is_high = e(arith.AndI(is_inexact, _compare_signs("ne", op, e.like(op.lhs, 0), e)))
    return e(arith.Select(is_high, e(arith.AddI(quotient, e.like(op.lhs, -1))), quotient))


_PREDICATES: Final[dict[type, str]] = {
    arith.MaxSI: "sgt",
    arith.MaxUI: "ugt",
    arith.MinSI: "slt",
    arith.MinUI: "ult",
    arith.MaximumF: "ugt",
    arith.MaxNumF: "ugt",
    arith.MinimumF: "ult",
    arith.MinNumF: "ult",
}


def _integer_extreme(op: IntegerBinary, e: Emitter) -> Value[Any]:
    return e(arith.Select(e(arith.CmpI(_PREDICATES[type(op)], op.lhs, op.rhs)), op.lhs, op.rhs))


def _float_extreme(op: FloatBinary, e: Emitter) -> Value[Any]:
    lhs, rhs = op.lhs, op.rhs
    keeps_nan = isinstance(op, (arith.MaximumF, arith.MinimumF))
    chosen = e(arith.Select(e(arith.CmpF(_PREDICATES[type(op)], lhs, rhs)), lhs, rhs))  # `lhs` if either is NaN
    if keeps_nan and "nsz" not in op.fastmath:
        # Equal floats differ at most in the sign of a zero.
        merge = arith.AndI if isinstance(op, arith.MaximumF) else arith.OrI
        merged = e(merge(e.bits_of(lhs), e.bits_of(rhs)))
        tie = e(arith.Bitcast(merged, result_types=[lhs.type]))
        chosen = e(arith.Select(e(arith.CmpF("oeq", lhs, rhs)), tie, chosen))
    tested = rhs if keeps_nan else lhs
    return e(arith.Select(e(arith.CmpF("uno", tested, tested)), rhs, chosen))


def _scale_as(op: arith.ScalingExtF | arith.ScalingTruncF, target: Value[Any], e: Emitter) -> Value[Any]:
    """The power of two in the op's scale, with the elements of `target`."""
    scale, element = op.scale, element_type_or_self(op.scale.type)
    if isinstance(element, FloatType) and element.width >= 16:
        scale = e.convert_float(scale, small_floats.F8E8M0, op.fastmath)
    elif element is not small_floats.F8E8M0:
        raise op.error(f"cannot be expanded: a scale of type '{element}' cannot be converted to 'f8E8M0FNU'")
    return e.convert_float(scale, element_type_or_self(target.type), op.fastmath)


def _scaling_extension(op: arith.ScalingExtF, e: Emitter) -> Value[Any]:
    scale = _scale_as(op, op.out, e)
    wide = e(arith.ExtF(op.in_, op.fastmath, result_types=op.result_types))
    return e(arith.MulF(wide, scale, op.fastmath or frozenset()))


def _scaling_truncation(op: arith.ScalingTruncF, e: Emitter) -> Value[Any]:
    scaled = e(arith.DivF(op.in_, _scale_as(op, op.in_, e), op.fastmath or frozenset()))
    return e(arith.TruncF(scaled, op.roundingmode, op.fastmath, result_types=op.result_types))


_ALWAYS: Final[dict[type, _Expansion]] = {
    arith.CeilDivUI: _ceiling_unsigned,
    arith.CeilDivSI: _ceiling_signed,
    arith.FloorDivSI: _floor_signed,
    arith.ScalingExtF: _scaling_extension,
    arith.ScalingTruncF: _scaling_truncation,
    **{kind: _integer_extreme if issubclass(kind, IntegerBinary) else _float_extreme for kind in _PREDICATES},
}


def _expand(root: Operation, expansions: dict[type, _Expansion]) -> None:
    for op in root.walk():
        expansion = expansions.get(type(op))
        if expansion is not None:
            emitter = Emitter(op)
            replacement = expansion(op, emitter)
            if replacement is not None:
                emitter.rewriter.replace(op, replacement)


@define_pass("arith-expand", title="ArithExpandOpsPass")
def arith_expand(
    op: Operation, *, include_bf16: bool = False, include_f8e8m0: bool = False, include_f4e2m1: bool = False
) -> None:
    """Rewrite rounded divisions, minima, maxima and, on request, small float conversions with simpler ops."""
    # Each stage may make conversions that a later one expands.
    _expand(op, _ALWAYS)
    if include_f4e2m1:
        _expand(op, {arith.ExtF: small_floats.extend_f4e2m1, arith.TruncF: small_floats.truncate_to_f4e2m1})
    if include_f8e8m0:
        _expand(op, {arith.ExtF: small_floats.extend_f8e8m0, arith.TruncF: small_floats.truncate_to_f8e8m0})
    if include_bf16:
        _expand(op, {arith.ExtF: small_floats.extend_bf16, arith.TruncF: small_floats.truncate_to_bf16})
