"""The way in: evaluate a file, and give a place to any error that has none."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Final

from brogue.support.collector import PausedCollector
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse
from brogue.tablegen.core import State
from brogue.tablegen.inputs import Inputs
from brogue.tablegen.lexer import Lexer, TolerantLexer
from brogue.tablegen.records import Records
from brogue.tablegen.statement_parser import StatementParser
from brogue.tablegen.tolerant_parser import StandIns, TolerantParser

_MOST_REPORTED: Final = 20


def evaluate(
    path: str, include_dirs: Sequence[str] = (), defines: Sequence[str] = (), fallback_dirs: Sequence[str] = ()
) -> Records:
    """The records that the .td file at `path` defines, with those of the files that it includes.

    An include is looked for beside the file that names it, then in `include_dirs`, then in
    `fallback_dirs`, then in the working folder. `defines` are preprocessor macros, as `-D` gives them.
    Other files may define again a class or def of `fallback_dirs`; later uses get theirs.
    """
    inputs = Inputs([*include_dirs, *fallback_dirs, ""], list(fallback_dirs))
    state = State(inputs)
    parser = StatementParser(Lexer(inputs, inputs.open_main(path), defines), state)
    try:
        with PausedCollector(), RoomToRecurse():
            parser.parse_file()
    except Error as error:
        raise state.locate(error) from None
    return Records(state.records, list(parser.classes), inputs, state.dumps)


def evaluate_tolerantly(
    paths: Sequence[str],
    include_dirs: Sequence[str],
    defines: Sequence[str],
    fallback_dirs: Sequence[str],
    stand_ins: StandIns,
) -> Records:
    """Like `evaluate`, for several files in a row. An error becomes one of the `faults`; see `TolerantParser`.

    The working folder is not searched.
    """
    inputs = Inputs([*include_dirs, *fallback_dirs], list(fallback_dirs))
    inputs.is_tolerant = True
    state = State(inputs)
    tokens = TolerantLexer(inputs, inputs.open_main(paths[0]), defines)
    parser = TolerantParser(tokens, state, stand_ins)
    with PausedCollector(), RoomToRecurse():
        parser.parse_file()
        for path in paths[1:]:
            tokens.go_on_with(path)
            parser.parse_file()
    return Records(state.records, list(parser.classes), inputs, state.dumps)


def survey(path: str, include_dirs: Sequence[str], defines: Sequence[str], fallback_dirs: Sequence[str]) -> Records:
    """Like `evaluate`, but it skips each statement that has an error, and the result has all those `errors`."""
    inputs = Inputs([*include_dirs, *fallback_dirs, ""], list(fallback_dirs))
    inputs.is_tolerant = inputs.is_exacting = True
    state = State(inputs)
    no_stand_ins = StandIns((), lambda operator, fields: False, lambda role, words: "")
    parser = TolerantParser(TolerantLexer(inputs, inputs.open_main(path), defines), state, no_stand_ins)
    with PausedCollector(), RoomToRecurse():
        parser.parse_file()
    records = Records(state.records, list(parser.classes), inputs, state.dumps)
    records.classes, records.multiclasses, records.variables = parser.classes, parser.multiclasses, state.variables
    return records


def with_later_errors(
    first: Error, path: str, include_dirs: Sequence[str], defines: Sequence[str], fallback_dirs: Sequence[str]
) -> Error:
    """Add to the error at which `evaluate` has stopped those that come after it."""
    if os.path.isfile(path):  # a pipe cannot be read again
        try:
            first.diagnostics += survey(path, include_dirs, defines, fallback_dirs).errors[1:_MOST_REPORTED]
        except Error:  # it is the same one
            pass
    return first
