"""The parts of a binary that is being written, in SPIR-V's order, and its ids."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.spirv.enums import decoration_of
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.targets.spirv import decorations
from brogue.targets.spirv.words import CONTINUED, MAGIC, MOST_WORDS, emit, opcode, string_words


def _without_module(attribute: Attribute) -> int:
    raise Error(f"{attribute} has an id only within a module")


class Sections:
    def __init__(self) -> None:
        self.bound = 1
        self.requirements: list[int] = []
        self.imports: list[int] = []
        self.memory_model: list[int] = []
        self.entry_points: list[int] = []
        self.execution_modes: list[int] = []
        self.strings: list[int] = []
        self.names: list[int] = []
        self.annotations: list[int] = []
        self.globals: list[int] = []  # types, constants and variables
        self.functions: list[int] = []
        self.graphs: list[int] = []
        self.id_of: Callable[[Attribute], int] = _without_module  # of a symbol, a type or a number
        self.has_string_decorations = False  # whether the version or an extension brings their instruction
        self.has_long_composites = False
        self._imported: dict[str, int] = {}
        self._strings: dict[str, int] = {}
        self._annotated: set[tuple[int, ...]] = set()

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

    def string(self, text: str) -> int:
        known = self._strings.get(text)
        if known is None:
            known = self._strings[text] = self.new_id()
            emit(self.strings, opcode("OpString"), [known, *string_words(text)])
        return known

    def declare(self, instruction: str, operands: Sequence[int]) -> None:
        """Outside the functions. What is too long for one instruction goes on in others, if the module allows that."""
        most = MOST_WORDS - 1
        if len(operands) <= most or not self.has_long_composites or instruction not in CONTINUED:
            emit(self.globals, opcode(instruction), operands)
            return
        for at in range(0, len(operands), most):
            emit(self.globals, opcode(f"{instruction}ContinuedINTEL" if at else instruction), operands[at : at + most])

    def annotate(self, target: int, operands: Sequence[int], member: int = -1) -> None:
        """`operands` start with the decoration's number. One that the target already has is not repeated."""
        key = (target, member, *operands)
        if key not in self._annotated:
            self._annotated.add(key)
            name = decorations.instruction_for(operands[0], member >= 0, self.has_string_decorations)
            emit(self.annotations, opcode(name), [target, member, *operands] if member >= 0 else [target, *operands])

    def annotate_with(self, target: int, keyword: str, value: Attribute | None, member: int = -1) -> None:
        for operands in decorations.encode(keyword, value, self.id_of):
            self.annotate(target, operands, member)

    def decorate(self, target: int, name: str, value: Attribute) -> None:
        """With the decoration that an attribute stands for."""
        keyword = decoration_of(name)
        if keyword is None:
            raise Error(
                "non-argument attributes expected to have snake-case-ified decoration name, "
                f"unhandled attribute with name : {name}"
            )
        self.annotate_with(target, keyword, value)

    def words(self, minor_version: int) -> list[int]:
        words = [MAGIC, 1 << 16 | minor_version << 8, 0, self.bound, 0]  # 0 is the generator that has no number
        for section in (self.requirements, self.imports, self.memory_model, self.entry_points, self.execution_modes):
            words += section
        for section in (self.strings, self.names, self.annotations, self.globals, self.functions, self.graphs):
            words += section
        return words
