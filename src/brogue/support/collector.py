"""Python's cycle collector, kept from rescanning a graph that is only growing."""

from __future__ import annotations

import gc


class PausedCollector:
    """Within `with`, the collector is off; left on, it triples the time of parsing.

    Only the one that found it on touches it, so threads that overlap leave it as it was.
    """

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        if self._was_enabled:
            gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()
