"""`--strip-debuginfo`: forgets where the ops came from.

One walk gives the unknown location to each op and each block argument, the root included. Nothing else changes, so a
location that is held in an attribute stays.
"""

from __future__ import annotations

from collections.abc import Callable

from brogue.ir.core import Operation
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.passes.registry import define_pass


def map_locations(root: Operation, change: Callable[[Location], Location]) -> None:
    """Change the location of an op, and of each op and block argument inside it."""
    for op in root.walk():
        op.set_location(change(op.location))
        for region in op.regions:
            for block in region:
                for argument in block.arguments:
                    argument.set_location(change(argument.location))


@define_pass("strip-debuginfo", title="StripDebugInfo")
def strip_debuginfo(op: Operation) -> None:
    """Make every location unknown."""
    map_locations(op, lambda location: UNKNOWN_LOCATION)
