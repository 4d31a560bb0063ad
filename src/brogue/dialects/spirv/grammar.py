"""Khronos's grammar of SPIR-V, under Khronos's names. Each table is read on first use."""

from __future__ import annotations

from functools import cache
from typing import Final

from brogue.dialects.spirv.grammar_table import BIT_ENUMS, INSTRUCTIONS, VALUE_ENUMS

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
        names, number, versions, capabilities, extensions, self._operands = line.split(";")
        self.name, *self.aliases = names.split()
        self.number = int(number)
        self.version, _, self.last_version = versions.partition("-")
        self.capabilities = tuple(capabilities.split())
        self.extensions = tuple(extensions.split())

    @property
    def operands(self) -> list[Operand]:
        return [Operand(text) for text in self._operands.split()]

    def __repr__(self) -> str:
        return f"Entry({self.name!r}, {self.number})"


class Table:
    """Entries by their names, aliases included, and by their numbers."""

    def __init__(self, text: str) -> None:
        entries = [Entry(line) for line in text.splitlines()]
        self.by_number = {entry.number: entry for entry in entries}
        self.by_name = {name: entry for entry in entries for name in (entry.name, *entry.aliases)}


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
