"""The tokens of a .mlir text, whatever its errors. None spans lines, so each line can be cut up by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from brogue.text.lexer import unquote
from brogue.text.recovery import NAME
from brogue.tools.lsp.texts import Text

Token = re.Match[str]
"""Its `lastgroup` is its kind."""

WORD = r"[A-Za-z_][\w$.]*"
_STRING = r'"(?:[^"\\\r\n]|\\["\\nt]|\\[0-9a-fA-F]{2})*+"'
TOKEN = re.compile(
    rf"""(?P<comment>//[^\r\n]*) | (?P<string>{_STRING}) | (?P<value>%{NAME}(?:\#\d+)?) | (?P<block>\^{NAME})
    | (?P<symbol>@(?:{WORD}|{_STRING})) | (?P<attribute>\#(?!-\}}){NAME}) | (?P<type>!{NAME})
    | (?P<number>0x[0-9a-fA-F]+ | [?*]x | \d+(?:\.\d*(?:[eE][-+]?\d+)?)?x?)
    | (?P<word>{WORD})""",
    re.VERBOSE | re.ASCII,
)
BUILTIN_TYPES = "i1 i8 i16 i32 i64 f16 bf16 f32 f64 index none tensor memref vector complex tuple".split()
BUILTIN_TYPE = re.compile(r"[su]?i\d+|[bt]?f\d+(?:E\w+)?|" + "|".join(BUILTIN_TYPES))


def tokens_of_line(text: Text, offset: int) -> Iterator[Token]:
    return TOKEN.finditer(text.text, *text.line_around(offset))


def token_at(text: Text, offset: int) -> Token | None:
    """The token under a cursor, or else the one just before it."""
    touching = [each for each in tokens_of_line(text, offset) if each.start() <= offset <= each.end()]
    return touching[-1] if touching else None


def tokens_with(text: Text, part: str, start: int, end: int) -> Iterator[Token]:
    """The tokens that hold `part`, found without cutting up the other lines."""
    while (found := text.text.find(part, start, end)) >= 0:
        yield from (each for each in tokens_of_line(text, found) if part in each[0] and start <= each.start() < end)
        start = text.line_around(found)[1] + 1


def name_of(token: Token) -> str:
    """What a token names: without a symbol's `@`, quotes, or the number of a result."""
    if token.lastgroup == "value":
        return token[0].partition("#")[0]
    spelling = token[0].removeprefix("@")
    return unquote(spelling) if spelling.startswith('"') else spelling
