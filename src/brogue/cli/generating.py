"""The actions of `brogue tblgen` that are about dialects."""

from __future__ import annotations

import os

from brogue.cli.flags import CommandLine
from brogue.cli.inputs import MARKER, Input, add_projects
from brogue.ir.context import Context
from brogue.ir.dialect import Dialect
from brogue.loading import load, project_include_dirs
from brogue.ods.describing import evaluate_ods
from brogue.ods.generators.documentation import dialect_doc
from brogue.ods.generators.ranking import file_report, project_report
from brogue.ods.generators.report import report
from brogue.ods.generators.skeletons import hook_skeletons
from brogue.ods.generators.stubs import python_stubs
from brogue.ods.library import Library
from brogue.ods.patterns import patterns_of
from brogue.ods.projects import Projects
from brogue.support.diagnostics import Error
from brogue.support.source import read_bytes
from brogue.support.spelling import suggestion
from brogue.text.parser import Parser


def _named(name: str, context: Context) -> Dialect:
    dialect = context.dialect(name)
    if dialect is None:
        hint = suggestion(name, context.dialect_names)
        raise Error(f"expected a .td file, a .py file or the name of a dialect, but got '{name}'{hint}")
    return dialect


def include_dirs_from(line: CommandLine, context: Context | None = None) -> list[str]:
    """Gives the context its projects, whose folders come after those of `-I`."""
    context = context or Context()
    add_projects(line, context)
    return [*line.values("I"), *project_include_dirs(context)]


def _input_report(path: str, context: Context) -> str:
    whole = Input(path, read_bytes(path))
    parsers = [Parser(context, whole.source, part.begin, part.end) for part in whole.split(MARKER)]
    return file_report(path, parsers, context)


def _own_dialects(context: Context) -> list[str]:
    """Those of the first project."""
    projects = Projects.of(context)
    if not projects.roots:
        raise Error("say what to report on: a .td or .py file, a dialect, an input file, or a `--project`")
    return [name for name in projects.dialect_names if (plan := projects.plan(name)) and not plan["is_foreign"]]


def generate(action: str, line: CommandLine) -> str:
    subject = line.input_file()
    is_input = action == "report" and os.path.isfile(subject) and not subject.lower().endswith((".td", ".py"))
    is_project = action == "report" and subject == "-"
    context = Context(allow_unregistered=line.is_on("allow-unregistered-dialect"))
    folders, defines = include_dirs_from(line, context), line.values("D")
    is_file = subject.lower().endswith((".td", ".py"))
    paths = [subject, *line.values("load")] if is_file else line.values("load")
    loaded = [load(path, context, include_dirs=folders, defines=defines) for path in paths]
    if is_input and context.dialect(subject) is None:
        return _input_report(subject, context)
    if is_project:
        return project_report(_own_dialects(context), context)
    dialects = loaded[0] if is_file else [_named(subject, context)]
    environment = Library.of(context).environment()
    patterns = patterns_of(environment)
    if not dialects and not (patterns and action in ("report", "gen-hooks")):
        raise Error(f"'{subject}' defines no dialect")
    if action == "report":
        records = evaluate_ods(subject, folders, defines)[0] if subject.lower().endswith(".td") else None
        return report(environment, dialects, patterns, records)
    if action == "gen-hooks":
        if os.path.isfile(target := line.value("o") or "-") and os.path.getsize(target):
            raise Error(f"'{target}' exists, and may hold hooks that you wrote; write to another file")
        return hook_skeletons(dialects, patterns)
    return dialect_doc(dialects) if action == "gen-dialect-doc" else python_stubs(dialects)
