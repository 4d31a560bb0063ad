"""What brogue does not check, read or print of a loaded definition, and why.

`gaps_of(cls)` lists all that may go unchecked in an op, type or attribute. `partly_verified` lists what
did go unchecked in some IR: there a predicate counts only if it came out unknown. A class from Python has no gaps.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.core import Operation
from brogue.ir.term import Term
from brogue.ir.types import OpaqueType
from brogue.support.diagnostics import Error
from brogue.text.formats.op_syntax import syntax_of

# The kinds of gap. The first three leave something unverified.
VERIFIER = "verifier"  # `hook` is a method
PREDICATE = "predicate"  # `hook` is a C++ name, for `Hooks.function`
TRAIT = "trait"  # `hook` is a C++ name, for `Hooks.trait`
SYNTAX = "syntax"  # `hook` is a method
DEFAULT = "default"  # `hook` is a C++ name, for `Hooks.function`
BEHAVIOUR = "behaviour"  # passes assume the worst; `hook` is a method or an attribute of the class
INTERFACE = "interface"  # likewise; `hook` is a class of `brogue.interfaces`
IGNORED = "ignored"  # a field of ODS that brogue does not honour; no hook helps


class Gap:
    """`reason` is a sentence without its full stop; `hook` names what would close the gap."""

    def __init__(self, kind: str, reason: str, hook: str, unknown: Unknown | None = None) -> None:
        self.unknown = unknown  # the C++ name that is missing, and where it was met; a report ranks by it
        self.kind = kind
        self.reason = reason
        self.hook = hook

    @property
    def is_check(self) -> bool:
        return self.kind in (VERIFIER, PREDICATE, TRAIT)

    def __repr__(self) -> str:
        return f"Gap({self.kind!r}, {self.reason!r})"


def why_no_format(entry: Mapping[str, object]) -> str:
    return "its format has a mistake" if "has_bad_format" in entry else "its syntax is written in C++"


def _gap(kind: str, what: str, hook: str, unknown: Unknown) -> Gap:
    """A predicate's gap is closed by a hook for the name that is unknown."""
    if unknown.reason == Unknown(unknown.name).reason:
        reason = f"{what} depends on '{unknown.name}', which is not known"
    else:
        reason = f"{what} cannot run, since {unknown.reason}"
    has_place = unknown.place and (kind != PREDICATE or ".td:" not in unknown.place)
    return Gap(kind, f"{reason} ({unknown.place})" if has_place else reason, hook or unknown.name, unknown)


class Coverage:
    """The `COVERAGE` of a loaded class."""

    def __init__(self) -> None:
        self.certain: list[Gap] = []
        self.unknowns: list[Gap] = []
        self.predicates: list[tuple[str, Any, Callable[[Any], list[Any]]]] = []
        self.kept_as_text: dict[Term, Unknown] = {}  # for a dialect: the terms that its parser could not read
        self.tasks: list[tuple[str, str, str, Any]] = []

    def add(self, kind: str, reason: str, hook: str) -> None:
        (self.unknowns if kind in (BEHAVIOUR, INTERFACE, IGNORED) else self.certain).append(Gap(kind, reason, hook))

    def watch(self, what: str, predicate: Any, subjects: Callable[[Any], list[Any]] = lambda this: [this]) -> None:
        """`subjects` gives each `$_self` of an op or a term."""
        self.predicates.append((what, predicate, subjects))

    def watch_task(self, kind: str, what: str, hook: str, task: Any) -> None:
        """`task` is a `running.calls.Task`, and `hook` the method that would take its place."""
        self.tasks.append((kind, what, hook, task))

    @property
    def is_partial(self) -> bool:
        """Whether anything has gone unchecked so far."""
        return (
            any(gap.is_check for gap in self.certain)
            or any(each[1].was_in_doubt for each in self.predicates)
            or any(each[3].was_in_doubt for each in self.tasks)
        )

    def of(self, this: object) -> list[Gap]:
        gaps = [gap for gap in self.certain if gap.is_check]
        for what, predicate, subjects in self.predicates:
            if predicate.was_in_doubt:
                doubts = {
                    each.name: each for each in (predicate.doubt(subject, this) for subject in subjects(this)) if each
                }
                gaps += [_gap(PREDICATE, what, "", doubts[name]) for name in sorted(doubts)]
        for kind, what, hook, task in self.tasks:
            if task.was_in_doubt and (kind != SYNTAX or isinstance(this, Term)) and (unknown := task.doubt(this)):
                gaps.append(_gap(VERIFIER, what, hook, unknown))
        return gaps


