"""Branches, and the regions that give them SPIR-V's structure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Final

from brogue.declare import (
    ELEMENTS_ATTR,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    has_parent,
    operand,
    prop,
    region,
    result,
    successor,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.attributes import parse_attribute_of
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.enums import LoopControlAttr, SelectionControlAttr, parse_case, text_of
from brogue.dialects.spirv.types import DeclaredType
from brogue.interfaces.branches import BranchLike, MultiwayBranch
from brogue.interfaces.inlining import NEVER_RETURNS, InlineAware
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseElementsAttr, i32_array
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, IntegerType, VectorType

LOOP_PARAMETERS: Final = "loop_parameters"
"""The attribute of a loop with the numbers that the bits of its control take, from the lowest bit up."""


class _Branch(SpirvOp, BranchLike, traits=(c.IN_FUNCTION, PURE, TERMINATOR)):
    IS_REGULAR = False


class Branch(
    _Branch, name="spirv.Branch", syntax="$target (`(` $targetOperands^ `:` type($targetOperands) `)`)? attr-dict"
):
    """Goes to a block."""

    target: Block = successor()
    target_operands: VariadicOperand[Type] = operand(c.ANY, default=(), name="targetOperands")

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        self.set_operands(values)


class BranchConditional(_Branch, name="spirv.BranchConditional"):
    """Goes to one of two blocks."""

    condition: Operand[Type] = operand(c.BOOL)
    true_target: Block = successor(name="trueTarget")
    false_target: Block = successor(name="falseTarget")
    true_operands: VariadicOperand[Type] = operand(c.ANY, default=(), name="trueTargetOperands")
    false_operands: VariadicOperand[Type] = operand(c.ANY, default=(), name="falseTargetOperands")
    branch_weights: Sequence[int] | None = prop(c.I32_ARRAY_ATTR, default=None)

    def successor_operands(self, index: int) -> Sequence[Value]:
        return self.false_operands if index else self.true_operands

    def set_successor_operands(self, index: int, values: Sequence[Value]) -> None:
        setattr(self, "false_operands" if index else "true_operands", values)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        groups = [[p.resolve(p.parse_operand(), I1)]]
        if p.accept("["):
            weights = []
            for closer in ",]":
                weights.append(parse_attribute_of(p, IntegerAttr, I32))
                p.expect(closer)
            state.attributes["branch_weights"] = ArrayAttr(weights)
        for _ in range(2):
            p.expect(",")
            block, values = p.parse_successor_and_operands()
            state.successors.append(block)
            groups.append(values)
        state.add_segments(*groups)

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operand(self.condition)
        p.write("" if self.branch_weights is None else f" {list(self.branch_weights)}")
        for index, block in enumerate(self.successors):
            p.write(", ")
            p.successor_and_operands(block, self.successor_operands(index))

    def verify_signature(self) -> None:
        weights = self.branch_weights
        if weights is not None and len(weights) != 2:
            raise self.error("must have exactly two branch weights")
        if weights is not None and not any(weights):
            raise self.error("branch weights cannot both be zero")


_LITERALS = ELEMENTS_ATTR.replace(
    summary="integer elements attribute",
    test=lambda found: isinstance(found, DenseElementsAttr) and isinstance(found.element_type, IntegerType),
    storage=DenseElementsAttr,
)


def literal_type(selector: Type) -> IntegerType | None:
    """The type of a switch's literals. An integer of an odd width is a `!spirv.type<Int(WIDTH, SIGNEDNESS)>`."""
    if isinstance(selector, DeclaredType) and selector.name == "Int":
        width, is_signed = selector.operands
        if isinstance(width, IntegerAttr) and isinstance(is_signed, IntegerAttr) and width.value > 0:
            return IntegerType(width.value, "signed" if is_signed.value else "signless")
    return selector if isinstance(selector, IntegerType) else None


_SELECTOR = c.INTEGER.replace(
    test=lambda type: literal_type(type) is not None if isinstance(type, DeclaredType) else c.INTEGER.test(type),
    storage=None,
)


class Switch(_Branch, MultiwayBranch, name="spirv.Switch"):
    """Goes to the target whose literal equals the selector, or else to the default."""

    selector: Operand[Type] = operand(_SELECTOR)
    default_target: Block = successor(name="defaultTarget")
    default_operands: VariadicOperand[Type] = operand(default=(), name="defaultOperands")
    literals: DenseElementsAttr | None = prop(_LITERALS, default=None)
    targets: Sequence[Block] = successor(default=())
    target_operands: Sequence[Sequence[Value[Type]]] = operand(
        default=(), segments="case_operand_segments", name="targetOperands"
    )

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        selector = p.parse_operand()
        p.expect(":")
        start = p.start
        type = p.parse_type()
        number = literal_type(type)
        if number is None:
            raise p.error(f"invalid kind of type specified: expected builtin.integer, but found '{type}'", start)
        for word in (",", "[", "default", ":"):
            p.expect(word)
        cases, literals = [p.parse_successor_and_operands()], []
        while p.accept(","):
            literals.append(p.parse_integer())
            p.expect(":")
            cases.append(p.parse_successor_and_operands())
        p.expect("]")
        state.attributes |= p.accept_attribute_dict()
        state.successors = [block for block, _ in cases]
        groups = [values for _, values in cases[1:]]
        state.add_segments([p.resolve(selector, type)], cases[0][1], [value for group in groups for value in group])
        state.attributes["case_operand_segments"] = i32_array([len(group) for group in groups])
        if literals:
            elements = [IntegerAttr(literal, number) for literal in literals]
            state.attributes["literals"] = DenseElementsAttr(VectorType([len(literals)], number), elements)

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operand(self.selector)
        p.write(f" : {self.selector.type}, [")
        literals = [] if self.literals is None else self.literals.bit_patterns()
        for index, (label, block) in enumerate(zip(["default", *literals], self.successors, strict=False)):
            p.write("," if index else "")
            p.newline()
            p.write(f"  {label}: ")
            p.successor_and_operands(block, self.successor_operands(index))
        if literals:
            p.newline()
        p.write("]")
        p.op_attributes(self, self.SPEC.property_index)

    def verify(self) -> None:
        literals, type = self.literals, self.selector.type
        if literals is not None and literals.element_type is not literal_type(type):
            raise self.error(f"'selector' type ('{type}') should match literals type ('{literals.element_type}')")
        count = 0 if literals is None else literals.num_elements
        if count != len(self.targets):
            raise self.error(f"number of literals ({count}) should match number of targets ({len(self.targets)})")


