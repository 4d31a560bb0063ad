"""Finds all errors of a .mlir text: each part is read past its syntax errors, and what was read is verified."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress

from brogue.analysis.symbols import SymbolTables, ops_in_scope
from brogue.analysis.verifier import find_faults
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.text.recovery import UNREAD_OP, Reading
from brogue.tools.expectations import Expectations
from brogue.tools.lsp.texts import Text

_MARKER = "// -----"


class Checked:
    """`problems` are what to show, and `expected` those among them that the file's own comments announce."""

    def __init__(self, text: Text, context: Context) -> None:
        self.text = text
        self.context = context
        self.bounds = _parts(text.text)
        self.readings: list[Reading] = []
        self.problems: list[Diagnostic] = []
        self.expected: set[Diagnostic] = set()
        is_expected = self._expectations()
        for begin, end in self.bounds:
            with diagnostics_to(self.problems.append):
                reading = Reading(context, text.source, begin, end)
                errors = [*reading.errors, *_verify(reading, context)]
            self.readings.append(reading)
            self.problems += errors
            if any(map(is_expected, errors)):  # the test stops at that one, and never meets the others
                self.expected.update(errors)
        self.expected.update(filter(is_expected, self.problems))
        for problem in self.problems:
            self._place_here(problem)

    def part_at(self, offset: int) -> int:
        return max(0, bisect_right(self.bounds, (offset, len(self.text.text) + 1)) - 1)

    def _expectations(self) -> Callable[[Diagnostic], bool]:
        if "expected-" in self.text.text:
            try:
                return Expectations(self.text.source, True).expects
            except Error as error:
                self.problems += error.diagnostics
        return lambda diagnostic: False

    def _place_here(self, problem: Diagnostic) -> None:
        """An op's `loc(...)` may name any place, but the editor must mark the op."""
        if isinstance(problem.subject, Operation) and (start := Reading.name_start(problem.subject)) >= 0:
            here, there = self.text.source.position(start), problem.position
            if there is None or there.file != here.file:
                problem.position = here
        self.text.source.quote(problem.position)


def _parts(text: str) -> list[tuple[int, int]]:
    """Unless the file asks to be split, a longer row of dashes is only a comment."""
    if _MARKER not in text:
        return [(0, len(text))]
    rest = "" if "split-input-file" in text else r"[ \t]*(?![^\r\n])"
    cuts = [each.start() for each in re.finditer(rf"(?<![^\r\n])[ \t]*{_MARKER}{rest}", text)]
    return list(zip([0, *cuts], [*cuts, len(text)], strict=True))


def _verify(reading: Reading, context: Context) -> list[Diagnostic]:
    faults: list[Error] = []
    try:
        find_faults(reading.module, context, faults)
    except Exception as fault:  # a verifier may count on what an earlier error has spoiled
        if not faults and not reading.errors:
            faults.append(Error(f"cannot verify this file ({type(fault).__name__}: {fault})"))
    if faults:
        _check_symbol_uses(reading, faults)
    found = [each for fault in faults for each in fault.diagnostics]
    if reading.errors:
        damaged = {Reading.name_start(parent) for op in reading.unread if (parent := op.parent_op) is not None}
        found = [each for each in found if not _is_consequence(each.subject, damaged)]
    return list({(str(each.position), each.message): each for each in found}.values())


def _check_symbol_uses(reading: Reading, faults: list[Error]) -> None:
    """The verifier has left this out for the tables around an invalid op."""
    unsound = {each.subject for fault in faults for each in fault.diagnostics}
    incomplete = {op.parent_op for op in reading.unread}
    tables = SymbolTables()
    for owner in dict.fromkeys(scope.region.parent_op for scope in reading.scopes):
        if owner is None or not owner.spec.is_symbol_table or owner in incomplete:
            continue
        for op in ops_in_scope(owner, only_checked=True):
            if op not in unsound and op.spec.verify_symbol_uses is not None:
                with suppress(Exception):  # as for the verifier
                    try:
                        op.spec.verify_symbol_uses(op, tables)
                    except Error as error:
                        faults.append(error)


def _is_consequence(subject: object, damaged: set[int]) -> bool:
    """`damaged` has the places of the ops that hold an unread one, which their implicit terminators share."""
    if not isinstance(subject, Operation) or Reading.name_start(subject) in damaged:
        return True
    near = [*(value.op for value in subject.operands), *(block.first_op for block in subject.successors)]
    outer: Operation | None = subject
    while outer is not None:
        near.append(outer)
        outer = outer.parent_op
    is_undefined = any(value.parent_block is None for value in subject.operands)
    return is_undefined or any(op is not None and op.name == UNREAD_OP for op in near)
