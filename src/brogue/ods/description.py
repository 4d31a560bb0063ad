"""What a .td file says about dialects, as plain data: `describing` makes it, and `ops` and `terms` read it.

A description holds only what JSON can, so the cache stores it, and a report or a generator needs no TableGen. Each
entry stands alone, and is decoded on first use. All C++ stays text, for `cpp` to interpret: a predicate is the one
expression that mlir-tblgen would write for it. A key that is empty, zero or false is left out of an entry.
"""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from typing import Any

from brogue.support.diagnostics import Error, Position
from brogue.support.hints import TypedDict

Place = list[Any]
"""File, line, column, and the text of that line."""


def place_of(position: Position) -> Place:
    return [position.file, position.line, position.column, position.excerpt]


def position_at(place: Place) -> Position:
    return Position(*place)


class ConstraintEntry(TypedDict, total=False):
    summary: str
    predicate: str  # about `$_self`
    cpp: str  # the class that stores it
    builder: str  # makes the only type allowed; of an attribute, makes one from `$0`
    # Of attributes and native properties:
    optional: bool
    default: str
    value_type: str  # makes the attribute's type, which a format leaves out
    returns: str  # the type that its C++ accessor gives
    convert: str  # from the attribute `$_self` to what its C++ accessor gives
    enum: str  # a key of "enums": it is stored as a number, or a string, and written as a keyword
    is_symbol_name: bool
    element: ConstraintEntry  # of a typed array
    # Of native properties:
    native: bool
    keyword: str  # an enum is written `keyword<case>`
    attribute_form: str  # the class of an attribute that may stand for an enum
    stored_in_form: bool
    is_unit: bool
    wraps_in_some: bool  # a present optional is written `some<value>`
    is_custom: bool  # its conversions to and from an attribute are hand-written C++
    code: dict[str, str]  # the bodies of those and of its syntax, if it has either, by their fields' names
    has_own_syntax: bool  # so are its parser and printer
    has_own_encoding: bool  # so is its form in bytecode


class FieldEntry(TypedDict, total=False):
    kind: str  # "operands", "properties", "results", "regions" or "successors"
    name: str
    is_unnamed: bool  # the name is brogue's
    arity: int  # as in `ir.spec`
    constraint: ConstraintEntry
    effects: list[str]  # "read", "write", "allocate", "free", or "unknown" for a kind that only C++ knows
    segments: str
    summary: str


class TraitEntry(TypedDict, total=False):
    kind: str  # "native", "interface", "predicate" or "effects"
    name: str  # in C++, without a namespace
    namespace: str
    parameters: list[str]  # template arguments; or the kinds of effect
    is_checked: bool  # the interface has a verifier
    needs_regions: bool  # which runs after those of the regions
    methods: list[str]  # the interface's methods that the op's C++ overrides; "" marks that it declares any
    summary: str
    predicate: str
    rules: list[list[str]]  # source field, target field, and the C++ from `$_self` to the target's type


class MethodEntry(TypedDict, total=False):
    """A builder, or a method of an interface."""

    name: str
    result: str
    parameters: list[list[str]]  # type, name and default
    is_static: bool
    body: str
    default: str  # the body for a class that has none
    infers_context: bool


class Definition(TypedDict, total=False):
    """What the entries of ops, types and attributes share."""

    name: str  # "dialect.op" or "dialect.mnemonic"
    dialect: str
    record: str
    cpp: str  # the class, with its namespace
    place: Place
    summary: str
    description: str
    traits: list[TraitEntry]
    syntax: str  # the assembly format; present even if empty
    syntax_place: Place
    has_bad_format: bool  # its format was taken away; see "mistakes"
    code: str  # extra C++ members
    builders: list[MethodEntry]
    in_cpp: list[str]  # the hooks that it leaves to C++: "parse", "verify", "verify_regions", "fold", "canonicalize"...
    unhonoured: list[str]  # a sentence for each field that brogue does not honour


class OpEntry(Definition, total=False):
    fields: list[FieldEntry]
    infers_same_type: bool  # mlir-tblgen gives it an inference, so its types must be equal and not just compatible


class ParameterEntry(TypedDict, total=False):
    name: str
    alias: str  # its name in C++, if a class in Python calls it otherwise
    cpp: str
    summary: str
    default: str
    predicate: str
    is_self_type: bool
    is_custom: bool  # it has a parser of its own, in C++
    parser: str
    printer: str
    storage: str  # the C++ types that a parser and an accessor give, if they are not `cpp`
    accessor: str


class TermEntry(Definition, total=False):
    parameters: list[ParameterEntry]
    enum: str  # of an `EnumAttr`
    has_alias: bool
    cpp_name: str  # the name under which MLIR registers it, if that is not its own
    base: str  # its C++ base class
    storage: str  # its storage class, if that is hand-written


class EnumEntry(TypedDict, total=False):
    name: str
    summary: str
    description: str
    cases: list[list[Any]]  # C++ symbol, keyword, number
    width: int
    separator: str  # of a bit enum
    primary_groups: bool
    has_own_parser: bool  # as a parameter, it is read by hand-written C++


class DialectEntry(TypedDict, total=False):
    name: str
    namespace: str
    cpp: str  # its class, without the namespace
    place: Place
    summary: str
    description: str
    is_own: bool  # the file is about this dialect, and does not just include it
    code: str
    in_cpp: list[str]  # "parse_type", "parse_attribute", "verify_attribute", "verify_signature_attribute", ...
    has_no_properties: bool  # its ops keep their own attributes in the attribute dictionary
    unhonoured: list[str]


