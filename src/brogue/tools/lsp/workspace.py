"""The open files, the dialects that they are read with, and what is known of each until something changes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from brogue.ir.context import Context
from brogue.loading import load, load_project, project_include_dirs
from brogue.loading.python_files import user_error
from brogue.ods.projects import Projects
from brogue.ods.projects.trees import CPP_ENDINGS
from brogue.support.buffers import content_of, using_buffers
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.support.source import read_bytes
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.tables import Tables
from brogue.tools.lsp.texts import Text

DEFINING_ENDINGS = (".td", *CPP_ENDINGS)
_MOST_INCLUDERS = 4


class Settings:
    """They come only from the command line, so nothing in a folder can have Python run."""

    def __init__(self) -> None:
        self.projects: list[str] = []
        self.loads: list[str] = []
        self.include_dirs: list[str] = []
        self.defines: list[str] = []
        self.allow_unregistered = False


def is_table(path: str) -> bool:
    return path.lower().endswith(".td")


def is_defining(path: str) -> bool:
    return path.lower().endswith(DEFINING_ENDINGS)


class Workspace:
    """Call `checked` and `tables`, and use what they give, only within `buffers()`."""

    def __init__(self, settings: Settings, warn: Callable[[Diagnostic], None]) -> None:
        self.settings = settings
        self.roots: list[str] = []
        self.texts: dict[str, Text] = {}  # by URI
        self._warn = warn
        self._unsaved: dict[str, bytes] = {}  # the .td and C++ files that differ from the disk
        self._contexts: dict[bool, Context] = {}  # by whether they allow unregistered dialects
        self._checked: dict[str, Checked] = {}
        self._tables: dict[str, Tables] = {}
        self._mains: dict[str, str] = {}  # for each open .td file, the one to evaluate

    def buffers(self) -> AbstractContextManager[object]:
        return using_buffers(self._unsaved)

    def put(self, text: Text) -> bool:
        """Returns whether the dialects have changed."""
        self.texts[text.uri] = text
        self._checked.pop(text.uri, None)
        self._tables.pop(text.uri, None)
        return is_defining(text.path) and self._set_buffer(text.path, text.whole.encode())

    def close(self, uri: str) -> bool:
        """Likewise."""
        text = self.texts.pop(uri, None)
        for table in (self._checked, self._tables, self._mains):
            table.pop(uri, None)
        return text is not None and self._set_buffer(text.path, None)

    def _set_buffer(self, path: str, content: bytes | None) -> bool:
        with suppress(Error):
            if content is not None and _plain(read_bytes(path)) == _plain(content):
                content = None
        if self._unsaved.get(path) == content:
            return False
        if content is None:
            del self._unsaved[path]
        else:
            self._unsaved[path] = content
        self._forget_dialects()
        return True

    def reload(self) -> None:
        """Files have changed on the disk."""
        self._forget_dialects()
        self._mains.clear()
        for text in list(self.texts.values()):
            self.put(text)

    def _forget_dialects(self) -> None:
        for table in (self._contexts, self._checked, self._tables):
            table.clear()

    def _context(self, allow_unregistered: bool) -> Context:
        if allow_unregistered not in self._contexts:
            settings = self.settings
            context = self._contexts[allow_unregistered] = Context(allow_unregistered=allow_unregistered)
            for folder in [*self.roots, *settings.projects]:
                self._try(load_project, folder, context, defines=settings.defines)
            for path in settings.loads:
                self._try(load, path, context, include_dirs=settings.include_dirs, defines=settings.defines)
        return self._contexts[allow_unregistered]

    def _try(self, step: Callable[..., object], *arguments: object, **keywords: object) -> None:
        try:
            with diagnostics_to(self._warn):
                step(*arguments, **keywords)
        except Exception as fault:
            self._warn((user_error(fault) or Error(f"{type(fault).__name__}: {fault}")).diagnostics[0])

    def checked(self, text: Text) -> Checked:
        if text.uri not in self._checked:
            asks = "-allow-unregistered-dialect" in text.text  # in a RUN line, most likely
            self._checked[text.uri] = Checked(text, self._context(asks or self.settings.allow_unregistered))
        return self._checked[text.uri]

    def tables(self, text: Text) -> Tables:
        if text.uri not in self._tables:
            tables = self._evaluate(text, self._mains.get(text.uri, text.path))
            if text.uri not in self._mains:
                for includer in self._includers(text.path)[:_MOST_INCLUDERS] if tables.errors else ():
                    tables = min(tables, self._evaluate(text, includer), key=_badness)
                self._mains[text.uri] = tables.main
            self._tables[text.uri] = tables
        return self._tables[text.uri]

    def _evaluate(self, text: Text, main: str) -> Tables:
        around = [os.path.dirname(main)]
        while around[-1] not in self.roots and os.path.dirname(around[-1]) != around[-1]:
            around.append(os.path.dirname(around[-1]))
        found = project_include_dirs(self._context(self.settings.allow_unregistered))
        nearest = sorted(found, key=lambda folder: folder not in around)
        folders = dict.fromkeys([*self.settings.include_dirs, *nearest, *around])
        return Tables(text, main, list(folders), self.settings.defines)

    def _includers(self, path: str) -> list[str]:
        """The files of the projects that include one of this name, the nearest first."""
        include = re.compile(rb'include\s*"(?:[^"]*/)?' + re.escape(os.fsencode(os.path.basename(path))) + b'"')
        found = []
        for tree in Projects.of(self._context(self.settings.allow_unregistered)).trees:
            for other in tree.td_files:
                with suppress(OSError):
                    found += [other] if include.search(content_of(other)) else []
        return sorted(found, key=lambda other: -len(os.path.commonprefix([other, path])))


def _badness(tables: Tables) -> tuple[bool, int]:
    """An includer that never reaches the file has no error in it either."""
    reaches = os.path.realpath(tables.text.path) in map(os.path.realpath, tables.records.files)
    return not reaches, len(tables.errors)


def _plain(content: bytes) -> bytes:
    """Editors may hide a byte order mark and carriage returns."""
    return content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
