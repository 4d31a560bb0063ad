"""Reading `dense<...>`, `sparse<...>`, `dense_resource<...>` and `array<...>`.

Each `parse_x` starts at the keyword. When it is given a type, no `: type` follows the attribute.
"""

from __future__ import annotations

from typing import Final, final

from brogue.ir.element_layout import ElementLayout, is_numeric, layout_of
from brogue.ir.elements import (
    DenseArrayAttr,
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    SparseElementsAttr,
    array_layout,
    dense_from_bits,
    format_shape,
    is_valid_buffer,
)
from brogue.ir.floats import DOUBLE, FloatFormat
from brogue.ir.shaped_types import as_builtin
from brogue.ir.term import Type
from brogue.ir.types import I64, INDEX, IntegerType, RankedTensorType, ShapedType
from brogue.support.diagnostics import Error
from brogue.text.lexer import FLOAT, INTEGER, STRING, unquote
from brogue.text.parsing.asm_parser import AsmParser, integer_value
from brogue.text.parsing.resources_parser import hex_string_value, parse_resource_key

_NEGATIVE: Final = 64  # added to the kind of a token that follows a minus
_ONLY_I1_IS_BOOLEAN: Final = "expected i1 type for 'true' or 'false' values"


def _is_boolean(spelling: str) -> bool:
    return spelling == "true" or spelling == "false"


def float_literal_bits(p: AsmParser, format: FloatFormat, kind: int, spelling: str, negative: bool, at: int) -> int:
    """The bits of the token at offset `at`: a float, or a bit pattern in hexadecimal."""
    if kind == FLOAT:
        try:
            return format.from_text(spelling, negative)
        except Error as error:
            raise error.at(p.position(at)) from None
    if kind != INTEGER:
        raise p.syntax_error("expected floating point literal", at)
    if not spelling.startswith("0x"):
        problem = p.syntax_error("unexpected decimal integer literal for a floating point value", at)
        raise problem.note("add a trailing dot to make the literal a float")
    if negative:
        raise p.syntax_error("hexadecimal float literal should not have a leading minus", at)
    bits = integer_value(spelling)
    if bits >> format.width:
        raise p.syntax_error("hexadecimal float constant out of range for type", at)
    return format.canonical(bits)


def _integer_bits(layout: ElementLayout, spelling: str, negative: bool) -> int:
    """The bits of an integer token, or -1 if it is out of range."""
    value = integer_value(spelling)
    largest_signed = layout.mask >> 1
    if negative:
        return layout.mask + 1 - value if 0 < value <= layout.mask - largest_signed else -1
    type = layout.scalar_type
    signed = type is INDEX or (isinstance(type, IntegerType) and type.is_signed)
    return value if value <= (largest_signed if signed else layout.mask) else -1


