"""Finds the module of a pass that comes with brogue, without importing any.

A pass lies in `passes`, `conversions`, `codegen` or a dialect's folder. The modules there, and the `__init__.py` of
each package there, are searched as text for lines that start with a call of `define_pass`, whose first argument must be
a literal. If the pass's name starts with a dialect's, that dialect's folder is searched first.
"""

from __future__ import annotations

import os
from functools import cache

from brogue.ir.context import BUILT_IN

_ROOT = os.path.dirname(os.path.dirname(__file__))
_SHARED_PACKAGES = ("passes", "conversions", "codegen")
_DIALECT_PACKAGES = {name.lower(): f"dialects.{name.lower()}" for name in BUILT_IN}


def built_in_module(name: str) -> str | None:
    """The full name of the module that defines this pass."""
    dialect_package = _DIALECT_PACKAGES.get(name.partition("-")[0])
    for package in (dialect_package, *_SHARED_PACKAGES, *_DIALECT_PACKAGES.values()):
        if package is not None and name in _passes_in(package):
            return _passes_in(package)[name]
    return None


def built_in_names() -> list[str]:
    return [name for package in (*_SHARED_PACKAGES, *_DIALECT_PACKAGES.values()) for name in _passes_in(package)]


@cache
def _passes_in(package: str) -> dict[str, str]:
    """The module of each pass in one of brogue's packages, by the pass's name."""
    modules = {}
    for entry in os.scandir(os.path.join(_ROOT, *package.split("."))):
        path = entry.path if entry.name.endswith(".py") else os.path.join(entry.path, "__init__.py")
        for name in _names_in(path):
            modules[name] = f"brogue.{package}.{entry.name.removesuffix('.py')}"
    return modules


def _names_in(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    with open(path, "rb", buffering=0) as file:
        before, *calls = file.read().split(b"define_pass(")
    names = []
    for call in calls:
        starts_line = before.endswith((b"\n", b"\n@"))  # else it is in a comment, a message or a function
        if starts_line:
            names.append(call.split(b'"', 2)[1].decode())
        before = call
    return names
