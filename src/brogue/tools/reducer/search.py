"""Tries the steps over and over, until none of them gains anything."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from brogue.analysis.verifier import verify
from brogue.ir.builder import Job
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.support.diagnostics import Error, diagnostics_to
from brogue.text.printer import print_op
from brogue.text.printing.options import PrintOptions
from brogue.tools.reducer.judges import Candidate, Judge
from brogue.tools.reducer.steps import STEPS, Step, removable_attributes
from brogue.tools.reducer.substitutes import Substitutes


class Size(NamedTuple):
    """Each step must lower this, so the search ends."""

    ops: int
    blocks: int
    values_and_operands: int
    attributes: int
    used_results: int


def size_of(module: Operation) -> Size:
    ops = list(module.walk())
    blocks = [block for op in ops for region in op.regions for block in region.blocks]
    return Size(
        len(ops),
        len(blocks),
        sum(len(op.operands) + len(op.results) for op in ops) + sum(len(block.arguments) for block in blocks),
        sum(len(removable_attributes(op)) for op in ops),
        sum(result.is_used for op in ops for result in op.results),
    )


class Search:
    """`best` is the smallest module so far that is known to be interesting."""

    def __init__(self, module: Operation, judge: Judge, context: Context, options: PrintOptions) -> None:
        verify(module, context)
        self._judge = judge
        self._context = context
        self._options = options
        self._tried: set[int] = set()
        self.best = self._candidate(module.clone())
        self.size = size_of(module)
        self.step_name = ""
        self.tests = 1
        judge.require_interesting(self.best)

    def run(self) -> Iterator[Candidate]:
        """Gives `best` after each round of tests, whether or not that has changed it."""
        before = None
        while self.size != before:
            before = self.size
            for self.step_name, step in STEPS.items():
                width = self._count(step)
                while width:
                    yield from self._sweep(step, width)
                    width = min(width // 2, self._count(step))

    def _count(self, step: Step) -> int:
        return sum(1 for _ in step(self.best.module, Substitutes(self._context)))

    def _sweep(self, step: Step, width: int) -> Iterator[Candidate]:
        """Go from the last places to the first, since a change does not move the places before it."""
        end = self._count(step)
        while end > 0:
            batch: list[Candidate] = []
            starts: list[int] = []
            while end > 0 and len(batch) < self._judge.jobs:
                start = max(0, end - width)
                candidate = self._changed(step, start, end)
                if candidate is not None and hash(candidate.text) not in self._tried:
                    batch.append(candidate)
                    starts.append(start)
                end = start
            found = self._judge.first_interesting(batch)
            judged = batch if found is None else batch[: found + 1]
            self._tried.update(hash(each.text) for each in judged)
            self.tests += len(judged)
            if found is not None:
                self.best, self.size = batch[found], size_of(batch[found].module)
                end = min(starts[found], self._count(step))
            yield self.best

    def _changed(self, step: Step, start: int, end: int) -> Candidate | None:
        """The best module with the step applied at these places, if that is smaller and valid."""
        with Job(), diagnostics_to(lambda diagnostic: None):
            module = self.best.module.clone()
            try:
                for change in list(islice(step(module, Substitutes(self._context)), start, end))[::-1]:
                    change()
                if size_of(module) >= self.size:
                    return None
                verify(module, self._context)
                return self._candidate(module)
            except Error:
                return None

    def _candidate(self, module: Operation) -> Candidate:
        return Candidate(module, print_op(module, self._options))
