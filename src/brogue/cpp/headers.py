"""A library's headers, each imported when one of its names is first needed.

Every module in the library's packages that has a `HEADER` is part of it. The disk cache says which of them declares
each name, so a short run imports only a few.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from functools import cached_property
from importlib import import_module

from brogue.cpp.reading import Declaration
from brogue.cpp.reading.spelling import names_in
from brogue.cpp.reading.store import reader_version, stamp_of
from brogue.cpp.tables import Header
from brogue.support import cache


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

    def _describe(self) -> list[str]:
        """The names of all members, and then a line for each header: its module, and the names that it declares."""
        headers = self.all()
        tables = [table for header in headers.values() for table in header.tables]
        members = {name for table in tables for signature in table for name in names_in(signature)}
        lines = [["", *sorted(members)], *([module, *header.entries] for module, header in headers.items())]
        return ["\t".join(line) + "\t" for line in lines]

    @cached_property
    def _lines(self) -> list[str]:
        key = f"c++ headers {self._packages} {reader_version()}"
        state = json.dumps({path: stamp_of(path) for path in self._paths.values()})
        lines = (cache.read(key) or b"").decode("ascii").split("\n")
        if lines[0] != state:
            lines = [state, *self._describe()]
            cache.write(key, "\n".join(lines).encode("ascii"))
        return lines[1:]

    def entries(self, name: str) -> list[tuple[str, Callable[[], Declaration]]]:
        """As in `Header.entries`."""
        field = f"\t{name}\t"
        modules = [line.partition("\t")[0] for line in self._lines[1:] if field in line]
        return [entry for module in modules for entry in import_module(module).HEADER.entries.get(name, ())]

    def has_member(self, name: str) -> bool:
        """Whether any class has a member of this name."""
        return f"\t{name}\t" in self._lines[0]
