"""Formulas on their own, which are also the copies; and the zeros around an image."""

from __future__ import annotations

from typing import Final, NamedTuple

from brogue.conversions.pd_to_vector.arithmetic import (
    digits_of,
    least,
    splat,
)
from brogue.conversions.pd_to_vector.control import loop
from brogue.conversions.pd_to_vector.formulas import leaves
from brogue.conversions.pd_to_vector.kernels.base import (
    Machine,
    Memrefs,
    Row,
    Store,
    ceil_div,
    lanes_at,
    store_tile,
    store_vector,
)
from brogue.conversions.pd_to_vector.layouts import View, joined, step_of
from brogue.interfaces.index_lists import Index

_COLUMNS_PER_ITEM: Final = 4096


class Map(NamedTuple):
    store: Store
    width: int

    @classmethod
    def plan(cls, store: Store, machine: Machine) -> Map:
        """The columns are the target's innermost axis, and those around it that leave every view as simple."""
        target = store.target
        order = sorted(
            (at for at, size in enumerate(target.shape) if size > 1), key=lambda at: -step_of(target.axes[at])
        )
        views = [target, *(leaf for leaf in leaves(store.formula) if isinstance(leaf, View))]
        cut = max(len(order) - 1, 0)
        while cut and all(len(joined(*(view.axes[at] for at in order[cut - 1 :]))) == 1 for view in views):
            cut -= 1
        store = store.grouped(order[:cut], order[cut:])
        return cls(store, min(machine.lanes, store.target.shape[1]))

    @property
    def _grid(self) -> tuple[int, int]:
        rows, columns = self.store.target.shape
        return rows, ceil_div(columns, _COLUMNS_PER_ITEM)

    @property
    def items(self) -> int:
        return self._grid[0] * self._grid[1]

    def write(self, memrefs: Memrefs, item: Index) -> None:
        row, part = digits_of(item, self._grid)
        columns, first = self.store.target.shape[1], part * _COLUMNS_PER_ITEM
        with loop(first, least(first + _COLUMNS_PER_ITEM, columns), self.width) as column:
            store_tile(memrefs, self.store, [Row(row)], lanes_at(column, self.width, columns), [None])


class Halo(NamedTuple):
    """Clears the halo of an image that `new_image` laid out. The buffer's last user has left numbers there."""

    image: View
    width: int

    @property
    def _block(self) -> int:
        return step_of(self.image.axes[3])

    @property
    def items(self) -> int:
        return self.image.shape[0] * self.image.shape[1] // self._block

    def write(self, memrefs: Memrefs, item: Index) -> None:
        (top, bottom, left, right), (_, _, height, width) = self.image.halo, self.image.shape
        pitch = left + width + right
        plane = item * ((top + height + bottom) * pitch)  # in pixels, from the first one that is not in the halo

        def clear(first: Index, pixels: int) -> None:
            count = pixels * self._block
            if count:
                lanes = min(self.width, count)
                with loop(0, count, lanes) as at:
                    zeros = splat(0, self.image.dtype, lanes)
                    store_vector(memrefs, zeros, self.image, first * self._block + least(at, count - lanes))

        clear(plane - (top * pitch + left), top * pitch + left)
        if height > 1:
            with loop(0, height - 1) as y:
                clear(plane + y * pitch + width, right + left)
        clear(plane + ((height - 1) * pitch + width), right + bottom * pitch)
