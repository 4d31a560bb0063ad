"""A file as the editor has it, and the way between offsets, brogue's positions and the editor's."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from lsprotocol import types

from brogue.support.diagnostics import Position
from brogue.support.source import Source

_BOM = "\ufeff"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def width(text: str, encoding: str) -> int:
    """The length of a text in the units in which the editor counts."""
    if text.isascii():
        return len(text)
    codec, size = _CODECS[encoding]
    return len(text.encode(codec, "replace")) // size


def range_of(position: Position, encoding: str, has_bom: bool = False) -> types.Range:
    """The token at a position. If something is missing there, it is the token before."""
    line = (position.excerpt or "").encode("utf-8", "surrogateescape")
    start, end = max(position.column - 1, 0), max(position.end_column - 1, 0)
    if start == end and (before := re.search(rb"(?:[%^#!@]?[\w$.]+|[!-~])\s*$", line[:start][-200:])):
        start = max(0, start - len(before[0]))
    margin = _BOM if has_bom and position.line == 1 else ""
    columns = [width(margin + line[:at].decode("utf-8", "replace"), encoding) if line else at for at in (start, end)]
    return types.Range(*(types.Position(max(position.line - 1, 0), column) for column in columns))


class Text:
    """One version of an open file. `text` lacks the byte order mark, if the editor sent one."""

    def __init__(self, uri: str, path: str, whole: str, version: int, encoding: str) -> None:
        self.uri = uri
        self.path = path
        self.version = version
        self.encoding = encoding
        self.whole = whole if whole.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", whole)
        self.has_bom = whole.startswith(_BOM)
        self.text = self.whole.removeprefix(_BOM)
        self.source = Source(path, self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return self.source.line_starts()

    def _margin(self, line: int) -> int:
        return width(_BOM, self.encoding) if self.has_bom and line == 0 else 0

    def edited(self, change: types.TextDocumentContentChangeEvent, version: int) -> Text:
        whole = change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = self.offset(change.range.start), self.offset(change.range.end)
            keeps_bom = self.has_bom and (change.range.start.line, change.range.start.character) != (0, 0)
            whole = _BOM * keeps_bom + self.text[:start] + whole + self.text[end:]
        return Text(self.uri, self.path, whole, version, self.encoding)

    def line_around(self, offset: int) -> tuple[int, int]:
        """Where the line starts and ends, without its line break."""
        line = bisect_right(self._starts, offset)
        start = self._starts[line - 1]
        end = self._starts[line] if line < len(self._starts) else len(self.text)
        return start, start + len(self.text[start:end].rstrip("\r\n"))

    def offset(self, position: types.Position) -> int:
        if position.line >= len(self._starts):
            return len(self.text)
        start, end = self.line_around(self._starts[position.line])
        codec, size = _CODECS[self.encoding]
        units = max(0, position.character - self._margin(position.line))
        return start + len(self.text[start:end].encode(codec)[: units * size].decode(codec, "ignore"))

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self._margin(line) + width(self.text[self._starts[line] : offset], self.encoding))

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def location(self, start: int, end: int) -> types.Location:
        return types.Location(self.uri, self.range(start, end))
