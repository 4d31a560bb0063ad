"""Writes the blocks of a function. Regions become merge instructions, and block arguments become phis."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final, final

from brogue.dialects import spirv
from brogue.dialects.spirv import kernels
from brogue.dialects.spirv.control_flow import LOOP_PARAMETERS
from brogue.dialects.spirv.enums import decoration_of
from brogue.dialects.spirv.grammar_ops import brought_ids
from brogue.dialects.spirv.types import signless
from brogue.ir.access import discardable_attributes, operand_at, operand_count, stored_properties
from brogue.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Block, Operation, Value, op_error, position_of, result_at
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.spec import OPTIONAL, SINGLE, OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import NONE, IntegerType, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.targets.spirv import plans
from brogue.targets.spirv.constant_writer import ConstantWriter
from brogue.targets.spirv.plans import Plan, Step, plan_of
from brogue.targets.spirv.registry import TypeRegistry, type_word
from brogue.targets.spirv.sections import Sections
from brogue.targets.spirv.words import MOST_WORDS, WORD_MASK, emit, number_words, opcode, string_words, too_long

_LABEL: Final = opcode("OpLabel")
_BRANCH: Final = opcode("OpBranch")
_PHI: Final = opcode("OpPhi")
_COPY: Final = opcode("OpCopyObject")

_CONSTANT: Final[OpSpec] = spirv.Constant.SPEC


@final
class BodyWriter:
    """`symbol` gives the id of a module-level op by its name."""

    def __init__(
        self, sections: Sections, types: TypeRegistry, constants: ConstantWriter, symbol: Callable[[str], int]
    ) -> None:
        self.sections = sections
        self.types = types
        self.constants = constants
        self.symbol = symbol
        self.type_words: dict[Type, int] = {}
        self.ids: dict[Value, int] = {}
        self.specialized_values: set[Value] = set()  # of an initializer: those that are no plain constants
        self.out: list[int] = []
        self.chunks: list[list[int]] = [self.out]  # the phis of a block are a chunk, which is filled at the end
        self.variables: list[int] = []
        self.labels: dict[Block, int] = {}
        self.label = 0  # of the SPIR-V block that is being written
        self.phis: dict[Block, list[int]] = {}
        self.sources: dict[tuple[Operation, int], int] = {}  # the label that each edge into phis leaves

    def function_body(self, entry: Block, into: list[int]) -> None:
        self.label = self.label_of(entry)
        emit(into, _LABEL, [self.label])
        self.ops(entry, None)
        self.reachable(entry, [])
        for block, chunk in self.phis.items():
            self.fill_phis(block, chunk)
        into += self.variables
        for chunk in self.chunks:
            into += chunk

    def initializer(self, block: Block, late: set[int]) -> int:
        """The id of what a `spirv.mlir.initializer` gives. Its instructions become constants."""
        for op in block.ops[:-1]:
            plan = plan_of(op.spec)
            if plan is None or plan.is_constant:
                self.op(op)
            elif plan.is_declaration:
                self.declaration(op, plan, late)
            else:
                is_composite = plan.name == "OpCompositeConstruct"
                specialized = any(value in self.specialized_values for value in op.operands) or not is_composite
                name = "OpSpecConstantComposite" if specialized else "OpConstantComposite"
                words = self.words(op, plan) if is_composite else [plan.opcode, *self.words(op, plan)]
                handle = self.types.get(op.result.type)
                if _changes_signedness(op):  # a shader's constants cannot be cast, but a sum may have either sign
                    words = [opcode("OpIAdd"), words[1], self.constants.zero(op.result.type)]
                self.alias(op, self.types.constant(handle, name if is_composite else "OpSpecConstantOp", words))
                self.decorate(op)
                if specialized:
                    self.specialized_values.add(op.result)
            if isinstance(op, spirv.AddressOf | spirv.ReferenceOf):
                self.specialized_values.add(op.result)
        if self.out:
            raise Error("an initializer may hold only constants")
        return self.id_of(operand_at(block.terminator, 0))

    def declaration(self, op: Operation, plan: Plan, late: set[int]) -> None:
        self.regular(op, plan)
        self.specialized_values.add(op.result)
        section = self.sections.globals
        if plan.name == "OpExtInst":
            for value in op.operands:
                if isinstance(value.op, kernels.FunctionOf) or self.ids[value] in late:
                    section = self.sections.graphs
                    late.add(self.ids[op.result])
        written = self.variables if plan.is_variable else self.out
        section += written
        written.clear()

    def define(self, value: Value) -> int:
        word = self.ids[value] = self.sections.new_id()
        return word

    def id_of(self, value: Value) -> int:
        word = self.ids.get(value)
        if word is None:
            raise Error("an operand has a use before its definition")
        return word

    def type_of(self, value: Value) -> int:
        word = self.type_words.get(value.type)
        if word is None:
            word = self.type_words[value.type] = type_word(self.types.get(value.type))
        return word

    def label_of(self, block: Block) -> int:
        word = self.labels.get(block)
        if word is None:
            word = self.labels[block] = self.sections.new_id()
        return word

    def start(self, label: int) -> None:
        self.label = label
        emit(self.out, _LABEL, [label])

    def enter(self, block: Block) -> None:
        self.start(self.label_of(block))
        if block.arguments:
            for argument in block.arguments:
                self.define(argument)
            chunk = self.phis[block] = []
            self.out = []
            self.chunks += [chunk, self.out]

    def fill_phis(self, block: Block, chunk: list[int]) -> None:
        incoming: dict[int, Any] = {}
        for edge in block.edges:
            if edge in self.sources:
                branch: Any = edge[0]
                incoming[self.sources[edge]] = branch.successor_operands(edge[1])
        for argument in block.arguments:
            operands = [self.type_of(argument), self.ids[argument]]
            for label, values in incoming.items():
                operands += [self.id_of(values[argument.index]), label]
            emit(chunk, _PHI, operands)

    def reachable(self, first: Block, later: list[Block]) -> None:
        """Write what follows `first` depth first, so that each block comes before those that it dominates."""
        done = {first, *later}
        pending = list(first.successors)[::-1]
        while pending:
            block = pending.pop()
            if block not in done:
                done.add(block)
                self.enter(block)
                self.ops(block, None)
                pending += block.successors[::-1]

    def ops(self, block: Block, merge: list[int] | None) -> None:
        """`merge` is the instruction that goes before the block's terminator."""
        op = block.first_op
        while op is not None:
            if merge is not None and op.next_op is None:
                self.out += merge
            self.op(op)
            op = op.next_op

    def op(self, op: Operation) -> None:
        try:
            plan = plan_of(op.spec) if op.spec is not _CONSTANT else None
            if plan is None:
                self.irregular(op)
            else:
                self.regular(op, plan)
        except Error as error:
            raise error.at(position_of(op)) from None

    def regular(self, op: Operation, plan: Plan) -> None:
        if plan.is_constant:
            self.alias(op, self.types.constant(self.types.get(op.result.type), plan.name, self.words(op, plan)))
            self.decorate(op)
            return
        out = self.variables if plan.is_variable else self.out
        start = len(out)
        out.append(0)
        if plan.has_result:
            if plan.has_type:
                out.append(self.type_of(op.result))
            out.append(self.define(op.result))
        if plan.extended_set:
            if not plan.has_result:
                out += [self.types.get(NONE).word, self.sections.new_id()]
            out += [self.sections.extended_set(plan.extended_set), plan.number]
        if plan.is_plain:
            for value in op.operands:
                out.append(self.id_of(value))
        else:
            out += self.words(op, plan)
        if len(out) - start > MOST_WORDS:
            raise too_long(plan.opcode, len(out) - start)
        out[start] = (len(out) - start) << 16 | plan.opcode
        if plan.is_logical_copy and self.type_of(op.result) == self.type_of(operand_at(op, 0)):
            out[start] = (len(out) - start) << 16 | _COPY  # the types must differ, and equal ones have one id here
        if discardable_attributes(op).entries:
            self.decorate(op)

    def decorate(self, op: Operation) -> None:
        for name, value in discardable_attributes(op).entries.items():
            if not op.results:
                raise op_error(op, f"has no result that the attribute '{name}' could decorate")
            self.sections.decorate(self.ids[op.result], name, value)

    def words(self, op: Operation, plan: Plan) -> list[int]:
        """The operands of a regular op's instruction, after its result."""
        words: list[int] = []
        taken = 0
        skipped_masks = 0
        for step in plan.steps:
            if step.kind == plans.VALUE or step.kind == plans.BROUGHT:
                end = taken + (1 if step.arity == SINGLE else _count(op, plan, step, taken))
                while taken < end:
                    words.append(self.id_of(operand_at(op, taken)))
                    taken += 1
            elif step.kind == plans.STORAGE_CLASS:
                pointer: Any = op.result.type
                words.append(step.storage.enum.cases[pointer.storage_class])
            else:
                attribute = stored_properties(op)[step.index]
                if attribute is None:
                    skipped_masks += int(step.kind == plans.ENUM)
                    continue
                if skipped_masks:
                    words += [0] * skipped_masks
                    skipped_masks = 0
                self.literal(attribute, step, words)
        return words

    def literal(self, attribute: Attribute, step: Step, words: list[int]) -> None:
        if isinstance(attribute, IntegerAttr):
            words.append(attribute.value & WORD_MASK)
        elif isinstance(attribute, ArrayAttr):
            for element in attribute.elements:
                self.literal(element, step, words)
        elif isinstance(attribute, TypeAttr):
            words.append(self.types.get(attribute.value).word)
        elif isinstance(attribute, StringAttr):
            text = attribute.value
            words += [self.sections.extended_set(text)] if step.kind == plans.SET else string_words(text)
        else:
            number = step.words.get(attribute)
            if number is None:
                case: Any = attribute
                number = step.words[attribute] = int(case.number)
            words.append(self.types.integer(number) if step.kind == plans.CONSTANT else number)

    def alias(self, op: Operation, word: int) -> None:
        self.ids[op.result] = word

    def irregular(self, op: Operation) -> None:
        name = op.spec.name
        if op.spec is _CONSTANT:
            self.alias(op, self.constants.get(_first_property(op), op.result.type))
        elif op.successors:
            self.branch(op)
        elif name in ("spirv.mlir.addressof", "spirv.mlir.referenceof", "spirv.mlir.function_of"):
            reference = _first_property(op)
            assert isinstance(reference, SymbolRefAttr)
            self.alias(op, self.symbol(reference.root))
        elif name == "spirv.mlir.selection" or name == "spirv.mlir.loop":
            self.construct(op, name == "spirv.mlir.loop")
        elif name == "spirv.FunctionCall":
            self.call(op)
        elif name == "spirv.Undef":
            self.alias(op, self.types.constant(self.types.get(op.result.type), "OpUndef"))
        elif name == "spirv.EXT.ConstantCompositeReplicate":
            self.alias(op, self.constants.replicated(_first_property(op), op.result.type))
        elif name == "spirv.SpecConstantOperation":
            self.specialized(op)
        elif name == "spirv.mlir.type_of" or name == "spirv.mlir.string":
            named: Any = _first_property(op)
            is_type = isinstance(named, TypeAttr)
            self.alias(op, self.types.get(named.value).word if is_type else self.sections.string(named.value))
        elif name == "spirv.mlir.decorate":
            for key, held in discardable_attributes(op).entries.items():
                self.sections.decorate(self.id_of(operand_at(op, 0)), key, held)
        elif name == "spirv.ARM.GraphConstant":
            number = _first_property(op)
            assert isinstance(number, IntegerAttr)
            handle = self.types.get(op.result.type)
            self.alias(op, self.types.constant(handle, "OpGraphConstantARM", [number.unsigned]))
        elif name == "spirv.ARM.GraphOutputs":
            for index, value in enumerate(op.operands):
                emit(self.out, opcode("OpGraphSetOutputARM"), [self.id_of(value), self.types.integer(index)])
        else:
            raise op_error(op, "has no form in a SPIR-V function")

    def call(self, op: Operation) -> None:
        callee = op.get_attribute("callee")
        assert isinstance(callee, SymbolRefAttr)
        type: Type = op.result.type if op.results else NONE
        word = self.define(op.result) if op.results else self.sections.new_id()
        operands = [self.types.get(type).word, word, self.symbol(callee.root)]
        emit(self.out, opcode("OpFunctionCall"), operands + [self.id_of(value) for value in op.operands])
        self.decorate(op)

    def specialized(self, op: Operation) -> None:
        wrapped = op.regions[0].entry.ops[0]
        plan = plan_of(wrapped.spec)
        if plan is None:
            raise op_error(wrapped, "has no form as a specialisation constant")
        operands = [plan.opcode, *self.words(wrapped, plan)]
        self.alias(op, self.types.constant(self.types.get(op.result.type), "OpSpecConstantOp", operands))
        for name, value in discardable_attributes(wrapped).entries.items():
            if decoration_of(name):
                self.sections.decorate(self.ids[op.result], name, value)

    def branch(self, op: Operation) -> None:
        branch: Any = op
        labels: list[int] = []
        detours: list[list[int]] = []
        passed: dict[Block, list[int]] = {}
        for index, block in enumerate(op.successors):
            label = self.label_of(block)
            if block.arguments:
                values = [self.id_of(value) for value in branch.successor_operands(index)]
                self.sources[op, index] = self.label
                if passed.setdefault(block, values) != values:  # a phi has one value for each block before it
                    detours.append([self.sections.new_id(), label])
                    label = self.sources[op, index] = detours[-1][0]
            labels.append(label)
        name = op.spec.name
        if name == "spirv.Branch":
            emit(self.out, _BRANCH, labels)
        elif name == "spirv.BranchConditional":
            weights = [int(weight) & WORD_MASK for weight in branch.branch_weights or ()]
            emit(self.out, opcode("OpBranchConditional"), [self.id_of(operand_at(op, 0)), *labels, *weights])
        elif name == "spirv.Switch":
            operands = [self.id_of(operand_at(op, 0)), labels[0]]
            for index, bits in enumerate([] if branch.literals is None else branch.literals.bit_patterns()):
                type = branch.literals.element_type
                operands += [*number_words(bits, type.width, type.is_signed), labels[index + 1]]
            emit(self.out, opcode("OpSwitch"), operands)
        else:
            raise op_error(op, "has no form in a SPIR-V function")
        for detour in detours:
            self.start(detour[0])
            emit(self.out, _BRANCH, detour[1:])

    def construct(self, op: Operation, is_loop: bool) -> None:
        blocks = op.regions[0].blocks
        if not blocks:
            return
        control: Any = _first_property(op)
        last = blocks[-1]
        merge: list[int] = []
        if is_loop:
            header, latch = blocks[1], blocks[-2]
            operands = [self.label_of(last), self.label_of(latch), control.number]
            numbers = op.get_attribute(LOOP_PARAMETERS)
            if isinstance(numbers, ArrayAttr):
                operands += [each.value & WORD_MASK for each in numbers.elements if isinstance(each, IntegerAttr)]
            emit(merge, opcode("OpLoopMerge"), operands)
            self.ops(blocks[0], None)
            self.enter(header)
            self.loop_header(header, merge)
            self.reachable(header, [latch, last])
            self.enter(latch)
            self.ops(latch, None)
        else:
            header = blocks[0]
            if header.successors and not isinstance(header.last_op, spirv.Branch):
                emit(merge, opcode("OpSelectionMerge"), [self.label_of(last), control.number])
            emit(self.out, _BRANCH, [self.label_of(header)])
            self.enter(header)
            self.ops(header, merge)
            self.reachable(header, [last])
        self.enter(last)
        yielded = last.terminator.operands
        if last.terminator.operand_types != op.result_types:
            raise op_error(op, "has results that differ from the operands of its 'spirv.mlir.merge'")
        for index, value in enumerate(yielded):
            # If nothing reaches the merge block, what it yields may come from a block that was left out.
            word = self.ids.get(value) or self.types.constant(self.types.get(value.type), "OpUndef")
            self.ids[result_at(op, index)] = word

    def loop_header(self, header: Block, merge: list[int]) -> None:
        """The merge instruction must stand in the block that the back edge leads to, before a plain branch."""
        is_branch = isinstance(header.last_op, spirv.Branch | spirv.BranchConditional)
        if is_branch and not any(isinstance(op, spirv.Selection | spirv.Loop) for op in header.ops):
            self.ops(header, merge)
            return
        rest = self.sections.new_id()
        self.out += merge
        emit(self.out, _BRANCH, [rest])
        self.start(rest)
        self.ops(header, None)


def _changes_signedness(op: Operation) -> bool:
    return (
        op.spec.name == "spirv.Bitcast"
        and signless(operand_at(op, 0).type) is signless(op.result.type)
        and isinstance(element_type_or_self(op.result.type), IntegerType)
    )


def _first_property(op: Operation) -> Attribute:
    attribute = stored_properties(op)[0]
    assert attribute is not None
    return attribute


def _count(op: Operation, plan: Plan, step: Step, taken: int) -> int:
    """Of the values in an optional or variadic field, after `taken` others."""
    if step.kind == plans.BROUGHT:
        return brought_ids(step.storage, stored_properties(op)[step.index])
    if plan.spec.operand_segments < 0:
        left = operand_count(op) - max(taken, plan.single_operands)
        return min(1, left) if step.arity == OPTIONAL else left
    sizes = stored_properties(op)[plan.spec.operand_segments]
    assert isinstance(sizes, DenseArrayAttr)
    return int(sizes.values[step.index])
