"""POSIX extended regular expressions, for `!match` and `!instances`.

Python's `re` differs in syntax, and can backtrack for ever. Here a pattern maps the set of
positions where a match may start, one bit each, to the set where it may end.
"""

from __future__ import annotations

import re
from typing import Final

from brogue.support.diagnostics import Error
from brogue.tablegen.core import State

_BRACKET: Final = re.compile(rb"\[(\^?+)(\]?+(?:\[:[a-z]+:\]|[^\]])*+)\]")
_MEMBER: Final = re.compile(rb"\[:([a-z]+):\]|(.)(?:-(.))?", re.DOTALL)
_REPEAT: Final = re.compile(rb"[*+?]|\{([0-9]{1,3})(,?)([0-9]{0,3})\}")
_CLASSES: Final = {
    b"alnum": b"A-Za-z0-9",
    b"alpha": b"A-Za-z",
    b"blank": b" \t",
    b"cntrl": b"\x00-\x1f\x7f",
    b"digit": b"0-9",
    b"graph": b"!-~",
    b"lower": b"a-z",
    b"print": b" -~",
    b"punct": b"!-/:-@[-`{-~",
    b"space": b" \t-\r",
    b"upper": b"A-Z",
    b"xdigit": b"0-9A-Fa-f",
}
_UNBOUNDED: Final = -1


class _Atom:
    """An anchor, a set of bytes or a group, repeated from `least` to `most` times."""

    def __init__(self) -> None:
        self.anchor = b""
        self.table = b""  # for `translate`: "1" for each byte in the set, else "0"
        self.branches: list[list[_Atom]] = []
        self.least = 1
        self.most = 1


class Pattern:
    def __init__(self, source: bytes, state: State) -> None:
        self._source = source
        self._state = state
        self._offset = 0
        self._subject = b""
        self._occurrences: dict[bytes, int] = {}
        self._root = self._group()
        if self._offset < len(source):
            raise self._invalid()

    def found_in(self, subject: bytes) -> bool:
        self._subject = subject
        self._occurrences = {}
        return self._once(self._root, (2 << len(subject)) - 1) != 0

    def _once(self, atom: _Atom, starts: int) -> int:
        self._state.spend(1 + (len(self._subject) >> 10))
        if atom.anchor:
            return starts & (1 if atom.anchor == b"^" else 1 << len(self._subject))
        if atom.table:
            if atom.table not in self._occurrences:
                self._occurrences[atom.table] = int(b"0" + self._subject.translate(atom.table)[::-1], 2)
            return (starts & self._occurrences[atom.table]) << 1
        ends = 0
        for branch in atom.branches:
            reached = starts
            for part in branch:
                reached = self._repeated(part, reached) if reached else 0
            ends |= reached
        return ends

    def _repeated(self, atom: _Atom, starts: int) -> int:
        for _ in range(atom.least):
            starts = self._once(atom, starts)
        ends = starts
        count = atom.least
        while starts and count != atom.most:
            starts = self._once(atom, starts) & ~ends
            ends |= starts
            count += 1
        return ends

    def _invalid(self) -> Error:
        return Error(f"invalid regex '{self._source.decode('utf-8', 'replace')}'")

    def _peek(self) -> bytes:
        return self._source[self._offset : self._offset + 1]

    def _group(self) -> _Atom:
        self._state.enter()
        group = _Atom()
        group.branches.append([])
        while self._peek() not in (b"", b")"):
            if self._peek() == b"|":
                self._offset += 1
                group.branches.append([])
            else:
                group.branches[-1].append(self._with_repeat(self._atom()))
        self._state.depth -= 1
        return group

    def _atom(self) -> _Atom:
        self._state.spend(10)
        atom = _Atom()
        first = self._peek()
        bracket = _BRACKET.match(self._source, self._offset)
        self._offset = self._offset + 1 if bracket is None else bracket.end()
        if bracket is not None:
            atom.table = _table(self._members(bracket[2]), bracket[1] == b"^")
        elif first == b"(":
            atom = self._group()
            if self._peek() != b")":
                raise self._invalid()
            self._offset += 1
        elif first in (b"^", b"$"):
            atom.anchor = first
        elif first == b".":
            atom.table = _table(set(), True)
        elif first in b"[*+?" or (first == b"\\" and not self._peek()):
            raise self._invalid()
        else:
            if first == b"\\":
                first = self._peek()
                self._offset += 1
            atom.table = _table({first[0]}, False)
        return atom

    def _with_repeat(self, atom: _Atom) -> _Atom:
        repeat = _REPEAT.match(self._source, self._offset)
        if repeat is None:
            return atom
        self._offset = repeat.end()
        if repeat[1] is None:
            atom.least = 1 if repeat[0] == b"+" else 0
            atom.most = 1 if repeat[0] == b"?" else _UNBOUNDED
        else:
            atom.least = int(repeat[1])
            if repeat[3]:
                atom.most = int(repeat[3])
            else:
                atom.most = _UNBOUNDED if repeat[2] else atom.least
        if _UNBOUNDED < atom.most < atom.least:
            raise self._invalid()
        return atom

    def _members(self, listing: bytes) -> set[int]:
        members: set[int] = set()
        for name, low, high in _MEMBER.findall(listing):
            if not name:
                members.update(range(low[0], (high or low)[0] + 1))
            elif name in _CLASSES:
                members.update(self._members(_CLASSES[name]))
            else:
                raise self._invalid()
        return members


def _table(members: set[int], negated: bool) -> bytes:
    table = bytearray(b"1" if negated else b"0") * 256
    for member in members:
        table[member] = ord("0") if negated else ord("1")
    return bytes(table)
