"""Turns an exception in a user's rule or pass into an error that shows both the op and the line of Python."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from typing import Any

from brogue.ir.core import Operation, position_of
from brogue.support.diagnostics import Error, Position


def _package_folder() -> str:
    return os.path.dirname(sys.modules["brogue"].__file__ or "") + os.sep


def _is_ours(path: str) -> bool:
    # Compiled frames have the relative paths that they were built from.
    return path.startswith((_package_folder(), "src/brogue/", "brogue/"))


def _position(frame: Any) -> Position:
    line: str = import_module("linecache").getline(frame.filename, frame.lineno).rstrip("\n")
    return Position(frame.filename, frame.lineno, (frame.colno or 0) + 1, line or None)


def blamed(fault: Exception, culprit: str, op: Operation) -> Error:
    """The error to raise for `fault`, which came from `culprit` ("the rule 'x'") at work on `op`."""
    frames: list[Any] = import_module("traceback").extract_tb(fault.__traceback__)
    users = [frame for frame in frames if not _is_ours(frame.filename)]
    if isinstance(fault, Error):
        fault.at(position_of(op))
        if users and users[-1] is not frames[-1] and not hasattr(fault, "culprit"):  # a misuse of brogue's API
            fault.note(f"in {culprit}", _position(users[-1]))
        vars(fault)["culprit"] = culprit
        return fault
    message = f"{culprit} failed on '{op._spec.name}': {type(fault).__name__}: {fault}"
    error = Error(message, position_of(op))
    for frame in (users or frames)[:-4:-1]:
        error.note(f"in '{frame.name}'", _position(frame))
    error.__cause__ = fault
    vars(error)["culprit"] = culprit
    return error
