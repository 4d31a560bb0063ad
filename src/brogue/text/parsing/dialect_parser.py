"""Reads what starts with `!` or `#`: aliases, and the types and attributes of dialects."""

from __future__ import annotations

from typing import Any, Final

from mypy_extensions import i64

from brogue.ir.attributes import OpaqueAttr
from brogue.ir.dialect import Dialect
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.ir.types import NONE, OpaqueType
from brogue.support.diagnostics import Error
from brogue.text.lexer import WORD
from brogue.text.parsing.term_state import LONGEST_KEY, TermState
from brogue.text.quoting import quote

_OPENERS: Final = {">": "<", "]": "[", ")": "(", "}": "{"}
_UNREGISTERED: Final = (
    "created with unregistered dialect. If this is intended, please call allowUnregisteredDialects() on the "
    "MLIRContext, or use -allow-unregistered-dialect with the MLIR opt tool used"
)


class _Symbol:
    """The parts of `!dialect.data` or `!dialect<data>`, where `data` may end in a `<...>` of its own."""

    def __init__(self, dialect: str, data_start: i64, data_end: i64, start: i64) -> None:
        self.dialect = dialect
        self.data_start = data_start
        self.data_end = data_end
        self.start = start  # where errors about the whole are shown


def parse_dialect_type(p: TermState) -> Type:
    start, spelling = p.start, p.spelling
    if not _has_body(p):
        named = p.bare_types.get(spelling)
        if named is None and "." in spelling:
            named = p.bare_types[spelling] = _build_type(p, _scan_symbol(p), start)
            return named
        if named is None:
            named = p.type_aliases.get(spelling[1:])
            if named is None:
                raise _undefined_alias(p)
        p.advance()
        return named
    end = _plain_body_end(p.text, p.end, p.limit)
    key = p.key_up_to(start, end)
    type = p.types_by_text.get(key)
    if type is not None:
        p.rewind(end)
        return type
    type = _build_type(p, _scan_symbol(p), start)
    if key and p.previous_end == end:
        p.make_room(key)
        p.types_by_text[key] = type
    return type


def _build_type(p: TermState, symbol: _Symbol, start: i64) -> Type:
    term = _build(p, symbol, "type", None)
    if not isinstance(term, Type):
        raise p.syntax_error(f"dialect '{symbol.dialect}' read something that is not a type", start)
    return term


def _plain_body_end(text: str, at: i64, limit: i64) -> i64:
    """A quick guess at `_body_end`, which checks nothing; 0 if there is none nearby."""
    limit = min(limit, at + LONGEST_KEY)
    depth: i64 = 0
    while at < limit:
        code: i64 = ord(text[at])
        at += 1
        if code == 60:
            depth += 1
        elif code == 62 and ord(text[at - 2]) != 45:
            depth -= 1
            if depth == 0:
                return at
        elif code == 34:
            at = text.find('"', at, limit) + 1
            if at == 0:
                break
    return 0


def parse_dialect_attribute(p: TermState, type: Type | None) -> Attribute:
    if _has_body(p) or "." in p.spelling:
        attribute = _parse_spelled_out(p, type)
    else:
        alias = p.attribute_aliases.get(p.spelling[1:])
        if alias is None:
            raise _undefined_alias(p)
        p.advance()
        attribute = alias
    if type is not None and isinstance(attribute, TypedAttr) and attribute.type is not type:
        raise p.syntax_error(f"attribute type different than expected: expected '{type}', but got '{attribute.type}'")
    return attribute


def parse_parameters(p: TermState, reader: Any, type: Type | None, name_start: i64, custom_op: str) -> object:
    """Call a dialect's `reader` on what comes next. Its errors name `custom_op`, unless that is empty."""
    start = p.start
    outer_op, outer_name, outer_type = p.custom_op, p.name_start, p.attribute_type
    p.descend()
    p.custom_op, p.name_start, p.attribute_type = custom_op, name_start, type
    try:
        return reader(p)
    except Error as error:
        raise error.at(p.position(start)) from None
    finally:
        p.custom_op, p.name_start, p.attribute_type = outer_op, outer_name, outer_type
        p.depth -= 1


def _has_body(p: TermState) -> bool:
    return ord(p.text[p.end]) == 60  # `<`, with no space before it


def _undefined_alias(p: TermState) -> Error:
    return p.syntax_error(f"undefined symbol alias id '{p.spelling[1:]}'", p.end)


