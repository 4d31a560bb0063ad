"""The descriptions and hooks that a context has at one moment. A catalog never changes; loading makes another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from brogue.ods.description import KINDS, Description, MistakeEntry, ProjectRequest
from brogue.ods.hooks import Hook

# What an entry says about its own text, and not about what it defines.
_INCIDENTAL = ("place", "syntax_place", "record", "is_own", "summary", "description")


def camel_case(name: str) -> str:
    """As in mlir-tblgen, an underscore stays unless a small letter follows it."""
    return re.sub(r"(?:^|(?<=.)_)([a-z])", lambda found: found[1].upper(), name)


def same_meaning(first: Mapping[str, object] | None, second: Mapping[str, object] | None) -> bool:
    """Whether two entries define the same thing, though perhaps on another line or with other prose."""
    if first is None or second is None or first is second:
        return first is second
    return all(first.get(key) == second.get(key) for key in {*first, *second} if key not in _INCIDENTAL)


class Catalog:
    """`loaded` are the files that were asked for, and `found` those that a search turned up; a later one wins.

    `hook_sets` has the hooks by where they came from. `unloaded` names dialects to ignore in all descriptions.
    """

    def __init__(
        self,
        loaded: Sequence[Description] = (),
        found: Sequence[Description] = (),
        hook_sets: Mapping[str, Sequence[Hook]] | None = None,
        unloaded: frozenset[str] = frozenset(),
    ) -> None:
        self.loaded = loaded
        self.found = found
        self.hook_sets = dict(hook_sets or {})
        self.unloaded = unloaded
        self.descriptions = [*found, *loaded]
        self.hooks = list(dict.fromkeys(hook for hooks in self.hook_sets.values() for hook in hooks))
        self._definitions: dict[str, dict[tuple[str, str], Description]] = {}
        self._names: dict[tuple[str, str], list[tuple[str, str, str]]] = {}
        self._term_methods: set[str] | None = None

    def replace(self, **changes: Any) -> Catalog:
        """A copy with other values for some of the constructor's arguments."""
        fields = {name: getattr(self, name) for name in ("loaded", "found", "hook_sets", "unloaded")}
        return Catalog(**fields | changes)

    def has_dialect(self, name: str) -> bool:
        return name not in self.unloaded and any(name in each.tables["dialects"] for each in self.descriptions)

    def is_whole(self, dialect: str) -> bool:
        """A dialect that was merely included, or found in a tree, may have ops that these files do not define."""
        return any(dialect in each.own_dialects for each in self.loaded)

    def descriptions_of(self, dialect: str) -> list[Description]:
        """Those that mention a dialect, the weakest first. A file that is about it outranks one that includes it."""
        mentions = [each for each in self.descriptions if dialect in each.tables["dialects"]]

        def rank(each: Description) -> tuple[bool, bool]:
            was_found_for_it = isinstance(each.request, ProjectRequest) and each.request.dialect == dialect
            return each in self.loaded and dialect in each.own_dialects, was_found_for_it

        return sorted(mentions, key=rank)

    def definitions(self, dialect: str) -> dict[tuple[str, str], Description]:
        """From the kind and full name of each op, type and attribute to the description that has its entry."""
        if dialect not in self._definitions:
            found: dict[tuple[str, str], Description] = {}
            for description in self.descriptions_of(dialect):
                found |= {(kind, key): description for kind in KINDS for key in description.keys(kind, dialect)}
                mistakes: list[MistakeEntry] = description.entries("mistakes")
                for each in mistakes:
                    if each["is_left_out"]:
                        found.pop((each["kind"], each["name"]), None)
            self._definitions[dialect] = found
        return self._definitions[dialect]

    def entry(self, table: str, key: str) -> Any:
        """See `Description` for the tables and their entries. None if no description has the key."""
        if table in KINDS and ".(" in key:
            return self.entry("unnamed", key)
        if table in KINDS:
            description = self.definitions(key.partition(".")[0]).get((table, key))
        else:
            candidates = self.descriptions_of(key) if table == "dialects" else self.descriptions
            description = next((each for each in reversed(candidates) if key in each.tables[table]), None)
        return None if description is None else description.entry(table, key)

    def names(self, path: str, namespace: str) -> list[tuple[str, str, str]]:
        """The entries of "names" that a C++ path could mean, the nearest to `namespace` first."""
        if (path, namespace) not in self._names:
            self._names[path, namespace] = self._find_names(path.strip(":"), namespace)
        return self._names[path, namespace]

    def _find_names(self, path: str, namespace: str) -> list[tuple[str, str, str]]:
        last = path.rpartition("::")[2]
        found: dict[tuple[str, str, str], None] = {}
        for description in self.descriptions:
            for whole, kind, key in description.entry("names", last) if last in description.tables["names"] else ():
                if f"::{whole}".endswith(f"::{path}") or ("::" in whole and path.endswith(f"::{whole}")):
                    found[whole, kind, key] = None
        return sorted(found, key=lambda each: -_shared_length(each[0], namespace + "::"))

    def dialect_entries(self) -> list[Any]:
        return list({entry["name"]: entry for each in self.descriptions for entry in each.entries("dialects")}.values())

    def dialect_in(self, namespace: str) -> str:
        """The described dialect that has this C++ namespace, give or take outer ones; "" if there is none."""
        for description in self.descriptions:
            for entry in description.entries("dialects"):
                own = "::" + entry.get("namespace", "")
                if own.endswith(namespace) or namespace.endswith(own):
                    return str(entry["name"])
        return ""

    def is_term_method(self, name: str) -> bool:
        """Whether a described type or attribute has an accessor of this name, or may have such a written method."""
        if self._term_methods is None:
            methods: set[str] = set()
            for description in self.descriptions:
                for entry in description.entries("type") + description.entries("attribute"):
                    methods.update(f"get{camel_case(each['name'])}" for each in entry.get("parameters", ()))
                    methods.update(re.findall(r"(\w+)\(", entry.get("code", "")))
            self._term_methods = methods
        return name in self._term_methods

    def hooks_for(self, kind: str, name: str) -> list[Hook]:
        """The strongest first: exact names before patterns, and later hooks before earlier ones."""
        found = [hook for hook in reversed(self.hooks) if hook.kind == kind and hook.matches(name)]
        return sorted(found, key=lambda hook: not hook.is_exact)

    def cpp_hook(self, kind: str, path: str, shape: str = "{}") -> Hook | None:
        """The hook for a C++ name, with or without namespaces. `shape` is what stands around it, as in "isa<{}>"."""
        if not self.hooks:
            return None
        before, _, after = shape.partition("{}")
        wanted = "::" + path.strip(":")
        for hook in reversed(self.hooks):
            if hook.kind == kind and hook.pattern.startswith(before) and hook.pattern.endswith(after):
                offered = "::" + hook.pattern.removeprefix(before).removesuffix(after).strip(":")
                if offered.endswith(wanted) or wanted.endswith(offered):
                    return hook
        return None


def _shared_length(first: str, second: str) -> int:
    """How many characters both texts start with."""
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return length
