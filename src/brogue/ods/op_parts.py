"""What is gathered on the way from an op's description to its class."""

from __future__ import annotations

import re
from typing import Any

from brogue.declare.fields import FieldDeclaration
from brogue.ir.constraints import Constraint
from brogue.ir.spec import Trait
from brogue.ods.coverage import Coverage
from brogue.ods.description import FieldEntry, OpEntry, TraitEntry, position_at
from brogue.ods.environment import Environment
from brogue.ods.hooks import Hook, choose_syntax
from brogue.ods.running.ops import OpHooks
from brogue.ods.scope import DefinitionScope
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.text.formats.slots import snake_case

# A name that follows a type or a class, and so is not merely called.
_DECLARATION = r"(?:\w(?<!return)\s+|[\w>]\s*[&*]\s*|(?<!-)>\s*|\$cppClass::){}\s*\("


def is_from_mlir(trait: TraitEntry) -> bool:
    """A project may give a trait of its own the name of one of MLIR's."""
    namespace = trait.get("namespace", "")
    return namespace in ("", "mlir") if trait["kind"] == "interface" else namespace.endswith(("mlir::OpTrait", "mlir"))


class OpParts:
    def __init__(self, environment: Environment, entry: OpEntry) -> None:
        self.environment = environment
        self.hooks = environment.hooks_for("op", entry["name"])
        self.entry, self.has_parse_hook = choose_syntax(entry, self.hooks)
        self.scope = DefinitionScope(environment, entry["cpp"].rpartition("::")[0], "op", entry)
        self.coverage = Coverage()
        self.members: dict[str, Any] = {"ENTRY": self.entry, "SCOPE": self.scope, "COVERAGE": self.coverage}
        self.interfaces: list[type] = []
        self.traits: list[Trait] = []
        self.uninferred: dict[str, str] = {}  # from what keeps a type from being inferred, to the hook for it
        self.read_by_cpp: set[str] = set()  # the native properties whose own parsers can run
        self.redeclared = self._redeclared_fields()
        if from_cpp := OpHooks(self.scope, self.coverage, self.has_hook).gather():
            self.hooks = [
                *self.hooks,
                Hook("op", entry["name"], type("FromCpp", (), from_cpp), position_at(entry["place"])),
            ]

    def _redeclared_fields(self) -> dict[str, FieldDeclaration]:
        """The fields that hooks declare again, by their names in the .td file."""
        fields = {key: field for field in self.entry["fields"] for key in (field["name"], snake_case(field["name"]))}
        found: dict[str, FieldDeclaration] = {}
        for hook in self.hooks:
            for key, declared in hook.members_of(FieldDeclaration).items():
                name = declared.name or key.removesuffix("_")
                if name in fields and fields[name]["kind"] == declared.kind:
                    found.setdefault(fields[name]["name"], declared)
                elif hook.is_exact:
                    message = f"'{self.entry['name']}' has no field '{name}' among its {declared.kind}"
                    raise Error(message + suggestion(name, fields.keys() - {name}), declared.position)
        return found

    def has_hook(self, *names: str) -> bool:
        return any(getattr(hook.value, name, None) is not None for hook in self.hooks for name in names)

    def hooked_constraint(self, field: FieldEntry) -> Constraint | None:
        """What a hook gives a field in place of the .td file's constraint."""
        declared = self.redeclared.get(field["name"])
        return None if declared is None else declared.constraint

    def hooks_derive_from(self, interface: type) -> bool:
        return any(issubclass(hook.value, interface) for hook in self.hooks)

    def trait(self, name: str) -> TraitEntry | None:
        """The op's entry for one of MLIR's own traits or interfaces; one that declares methods, if there is one."""
        found = [each for each in self.entry.get("traits", ()) if each.get("name") == name and is_from_mlir(each)]
        return max(found, key=lambda each: "methods" in each, default=None)

    def overrides(self, *methods: str) -> bool:
        """Whether the op's C++ class declares one of these methods."""
        declared = [method for trait in self.entry.get("traits", ()) for method in trait.get("methods", ())]
        code = self.entry.get("code", "")
        return any(
            method in declared or (method in code and re.search(_DECLARATION.format(method), code))
            for method in methods
        )

    def field(self, name: str) -> FieldEntry | None:
        return next((field for field in self.entry["fields"] if field["name"] == name), None)
