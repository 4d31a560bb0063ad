"""Reads a file of bytecode, of any version."""

from __future__ import annotations

from importlib import import_module
from typing import Any, Final

from brogue.bytecode import encoding as code
from brogue.bytecode.op_reader import OpName, OpReader
from brogue.bytecode.resources import read_resources
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.resources import external_resources_of
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.source import Source
from brogue.text.parser import new_module

_ALWAYS_PRESENT: Final = [
    code.STRING_SECTION,
    code.DIALECT_SECTION,
    code.TERM_SECTION,
    code.TERM_OFFSET_SECTION,
    code.IR_SECTION,
]


def read_bytecode(data: bytes, context: Context, name: str) -> Operation:
    """A new module that holds the file's ops, not verified."""
    module = new_module(context, Source(name, ""))
    span = None if data.startswith(code.MAGIC) else code.exported_span(data)
    r = OpReader(data if span is None else data[span[0] : span[1]], context)
    try:
        _read_header(r)
        sections = _find_sections(r)
        _read_tables(r, sections)
        _enter(r, sections[code.IR_SECTION])
        with Job():
            versioned = _versioned_form(r)
            r.read_top_level(module._parts.regions[0].entry)
            if versioned is not None:
                versioned.upgrade(module)
    except Error as error:
        raise error.note(f"at byte {r.at} of the bytecode").at(Position(name)) from None
    if r.resources.external_resources:
        external_resources_of[module] = r.resources.external_resources
    return module


def _versioned_form(r: OpReader) -> Any:
    """The module that reads StableHLO's versioned form, if the file has that form and no loaded dialect decodes it."""
    if r.is_from_brogue or "vhlo" not in r.dialect_names:
        return None
    loaded = r.context.dialect("vhlo")
    if loaded is not None and loaded.decode_type is not None:
        return None
    versioned = import_module("brogue.dialects.stablehlo.versioned")
    r.stand_ins["vhlo"] = versioned.DIALECT
    return versioned


def _read_header(r: OpReader) -> None:
    if r.take(len(code.MAGIC)) != code.MAGIC:
        raise Error("input buffer is not an MLIR bytecode file")
    r.version = r.small()
    if r.version > code.LATEST_VERSION:
        raise Error(f"bytecode version {r.version} is newer than the current version {code.LATEST_VERSION}")
    if r.text().startswith(code.PRODUCER_PREFIX):
        r.is_from_brogue = True
        r.distinct_attributes = {}


def _find_sections(r: OpReader) -> dict[int, tuple[int, int]]:
    sections: dict[int, tuple[int, int]] = {}
    while r.at < r.end:
        kind, start, end = r.section()
        if kind in sections:
            raise Error(f"duplicate top-level section: {code.SECTION_NAMES[kind]} ({kind})")
        sections[kind] = start, end
    required = _ALWAYS_PRESENT.copy()
    if r.version >= code.PROPERTIES:
        required.append(code.PROPERTY_SECTION)
    if code.RESOURCE_SECTION in sections or code.RESOURCE_OFFSET_SECTION in sections:
        required += [code.RESOURCE_SECTION, code.RESOURCE_OFFSET_SECTION]
    for kind in required:
        if kind not in sections:
            raise Error(f"missing data for top-level section: {code.SECTION_NAMES[kind]} ({kind})")
    return sections


def _enter(r: OpReader, span: tuple[int, int]) -> None:
    r.enter(span[0], span[1])


def _read_tables(r: OpReader, sections: dict[int, tuple[int, int]]) -> None:
    _enter(r, sections[code.STRING_SECTION])
    _read_strings(r)
    _enter(r, sections[code.DIALECT_SECTION])
    _read_dialects(r)
    _read_op_names(r)
    if r.version >= code.PROPERTIES:
        _enter(r, sections[code.PROPERTY_SECTION])
        _find_properties(r)
    if code.RESOURCE_SECTION in sections:
        _enter(r, sections[code.RESOURCE_OFFSET_SECTION])
        start, end = sections[code.RESOURCE_SECTION]
        read_resources(r, start, end)
    _enter(r, sections[code.TERM_OFFSET_SECTION])
    start, end = sections[code.TERM_SECTION]
    r.read_entries(start, end)


def _read_strings(r: OpReader) -> None:
    sizes = [r.small() for _ in range(r.count())]  # last first, each with its terminator
    r.strings = [r.take(size)[:-1].decode("utf-8", "surrogateescape") for size in reversed(sizes)]
    r.expect_end("the strings")


def _read_dialects(r: OpReader) -> None:
    for _ in range(r.count()):
        flagged = r.small() if r.version >= code.DIALECT_VERSIONS else r.small() << 1
        r.dialect_names.append(r.string_at(flagged >> 1))
        if flagged & 1:
            if r.section()[0] != code.DIALECT_VERSION_SECTION:
                raise Error("expected dialect version section")
            message = f"the file gives the dialect '{r.dialect_names[-1]}' a version, which only its C++ can read"
            emit("warning", f"{message}; its ops are taken to be of today's version")


def _read_op_names(r: OpReader) -> None:
    if r.version >= code.OPTIONAL_ARGUMENT_LOCATIONS:
        r.count()
    while r.at < r.end:
        dialect = r.dialect_name()
        for _ in range(r.count()):
            flagged = r.small() if r.version >= code.PROPERTIES else r.small() << 1
            r.op_names.append(OpName(dialect, r.string_at(flagged >> 1), flagged & 1 != 0))


def _find_properties(r: OpReader) -> None:
    if r.at < r.end:
        for _ in range(r.count()):
            start = r.skip(r.small())
            r.property_spans.append((start, r.at))
    r.expect_end("the properties")
