"""Reads numbers, blobs and sections. Every count is checked against the bytes that are left, before it is used."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from brogue.bytecode.encoding import ALIGNED_SECTION, LATEST_VERSION, PADDING, SECTION_NAMES
from brogue.support.diagnostics import Error

_WORD_MASK: Final = 0xFFFF_FFFF_FFFF_FFFF
_CUT_OFF: Final = "the bytecode ends too early"


class Decoder:
    """A place in `data`, from which it may read up to `end`. Errors get their position from `read_bytecode`."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at: i64 = 0
        self.end: i64 = len(data)
        self.version: i64 = LATEST_VERSION
        self.strings: list[str] = []

    def byte(self) -> i64:
        at = self.at
        if at >= self.end:
            raise Error(_CUT_OFF)
        self.at = at + 1
        return self.data[at]

    def boolean(self) -> bool:
        return self.byte() != 0

    def small(self) -> i64:
        """A varint that is an index or a size. The first byte's trailing zeros count the bytes that follow."""
        at = self.at
        if at >= self.end:
            raise Error(_CUT_OFF)
        data = self.data
        first: i64 = data[at]
        if first & 1:
            self.at = at + 1
            return first >> 1
        if first & 2 and at + 1 < self.end:
            second: i64 = data[at + 1]
            self.at = at + 2
            return first >> 2 | second << 6
        if first & 7 == 4 and at + 2 < self.end:
            second = data[at + 1]
            third: i64 = data[at + 2]
            self.at = at + 3
            return first >> 3 | second << 5 | third << 13
        value = self._long_varint()
        if value >> 60:
            raise Error(f"{value} is too large for a size or an index")
        return value

    def varint(self) -> int:
        """An unsigned number of 64 bits."""
        if self.at < self.end and self.data[self.at] & 7:
            return self.small()
        return self._long_varint()

    def _long_varint(self) -> int:
        first = int(self.byte())
        if first == 0:
            return int.from_bytes(self.take(8), "little")
        length = (first & -first).bit_length()
        return (int.from_bytes(self.take(length - 1), "little") << 8 | first) >> length

    def signed(self) -> int:
        """A signed number of 64 bits."""
        value = self.varint()
        return value >> 1 ^ -(value & 1)

    def bits(self, width: int) -> int:
        """The unsigned bits of an integer or a float whose width is known."""
        if width <= 8:
            value = int(self.byte())
        elif width <= 64:
            value = self.signed()
        else:
            words = [(self.signed() & _WORD_MASK).to_bytes(8, "little") for _ in range(self.count())]
            value = int.from_bytes(b"".join(words), "little")
        return value if value >= 0 and not value >> width else value & ((1 << width) - 1)

    def count(self) -> i64:
        """How many things follow, each of which takes a byte or more."""
        return self.check_count(self.small())

    def check_count(self, count: i64) -> i64:
        if count > self.end - self.at:
            raise Error(f"the bytecode claims {count} entries, but only {self.end - self.at} bytes remain")
        return count

    def index(self, limit: i64, noun: str) -> i64:
        index = self.small()
        if index >= limit:
            raise Error(f"invalid {noun} index: {index}")
        return index

    def skip(self, size: i64) -> i64:
        """Step over `size` bytes; returns where they start."""
        start = self.at
        if size > self.end - start:
            raise Error(f"{_CUT_OFF}: {size} bytes are needed, but only {self.end - start} remain")
        self.at = start + size
        return start

    def take(self, size: i64) -> bytes:
        start = self.skip(size)
        return self.data[start : self.at]

    def blob(self) -> bytes:
        return self.take(self.small())

    def string(self) -> str:
        return self.string_at(self.small())

    def string_at(self, index: i64) -> str:
        if index >= len(self.strings):
            raise Error(f"invalid string index: {index}")
        return self.strings[index]

    def text(self) -> str:
        """Text that ends in a zero byte."""
        zero: i64 = self.data.find(b"\0", self.at, self.end)
        if zero < 0:
            raise Error(f"{_CUT_OFF}: a string has no null terminator")
        return self.take(zero + 1 - self.at)[:-1].decode("utf-8", "surrogateescape")

    def sparse_array(self, length: int) -> list[int]:
        """`length` numbers, of which the file may list only those that are not zero."""
        values = [0] * length
        header = self.small()
        count = self.check_count(header >> 1)
        is_sparse = header & 1 != 0
        index_bits = int(self.index(9, "sparse array")) if is_sparse and count else 0
        for number in range(int(count)):
            value = self.varint()
            index = value & ((1 << index_bits) - 1) if is_sparse else number
            if index >= length:
                raise Error(f"an array of {length} numbers has no index {index}")
            values[index] = value >> index_bits
        return values

    def align(self, alignment: i64) -> None:
        if alignment == 0 or alignment & (alignment - 1):
            raise Error(f"expected alignment to be a power-of-two, but got {alignment}")
        if self.take(-self.at & (alignment - 1)).strip(PADDING):
            raise Error("expected alignment bytes (0xCB)")

    def section(self) -> tuple[int, int, int]:
        """Step over a section; returns its kind, and where its content starts and ends."""
        kind = self.byte()
        size = self.small()
        if kind & ALIGNED_SECTION:
            kind -= ALIGNED_SECTION
            self.align(self.small())
        if kind >= len(SECTION_NAMES):
            raise Error(f"invalid section ID: {kind}")
        start = self.skip(size)
        return kind, start, self.at

    def enter(self, start: i64, end: i64) -> None:
        self.at = start
        self.end = end

    def expect_end(self, what: str) -> None:
        if self.at != self.end:
            raise Error(f"unexpected trailing bytes after {what}")
