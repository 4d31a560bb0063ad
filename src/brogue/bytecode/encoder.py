"""Writes numbers, blobs and sections. Blobs are kept by reference, and copied once, when the file is joined."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, final

from mypy_extensions import i64

from brogue.bytecode.encoding import ALIGNED_SECTION, PADDING
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed

_WORD_MASK: Final = 0xFFFF_FFFF_FFFF_FFFF
_LAST_SPARSE_INDEX: Final = 255


@final
class Encoder:
    def __init__(self) -> None:
        self.alignment = 1  # that the start needs
        self._pieces: list[bytes | memoryview] = []
        self._size_of_pieces = 0
        self._tail: list[int] = []

    def size(self) -> int:
        return self._size_of_pieces + len(self._tail)

    def byte(self, value: int) -> None:
        self._tail.append(value)

    def small(self, value: i64) -> None:
        """A varint that is an index or a size."""
        tail = self._tail
        if value < 0x80:
            tail.append(value << 1 | 1)
        elif value < 0x4000:
            tail.append((value << 2 | 2) & 0xFF)
            tail.append(value >> 6)
        elif value < 0x20_0000:
            tail.append((value << 3 | 4) & 0xFF)
            tail.append(value >> 5 & 0xFF)
            tail.append(value >> 13)
        else:
            self.varint(value)

    def flagged(self, value: i64, flag: bool) -> None:
        self.small(value << 1 | 1 if flag else value << 1)

    def varint(self, value: int) -> None:
        """An unsigned number of 64 bits."""
        if value >> 64:
            raise Error(f"{value} is not an unsigned number of 64 bits, so bytecode cannot hold it")
        length = (value.bit_length() + 6) // 7
        if length <= 3:
            self.small(value)
        elif length <= 8:
            self._tail.extend(((value << 1 | 1) << length - 1).to_bytes(length, "little"))
        else:
            self._tail.extend((value << 8).to_bytes(9, "little"))

    def signed(self, value: int) -> None:
        """A signed number of 64 bits."""
        self.varint(value << 1 if value >= 0 else ~(value << 1))

    def bits(self, value: int, width: int) -> None:
        """The unsigned bits of an integer or a float whose width the reader knows."""
        if width <= 8:
            self.byte(value)
        elif width <= 64:
            self.signed(to_signed(value, 64))
        else:
            count = max((value.bit_length() + 63) // 64, 1)
            words = value.to_bytes(8 * count, "little")
            self.small(count)
            for start in range(0, len(words), 8):
                self.signed(to_signed(int.from_bytes(words[start : start + 8], "little"), 64))

    def sparse_array(self, values: Sequence[int]) -> None:
        """Numbers of 32 bits; if most are zero, only the others."""
        places = [index for index, value in enumerate(values) if value]
        if len(places) > len(values) // 2 or (places and places[-1] > _LAST_SPARSE_INDEX):
            self.flagged(len(values), False)
            for value in values:
                self.varint(value & _WORD_MASK)
            return
        self.flagged(len(places), True)
        if places:
            index_bits = places[-1].bit_length()
            self.small(index_bits)
            for index in places:
                self.varint((values[index] << index_bits | index) & _WORD_MASK)

    def raw(self, data: bytes | memoryview) -> None:
        self._flush()
        self._pieces.append(data)
        self._size_of_pieces += len(data)

    def blob(self, data: bytes | memoryview) -> None:
        self.small(len(data))
        self.raw(data)

    def align(self, alignment: int) -> None:
        self.raw(PADDING * (-self.size() % alignment))
        self.alignment = max(self.alignment, alignment)

    def extend(self, other: Encoder) -> None:
        if not other._pieces:
            self._tail += other._tail
            return
        self._flush()
        self._pieces += other._pieces
        self._size_of_pieces += other._size_of_pieces
        self._tail = other._tail.copy()

    def section(self, kind: int, content: Encoder) -> None:
        is_aligned = content.alignment > 1
        self.byte(kind | ALIGNED_SECTION if is_aligned else kind)
        self.small(content.size())
        if is_aligned:
            self.small(content.alignment)
            self.align(content.alignment)
        content._flush()
        self.extend(content)

    def to_bytes(self) -> bytes:
        self._flush()
        return b"".join(self._pieces)

    def _flush(self) -> None:
        if self._tail:
            self._pieces.append(bytes(self._tail))
            self._size_of_pieces += len(self._tail)
            self._tail = []
