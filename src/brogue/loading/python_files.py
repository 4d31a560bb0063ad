"""Runs .py files for a context, and takes their dialects, hooks and passes.

The context owns each such module. Nothing that belongs to the process holds one, so it goes when its context does,
or when a newer version of the file takes its place.
"""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Sequence
from itertools import count
from types import ModuleType

from brogue.ir.context import LOADED_PASSES, Context, Loader
from brogue.ir.dialect import Dialect
from brogue.support.diagnostics import Error, Position
from brogue.support.hints import TYPE_CHECKING, cast
from brogue.support.interning import sweep
from brogue.support.python_source import python_position
from brogue.support.source import read_source
from brogue.text.formats.op_syntax import syntax_of

if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec

    from brogue.ods.hooks import Hook

_PREFIX = "_brogue_loaded_"
_numbers = count(1)


class _File:
    """A file that has been run."""

    def __init__(self, path: str, text: str) -> None:
        self.text = text
        self.module = _run(path, text)
        members = list(vars(self.module).values())
        self.dialects = list(dict.fromkeys(member for member in members if isinstance(member, Dialect)))
        self.hooks = _hooks_among(members)
        self.declares_dialects = any(dialect.home is None for dialect in self.dialects)
        # Only declared classes and hooks have an identity to keep. Other files may load .td files that have changed.
        has_only_hooks = bool(self.hooks) and not self.dialects
        self.must_run_again = not self.declares_dialects and not has_only_hooks


class PythonFiles(Loader):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._files: dict[str, _File] = {}  # by absolute path

    def load(self, path: str) -> list[Dialect]:
        """A file of dialects or hooks whose text is unchanged is not run again, so its classes stay the same."""
        context, key, text = self.context, os.path.abspath(path), read_source(path).text
        file = earlier = self._files.get(key)
        if file is None or file.text != text or file.must_run_again:
            file = _File(path, text)
            for dialect in file.dialects:
                _check_formats(dialect)
        passes = list(getattr(file.module, LOADED_PASSES).values())
        context.check_pass_names(passes, key)
        if file.hooks or (earlier is not None and earlier.hooks):  # first, since they may be refused
            from brogue.ods.library import Library

            Library.of(context).set_hooks(key, file.hooks, file.dialects)
        context.set_passes(key, passes)
        for dialect in file.dialects:
            if file is not earlier or dialect.home is None:  # one that it loaded then may have been replaced since
                context.add(dialect)
        self._files[key] = file
        for dialect in [] if earlier is None else earlier.dialects:
            if dialect.home is None and dialect not in file.dialects and context.was_given(dialect):
                context.remove(dialect.name)  # the file no longer defines it
        if earlier is not None and earlier is not file:
            sweep()  # memos would hold the old classes until they are so old that only a full collection frees them
        return list(file.dialects)

    def expire(self, path: str) -> None:
        """Have the next `load` run a file, even if it is unchanged."""
        file = self._files.get(os.path.abspath(path))
        if file is not None:
            file.must_run_again = True

    def on_removal(self, dialect: Dialect) -> None:
        """A file that is left with nothing but passes needs no record: the context has those."""
        for key, file in list(self._files.items()):
            if dialect in file.dialects and not file.hooks and not any(map(self.context.was_given, file.dialects)):
                del self._files[key]
        self.on_change(dialect)

    def on_change(self, replaced: Dialect | None) -> None:
        """Hooks may hold the classes that have gone, in their rules for instance."""
        for file in list(self._files.values()):
            if replaced is not None and not file.declares_dialects:
                file.must_run_again = True


def _hooks_among(members: list[object]) -> list[Hook]:
    if "brogue.ods.hooks" not in sys.modules:  # then there can be none, and `ods` need not be imported
        return []
    from brogue.ods.hooks import Hooks

    return [hook for member in members if isinstance(member, Hooks) for hook in member.entries]


def _check_formats(dialect: Dialect) -> None:
    for name in dialect.op_names:
        syntax_of(dialect.op(name).SPEC)
    for cls in [*map(dialect.type, dialect.type_mnemonics), *map(dialect.attribute, dialect.attribute_mnemonics)]:
        if hasattr(cls, "SPEC") and cls.SPEC.syntax is not None:
            cls.SPEC.steps()


class _Neighbours:
    """The last of Python's finders. A loaded file may import the files beside it, for as long as it is alive."""

    def __init__(self) -> None:
        self.folders: dict[str, str] = {}  # by the name of the loaded module

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        from importlib.machinery import PathFinder

        folders = list(dict.fromkeys(reversed(self.folders.copy().values())))
        return PathFinder.find_spec(name, folders) if path is None else None


_neighbours = _Neighbours()


def _forget_lines(path: str) -> None:
    """Errors must quote the file as it is now. Importing `linecache` only for this would slow each start."""
    if "linecache" in sys.modules:
        sys.modules["linecache"].cache.pop(path, None)


def _run(path: str, text: str) -> ModuleType:
    name = f"{_PREFIX}{next(_numbers)}_{os.path.basename(path).removesuffix('.py')}"
    module = ModuleType(name)
    module.__file__ = path
    setattr(module, LOADED_PASSES, {})
    sys.modules[name] = cast(ModuleType, weakref.proxy(module))  # `pickle` and `dataclasses` look for it there
    _neighbours.folders[name] = os.path.dirname(os.path.abspath(path))
    if _neighbours not in sys.meta_path:
        sys.meta_path.append(_neighbours)
    weakref.finalize(module, _forget, name).atexit = False
    _forget_lines(path)
    try:
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as fault:
        raise user_error(fault) or Error(f"{type(fault).__name__}: {fault}", Position(path)) from fault
    finally:
        _forget_lines(path)
    return module


def _forget(name: str) -> None:
    sys.modules.pop(name, None)
    del _neighbours.folders[name]


def user_error(fault: BaseException) -> Error | None:
    """An exception that came through a loaded .py file, as an error at its last line there."""
    import traceback

    if isinstance(fault, SyntaxError) and fault.filename and fault.lineno:
        place = Position(fault.filename, fault.lineno, fault.offset or 1, (fault.text or "").rstrip("\r\n") or None)
        return Error(f"{type(fault).__name__}: {fault.msg}", place)
    modules = [str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_tb(fault.__traceback__)]
    frames = traceback.extract_tb(fault.__traceback__, limit=len(modules))
    loaded = [frame for frame, module in zip(frames, modules, strict=True) if module.startswith(_PREFIX)]
    if not loaded:
        return fault if isinstance(fault, Error) else None
    error = fault if isinstance(fault, Error) else Error(f"{type(fault).__name__}: {fault}")
    last = loaded[-1]
    return error.at(python_position(last.filename, last.lineno or 1, (last.colno or 0) + 1))
