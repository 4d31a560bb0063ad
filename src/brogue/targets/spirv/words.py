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
CONTINUED: Final = ("OpTypeStruct", "OpConstantComposite", "OpSpecConstantComposite")

_OF_ANY_LENGTH: Final = """
    LiteralString LiteralContextDependentNumber LiteralSpecConstantOpInteger LiteralExtInstInteger
    Decoration ExecutionMode LoopControl MemoryAccess ImageOperands TensorAddressingOperands TensorOperands
""".split()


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


def read_words(data: bytes) -> list[int]:
    """The words of a binary of either byte order. Each instruction's length has been checked."""
    orders = [order for order in ("little", "big") if data[:4] == to_bytes([MAGIC], order)]
    if not orders:
        raise Error("this is not a SPIR-V binary: it does not start with the magic number")
    if len(data) % 4 or len(data) < 4 * HEADER_WORDS:
        raise Error(f"the binary is cut off: its {len(data)} bytes are not a header and whole words")
    words = from_bytes(data, orders[0])
    at = HEADER_WORDS
    while at < len(words):
        count = words[at] >> 16
        if not count or at + count > len(words):
            name = instruction_name(words[at] & 0xFFFF)
            raise Error(f"at word {at}: {name} claims {count} words, where from 1 to {len(words) - at} could stand")
        at += count
    return words


_counts: Final[dict[int, tuple[grammar.Entry, int, int]]] = {}


def check_count(number: int, count: int) -> grammar.Entry:
    """The instruction whose opcode is `number`, if it can have `count` words of operands."""
    if number not in _counts:
        found = grammar.instructions().by_number.get(number)
        if found is None:
            raise Error(f"SPIR-V has no opcode {number}")
        operands = found.operands
        is_open = any(each.quantifier == "*" or each.kind in _OF_ANY_LENGTH for each in operands)
        required = [each for each in operands if not each.quantifier]
        _counts[number] = found, len(required), MOST_WORDS if is_open else len(operands)
    entry, least, most = _counts[number]
    if not least <= count <= most:
        raise Error(f"{count} words of operands are too {'few' if count < least else 'many'}")
    return entry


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
