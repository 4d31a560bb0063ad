"""Who calls whom, in a module of the llvm dialect."""

from __future__ import annotations

from collections.abc import Iterable

from brogue.conversions.to_llvm.library import VERBATIM
from brogue.dialects import llvm
from brogue.dialects.llvm.calls import FunctionCall
from brogue.ir.core import Operation, nested_ops


class CallGraph:
    """`calls` has each call with the function that makes it. `exposed` names the symbols whose address is taken."""

    def __init__(self, module: Operation) -> None:
        self.symbols: dict[str, llvm.Func | llvm.Global] = {}
        self.defined: dict[str, llvm.Func] = {}
        self.calls: dict[FunctionCall, llvm.Func] = {}
        self.exposed: set[str] = set()
        self._calls_to: dict[str | None, list[FunctionCall]] = {}
        for top in module.regions[0].entry.ops:
            if isinstance(top, llvm.Func | llvm.Global):
                self.symbols[top.sym_name] = top
            if isinstance(top, llvm.Func) and not top.is_external:
                self.defined[top.sym_name] = top
            for op in nested_ops(top, False):
                if isinstance(op, FunctionCall) and isinstance(top, llvm.Func):
                    self.calls[op] = top
                    self._calls_to.setdefault(callee_name(op), []).append(op)
                elif isinstance(op, llvm.AddressOf):
                    self.exposed.add(op.global_name)
                elif isinstance(op, llvm.DSOLocalEquivalent):
                    self.exposed.add(op.function_name)

    def calls_to(self, name: str | None) -> list[FunctionCall]:
        """With None, the calls through pointers."""
        return self._calls_to.get(name, [])

    def library_name(self, op: Operation | None) -> str | None:
        """The function that `op` calls, if it is a call to one that the module only declares."""
        name = callee_name(op) if isinstance(op, llvm.Call) else None
        return name.removeprefix(VERBATIM) if name in self.symbols and name not in self.defined else None

    def library_calls(self, name: str) -> list[FunctionCall]:
        calls = self.calls_to(name) + self.calls_to(VERBATIM + name)
        return [call for call in calls if self.library_name(call) == name]

    def calls_that_reach(self, names: Iterable[str]) -> list[FunctionCall]:
        """Those during which one of the named functions may run.

        If an exposed function is on the way, that includes each call through a pointer or out of the module.
        """
        pending: list[str | None] = list(names)
        seen = set(pending)
        found: list[FunctionCall] = []
        while pending:
            name = pending.pop()
            found += self.calls_to(name)
            following: list[str | None] = [self.calls[call].sym_name for call in self.calls_to(name)]
            if name in self.exposed and None not in seen:
                following += [None, *(callee for callee in self._calls_to if callee not in self.defined)]
            for each in following:
                if each not in seen:
                    seen.add(each)
                    pending.append(each)
        return found


def callee_name(call: FunctionCall) -> str | None:
    if call.callee is not None:
        return call.callee
    address = call.callee_operands[0].op
    return address.global_name if isinstance(address, llvm.AddressOf) else None
