"""`--gen-dialect-doc`: a reference in Markdown."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator, Sequence
from typing import Any

from brogue.declare.parameters import EnumKind
from brogue.ir.dialect import Dialect
from brogue.ir.enums import Enum
from brogue.ir.spec import OPERAND_SEGMENTS, OPTIONAL, RESULT_SEGMENTS, VARIADIC
from brogue.ods.classes import definitions

_SIGILS = {"op": "", "type": "!", "attribute": "#"}
# Predicates have a line of their own, and the others only record what brogue does not know.
_UNLISTED = ("Predicate", "HasUnknownRegionKind", "HoldsConstants", "InliningUnknown", "ValueFromFold")
_LISTS = {
    "operands": "Operands",
    "properties": "Attributes",
    "results": "Results",
    "regions": "Regions",
    "successors": "Successors",
}
_CODE_SPAN = r"(?<![`\\])(`+)(?!`).*?[^`]\1(?!`)"


def _escaped(line: str, special: str) -> str:
    return re.sub(f"{_CODE_SPAN}|({special})", lambda found: "\\" + found[0] if found[2] else found[0], line)


def text(plain: str) -> str:
    """One line in which only `code` means anything to Markdown."""
    line = _escaped(" ".join(plain.split()), r"[\\`*\[\]<&|~]|\b_|_\b|^[-+#>=]")
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", line)


def code(plain: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", plain)), default=0) + 1)
    pad = " " if len(fence) > 1 else ""
    return f"{fence}{pad}{' '.join(plain.split())}{pad}{fence}"


def _description(markdown: str) -> str:
    """A description is Markdown. It may not hold HTML, leave a block of code open, or outrank its heading."""
    lines, fence = [], ""
    for line in markdown.splitlines():
        marker = re.match(r" *(`{3,}(?=[^`]*$)|~{3,})", line)
        if marker and (not fence or (marker[1].startswith(fence) and line.strip() == marker[1])):
            fence, line = "" if fence else marker[1], line.lstrip()
        elif not fence:
            line = re.sub(r"^ {0,3}#{1,3}(?= )", "####", _escaped(line, r"(?<!\\)<"))
        lines.append(line.rstrip())
    return "\n".join([*lines, fence]).strip()


def _enum_name(enum: Enum) -> str:
    return code(enum.name.rpartition("::")[2])


def enums_of(cls: Any) -> list[Enum]:
    spec = getattr(cls, "SPEC", None)
    found = [each.constraint.enum for each in getattr(spec, "properties", ())]
    found += [getattr(each.kind, "enum", None) for each in getattr(spec, "parameters", {}).values()]
    return [enum for enum in found if enum is not None]


def _field(field: Any) -> str:
    constraint, arity = field.constraint, getattr(field, "arity", OPTIONAL if getattr(field, "optional", 0) else 0)
    notes = [{OPTIONAL: "optional", VARIADIC: "variadic"}.get(arity, "")]
    if getattr(field, "default", None) is not None:
        notes = [f"default {code(str(field.default))}"]
    if constraint is not None:
        notes.append(text(constraint.summary) if constraint.enum is None else _enum_name(constraint.enum))
    listed = "; ".join(filter(None, notes))
    return f"{code(field.name)} ({listed})" if listed else code(field.name)


def _parameter(parameter: Any) -> str:
    kind = parameter.kind
    summary = _enum_name(kind.enum) if isinstance(kind, EnumKind) else text(kind.summary)
    return f"{code(parameter.name)} ({'optional; ' * parameter.optional}{summary})"


def _facts(cls: Any) -> Iterator[tuple[str, list[str]]]:
    spec = getattr(cls, "SPEC", None)
    syntax = getattr(cls, "ENTRY", {}).get("syntax", getattr(spec, "syntax", None))
    yield "Syntax", [code(syntax)] if syntax and syntax.strip() else []
    if getattr(cls, "is_verbatim", False):
        yield "Parameters", [f"{code(each['name'])} ({code(each['cpp'])})" for each in cls.ENTRY.get("parameters", ())]
    else:
        yield "Parameters", [_parameter(each) for each in getattr(spec, "parameters", {}).values()]
    for kind, title in _LISTS.items():
        fields = [each for each in getattr(spec, kind, ()) if each.name not in (OPERAND_SEGMENTS, RESULT_SEGMENTS)]
        yield title, [_field(each) for each in fields]
    traits = getattr(spec, "traits", ())
    yield "Traits", sorted({text(trait.name) for trait in traits if trait.name not in _UNLISTED})
    yield "Requires", [text(str(trait.parameters[0])) for trait in traits if trait.name == "Predicate"]


def section(kind: str, name: str, cls: Any) -> list[str]:
    summary, _, description = inspect.cleandoc(cls.__doc__ or "").partition("\n\n")
    description = getattr(cls, "ENTRY", {}).get("description", description)
    facts = "\n".join(f"- {title}: {', '.join(items)}" for title, items in _facts(cls) if items)
    return [f"### {code(_SIGILS[kind] + name)}", text(summary), _description(description), facts]


def dialect_doc(dialects: Sequence[Dialect]) -> str:
    blocks = []
    for dialect in dialects:
        description = getattr(dialect, "entry", {}).get("description", "")
        blocks += [f"# The {code(dialect.name)} dialect", text(dialect.summary), _description(description)]
        heading = ""
        enums: set[str] = set()
        for kind, name, cls in definitions(dialect):
            if kind != heading:
                blocks.append(f"## {kind.title()}s")
            blocks += section(kind, name, cls)
            heading = kind
            enums.update(f"- {_enum_name(enum)}: {', '.join(map(code, enum.cases))}" for enum in enums_of(cls))
        if enums:
            blocks += ["## Enums", "\n".join(sorted(enums))]
    return "\n\n".join(filter(None, blocks)) + "\n"
