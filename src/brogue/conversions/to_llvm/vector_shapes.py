"""Vector ops that only move lanes about, and masks."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.descriptors import Lowered, positions
from brogue.conversions.to_llvm.lanes import first_lanes, gather_rows, gives_rows, lanes_of, require_fixed, steps
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import Index, V
from brogue.conversions.to_llvm.types import convert, index_type, row_type, try_convert
from brogue.dialects import llvm, vector
from brogue.ir.core import Operation
from brogue.ir.types import VectorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


@RULES.lower("vector.broadcast")
@gives_rows
def _broadcast(op: vector.Broadcast, lowering: LLVMLowering) -> list[V]:
    type, source = op.vector.type, op.source.type
    row, outer = row_type(type), positions(type.shape[:-1])
    if not isinstance(source, VectorType):
        return [make.splat(lowering.get(op.source), row)] * len(outer)
    rows = [each if each.type is row else make.splat(make.lane(each, 0), row) for each in lowering.rows(op.source)]
    shape = source.shape[:-1]
    by_position = dict(zip(positions(shape), rows, strict=True))
    skipped = len(type.shape[:-1]) - len(shape)
    return [by_position[tuple(at % size for at, size in zip(each[skipped:], shape, strict=True))] for each in outer]


def _row_number(shape: Sequence[int], position: Sequence[Index]) -> tuple[Index, int]:
    """Which group of rows a position picks, and how many rows each group has."""
    outer = position[: max(len(shape) - 1, 0)]
    number: Index = 0
    for size, at in zip(shape, outer, strict=False):
        number = make.multiply(number, size) + at
    return number, prod(shape[len(outer) : -1])


def _pick(rows: list[V], number: Index, count: int) -> list[V]:
    if isinstance(number, int):
        return rows[number * count : (number + 1) * count]
    picked = rows[:count]
    for other in range(1, len(rows) // count):
        chosen = make.compare("eq", number, other)
        picked = [make.select(chosen, rows[other * count + at], picked[at]) for at in range(count)]
    return picked


def _is_outside(shape: Sequence[int], position: Sequence[Index]) -> bool:
    return any(isinstance(at, int) and not 0 <= at < size for size, at in zip(shape, position, strict=False))


@RULES.lower("vector.extract")
@gives_rows
def _extract(op: vector.Extract, lowering: LLVMLowering) -> Lowered:
    shape, position, type = op.source.type.shape, lowering.indices(op.position), op.result.type
    if _is_outside(shape, position) and not op.source.type.is_scalable:
        return lowering.split(make.poison(convert(type)), type)
    rows = _pick(lowering.rows(op.source), *_row_number(shape, position))
    if len(position) < len(shape):
        return rows
    element = make.lane(rows[0], position[-1] if position else 0)
    return make.splat(element, row_type(type)) if isinstance(type, VectorType) else element


@RULES.lower("vector.insert")
@gives_rows
def _insert(op: vector.Insert, lowering: LLVMLowering) -> Lowered:
    type, position = op.dest.type, lowering.indices(op.position)
    if _is_outside(type.shape, position) and not type.is_scalable:
        return lowering.split(make.poison(convert(type)), type)
    rows, new = lowering.rows(op.dest), lowering.rows(op.value_to_store)
    number, count = _row_number(type.shape, position)
    if len(position) == type.rank:
        element = make.lane(new[0], 0) if isinstance(op.value_to_store.type, VectorType) else new[0]
        new = [make.with_lane(_pick(rows, number, 1)[0], position[-1] if position else 0, element)]
    if isinstance(number, int):
        return rows[: number * count] + new + rows[(number + 1) * count :]
    return [make.select(make.compare("eq", number, at // count), new[at % count], row) for at, row in enumerate(rows)]


@RULES.lower("vector.to_elements")
def _to_elements(op: vector.ToElements, lowering: LLVMLowering) -> tuple[V, ...]:
    require_fixed(op)
    return tuple(make.lane(*lane) for lane in lanes_of(lowering, op.source).values())


@RULES.lower("vector.from_elements")
@gives_rows
def _from_elements(op: vector.FromElements, lowering: LLVMLowering) -> list[V]:
    row, elements = row_type(op.dest.type), [lowering.get(each) for each in op.operands]
    return [make.row(row, elements[at : at + row.shape[0]]) for at in range(0, len(elements), row.shape[0])]


@RULES.lower("vector.shape_cast")
@gives_rows
def _shape_cast(op: vector.ShapeCast, lowering: LLVMLowering) -> list[V]:
    if row_type(op.source.type) is row_type(op.result.type):
        return lowering.rows(op.source)
    require_fixed(op)
    return gather_rows(list(lanes_of(lowering, op.source).values()), op.result.type)


@RULES.lower("vector.bitcast")
@gives_rows
def _bitcast(op: vector.BitCast, lowering: LLVMLowering) -> list[V]:
    return [llvm.Bitcast.build(row, row_type(op.result.type)).result for row in lowering.rows(op.source)]


@RULES.lower("vector.transpose")
@gives_rows
def _transpose(op: vector.Transpose, lowering: LLVMLowering) -> list[V]:
    require_fixed(op)
    order = op.permutation
    moved = {tuple(place[at] for at in order): lane for place, lane in lanes_of(lowering, op.vector).items()}
    return gather_rows([moved[place] for place in positions(op.result.type.shape)], op.result.type)


@RULES.lower("vector.shuffle")
@gives_rows
def _shuffle(op: vector.Shuffle, lowering: LLVMLowering) -> list[V]:
    lanes = [*lanes_of(lowering, op.v1).values(), *lanes_of(lowering, op.v2).values()]
    size = prod(op.vector.type.shape[1:])
    # Any lane will do for a poison one.
    return gather_rows([lanes[max(at, 0) * size + more] for at in op.mask for more in range(size)], op.vector.type)


@RULES.lower("vector.interleave")
@gives_rows
def _interleave(op: vector.Interleave, lowering: LLVMLowering) -> list[V]:
    type, pairs = row_type(op.result.type), zip(lowering.rows(op.lhs), lowering.rows(op.rhs), strict=True)
    if type.is_scalable:
        return [make.intrinsic("vector.interleave2", *pair, type=type) for pair in pairs]
    count = type.shape[0]
    return [make.shuffle(*pair, [at // 2 + at % 2 * count // 2 for at in range(count)]) for pair in pairs]


@RULES.lower("vector.deinterleave")
@gives_rows
def _deinterleave(op: vector.Deinterleave, lowering: LLVMLowering) -> tuple[list[V], ...]:
    require_fixed(op)
    count = op.source.type.shape[-1]
    return tuple(
        [make.shuffle(row, None, range(start, count, 2)) for row in lowering.rows(op.source)] for start in range(2)
    )


def _shifted(place: Sequence[int], offsets: Sequence[int]) -> tuple[int, ...]:
    return tuple(at + (offsets[dimension] if dimension < len(offsets) else 0) for dimension, at in enumerate(place))


@RULES.lower("vector.extract_strided_slice")
@gives_rows
def _extract_slice(op: vector.ExtractStridedSlice, lowering: LLVMLowering) -> list[V]:
    require_fixed(op)
    lanes, offsets, type = lanes_of(lowering, op.source), op.offsets, op.result.type
    return gather_rows([lanes[_shifted(place, offsets)] for place in positions(type.shape)], type)


@RULES.lower("vector.insert_strided_slice")
@gives_rows
def _insert_slice(op: vector.InsertStridedSlice, lowering: LLVMLowering) -> list[V]:
    require_fixed(op)
    lanes, offsets = lanes_of(lowering, op.dest), op.offsets
    for place, lane in lanes_of(lowering, op.value_to_store).items():
        lanes[_shifted((0,) * (len(offsets) - len(place)) + place, offsets)] = lane
    return gather_rows(list(lanes.values()), op.result.type)


@RULES.lower("vector.scalable.insert")
def _insert_scalable(op: vector.ScalableInsert, lowering: LLVMLowering) -> V:
    return make.intrinsic("vector.insert", lowering.get(op.dest), lowering.get(op.value_to_store), pos=op.pos)


@RULES.lower("vector.scalable.extract")
def _extract_scalable(op: vector.ScalableExtract, lowering: LLVMLowering) -> V:
    return make.intrinsic("vector.extract", lowering.get(op.source), type=convert(op.result.type), pos=op.pos)


@RULES.lower("vector.vscale")
def _vscale(op: vector.VScale, lowering: LLVMLowering) -> V:
    return make.intrinsic("vscale", type=index_type())


@RULES.lower("vector.step")
def _step(op: vector.Step, lowering: LLVMLowering) -> V:
    return steps(row_type(op.result.type))


@RULES.lower("vector.create_mask", "vector.constant_mask")
@gives_rows
def _new_mask(op: vector.CreateMask | vector.ConstantMask, lowering: LLVMLowering) -> list[V]:
    row = row_type(op.result.type)
    *outer, last = lowering.indices(op.mask_dim_sizes if isinstance(op, vector.ConstantMask) else op.operands)
    is_full = isinstance(op, vector.ConstantMask) and last == row.shape[0]  # however large a scalable row is
    on, off = make.constant(1, row) if is_full else first_lanes(last, row), make.constant(0, row)
    rows = []
    for place in positions(op.result.type.shape[:-1]):
        mask = on
        for at, bound in zip(place, outer, strict=True):
            if isinstance(bound, int):
                mask = mask if at < bound else off
            else:
                mask = make.select(make.compare("sgt", bound, at), mask, off)
        rows.append(mask)
    return rows


def _can_be_masked(op: Operation) -> bool:
    """Only the rules of this dialect heed the mask."""
    return op.spec.dialect_name == "vector" and None not in map(try_convert, op.operand_types)


@RULES.lower("vector.mask")
@gives_rows
def _masked(op: vector.Mask, lowering: LLVMLowering) -> Any:
    if not all(_can_be_masked(inner) for inner in op.body.entry):
        return NotImplemented
    lowering.mask = op.mask
    values = lowering.lower_block(op.body.entry)
    lowering.mask = None
    if op.passthru is None:
        return tuple(values)
    if op.mask.type.shape != getattr(op.passthru.type, "shape", None):
        raise op.error("cannot be lowered: the mask and the passthru value differ in shape")
    computed = values[0] if isinstance(values[0], list) else [values[0]]
    return [
        make.select(*rows) for rows in zip(lowering.rows(op.mask), computed, lowering.rows(op.passthru), strict=True)
    ]
