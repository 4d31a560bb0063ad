"""The 32-bit words that a binary is made of."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from typing import Final

from brogue.dialects.spirv import grammar
from brogue.support.diagnostics import Error

MAGIC: Final = 0x07230203
HEADER_WORDS: Final = 5
MOST_WORDS: Final = 0xFFFF  # of one instruction
WORD_MASK: Final = 0xFFFFFFFF


def opcode(name: str) -> int:
    return grammar.instructions().by_name[name].number


def instruction_name(number: int) -> str:
    entry = grammar.instructions().by_number.get(number)
    return f"opcode {number}" if entry is None else entry.name


def emit(section: list[int], number: int, operands: Sequence[int]) -> None:
    """Append the instruction whose opcode is `number`."""
    if len(operands) >= MOST_WORDS:
        raise too_long(number, len(operands) + 1)
    section.append((len(operands) + 1) << 16 | number)
    section.extend(operands)


def too_long(number: int, count: int) -> Error:
    return Error(f"{instruction_name(number)} would take {count} words, and SPIR-V's limit is {MOST_WORDS}")


def to_bytes(words: Sequence[int], byte_order: str) -> bytes:
    packed = array("I", words)
    if byte_order != sys.byteorder:
        packed.byteswap()
    return packed.tobytes()


def from_bytes(data: bytes, byte_order: str) -> list[int]:
    packed = array("I", data)
    if byte_order != sys.byteorder:
        packed.byteswap()
    return packed.tolist()


def string_words(text: str) -> list[int]:
    data = text.encode("utf-8", "surrogateescape")
    if 0 in data:
        raise Error(f"a string in SPIR-V cannot hold a null character, as {text!r} does")
    return from_bytes(data + bytes(4 - len(data) % 4), "little")


def take_string(words: Sequence[int]) -> tuple[str, Sequence[int]]:
    """The string that `words` start with, and the words after it."""
    data, end, _ = to_bytes(words, "little").partition(b"\0")
    if not end:
        raise Error("a string has no end")
    return data.decode("utf-8", "surrogateescape"), words[len(data) // 4 + 1 :]


def number_words(bits: int, width: int, is_signed: bool) -> list[int]:
    """Above a narrow number are copies of its sign if its type is signed, and else zeros."""
    if is_signed and bits >> (width - 1):
        bits -= 1 << width
    return [bits >> shift & WORD_MASK for shift in range(0, width, 32)]


def number_from(words: Sequence[int], width: int) -> int:
    if len(words) != (width + 31) // 32:
        raise Error(f"a number of {width} bits cannot take {len(words)} words")
    return sum([word << 32 * index for index, word in enumerate(words)]) & (1 << width) - 1
