"""Unsaved files. While an editor's buffers are in use, whatever reads a dialect's files gets them, and not the disk."""

from __future__ import annotations

import os
from collections.abc import Mapping
from contextvars import ContextVar

from brogue.support.scoped import Scoped

# By base name, which spares most paths the cost of being resolved; then by real path.
_buffers: ContextVar[dict[str, dict[str, bytes]] | None] = ContextVar("buffers", default=None)


def using_buffers(contents: Mapping[str, bytes]) -> Scoped[dict[str, dict[str, bytes]] | None]:
    """Within `with`, this thread reads these paths from memory. A context must never see two versions of a file."""
    by_name: dict[str, dict[str, bytes]] = {}
    for path, content in contents.items():
        real = os.path.realpath(path)
        for name in (os.path.basename(path), os.path.basename(real)):
            by_name.setdefault(name, {})[real] = content
    return Scoped(_buffers, by_name)


def has_buffers() -> bool:
    return bool(_buffers.get())


def buffer_of(path: str) -> bytes | None:
    buffers = _buffers.get()
    namesakes = buffers.get(os.path.basename(path)) if buffers else None
    return namesakes.get(os.path.realpath(path)) if namesakes else None


def content_of(path: str) -> bytes:
    """A file's buffer, or else what is on the disk. Raises `OSError`."""
    content = buffer_of(path)
    if content is not None:
        return content
    with open(path, "rb", buffering=0) as file:
        return file.read()
