"""`--inline`: works through the call graph, callees first, simplifying each function before it is copied."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from brogue.analysis.symbols import SymbolTables
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes.inline_call import inline_call
from brogue.passes.manager import Pipeline, anchored_pipeline
from brogue.passes.registry import define_pass
from brogue.passes.symbol_uses import callee_of, hidden_symbols, members_of, referred_to

History = tuple[Operation, ...]
"""The functions whose inlining gave rise to a call."""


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
    default = Pipeline(default_pipeline)
    pipelines = {pipeline.anchor: pipeline for pipeline in map(anchored_pipeline, op_pipelines)}
    inliner = _Inliner(op, inlining_threshold)
    for component in _components(inliner.edges):
        for _ in range(max(max_iterations, 1)):
            component = [function for function in component if function not in inliner.dead]
            for function in component:
                if function.spec.is_isolated and function not in inliner.parents:
                    pipelines.get(function.name, default).run(function, context, verify_each=False)
                    inliner.count_uses(function)
            if not inliner.inline_within(component):
                break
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
            pending += members_of(op)[::-1]


def _components(edges: dict[Operation, list[Operation]]) -> list[list[Operation]]:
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
        self.edges: dict[Operation, list[Operation]] = {function: [] for function in functions}
        for function in functions:
            self.count_uses(function)
            for op in _own_ops(members_of(function)):
                target = callee_of(op, self.tables) if isinstance(op, CallLike) else op
                if target is not None and target in self.edges:
                    self.edges[function].append(target)
                    if target is op:
                        self.parents.add(function)

    def references(self, ops: Iterable[Operation]) -> Counter[Operation]:
        return Counter(used for op in ops for used in referred_to(op, self.tables))

    def count_uses(self, function: Operation) -> None:
        self.forget_uses(function)
        self.uses_in[function] = self.references(_own_ops(members_of(function)))
        self.uses.update(self.uses_in[function])

    def forget_uses(self, function: Operation) -> None:
        self.uses.subtract(self.uses_in.pop(function, Counter()))

    def is_unused(self, function: Operation) -> bool:
        return function in self.discardable and self.uses[function] <= 0

    def inline_within(self, component: list[Operation]) -> bool:
        self.dead.update(dict.fromkeys(filter(self.is_unused, component)))
        calls: list[tuple[CallLike, Operation, History]] = []
        for function in component:
            calls += [(op, function, ()) for op in _own_ops(members_of(function)) if isinstance(op, CallLike)]
        changed = False
        for call, caller, history in calls:  # it grows meanwhile
            callee = callee_of(call, self.tables)
            if caller in self.dead or callee is None or callee in history or not self.is_wanted(caller, callee):
                continue
            dropped = self.references([call])
            ops = inline_call(call, callee)
            if ops is None:
                continue
            changed = True
            ops = list(_own_ops(ops))
            calls += [(op, caller, (*history, callee)) for op in ops if isinstance(op, CallLike)]
            for counts in (self.uses, self.uses_in[caller]):
                counts.subtract(dropped)
                counts.update(self.uses_in[callee])
            if self.is_unused(callee):
                self.dead[callee] = None
                self.forget_uses(callee)
        return changed

    def is_wanted(self, caller: Operation, callee: Operation) -> bool:
        targets = self.edges.get(callee)
        if targets is None or callee in targets or caller in targets or self.threshold == 0:
            return False
        # The names in a body mean something else in another table.
        if callee.parent_op is not caller.parent_op and +self.uses_in[callee]:
            return False
        return self.threshold < 0 or 100 * _size(callee) // _size(caller) <= self.threshold


def _size(function: Operation) -> int:
    return sum(1 for _ in function.walk()) - 1
