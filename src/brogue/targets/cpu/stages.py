"""What happens between the passes of a pipeline: checks are inserted, tensors compiled, and functions described."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Final

from brogue.analysis.symbols import symbol_name
from brogue.interfaces.calls import FunctionLike
from brogue.ir.context import BUILT_IN
from brogue.ir.core import Operation, nested_ops
from brogue.ir.term import Type
from brogue.passes import Pass, Pipeline
from brogue.passes.instruments import Instrument
from brogue.support.diagnostics import Error
from brogue.targets.cpu import entries, tensors
from brogue.targets.cpu.writes import reject_returned_stack

# These passes begin with steps that change signatures. Those are run ahead, so that each can be watched.
_FIRST_STEPS: Final = {"convert-to-llvm": ("lower-dialects",), "jit-pipeline": ("lower-dialects", "lower-tensors")}


def defined_functions(module: Operation) -> dict[str, FunctionLike]:
    ops = module.regions[0].entry.ops
    return {symbol_name(op) or "": op for op in ops if isinstance(op, FunctionLike) and not op.is_external}


class Stages(Instrument):
    """Python will call the functions in `wanted`, or else the public ones."""

    def __init__(
        self, module: Operation, wanted: Collection[str] | None, check: bool, level: int, threads: int
    ) -> None:
        self._module = module
        self._threads = threads
        self._may_compile_tensors = level >= tensors.LEAST_LEVEL and not check
        self._wanted = wanted
        self._check = check
        self._checked: set[Operation] = set()
        self._passes_run: set[str] = set()
        self._on_tensors: dict[str, Sequence[Type]] = {}  # the inputs and outputs before bufferization
        self._described: dict[str, Any] | None = None

    def insert_checks(self) -> None:
        if self._check:
            import_module("brogue.conversions.checks").insert_checks(self._module, self._checked)  # slow to import
            self._checked = set(nested_ops(self._module, False))

    def compile_tensors(self) -> bool:
        """Whether the tensor compiler has done anything. It runs at most once."""
        is_due, self._may_compile_tensors = self._may_compile_tensors, False
        return is_due and tensors.compile_for_this_machine(self._module, self._threads, self._wanted or ())

    @contextmanager
    def around_pass(self, chosen: Pass, op: Operation) -> Iterator[None]:
        name = chosen.name
        for step in _FIRST_STEPS.get(name, ()) if op is self._module else ():
            if step not in self._passes_run:
                Pipeline(step).run(op, verify_each=False, instruments=[self])
        self._passes_run.add(name)
        if name == "lower-tensors" and op is self._module:
            for symbol, function in defined_functions(op).items():
                self._on_tensors.setdefault(symbol, entries.declared_types(function))
            self.compile_tensors()
        if name.endswith("-to-llvm") or name == "jit-pipeline":
            self.described()
        # What a user's ops lower to needs checks too.
        lowers_users_ops = name == "lower-dialects" and any(
            each.spec.dialect_name not in BUILT_IN for each in self._checked
        )
        yield
        if lowers_users_ops:
            self.insert_checks()

    def described(self) -> dict[str, Any]:
        """The functions as they were just before they became `llvm`'s, while their memrefs could be told apart."""
        if self._described is None:
            functions = defined_functions(self._module)
            public = [name for name, function in functions.items() if function.visibility == "public"]
            self._described = {}
            for name in public if self._wanted is None else self._wanted:
                if name not in functions:
                    raise Error(f"the pipeline has erased the function '{name}'")
                reject_returned_stack(functions[name])
                self._described[name] = entries.describe(functions[name], functions, self._on_tensors.get(name, ()))
        return self._described
