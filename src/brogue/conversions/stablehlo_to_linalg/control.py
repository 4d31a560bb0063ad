"""Loops, branches, tuples and tokens, and the collectives, which have nothing to do on one device."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from brogue.conversions.stablehlo_to_linalg.elements import holds, is_unsigned, number, storage_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import (
    Lowered,
    TensorLowering,
    as_tensor,
    element_of,
    leaves,
    lowers,
    regrouped,
)
from brogue.conversions.stablehlo_to_linalg.movement import broadcast, cut, index_of, known_integers, paste, reshape
from brogue.conversions.tensor_loops.loops import Index, V, count_up, replaced
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, chlo, scf, stablehlo
from brogue.ir.core import Operation, Region
from brogue.ir.elements import DenseElementsAttr
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


def _counter_and_bound(op: stablehlo.While) -> tuple[int, V] | None:
    """If the loop counts up by one to a bound that stays the same: which operand counts, and that bound."""
    *others, test, end = [None, *op.cond.entry.ops]
    if not isinstance(test, stablehlo.Compare) or test.comparison_direction != "LT" or test.result not in end.operands:
        return None
    if test.lhs not in op.cond.arguments or not all(isinstance(each, stablehlo.Constant) for each in others[1:]):
        return None
    counter, bound, returned = op.body.arguments[test.lhs.index], test.rhs, op.body.entry.terminator.operands
    step = returned[counter.index].op
    if not isinstance(step, stablehlo.Add) or step.lhs is not counter or known_integers(step.rhs) != [1]:
        return None
    if is_unsigned(element_of(counter)):
        return None
    if bound in op.cond.arguments:
        is_fixed = returned[bound.index] is op.body.arguments[bound.index]
        return (counter.index, op.operands[bound.index]) if is_fixed else None
    return counter.index, bound


@lowers(RULES, stablehlo.While)
def _while(op: stablehlo.While, lowering: TensorLowering) -> tuple[Lowered, ...]:
    """Only the values that change are carried. A loop that counts becomes an `scf.for`."""
    initial, counted = lowering.get_all(op.operands), _counter_and_bound(op)
    returned = op.body.entry.terminator.operands
    changing = [at for at, each in enumerate(op.body.arguments) if returned[at] is not each]
    if counted is not None:
        changing.remove(counted[0])

    def carried(values: Sequence[Lowered]) -> list[V]:
        return leaves([values[at] for at in changing])

    def completed(flat: Sequence[V]) -> list[Lowered]:
        found = dict(zip(changing, regrouped(flat, [op.operand_types[at] for at in changing]), strict=True))
        return [found.get(at, each) for at, each in enumerate(initial)]

    if counted is None:
        loop = scf.While.build(carried(initial))
        with loop.before as values:
            scf.Condition(lowering.inline(op.cond, completed(values))[0], values)
        with loop.after as values:
            scf.Yield(carried(lowering.inline(op.body, completed(values))))
        return tuple(completed(loop.results))

    counter, bound = counted
    if bound.op is not None and bound.parent_block is op.cond.entry:
        lowering.lower_op(bound.op)
    start, stop = initial[counter], lowering.get(bound)
    counting = scf.For.build(index_of(op.operands[counter], lowering), index_of(bound, lowering), 1, carried(initial))
    with counting as (index, *changed):
        initial[counter] = arith.IndexCast.build(index, start.type).result
        results = carried(lowering.inline(op.body, completed(changed)))
        if results:
            scf.Yield(results)
    initial[counter] = arith.MaxSI(start, stop).result
    return tuple(completed(counting.results))


@lowers(RULES, chlo.Scan)
def _scan(op: chlo.Scan, lowering: TensorLowering) -> tuple[Lowered, ...]:
    axis, inputs, count = op.dimension, lowering.tensors(op.inputs), len(op.outputs)
    outputs = [empty(each.type.shape, storage_type(element_of(each))) for each in op.outputs]
    sizes = [each.type.shape[axis] for each in (*inputs, *outputs)]
    size = sizes[0] if sizes else op.scan_dim_size or 0

    def step(done: V, carried: list[V]) -> list[V]:
        def place_in(whole: V) -> tuple[list[Index], list[int]]:
            start: list[Index] = [0] * whole.type.rank
            return replaced(start, axis, at), replaced(whole.type.shape, axis, 1)

        at, types = size - 1 - done if op.is_reverse else done, [each.type for each in op.body.arguments]
        slices = [reshape(cut(each, *place_in(each)), type.shape) for each, type in zip(inputs, types, strict=False)]
        returned = lowering.inline(op.body, regrouped(slices + carried[count:], types))
        for index, whole in enumerate(carried[:count]):
            start, shape = place_in(whole)
            returned[index] = paste(reshape(as_tensor(returned[index]), shape), whole, start)
        return returned

    carried = outputs + lowering.get_all(op.inits)
    return tuple(count_up(0, size, carried, step) if size and carried else carried)


def _choice(op: Operation, lowering: TensorLowering, condition: V, *sides: Callable[[], list[V]]) -> list[V]:
    types = lowering.result_types(op)
    choice = scf.If.build(condition, [type if type.rank else type.element_type for type in types], with_else=True)
    for region, side in zip(choice.regions, sides, strict=True):
        with region:
            results = side()
            if results:
                scf.Yield(results)
    return list(choice.results)


@lowers(RULES, stablehlo.If)
def _if(op: stablehlo.If, lowering: TensorLowering) -> tuple[Lowered, ...]:
    sides = [partial(_inline_flat, region, lowering) for region in op.regions]
    return tuple(regrouped(_choice(op, lowering, lowering.get(op.pred), *sides), op.result_types))


def _inline_flat(region: Region, lowering: TensorLowering) -> list[V]:
    return leaves(lowering.inline(region))


@lowers(RULES, stablehlo.Case)
def _case(op: stablehlo.Case, lowering: TensorLowering) -> tuple[Lowered, ...]:
    """A binary search. It compares without a sign, so any index out of range takes the last branch."""
    index = lowering.get(op.index)

    def search(first: int, end: int) -> list[V]:
        if end - first == 1:
            return _inline_flat(op.branches[first], lowering)
        middle = (first + end) // 2
        halves = partial(search, first, middle), partial(search, middle, end)
        return _choice(op, lowering, holds("ult", index, middle), *halves)

    return tuple(regrouped(search(0, len(op.branches)), op.result_types))


@lowers(RULES, stablehlo.Tuple)
def _tuple(op: stablehlo.Tuple, lowering: TensorLowering) -> Lowered:
    return lowering.get_all(op.operands)


@lowers(RULES, stablehlo.GetTupleElement)
def _tuple_element(op: stablehlo.GetTupleElement, lowering: TensorLowering) -> Lowered:
    return lowering.get(op.operand)[op.index]


@lowers(RULES, stablehlo.CreateToken, stablehlo.AfterAll)
def _token(op: Operation, lowering: TensorLowering) -> Lowered:
    """Effects happen in the order of the program."""
    return []


@lowers(RULES, stablehlo.OptimizationBarrier)
def _barrier(op: Operation, lowering: TensorLowering) -> tuple[Lowered, ...]:
    return tuple(lowering.get_all(op.operands))


@lowers(RULES, stablehlo.AsyncStart)
def _async_start(op: stablehlo.AsyncStart, lowering: TensorLowering) -> Lowered:
    """The work is done at once, and the future is a list of its results."""
    return lowering.inline(op.body, lowering.get_all(op.operands))


@lowers(RULES, stablehlo.AsyncDone)
def _async_done(op: stablehlo.AsyncDone, lowering: TensorLowering) -> tuple[Lowered, ...]:
    return tuple(lowering.get(op.operand))


def _require_one_device(lowering: TensorLowering, devices: Sequence[int] = ()) -> None:
    counts = [lowering.module.get_attribute(f"mhlo.num_{name}") for name in ("replicas", "partitions")]
    if any(device > 0 for device in devices) or any(getattr(count, "value", 1) != 1 for count in counts):
        raise lowering.refuse("it needs several devices")


@lowers(RULES, stablehlo.ReplicaId, stablehlo.PartitionId)
def _identifier(op: Operation, lowering: TensorLowering) -> V:
    _require_one_device(lowering)
    return number(0, element_of(op.result))


@lowers(
    RULES,
    stablehlo.AllGather,
    stablehlo.AllReduce,
    stablehlo.AllToAll,
    stablehlo.CollectiveBroadcast,
    stablehlo.CollectivePermute,
    stablehlo.CollectiveReduce,
    stablehlo.CrossReplicaSum,
    stablehlo.ReduceScatter,
)
def _collective(op: Operation, lowering: TensorLowering) -> tuple[V, ...]:
    is_permutation = isinstance(op, stablehlo.CollectivePermute)
    groups = op.get_attribute("source_target_pairs" if is_permutation else "replica_groups")
    devices = groups.values() if isinstance(groups, DenseElementsAttr) else []
    pairs = list(zip(op.operands, op.results, strict=False))  # a last operand may name the root
    _require_one_device(lowering, [*devices, *(old.type.shape != new.type.shape for old, new in pairs)])
    if is_permutation and not devices:  # nobody sends to this device
        return (broadcast(number(0, element_of(op.result)), op.result.type.shape, []),)
    return tuple(converted(lowering.get(old), element_of(old), element_of(new)) for old, new in pairs)
