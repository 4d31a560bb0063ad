"""Takes the processes that the command started along with it, when a signal ends it.

Passing the signal on is not enough, since gcc leaves cc1 running. A process group of their own would cut them off from
the terminal. So all are found and stopped, and then get the signal at once: none lives to report the death of another.
"""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes long to import
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from brogue.support.hints import Final

_ENDING: Final = (_signal.SIGINT, _signal.SIGTERM, _signal.SIGHUP)
_GRACE: Final = 1.0  # seconds in which gcc may delete its temporary files
_PR_SET_CHILD_SUBREAPER: Final = 36


class _Signalled(BaseException):
    pass


def _children_of(parents: set[int]) -> set[int]:
    children = set()
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb") as status:
            if int(status.read().rpartition(b")")[2].split()[1]) in parents:
                children.add(int(name))
    return children


def _send(processes: Iterable[int], number: int) -> None:
    for process in processes:
        with suppress(OSError):
            os.kill(process, number)


def _signal_all(number: int) -> None:
    found: set[int] = set()
    while new := _children_of(found | {os.getpid()}) - found:
        _send(new, _signal.SIGSTOP)
        found |= new
    _send(found, number)
    _send(found, _signal.SIGCONT)


def _have_ended() -> bool:
    deadline = time.monotonic() + _GRACE
    try:
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(0.005)
    except ChildProcessError:
        return True
    return False


def _end_all() -> None:
    import_module("ctypes").CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that orphans can be waited for
    for number in (_signal.SIGTERM, _signal.SIGKILL):
        _signal_all(number)
        if _have_ended():
            return


@contextmanager
def ending_together() -> Iterator[None]:
    """A signal ends the descendants, unwinds the body, and then does what it would have done."""
    before = {number: handler for number in _ENDING if (handler := _signal.getsignal(number)) != _signal.SIG_IGN}
    caught: list[int] = []

    def handle(number: int, frame: object) -> None:
        if not caught:
            caught.append(number)
            _end_all()
            raise _Signalled

    def restore() -> None:
        while before:
            _signal.signal(*before.popitem())

    os.register_at_fork(after_in_child=restore)
    try:
        for number in before:
            _signal.signal(number, handle)
        yield
    finally:
        restore()
        if caught:
            _signal.raise_signal(caught[0])
