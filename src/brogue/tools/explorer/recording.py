"""Runs a pipeline one pass at a time, and keeps what the page shows of each."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from brogue.ir.access import where_of
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Operation, Value, results_of
from brogue.ir.locations import Location
from brogue.passes.instruments import Instrument
from brogue.passes.manager import Pipeline, single_passes
from brogue.passes.registry import Pass, find_pass
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to, emit
from brogue.support.source import Source
from brogue.text.printing.options import PrintOptions
from brogue.tools.explorer.diff import align
from brogue.tools.explorer.lineage import Lineage, Link, Numbers
from brogue.tools.explorer.listing import Line, list_ir
from brogue.tools.explorer.naming import SteadyNames


@dataclass
class Step:
    """A pass, and the IR after it. The first step is the input."""

    name: str
    options: str = ""
    anchors: list[str] = field(default_factory=list)
    summary: str = ""
    seconds: float = 0.0
    lines: list[Line] = field(default_factory=list)
    script: str = ""  # from `align`
    kinds: Counter[str] = field(default_factory=Counter)  # how many ops have each name
    last_op: int = 0  # the highest number so far
    lost: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    rules: list[tuple[str, int, str]] = field(default_factory=list)  # with the op, or its ancestor and then its name
    diagnostics: list[Diagnostic] = field(default_factory=list)


class _Stopwatch(Instrument):
    def __init__(self, step: Step) -> None:
        self.step = step

    @contextmanager
    def around_pass(self, chosen: Pass, op: Operation) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.step.seconds += time.perf_counter() - started


class Recording:
    """The passes change `root` itself."""

    def __init__(self, root: Operation, options: PrintOptions) -> None:
        self.steps: list[Step] = []
        self.births: list[tuple[str, Location]] = []  # of each op, in the order of their numbers
        self.error: Error | None = None
        self._root = root
        self._options = options
        self._names = SteadyNames(options.names or {})
        self._ops: Numbers = {}
        self._sources = {where for op in root.walk() if isinstance(where := where_of(op), Source)}

    def run(self, pipeline: Pipeline, context: Context) -> None:
        """Stops at a pass that fails, and keeps its `error`."""
        passes = single_passes(pipeline, context)
        with Job():
            self._number_ops()
            self._add(Step("input"), {}, [])
            for name, options, anchors, alone in passes:
                self._run_pass(Step(name, options, anchors, find_pass(name, context).summary), alone, context)
                if self.error is not None:
                    break

    def _run_pass(self, step: Step, alone: Pipeline, context: Context) -> None:
        before = self._ops
        lineage = Lineage(before)
        try:
            with lineage.trail, diagnostics_to(step.diagnostics.append):
                alone.run(self._root, context, instruments=[_Stopwatch(step)])
        except Error as error:
            self.error = error
        self._pass_on_diagnostics(step)
        fired = [*lineage.trail.rules, *[("inline", call) for call, _ in lineage.trail.inlined]]
        step.rules = [(rule, lineage.ancestor(op), "" if op in before else op.name) for rule, op in fired]
        self._number_ops()
        lineage.settle(self._ops, _values_in(self._ops))
        step.links = lineage.links
        step.lost = [number for op, number in before.items() if op not in self._ops]
        self._names.hand_on(lineage.heirs)
        self._names.name_the_rest(self._ops)
        subjects = [each.subject for each in step.diagnostics if isinstance(each.subject, Operation)]
        self._add(step, lineage.origins, subjects)

    def _pass_on_diagnostics(self, step: Step) -> None:
        """The ops no longer point into their files' text, so the messages get their excerpts here."""
        remarks = step.diagnostics.copy()
        step.diagnostics += [] if self.error is None else self.error.diagnostics
        for source in self._sources:
            for diagnostic in step.diagnostics:
                for each in [diagnostic, *diagnostic.notes]:
                    source.quote(each.position)
        for remark in remarks:
            emit(remark.severity, remark.message, remark.position)

    def _number_ops(self) -> None:
        known, self._ops = self._ops, {}
        for op in [] if self._root.is_erased else self._root.walk():
            if op not in known:
                self.births.append((op.name, op.location))
            self._ops[op] = known.get(op, len(self.births))

    def _add(self, step: Step, origins: dict[int, int], invalid: list[Operation]) -> None:
        try:
            step.lines = list_ir(self._ops, self._options, self._names, invalid) if self._ops else []
        except Error as error:
            self.error = self.error or error
            step.diagnostics += error.diagnostics
        step.script = align(self.steps[-1].lines if self.steps else step.lines, step.lines, origins)
        step.kinds = Counter(op.name for op in self._ops)
        step.last_op = len(self.births)
        self.steps.append(step)


def _values_in(ops: Numbers) -> dict[Value, Operation]:
    values = {result: op for op in ops for result in results_of(op)}
    for op in ops:
        for region in op.regions:
            values |= {argument: op for block in region for argument in block.arguments}
    return values
