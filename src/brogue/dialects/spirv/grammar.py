"""Khronos's grammar of SPIR-V, under Khronos's names. Each table is read on first use."""

from __future__ import annotations

from functools import cache
from typing import Final

from brogue.dialects.spirv.grammar_table import BIT_ENUMS, INSTRUCTIONS, VALUE_ENUMS
from brogue.support.diagnostics import Error

CORE: Final = ""
GLSL: Final = "GLSL.std.450"
OPENCL: Final = "OpenCL.std"


class Operand:
    """`kind` is such as "IdRef", "LiteralInteger" or the name of an enum; `quantifier` is "", "?" or "*"."""

    def __init__(self, text: str) -> None:
        kind, _, self.name = text.partition(":")
        self.kind = kind.rstrip("?*")
        self.quantifier = kind[len(self.kind) :]


class Entry:
    """An instruction, or a case of an enum, whose `operands` are then the words that follow it.

    `version` is such as "1.3", or "" if only an extension brings it. Any one of the `capabilities` enables it.
    """

    def __init__(self, line: str) -> None:
        self._columns = line.split(";")  # names, number, versions, capabilities, extensions and operands
        self.names = self._columns[0].split()
        self.name = self.names[0]
        self.number = int(self._columns[1])

    @property
    def aliases(self) -> list[str]:
        return self.names[1:]

    @property
    def version(self) -> str:
        return self._columns[2].partition("-")[0]

    @property
    def last_version(self) -> str:
        return self._columns[2].partition("-")[2]

    @property
    def capabilities(self) -> tuple[str, ...]:
        return tuple(self._columns[3].split())

    @property
    def extensions(self) -> tuple[str, ...]:
        return tuple(self._columns[4].split())

    @property
    def operands(self) -> list[Operand]:
        return [Operand(text) for text in self._columns[5].split()]

    def kinds_for(self, count: int) -> list[str]:
        """The kind of each operand, if there are `count` of them."""
        listed = self.operands
        is_open = bool(listed) and listed[-1].quantifier == "*"
        if count < len([each for each in listed if not each.quantifier]) or (count > len(listed) and not is_open):
            raise Error(f"{self.name} has the wrong number of operands")
        return [listed[min(index, len(listed) - 1)].kind for index in range(count)]

    def __repr__(self) -> str:
        return f"Entry({self.name!r}, {self.number})"


class Table:
    """Entries by their names, aliases included, and by their numbers."""

    def __init__(self, text: str) -> None:
        entries = [Entry(line) for line in text.splitlines()]
        self.by_number = {entry.number: entry for entry in entries}
        self.by_name = {name: entry for entry in entries for name in entry.names}


@cache
def instructions(extended_set: str = CORE) -> Table:
    return Table(INSTRUCTIONS[extended_set])


@cache
def enumerants(kind: str) -> Table:
    return Table(VALUE_ENUMS.get(kind) or BIT_ENUMS[kind])


def is_enum(kind: str) -> bool:
    return kind in VALUE_ENUMS or kind in BIT_ENUMS


def is_bit_enum(kind: str) -> bool:
    return kind in BIT_ENUMS


@cache
def extension_names() -> frozenset[str]:
    """Every extension that brings an instruction or a case of an enum."""
    texts = [INSTRUCTIONS[CORE], *VALUE_ENUMS.values(), *BIT_ENUMS.values()]
    lines = [line for text in texts for line in text.splitlines()]
    return frozenset(name for line in lines for name in line.split(";")[4].split())
