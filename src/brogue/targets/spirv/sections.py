"""The parts of a binary that is being written, in SPIR-V's order, and its ids."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects.spirv.enums import decoration_of
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.targets.spirv import decorations
from brogue.targets.spirv.words import MAGIC, emit, opcode, string_words


class Sections:
    def __init__(self) -> None:
        self.bound = 1
        self.requirements: list[int] = []
        self.imports: list[int] = []
        self.memory_model: list[int] = []
        self.entry_points: list[int] = []
        self.execution_modes: list[int] = []
        self.names: list[int] = []
        self.annotations: list[int] = []
        self.globals: list[int] = []  # types, constants and variables
        self.functions: list[int] = []
        self.graphs: list[int] = []
        self._imported: dict[str, int] = {}

    def new_id(self) -> int:
        self.bound += 1
        return self.bound - 1

    def extended_set(self, name: str) -> int:
        known = self._imported.get(name)
        if known is None:
            known = self._imported[name] = self.new_id()
            emit(self.imports, opcode("OpExtInstImport"), [known, *string_words(name)])
        return known

    def name(self, target: int, text: str) -> None:
        emit(self.names, opcode("OpName"), [target, *string_words(text)])

    def annotate(self, target: int, operands: Sequence[int]) -> None:
        emit(self.annotations, opcode("OpDecorate"), [target, *operands])

    def decorate(self, target: int, name: str, value: Attribute) -> None:
        """With the decoration that an attribute stands for."""
        keyword = decoration_of(name)
        if keyword is None:
            raise Error(
                "non-argument attributes expected to have snake-case-ified decoration name, "
                f"unhandled attribute with name : {name}"
            )
        for operands in decorations.encode(keyword, value):
            self.annotate(target, operands)

    def words(self, minor_version: int) -> list[int]:
        words = [MAGIC, 1 << 16 | minor_version << 8, 0, self.bound, 0]  # 0 is the generator that has no number
        for section in (self.requirements, self.imports, self.memory_model, self.entry_points, self.execution_modes):
            words += section
        for section in (self.names, self.annotations, self.globals, self.functions, self.graphs):
            words += section
        return words
