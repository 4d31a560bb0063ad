"""A hand-written class of types may have `parse` and `print`, which formats then use for all that derive from it."""

from __future__ import annotations

from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.scopes import Class
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.term import Type
from brogue.ir.types import OpaqueType
from brogue.ods.headers.diagnostics import Session
from brogue.ods.headers.types import written_method
from brogue.ods.running.calls import Task, read_with, refusal, unprintable
from brogue.ods.scope import CppClass


class InheritedSyntax:
    def __init__(self, cls: Class, noun: str) -> None:
        self._reader = Task(
            lambda: cls.scope,
            "Self f(::mlir::AsmParser &p)",
            f"Self found; if (p.parseCustom{noun}WithFallback(found)) return {{}}; return found;",
        )
        self._writer = Task(
            lambda: cls.scope, "void f(Self term, ::mlir::AsmPrinter &p)", "p.printStrippedAttrOrType(term);"
        )

    def parse(self, p: Any) -> Any:
        start = p.start
        try:
            term = read_with(self._reader, p)
        except Unknown as unknown:
            raise refusal(p, unknown, start) from None
        if term is None:
            raise p.error("could not be read by its parser", start)
        return term

    def print(self, p: Any, term: Any) -> None:
        if isinstance(term, OpaqueType | OpaqueAttr) or getattr(term, "is_verbatim", False):
            (p.type if isinstance(term, Type) else p.attribute)(term)
            return
        try:
            self._writer.call(Session(None, None, p), term, p)
        except Unknown as unknown:
            raise unprintable(term, unknown) from None


def inherited_syntax(found: CppClass | None) -> InheritedSyntax | None:
    if found is None or found.is_builtin or not found.cls.scope.world.sources:
        return None
    cls = found.cls
    if "(syntax)" not in cls.options:
        with cls.scope.world.lock:
            try:
                family = cls.option("family") if written_method(cls, "parse") else None
            except Unknown:
                family = None
        cls.options["(syntax)"] = family and InheritedSyntax(cls, family[0].title())
    syntax: InheritedSyntax | None = cls.options["(syntax)"]
    return syntax
