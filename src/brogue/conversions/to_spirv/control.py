"""scf, cf and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import or_
from typing import Final

from brogue.conversions.to_spirv.indices import Index
from brogue.conversions.to_spirv.lowering import Lanes, Lowered, VulkanLowering
from brogue.conversions.to_spirv.rules import RULES
from brogue.dialects import cf, func, memref, scf, spirv, ub
from brogue.dialects.spirv import make, structured
from brogue.interfaces.index_lists import mix
from brogue.ir.attributes import UNIT
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, BaseMemRefType

BARRIER: Final = "kernel.barrier"
_DONE: Final = -1


def _variables_for(lowering: VulkanLowering, types: Sequence[Type]) -> list[Lanes]:
    """A variable for each lane: values leave SPIR-V's structured regions through memory."""
    return [[make.variable(lowering.scalar_type(type)) for _ in range(lowering.lane_count(type))] for type in types]


def _read(variables: Sequence[Lanes]) -> tuple[Lanes, ...]:
    return tuple([spirv.Load(variable).result for variable in lanes] for lanes in variables)


def _write(variables: Sequence[Lanes], values: Sequence[Lowered]) -> None:
    for places, lanes in zip(variables, values, strict=True):
        assert isinstance(lanes, list)
        for place, lane in zip(places, lanes, strict=True):
            spirv.Store(place, lane)


def _yield_into(lowering: VulkanLowering, results: list[Lanes], region: Region) -> None:
    if not region.is_empty:
        _write(results, lowering.lower_block(region.entry))


