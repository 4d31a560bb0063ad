"""The C++ files of some projects: which of them declare a name, what each includes, and their outlines.

A file's outline is cached for as long as that file is unchanged. A run asks only a little of the index and of each
of many outlines, so the answers are also kept together, in `Sources.answers`, until any file changes.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from itertools import accumulate
from operator import or_

from brogue.cpp.reading import Declaration
from brogue.cpp.reading.index import HEADERS, Index, hashed, read_text
from brogue.cpp.reading.store import Store
from brogue.support.progress import progress

_MACROS = "(macros)"


def _namespace_of_include(path: str, name: str) -> str:
    from brogue.cpp.reading.bodies import read_outline  # slow to import, since it brings tree-sitter
    from brogue.cpp.reading.macros import Preprocessor

    line = rf'(?m)^[ \t]*#[ \t]*include *["<](.*/)?{re.escape(name)}[">]'
    marked = re.sub(line, "int brogue_fragment;", read_text(path))
    for each in read_outline(Preprocessor().run(marked)).get("brogue_fragment", ()):
        return str(each["namespace"])
    return ""


class SourceFile:
    """`number` is its place among the files of all projects. A set of files is a number with a bit for each."""

    def __init__(self, sources: Sources, number: int, index: Index, at: int) -> None:
        self.path = index.paths[at]
        self.is_header = self.path.endswith(HEADERS)
        self.number = number
        self._sources = sources
        self._index = index
        self._at = at

    @cached_property
    def includes(self) -> list[str]:
        return self._index.facts(self._at)[0]

    @cached_property
    def namespaces(self) -> list[str]:
        """The words in the names of the namespaces that it opens or uses."""
        return self._own_namespaces or self._around.split("::") * bool(self._around)

    @cached_property
    def _own_namespaces(self) -> list[str]:
        words: list[str] = self._sources.answers.once(f"words {self.number}", lambda: self._index.facts(self._at)[1])
        return words

    @cached_property
    def _around(self) -> str:
        """The namespace in which a fragment, which opens none itself, is included."""
        if not self.path.endswith(".inc") or self._own_namespaces:
            return ""
        name: str = self._sources.answers.once(f"around {self.number}", self._find_around)
        return name

    def _find_around(self) -> str:
        users = self._sources.including(self)
        return users[0].namespace_of_include(os.path.basename(self.path)) if users else ""

    def namespace_of_include(self, name: str) -> str:
        found: str = self._outline.once(f"(around {name})", _namespace_of_include, self.path, name)
        return found

    @cached_property
    def included(self) -> list[SourceFile]:
        found = [self._sources.include(name, self) for name in self.includes]
        return [each for each in found if each is not None]

    @cached_property
    def visible(self) -> int:
        """Itself, and all that it includes however indirectly."""
        files: int = self._sources.answers.once(f"visible {self.number}", self._follow_includes)
        return files

    def _follow_includes(self) -> int:
        found, pending = {self}, [self]
        while pending:
            fresh = [each for each in pending.pop().included if each not in found]
            found.update(fresh)
            pending += fresh
        return sum(1 << each.number for each in found)

    @cached_property
    def trees(self) -> Store:
        """Those of its function bodies. They are found by their text, so an edit costs only those it changes."""
        return Store(f"trees {self.path}")

    @cached_property
    def _outline(self) -> Store:
        """It holds while the file, and the macros that it takes from others, stay the same."""
        store = Store(f"outline {self.path}", self._index.stamps[self._at])
        borrowed = store.get(_MACROS)
        if borrowed is None or any(self._macro(name) != text for name, text in borrowed.items()):
            from brogue.cpp.reading.bodies import read_outline  # slow to import, since it brings tree-sitter
            from brogue.cpp.reading.macros import Preprocessor

            preprocessor = Preprocessor(self._macro)
            store.clear()
            with progress(f"reading {os.path.basename(self.path)}"):
                for key, declarations in read_outline(preprocessor.run(read_text(self.path))).items():
                    store.put(key, declarations)
            store.put(_MACROS, preprocessor.borrowed)
        return store

    def declarations(self, key: str) -> list[Declaration]:
        found: list[Declaration] = self._sources.answers.once(f"{self.number} {key}", self._in_outline, key)
        return found

    def _in_outline(self, key: str) -> list[Declaration]:
        found = self._outline.get(key) or []
        return [each | {"namespace": self._around} for each in found] if found and self._around else found

    def bodies_with(self, word: str) -> list[tuple[str, str]]:
        """The function bodies that have a word, each with the namespace or the class that it is a member of."""
        found: list[tuple[str, str]] = self._sources.answers.once(
            f"bodies {self.number} {word}", self._bodies_with, word
        )
        return found

    def _bodies_with(self, word: str) -> list[tuple[str, str]]:
        keys = [key for key in self._outline.keys() if not key.startswith("(")]
        pending = [(each, each["namespace"]) for key in keys for each in self._in_outline(key)]
        found = []
        for each, namespace in pending:
            owner = [part if isinstance(part, str) else part[0] for part in each.get("owner", ())]
            if word in each.get("body", ""):
                found.append((each["body"], "::".join(filter(None, [namespace, *owner]))))
            pending += [(member, namespace) for listed in each.get("members", {}).values() for member in listed]
        return found

    def _macro(self, name: str) -> str:
        """What follows `#define` for a macro that an included header defines once, or that a build would."""
        if name in self._sources.macros():
            return f"{name} 1"
        headers = [each for each in self._sources.find_visible("#" + name, (self,)) if each is not self]
        pattern = rf"#[ \t]*define[ \t]+({name}\b(?:[^\n\\]|\\.)*)"
        found = {text for each in headers for text in re.findall(pattern, read_text(each.path), re.DOTALL)}
        if len(found) > 1 and not any("(" in text.split()[0] for text in found):
            return name  # such as a mark for exported functions, which differs by platform
        return found.pop() if len(found) == 1 else ""


class Sources:
    """`projects` gives the root of each, and the paths of its files. An earlier project wins over a later one."""

    def __init__(
        self,
        projects: Callable[[], Sequence[tuple[str, Sequence[str]]]] | None = None,
        macros: Callable[[], Sequence[str]] = tuple,
    ) -> None:
        self._projects = projects
        self.macros = macros  # gives those that a build defines for all files
        self._files: dict[int, SourceFile] = {}
        self._found: dict[str, list[SourceFile]] = {}
        self._includes: dict[str, list[SourceFile]] = {}
        self._visible: dict[tuple[SourceFile, ...], str] = {}  # a digit for each file, since shifting a set copies it

    def __bool__(self) -> bool:
        return self._projects is not None

    @cached_property
    def _listed(self) -> Sequence[tuple[str, Sequence[str]]]:
        return self._projects() if self._projects else ()

    @cached_property
    def _indices(self) -> list[tuple[int, Index]]:
        """Each with the number of its first file."""
        firsts = accumulate((len(paths) for _, paths in self._listed), initial=0)
        return [(first, Index(*project)) for first, project in zip(firsts, self._listed, strict=False)]

    @cached_property
    def answers(self) -> Store:
        roots = [root for root, _ in self._listed]
        return Store(f"answers {roots}", [*(index.state for _, index in self._indices), *self.macros()])

    def _file(self, number: int) -> SourceFile:
        if number not in self._files:
            for first, index in self._indices:
                if 0 <= number - first < len(index.paths):
                    self._files.setdefault(number, SourceFile(self, number, index, number - first))
        return self._files[number]

    def find(self, key: str) -> list[SourceFile]:
        """The files that have a key of the index."""
        found = self._found.get(key)
        if found is None:
            found = self._found[key] = [*map(self._file, self._numbers(key))]
        return found

    def _numbers(self, key: str) -> list[int]:
        numbers: list[int] = self.answers.once(f"? {key}", self._in_indices, key) if self._projects else []
        return numbers

    def _in_indices(self, key: str) -> list[int]:
        hash = hashed(key)
        return [first + at for first, index in self._indices for at in index.find(hash)]

    def _once(self, question: str, find: Callable[[], Iterable[SourceFile]]) -> list[SourceFile]:
        """The files that `find` gave, if none has changed since. It must depend on nothing but them."""
        numbers = self.answers.once(f"files {question}", lambda: [each.number for each in find()])
        return [*map(self._file, numbers)]

    def find_visible(self, key: str, users: tuple[SourceFile, ...]) -> list[SourceFile]:
        """Those among them that one of `users` includes, however indirectly."""
        if not users:
            return []
        if users not in self._visible:
            bits = f"{reduce(or_, [each.visible for each in users]):b}"
            self._visible[users] = bits[::-1].ljust(sum(len(paths) for _, paths in self._listed), "0")
        visible = self._visible[users]
        return [self._file(number) for number in self._numbers(key) if visible[number] == "1"]

    def including(self, header: SourceFile) -> list[SourceFile]:
        """The files that name a header themselves."""
        key = "<" + os.path.basename(header.path)
        return self._once(
            f"including {header.number}", lambda: [each for each in self.find(key) if header in each.included]
        )

    def generating(self, path: str, macro: str) -> list[SourceFile]:
        """The files that include what is generated from a .td file: they name a `.cpp.inc` file in its folder.

        Those that define `macro` are preferred.
        """
        return self._once(f"generating {macro} {path}", lambda: self._generating(path, macro))

    def _generating(self, path: str, macro: str) -> list[SourceFile]:
        folder, stem = os.path.dirname(path), os.path.basename(path).removesuffix(".td")
        beside: dict[SourceFile, list[str]] = {}
        for file in self.find(">" + os.path.basename(folder)) + self.find(">"):
            for name in file.includes:
                inside = name.rpartition("/")[0]
                if name.endswith(".cpp.inc") and (
                    folder.endswith("/" + inside) if inside else os.path.dirname(file.path) == folder
                ):
                    beside.setdefault(file, []).append(os.path.basename(name))
        with_macro = [each for each in beside if each in self.find("#" + macro)] or list(beside)
        return [each for each in with_macro if f"{stem}.cpp.inc" in beside[each]] or with_macro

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
        return max(found, key=lambda each: (each.path == beside, len(os.path.commonpath([each.path, user.path]))))