def _parse_spelled_out(p: TermState, type: Type | None) -> Attribute:
    start = p.start
    reusable = type is None and _has_body(p)
    if reusable:
        known = p.recall()
        if isinstance(known, Attribute):
            if p.spelling != ":":
                return known
            p.rewind(start)
    symbol = _scan_symbol(p)
    if p.accept(":"):
        type = p.parse_type()
        reusable = False
    term = _build(p, symbol, "attribute", type)
    if not isinstance(term, Attribute):
        raise p.syntax_error(f"dialect '{symbol.dialect}' read something that is not an attribute", start)
    if reusable:
        p.remember(start, term)
    return term


def _scan_symbol(p: TermState) -> _Symbol:
    """Consume the name and the body, without trying to understand them."""
    start, name_end = p.start, p.end
    dialect, dot, _ = p.spelling[1:].partition(".")
    end = _body_end(p, name_end) if _has_body(p) else name_end
    p.rewind(end)
    if not dot:
        return _Symbol(dialect, name_end + 1, end - 1, start)
    data_start = start + len(dialect) + 2
    return _Symbol(dialect, data_start, end, data_start)


def symbol_data_end(p: TermState) -> i64:
    """Where the text ends that the type or attribute being read has after its dialect's name."""
    resume, at = p.previous_end, p.name_start
    if p.text[at - 1] == "<":
        end = _body_end(p, at - 1) - 1
    else:
        p.rewind(at)
        end = _body_end(p, p.end) if _has_body(p) else p.end
    p.rewind(resume)
    return end


def bracketed_text(p: TermState) -> str:
    """Consume the bracket that is next and all up to its partner, without trying to understand it."""
    start = p.start
    end = _body_end(p, start)
    p.rewind(end)
    return p.text[start:end]


def _body_end(p: TermState, at: i64) -> i64:
    """The offset after the `>` that matches the `<` at `at`."""
    text = p.text
    blamed = at
    unclosed: list[str] = []
    while True:
        code: i64 = ord(text[at])
        if code == 60 or code == 91 or code == 40 or code == 123:
            unclosed.append(text[at])
        elif code == 62 or code == 93 or code == 41 or code == 125 or code == 0:
            opener = unclosed.pop()
            if opener != _OPENERS.get(text[at]):
                raise p.syntax_error(f"unbalanced '{opener}' character in pretty dialect name", blamed)
            if not unclosed:
                return at + 1
        elif code == 45 and ord(text[at + 1]) == 62:  # an arrow closes nothing
            at += 1
        elif code == 34:
            blamed = at
            p.rewind(at)
            at = p.end - 1
        at += 1


def _build(p: TermState, symbol: _Symbol, kind: str, type: Type | None) -> object:
    dialect = p.context.dialect(symbol.dialect)
    if dialect is None:
        return _opaque(p, symbol, kind, type)
    resume = p.previous_end
    p.rewind(symbol.data_start)
    name_start = p.start
    term = parse_parameters(p, _find_reader(p, dialect, kind), type, name_start, "")
    p.rewind(resume)
    return term


def _find_reader(p: TermState, dialect: Dialect, kind: str) -> object:
    """What reads the mnemonic that is next, which it consumes; or else the dialect's own reader."""
    mnemonic = p.spelling
    if p.kind == WORD:
        cls: Any = dialect.type(mnemonic) if kind == "type" else dialect.attribute(mnemonic)
        if cls is not None:
            p.advance()
            return cls.parse
    reader = dialect.parse_type if kind == "type" else dialect.parse_attribute
    if reader is not None:
        return reader
    if not (dialect.type_mnemonics if kind == "type" else dialect.attribute_mnemonics):
        raise p.syntax_error(f"dialect '{dialect.name}' provides no {kind} parsing hook")
    if p.kind != WORD:
        raise p.syntax_error("expected valid keyword")
    gap = "  " if kind == "type" else " "  # as in MLIR, whose users' tests match it
    raise p.syntax_error(f"unknown{gap}{kind} `{mnemonic}` in dialect `{dialect.name}`")


def _opaque(p: TermState, symbol: _Symbol, kind: str, type: Type | None) -> Term:
    data = p.text[symbol.data_start : symbol.data_end]
    own_type = NONE if type is None else type
    try:
        term = OpaqueType(symbol.dialect, data) if kind == "type" else OpaqueAttr(symbol.dialect, data, own_type)
    except Error as error:
        raise error.at(p.position(symbol.start)) from None
    if p.context.allow_unregistered:
        return term
    body = f'{quote(symbol.dialect)}<"{data}">'
    shown = f"`!{body}`" if kind == "type" else f"#{body} : '{own_type}'"
    raise p.syntax_error(f"{shown} {kind} {_UNREGISTERED}", symbol.start)