class PatternNode(TypedDict, total=False):
    kind: str  # "op", "native", a directive, "condition"; or a leaf: "matcher", "name", "constant" or "text"
    name: str  # that it binds or uses
    arguments: list[PatternNode]
    op: str
    namespace: str
    fields: list[str]  # for each of the op's arguments, the property's name, or "" for an operand
    returns: int
    replaces: int  # the first of the root's results that it replaces
    code: str
    record: str
    about: str  # "type" or "attribute", if it is a constraint on one
    optional: bool
    subject: str  # the name that is `$_self`


class PatternEntry(TypedDict, total=False):
    name: str
    place: Place
    mistake: str  # then there is no more
    source: PatternNode
    conditions: list[PatternNode]
    results: list[PatternNode]
    supplemental: list[PatternNode]
    benefit: int


class MistakeEntry(TypedDict):
    """Why a definition was left out of its table, or has lost its format."""

    kind: str
    name: str
    message: str
    place: Place
    is_left_out: bool


def mistake_entry(kind: str, name: str, error: Error, fallback: Position, is_left_out: bool) -> MistakeEntry:
    place = place_of(error.diagnostics[0].position or fallback)
    return {"kind": kind, "name": name, "message": error.message, "place": place, "is_left_out": is_left_out}


def drop_format(entry: Definition) -> None:
    """Leave a definition with a mistake in its format with only the generic form."""
    entry.pop("syntax", None)
    entry.update({"in_cpp": [*entry.get("in_cpp", ()), "parse"], "has_bad_format": True})


KINDS = ("op", "type", "attribute")
TABLES = ("dialects", *KINDS, "unnamed", "enums", "interfaces", "names", "patterns", "mistakes")


class Request:
    """A file to describe. With `is_checked`, each class of its own dialects is tried out, and mistakes set aside."""

    def __init__(
        self, path: str, include_dirs: Sequence[str] = (), defines: Sequence[str] = (), *, is_checked: bool = False
    ) -> None:
        self.path = path
        self.include_dirs = list(include_dirs)
        self.defines = list(defines)
        self.is_checked = is_checked
        self.absolute = self  # the same request, whatever the working directory later is
        if not all(map(os.path.isabs, [path, *include_dirs])):
            folders = [os.path.abspath(each) for each in include_dirs]
            self.absolute = Request(os.path.abspath(path), folders, defines, is_checked=is_checked)


class ProjectRequest(Request):
    """Files that a project's `dialect` has, by absolute paths. Errors in them only cost the definitions that have them.

    `searches` are lists of include folders to try, the best first.
    """

    def __init__(self, dialect: str, paths: list[str], searches: list[list[str]], defines: Sequence[str] = ()) -> None:
        super().__init__(paths[0], searches[0], defines)
        self.dialect = dialect
        self.paths = paths
        self.searches = searches


class Description:
    """Tables, each from a key to an entry or its JSON text.

    - "dialects": by name, a `DialectEntry`.
    - "op": by full name, an `OpEntry`. "type" and "attribute": by "dialect.mnemonic", a `TermEntry`.
    - "unnamed": by "dialect.(Class)", the `TermEntry` of a definition that has no mnemonic.
    - "interfaces": by C++ name, what `describing.interfaces` gives.
    - "enums": by C++ name, an `EnumEntry`. "patterns": by name, a `PatternEntry`.
    - "names": by the last part of a C++ name, a list of `[whole name, kind, key]`. The kind is one of the tables, or
      "enum_attr" (the integer attribute of an enum), "type_interface" or "attribute_interface" (whose key is
      "listed" if a definition lists it as a trait).
    - "mistakes": by the name of a record, a `MistakeEntry`.

    `files` has a digest of each file that was read for it, by path.
    """

    def __init__(self, request: Request, tables: dict[str, dict[str, Any]], files: dict[str, str]) -> None:
        self.request = request
        self.tables = tables
        self._files = files
        self.digests = {os.path.abspath(path): digest for path, digest in files.items()}
        self.home = os.path.abspath(request.path)
        self.own_dialects: list[str] = [each["name"] for each in self.entries("dialects") if each.get("is_own")]

    def keys(self, table: str, dialect: str = "") -> list[str]:
        return [key for key in self.tables[table] if not dialect or key.startswith(dialect + ".")]

    def entry(self, table: str, key: str) -> Any:
        """None if there is no such key."""
        found = self.tables[table].get(key)
        if isinstance(found, str):
            found = self.tables[table][key] = json.loads(found)
        return found

    def entries(self, table: str) -> list[Any]:
        return [self.entry(table, key) for key in self.keys(table)]

    def to_lines(self) -> list[str]:
        """An index, then a line for each entry."""
        index = {"files": self._files, "keys": [list(self.tables[table]) for table in TABLES]}
        entries = [self.entry(table, key) for table in TABLES for key in self.tables[table]]
        return [json.dumps(each, separators=(",", ":")) for each in [index, *entries]]

    @staticmethod
    def from_lines(request: Request, lines: list[str]) -> Description:
        remaining = iter(lines)
        index = json.loads(next(remaining))
        tables = {
            table: dict(zip(keys, remaining, strict=False)) for table, keys in zip(TABLES, index["keys"], strict=True)
        }
        return Description(request, tables, index["files"])
