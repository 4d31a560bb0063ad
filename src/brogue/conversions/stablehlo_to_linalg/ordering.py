"""Sorts. A comparator that compares one function of each side becomes a sort of integer keys."""

from __future__ import annotations

from functools import cache
from typing import Final

from brogue.conversions.stablehlo_to_linalg.elements import is_tiny_float, is_unsigned, narrow, widen
from brogue.conversions.stablehlo_to_linalg.elementwise import converted, total_order_key
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.tensor_loops import argsort, elementwise, sort, take_along
from brogue.conversions.tensor_loops.loops import V
from brogue.dialects import chlo, stablehlo
from brogue.ir.core import Block
from brogue.ir.term import Type
from brogue.ir.types import I32, ComplexType, FloatType, IntegerType, bit_width
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


def _key_type(element: Type) -> Type:
    return I32 if is_tiny_float(element) else IntegerType(bit_width(element))


def _key(value: V, element: Type, is_falling: bool) -> V:
    if isinstance(element, FloatType):
        value = total_order_key(value, element)
    elif is_unsigned(element):
        value ^= 1 << (bit_width(element) - 1)
    return value ^ -1 if is_falling else value


def _comparison_of_keys(block: Block) -> stablehlo.Compare | None:
    """The comparator's last op, if its right operand is made from the second elements as its left is from the first."""

    @cache
    def mirrors(left: V, right: V) -> bool:
        if left.parent_block is not block or right.parent_block is not block:
            return left is right
        first, second = left.op, right.op
        if first is None or second is None:
            return first is second and left.index % 2 == 0 and right.index == left.index + 1
        kinds = [(op.name, op.properties, dict(op.attributes), op.result_types) for op in (first, second)]
        is_alike = kinds[0] == kinds[1] and left.index == right.index and len(first.operands) == len(second.operands)
        return is_alike and not first.regions and all(map(mirrors, first.operands, second.operands))

    last = block.terminator.operands[0].op
    if not isinstance(last, stablehlo.Compare) or last.comparison_direction not in ("LT", "GT"):
        return None
    return last if not isinstance(element_of(last.lhs), ComplexType) and mirrors(last.lhs, last.rhs) else None


@lowers(RULES, stablehlo.Sort)
def _sort(op: stablehlo.Sort, lowering: TensorLowering) -> tuple[V, ...]:
    operands = lowering.tensors(op.inputs)
    axis = op.dimension % operands[0].type.rank

    def is_less(first: list[V], second: list[V]) -> V:
        found: V = lowering.inline(op.comparator, [each for pair in zip(first, second, strict=True) for each in pair])[
            0
        ]
        return found

    comparison = _comparison_of_keys(op.comparator.entry)
    if comparison is None:
        return tuple(sort(operands, axis, is_less))
    element = element_of(comparison.lhs)

    def key_of(*elements: V) -> V:
        is_less(list(elements), list(elements))
        value = lowering.get(comparison.lhs)
        if isinstance(element, FloatType) and comparison.compare_type != "TOTALORDER":
            value = narrow(widen(value, element) + 0.0, element)  # the two zeros are equal
        return _key(value, element, comparison.comparison_direction == "GT")

    order = argsort(elementwise(operands, _key_type(element), key_of), axis)
    return tuple(take_along(each, order, axis) for each in operands)


@lowers(RULES, chlo.TopK)
def top_k(op: chlo.TopK, lowering: TensorLowering) -> tuple[V, V]:
    operand, element = lowering.tensor(op.operand), element_of(op.operand)
    if isinstance(element, ComplexType):
        raise lowering.refuse("complex numbers have no order")
    axis = operand.type.rank - 1
    order = argsort(elementwise([operand], _key_type(element), lambda value: _key(value, element, True)), axis, op.k)
    return take_along(operand, order, axis), converted(order, element_of(order), element_of(op.results[1]))
