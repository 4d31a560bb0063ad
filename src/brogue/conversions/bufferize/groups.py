"""Groups of tensors that may share memory, with their reads and writes indexed by position.

A write can spoil a read only if it lies in the read's span. Writes are kept sorted, so that those in a span are found
by bisection. Spans are kept in cells of about their own length, so that those around a write are found by looking at
two cells for each power of two. Merging moves the smaller group, and so all merges together take O(n log n) steps.
"""

from __future__ import annotations

from bisect import bisect_left
from typing import Final, final

from brogue.conversions.bufferize.graph import Access, Place, Tensor

_LEVELS: Final = 64


@final
class Read:
    """A use that needs its tensor's elements to last from where they were written: from `start` to `end`.

    An exclusive one stands for an op that holds on to a buffer, and so cannot let others write to it.
    """

    def __init__(self, access: Access, is_exclusive: bool) -> None:
        place = access.place
        self.access = access
        self.is_exclusive = is_exclusive
        self.start = place.start
        self.end = access.held_until if is_exclusive else place.end
        self.origins = [] if is_exclusive else [each for each in access.tensor.origins if each.has_elements]
        self.loop: Place | None = None  # the outermost one that repeats the read, but not what wrote the elements
        if is_exclusive:
            return
        for origin in self.origins:
            self.start = min(self.start, origin.position)
        loop = place.scope.loop
        while loop is not None and self.start <= loop.start:
            self.loop, self.end = loop, loop.end
            loop = loop.scope.loop
        tangle = place.scope.tangle
        if tangle is not None:
            self.start, self.end = min(self.start, tangle.start), max(self.end, tangle.end)


@final
class Group:
    def __init__(self, tensor: Tensor, is_parameter: bool) -> None:
        self.members = [tensor]
        self.first = self.last = tensor.position
        self.read_only = None if tensor.is_writable else tensor
        # Memory that is read-only, and that no caller knows of.
        self.has_constant = not tensor.is_writable and not is_parameter
        self.is_read = False
        self.racing_write: Access | None = None  # one that threads would make to the same memory
        self.reads: list[Read] = []
        self.writes: list[Access] = []  # those that are in place, last first: the analysis mostly goes backward
        self._write_keys: list[int] = []
        self._cells: dict[int, list[Read]] = {}
        self._levels: list[int] = []
        self._indexed = 0  # how many of `reads` are in the cells

    def size(self) -> int:
        return len(self.members) + len(self.reads) + len(self.writes)

    def add_write(self, write: Access) -> None:
        key = -write.place.start
        if not self.writes or key >= self._write_keys[-1]:
            self._write_keys.append(key)
            self.writes.append(write)
        else:
            at = bisect_left(self._write_keys, key)
            self._write_keys.insert(at, key)
            self.writes.insert(at, write)

    def writes_within(self, read: Read) -> range:
        """Indices into `writes`."""
        return range(bisect_left(self._write_keys, -read.end), bisect_left(self._write_keys, 1 - read.start))

    def reads_near(self, position: int) -> list[list[Read]]:
        """Lists that hold all reads whose spans have this position, and some others."""
        if len(self.reads) <= 8:
            return [self.reads]
        while self._indexed < len(self.reads):
            read = self.reads[self._indexed]
            level = (read.end - read.start).bit_length()
            if level not in self._levels:
                self._levels.append(level)
            self._cells.setdefault((read.start >> level) * _LEVELS + level, []).append(read)
            self._indexed += 1
        found: list[list[Read]] = []
        for level in self._levels:
            for cell in (position >> level, (position >> level) - 1):
                reads = self._cells.get(cell * _LEVELS + level)
                if reads is not None:
                    found.append(reads)
        return found

    def absorb(self, other: Group) -> None:
        self.members += other.members
        self.first, self.last = min(self.first, other.first), max(self.last, other.last)
        self.read_only = self.read_only or other.read_only
        self.has_constant = self.has_constant or other.has_constant
        self.is_read = self.is_read or other.is_read
        self.racing_write = self.racing_write or other.racing_write
        self.reads += other.reads
        for write in other.writes:
            self.add_write(write)
