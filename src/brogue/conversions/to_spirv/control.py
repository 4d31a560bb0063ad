"""scf, cf and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, Final

from brogue.conversions.to_spirv.builder import V
from brogue.conversions.to_spirv.lowering import Lanes, Lowered, Lowering, lowers
from brogue.dialects import cf, func, memref, scf, ub
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import UNIT
from brogue.ir.core import Block, Operation, Region
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, BaseMemRefType

BARRIER: Final = "kernel.barrier"
_DONE: Final = -1


def _yield_into(b: Lowering, results: list[Lanes], region: Region) -> None:
    if not region.is_empty:
        b.write(results, b.inline(region.entry))


@lowers("scf.if")
def _if(op: scf.If, b: Lowering) -> list[Lanes]:
    results = b.variables_for(op.result_types)
    b.choose(b.scalar(op.condition), *[partial(_yield_into, b, results, region) for region in op.regions])
    return b.read(results)


@lowers("scf.index_switch")
def _switch(op: scf.IndexSwitch, b: Lowering) -> list[Lanes]:
    results = b.variables_for(op.result_types)
    matches = [b.test("IEqual", b.scalar(op.arg), b.index_value(case)) for case in op.cases]
    matched = reduce(partial(b.emit, "LogicalOr"), matches, b.constant(0, I1))
    regions = [*op.case_regions, op.default_region]
    for condition, region in zip([*matches, b.emit("LogicalNot", matched)], regions, strict=True):
        b.choose(condition, partial(_yield_into, b, results, region))
    return b.read(results)


def _carried(b: Lowering, values: Sequence[V]) -> list[Lanes]:
    variables = b.variables_for([value.type for value in values])
    b.write(variables, [b.lanes(value) for value in values])
    return variables


@lowers("scf.for")
def _for(op: scf.For, b: Lowering) -> list[Lanes]:
    carried, bounds = _carried(b, op.init_args), [b.scalar(each) for each in (op.lower_bound, op.upper_bound, op.step)]
    if bounds[0].type is I1:
        raise b.refuse("it counts in 'i1'")
    b.count(bounds, lambda at: b.write(carried, b.inline(op.body, [[at], *b.read(carried)])), not op.is_unsigned)
    return b.read(carried)


@lowers("scf.while")
def _while(op: scf.While, b: Lowering) -> list[Lanes]:
    carried, results = _carried(b, op.inits), b.variables_for(op.result_types)

    def goes_on() -> V:
        b.write(results, b.inline(op.before.entry, b.read(carried))[1:])
        return b.scalar(op.condition_op.condition)

    b.loop(goes_on, lambda: b.write(carried, b.inline(op.after.entry, b.read(results))))
    return b.read(results)


def nest(
    b: Lowering, bounds: Sequence[Sequence[Any]], body: Callable[[list[V]], object], outer: Sequence[V] = ()
) -> None:
    """A loop for each start, end and step."""
    if bounds:
        b.count([b.index_value(each) for each in bounds[0]], lambda at: nest(b, bounds[1:], body, [*outer, at]))
    else:
        body(list(outer))


@lowers("scf.parallel")
def _parallel(op: scf.Parallel, b: Lowering) -> list[Lanes]:
    totals = _carried(b, op.init_values)

    def body(indices: list[V]) -> None:
        parts = b.inline(op.body, [[at] for at in indices])
        for total, part, region in zip(totals, parts, op.body.terminator.regions, strict=True):
            b.write([total], b.inline(region.entry, [*b.read([total]), part]))

    nest(b, list(zip(*map(b.indices, (op.lower_bounds, op.upper_bounds, op.steps)), strict=True)), body)
    return b.read(totals)


@lowers("scf.forall")
def _forall(op: scf.Forall, b: Lowering) -> None:
    lists = (
        mix(op.static_lower_bounds, op.dynamic_lower_bounds),
        mix(op.static_upper_bounds, op.dynamic_upper_bounds),
        mix(op.static_steps, op.dynamic_steps),
    )
    nest(b, list(zip(*map(b.indices, lists), strict=True)), lambda indices: b.inline(op.body, [[at] for at in indices]))


@lowers("scf.execute_region", "memref.alloca_scope")
def _scope(op: scf.ExecuteRegion | memref.AllocaScope, b: Lowering) -> Sequence[Lowered]:
    return inline_region(b, op.regions[0], (), op.result_types)


@lowers("func.call")
def _call(op: func.Call, b: Lowering) -> Sequence[Lowered]:
    """Calls are inlined, since a SPIR-V function cannot take a buffer."""
    callee = b.symbols.lookup(op, op.callee)
    assert isinstance(callee, func.Func)
    if callee.get_attribute(BARRIER) is UNIT:
        if op.operands or op.results:
            raise b.refuse(f"a function marked '{BARRIER}' takes and returns nothing")
        b.barrier()
        return ()
    if callee.body.is_empty:
        raise b.refuse(f"'{callee.sym_name}' has no body")
    if callee in b.callers:
        raise b.refuse(f"'{callee.sym_name}' is recursive")
    b.callers.append(callee)
    results = inline_region(b, callee.body, [b.values[value] for value in op.operands], op.result_types)
    b.callers.pop()
    return results


@lowers("spirv.*")
def _keep(op: Operation, b: Lowering) -> list[Lanes]:
    """A kernel may hold spirv ops on scalars, such as those of subgroups."""
    types = [*op.operand_types, *op.result_types]
    if op.regions or any(b.scalar_type(type) is not type for type in types):
        raise b.refuse("a kernel can hold only those spirv ops that work on scalars")
    copy = b.block.append(op.clone({value: b.scalar(value) for value in op.operands}))
    return [[result] for result in copy.results]


def inline_region(
    b: Lowering, region: Region, arguments: Sequence[Lowered], types: Sequence[Type]
) -> Sequence[Lowered]:
    if len(region) == 1 and not isinstance(region.entry.terminator, ub.Unreachable):
        return b.inline(region.entry, arguments)
    return _Graph(b, region, types).lower(arguments)


class _Graph:
    """Blocks that branch freely, which SPIR-V forbids. They become one loop that runs whichever block is due."""

    def __init__(self, b: Lowering, region: Region, types: Sequence[Type]) -> None:
        self.b = b
        self.blocks = [region.entry]
        for block in self.blocks:  # those that can be reached, each after those that dominate it
            self.blocks += [each for each in dict.fromkeys(block.successors) if each not in self.blocks]
        self.due = b.variable(I32)
        self.results = b.variables_for(types)
        self.arguments = {block: b.variables_for(block.argument_types) for block in self.blocks[1:]}
        self.saved: dict[V, Lanes] = {}

    def lower(self, arguments: Sequence[Lowered]) -> list[Lanes]:
        b = self.b
        b.inline(self.blocks[0], arguments)
        self._leave(self.blocks[0])

        def run_due_blocks() -> None:
            for number, block in enumerate(self.blocks[1:], 1):
                b.choose(b.test("IEqual", b.load(self.due), number), partial(self._run, block))

        b.loop(lambda: b.test("INotEqual", b.load(self.due), _DONE), run_due_blocks)
        return b.read(self.results)

    def _run(self, block: Block) -> None:
        b = self.b
        needed = dict.fromkeys(value for top in block for op in top.walk() for value in op.operands)
        b.values.update({value: b.read([self.saved[value]])[0] for value in needed if value in self.saved})
        b.inline(block, b.read(self.arguments[block]))
        for value in [*block.arguments, *[result for op in block for result in op.results]]:
            if any(not _is_inside(user, block) for user in value.users):
                if isinstance(value.type, BaseMemRefType):
                    raise b.refuse("a memref that several blocks use must be made in the first block")
                [self.saved[value]] = _carried(b, [value])
        self._leave(block)

    def _leave(self, block: Block) -> None:
        b, op = self.b, block.terminator
        if isinstance(op, cf.Branch):
            self._go(op.dest, op.dest_operands)
        elif isinstance(op, cf.CondBranch):
            ways = (
                partial(self._go, op.true_dest, op.true_operands),
                partial(self._go, op.false_dest, op.false_operands),
            )
            b.choose(b.scalar(op.condition), *ways)
        elif isinstance(op, cf.Switch):
            self._go(op.default_dest, op.default_operands)
            flag = b.scalar(op.flag)
            for case, dest, operands in reversed(op.cases):
                matches = b.test("LogicalEqual" if flag.type is I1 else "IEqual", flag, case)
                b.choose(matches, partial(self._go, dest, operands))
        elif op.successors:
            raise op.error("cannot be lowered to SPIR-V")
        else:
            if not isinstance(op, ub.Unreachable):
                b.write(self.results, [b.lanes(value) for value in op.operands])
            b.store(self.due, b.constant(_DONE, I32))

    def _go(self, block: Block, operands: Sequence[V]) -> None:
        self.b.write(self.arguments[block], [self.b.lanes(value) for value in operands])
        self.b.store(self.due, self.b.constant(self.blocks.index(block), I32))


def _is_inside(op: Operation | None, block: Block) -> bool:
    while op is not None and op.parent_block is not block:
        op = op.parent_op
    return op is not None
