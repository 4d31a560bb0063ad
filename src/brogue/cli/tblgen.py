"""`brogue tblgen`: evaluate a TableGen file, or write something about a dialect."""

from __future__ import annotations

import os
from importlib import import_module

from brogue.cli.flags import CommandLine, Flag
from brogue.cli.terminal import report
from brogue.support.diagnostics import Error
from brogue.support.output import encode, write_output
from brogue.tablegen import evaluate, with_later_errors
from brogue.tablegen.json_dump import dump_json

_ACTIONS = [
    Flag("report", "what is checked and what is missing: of a dialect, an input file, or else the project"),
    Flag("gen-hooks", "a hooks file, with a skeleton for all that is left to C++"),
    Flag("gen-dialect-doc", "a reference, in Markdown"),
    Flag("gen-python-stubs", "a .pyi file, for editors and type checkers"),
    Flag("dump-json", "every record, in llvm-tblgen's JSON form"),
]
FLAGS = {
    "What to write": _ACTIONS,
    "Input and output": [
        Flag("o", "write here, not to standard output", "FILE"),
        Flag("I", "look for included .td files here; repeatable", "FOLDER"),
        Flag("D", "define a macro for the .td files; repeatable", "NAME"),
        Flag("load", "take hooks or more definitions from a .py or .td file; repeatable", "FILE"),
        Flag("project", "load dialects on first use from this checkout; repeatable, and the earlier wins", "FOLDER"),
        Flag("upstream", "the same as `--project`, for LLVM's include folder", "FOLDER"),
        Flag("allow-unregistered-dialect", "accept unknown dialects in an input file"),
        Flag("help"),
        Flag("h"),
    ],
}
_PRELUDE = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "ods", "prelude")


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    line.reject_others()
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue tblgen [FLAGS] FILE.td | FILE.py | DIALECT | FILE.mlir"))
        return 0
    actions = [flag.name for flag in _ACTIONS if line.is_on(flag.name)]
    if len(actions) != 1:
        raise Error(f"say what to write, with one of {', '.join(flag.usage() for flag in _ACTIONS)}")
    if actions == ["dump-json"]:
        folders = line.values("I")
        if line.values("project") or line.values("upstream"):
            folders = import_module("brogue.cli.generating").include_dirs_from(line)
        request = line.input_file(), folders, line.values("D"), [_PRELUDE]
        try:
            records = evaluate(*request)
        except Error as error:
            raise with_later_errors(error, *request) from None
        report(records.dumps)
        text = dump_json(records)
    else:  # only these need the IR
        text = import_module("brogue.cli.generating").generate(actions[0], line)
    write_output(line.value("o") or "-", encode(text))
    return 0
