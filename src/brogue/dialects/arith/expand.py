"""`--arith-expand`: spells out the ops that a machine has no instruction for.

A walk looks each op up in a table, builds the simpler ops before it, and replaces it. The first walk takes divisions,
minima, maxima and scaling; one more follows for each small float format that is asked for. An expansion may only make
ops that are final, or that a later walk expands, so no walk is repeated.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects import arith
from brogue.dialects.arith import small_floats
from brogue.dialects.arith.floats import FloatBinary
from brogue.dialects.arith.integers import IntegerBinary
from brogue.dialects.arith.small_floats import F8E8M0, bits_of, convert_float
from brogue.ir.core import Operation, Value
from brogue.ir.operands import as_value
from brogue.ir.types import FloatType, element_type_or_self
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter
from brogue.support.diagnostics import Error

_Expansion = Callable[[Any], Operation | Value | None]


def _ceiling_unsigned(op: arith.CeilDivUI) -> Operation:
    zero = as_value(0, op.lhs.type)
    is_zero = arith.CmpI("eq", op.lhs, zero)
    one = as_value(1, op.lhs.type)
    quotient = arith.DivUI(op.lhs - one, op.rhs)
    return arith.Select(is_zero, zero, quotient + one)


def _truncated_quotient(op: IntegerBinary) -> tuple[Operation, Operation]:
    """The quotient rounded towards zero, and whether that lost anything."""
    quotient = arith.DivSI(op.lhs, op.rhs)
    return quotient, arith.CmpI("ne", op.lhs, quotient * op.rhs)


def _compare_signs(predicate: str, op: IntegerBinary, zero: Value) -> Operation:
    return arith.CmpI(predicate, arith.CmpI("slt", op.lhs, zero), arith.CmpI("slt", op.rhs, zero))


def _ceiling_signed(op: arith.CeilDivSI) -> Operation:
    zero, one = as_value(0, op.lhs.type), as_value(1, op.lhs.type)
    quotient, is_inexact = _truncated_quotient(op)
    is_low = is_inexact & _compare_signs("eq", op, zero)
    return arith.Select(is_low, quotient + one, quotient)


def _floor_signed(op: arith.FloorDivSI) -> Operation:
    quotient, is_inexact = _truncated_quotient(op)
    is_high = is_inexact & _compare_signs("ne", op, as_value(0, op.lhs.type))
    return arith.Select(is_high, quotient + -1, quotient)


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


def _integer_extreme(op: IntegerBinary) -> Operation:
    return arith.Select(arith.CmpI(_PREDICATES[type(op)], op.lhs, op.rhs), op.lhs, op.rhs)


def _float_extreme(op: FloatBinary) -> Operation:
    lhs, rhs = op.lhs, op.rhs
    keeps_nan = isinstance(op, (arith.MaximumF, arith.MinimumF))
    chosen = arith.Select(arith.CmpF(_PREDICATES[type(op)], lhs, rhs), lhs, rhs)  # `lhs` if either is NaN
    if keeps_nan and "nsz" not in op.fastmath:
        # Equal floats differ at most in the sign of a zero.
        merge = arith.AndI if isinstance(op, arith.MaximumF) else arith.OrI
        merged = merge(bits_of(lhs), bits_of(rhs))
        tie = arith.Bitcast.build(merged, lhs.type)
        chosen = arith.Select(arith.CmpF("oeq", lhs, rhs), tie, chosen)
    tested = rhs if keeps_nan else lhs
    return arith.Select(arith.CmpF("uno", tested, tested), rhs, chosen)


def _scale_as(op: arith.ScalingExtF | arith.ScalingTruncF, target: Value) -> Value:
    """The power of two in the op's scale, with the elements of `target`."""
    scale, element = op.scale, element_type_or_self(op.scale.type)
    if isinstance(element, FloatType) and element.width >= 16:
        scale = convert_float(scale, F8E8M0, op.fastmath)
    elif element is not F8E8M0:
        raise op.error(f"cannot be expanded: a scale of type '{element}' cannot be converted to 'f8E8M0FNU'")
    return convert_float(scale, element_type_or_self(target.type), op.fastmath)


def _scaling_extension(op: arith.ScalingExtF) -> Operation:
    scale = _scale_as(op, op.out)
    wide = arith.ExtF(op.in_, op.fastmath, result_types=op.result_types)
    return arith.MulF(wide, scale, op.fastmath or frozenset())


def _scaling_truncation(op: arith.ScalingTruncF) -> Operation:
    scaled = arith.DivF(op.in_, _scale_as(op, op.in_), op.fastmath or frozenset())
    return arith.TruncF(scaled, op.roundingmode, op.fastmath, result_types=op.result_types)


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
            rewriter = Rewriter(op)
            try:
                with rewriter:
                    replacement = expansion(op)
            except Error as error:  # such as a constant for a tensor whose shape is dynamic
                error.at(op.location.position())
                raise
            if replacement is not None:
                rewriter.replace(op, as_value(replacement))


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
