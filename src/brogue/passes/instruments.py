"""What watches a pipeline run: dumps of the IR, and timing."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from brogue.analysis.symbols import symbol_name
from brogue.ir.core import Operation
from brogue.passes.registry import Pass
from brogue.support.diagnostics import Error
from brogue.text.printer import print_checked, print_op
from brogue.text.printing.options import PrintOptions

EVERY_PASS = "*"


class Instrument:
    """Each method gives a context manager, which is entered before the work and left after it."""

    def around_pass(self, chosen: Pass, op: Operation) -> AbstractContextManager[None]:
        return nullcontext()

    def around_pipeline(self, anchor: str) -> AbstractContextManager[None]:
        return nullcontext()


class Dumps(Instrument):
    """Writes the IR before and after the passes of these names."""

    def __init__(
        self,
        write: Callable[[str], None],
        options: PrintOptions,
        *,
        before: Collection[str] = (),
        after: Collection[str] = (),
        only_changes: bool = False,
        only_failures: bool = False,
        module_scope: bool = False,
    ) -> None:
        self.write = write
        self.options = options
        self.before = before
        self.after = after
        self.only_changes = only_changes
        self.only_failures = only_failures
        self.module_scope = module_scope

    @contextmanager
    def around_pass(self, chosen: Pass, op: Operation) -> Iterator[None]:
        label = f"{chosen.title} ({chosen.name})"
        if EVERY_PASS in self.before or chosen.name in self.before:
            self._dump(f"Before {label}", op)
        wanted = EVERY_PASS in self.after or chosen.name in self.after
        state = _state(op) if wanted and self.only_changes else None
        try:
            yield
        except Error:
            if (wanted or self.only_failures) and not op.is_erased:
                self._dump(f"After {chosen.title} Failed ({chosen.name})", op)
            raise
        if wanted and not self.only_failures and (state is None or state != _state(op)):
            self._dump(f"After {label}", op)

    def _dump(self, title: str, op: Operation) -> None:
        if self.module_scope:
            name = symbol_name(op)
            title += f" ('{op.name}' operation{'' if name is None else f': @{name}'})"
            while op.parent_op is not None:
                op = op.parent_op
        options = self.options if op.parent_block is None else self.options.replace(local_scope=True)
        self.write(f"// -----// IR Dump {title} //----- //\n{print_checked(op, options)}\n\n")


def _state(op: Operation) -> str:
    return print_op(op, PrintOptions(generic=True, local_scope=True, debug_info=True))


class _Timer:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.inner: dict[str, _Timer] = {}


class Timing(Instrument):
    """Adds up the time of each pass, within each nested pipeline."""

    def __init__(self) -> None:
        self._open = [_Timer()]
        self._started = time.perf_counter()

    @contextmanager
    def measure(self, name: str) -> Iterator[None]:
        timer = self._open[-1].inner.setdefault(name, _Timer())
        self._open.append(timer)
        started = time.perf_counter()
        try:
            yield
        finally:
            timer.seconds += time.perf_counter() - started
            self._open.pop()

    def around_pass(self, chosen: Pass, op: Operation) -> AbstractContextManager[None]:
        return self.measure(chosen.title)

    def around_pipeline(self, anchor: str) -> AbstractContextManager[None]:
        return self.measure(f"'{anchor}' Pipeline")

    def report(self) -> str:
        total = time.perf_counter() - self._started
        rows = list(_rows(self._open[0], ""))
        rows += [(total - sum(timer.seconds for timer in self._open[0].inner.values()), "Rest"), (total, "Total")]
        rule = f"==={'-' * 73}==="
        lines = [
            rule,
            f"{'':25}... Execution time report ...",
            rule,
            f"  Total Execution Time: {total:.4f} seconds",
            "",
        ]
        lines.append("  ----Wall Time----  ----Name----")
        lines += [f"  {seconds:8.4f} ({100 * seconds / (total or 1):5.1f}%)  {name}" for seconds, name in rows]
        return "\n".join(lines) + "\n"


def _rows(timer: _Timer, indent: str) -> Iterator[tuple[float, str]]:
    for name, inner in timer.inner.items():
        yield inner.seconds, indent + name
        yield from _rows(inner, indent + "  ")
