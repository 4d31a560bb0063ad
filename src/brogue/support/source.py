"""Input text, and the way from an offset in it to a line and column."""

from __future__ import annotations

import sys
from bisect import bisect_right
from importlib import import_module
from typing import Any, Final

from brogue.support.buffers import content_of
from brogue.support.diagnostics import Error, Position

STDIN_NAME: Final = "<stdin>"

_PADDING: Final = "\0\0\0"

WHOLE_FILE: Final = -1
"""The offset that stands for line 0 and column 0, where a module is that a file only implies."""


class Source:
    """A named text."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.length = len(text)
        self._text = text  # or the same with `_PADDING`, or nothing once it is released
        self._path = ""
        self._line_starts: list[int] = []
        self._ascii = text.isascii()

    @property
    def text(self) -> str:
        text = self._text
        if self._path:
            text = self._text = read_source(self._path).text
            self.length, self._path = len(text), ""
        elif len(text) != self.length:
            text = self._text = text[: self.length]
        return text

    def padded(self, begin: int, end: int) -> str:
        """A part of the text with three NULs after it. A copy of the whole takes the place of the text."""
        if begin > 0 or end < self.length:
            return self.text[begin:end] + _PADDING
        padded = self._text = self.text + _PADDING
        return padded

    def release(self, path: str) -> None:
        """Free the text. A message that still needs it has the file read again."""
        self._path, self._text = path, ""

    def line_and_column(self, offset: int) -> tuple[int, int]:
        if offset == WHOLE_FILE:
            return 0, 0
        starts = self.line_starts()
        line: int = bisect_right(starts, offset)
        start = starts[line - 1]
        if self._ascii:
            return line, offset - start + 1
        return line, len(self.text[start:offset].encode("utf-8", "surrogateescape")) + 1

    def line_text(self, line: int) -> str | None:
        starts = self.line_starts()
        if not 0 < line <= len(starts):
            return None
        end = starts[line] if line < len(starts) else len(self.text)
        return self.text[starts[line - 1] : end].rstrip("\r\n")

    def position(self, offset: int) -> Position:
        line, column = self.line_and_column(offset)
        return Position(self.name, line, column, self.line_text(line))

    def quote(self, position: Position | None) -> None:
        """Give a position in this text its line to show, if it has none."""
        if position is not None and position.excerpt is None and position.file == self.name:
            position.excerpt = self.line_text(position.line)

    def error(self, offset: int, message: str) -> Error:
        return Error(message, self.position(offset))

    def line_starts(self) -> list[int]:
        starts = self._line_starts
        if not starts:
            starts = [0]
            text = self.text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in self.text else self.text
            found = text.find("\n")
            while found >= 0:
                starts.append(found + 1)
                found = text.find("\n", found + 1)
            self._line_starts = starts
        return starts


def _read_standard_input() -> bytes:
    """To its end. From a pipe that the caller made non-blocking, one read gives only what has come so far."""
    stream: Any = sys.stdin.buffer
    parts: list[bytes] = []
    while (part := stream.read()) != b"":
        if part is None:
            import_module("select").select([stream], [], [])
            continue
        parts.append(part)
        if stream.isatty():  # there, each read wants an end of its own
            break
    return b"".join(parts)


def read_bytes(path: str) -> bytes:
    """The content of a file, or of standard input for `-`."""
    try:
        if path == "-":
            return _read_standard_input()
        return content_of(path)
    except OSError as error:
        raise Error(f"cannot open input file '{path}': {error.strerror}") from None


def decode(name: str, data: bytes) -> Source:
    return Source(name, data.removeprefix(b"\xef\xbb\xbf").decode("utf-8", "surrogateescape"))


def unexpected(character: str) -> str:
    """A lexer's message for a character that starts no token. Bytes that are not UTF-8 arrive as surrogates."""
    return "unexpected character" + ("; the file must be UTF-8" if 0xDC80 <= ord(character) <= 0xDCFF else "")


def read_source(path: str) -> Source:
    return decode(STDIN_NAME if path == "-" else path, read_bytes(path))