def gaps_of(cls: type) -> list[Gap]:
    """What brogue cannot check for the class of a loaded op, type or attribute."""
    coverage: Coverage = getattr(cls, "COVERAGE", None) or Coverage()
    if coverage.tasks and issubclass(cls, Operation):
        with suppress(Error):
            syntax_of(getattr(cls, "SPEC"))  # noqa: B009  # its directives are made with its format
    gaps = [
        _gap(PREDICATE, what, "", each) for what, predicate, _ in coverage.predicates for each in predicate.unknowns()
    ]
    gaps += [_gap(kind, what, hook, each) for kind, what, hook, task in coverage.tasks for each in task.unknowns()]
    return coverage.certain + list({gap.reason: gap for gap in gaps}.values())


def unknowns_of(cls: type) -> list[Gap]:
    """What passes cannot know of a class, and the fields of its definition that brogue does not honour."""
    coverage: Coverage = getattr(cls, "COVERAGE", None) or Coverage()
    return coverage.unknowns + [Gap(IGNORED, reason, "") for reason in getattr(cls, "ENTRY", {}).get("unhonoured", ())]


def kept_as_text(term: Any, context: Any, name: str = "") -> Unknown:
    """For C++ that needs to see into a term that is only text. It names the gap that kept the term from being read."""
    if isinstance(term, OpaqueType | OpaqueAttr):
        hooks = getattr(context and context.dialect(term.dialect), "cpp", None)
        cause = hooks and hooks.coverage.kept_as_text.get(term)
    else:
        gaps = term.COVERAGE.of(term) if hasattr(term, "COVERAGE") else []
        cause = next((gap.unknown for gap in gaps if gap.unknown is not None), None)
    if cause is None:
        return Unknown(name or f"'{term}'", f"'{term}' was kept as text")
    return Unknown(cause.name, f"'{term}' was kept as text, as {cause.reason}").at(cause.place)


def _term_gaps(
    term: Term, known: dict[Term, list[Gap]], dialects: Container[str], doubts: Mapping[Term, Unknown]
) -> list[Gap]:
    if term not in known:
        gaps = known[term] = []
        if isinstance(term, OpaqueType | OpaqueAttr) and term.dialect in dialects:
            hook = "parse_type" if isinstance(term, OpaqueType) else "parse_attribute"
            if term in doubts:
                gaps.append(_gap(VERIFIER, f"'{term}' was kept as text, as its parser", hook, doubts[term]))
            else:
                gaps.append(Gap(VERIFIER, f"'{term}' is defined only in C++, and was kept as text", hook))
        elif hasattr(term, "COVERAGE"):
            gaps += [
                Gap(gap.kind, f"in '{term}', {gap.reason}", gap.hook, gap.unknown) for gap in term.COVERAGE.of(term)
            ]
        for child in term.children():
            gaps += _term_gaps(child, known, dialects, doubts)[:1]
    return known[term]


def _attribute_gaps(op: Operation, dialect_gaps: dict[str, list[Gap]]) -> list[Gap]:
    """A dialect checks the attributes whose names start with its own."""
    names = {"verify_attribute": list(op.attributes), "verify_signature_attribute": []}
    if op.has_trait("FunctionOpInterface"):
        listed: list[Any] = [op.get_attribute(key) or () for key in ("arg_attrs", "res_attrs")]
        names["verify_signature_attribute"] = [name for array in listed for each in array for name in each.entries]
    owners = {(name.partition(".")[0], hook) for hook in names for name in names[hook] if "." in name}
    return [gap for owner, hook in sorted(owners) for gap in dialect_gaps.get(owner, ()) if gap.hook == hook]


def partly_verified(
    root: Operation, dialect_gaps: dict[str, list[Gap]], in_terms: bool = True, of_dialects: Sequence[Coverage] = ()
) -> list[tuple[Operation, list[Gap]]]:
    """Each op in a verified tree of which something went unchecked, in itself or, with `in_terms`, in a type or an
    attribute that it brings in. `dialect_gaps` has an entry for each loaded dialect."""
    known: dict[Term, list[Gap]] = {}
    doubts = {term: unknown for each in of_dialects for term, unknown in each.kept_as_text.copy().items()}
    found = []
    for op in root.walk():
        gaps = op.COVERAGE.of(op) if hasattr(op, "COVERAGE") else []
        gaps += [gap for coverage in of_dialects for gap in coverage.of(op)]
        if not op.spec.registered and op.spec.dialect_name in dialect_gaps:
            gaps.append(Gap(VERIFIER, "no loaded file defines it", ""))
        if op.attributes or op.regions:
            gaps += _attribute_gaps(op, dialect_gaps)
        if in_terms:
            terms: list[Term] = [*op.result_types, *op.properties.values(), *op.attributes.values()]
            terms += [type for region in op.regions for block in region for type in block.argument_types]
            gaps += [gap for term in terms for gap in _term_gaps(term, known, dialect_gaps, doubts)]
        if gaps:
            found.append((op, gaps))
    return found
