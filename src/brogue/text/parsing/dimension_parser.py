"""Dimension lists such as `4x?x8x`, whose `x`s the lexer takes for the starts of words."""

from __future__ import annotations

from typing import Final

from brogue.ir.types import DYNAMIC
from brogue.text.lexer import INTEGER, WORD
from brogue.text.parsing.asm_parser import AsmParser, integer_value

_LARGEST: Final = 9223372036854775807


def _at_x(p: AsmParser) -> bool:
    return p.kind == WORD and p.spelling.startswith("x")


def parse_x(p: AsmParser) -> None:
    if not _at_x(p):
        raise p.expected("expected 'x' in dimension list")
    p.rewind(p.start + 1)


def _parse_size(p: AsmParser) -> int:
    if p.spelling.startswith("0x"):  # `0xf32` is a size of 0, an `x` and a type
        p.rewind(p.start + 1)
        return 0
    size = integer_value(p.spelling) if p.kind == INTEGER else -1
    if not 0 <= size <= _LARGEST:
        raise p.syntax_error("invalid dimension")
    p.advance()
    return size


def _parse_dimension(p: AsmParser, allow_dynamic: bool) -> int:
    if p.spelling != "?":
        return _parse_size(p)
    if not allow_dynamic:
        raise p.syntax_error("expected static shape")
    p.advance()
    return DYNAMIC


def parse_dimensions(p: AsmParser, allow_dynamic: bool, trailing_x: bool) -> list[int]:
    sizes: list[int] = []
    if trailing_x:
        while p.kind == INTEGER or p.spelling == "?":
            sizes.append(_parse_dimension(p, allow_dynamic))
            parse_x(p)
    elif p.kind == INTEGER or p.spelling == "?":
        sizes.append(_parse_dimension(p, allow_dynamic))
        while _at_x(p):
            parse_x(p)
            sizes.append(_parse_dimension(p, allow_dynamic))
    return sizes


def parse_vector_dimensions(p: AsmParser) -> tuple[list[int], list[bool]]:
    """The sizes, and which of them are scalable."""
    sizes: list[int] = []
    scalable: list[bool] = []
    while p.kind == INTEGER or p.spelling == "[":
        bracketed = p.accept("[")
        sizes.append(_parse_size(p))
        scalable.append(bracketed)
        if bracketed:
            p.require("]", "missing ']' closing scalable dimension")
        parse_x(p)
    return sizes, scalable
