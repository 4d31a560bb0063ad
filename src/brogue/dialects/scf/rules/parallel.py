"""Rules for `scf.parallel` and `scf.forall`."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.scf.parallel import Forall, Parallel
from brogue.dialects.scf.rules.bodies import Values, inline_body, keep_stack_scope, recast, sharpen_argument, vague_cast
from brogue.dialects.scf.trip_counts import trip_count
from brogue.interfaces.index_lists import Index, with_constants
from brogue.interfaces.loops import ParallelCombiningLike
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.types import INDEX
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.region_flow import erase_operands, erase_results, with_result_types

RULES = RuleSet(mirror=False)


def _as_value(index: Index, rewriter: Rewriter) -> Value:
    return rewriter.insert(arith.constant(index, INDEX)).result if isinstance(index, int) else index


def _trip_counts(op: Parallel | Forall) -> list[int | None]:
    return [trip_count(*bounds) for bounds in op.loop_ranges()]


def _drop_single_counters(op: Parallel | Forall, counts: list[int | None], rewriter: Rewriter) -> None:
    """Put its lower bound in place of each counter that takes one value."""
    for count, counter, bounds in zip(counts, op.induction_variables(), op.loop_ranges(), strict=True):
        if count == 1:
            rewriter.replace_uses(counter, _as_value(bounds[0], rewriter))
            op.body.erase_argument(counter.index)


@RULES.on(Parallel)
def remove_trivial_parallel_dimensions(op: Parallel, rewriter: Rewriter) -> Values | bool:
    counts = _trip_counts(op)
    if 0 in counts:
        return op.init_values
    if 1 not in counts:
        return False
    _drop_single_counters(op, counts, rewriter)
    kept = [bounds for bounds, count in zip(op.loop_ranges(), counts, strict=True) if count != 1]
    if kept:
        op.lower_bounds, op.upper_bounds, op.steps = zip(*kept, strict=True)
        rewriter.modified(op)
        return True
    keep_stack_scope(op, rewriter)
    reduce = op.body.terminator
    rewriter.inline_block(op.body, op)
    parts = zip(reduce.regions, op.init_values, reduce.operands, strict=True)
    results = [inline_body(region.entry, op, rewriter, [init, value])[0] for region, init, value in parts]
    rewriter.erase(reduce)
    return results


@RULES.on(Parallel)
def merge_nested_parallel(op: Parallel, rewriter: Rewriter) -> Parallel | None:
    inner, counters = op.body.first_op, op.body.arguments
    if not isinstance(inner, Parallel) or len(op.body) != 2 or op.init_values or inner.init_values:
        return None
    if any(value in counters for value in inner.operands):
        return None
    both = rewriter.insert(Parallel.build(*zip(*op.loop_ranges(), *inner.loop_ranges(), strict=True)))
    merged = both.body.arguments
    for counter in counters:
        rewriter.replace_uses(counter, merged[counter.index])
    inline_body(inner.body, both.body.terminator, rewriter, merged[len(counters) :])
    return both


def _writers(op: Forall, shared: Value) -> list[Operation]:
    """The ops that combine parts into a shared output, in order."""
    ops = op.body.terminator.regions[0].entry
    return [each for each in ops if isinstance(each, ParallelCombiningLike) and shared in each.updated_destinations()]


@RULES.on(Forall)
def measure_outputs(op: Forall, rewriter: Rewriter) -> bool:
    """A result has the sizes of the output that it started as."""
    uses = [use for result in op.results for use in result.uses if use.op.name == "tensor.dim"]
    for use in uses:
        rewriter.set_operand(use.op, use.index, op.outputs[use.value.index])
    return bool(uses)


@RULES.on(Forall)
def share_sharper_tensors(op: Forall, rewriter: Rewriter) -> Values | None:
    """An output that is cast to a vaguer type on the way in is shared with the type that it had."""
    casts = {index: cast for index, output in enumerate(op.outputs) if (cast := vague_cast(output))}
    if not casts:
        return None
    op.outputs = [casts[index].operands[0] if index in casts else each for index, each in enumerate(op.outputs)]
    for index, cast in reversed(casts.items()):
        shared = op.carried_arguments()[index]
        writers = _writers(op, shared)
        sharpen_argument(cast, op.body, shared, rewriter)
        vague = op.body.ops[0].result
        for writer in writers:
            rewriter.set_operand(writer, max(use.index for use in vague.uses if use.op is writer), shared)
    results = list(with_result_types(op, [output.type for output in op.outputs], rewriter).results)
    for index, cast in casts.items():
        results[index] = recast(cast, results[index], cast.result.type, rewriter)
    return results


@RULES.on(Forall)
def fold_constant_bounds(op: Forall, rewriter: Rewriter) -> bool:
    ranges = op.loop_ranges()
    folded = [(lower, upper, step) for lower, upper, step in map(with_constants, ranges)]
    if folded == ranges:
        return False
    op.set_ranges(folded)
    rewriter.modified(op)
    return True


@RULES.on(Forall)
def drop_idle_outputs(op: Forall, rewriter: Rewriter) -> bool:
    """An output that is never written, or whose result is never read, need not be shared."""
    triples = zip(op.outputs, op.carried_arguments(), op.results, strict=True)
    idle = [
        (output, shared, result) for output, shared, result in triples if not result.is_used or not _writers(op, shared)
    ]
    if not idle:
        return False
    for output, shared, result in idle:
        for writer in _writers(op, shared):
            rewriter.erase(writer)
        rewriter.replace_uses(shared, output)
        rewriter.replace_uses(result, output)
        op.body.erase_argument(shared.index)
    indices, first = {result.index for _, _, result in idle}, op.destination_indices().start
    erase_operands(op, {first + index for index in indices}, rewriter)
    erase_results(op, indices, rewriter)
    return True


@RULES.on(Forall)
def remove_trivial_forall_dimensions(op: Forall, rewriter: Rewriter) -> Values | bool:
    if op.mapping:
        return False  # each dimension stands for hardware
    counts = _trip_counts(op)
    if 0 in counts:
        return op.outputs
    kept = [bounds for bounds, count in zip(op.loop_ranges(), counts, strict=True) if count != 1]
    if not kept:
        return _run_once(op, rewriter)
    if len(kept) == len(counts):
        return False
    _drop_single_counters(op, counts, rewriter)
    op.set_ranges(kept)
    rewriter.modified(op)
    return True


def _run_once(op: Forall, rewriter: Rewriter) -> Values | bool:
    last, results = op.body.terminator, list(op.outputs)
    writers = last.regions[0].entry.ops
    if any(writer.name != "tensor.parallel_insert_slice" for writer in writers):
        return False
    keep_stack_scope(op, rewriter)
    places = [writer.operands[1].index - op.rank for writer in writers]
    counters = [_as_value(bounds[0], rewriter) for bounds in op.loop_ranges()]
    rewriter.inline_block(op.body, op, [*counters, *results])
    for writer, place in zip(writers, places, strict=True):
        # The sequential insertion has the same operands and properties, and returns its destination.
        spec, (source, _, *indices) = writer.spec.dialect.op("tensor.insert_slice").SPEC, writer.operands
        insert = create_op(spec, [source, results[place], *indices], [results[place].type], writer.properties)
        results[place] = rewriter.insert(insert).result
    rewriter.erase(last)
    return results


@RULES.on(Forall)
def use_single_counter_values(op: Forall, rewriter: Rewriter) -> bool:
    changed = False
    for counter, bounds in zip(op.induction_variables(), op.loop_ranges(), strict=True):
        if counter.is_used and trip_count(*bounds) == 1:
            rewriter.replace_uses(counter, _as_value(bounds[0], rewriter))
            changed = True
    return changed
