"""C++ text as a list of tokens."""

from __future__ import annotations

import re

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/
    |([A-Za-z_$][\w$]*|\.?\d(?:[eE][-+]|[\w.'])*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'
    |::|->|&&|\|\||<<|\+\+|--|[-+*/|&=!<>]=|\S)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPES = {"n": "\n", "t": "\t", "0": "\0"}


def tokenize(text: str) -> list[str]:
    """`>>` comes as two tokens, since it mostly closes templates."""
    return [token for token in _TOKEN.findall(text) if token]


def is_name(token: str) -> bool:
    return token[:1].isalpha() or token[:1] in ("_", "$")


def literal(token: str) -> int | float | str | None:
    """The value of a number, a string or a character; None for any other token."""
    if len(token) > 1 and token[0] in "\"'":
        text = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
        return text if token[0] == '"' else ord(text)
    if not token.lstrip(".")[:1].isdigit():
        return None
    digits = token.replace("'", "").lower().rstrip("ul")
    try:
        if digits.isdigit():
            return int(digits, 8 if digits.startswith("0") else 10)
        return int(digits, 0) if digits.startswith(("0x", "0b")) else float(digits.rstrip("f"))
    except ValueError:
        return None
