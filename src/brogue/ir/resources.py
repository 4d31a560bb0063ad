"""Blobs that live outside the ops, in a file's `{-# ... #-}` section."""

from __future__ import annotations

from typing import Any, Final, final
from weakref import WeakKeyDictionary

from brogue.support.diagnostics import Error
from brogue.support.interning import count_new_bytes


@final
class Resource:
    """A named blob. `data` is None until it is given, which in a file comes after its uses."""

    def __init__(self, name: str, data: bytes | memoryview | None = None, alignment: int = 1) -> None:
        self.name = name
        self.data: bytes | memoryview | None = None
        self.alignment = 1
        # Those that hold it, by type. They are interned here, so that a model's weights can be freed.
        self.attributes: dict[object, Any] = {}
        self.fill(data, alignment)

    def fill(self, data: bytes | memoryview | None, alignment: int = 1) -> None:
        if alignment & (alignment - 1) or not 0 <= alignment < 1 << 32:
            raise Error(f"the alignment of resource '{self.name}' must be a power of 2, but it is {alignment}")
        self.data = data
        self.alignment = alignment
        if data is not None:
            count_new_bytes(data.nbytes if isinstance(data, memoryview) else len(data))

    def __reduce__(self) -> tuple[object, ...]:
        return Resource, (self.name, None if self.data is None else bytes(self.data), self.alignment)

    def __repr__(self) -> str:
        return f"Resource({self.name!r})"


ExternalResources = dict[str, list[tuple[str, bool | str | Resource]]]

# Those of the few files that have any, by the top-level op, so that printing it writes them back.
external_resources_of: Final[WeakKeyDictionary[object, ExternalResources]] = WeakKeyDictionary()


@final
class ResourceTable:
    """The resources of one file."""

    def __init__(self) -> None:
        self.blobs: dict[str, Resource] = {}
        # Keys and values by owner. brogue does not interpret these, and writes them back.
        self.external_resources: ExternalResources = {}

    def declare(self, name: str) -> Resource:
        """The builtin dialect's resource of this name, which is empty at its first mention."""
        resource = self.blobs.get(name)
        if resource is None:
            resource = self.blobs[name] = Resource(name)
        return resource
