"""Walks a function once, asks each op what it does to its tensors, and builds the `graph` from the answers.

An op that is not bufferized is taken to read and write all its tensors, and to return any of them.
"""

from __future__ import annotations

from typing import Any, Final, final

from brogue.analysis.dominance import reverse_post_order
from brogue.analysis.symbols import SymbolTables
from brogue.conversions.bufferize.graph import Access, Link, Place, Scope, Tangle, Tensor
from brogue.conversions.bufferize.options import Options, has_tensor_operand_or_result
from brogue.interfaces.bufferizable import MAYBE_BUFFER, Alias, CallSummary
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.index_lists import Index, constant_index
from brogue.interfaces.loops import PARALLEL_REGION, LoopLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.types import BaseMemRefType, TensorType
from brogue.support.limits import is_too_deep, nesting_message

_FOREVER: Final = 1 << 40


def blocks_in_order(region: Region) -> list[Block]:
    """Each block after those that dominate it, and unreachable ones last."""
    if len(region) <= 1:
        return region.blocks
    return list(dict.fromkeys(reverse_post_order(region, True) + region.blocks))


def callee_of(call: Operation, symbols: SymbolTables) -> Operation | None:
    target = call.call_target() if isinstance(call, CallLike) else None
    return symbols.lookup(call, target) if isinstance(target, SymbolRefAttr) else None


def _has_one_trip(lower: Index, upper: Index, step: Index) -> bool:
    low, high, stride = constant_index(lower), constant_index(upper), constant_index(step)
    return low is not None and high is not None and stride is not None and low + stride >= high


def _may_repeat(op: Operation, region: Region) -> bool:
    if op.name == "scf.forall" and isinstance(op, LoopLike):
        return not all(_has_one_trip(low, high, step) for low, high, step in op.loop_ranges())
    if isinstance(op, LoopLike):
        return True
    if isinstance(op, RegionBranchLike):
        return op.is_repetitive(region)
    return not isinstance(op, FunctionLike) and op.name not in (
        "vector.mask",
        "scf.forall.in_parallel",
        "builtin.module",
    )


@final
class Survey:
    """`places` are in post-order. The survey is also the `TensorFacts` that ops are given."""

    def __init__(
        self, root: Operation, options: Options, symbols: SymbolTables, summaries: dict[Operation, CallSummary]
    ) -> None:
        self.root = root
        self.options = options
        self.tensors: dict[Value, Tensor] = {}
        self.places: list[Place] = []
        self.sharing: list[list[Tensor]] = []  # results that may share memory whatever is decided
        self._symbols = symbols
        self._summaries = summaries
        self._count = 0

    def is_read(self, value: Value) -> bool:
        return self.tensors[value].is_read

    def summary_of(self, call: Operation) -> CallSummary | None:
        callee = callee_of(call, self._symbols)
        return None if callee is None else self._summaries.get(callee)

    def run(self) -> None:
        self._visit(self.root, Scope(Block(), None, 0))

    def _visit(self, op: Operation, scope: Scope) -> Place:
        self._count += 1
        place = Place(op, scope, self._count, self.options.handles(op))
        for result in op.results:
            if isinstance(result.type, TensorType):
                place.results.append(self._define(result, scope, place, place.start))
        if op.regions:
            if is_too_deep(place.depth + 1):
                raise op.error(nesting_message(), named=False)
            for region in op.regions:
                self._visit_region(region, place)
            place.end = self._count
        index = 0
        for value in op.operands:
            if isinstance(value.type, TensorType):
                self._add_access(place, index, value)
            index += 1
        if place.accesses or place.results or place.arguments:
            self._describe_values(place)
            self.places.append(place)
        return place

    def _visit_region(self, region: Region, place: Place) -> None:
        scopes: list[Scope] = []
        for block in blocks_in_order(region):
            scope = Scope(block, place, 0)
            scopes.append(scope)
            for argument in block.arguments:
                if isinstance(argument.type, TensorType):
                    place.arguments.append(self._define(argument, scope, None, 0))
        if len(scopes) > 1:
            _find_tangles(scopes)
        for scope in scopes:
            self._count += 1
            scope.start = self._count
            for argument in scope.block.arguments:
                if isinstance(argument.type, TensorType):
                    self.tensors[argument].position = scope.start
            tangle = scope.tangle
            if tangle is not None and not tangle.start:
                tangle.start = scope.start
            ops = [op for op in scope.block.ops if op.regions or has_tensor_operand_or_result(op)]
            if ops:  # most regions are payloads on scalars
                self._situate(scope, region, place)
            places = [self._visit(op, scope) for op in ops]
            scope.end = self._count
            if tangle is not None:
                tangle.end = scope.end
            for at in range(len(places)):
                if places[at].is_known and places[at].op.name == "bufferization.to_buffer":
                    places[at].accesses[0].held_until = _end_of_uses(places, at)

    def _situate(self, scope: Scope, region: Region, place: Place) -> None:
        outer = place.scope
        repeats = _may_repeat(place.op, region)
        scope.loop = place if repeats else outer.loop
        is_parallel = repeats and (place.op.has_trait(PARALLEL_REGION) or place.op.name == "gpu.launch")
        scope.parallel_region = region if is_parallel else outer.parallel_region
        scope.tangle = outer.tangle or scope.tangle

    def _define(self, value: Value, scope: Scope, maker: Place | None, position: int) -> Tensor:
        tensor = self.tensors.get(value)
        if tensor is None:
            tensor = self.tensors[value] = Tensor(value, scope, maker, position)
        else:  # it was used first, in a graph region or in code that cannot be reached
            tensor.scope, tensor.maker, tensor.position = scope, maker, position
        return tensor

    def _tensor(self, value: Value, place: Place) -> Tensor:
        tensor = self.tensors.get(value)
        if tensor is None:
            outermost = place
            while outermost.scope.owner is not None:
                outermost = outermost.scope.owner
            tensor = self._define(value, outermost.scope, None, 0)
        return tensor

    def _add_access(self, place: Place, index: int, value: Value) -> None:
        access = Access(place, index, self._tensor(value, place))
        access.tensor.uses.append(access)
        place.accesses.append(access)
        if place.is_known:
            op: Any = place.op
            access.reads = bool(op.reads_tensor(index, self))
            access.writes = bool(op.writes_tensor(index, self))
            access.is_forced = bool(op.must_be_in_place(index))
            aliases = op.tensor_aliases(index, self)
            # A callee, or a loop's body, takes each buffer that it may write to for its own.
            if access.writes and (place.arguments or isinstance(op, CallLike)):
                access.held_until = place.end
        else:
            access.writes = bool(value.type.has_rank)  # it only sees a tensor, and one without a rank cannot be copied
            entering = [tensor for tensor in place.arguments if tensor.scope.block.is_entry]
            aliases = [Alias(tensor.value, MAYBE_BUFFER) for tensor in place.results + entering]
        for alias in aliases:
            link = Link(access, self._tensor(alias.value, place), alias)
            access.links.append(link)
            link.target.sources.append(link)
        if access.reads or access.passes_on_reads():
            _mark_read(access.tensor)

    def _describe_values(self, place: Place) -> None:
        if not place.is_known:
            return
        op: Any = place.op
        for tensor in place.arguments:
            tensor.is_writable = bool(op.is_writable_tensor(tensor.value, self))
        for tensor in place.results:
            tensor.is_writable = bool(op.is_writable_tensor(tensor.value, self))
            if tensor.sources:
                tensor.origins = _inherited_origins(tensor, place)
            else:
                tensor.has_elements = bool(op.has_elements(tensor.value))
        if len(place.results) > 1:
            for results in op.sharing_results(self):
                self.sharing.append([self.tensors[result] for result in results])


