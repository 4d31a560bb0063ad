"""Diagnostics.h, and the `Session` that gathers what one call of C++ has emitted."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable
from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.functions import Call, Special, function_of, operation
from brogue.cpp.library.strings import slice_of, stream_members, writer
from brogue.cpp.overloads import converted
from brogue.cpp.tables import Header
from brogue.cpp.types import CHAR, Expr, Layout, apply, nothing, same
from brogue.ir.core import Operation, position_of, render_op_in_message
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.support.diagnostics import Diagnostic, Error, Position

HEADER = Header()
_INACTIVE = "inactive"  # the severity of an `InFlightDiagnostic` that says nothing, which counts as success
CONTEXT = object()  # stands for any `MLIRContext`, which brogue's constructors do not need


class Session:
    """`op` is what the C++ was called for, and `parser` what it reads from."""

    def __init__(self, op: Operation | None = None, parser: Any = None, printer: Any = None) -> None:
        self.op = op
        self.printer = printer
        self.context: Any = None  # that of the dialect whose C++ it is
        self.has_own_error = False  # after that, a parser has failed whatever it returns
        self.parser = parser
        self.emitted: list[Diagnostic] = []
        self.cycles: list[list[object]] = []  # the stacks of recursive terms that it has added one to
        self.is_debug_location: Callable[[], bool] = bool  # whether a `loc(...)` that it reads is debug information
        self.scratch: list[Operation] = []  # ops that stand for adaptors, and must not stay among a value's users

    def position(self, location: Location | None) -> Position | None:
        if self.op is not None and location is self.op.location:
            return position_of(self.op)
        position = None if location is None else location.position()
        if position is not None and self.parser is not None:
            self.parser.source.quote(position)
        return position

    def take_error(self) -> Error | None:
        errors = [each for each in self.emitted if each.severity == "error"]
        if not errors:
            return None
        self.emitted = [each for each in self.emitted if each not in errors]
        error = Error(errors[0].message)
        error.diagnostics = errors
        return error


class _Current(_local):
    def __init__(self) -> None:
        self.session = Session()


current = _Current()


def start_cycle(p: Any, term: object) -> list[bool] | None:
    """Fails if a parser or a printer is inside the term already. Otherwise it is, until this call of C++ ends."""
    if term in p.cyclic:
        return None
    p.cyclic.append(term)
    current.session.cycles.append(p.cyclic)
    return [True]


class InFlight:
    """A diagnostic that is being written. It counts as emitted from the start."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic

    def write(self, text: str) -> None:
        self.diagnostic.message += text

    def note(self, location: list[Location] | None) -> InFlight:
        position = current.session.position(location[0]) if location else self.diagnostic.position
        self.diagnostic.notes.append(Diagnostic("note", "", position))
        return InFlight(self.diagnostic.notes[-1])

    def abandon(self) -> None:
        self.diagnostic.severity = "abandoned"


def begin(severity: str, message: str, position: Position | None, subject: object = None) -> InFlight:
    diagnostic = Diagnostic(severity, message, position)
    diagnostic.subject = subject
    current.session.emitted.append(diagnostic)
    return InFlight(diagnostic)


def _at(severity: str) -> Any:
    return lambda location, message: begin(severity, message, current.session.position(location))


def _write_range(call: Call) -> Expr | None:
    found = range_of(call.arguments[0].type)
    if found is None or found[0] is CHAR or call.this is None or call.arguments[0].type.layout.is_handle:
        return None
    element = found[0] if found[0].plain is not found[0] else found[0].borrowed
    write, _ = function_of(
        call.scope, [call.this.type.borrowed, element], lambda inner, both: operation(inner, "<<", *both)
    )

    def write_all(out: Any, value: Any) -> Any:
        for at, each in enumerate(found[1](value)):
            out.write(", " if at else "")
            write(out, each)
        return out

    return apply(call.this.type.borrowed, write_all, call.this, call.arguments[0])


WRITE_RANGE = Special(_write_range)


def _append(call: Call) -> Expr:
    made = call.this
    assert made is not None
    for each in call.arguments:
        made = operation(call.scope, "<<", made, each)
    return made


def _emit_optional(call: Call) -> Expr:
    world, severity = call.scope.world, call.name.removeprefix("emitOptional").lower()
    location = converted(call.scope, call.arguments[0], world.library("std::optional", world.library("mlir::Location")))

    def start(where: Any) -> InFlight:
        return _at(severity)(where[0], "") if where else InFlight(Diagnostic(severity, ""))

    written = _append(
        call._replace(
            this=apply(world.library("mlir::InFlightDiagnostic"), start, location), arguments=call.arguments[1:]
        )
    )
    return apply(world.library("llvm::LogicalResult"), lambda _: False, written)


