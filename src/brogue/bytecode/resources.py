"""The two sections of resources: one lists their keys and sizes, and the other holds their values."""

from __future__ import annotations

from typing import Final

from brogue.bytecode.decoder import Decoder
from brogue.bytecode.encoder import Encoder
from brogue.bytecode.encoding import BLOB_RESOURCE, BOOL_RESOURCE, STRING_RESOURCE
from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.ir.resources import ExternalResources, Resource
from brogue.support.diagnostics import Error

_LARGEST_ALIGNMENT: Final = 1 << 24  # a file is padded by up to twice as much


def read_resources(r: TermReader, start: int, end: int) -> None:
    """Read the list that `r` is in, and the values between `start` and `end`. Blobs share the file's memory."""
    values = Decoder(r.data)
    values.strings = r.strings
    values.at = start
    for _ in range(r.count()):
        entries = r.resources.external_resources.setdefault(r.string(), [])
        for _ in range(r.count()):
            key = r.string()
            kind = _enter_value(r, values, end)
            if kind == BLOB_RESOURCE:
                entries.append((key, _read_blob(values, Resource(key))))
            else:
                entries.append((key, values.boolean() if kind == BOOL_RESOURCE else values.string()))
            values.expect_end(f"resource '{key}'")
    while r.at < r.end:
        owner = r.dialect_name()
        if owner != "builtin":
            raise Error(f"unexpected resources for dialect '{owner}'")
        for _ in range(r.count()):
            resource = r.resources.declare(r.string())
            r.resource_handles.append(resource)
            kind = _enter_value(r, values, end)
            if values.at < values.end:  # else it is only declared
                if kind != BLOB_RESOURCE:
                    raise Error(f"expected resource '{resource.name}' to be a blob")
                _read_blob(values, resource)
                values.expect_end(f"resource '{resource.name}'")


def _enter_value(r: TermReader, values: Decoder, end: int) -> int:
    """Confine `values` to the next value; returns its kind."""
    values.end = end
    start = values.skip(r.small())
    values.enter(start, values.at)
    kind = r.byte()
    if kind > STRING_RESOURCE:
        raise Error(f"invalid resource kind: {kind}")
    return kind


def _read_blob(values: Decoder, resource: Resource) -> Resource:
    alignment, size = values.small(), values.small()
    values.align(alignment)
    start = values.skip(size)
    resource.fill(memoryview(values.data)[start : values.at], alignment)
    return resource


def write_resources(w: TermWriter, blobs: list[tuple[str, Resource]], external: ExternalResources) -> Encoder:
    """Write the list to `w.out`; returns the section of values."""
    values = Encoder()
    w.out.small(len(external))
    for owner, entries in external.items():
        w.string(owner)
        w.out.small(len(entries))
        for key, value in entries:
            _write_entry(w, values, key, value, True)
    if blobs:
        w.out.small(w.dialect_index("builtin"))
        w.out.small(len(blobs))
        for key, blob in blobs:
            _write_entry(w, values, key, blob, blob.data is not None)
    return values


def _write_entry(w: TermWriter, values: Encoder, key: str, value: bool | str | Resource, has_value: bool) -> None:
    start = values.size()
    kind = BLOB_RESOURCE
    if isinstance(value, bool):
        kind = BOOL_RESOURCE
        values.byte(int(value))
    elif isinstance(value, str):
        kind = STRING_RESOURCE
        values.small(w.string_index(value))
    elif has_value:
        alignment = max(value.alignment, 1)
        if alignment > _LARGEST_ALIGNMENT:
            raise Error(f"resource '{key}' is aligned to {alignment} bytes; the limit is {_LARGEST_ALIGNMENT}")
        data = value.data or b""
        values.small(alignment)
        values.small(len(data))
        values.align(alignment)
        values.raw(data)
    w.string(key)
    w.out.small(values.size() - start)
    w.out.byte(kind)
