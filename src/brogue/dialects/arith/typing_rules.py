"""What the elementwise ops of `arith` and `math` ask of their types."""

from __future__ import annotations

from brogue.declare import ELEMENTWISE, SAME_OPERANDS_AND_RESULT_TYPE, Trait, types_match_with
from brogue.ir.term import Type
from brogue.ir.type_traits import RESULT_HAS_FIRST_TYPE
from brogue.ir.types import I1, ShapedType
from brogue.support.hints import Final

ONE_TYPE: Final = (SAME_OPERANDS_AND_RESULT_TYPE, ELEMENTWISE, RESULT_HAS_FIRST_TYPE)
"""The traits of an elementwise op whose operands and result have one type."""


def with_element_type(type: Type, element_type: Type) -> Type:
    """`element_type` in the shape of `type`, if that has one."""
    return type.clone(element_type=element_type) if isinstance(type, ShapedType) else element_type


def bool_like(type: Type) -> Type:
    """`i1` in the shape of `type`."""
    return with_element_type(type, I1)


def bool_result_for(operand: str) -> Trait:
    return types_match_with("result type has i1 element type and same shape as operands", operand, "result", bool_like)
