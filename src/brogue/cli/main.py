"""Finds the subcommand, runs it, and turns errors into messages and an exit status."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes long to import
import atexit
import gc
import os
import sys
from importlib import import_module

from brogue.cli.streams import check_standard_streams
from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.hints import Any, NoReturn
from brogue.support.response_files import expand
from brogue.support.spelling import suggestion
from brogue.support.version import VERSION

# Each is a module of this package, with `main(arguments) -> int`.
COMMANDS = {
    "opt": "read, verify, transform and print MLIR",
    "translate": "convert MLIR to and from other formats",
    "run": "compile MLIR for this CPU, and run it",
    "cc": "compile C or C++ with gcc, and run plugins written in Python inside it",
    "tblgen": "evaluate TableGen files, and report on the dialects in them",
    "reduce": "make a file as small as it can be while a test still finds it interesting",
    "upgrade": "rewrite the .td files of an older MLIR for MLIR 22",
    "lsp": "serve an editor, as a language server for .mlir and .td files",
    "explore": "run passes, and write a web page that shows what each did to the IR",
}
_INTERRUPTED = 130
_BROKEN_PIPE = 141


def report(diagnostics: list[Diagnostic]) -> None:
    """This module imports nothing of the core, since `brogue cc` starts GCC before it needs that."""
    import_module("brogue.cli.terminal").report(diagnostics)


def version() -> str:
    core: Any = import_module("brogue.ir.core")
    return f"brogue {VERSION} ({'uncompiled' if core.__file__.endswith('.py') else 'compiled'} core)"


def _usage() -> str:
    commands = "".join(f"  {name:<11}{summary}\n" for name, summary in COMMANDS.items())
    return f"usage: brogue COMMAND [ARGUMENTS]\n\n{commands}\n`brogue COMMAND --help` says more; so does `--version`."


def main(arguments: list[str]) -> int:
    """The exit status of `brogue ARGUMENTS`."""
    command = arguments[0] if arguments else "--help"
    try:
        if command in ("-h", "-help", "--help"):
            print(_usage())
        elif command in ("-version", "--version"):
            print(version())
        elif command in COMMANDS:
            rest = arguments[1:] if command == "cc" else expand(arguments[1:])  # GCC reads its own
            return int(import_module(f"brogue.cli.{command}").main(rest))
        else:
            raise Error(f"unknown command '{command}'{suggestion(command, COMMANDS)}")
    except Error as error:
        report(error.diagnostics)
        return 1
    return 0


def _flush() -> None:
    try:
        sys.stdout.flush()
    except Error as error:
        report(error.diagnostics)
    sys.stderr.flush()


def run() -> NoReturn:
    """The console script. It skips the collector and the interpreter's teardown, which only free memory."""
    gc.disable()
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # Python's handler would wait for LLVM and for compiled code
    streams = check_standard_streams()
    try:
        status = main(sys.argv[1:])
        _flush()
    except Error:  # standard error itself failed
        status = 1
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _BROKEN_PIPE
    atexit._run_exitfuncs()  # such as writing what was read of some C++ to the cache
    os._exit(status or int(any(stream.has_failed for stream in streams)))