def _find_tangles(scopes: list[Scope]) -> None:
    numbers = {scope.block: at for at, scope in enumerate(scopes)}
    reach = [-1] * len(scopes)  # for each block, the last one of the longest run that starts there
    for at, scope in enumerate(scopes):
        for successor in scope.block.successors:
            target = numbers[successor]
            if target != at + 1:
                first = min(at + 1, target)
                reach[first] = max(reach[first], at, target)
    last = -1
    for at, scope in enumerate(scopes):
        if at <= last:
            scope.tangle = scopes[at - 1].tangle
        elif reach[at] >= 0:
            scope.tangle = Tangle()
        last = max(last, reach[at])


def _end_of_uses(places: list[Place], at: int) -> int:
    """A position after which the buffer that `places[at]` gives is no longer used. `places` are those of one block."""
    maker = last = places[at].op
    for user in maker.result.users:
        is_passed_on = user.spec.is_terminator or any(isinstance(type, BaseMemRefType) for type in user.result_types)
        outer: Operation | None = user
        while outer is not None and outer.parent_block is not maker.parent_block:
            outer = outer.parent_op
        if outer is None or is_passed_on:
            return _FOREVER
        last = outer if last.is_before(outer) else last
    while at + 1 < len(places) and not last.is_before(places[at + 1].op):
        at += 1
    return places[at].end


def _mark_read(start: Tensor) -> None:
    """Mark a tensor as read, and those that it is only a view of."""
    pending = [start]
    while pending:
        tensor = pending.pop()
        if not tensor.is_read:
            tensor.is_read = True
            for link in tensor.sources:
                if not link.access.writes:
                    pending.append(link.access.tensor)


def _inherited_origins(result: Tensor, place: Place) -> list[Tensor]:
    """Those of its sources, unless its op or an op inside that may write to it."""
    origins: list[Tensor] = []
    for link in result.sources:
        if link.access.writes or link.relation == MAYBE_BUFFER:
            return [result]
        for origin in link.access.tensor.origins:
            if origin.has_elements and origin.position > place.start:
                return [result]
            origins.append(origin)
    return origins if len(result.sources) == 1 else list(dict.fromkeys(origins))
