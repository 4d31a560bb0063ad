"""Evaluates a dialect's file with the prelude, whichever version of MLIR it was written for."""

from __future__ import annotations

import os
from collections.abc import Sequence

from brogue.support.diagnostics import Error
from brogue.support.source import read_bytes
from brogue.tablegen import Records, evaluate, with_later_errors

PRELUDE = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "prelude")

# A few classes changed their template arguments. An error that names one calls for the macro that switches it.
_OTHER_SPELLINGS = {
    "MLIR_TYPED_BIT_ENUMS": ("'BitEnumAttr",),
    "MLIR_16_PATTERNS": ("'Pat:", "'Pattern:"),
    "MLIR_12_ARGUMENTS": ("'OpBuilder:", "'TypeDef:"),
}


def evaluate_ods(path: str, include_dirs: Sequence[str] = (), defines: Sequence[str] = ()) -> tuple[Records, list[str]]:
    """The records, and the macros with which they were found."""
    macros = list(defines)
    errors: list[Error] = []
    while True:
        try:
            return evaluate(path, include_dirs, macros, [PRELUDE]), macros
        except Error as error:
            errors.append(error)
            wanted = other_spelling(error)
            if wanted in macros:
                raise errors[max(len(errors) - 2, 0)] from None  # neither spelling fits: blame today's
            if wanted is None:
                if error.message.startswith("could not find include file"):
                    error.hint("give its folder with `-I`, or the checkout that has it with `--project`")
                raise with_later_errors(error, path, include_dirs, macros, [PRELUDE]) from None
            macros.append(wanted)


def other_spelling(error: Error) -> str | None:
    """The macro that may mend an error."""
    return next((macro for macro, marks in _OTHER_SPELLINGS.items() if any(m in error.message for m in marks)), None)


def own_sources() -> dict[str, bytes]:
    """The code that makes descriptions, which a cached one depends on as it does on its .td files."""
    folder = os.path.dirname(os.path.abspath(__file__))
    paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".py")]
    return {path: read_bytes(path) for path in paths}
