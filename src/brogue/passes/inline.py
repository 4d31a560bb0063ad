"""`--inline`: works through the call graph, callees first, simplifying each function before it is copied.

The functions of a cycle are taken together. Each round simplifies them, then inlines their calls, and those that the
copied bodies bring, in MLIR's order. A long chain of private functions that are each called once would be copied and
simplified again at every link; such calls wait, and are inlined from the top of the chain down.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.symbol_uses import callee_of, hidden_symbols, referred_to
from brogue.ir.context import Context
from brogue.ir.core import Operation, inner_ops
from brogue.passes.inline_call import CallInliner, calls_in
from brogue.passes.manager import Pipeline, anchored_pipeline
from brogue.passes.registry import define_pass
from brogue.support.hints import Final

History = frozenset[Operation]
"""The functions whose inlining gave rise to a call."""

_LONGEST_CHAIN: Final = 32


@define_pass("inline", title="Inliner")
def inline(
    op: Operation,
    context: Context,
    *,
    default_pipeline: str = "canonicalize",
    op_pipelines: Sequence[str] = (),
    max_iterations: int = 4,
    inlining_threshold: int = -1,
) -> None:
    """Replace calls with the bodies of their callees, and erase the private functions that are left unused."""
    if not op.spec.is_symbol_table:
        raise op.error(" was scheduled to be run under the inliner, but does not define a symbol table")
    default = Pipeline(default_pipeline, context=context)
    anchored = [anchored_pipeline(text, context) for text in op_pipelines]
    pipelines = {pipeline.anchor: pipeline for pipeline in anchored}
    inliner = _Inliner(op, inlining_threshold)

    def work_on(component: list[Operation], may_wait: bool) -> None:
        for _ in range(max(max_iterations, 1)):
            component = [function for function in component if function not in inliner.dead]
            for function in component:
                if function.spec.is_isolated and function not in inliner.parents:
                    pipelines.get(function.name, default).run(function, context, verify_each=False)
                    inliner.count_uses(function)
                    inliner.forget_body(function)
            if not inliner.inline_within(component, may_wait):
                break

    for component in inliner.components:
        work_on(component, may_wait=True)
    for function in reversed(inliner.waiting):  # those that no caller took in
        work_on([function], may_wait=False)
    for function in inliner.dead:
        if not function.is_erased:
            function.erase()


def _is_defined_function(op: Operation) -> bool:
    return isinstance(op, FunctionLike) and not op.is_external


def _own_ops(tops: Iterable[Operation]) -> Iterator[Operation]:
    """These ops and those inside them, without entering the bodies of functions."""
    pending = list(tops)[::-1]
    while pending:
        op = pending.pop()
        yield op
        if op.regions and not _is_defined_function(op):
            pending += inner_ops(op)[::-1]


def _components(edges: dict[Operation, dict[Operation, None]]) -> list[list[Operation]]:
    """The strongly connected components, each after those that it reaches, by Tarjan's method."""
    components: list[list[Operation]] = []
    number: dict[Operation, int] = {}
    low: dict[Operation, int] = {}  # only for nodes whose component is still open
    stack: list[Operation] = []
    for start in edges:
        path = [] if start in number else [(start, iter(edges[start]))]
        while path:
            node, targets = path[-1]
            if node not in number:
                number[node] = low[node] = len(number)
                stack.append(node)
            target = next(targets, None)
            if target is not None:
                if target not in number:
                    path.append((target, iter(edges[target])))
                elif target in low:
                    low[node] = min(low[node], number[target])
                continue
            path.pop()
            if low[node] < number[node]:
                low[path[-1][0]] = min(low[path[-1][0]], low[node])
                continue
            components.append([])
            while node in low:
                components[-1].append(stack.pop())
                del low[components[-1][-1]]
    return components


