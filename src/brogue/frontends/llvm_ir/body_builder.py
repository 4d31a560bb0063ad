"""The body of a function: its blocks, its branches, and its phis, which become arguments of blocks."""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.frontends.llvm_ir.attributes import AttributeBuilder
from brogue.frontends.llvm_ir.calls import CallBuilder
from brogue.frontends.llvm_ir.constants import symbol_name
from brogue.frontends.llvm_ir.debug_records import RecordBuilder
from brogue.frontends.llvm_ir.lexer import Name
from brogue.frontends.llvm_ir.metadata import MetadataBuilder
from brogue.frontends.llvm_ir.models import Model, Models
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import BasicBlock, File, GlobalValue, Instruction, Operand
from brogue.frontends.llvm_ir.values import ValueBuilder
from brogue.ir.access import locate
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Block, Operation, Region, Value, link_op, set_successors
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed

_BRANCHES: Final = ("br", "switch", "indirectbr", "invoke", "callbr")
_RECORD_CALLS: Final = {f"llvm.dbg.{kind}": f"#dbg_{kind}" for kind in ("value", "assign", "declare", "label")}


class BodyBuilder(ValueBuilder):
    def __init__(
        self,
        file: File,
        report: Report,
        models: Models,
        attributes: AttributeBuilder,
        metadata: MetadataBuilder,
        function: GlobalValue,
    ) -> None:
        assert function.signature is not None
        super().__init__(file, report, models, Block(function.signature.type.inputs))
        self._function = function
        self._metadata = metadata
        self._calls = CallBuilder(self, attributes, metadata)
        self._locals: dict[Name, Value] = dict(zip(function.arguments, self.entry.arguments, strict=True))
        self._blocks: dict[Name, Block] = {}
        self._incoming: dict[Instruction, dict[Name, Operand]] = {}
        self._records: RecordBuilder | None = None
        self._noted: list[tuple[Block, Operation]] = []

    def build(self, region: Region) -> None:
        blocks = self._function.blocks
        order = self._reachable()
        for number, block in enumerate(blocks.values()):
            if block in order:
                self._add_block(region, block, number)
        for block in order:
            target = self._blocks[block.name]
            for instruction in block.instructions:
                try:
                    self._add_instruction(block, instruction, target)
                except Error as error:
                    raise error.at(self.report.lexer.position(instruction.at)) from None
        for target, note in self._noted:
            first = target.first_op
            link_op(target, note, first.next_op if isinstance(first, llvm.LandingPad) else first)
        if self._records is not None:
            self._records.bind(self._locals)
            self._records = None  # it refers to this builder
        for block in blocks.values():  # their memory serves the next function's ops
            block.phis, block.instructions = [], []

    def _reachable(self) -> dict[BasicBlock, None]:
        """The blocks that control may reach, each after those that dominate it."""
        blocks = self._function.blocks
        for block in blocks.values():
            for label in block.instructions[-1].labels:
                if label not in blocks:
                    raise self.report.error(f"use of undefined value '%{label}'", block.instructions[-1].at)
        order: dict[BasicBlock, None] = {}
        seen: set[BasicBlock] = set()
        for root in blocks.values():
            if root not in seen and (not seen or self._is_addressed(root)):
                for block in reversed(self._post_order(root, seen)):
                    order[block] = None
        return order

    def _post_order(self, root: BasicBlock, seen: set[BasicBlock]) -> list[BasicBlock]:
        seen.add(root)
        finished = []
        path = [(root, 0)]  # each with the number of its successors that have been looked at
        while path:
            block, index = path.pop()
            labels = block.instructions[-1].labels
            if index == len(labels):
                finished.append(block)
                continue
            path.append((block, index + 1))
            following = self._function.blocks[labels[index]]
            if following not in seen:
                seen.add(following)
                path.append((following, 0))
        return finished

    def _is_addressed(self, block: BasicBlock) -> bool:
        addressed = self.file.addressed_blocks
        return bool(addressed) and (self._function.name, block.name) in addressed

    def _add_block(self, region: Region, source: BasicBlock, number: int) -> None:
        if number == 0 and source.phis:
            raise self.report.error("the entry block cannot have phi nodes", source.phis[0].at)
        block = self._blocks[source.name] = Block() if number else self.entry
        region.append(block)
        for phi in source.phis:
            assert phi.name is not None
            self._locals[phi.name] = block.add_argument(phi.type, self._location(phi))
            self._incoming[phi] = dict(zip(phi.labels, phi.operands, strict=True))
            if phi.flags or any(name != "dbg" for name, _ in phi.metadata):
                self._note_phi(block, phi, phi.name)
        if self._is_addressed(source):
            block.append(llvm.BlockTag(llvm.BlockTagAttr(number)))

    def _note_phi(self, block: Block, phi: Instruction, name: Name) -> None:
        """An argument has no attributes, so they go on a cast of it that changes nothing."""
        if isinstance(phi.type, llvm.StructType | llvm.ArrayType):
            self.report.drop("flags", "those of a phi of an aggregate, and its metadata", phi.at)
            return
        note = llvm.Bitcast(self._locals[name], result_types=[phi.type])
        locate(note, self._location(phi), phi.at)
        kept.set_flags(note, ["phi", *sorted(phi.flags)])
        self._metadata.attach(note, phi.metadata, phi.at)
        self._locals[name] = note.result
        self._noted.append((block, note))

    def _location(self, instruction: Instruction) -> Location:
        for name, node in instruction.metadata:
            if name == "dbg":
                return self._metadata.debug.location(node)
        return UNKNOWN_LOCATION

    def value(self, operand: Operand) -> Value:
        if operand.kind != "local":
            return super().value(operand)
        value = self._locals.get(operand.value)
        if value is None:
            blocks = self._function.blocks.values()
            if any(each.name == operand.value for block in blocks for each in block.phis + block.instructions):
                raise self.report.error(f"the definition of '%{operand.value}' does not dominate this use", operand.at)
            raise self.report.error(f"use of undefined value '%{operand.value}'", operand.at)
        if value.type is not operand.type:
            message = f"'%{operand.value}' defined with type '{value.type}' but expected '{operand.type}'"
            raise self.report.error(message, operand.at)
        return value

    def _add_instruction(self, source: BasicBlock, instruction: Instruction, block: Block) -> None:
        opcode, callee = instruction.opcode, instruction.callee
        if opcode.startswith("#"):
            *arguments, place = instruction.details["arguments"] or [None]
            self._add_record(block, opcode, arguments, self._metadata.debug.location(place), instruction.at)
            return
        if callee is not None and opcode == "call" and callee.kind == "global" and callee.value in _RECORD_CALLS:
            arguments = [operand.value for operand in instruction.operands]
            self._add_record(block, _RECORD_CALLS[callee.value], arguments, self._location(instruction), instruction.at)
            return
        function = None if callee is None else self._calls.function_of(instruction)
        key = self._model_key(instruction, function)
        model = None if key is None else self.models.get(key)
        if model is not None:
            op = self._op_like(model, instruction, function)
        else:
            op = self._new_op(source, instruction)
            if key is not None:
                self._learn(key, op, instruction)
        link_op(block, op, None)
        locate(op, self._location(instruction), instruction.at)
        if instruction.name is not None:
            self._locals[instruction.name] = op.result

    def _new_op(self, source: BasicBlock, instruction: Instruction) -> Operation:
        if instruction.opcode == "call":
            op = self._calls.call(instruction)
        else:
            op = self._branch(source, instruction) if instruction.opcode in _BRANCHES else self.operation(instruction)
            if len(instruction.labels) > 1:
                joins = [label for label in instruction.labels if self._function.blocks[label].phis]
                if len(set(joins)) < len(joins):  # the writer would otherwise put a block on each such edge
                    kept.set_flags(op, ["same_edges"])
        if instruction.metadata:
            self._metadata.attach(op, instruction.metadata, instruction.at)
        return op

    def _model_key(self, instruction: Instruction, function: GlobalValue | None) -> object:
        """What the instructions share whose ops differ only in operands, successors and callee; or None."""
        for label in instruction.labels:
            if self._function.blocks[label].phis:
                return None
        if instruction.opcode == "callbr":
            return None
        first = instruction.model or instruction
        if function is None:
            return first if instruction.callee is None else None
        return (first, function) if symbol_name(function.name).startswith("llvm.") else first

    def _learn(self, key: object, op: Operation, instruction: Instruction) -> None:
        """An op takes the operands of its instruction in order, but may hold numbers as properties."""
        operands = op.operands
        taken: list[int] = []
        for index, operand in enumerate(instruction.operands):
            value = self._locals.get(operand.value) if operand.kind == "local" else self.constants.get(operand)
            if len(taken) < len(operands) and operands[len(taken)] is value:
                taken.append(index)
            elif operand.kind != "number":
                return
        if len(taken) == len(operands):
            self.models[key] = Model(op, taken)

    def _op_like(self, model: Model, instruction: Instruction, function: GlobalValue | None) -> Operation:
        operands = [self.value(instruction.operands[index]) for index in model.taken]
        if function is not None and "callee" in model.spec.property_index:
            op = model.make_with(operands, "callee", SymbolRefAttr(symbol_name(function.name)))
        else:
            op = model.make(operands)
        if instruction.labels:
            set_successors(op, [self._blocks[label] for label in instruction.labels])
        return op

    def _passed(self, source: BasicBlock, label: Name) -> list[Operand]:
        """What the phis of a block take from `source`."""
        phis = self._function.blocks[label].phis
        for phi in phis:
            if source.name not in self._incoming[phi]:
                raise self.report.error(f"this phi has no value for the predecessor '%{source.name}'", phi.at)
        return [self._incoming[phi][source.name] for phi in phis]

    def _branch(self, source: BasicBlock, instruction: Instruction) -> Operation:
        if instruction.opcode == "invoke":
            return self._invoke(source, instruction)
        if instruction.opcode == "callbr":
            return self._assembly_goto(source, instruction)
        tested = [self.value(operand) for operand in instruction.operands]
        targets = [self._blocks[label] for label in instruction.labels]
        passed = [[self.value(each) for each in self._passed(source, label)] for label in instruction.labels]
        if instruction.opcode == "indirectbr":
            return llvm.IndirectBr(tested[0], targets, passed)
        if instruction.opcode == "switch":
            width = getattr(tested[0].type, "width", 1)
            numbers = [to_signed(number, width) for number in instruction.details["cases"]]
            cases = list(zip(numbers, targets[1:], passed[1:], strict=True))
            return llvm.Switch.build(tested[0], targets[0], passed[0], cases)
        if not tested:
            return llvm.Br(targets[0], passed[0])
        return llvm.CondBr(tested[0], targets[0], targets[1], passed[0], passed[1])

    def _invoke(self, source: BasicBlock, instruction: Instruction) -> Operation:
        fields = self._calls.invoke_fields(instruction)
        (normal, returning), (unwind, unwinding) = [
            self._edge(source, instruction, each) for each in instruction.labels
        ]
        op = llvm.Invoke(
            **fields, normal_dest=normal, normal_operands=returning, unwind_dest=unwind, unwind_operands=unwinding
        )
        self._pass_on_result(source, instruction, op)
        return op

    def _assembly_goto(self, source: BasicBlock, instruction: Instruction) -> Operation:
        fields = self._calls.assembly_fields(instruction)
        edges = [self._edge(source, instruction, label) for label in instruction.labels]
        op = llvm.CallBr(**fields, dests=[edge[0] for edge in edges], dest_operands=[edge[1] for edge in edges])
        self._pass_on_result(source, instruction, op)
        return op

    def _edge(self, source: BasicBlock, call: Instruction, label: Name) -> tuple[Block, list[Value]]:
        """An op cannot take its own result as an operand, so a block in between passes that on."""
        target, passed = self._blocks[label], self._passed(source, label)
        if not any(operand.kind == "local" and operand.value == call.name for operand in passed):
            return target, [self.value(each) for each in passed]
        assert target.parent_region is not None
        return target.parent_region.insert(Block(), target), []

    def _pass_on_result(self, source: BasicBlock, call: Instruction, op: Operation) -> None:
        for label, between in zip(call.labels, op.successors, strict=True):
            if between is not self._blocks[label] and call.name is not None:
                self._locals[call.name] = op.result
                passed = [self.value(operand) for operand in self._passed(source, label)]
                between.append(llvm.Br(self._blocks[label], passed, location=self._location(call)))

    def _add_record(self, block: Block, record: str, arguments: list[Any], location: Location, at: int) -> None:
        if self._records is None:
            self._records = RecordBuilder(self, self._metadata)
        self._records.add(block, record, arguments, location, at)
