"""Lowers structured control flow to blocks and branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, Final

from brogue.dialects import arith, cf, scf
from brogue.interfaces.index_lists import Index
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Attribute
from brogue.ir.types import I64, INDEX
from brogue.passes import define_pass
from brogue.rewrite import Rewriter, fold
from brogue.rewrite.stack import STACK_ALLOCATIONS

Values = Sequence[Value[Any]]

_STACK_OPS: Final = (*STACK_ALLOCATIONS, "memref.alloca_scope")


@define_pass("convert-scf-to-cf", title="SCFToControlFlowPass")
def convert_scf_to_cf(root: Operation) -> bool:
    """Replace the ops of scf with branches of cf."""
    inside = [op for op in root.walk(post_order=True) if op is not root]
    ops = [op for op in inside if type(op) in _LOWERINGS]
    for op in ops:
        if isinstance(op, scf.Forall) and op.outputs:
            raise op.error("failed to legalize operation 'scf.forall' that was explicitly marked illegal", named=False)
    if ops and any(op._spec.name in _STACK_OPS for op in inside):
        import_module("brogue.conversions.scf_stack").free_stack_explicitly(inside, set(ops))  # it loads `llvm`
    # Outer ops go first, and later ones before earlier ones, so that no op moves more than once for each level.
    for op in reversed(ops):
        _lower(op)
    return bool(ops)


def _lower(op: Operation) -> None:
    _LOWERINGS[type(op)](op, Rewriter(op))


def _split_around(op: Operation, rewriter: Rewriter) -> Block:
    """Start a new block at `op`. The rewriter is left at the end of the old one."""
    block = op.parent_block
    assert block is not None
    rest = block.split_before(op)
    rewriter.point_at_end(block)
    return rest


def _hoist(region: Region, before: Block) -> None:
    assert before.parent_region is not None
    before.parent_region.take_blocks(region, before)


def _replace_terminator(last: Operation, new: Operation, rewriter: Rewriter) -> None:
    with rewriter.point_before(last):
        rewriter.replace(last, new)


def _hoist_branch(region: Region, join: Block, rewriter: Rewriter) -> Block:
    """Move a region's blocks before `join`, to which they now jump in place of yielding; returns the first."""
    entry = region.entry
    for block in region:
        if isinstance(block.last_op, scf.Yield):
            _replace_terminator(block.last_op, cf.Branch(join, block.last_op.operands), rewriter)
    _hoist(region, join)
    return entry


def _results_as_arguments(op: Operation, join: Block) -> Values:
    return [join.add_argument(type, op.location) for type in op.result_types]


def _loop_hints(op: Operation) -> dict[str, Attribute]:
    """LLVM's attributes on a loop belong on the branch that closes it."""
    return {name: value for name, value in op.attributes.items() if str(value).startswith(("#llvm.", "#llvm<"))}


def _lower_for(op: scf.For, rewriter: Rewriter) -> None:
    rest = _split_around(op, rewriter)
    header, last = op.body, op.body.terminator
    counter, *carried = header.arguments
    body = header.split_before(header.first_op)
    rewriter.insert(cf.Branch(header, [op.lower_bound, *op.init_args]))
    stepped = arith.AddI(counter, op.step).result
    _replace_terminator(last, cf.Branch(header, [stepped, *last.operands], attributes=_loop_hints(op)), rewriter)
    rewriter.point_at_end(header)
    within: Value[Any] = arith.CmpI("ult" if op.is_unsigned else "slt", counter, op.upper_bound).result
    rewriter.insert(cf.CondBranch(within, body, rest))
    _hoist(op.region, rest)
    rewriter.replace(op, carried)


def _lower_while(op: scf.While, rewriter: Rewriter) -> None:
    rest = _split_around(op, rewriter)
    before, after, test = op.before.entry, op.after.entry, op.condition_op
    last, results = after.terminator, test.args
    rewriter.insert(cf.Branch(before, op.inits))
    _hoist(op.before, rest)
    if len(after) == 1 and last.operands == after.arguments:
        branch = cf.CondBranch(test.condition, before, rest, results, attributes=_loop_hints(op))
    else:
        branch = cf.CondBranch(test.condition, after, rest, results)
        _replace_terminator(last, cf.Branch(before, last.operands, attributes=_loop_hints(op)), rewriter)
        _hoist(op.after, rest)
    _replace_terminator(test, branch, rewriter)
    rewriter.replace(op, results)


