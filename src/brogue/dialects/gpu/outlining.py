"""`--gpu-kernel-outlining` and `--gpu-launch-sink-index-computations`.

Outlining moves the body of each `gpu.launch` into a kernel of its own `gpu.module`. The values that the body takes
from outside become the kernel's arguments, its ids and sizes become ops, and the symbols that it refers to are copied
beside it. Sinking, which runs before, copies cheap ops into the body so that fewer values need to be passed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from brogue.analysis.symbols import SymbolTable, symbol_name, symbol_references
from brogue.dialects import dlti, gpu
from brogue.dialects.gpu.attributes import AXES
from brogue.dialects.gpu.checks import CONTAINER
from brogue.interfaces.index_lists import constant_index
from brogue.interfaces.symbol_uses import with_contents
from brogue.ir.attributes import UNIT, StringAttr, SymbolRefAttr
from brogue.ir.builder import building_at_start, building_before, located
from brogue.ir.core import Block, Operation, Region, Value, inner_ops
from brogue.ir.traits import CONSTANT_LIKE
from brogue.ir.types import FunctionType
from brogue.passes import define_pass
from brogue.support.diagnostics import Error
from brogue.text.terms import parse_attribute

_CHEAP = ("memref.dim", "arith.select", "arith.cmpi")


def captured_values(region: Region) -> list[Value]:
    """The values that a region uses and does not define, in the order of their first use from the inside out."""
    ops = [op for block in region for top in block for op in top.walk(post_order=True)]
    blocks = {op.parent_block for op in ops}
    return list(dict.fromkeys(value for op in ops for value in op.operands if value.parent_block not in blocks))


def sink_into(launch: gpu.Launch, ops: Sequence[Operation]) -> None:
    """Make the body use its own copies of `ops`, of which each comes after those that it uses."""
    copies: dict[Any, Any] = {}
    users, first = list(launch.walk())[1:], launch.body.entry.first_op
    for op in ops:
        launch.body.entry.insert(op.clone(copies), first)
    for user in users:
        for at, value in enumerate(user.operands):
            if value in copies:
                user.set_operand(at, copies[value])


def _cheap_sources(values: Sequence[Value]) -> list[Operation]:
    """The cheap ops behind `values` that need nothing but `values` and each other."""
    passed, seen, sunk = set(values), set[Operation](), dict[Operation, None]()
    pending = [value.op for value in reversed(values) if value.op is not None]
    while pending:
        op = pending.pop()
        seen.add(op)
        if not op.has_trait(CONSTANT_LIKE) and op.name not in _CHEAP:
            continue
        for value in op.operands:
            if value.op is not None and value.op not in seen:
                pending += [op, value.op]
                break
            if value not in passed and value.op not in sunk:
                break
        else:
            sunk[op] = None
    return list(sunk)


@define_pass("gpu-launch-sink-index-computations", title="GpuLaunchSinkIndexComputationsPass")
def sink_index_computations(op: Operation) -> None:
    """Copy constants, sizes of memrefs, comparisons and selections into the launches that use them."""
    for launch in list(op.walk(gpu.Launch, post_order=True)):
        sink_into(launch, _cheap_sources(captured_values(launch.body)))


@define_pass("gpu-kernel-outlining", anchor="builtin.module", title="GpuKernelOutliningPass")
def outline_kernels(op: Operation, *, data_layout_str: str = "") -> None:
    """Move the body of each gpu.launch into a kernel. `data-layout-str` is a `#dlti.dl_spec` for the new modules."""
    layout = parse_attribute(data_layout_str) if data_layout_str else None
    if layout is not None and not isinstance(layout, dlti.LayoutSpecAttr):
        raise Error(f"'data-layout-str' must be a '#dlti.dl_spec', not '{layout}'")
    outliner = _Outliner(op, layout)
    for member in inner_ops(op):
        following = member.next_op
        if member.name == "builtin.module":
            outline_kernels(member, data_layout_str=data_layout_str)
        elif symbol_name(member) is not None:
            for launch in list(member.walk(gpu.Launch, post_order=True)):
                outliner.outline(launch, launch.function or f"{_name_around(launch)}_kernel", following)


def _name_around(op: Operation) -> str | None:
    """That of the nearest symbol that holds an op."""
    while op.parent_op is not None and symbol_name(op) is None:
        op = op.parent_op
    return symbol_name(op)


def _inserter(table: SymbolTable, numbers: Iterator[int]) -> Callable[[Operation, Operation | None], str]:
    """Adds symbols to a table. Those whose names are taken get suffixes from one sequence, as in MLIR."""

    def insert(symbol: Operation, before: Operation | None) -> str:
        wanted = name = symbol_name(symbol) or ""
        while table.lookup(name) is not None:
            name = f"{wanted}_{next(numbers)}"
        symbol.set_attribute("sym_name", StringAttr(name))
        return table.insert(symbol, before)

    return insert


class _Outliner:
    def __init__(self, root: Operation, layout: dlti.LayoutSpecAttr | None) -> None:
        self.table = SymbolTable(root)
        self.insert = _inserter(self.table, count())
        self.layout = layout
        self.inner_tables: dict[Operation, SymbolTable] = {}

    def outline(self, launch: gpu.Launch, name: str, before: Operation | None) -> None:
        arguments = captured_values(launch.body)
        module = self.table.lookup(launch.module) if launch.module else None
        if not isinstance(module, gpu.Module):
            module = gpu.Module(launch.module or name, regions=[Region([Block()])], location=launch.location)
            self.insert(module, before)
        if self.layout is not None:
            module.set_attribute("dlti.dl_spec", self.layout)
        if module not in self.inner_tables:
            self.inner_tables[module] = SymbolTable(module)
        kernel = _new_kernel(launch, name, arguments)
        name = _inserter(self.inner_tables[module], count())(kernel, None)
        self._copy_symbols(kernel, self.inner_tables[module])
        with building_before(launch), located(launch.location):
            call = gpu.LaunchFunc.build(
                SymbolRefAttr(module.sym_name, [name]),
                launch.grid_size,
                launch.block_size,
                arguments,
                cluster_size_x=launch.cluster_size_x,
                cluster_size_y=launch.cluster_size_y,
                cluster_size_z=launch.cluster_size_z,
                dynamic_shared_memory_size=launch.dynamic_shared_memory_size,
                async_dependencies=launch.async_dependencies,
                result_types=launch.result_types,
            )
        launch.replace_uses_with(call.results)
        launch.erase()
        self.table.op.set_attribute(CONTAINER, UNIT)

    def _copy_symbols(self, kernel: gpu.Func, table: SymbolTable) -> None:
        pending: list[Operation] = [kernel]
        while pending:
            references = [each for user in with_contents(pending.pop()) for each in symbol_references(user)]
            for name in [each.root for each in references if isinstance(each, SymbolRefAttr)]:
                symbol = self.table.lookup(name)
                if symbol is not None and symbol is not table.op and table.lookup(name) is None:
                    pending.append(symbol.clone())
                    table.insert(pending[-1])


def known_sizes(sizes: Sequence[Value]) -> list[int] | None:
    """The sizes of a grid, a block or a cluster, if all are constants."""
    numbers = [constant_index(size) for size in sizes]
    known = [number for number in numbers if number is not None and 0 <= number < 1 << 31]
    return known if len(known) == 3 else None


def _new_kernel(launch: gpu.Launch, name: str, arguments: Sequence[Value]) -> gpu.Func:
    kernel = gpu.Func.build(
        name,
        FunctionType([value.type for value in arguments], ()),
        [buffer.type for buffer in launch.workgroup_attributions],
        [buffer.type for buffer in launch.private_attributions],
        known_block_size=known_sizes(launch.block_size),
        known_grid_size=known_sizes(launch.grid_size),
        location=launch.location,
    )
    entry = kernel.body.entry
    for argument in entry.arguments:
        argument.set_location(launch.location)
    queries = [gpu.BlockId, gpu.ThreadId, gpu.GridDim, gpu.BlockDim, gpu.ClusterId, gpu.ClusterDim]
    with building_at_start(entry), located(launch.location):
        ids = [query(axis).result for query in queries[: launch.first_attribution // 3] for axis in AXES]
    body = launch.body.clone(dict(zip(arguments, entry.arguments, strict=False)))
    for old, new in zip(body.arguments, [*ids, *entry.arguments[len(arguments) :]], strict=True):
        old.replace_uses_with(new)
    for block in body:
        if isinstance(end := block.last_op, gpu.Terminator):
            block.append(gpu.Return(location=end.location))
            end.erase()
    for op in body.entry.ops:
        op.detach()
        entry.append(op)
    body.entry.erase()
    kernel.body.take_blocks(body)
    return kernel
