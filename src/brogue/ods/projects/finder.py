"""The projects of one context, and the loading of their dialects."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence

from brogue.cpp.reading.sources import Sources
from brogue.ir.context import Context, Loader
from brogue.ir.dialect import Dialect
from brogue.ods.cache import Cache, digest
from brogue.ods.description import Description, MistakeEntry, ProjectRequest, position_at
from brogue.ods.library import Library
from brogue.ods.mistakes import mistakes_of, outcome_of
from brogue.ods.projects.plans import Plan
from brogue.ods.projects.trees import Tree
from brogue.ods.reading import read_description
from brogue.support.cache import stamps, taking_turns
from brogue.support.diagnostics import Error, warn_aside
from brogue.support.progress import progress

_MOST_WARNINGS = 3


class _Map:
    """What discovery found, from its lines in the cache: two states, and then JSON."""

    def __init__(self, lines: list[str]) -> None:
        self.include_dirs: list[str]
        self.by_namespace: dict[str, list[str]]
        self.test_macros: list[str]  # they give .td files the ops for tests, and the C++ their parsers
        names, self.include_dirs, self.by_namespace, self.test_macros = json.loads(lines[2])
        self.plans = dict(zip(names, lines[3:], strict=True))


class Projects(Loader):
    """`roots` are absolute paths, in the order given: the earlier one wins. Nothing is read until it is needed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.roots: list[str] = []
        self.defines: list[str] = []  # macros for all .td files
        self._library = Library.of(context)
        self._trees: list[Tree] | None = None
        self._map: _Map | None = None
        self._cache = Cache()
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
            self._trees = self._map = None
            self._cache = Cache()
            self._library.use_sources(
                Sources(self._sources, lambda: self._index().test_macros), self._namespaces, self._describe
            )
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
        return self._index().by_namespace

    @property
    def cpp_files(self) -> list[str]:
        """The headers and sources of all roots, in the order of the roots."""
        return list(dict.fromkeys(path for tree in self.trees for path in tree.cpp_files))

    @property
    def dialect_names(self) -> list[str]:
        return sorted(self._index().plans)

    def plan(self, name: str) -> Plan | None:
        text = self._index().plans.get(name)
        return None if text is None else json.loads(text)

    @property
    def include_dirs(self) -> list[str]:
        """The folders in which a file of the user's own finds what the projects' files can include."""
        return [*self._index().include_dirs, *self.roots]

    def _index(self) -> _Map:
        with self._library.lock:
            if self._map is None:
                self._map = _Map(self._read_map() if self.roots else ["", "", "[[], [], {}, []]"])
            return self._map

    def _read_map(self) -> list[str]:
        """Its first line stands for the stamps of all .td files, and its second for their outlines."""
        stamped = [dict(zip(tree.td_files, stamps(tree.td_files), strict=True)) for tree in self.trees]
        key, state = ["dialects", self.roots], self._state_of(stamped)
        lines = self._cache.read(key)
        if lines is None or lines[0] != state:
            with progress("looking for dialects"), taking_turns(str(key)):
                lines = self._cache.read(key)
                if lines is None or lines[0] != state:
                    from brogue.ods.projects import discovery, includes, outlines

                    lines = [state, *self._discover(stamped, lines[1:] if lines else [])]
                    self._cache.write_own(
                        key, lines, __file__, discovery.__file__, includes.__file__, outlines.__file__
                    )
        return lines

    def _state_of(self, facts: object) -> str:
        return digest(json.dumps([facts, [tree.checkouts for tree in self.trees]]).encode())

    def _discover(self, stamped: list[dict[str, int]], earlier: list[str]) -> list[str]:
        """Most edits leave a file's outline as it was, and then the `earlier` lines still hold."""
        from brogue.ods.projects.discovery import by_namespace, discover
        from brogue.ods.projects.outlines import outlines_under

        texts: dict[str, str] = {}
        for tree, files in zip(self.trees, stamped, strict=True):
            texts |= outlines_under(tree.root, files)
        state = self._state_of(texts)
        if earlier[:1] == [state]:
            return earlier
        outlines = {path: json.loads(text) for path, text in texts.items()}
        plans, folders = discover(self.trees, outlines)
        macros = sorted({macro for each in outlines.values() if not each["is_test"] for macro in each["test_macros"]})
        return [state, *map(json.dumps, [[list(plans), folders, by_namespace(outlines), macros], *plans.values()])]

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
            library.add_found(name, [] if self._is_read(name) else _checked(name, self._descriptions(name, plan)))
        return library.dialect(name)

    def _is_read(self, name: str) -> bool:
        requests = [each.request for each in self._library.catalog.found]
        return any(isinstance(each, ProjectRequest) and each.dialect == name for each in requests)

    def _describe(self, name: str) -> None:
        """A built-in dialect stays brogue's, but only LLVM's files tell what its classes look like in C++."""
        with self._library.lock:
            if not self._is_read(name) and (plan := self.plan(name)) is not None and plan["is_llvms"]:
                self._library.add_found(name, self._descriptions(name, plan)[::-1])

    def _descriptions(self, name: str, plan: Plan) -> list[Description]:
        requests = [
            ProjectRequest(name, batch["paths"], batch["searches"], batch["defines"] + self.defines)
            for batch in plan["batches"]
        ]
        return [read_description(request, self._cache) for request in requests]


def _checked(name: str, descriptions: list[Description]) -> list[Description]:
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
