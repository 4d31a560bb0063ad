"""The fields that a project adds to its dialect's class, such as a table of names that its parsers fill.

MLIR has a context for each file, so each file of ops starts with fresh fields. All other C++ sees the latest.
"""

from __future__ import annotations

from typing import Any

from brogue.cpp.classes import field_initializer
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Function, Instance
from brogue.cpp.lookup import mentioned
from brogue.cpp.reading import CONSTRUCTOR
from brogue.cpp.scopes import Class
from brogue.cpp.types import Native
from brogue.ods.headers.diagnostics import current
from brogue.text.parsing.op_parser import OpParser


def _needed(statements: list[Any], name: str) -> list[Any]:
    """Those that mention a name, and the declarations of the variables that they use."""
    kept: list[Any] = []
    for each in reversed(statements):
        declared = {str(variable[1]) for variable in each[2]} if each[0] == "declare" else set()
        if name in mentioned(each) or not declared.isdisjoint(mentioned(kept)):
            kept.insert(0, each)
    return kept


def _setup(cls: Class, name: str) -> list[Instance]:
    """The statements of `initialize` that mention a field. The others register things, which brogue does itself."""
    if any(isinstance(each, Function) for each in cls.own(CONSTRUCTOR)):
        raise Unknown(name, f"the constructor of '{cls.name}' may set '{name}'")
    found = []
    for function in cls.own("initialize"):
        declaration = function.declaration
        _, _, statements = function.scope.tree("body", declaration.get("body", "{}"))
        kept = _needed(statements, name)
        own = {key: value for key, value in declaration.items() if key != "owner"}
        found += [Function(function.scope, own | {"statements": kept}).instance({})] if kept else []
    return found


class _Fields(dict[str, Any]):
    """Each is made when it is first read."""

    def __init__(self, cls: Any, dialect: str) -> None:
        self.cls, self.dialect = cls, dialect

    def __missing__(self, name: str) -> Any:
        cls = self.cls
        try:
            with cls.scope.world.lock:
                self[name] = field_initializer(cls, cls.own(name)[0], cls.declared(name)[0])()
                for each in _setup(cls, name):
                    each.run({0: self.dialect})
        except BaseException:
            self.pop(name, None)
            raise
        return self[name]


def dialect_state(cls: Class) -> Native:
    def fields(dialect: str) -> Any:
        p = current.session.parser
        files: dict[str, Any] = p.bare_types if isinstance(p, OpParser) else cls.options
        key = f"(fields of {dialect})"
        if key not in files:
            files[key] = _Fields(cls, dialect)
        cls.options[key] = files[key]
        return files[key]

    return fields
