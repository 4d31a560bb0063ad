"""`--lower-affine`, whose rules are also the dialect's `lowering`.

Each op becomes its counterpart in `scf`, `memref` or `vector`, with the results of its maps computed by `arith`. The
pass folds each op first, with the constants that were its operands in the input. It lowers loops and conditionals
before the other ops, so that their maps can still be composed with the `affine.apply` ops that give their operands.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from typing import Final

from brogue.conversions.affine_indices import (
    expand,
    expand_all,
    expand_max,
    expand_min,
    join_digits,
    number,
    split_index,
)
from brogue.dialects import affine, arith, memref, scf, vector
from brogue.dialects.affine.dma import Place
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import FloatType, IntegerType
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, RuleSet, Target, constant_of, convert, fold
from brogue.rewrite.casts import make_cast

Values = Sequence[Value]

RULES: Final = RuleSet(mirror=False)

_TARGETS: Final = ("arith", "memref", "scf", "vector")
_FLOAT_REDUCTIONS: Final = {
    "addf": (arith.AddF, 0.0),
    "mulf": (arith.MulF, 1.0),
    "maximumf": (arith.MaximumF, -inf),
    "minimumf": (arith.MinimumF, inf),
}
# The op, and its identity given the value of the sign bit.
_INTEGER_REDUCTIONS: Final[dict[str, tuple[Callable[..., Operation], Callable[[int], int]]]] = {
    "addi": (arith.AddI, lambda sign: 0),
    "muli": (arith.MulI, lambda sign: 1),
    "andi": (arith.AndI, lambda sign: -1),
    "ori": (arith.OrI, lambda sign: 0),
    "maxs": (arith.MaxSI, lambda sign: -sign),
    "mins": (arith.MinSI, lambda sign: sign - 1),
    "maxu": (arith.MaxUI, lambda sign: 0),
    "minu": (arith.MinUI, lambda sign: -1),
}


@define_pass("lower-affine", title="LowerAffinePass")
def lower_affine(root: Operation) -> None:
    """Replace the ops of affine with those of arith, scf, memref and vector."""
    constants = {
        op: [constant_of(value) for value in op.operands] for op in root.walk() if op.spec.dialect_name not in _TARGETS
    }
    folding = RuleSet(mirror=False)

    @folding.on()
    def use_fold(op: Operation, rewriter: Rewriter) -> Values | None:
        if op.spec.is_constant or op not in constants:
            return None
        known = dict(zip(op.operands, constants.pop(op), strict=True))
        while (folded := fold(op, [known.get(value) for value in op.operands])) == []:
            pass  # it changed in place
        return rewriter.materialize(op, folded)

    control = Target().legal().illegal(affine.For, affine.Parallel, affine.If, affine.Yield)
    convert(root, folding + RULES, control)
    convert(root, folding + RULES, Target().legal(*_TARGETS).illegal("affine"))


@RULES.on(affine.Apply)
def _lower_apply(op: affine.Apply, rewriter: Rewriter) -> Values:
    return expand_all(op.applied, op)


@RULES.on(affine.Min, affine.Max)
def _lower_extreme(op: affine.Min | affine.Max, rewriter: Rewriter) -> Value:
    return (expand_min if isinstance(op, affine.Min) else expand_max)(op.applied, op)


RULES.on(affine.DelinearizeIndex)(lambda op, rewriter: split_index(op))
RULES.on(affine.LinearizeIndex)(lambda op, rewriter: join_digits(op))


@RULES.on(affine.Load)
def _lower_load(op: affine.Load, rewriter: Rewriter) -> Operation:
    return memref.Load(op.memref, expand_all(op.subscripts, op))


@RULES.on(affine.Store)
def _lower_store(op: affine.Store, rewriter: Rewriter) -> Operation:
    return memref.Store(op.value, op.memref, expand_all(op.subscripts, op))


@RULES.on(affine.VectorLoad)
def _lower_vector_load(op: affine.VectorLoad, rewriter: Rewriter) -> Operation:
    return vector.Load(op.memref, expand_all(op.subscripts, op), result_types=op.result_types)


@RULES.on(affine.VectorStore)
def _lower_vector_store(op: affine.VectorStore, rewriter: Rewriter) -> Operation:
    return vector.Store(op.value, op.memref, expand_all(op.subscripts, op))


@RULES.on(affine.Prefetch)
def _lower_prefetch(op: affine.Prefetch, rewriter: Rewriter) -> Operation:
    return memref.Prefetch(op.memref, expand_all(op.subscripts, op), op.is_write, op.locality_hint, op.is_data_cache)


def _expand_place(place: Place, op: Operation) -> list[Value]:
    return [place.memref, *expand_all(place.subscripts, op)]


@RULES.on(affine.DmaStart)
def _lower_dma_start(op: affine.DmaStart, rewriter: Rewriter) -> Operation:
    source, target, tag = (_expand_place(place, op) for place in op.places)
    count, *strides = op.amounts
    return memref.DmaStart([*source, *target, count, *tag, *strides])


@RULES.on(affine.DmaWait)
def _lower_dma_wait(op: affine.DmaWait, rewriter: Rewriter) -> Operation:
    tag, *indices = _expand_place(op.tag, op)
    return memref.DmaWait(tag, indices, op.operands[-1])


@RULES.on(affine.Yield)
def _lower_yield(op: affine.Yield, rewriter: Rewriter) -> Operation:
    return scf.Yield(op.operands)


def _with_regions_of(op: Operation, new: Operation, rewriter: Rewriter) -> Operation:
    for source, target in zip(op.regions, new.regions, strict=True):
        rewriter.inline_region(source, target)
    return new


@RULES.on(affine.For)
def _lower_for(op: affine.For, rewriter: Rewriter) -> Operation:
    lower, upper = expand_max(op.lower, op), expand_min(op.upper, op)
    loop = scf.For(lower, upper, number(op.step), op.inits, result_types=op.result_types)
    return _with_regions_of(op, loop, rewriter)


@RULES.on(affine.If)
def _lower_if(op: affine.If, rewriter: Rewriter) -> Operation:
    zero, inputs = number(0), op.applied_maps()[0]
    holds: Operation | None = None
    for expr, is_equality in zip(op.condition.constraints, op.condition.equalities, strict=True):
        test = arith.CmpI("eq" if is_equality else "sge", expand(expr, inputs, op), zero)
        holds = test if holds is None else arith.AndI(holds, test)
    assert holds is not None
    return _with_regions_of(op, scf.If(holds, result_types=op.result_types), rewriter)


def _as_type(value: Value, type: Type, rewriter: Rewriter) -> Value:
    """Signed and unsigned integers are reduced as signless ones, which are all that `arith` takes."""
    return value if value.type is type else rewriter.insert(make_cast([value], [type])).result


def _identity(op: affine.Parallel, kind: str, type: Type) -> Value:
    if kind in _FLOAT_REDUCTIONS and isinstance(type, FloatType):
        return arith.constant(_FLOAT_REDUCTIONS[kind][1], type).result
    if kind in _INTEGER_REDUCTIONS and isinstance(type, IntegerType):
        return arith.constant(_INTEGER_REDUCTIONS[kind][1](1 << (type.width - 1)), IntegerType(type.width)).result
    raise op.error(f"cannot be lowered: the reduction '{kind}' has no identity")


def _combiner(kind: str, type: Type, rewriter: Rewriter) -> Region:
    block = Block([type, type])
    combine = (_FLOAT_REDUCTIONS.get(kind) or _INTEGER_REDUCTIONS[kind])[0]
    with rewriter.point_at_end(block):
        scf.ReduceReturn(combine(block.arguments[0], block.arguments[1]))
    return Region([block])


@RULES.on(affine.Parallel)
def _lower_parallel(op: affine.Parallel, rewriter: Rewriter) -> Values:
    bounds = [(expand_max(lower, op), expand_min(upper, op)) for lower, upper in zip(op.lowers, op.uppers, strict=True)]
    if not bounds:  # it runs once, and `scf.parallel` needs a counter
        bounds.append((number(0), number(1)))
        op.body.add_argument(bounds[0][0].type)
    steps = [number(step) for step in op.steps or [1]]
    inits = [_identity(op, kind, type) for kind, type in zip(op.reductions, op.result_types, strict=True)]
    types = [init.type for init in inits]
    last = op.body.terminator
    with rewriter.point_before(last):
        parts = [_as_type(value, type, rewriter) for value, type in zip(last.operands, types, strict=True)]
        combiners = [_combiner(kind, type, rewriter) for kind, type in zip(op.reductions, types, strict=True)]
        scf.Reduce(parts, regions=combiners)
    rewriter.erase(last)
    loop = scf.Parallel([pair[0] for pair in bounds], [pair[1] for pair in bounds], steps, inits, result_types=types)
    _with_regions_of(op, loop, rewriter)
    return [_as_type(value, type, rewriter) for value, type in zip(loop.results, op.result_types, strict=True)]
