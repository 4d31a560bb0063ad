"""`--gen-hooks`: a hooks file with a skeleton for each gap. A skeleton is marked `@todo`, so it closes none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from brogue.ir.dialect import Dialect
from brogue.ods.classes import definitions, identifier
from brogue.ods.coverage import DEFAULT, INTERFACE, PREDICATE, TRAIT, Gap, gaps_of
from brogue.ods.generators.annotations import Annotations, class_body, docstring, imports, literal
from brogue.ods.generators.report import absences
from brogue.ods.patterns import Pattern
from brogue.ods.patterns.natives import NATIVE
from brogue.text.formats.slots import snake_case

_HEADER = '''\
"""Hooks for what the .td files leave to C++. One that is marked `@todo` is not used: write it, and remove the mark."""

from __future__ import annotations
'''
_START = """\
if typing.TYPE_CHECKING:  # a class of hooks becomes a base of the classes that it names
    from brogue import Operation as _Op
    from brogue.declare import DialectAttr as _Attribute
    from brogue.declare import DialectType as _Type
else:
    _Op = _Attribute = _Type = object

todo = brogue.ods.todo
hooks = brogue.ods.Hooks()"""
_REST = "*arguments: typing.Any"
_ATTRIBUTE = "op: brogue.Operation, name: str, value: brogue.attributes.Attribute"
_METHODS = {
    "infer_types": "(self) -> list[brogue.types.Type]",
    "verify_symbol_uses": "(self, tables: brogue.SymbolTables) -> None",
    "fold": "(self, constants: typing.Sequence[brogue.attributes.Attribute | None]) -> typing.Any",
    "effects": "(self) -> list[brogue.declare.Effect]",
    "is_speculatable": "(self) -> bool",
    "verify_attribute": f"({_ATTRIBUTE}) -> None",
    "verify_signature_attribute": f"({_ATTRIBUTE}, index: int, is_result: bool) -> None",
    "make_constant": "(value: brogue.attributes.Attribute, type: brogue.types.Type) -> brogue.Operation | None",
    "parse_type": "(p: brogue.declare.TermParser) -> brogue.types.Type",
    "parse_attribute": "(p: brogue.declare.TermParser) -> brogue.attributes.Attribute",
}
_VALUES = {"default_dialect": "str", "can_be_discarded": "bool"}  # hooks that are no methods
_SHARED_PARSER = r"::parse\s*\([^)]*\)\s*\{\s*return\s+(?:\w*::)*(\w+)\s*\("


def _function(name: str, signature: str, reason: str, *decorators: str) -> list[str]:
    body = [f"    {docstring(f'{reason[:1].upper()}{reason[1:]}.')}", "    raise NotImplementedError"]
    return ["", "@todo", *decorators, f"def {name}{signature}:", *body]


def _methods(kind: str, gap: Gap) -> list[str]:
    stem = "brogue.declare." + ("Op" if kind == "op" else "Term")
    reader, writer = f"p: {stem}Parser", f"p: {stem}Printer"
    if gap.hook == "parse":
        rest = ", state: brogue.declare.OpState) -> None" if kind == "op" else ") -> typing.Self"
        parse = _function("parse", f"(cls, {reader}{rest}", gap.reason, "@classmethod")
        return parse + _function("print", f"(self, {writer}) -> None", "writes what `parse` reads")
    if gap.hook.startswith("parse_") and kind != "dialect":
        reason = f"{gap.reason}; this gets its `ref` and string arguments, and returns what the others bind"
        parse = _function(gap.hook, f"({reader}, {_REST}) -> typing.Any", reason, "@staticmethod")
        signature = f"({writer}, owner: typing.Any, {_REST}) -> None"
        return parse + _function("print" + gap.hook[5:], signature, "gets all of its arguments", "@staticmethod")
    if gap.hook in _VALUES:
        return ["", f"{gap.hook}: typing.ClassVar[{_VALUES[gap.hook]}]  # give it a value: {gap.reason}"]
    decorators = ["@staticmethod"] if kind == "dialect" else []
    return _function(gap.hook, _METHODS.get(gap.hook, "(self) -> None"), gap.reason, *decorators)


class _File:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._taken = {"brogue", "builtins", "typing", "todo", "hooks", "_Op", "_Type", "_Attribute", "object"}
        self._taken |= {"bool", "float", "frozenset", "int", "list", "str", "tuple", "classmethod", "staticmethod"}
        self._functions: set[tuple[str, str]] = set()

    def _name(self, wanted: str) -> str:
        name = identifier(wanted, self._taken)
        self._taken.add(name)
        return name

    def add_class(self, title: str, kind: str, names: list[str], gaps: list[Gap], fields: dict[str, str]) -> None:
        listed = [literal(name) for name in names]
        arguments = listed[0] if len(listed) == 1 else "".join(f"\n    {each}," for each in listed) + "\n"
        methods = [line for gap in {gap.hook: gap for gap in gaps[::-1]}.values() for line in _methods(kind, gap)]
        base = "" if kind == "dialect" else f"(_{kind.title()})"
        self.lines += ["", "", f"@hooks.{kind}({arguments})", f"class {self._name(title)}{base}:"]
        self.lines += class_body(fields, methods if fields else methods[1:])

    def add_function(self, gap: Gap) -> None:
        kind = gap.kind if gap.kind in (TRAIT, NATIVE) else "function"
        if gap.hook and (kind, gap.hook) not in self._functions:
            self._functions.add((kind, gap.hook))
            signature = "(op: typing.Any, *parameters: str) -> None" if kind == TRAIT else f"({_REST}) -> typing.Any"
            name = self._name("_".join(snake_case(word) for word in re.findall(r"\w+", gap.hook)[-2:]).strip("_"))
            _, *function = _function(name, signature, gap.reason)
            self.lines += ["", "", f"@hooks.{kind}({literal(gap.hook)})", *function]


def _shared_as(cls: Any, gap: Gap) -> str:
    """What several definitions may have in common: a directive, or the C++ function that parses them."""
    if gap.hook.startswith("parse_"):
        return gap.hook
    found = re.search(_SHARED_PARSER, cls.ENTRY.get("code", "")) if gap.hook == "parse" else None
    return snake_case(found[1]) if found else ""


def hook_skeletons(dialects: Sequence[Dialect], patterns: Sequence[Pattern]) -> str:
    file = _File()
    shared: dict[tuple[str, str], tuple[dict[str, None], Gap]] = {}
    functions = [gap for pattern in patterns for gap in pattern.gaps]
    for dialect in dialects:
        if own := [gap for gap in [*getattr(dialect, "gaps", ()), *absences(dialect)] if gap.hook]:
            file.add_class(f"{dialect.name.title()}Dialect", "dialect", [dialect.name], own, {})
        for kind, name, cls in definitions(dialect):
            own = []
            for gap in gaps_of(cls) + absences(cls):
                if gap.kind in (PREDICATE, TRAIT, DEFAULT):
                    functions.append(gap)
                elif title := _shared_as(cls, gap):
                    shared.setdefault((kind, title), ({}, gap))[0][name] = None
                elif gap.hook and gap.kind != INTERFACE:
                    own.append(gap)
            if own:
                fields = {} if getattr(cls, "is_verbatim", False) else Annotations({}).fields(cls)
                file.add_class(cls.__name__, kind, [name], own, fields)
    for (kind, title), (names, gap) in shared.items():
        file.add_class(title.removeprefix("parse_").title().replace("_", "") + "Syntax", kind, [*names], [gap], {})
    for gap in functions:
        file.add_function(gap)
    return "\n".join([_HEADER, *imports([_START, *file.lines]), _START, *file.lines, ""])
