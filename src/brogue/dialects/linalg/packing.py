"""`pack` and `unpack`, which convert between a plain layout and one of tiles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

from brogue.declare import (
    DENSE_I64_ARRAY_ATTR,
    NO_MEMORY_EFFECT,
    Op,
    Operand,
    OptionalOperand,
    VariadicOperand,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import (
    Index,
    IndexLike,
    as_indices,
    constant_index,
    mix,
    statics_of,
    values_of,
    verify_index_list,
)
from brogue.interfaces.views import could_be_equal
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, INDEX, IndexType, RankedTensorType

_LAYOUT = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos"
    " `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles)"
    " `into` $dest attr-dict `:` type($source) `->` type($dest)"
)


def packed_shape(
    shape: Sequence[int], axes: Sequence[int], tiles: Sequence[int], order: Sequence[int] = ()
) -> list[int]:
    """The shape once `axes` are cut into `tiles`: the outer axes, permuted by `order`, and then those of a tile."""
    outer = list(shape)
    for axis, tile in zip(axes, tiles, strict=True):
        outer[axis] = DYNAMIC if DYNAMIC in (outer[axis], tile) else -(-outer[axis] // tile)
    return [outer[axis] for axis in order or range(len(outer))] + list(tiles)


def _are_axes(axes: Sequence[int], rank: int) -> bool:
    return len(set(axes)) == len(axes) and all(0 <= axis < rank for axis in axes)


class Relayout(
    Op,
    DestinationStyle,
    traits=(
        NO_MEMORY_EFFECT,
        types_match_with("result type matches type of dest", "dest", "result", lambda type: type),
    ),
):
    """What `Pack` and `UnPack` share. The axes `inner_dims_pos` of the plain tensor are those that are tiled."""

    source: Operand[RankedTensorType] = operand(RankedTensorType)
    dest: Operand[RankedTensorType] = operand(RankedTensorType)
    inner_dims_pos: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    static_inner_tiles: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR)
    outer_dims_perm: Sequence[int] = prop(DENSE_I64_ARRAY_ATTR, optional=True, default=())
    result: Value[RankedTensorType] = result(RankedTensorType)

    @classmethod
    def build(
        cls,
        source: ValueLike,
        dest: ValueLike,
        axes: Sequence[int],
        tiles: Sequence[IndexLike],
        order: Sequence[int] = (),
        **keywords: Any,
    ) -> Self:
        """Each of `axes` has a size in `tiles`, and `order` permutes the outer axes of the packed tensor."""
        sizes = as_indices(tiles)
        fields = {"inner_tiles": values_of(sizes), "outer_dims_perm": order or None}
        return cls(source, dest, axes, statics_of(sizes), **fields, **keywords)  # type: ignore[arg-type]

    def _tile_values(self) -> Sequence[Value]:
        raise NotImplementedError

    def plain_and_packed(self) -> tuple[RankedTensorType, RankedTensorType]:
        raise NotImplementedError

    @property
    def tiles(self) -> list[Index]:
        return mix(self.static_inner_tiles, self._tile_values())

    def outer_axis(self, axis: int) -> int:
        """Where an axis of the plain tensor lies in the packed one."""
        return self.outer_dims_perm.index(axis) if self.outer_dims_perm else axis

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    def result_names(self) -> str:
        return self.name.removeprefix("linalg.")

    def is_speculatable(self) -> bool:
        return DYNAMIC not in self.static_inner_tiles

    def verify(self) -> None:
        statics = self.static_inner_tiles
        verify_index_list(self, "inner tile", len(statics), statics, self._tile_values())
        fault = self._list_fault() or self._shape_fault()
        if fault:
            raise self.error(fault, named=False)

    def _list_fault(self) -> str:
        rank, tiles, order = self.plain_and_packed()[0].rank, self.tiles, self.outer_dims_perm
        if 0 in map(constant_index, tiles):
            return "invalid zero tile factor"
        if not _are_axes(self.inner_dims_pos, rank):
            return "invalid inner_dims_pos vector"
        if not _are_axes(order, rank):
            return "invalid outer_dims_perm vector"
        if len(order) not in (0, rank):
            return "outer_dims_perm must be a permutation or empty"
        if len(tiles) > rank:
            return "tiling factors must be less than or equal to the input rank for pack or output rank for unpack"
        if len(tiles) != len(self.inner_dims_pos):
            return "tiling factors must equal the number of dimensions to tile"
        return ""

    def _shape_fault(self) -> str:
        (plain, packed), tiles = self.plain_and_packed(), self.static_inner_tiles
        rank = plain.rank + len(tiles)
        if packed.rank != rank:
            return f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {rank}"
        if tuple(packed.shape[plain.rank :]) != tuple(tiles):
            return "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
        shape = packed_shape(plain.shape, self.inner_dims_pos, tiles, self.outer_dims_perm)
        if not all(map(could_be_equal, shape, packed.shape)):
            expected = RankedTensorType(shape, plain.element_type)
            return f"expected '{expected}' for the packed domain value, got '{packed}'"
        return ""


class Pack(
    Relayout,
    name="linalg.pack",
    syntax=f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_LAYOUT}",
):
    """Cuts some axes into tiles, which become the innermost axes. `padding_value` fills the tiles at the edges."""

    padding_value: OptionalOperand[Type] = operand(default=None)
    inner_tiles: VariadicOperand[IndexType] = operand(INDEX, default=())

    def _tile_values(self) -> Sequence[Value]:
        return self.inner_tiles

    def plain_and_packed(self) -> tuple[RankedTensorType, RankedTensorType]:
        return self.source.type, self.dest.type

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"padding_value": known["source"].element_type}

    def is_speculatable(self) -> bool:
        return self.padding_value is not None or super().is_speculatable()

    def has_partial_tile(self) -> bool:
        """Whether some tile is known to reach past the end of the source."""
        for axis, tile in zip(self.inner_dims_pos, self.tiles, strict=True):
            size = self.source.type.shape[axis]
            divisor = constant_index(tile) or self.dest.type.shape[self.outer_axis(axis)]
            if size != DYNAMIC and divisor not in (DYNAMIC, 0) and size % divisor:
                return True
        return False

    def verify(self) -> None:
        super().verify()
        padding, element = self.padding_value, self.source.type.element_type
        if padding is not None and padding.type is not element:
            raise self.error(f"expected padding_value has '{element}' but got: '{padding.type}'")
        if padding is None and self.has_partial_tile():
            message = "Only full tiles are supported when padding_value is not set"
            raise self.error(f"invalid tile factor or output size provided. {message}")


class UnPack(Relayout, name="linalg.unpack", syntax=f"$source {_LAYOUT}"):
    """Undoes a `linalg.pack`, and drops its padding."""

    inner_tiles: VariadicOperand[IndexType] = operand(INDEX, default=())

    def _tile_values(self) -> Sequence[Value]:
        return self.inner_tiles

    def plain_and_packed(self) -> tuple[RankedTensorType, RankedTensorType]:
        return self.dest.type, self.source.type
