"""Memory that holds an aggregate, and that `--sroa` can replace with separate memory for each part."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value


class PartsOwner(Interface):
    """An op whose one result points to new memory for an aggregate. The parts are numbered from 0."""

    def can_split(self) -> bool:
        return True

    def allocate_part(self, number: int) -> Operation:
        """A new op that allocates one part alone. It may be split in its turn."""
        raise NotImplementedError


class PartsAccess(Interface):
    """An op that uses the pointer to an aggregate only to reach some of its parts."""

    def parts_used(self, owner: PartsOwner) -> Sequence[int] | None:
        """Those that need memory for this op's sake; one that is only written may be left out.

        None if they are not known, or if this op or a user of its results may reach beyond them.
        """
        raise NotImplementedError

    def use_parts(self, owner: PartsOwner, pointers: Mapping[int, Value]) -> Sequence[Value]:
        """Make ops that do the same with the pointers to the parts, and give what stands for this op's results."""
        raise NotImplementedError
