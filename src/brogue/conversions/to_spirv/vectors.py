"""The vector dialect. A vector is a list of scalars, so any shape will do, and moving lanes costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import product
from math import inf, nan, prod
from operator import and_, or_
from typing import Any, Final, cast

from brogue.conversions.to_spirv.indices import Index, pick, plus, times
from brogue.conversions.to_spirv.lowering import Lanes, Lowered, VulkanLowering
from brogue.conversions.to_spirv.rules import RULES
from brogue.conversions.to_spirv.views import Scalar, View
from brogue.dialects import spirv, vector
from brogue.dialects.spirv import make, structured
from brogue.ir.affine_expr import DIM
from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I1, FloatType, IntegerType

Place = tuple[int, ...]
_Combining = vector.Reduction | vector.MultiReduction | vector.Contract | vector.OuterProduct
_NEUTRAL: Final = {
    "add": -0.0,
    "mul": 1,
    "and": -1,
    "minui": -1,
    "minnumf": nan,
    "maxnumf": nan,
    "minimumf": inf,
    "maximumf": -inf,
}
_MASKABLE: Final = (
    vector.TransferRead,
    vector.TransferWrite,
    vector.Reduction,
    vector.MultiReduction,
    vector.Contract,
    vector.OuterProduct,
)
_TYPED_KINDS: Final = ("add", "mul", "and", "or", "xor")


def _shape(type: Type) -> Place:
    return getattr(type, "shape", ())


def _places(lowering: VulkanLowering, type: Type) -> list[Place]:
    lowering.lane_count(type)
    return list(product(*map(range, _shape(type))))


def _grid(lowering: VulkanLowering, value: Value) -> dict[Place, Value]:
    return dict(zip(_places(lowering, value.type), lowering.lanes(value), strict=True))


def _build(lowering: VulkanLowering, lane: Callable[[Place], Value]) -> Lanes:
    """The current op's result, from what is at each place."""
    return [lane(place) for place in _places(lowering, lowering.op.result.type)]


RULES.lower("vector.shape_cast")(lambda op, lowering: lowering.lanes(op.source))
RULES.lower("vector.from_elements")(lambda op, lowering: [lowering.scalar(value) for value in op.elements])
RULES.lower("vector.to_elements")(lambda op, lowering: tuple([lane] for lane in lowering.lanes(op.source)))
RULES.lower("vector.step")(lambda op, lowering: _build(lowering, lambda place: lowering.index_value(place[0])))
RULES.lower("vector.deinterleave")(lambda op, lowering: tuple(lowering.lanes(op.source)[start::2] for start in (0, 1)))


@RULES.lower("vector.interleave")
def _interleave(op: vector.Interleave, lowering: VulkanLowering) -> Lanes:
    return [lane for pair in zip(lowering.lanes(op.lhs), lowering.lanes(op.rhs), strict=True) for lane in pair]


@RULES.lower("vector.broadcast")
def _broadcast(op: vector.Broadcast, lowering: VulkanLowering) -> Lanes:
    source, shape = _grid(lowering, op.source), _shape(op.source.type)
    return _build(lowering, lambda place: source[tuple(place[at] % shape[at] for at in range(-len(shape), 0))])


@RULES.lower("vector.transpose")
def _transpose(op: vector.Transpose, lowering: VulkanLowering) -> Lanes:
    moved = {tuple(place[at] for at in op.permutation): lane for place, lane in _grid(lowering, op.vector).items()}
    return _build(lowering, moved.__getitem__)


@RULES.lower("vector.shuffle")
def _shuffle(op: vector.Shuffle, lowering: VulkanLowering) -> Lanes:
    lanes, size = lowering.lanes(op.v1) + lowering.lanes(op.v2), prod(op.v1.type.shape[1:])
    return [lanes[max(row, 0) * size + at] for row in op.mask for at in range(size)]


def _part_number(lowering: VulkanLowering, position: Sequence[Index], shape: Place) -> Index:
    number: Index = 0
    for index, size in zip(lowering.indices(position), shape, strict=False):
        number = plus(times(number, size), index)
    return number


@RULES.lower("vector.extract")
def _extract(op: vector.Extract, lowering: VulkanLowering) -> Lanes:
    lanes, size = lowering.lanes(op.source), lowering.lane_count(op.result.type)
    number = _part_number(lowering, op.position, op.source.type.shape)
    return [pick(number, lanes[at::size]) for at in range(size)]


