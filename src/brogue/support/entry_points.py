"""What installed packages offer under a name, such as a dialect or its hooks."""

from __future__ import annotations

import os
import sys
from types import ModuleType

from brogue.support.diagnostics import Error
from brogue.support.hints import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

T = TypeVar("T")


def _is_declared(group: str) -> bool:
    """Whether any package lists the group. Importing `importlib.metadata` takes longer than reading a small file of
    IR does, and most programs that meet an unknown dialect have no package to find."""
    heading = f"[{group}]".encode()
    for folder in [each or "." for each in sys.path]:
        if not os.path.isdir(folder) or not os.access(folder, os.R_OK):
            continue
        for name in os.listdir(folder):
            path = f"{folder}/{name}/entry_points.txt"
            if name.endswith((".dist-info", ".egg-info")) and os.access(path, os.R_OK):
                with open(path, "rb") as file:
                    if heading in file.read():
                        return True
    return False


class Offers:
    """The entry points of one group. They are listed once, on first use, and each is imported only if it is wanted."""

    def __init__(self, group: str) -> None:
        self.group = group
        self._entries: list[EntryPoint] | None = None

    def _named(self, name: str) -> list[EntryPoint]:
        if self._entries is None and _is_declared(self.group):
            from importlib.metadata import entry_points

            self._entries = list(entry_points(group=self.group))
        elif self._entries is None:
            self._entries = []
        return [entry for entry in self._entries if entry.name == name]

    def load(self, name: str, kind: type[T]) -> list[T]:
        """The objects of a class that the entries of a name offer. An entry names one, or a module that has some."""
        found: list[T] = []
        for entry in self._named(name):
            title = f"the entry point '{name} = {entry.value}' of '{self.group}'"
            try:
                target = entry.load()
            except Exception as fault:
                detail = fault.message if isinstance(fault, Error) else f"{type(fault).__name__}: {fault}"
                raise Error(f"cannot load {title}: {detail}") from fault
            members = list(vars(target).values()) if isinstance(target, ModuleType) else [target]
            offered = [member for member in members if isinstance(member, kind)]
            # A module that is still being imported is asking for what it is about to define.
            if not offered and not getattr(getattr(target, "__spec__", None), "_initializing", False):
                raise Error(f"{title} has no {kind.__name__} object")
            found += offered
        return list(dict.fromkeys(found))
