"""The members by which the core and the tables know a dialect's own shaped types and memref layouts."""

from __future__ import annotations

from collections.abc import Container
from functools import cached_property
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType, UnrankedTensorType
from brogue.ods.headers.diagnostics import Session
from brogue.ods.running.calls import Task
from brogue.ods.scope import DefinitionScope
from brogue.support.diagnostics import Error

_METHODS = {
    "shape": ("::llvm::ArrayRef<int64_t>", "getShape"),
    "element_type": ("::mlir::Type", "getElementType"),
    "has_rank": ("bool", "hasRank"),
}


def _as_tensor(term: Any) -> Type:
    """The type itself, if its shape is not known or no tensor can hold its elements."""
    try:
        if getattr(term, "has_rank", True):
            return RankedTensorType(term.shape, term.element_type)
        return UnrankedTensorType(term.element_type)
    except (AttributeError, TypeError, Error, Unknown):
        own: Type = term
        return own


def _asking(task: Task) -> Any:
    return cached_property(
        lambda term: tuple(found) if isinstance(found := task.call(Session(), term), list) else found
    )


def layout_members(scope: DefinitionScope) -> dict[str, Any]:
    """For an attribute that is the layout of a memref."""
    task = Task(lambda: scope.inner, "::mlir::AffineMap f(Self term)", "return term.getAffineMap();")

    def layout_map(term: Any) -> Any:
        try:
            return task.call(Session(), term)
        except Unknown as unknown:
            raise Error(f"the map of {term} is not known, since {unknown.sentence}; this is a gap in brogue") from None

    return {"layout_map": layout_map} if scope.has_sources else {}


def shaped_members(scope: DefinitionScope, parameters: Container[str]) -> dict[str, Any]:
    """A parameter of the right name needs no C++."""
    members: dict[str, Any] = {"as_tensor": cached_property(_as_tensor)}
    if not scope.has_sources:
        return members
    for name, (result, method) in _METHODS.items():
        if name not in parameters and scope.has_method(method):
            members[name] = _asking(Task(lambda: scope.inner, f"{result} f(Self term)", f"return term.{method}();"))
    clone = Task(
        lambda: scope.inner,
        "::mlir::Type f(Self term, std::optional<::llvm::ArrayRef<int64_t>> shape, ::mlir::Type element)",
        "return term.cloneWith(shape, element);",
    )
    if scope.has_method("cloneWith"):
        members["clone"] = lambda term, shape=None, element=None: clone.call(
            Session(), term, None if shape is None else [shape], element or term.element_type
        )
    return members
