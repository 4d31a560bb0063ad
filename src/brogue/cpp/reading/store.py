"""Keeps what has been read of one file, or of one dialect's .td code, in the disk cache.

Trees are read as they are needed, so an entry grows from run to run. It is written once, when the store is dropped
or the process ends.
"""

from __future__ import annotations

import json
import os
import weakref
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from functools import cache as remembered
from typing import Any

from brogue.support import cache
from brogue.support.output import encode
from brogue.support.version import VERSION

_MOST_TREES = 20_000  # edits leave trees behind that nothing asks for again
_SAVES_IN_A_ROW = 32
_unsaved: set[str] = set()  # the keys of the stores that have changed


def stamp_of(path: str) -> str:
    """Changes whenever the file does."""
    try:
        status = os.stat(path)
    except OSError:
        return ""
    return f"{status.st_mtime_ns}.{status.st_ctime_ns}.{status.st_size}"


@remembered
def reader_version() -> str:
    folder = os.path.dirname(__file__)
    names = ("bodies", "index", "macros", "outline", "spelling", "syntax")
    return " ".join([VERSION, folder, *(stamp_of(f"{folder}/{name}.py") for name in names)])


def _save(key: str, lines: dict[str, str]) -> None:
    """A cold run ends with hundreds of these, and making room in the cache looks at each of its files."""
    _unsaved.discard(key)
    text = "\n".join(f"{name}\t{text}" for name, text in list(lines.items()))
    cache.write(key, text.encode("ascii"), is_last=len(_unsaved) % _SAVES_IN_A_ROW == 0)


class Store:
    """A table from ASCII keys to JSON, each value decoded on first use."""

    def __init__(self, owner: str) -> None:
        self._key = f"c++ {owner} {reader_version()}"
        self._lines: dict[str, str] | None = None
        self._decoded: dict[str, Any] = {}
        self._is_changed = False

    @property
    def lines(self) -> dict[str, str]:
        if self._lines is None:
            rows = [row.partition("\t") for row in (cache.read(self._key) or b"").decode("ascii").splitlines()]
            self._lines = {name: text for name, _, text in rows} if len(rows) < _MOST_TREES else {}
        return self._lines

    def get(self, key: str) -> Any:
        """None if there is no such key."""
        if key not in self._decoded and key in self.lines:
            self._decoded[key] = json.loads(self.lines[key])
        return self._decoded.get(key)

    def put(self, key: str, value: Any) -> None:
        self._decoded[key] = value
        if key.isascii() and key.isprintable():
            self.lines[key] = json.dumps(value, separators=(",", ":"))
        if not self._is_changed:
            self._is_changed = True
            _unsaved.add(self._key)
            weakref.finalize(self, _save, self._key, self.lines)

    def clear(self) -> None:
        self.lines.clear()
        self._decoded.clear()

    def tree(self, kind: str, text: str) -> Any:
        """See `bodies.read`."""
        key = "#" + blake2b(encode(kind + text), digest_size=12).hexdigest()
        found = self.get(key)
        if found is None:
            from brogue.cpp.reading.bodies import read  # slow to import, since it brings tree-sitter

            found = read(kind, text)
            self.put(key, found)
        return found