@final
class _Literal:
    """The tokens of a tensor literal, kept until its type is known."""

    def __init__(self, p: AsmParser) -> None:
        self.p = p
        self.kinds: list[int] = []
        self.spellings: list[str] = []
        self.starts: list[int] = []
        self.shape: tuple[int, ...] = ()
        self.may_be_hex = False

    def parse(self, allow_hex: bool) -> None:
        self.may_be_hex = allow_hex and self.p.kind == STRING
        if self.p.spelling == "[":
            self.shape = self._parse_list()
        else:
            self._parse_element()

    def _parse_list(self) -> tuple[int, ...]:
        p = self.p
        p.descend()
        p.advance()
        size = 0
        inner: tuple[int, ...] = ()
        while p.spelling != "]" if size == 0 else p.accept(","):
            if p.spelling == "[":
                shape = self._parse_list()
                if size == 0:
                    inner = shape
                consistent = shape == inner
            else:
                self._parse_element()
                consistent = not inner
            if not consistent:
                raise p.syntax_error("tensor literal is invalid; ranks are not consistent between elements")
            size += 1
        p.expect("]")
        p.depth -= 1
        return (size, *inner)

    def _parse_element(self) -> None:
        p = self.p
        if p.kind == INTEGER or p.kind == FLOAT or p.kind == STRING or _is_boolean(p.spelling):
            self._keep(0)
        elif p.accept("-"):
            if p.kind != INTEGER and p.kind != FLOAT:
                raise p.syntax_error("expected integer or floating point literal")
            self._keep(_NEGATIVE)
        elif p.accept("("):
            p.descend()
            self._parse_element()
            p.require(",", "expected ',' between complex elements")
            self._parse_element()
            p.require(")", "expected ')' after complex elements")
            p.depth -= 1
        else:
            raise p.syntax_error("expected element literal of primitive type")

    def _keep(self, sign: int) -> None:
        p = self.p
        self.kinds.append(p.kind + sign)
        self.spellings.append(p.spelling)
        self.starts.append(p.start)
        p.advance()

    def attribute(self, type: ShapedType, at: int) -> DenseElementsAttr | DenseStringElementsAttr:
        if is_numeric(type.element_type):
            return self.numbers(type, at)
        self._check_size(type, 1, at)
        for index, spelling in enumerate(self.spellings):
            if self.kinds[index] != STRING:
                raise self.p.syntax_error(f"expected string token, got {spelling}", at)
        return DenseStringElementsAttr(type, [unquote(spelling) for spelling in self.spellings])

    def numbers(self, type: ShapedType, at: int) -> DenseElementsAttr:
        if self.may_be_hex:
            return self._from_hex(type, at)
        layout = layout_of(type.element_type)
        if layout.parts == 2:
            self._check_size(type, 2, at)
        else:
            self._check_shape(type, at)
        patterns = [self._bits(layout, index) for index in range(len(self.kinds))]
        if layout.parts == 1 and len(patterns) > 1:
            self._check_size(type, 1, at)
        return dense_from_bits(type, patterns)

    def _check_shape(self, type: ShapedType, at: int) -> None:
        if self.shape and self.shape != type.shape:
            raise self.p.syntax_error(
                f"inferred shape of elements literal ({format_shape(self.shape)}) "
                f"does not match type ({format_shape(type.shape)})",
                at,
            )
        if not self.kinds and type.num_elements:
            raise self.p.syntax_error(f"parsed zero elements, but type ('{type}') expected at least 1", at)

    def _check_size(self, type: ShapedType, parts: int, at: int) -> None:
        self._check_shape(type, at)
        count = len(self.kinds)
        wanted = type.num_elements * parts
        if count == wanted or (count == parts and not self.shape):
            return
        owner: Type = type
        if not self.shape:
            owner, wanted = type.element_type, parts
        raise self.p.syntax_error(f"parsed {count} elements, but type ('{owner}') expected {wanted} elements", at)

    def _from_hex(self, type: ShapedType, at: int) -> DenseElementsAttr:
        data = hex_string_value(self.spellings[0])
        if data is None:
            raise self.p.syntax_error("expected string containing hex digits starting with `0x`", self.starts[0])
        if not is_valid_buffer(type, data):
            is_bytewise = layout_of(type.element_type).is_packed and len(data) == type.num_elements
            if is_bytewise and max(data) <= 1:  # as MLIR 23 and jaxlib write booleans
                return dense_from_bits(type, list(data))
            raise self.p.syntax_error(f"elements hex data size is invalid for provided type: '{type}'", at)
        return DenseElementsAttr(type, data)

    def _bits(self, layout: ElementLayout, index: int) -> int:
        p = self.p
        kind = self.kinds[index] & ~_NEGATIVE
        negative = kind != self.kinds[index]
        spelling = self.spellings[index]
        at = self.starts[index]
        format = layout.format
        if format is not None:
            return float_literal_bits(p, format, kind, spelling, negative, at)
        if negative and layout.is_unsigned:
            raise p.syntax_error("expected unsigned integer elements, but parsed negative value", at)
        if kind == FLOAT:
            raise p.syntax_error("expected integer elements, but parsed floating-point", at)
        if kind != INTEGER and kind != STRING:
            if layout.width != 1:
                raise p.syntax_error(_ONLY_I1_IS_BOOLEAN, at)
            return 1 if spelling == "true" else 0
        bits = _integer_bits(layout, spelling, negative) if kind == INTEGER else -1
        if bits < 0:
            raise p.syntax_error("integer constant out of range for type", at)
        return bits


def _stated_type(p: AsmParser, type: Type | None) -> Type:
    if type is not None:
        return type
    p.expect(":")
    return p.parse_type()


def _literal_type(p: AsmParser, type: Type, at: int) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise p.syntax_error("elements literal must be a shaped type", at)
    if not type.has_static_shape:
        raise p.syntax_error("elements literal type must have static shape", at)
    return type


def parse_dense(p: AsmParser, type: Type | None) -> DenseElementsAttr | DenseStringElementsAttr:
    start = p.start
    p.advance()
    p.require("<", "expected '<' after 'dense'")
    literal = _Literal(p)
    if p.spelling != ">":
        literal.parse(True)
    p.expect(">")
    type = _stated_type(p, type)
    shaped = _literal_type(p, as_builtin(type), start)
    attribute = literal.attribute(shaped, start)
    return attribute if shaped is type else attribute.reshape(type)


