"""Keeps a definition that cannot be built from taking its dialect with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from brogue.ods.description import Description, MistakeEntry, mistake_entry, position_at
from brogue.ods.ops import check_format, check_predicates
from brogue.support.diagnostics import Error, emit

if TYPE_CHECKING:
    from brogue.ods.library import Library


def _failure(step: Callable[[], object]) -> Error | None:
    try:
        step()
    except Error as error:
        return error
    except Exception as fault:  # brogue's own, on a definition that may well be right
        return Error(f"brogue cannot build this definition ({type(fault).__name__}: {fault})")
    return None


def _build(library: Library, kind: str, key: str) -> None:
    cls = library.make(kind, key)
    if kind == "op":
        check_predicates(cls)


def _compile_format(library: Library, kind: str, key: str) -> None:
    cls = library.make(kind, key)
    if kind == "op":
        check_format(cls)
    elif "syntax" in cls.ENTRY and not cls.is_verbatim:
        cls.SPEC.steps()


def set_mistakes_aside(description: Description, library: Library, dialects: list[str]) -> None:
    """Make every class of `dialects` in a scratch library. One that fails moves to the table of mistakes; if only
    its format fails, it stays without that. Raises the first mistake if no definition is free of them."""
    mistakes: dict[str, Any] = description.tables["mistakes"]
    keys = [
        (kind, key) for name in dialects for kind in ("attribute", "type", "op") for key in description.keys(kind, name)
    ]
    failures = {}
    for kind, key in keys:
        is_left_out = (error := _failure(partial(_build, library, kind, key))) is not None
        if error := error or _failure(partial(_compile_format, library, kind, key)):
            failures[kind, key] = error, is_left_out
    for (kind, key), (error, is_left_out) in failures.items():
        entry = description.entry(kind, key)
        mistakes[entry["record"]] = mistake_entry(kind, key, error, position_at(entry["place"]), is_left_out)
        if is_left_out:
            del description.tables[kind][key]
        else:
            entry.pop("syntax", None)
            entry |= {"in_cpp": [*entry.get("in_cpp", ()), "parse"], "has_bad_format": True}
    if mistakes and len(failures) == len(keys):
        first = next(iter(mistakes.values()))
        error = next(iter(failures.values()))[0] if failures else Error(first["message"])
        raise error.at(position_at(first["place"]))


def mistakes_of(description: Description) -> list[MistakeEntry]:
    return [description.entry("mistakes", key) for key in description.keys("mistakes")]


def warn_of_mistakes(description: Description) -> None:
    for each in mistakes_of(description):
        outcome = "left out" if each["is_left_out"] else "loaded without its format"
        message = f"{each['message']}; the {each['kind']} '{each['name']}' is {outcome}"
        emit("warning", message, position_at(each["place"]))
