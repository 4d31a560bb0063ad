"""The shape of a line: its text without the names of values, blocks, symbols and debug locations.

Most instructions differ from an earlier one only in those names, and so do most headers of functions. The parser reads
the first of each shape, and makes the others from it.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from brogue.frontends.llvm_ir.lexer import Name, is_number, name_end, name_of
from brogue.ir.term import Type

_LONGEST: Final = 2000  # keeps the work linear where a file has no line breaks
_HOLE: Final = ";"  # outside a string, a shape has no other
_DEBUG: Final = "!dbg !"


@final
class Hole:
    """A name, or the number of a node, that a shape leaves out."""

    def __init__(self, name: Name, at: int) -> None:
        self.name = name
        self.at = at


@final
class Shapes:
    """`scan` takes a line in. The names of `types`, which are keyed by token, stay in the shape."""

    def __init__(self, text: str, types: dict[str, Type]) -> None:
        self._text = text
        self._types = types
        self._spelled: dict[str, Name] = {}
        self.key = ""
        self.end: i64 = 0
        self.names: list[Hole] = []
        self.nodes: list[Hole] = []

    def scan(self, start: i64, lines: i64) -> bool:
        """Goes to the end of that many lines, or to a comment. False if that is too far."""
        text = self._text
        limit: i64 = min(len(text), start + _LONGEST)
        pieces: list[str] = []
        self.names, self.nodes = [], []
        at = copied = start
        while at < limit:
            code: i64 = ord(text[at])
            end = at + 1
            if code > 64 or code == 32:
                pass
            elif code == 37 or code == 64:  # % or @
                end = name_end(text, at)
                if self._take_name(at, end):
                    pieces.append(text[copied : at + 1])
                    copied = end
            elif code == 33 and ord(text[min(end, limit - 1)]) == 100 and text[at : at + len(_DEBUG)] == _DEBUG:
                at += len(_DEBUG) - 1
                end = name_end(text, at)
                if is_number(text[at + 1 : end]):
                    self.nodes.append(Hole(int(text[at + 1 : end]), at))
                    pieces.append(text[copied : at + 1])
                    copied = end
            elif code == 34:
                end = text.find('"', end, limit) + 1
                if not end:
                    return False
            elif code == 10 and lines > 1:
                lines -= 1
            elif code == 10 or code == 59 or code == 47:  # a line break, or the start of a comment
                pieces.append(text[copied:at])
                self.key, self.end = _HOLE.join(pieces), at
                return True
            at = end
        return False

    def _take_name(self, at: i64, end: i64) -> bool:
        token = self._text[at:end]
        if end == at + 1 or token in self._types:
            return False
        name = self._spelled.get(token)
        if name is None:
            name = self._spelled[token] = name_of(token[1:])
        self.names.append(Hole(name, at))
        return True

    def has_holes_at(self, offsets: list[int]) -> bool:
        return offsets == sorted([hole.at for hole in self.names + self.nodes])
