"""Comparing values, and choosing between them."""

from __future__ import annotations

from collections.abc import Mapping

from brogue.declare import (
    BOOL_LIKE,
    ELEMENTWISE,
    FLOAT_LIKE,
    PURE,
    REPEATABLE_SYNTAX,
    SAME_TYPE_OPERANDS,
    SIGNLESS_INTEGER_OR_INDEX_LIKE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    all_types_match,
    operand,
    predicate_trait,
    prop,
    result,
)
from brogue.dialects.arith.attributes import CMPF_PREDICATE_ATTR, CMPI_PREDICATE_ATTR, NO_FLAGS, FastMathAttr
from brogue.dialects.arith.floats import FAST_MATH_SYNTAX
from brogue.dialects.arith.typing_rules import bool_like, bool_result_for
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import I1, ShapedType, TensorType, VectorType
from brogue.support.hints import Any

_COMPARISON = (PURE, SAME_TYPE_OPERANDS, bool_result_for("lhs"), ELEMENTWISE)


class CmpI(Op, name="arith.cmpi", traits=_COMPARISON, syntax="$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"):
    """Compares integers: `eq`, `ne`, or an order such as `slt` (signed) or `uge` (unsigned)."""

    predicate: str = prop(CMPI_PREDICATE_ATTR)
    lhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    rhs: Operand[Type] = operand(SIGNLESS_INTEGER_OR_INDEX_LIKE)
    result: Value[Type] = result(BOOL_LIKE)


class CmpF(
    Op,
    name="arith.cmpf",
    traits=_COMPARISON,
    syntax=f"$predicate `,` $lhs `,` $rhs {FAST_MATH_SYNTAX} attr-dict `:` type($lhs)",
):
    """Compares floats. With a NaN, predicates such as `olt` are false, and those such as `ult` are true."""

    predicate: str = prop(CMPF_PREDICATE_ATTR)
    lhs: Operand[Type] = operand(FLOAT_LIKE)
    rhs: Operand[Type] = operand(FLOAT_LIKE)
    fastmath: frozenset[str] = prop(FastMathAttr, default=NO_FLAGS)
    result: Value[Type] = result(BOOL_LIKE)


def _shape(type: Type) -> tuple[int, ...]:
    return type.shape if isinstance(type, ShapedType) and type.has_rank else ()


def _condition_fits(op: Select) -> bool:
    return op.condition.type is I1 or _shape(op.condition.type) == _shape(op.result.type)


class Select(
    Op,
    name="arith.select",
    traits=(
        PURE,
        all_types_match("true_value", "false_value", "result"),
        predicate_trait("condition is signless i1 or has matching shape", _condition_fits),
        ELEMENTWISE,
        REPEATABLE_SYNTAX,
    ),
    syntax="$condition `,` $true_value `,` $false_value attr-dict `:` custom<Types>(type($condition), type($result))",
):
    """Chooses one of two values, or each element from one of two."""

    condition: Operand[Type] = operand(BOOL_LIKE)
    true_value: Operand[Type] = operand()
    false_value: Operand[Type] = operand()
    result: Value[Type] = result()

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"condition": I1}

    @staticmethod
    def parse_types(p: OpParser) -> tuple[Type, Type]:
        first = p.parse_type()
        return (first, p.parse_type()) if p.accept(",") else (I1, first)

    @staticmethod
    def print_types(p: OpPrinter, op: Select, condition: Type, type: Type) -> None:
        if condition is not I1:
            p.type(condition)
            p.write(", ")
        p.type(type)

    def verify_signature(self) -> None:
        found, type = self.condition.type, self.result.type
        if found is I1:
            return
        if not isinstance(type, (TensorType, VectorType)):
            raise self.error(f"expected condition to be a signless i1, but got '{found}'")
        if found is not bool_like(type):
            message = "expected condition type to have the same shape as the result type"
            raise self.error(f"{message}, expected '{bool_like(type)}', but got '{found}'")
