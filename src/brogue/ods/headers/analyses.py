"""Dominance.h, PostOrderIterator.h, CallGraph.h and SCCIterator.h. A node of a call graph is a callable's region."""

from __future__ import annotations

from typing import Any

from brogue.analysis.dominance import Dominance, reverse_post_order
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Instance, Made, called, function_of
from brogue.cpp.limits import step
from brogue.cpp.tables import OPAQUE, Header
from brogue.cpp.types import Layout, Native, load, same, store
from brogue.ir.core import Block, Operation, Region

HEADER = Header()

HEADER.cls("mlir::DominanceInfo", layout=Layout(Dominance, is_object=True), members={
    "explicit new(Operation *)": lambda _: Dominance(),
    "bool dominates(Block *, Block *)": Dominance.block_dominates,
    "bool properlyDominates(Block *, Block *)": lambda info, a, b: a is not b and info.block_dominates(a, b),
    "bool dominates(Operation *, Operation *)": lambda info, a, b: a is b or info.op_dominates(a, b),
    "bool properlyDominates(Operation *, Operation *)": Dominance.op_dominates,
    "bool dominates(Value, Operation *)": lambda info, value, op: value.op is op or info.value_dominates(value, op),
    "bool properlyDominates(Value, Operation *)": Dominance.value_dominates,
    "bool isReachableFromEntry(Block *)": Dominance.is_reachable,
})  # fmt: skip


def _from_entry(block: Block) -> list[Block]:
    if not block.is_entry or block.parent_region is None:
        raise Unknown("a traversal that starts inside a region")
    return reverse_post_order(block.parent_region)


HEADER.cls("<T> llvm::ReversePostOrderTraversal", layout=OPAQUE, element="mlir::Block *", members={
    "new(mlir::Block *)": _from_entry,
    "new(mlir::Region *)": reverse_post_order,
})  # fmt: skip

Graph = dict[Region, list[Region]]  # from each callable to those that it calls or holds

_OWN_REGION = """[](Operation *op) -> Region * {
    auto callable = dyn_cast<CallableOpInterface>(op);
    return callable ? callable.getCallableRegion() : nullptr; }"""
_CALLEE = """[](Operation *op) -> Operation * {
    auto call = dyn_cast<CallOpInterface>(op);
    if (!call) return nullptr;
    if (auto value = dyn_cast<Value>(call.getCallableForCallee())) return value.getDefiningOp();
    return SymbolTable::lookupNearestSymbolFrom(op, cast<SymbolRefAttr>(call.getCallableForCallee())); }"""


def _call_graph(instance: Instance) -> Native:
    def compiled(text: str) -> Native:
        types = [instance.scope.world.library("mlir::Operation").pointer]
        return function_of(
            instance.scope, types, lambda inner, op: called(inner, inner.expression(["text", text]), *op)
        )[0]

    own_region, callee = compiled(_OWN_REGION), compiled(_CALLEE)

    def add(graph: Graph, op: Operation, around: Region | None) -> Graph:
        step()
        target, own = callee(op), own_region(op)
        if around is not None:
            graph[around] += [each for each in (target and own_region(target), own) if each is not None]
        if own is not None:
            graph.setdefault(own, [])
        for inner in [each for region in op.regions for block in region for each in block.ops]:
            add(graph, inner, around if own is None else own)
        return graph

    return lambda op: add({}, op, None)


def _components(graph: Graph) -> tuple[Graph, list[list[Region]], int]:
    """Tarjan's algorithm, which gives callees first. The result is an iterator."""
    found: list[list[Region]] = []
    stack: list[Region] = []
    lowest: dict[Region, float] = {}

    def visit(node: Region) -> float:
        step()
        if node not in lowest:
            depth = lowest[node] = len(stack)
            stack.append(node)
            lowest[node] = min([depth, *map(visit, graph.get(node, ()))])
            if lowest[node] == depth:
                found.append(stack[depth:][::-1])
                lowest.update(dict.fromkeys(found[-1], float("inf")))
                del stack[depth:]
        return lowest[node]

    for each in graph:
        visit(each)
    return graph, found, 0


def _has_cycle(at: Any) -> bool:
    graph, found, index = at
    return len(found[index]) > 1 or found[index][0] in graph.get(found[index][0], ())


HEADER.cls("mlir::CallGraphNode", layout=OPAQUE, members={
    "bool isExternal()": lambda _: False,  # the two external nodes are in no cycle, and are left out
    "Region *getCallableRegion()": same,
})  # fmt: skip
HEADER.cls("mlir::CallGraph", layout=OPAQUE, members={"new(Operation *)": Made(_call_graph)})
HEADER.cls("mlir::ComponentIterator", layout=Layout(), members={
    "bool isAtEnd()": lambda at: at[2] == len(at[1]),
    "bool hasCycle()": _has_cycle,
    "void operator++() &": lambda place: store(place, (*load(place)[:2], load(place)[2] + 1)),
    "const SmallVector<CallGraphNode *> &operator*()": lambda at: at[1][at[2]],
    "const SmallVector<CallGraphNode *> &operator->()": lambda at: at[1][at[2]],
})  # fmt: skip
HEADER.functions("llvm", {"mlir::ComponentIterator scc_begin(const mlir::CallGraph *)": _components})
