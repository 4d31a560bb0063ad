"""`brogue reduce`: make a file as small as it can be while a command still finds it interesting."""

from __future__ import annotations

import gc
import os
import shlex
import sys
import time

from brogue.cli import inputs
from brogue.cli.descendants import ending_together
from brogue.cli.flags import CommandLine, Flag
from brogue.support.diagnostics import Error
from brogue.support.output import write_output
from brogue.support.progress import QUIET_SECONDS
from brogue.support.source import STDIN_NAME, read_bytes
from brogue.tools.reducer.judges import CommandJudge
from brogue.tools.reducer.search import Search

FLAGS = {
    "Reducing": [
        Flag("test", "gets a file's path as its last argument, and exits with 0 if that is interesting", "COMMAND"),
        Flag("o", "keep the smallest result so far here; without it, the last goes to standard output", "FILE"),
        Flag("jobs", "how many tests run at once (one for each processor)", "N"),
        Flag("timeout", "a test that takes longer has failed (ten times the first run, and at least 10)", "SECONDS"),
        Flag("help"),
        Flag("h"),
    ],
    "Dialects": inputs.DIALECT_FLAGS,
    "Printing the candidates": [
        each for each in inputs.PRINT_FLAGS if not {"elide", "pretty"} & {*each.name.split("-")}
    ],
}


def _judge_from(line: CommandLine) -> CommandJudge:
    try:
        command = shlex.split(line.value("test") or "")
        timeout = float(given) if (given := line.value("timeout")) is not None else None
    except ValueError as error:
        raise Error(f"cannot read '--test' or '--timeout': {error}") from None
    if not command:
        raise Error("give the command that says whether a file is interesting: --test COMMAND")
    return CommandJudge(command, line.integer("jobs", os.cpu_count() or 1), timeout)


def _show(search: Search, doing: str) -> None:
    print(f"brogue: {search.size.ops} ops after {search.tests} tests; {doing}", file=sys.stderr, flush=True)


def main(arguments: list[str]) -> int:
    line = CommandLine(FLAGS, arguments)
    if line.is_on("help") or line.is_on("h"):
        print(line.help("usage: brogue reduce FILE --test COMMAND [-o OUT] [FLAGS]"))
        return 0
    line.reject_others()
    judge, context = _judge_from(line), inputs.context_from(line)
    path, target = line.input_file(), line.value("o") or "-"
    module = inputs.Input(STDIN_NAME if path == "-" else path, read_bytes(path)).read_mlir(line, context)
    is_rewritable = (
        target != "-" and not os.path.islink(target) and (os.path.isfile(target) or not os.path.exists(target))
    )
    gc.enable()  # each candidate is a copy of the IR
    with ending_together():
        search = Search(module, judge, context, inputs.print_options_from(line))
        _show(search, "the input is interesting")
        shown, written = time.monotonic(), None
        try:
            for best in search.run():
                if is_rewritable and best is not written:
                    write_output(target, best.text)
                    written = best
                if time.monotonic() - shown > QUIET_SECONDS:
                    _show(search, search.step_name)
                    shown = time.monotonic()
        finally:
            write_output(target, search.best.text)
    _show(search, "done")
    return 0
