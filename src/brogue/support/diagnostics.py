"""Located messages, and the exception that carries them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextvars import ContextVar
from importlib import import_module

from brogue.support.hints import Final
from brogue.support.scoped import Scoped

_COLOURS: Final = {"error": "\x1b[1;31m", "warning": "\x1b[1;35m", "note": "\x1b[1;30m", "remark": "\x1b[1;34m"}
_BOLD: Final = "\x1b[1m"
_GREEN: Final = "\x1b[1;32m"
_RESET: Final = "\x1b[0m"
_TAB_STOP: Final = 8
_WIDEST_EXCERPT: Final = 400
_TOKEN: Final = rb'@?"(?:[^"\\]|\\.)*"?|[%^#!@-]?[\w$.]+(?:#\d+)?|->|[^\s\x80-\xbf][\x80-\xbf]*'


class Position:
    """A place in a file. Lines and columns count from 1, columns in bytes; without a line it is the whole file."""

    def __init__(self, file: str, line: int = -1, column: int = 0, excerpt: str | None = None) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.excerpt = excerpt

    @property
    def end_column(self) -> int:
        """The column after the token that starts here; `column` itself if none does, or the line is not at hand."""
        line = (self.excerpt or "").encode("utf-8", "surrogateescape")
        token = import_module("re").compile(_TOKEN).match(line, max(self.column - 1, 0))  # `re` is slow to import
        return self.column if token is None else token.end() + 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}" if self.line >= 0 else self.file


class Diagnostic:
    """An error, warning, remark or note, with the notes attached to it."""

    def __init__(self, severity: str, message: str, position: Position | None = None) -> None:
        self.severity = severity
        self.message = message
        self.position = position
        self.notes: list[Diagnostic] = []
        self.is_hint = False  # a message that MLIR does not give, and that tests need not expect
        self.subject: object = None  # the op that the message is about, if any

    def render(self, colour: bool = False) -> str:
        """The message as a compiler shows it: place, text, source line and caret, then the notes."""
        lines = self._lines(colour, True)
        shown = str(self.position)
        for note in self.notes:
            lines += note._lines(colour, str(note.position) != shown)
            shown = str(note.position)
        return "\n".join(lines)

    def _lines(self, colour: bool, with_excerpt: bool) -> list[str]:
        position = self.position
        place = "" if position is None else f"{position}: "
        if colour:
            lines = [f"{_BOLD}{place}{_COLOURS[self.severity]}{self.severity}: {_RESET}{_BOLD}{self.message}{_RESET}"]
        else:
            lines = [f"{place}{self.severity}: {self.message}"]
        if with_excerpt and position is not None and position.excerpt is not None:
            excerpt, indent = _excerpt(position.excerpt, position.column)
            lines += [excerpt, " " * indent + (f"{_GREEN}^{_RESET}" if colour else "^")]
        return lines

    def __str__(self) -> str:
        return self.render()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"subject": None}  # an op cannot be pickled without what it uses


def _excerpt(line: str, column: int) -> tuple[str, int]:
    """The part of `line` to show, and how far its caret is indented."""
    before = line.encode("utf-8", "surrogateescape")[: max(column - 1, 0)].decode("utf-8", "surrogateescape")
    after = line[len(before) :]
    if len(before) > _WIDEST_EXCERPT:
        before = "..." + before[-_WIDEST_EXCERPT:]
    if len(after) > _WIDEST_EXCERPT:
        after = after[:_WIDEST_EXCERPT] + "..."
    return (before + after).expandtabs(_TAB_STOP), len(before.expandtabs(_TAB_STOP))


class Error(Exception):
    """What brogue raises for bad input, invalid IR and misuse of its API.

    `diagnostics` holds one entry or more. An error raised without a position, in a verifier
    or a type's constructor say, gets one from whoever was reading or checking at the time.
    """

    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.diagnostics: list[Diagnostic] = [Diagnostic("error", message, position)]

    @property
    def message(self) -> str:
        """The text of the first diagnostic."""
        return self.diagnostics[0].message

    def note(self, message: str, position: Position | None = None) -> Error:
        """Attach a note to the last diagnostic, by default at the same place; returns `self`."""
        last = self.diagnostics[-1]
        last.notes.append(Diagnostic("note", message, position or last.position))
        return self

    def hint(self, message: str) -> Error:
        """Like `note`, for advice that `--verify-diagnostics` passes over."""
        self.note(message).diagnostics[-1].notes[-1].is_hint = True
        return self

    def at(self, position: Position | None) -> Error:
        """Give a position to whatever has none yet; returns `self`."""
        for diagnostic in self.diagnostics:
            for entry in [diagnostic, *diagnostic.notes]:
                if entry.position is None:
                    entry.position = position
        return self

    def followed_by(self, other: Error) -> Error:
        """Add the diagnostics of `other` after these; returns `self`."""
        self.diagnostics += other.diagnostics
        return self

    def __str__(self) -> str:
        return "\n".join([diagnostic.render() for diagnostic in self.diagnostics])


def _to_standard_error(diagnostic: Diagnostic) -> None:
    print(diagnostic.render(), file=sys.stderr)


Handler = Callable[[Diagnostic], object]

_handler: Final[ContextVar[Handler]] = ContextVar("handler", default=_to_standard_error)


def diagnostics_to(handler: Handler) -> Scoped[Handler]:
    """Within `with`, this thread's warnings and remarks go to `handler(diagnostic)`, and not to standard error.

    Errors are raised, and each holds its `diagnostics`. A handler may raise too, to stop at a warning.
    """
    return Scoped(_handler, handler)


def emit(severity: str, message: str, position: Position | None = None) -> None:
    """Give a "warning" or a "remark", and go on."""
    _handler.get()(Diagnostic(severity, message, position))


def warn_aside(message: str, position: Position | None) -> None:
    """Give a warning that is not about the input, and that `--verify-diagnostics` therefore passes over."""
    warning = Diagnostic("warning", message, position)
    warning.is_hint = True
    _handler.get()(warning)
