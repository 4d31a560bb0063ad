"""Adds dialects, hooks and passes to a context from files, and takes dialects out again.

A .td file goes to the context's `Library`, in `brogue.ods`. A .py file is run by `python_files`, which gives its
dialects and passes to the context and its hooks to that library. Most programs load no file, so each
function here imports what it needs only when it is called.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence

from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect
from brogue.support.diagnostics import Error
from brogue.support.hints import TYPE_CHECKING

if TYPE_CHECKING:
    from brogue.rewrite.rules import RuleSet

Path = str | os.PathLike[str]


def load(
    path: Path, context: Context | None = None, *, include_dirs: Iterable[Path] = (), defines: Iterable[str] = ()
) -> list[Dialect]:
    """Add what a file defines to `context`, by default the one that `parse` uses, and return its dialects.

    A .td file is only read; its includes are looked for in `include_dirs`, then in the context's projects, then in
    brogue's prelude. A .py file is run, and each `Dialect` and `Hooks` object in it is taken. A loaded dialect replaces
    a built-in one of its name.
    Loading a file again takes in what has changed in it, and otherwise leaves its dialects and classes as they are.
    """
    context, name = context or DEFAULT_CONTEXT, os.fspath(path)
    if isinstance(include_dirs, str) or isinstance(defines, str):
        raise TypeError("`include_dirs` and `defines` are lists, not strings")
    if name.lower().endswith(".py"):
        from brogue.loading.python_files import PythonFiles

        return PythonFiles.of(context).load(name)
    if not name.lower().endswith(".td"):
        raise Error(f"cannot load '{name}': it must be a .td or a .py file")
    from brogue.ods.library import Library

    folders = dict.fromkeys([*(os.fspath(each) for each in include_dirs), *project_include_dirs(context)])
    return Library.of(context).load(name, list(folders), list(defines))


def unload(dialect: Dialect | str, context: Context | None = None) -> None:
    """Take a dialect out of `context`, by default the one that `parse` uses. IR that uses it can still be printed."""
    (context or DEFAULT_CONTEXT).remove(dialect if isinstance(dialect, str) else dialect.name)


def load_project(folder: Path, context: Context | None = None, *, defines: Iterable[str] = ()) -> None:
    """Let `context` load the dialects of the checkout or include folder at `folder`, each on first use.

    Call it again for each project that this one builds on; the earlier one wins. A project's dialect displaces a
    built-in one of its name that the context has not used yet, unless it is LLVM's own. `defines` are macros for
    the .td files of all its projects.
    """
    from brogue.ods.projects import Projects

    if isinstance(defines, str):
        raise TypeError("`defines` is a list, not a string")
    Projects.of(context or DEFAULT_CONTEXT).add(os.fspath(folder), list(defines))


def project_include_dirs(context: Context) -> list[str]:
    """The include folders of the projects that `context` was given."""
    from brogue.ods.projects import Projects

    return Projects.of(context).include_dirs if Projects in context.loaders else []


def load_upstream(include_dir: Path, context: Context | None = None) -> None:
    """`load_project`, for LLVM's include folder: `context` gains the dialects of LLVM that brogue lacks."""
    load_project(include_dir, context)


def partly_verified(op: Operation, context: Context | None = None) -> list[tuple[Operation, list[str]]]:
    """Each op in a verified tree that has a check which brogue could not run, with the reasons.

    It needs no `context`, unless several have loaded different dialects under one name.
    """
    if "brogue.ods.dialect" not in sys.modules:  # nothing can have been loaded without it
        return []
    from brogue.ods.dialect import find_partly_verified

    return [(each, [gap.reason for gap in gaps]) for each, gaps in find_partly_verified(op, context)]


def note_partly_verified(op: Operation, context: Context | None, strict: bool) -> list[str]:
    """The names of the ops that `partly_verified` lists. If `strict`, the first such op is an error."""
    found = partly_verified(op, context)
    if strict and found:
        first, reasons = found[0]
        raise first.error(f"was only partly verified: {'; '.join(reasons)}; this is a gap in brogue")
    return list(dict.fromkeys(each.name for each, _ in found))


def partly_verified_warning(names: Sequence[str], explainer: str) -> str:
    listed = ", ".join(f"'{name}'" for name in names[:3])
    if len(names) > 3:
        listed += f" and {len(names) - 3} more"
    return f"some ops were only partly verified: {listed}; '{explainer}' says why"


def loaded_rules(context: Context | None = None, *, only: Sequence[str] = ()) -> RuleSet:
    """The `Pat` and `Pattern` records of the .td files loaded so far, or those named in `only`.

    A pattern that lacks a hook is left out, with a warning.
    """
    from brogue.ods.library import Library
    from brogue.ods.patterns import rules_from

    return rules_from(Library.of(context or DEFAULT_CONTEXT).environment(), only)
