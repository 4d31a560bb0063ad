"""What a binary says about its ids before it defines them: their names and decorations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error, Position
from brogue.support.limits import is_too_deep, nesting_message
from brogue.targets.spirv import decorations
from brogue.targets.spirv.words import HEADER_WORDS, opcode

MOST_PARTS: Final = 1 << 22
"""In one type or constant, written out. A few words that repeat each other can stand for any number."""


def check_size(parts: int, depth: int) -> None:
    if parts > MOST_PARTS:
        raise Error(f"a type or constant has {parts} parts, and the limit is {MOST_PARTS}")
    if is_too_deep(depth):
        raise Error(nesting_message())


def misplaced(name: str) -> Error:
    return Error(f"{name} cannot stand here")


class Directory:
    """`loose` has the offsets of the instructions that MLIR's ops are known not to take."""

    def __init__(self, file: str, loose: set[int]) -> None:
        self.loose = loose
        self._functions: set[int] | None = None
        self.promised: dict[int, None] = {}  # the ids that an attribute names by their symbols
        self.warnings: dict[str, None] = {}
        self.position = Position(file)
        self.names: dict[int, str] = {}
        self.strings: dict[int, str] = {}
        self.extended_sets: dict[int, str] = {}
        self.decorations: dict[int, dict[str, Attribute]] = {}  # by keyword
        self.member_decorations: dict[int, dict[int, dict[str, Attribute]]] = {}
        self.symbols: dict[int, str] = {}
        self._taken: set[str] = set()

    def attributes(self, id: int) -> dict[str, Attribute]:
        return decorations.as_attributes(self.decorations.get(id, {}))

    def symbol(self, id: int, kind: str) -> str:
        """Names in a binary may be missing or shared, and those of symbols may not."""
        if id not in self.symbols:
            self.symbols[id] = self.fresh(self.names.get(id) or f"spirv_{kind}_{id}", id)
        return self.symbols[id]

    def fresh(self, name: str, id: int) -> str:
        while name in self._taken:
            name += f"_{id}"
        self._taken.add(name)
        return name

    def is_function(self, id: int, words: list[int]) -> bool:
        """An instruction may name a function ahead of it. Few do, so the functions are looked for only then."""
        if self._functions is None:
            self._functions, at = set(), HEADER_WORDS
            start = 5 << 16 | opcode("OpFunction")
            while at < len(words):
                if words[at] == start:
                    self._functions.add(words[at + 2])
                at += words[at] >> 16
        return id in self._functions

    def promise(self, id: int) -> SymbolRefAttr:
        self.promised[id] = None
        return SymbolRefAttr(self.symbol(id, "id"))

    def name_entry_point(self, id: int, name: str) -> None:
        if id not in self.symbols:
            self.symbols[id] = self.fresh(name, id)

    def decorate(self, id: int, words: Sequence[int], member: int | None = None) -> None:
        decorations.decode(words, self._found(id, member), self.promise)

    def apply_group(self, group: int, id: int, member: int | None = None) -> None:
        for keyword, value in list(self.decorations.get(group, {}).items()):
            decorations.add(keyword, value, self._found(id, member))

    def _found(self, id: int, member: int | None) -> dict[str, Attribute]:
        if member is None:
            return self.decorations.setdefault(id, {})
        return self.member_decorations.setdefault(id, {}).setdefault(member, {})

    def extended_set(self, id: int) -> str | None:
        """None for debug information, which names blocks and ids ahead of itself, and which a reader may pass over."""
        name = self.extended_sets.get(id)
        if name is None:
            raise Error(f"%{id} is not an extended instruction set")
        if "DebugInfo" in name:
            self.warnings[f"the instructions of {name} are left out"] = None
            return None
        return name

    def leave_out_forward(self, id: int) -> None:
        """Only a set without meaning may name ids ahead of their definitions."""
        if self.extended_set(id) is not None:
            self.warnings[f"the instructions of {self.extended_sets[id]} that refer forwards are left out"] = None

    def located(self, error: Error, instruction: str, offset: int) -> Error:
        """`error`, as one about the instruction that starts at a word."""
        if error.diagnostics[0].position is self.position:
            return error
        subject = "" if instruction in error.message else f", in {instruction}"
        return Error(f"at word {offset}{subject}: {error.message}", self.position)
