"""Reading and printing whole files: the functions that `import brogue` gives."""

from __future__ import annotations

from os import PathLike, fspath

from brogue.analysis.verifier import verify
from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.core import Operation
from brogue.support.collector import PausedCollector
from brogue.support.source import Source, read_source
from brogue.text.options import PrintOptions
from brogue.text.parser import Parser, top_level_op
from brogue.text.printer import print_checked


def parse(text: str, context: Context | None = None, *, name: str = "<string>", check: bool = True) -> Operation:
    """The module that `text` holds or implies, verified unless `check` is off. `name` stands in its locations."""
    return _parse(Source(name, text.removeprefix("\ufeff")), context, check)


def read(path: str | PathLike[str], context: Context | None = None, *, check: bool = True) -> Operation:
    """Like `parse`, for a file."""
    return _parse(read_source(fspath(path)), context, check)


def _parse(source: Source, context: Context | None, check: bool) -> Operation:
    context = context or DEFAULT_CONTEXT
    with PausedCollector():
        module = Parser(context, source).parse_file()
        if check:
            verify(module, context)
    return top_level_op(module)


def to_text(op: Operation, *, generic: bool = False, local_scope: bool = False, debug_info: bool = False) -> str:
    """What `brogue opt` prints. An invalid op is printed in generic form."""
    return print_checked(op, PrintOptions(generic=generic, local_scope=local_scope, debug_info=debug_info))
