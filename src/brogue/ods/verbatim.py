"""Keeps as text a type or an attribute whose syntax is C++ without a hook, so that ops which use it still work."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.declare.parameters import ParameterKind
from brogue.ir.attributes import OpaqueAttr
from brogue.ir.context import Context
from brogue.ir.term import Term
from brogue.ir.types import NONE, OpaqueType
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.lexer import ATTRIBUTE_NAME, END, TYPE_NAME, WORD
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.term_printer import TermPrinter

_OPENERS = ("<", "(", "[", "{")
_CLOSERS = (">", ")", "]", "}")
# A string, a number, the `x` of a shape, a word, or any other character.
_PIECES = re.compile(r'"(?:[^"\\]|\\.)*"|\d+|(?<=[\d?\]])x|[\w$.]+|\S')


def _spelling(p: TermParser) -> str:
    """The next token. An alias is spelled out, since the file that is printed will not define it."""
    if p.kind not in (TYPE_NAME, ATTRIBUTE_NAME):
        return p.spelling
    aliases = p.type_aliases if p.kind == TYPE_NAME else p.attribute_aliases
    is_alias = p.text[p.end] != "<" and p.spelling[1:] in aliases
    return str(aliases[p.spelling[1:]]) if is_alias else p.spelling


def read_body(p: TermParser, to_closer: bool) -> str:
    """One bracketed group, or with `to_closer` all that comes before an unmatched closing bracket."""
    pieces: list[str] = []
    depth = 0
    while depth or (p.spelling not in _CLOSERS if to_closer else not pieces):
        if p.kind == END:
            raise p.error("unbalanced brackets in a type or an attribute")
        depth += (p.spelling in _OPENERS) - (p.spelling in _CLOSERS)
        if p.start > p.previous_end and (to_closer or pieces):
            pieces.append(" ")
        pieces.append(_spelling(p))
        p.advance()
    return "".join(pieces)


def read_until(p: TermParser, end: int) -> str:
    """The tokens before an offset, as they would follow a mnemonic."""
    pieces = [] if p.spelling == "<" or p.start >= end else [" "]
    first = p.start
    while p.start < end:
        pieces += [" " * (p.start > max(p.previous_end, first)), _spelling(p)]
        p.advance()
    return "".join(pieces)


def _after_mnemonic(p: TermParser, start: int) -> str:
    """`start` is where the mnemonic starts: in `!dialect<mnemonic rest>` or in `!dialect.mnemonic<rest>`."""
    if p.text[start - 1] == "<":
        return read_body(p, True)
    return read_body(p, False) if p.spelling == "<" and p.start == p.previous_end else ""


class BodyKind(ParameterKind):
    """All that follows a mnemonic. Spaces tell two bodies apart only in strings, or by parting two words."""

    summary = "text"

    def __init__(self, name: str) -> None:
        self.name = name

    def parse(self, p: TermParser) -> str:
        if not p.custom_op and p.previous_end == p.name_start + len(self.name.partition(".")[2]):
            return _after_mnemonic(p, p.name_start)
        if p.spelling not in _OPENERS:
            raise p.error(f"'{self.name}' needs the hooks 'parse' and 'print' to be written without its name")
        return read_body(p, False)

    def print(self, p: TermPrinter, value: str) -> None:
        p.write(value)

    def key(self, value: str) -> Hashable:
        return tuple(_PIECES.findall(value))


def only_parameter(body: str, kind: ParameterKind | None, context: Context) -> Any:
    """The value in `<value>`, where a term has one parameter and its text is plainly that. Raises `Unknown`."""
    p = TermParser(context, Source("<body>", body), 0, len(body))
    try:
        p.advance()
        p.expect("<")
        value = (kind or ParameterKind()).parse(p)
        p.expect(">")
    except Error:
        raise Unknown(f"the parameter in '{body}'") from None
    return value


def read_opaque(p: TermParser, dialect: str, kind: str) -> Term:
    """For a dialect whose C++ reads types or attributes that its .td files do not define."""
    start = p.start
    mnemonic = p.parse_keyword() if p.kind == WORD else ""
    data = (mnemonic + _after_mnemonic(p, start)).lstrip()
    return OpaqueType(dialect, data) if kind == "type" else OpaqueAttr(dialect, data, p.attribute_type or NONE)
