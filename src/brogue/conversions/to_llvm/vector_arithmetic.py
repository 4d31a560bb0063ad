"""Products and reductions of vectors."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.by_row import require_llvm_floats
from brogue.conversions.to_llvm.descriptors import Lowered, positions
from brogue.conversions.to_llvm.elementwise import one_to_one
from brogue.conversions.to_llvm.lanes import (
    Gatherer,
    Lane,
    gather_rows,
    gives_rows,
    lanes_of,
    require_fixed,
    row_positions,
)
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.make import NONE, V
from brogue.conversions.to_llvm.types import convert, row_type
from brogue.dialects import llvm, vector
from brogue.dialects.llvm.types import scalar_of, shaped_like
from brogue.ir.term import Type
from brogue.ir.types import I1, FloatType, VectorType, element_type_or_self
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

one_to_one(RULES, "vector", "fma=intr.fmuladd")

# For each kind: the op that combines two values, the intrinsic that reduces a row, and the value that changes nothing.
_INTEGERS: Final[dict[str, tuple[str, str, Any]]] = {
    "add": ("add", "add", lambda width: 0),
    "mul": ("mul", "mul", lambda width: 1),
    "and": ("and", "and", lambda width: -1),
    "or": ("or", "or", lambda width: 0),
    "xor": ("xor", "xor", lambda width: 0),
    "minui": ("intr.umin", "umin", lambda width: -1),
    "maxui": ("intr.umax", "umax", lambda width: 0),
    "minsi": ("intr.smin", "smin", lambda width: (1 << width - 1) - 1),
    "maxsi": ("intr.smax", "smax", lambda width: -1 << width - 1),
}
_FLOATS: Final[dict[str, tuple[str, str, Any]]] = {
    "add": ("fadd", "fadd", lambda width: -0.0),
    "mul": ("fmul", "fmul", lambda width: 1.0),
    "minnumf": ("intr.minnum", "fmin", lambda width: float("nan")),
    "maxnumf": ("intr.maxnum", "fmax", lambda width: float("nan")),
    "minimumf": ("intr.minimum", "fminimum", lambda width: float("inf")),
    "maximumf": ("intr.maximum", "fmaximum", lambda width: float("-inf")),
}


def _is_float(value: V) -> bool:
    return isinstance(scalar_of(value.type), FloatType)


def _entry(kind: str, value: V) -> tuple[str, str, Any]:
    return (_FLOATS if _is_float(value) else _INTEGERS)[kind]


def _combine(kind: str, first: V, second: V) -> V:
    combined: V = make.op_class(_entry(kind, first)[0])(first, second).result
    return combined


def _reduce(kind: str, row: V, total: V | None, mask: V | None, fastmath: frozenset[str] = NONE) -> V:
    _, name, neutral = _entry(kind, row)
    element = row.type.element_type
    if mask is not None:
        row = make.select(mask, row, make.constant(neutral(element.width), row.type))
    flags: dict[str, Any] = {"fastmath": fastmath} if _is_float(row) else {}
    if name in ("fadd", "fmul"):
        start = total or make.constant(neutral(element.width), element)
        if name == "fadd" and total is None and mask is not None:  # the sum of no lanes is 0, not -0
            start = make.select(make.intrinsic("vector.reduce.or", mask, type=I1), start, make.constant(0.0, element))
        return make.intrinsic(f"vector.reduce.{name}", start, row, **flags)
    reduced = make.intrinsic(f"vector.reduce.{name}", row, type=element, **flags)
    return reduced if total is None else _combine(kind, total, reduced)


def _accumulate(kind: str, lhs: V, rhs: V, total: V | None, mask: V | None) -> V:
    if total is None:
        return _combine("mul", lhs, rhs)
    if kind == "add" and _is_float(lhs):
        new = make.intrinsic("fmuladd", lhs, rhs, total)
    else:
        new = _combine(kind, _combine("mul", lhs, rhs), total)
    return new if mask is None else make.select(mask, new, total)


@RULES.lower("vector.reduction")
def _reduction(op: vector.Reduction, lowering: LLVMLowering) -> V:
    require_llvm_floats(op)
    total, mask = op.acc and lowering.get(op.acc), lowering.mask and lowering.get(lowering.mask)
    flags = op.fastmath | {"reassoc"} if lowering.options.reassociate_reductions else op.fastmath
    return _reduce(op.kind, lowering.get(op.vector), total, mask, flags)


@RULES.lower("vector.multi_reduction")
@gives_rows
def _multi_reduction(op: vector.MultiReduction, lowering: LLVMLowering) -> Lowered:
    if op.reduces_nothing():
        return lowering.rows(op.source)
    require_llvm_floats(op)
    shape, type, kind = op.source.type.shape, op.dest.type, op.kind
    kept = [at for at in range(len(shape) - 1) if at not in op.reduction_dims]
    rows = lowering.rows(op.source)
    masks = [None] * len(rows) if lowering.mask is None else lowering.rows(lowering.mask)
    across = len(shape) - 1 in op.reduction_dims
    is_vector = isinstance(type, VectorType)
    if across and is_vector:
        require_fixed(op)
    starts = (
        [make.lane(*lane) for lane in lanes_of(lowering, op.acc).values()]
        if across and is_vector
        else lowering.rows(op.acc)
    )
    totals = dict(zip(positions([shape[at] for at in kept]), starts, strict=True))
    for place, row, mask in zip(positions(shape[:-1]), rows, masks, strict=True):
        key = tuple(place[at] for at in kept)
        if across:
            totals[key] = _reduce(kind, row, totals[key], mask)
        else:
            new = _combine(kind, totals[key], row)
            totals[key] = new if mask is None else make.select(mask, new, totals[key])
    found = list(totals.values())
    if not (across and is_vector):
        return found
    width = row_type(type).shape[0]
    return [make.row(row_type(type), found[at : at + width]) for at in range(0, len(found), width)]


@RULES.lower("vector.scan")
@gives_rows
def _scan(op: vector.Scan, lowering: LLVMLowering) -> tuple[list[V], list[V]]:
    require_llvm_floats(op)
    require_fixed(op)
    source, along, gather = lanes_of(lowering, op.source), op.reduction_dim, Gatherer()
    scanned: dict[tuple[int, ...], Lane] = {}
    totals = []
    for places, total in zip(row_positions(op.initial_value.type.shape), lowering.rows(op.initial_value), strict=True):
        previous = None
        for step in range(op.source.type.shape[along]):
            here = [(*place[:along], step, *place[along:]) for place in places]
            current = gather([source[place] for place in here])
            if op.inclusive:
                total = current if previous is None else _combine(op.kind, total, current)
            elif previous is not None:
                total = _combine(op.kind, total, previous)
            previous = current
            scanned.update({place: (total, at) for at, place in enumerate(here)})
        totals.append(total)
    return gather_rows([scanned[place] for place in source], op.dest.type), totals


@RULES.lower("vector.outerproduct")
@gives_rows
def _outer_product(op: vector.OuterProduct, lowering: LLVMLowering) -> list[V]:
    require_llvm_floats(op)
    row, lhs, rhs = row_type(op.result.type), lowering.get(op.lhs), lowering.get(op.rhs)
    if isinstance(op.rhs.type, VectorType):
        pairs = [(make.splat(make.lane(lhs, at), row), rhs) for at in range(op.lhs.type.shape[0])]
    else:
        pairs = [(lhs, make.splat(rhs, row))]
    totals, masks = ([None] * len(pairs) if each is None else lowering.rows(each) for each in (op.acc, lowering.mask))
    return [_accumulate(op.kind, *pair, totals[at], masks[at]) for at, pair in enumerate(pairs)]


def _widened(row: V, element: Type) -> V:
    type = shaped_like(row.type, element)
    if type is row.type or not isinstance(element, FloatType):
        return make.resize(row, type, True)
    return (llvm.FPExt if _is_float(row) else llvm.SIToFP).build(row, type).result


@RULES.lower("vector.contract")
@gives_rows
def _contract(op: vector.Contract, lowering: LLVMLowering) -> list[V]:
    """Each row of the result sums whole rows of products; a scalar result sums along the last loop."""
    require_llvm_floats(op)
    require_fixed(op)
    lhs_loops, rhs_loops, kept = ([each.value for each in map.results] for map in op.maps)
    sizes = dict(zip(lhs_loops + rhs_loops, op.lhs.type.shape + op.rhs.type.shape, strict=True))
    summed = [loop for loop in sorted(sizes) if loop not in kept]
    along = kept[-1] if kept else summed.pop()
    element, gather = convert(element_type_or_self(op.acc.type)), Gatherer()
    operands = [(lanes_of(lowering, op.lhs), lhs_loops), (lanes_of(lowering, op.rhs), rhs_loops)]
    if lowering.mask is not None:
        operands.append((lanes_of(lowering, lowering.mask), sorted(sizes)))
    is_scalar = not isinstance(op.acc.type, VectorType)
    totals = []
    for place, total in zip(positions([sizes[loop] for loop in kept[:-1]]), lowering.rows(op.acc), strict=True):
        if not kept and not is_scalar:
            total = make.lane(total, 0)
        for step in positions([sizes[loop] for loop in summed]):
            fixed = dict(zip(kept[:-1] + summed, place + step, strict=True))
            rows = [
                gather([lanes[tuple(fixed.get(loop, at) for loop in loops)] for at in range(sizes[along])])
                for lanes, loops in operands
            ]
            lhs, rhs = (_widened(row, element) for row in rows[:2])
            mask = rows[2] if len(rows) > 2 else None
            if kept:
                total = _accumulate(op.kind, lhs, rhs, total, mask)
            else:
                total = _reduce(op.kind, _combine("mul", lhs, rhs), total, mask)
        totals.append(total if kept or is_scalar else make.splat(total, row_type(op.acc.type)))
    return totals
