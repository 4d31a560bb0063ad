"""Python functions that check their arguments, pack them into words, and call compiled code without the GIL."""

from __future__ import annotations

import ctypes
import operator
import struct
import sys
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, Final, NamedTuple

from brogue.targets.cpu.machine import require
from brogue.targets.cpu.runtime import runtime


class Entry(NamedTuple):
    call: Callable[[bytes, Any], int | None]
    """Takes the words of the arguments and of the results, and gives the cause of its failure, if it fails."""
    head: bytes
    """What must come before the arguments."""


_ENTRY: Final = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p)
_WORD: Final = 8
# How `struct` reads and writes a scalar in a word.
_FORMATS: Final = {
    "bool": "?7x",
    "float16": "e6x",
    "float32": "f4x",
    "float64": "d",
    "complex64": "f4xf4x",
    "complex128": "dd",
    **{f"int{8 * size}": f"{code}{_WORD - size}x" for size, code in ((1, "b"), (2, "h"), (4, "i"), (8, "q"))},
    **{f"uint{8 * size}": f"{code}{_WORD - size}x" for size, code in ((1, "B"), (2, "H"), (4, "I"), (8, "Q"))},
}


def _scalar_packer(label: str, described: dict[str, Any]) -> Callable[[Any], bytes]:
    dtype, type = described["dtype"], described["type"]
    pack = struct.Struct("=" + _FORMATS[dtype]).pack
    if dtype == "bool":

        def pack_flag(value: Any) -> bytes:
            if getattr(value, "shape", ()) != () or value not in (0, 1):
                raise TypeError(f"{label} must be a bool for '{type}', not {value!r}")
            return pack(value)

        return pack_flag

    is_complex = dtype.startswith("complex")

    def pack_number(value: Any) -> bytes:
        try:
            return pack(value.real, value.imag) if is_complex else pack(value)
        except (struct.error, OverflowError, TypeError, AttributeError):
            is_float = is_complex or dtype.startswith("float")
            is_number = hasattr(value, "__float__" if is_float else "__index__")
            if not (is_number or (is_complex and isinstance(value, complex))) or getattr(value, "shape", ()) != ():
                wanted = "a number" if is_float else "an integer"
                raise TypeError(f"{label} must be {wanted} for '{type}', not {value.__class__.__name__}") from None
            # A signless integer may be given as unsigned too.
            if not is_float and type[0] == "i" and 0 <= operator.index(value) < 1 << int(dtype[3:]):
                return operator.index(value).to_bytes(_WORD, sys.byteorder)
            raise OverflowError(f"{label} does not fit in '{type}': {value}") from None

    return pack_number


def _word_count(described: dict[str, Any]) -> int:
    if "shape" in described:
        return 3 + 2 * len(described["shape"])
    return 2 if described["dtype"].startswith("complex") else 1


def _unpacker(outputs: list[dict[str, Any]]) -> Callable[[Any], Sequence[Any]]:
    """Reads a number for each scalar, and the words of each descriptor."""
    formats = [f"{_word_count(each)}q" if "shape" in each else _FORMATS[each["dtype"]] for each in outputs]
    unpack = struct.Struct("=" + "".join(formats)).unpack
    ends = zip(accumulate(map(_word_count, outputs)), map(_word_count, outputs), strict=True)
    pair_ends = [end for end, count in ends if count == 2]

    def unpack_with_pairs(words: Any) -> Sequence[Any]:
        values = list(unpack(words))
        for end in reversed(pair_ends):
            values[end - 2 : end] = [complex(*values[end - 2 : end])]
        return tuple(values)

    return unpack_with_pairs if pair_ends else unpack


def entry_at(address: int, may_fail: bool) -> Entry:
    return Entry(runtime().guard, struct.pack("=Q", address)) if may_fail else Entry(_ENTRY(address), b"")


def make_function(
    name: str, described: dict[str, Any], entry: Entry, owner: object, after: Callable[[], None] | None
) -> Callable[..., Any]:
    """`owner` keeps the code of `entry` loaded."""
    inputs, outputs = described["inputs"], described["outputs"]
    buffers = require("brogue.targets.cpu.buffers") if any("shape" in each for each in inputs + outputs) else None
    packers = [
        (buffers.array_packer if buffers and "shape" in each else _scalar_packer)(f"argument {at} of '{name}'", each)
        for at, each in enumerate(inputs, 1)
    ]
    unpack = _unpacker(outputs)
    new_words = ctypes.c_int64 * sum(map(_word_count, outputs))
    to_arrays = buffers.to_results if buffers and any("shape" in each for each in outputs) else None
    prepare = buffers.tensor_preparer(inputs) if buffers and any("tensor" in each for each in inputs) else None
    enter, head = entry
    count, is_single, call, join = len(inputs), len(outputs) == 1, operator.call, b"".join

    def function(*arguments: Any) -> Any:
        if len(arguments) != count:
            raise TypeError(f"'{name}' takes {count} argument{'s' * (count != 1)}, but got {len(arguments)}")
        given = arguments if prepare is None else prepare(arguments)
        words = new_words() if outputs else None
        if after is not None:
            sys.stdout.flush()
        cause = enter(head + join(map(call, packers, given)), words)
        if after is not None:
            after()
        if cause:
            raise runtime().exception_for(cause)
        if words is None:
            return None
        results = unpack(words) if to_arrays is None else to_arrays(outputs, unpack(words), given)
        return results[0] if is_single else results

    listed = [", ".join(each["type"] for each in side) for side in (inputs, outputs)]
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{name}({listed[0]}) -> ({listed[1]})"
    function.__dict__["_owner"] = owner
    return function