@RULES.lower("vector.insert")
def _insert(op: vector.Insert, lowering: VulkanLowering) -> Lanes:
    part, number = lowering.lanes(op.value_to_store), _part_number(lowering, op.position, op.dest.type.shape)

    def lane(at: int, old: Value) -> Value:
        which, new = at // len(part), part[at % len(part)]
        if isinstance(number, int):
            return new if which == number else old
        return spirv.Select(spirv.IEqual(number, which), new, old).result

    return [lane(at, old) for at, old in enumerate(lowering.lanes(op.dest))]


def _shifted(place: Place, offsets: Sequence[int]) -> Place:
    return tuple(index + (offsets[at] if at < len(offsets) else 0) for at, index in enumerate(place))


@RULES.lower("vector.extract_strided_slice")
def _extract_slice(op: vector.ExtractStridedSlice, lowering: VulkanLowering) -> Lanes:
    source, offsets = _grid(lowering, op.source), op.offsets
    return _build(lowering, lambda place: source[_shifted(place, offsets)])


@RULES.lower("vector.insert_strided_slice")
def _insert_slice(op: vector.InsertStridedSlice, lowering: VulkanLowering) -> Lanes:
    lanes, offsets = _grid(lowering, op.dest), op.offsets
    for place, lane in _grid(lowering, op.value_to_store).items():
        lanes[_shifted((0,) * (len(offsets) - len(place)) + place, offsets)] = lane
    return list(lanes.values())


@RULES.lower("vector.bitcast")
def _bitcast(op: vector.BitCast, lowering: VulkanLowering) -> Lanes:
    """The first lane holds the lowest bits."""
    source, target = lowering.lanes(op.source), lowering.result_type
    old, new = source[0].type.width, target.width
    if len(source) * old != lowering.lane_count(op.result.type) * new:
        raise lowering.refuse(f"'index' has {lowering.index_type.width} bits here")
    bits, word = [make.bitcast(lane, IntegerType(old)) for lane in source], IntegerType(new)
    if old > new:
        bits = [
            make.resize(spirv.ShiftRightLogical(lane, at).result, word) for lane in bits for at in range(0, old, new)
        ]
    elif old < new:
        count = new // old
        parts = [make.resize(lane, word) << (at % count * old) for at, lane in enumerate(bits)]
        bits = [reduce(or_, parts[at : at + count]) for at in range(0, len(parts), count)]
    return [make.bitcast(lane, target) for lane in bits]


@RULES.lower("vector.constant_mask")
def _constant_mask(op: vector.ConstantMask, lowering: VulkanLowering) -> Lanes:
    return _build(lowering, lambda place: make.constant(all(map(int.__lt__, place or (0,), op.mask_dim_sizes)), I1))


@RULES.lower("vector.create_mask")
def _create_mask(op: vector.CreateMask, lowering: VulkanLowering) -> Lanes:
    def is_set(place: Place) -> Value:
        pairs = zip(place or (0,), op.operands, strict=True)
        return reduce(and_, [spirv.SLessThan(at, lowering.scalar(size)).result for at, size in pairs])

    return _build(lowering, is_set)


def _combine(lowering: VulkanLowering, kind: str, x: Value, y: Value) -> Value:
    """What the rule for the arith op of this kind makes of two lanes."""
    suffix = "" if kind not in _TYPED_KINDS else "f" if isinstance(x.type, FloatType) else "i"
    op = create_op(DEFAULT_CONTEXT.require_op(f"arith.{kind}{suffix}"), [x, y], [x.type], location=lowering.op.location)
    lowering.lower_op(op)
    combined = lowering.scalar(op.result)
    op.erase()
    return combined


def _mask(op: Operation) -> Value | None:
    """The op's own mask, or that of the `vector.mask` around it."""
    mask: Value | None = op.parent_op.mask if isinstance(op.parent_op, vector.Mask) else getattr(op, "mask", None)
    return mask


@RULES.lower("vector.mask")
def _masked(op: vector.Mask, lowering: VulkanLowering) -> tuple[Lowered, ...]:
    inner = op.body.entry.first_op
    if op.passthru or not isinstance(inner, (*_MASKABLE, vector.Yield)):
        raise lowering.refuse("it can mask transfers, reductions and products, with no passthru")
    return tuple(lowering.lower_block(op.body.entry))


