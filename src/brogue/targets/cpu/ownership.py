"""Which heap buffers a failed call may free: those that nothing can still point to once its frames are gone.

The result of each `malloc` is followed through offsets, descriptors, branches, calls and returns. If it may be stored
in memory, or given to code outside the module, it *escapes*: a global or the caller may hold it, so it must stay.
The buffer of a tensor is known not to be kept in that way.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from brogue.conversions.to_llvm.descriptors import TEMPORARY
from brogue.dialects import llvm
from brogue.dialects.llvm.calls import FunctionCall
from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Operation, Use, Value
from brogue.ir.term import Type
from brogue.ir.types import VectorType
from brogue.targets.cpu.call_graph import CallGraph, callee_name

# These pass an address on in their result. The arithmetic is what aligns a buffer.
_FORWARDING: Final = frozenset(
    f"llvm.{name}"
    for name in """getelementptr addrspacecast select freeze ptrtoint inttoptr add sub and urem
    insertelement extractelement shufflevector""".split()
)
# These use an address and do not keep it.
_HARMLESS: Final = (
    *("llvm.load", "llvm.icmp", "llvm.intr.memcpy", "llvm.intr.memmove", "llvm.intr.memset", "llvm.intr.prefetch"),
    *("llvm.intr.assume", "llvm.intr.masked.load", "llvm.intr.masked.gather", "llvm.intr.masked.expandload"),
)
# These keep only their first operand.
_STORING: Final = ("llvm.store", "llvm.intr.masked.store", "llvm.intr.masked.scatter", "llvm.intr.masked.compress")


def buffers_at_risk(graph: CallGraph, failing: Collection[llvm.Func]) -> tuple[list[FunctionCall], list[FunctionCall]]:
    """The calls of `malloc` whose buffers come into a `failing` function and do not escape, and their `free`s."""
    allocations = {call.results[0]: call for call in graph.library_calls("malloc") if llvm.PTR in call.result_types}
    receivers: dict[Value, list[Value]] = {}
    sources: dict[Value, list[Value]] = {}
    escaping = []
    pending = list(allocations)
    while pending:
        value = pending.pop()
        if value in receivers:
            continue
        receivers[value] = []
        for use in value.uses:
            onward = _passed_to(use, graph)
            if onward is None:
                escaping.append(value)
            receivers[value] += onward or ()
        for receiver in receivers[value]:
            sources.setdefault(receiver, []).append(value)
            pending.append(receiver)
    exposed_to_failure = [
        value for value in receivers if value.parent_block and value.parent_block.parent_op in failing
    ]
    escaped = _closure(escaping, sources)
    lent = {value for value, call in allocations.items() if value in escaped and TEMPORARY in call.attributes}
    if any(graph.defined[name].output_types for name in graph.exposed if name in graph.defined):
        lent.clear()  # foreign code may get one as a result
    at_risk = (_closure(exposed_to_failure, sources) - escaped) | lent
    held = [value for value in allocations if value in at_risk]
    holders = _closure(held, receivers)
    frees = [call for call in graph.library_calls("free") if lent or not holders.isdisjoint(call.call_arguments())]
    return [allocations[value] for value in held], frees


def _closure(starts: Sequence[Value], edges: dict[Value, list[Value]]) -> set[Value]:
    reached, pending = set(starts), list(starts)
    while pending:
        new = [value for value in edges.get(pending.pop(), ()) if value not in reached]
        reached.update(new)
        pending += new
    return reached


def _has_pointer(type: Type) -> bool:
    if isinstance(type, llvm.StructType):
        return any(_has_pointer(member) for member in type.body)
    if isinstance(type, llvm.ArrayType | VectorType):
        return _has_pointer(type.element_type)
    return isinstance(type, llvm.PointerType)


def _passed_to(use: Use, graph: CallGraph) -> Sequence[Value] | None:
    """The values that an address flows into through this use; None if it escapes."""
    op: Operation = use.op
    if op.name in _FORWARDING:
        return op.results
    if op.name.startswith(_HARMLESS) or (op.name.startswith(_STORING) and use.index > 0):
        return ()
    # An aggregate carries addresses only as pointers, so the sizes in a descriptor can go anywhere.
    if isinstance(op, llvm.InsertValue):
        return op.results if _has_pointer(use.value.type) else None
    if isinstance(op, llvm.ExtractValue):
        return op.results if _has_pointer(op.results[0].type) else ()
    if isinstance(op, llvm.Call):
        return _passed_to_callee(op, use, graph)
    if isinstance(op, llvm.Return) and isinstance(function := op.parent_op, llvm.Func):
        if function.sym_name in graph.exposed:
            return None
        return [result for call in graph.calls_to(function.sym_name) for result in call.results]
    if isinstance(op, BranchLike) and not isinstance(op, FunctionCall):
        return [
            argument
            for at, block in enumerate(op.successors)
            for argument, value in zip(block.arguments, op.successor_operands(at), strict=True)
            if value is use.value
        ]
    return None


def _passed_to_callee(call: llvm.Call, use: Use, graph: CallGraph) -> Sequence[Value] | None:
    if graph.library_name(call) == "free":
        return () if isinstance(use.value.type, llvm.PointerType) else None
    callee = graph.defined.get(callee_name(call) or "")
    at = use.index - (call.callee is None)
    parameters = () if callee is None else callee.body.arguments
    return [parameters[at]] if 0 <= at < len(parameters) else None