def _lower_if(op: scf.If, rewriter: Rewriter) -> None:
    while fold(op) is not None:  # takes a negation off the condition
        pass
    join = rest = _split_around(op, rewriter)
    if op.results:
        assert rest.parent_region is not None
        join = rest.parent_region.insert(Block(), rest)
        join.append(cf.Branch(rest, location=op.location))
    then = _hoist_branch(op.then_region, join, rewriter)
    otherwise = join if op.else_region.is_empty else _hoist_branch(op.else_region, join, rewriter)
    rewriter.insert(cf.CondBranch(op.condition, then, otherwise))
    rewriter.replace(op, _results_as_arguments(op, join))


def _lower_execute_region(op: scf.ExecuteRegion, rewriter: Rewriter) -> None:
    rest = _split_around(op, rewriter)
    rewriter.insert(cf.Branch(_hoist_branch(op.region, rest, rewriter)))
    rewriter.replace(op, _results_as_arguments(op, rest))


def _lower_index_switch(op: scf.IndexSwitch, rewriter: Rewriter) -> None:
    rest = _split_around(op, rewriter)
    entries = [_hoist_branch(region, rest, rewriter) for region in op.case_regions]
    default = _hoist_branch(op.default_region, rest, rewriter)
    # MLIR compares 32 bits, and so confuses indices that differ only above them.
    flag: Value[Any] = arith.IndexCast(op.arg, result_types=[I64]).result
    cases = [(number, entry, ()) for number, entry in zip(op.cases, entries, strict=True)]
    rewriter.insert(cf.Switch.build(flag, default, (), cases))
    rewriter.replace(op, _results_as_arguments(op, rest))


def _lower_as_nest(op: scf.Parallel | scf.Forall, rewriter: Rewriter) -> None:
    """Make a sequential loop of each dimension, and lower those."""

    def as_value(bound: Index) -> Value[Any]:
        return rewriter.insert(arith.constant(bound, INDEX)).result if isinstance(bound, int) else bound

    columns = [[as_value(bound) for bound in column] for column in zip(*op.loop_ranges(), strict=True)]
    carried: Values = op.init_values if isinstance(op, scf.Parallel) else ()
    loops: list[scf.For] = []
    anchor: Operation = op
    for lower, upper, step in zip(*columns, strict=True):
        loop = rewriter.insert(scf.For.build(lower, upper, step, carried, location=op.location))
        if loops:
            anchor.set_operands(loop.results)
        loops.append(loop)
        carried = loop.carried_arguments()
        anchor = loop.body.append(scf.Yield(location=op.location)) if carried else loop.body.terminator
        rewriter.point_before(anchor)
    last = op.body.terminator
    closing = last.previous_op
    rewriter.inline_block(op.body, anchor, [loop.induction_variable for loop in loops])
    if carried:
        returns = [region.entry.terminator for region in last.regions]
        for region, total, part in zip(last.regions, carried, last.operands, strict=True):
            rewriter.inline_block(region.entry, anchor, [total, part])
        anchor.set_operands([each.operands[0] for each in returns])
        for each in returns:
            each.erase()
    if closing is not None and closing.name == "llvm.intr.stackrestore":
        closing.move_before(anchor)  # the reductions are inside the scope too
    last.erase()
    rewriter.replace(op, loops[0].results if loops else ())
    for loop in loops:
        _lower(loop)


_LOWERINGS: dict[type, Callable[[Any, Rewriter], None]] = {
    scf.For: _lower_for,
    scf.While: _lower_while,
    scf.If: _lower_if,
    scf.ExecuteRegion: _lower_execute_region,
    scf.IndexSwitch: _lower_index_switch,
    scf.Parallel: _lower_as_nest,
    scf.Forall: _lower_as_nest,
}
