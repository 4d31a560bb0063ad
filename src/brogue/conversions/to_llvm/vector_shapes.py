"""Vector ops that only move lanes about, and masks."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from brogue.conversions.to_llvm.builder import Index, V
from brogue.conversions.to_llvm.descriptors import Lowered, positions
from brogue.conversions.to_llvm.lanes import first_lanes, gather_rows, lanes_of, require_fixed, steps
from brogue.conversions.to_llvm.lowering import KEEP, Lowering, has_llvm_types, lowers
from brogue.conversions.to_llvm.types import convert, index_type, row_type
from brogue.dialects import vector
from brogue.ir.types import VectorType


@lowers("vector.broadcast")
def _broadcast(op: vector.Broadcast, b: Lowering) -> list[V]:
    type, source = op.vector.type, op.source.type
    row, outer = row_type(type), positions(type.shape[:-1])
    if not isinstance(source, VectorType):
        return [b.splat(b.get(op.source), row)] * len(outer)
    rows = [each if each.type is row else b.splat(b.lane(each, 0), row) for each in b.rows(op.source)]
    shape = source.shape[:-1]
    by_position = dict(zip(positions(shape), rows, strict=True))
    skipped = len(type.shape[:-1]) - len(shape)
    return [by_position[tuple(at % size for at, size in zip(each[skipped:], shape, strict=True))] for each in outer]


def _row_number(b: Lowering, shape: Sequence[int], position: Sequence[Index]) -> tuple[Index, int]:
    """Which group of rows a position picks, and how many rows each group has."""
    outer = position[: max(len(shape) - 1, 0)]
    number: Index = 0
    for size, at in zip(shape, outer, strict=False):
        number = b.add(b.multiply(number, size), at)
    return number, prod(shape[len(outer) : -1])


def _pick(b: Lowering, rows: list[V], number: Index, count: int) -> list[V]:
    if isinstance(number, int):
        return rows[number * count : (number + 1) * count]
    picked = rows[:count]
    for other in range(1, len(rows) // count):
        chosen = b.compare("eq", number, other)
        picked = [b.select(chosen, rows[other * count + at], picked[at]) for at in range(count)]
    return picked


def _is_outside(shape: Sequence[int], position: Sequence[Index]) -> bool:
    return any(isinstance(at, int) and not 0 <= at < size for size, at in zip(shape, position, strict=False))


@lowers("vector.extract")
def _extract(op: vector.Extract, b: Lowering) -> Lowered:
    shape, position, type = op.source.type.shape, b.indices(op.position), op.result.type
    if _is_outside(shape, position) and not op.source.type.is_scalable:
        return b.unpack(b.poison(convert(type)), type)
    rows = _pick(b, b.rows(op.source), *_row_number(b, shape, position))
    if len(position) < len(shape):
        return rows
    element = b.lane(rows[0], position[-1] if position else 0)
    return b.splat(element, row_type(type)) if isinstance(type, VectorType) else element


@lowers("vector.insert")
def _insert(op: vector.Insert, b: Lowering) -> Lowered:
    type, position = op.dest.type, b.indices(op.position)
    if _is_outside(type.shape, position) and not type.is_scalable:
        return b.unpack(b.poison(convert(type)), type)
    rows, new = b.rows(op.dest), b.rows(op.value_to_store)
    number, count = _row_number(b, type.shape, position)
    if len(position) == type.rank:
        element = b.lane(new[0], 0) if isinstance(op.value_to_store.type, VectorType) else new[0]
        new = [b.with_lane(_pick(b, rows, number, 1)[0], position[-1] if position else 0, element)]
    if isinstance(number, int):
        return rows[: number * count] + new + rows[(number + 1) * count :]
    return [b.select(b.compare("eq", number, at // count), new[at % count], row) for at, row in enumerate(rows)]


@lowers("vector.to_elements")
def _to_elements(op: vector.ToElements, b: Lowering) -> tuple[V, ...]:
    require_fixed(op)
    return tuple(b.lane(*lane) for lane in lanes_of(b, op.source).values())


@lowers("vector.from_elements")
def _from_elements(op: vector.FromElements, b: Lowering) -> list[V]:
    row, elements = row_type(op.dest.type), [b.get(each) for each in op.operands]
    return [b.row(row, elements[at : at + row.shape[0]]) for at in range(0, len(elements), row.shape[0])]


@lowers("vector.shape_cast")
def _shape_cast(op: vector.ShapeCast, b: Lowering) -> list[V]:
    if row_type(op.source.type) is row_type(op.result.type):
        return b.rows(op.source)
    require_fixed(op)
    return gather_rows(b, list(lanes_of(b, op.source).values()), op.result.type)


@lowers("vector.bitcast")
def _bitcast(op: vector.BitCast, b: Lowering) -> list[V]:
    return [b.emit("bitcast", [row], row_type(op.result.type)) for row in b.rows(op.source)]


@lowers("vector.transpose")
def _transpose(op: vector.Transpose, b: Lowering) -> list[V]:
    require_fixed(op)
    order = op.permutation
    moved = {tuple(place[at] for at in order): lane for place, lane in lanes_of(b, op.vector).items()}
    return gather_rows(b, [moved[place] for place in positions(op.result.type.shape)], op.result.type)


@lowers("vector.shuffle")
def _shuffle(op: vector.Shuffle, b: Lowering) -> list[V]:
    lanes = [*lanes_of(b, op.v1).values(), *lanes_of(b, op.v2).values()]
    size = prod(op.vector.type.shape[1:])
    # Any lane will do for a poison one.
    return gather_rows(b, [lanes[max(at, 0) * size + more] for at in op.mask for more in range(size)], op.vector.type)


@lowers("vector.interleave")
def _interleave(op: vector.Interleave, b: Lowering) -> list[V]:
    type, pairs = row_type(op.result.type), zip(b.rows(op.lhs), b.rows(op.rhs), strict=True)
    if type.is_scalable:
        return [b.emit("intr.vector.interleave2", pair, type) for pair in pairs]
    count = type.shape[0]
    return [b.shuffle(*pair, [at // 2 + at % 2 * count // 2 for at in range(count)]) for pair in pairs]


@lowers("vector.deinterleave")
def _deinterleave(op: vector.Deinterleave, b: Lowering) -> tuple[list[V], ...]:
    require_fixed(op)
    count = op.source.type.shape[-1]
    return tuple([b.shuffle(row, None, range(start, count, 2)) for row in b.rows(op.source)] for start in range(2))


def _shifted(place: Sequence[int], offsets: Sequence[int]) -> tuple[int, ...]:
    return tuple(at + (offsets[dimension] if dimension < len(offsets) else 0) for dimension, at in enumerate(place))


@lowers("vector.extract_strided_slice")
def _extract_slice(op: vector.ExtractStridedSlice, b: Lowering) -> list[V]:
    require_fixed(op)
    lanes, offsets, type = lanes_of(b, op.source), op.offsets, op.result.type
    return gather_rows(b, [lanes[_shifted(place, offsets)] for place in positions(type.shape)], type)


@lowers("vector.insert_strided_slice")
def _insert_slice(op: vector.InsertStridedSlice, b: Lowering) -> list[V]:
    require_fixed(op)
    lanes, offsets = lanes_of(b, op.dest), op.offsets
    for place, lane in lanes_of(b, op.value_to_store).items():
        lanes[_shifted((0,) * (len(offsets) - len(place)) + place, offsets)] = lane
    return gather_rows(b, list(lanes.values()), op.result.type)


@lowers("vector.scalable.insert")
def _insert_scalable(op: vector.ScalableInsert, b: Lowering) -> V:
    return b.emit("intr.vector.insert", [b.get(op.dest), b.get(op.value_to_store)], pos=op.pos)


@lowers("vector.scalable.extract")
def _extract_scalable(op: vector.ScalableExtract, b: Lowering) -> V:
    return b.emit("intr.vector.extract", [b.get(op.source)], convert(op.result.type), pos=op.pos)


@lowers("vector.vscale")
def _vscale(op: vector.VScale, b: Lowering) -> V:
    return b.emit("intr.vscale", [], index_type())


@lowers("vector.step")
def _step(op: vector.Step, b: Lowering) -> V:
    return steps(b, row_type(op.result.type))


@lowers("vector.create_mask", "vector.constant_mask")
def _new_mask(op: vector.CreateMask | vector.ConstantMask, b: Lowering) -> list[V]:
    row = row_type(op.result.type)
    *outer, last = b.indices(op.mask_dim_sizes if isinstance(op, vector.ConstantMask) else op.operands)
    is_full = isinstance(op, vector.ConstantMask) and last == row.shape[0]  # however large a scalable row is
    on, off = b.constant(1, row) if is_full else first_lanes(b, last, row), b.constant(0, row)
    rows = []
    for place in positions(op.result.type.shape[:-1]):
        mask = on
        for at, bound in zip(place, outer, strict=True):
            if isinstance(bound, int):
                mask = mask if at < bound else off
            else:
                mask = b.select(b.compare("sgt", bound, at), mask, off)
        rows.append(mask)
    return rows


@lowers("vector.mask")
def _masked(op: vector.Mask, b: Lowering) -> Any:
    if not all(has_llvm_types(inner) for inner in op.body.entry):
        return KEEP
    b.mask = op.mask
    values = b.inline(op.body.entry)
    b.mask = None
    if op.passthru is None:
        return tuple(b.get(value) for value in values)
    if op.mask.type.shape != getattr(op.passthru.type, "shape", None):
        raise op.error("cannot be lowered: the mask and the passthru value differ in shape")
    return [b.select(*rows) for rows in zip(*map(b.rows, (op.mask, values[0], op.passthru)), strict=True)]
