"""Finds the dialects that brogue lacks in a tree of .td files such as LLVM's, and loads each on first use.

A quick scan of the text tells which files define a dialect, or anything in it. Of those, the ones that no other
includes are evaluated, like any loaded file. The scan is cached until a file or folder of the tree changes.
"""

from __future__ import annotations

import json
import os
import re

from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.ods.cache import Cache
from brogue.ods.description import Description, Request
from brogue.ods.library import Library
from brogue.ods.mistakes import warn_of_mistakes
from brogue.ods.reading import read_description
from brogue.support.diagnostics import Error, emit
from brogue.support.source import read_source

_NOISE = r'//[^\r\n]*|/\*.*?\*/|\[\{.*?\}\]|("(?:[^"\\\n]|\\.)*")'
_INCLUDE = r'\binclude\s+"([^"]+)"'
_DIALECT = r'\bdef\s+(\w+)\s*:\s*Dialect\b[^}]*?\blet\s+name\s*=\s*"(\w+)"'
_HEADER = r"\b(class|multiclass|defm?)\s+(\w*)([^;{]*)"


def _stamp(path: str) -> list[int]:
    status = os.stat(path)
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]


def _files_about(record: str, headers: dict[str, list[tuple[str, str, set[str]]]]) -> set[str]:
    """The files with a `def` whose bases mention a dialect's record, or a class whose bases do."""
    names, files, count = {record}, set(), 0
    while count != len(names):
        count = len(names)
        for path, listed in headers.items():
            for keyword, name, words in listed:
                if not words.isdisjoint(names):
                    files.add(path)
                    names.update([name] if keyword.endswith("class") else [])
    return files


def scan(root: str, paths: list[str]) -> dict[str, list[str]]:
    """For each dialect, the files to evaluate."""
    texts = {path: re.sub(_NOISE, r"\1", read_source(path).text, flags=re.DOTALL) for path in paths}
    includes = {
        path: {
            os.path.normpath(os.path.join(folder, name))
            for name in re.findall(_INCLUDE, text)
            for folder in (root, os.path.dirname(path))
        }
        & texts.keys()
        for path, text in texts.items()
    }

    def included_by(path: str, found: set[str]) -> set[str]:
        for other in includes[path] - found:
            found.add(other)
            included_by(other, found)
        return found

    closure = {path: included_by(path, set()) for path in paths}
    headers = {
        path: [(keyword, name, set(re.findall(r"\w+", rest))) for keyword, name, rest in re.findall(_HEADER, text)]
        for path, text in texts.items()
    }
    roots = {}
    for home, text in texts.items():
        for record, name in re.findall(_DIALECT, text):
            users = [path for path in paths if home in closure[path]]
            nearby = {home, *users, *(other for path in users for other in closure[path])}
            files = {home} | _files_about(record, {path: headers[path] for path in nearby})
            # A file that cannot stand alone is reached through the smallest file that includes it.
            able = {
                path
                if path == home or path in users
                else min((user for user in users if path in closure[user]), key=lambda user: (len(closure[user]), user))
                for path in files
            }
            # Files may lean on each other's includes; a file of nothing but includes then gives their order.
            able.update(user for user in users if not headers[user] and len(includes[user] & files) > 1)
            roots[name] = sorted(path for path in able if not any(path in closure[other] - {other} for other in able))
    return roots


class Upstream:
    """A finder for a context."""

    def __init__(self, context: Context, root: str) -> None:
        if not os.path.isdir(root):
            raise Error(f"cannot open the folder '{root}'; it should be where LLVM's `mlir/Dialect` folder is")
        self._library = Library.of(context)
        self._root = os.path.abspath(root)
        self._roots: dict[str, list[str]] | None = None

    def _index(self) -> dict[str, list[str]]:
        key = ["upstream", self._root]
        lines = Cache().read(key)
        if lines is not None:
            stamps, roots = map(json.loads, lines)
            try:
                if all(_stamp(path) == stamp for path, stamp in stamps.items()):
                    return dict(roots)
            except OSError:
                pass
        dialects = os.path.join(self._root, "mlir", "Dialect")
        stamps = {}
        paths: list[str] = []
        for folder, _, names in os.walk(dialects if os.path.isdir(dialects) else self._root):
            found = [os.path.join(folder, name) for name in sorted(names) if name.lower().endswith(".td")]
            paths += filter(os.path.isfile, found)
            stamps[folder] = _stamp(folder)
        stamps |= {path: _stamp(path) for path in paths}
        roots = scan(self._root, paths)
        with open(__file__, "rb") as source:
            Cache().write(key, [json.dumps(stamps), json.dumps(roots)], {__file__: source.read()})
        return roots

    def __call__(self, name: str) -> Dialect | None:
        library = self._library
        with library.lock:
            if self._roots is None:
                self._roots = self._index()
            if name not in self._roots:
                return None
            known = {description.home for description in library.catalog.descriptions}
            library.add_found(name, self._read(name, [path for path in self._roots[name] if path not in known]))
        return library.dialect(name)

    def _read(self, name: str, paths: list[str]) -> list[Description]:
        descriptions, cache = [], Cache()
        for path in paths:
            try:
                descriptions.append(read_description(Request(path, [self._root]), cache))
            except Error as error:
                if len(paths) == 1:
                    raise
                place = error.diagnostics[0].position
                emit("warning", f"the dialect '{name}' lacks what '{path}' defines: {error.message}", place)
        for description in descriptions:
            warn_of_mistakes(description)
        return descriptions
