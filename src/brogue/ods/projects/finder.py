"""The projects of one context, and the loading of their dialects."""

from __future__ import annotations

import json
import os

from brogue.ir.context import BUILT_IN, Context, Loader
from brogue.ir.dialect import Dialect
from brogue.ods.cache import Cache, digest
from brogue.ods.description import Description, Request
from brogue.ods.library import Library
from brogue.ods.mistakes import warn_of_mistakes
from brogue.ods.projects.plans import Plan
from brogue.ods.projects.trees import Tree, stamp
from brogue.ods.reading import read_description
from brogue.support.diagnostics import Error, emit


class Projects(Loader):
    """`roots` are absolute paths, in the order given: the earlier one wins. Nothing is read until it is needed."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.roots: list[str] = []
        self._library = Library.of(context)
        self._trees: list[Tree] | None = None
        self._plans: dict[str, str] | None = None  # as JSON
        context.first_finders.append(self._displacing)
        context.finders.insert(0, self.load)

    def add(self, folder: str) -> None:
        """Take a root. All roots are then looked at afresh, for the dialects that are not loaded yet."""
        if not os.path.isdir(folder):
            raise Error(f"cannot open the folder '{folder}'; it should be a project's checkout, or an include folder")
        with self._library.lock:
            self.roots = list(dict.fromkeys([*self.roots, os.path.abspath(folder)]))
            self._trees = self._plans = None
        self.context.forget_missing()

    @property
    def trees(self) -> list[Tree]:
        """One for each root."""
        with self._library.lock:
            if self._trees is None:
                self._trees = [Tree(root) for root in self.roots]
            return self._trees

    @property
    def cpp_files(self) -> list[str]:
        """The headers and sources of all roots, in the order of the roots."""
        return list(dict.fromkeys(path for tree in self.trees for path in tree.cpp_files))

    @property
    def dialect_names(self) -> list[str]:
        return sorted(self._all_plans())

    def plan(self, name: str) -> Plan | None:
        text = self._all_plans().get(name)
        return None if text is None else json.loads(text)

    def _all_plans(self) -> dict[str, str]:
        with self._library.lock:
            if self._plans is None:
                self._plans = self._discover() if self.roots else {}
            return self._plans

    def _discover(self) -> dict[str, str]:
        stamps = [{path: stamp(path) for path in tree.td_files} for tree in self.trees]
        key, state = ["dialects", self.roots], digest(json.dumps(stamps).encode())
        lines = Cache().read(key)
        if lines is None or lines[0] != state:
            from brogue.ods.projects import discovery, includes, outlines

            plans = discovery.discover(self.trees, stamps)
            lines = [state, json.dumps(list(plans)), *map(json.dumps, plans.values())]
            Cache().write_own(key, lines, discovery.__file__, includes.__file__, outlines.__file__)
        return dict(zip(json.loads(lines[1]), lines[2:], strict=True))

    def _displacing(self, name: str) -> Dialect | None:
        plan = self.plan(name) if name in BUILT_IN and name != "builtin" else None
        return None if plan is None or plan["is_llvms"] or plan["is_sample"] else self.load(name)

    def load(self, name: str) -> Dialect | None:
        """The dialect that the projects have under a name, even if the context prefers a built-in one."""
        library, plan = self._library, self.plan(name)
        # Tests make up unregistered ops with names like `test.op`, and do not mean some other project's test dialect.
        if plan is None or (plan["is_sample"] and plan["is_foreign"] and self.context.allow_unregistered):
            return None
        with library.lock:
            known = {description.home for description in library.catalog.descriptions}
            requests = [
                Request(path, batch["searches"][0])
                for batch in plan["batches"]
                for path in batch["paths"]
                if path not in known
            ]
            library.add_found(name, self._read(name, requests))
        return library.dialect(name)

    def _read(self, name: str, requests: list[Request]) -> list[Description]:
        descriptions, cache = [], Cache()
        for request in requests:
            try:
                descriptions.append(read_description(request, cache))
            except Error as error:
                if len(requests) == 1:
                    raise
                place = error.diagnostics[0].position
                emit("warning", f"the dialect '{name}' lacks what '{request.path}' defines: {error.message}", place)
        for description in descriptions:
            warn_of_mistakes(description)
        return descriptions
