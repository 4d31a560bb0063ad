"""Reads one type or attribute from a text of its own."""

from __future__ import annotations

from collections.abc import Callable

from brogue.ir.builder import Job
from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.term import Attribute, Type
from brogue.support.hints import TypeVar
from brogue.support.source import Source
from brogue.text.lexer import END
from brogue.text.parsing.term_parser import TermParser

T = TypeVar("T")


def parse_type(text: str, context: Context | None = None) -> Type:
    """The type that `text` spells, such as `memref<?xf32>`."""
    return _parse_term(text, context, TermParser.parse_type)


def parse_attribute(text: str, context: Context | None = None) -> Attribute:
    """The attribute that `text` spells, such as `dense<[1, 2]> : tensor<2xi8>`."""
    return _parse_term(text, context, TermParser.parse_attribute)


def _parse_term(text: str, context: Context | None, parse_one: Callable[[TermParser], T]) -> T:
    parser = TermParser(context or DEFAULT_CONTEXT, Source("<string>", text), 0, len(text))
    with Job():
        parser.advance()
        term = parse_one(parser)
    if parser.kind != END:
        raise parser.error("expected the end of the text")
    return term
