"""Places in the Python code that is running."""

from __future__ import annotations

import sys
from itertools import islice
from types import CodeType
from typing import Final, final

from brogue.support.diagnostics import Position
from brogue.support.interning import remember
from brogue.support.source import Source

_INSTRUCTION_BYTES: Final = 2


@final
class CodeSource(Source):
    """A function's code. An offset is that of an instruction, whose line and column are looked up only if needed."""

    def __init__(self, code: CodeType) -> None:
        super().__init__(code.co_filename, "")
        self.code = code

    def line_and_column(self, offset: int) -> tuple[int, int]:
        line, _, column, _ = next(islice(self.code.co_positions(), offset // _INSTRUCTION_BYTES, None))
        return line or self.code.co_firstlineno, (column or 0) + 1

    def line_text(self, line: int) -> str | None:
        return python_position(self.name, line, 1).excerpt


_sources: Final[dict[int, CodeSource]] = {}  # by `id`, since equal code can stand in two files


def calling_place() -> tuple[Source, int]:
    """The innermost call that is not in brogue itself."""
    frame = sys._getframe(0)
    while frame.f_back is not None and frame.f_globals.get("__name__", "").startswith("brogue."):
        frame = frame.f_back
    code = frame.f_code
    source = _sources.get(id(code))
    return (remember(_sources, id(code), CodeSource(code)) if source is None else source), frame.f_lasti


def python_position(file: str, line: int, column: int) -> Position:
    """A position in Python code that has been run, with its line."""
    import linecache

    return Position(file, line, column, linecache.getline(file, line).rstrip("\r\n") or None)
