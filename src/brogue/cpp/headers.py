"""A library's headers, each imported when one of its names is first needed.

Every module in the library's packages that has a `HEADER` is part of it. The disk cache says which of them declares
each name, so a short run imports only a few.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property
from importlib import import_module

from brogue.cpp.reading import Declaration
from brogue.cpp.reading.spelling import names_in
from brogue.cpp.reading.store import Store
from brogue.cpp.tables import Header
from brogue.support.cache import stamps


class Headers:
    def __init__(self, *packages: str) -> None:
        self._packages = packages

    @cached_property
    def _paths(self) -> dict[str, str]:
        """By the module's name."""
        folders = {package: import_module(package).__path__[0] for package in self._packages}
        return {
            f"{package}.{name.removesuffix('.py')}": f"{folder}/{name}"
            for package, folder in folders.items()
            for name in sorted(os.listdir(folder))
            if name.endswith(".py") and name[0].isalpha()
        }

    def all(self) -> dict[str, Header]:
        """By the module's name."""
        modules = {name: import_module(name) for name in self._paths}
        return {name: module.HEADER for name, module in modules.items() if hasattr(module, "HEADER")}

    def _declaring_modules(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for module, header in self.all().items():
            for name in header.entries:
                found.setdefault(name, []).append(module)
        return found

    def _member_names(self) -> set[str]:
        tables = [table for header in self.all().values() for table in header.tables]
        return {name for table in tables for signature in table for name in names_in(signature)}

    @cached_property
    def _store(self) -> Store:
        return Store(f"headers {self._packages}", [list(self._paths), stamps(self._paths.values())])

    def entries(self, name: str) -> list[tuple[str, Callable[[], Declaration]]]:
        """As in `Header.entries`."""
        modules = self._store.once("modules", self._declaring_modules).get(name, ())
        return [entry for module in modules for entry in import_module(module).HEADER.entries.get(name, ())]

    def has_member(self, name: str) -> bool:
        """Whether any class has a member of this name."""
        return name in self._store.once("members", self._member_names)
