"""No integer is divided by zero, and the least signed one not by -1. The divisors of affine maps are positive."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.conversions.affine_indices import expand
from brogue.conversions.checks.conditions import compare, in_all_lanes, require
from brogue.dialects import arith
from brogue.dialects.affine.maps import AppliedMap
from brogue.interfaces.index_lists import constant_index
from brogue.ir.affine_expr import ADD, MUL, AffineExpr
from brogue.ir.core import Operation
from brogue.ir.types import IntegerType, TensorType, VectorType, element_type_or_self


def _divisor(op: Operation, is_signed: bool) -> None:
    dividend, divisor = op.operands
    type, element = divisor.type, element_type_or_self(divisor.type)
    width = element.width if isinstance(element, IntegerType) else 64
    if isinstance(type, TensorType) or (isinstance(type, VectorType) and type.is_scalable) or width == 0:
        return
    number = constant_index(divisor)
    if not number:
        require(in_all_lanes(arith.CmpI("ne", divisor, 0).result), "division by zero")
    if is_signed and (number is None or number == -1 or width == 1):
        fits = arith.CmpI("ne", divisor, -1) | arith.CmpI("ne", dividend, -(1 << (width - 1)))
        require(in_all_lanes(fits), "the signed division overflows")


def _check_expression(expr: AffineExpr, inputs: AppliedMap, op: Operation) -> None:
    for part in expr.operands:
        _check_expression(part, inputs, op)
    if expr.operands and expr.kind not in (ADD, MUL):
        require(compare("slt", 0, expand(expr.operands[1], inputs, op)), f"the divisor of '{expr}' is not positive")


def check_maps(op: Any) -> None:
    for inputs in op.applied_maps() if hasattr(op, "applied_maps") else ():
        for expr in inputs.map.results:
            _check_expression(expr, inputs, op)


def _basis(op: Any) -> None:
    for size in op.basis[op.has_outer_bound :]:
        require(compare("slt", 0, size), "an entry of the basis is not positive")


_SIGNED: Final = (
    "arith.divsi arith.remsi arith.ceildivsi arith.floordivsi index.divs index.rems index.ceildivs index.floordivs"
)
_UNSIGNED: Final = "arith.divui arith.remui arith.ceildivui index.divu index.remu index.ceildivu"

CHECKS: Final[dict[str, Callable[[Any], None]]] = {
    **dict.fromkeys(_SIGNED.split(), lambda op: _divisor(op, True)),
    **dict.fromkeys(_UNSIGNED.split(), lambda op: _divisor(op, False)),
    "affine.delinearize_index": _basis,
}
