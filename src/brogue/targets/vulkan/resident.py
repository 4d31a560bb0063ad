"""Buffers and images that stay on the device between launches."""

from __future__ import annotations

import weakref
from typing import Any, Self

from brogue.support.diagnostics import Error
from brogue.targets.vulkan.images import Picture
from brogue.targets.vulkan.loader import require
from brogue.targets.vulkan.memory import Block, Memory, Storage, Texture


def check_plain(noun: str, array: object) -> None:
    if not isinstance(array, require("numpy").ndarray):
        raise Error(f"{noun} is made from a NumPy array, not from {type(array).__name__}")
    if array.dtype.hasobject:
        raise Error(f"{noun} cannot hold Python objects")


class Resident:
    def __init__(self, memory: Memory, array: Any, picture: Picture | None = None) -> None:
        self.shape: tuple[int, ...] = array.shape
        self.dtype: Any = array.dtype
        self.nbytes: int = array.nbytes
        self._memory, self.picture, self._noun = memory, picture, type(self).__name__.lower()
        queue = memory.queue
        with queue.using(f"make the {self._noun}"):
            self._storage = Texture(queue, picture) if picture else Block(queue, self.nbytes, False)
            self._release = weakref.finalize(self, queue.drop, self._storage.owner)
        self.write(array)

    def write(self, array: Any) -> None:
        """Replace its contents with those of an array of the same shape and dtype."""
        check_plain(f"the {self._noun}", array)
        if (array.shape, array.dtype) != (self.shape, self.dtype):
            raise Error(f"{self!r} cannot take an array of {array.dtype} with the shape {array.shape}")
        queue = self._memory.queue
        with queue.using(f"write the {self._noun}"), self._memory.block(self.nbytes, True) as staging:
            self._check_open()
            staging.fill(array)
            self._storage.is_spoilt = True
            with queue.recording():
                self._storage.record_write(queue, staging, self.nbytes)
            self._storage.is_spoilt = False

    def read(self) -> Any:
        """Its contents, as a new NumPy array."""
        queue = self._memory.queue
        with queue.using(f"read the {self._noun}"), self._memory.block(self.nbytes, True) as staging:
            storage = self.storage_in(self._memory)
            with queue.recording():
                storage.record_read(queue, staging, self.nbytes)
            return staging.view(self).copy()

    def close(self) -> None:
        """Free its memory now. That also happens when it is dropped, or when its device is closed."""
        self._release()

    def storage_in(self, memory: Memory) -> Storage:
        # For a read, or for a launch on the device that has this memory.
        self._check_open()
        if self._memory is not memory:
            raise Error(f"{self!r} belongs to another device")
        if self._storage.is_spoilt:
            raise Error(f"{self!r} was being written by work that failed or was interrupted; `write` it again")
        return self._storage

    def _check_open(self) -> None:
        if not self._release.alive:
            raise Error(f"{self!r} is closed")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError(f"{self!r} cannot be copied or pickled; use the array that `read` gives")

    def __repr__(self) -> str:
        return f"<Vulkan {self._noun} of {self.dtype} with the shape {self.shape}>"


class Buffer(Resident):
    """An array on a device, from `Device.buffer`. It has a `shape`, a `dtype`, `read`, `write` and `close`."""


class Image(Resident):
    """An image on a device, from `Device.image`. It has a `shape`, a `dtype`, `read`, `write` and `close`."""
