"""What compiled host code, its kernels and the runtime agree on. Stored objects rely on it, so it must not change.

The host calls `LAUNCH` with the address of a `Kernel`, as JSON that ends in a zero byte, and that of the *words* of
the launch, which are `i64`s. They start with a header. Then each scalar has a word for its bits, and a vector one for
each lane. A memref has its aligned pointer, two words for the runtime, its offset, its sizes and its strides.

The kernel sees the same words, in the buffer at the binding `WORDS`. In the place of a memref's pointer and the two
words after it, the runtime has put the lowest position that the memref reaches, the number of positions from there to
the highest, and where the lowest lies in the memref's own buffer.

The buffer at `REPORT` has `i32`s: the number of the first fault that a thread met, the number of words that threads
wanted to print, and those words. Each `gpu.printf` writes its number, and two words for each of its arguments.
"""

from __future__ import annotations

import json
from typing import Any, Final, NamedTuple

from brogue.ir.core import Operation, position_of

LAUNCH: Final = "__brogue_vulkan_launch"
"""`void (i64 kernel, i64 words)`"""
READ_ONLY: Final = "gpu.read_only"
"""On the op that takes the address of a memref which the kernel does not write to."""

# The header: three words each, but for the last. A grid that is too large runs in parts, from each part's first block.
GRID, BLOCK, FIRST_BLOCK, SHARED_BYTES, HEADER = 0, 3, 6, 9, 10
# The words of a memref.
LOWEST, COUNT, START, OFFSET, SIZES = range(5)
# The bindings. The memrefs follow, in order.
WORDS, REPORT, FIRST_MEMREF = range(3)
# The report.
FAULT, PRINTED, FIRST_PRINTED = range(3)
NO_FAULT: Final = 0xFFFFFFFF

Place = list[Any] | None
"""The arguments of a `Position`."""


def place_of(op: Operation) -> Place:
    position = position_of(op)
    return None if position is None else [position.file, position.line, position.column, position.excerpt]


class Memref(NamedTuple):
    word: int  # its first
    rank: int
    dtype: str  # of the elements as the device stores them
    is_written: bool


class Kernel(NamedTuple):
    name: str
    place: Place  # of the launch
    code: str  # the text of a spirv.module
    word_count: int
    block_size: list[int] | None  # if it was compiled for one
    memrefs: list[Memref]
    faults: list[tuple[str, Place]]
    prints: list[tuple[str, list[int]]]  # a format, and the width of each argument; 0 for a float, which comes as `f64`

    def encode(self) -> bytes:
        return json.dumps(self._asdict()).encode() + b"\0"

    @staticmethod
    def decode(text: bytes) -> Kernel:
        fields = json.loads(text)
        return Kernel(**fields | {"memrefs": [Memref(*each) for each in fields["memrefs"]]})
