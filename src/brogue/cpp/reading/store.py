"""Tables in the disk cache, for what has been read or worked out of some C++.

A table is filled as its values are needed, so its entry grows from run to run. It is written once, when the store is
dropped or the process ends.
"""

from __future__ import annotations

import marshal
import os
import weakref
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Callable
from functools import cache as remembered
from typing import Any

from brogue.support import cache
from brogue.support.output import encode
from brogue.support.version import VERSION

_MARSHAL_VERSION = 4  # which every supported Python reads
_MOST_VALUES = 100_000  # edits leave trees behind that nothing asks for again
_SAVES_IN_A_ROW = 32
_unsaved: set[str] = set()  # the keys of the stores that have changed


@remembered
def reader_version() -> str:
    folder = os.path.dirname(__file__)
    names = ("bodies", "index", "macros", "outline", "sources", "spelling", "store", "syntax")
    return f"{VERSION} {folder} {cache.stamps(f'{folder}/{name}.py' for name in names)}"


def packed(value: Any) -> bytes:
    return marshal.dumps(value, _MARSHAL_VERSION)


def _save(key: str, state: object, values: dict[str, bytes]) -> None:
    """A cold run ends with hundreds of these, and making room in the cache looks at each of its files."""
    _unsaved.discard(key)
    cache.write(key, packed((state, values.copy())), is_last=len(_unsaved) % _SAVES_IN_A_ROW == 0)


class Store:
    """Plain values by key, each unpacked on first use. It starts empty if it was saved with another `state`."""

    def __init__(self, owner: str, state: object = None) -> None:
        self._key = f"c++ {owner} {reader_version()}"
        self._state = state
        self._packed: dict[str, bytes] | None = None
        self._unpacked: dict[str, Any] = {}
        self._is_changed = False

    def _values(self) -> dict[str, bytes]:
        if self._packed is None:
            saved = cache.read(self._key)
            state, values = (None, {}) if saved is None else marshal.loads(saved)
            self._packed = values if state == self._state and len(values) < _MOST_VALUES else {}
        return self._packed

    def keys(self) -> list[str]:
        return list(self._values())

    def get(self, key: str) -> Any:
        """None if there is no such key. Otherwise it is the same object each time."""
        found = self._unpacked.get(key)
        if found is None and (data := self._values().get(key)) is not None:
            found = self._unpacked.setdefault(key, marshal.loads(data))
        return found

    def put(self, key: str, value: Any) -> None:
        self._unpacked[key] = value
        self._values()[key] = packed(value)
        if not self._is_changed:
            self._is_changed = True
            _unsaved.add(self._key)
            weakref.finalize(self, _save, self._key, self._state, self._values())

    def once(self, key: str, make: Callable[..., Any], *arguments: Any) -> Any:
        """What `make` gave the first time."""
        found = self.get(key)
        if found is None:
            self.put(key, found := make(*arguments))
        return found

    def clear(self) -> None:
        self._values().clear()
        self._unpacked.clear()

    def tree(self, kind: str, text: str) -> Any:
        """See `bodies.read`."""
        return self.once(blake2b(encode(kind + text), digest_size=12).hexdigest(), _read_tree, kind, text)


def _read_tree(kind: str, text: str) -> Any:
    from brogue.cpp.reading.bodies import read  # slow to import, since it brings tree-sitter

    return read(kind, text)
