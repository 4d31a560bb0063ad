"""Semantic tokens of a .mlir text. The parser knows which words are the names of ops."""

from __future__ import annotations

import re

from brogue.text.recovery import Reading
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.texts import width
from brogue.tools.lsp.tokens import BUILTIN_TYPE, TOKEN, Token

_COLOURS = {
    "op": "function",
    "value": "variable",
    "block": "label",
    "symbol": "namespace",
    "type": "type",
    "attribute": "macro",
    "key": "property",
    "word": "keyword",
    "string": "string",
    "number": "number",
    "comment": "comment",
}
LEGEND = list(_COLOURS.values())
_NUMBERS = {kind: number for number, kind in enumerate(_COLOURS)}
_ASSIGNED = re.compile(r" *=(?!=)")


def _kind(token: Token) -> str:
    if token.lastgroup != "word":
        return str(token.lastgroup)
    if _ASSIGNED.match(token.string, token.end()):
        return "key"
    return "type" if BUILTIN_TYPE.fullmatch(token[0]) else "word"


def colours(checked: Checked, start: int, end: int) -> list[int]:
    """Five numbers for each token of the lines from `start` to `end`, as the protocol has them."""
    text = checked.text
    ops = {Reading.name_start(op) for reading in checked.readings for op, _, _ in reading.spans}
    data: list[int] = []
    line = at = 0
    line_end = -1
    for token in TOKEN.finditer(text.text, text.line_around(start)[0], text.line_around(end)[1]):
        if token.start() > line_end:
            position, line_end = text.position(token.start()), text.line_around(token.start())[1]
            down, column, line = position.line - line, position.character, position.line
        else:
            down, column = 0, width(text.text[at : token.start()], text.encoding)
        at = token.start()
        kind = "op" if at in ops and token.lastgroup in ("word", "string") else _kind(token)
        data += (down, column, width(token[0], text.encoding), _NUMBERS[kind], 0)
    return data
