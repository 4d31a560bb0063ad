"""Strings and names as MLIR writes them."""

from __future__ import annotations

from typing import Final

from brogue.text.lexer import is_bare_identifier


def _escape_byte(byte: int) -> str:
    character = chr(byte)
    if character == "\\":
        return "\\\\"
    return character if " " <= character <= "~" and character != '"' else f"\\{byte:02X}"


_ESCAPED: Final = [_escape_byte(byte) for byte in range(256)]


def escape(text: str) -> str:
    """`text` with quotes, backslashes and every byte outside printable ASCII escaped."""
    for i in range(len(text)):
        code = ord(text[i])
        if code < 32 or code > 126 or code == 34 or code == 92:
            return "".join([_ESCAPED[byte] for byte in text.encode("utf-8", "surrogateescape")])
    return text


def quote(text: str) -> str:
    return f'"{escape(text)}"'


def keyword_or_string(text: str) -> str:
    return text if is_bare_identifier(text) else quote(text)


def symbol_name(name: str) -> str:
    return "@" + keyword_or_string(name) if name else "@<<INVALID EMPTY SYMBOL>>"
