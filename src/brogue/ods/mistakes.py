"""Keeps a definition that cannot be built from taking its dialect with it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from brogue.ods.description import Description, MistakeEntry, drop_format, mistake_entry, position_at
from brogue.ods.dialect import LoadedDialect
from brogue.ods.ops import check_predicates
from brogue.support.diagnostics import Error, emit


def _failure(step: Callable[[], object]) -> Error | None:
    try:
        step()
    except Error as error:
        return error
    except Exception as fault:  # brogue's own, on a definition that may well be right
        return Error(f"brogue cannot build this definition ({type(fault).__name__}: {fault})")
    return None


def _build(dialect: LoadedDialect, kind: str, key: str) -> None:
    cls = dialect.make(kind, key)
    if kind == "op":
        check_predicates(cls)


def set_mistakes_aside(description: Description, dialects: list[LoadedDialect]) -> None:
    """Make every class of some scratch dialects. One that fails moves to the table of mistakes; if only its format
    fails, it stays without that. Raises the first mistake if no definition is free of them."""
    mistakes: dict[str, Any] = description.tables["mistakes"]
    keys = [
        (dialect, kind, key)
        for dialect in dialects
        for kind in ("attribute", "type", "op")
        for key in description.keys(kind, dialect.name)
    ]
    failures = {}
    for dialect, kind, key in keys:
        error = _failure(partial(_build, dialect, kind, key))
        is_left_out = error is not None
        error = error or _failure(partial(dialect.check_format, kind, key))
        if error is not None:
            failures[kind, key] = error, is_left_out
    for (kind, key), (error, is_left_out) in failures.items():
        entry = description.entry(kind, key)
        mistakes[entry["record"]] = mistake_entry(kind, key, error, position_at(entry["place"]), is_left_out)
        if is_left_out:
            del description.tables[kind][key]
        else:
            drop_format(entry)
    if mistakes and len(failures) == len(keys):
        first = next(iter(mistakes.values()))
        error = next(iter(failures.values()))[0] if failures else Error(first["message"])
        raise error.at(position_at(first["place"]))


def mistakes_of(description: Description) -> list[MistakeEntry]:
    return description.entries("mistakes")


def outcome_of(mistake: MistakeEntry) -> str:
    kind, name = mistake["kind"], mistake["name"]
    if not mistake["is_left_out"]:
        return "that is not checked" if kind == "definition" else f"the {kind} '{name}' is loaded without its format"
    return f"the {kind} '{name}' is left out" if name else "what needs that is left out, or not checked"


def warn_of_mistakes(description: Description) -> None:
    for each in mistakes_of(description):
        emit("warning", f"{each['message']}; {outcome_of(each)}", position_at(each["place"]))
