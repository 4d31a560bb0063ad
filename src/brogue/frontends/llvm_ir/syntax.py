"""A .ll file as the parser leaves it. Types are already the dialect's; `at` is an offset in the text."""

from __future__ import annotations

from typing import Any, final

from brogue.dialects.llvm.types import VOID, FunctionType
from brogue.frontends.llvm_ir.lexer import Name
from brogue.ir.term import Type

Attributes = dict[str, Any]
"""Of a function, a call or a parameter. A string attribute's key starts with `"`, and a group's with `#`."""


@final
class Operand:
    """A local value, or a constant; equal constants are one object. By `kind`, `value` is:

    - `local`, `global`, `dso_local_equivalent`, `no_cfi`: a name. `blockaddress`: the names of a function and a block.
    - `number`: the bits. `string`: the text. `aggregate`: a tuple of operands. `splat`: an operand.
    - `expression`: an instruction. `metadata`: metadata.
    - `zero`, `undef`, `poison`, `none`: nothing.
    """

    def __init__(self, kind: str, type: Type, value: Any, at: int) -> None:
        self.kind = kind
        self.type = type
        self.value = value
        self.at = at


class Node:
    """A tuple of metadata, or with a `kind` such as `DIFile`, a record."""

    def __init__(
        self,
        at: int,
        kind: str = "",
        items: list[Any] | None = None,
        fields: dict[str, Any] | None = None,
        defined: bool = False,
    ) -> None:
        self.at = at
        self.kind = kind
        self.items = items or []  # nodes, strings, operands and None; in a record, also numbers
        self.fields = fields or {}
        self.distinct: bool = False
        self.defined = defined


Attachments = list[tuple[str, Node]]


class Signature:
    """What a function and a call have in common."""

    def __init__(
        self,
        type: FunctionType,
        convention: str,
        function: Attributes,
        result: Attributes,
        parameters: list[Attributes],
    ) -> None:
        self.type = type
        self.convention = convention
        self.function = function
        self.result = result
        self.parameters = parameters


@final
class Instruction:
    """`details` holds what is neither an operand nor a flag, under the name of the op's field if it has one.

    One that has the shape of an earlier instruction, its `model`, shares what it can with that.
    """

    def __init__(self, opcode: str, at: int, model: Instruction | None = None) -> None:
        self.opcode = opcode
        self.at = at
        self.model = model
        self.name: Name | None = None
        self.callee: Operand | None = None
        self.operands: list[Operand] = []
        self.type: Type = VOID if model is None else model.type
        self.labels: list[Name] = [] if model is None else model.labels
        self.flags: frozenset[str] = frozenset() if model is None else model.flags
        self.details: dict[str, Any] = {} if model is None else model.details
        self.metadata: Attachments = [] if model is None else model.metadata


@final
class BasicBlock:
    def __init__(self, name: Name, at: int) -> None:
        self.name = name
        self.at = at
        self.phis: list[Instruction] = []
        self.instructions: list[Instruction] = []


class GlobalValue:
    """A `function`, a `global`, a `constant`, an `alias` or an `ifunc`. `details` is as in an instruction."""

    def __init__(self, kind: str, name: Name, at: int) -> None:
        self.kind = kind
        self.name = name
        self.at = at
        self.type: Type = VOID
        self.details: dict[str, Any] = {}
        self.flags: list[str] = []  # keywords without a field; one with a string is `keyword=string`
        self.attributes: Attributes = {}
        self.metadata: Attachments = []
        self.comdat: Name | None = None
        self.has_own_comdat = False  # written without a name
        self.initializer: Operand | None = None
        self.personality: Operand | None = None
        self.signature: Signature | None = None
        self.arguments: list[Name] = []
        self.blocks: dict[Name, BasicBlock] = {}


class File:
    def __init__(self) -> None:
        self.settings: dict[str, tuple[str, int]] = {}  # triple, datalayout, source_filename
        self.assembly: list[str] = []
        self.comdats: dict[Name, str] = {}
        self.symbols: dict[Name, GlobalValue] = {}
        self.groups: dict[str, Attributes] = {}
        self.named_metadata: dict[str, Node] = {}
        self.addressed_blocks: set[tuple[Name, Name]] = set()
