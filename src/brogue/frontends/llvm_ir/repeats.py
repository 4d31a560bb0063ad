"""Reads a line by its shape, if the parser has read one of that shape before."""

from __future__ import annotations

from typing import Final

from brogue.frontends.llvm_ir.instruction_parser import OPENERS, InstructionParser
from brogue.frontends.llvm_ir.shapes import Hole, Shapes
from brogue.frontends.llvm_ir.syntax import Attachments, GlobalValue, Instruction, Operand
from brogue.support.source import Source

_ON_TWO_LINES: Final = ("invoke", "callbr", "landingpad")


class RepeatParser(InstructionParser):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.shapes = Shapes(self.text, self.known_types)
        self._instructions: dict[str, Instruction] = {}  # by shape
        self._headers: dict[str, GlobalValue] = {}

    def read_instruction(self) -> Instruction:
        shapes, at = self.shapes, self.at
        if not shapes.scan(at, 2 if self.token in _ON_TWO_LINES else 1):
            return self.parse_instruction()
        model = self._instructions.get(shapes.key)
        if model is not None:
            self.seek(shapes.end)
            if self._is_between_instructions():
                return self._instruction_like(model, at)
            self.seek(at)
        self.named_at = []
        instruction = self.parse_instruction()
        if self._has_read_shape() and len(shapes.names) == _count_names(instruction):
            self._instructions[shapes.key] = instruction
        return instruction

    def _is_between_instructions(self) -> bool:
        """Whether the token is one that cannot go on with the instruction before it."""
        token = self.token
        return token.startswith("%") or token in OPENERS or token.endswith(":") or token == "}" or token[:5] == "#dbg_"

    def _has_read_shape(self) -> bool:
        """Whether what was just parsed is the scanned line, and has a place for each name that its shape leaves out."""
        shapes = self.shapes
        is_whole = self.previous < shapes.end <= self.at
        return is_whole and shapes.has_holes_at(self.named_at) and "distinct" not in shapes.key

    def _instruction_like(self, model: Instruction, at: int) -> Instruction:
        instruction = Instruction(model.opcode, at, model)
        holes, next = self.shapes.names, 0
        callee = model.callee
        if callee is not None and _is_named(callee):
            callee = self._operand_like(callee, holes[0])
            next = 1
        instruction.callee = callee
        is_phi = model.opcode == "phi"
        if model.labels:
            instruction.labels = []
        for operand in model.operands:
            if _is_named(operand):
                operand = self._operand_like(operand, holes[next])
                next += 1
            instruction.operands.append(operand)
            if is_phi:
                instruction.labels.append(holes[next].name)
                next += 1
        for index in range(next, len(holes)):
            instruction.labels.append(holes[index].name)
        instruction.metadata = self._attachments_like(model.metadata)
        return instruction

    def _operand_like(self, model: Operand, hole: Hole) -> Operand:
        if model.kind == "local":
            return Operand("local", model.type, hole.name, hole.at)
        return self.constant("global", model.type, hole.name, hole.at)

    def _attachments_like(self, model: Attachments) -> Attachments:
        if not self.shapes.nodes:
            return model
        places = [self.numbered_node(hole.name, hole.at) for hole in self.shapes.nodes]
        return [(name, places.pop(0) if name == "dbg" else node) for name, node in model]

    def accept_known_header(self) -> GlobalValue | None:
        """At `define`: the function, with the parser past its `{`. If None, parse that far and call `learn_header`."""
        shapes = self.shapes
        self.named_at = []
        if not shapes.scan(self.at, 1):
            shapes.end = 0
            return None
        model = self._headers.get(shapes.key)
        if model is None:
            return None
        holes = shapes.names
        function = GlobalValue("function", holes[0].name, holes[0].at)
        function.type, function.signature = model.type, model.signature
        function.details, function.flags = model.details, model.flags
        function.metadata = self._attachments_like(model.metadata)
        function.comdat = str(function.name) if model.has_own_comdat else model.comdat
        if model.personality is not None:
            function.personality = self._operand_like(model.personality, holes[-1])
        self.seek(shapes.end)
        return function

    def learn_header(self, function: GlobalValue) -> None:
        personality = function.personality
        count = 1 + len(function.arguments) + (personality is not None)
        if self._has_read_shape() and len(self.shapes.names) == count and (not personality or _is_named(personality)):
            self._headers[self.shapes.key] = function


def _is_named(operand: Operand) -> bool:
    return operand.kind == "local" or operand.kind == "global"


def _count_names(instruction: Instruction) -> int:
    """Those that `_instruction_like` fills in, which the operands of bundles and of debug records are not."""
    operands = [instruction.callee, *instruction.operands]
    return len([each for each in operands if each is not None and _is_named(each)]) + len(instruction.labels)