class _Inliner:
    def __init__(self, root: Operation, threshold: int) -> None:
        self.threshold = threshold
        self.tables = SymbolTables()
        functions = [op for op in root.walk(FunctionLike) if op is not root and not op.is_external]
        hidden = hidden_symbols(root)
        self.discardable = {op for op in functions if op in hidden and op.can_be_discarded}
        self.dead: dict[Operation, None] = {}
        self.uses: Counter[Operation] = Counter()
        self.uses_in: dict[Operation, Counter[Operation]] = {}
        self.uses.update(referred_to(root, self.tables))
        self.count_uses(root)
        self.parents: set[Operation] = set()  # functions that hold other functions
        self.edges: dict[Operation, dict[Operation, None]] = {function: {} for function in functions}
        for function in functions:
            self.count_uses(function)
            for op in _own_ops(inner_ops(function)):
                target = callee_of(op, self.tables) if isinstance(op, CallLike) else op
                if target is not None and target in self.edges:
                    self.edges[function][target] = None
                    if target is op:
                        self.parents.add(function)
        self.components = _components(self.edges)
        cycles = [each for each in self.components if len(each) > 1 or each[0] in self.edges[each[0]]]
        self.recursive = {function for cycle in cycles for function in cycle}
        self.calls = CallInliner(self.tables, self.recursive)
        self.sizes: dict[Operation, int] = {}
        self.chain_length: Counter[Operation] = Counter()
        self.waiting: dict[Operation, None] = {}

    def references(self, ops: Iterable[Operation]) -> Counter[Operation]:
        return Counter(used for op in ops for used in referred_to(op, self.tables))

    def count_uses(self, function: Operation) -> None:
        self.forget_uses(function)
        self.uses_in[function] = self.references(_own_ops(inner_ops(function)))
        self.uses.update(self.uses_in[function])

    def forget_uses(self, function: Operation) -> None:
        self.uses.subtract(self.uses_in.pop(function, Counter()))

    def is_unused(self, function: Operation) -> bool:
        return function in self.discardable and self.uses[function] <= 0

    def forget_body(self, function: Operation) -> None:
        self.sizes.pop(function, None)
        self.calls.forget(function)

    def inline_within(self, component: list[Operation], may_wait: bool) -> bool:
        self.dead.update(dict.fromkeys(filter(self.is_unused, component)))
        calls: list[tuple[CallLike, FunctionLike, History]] = []
        for function in component:
            assert isinstance(function, FunctionLike)
            calls += [(call, function, frozenset()) for call in calls_in(function.function_body)]
        changed: dict[Operation, None] = {}
        for call, caller, history in calls:  # it grows meanwhile
            callee = callee_of(call, self.tables)
            if caller in self.dead or callee is None or callee in history or not self.is_wanted(caller, callee):
                continue
            if self.is_link(callee):
                length = self.chain_length[callee] + 1
                self.chain_length[caller] = max(self.chain_length[caller], length)
                if may_wait and length > _LONGEST_CHAIN and self.is_link(caller):
                    self.waiting[caller] = None
                    continue
            dropped = self.references([call])
            brought = self.calls.inline(call, caller, callee)
            if brought is None:
                continue
            changed[caller] = None
            for counts in (self.uses, self.uses_in[caller]):
                counts.subtract(dropped)
                counts.update(self.uses_in[callee])
            if caller in self.sizes:
                self.sizes[caller] += self.size(callee) - 1
            if self.is_unused(callee):
                self.dead[callee] = None
                self.forget_uses(callee)
            elif brought:
                history |= {callee}
            calls += [(each, caller, history) for each in brought]
        for function in changed:
            self.forget_body(function)
        return bool(changed)

    def is_link(self, function: Operation) -> bool:
        """Whether it goes once its only call is inlined. A threshold needs each function at its full size."""
        is_single = function in self.discardable and self.uses[function] == 1
        return is_single and function not in self.recursive and self.threshold < 0

    def is_wanted(self, caller: Operation, callee: Operation) -> bool:
        targets = self.edges.get(callee)
        if targets is None or callee in targets or caller in targets or self.threshold == 0:
            return False
        # The names in a body mean something else in another table.
        if callee.parent_op is not caller.parent_op and +self.uses_in[callee]:
            return False
        return self.threshold < 0 or 100 * self.size(callee) // self.size(caller) <= self.threshold

    def size(self, function: Operation) -> int:
        if function not in self.sizes:
            self.sizes[function] = sum(1 for _ in function.walk()) - 1
        return self.sizes[function]