class Merge(
    SpirvOp,
    name="spirv.mlir.merge",
    traits=(PURE, TERMINATOR, has_parent("spirv.mlir.selection", "spirv.mlir.loop"), RETURN_LIKE),
    syntax="attr-dict ($operands^ `:` type($operands))?",
):
    """Ends a selection or a loop, with its results."""

    IS_REGULAR = False
    operands_: VariadicOperand[Type] = operand(default=())


class _Structured(SpirvOp, traits=(c.IN_FUNCTION,)):
    """A region whose last block, the merge block, holds only a `Merge`."""

    IS_REGULAR = False
    CONTROL: ClassVar[Any]
    results_: Sequence[Value[Type]] = result(variadic=True)
    body: Region = region()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        control = cls.CONTROL(0)
        if p.accept("control"):
            p.expect("(")
            control = parse_case(p, cls.CONTROL)
            while p.accept("|"):
                control = cls.CONTROL(control.value | parse_case(p, cls.CONTROL).value)
            if cls.CONTROL is LoopControlAttr and p.accept(","):
                numbers = p.parse_list(lambda: parse_attribute_of(p, IntegerAttr, I32))
                state.attributes[LOOP_PARAMETERS] = ArrayAttr(numbers)
            p.expect(")")
        state.attributes[cls.CONTROL.mnemonic] = control
        state.result_types = p.parse_type_list() if p.accept("->") else []
        state.regions = [p.parse_region()]

    def print(self, p: OpPrinter) -> None:
        control = text_of(self.get_attribute(self.CONTROL.mnemonic))
        numbers = self.get_attribute(LOOP_PARAMETERS)
        if isinstance(numbers, ArrayAttr):
            control += "".join(f", {each.unsigned}" for each in numbers.elements if isinstance(each, IntegerAttr))
        p.write("" if control == "None" else f" control({control})")
        if self.results:
            p.write(" -> ")
            p.types(self.result_types)
        p.write(" ")
        p.region(self.body, entry_arguments=False)

    def verify_regions(self) -> None:
        blocks = self.body.blocks
        if not blocks:
            return
        if len(blocks[-1]) != 1 or not isinstance(blocks[-1].last_op, Merge):
            raise self.error("last block must be the merge block with only one 'spirv.mlir.merge' op")
        if any(isinstance(block.last_op, Merge) for block in blocks[:-1]):
            raise self.error("should not have 'spirv.mlir.merge' op outside the merge block")
        self._verify_layout(blocks)

    def _verify_layout(self, blocks: list[Block]) -> None:
        raise NotImplementedError


class Selection(_Structured, name="spirv.mlir.selection"):
    """A choice. Its blocks are the header, the cases and the merge block."""

    CONTROL = SelectionControlAttr
    selection_control: frozenset[str] = prop(SelectionControlAttr)

    def _verify_layout(self, blocks: list[Block]) -> None:
        if len(blocks) == 1:
            raise self.error("must have a selection header block")


class Loop(_Structured, name="spirv.mlir.loop"):
    """A loop. Its blocks are the entry, the header, the body, the continue block and the merge block."""

    CONTROL = LoopControlAttr
    loop_control: frozenset[str] = prop(LoopControlAttr)

    def _verify_layout(self, blocks: list[Block]) -> None:
        if len(blocks) == 1:
            raise self.error("must have an entry block branching to the loop header block")
        if len(blocks) == 2:
            raise self.error("must have a loop header block branched from the entry block")
        entry, header = blocks[:2]
        if len(entry) != 1 or not isinstance(entry.last_op, Branch) or entry.last_op.target is not header:
            raise self.error("entry block must only have one 'spirv.Branch' op to the second block")
        if len(blocks) == 3:
            raise self.error("requires a loop continue block branching to the loop header block")
        if header not in blocks[-2].successors:
            message = "second to last block must be the loop continue block that branches to the loop header block"
            raise self.error(message)
        if any(header in block.successors for block in blocks[2:-2]):
            raise self.error("can only have the entry and loop continue block branching to the loop header block")


class Unreachable(
    SpirvOp, name="spirv.Unreachable", traits=(c.IN_FUNCTION, TERMINATOR, NEVER_RETURNS), syntax="attr-dict"
):
    """Ends a block that never runs."""

    def verify(self) -> None:
        if self.parent_block is not None and self.parent_block.is_entry:
            raise self.error("cannot be used in reachable block")


class Kill(SpirvOp, InlineAware, name="spirv.Kill", traits=(TERMINATOR, NEVER_RETURNS), syntax="attr-dict"):
    """Discards a fragment."""

    def can_inline(self, call: Operation) -> bool:
        return False  # it must not end up in a loop's continue block


family("KHR.AssumeTrue", syntax="$condition attr-dict", condition=operand(c.BOOL))
