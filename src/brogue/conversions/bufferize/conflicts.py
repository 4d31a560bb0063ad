"""Whether one write spoils one read, if their tensors share memory.

It does if it can run after the read's elements were written and before they are read, unless it is known to leave
those elements as they are.
"""

from __future__ import annotations

from typing import Any, final

from brogue.conversions.bufferize.graph import Access, Place, Tensor
from brogue.conversions.bufferize.groups import Read
from brogue.conversions.bufferize.ordering import Ordering
from brogue.interfaces.loops import ParallelCombiningLike
from brogue.ir.core import Operation


@final
class Conflict:
    """`write` would change the elements of `origin`: before `read` sees them or, without one, at all."""

    def __init__(self, write: Access, origin: Tensor, read: Access | None) -> None:
        self.write = write
        self.origin = origin
        self.read = read


@final
class ConflictFinder:
    def __init__(self) -> None:
        self._ordering = Ordering()
        self._parts: dict[tuple[Tensor, Place], bool] = {}

    def between(self, read: Read, write: Access) -> Conflict | None:
        if read.is_exclusive:
            is_apart = write is read.access or self._ordering.exclude_each_other(read.access.place, write.place)
            return None if is_apart else Conflict(write, read.access.tensor, read.access)
        is_ordered = self._runs_once(read, write.place)
        if is_ordered and self._is_in_time(read.access, write):
            return None
        for origin in read.origins:
            if self._follows(write, origin, read.access.place):
                is_harmless = self._keeps_the_elements(read.access, write, is_ordered)
                return None if is_harmless else Conflict(write, origin, read.access)
        return None

    def _runs_once(self, read: Read, write: Place) -> bool:
        """Whether no loop repeats both ops with the same elements, so that their order in the text counts."""
        if read.loop is not None and read.loop.covers(write.start):
            return False
        place = read.access.place
        if place.scope.tangle is not None:
            for origin in read.origins:
                if self._ordering.share_a_cycle(place, write, origin):
                    return False
        return True

    def _is_in_time(self, read: Access, write: Access) -> bool:
        if read.place is not write.place:
            ordering = self._ordering
            return ordering.comes_first(read.place, write.place) or ordering.exclude_each_other(read.place, write.place)
        if read is write:
            return True
        op: Any = read.place.op
        if not read.place.is_known or not op.is_elementwise_on(read.index, write.index):
            return False
        return _is_laid_over(read.tensor, write.tensor) or _is_laid_over(write.tensor, read.tensor)

    def _follows(self, write: Access, origin: Tensor, reader: Place) -> bool:
        """Whether the write may come after the elements of `origin` are complete."""
        maker = origin.maker
        if maker is None:
            return self._ordering.may_run_between(origin, write.place, reader)
        if maker is write.place:
            return len(write.links) != 1 or write.links[0].target is not origin
        return not maker.covers(write.place.start) and not self._ordering.comes_first(write.place, maker)

    def _keeps_the_elements(self, read: Access, write: Access, is_ordered: bool) -> bool:
        """The cases in which a part is taken out of a tensor, changed in place, and put back."""
        reader, writer = _inserted_part(read.place), _inserted_part(write.place)
        if reader is not None and read.index == reader[1]:
            # The part is replaced anyway. But the next trip of a loop may replace another part, and need this one.
            if is_ordered and self._is_within_part(write.tensor, read.place):
                return True
            if _is_combining(read.place.op) and _is_combining(write.place.op):
                return True  # each adds its own part to the same result
        if writer is None or write.index != writer[1] or read.tensor.value is not write.place.op.operands[writer[0]]:
            return False
        return self._is_within_part(read.tensor, write.place)  # the part is put back where it is

    def _is_within_part(self, start: Tensor, insertion: Place) -> bool:
        """Whether all memory that `start` may get from other tensors is in the part that `insertion` replaces."""
        known = self._parts.get((start, insertion))
        if known is None:
            known = self._parts[start, insertion] = _comes_from_part(start, insertion)
        return known


def _is_combining(op: Operation) -> bool:
    return isinstance(op, ParallelCombiningLike)


def _inserted_part(place: Place) -> tuple[int, int] | None:
    op: Any = place.op
    part: tuple[int, int] | None = op.inserted_part() if place.is_known else None
    return part


def _comes_from_part(start: Tensor, insertion: Place) -> bool:
    op: Any = insertion.op
    destination = op.inserted_part()[1]
    earliest = min([access.tensor.position for access in insertion.accesses if access.index == destination], default=0)
    seen = {start}
    pending = [start]
    while pending:
        tensor = pending.pop()
        if tensor.maker is not None and op.is_inserted_part(tensor.value):
            continue
        if not tensor.sources or tensor.position < earliest or (tensor.maker is not None and not tensor.maker.is_known):
            return False
        for link in tensor.sources:
            if link.access.tensor not in seen:
                seen.add(link.access.tensor)
                pending.append(link.access.tensor)
    return True


def _is_laid_over(start: Tensor, base: Tensor) -> bool:
    """Whether `start` comes from `base` in such a way that each element is where `base` has the same one."""
    seen = {start}
    pending = [start]
    while pending:
        tensor = pending.pop()
        if tensor is base:
            continue
        if not tensor.sources or tensor.position < base.position:
            return False
        is_cast = tensor.maker is not None and tensor.maker.op.name == "tensor.cast"
        for link in tensor.sources:
            source = link.access.tensor
            if not link.is_plainly_same() or not (is_cast or source.value.type is tensor.value.type):
                return False
            if source not in seen:
                seen.add(source)
                pending.append(source)
    return base in seen
