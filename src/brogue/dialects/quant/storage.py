"""How a quantized value is stored: `i8`, `u8` or `i8<-127:127>`."""

from __future__ import annotations

from typing import Final, NamedTuple

from brogue.declare import TermParser, TermPrinter
from brogue.ir.types import IntegerType
from brogue.support.diagnostics import Error

WIDEST: Final = 32


def full_range(width: int, is_signed: bool) -> tuple[int, int]:
    """The least and the greatest integer of a width."""
    least = -(1 << width >> 1) if is_signed else 0
    return least, least + (1 << width) - 1


class Storage(NamedTuple):
    """An integer type, whether its values are signed, and the range of them that is used."""

    type: IntegerType
    is_signed: bool
    min: int
    max: int

    def verify(self) -> None:
        if not 0 < self.type.width <= WIDEST:
            raise Error(f"illegal storage type size: {self.type.width}")
        least, greatest = full_range(self.type.width, self.is_signed)
        if not least <= self.min < self.max <= greatest:
            raise Error(f"illegal storage min and storage max: ({self.min}:{self.max})")

    def print(self, p: TermPrinter) -> None:
        p.write(f"{'i' if self.is_signed else 'u'}{self.type.width}")
        if (self.min, self.max) != full_range(self.type.width, self.is_signed):
            p.write(f"<{self.min}:{self.max}>")


def parse_storage(p: TermParser) -> Storage:
    type, is_signed = _parse_type(p)
    least, greatest = full_range(type.width, is_signed)
    if not p.accept("<"):
        return Storage(type, is_signed, least, greatest)
    low_start, low = p.start, p.parse_integer()
    p.expect(":")
    high_start, high = p.start, p.parse_integer()
    p.expect(">")
    if low < least:
        raise p.error(f"illegal storage type minimum: {low}", low_start)
    if high > greatest:
        raise p.error(f"illegal storage type maximum: {high}", high_start)
    return Storage(type, is_signed, low, high)


def _parse_type(p: TermParser) -> tuple[IntegerType, bool]:
    start = p.start
    type = p.accept_type()
    if type is None:
        word = p.parse_keyword()
        if not word.startswith("u"):
            raise p.error("illegal storage type prefix", start)
        if not word[1:].isdigit() or len(word) > 10:
            raise p.error("expected storage type width", start)
        width = int(word[1:])
    elif isinstance(type, IntegerType):
        width = type.width
    else:
        raise p.error("storage type must be integral", start)
    if not 0 < width <= WIDEST:
        raise p.error(f"illegal storage type size: {width}", start)
    return (IntegerType(width), False) if type is None else (type, not type.is_unsigned)
