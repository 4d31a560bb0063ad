"""Schedules: functions that change how an op is computed, and not what it computes.

Each checks that the change is legal, with `legality` and `reductions`, and makes it inside an `editing.Edit`, which
takes back the new ops if it fails. `tiling` and `fusing` know ops only through the interface `Tileable`, which
`tileable_ops` attaches to the built-in ones. The other functions need the maps and the payload of a structured op.
"""

from brogue.dialects.scf.unrolling import Unrolled
from brogue.schedule.fusing import fuse
from brogue.schedule.interchanging import interchange
from brogue.schedule.packing import Packed, pack
from brogue.schedule.padding import Padded, pad
from brogue.schedule.slices import part_of
from brogue.schedule.tiling import Tiled, tile
from brogue.schedule.unrolling import unroll
from brogue.schedule.vectorizing import Vectorized, vectorize

__all__ = [
    "Packed",
    "Padded",
    "Tiled",
    "Unrolled",
    "Vectorized",
    "fuse",
    "interchange",
    "pack",
    "pad",
    "part_of",
    "tile",
    "unroll",
    "vectorize",
]
