"""Writes a file of bytecode, of any version."""

from __future__ import annotations

from typing import Any, final

from brogue.bytecode import encoding as code
from brogue.bytecode.builtin_writer import write_builtin_attribute, write_builtin_type
from brogue.bytecode.encoder import Encoder
from brogue.bytecode.op_writer import OpWriter
from brogue.bytecode.resources import write_resources
from brogue.ir.attributes import DistinctAttr, OpaqueAttr
from brogue.ir.basic_types import OpaqueType
from brogue.ir.core import Operation
from brogue.ir.resources import Resource, external_resources_of
from brogue.ir.term import Attribute, Term, Type
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse
from brogue.support.output import encode
from brogue.support.version import VERSION
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter
from brogue.text.printing.term_writer import FULL


def write_bytecode(op: Operation, version: int = code.LATEST_VERSION, elide_resources: bool = False) -> bytes:
    """The file that holds `op`. With `elide_resources`, blobs are named but their data is left out."""
    if not 0 <= version <= code.LATEST_VERSION:
        raise Error(f"unsupported version requested {version}, must be in range [0, {code.LATEST_VERSION}]")
    with RoomToRecurse():
        return _write_file(OpWriter(version), op, elide_resources)


def _write_file(w: OpWriter, op: Operation, elide_resources: bool) -> bytes:
    version = w.version
    w.write_top_level(op)
    sections = {code.IR_SECTION: w.out}
    terms = _TermTables(w)
    sections[code.TERM_SECTION] = terms.encode()
    sections[code.TERM_OFFSET_SECTION] = terms.offsets()
    blobs = [(name, Resource(name) if elide_resources else blob) for name, blob in terms.named_resources()]
    w.out = sections[code.RESOURCE_OFFSET_SECTION] = Encoder()
    sections[code.RESOURCE_SECTION] = write_resources(w, blobs, external_resources_of.get(op, {}))
    if version >= code.PROPERTIES:
        sections[code.PROPERTY_SECTION] = _properties(w)
    sections[code.DIALECT_SECTION] = _dialects(w)
    sections[code.STRING_SECTION] = _strings(w)

    file = Encoder()
    file.raw(code.MAGIC)
    file.small(version)
    file.raw(encode(f"{code.PRODUCER_PREFIX}{VERSION}\0"))
    for kind, content in sections.items():  # the last is never optional, so a file that is cut short is refused
        file.section(kind, content)
    return file.to_bytes()


@final
class _Table:
    """The encoded attributes, or types."""

    def __init__(self) -> None:
        self.content = Encoder()
        self.dialects: list[str] = []
        self.sizes: list[int] = []  # doubled, plus one if the entry is not text


@final
class _TermTables:
    """Encodes every term that has a number, and those that it refers to. What has no encoding is stored as text."""

    def __init__(self, w: OpWriter) -> None:
        self._w = w
        self._attributes = _Table()
        self._types = _Table()
        self._printer = TermPrinter(PrintOptions())  # one for all, so that it names each resource and distinct once
        self._written_distincts: list[Attribute] = []

    def encode(self) -> Encoder:
        self._encode_pending()
        if not self._printer._distinct_ids.keys().isdisjoint(self._written_distincts):
            # Only its number ties a distinct attribute to its mentions in text, so it must be text too.
            self._attributes = _Table()
            self._encode_pending()
        content = Encoder()
        content.extend(self._attributes.content)
        content.extend(self._types.content)
        return content

    def _encode_pending(self) -> None:
        w, attributes, types = self._w, self._attributes, self._types
        while len(attributes.sizes) < len(w.attributes) or len(types.sizes) < len(w.types):
            while len(attributes.sizes) < len(w.attributes):
                self._add(attributes, w.attributes[len(attributes.sizes)])
            while len(types.sizes) < len(w.types):
                self._add(types, w.types[len(types.sizes)])

    def _add(self, table: _Table, term: Term) -> None:
        out = self._w.out = table.content
        start = out.size()
        is_binary = self._write_binary(term)
        if not is_binary:
            self._printer.out = []
            self._printer.term(term, FULL)
            out.raw(encode(self._printer.finish(False) + "\0"))
        table.dialects.append(_dialect_of(term))
        table.sizes.append((out.size() - start) << 1 | int(is_binary))

    def _write_binary(self, term: Term) -> bool:
        spec: Any = getattr(term, "SPEC", None)
        if spec is not None:
            hook: Any = getattr(spec.dialect, "encode_type" if isinstance(term, Type) else "encode_attribute", None)
            return hook is not None and bool(hook(self._w, term))
        if isinstance(term, Type):
            return write_builtin_type(self._w, term)
        if isinstance(term, DistinctAttr):
            if term in self._printer._distinct_ids:
                return False
            self._written_distincts.append(term)
        return isinstance(term, Attribute) and write_builtin_attribute(self._w, term)

    def offsets(self) -> Encoder:
        w = self._w
        w.out = Encoder()
        w.out.small(len(w.attributes))
        w.out.small(len(w.types))
        for table in (self._attributes, self._types):
            w.groups(table.dialects, table.sizes)
        return w.out

    def named_resources(self) -> list[tuple[str, Resource]]:
        """In the order of their numbers; those that only text mentions come last."""
        for resource in self._printer._resources:
            self._w.resource_index(resource)
        return [(self._printer._resource_name(resource), resource) for resource in self._w.resources]


def _dialect_of(term: Term) -> str:
    if isinstance(term, (OpaqueAttr, OpaqueType)):
        return term.dialect
    return str(getattr(term, "dialect_name", "builtin"))


def _properties(w: OpWriter) -> Encoder:
    out = Encoder()
    out.small(len(w.properties))
    for encoded in w.properties:
        out.blob(encoded)
    return out


def _dialects(w: OpWriter) -> Encoder:
    names = w.out = Encoder()
    indices = []
    for spec in w.kinds:
        index = w.string_index(spec.name.partition(".")[2])
        indices.append(index << 1 | int(spec.registered) if w.version >= code.PROPERTIES else index)
    # An empty name after the dialect means that there is no dot, so a dot at the end belongs to the dialect.
    w.groups([spec.dialect_name if spec.name.partition(".")[2] else spec.name for spec in w.kinds], indices)
    out = Encoder()
    out.small(len(w.dialects))
    for dialect in w.dialects:
        out.small(w.string_index(dialect) << int(w.version >= code.DIALECT_VERSIONS))
    if w.version >= code.OPTIONAL_ARGUMENT_LOCATIONS:
        out.small(len(w.kinds))
    out.extend(names)
    return out


def _strings(w: OpWriter) -> Encoder:
    strings = [encode(text + "\0") for text in w.strings]
    out = Encoder()
    out.small(len(strings))
    for encoded in reversed(strings):
        out.small(len(encoded))
    out.raw(b"".join(strings))
    return out