def spelled(term: object) -> str:
    return "<<NULL>>" if term is None else str(term)


def _is_inactive(made: InFlight) -> bool:
    return made.diagnostic.severity == _INACTIVE


def _members(name: str) -> dict[str, Any]:
    return {
        **stream_members(name),
        f"{name} &operator<<(Type)": writer(lambda type: f"'{spelled(type)}'"),
        f"{name} &operator<<(Attribute)": writer(spelled),
        f"{name} &operator<<(Location)": writer(spelled),
        f"{name} &operator<<(AffineMap)": writer(spelled),
        f"{name} &operator<<(OperationName)": writer(lambda spec: spec.name),
        f"{name} &operator<<(OpState)": writer(lambda op: render_op_in_message.call(op)),
        f"{name} &operator<<(Operation &)": writer(lambda op: render_op_in_message.call(op)),
        f"{name} &operator<<(Operation *)": writer(lambda op: render_op_in_message.call(op)),
        f"{name} &operator<<(Value)": writer(value_text),
        f"{name} &operator<<(int8_t)": writer(str),
        "void operator<<(void *range)": WRITE_RANGE,
        "void append()": Special(_append),
        f'<R> {name} &appendRange(const R &items, const char *gap = ", ")': (
            "llvm::interleave(items, *this, gap); return *this;"
        ),
        f"{name} &appendOp(Operation &, OpPrintingFlags)": lambda made, op, _: writer(render_op_in_message.call)(
            made, op
        ),
        "Diagnostic &attachNote(std::optional<Location> = {})": InFlight.note,
        "operator LogicalResult()": _is_inactive,
    }


def value_text(value: Any) -> str:
    return (
        f"<block argument> of type '{value.type}' at index: {value.index}"
        if value.op is None
        else render_op_in_message.call(value.op)
    )


def _held_back(location: Location, severity: int) -> InFlight:
    """It counts only once it is given to the engine."""
    return InFlight(Diagnostic(_SEVERITIES[severity], "", current.session.position(location)))


def _location_of(made: InFlight) -> Location:
    position = made.diagnostic.position
    return UNKNOWN_LOCATION if position is None else FileLoc(position.file, position.line, position.column)


def _emit(_: object, made: InFlight) -> None:
    if made.diagnostic not in current.session.emitted:
        current.session.emitted.append(made.diagnostic)


_SEVERITIES = ("note", "warning", "error", "remark")
HEADER.enum("mlir::DiagnosticSeverity", " ".join(_SEVERITIES).title())
HEADER.cls("mlir::DiagnosticEngine", layout=Layout(is_object=True), members={
    "void emit(const Diagnostic &)": _emit,
    "InFlightDiagnostic emit(Location, DiagnosticSeverity)":
        lambda _, location, severity: begin(_SEVERITIES[severity], "", current.session.position(location)),
})  # fmt: skip
HEADER.cls("mlir::Diagnostic", "raw_ostream", members={
    **_members("Diagnostic"),
    "new(Location, DiagnosticSeverity)": _held_back,
    "Location getLocation()": _location_of,
    "DiagnosticSeverity getSeverity()": lambda made: _SEVERITIES.index(made.diagnostic.severity),
    "std::string str()": lambda made: made.diagnostic.message,
})  # fmt: skip
HEADER.cls("mlir::InFlightDiagnostic", "Diagnostic",
           layout=Layout(lambda: InFlight(Diagnostic(_INACTIVE, "")), is_object=True,
                         assign=lambda old, new: setattr(old, "diagnostic", new.diagnostic)),
           members={
    **_members("InFlightDiagnostic"),
    "operator ParseResult()": _is_inactive,
    "Diagnostic *getUnderlyingDiagnostic()": same,
    "void report()": nothing,
    "void abandon()": InFlight.abandon,
})  # fmt: skip
HEADER.functions("mlir", {
    **{
        f"InFlightDiagnostic emit{each.title()}(Location, Twine = {{}})": _at(each)
        for each in ("error", "warning", "remark")
    },
    "void emitOptionalError|emitOptionalWarning|emitOptionalRemark()": Special(_emit_optional),
})  # fmt: skip


def of_class(cls: Any, where: Any = None) -> dict[str, Any]:
    """The options of a class whose instances are those of a Python class, or some of them."""
    return {
        "storage": cls,
        "test": (lambda value: isinstance(value, cls))
        if where is None
        else lambda value: isinstance(value, cls) and bool(where(value)),
    }


HEADER.cls("llvm::SMLoc", layout=Layout(), members={
    "bool isValid()": lambda at: at is not None,
    "bool operator==(SMLoc)": lambda a, b: a == b,
    "const char *getPointer()": lambda at: slice_of(current.session.parser.text, at),
    "static SMLoc getFromPointer(const char *)": lambda text: text.start,
})  # fmt: skip
