"""Packs and unpacks that cancel, that need no padding, or whose types can tell more sizes."""

from __future__ import annotations

from brogue.dialects import tensor
from brogue.dialects.linalg import Pack, UnPack
from brogue.dialects.linalg.packing import Relayout
from brogue.dialects.linalg.rules.shapes import cast_to
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.tensor.rules.casts import precise_source
from brogue.dialects.tensor.rules.elements import resized_splat
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.index_lists import Index, constant_index, same_indices
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.types import DYNAMIC
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def _padding(op: Relayout) -> Value | None:
    return op.padding_value if isinstance(op, Pack) else None


def _remade(op: Relayout, source: Value, dest: Value, tiles: list[Index]) -> Value:
    """The result of an op like `op` with other operands, under the type that `op` has."""
    fields = {"padding_value": op.padding_value} if isinstance(op, Pack) else {}
    new = op.build(source, dest, op.inner_dims_pos, tiles, op.outer_dims_perm, attributes=op.attributes, **fields)
    return cast_to(new.result, op.result.type)


@RULES.fold(Relayout)
def fold_splat(op: Relayout, constants: Constants) -> Folded:
    source = constants[0]
    if not isinstance(source, DenseElementsAttr) or not source.is_splat:
        return None
    if source.element_type is not op.dest.type.element_type:
        return None
    if isinstance(op, Pack) and op.padding_value is not None and constants[2] is not source.splat_value:
        return None
    return resized_splat(source, op.result.type)


@RULES.on(Relayout)
def relayout_before_cast(op: Relayout, rewriter: Rewriter) -> Value | None:
    source, dest = precise_source(op.source) or op.source, precise_source(op.dest) or op.dest
    if source is op.source and dest is op.dest:
        return None
    packed = dest.type if isinstance(op, Pack) else source.type
    stated = packed.shape[op.plain_and_packed()[0].rank :]
    with rewriter:
        tiles = [tile if size == DYNAMIC else size for tile, size in zip(op.tiles, stated, strict=True)]
        return _remade(op, source, dest, tiles)


def _outer_axes(op: Relayout) -> list[int]:
    return [op.outer_axis(axis) for axis in range(op.plain_and_packed()[0].rank)]


@RULES.on(Relayout)
def cancel_inverse(op: Relayout, rewriter: Rewriter) -> Value | None:
    inner = op.source.op
    if not isinstance(inner, Relayout) or type(inner) is type(op) or inner.source.type is not op.dest.type:
        return None
    if _padding(op) is not None or _padding(inner) is not None or not same_indices(op.tiles, inner.tiles):
        return None
    return inner.source if (op.inner_dims_pos, _outer_axes(op)) == (inner.inner_dims_pos, _outer_axes(inner)) else None


@RULES.on(Pack)
def drop_unused_padding(op: Pack, rewriter: Rewriter) -> Operation | None:
    sizes = [op.source.type.shape[axis] for axis in op.inner_dims_pos]
    if op.padding_value is None or DYNAMIC in (*sizes, *op.static_inner_tiles) or op.has_partial_tile():
        return None
    op.padding_value = None
    return op


@RULES.on(UnPack)
def skip_overwritten_dest(op: UnPack, rewriter: Rewriter) -> Operation | None:
    if not isinstance(op.dest.op, DestinationStyle):
        return None
    op.dest = op.dest.op.destination_of(op.dest)
    return op


def _still_fills(op: UnPack, shape: tuple[int, ...]) -> bool:
    """Whether a destination of this shape would take something of every tile."""
    tiles = dict(zip(op.inner_dims_pos, op.static_inner_tiles, strict=True))
    for axis, size in enumerate(shape):
        count, tile = op.source.type.shape[op.outer_axis(axis)], tiles.get(axis, 1)
        if DYNAMIC in (size, count, tile) or count * tile - size >= tile:
            return False
    return True


@RULES.on(UnPack)
def unpack_into_slice(op: UnPack, rewriter: Rewriter) -> bool:
    """A slice that only cuts off more of the last tiles is taken of the destination instead."""
    user = op.result.users[0] if op.result.has_one_use else None
    if not isinstance(user, tensor.ExtractSlice) or user.result.type.rank != op.dest.type.rank:
        return False
    part, shape = user.slice, user.result.type.shape
    if set(map(constant_index, part.offsets)) - {0} or set(map(constant_index, part.strides)) - {1}:
        return False
    if not _still_fills(op, shape):
        return False
    with rewriter:
        op.dest = tensor.ExtractSlice.build(op.dest, [0] * len(shape), shape)
    op.result.set_type(op.dest.type)
    rewriter.modified(op)
    rewriter.replace(user, op)
    return True


@RULES.on(Relayout)
def share_untiled_sizes(op: Relayout, rewriter: Rewriter) -> Value | None:
    types = op.plain_and_packed()
    plain, packed = list(types[0].shape), list(types[1].shape)
    for axis, outer in enumerate(_outer_axes(op)):
        if axis not in op.inner_dims_pos:
            plain[axis] = packed[outer] = max(plain[axis], packed[outer])
    if (tuple(plain), tuple(packed)) == (types[0].shape, types[1].shape):
        return None
    source, dest = (plain, packed) if isinstance(op, Pack) else (packed, plain)
    with rewriter:
        operands = cast_to(op.source, op.source.type.clone(source)), cast_to(op.dest, op.dest.type.clone(dest))
        return _remade(op, *operands, op.tiles)
