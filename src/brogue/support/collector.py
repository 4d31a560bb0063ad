"""Python's cycle collector, kept from rescanning a graph that is only growing.

The collector would scan what a large job has made three times, once for each generation, which takes as long as the
job did. So those objects go straight to the oldest generation. Python does not count them toward its next full
collection, so this module does: it starts one before a later job, once they outnumber what the last one left.
"""

from __future__ import annotations

import gc
import sys

_LARGE_JOB = 100_000  # objects
_LEAST_ALLOWANCE = 1_000_000


class _Promoted:
    count = 0
    latest = 0  # those of the last large job, which are likely to be in use and are not counted yet
    allowance = _LEAST_ALLOWANCE


def _promote() -> None:
    made = gc.get_count()[0]
    if made > _LARGE_JOB and gc.get_freeze_count() == 0:  # what the program has frozen must stay so
        gc.freeze()
        gc.unfreeze()
        _Promoted.count += _Promoted.latest
        _Promoted.latest = made


def _collect_if_due() -> None:
    if _Promoted.count > _Promoted.allowance:
        _Promoted.count = _Promoted.latest = 0
        gc.collect()
        _Promoted.allowance = max(_LEAST_ALLOWANCE, sys.getallocatedblocks())


class PausedCollector:
    """Within `with`, the collector is off; left on, it triples the time of parsing.

    Only the one that found it on touches it, so threads that overlap leave it as it was.
    """

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        if self._was_enabled:
            _collect_if_due()
            gc.disable()

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if self._was_enabled:
            _promote()
            gc.enable()
