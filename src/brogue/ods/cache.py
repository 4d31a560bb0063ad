"""Keeps lines of JSON between runs, for as long as the files that they came from are unchanged.

An entry is a checksum, the digests of the files that were read, the paths that were looked for in vain, and the lines.
It is text that is only ever parsed as JSON. An entry that is stale, damaged or out of reach is simply a miss.
"""

from __future__ import annotations

import json
import os
from _blake2 import blake2b  # what `hashlib` gives, without the milliseconds that loading OpenSSL takes
from collections.abc import Iterable, Mapping

from brogue.support.cache import cache_folder
from brogue.support.diagnostics import Error
from brogue.support.output import write_output
from brogue.support.version import VERSION


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=16).hexdigest()


class Cache:
    """It reads each source file once, so use one only for loads that belong together."""

    def __init__(self) -> None:
        self._folder = cache_folder()
        self._digests: dict[str, str] = {}

    def _path(self, key: object) -> str:
        return os.path.join(self._folder, _digest(json.dumps([VERSION, __file__, key]).encode()) + ".jsonl")

    def _digest_of(self, path: str) -> str:
        if path not in self._digests:
            with open(path, "rb") as file:
                self._digests[path] = _digest(file.read())
        return self._digests[path]

    def read(self, key: object) -> list[str] | None:
        if not self._folder:
            return None
        try:
            with open(self._path(key), "rb") as file:
                checksum, body = file.readline(), file.read()
            if checksum.strip() != _digest(body).encode():
                return None
            first, *lines = body.decode("ascii").split("\n")
            stored_key, files, absent = json.loads(first)
            unchanged = all(self._digest_of(path) == digest for path, digest in files.items())
        except (OSError, ValueError):
            return None
        return lines if stored_key == key and unchanged and not any(map(os.path.isfile, absent)) else None

    def write(self, key: object, lines: list[str], files: Mapping[str, bytes], absent: Iterable[str] = ()) -> None:
        if not self._folder or not all(map(os.path.isfile, files)):  # a pipe cannot be read again
            return
        first = json.dumps([key, {path: _digest(data) for path, data in files.items()}, list(absent)])
        body = "\n".join([first, *lines]).encode("ascii")
        try:
            os.makedirs(self._folder, exist_ok=True)
            write_output(self._path(key), _digest(body).encode() + b"\n" + body)
        except (OSError, Error):
            pass
