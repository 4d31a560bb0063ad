"""Which buffers may be views of one allocation, and which must be.

Buffers that control flow or an op may pass for one another are put in one class, with union-find. Within a class, two
buffers are still told apart if each is a view of an allocation or of a parameter, and those differ.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.dialects.memref.buffers import is_allocation, is_buffer, viewed_buffer
from brogue.interfaces.branches import BranchLike
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.regions import RegionBranchLike
from brogue.ir.core import Operation, Value, inner_ops


class Aliases:
    """`allocates(call)` says whether a call's results are new, so that they share memory at most with each other."""

    def __init__(self, root: Operation, allocates: Callable[[Operation], bool]) -> None:
        self._allocates = allocates
        self._parents: dict[Value, Value] = {}
        self._bases: dict[Value, Value] = {}
        self._allocations: set[Value] = set()
        self._makers: dict[Value, Operation] = {}  # of those, and of the results of calls that allocate
        self._parameters: set[Value] = set()
        self._foreign: Value | None = None  # stands for all memory that comes from elsewhere
        shifted = []
        for op in root.walk():
            self._describe(op)
            if op.name == "memref.view":
                shifted.append(op)
        self._shifted = {self.class_of(op.result): op for op in shifted}

    def class_of(self, buffer: Value) -> Value:
        parents = self._parents
        while (parent := parents.get(buffer, buffer)) is not buffer:
            grandparent = parents[buffer] = parents.get(parent, parent)
            buffer = grandparent
        return buffer

    def base_of(self, buffer: Value) -> Value:
        """The buffer under all views."""
        return self._bases.get(buffer, buffer)

    def is_allocated(self, buffer: Value) -> bool:
        """Whether it is a view of one particular allocation."""
        return self.base_of(buffer) in self._allocations

    def add_alias(self, new: Value, old: Value) -> None:
        """Note a value that was made after the analysis, and that takes the place of `old` or is a view of it."""
        self._parents[new] = old
        self._bases[new] = self.base_of(old)

    def must_alias(self, first: Value, second: Value) -> bool:
        return self.base_of(first) is self.base_of(second)

    def may_alias(self, first: Value, second: Value) -> bool:
        one, other = self.base_of(first), self.base_of(second)
        if one is other:
            return True
        if self.class_of(one) is not self.class_of(other):
            return False
        makers = self._makers
        if one in makers and other in makers:
            return makers[one] is makers[other]
        return not ((one in makers and other in self._parameters) or (other in makers and one in self._parameters))

    def shifting_view(self, buffer: Value) -> Operation | None:
        """A `memref.view` in the buffer's class. Its address is not that of its allocation."""
        return self._shifted.get(self.class_of(buffer))

    def _unite(self, buffers: Sequence[Value]) -> None:
        for buffer in buffers[1:]:
            first, other = self.class_of(buffers[0]), self.class_of(buffer)
            if first is not other:
                self._parents[other] = first

    def _add_foreign(self, buffers: Sequence[Value]) -> None:
        if buffers:
            self._foreign = self._foreign or buffers[0]
            self._unite([self._foreign, *buffers])

    def _pair(self, given: Sequence[Value], receivers: Sequence[Value]) -> None:
        for value, receiver in zip(given, receivers, strict=False):
            if is_buffer(receiver):
                self._unite([value, receiver])

    def _describe(self, op: Operation) -> None:
        if op.successors:
            self._describe_branch(op)
        results = [result for result in op.results if is_buffer(result)]
        entering = [each for region in op.regions for each in region.arguments if is_buffer(each)]
        if not results and not entering:
            return
        if isinstance(op, FunctionLike):
            self._parameters.update(entering)
            self._add_foreign(entering)
        elif passes_buffers_on(op):
            assert isinstance(op, RegionBranchLike)
            for source, target in op.region_edges():
                self._pair(op.edge_operands(source, target), op.target_inputs(target))
        elif isinstance(op, CallLike) and self._allocates(op):
            self._makers.update(dict.fromkeys(results, op))
            self._unite(results)
        else:
            unknown = entering + [result for result in results if not self._describe_result(result)]
            if unknown:
                ends = [inner for inner in inner_ops(op) if inner.next_op is None]
                given = [value for user in (op, *ends) for value in user.operands if is_buffer(value)]
                (self._unite if op.name == "arith.select" else self._add_foreign)(unknown + given)

    def _describe_result(self, result: Value) -> bool:
        source = viewed_buffer(result)
        if source is not None:
            self._unite([source, result])
            self._bases[result] = self.base_of(source)
            return True
        if is_allocation(result) and result.op is not None and result.op.name != "memref.realloc":
            self._allocations.add(result)
            self._makers[result] = result.op
            return True
        return False

    def _describe_branch(self, op: Operation) -> None:
        for index, block in enumerate(op.successors):
            if isinstance(op, BranchLike):
                self._pair(op.successor_operands(index), block.arguments[op.produced_operand_count(index) :])
            else:
                self._add_foreign([value for value in (*op.operands, *block.arguments) if is_buffer(value)])


def passes_buffers_on(op: Operation) -> bool:
    """Whether the op's regions run one after another, and it says how values move between them."""
    return isinstance(op, RegionBranchLike) and not op.has_trait("HasParallelRegion")
