"""The files of one evaluation: finding them, and turning a location back into a line.

A location is an integer: each inclusion of a file gets its own span of numbers.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from typing import Final

from brogue.support.diagnostics import Error, Position
from brogue.support.source import STDIN_NAME, Source, decode, read_bytes

NOWHERE: Final = -1
_MAX_INCLUSIONS: Final = 20_000
_MAX_INCLUDE_DEPTH: Final = 200


class Inclusion:
    """One reading of a file."""

    def __init__(self, source: Source, start: int, included_at: int, depth: int) -> None:
        self.source = source
        self.start = start
        self.included_at = included_at
        self.depth = depth


class Fault:
    """An error that a tolerant evaluation went past. With `is_loss`, it cost a file or a statement.

    `name` is that of the def or class, if it is known.
    """

    def __init__(self, error: Error, name: str, is_loss: bool) -> None:
        self.error = error
        self.name = name
        self.is_loss = is_loss


class Inputs:
    def __init__(self, folders: list[str], fallbacks: list[str]) -> None:
        self.is_tolerant = False
        self.is_exacting = False  # it goes on only to find all errors, and so makes up for none
        self.faults: list[Fault] = []
        self.new_fields: set[str] = set()  # those that a `let` declared, in a tolerant evaluation
        self._fallbacks = tuple([os.path.join(folder, "") for folder in fallbacks])
        self.contents: dict[str, bytes] = {}
        self.absent: dict[str, None] = {}
        self._folders = folders
        self._sources: dict[str, Source] = {}
        self._inclusions: list[Inclusion] = []
        self._starts: list[int] = []
        self._next_start = 0
        self._has_nested_too_deep = False  # a tolerant evaluation must not go down such a cycle again

    def open_main(self, path: str) -> Inclusion:
        return self._open(path, NOWHERE, 0)

    def open_text(self, name: str, text: str) -> Inclusion:
        return self._include(Source(name, text), NOWHERE, 0)

    def open_include(self, name: str, location: int) -> Inclusion:
        includer = self._inclusion(location)
        if includer.depth >= _MAX_INCLUDE_DEPTH or (self._has_nested_too_deep and includer.depth > 0):
            self._has_nested_too_deep = True
            raise self.error(location, f"includes nest deeper than the limit of {_MAX_INCLUDE_DEPTH} levels")
        if len(self._inclusions) >= _MAX_INCLUSIONS:
            raise self.error(location, f"there are more includes than the limit of {_MAX_INCLUSIONS}")
        for folder in [os.path.dirname(includer.source.name), *self._folders]:
            path = os.path.join(folder, name)
            if path in self.absent:
                continue
            if path in self._sources or (path != "-" and os.path.isfile(path)):
                return self._open(path, location, includer.depth + 1)
            self.absent[path] = None
        raise self.error(location, f"could not find include file '{name}'")

    def replaces(self, location: int, earlier: int) -> bool:
        """Whether a definition may take the name of an earlier one: only a fallback gives way."""
        return self._is_fallback(earlier) and not self._is_fallback(location)

    def _is_fallback(self, location: int) -> bool:
        return self._inclusion(location).source.name.startswith(self._fallbacks)

    def position(self, location: int) -> Position:
        inclusion = self._inclusion(location)
        return inclusion.source.position(location - inclusion.start)

    def words_between(self, start: int, end: int) -> list[str]:
        inclusion = self._inclusion(start)
        return re.findall(r"\w+", inclusion.source.text[start - inclusion.start : end - inclusion.start])

    def error(self, location: int, message: str) -> Error:
        return self.place(Error(message), location)

    def place(self, error: Error, location: int) -> Error:
        """Put `error` at `location`, with a note for each include that leads there."""
        error.at(self.position(location))
        shown: set[str] = set()
        location = self._inclusion(location).included_at
        while location != NOWHERE:
            position = self.position(location)
            if str(position) not in shown:  # a cycle is shown once
                shown.add(str(position))
                error.note("included from here", position)
            location = self._inclusion(location).included_at
        return error

    def _inclusion(self, location: int) -> Inclusion:
        return self._inclusions[bisect_right(self._starts, location) - 1]

    def _open(self, path: str, included_at: int, depth: int) -> Inclusion:
        source = self._sources.get(path)
        if source is None:
            data = self.contents[path] = read_bytes(path)
            # Line ends reach values through [{ code }], so they must not depend on who saved the file.
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            source = self._sources[path] = decode(STDIN_NAME if path == "-" else path, data)
        return self._include(source, included_at, depth)

    def _include(self, source: Source, included_at: int, depth: int) -> Inclusion:
        inclusion = Inclusion(source, self._next_start, included_at, depth)
        self._inclusions.append(inclusion)
        self._starts.append(inclusion.start)
        self._next_start += len(source.text) + 1
        return inclusion
