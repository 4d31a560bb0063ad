"""The projects of one context, and the loading of their dialects."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

from brogue.cpp.reading.index import read_text
from brogue.cpp.reading.sources import Sources
from brogue.ir.context import Context, Loader
from brogue.ir.dialect import Dialect
from brogue.ods.cache import Cache, digest
from brogue.ods.description import Description, MistakeEntry, ProjectRequest, position_at
from brogue.ods.library import Library
from brogue.ods.mistakes import mistakes_of, outcome_of
from brogue.ods.projects.plans import Plan
from brogue.ods.projects.trees import Tree, stamp
from brogue.ods.reading import read_description
from brogue.support.cache import taking_turns
from brogue.support.diagnostics import Error, warn_aside
from brogue.support.progress import progress

_MOST_WARNINGS = 3


class Projects(Loader):
    """`roots` are absolute paths, in the order given: the earlier one wins. Nothing is read until it is needed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.roots: list[str] = []
        self.defines: list[str] = []  # macros for all .td files
        self._library = Library.of(context)
        self._trees: list[Tree] | None = None
        self._by_namespace: dict[str, list[str]] = {}
        self._plans: dict[str, str] | None = None  # as JSON; under "" are the include folders
        context.reads_later_syntax = True
        context.first_finders.append(self._displacing)
        context.finders.insert(0, self.load)

    def add(self, folder: str, defines: Sequence[str] = ()) -> None:
        """Take a root. All roots are then looked at afresh, for the dialects that are not loaded yet."""
        if not os.path.isdir(folder):
            raise Error(f"cannot open the folder '{folder}'; it should be a project's checkout, or an include folder")
        with self._library.lock:
            self.roots = list(dict.fromkeys([*self.roots, os.path.abspath(folder)]))
            self.defines = sorted({*self.defines, *defines})
            self._trees = self._plans = None
            self._library.use_sources(Sources(self._sources), self._namespaces, self._describe)
        self.context.forget_missing()

    @property
    def trees(self) -> list[Tree]:
        """One for each root."""
        with self._library.lock:
            if self._trees is None:
                self._trees = [Tree(root) for root in self.roots]
            return self._trees

    def _sources(self) -> list[tuple[str, list[str]]]:
        """A file belongs to the first root that has it."""
        seen: set[str] = set()
        found = []
        for root, tree in zip(self.roots, self.trees, strict=True):
            found.append((root, [path for path in tree.cpp_files if path not in seen]))
            seen.update(found[-1][1])
        return found

    def _namespaces(self) -> dict[str, list[str]]:
        """The dialects by their C++ namespaces."""
        if not self._by_namespace:
            key = ["namespaces", self.roots, digest("".join(self._index().values()).encode())]
            lines = Cache().read(key)
            if lines is None:
                found: dict[str, list[str]] = {}
                for text in (read_text(path) for tree in self.trees for path in tree.td_files):
                    for body in (
                        re.findall(r":\s*\w*Dialect\b[^{;]*\{(.*?)\n\}", text, re.DOTALL)
                        if "cppNamespace" in text
                        else ()
                    ):
                        fields = dict(re.findall(r'let (name|cppNamespace) = "([\w:]+)"', body))
                        if len(fields) == 2 and fields["name"] not in found.setdefault(
                            fields["cppNamespace"].strip(":"), []
                        ):
                            found[fields["cppNamespace"].strip(":")].append(fields["name"])
                Cache().write_own(key, lines := [json.dumps(found)], __file__)
            self._by_namespace = json.loads(lines[0])
        return self._by_namespace

    @property
    def cpp_files(self) -> list[str]:
        """The headers and sources of all roots, in the order of the roots."""
        return list(dict.fromkeys(path for tree in self.trees for path in tree.cpp_files))

    @property
    def dialect_names(self) -> list[str]:
        return sorted(filter(None, self._index()))

    def plan(self, name: str) -> Plan | None:
        text = self._index().get(name) if name else None
        return None if text is None else json.loads(text)

    @property
    def include_dirs(self) -> list[str]:
        """The folders in which a file of the user's own finds what the projects' files can include."""
        return [*json.loads(self._index()[""]), *self.roots]

    def _index(self) -> dict[str, str]:
        with self._library.lock:
            if self._plans is None:
                self._plans = self._read_index() if self.roots else {"": "[]"}
            return self._plans

    def _read_index(self) -> dict[str, str]:
        stamps = [{path: stamp(path) for path in tree.td_files} for tree in self.trees]
        layout = [tree.checkouts for tree in self.trees]
        key, state = ["dialects", self.roots], digest(json.dumps([stamps, layout]).encode())
        lines = Cache().read(key)
        if lines is None or lines[0] != state:
            with progress("looking for dialects"), taking_turns(str(key)):
                lines = Cache().read(key)
                if lines is None or lines[0] != state:
                    lines = self._discover(key, state, stamps)
        return dict(zip(json.loads(lines[1]), lines[2:], strict=True))

    def _discover(self, key: object, state: str, stamps: list[dict[str, str]]) -> list[str]:
        from brogue.ods.projects import discovery, includes, outlines

        plans, folders = discovery.discover(self.trees, stamps)
        lines = [state, *map(json.dumps, [["", *plans], folders, *plans.values()])]
        Cache().write_own(key, lines, discovery.__file__, includes.__file__, outlines.__file__)
        return lines

    def _displacing(self, name: str) -> Dialect | None:
        plan = self.plan(name) if name != "builtin" else None
        return None if plan is None or plan["is_llvms"] or plan["is_sample"] else self.load(name)

    def load(self, name: str) -> Dialect | None:
        """The dialect that the projects have under a name, even if the context prefers a built-in one."""
        library, plan = self._library, self.plan(name)
        # Tests make up unregistered ops with names like `test.op`, and do not mean some other project's test dialect.
        if plan is None or (plan["is_sample"] and plan["is_foreign"] and self.context.allow_unregistered):
            return None
        with library.lock:
            library.add_found(name, [] if self._is_read(name) else _read(name, plan, self.defines))
        return library.dialect(name)

    def _is_read(self, name: str) -> bool:
        requests = [each.request for each in self._library.catalog.found]
        return any(isinstance(each, ProjectRequest) and each.dialect == name for each in requests)

    def _describe(self, name: str) -> None:
        """A built-in dialect stays brogue's, but only LLVM's files tell what its classes look like in C++."""
        with self._library.lock:
            if not self._is_read(name) and (plan := self.plan(name)) is not None and plan["is_llvms"]:
                self._library.add_found(name, _descriptions(name, plan, self.defines)[::-1])


