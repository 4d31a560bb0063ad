"""Writing results so that a failure never damages what was there."""

from __future__ import annotations

import os
import stat
import sys

from brogue.support.diagnostics import Error


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def write_output(path: str, data: bytes) -> None:
    """Write to standard output for `-`; otherwise replace the file whole, or not at all."""
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:  # /dev/null and pipes must not be renamed over
                device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except OSError as error:
        raise Error(f"cannot open output file '{path}': {error.strerror}") from None


def _replace(path: str, data: bytes) -> None:
    scratch = os.path.join(os.path.dirname(path), f".brogue-{os.urandom(8).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            file.write(data)
        if os.path.exists(path):
            os.chmod(scratch, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(scratch, path)
    finally:
        if os.path.exists(scratch):
            os.unlink(scratch)
