"""Reads what stands inside `loc(...)`."""

from __future__ import annotations

from brogue.ir.locations import UNKNOWN_LOCATION, CallSiteLoc, FileLoc, Location, NameLoc, fuse
from brogue.ir.term import Attribute
from brogue.text.lexer import ATTRIBUTE_NAME, INTEGER, STRING
from brogue.text.parsing.asm_parser import integer_value
from brogue.text.parsing.dialect_parser import parse_dialect_attribute
from brogue.text.parsing.term_state import TermState


def parse_location(p: TermState) -> Location:
    if p.kind == ATTRIBUTE_NAME:
        attribute = parse_dialect_attribute(p, None)
        if not isinstance(attribute, Location):
            raise p.syntax_error(f"expected location attribute, but got{attribute}")
        return attribute
    if p.accept("unknown"):
        return UNKNOWN_LOCATION
    p.descend()
    if p.kind == STRING:
        name = p.parse_string()
        location = _parse_place(p, name) if p.accept(":") else _parse_named(p, name)
    elif p.accept("callsite"):
        location = _parse_call_site(p)
    elif p.accept("fused"):
        location = _parse_fused(p)
    else:
        raise p.expected("expected location instance")
    p.depth -= 1
    return location


def _parse_number(p: TermState, what: str) -> int:
    number = integer_value(p.spelling) if p.kind == INTEGER else -1
    if number < 0 or number >> 32:
        raise p.expected(f"expected integer {what} number in FileLineColRange")
    p.advance()
    return number


def _parse_place(p: TermState, file: str) -> Location:
    line = _parse_number(p, "line")
    if not p.accept(":"):
        return FileLoc(file, line)
    column = _parse_number(p, "column")
    if not p.accept("to"):
        return FileLoc(file, line, column)
    end_line = _parse_number(p, "line") if p.kind == INTEGER else -1
    p.require(":", "expected either integer or `:` post `to` in FileLineColRange")
    return FileLoc(file, line, column, end_line, _parse_number(p, "column"))


def _parse_named(p: TermState, name: str) -> Location:
    if not p.accept("("):
        return NameLoc(name)
    child = parse_location(p)
    p.require(")", "expected ')' after child location of NameLoc")
    return NameLoc(name, child)


def _parse_call_site(p: TermState) -> Location:
    p.require("(", "expected '(' in callsite location")
    callee = parse_location(p)
    p.require("at", "expected 'at' in callsite location")
    caller = parse_location(p)
    p.require(")", "expected ')' in callsite location")
    return CallSiteLoc(callee, caller)


def _parse_fused(p: TermState) -> Location:
    metadata: Attribute | None = None
    if p.accept("<"):
        metadata = p.parse_attribute()
        p.require(">", "expected '>' after fused location metadata")
    p.require("[", "expected '[' in fused location")
    locations = [] if p.spelling == "]" else [parse_location(p)]
    while p.accept(","):
        locations.append(parse_location(p))
    p.require("]", "expected ']' in fused location")
    return fuse(locations, metadata)
