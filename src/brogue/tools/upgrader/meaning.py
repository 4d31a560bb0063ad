"""Evaluates a file before and after its upgrade, and compares what its definitions mean.

The meaning is the description from which brogue would load the dialect. C++ is compared after evaluation and in today's
spelling, so a rewrite of a fragment that changes the whole is found. Each old body must be in its new method.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from brogue.ods.describing import PRELUDE
from brogue.ods.describing.attempts import Attempts
from brogue.ods.describing.constraints import enum_key
from brogue.ods.description import KINDS, ProjectRequest, position_at
from brogue.support.diagnostics import Error, Position
from brogue.tablegen import Record
from brogue.tools.upgrader.bodies import SIGNATURES, without_placeholders
from brogue.tools.upgrader.changes import NEEDLESS_TRAITS
from brogue.tools.upgrader.members import accessors, new_names, with_getters, with_new_name
from brogue.tools.upgrader.snippets import normal_form

# Places move, bodies are compared apart, and an op that infers its type verifies and prints as before.
_IGNORED = ("place", "syntax_place", "record", "is_own", "infers_same_type")
_DROPPED = (*NEEDLESS_TRAITS, "::CopyOpInterface")  # of the prelude, whose includes go
_HOOKS = {"parser": "parse", "verifier": "verify"}
_CONTEXT = re.compile(r"auto\*(?:ctxt|context)=parser\.getContext\(\);")


class Reading:
    """One evaluation of a file, which goes on after errors."""

    def __init__(self, path: str, folders: list[str], defines: Sequence[str]) -> None:
        self._attempts = Attempts(ProjectRequest("", [os.path.abspath(path)], [[*folders, os.getcwd()]], defines))
        self.records = self._attempts.best
        self.errors = [fault.error for fault in self.records.faults]

    def tables(self) -> dict[str, dict[str, Any]]:
        return self._attempts.tables()


def differences(before: Reading, after: Reading) -> Iterator[Error]:
    """Errors at the old definitions."""
    old, new = before.tables(), after.tables()
    string_enums = {enum_key(each) for each in before.records.derived_from("StrEnumAttr") if each.is_a("EnumInfo")}
    lost = {fault.name for fault in before.records.faults if fault.is_loss}
    for fault in after.records.faults:
        if fault.is_loss and fault.name in before.records and fault.name not in lost:
            yield before.records[fault.name].error(f"'{fault.name}' would no longer evaluate: {fault.error.message}")
    if len(after.errors) > len(before.errors):
        known = {error.message for error in before.errors}
        yield from (
            Error(f"the upgrade would cause an error: {e.message}") for e in after.errors if e.message not in known
        )
    for table in ("dialects", *KINDS, "unnamed", "enums", "interfaces"):
        for key, entry in old[table].items():
            record, other = before.records.get(entry.get("record", "")), new[table].get(key)
            if other is None:
                what = "" if key in string_enums or key.endswith(_DROPPED) else "whole definition"
            else:
                what = _difference(entry, other, record, after.records.get(other.get("record", "")), string_enums)
            if what:
                yield Error(f"the upgrade would change the {what} of '{key}'", _position(entry))
    # Most patterns have no name. There may be more of them now, if more of the files evaluate.
    remaining = [each | {"name": ""} for each in new["patterns"].values()]
    for entry in old["patterns"].values():
        equal = (each for each in remaining if not _difference(entry | {"name": ""}, each, None, None, string_enums))
        if (found := next(equal, None)) is None:
            yield Error("the upgrade would change this pattern", _position(entry))
        else:
            remaining.remove(found)


def _position(entry: dict[str, Any]) -> Position | None:
    return position_at(entry["place"]) if "place" in entry else None


def _difference(old: Any, new: Any, before: Record | None, after: Record | None, string_enums: set[str]) -> str:
    getters = accessors(before) if before and before.is_a("Op") else {}
    normal = cache(partial(normal_form, further=partial(with_getters, getters=getters)))
    old, new = dict(old), dict(new)
    for name, renamed in new_names(before).items() if before and before.is_a("Op") else ():
        if any(field["name"] == renamed for field in new["fields"]):
            old |= {key: _renamed(old[key], name, renamed) for key in ("fields", "syntax", "traits") if key in old}
    if before and after:
        if what := _lost_code(before, after, normal):
            return what
        old["code"] = new["code"] = ""
        unset = {hook for field, hook in _HOOKS.items() if _overrides(before, field) and not before.value(field)}
        old["in_cpp"] = set(old.get("in_cpp", ())) - unset
        if any(each.value("params") for each in before.records("builders")):  # a string, which is not described
            old["builders"], new["builders"] = len(old.get("builders", ())), len(new.get("builders", ()))
        for entry in (old, new):
            has_format, is_bare = "syntax" in entry, before.is_a("AttrOrTypeDef") and not before.value("parser")
            entry["in_cpp"] = sorted(set(entry.get("in_cpp", ())) - ({"parse"} if has_format or is_bare else set()))
    for key in dict.fromkeys([*old, *new]):
        a, b = old.get(key), new.get(key)
        if a != b and _plain(a, key, normal, string_enums) != _plain(b, key, normal, string_enums):
            return {"in_cpp": "C++ methods", "fields": "operands, attributes or results"}.get(key, key)
    return ""


def _renamed(value: Any, old: str, new: str, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _renamed(each, old, new, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, old, new) for each in value]
    if key == "summary":
        return re.sub(rf"(?<=[{{ ]){old}(?=[,}}])", new, value)
    return with_new_name(value, old, new) if isinstance(value, str) and key != "kind" else value


def _plain(value: Any, key: str, normal: Callable[[str], str], string_enums: set[str]) -> Any:
    if key in _IGNORED or (key == "enum" and value in string_enums):
        return None
    if isinstance(value, dict):
        if value.get("name") in NEEDLESS_TRAITS:
            return None
        pairs = ((name, _plain(each, name, normal, string_enums)) for name, each in value.items())
        return {name: each for name, each in pairs if each is not None}
    if isinstance(value, list):
        items = [_plain(each, key, normal, string_enums) for each in value]
        return [each for each in items if each is not None] or None
    if isinstance(value, str):
        text = normal(value)
        if key == "parameters" and text in ("std::nullopt", "None"):
            return "{}"
        return text.replace('"', "") or None if key in ("default", "code") else text or None
    return value


def _lost_code(before: Record, after: Record, normal: Callable[[str], str]) -> str:
    def code(record: Record, field: str) -> str:
        return normal(record.string(field) or "")

    if code(before, "extraClassDeclaration") != code(after, "extraClassDeclaration"):
        return "C++ declarations"
    rest = _CONTEXT.sub("", code(after, "extraClassDefinition"))
    kind = next(kind for kind, base in zip(KINDS, ("Op", "TypeDef", "AttrDef"), strict=True) if before.is_a(base))
    expected = _CONTEXT.sub("", code(before, "extraClassDefinition"))
    for field, signature in SIGNATURES[kind].items():
        if _overrides(before, field) or (field != "verifier" and before.value("assemblyFormat")):
            expected = expected.replace(_CONTEXT.sub("", code(before, f"{field}Definition")), "", 1)
        body = before.string(field) or ""
        if not body.strip() or (field != "verifier" and before.value("assemblyFormat")):
            continue
        method = _CONTEXT.sub("", normal(f"{signature} {{{body if kind == 'op' else without_placeholders(body)}\n}}"))
        if method not in rest and code(before, field) != code(after, field):
            return field
        rest = rest.replace(method, "", 1)
    return "" if rest == expected else "C++ definitions"


def _overrides(record: Record, field: str) -> bool:
    """Whether an old field takes the place of a method of a class that has already been upgraded."""
    return record.has(f"{field}Definition") and not record.position_of(field).file.startswith(PRELUDE)