def parse_sparse(p: AsmParser, type: Type | None) -> SparseElementsAttr:
    start = p.start
    p.advance()
    p.require("<", "Expected '<' after 'sparse'")
    indices = _Literal(p)
    values = _Literal(p)
    empty = p.spelling == ">"
    indices_start = values_start = p.start
    if not empty:
        indices.parse(False)
        p.expect(",")
        values_start = p.start
        values.parse(True)
    p.expect(">")
    shaped = _literal_type(p, _stated_type(p, type), start)
    rows = indices.shape or (0 if empty else 1, shaped.rank)
    try:
        return SparseElementsAttr(
            shaped,
            indices.numbers(RankedTensorType(rows, I64), indices_start),
            values.attribute(RankedTensorType(values.shape or rows[:1], shaped.element_type), values_start),
        )
    except Error as error:
        raise error.at(p.position(start)) from None


def parse_dense_resource(p: AsmParser, type: Type | None) -> DenseResourceElementsAttr:
    start = p.start
    p.advance()
    p.require("<", "expected '<' after 'dense_resource'")
    resource = p.resources.declare(parse_resource_key(p))
    p.expect(">")
    if type is None:
        start = p.start
        p.expect(":")
        type = p.parse_type()
    if not isinstance(type, ShapedType):
        raise p.syntax_error("`dense_resource` expected a shaped type", start)
    return DenseResourceElementsAttr(type, resource)


def parse_dense_array(p: AsmParser) -> DenseArrayAttr:
    p.advance()
    p.require("<", "expected '<' after 'array'")
    start = p.start
    try:
        type = p.parse_type()
    except Error as error:
        raise error.followed_by(p.syntax_error("expected an integer or floating point type", start)) from None
    try:
        layout = array_layout(type)
    except Error as error:
        raise error.at(p.position(start)) from None
    patterns: list[int] = []
    if p.spelling != ">":
        p.require(":", "expected ':' after dense array type")
        format = layout.format
        while not patterns or p.accept(","):
            patterns.append(_parse_array_integer(p, layout) if format is None else _parse_float(p, format))
    p.require(">", "expected '>' to close an array attribute")
    return DenseArrayAttr(type, patterns, True)


def _parse_array_integer(p: AsmParser, layout: ElementLayout) -> int:
    negative = p.accept("-")
    is_number = p.kind == INTEGER
    if is_number:
        bits = _integer_bits(layout, p.spelling, negative)
    elif not _is_boolean(p.spelling):
        raise p.syntax_error("expected integer literal")
    elif layout.width != 1:
        raise p.syntax_error(_ONLY_I1_IS_BOOLEAN)
    else:
        bits = 1 if p.spelling == "true" else 0
    p.advance()
    if is_number and layout.width == 1:
        raise p.syntax_error("expected 'true' or 'false' values for i1 type")
    if bits < 0:
        raise p.syntax_error("integer constant out of range")
    return bits


def _parse_float(p: AsmParser, format: FloatFormat) -> int:
    negative = p.accept("-")
    bits = float_literal_bits(p, format, p.kind, p.spelling, negative, p.start)
    p.advance()
    return bits


def parse_stripped_array(p: AsmParser, element_type: Type) -> DenseArrayAttr:
    """`[1, 2]`: a dense array whose element type the op's format leaves out."""
    layout = layout_of(element_type)
    p.expect("[")
    values: list[int] = []
    if p.spelling != "]":
        while not values or p.accept(","):
            values.append(_parse_stripped_element(p, layout))
    p.expect("]")
    return DenseArrayAttr(element_type, values, True)


def _parse_stripped_element(p: AsmParser, layout: ElementLayout) -> int:
    format = layout.format
    if format is not None:
        if p.kind == INTEGER and p.spelling.startswith("0x") and integer_value(p.spelling) >> format.width == 0:
            return _parse_float(p, format)  # MLIR reads these bits as a double's, and so misreads what it prints
        return format.convert(_parse_float(p, DOUBLE), DOUBLE)[0]
    start = p.start
    value = p.parse_integer(0)
    largest = layout.mask if layout.is_unsigned or layout.width == 1 else layout.mask >> 1
    if not largest - layout.mask <= value <= largest:
        raise p.error("integer value too large", start)
    return value
