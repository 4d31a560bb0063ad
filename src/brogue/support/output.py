"""Writing results so that a failure is always reported, and never damages what was there."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` takes long to import
import errno
import io
import os
import stat
import sys
from collections.abc import Iterable
from importlib import import_module

from brogue.support.diagnostics import Error
from brogue.support.hints import Any, BinaryIO

_STANDARD_DEVICES = {"/dev/stdout": "1", "/dev/stderr": "2"}


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class Stream(io.RawIOBase):
    """A descriptor that takes all of each write, or raises. Python's own may take a part, and say so only by a count.

    After a failure it drops what comes, so that the failure is reported once.
    """

    def __init__(self, descriptor: int, name: str) -> None:
        self._descriptor = descriptor
        self.name = name
        self.has_failed = False

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        while rest and not self.has_failed:
            try:
                rest = rest[os.write(self._descriptor, rest) :]
            except BlockingIOError:
                import_module("select").select([], [self._descriptor], [])
            except BrokenPipeError:
                raise
            except OSError as error:
                self.has_failed = True
                raise Error(f"cannot write to {self.name}: {error.strerror}") from None
        return len(whole)


def write_output(path: str, *chunks: str | bytes) -> None:
    """Write to standard output for `-`; otherwise replace the file whole, or not at all."""
    if path == "-":
        sys.stdout.flush()
        _write(sys.stdout.buffer, chunks)
        sys.stdout.buffer.flush()
        return
    name = f"'{path}'"
    descriptor = _STANDARD_DEVICES.get(path) or path.removeprefix("/dev/fd/").removeprefix("/proc/self/fd/")
    try:
        if descriptor != path and os.path.exists(path):  # it may lead to a file that others append to
            _write(Stream(int(descriptor), name), chunks)
        elif path.endswith("/") or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "wb") as device:  # /dev/null and pipes must not be renamed over
                _write(Stream(device.fileno(), name), chunks)
        else:
            _replace_uninterrupted(os.path.realpath(path), name, chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot open output file {name}: {error.strerror}") from None


def _write(stream: BinaryIO | Stream, chunks: Iterable[str | bytes]) -> None:
    for chunk in chunks:
        stream.write(encode(chunk) if isinstance(chunk, str) else chunk)


def _replace_uninterrupted(path: str, name: str, chunks: Iterable[str | bytes]) -> None:
    """Holds back the signals that end a command, so that none leaves a scratch file."""
    if sys.platform == "win32":
        _replace(path, name, chunks)
        return
    before = _signal.pthread_sigmask(_signal.SIG_BLOCK, [_signal.SIGINT, _signal.SIGTERM, _signal.SIGHUP])
    try:
        _replace(path, name, chunks)
    finally:
        _signal.pthread_sigmask(_signal.SIG_SETMASK, before)


def _replace(path: str, name: str, chunks: Iterable[str | bytes]) -> None:
    is_there = os.path.exists(path)
    if is_there and not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    scratch = os.path.join(os.path.dirname(path), f".brogue-{os.urandom(8).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            if is_there:
                os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
            _write(Stream(file.fileno(), name), chunks)
        os.replace(scratch, path)
    finally:
        if os.path.exists(scratch):
            os.unlink(scratch)
