"""The ways out of a block that stay in its function or leave it for good."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from brogue.declare import (
    DENSE_I32_ARRAY_ATTR,
    PURE,
    SIGNLESS_INTEGER,
    TERMINATOR,
    Constraint,
    Op,
    Operand,
    OperandName,
    OpParser,
    OpPrinter,
    VariadicOperand,
    operand,
    prop,
    successor,
)
from brogue.dialects.llvm.constraints import ANY, POINTER
from brogue.dialects.llvm.metadata import LoopAnnotationAttr
from brogue.dialects.llvm.types import PointerType
from brogue.interfaces.branches import BranchLike, MultiwayBranch, WeightedBranchLike
from brogue.interfaces.inlining import NEVER_RETURNS
from brogue.ir.core import Block, Value
from brogue.ir.elements import DenseElementsAttr, dense_from_bits
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import I1, IntegerType, VectorType
from brogue.support.integers import format_decimal, to_signed, to_unsigned

Case = tuple[int, Block, Sequence[Value]]
"""A value that a switch tests for, the block that it leads to, and that block's arguments."""


def _destination(block: str, operands: str) -> str:
    return f"${block} (`(` ${operands}^ `:` type(${operands}) `)`)?"


def _parse_destination(p: OpParser) -> tuple[Block, list[OperandName], list[Type]]:
    block = p.parse_successor()
    if not p.accept("("):
        return block, [], []
    operands = p.parse_operands()
    p.expect(":")
    types = p.parse_type_list()
    p.expect(")")
    return block, operands, types


class Br(
    Op,
    BranchLike,
    name="llvm.br",
    traits=(PURE, TERMINATOR),
    syntax=f"{_destination('dest', 'destOperands')} attr-dict",
):
    """Jumps to a block."""

    dest: Block = successor()
    dest_operands: VariadicOperand[Type] = operand(ANY, default=(), name="destOperands")
    loop_annotation: LoopAnnotationAttr | None = prop(LoopAnnotationAttr, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"destOperands": self.dest.argument_types}

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.dest_operands = values


class CondBr(
    Op,
    BranchLike,
    WeightedBranchLike,
    name="llvm.cond_br",
    traits=(PURE, TERMINATOR),
    syntax=f"""$condition (`weights` `(` $branch_weights^ `)`)? `,` {_destination("trueDest", "trueDestOperands")} `,`
        {_destination("falseDest", "falseDestOperands")} attr-dict""",
):
    """Jumps to one of two blocks."""

    condition: Operand[IntegerType] = operand(I1)
    true_dest: Block = successor(name="trueDest")
    false_dest: Block = successor(name="falseDest")
    true_operands: VariadicOperand[Type] = operand(ANY, default=(), name="trueDestOperands")
    false_operands: VariadicOperand[Type] = operand(ANY, default=(), name="falseDestOperands")
    branch_weights: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)
    loop_annotation: LoopAnnotationAttr | None = prop(LoopAnnotationAttr, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"trueDestOperands": self.true_dest.argument_types, "falseDestOperands": self.false_dest.argument_types}

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.false_operands if index else self.true_operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        setattr(self, "false_operands" if index else "true_operands", values)


_CASE_VALUES = Constraint(
    "integer elements attribute",
    lambda values: isinstance(values, DenseElementsAttr) and isinstance(values.element_type, IntegerType),
    storage=DenseElementsAttr,
)


def _case_values(numbers: Sequence[int], type: IntegerType) -> DenseElementsAttr | None:
    patterns = [to_unsigned(number, type.width) for number in numbers]
    return dense_from_bits(VectorType([len(numbers)], type), patterns) if numbers else None


