"""The printing and timing functions that programs for `mlir-runner` declare, for when no library has them.

They print through C's buffer, so that their text stays in order with that of `vector.print`.
"""

from __future__ import annotations

import ctypes
import math
import re
import struct
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final

from brogue.targets.cpu.machine import process

_WORD: Final = 8
# How `struct` reads an element, by the end of the function's name. A `BF16` is the upper half of a float.
_ELEMENTS: Final = {
    **{"I8": "c", "I16": "h", "I32": "i", "I64": "q", "Ind": "Q"},
    **{"F16": "e", "BF16": "2s", "F32": "f", "F64": "d", "C32": "ff", "C64": "dd"},
}
_PRINT_MEMREF: Final = re.compile(rf"(_mlir_ciface_)?printMemref(Shape|(\d)d)?({'|'.join(_ELEMENTS)})")


def _write(text: str) -> None:
    process().printf(b"%s", text.encode("latin-1"))


def _number(value: float) -> str:
    if isinstance(value, int):
        return str(value)
    return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else f"{value:g}"


def _words(address: int, count: int) -> Sequence[int]:
    return struct.unpack(f"={count}q", ctypes.string_at(address, count * _WORD))


def _element(kind: str, address: int) -> str:
    data = ctypes.string_at(address, struct.calcsize(_ELEMENTS[kind]))
    if kind == "I8":
        return data.decode("latin-1")
    parts = struct.unpack("<f", b"\0\0" + data) if kind == "BF16" else struct.unpack(_ELEMENTS[kind], data)
    return _number(parts[0]) if len(parts) == 1 else f"({_number(parts[0])},{_number(parts[1])})"


def _print_memref(kind: str, title: str, has_data: bool, rank: int, descriptor: int) -> None:
    _, base, offset, *numbers = _words(descriptor, 3 + 2 * rank)
    sizes, strides, width = numbers[:rank], numbers[rank:], struct.calcsize(_ELEMENTS[kind])

    def rows(axis: int, start: int) -> str:
        if axis == rank:
            return _element(kind, base + start * width)
        gap = "," + " " * (rank + 1) if axis == rank - 1 else ", \n" + " " * (axis + 1)
        return f"[{gap.join(rows(axis + 1, start + at * strides[axis]) for at in range(sizes[axis]))}]"

    _write(f"{title} base@ = {base:#x} rank = {rank} offset = {offset} sizes = {sizes} strides = {strides}")
    if has_data:
        _write(f" data = \n{rows(0, offset) if rank else f'[{rows(0, offset)}]'}")
    _write("\n")


def _print_flops(flops: float) -> None:
    print(f"{flops / 1e9:f} GFLOPS", file=sys.stderr)


# Each function, with the type of its result and those of its parameters.
_SIMPLE: Final[dict[str, tuple[Any, ...]]] = {
    "printF32": (lambda value: _write(_number(value)), None, ctypes.c_float),
    "printF64": (lambda value: _write(_number(value)), None, ctypes.c_double),
    "printI64": (lambda value: _write(str(value)), None, ctypes.c_int64),
    "printU64": (lambda value: _write(str(value)), None, ctypes.c_uint64),
    "printString": (lambda text: _write(text.decode("latin-1")), None, ctypes.c_char_p),
    "printOpen": (lambda: _write("( "), None),
    "printClose": (lambda: _write(" )"), None),
    "printComma": (lambda: _write(", "), None),
    "printNewline": (lambda: _write("\n"), None),
    "printFlops": (_print_flops, None, ctypes.c_double),
    "rtclock": (time.time, ctypes.c_double),
    "_mlir_ciface_nanoTime": (time.time_ns, ctypes.c_int64),
}


def find(name: str) -> Any:
    """A ctypes function, or None if `name` is not one of these."""
    if name in _SIMPLE:
        function, *types = _SIMPLE[name]
        return ctypes.CFUNCTYPE(*types)(function)
    found = _PRINT_MEMREF.fullmatch(name)
    if found is None:
        return None
    takes_address, variant, rank, kind = found.groups()
    show: Callable[[int, int], None] = partial(
        _print_memref, kind, "Memref" if rank else "Unranked Memref", variant != "Shape"
    )
    if not takes_address:
        return None if rank else ctypes.CFUNCTYPE(None, ctypes.c_int64, ctypes.c_void_p)(show)
    with_address = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    return with_address(partial(show, int(rank)) if rank else lambda address: show(*_words(address, 2)))
