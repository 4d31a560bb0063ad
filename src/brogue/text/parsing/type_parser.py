"""Reads the builtin types."""

from __future__ import annotations

from typing import Final

from brogue.ir.floats import FORMATS
from brogue.ir.shaped_types import is_memref_element, is_memref_layout, is_tensor_element
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    INDEX,
    NONE,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    RankedTensorType,
    TupleType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
)
from brogue.support.diagnostics import Error
from brogue.support.integers import parse_decimal
from brogue.text.lexer import TYPE_NAME, WORD
from brogue.text.parsing.dialect_parser import parse_dialect_type
from brogue.text.parsing.dimension_parser import parse_dimensions, parse_vector_dimensions, parse_x
from brogue.text.parsing.term_state import TermState

_WITH_PARAMETERS: Final = {"memref", "tensor", "vector", "complex", "tuple"}
_SIGNEDNESS: Final = {"i": "signless", "si": "signed", "ui": "unsigned"}

# The types that are one word; floats and the usual integers join as they are met.
_by_spelling: Final[dict[str, Type]] = {"index": INDEX, "none": NONE}
_WIDEST_KEPT: Final = 128


def accept_type(p: TermState) -> Type | None:
    if p.kind == WORD:
        known = _by_spelling.get(p.spelling)
        if known is None:
            return _parse_with_parameters(p) if p.spelling in _WITH_PARAMETERS else _accept_number_type(p)
        p.advance()
        return known
    if p.kind == TYPE_NAME:
        return parse_dialect_type(p)
    return _parse_function(p) if p.spelling == "(" else None


def parse_type(p: TermState) -> Type:
    type = accept_type(p)
    if type is None:
        raise p.expected("expected non-function type")
    return type


def parse_type_list(p: TermState) -> list[Type]:
    types = [parse_type(p)]
    while p.accept(","):
        types.append(parse_type(p))
    return types


def parse_function_results(p: TermState) -> list[Type]:
    return _parse_parenthesized(p) if p.spelling == "(" else [parse_type(p)]


def _parse_parenthesized(p: TermState) -> list[Type]:
    p.advance()
    types = [] if p.spelling == ")" else parse_type_list(p)
    p.require(")", "expected ')'")
    return types


def _parse_function(p: TermState) -> Type:
    end = p.line_end()
    key = p.key_up_to(p.start, end)
    type = p.types_by_text.get(key)
    if type is not None:
        p.rewind(end)
        return type
    p.descend()
    inputs = _parse_parenthesized(p)
    p.require("->", "expected '->' in function type")
    results = parse_function_results(p)
    p.depth -= 1
    type = FunctionType(inputs, results)
    if key and p.previous_end == end:
        p.make_room(key)
        p.types_by_text[key] = type
    return type


def _accept_number_type(p: TermState) -> Type | None:
    word = p.spelling
    type: Type
    if word in FORMATS:
        type = _by_spelling[word] = FloatType(word)
    else:
        prefix = word.rstrip("0123456789")
        if prefix == word or prefix not in _SIGNEDNESS:
            return None
        width = parse_decimal(word[len(prefix) :])
        if width >> 32:
            raise p.syntax_error("invalid integer width")
        try:
            type = IntegerType(width, _SIGNEDNESS[prefix])
        except Error as error:
            raise error.at(p.position(p.start)) from None
        if width <= _WIDEST_KEPT:
            _by_spelling[word] = type
    p.advance()
    return type


def _parse_with_parameters(p: TermState) -> Type:
    known = p.recall()
    if isinstance(known, Type):
        return known
    start = p.start
    keyword = p.spelling
    p.descend()
    p.advance()
    if not p.accept("<"):
        raise p.expected(f"expected '<' in {keyword} type")
    try:
        if keyword == "memref":
            type = _parse_memref(p)
        elif keyword == "tensor":
            type = _parse_tensor(p)
        elif keyword == "vector":
            type = _parse_vector(p)
        elif keyword == "complex":
            type = _parse_complex(p)
        else:
            type = _parse_tuple(p)
    except Error as error:
        raise error.at(p.position(start)) from None
    p.depth -= 1
    p.remember(start, type)
    return type


def _parse_complex(p: TermState) -> Type:
    element_start = p.start
    element = parse_type(p)
    p.require(">", "expected '>' in complex type")
    if not isinstance(element, (IntegerType, FloatType)):
        raise p.syntax_error("invalid element type for complex", element_start)
    return ComplexType(element)


def _parse_tuple(p: TermState) -> Type:
    types = [] if p.spelling == ">" else parse_type_list(p)
    p.require(">", "expected '>' in tuple type")
    return TupleType(types)


def _parse_vector(p: TermState) -> Type:
    sizes, scalable = parse_vector_dimensions(p)
    element = parse_type(p)
    p.require(">", "expected '>' in vector type")
    return VectorType(sizes, element, scalable)


def _parse_shape(p: TermState) -> list[int] | None:
    """The sizes, or None for `*x`."""
    if p.accept("*"):
        parse_x(p)
        return None
    return parse_dimensions(p, True, True)


def _parse_tensor(p: TermState) -> Type:
    shape = _parse_shape(p)
    element_start = p.start
    element = parse_type(p)
    encoding = p.accept_attribute() if p.accept(",") else None
    close = p.start
    p.require(">", "expected '>' in tensor type")
    if not is_tensor_element(element):
        raise p.syntax_error("invalid tensor element type", element_start)
    if shape is None:
        if encoding is not None:
            raise p.syntax_error("cannot apply encoding to unranked tensor")
        return UnrankedTensorType(element)
    try:
        return RankedTensorType(shape, element, encoding)
    except Error as error:
        raise error.at(p.position(close)) from None


def _parse_memref(p: TermState) -> Type:
    shape = _parse_shape(p)
    element_start = p.start
    element = parse_type(p)
    if not is_memref_element(element):
        raise p.syntax_error("invalid memref element type", element_start)
    layout: Attribute | None = None
    space: Attribute | None = None
    if p.spelling != "," and p.spelling != ">":
        raise p.expected("expected ',' or '>' in memref type")
    while p.accept(","):
        if p.spelling == ">" and layout is None and space is None:
            raise p.expected("expected list element")
        attribute = p.parse_attribute()
        if not is_memref_layout(attribute):
            if space is not None:
                raise p.syntax_error("multiple memory spaces specified in memref type")
            space = attribute
        elif shape is None:
            raise p.syntax_error("cannot have affine map for unranked memref type")
        elif space is not None:
            raise p.syntax_error("expected memory space to be last in memref type")
        else:
            layout = attribute
    p.require(">", "expected ',' or '>'")
    return UnrankedMemRefType(element, space) if shape is None else MemRefType(shape, element, layout, space)
