"""The vector dialect. A vector is a list of scalars, so any shape will do, and moving lanes costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import product
from math import inf, nan, prod
from typing import Any, Final

from brogue.conversions.to_spirv.builder import Index, V
from brogue.conversions.to_spirv.lowering import LANE_RULES, Lanes, Lowered, Lowering, lowers
from brogue.conversions.to_spirv.views import View
from brogue.dialects import vector
from brogue.ir.affine_expr import DIM
from brogue.ir.term import Type
from brogue.ir.types import I1, FloatType, IntegerType

Place = tuple[int, ...]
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


def _places(b: Lowering, type: Type) -> list[Place]:
    b.lane_count(type)
    return list(product(*map(range, _shape(type))))


def _grid(b: Lowering, value: V) -> dict[Place, V]:
    return dict(zip(_places(b, value.type), b.lanes(value), strict=True))


def _build(b: Lowering, lane: Callable[[Place], V]) -> list[Lanes]:
    """The current op's result, from what is at each place."""
    return [[lane(place) for place in _places(b, b.op.result.type)]]


lowers("vector.shape_cast")(lambda op, b: [b.lanes(op.source)])
lowers("vector.from_elements")(lambda op, b: [[b.scalar(value) for value in op.elements]])
lowers("vector.to_elements")(lambda op, b: [[lane] for lane in b.lanes(op.source)])
lowers("vector.step")(lambda op, b: _build(b, lambda place: b.index_value(place[0])))
lowers("vector.deinterleave")(lambda op, b: [b.lanes(op.source)[start::2] for start in (0, 1)])


@lowers("vector.interleave")
def _interleave(op: vector.Interleave, b: Lowering) -> list[Lanes]:
    return [[lane for pair in zip(b.lanes(op.lhs), b.lanes(op.rhs), strict=True) for lane in pair]]


@lowers("vector.broadcast")
def _broadcast(op: vector.Broadcast, b: Lowering) -> list[Lanes]:
    source, shape = _grid(b, op.source), _shape(op.source.type)
    return _build(b, lambda place: source[tuple(place[at] % shape[at] for at in range(-len(shape), 0))])


@lowers("vector.transpose")
def _transpose(op: vector.Transpose, b: Lowering) -> list[Lanes]:
    moved = {tuple(place[at] for at in op.permutation): lane for place, lane in _grid(b, op.vector).items()}
    return _build(b, moved.__getitem__)


@lowers("vector.shuffle")
def _shuffle(op: vector.Shuffle, b: Lowering) -> list[Lanes]:
    lanes, size = b.lanes(op.v1) + b.lanes(op.v2), prod(op.v1.type.shape[1:])
    return [[lanes[max(row, 0) * size + at] for row in op.mask for at in range(size)]]


def _part_number(b: Lowering, position: Sequence[Index], shape: Place) -> Index:
    number: Index = 0
    for index, size in zip(b.indices(position), shape, strict=False):
        number = b.plus(b.times(number, size), index)
    return number


@lowers("vector.extract")
def _extract(op: vector.Extract, b: Lowering) -> list[Lanes]:
    lanes, size = b.lanes(op.source), b.lane_count(op.result.type)
    number = _part_number(b, op.position, op.source.type.shape)
    return [[b.pick(number, lanes[at::size]) for at in range(size)]]


@lowers("vector.insert")
def _insert(op: vector.Insert, b: Lowering) -> list[Lanes]:
    part, number = b.lanes(op.value_to_store), _part_number(b, op.position, op.dest.type.shape)

    def lane(at: int, old: V) -> V:
        which, new = at // len(part), part[at % len(part)]
        if isinstance(number, int):
            return new if which == number else old
        return b.select(b.test("IEqual", number, which), new, old)

    return [[lane(at, old) for at, old in enumerate(b.lanes(op.dest))]]


