"""Calls C++ for brogue, turns what it emits into errors, and settles what happens where it cannot run."""

from __future__ import annotations

from collections.abc import Callable, MutableMapping
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.scopes import Scope
from brogue.ir.core import Operation, position_of
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr
from brogue.ir.term import Term
from brogue.ods.headers.diagnostics import Session, current
from brogue.ods.scope import Routine, failed_assertion
from brogue.support.diagnostics import Error, emit


def _term_size(terms: list[Term]) -> int:
    """A term that occurs several times counts once."""
    seen, size = set(terms), 0
    while terms:
        term = terms.pop()
        children = list(term.children())
        size += 1 + len(children)
        size += len(term.data) // 8 if isinstance(term, DenseElementsAttr) else 0
        size += len(term.values) if isinstance(term, DenseArrayAttr) else 0
        terms += [each for each in children if each not in seen]
        seen.update(children)
    return size


def _size(session: Session) -> int:
    """The size of all that the C++ could look at: the IR around its op, and the text of its parser."""
    size = 0 if session.parser is None else session.parser.limit // 20
    root = session.op
    if root is None:
        return size
    size += _term_size([*root.properties.values(), *root.attributes.values()])
    while root.parent_op is not None:
        root = root.parent_op
    return size + sum(1 + len(op.operands) + len(op.results) for op in root.walk())


def _locate(error: Error, session: Session) -> None:
    if session.op is not None:
        error.at(position_of(session.op))
    elif session.parser is not None:
        error.at(session.parser.error("").diagnostics[0].position)


class Task(Routine):
    """A routine that remembers what it could not do, and for which op or term. Coverage watches it like a predicate."""

    def __init__(self, scope: Callable[[], Scope], signature: str, *bodies: str) -> None:
        super().__init__(scope, signature, *bodies)
        self.was_in_doubt = False
        self.has_run = False
        self.printer: Task | None = None  # of a parser, its counterpart
        self.refusals: WeakKeyDictionary[Any, Unknown] = WeakKeyDictionary()
        self._held_refusals: dict[object, Unknown] = {}  # the compiled core's own classes have no weak references

    @cached_property
    def _environment(self) -> Any:
        return self.instance.scope.host.environment

    @cached_property
    def hides_locations(self) -> bool:
        """Whether a printer shows the locations that it is given only as debug information."""
        return self.may_call(("shouldPrintDebugInfo", "printOptionalLocationSpecifier", "printRegionArgument"))

    def reads_debug_locations(self) -> bool:
        """Any other location that a parser reads is data, which every form of the IR must keep."""
        return self.printer is not None and self.printer.hides_locations

    def _table(self, subject: object) -> MutableMapping[Any, Unknown]:
        return self.refusals if hasattr(subject, "__weakref__") else self._held_refusals

    def doubt(self, subject: object, this: object = None) -> Unknown | None:
        return self._table(subject).get(subject)

    def note(self, subject: object, unknown: Unknown) -> None:
        self.was_in_doubt = True
        self._table(subject)[subject] = unknown.again()

    def call(self, session: Session, *arguments: Any) -> Any:
        """Raises `Unknown`. What the C++ emits is left in the session."""
        outer, current.session = current.session, session
        session.parser, session.printer = session.parser or outer.parser, session.printer or outer.printer
        try:
            session.context = self._environment.context
            result = self.run(arguments, lambda: _size(session))
        except Invalid as invalid:
            raise failed_assertion(invalid) from None
        except Error as error:
            if hasattr(error, "is_hook_failure"):
                _locate(error, session)
            raise
        finally:
            current.session = outer
            while session.cycles:
                session.cycles.pop().pop()
            for each in session.scratch:
                each.set_operands([])
        self.has_run = True
        return result

    def check(self, session: Session, *arguments: Any, silence: str = "failed to verify") -> None:
        """For a function that gives a `LogicalResult`. Raises what it emitted if it fails, or `Unknown`."""
        try:
            holds = self.call(session, *arguments)
        except Error as error:
            if hasattr(error, "is_hook_failure"):
                raise
            raise Unknown("(invalid argument)", f"the C++ built something invalid: {error.message}") from None
        finish(session, bool(holds), silence)

    def verify(self, op: Operation, *arguments: Any) -> None:
        try:
            self.check(Session(op), op, *arguments)
        except Unknown as unknown:
            self.note(op, unknown)

    def ask(self, op: Any, otherwise: Any, *arguments: Any) -> Any:
        """For a question that has a safe answer."""
        try:
            return self.call(Session(op if isinstance(op, Operation) else None), op, *arguments)
        except Unknown as unknown:
            self.was_in_doubt = True
            self.last_doubt = unknown.again()
            return otherwise


def finish(session: Session, has_succeeded: bool, silence: str) -> None:
    """`silence` is the message for a failure that came with none."""
    for each in session.emitted.copy():
        if each.severity in ("warning", "remark") or (has_succeeded and each.severity == "error"):
            emit(each.severity, each.message, each.position)
    if not has_succeeded:
        raise session.take_error() or (Error(silence) if session.op is None else session.op.error(silence))


def refusal(p: Any, unknown: Unknown, at: int) -> Error:
    """The error for text that only C++ which brogue cannot run could read."""
    error: Error = p.error(
        f"cannot be read, since {unknown.sentence}; this is a gap in brogue, and not a mistake in the input", at
    )
    vars(error).update(is_final=True, unknown=unknown)
    return error


def unprintable(term: Any, unknown: Unknown) -> Error:
    error = Error(f"cannot print a '{type(term).__name__}', since {unknown.sentence}; this is a gap in brogue")
    vars(error).update(is_final=True, unknown=unknown)
    return error


def read_with(task: Task, p: Any, *arguments: Any) -> Any:
    """Run a parser. Raises what it emitted, or `Unknown`. Its result is None or False only if it emitted nothing."""
    session = Session(None, p)
    session.is_debug_location = task.reads_debug_locations
    result = task.call(session, p, *arguments)
    if not session.emitted:
        return result
    has_failed = result is None or result is False
    if any(each.severity == "error" for each in session.emitted) and (has_failed or session.has_own_error):
        finish(session, False, "")
    session.emitted = [each for each in session.emitted if each.severity != "error"]
    finish(session, True, "")
    return result
