"""The little of the protobuf wire format that Paddle's files need."""

from __future__ import annotations

import struct
from typing import Any

_FIXED_SIZES = {1: 8, 5: 4}


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, taken as signed, and where it ends."""
    value = 0
    for count, byte in enumerate(data[at : at + 10]):
        value |= (byte & 127) << 7 * count
        if byte < 128:
            return (value + (1 << 63)) % (1 << 64) - (1 << 63), at + count + 1
    raise ValueError("a number is cut off")


class Message:
    """The values of each field, by its number. A fault in the data raises `ValueError`."""

    def __init__(self, data: bytes) -> None:
        self._fields: dict[int, list[int | bytes]] = {}
        at = 0
        while at < len(data):
            key, at = _varint(data, at)
            value: int | bytes
            if key & 7 == 0:
                value, at = _varint(data, at)
            else:
                size, at = _varint(data, at) if key & 7 == 2 else (_FIXED_SIZES.get(key & 7, -1), at)
                if not 0 <= size <= len(data) - at:
                    raise ValueError("a field is cut off or unknown")
                value, at = data[at : at + size], at + size
            self._fields.setdefault(key >> 3, []).append(value)

    def _blobs(self, field: int) -> list[bytes]:
        blobs = [value for value in self._fields.get(field, ()) if isinstance(value, bytes)]
        if len(blobs) != len(self._fields.get(field, ())):
            raise ValueError("a field has the wrong type")
        return blobs

    def messages(self, field: int) -> list[Message]:
        return [Message(blob) for blob in self._blobs(field)]

    def strings(self, field: int) -> list[str]:
        return [blob.decode("utf-8", "surrogateescape") for blob in self._blobs(field)]

    def floats(self, field: int, code: str) -> list[Any]:
        """`code` is "f" or "d"."""
        data = b"".join(self._blobs(field))
        if len(data) % struct.calcsize(code):
            raise ValueError("a number is cut off")
        return [number for (number,) in struct.iter_unpack(f"<{code}", data)]

    def integers(self, field: int) -> list[int]:
        numbers = []
        for value in self._fields.get(field, ()):
            if isinstance(value, int):
                numbers.append(value)
                continue
            at = 0
            while at < len(value):
                number, at = _varint(value, at)
                numbers.append(number)
        return numbers