def _accumulate(lowering: VulkanLowering, number: int, total: Value, lane: Value) -> Value:
    """The step `number` of the current op, which leaves `total` alone where that is masked off."""
    mask, new = _mask(lowering.op), _combine(lowering, cast(_Combining, lowering.op).kind, total, lane)
    return new if mask is None else spirv.Select(lowering.lanes(mask)[number], new, total).result


@RULES.lower("vector.reduction")
def _reduction(op: vector.Reduction, lowering: VulkanLowering) -> Lanes:
    lanes = lowering.lanes(op.vector)
    total = lowering.scalar(op.acc) if op.acc else _neutral(op.kind, lowering.result_type)
    if op.acc is None and op.kind == "add" and isinstance(total.type, FloatType) and (mask := _mask(op)):
        # The sum of no lanes is 0, not -0.
        total = spirv.Select(reduce(or_, lowering.lanes(mask)), total, make.constant(0.0, total.type)).result
    for number, lane in enumerate(lanes):
        total = _accumulate(lowering, number, total, lane)
    return [total]


def _neutral(kind: str, type: Scalar) -> Value:
    top = 1 << (type.width - 1)
    return make.constant((_NEUTRAL | {"minsi": top - 1, "maxsi": -top}).get(kind, 0), type)


@RULES.lower("vector.multi_reduction")
def _multi_reduction(op: vector.MultiReduction, lowering: VulkanLowering) -> Lanes:
    if op.reduces_nothing():
        return lowering.lanes(op.source)
    totals = _grid(lowering, op.acc)
    for number, (place, lane) in enumerate(_grid(lowering, op.source).items()):
        kept = tuple(index for at, index in enumerate(place) if at not in op.reduction_dims)
        totals[kept] = _accumulate(lowering, number, totals[kept], lane)
    return list(totals.values())