@RULES.lower("scf.if")
def _if(op: scf.If, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    results = _variables_for(lowering, op.result_types)
    structured.choose(
        lowering.scalar(op.condition), *[partial(_yield_into, lowering, results, region) for region in op.regions]
    )
    return _read(results)


@RULES.lower("scf.index_switch")
def _switch(op: scf.IndexSwitch, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    results = _variables_for(lowering, op.result_types)
    matches = [spirv.IEqual(lowering.scalar(op.arg), lowering.index_value(case)).result for case in op.cases]
    matched = reduce(or_, matches, make.constant(0, I1))
    regions = [*op.case_regions, op.default_region]
    for condition, region in zip([*matches, spirv.LogicalNot(matched).result], regions, strict=True):
        structured.choose(condition, partial(_yield_into, lowering, results, region))
    return _read(results)


def _carried(lowering: VulkanLowering, values: Sequence[Value]) -> list[Lanes]:
    variables = _variables_for(lowering, [value.type for value in values])
    _write(variables, [lowering.lanes(value) for value in values])
    return variables


@RULES.lower("scf.for")
def _for(op: scf.For, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    carried = _carried(lowering, op.init_args)
    bounds = [lowering.scalar(each) for each in (op.lower_bound, op.upper_bound, op.step)]
    if bounds[0].type is I1:
        raise lowering.refuse("it counts in 'i1'")
    structured.count(
        bounds, lambda at: _write(carried, lowering.lower_block(op.body, [[at], *_read(carried)])), not op.is_unsigned
    )
    return _read(carried)


@RULES.lower("scf.while")
def _while(op: scf.While, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    carried, results = _carried(lowering, op.inits), _variables_for(lowering, op.result_types)

    def goes_on() -> Value:
        _write(results, lowering.lower_block(op.before.entry, _read(carried))[1:])
        return lowering.scalar(op.condition_op.condition)

    structured.loop(goes_on, lambda: _write(carried, lowering.lower_block(op.after.entry, _read(results))))
    return _read(results)


def nest(
    lowering: VulkanLowering,
    bounds: Sequence[Sequence[Index]],
    body: Callable[[list[Value]], object],
    outer: Sequence[Value] = (),
) -> None:
    """A loop for each start, end and step."""
    if bounds:
        structured.count(
            [lowering.index_value(each) for each in bounds[0]],
            lambda at: nest(lowering, bounds[1:], body, [*outer, at]),
        )
    else:
        body(list(outer))


@RULES.lower("scf.parallel")
def _parallel(op: scf.Parallel, lowering: VulkanLowering) -> tuple[Lanes, ...]:
    totals = _carried(lowering, op.init_values)

    def body(indices: list[Value]) -> None:
        parts = lowering.lower_block(op.body, [[at] for at in indices])
        for total, part, region in zip(totals, parts, op.body.terminator.regions, strict=True):
            _write([total], lowering.lower_block(region.entry, [*_read([total]), part]))

    nest(lowering, list(zip(*map(lowering.indices, (op.lower_bounds, op.upper_bounds, op.steps)), strict=True)), body)
    return _read(totals)


@RULES.lower("scf.forall")
def _forall(op: scf.Forall, lowering: VulkanLowering) -> None:
    lists = (
        mix(op.static_lower_bounds, op.dynamic_lower_bounds),
        mix(op.static_upper_bounds, op.dynamic_upper_bounds),
        mix(op.static_steps, op.dynamic_steps),
    )
    nest(
        lowering,
        list(zip(*map(lowering.indices, lists), strict=True)),
        lambda indices: lowering.lower_block(op.body, [[at] for at in indices]),
    )


@RULES.lower("scf.execute_region", "memref.alloca_scope")
def _scope(op: scf.ExecuteRegion | memref.AllocaScope, lowering: VulkanLowering) -> tuple[Lowered, ...]:
    return tuple(inline_region(lowering, op.regions[0], (), op.result_types))


def barrier() -> None:
    """For the workgroup, its memory and the buffers."""
    semantics = frozenset(("AcquireRelease", "WorkgroupMemory", "UniformMemory"))
    spirv.ControlBarrier(execution_scope="Workgroup", memory_scope="Workgroup", memory_semantics=semantics)


@RULES.lower("func.call")
def _call(op: func.Call, lowering: VulkanLowering) -> tuple[Lowered, ...]:
    """Calls are inlined, since a SPIR-V function cannot take a buffer."""
    callee = lowering.symbols.lookup(op, op.callee)
    assert isinstance(callee, func.Func)
    if callee.get_attribute(BARRIER) is UNIT:
        if op.operands or op.results:
            raise lowering.refuse(f"a function marked '{BARRIER}' takes and returns nothing")
        barrier()
        return ()
    if callee.body.is_empty:
        raise lowering.refuse(f"'{callee.sym_name}' has no body")
    if callee in lowering.callers:
        raise lowering.refuse(f"'{callee.sym_name}' is recursive")
    lowering.callers.append(callee)
    results = inline_region(lowering, callee.body, [lowering.get(value) for value in op.operands], op.result_types)
    lowering.callers.pop()
    return tuple(results)


def inline_region(
    lowering: VulkanLowering, region: Region, arguments: Sequence[Lowered], types: Sequence[Type]
) -> Sequence[Lowered]:
    if len(region) == 1 and not isinstance(region.entry.terminator, ub.Unreachable):
        return lowering.lower_block(region.entry, arguments)
    return _Graph(lowering, region, types).lower(arguments)


class _Graph:
    """Blocks that branch freely, which SPIR-V forbids. They become one loop that runs whichever block is due."""

    def __init__(self, lowering: VulkanLowering, region: Region, types: Sequence[Type]) -> None:
        self.lowering = lowering
        self.blocks = [region.entry]
        for block in self.blocks:  # those that can be reached, each after those that dominate it
            self.blocks += [each for each in dict.fromkeys(block.successors) if each not in self.blocks]
        self.due = make.variable(I32)
        self.results = _variables_for(lowering, types)
        self.arguments = {block: _variables_for(lowering, block.argument_types) for block in self.blocks[1:]}
        self.saved: dict[Value, Lanes] = {}

    def lower(self, arguments: Sequence[Lowered]) -> tuple[Lanes, ...]:
        lowering = self.lowering
        lowering.lower_block(self.blocks[0], arguments)
        self._leave(self.blocks[0])

        def run_due_blocks() -> None:
            for number, block in enumerate(self.blocks[1:], 1):
                structured.choose(spirv.IEqual(spirv.Load(self.due), number).result, partial(self._run, block))

        structured.loop(lambda: spirv.INotEqual(spirv.Load(self.due), _DONE).result, run_due_blocks)
        return _read(self.results)

    def _run(self, block: Block) -> None:
        lowering = self.lowering
        needed = dict.fromkeys(value for top in block for op in top.walk() for value in op.operands)
        for value in needed:
            if value in self.saved:
                lowering.bind(value, *_read([self.saved[value]]))
        lowering.lower_block(block, _read(self.arguments[block]))
        for value in [*block.arguments, *[result for op in block for result in op.results]]:
            if any(not _is_inside(user, block) for user in value.users):
                if isinstance(value.type, BaseMemRefType):
                    raise lowering.refuse("a memref that several blocks use must be made in the first block")
                [self.saved[value]] = _carried(lowering, [value])
        self._leave(block)

    def _leave(self, block: Block) -> None:
        lowering, op = self.lowering, block.terminator
        if isinstance(op, cf.Branch):
            self._go(op.dest, op.dest_operands)
        elif isinstance(op, cf.CondBranch):
            ways = (
                partial(self._go, op.true_dest, op.true_operands),
                partial(self._go, op.false_dest, op.false_operands),
            )
            structured.choose(lowering.scalar(op.condition), *ways)
        elif isinstance(op, cf.Switch):
            self._go(op.default_dest, op.default_operands)
            flag = lowering.scalar(op.flag)
            for case, dest, operands in reversed(op.cases):
                matches = make.test("LogicalEqual" if flag.type is I1 else "IEqual", flag, case)
                structured.choose(matches, partial(self._go, dest, operands))
        elif op.successors:
            raise lowering.unsupported(op)
        else:
            if not isinstance(op, ub.Unreachable):
                _write(self.results, [lowering.lanes(value) for value in op.operands])
            spirv.Store(self.due, make.constant(_DONE, I32))

    def _go(self, block: Block, operands: Sequence[Value]) -> None:
        _write(self.arguments[block], [self.lowering.lanes(value) for value in operands])
        spirv.Store(self.due, make.constant(self.blocks.index(block), I32))


def _is_inside(op: Operation | None, block: Block) -> bool:
    while op is not None and op.parent_block is not block:
        op = op.parent_op
    return op is not None
