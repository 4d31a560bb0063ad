"""The files that are upgraded together, and what each can see through its includes."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from brogue.ods.describing import PRELUDE
from brogue.support.source import read_bytes
from brogue.tools.upgrader.changes import CORE_PARTS, MOVED_FILES
from brogue.tools.upgrader.document import Assignment, Definition, Document


def moved(include: str) -> str:
    return "mlir/" + MOVED_FILES[include[5:]] if include.startswith("mlir/") and include[5:] in MOVED_FILES else include


class Project:
    def __init__(self, paths: Sequence[str], include_dirs: Sequence[str]) -> None:
        self.include_dirs = [os.path.abspath(each) for each in include_dirs]
        self._documents: dict[str, Document] = {}
        self._resolved: dict[tuple[str, str], Document | None] = {}
        self.given = list(dict.fromkeys(self._open(path) for path in paths))

    def _open(self, path: str) -> Document:
        key = os.path.realpath(path)
        if key not in self._documents:
            self._documents[key] = Document(path, read_bytes(path))
        return self._documents[key]

    def document_at(self, path: str) -> Document | None:
        return self._documents.get(os.path.realpath(path))

    def _resolve(self, includer: Document, name: str) -> Document | None:
        key = (os.path.dirname(includer.path), name)
        if key not in self._resolved:
            paths = [os.path.join(folder, moved(name)) for folder in (key[0], PRELUDE, *self.include_dirs, "")]
            path = next(filter(os.path.isfile, paths), None)
            is_core = CORE_PARTS.fullmatch(name) or name == "mlir/IR/OpBase.td"
            self._resolved[key] = None if path is None or is_core else self._open(path)
        return self._resolved[key]

    def closure(self, document: Document) -> list[Document]:
        """A file and all that it includes, but for MLIR's core."""
        found = [document]
        for each in found:
            for name in each.includes:
                included = self._resolve(each, name.content)
                if included is not None and included not in found:
                    found.append(included)
        return found

    @cached_property
    def roots(self) -> dict[Document, list[Document]]:
        """The given files that no other includes, with their closures. The rest may not evaluate alone."""
        roots: dict[Document, list[Document]] = {}
        closures = {each: self.closure(each) for each in self.given}
        for each in sorted(self.given, key=lambda each: -len(closures[each])):
            if not any(each in closure for closure in roots.values()):
                roots[each] = closures[each]
        return roots

    def scope(self, document: Document) -> Scope:
        around = [each for closure in self.roots.values() if document in closure for each in closure]
        return Scope(list(dict.fromkeys([*self.closure(document), *around])))


class Scope:
    """The project's own definitions that a file may name. Those of the earlier documents win."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.classes: dict[str, tuple[Document, Definition]] = {}
        self.defs: dict[str, tuple[Document, Definition]] = {}
        for document in documents:
            for each in [] if document.path.startswith(PRELUDE) else document.definitions:
                table = self.classes if each.keyword.text == "class" else self.defs
                table.setdefault(each.name.text, (document, each))

    @cached_property
    def names(self) -> set[str]:
        """All that are mentioned."""
        own = [each for each in self.documents if not each.path.startswith(PRELUDE)]
        return {token.text for each in own for token in each.tokens if token.kind == "name"}

    def defines(self, name: str) -> bool:
        return name in self.classes or name in self.defs

    def ancestors(self, definition: Definition) -> list[tuple[Document, Definition]]:
        """The nearest first."""
        found: list[tuple[Document, Definition]] = []
        pending = list(definition.parents)
        while pending:
            entry = self.classes.get(pending.pop())
            if entry is not None and not any(entry[1] is each for _, each in found):
                found.append(entry)
                pending += entry[1].parents
        return found

    def derives(self, definition: Definition, *names: str) -> bool:
        lineage = [definition, *(each for _, each in self.ancestors(definition))]
        return any(parent in names for each in lineage for parent in each.parents)

    def inherited(self, definition: Definition, *names: str) -> Assignment | None:
        fields = (each.fields[name] for _, each in self.ancestors(definition) for name in names if name in each.fields)
        return next(fields, None)

    def effective(self, definition: Definition, *names: str) -> Assignment | None:
        own = (definition.fields[name] for name in names if name in definition.fields)
        return next(own, None) or self.inherited(definition, *names)
