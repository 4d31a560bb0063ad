"""Lowers structured control flow to blocks and branches.

Each rule ends the current block with a branch, moves the blocks of the op's regions into the enclosing region, and
starts a new block for what follows the op. Yields become branches, and the op's results become block arguments.
Parallel loops first become nests of `scf.for`, which the driver then lowers in turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import Any, Final

from brogue.dialects import arith, cf, scf
from brogue.ir.access import nested_ops_named
from brogue.ir.builder import building_before
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.operands import as_value
from brogue.ir.term import Attribute
from brogue.ir.types import I64, INDEX
from brogue.passes import define_pass
from brogue.rewrite import ConversionRewriter, RuleSet, Target, convert, fold
from brogue.rewrite.stack import STACK_ALLOCATIONS

Values = Sequence[Value]

RULES: Final = RuleSet(mirror=False)

_LOWERED: Final = (scf.For, scf.While, scf.If, scf.ExecuteRegion, scf.IndexSwitch, scf.Parallel, scf.Forall)
_LOWERED_NAMES: Final = frozenset(each.SPEC.name for each in _LOWERED)
_STACK_OPS: Final = frozenset([*STACK_ALLOCATIONS, "memref.alloca_scope"])


@define_pass("convert-scf-to-cf", title="SCFToControlFlowPass")
def convert_scf_to_cf(root: Operation) -> bool:
    """Replace the ops of scf with branches of cf."""
    found = [op for op in nested_ops_named(root, _LOWERED_NAMES | _STACK_OPS) if op is not root]
    ops = {op for op in found if type(op) in _LOWERED}
    if not ops:
        return False
    if any(op.name in _STACK_OPS for op in found):
        inside = list(root.walk(post_order=True))[:-1]
        import_module("brogue.conversions.scf_stack").free_stack_explicitly(inside, ops)  # it loads `llvm`
    return convert(root, RULES, Target().illegal(*_LOWERED))


def _branch_for(last: Operation, target: Block, values: Values, **keywords: Any) -> None:
    """Replace the terminator of a region's block."""
    with building_before(last):
        cf.Branch(target, values, **keywords)
    last.erase()


def _leading_to(join: Block, region: Region) -> list[Block]:
    """The blocks of a region, which now jump to `join` in place of yielding."""
    for block in region:
        if isinstance(block.last_op, scf.Yield):
            _branch_for(block.last_op, join, block.last_op.operands)
    return region.blocks


def _block_for_results(op: Operation) -> Block:
    block = Block()
    for type in op.result_types:
        block.add_argument(type, op.location)
    return block


def _loop_hints(op: Operation) -> dict[str, Attribute]:
    """LLVM's attributes on a loop belong on the branch that closes it."""
    return {name: value for name, value in op.attributes.items() if str(value).startswith(("#llvm.", "#llvm<"))}


@RULES.on(scf.For)
def _lower_for(op: scf.For, rewriter: ConversionRewriter) -> Values:
    header, last, rest = op.body, op.body.terminator, Block()
    counter, *carried = header.arguments
    body = header.split_before(header.first_op)
    cf.Branch(header, [op.lower_bound, *op.init_args])
    with building_before(last):
        stepped = arith.AddI(counter, op.step).result
    _branch_for(last, header, [stepped, *last.operands], attributes=_loop_hints(op))
    with rewriter.point_at_end(header):
        cf.CondBranch(arith.CmpI("ult" if op.is_unsigned else "slt", counter, op.upper_bound), body, rest)
    rewriter.continue_in(rest, op.region.blocks)
    return carried


@RULES.on(scf.While)
def _lower_while(op: scf.While, rewriter: ConversionRewriter) -> Values:
    before, after, test, rest = op.before.entry, op.after.entry, op.condition_op, Block()
    last, results, blocks = after.terminator, test.args, op.before.blocks
    cf.Branch(before, op.inits)
    with building_before(test):
        if len(after) == 1 and last.operands == after.arguments:
            cf.CondBranch(test.condition, before, rest, results, attributes=_loop_hints(op))
        else:
            cf.CondBranch(test.condition, after, rest, results)
            _branch_for(last, before, last.operands, attributes=_loop_hints(op))
            blocks += op.after.blocks
    test.erase()
    rewriter.continue_in(rest, blocks)
    return results


@RULES.on(scf.If)
def _lower_if(op: scf.If, rewriter: ConversionRewriter) -> Values:
    while fold(op) is not None:  # takes a negation off the condition
        pass
    join = _block_for_results(op)
    then, otherwise = _leading_to(join, op.then_region), _leading_to(join, op.else_region)
    cf.CondBranch(op.condition, then[0], otherwise[0] if otherwise else join)
    rewriter.continue_in(join, then + otherwise)
    if op.results:  # as in MLIR
        rest = Block()
        cf.Branch(rest)
        rewriter.continue_in(rest)
    return join.arguments


@RULES.on(scf.ExecuteRegion)
def _lower_execute_region(op: scf.ExecuteRegion, rewriter: ConversionRewriter) -> Values:
    rest = _block_for_results(op)
    cf.Branch(op.region.entry)
    rewriter.continue_in(rest, _leading_to(rest, op.region))
    return rest.arguments


@RULES.on(scf.IndexSwitch)
def _lower_index_switch(op: scf.IndexSwitch, rewriter: ConversionRewriter) -> Values:
    rest = _block_for_results(op)
    blocks = [block for region in (*op.case_regions, op.default_region) for block in _leading_to(rest, region)]
    # MLIR compares 32 bits, and so confuses indices that differ only above them.
    flag = arith.IndexCast(op.arg, result_types=[I64]).result
    cases = [(number, region.entry, ()) for number, region in zip(op.cases, op.case_regions, strict=True)]
    cf.Switch.build(flag, op.default_region.entry, (), cases)
    rewriter.continue_in(rest, blocks)
    return rest.arguments


@RULES.on(scf.Parallel, scf.Forall)
def _lower_as_nest(op: scf.Parallel | scf.Forall, rewriter: ConversionRewriter) -> Any:
    """Make a sequential loop of each dimension."""
    if isinstance(op, scf.Forall) and op.outputs:
        return rewriter.decline("a loop with shared outputs must be bufferized first")
    columns = [
        [as_value(bound, INDEX, arith.DIALECT) for bound in column] for column in zip(*op.loop_ranges(), strict=True)
    ]
    carried: Values = op.init_values if isinstance(op, scf.Parallel) else ()
    loops: list[scf.For] = []
    anchor: Operation = op
    for lower, upper, step in zip(*columns, strict=True):
        loop = scf.For.build(lower, upper, step, carried)
        if loops:
            anchor.set_operands(loop.results)
        loops.append(loop)
        carried = loop.carried_arguments()
        rewriter.point_at_end(loop.body)
        anchor = scf.Yield() if carried else loop.body.terminator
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
    return loops[0].results if loops else ()
