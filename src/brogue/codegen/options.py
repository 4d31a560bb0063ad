"""What the tensor compiler shares with those that run it."""

from __future__ import annotations

from typing import Final, NamedTuple

BORROWS: Final = "codegen.borrows"
"""Marks a call that only reads and writes the buffers that it is given, and keeps none."""
PACKED: Final = "codegen.packed"
"""Marks the global that holds the constants of a program."""
ARENA: Final = "codegen.arena"
"""Marks a global that holds the arena of a program."""


class Machine(NamedTuple):
    """What the kernels are shaped for. The code is right on any CPU."""

    lanes: int = 8  # of f32 in a vector register
    registers: int = 16
    threads: int = 1
