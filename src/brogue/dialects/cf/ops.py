"""Branches between the blocks of a region, and assertions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    ANY_INTEGER,
    DENSE_I32_ARRAY_ATTR,
    PURE,
    STRING_ATTR,
    TERMINATOR,
    WRITE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    VariadicOperand,
    memory_effects,
    operand,
    prop,
    successor,
)
from brogue.interfaces.branches import BranchLike, MultiwayBranch, WeightedBranchLike
from brogue.ir.attributes import IntegerAttr
from brogue.ir.constraints import Constraint
from brogue.ir.core import Block, Value
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, INDEX, IntegerType, VectorType
from brogue.support.hints import Any
from brogue.text.parsing.op_parser import OperandName

Case = tuple[int, Block, Sequence[Value]]
"""A value of a switch's flag, the block that it leads to, and that block's arguments."""


class Assert(Op, name="cf.assert", traits=(memory_effects(WRITE),), syntax="$arg `,` $msg attr-dict"):
    """Stops the program with a message unless a condition holds."""

    arg: Operand[IntegerType] = operand(I1)
    msg: str = prop(STRING_ATTR)


class Branch(
    Op,
    BranchLike,
    name="cf.br",
    traits=(PURE, TERMINATOR),
    syntax="$dest (`(` $destOperands^ `:` type($destOperands) `)`)? attr-dict",
):
    """Jumps to a block."""

    dest: Block = successor()
    dest_operands: VariadicOperand[Type] = operand(default=(), name="destOperands")

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"destOperands": self.dest.argument_types}

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.dest_operands = values

    def successor_for(self, constants: Sequence[Attribute | None]) -> Block | None:
        return self.dest


class CondBranch(
    Op,
    BranchLike,
    WeightedBranchLike,
    name="cf.cond_br",
    traits=(PURE, TERMINATOR),
    syntax="""$condition (`weights` `(` $branch_weights^ `)`)? `,`
        $trueDest (`(` $trueDestOperands^ `:` type($trueDestOperands) `)`)? `,`
        $falseDest (`(` $falseDestOperands^ `:` type($falseDestOperands) `)`)? attr-dict""",
):
    """Jumps to one of two blocks."""

    condition: Operand[IntegerType] = operand(I1)
    true_dest: Block = successor(name="trueDest")
    false_dest: Block = successor(name="falseDest")
    true_operands: VariadicOperand[Type] = operand(default=(), name="trueDestOperands")
    false_operands: VariadicOperand[Type] = operand(default=(), name="falseDestOperands")
    branch_weights: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"trueDestOperands": self.true_dest.argument_types, "falseDestOperands": self.false_dest.argument_types}

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.false_operands if index else self.true_operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        if index:
            self.false_operands = values
        else:
            self.true_operands = values

    def successor_for(self, constants: Sequence[Attribute | None]) -> Block | None:
        if not isinstance(constants[0], IntegerAttr):
            return None
        return self.true_dest if constants[0].value else self.false_dest


def _holds_integers(attribute: Attribute) -> bool:
    return isinstance(attribute, DenseElementsAttr) and isinstance(attribute.element_type, IntegerType)


def _is_integral(attribute: Attribute) -> bool:
    return _holds_integers(attribute) or (isinstance(attribute, DenseElementsAttr) and attribute.element_type is INDEX)


_CASE_VALUES = Constraint("integer elements attribute", _holds_integers, storage=DenseElementsAttr, kind=_is_integral)


def _case_values(numbers: Sequence[int], type: IntegerType) -> DenseElementsAttr | None:
    if not numbers:
        return None
    return dense_from_bits(VectorType([len(numbers)], type), [number % (1 << type.width) for number in numbers])


def _parse_destination(p: OpParser) -> tuple[Block, list[OperandName], list[Type]]:
    p.expect(":")
    block = p.parse_successor()
    if not p.accept("("):
        return block, [], []
    operands = p.parse_operands()
    p.expect(":")
    types = p.parse_type_list()
    p.expect(")")
    return block, operands, types


class Switch(
    Op,
    MultiwayBranch,
    name="cf.switch",
    traits=(PURE, TERMINATOR),
    syntax=r"""$flag `:` type($flag) `,` `[` `\n`
        custom<Cases>(ref(type($flag)), $defaultDestination, $defaultOperands, type($defaultOperands),
                      $case_values, $caseDestinations, $caseOperands, type($caseOperands)) `]` attr-dict""",
):
    """Jumps to the block that is listed for an integer."""

    flag: Operand[IntegerType] = operand(ANY_INTEGER)
    default_dest: Block = successor(name="defaultDestination")
    default_operands: VariadicOperand[Type] = operand(default=(), name="defaultOperands")
    case_values: DenseElementsAttr | None = prop(_CASE_VALUES, default=None)
    case_dests: Sequence[Block] = successor(default=(), name="caseDestinations")
    case_operands: Sequence[Sequence[Value[Type]]] = operand(
        default=(), segments="case_operand_segments", name="caseOperands"
    )

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        cases = [type for block in self.case_dests for type in block.argument_types]
        return {"defaultOperands": self.default_dest.argument_types, "caseOperands": cases}

    @classmethod
    def build(
        cls,
        flag: ValueLike,
        default_dest: Block,
        default_operands: Sequence[ValueLike] = (),
        cases: Sequence[Case] = (),
        **keywords: Any,
    ) -> Switch:
        values = _case_values([case[0] for case in cases], as_value(flag).type)
        dests, operands = [case[1] for case in cases], [case[2] for case in cases]
        return cls(flag, default_dest, default_operands, values, dests, operands, **keywords)

    @property
    def cases(self) -> list[Case]:
        """Each case, with its value read as unsigned."""
        values = self.case_values
        numbers = [] if values is None else values.bit_patterns()
        return list(zip(numbers, self.case_dests, self.case_operands, strict=False))

    def successor_for(self, constants: Sequence[Attribute | None]) -> Block | None:
        flag = constants[0]
        if self.case_values is None:
            return self.default_dest
        if not isinstance(flag, IntegerAttr):
            return None
        return next((dest for number, dest, _ in self.cases if number == flag.unsigned), self.default_dest)

    def verify_signature(self) -> None:
        values, count = self.case_values, len(self.case_dests)
        if values is not None and values.element_type is not self.flag.type:
            raise self.error(f"'flag' type ('{self.flag.type}') should match case value type ('{values.element_type}')")
        found = 0 if values is None else values.num_elements
        if found != count:
            raise self.error(f"number of case values ({found}) should match number of case destinations ({count})")
        if len(self.case_operands) < count:
            raise self.error(f"has operands for {len(self.case_operands)} cases, but {count} case destinations")

    @staticmethod
    def parse_cases(p: OpParser, type: Type) -> tuple[Any, ...]:
        p.expect("default")
        default = _parse_destination(p)
        numbers, cases = [], []
        while p.accept(","):
            if not isinstance(type, IntegerType):
                raise p.error(f"expected an integer type for the flag, but got '{type}'", p.name_start)
            numbers.append(p.parse_integer(max(type.width, 64)))
            cases.append(_parse_destination(p))
        values = _case_values(numbers, type) if isinstance(type, IntegerType) else None
        return *default, values, *[[case[part] for case in cases] for part in range(3)]

    @staticmethod
    def print_cases(p: OpPrinter, op: Switch, type: IntegerType, *parts: object) -> None:
        p.write("  default: ")
        p.successor_and_operands(op.default_dest, op.default_operands)
        for number, dest, operands in op.cases:
            p.write(",")
            p.newline()
            # MLIR writes cases as unsigned, but cannot read back one that needs 64 bits.
            p.write(f"  {number - (1 << type.width) if type.width >= 64 and number >> (type.width - 1) else number}: ")
            p.successor_and_operands(dest, operands)
        if op.case_values is not None:
            p.newline()