def _shifted(place: Place, offsets: Sequence[int]) -> Place:
    return tuple(index + (offsets[at] if at < len(offsets) else 0) for at, index in enumerate(place))


@lowers("vector.extract_strided_slice")
def _extract_slice(op: vector.ExtractStridedSlice, b: Lowering) -> list[Lanes]:
    source, offsets = _grid(b, op.source), op.offsets
    return _build(b, lambda place: source[_shifted(place, offsets)])


@lowers("vector.insert_strided_slice")
def _insert_slice(op: vector.InsertStridedSlice, b: Lowering) -> list[Lanes]:
    lanes, offsets = _grid(b, op.dest), op.offsets
    for place, lane in _grid(b, op.value_to_store).items():
        lanes[_shifted((0,) * (len(offsets) - len(place)) + place, offsets)] = lane
    return [list(lanes.values())]


@lowers("vector.bitcast")
def _bitcast(op: vector.BitCast, b: Lowering) -> list[Lanes]:
    """The first lane holds the lowest bits."""
    source, target = b.lanes(op.source), b.result_type
    old, new = source[0].type.width, target.width
    if len(source) * old != b.lane_count(op.result.type) * new:
        raise b.refuse(f"'index' has {b.index_type.width} bits here")
    bits, word = [b.bitcast(lane, IntegerType(old)) for lane in source], IntegerType(new)
    if old > new:
        bits = [b.resize(b.emit("ShiftRightLogical", lane, at), word) for lane in bits for at in range(0, old, new)]
    elif old < new:
        count = new // old
        parts = [b.emit("ShiftLeftLogical", b.resize(lane, word), at % count * old) for at, lane in enumerate(bits)]
        bits = [reduce(partial(b.emit, "BitwiseOr"), parts[at : at + count]) for at in range(0, len(parts), count)]
    return [[b.bitcast(lane, target) for lane in bits]]


def _all(b: Lowering, conditions: Sequence[V]) -> V:
    return reduce(partial(b.emit, "LogicalAnd"), conditions)


@lowers("vector.constant_mask")
def _constant_mask(op: vector.ConstantMask, b: Lowering) -> list[Lanes]:
    return _build(b, lambda place: b.constant(all(map(int.__lt__, place or (0,), op.mask_dim_sizes)), I1))


@lowers("vector.create_mask")
def _create_mask(op: vector.CreateMask, b: Lowering) -> list[Lanes]:
    def is_set(place: Place) -> V:
        pairs = zip(place or (0,), op.operands, strict=True)
        return _all(b, [b.test("SLessThan", at, b.scalar(size)) for at, size in pairs])

    return _build(b, is_set)


def _combine(b: Lowering, kind: str, x: V, y: V) -> V:
    suffix = "" if kind not in _TYPED_KINDS else "f" if isinstance(x.type, FloatType) else "i"
    return LANE_RULES[f"arith.{kind}{suffix}"](b, x, y)  # type: ignore[no-any-return]


def _mask(op: Any) -> V | None:
    """The op's own mask, or that of the `vector.mask` around it."""
    mask: V | None = op.parent_op.mask if isinstance(op.parent_op, vector.Mask) else getattr(op, "mask", None)
    return mask


@lowers("vector.mask")
def _masked(op: vector.Mask, b: Lowering) -> Sequence[Lowered]:
    inner = op.body.entry.first_op
    if op.passthru or not isinstance(inner, (*_MASKABLE, vector.Yield)):
        raise b.refuse("it can mask transfers, reductions and products, with no passthru")
    return b.inline(op.body.entry)


def _accumulate(b: Lowering, number: int, total: V, lane: V) -> V:
    """The step `number` of the current op, which leaves `total` alone where that is masked off."""
    mask, new = _mask(b.op), _combine(b, b.op.kind, total, lane)
    return new if mask is None else b.select(b.lanes(mask)[number], new, total)


