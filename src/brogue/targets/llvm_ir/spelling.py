"""How LLVM IR spells strings and names."""

from __future__ import annotations

import re
from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.output import encode

_PLAIN_NAME: Final = re.compile(r"[-A-Za-z$._][-\w$.]*", re.ASCII)
_ESCAPES: Final = [chr(code) if 32 <= code < 127 and code not in b'"\\' else f"\\{code:02X}" for code in range(256)]


def quote_bytes(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def quote(text: str) -> str:
    return quote_bytes(encode(text))


def identifier(name: str) -> str:
    """What follows `@`, `%` or `$`."""
    if "\0" in name:
        raise Error(f"LLVM IR cannot have a null byte in a name: {quote(name)}")
    return name if _PLAIN_NAME.fullmatch(name) else quote(name)


def words(*parts: str | None) -> str:
    """The parts that are not empty, between spaces."""
    return " ".join([part for part in parts if part])


def address_space(number: int) -> str:
    return f"addrspace({number})" if number else ""
