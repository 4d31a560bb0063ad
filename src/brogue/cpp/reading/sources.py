"""The C++ files of some projects: which of them declare a name, what each includes, and their outlines."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from brogue.cpp.reading import Declaration
from brogue.cpp.reading.index import HEADERS, Index, read_text
from brogue.cpp.reading.store import Store

_STATE = "(state)"


class SourceFile:
    def __init__(self, sources: Sources, index: Index, number: int) -> None:
        self.path = index.paths[number]
        self.is_header = self.path.endswith(HEADERS)
        self._sources = sources
        self._index = index
        self._number = number

    @cached_property
    def _facts(self) -> tuple[list[str], list[str]]:
        return self._index.facts(self._number)

    @property
    def includes(self) -> list[str]:
        return self._facts[0]

    @property
    def namespaces(self) -> list[str]:
        """The words in the names of the namespaces that it opens or uses."""
        return self._facts[1]

    @cached_property
    def included(self) -> list[SourceFile]:
        found = [self._sources.include(name, self) for name in self.includes]
        return [each for each in found if each is not None]

    @cached_property
    def visible(self) -> set[SourceFile]:
        """Itself, and all that it includes however indirectly."""
        found, pending = {self}, [self]
        while pending:
            fresh = [each for each in pending.pop().included if each not in found]
            found.update(fresh)
            pending += fresh
        return found

    @cached_property
    def store(self) -> Store:
        """It has the outline. That holds while the file, and the macros that it takes from others, stay the same."""
        store, stamp = Store(self.path), self._index.stamps[self._number]
        known, borrowed = store.get(_STATE) or ("", {})
        if known != stamp or any(self._macro(name) != text for name, text in borrowed.items()):
            from brogue.cpp.reading.bodies import read_outline  # slow to import, since it brings tree-sitter
            from brogue.cpp.reading.macros import Preprocessor

            preprocessor = Preprocessor(self._macro)
            store.clear()
            for key, declarations in read_outline(preprocessor.run(read_text(self.path))).items():
                store.put(key, declarations)
            store.put(_STATE, [stamp, preprocessor.borrowed])
        return store

    def declarations(self, key: str) -> list[Declaration]:
        return self.store.get(key) or []

    def _macro(self, name: str) -> str:
        """What follows `#define` for a macro that an included header defines once."""
        headers = [each for each in self._sources.find("#" + name) if each is not self and each in self.visible]
        pattern = rf"#[ \t]*define[ \t]+({name}\b(?:[^\n\\]|\\.)*)"
        found = {text for each in headers for text in re.findall(pattern, read_text(each.path), re.DOTALL)}
        if len(found) > 1 and not any("(" in text.split()[0] for text in found):
            return name  # such as a mark for exported functions, which differs by platform
        return found.pop() if len(found) == 1 else ""


class Sources:
    """`projects` gives the root of each, and the paths of its files. An earlier project wins over a later one."""

    def __init__(self, projects: Callable[[], Sequence[tuple[str, Sequence[str]]]] | None = None) -> None:
        self._projects = projects
        self._files: dict[tuple[Index, int], SourceFile] = {}
        self._found: dict[str, list[SourceFile]] = {}
        self._visible: dict[tuple[SourceFile, ...], set[SourceFile]] = {}
        self._includes: dict[str, list[SourceFile]] = {}

    def __bool__(self) -> bool:
        return self._projects is not None

    @cached_property
    def _indices(self) -> list[Index]:
        return [Index(root, paths) for root, paths in (self._projects() if self._projects else ())]

    def find(self, key: str) -> list[SourceFile]:
        """The files that have a key of the index."""
        found = self._found.get(key)
        if found is None:
            places = [(index, number) for index in self._indices for number in index.find(key)]
            found = [self._files.get(each) or self._files.setdefault(each, SourceFile(self, *each)) for each in places]
            self._found[key] = found
        return found

    def find_visible(self, key: str, users: tuple[SourceFile, ...]) -> list[SourceFile]:
        """Those among them that one of `users` includes, however indirectly."""
        found = self.find(key)
        if found and users not in self._visible:
            self._visible[users] = set().union(*(user.visible for user in users))
        return [*filter(self._visible[users].__contains__, found)] if found else []

    def including(self, header: SourceFile) -> list[SourceFile]:
        """The files that name a header themselves. The first call looks at every file's list."""
        users = self._by_include.get(os.path.basename(header.path), ())
        files = [self._files.setdefault(each, SourceFile(self, *each)) for each in users]
        return [each for each in files if header in each.included]

    @cached_property
    def _by_include(self) -> dict[str, list[tuple[Index, int]]]:
        found: dict[str, list[tuple[Index, int]]] = {}
        for index in self._indices:
            for number in range(len(index.paths)):
                for name in index.facts(number)[0]:
                    found.setdefault(name.rpartition("/")[2], []).append((index, number))
        return found

    def include(self, name: str, user: SourceFile) -> SourceFile | None:
        if name not in self._includes:
            ending = "/" + name.rpartition("../")[2].removeprefix("./")
            self._includes[name] = [
                each for each in self.find("/" + name.rpartition("/")[2]) if each.path.endswith(ending)
            ]
        found = self._includes[name]
        if len(found) < 2:
            return found[0] if found else None
        beside = os.path.normpath(os.path.join(os.path.dirname(user.path), name))
        return max(found, key=lambda each: (each.path == beside, len(os.path.commonprefix([each.path, user.path]))))
