"""`--report` for a whole project or for one input file: what ran, and the gaps that block the most.

A project's report compiles all that each definition could reach, so it also lists gaps in branches that no input takes.
A file's report reads, verifies and prints the file, and lists only the gaps that this met.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from brogue.analysis.verifier import verify
from brogue.cpp.errors import Unknown
from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.ir.term import Term
from brogue.ods.classes import definitions
from brogue.ods.coverage import Gap, gaps_of
from brogue.ods.dialect import LoadedDialect, find_partly_verified
from brogue.ods.scope import Routine
from brogue.ods.watching import watching_routines
from brogue.support.diagnostics import Error, diagnostics_to
from brogue.support.progress import progress
from brogue.text.parser import Parser

_MOST_EXAMPLES = 5


class Ranking:
    """Gaps by their cause, each with what it blocks."""

    def __init__(self) -> None:
        self._sentences: dict[object, str] = {}
        self._blocked: dict[object, dict[object, str]] = {}

    def add(self, cause: Gap | Unknown, subject: object, name: str) -> None:
        """A subject counts once for each cause."""
        if isinstance(cause, Gap) and cause.unknown is not None:
            cause = cause.unknown
        if isinstance(cause, Unknown):
            # A name in parentheses, such as that of a failed assertion, does not tell one cause from another.
            key, sentence = (cause.name, cause.place * cause.name.startswith("(")), cause.sentence
        else:
            key, sentence = (cause.reason, ""), cause.reason
        self._sentences.setdefault(key, " ".join(sentence.split()))
        self._blocked.setdefault(key, {}).setdefault(subject, name)

    def lines(self, noun: str) -> list[str]:
        lines = [f"gaps in brogue, by how many {noun} each blocks:" if self._blocked else "no gaps"]
        for key in sorted(self._blocked, key=lambda key: (-len(self._blocked[key]), self._sentences[key])):
            names = sorted(set(self._blocked[key].values()))
            more = f" and {len(names) - _MOST_EXAMPLES} more" if len(names) > _MOST_EXAMPLES else ""
            lines.append(f"{len(self._blocked[key]):6}  {self._sentences[key]}")
            lines.append(f"        {', '.join(names[:_MOST_EXAMPLES])}{more}")
        return lines


def _dialect_line(name: str, context: Context, ranking: Ranking) -> str:
    verdicts: dict[str, list[bool]] = {}
    try:
        dialect = context.dialect(name)
        for kind, key, cls in [] if dialect is None else definitions(dialect):
            gaps = gaps_of(cls)
            verdicts.setdefault(kind, []).append(not gaps)
            for gap in gaps:
                ranking.add(gap, (kind, key), key)
        if isinstance(dialect, LoadedDialect):
            for kind, unknown in dialect.syntax_unknowns():
                ranking.add(unknown, (name, kind), f"the {kind}s of '{name}'")
    except Error as error:
        return f"dialect {name}: {error.message}"
    counts = ", ".join(f"{sum(each)} of {len(each)} {kind}s" for kind, each in verdicts.items())
    return f"dialect {name}: {counts} have no gap" if counts else f"dialect {name}: empty"


def project_report(names: Iterable[str], context: Context) -> str:
    ranking, lines = Ranking(), []
    for name in names:
        with progress(f"looking at the dialect '{name}'"):
            lines.append(_dialect_line(name, context, ranking))
    return "".join(f"{line}\n" for line in [*lines, *ranking.lines("definitions")])


class _Trial:
    """One run over an input file."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.ranking = Ranking()
        self.calls: Counter[Routine] = Counter()
        self.errors: list[str] = []

    def note(self, routine: Routine, arguments: Sequence[Any], unknown: Unknown | None) -> None:
        """A parser has no subject yet. Its refusal comes as an error, or as a term that was kept as text."""
        subject = arguments[0] if arguments else None
        if unknown is None:
            self.calls[routine] += 1
        elif isinstance(subject, Operation):
            self.ranking.add(unknown, subject, subject.name)
        elif isinstance(subject, Term):
            self.ranking.add(unknown, subject, type(subject).__name__)

    def take(self, parser: Parser) -> None:
        try:
            module = parser.parse_file()
            verify(module, self.context)
            for op, gaps in find_partly_verified(module, self.context):
                for gap in gaps:
                    self.ranking.add(gap, op, op.name)
            str(module)
        except Error as error:
            position = error.diagnostics[0].position
            self.errors.append(f"  {position}: {error.message}")
            if hasattr(error, "unknown"):
                self.ranking.add(error.unknown, error, f"all of the input from {position}")


def file_report(name: str, parts: Sequence[Parser], context: Context) -> str:
    """`parts` has a parser for each part of a split file."""
    trial = _Trial(context)
    with watching_routines(trial.note), diagnostics_to(lambda diagnostic: None):
        for part in parts:
            trial.take(part)
    ran: Counter[str] = Counter()
    for routine, count in trial.calls.items():
        ran.update(dict.fromkeys(routine.functions(), count))
    lines = [f"{name}: {len(parts) - len(trial.errors)} of {len(parts)} parts read and verified", *trial.errors]
    lines.append("C++ that ran, by how many times brogue called it:" if ran else "no C++ ran")
    lines += [f"{count:6}  {title}" for title, count in sorted(ran.items(), key=lambda each: (-each[1], each[0]))]
    return "".join(f"{line}\n" for line in [*lines, *trial.ranking.lines("ops")])
