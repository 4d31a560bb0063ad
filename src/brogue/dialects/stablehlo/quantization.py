"""The constraints that hold only for tensors of quantized elements."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from brogue.dialects.stablehlo.base import require
from brogue.dialects.stablehlo.constraints import is_per_axis, is_quantized
from brogue.support.hints import Any


def _parameters(element: Any) -> list[tuple[float, int]]:
    if is_per_axis(element):
        return list(zip(element.scales, element.zero_points, strict=True))
    return [(element.scale, element.zero_point)]


def check_kept(op: Any, targets: Sequence[int] | None) -> None:
    """For an op that only moves elements. `targets` says where each dimension goes; a reshape has none."""
    given, made = op.operand.type, op.result.type
    if not is_quantized(given.element_type):
        return
    before, after = _parameters(given.element_type), _parameters(made.element_type)
    is_kept = after in (before, before * len(after))
    require(op, is_kept, "requires the same scales and zero points for the operand and the result")
    if not is_per_axis(given.element_type):
        return
    source, target = given.element_type.quantized_dimension, made.element_type.quantized_dimension
    if targets is not None:
        require(op, targets[source] == target, f"expects its result to be quantized along dimension {targets[source]}")
    elif given.has_static_shape and made.has_static_shape:
        is_kept = prod(given.shape[:source]) == prod(made.shape[:target]) and len(before) == len(after)
        require(op, is_kept, "must keep the quantized dimension whole")


def check_product_elements(op: Any) -> None:
    lhs, rhs, made = (each.type.element_type for each in (op.lhs, op.rhs, op.result))
    if not any(map(is_quantized, (lhs, rhs, made))):
        return
    require(op, is_quantized(rhs), "expects rhs to be quantized if lhs or the result is")
    require(op, is_quantized(lhs) == is_quantized(made), "expects lhs and the result both to be quantized, or neither")
    floats = {each.expressed_type if is_quantized(each) else each for each in (lhs, rhs, made)}
    require(op, len(floats) == 1, "requires the same expressed type for all operands and results")
    is_alike = not is_quantized(lhs) or lhs.storage_type is rhs.storage_type
    require(op, is_alike, "requires the same storage type for both operands")
    require(op, is_per_axis(rhs) or not is_per_axis(made), "expects a result that is quantized per tensor, as rhs is")


def check_symmetric(op: Any, name: str) -> None:
    element = getattr(op, name).type.element_type
    is_symmetric = not is_quantized(element) or not any(zero for _, zero in _parameters(element))
    require(op, is_symmetric, f"expects the zero points of {name} to be 0")


def check_axis(op: Any, name: str, allowed: Sequence[int]) -> None:
    element = getattr(op, name).type.element_type
    if is_per_axis(element) and element.quantized_dimension not in allowed:
        raise op.error(f"cannot have {name} quantized along dimension {element.quantized_dimension}")
