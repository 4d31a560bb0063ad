"""How much stack the running thread has."""

from __future__ import annotations

import os
import sys
from _thread import get_native_id

from brogue.support.hints import Final

_USUAL: Final = 8 << 20


def stack_size() -> int:
    """In bytes. Python has no call for it."""
    if sys.platform == "win32":
        return 2 << 20  # what python.exe gives each thread
    if sys.platform == "linux" and get_native_id() == os.getpid():
        import resource

        limit = resource.getrlimit(resource.RLIMIT_STACK)[0]
        return _USUAL if limit == resource.RLIM_INFINITY else limit
    return _pthread_stack_size()


def _pthread_stack_size() -> int:
    import ctypes

    library = ctypes.CDLL(None)
    library.pthread_self.restype = ctypes.c_void_p
    thread = ctypes.c_void_p(library.pthread_self())
    if sys.platform == "darwin":
        return int(library.pthread_get_stacksize_np(thread))
    attributes, size = (ctypes.c_long * 32)(), ctypes.c_size_t()
    library.pthread_getattr_np(thread, attributes)
    library.pthread_attr_getstacksize(attributes, ctypes.byref(size))
    library.pthread_attr_destroy(attributes)
    return size.value
