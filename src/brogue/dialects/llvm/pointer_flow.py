"""Where pointers go: the values that are computed from them, and the ops that may find them in memory."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Final

from brogue.analysis.symbols import SymbolTables
from brogue.dialects.llvm.arithmetic import ICmp, Select
from brogue.dialects.llvm.calls import Call, FunctionCall
from brogue.dialects.llvm.casts import AddrSpaceCast
from brogue.dialects.llvm.functions import Func, Return
from brogue.dialects.llvm.global_values import AddressOf
from brogue.dialects.llvm.memory import GEP, MemoryAccess, PointerAccess, Store
from brogue.dialects.llvm.types import PointerType
from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Block, Operation, Region, Use, Value

FORWARDERS: Final = (GEP, AddrSpaceCast, Select)
"""Their results point into what their operands point into."""

_HARMLESS: Final = (
    "llvm.intr.lifetime.",
    "llvm.intr.dbg.",
    "llvm.intr.vastart",
    "llvm.intr.vaend",
    "llvm.intr.prefetch",
)
# Functions of the C library that call nothing back and keep no pointers, each with the place of its `FILE *`.
_C_LIBRARY: Final[dict[str, int | None]] = {
    **dict.fromkeys("printf puts putchar perror abort __assert_fail malloc calloc".split()),
    **{"fprintf": 0, "fputs": 1, "fputc": 1, "putc": 1, "fwrite": 3},
}
# Those that keep no pointers either, though LLVM cannot mark them so: their result points into an argument.
_C_FORWARDERS: Final = frozenset(
    "fgets memchr stpcpy stpncpy strcat strchr strcpy strncat strncpy strpbrk strrchr strstr".split()
)


def accessed_pointers(op: MemoryAccess) -> list[Value]:
    if isinstance(op, PointerAccess):
        return [op.addr if isinstance(op, Store) else op.operands[0]]
    operands = op.call_arguments() if isinstance(op, Call) else op.operands
    return [value for value in operands if isinstance(value.type, PointerType)]


def _forwards(op: Operation) -> bool:
    return isinstance(op, FORWARDERS)


def derived_from(roots: Iterable[Value], forwards: Callable[[Operation], bool] = _forwards) -> set[Value]:
    """The roots, and the pointers that branches and the ops that forward pointers make of them."""
    derived = set(roots)
    pending = list(derived)
    passed_on: dict[Operation, dict[Value, list[Value]]] = {}
    while pending:
        value = pending.pop()
        for op in dict.fromkeys(value.users):
            receivers = list(op.results) if forwards(op) else []
            if isinstance(op, BranchLike):
                if op not in passed_on:
                    passed_on[op] = _receivers(op)
                receivers = passed_on[op].get(value, [])
            pending += [each for each in receivers if each not in derived]
            derived.update(receivers)
    return derived


def _receivers(branch: BranchLike) -> dict[Value, list[Value]]:
    receivers: dict[Value, list[Value]] = {}
    for index, block in enumerate(branch.successors):
        arguments = block.arguments[branch.produced_operand_count(index) :]
        for value, argument in zip(branch.successor_operands(index), arguments, strict=True):
            receivers.setdefault(value, []).append(argument)
    return receivers


class PointerFlow:
    """Follows pointers through `region`, whose symbols are looked up from the op `scope`."""

    def __init__(self, roots: Iterable[Value], region: Region, scope: Operation, tables: SymbolTables) -> None:
        self._scope = scope
        self._tables = tables
        self.derived = derived_from(roots, self._forwards)
        captures = {use.op for value in self.derived for use in value.uses if self._captures(use)}
        self.after_capture = _reached_from(captures, region) if captures else set()

    def may_reach(self, call: Call) -> bool:
        """Whether what `call` runs may touch the memory of the roots."""
        if not self.derived.isdisjoint(call.operands):
            return True
        return call in self.after_capture and follows_unknown_pointers(call, self._callee(call))

    def _callee(self, call: FunctionCall) -> Operation | None:
        return None if call.callee is None else self._tables.lookup(self._scope, call.callee)

    def _forwards(self, op: Operation) -> bool:
        if isinstance(op, Call) and op.callee in _C_FORWARDERS:
            callee = self._callee(op)
            return isinstance(callee, Func) and callee.is_external
        return _forwards(op)

    def _captures(self, use: Use) -> bool:
        """Whether a copy of the pointer may outlive this use, where `derived_from` does not see it."""
        op = use.op
        if self._forwards(op):
            return False
        if isinstance(op, FunctionCall):
            index = use.index - 1 if op.callee is None else use.index
            if not 0 <= index < len(op.call_arguments()):
                return True
            lists = [op.arg_attrs, getattr(self._callee(op), "arg_attrs", None)]
            stated = [each[index].entries for each in lists if each is not None and index < len(each)]
            return not any("llvm.nocapture" in each or "llvm.byval" in each for each in stated)
        if isinstance(op, PointerAccess):
            return use.index != (1 if isinstance(op, Store) else 0)
        return not (isinstance(op, MemoryAccess | BranchLike | ICmp | Return) or op.name.startswith(_HARMLESS))


def follows_unknown_pointers(call: Call, callee: Operation | None, to_globals: Collection[Value] = ()) -> bool:
    """False if a call is known to touch none of the program's memory but the globals that it is given.

    `to_globals` are values that point to globals, though they do not show it.
    """
    others = [each for each in accessed_pointers(call) if not (isinstance(each.op, AddressOf) or each in to_globals)]
    if isinstance(callee, Func) and callee.is_external and callee.sym_name in _C_LIBRARY:
        stream = _C_LIBRARY[callee.sym_name]
        if not others or (stream is not None and tuple(others) == call.operands[stream : stream + 1]):
            return False
    stated = [call.memory_effects, callee.memory_effects if isinstance(callee, Func) else None]
    return not any(each and each.other == "none" and (each.arg_mem == "none" or not others) for each in stated)


def _reached_from(starts: set[Operation], region: Region) -> set[Operation]:
    """The ops of `region` that may run after one of `starts`."""
    reached: set[Operation] = set()
    pending: list[Block] = []
    for block in region:
        started = False
        for op in block:
            # The regions of an op may run again and again.
            if started or (op.regions and not starts.isdisjoint(op.walk())):
                reached.update(op.walk())
            started = started or op in starts or op in reached
        pending += block.successors if started else ()
    entered: set[Block] = set()
    while pending:
        block = pending.pop()
        if block not in entered:
            entered.add(block)
            reached.update(inner for op in block for inner in op.walk())
            pending += block.successors
    return reached
