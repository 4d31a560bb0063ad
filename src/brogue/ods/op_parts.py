"""What is gathered on the way from an op's description to its class."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from brogue.ir.spec import Trait
from brogue.ods.coverage import Coverage
from brogue.ods.description import FieldEntry, OpEntry
from brogue.ods.scope import DefinitionScope

if TYPE_CHECKING:
    from brogue.ods.library import Library


class OpParts:
    def __init__(self, library: Library, entry: OpEntry) -> None:
        self.library = library
        self.entry = entry
        self.scope = DefinitionScope(library, entry["cpp"].rpartition("::")[0], entry.get("code", ""), is_op=True)
        self.hooks = library.hooks_for("op", entry["name"])
        self.coverage = Coverage()
        self.members: dict[str, Any] = {"ENTRY": entry, "SCOPE": self.scope, "COVERAGE": self.coverage}
        self.interfaces: list[type] = []
        self.traits: list[Trait] = []
        self.uninferred: dict[str, str] = {}  # from what keeps a type from being inferred, to the hook for it

    def has_hook(self, *names: str) -> bool:
        return any(getattr(hook.value, name, None) is not None for hook in self.hooks for name in names)

    def hooks_derive_from(self, interface: type) -> bool:
        return any(issubclass(hook.value, interface) for hook in self.hooks)

    def field(self, name: str) -> FieldEntry | None:
        return next((field for field in self.entry["fields"] if field["name"] == name), None)
