"""Runs the user's test on candidates."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple, Protocol

from brogue.ir.core import Operation
from brogue.support.diagnostics import Error
from brogue.support.output import write_output

_LEAST_TIMEOUT = 10.0  # seconds
_PATIENCE = 10  # times as long as the test took on the input
_SHOWN_BYTES = 2000


class Candidate(NamedTuple):
    module: Operation
    text: str


class Judge(Protocol):
    jobs: int  # how many candidates it likes to be given at once

    def require_interesting(self, original: Candidate) -> None: ...

    def first_interesting(self, candidates: Sequence[Candidate]) -> int | None: ...


class FunctionJudge:
    jobs = 1

    def __init__(self, test: Callable[[Operation], object]) -> None:
        self._test = test

    def require_interesting(self, original: Candidate) -> None:
        if self.first_interesting([original]) is None:
            raise Error("the test does not find the input interesting")

    def first_interesting(self, candidates: Sequence[Candidate]) -> int | None:
        # The test gets a copy, since it may well run passes on it.
        return next((at for at, each in enumerate(candidates) if self._test(each.module.clone())), None)


class CommandJudge:
    """A command that runs out of time has not found its file interesting."""

    def __init__(self, command: Sequence[str], jobs: int, timeout: float | None) -> None:
        if not command or jobs < 1 or (timeout is not None and not 0 < timeout < float("inf")):
            raise Error("reducing needs a command, at least one job, and a timeout above zero")
        self.jobs = jobs
        self._command = list(command)
        self._timeout = timeout

    def require_interesting(self, original: Candidate) -> None:
        start = time.monotonic()
        with tempfile.TemporaryFile() as log:
            with self._started(original, log.fileno()) as process:
                status = self._status(process, start)
            log.seek(max(0, log.seek(0, os.SEEK_END) - _SHOWN_BYTES))
            said = log.read().decode("utf-8", "replace").rstrip()
        if status != 0:
            outcome = "ran out of time" if status is None else f"exited with {status}"
            error = Error(
                f"the input is not interesting: `{shlex.join(self._command)} FILE` {outcome}, and must give 0"
            )
            raise error.note(f"it printed:\n{said}") if said else error
        if self._timeout is None:
            self._timeout = max(_LEAST_TIMEOUT, _PATIENCE * (time.monotonic() - start))

    def first_interesting(self, candidates: Sequence[Candidate]) -> int | None:
        """The first in the list, not the first to finish, so that the result does not depend on the machine."""
        with ExitStack() as running:
            processes = [running.enter_context(self._started(each, subprocess.DEVNULL)) for each in candidates]
            start = time.monotonic()
            return next((at for at, process in enumerate(processes) if self._status(process, start) == 0), None)

    def _status(self, process: subprocess.Popen[bytes], start: float) -> int | None:
        try:
            return process.wait(None if self._timeout is None else start + self._timeout - time.monotonic())
        except subprocess.TimeoutExpired:
            return None

    @contextmanager
    def _started(self, candidate: Candidate, output: int) -> Iterator[subprocess.Popen[bytes]]:
        with tempfile.TemporaryDirectory(prefix="brogue-reduce-", ignore_cleanup_errors=True) as folder:
            path = os.path.join(folder, "candidate.mlir")
            write_output(path, candidate.text)
            try:
                process = subprocess.Popen(
                    [*self._command, path], stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
                )
            except OSError as error:
                raise Error(f"cannot run the test '{self._command[0]}': {error.strerror}") from None
            try:
                yield process
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)  # and whatever it has started
                process.wait()