class Switch(
    Op,
    MultiwayBranch,
    WeightedBranchLike,
    name="llvm.switch",
    traits=(PURE, TERMINATOR),
    syntax=f"""$value `:` type($value) `,` {_destination("defaultDestination", "defaultOperands")}
        custom<Cases>(ref(type($value)), $case_values, $caseDestinations, $caseOperands, type($caseOperands))
        attr-dict""",
):
    """Jumps to the block that is listed for an integer."""

    value: Operand[IntegerType] = operand(SIGNLESS_INTEGER)
    default_dest: Block = successor(name="defaultDestination")
    default_operands: VariadicOperand[Type] = operand(default=(), name="defaultOperands")
    case_values: DenseElementsAttr | None = prop(_CASE_VALUES, default=None)
    case_dests: Sequence[Block] = successor(default=(), name="caseDestinations")
    case_operands: Sequence[Sequence[Value[Type]]] = operand(
        default=(), segments="case_operand_segments", name="caseOperands"
    )
    branch_weights: Sequence[int] | None = prop(DENSE_I32_ARRAY_ATTR, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        cases = [type for block in self.case_dests for type in block.argument_types]
        return {"defaultOperands": self.default_dest.argument_types, "caseOperands": cases}

    @classmethod
    def build(
        cls,
        value: ValueLike,
        default_dest: Block,
        default_operands: Sequence[ValueLike] = (),
        cases: Sequence[Case] = (),
        **keywords: Any,
    ) -> Switch:
        numbers, blocks, operands = zip(*cases, strict=True) if cases else ((), (), ())
        return cls(
            value,
            default_dest,
            default_operands,
            _case_values(numbers, as_value(value).type),
            blocks,
            operands,
            **keywords,
        )

    @property
    def cases(self) -> list[Case]:
        """Each case, with its value read as signed."""
        patterns = [] if self.case_values is None else self.case_values.bit_patterns()
        numbers = [to_signed(pattern, self.value.type.width) for pattern in patterns]
        return list(zip(numbers, self.case_dests, self.case_operands, strict=False))

    def verify_signature(self) -> None:
        values, count = self.case_values, len(self.case_dests)
        if count != (0 if values is None else values.num_elements):
            raise self.error("expects number of case values to match number of case destinations")
        if values is not None and values.element_type is not self.value.type:
            raise self.error("expects case value type to match condition value type", named=False)
        if len(self.case_operands) < count:
            raise self.error(f"has operands for {len(self.case_operands)} cases, but {count} case destinations")

    @staticmethod
    def parse_cases(p: OpParser, type: Type) -> tuple[Any, ...]:
        numbers = []

        def parse_case() -> tuple[Any, ...]:
            if not isinstance(type, IntegerType):
                raise p.error(f"expected an integer type to switch on, but got '{type}'", p.name_start)
            numbers.append(p.parse_integer(max(type.width, 64)))
            p.expect(":")
            return _parse_destination(p)

        cases = p.parse_list(parse_case, "[")
        values = _case_values(numbers, type) if isinstance(type, IntegerType) else None
        return values, *[[case[part] for case in cases] for part in range(3)]

    @staticmethod
    def print_cases(p: OpPrinter, op: Switch, *parts: object) -> None:
        p.write("[")
        p.newline()
        cases = op.cases
        for index, (number, block, operands) in enumerate(cases, 1):
            p.write(f"  {format_decimal(number)}: ")
            p.successor_and_operands(block, operands)
            p.write("," if index < len(cases) else "")
            p.newline()
        p.write("]")


class IndirectBr(
    Op,
    MultiwayBranch,
    name="llvm.indirectbr",
    traits=(PURE, TERMINATOR),
    syntax="$addr `:` type($addr) `,` custom<Targets>($successors, $succOperands, type($succOperands)) attr-dict",
):
    """Jumps to the block at an address, which is one of those listed."""

    addr: Operand[PointerType] = operand(POINTER)
    dests: Sequence[Block] = successor(default=(), name="successors")
    dest_operands: Sequence[Sequence[Value[Type]]] = operand(
        default=(), segments="indbr_operand_segments", name="succOperands"
    )

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"succOperands": [type for block in self.dests for type in block.argument_types]}

    @staticmethod
    def parse_targets(p: OpParser) -> tuple[Any, ...]:
        targets = p.parse_list(lambda: _parse_destination(p), "[", "successor blocks")
        return tuple([target[part] for target in targets] for part in range(3))

    @staticmethod
    def print_targets(p: OpPrinter, op: IndirectBr, *parts: object) -> None:
        p.write("[")
        for index, block in enumerate(op.dests):
            p.write("," if index else "")
            p.newline()
            p.successor_and_operands(block, op.successor_operands(index))
        if op.dests:
            p.newline()
        p.write("]")


class Resume(Op, name="llvm.resume", traits=(TERMINATOR,), syntax="$value attr-dict `:` type($value)"):
    """Goes on unwinding with an exception."""

    value: Operand[Type] = operand(ANY)


class Unreachable(Op, name="llvm.unreachable", traits=(TERMINATOR, NEVER_RETURNS), syntax="attr-dict"):
    """Promises that control never gets here."""
