"""Reads the builtin attributes."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from brogue.ir.affine import AffineMap
from brogue.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    AffineMapAttr,
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    IntegerSetAttr,
    StridedLayoutAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    float_from_bits,
)
from brogue.ir.term import Attribute, Type
from brogue.ir.types import DYNAMIC, F64, I64, INDEX, NONE, FloatType, IntegerType, bit_width
from brogue.support.diagnostics import Error
from brogue.text.lexer import ATTRIBUTE_NAME, FLOAT, INTEGER, STRING, SYMBOL_NAME, WORD, unquote
from brogue.text.parsing.affine_parser import parse_map_or_set
from brogue.text.parsing.asm_parser import integer_value
from brogue.text.parsing.dialect_parser import parse_dialect_attribute
from brogue.text.parsing.elements_parser import parse_dense, parse_dense_array, parse_dense_resource, parse_sparse
from brogue.text.parsing.location_parser import parse_location
from brogue.text.parsing.term_state import LONGEST_KEY, TermState
from brogue.text.parsing.type_parser import accept_type, parse_type

_CONSTANTS: Final[dict[str, Attribute]] = {"true": TRUE, "false": FALSE, "unit": UNIT}
_SELF_CONTAINED: Final = {"affine_map", "affine_set", "array", "strided"}  # no type follows, and none is needed
_WITH_PARAMETERS: Final = {"dense", "dense_resource", "sparse", "loc", "distinct"}
_NEVER_OPTIONAL: Final = {"array", "strided", "distinct"}  # MLIR leaves these words to whatever may follow


def accept_attribute(p: TermState, type: Type | None) -> Attribute | None:
    return None if p.kind == WORD and p.spelling in _NEVER_OPTIONAL else _accept_any(p, type)


def parse_attribute(p: TermState, type: Type | None) -> Attribute:
    attribute = _accept_any(p, type)
    if attribute is None:
        raise p.expected("expected attribute value")
    return attribute


def parse_attribute_dict(p: TermState) -> dict[str, Attribute]:
    """One that holds no other `}` is looked up by its text first."""
    start = p.start
    end: i64 = p.text.find("}", start, start + LONGEST_KEY) + 1
    key = p.key_up_to(start, end)
    entries = p.dictionaries.get(key)
    if entries is not None:
        p.rewind(end)
        return entries.copy()
    entries = _parse_entries(p)
    if key and p.previous_end == end:
        p.make_room(key)
        p.dictionaries[key] = entries.copy()
    return entries


def _parse_entries(p: TermState) -> dict[str, Attribute]:
    p.require("{", "expected '{' in attribute dictionary")
    entries: dict[str, Attribute] = {}
    if p.accept("}"):
        return entries
    while True:
        name = p.spelling
        if p.kind == STRING:
            name = unquote(name)
            if not name:
                raise p.syntax_error("expected valid attribute name")
        elif p.kind != WORD:
            raise p.expected("expected attribute name")
        if name in entries:
            raise p.syntax_error(f"duplicate key '{name}' in dictionary attribute")
        p.advance()
        entries[name] = parse_attribute(p, None) if p.accept("=") else UNIT
        if not p.accept(","):
            p.require("}", "expected '}' in attribute dictionary")
            return entries


def parse_float(p: TermState, type: FloatType) -> FloatAttr:
    """A float with no type after it."""
    negative = p.accept("-")
    if p.kind == FLOAT:
        return _parse_float(p, type, negative)
    if p.kind != INTEGER:
        raise p.syntax_error("expected floating point literal")
    attribute = _float_from_integer(p, p.spelling, negative, type, p.start)
    p.advance()
    return attribute


def _accept_any(p: TermState, type: Type | None) -> Attribute | None:
    kind = p.kind
    if kind == INTEGER:
        return _parse_integer(p, type, False)
    if kind == FLOAT:
        return _parse_float(p, type, False)
    if kind == ATTRIBUTE_NAME:
        return parse_dialect_attribute(p, type)
    if kind == STRING:
        text = p.parse_string()
        return StringAttr(text, _literal_type(p, type, NONE))
    if kind == SYMBOL_NAME:
        return _parse_symbol_reference(p)
    spelling = p.spelling
    if kind == WORD:
        constant = _CONSTANTS.get(spelling)
        if constant is not None:
            p.advance()
            return constant
        if spelling in _SELF_CONTAINED:
            return _parse_self_contained(p)
        if spelling in _WITH_PARAMETERS:
            return _parse_nesting(p, type)
    elif spelling == "-":
        return _parse_negative(p, type)
    elif spelling == "[" or spelling == "{":
        return _parse_nesting(p, type)
    value = accept_type(p)
    return None if value is None else TypeAttr(value)


def _parse_nesting(p: TermState, type: Type | None) -> Attribute:
    """One of the attributes that may hold others."""
    p.descend()
    opener = p.spelling
    attribute: Attribute
    if opener == "[":
        attribute = _parse_array(p)
    elif opener == "{":
        attribute = DictionaryAttr(parse_attribute_dict(p))
    elif opener == "dense":
        attribute = parse_dense(p, type)
    elif opener == "loc":
        p.advance()
        p.require("(", "expected '(' in inline location")
        attribute = parse_location(p)
        p.require(")", "expected ')' in inline location")
    elif opener == "dense_resource":
        attribute = parse_dense_resource(p, type)
    elif opener == "sparse":
        attribute = parse_sparse(p, type)
    else:
        attribute = _parse_distinct(p, type)
    p.depth -= 1
    return attribute


def _parse_self_contained(p: TermState) -> Attribute:
    known = p.recall()
    if isinstance(known, Attribute):
        return known
    start = p.start
    p.descend()
    attribute: Attribute
    if p.spelling == "array":
        attribute = parse_dense_array(p)
    elif p.spelling == "strided":
        attribute = _parse_strided(p)
    else:
        attribute = _parse_affine(p)
    p.depth -= 1
    p.remember(start, attribute)
    return attribute


def _literal_type(p: TermState, given: Type | None, default: Type) -> Type:
    if given is not None:
        return given
    return parse_type(p) if p.accept(":") else default


def _parse_negative(p: TermState, type: Type | None) -> Attribute:
    p.advance()
    if p.kind == INTEGER:
        return _parse_integer(p, type, True)
    if p.kind == FLOAT:
        return _parse_float(p, type, True)
    raise p.expected("expected constant integer or floating point value")


def _parse_float(p: TermState, given: Type | None, negative: bool) -> FloatAttr:
    spelling = p.spelling
    start = p.start
    p.advance()
    type = _literal_type(p, given, F64)
    if not isinstance(type, FloatType):
        raise p.syntax_error("floating point value not valid for specified type")
    try:
        return float_from_bits(type.format.from_text(spelling, negative), type)
    except Error as error:
        raise error.at(p.position(start)) from None


def _parse_integer(p: TermState, given: Type | None, negative: bool) -> Attribute:
    spelling = p.spelling
    start = p.start
    p.advance()
    type = _literal_type(p, given, I64)
    if isinstance(type, IntegerType):
        signed = type.is_signed
        if negative and type.is_unsigned:
            raise p.syntax_error("negative integer literal not valid for unsigned integer type", start)
    elif type is INDEX:
        signed = True
    elif isinstance(type, FloatType):
        return _float_from_integer(p, spelling, negative, type, start)
    else:
        raise p.syntax_error("integer literal not valid for specified type", start)
    value = integer_value(spelling)
    width = bit_width(type)
    if negative:
        fits = value != 0 and (value - 1).bit_length() < width
    else:
        fits = value == 0 or value.bit_length() <= (width - 1 if signed else width)
    if not fits:
        raise p.syntax_error("integer constant out of range for attribute", start)
    return IntegerAttr(-value if negative else value, type)


def _float_from_integer(p: TermState, spelling: str, negative: bool, type: FloatType, start: i64) -> FloatAttr:
    if not spelling.startswith("0x"):
        error = p.syntax_error("unexpected decimal integer literal for a floating point value", start)
        raise error.note("add a trailing dot to make the literal a float")
    if negative:
        raise p.syntax_error("hexadecimal float literal should not have a leading minus", start)
    bits = integer_value(spelling)
    if bits >> type.width:
        raise p.syntax_error("hexadecimal float constant out of range for type", start)
    return float_from_bits(type.format.canonical(bits), type)


def _parse_symbol_reference(p: TermState) -> Attribute:
    root = p.parse_symbol_name()
    nested: list[str] = []
    while p.spelling == ":":
        before_colon = p.previous_end
        p.advance()
        if not p.accept(":"):
            p.rewind(before_colon)
            break
        if p.kind != SYMBOL_NAME:
            raise p.syntax_error("expected nested symbol reference identifier")
        nested.append(p.parse_symbol_name())
    return SymbolRefAttr(root, nested)


def _parse_array(p: TermState) -> Attribute:
    p.advance()
    elements = [] if p.spelling == "]" else [parse_attribute(p, None)]
    while p.accept(","):
        elements.append(parse_attribute(p, None))
    p.require("]", "expected ',' or ']'")
    return ArrayAttr(elements)


def _parse_affine(p: TermState) -> Attribute:
    wants_map = p.spelling == "affine_map"
    suffix = " in affine map" if wants_map else " in integer set"
    p.advance()
    p.expect("<", suffix)
    start = p.start
    value = parse_map_or_set(p)
    if isinstance(value, AffineMap) != wants_map:
        found = "AffineMap, but got IntegerSet" if wants_map else "IntegerSet, but got AffineMap"
        raise p.syntax_error(f"expected {found}", start)
    p.expect(">", suffix)
    return AffineMapAttr(value) if isinstance(value, AffineMap) else IntegerSetAttr(value)


def _parse_stride(p: TermState) -> int:
    if p.accept("?"):
        return DYNAMIC
    start = p.start
    negative = p.accept("-")
    value = integer_value(p.spelling) if p.kind == INTEGER else -1
    if value < 0 or value >> 63:
        raise p.syntax_error("expected a 64-bit signed integer or '?'", start)
    p.advance()
    return -value if negative else value


def _parse_strided(p: TermState) -> Attribute:
    p.advance()
    p.expect("<", " after 'strided'")
    p.expect("[")
    strides = [] if p.spelling == "]" else [_parse_stride(p)]
    while p.accept(","):
        strides.append(_parse_stride(p))
    p.expect("]")
    if p.accept(">"):
        return StridedLayoutAttr(strides)
    p.expect(",")
    p.require("offset", "expected 'offset' after comma")
    p.expect(":", " after 'offset'")
    offset = _parse_stride(p)
    p.expect(">")
    return StridedLayoutAttr(strides, offset)


def _parse_distinct(p: TermState, type: Type | None) -> Attribute:
    start = p.start
    p.advance()
    p.expect("[", " after 'distinct'")
    if p.kind != INTEGER:
        raise p.expected("expected distinct ID")
    number = p.parse_integer(0)
    if number >> 64:
        raise p.syntax_error("expected an unsigned 64-bit integer")
    p.expect("]", " to close distinct ID")
    p.expect("<", " after distinct ID")
    try:
        referenced = UNIT if p.spelling == ">" else parse_attribute(p, type)
    except Error as error:
        if len(error.diagnostics) == 1:  # once, not for each level of nesting
            error.followed_by(p.syntax_error("expected attribute"))
        raise
    p.expect(">", " to close distinct attribute")
    known = p.distinct_attributes.get(number)
    if known is None:
        known = p.distinct_attributes[number] = DistinctAttr(referenced)
    elif known.referenced is not referenced:
        raise p.syntax_error(f"referenced attribute does not match previous definition: {known.referenced}", start)
    return known