def _descriptions(name: str, plan: Plan, defines: list[str]) -> list[Description]:
    cache = Cache()
    requests = [
        ProjectRequest(name, batch["paths"], batch["searches"], batch["defines"] + defines) for batch in plan["batches"]
    ]
    return [read_description(request, cache) for request in requests]


def _read(name: str, plan: Plan, defines: list[str]) -> list[Description]:
    descriptions = _descriptions(name, plan, defines)
    mistakes = [each for description in descriptions for each in mistakes_of(description)]
    if mistakes and not any(name in each.tables["dialects"] for each in descriptions):
        raise Error(f"cannot load the dialect '{name}': {mistakes[0]['message']}", position_at(mistakes[0]["place"]))
    _warn(name, mistakes)
    return descriptions[::-1]


def _warn(name: str, mistakes: list[MistakeEntry]) -> None:
    """One missing include can cost hundreds of definitions, so only the first few causes are shown."""
    firsts: dict[str, MistakeEntry] = {}
    for each in sorted(mistakes, key=lambda each: not each["is_left_out"]):
        firsts.setdefault(each["message"], each)
    causes = list(firsts.values())[:_MOST_WARNINGS]
    for each in causes:
        message = f"in the dialect '{name}': {each['message']}; {outcome_of(each)}"
        if each is causes[-1] and len(mistakes) > len(causes):
            message += f"; `brogue tblgen {name} --report` lists all {len(mistakes)} faults"
        warn_aside(message, position_at(each["place"]))
