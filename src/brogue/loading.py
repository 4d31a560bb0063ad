"""Adds dialects and hooks to a context from .td and .py files. `brogue.ods` is imported only when it is needed."""

from __future__ import annotations

import os
import sys
import weakref
from collections.abc import Iterable, Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from brogue.ir.context import DEFAULT_CONTEXT, LOADED_PASSES, Context
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.support.diagnostics import Error, Position
from brogue.support.python_source import python_position
from brogue.support.source import read_source
from brogue.text.formats.op_syntax import syntax_of

if TYPE_CHECKING:
    from brogue.rewrite.rules import RuleSet

Path = str | os.PathLike[str]

_executed: list[str] = []  # the path of each .py file that was run


def load(
    path: Path, context: Context | None = None, *, include_dirs: Iterable[Path] = (), defines: Iterable[str] = ()
) -> list[Dialect]:
    """Add what a file defines to `context`, by default the one that `parse` uses, and return its dialects.

    A .td file is only read; its includes are looked for in `include_dirs`, then in brogue's prelude. A .py file is
    run, and each `Dialect` and `Hooks` object in it is taken. A loaded dialect replaces a built-in one of its name.
    """
    context, name = context or DEFAULT_CONTEXT, os.fspath(path)
    if isinstance(include_dirs, str) or isinstance(defines, str):
        raise TypeError("`include_dirs` and `defines` are lists, not strings")
    if name.lower().endswith(".py"):
        return _load_python(name, context)
    if not name.lower().endswith(".td"):
        raise Error(f"cannot load '{name}': it must be a .td or a .py file")
    dialects: list[Dialect] = _library(context).load(name, [os.fspath(each) for each in include_dirs], list(defines))
    if not dialects and not _library(context).descriptions[-1].keys("patterns"):
        raise Error("the file defines no dialect", Position(name))
    return dialects


def load_upstream(include_dir: Path, context: Context | None = None) -> None:
    """Let `context` load any dialect that it lacks from LLVM's .td files under `include_dir`, on first use."""
    context = context or DEFAULT_CONTEXT
    context.finders.insert(0, import_module("brogue.ods.upstream").Upstream(context, os.fspath(include_dir)))
    context.forget_missing()


def partly_verified(op: Operation, context: Context | None = None) -> list[tuple[Operation, list[str]]]:
    """Each op in a verified tree that has a check which brogue could not run, with the reasons.

    It needs no `context`, unless several have loaded different dialects under one name.
    """
    library = sys.modules.get("brogue.ods.library")  # nothing can have been loaded without it
    found = [] if library is None else library.find_partly_verified(op, context)
    return [(each, [gap.reason for gap in gaps]) for each, gaps in found]


def note_partly_verified(op: Operation, context: Context | None, strict: bool) -> list[str]:
    """The names of the ops that `partly_verified` lists. If `strict`, the first such op is an error."""
    found = partly_verified(op, context)
    if strict and found:
        first, reasons = found[0]
        raise first.error(f"was only partly verified: {'; '.join(reasons)}")
    return list(dict.fromkeys(each.name for each, _ in found))


def partly_verified_warning(names: Sequence[str], explainer: str) -> str:
    listed = ", ".join(f"'{name}'" for name in names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    return f"some ops were only partly verified: {listed}; '{explainer}' says why"


def loaded_rules(context: Context | None = None, *, only: Sequence[str] = ()) -> RuleSet:
    """The `Pat` and `Pattern` records of the .td files loaded so far, or those named in `only`.

    A pattern that lacks a hook is left out, with a warning.
    """
    rules: RuleSet = import_module("brogue.ods.patterns").rules_from(_library(context or DEFAULT_CONTEXT), only)
    return rules


def _library(context: Context) -> Any:
    return import_module("brogue.ods.library").Library.of(context)


def _load_python(path: str, context: Context) -> list[Dialect]:
    module = _run(path)
    weakref.finalize(context, sys.modules.pop, module.__name__, None)
    context.set_passes(os.path.abspath(path), getattr(module, LOADED_PASSES).values())
    members = list(vars(module).values())
    dialects = list(dict.fromkeys(member for member in members if isinstance(member, Dialect)))
    for dialect in dialects:
        _check_formats(dialect)
        context.add(dialect)
    hooks = sys.modules.get("brogue.ods.hooks")  # a file cannot have made any without it
    for member in members:
        if hooks is not None and isinstance(member, hooks.Hooks):
            _library(context).add_hooks(member)
    return dialects


def _check_formats(dialect: Dialect) -> None:
    for name in dialect.op_names:
        syntax_of(dialect.op(name).SPEC)
    for cls in [*map(dialect.type, dialect.type_mnemonics), *map(dialect.attribute, dialect.attribute_mnemonics)]:
        if hasattr(cls, "SPEC") and cls.SPEC.syntax is not None:
            cls.SPEC.steps()


def _run(path: str) -> ModuleType:
    """Run a file as a module, which may import the files beside it."""
    text = read_source(path).text
    _executed.append(path)
    module = ModuleType(f"_brogue_loaded_{len(_executed)}_{os.path.basename(path).removesuffix('.py')}")
    module.__file__ = path
    setattr(module, LOADED_PASSES, {})
    sys.modules[module.__name__] = module
    folder = os.path.dirname(os.path.abspath(path))
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(text, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as fault:
        raise user_error(fault) or Error(f"{type(fault).__name__}: {fault}", Position(path)) from fault
    return module


def user_error(fault: BaseException) -> Error | None:
    """An exception that came through a loaded .py file, as an error at its last line there."""
    if isinstance(fault, SyntaxError) and fault.filename and fault.lineno:
        place = Position(fault.filename, fault.lineno, fault.offset or 1, (fault.text or "").rstrip("\r\n") or None)
        return Error(f"{type(fault).__name__}: {fault.msg}", place)
    frames = import_module("traceback").extract_tb(fault.__traceback__)
    frame = next((frame for frame in reversed(frames) if frame.filename in _executed), None)
    if frame is None:
        return fault if isinstance(fault, Error) else None
    error = fault if isinstance(fault, Error) else Error(f"{type(fault).__name__}: {fault}")
    return error.at(python_position(frame.filename, frame.lineno, (frame.colno or 0) + 1))
