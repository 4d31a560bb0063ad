"""The standard streams of the command."""

from __future__ import annotations

import io
import os
import sys

from brogue.support.output import Stream


def check_standard_streams() -> list[Stream]:
    """Put streams that lose nothing in the place of standard output and error, and return them."""
    # The next file to be opened would take the place of one that the caller closed. Results must not vanish there.
    for name, mode, flags in (("stdin", "r", os.O_RDONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, flags)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, open(descriptor, mode, closefd=False))
    streams = []
    for name, title in (("stdout", "standard output"), ("stderr", "standard error")):
        old = getattr(sys, name)
        stream = Stream(old.fileno(), title)
        buffer = stream if old.write_through else io.BufferedWriter(stream)
        options = {"line_buffering": old.line_buffering, "write_through": old.write_through}
        setattr(sys, name, io.TextIOWrapper(buffer, old.encoding, old.errors, **options))
        streams.append(stream)
    return streams