@lowers("vector.reduction")
def _reduction(op: vector.Reduction, b: Lowering) -> list[Lanes]:
    lanes = b.lanes(op.vector)
    total = b.scalar(op.acc) if op.acc else _neutral(b, op.kind, b.result_type)
    if op.acc is None and op.kind == "add" and isinstance(total.type, FloatType) and (mask := _mask(op)):
        # The sum of no lanes is 0, not -0.
        total = b.select(reduce(partial(b.emit, "LogicalOr"), b.lanes(mask)), total, b.constant(0.0, total.type))
    for number, lane in enumerate(lanes):
        total = _accumulate(b, number, total, lane)
    return [[total]]


def _neutral(b: Lowering, kind: str, type: Any) -> V:
    top = 1 << type.width - 1
    return b.constant((_NEUTRAL | {"minsi": top - 1, "maxsi": -top}).get(kind, 0), type)


@lowers("vector.multi_reduction")
def _multi_reduction(op: vector.MultiReduction, b: Lowering) -> list[Lanes]:
    if op.reduces_nothing():
        return [b.lanes(op.source)]
    totals = _grid(b, op.acc)
    for number, (place, lane) in enumerate(_grid(b, op.source).items()):
        kept = tuple(index for at, index in enumerate(place) if at not in op.reduction_dims)
        totals[kept] = _accumulate(b, number, totals[kept], lane)
    return [list(totals.values())]


@lowers("vector.scan")
def _scan(op: vector.Scan, b: Lowering) -> list[Lanes]:
    totals, source, along = _grid(b, op.initial_value), _grid(b, op.source), op.reduction_dim
    scanned = []
    for place, lane in source.items():
        before, step, after = place[:along], place[along], place[along + 1 :]
        if step:
            added = lane if op.inclusive else source[(*before, step - 1, *after)]
            totals[before + after] = _combine(b, op.kind, totals[before + after], added)
        elif op.inclusive:
            totals[before + after] = lane
        scanned.append(totals[before + after])
    return [scanned, list(totals.values())]


@lowers("vector.outerproduct")
def _outer_product(op: vector.OuterProduct, b: Lowering) -> list[Lanes]:
    lanes = [_combine(b, "mul", x, y) for x in b.lanes(op.lhs) for y in b.lanes(op.rhs)]
    return [list(map(partial(_accumulate, b), range(len(lanes)), b.lanes(op.acc), lanes)) if op.acc else lanes]


def _widened(b: Lowering, lane: V, type: Type) -> V:
    if lane.type is type or not isinstance(type, FloatType):
        return b.resize(lane, type, is_signed=True)
    return b.emit("FConvert" if isinstance(lane.type, FloatType) else "ConvertSToF", lane, type=type)


@lowers("vector.contract")
def _contract(op: vector.Contract, b: Lowering) -> list[Lanes]:
    loops = [[each.value for each in map.results] for map in op.maps]
    sizes = dict(zip(loops[0] + loops[1], op.lhs.type.shape + op.rhs.type.shape, strict=True))
    lhs, rhs = (
        {at: _widened(b, lane, b.result_type) for at, lane in _grid(b, each).items()} for each in (op.lhs, op.rhs)
    )
    totals = _grid(b, op.acc)
    for number, point in enumerate(product(*[range(sizes[loop]) for loop in sorted(sizes)])):
        left, right, kept = (tuple(point[loop] for loop in each) for each in loops)
        totals[kept] = _accumulate(b, number, totals[kept], _combine(b, "mul", lhs[left], rhs[right]))
    return [list(totals.values())]


class _Access:
    """Where one lane is in memory, and the conditions on which it is touched."""

    def __init__(self, view: View, position: Index, conditions: Sequence[V]) -> None:
        self.view, self.position, self.conditions = view, position, conditions

    def load(self, b: Lowering, otherwise: V | None) -> V:
        if not self.conditions:
            return self.view.load(b, self.position)
        assert otherwise is not None
        slot = b.variable(otherwise.type)
        b.store(slot, otherwise)
        b.choose(_all(b, self.conditions), lambda: b.store(slot, self.view.load(b, self.position)))
        return b.load(slot)

    def store(self, b: Lowering, lane: V) -> None:
        if self.conditions:
            b.choose(_all(b, self.conditions), lambda: self.view.store(b, self.position, lane))
        else:
            self.view.store(b, self.position, lane)


