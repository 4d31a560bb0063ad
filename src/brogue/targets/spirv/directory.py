"""What a binary says about its ids before it defines them: their names and decorations."""

from __future__ import annotations

from typing import Final

from brogue.dialects.spirv import grammar
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.limits import is_too_deep, nesting_message
from brogue.targets.spirv import decorations

MOST_PARTS: Final = 1 << 22
"""In one type or constant, written out. A few words that repeat each other can stand for any number."""


def check_size(parts: int, depth: int) -> None:
    if parts > MOST_PARTS:
        raise Error(f"a type or constant has {parts} parts, and the limit is {MOST_PARTS}")
    if is_too_deep(depth):
        raise Error(nesting_message())


def lacking(name: str) -> Error:
    return Error(f"brogue lacks the instruction {name}")


class Directory:
    def __init__(self, file: str) -> None:
        self.position = Position(file)
        self.names: dict[int, str] = {}
        self.strings: dict[int, str] = {}
        self.extended_sets: dict[int, str] = {}
        self.decorations: dict[int, dict[str, Attribute]] = {}  # by keyword
        self.member_decorations: dict[int, dict[int, dict[str, Attribute]]] = {}
        self.symbols: dict[int, str] = {}
        self._taken: set[str] = set()
        self._warned: set[str] = set()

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

    def name_entry_point(self, id: int, name: str) -> None:
        if id not in self.symbols:
            self.symbols[id] = self.fresh(name, id)
        if self.symbols[id] != name:
            raise Error(f"an entry point has its function's name in the dialect, so '{name}' must be that of no other")

    def extended_set(self, id: int) -> str | None:
        """None for a set that has no meaning, which a reader may pass over."""
        name = self.extended_sets.get(id)
        if name is None:
            raise Error(f"%{id} is not an extended instruction set")
        if name.startswith("NonSemantic."):
            self.warn(f"the instructions of {name} are left out")
            return None
        if name not in (grammar.GLSL, grammar.OPENCL):
            raise Error(f"brogue lacks the extended instruction set '{name}'")
        return name

    def warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            emit("warning", message, self.position)

    def located(self, error: Error, instruction: str, offset: int) -> Error:
        """`error`, as one about the instruction that starts at a word."""
        if error.diagnostics[0].position is self.position:
            return error
        subject = "" if instruction in error.message else f", in {instruction}"
        return Error(f"at word {offset}{subject}: {error.message}", self.position)
