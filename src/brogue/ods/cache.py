"""Keeps lines of JSON between runs, for as long as the files that they came from are unchanged.

An entry of the disk cache has the digests of the files that were read, the paths that were looked for in vain,
and the lines. It is text that is only ever parsed as JSON. A stale entry is a miss.
"""

from __future__ import annotations

import json
import os
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Iterable, Mapping
from functools import lru_cache

from brogue.support import cache
from brogue.support.buffers import content_of
from brogue.support.source import read_bytes
from brogue.support.version import VERSION


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


def _full_key(key: object) -> str:
    return json.dumps([VERSION, __file__, key])


class Cache:
    """It looks at each source file once, so use one only for loads that belong together."""

    def __init__(self) -> None:
        self._digests: dict[str, str] = {}
        self._is_file = lru_cache(None)(os.path.isfile)

    def _digest_of(self, path: str) -> str:
        if path not in self._digests:
            self._digests[path] = digest(content_of(path))
        return self._digests[path]

    def read(self, key: object) -> list[str] | None:
        body = cache.read(_full_key(key))
        if body is None:
            return None
        first, *lines = body.decode("ascii").split("\n")
        files, absent = json.loads(first)
        try:
            unchanged = all(self._digest_of(path) == known for path, known in files.items())
        except OSError:
            return None
        return lines if unchanged and not any(map(self._is_file, absent)) else None

    def write(self, key: object, lines: list[str], files: Mapping[str, bytes], absent: Iterable[str] = ()) -> None:
        if all(map(os.path.isfile, files)):  # a pipe cannot be read again
            first = json.dumps([{path: digest(data) for path, data in files.items()}, list(absent)])
            cache.write(_full_key(key), "\n".join([first, *lines]).encode("ascii"))

    def write_own(self, key: object, lines: list[str], *modules: str) -> None:
        """Keep lines that depend only on the code that made them, which is in the files `modules`."""
        self.write(key, lines, {path: read_bytes(path) for path in modules})
