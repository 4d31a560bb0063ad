"""Arithmetic, bits, comparisons and logic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.declare import (
    COMMUTATIVE,
    PURE,
    SAME_OPERANDS_AND_RESULT_SHAPE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    SAME_TYPE_OPERANDS,
    Constraint,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    all_element_types_match,
    all_types_match,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.constraints import SIGNED_OP, UNSIGNED_OP
from brogue.dialects.spirv.constraints import USABLE_IN_SPEC_CONSTANT_OP as USABLE
from brogue.dialects.spirv.enums import PackedVectorFormatAttr
from brogue.dialects.spirv.needs import NOTHING, Needs, capability
from brogue.dialects.spirv.types import StructType, bit_size
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import BF16, I1, IntegerType, VectorType

INTEGER_DATA: Final = c.INTEGERS | c.cooperative_matrix(c.INTEGER)
FLOAT_DATA: Final = c.FLOATS | c.cooperative_matrix(c.FLOAT)
ONE_TYPE: Final = "operands attr-dict `:` type($result)"
UNARY: Final = "$operand `:` type($operand) attr-dict"


def fields(names: str, operands: Constraint, outcome: Constraint | None = None) -> dict[str, Any]:
    """Operands of one constraint, and a result of that or another."""
    return {name: operand(operands) for name in names.split()} | {"result": result(outcome or operands)}


def _binary(names: str, constraint: Constraint, *traits: Trait) -> None:
    same = all_types_match("operand1", "operand2", "result")
    family(names, SpirvOp, *traits, PURE, same, syntax=ONE_TYPE, **fields("operand1 operand2", constraint))


def _unary(names: str, constraint: Constraint, *traits: Trait) -> None:
    same = all_types_match("operand", "result")
    family(names, SpirvOp, *traits, PURE, same, syntax=ONE_TYPE, **fields("operand", constraint))


_binary("FAdd FMul", FLOAT_DATA, COMMUTATIVE)
_binary("FSub FDiv", FLOAT_DATA)
_binary("FMod FRem", c.FLOATS)
_binary("IAdd IMul", INTEGER_DATA, COMMUTATIVE, USABLE)
_binary("ISub SDiv", INTEGER_DATA, USABLE)
_binary("UDiv", INTEGER_DATA, UNSIGNED_OP, USABLE)
_binary("SMod SRem", c.INTEGERS, USABLE)
_binary("UMod", c.INTEGERS, UNSIGNED_OP, USABLE)
_unary("FNegate", FLOAT_DATA)
_unary("SNegate", INTEGER_DATA, USABLE)


class _Bitwise(SpirvOp, traits=(PURE, SAME_OPERANDS_AND_RESULT_TYPE)):
    pass


class _Shift(
    SpirvOp,
    traits=(USABLE, PURE, SAME_OPERANDS_AND_RESULT_SHAPE, all_types_match("operand1", "result")),
    syntax="operands attr-dict `:` type($operand1) `,` type($operand2)",
):
    def number_types(self, known: dict[str, Type]) -> dict[str, Type]:
        return {"operand2": known["operand1"]}


_TWO_INTEGERS: Final = fields("operand1 operand2", c.INTEGERS)
family("BitwiseAnd BitwiseOr BitwiseXor", _Bitwise, COMMUTATIVE, USABLE, syntax=ONE_TYPE, **_TWO_INTEGERS)
family("BitCount BitReverse", _Bitwise, syntax=UNARY, **fields("operand", c.INTEGERS))
family("Not", _Bitwise, USABLE, syntax=UNARY, **fields("operand", c.INTEGERS))
family("ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical", _Shift, **_TWO_INTEGERS)


class _BitField(
    SpirvOp, traits=(PURE,), syntax="operands attr-dict `:` type($base) `,` type($offset) `,` type($count)"
):
    pass


def _bit_field(name: str, values: str, *traits: Trait) -> None:
    members = fields(values, c.INTEGERS) | {"offset": operand(c.INTEGER), "count": operand(c.INTEGER)}
    family(name, _BitField, *traits, all_types_match(*values.split(), "result"), **members)


_bit_field("BitFieldInsert", "base insert")
_bit_field("BitFieldSExtract", "base", SIGNED_OP)
_bit_field("BitFieldUExtract", "base", UNSIGNED_OP)


def bools_like(type: Type) -> Type:
    return VectorType([type.num_elements], I1) if isinstance(type, VectorType) else I1


def _test(names: str, constraint: Constraint, *traits: Trait, unary: bool = False, **members: Any) -> None:
    summary = "type of result to correspond to the `i1` equivalent of the operand"
    gives_bools = types_match_with(summary, "operand" if unary else "operand1", "result", bools_like)
    traits += (PURE, SAME_TYPE_OPERANDS, SAME_OPERANDS_AND_RESULT_SHAPE, gives_bools)
    syntax = UNARY if unary else "$operand1 `,` $operand2 `:` type($operand1) attr-dict"
    members |= fields("operand" if unary else "operand1 operand2", constraint, c.BOOLS)
    family(names, SpirvOp, *traits, syntax=syntax, **members)


def _orderings(*prefixes: str) -> str:
    relations = ("LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual")
    return " ".join(prefix + relation for prefix in prefixes for relation in relations)


_test("FOrdEqual FOrdNotEqual FUnordEqual FUnordNotEqual Ordered Unordered", c.FLOATS, COMMUTATIVE)
_test(_orderings("FOrd", "FUnord"), c.FLOATS)
_test("IEqual INotEqual", c.INTEGERS, COMMUTATIVE, USABLE)
_test(_orderings("S"), c.INTEGERS, USABLE, SIGNED_OP)
_test(_orderings("U"), c.INTEGERS, UNSIGNED_OP, USABLE)
_test("LogicalAnd LogicalOr LogicalEqual LogicalNotEqual", c.BOOLS, COMMUTATIVE, USABLE)
_test("LogicalNot", c.BOOLS, USABLE, unary=True)
_test("IsInf IsNan", c.FLOATS, unary=True)
_test("IsFinite", c.FLOATS, unary=True, NEEDS=NOTHING)


class Select(
    SpirvOp,
    name="spirv.Select",
    traits=(PURE, all_types_match("true_value", "false_value", "result"), USABLE),
    syntax="operands attr-dict `:` type($condition) `,` type($result)",
):
    """One of two values; with a vector of conditions, component by component."""

    condition: Operand[Type] = operand(c.BOOLS)
    true_value: Operand[Type] = operand(c.SCALAR_VECTOR_OR_POINTER)
    false_value: Operand[Type] = operand(c.SCALAR_VECTOR_OR_POINTER)
    result: Value[Type] = result(c.SCALAR_VECTOR_OR_POINTER)

    def verify_signature(self) -> None:
        condition, type = self.condition.type, self.result.type
        if not isinstance(condition, VectorType):
            return
        if not isinstance(type, VectorType):
            raise self.error("result expected to be of vector type when condition is of vector type")
        if type.num_elements != condition.num_elements:
            message = "result should have the same number of elements as the condition"
            raise self.error(f"{message} when condition is of vector type")

    def needs(self) -> Needs:
        is_whole = isinstance(self.result.type, VectorType) and not isinstance(self.condition.type, VectorType)
        return Needs("v1.4") if is_whole else NOTHING


class _Extended(SpirvOp, traits=(PURE,)):
    """Gives a struct of the low part and the carry, or the high part."""

    operand1: Operand[Type] = operand(c.INTEGERS)
    operand2: Operand[Type] = operand(c.INTEGERS)
    result: Value[StructType] = result(c.STRUCT)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        state.attributes.update(p.accept_attribute_dict())
        names = p.parse_operands()
        p.expect(":")
        start = p.start
        type = p.parse_type()
        if not isinstance(type, StructType) or len(type.members) != 2:
            raise p.error("expected spirv.struct type with two members", start)
        state.operands = p.resolve_all(names, [type.body[0]] * 2, start)
        state.result_types = [type]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.op_attributes(self)
        p.operands(self.operands)
        p.write(" : ")
        p.type(self.result.type)

    def verify_signature(self) -> None:
        members = self.result.type.body
        if len(members) != 2:
            raise self.error("expected result struct type containing two members")
        if len({*members, *self.operand_types}) > 1:
            raise self.error("expected all operand types and struct member types are the same")


family("IAddCarry SMulExtended UMulExtended", _Extended, COMMUTATIVE)
family("ISubBorrow", _Extended)


class Dot(
    SpirvOp,
    name="spirv.Dot",
    traits=(PURE, all_types_match("vector1", "vector2"), all_element_types_match("vector1", "result")),
    syntax="operands attr-dict `:` type($vector1) `->` type($result)",
):
    """The dot product of two vectors of floats."""

    vector1: Operand[VectorType] = operand(c.vector(c.ANY_FLOAT, fixed=True))
    vector2: Operand[VectorType] = operand(c.vector(c.ANY_FLOAT, fixed=True))
    result: Value[Type] = result(c.ANY_FLOAT)

    def needs(self) -> Needs:
        return capability("BFloat16DotProductKHR", "SPV_KHR_bfloat16") if self.result.type is BF16 else NOTHING


class _IntegerDot(SpirvOp, traits=(all_types_match("vector1", "vector2"), PURE)):
    """A dot product of vectors, or of integers that have bytes packed in them."""

    vector1: Operand[Type] = operand(c.INTEGERS)
    vector2: Operand[Type] = operand(c.INTEGERS)
    result: Value[Type] = result(c.INTEGER)

    def verify_signature(self) -> None:
        factor, packing = self.vector1.type, self.get_attribute("format")
        if not isinstance(factor, IntegerType):
            if packing is not None:
                raise self.error(f"with invalid format attribute for vector operands of type '{factor}'")
        elif packing is None:
            raise self.error("requires Packed Vector Format attribute for integer vector operands")
        elif factor.width != 32:
            message = "with specified Packed Vector Format (PackedVectorFormat4x8Bit)"
            raise self.error(f"{message} requires integer vector operands to be 32-bits wide")
        given, needed = bit_size(self.result.type), bit_size(factor)
        if given < needed:
            message = f"result type has insufficient bit-width ({given} bits)"
            raise self.error(f"{message} for the specified vector operand type ({needed} bits)")

    def needs(self) -> Needs:
        factor = self.vector1.type
        form = "4x8BitPacked"
        if isinstance(factor, VectorType):
            form = "4x8Bit" if bit_size(factor.element_type) == 8 else "All"
        return capability("DotProduct", "SPV_KHR_integer_dot_product") + capability(f"DotProductInput{form}")


def _integer_dot(prefix: str, signs: Sequence[Trait], *traits: Trait) -> None:
    tail = "( `,` $format^ )? attr-dict `:` type($vector1) `->` type($result)"
    packing = prop(PackedVectorFormatAttr, default=None)
    family(f"{prefix}Dot", _IntegerDot, *signs, *traits, syntax=f"$vector1 `,` $vector2 {tail}", format=packing)
    same = all_types_match("accumulator", "result")
    members: dict[str, Any] = {"accumulator": operand(c.INTEGER), "format": packing}
    syntax = f"$vector1 `,` $vector2 `,` $accumulator {tail}"
    family(f"{prefix}DotAccSat", _IntegerDot, *signs, same, syntax=syntax, **members)


_integer_dot("S", [SIGNED_OP], COMMUTATIVE)
_integer_dot("U", [UNSIGNED_OP], COMMUTATIVE)
_integer_dot("SU", [SIGNED_OP, UNSIGNED_OP])
