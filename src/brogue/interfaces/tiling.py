"""Ops that stand for a nest of loops, of which any box can be computed by itself."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import Index
from brogue.interfaces.interface import Interface
from brogue.ir.core import Operation, Value


class Tileable(Interface):
    """What `brogue.schedule` asks of an op to tile it, or to fuse it into a loop.

    Each of the op's loops counts from 0 in steps of 1. A *tile* is an offset and a size for each loop. `tile_ranges`,
    `tile_destinations` and `make_tile` are called where ops insert themselves; the other methods must make none.
    """

    def tile_iterators(self) -> Sequence[str]:
        """For each loop, "parallel" if its trips are independent and write different elements, or else "reduction"."""
        raise NotImplementedError

    def tile_ranges(self) -> Sequence[Index]:
        """The number of trips of each loop: a number where that is known, and else a value."""
        raise NotImplementedError

    def result_loops(self, index: int) -> Sequence[int | None]:
        """For each axis of a result, the loop that runs over it, or None if each tile has all of that axis."""
        raise NotImplementedError

    def tile_destinations(self) -> Sequence[Value]:
        """For each result, the tensor that its tiles are written into. An op in destination style has them."""
        if not isinstance(self, DestinationStyle):
            raise NotImplementedError
        return [self.destination_of(result) for result in self.results]

    def make_tile(self, offsets: Sequence[Index], sizes: Sequence[Index], destinations: Sequence[Value]) -> Operation:
        """Make the op that computes one tile. `destinations` has that tile's part of each tensor that is written.

        Each result is such a part, with its new values. An op on memrefs takes the views that it needs by itself.
        """
        raise NotImplementedError

    def tiling_obstacle(self, loops: Collection[int]) -> str | None:
        """Why these loops cannot be cut into tiles, if they cannot."""
        return None

    def reordering_obstacle(self) -> str | None:
        """Why the trips of the reduction loops must keep their order; None if any order will do."""
        return "its reduction is not known to be commutative"

    def works_in_place(self, memref: Value) -> bool:
        """For a memref that is several of its operands, whether each trip touches only one element of it."""
        return False