@RULES.lower("vector.scan")
def _scan(op: vector.Scan, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    totals, source, along = _grid(lowering, op.initial_value), _grid(lowering, op.source), op.reduction_dim
    scanned = []
    for place, lane in source.items():
        before, step, after = place[:along], place[along], place[along + 1 :]
        if step:
            added = lane if op.inclusive else source[(*before, step - 1, *after)]
            totals[before + after] = _combine(lowering, op.kind, totals[before + after], added)
        elif op.inclusive:
            totals[before + after] = lane
        scanned.append(totals[before + after])
    return (scanned, list(totals.values()))


@RULES.lower("vector.outerproduct")
def _outer_product(op: vector.OuterProduct, lowering: VulkanLowering) -> Lanes:
    lanes = [_combine(lowering, "mul", x, y) for x in lowering.lanes(op.lhs) for y in lowering.lanes(op.rhs)]
    return (
        list(map(partial(_accumulate, lowering), range(len(lanes)), lowering.lanes(op.acc), lanes)) if op.acc else lanes
    )


def _widened(lane: Value, type: Type) -> Value:
    if lane.type is type or not isinstance(type, FloatType):
        return make.resize(lane, type, is_signed=True)
    convert = spirv.FConvert if isinstance(lane.type, FloatType) else spirv.ConvertSToF
    return convert(lane, result_types=[type]).result


@RULES.lower("vector.contract")
def _contract(op: vector.Contract, lowering: VulkanLowering) -> Lanes:
    loops = [[each.value for each in map.results] for map in op.maps]
    sizes = dict(zip(loops[0] + loops[1], op.lhs.type.shape + op.rhs.type.shape, strict=True))
    lhs, rhs = (
        {at: _widened(lane, lowering.result_type) for at, lane in _grid(lowering, each).items()}
        for each in (op.lhs, op.rhs)
    )
    totals = _grid(lowering, op.acc)
    for number, point in enumerate(product(*[range(sizes[loop]) for loop in sorted(sizes)])):
        left, right, kept = (tuple(point[loop] for loop in each) for each in loops)
        totals[kept] = _accumulate(lowering, number, totals[kept], _combine(lowering, "mul", lhs[left], rhs[right]))
    return list(totals.values())


class _Access:
    """Where one lane is in memory, and the conditions on which it is touched."""

    def __init__(self, view: View, position: Index, conditions: Sequence[Value]) -> None:
        self.view, self.position, self.conditions = view, position, conditions

    def load(self, otherwise: Value | None) -> Value:
        if not self.conditions:
            return self.view.load(self.position)
        assert otherwise is not None
        slot = make.variable(otherwise.type)
        spirv.Store(slot, otherwise)
        structured.choose(reduce(and_, self.conditions), lambda: spirv.Store(slot, self.view.load(self.position)))
        return spirv.Load(slot).result

    def store(self, lane: Value) -> None:
        if self.conditions:
            structured.choose(reduce(and_, self.conditions), lambda: self.view.store(self.position, lane))
        else:
            self.view.store(self.position, lane)


def _accesses(op: Any, lowering: VulkanLowering, type: Type) -> list[_Access]:
    view, places = lowering.view(op.base), _places(lowering, type)
    masks = [[lane] for lane in lowering.lanes(op.mask)] if hasattr(op, "mask") else [[]] * len(places)
    is_indexed = isinstance(op, (vector.Gather, vector.Scatter))
    start = view.position(lowering.indices(op.offsets if is_indexed else op.indices))
    positions: list[Index] = []
    stride = view.strides[-1] if view.strides else 1
    if is_indexed:
        steps = [make.resize(lane, lowering.index_type, is_signed=True) for lane in lowering.lanes(op.indices)]
        positions = [plus(start, times(step, stride)) for step in steps]
    elif isinstance(op, (vector.ExpandLoad, vector.CompressStore)):
        for [mask] in masks:
            positions.append(start)
            start = plus(start, times(make.resize(mask, lowering.index_type), stride))
    else:
        if len(places[0]) > len(view.strides):
            raise lowering.refuse("the vector has more dimensions than the memref")
        inner = view.reshaped(start, (), view.strides[len(view.strides) - len(places[0]) :])
        positions = [inner.position(place) for place in places]
    return [_Access(view, *pair) for pair in zip(positions, masks, strict=True)]


@RULES.lower("vector.load", "vector.maskedload", "vector.gather", "vector.expandload")
def _load(op: Any, lowering: VulkanLowering) -> Lanes:
    accesses, others = (
        _accesses(op, lowering, op.result.type),
        lowering.lanes(op.pass_thru) if hasattr(op, "mask") else None,
    )
    return [access.load(others[at] if others else None) for at, access in enumerate(accesses)]


@RULES.lower("vector.store", "vector.maskedstore", "vector.scatter", "vector.compressstore")
def _store(op: Any, lowering: VulkanLowering) -> None:
    for access, lane in zip(
        _accesses(op, lowering, op.value_to_store.type), lowering.lanes(op.value_to_store), strict=True
    ):
        access.store(lane)


def _transfers(op: vector.TransferRead | vector.TransferWrite, lowering: VulkanLowering) -> list[_Access]:
    view, starts = lowering.view(op.base), lowering.indices(op.indices)
    # The dimension of the memref along which each dimension of the vector runs, unless it is a broadcast.
    along = {at: each.value for at, each in enumerate(op.permutation_map.results) if each.kind == DIM}
    masks = _grid(lowering, mask) if (mask := _mask(op)) else {}
    accesses = []
    for place in _places(lowering, op.vector.type):
        indices, conditions = list(starts), []
        for at, dimension in along.items():
            index = indices[dimension] = plus(starts[dimension], place[at])
            if not op.in_bounds[at]:
                # Unsigned, so that an index before the start is out of bounds too.
                conditions.append(
                    spirv.ULessThan(lowering.index_value(index), lowering.index_value(view.sizes[dimension])).result
                )
        if masks:
            key = tuple(place[at] for at in sorted(along, key=along.__getitem__))
            conditions.append(masks[key] if key else next(iter(masks.values())))
        accesses.append(_Access(view, view.position(indices), conditions))
    return accesses


@RULES.lower("vector.transfer_read")
def _transfer_read(op: vector.TransferRead, lowering: VulkanLowering) -> Lanes:
    return [access.load(lowering.scalar(op.padding)) for access in _transfers(op, lowering)]


@RULES.lower("vector.transfer_write")
def _transfer_write(op: vector.TransferWrite, lowering: VulkanLowering) -> None:
    for access, lane in zip(_transfers(op, lowering), lowering.lanes(op.vector), strict=True):
        access.store(lane)
