"""Python's cycle collector, kept from rescanning a graph that is only growing."""

from __future__ import annotations

import gc


class PausedCollector:
    """Within `with`, the collector is off; left on, it triples the time of parsing."""

    def __init__(self) -> None:
        self._was_enabled = gc.isenabled()

    def __enter__(self) -> None:
        gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            gc.enable()
