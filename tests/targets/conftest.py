import ctypes
import gc

import pytest


class Usage(ctypes.Structure):
    """glibc's `mallinfo2`."""

    _fields_ = [
        (name, ctypes.c_size_t)
        for name in "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost".split()
    ]


@pytest.fixture
def allocated_bytes():
    """A function that tells how much of C's heap is in use."""
    usage = ctypes.CFUNCTYPE(Usage)(("mallinfo2", ctypes.CDLL(None)))

    def measure():
        gc.collect()
        now = usage()
        return now.uordblks + now.hblkhd

    return measure
