"""`brogue cc`: gcc or g++, with plugins that are written in Python."""

from __future__ import annotations

import os

from brogue.cli.descendants import ending_together
from brogue.cli.flags import CommandLine, Flag
from brogue.cli.main import report
from brogue.frontends.gcc.driver import compile_with
from brogue.frontends.gcc.hooks import Job
from brogue.frontends.gcc.languages import default_command
from brogue.support.diagnostics import Error
from brogue.support.response_files import expand
from brogue.support.source import read_bytes

FLAGS = {
    "Flags": [
        Flag("plugin", "run the hooks of this file inside GCC; repeatable", "FILE.py"),
        Flag("plugin-arg", "an argument for the plugins; repeatable", "NAME=VALUE"),
        Flag("dump", "write the IR here; in a folder, one file for each source", "PATH"),
        Flag("dump-after", "the pass after which the IR is taken (ssa)", "PASS"),
        Flag("dump-before", "take it before this pass instead", "PASS"),
        Flag("compiler", "the GCC to run (gcc, or g++ for C++ sources and objects)", "PROGRAM"),
        Flag("help"),
    ]
}
_OWN = {f"--{flag.name}" for flag in FLAGS["Flags"]}


def _split(arguments: list[str]) -> tuple[list[str], list[str]]:
    """brogue's arguments and GCC's: they meet at `--`, or else at the first one that is not brogue's."""
    at = 0
    while at < len(arguments) and arguments[at].partition("=")[0] in _OWN:
        at += 1 if "=" in arguments[at] or arguments[at] == "--help" else 2
    if "--" in arguments[at:]:
        at = arguments.index("--", at)
        return arguments[:at], arguments[at + 1 :]
    return arguments[:at], arguments[at:]


def _plugin_arguments(line: CommandLine) -> dict[str, str]:
    """A NAME alone is a switch that is on."""
    parts = [each.partition("=") for each in line.values("plugin-arg")]
    if parts and not line.values("plugin"):
        raise Error("'--plugin-arg' goes with '--plugin'")
    return {name: value if equals else "true" for name, equals, value in parts}


def _job(line: CommandLine) -> Job:
    for path in line.values("plugin"):
        if not path.endswith(".py"):
            raise Error(f"a plugin is a .py file, not '{path}'")
        read_bytes(path)  # a command that compiles nothing never loads it
    dump, after, before = line.value("dump"), line.value("dump-after"), line.value("dump-before")
    if (after and before) or ((after or before) and dump is None):
        raise Error("'--dump-after' or '--dump-before' goes with '--dump', and not both")
    if dump is not None and dump.endswith("/") and not os.path.isdir(dump):
        raise Error(f"there is no folder '{dump}'")
    return Job(line.values("plugin"), _plugin_arguments(line), dump, (before or after or "ssa", not before))


def main(arguments: list[str]) -> int:
    own, theirs = _split(arguments)
    line = CommandLine(FLAGS, expand(own))
    if line.is_on("help") or not arguments:
        print(line.help("usage: brogue cc [FLAGS] -- GCC'S ARGUMENTS"))
        return 0
    line.reject_others()
    if line.files:
        raise Error(f"'{line.files[0]}' stands before `--`; GCC's arguments go after it")
    compiler = line.value("compiler")
    job, command = _job(line), [compiler, *theirs] if compiler else default_command(theirs)
    with ending_together():
        return compile_with(job, command, report)
