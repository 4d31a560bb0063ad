"""Makes a lowered module return to Python, and not abort, when an assertion fails or a callback raises.

A lowered `cf.assert` is a block that calls `puts` and then `abort`, whether brogue or MLIR lowered it.
That block now first tells the runtime of the failure, and returns zero. Each call during which that can happen is
followed by a test that returns too, and so on up to Python. Buffers that those returns would lose are registered with
the runtime, which frees them. Functions that cannot fail stay as they are.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.library import VERBATIM
from brogue.conversions.to_llvm.make import V
from brogue.dialects import llvm
from brogue.dialects.llvm.calls import FunctionCall
from brogue.dialects.llvm.constants import string_type
from brogue.dialects.llvm.types import PTR, VOID
from brogue.ir.attributes import DictionaryAttr, StringAttr
from brogue.ir.builder import Builder, building_after
from brogue.ir.core import Block, Operation, position_of
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import I32
from brogue.targets.cpu import machine, names, runtime
from brogue.targets.cpu.call_graph import CallGraph, callee_name
from brogue.targets.cpu.ownership import buffers_at_risk

_NEVER_CALL_BACK: Final = ("malloc", "free", "abort", "puts", "fflush", "printf")
_RARELY: Final = (1, 2000)  # the weights of a branch's two sides
# The attributes of a result that say how it is passed. The others promise what a zero may not keep.
_PASSING: Final = ("llvm.signext", "llvm.zeroext", "llvm.inreg")


def return_on_failure(module: Operation, supplied: Collection[str]) -> None:
    """What is `supplied`, or is not in this process, may turn out to be a Python callback."""
    declared = [op.sym_name for op in module.regions[0].entry.ops if isinstance(op, llvm.Func) and op.is_external]
    callbacks = [name for name in declared if name in supplied or not machine.is_in_process(names.in_object(name))]
    if not callbacks and "abort" not in map(names.in_object, declared):
        return
    graph = CallGraph(module)
    assertions = _assertions(graph)
    asserting = [graph.calls[call] for call in assertions]
    calls = graph.calls_that_reach([*callbacks, *(function.sym_name for function in asserting)])
    failing = {*asserting, *(graph.calls[call] for call in calls)}
    editor = _Editor(module)
    if not {"malloc", "free"}.intersection(supplied):
        allocations, frees = buffers_at_risk(graph, failing)
        free = (callee_name(frees[0]) if frees else None) or VERBATIM + "free"
        if allocations and free not in graph.symbols:
            editor.declare(free, llvm.FunctionType(VOID, [PTR]))
        for call in allocations:
            editor.hold(call, free)
        for call in frees:
            editor.release(call)
    for call, message in assertions.items():
        editor.fail_before(call, message)
    tested = {call for call in calls if call not in assertions and graph.library_name(call) not in _NEVER_CALL_BACK}
    for call in reversed(graph.calls):  # from the end, so that splitting blocks moves each op once
        if call in tested:
            editor.test_after(call)
    for op in (*failing, *tested):
        _drop_promises(op)


def _assertions(graph: CallGraph) -> dict[FunctionCall, str]:
    """The `puts` of each lowered assertion, with its message."""
    found: dict[FunctionCall, str] = {}
    for abort in graph.library_calls("abort"):
        before = abort.previous_op
        while before is not None and (not isinstance(before, llvm.Call) or graph.library_name(before) == "fflush"):
            before = before.previous_op
        if before is not None and graph.library_name(before) == "puts" and before.call_arguments():
            message = _constant_text(before.call_arguments()[0], graph)
            found[before] = "assertion failed" if message is None else f"assertion failed: {message}"
    return found


def _constant_text(pointer: V, graph: CallGraph) -> str | None:
    source = pointer.op
    if isinstance(source, llvm.GEP) and len(source.operands) == 1 and not any(source.indices):
        source = source.operands[0].op
    variable = graph.symbols.get(source.global_name) if isinstance(source, llvm.AddressOf) else None
    value = variable.value if isinstance(variable, llvm.Global) and variable.constant else None
    if isinstance(value, DenseElementsAttr):
        return bytes(int(byte) & 0xFF for byte in value.values()).decode(errors="replace").removesuffix("\0")
    return value.value.removesuffix("\0") if isinstance(value, StringAttr) else None


def _drop_promises(op: Any) -> None:
    """A function that may fail writes to memory, returns, and may give zero, whatever it or a call to it says."""
    if op.get_attribute("memory_effects") is not None:
        op.memory_effects = None
    if op.get_attribute("passthrough") is not None:
        op.passthrough = [each for each in op.passthrough if each is not StringAttr("noreturn")] or None
    if op.res_attrs:
        op.res_attrs = [
            DictionaryAttr({key: value for key, value in each.entries.items() if key in _PASSING})
            for each in op.res_attrs
        ]


class _Editor:
    def __init__(self, module: Operation) -> None:
        self.body = module.regions[0].entry
        self.declared: set[str] = set()
        self.exits: dict[Operation, Block] = {}
        self.causes = 0

    def call(self, name: str, arguments: Sequence[V], returned: Type) -> tuple[V, ...]:
        self.declare(name, llvm.FunctionType(returned, [argument.type for argument in arguments]))
        return make.call(name, arguments, returned)

    def declare(self, name: str, type: Type) -> None:
        if name not in self.declared:
            self.declared.add(name)
            self.body.append(
                llvm.Func(name, type)
                if isinstance(type, llvm.FunctionType)
                else llvm.Global(name, type, linkage="external")
            )

    def hold(self, allocation: FunctionCall, free: str) -> None:
        with Builder(allocation), building_after(allocation):
            self.call(runtime.HOLD, [_generic(allocation.results[0]), llvm.AddressOf.build(free, PTR).result], VOID)

    def release(self, free: FunctionCall) -> None:
        with Builder(free):
            self.call(runtime.RELEASE, [_generic(free.call_arguments()[0])], VOID)

    def fail_before(self, puts: FunctionCall, message: str) -> None:
        """Where Python did not make the call, as on a thread that the code started, it goes on to abort."""
        self.causes += 1
        name = f"__brogue_cause_{self.causes}"
        text = runtime.spell_cause(message, position_of(puts)) + "\0"
        self.body.append(llvm.Global(name, string_type(text), StringAttr(text), True, linkage="private"))
        block, rest = _split_before(puts)
        with _at_end(block, puts):
            (taken,) = self.call(runtime.FAIL, [llvm.AddressOf.build(name, PTR).result], I32)
            llvm.CondBr(llvm.ICmp("ne", taken, 0), self.exit_of(block), rest)

    def test_after(self, call: FunctionCall) -> None:
        if isinstance(call, llvm.Call) and call.tail_call_kind == "musttail":
            return  # it returns anyway
        following = call.normal_dest.first_op if isinstance(call, llvm.Invoke) else call.next_op
        assert following is not None
        block, rest = _split_before(following)
        self.declare(runtime.UNWINDING, I32)
        assert block.parent_region is not None
        ask = block.parent_region.insert(Block(), rest)
        with _at_end(block, call):
            address = llvm.AddressOf.build(runtime.UNWINDING, PTR)
            unwinding = llvm.Load.build(address, I32, ordering="unordered", alignment=4)
            llvm.CondBr(llvm.ICmp("ne", unwinding, 0), ask, rest, branch_weights=_RARELY)
        with _at_end(ask, call):
            (failed,) = self.call(runtime.HAS_FAILED, [], I32)
            llvm.CondBr(llvm.ICmp("ne", failed, 0), self.exit_of(block), rest)

    def exit_of(self, block: Block) -> Block:
        """The block that returns zero from the function that `block` is in."""
        function = block.parent_op
        assert isinstance(function, llvm.Func)
        if function not in self.exits:
            self.exits[function] = function.body.append(Block())
            with Builder(self.exits[function]):
                llvm.Return(make.zero(function.output_types[0]) if function.output_types else None)
        return self.exits[function]


def _at_end(block: Block, place: Operation) -> Builder:
    """A builder for the end of `block`, with the location of `place`."""
    builder = Builder(place)
    builder.point_at_end(block)
    return builder


def _split_before(op: Operation) -> tuple[Block, Block]:
    """What came before `op`, and the block that now starts with it."""
    block = op.parent_block
    assert block is not None
    return block, block.split_before(op)


def _generic(pointer: V) -> V:
    return pointer if pointer.type is PTR else llvm.AddrSpaceCast.build(pointer, PTR).result
