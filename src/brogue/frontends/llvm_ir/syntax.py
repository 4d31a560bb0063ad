"""A .ll file as the parser leaves it. Types are already the dialect's; `at` is the index of a token."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from brogue.dialects.llvm.types import VOID, FunctionType
from brogue.frontends.llvm_ir.lexer import Name
from brogue.ir.term import Type

Attributes = dict[str, Any]
"""Of a function, a call or a parameter. A string attribute's key starts with `"`, and a group's with `#`."""


@dataclass(slots=True, eq=False)
class Operand:
    """A local value, or a constant; equal constants are one object. By `kind`, `value` is:

    - `local`, `global`, `dso_local_equivalent`, `no_cfi`: a name. `blockaddress`: the names of a function and a block.
    - `number`: the bits. `string`: the text. `aggregate`: a tuple of operands. `splat`: an operand.
    - `expression`: an instruction. `metadata`: metadata.
    - `zero`, `undef`, `poison`, `none`: nothing.
    """

    kind: str
    type: Type
    value: Any
    at: int


@dataclass(slots=True, eq=False)
class Node:
    """A tuple of metadata, or with a `kind` such as `DIFile`, a record."""

    at: int
    kind: str = ""
    items: list[Any] = field(default_factory=list)  # nodes, strings, operands and None; in a record, also numbers
    fields: dict[str, Any] = field(default_factory=dict)
    distinct: bool = False
    defined: bool = False


class Word(str):
    """A keyword in a record of metadata, or several with `|` between them."""


Attachments = list[tuple[str, Node]]


@dataclass(slots=True, eq=False)
class Signature:
    """What a function and a call have in common."""

    type: FunctionType
    convention: str
    function: Attributes
    result: Attributes
    parameters: list[Attributes]


@dataclass(slots=True, eq=False)
class Instruction:
    """`details` holds what is neither an operand nor a flag, under the name of the op's field if it has one."""

    opcode: str
    at: int
    type: Type = VOID
    name: Name | None = None
    operands: list[Operand] = field(default_factory=list)
    labels: list[Name] = field(default_factory=list)
    flags: frozenset[str] = frozenset()
    details: dict[str, Any] = field(default_factory=dict)
    metadata: Attachments = field(default_factory=list)


@dataclass(slots=True, eq=False)
class BasicBlock:
    name: Name
    at: int
    phis: list[Instruction] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class GlobalValue:
    """A `function`, a `global`, a `constant`, an `alias` or an `ifunc`. `details` is as in an instruction."""

    kind: str
    name: Name
    at: int
    type: Type = VOID
    details: dict[str, Any] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)
    attributes: Attributes = field(default_factory=dict)
    metadata: Attachments = field(default_factory=list)
    comdat: Name | None = None
    initializer: Operand | None = None
    personality: Operand | None = None
    signature: Signature | None = None
    arguments: list[Name] = field(default_factory=list)
    blocks: dict[Name, BasicBlock] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class File:
    settings: dict[str, tuple[str, int]] = field(default_factory=dict)  # triple, datalayout, source_filename
    assembly: list[str] = field(default_factory=list)
    comdats: dict[Name, str] = field(default_factory=dict)
    symbols: dict[Name, GlobalValue] = field(default_factory=dict)
    groups: dict[str, Attributes] = field(default_factory=dict)
    named_metadata: dict[str, Node] = field(default_factory=dict)
    addressed_blocks: set[tuple[Name, Name]] = field(default_factory=set)