def _accesses(op: Any, b: Lowering, type: Type) -> list[_Access]:
    view, places = b.view(op.base), _places(b, type)
    masks = [[lane] for lane in b.lanes(op.mask)] if hasattr(op, "mask") else [[]] * len(places)
    is_indexed = isinstance(op, (vector.Gather, vector.Scatter))
    start = view.position(b, b.indices(op.offsets if is_indexed else op.indices))
    positions: list[Index] = []
    stride = view.strides[-1] if view.strides else 1
    if is_indexed:
        steps = [b.resize(lane, b.index_type, is_signed=True) for lane in b.lanes(op.indices)]
        positions = [b.plus(start, b.times(step, stride)) for step in steps]
    elif isinstance(op, (vector.ExpandLoad, vector.CompressStore)):
        for [mask] in masks:
            positions.append(start)
            start = b.plus(start, b.times(b.resize(mask, b.index_type), stride))
    else:
        if len(places[0]) > len(view.strides):
            raise b.refuse("the vector has more dimensions than the memref")
        inner = view.reshaped(start, (), view.strides[len(view.strides) - len(places[0]) :])
        positions = [inner.position(b, place) for place in places]
    return [_Access(view, *pair) for pair in zip(positions, masks, strict=True)]


@lowers("vector.load", "vector.maskedload", "vector.gather", "vector.expandload")
def _load(op: Any, b: Lowering) -> list[Lanes]:
    accesses, others = _accesses(op, b, op.result.type), b.lanes(op.pass_thru) if hasattr(op, "mask") else None
    return [[access.load(b, others[at] if others else None) for at, access in enumerate(accesses)]]


@lowers("vector.store", "vector.maskedstore", "vector.scatter", "vector.compressstore")
def _store(op: Any, b: Lowering) -> None:
    for access, lane in zip(_accesses(op, b, op.value_to_store.type), b.lanes(op.value_to_store), strict=True):
        access.store(b, lane)


def _transfers(op: vector.TransferRead | vector.TransferWrite, b: Lowering) -> list[_Access]:
    view, starts = b.view(op.base), b.indices(op.indices)
    # The dimension of the memref along which each dimension of the vector runs, unless it is a broadcast.
    along = {at: each.value for at, each in enumerate(op.permutation_map.results) if each.kind == DIM}
    masks = _grid(b, mask) if (mask := _mask(op)) else {}
    accesses = []
    for place in _places(b, op.vector.type):
        indices, conditions = list(starts), []
        for at, dimension in along.items():
            index = indices[dimension] = b.plus(starts[dimension], place[at])
            if not op.in_bounds[at]:
                # Unsigned, so that an index before the start is out of bounds too.
                conditions.append(b.test("ULessThan", b.index_value(index), b.index_value(view.sizes[dimension])))
        if masks:
            key = tuple(place[at] for at in sorted(along, key=along.__getitem__))
            conditions.append(masks[key] if key else next(iter(masks.values())))
        accesses.append(_Access(view, view.position(b, indices), conditions))
    return accesses


@lowers("vector.transfer_read")
def _transfer_read(op: vector.TransferRead, b: Lowering) -> list[Lanes]:
    return [[access.load(b, b.scalar(op.padding)) for access in _transfers(op, b)]]


@lowers("vector.transfer_write")
def _transfer_write(op: vector.TransferWrite, b: Lowering) -> None:
    for access, lane in zip(_transfers(op, b), b.lanes(op.vector), strict=True):
        access.store(b, lane)
