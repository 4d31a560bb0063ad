"""Runs GCC, and beside it a child that runs the plugins. Their parent stays apart, to report whichever dies.

A late edit may falsify what GCC has concluded about a function, and has already used in its callers. That cannot be
undone, so the command then runs once more, with GCC drawing no such conclusions.
"""

from __future__ import annotations

import atexit
import gc
import os
import sys
from _io import _IOBase
from _signal import SIGKILL, SIGPIPE, SIGXFSZ, strsignal  # type: ignore[import-not-found]  # `signal` is slow
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from importlib import import_module
from itertools import compress

from brogue.frontends.gcc.hooks import Job, StartAgain
from brogue.frontends.gcc.toolchain import bridge_for, spawn
from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.hints import Final, NoReturn

# How the child exits. A plugin that calls `os._exit` is unlikely to choose these.
_SERVED: Final = 113
_REPORTED: Final = 114
_AGAIN: Final = 115

_NO_CONCLUSIONS: Final = (
    *(f"-fno-ipa-{name}" for name in ("pure-const", "modref", "reference", "reference-addressable", "pta")),
    *(f"-fno-ipa-{name}" for name in ("cp", "bit-cp", "vrp", "sra", "icf")),
    "-fkeep-static-functions",
    "-fno-toplevel-reorder",  # which keeps static variables
)


def _finish_plugins() -> list[Diagnostic]:
    """What the interpreter's teardown, which the child skips, would do for a plugin. Returns the writes that failed."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()  # this also ends the workers of `concurrent.futures`
    atexit._run_exitfuncs()
    failures: dict[str, None] = {}  # a file is met once for each of its layers
    everything = [*gc.get_objects(), sys.stderr, sys.stdout]
    for each in compress(everything, map(_IOBase.__subclasscheck__, map(type, everything))):
        try:
            each.flush()
        except (ValueError, BrokenPipeError):  # it is closed, or its reader has gone
            pass
        except OSError as error:
            failures[f"cannot write to '{getattr(each, 'name', 'a file')}': {error.strerror}"] = None
        except Error as error:
            failures[error.message] = None
    return [Diagnostic("error", message) for message in failures]


def _serve(job: Job, from_gcc: int, to_gcc: int, report: Callable[[list[Diagnostic]], None]) -> NoReturn:
    status = _REPORTED
    try:
        nothing = os.open(os.devnull, os.O_RDONLY)
        os.dup2(nothing, 0)  # the source may be there
        # GCC would wait for a dead plugin for as long as a process that it forked had the pipes.
        os.register_at_fork(after_in_child=lambda: [os.dup2(nothing, each) for each in (from_gcc, to_gcc)])
        import_module("brogue.frontends.gcc.session").serve(job, from_gcc, to_gcc)
        status = _SERVED
    except StartAgain as reason:
        try:
            report([Diagnostic("note", f"{reason}, so the compile starts again without such assumptions")])
            sys.stderr.flush()
            sys.stdout.flush()
        finally:
            os._exit(_AGAIN)  # the plugins have not finished, so nothing of theirs may run at exit
    except Error as error:
        report(error.diagnostics)
    except (KeyboardInterrupt, BrokenPipeError):
        pass
    except BaseException:
        import_module("traceback").print_exc()
    finally:
        try:
            if failures := _finish_plugins():
                status = _REPORTED
                report(failures)
        finally:
            os._exit(status)


def _ending(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status} ({strsignal(-status)})"


def _wait(child: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def _start(command: Sequence[str]) -> int:
    return spawn(command, setsigdef=(SIGPIPE, SIGXFSZ))  # Python ignores these


def _start_with_bridge(command: Sequence[str], bridge: str, reads: int, writes: int) -> int:
    """GCC takes the two ends of the pipes."""
    name = os.path.splitext(os.path.basename(bridge))[0]  # what GCC calls the plugin
    for end in (reads, writes):
        os.set_inheritable(end, True)
    compiler = _start([command[0], f"-fplugin={bridge}", f"-fplugin-arg-{name}-pipes={reads},{writes}", *command[1:]])
    os.close(reads)
    os.close(writes)
    return compiler


def _compiler_status(command: Sequence[str], status: int) -> int:
    if status < 0:
        raise Error(f"'{command[0]}' {_ending(status)}")
    return status


def _is_stream(argument: str) -> bool:
    return argument in ("-", "/dev/stdin", "/dev/stdout") or import_module("pathlib").Path(argument).is_fifo()


def compile_with(job: Job, command: Sequence[str], report: Callable[[list[Diagnostic]], None]) -> int:
    """The exit status of a compile."""
    if not job.plugins and job.dump is None:
        return _compiler_status(command, _wait(_start(command)))
    with ExitStack() as cleanup:
        (from_gcc, gcc_writes), (gcc_reads, to_gcc) = os.pipe(), os.pipe()
        server = os.fork()  # first, since its imports take longer than GCC needs to reach its first pass
        for unused in (from_gcc, to_gcc) if server else (gcc_reads, gcc_writes):
            os.close(unused)
        if server == 0:
            _serve(job, from_gcc, to_gcc, report)
        try:
            compiler = _start_with_bridge(command, bridge_for(command[0], cleanup), gcc_reads, gcc_writes)
        except Error:
            os.kill(server, SIGKILL)
            _wait(server)
            raise
        status, served = _wait(compiler), _wait(server)
    if served == _AGAIN:
        if any(_is_stream(argument) for argument in command if argument == "-" or not argument.startswith("-")):
            raise Error("the compile cannot start again, since it reads or writes a pipe; give it files")
        job.is_cautious = True
        return compile_with(job, [*command, *_NO_CONCLUSIONS], report)
    if served not in (_SERVED, _REPORTED):
        raise Error(f"the plugin {', '.join(map(repr, job.plugins))} {_ending(served)} before GCC had finished")
    return _compiler_status(command, status) or int(served == _REPORTED)
