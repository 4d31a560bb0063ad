"""Errors and warnings of the builders, placed in the .ll file."""

from __future__ import annotations

from typing import Final

from brogue.frontends.llvm_ir.lexer import Lexer
from brogue.ir.access import offset_of
from brogue.ir.core import Operation
from brogue.support.diagnostics import Error, emit

_MOST_NAMES: Final = 20


class Report:
    def __init__(self, lexer: Lexer) -> None:
        self.lexer = lexer
        self._dropped: dict[str, dict[str, int]] = {}

    def error(self, message: str, at: int) -> Error:
        return self.lexer.error(message, at)

    def drop(self, category: str, name: str, at: int) -> None:
        self._dropped.setdefault(category, {}).setdefault(name, at)

    def warn(self, but: tuple[str, ...] = ()) -> None:
        """One warning for each category, at its first case."""
        for category, places in sorted(self._dropped.items(), key=lambda entry: min(entry[1].values())):
            if category in but:
                continue
            names = sorted(places, key=places.__getitem__)
            more = f", and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
            message = f"dropped {category}: {', '.join(names[:_MOST_NAMES])}{more}"
            emit("warning", message, self.lexer.position(places[names[0]]))

    def relocate(self, error: Error) -> Error:
        """The verifier's error, at the text that its op came from: an op has that offset beside its debug location."""
        op = error.diagnostics[0].subject
        while isinstance(op, Operation) and not offset_of(op):
            op = op.parent_op
        return self.error(error.message, offset_of(op) if isinstance(op, Operation) else 0)
