"""The constants of LLVM IR. Unlike MLIR's they are no ops: each is written out where it is used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm.constants import leaves_of
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.element_layout import layout_of
from brogue.ir.elements import DenseElementsAttr, DenseResourceElementsAttr, ElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import F64, I8, ComplexType, FloatType, IntegerType, VectorType
from brogue.support.diagnostics import Error
from brogue.support.integers import format_decimal, to_signed, to_unsigned
from brogue.support.output import encode
from brogue.targets.llvm_ir.spelling import quote_bytes
from brogue.targets.llvm_ir.type_names import TypeNames, braced

# The kinds of constant, and what `data` holds for each.
NUMBER: Final = "number"  # the bits, unsigned
ZERO: Final = "zeroinitializer"  # nothing; never of a number
UNDEF: Final = "undef"
POISON: Final = "poison"
MEMBERS: Final = "members"  # a list of constants
SPLAT: Final = "splat"  # the constant in every lane or place
ADDRESS: Final = "address"  # an `Address`
EXPRESSION: Final = "expression"  # the text, and the operand if it is a cast

_MOST_MEMBERS: Final = 1 << 26
_FILLERS: Final[dict[Attribute, str]] = {llvm.ZeroAttr(): ZERO, llvm.UndefAttr(): UNDEF, llvm.PoisonAttr(): POISON}


class Address:
    """A number of bytes past a symbol. `extent` is how many bytes are known to be there; None if it may be null."""

    def __init__(self, symbol: str, extent: int | None, offset: int = 0, flags: frozenset[str] = frozenset()) -> None:
        self.symbol = symbol
        self.extent = extent
        self.offset = offset
        self.flags = flags


class Constant:
    __slots__ = ("data", "kind", "text", "type")

    def __init__(self, type: Any, kind: str, data: Any = None, text: str = "") -> None:
        self.type = type
        self.kind = kind
        self.data = data
        self.text = text  # once it is known

    @property
    def is_zero(self) -> bool:
        return self.kind is ZERO or (self.kind is NUMBER and self.data == 0)

    @property
    def signed(self) -> int:
        return to_signed(self.data, self.type.width)

    def member(self, index: int) -> Constant | None:
        if self.kind is MEMBERS or self.kind is SPLAT:
            found: Constant = self.data if self.kind is SPLAT else self.data[index]
            return found
        if self.kind not in (ZERO, UNDEF, POISON):
            return None
        return filler(
            self.type.body[index] if isinstance(self.type, llvm.StructType) else self.type.element_type, self.kind
        )

    def members(self) -> list[Constant] | None:
        """A new list; None for an expression, and for a vector of unknown length."""
        if self.kind is MEMBERS:
            return list(self.data)
        if self.kind not in (ZERO, UNDEF, POISON, SPLAT) or getattr(self.type, "is_scalable", False):
            return None
        if isinstance(self.type, llvm.StructType):
            return [filler(type, self.kind) for type in self.type.body]
        member = self.member(0)
        return None if member is None else [member] * _checked_length(self.type)


def length_of(type: Any) -> int:
    if isinstance(type, llvm.StructType):
        return len(type.body)
    return type.size if isinstance(type, llvm.ArrayType) else int(type.num_elements)


def _checked_length(type: Type) -> int:
    if length_of(type) > _MOST_MEMBERS:
        raise Error(f"a constant of type '{type}' is past the limit of {_MOST_MEMBERS} elements to write out")
    return length_of(type)


def number(type: Any, value: int) -> Constant:
    return Constant(type, NUMBER, to_unsigned(value, type.width))


def filler(type: Type, kind: str) -> Constant:
    is_number = isinstance(type, IntegerType | FloatType | llvm.PPCFP128Type)
    return Constant(type, NUMBER, 0) if kind is ZERO and is_number else Constant(type, kind)


def splat(type: Type, member: Constant) -> Constant:
    if member.is_zero or member.kind in (UNDEF, POISON):
        return Constant(type, ZERO if member.is_zero else member.kind)
    return Constant(type, SPLAT, member)


def _number_text(type: Any, bits: int) -> str:
    if isinstance(type, IntegerType):
        if type.width == 1:
            return "true" if bits else "false"
        return format_decimal(to_signed(bits, type.width))
    name = getattr(type, "name", "")
    if name == "f32":
        if bits >> 23 & 0xFF == 0xFF:  # widened by hand, since a conversion would quiet a NaN
            return f"0x{bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7FFFFF) << 29:016X}"
        return f"0x{F64.format.from_float(type.format.to_float(bits)):016X}"
    if type.width == 128:
        return f"0x{'L' if name else 'M'}{bits & (1 << 64) - 1:016X}{bits >> 64:016X}"
    letter = {"f16": "H", "bf16": "R", "f80": "K"}.get(name, "")
    return f"0x{letter}{bits:0{type.width // 4}X}"


def gep_flags(flags: frozenset[str]) -> str:
    """With a space before each."""
    signed = " nusw" if "nusw" in flags else ""
    unsigned = " nuw" if "nuw" in flags else ""
    return (" inbounds" if "inbounds_flag" in flags else signed) + unsigned


class ConstantWriter:
    def __init__(self, types: TypeNames, layout: llvm.DataLayout) -> None:
        self.types = types
        self.layout = layout

    def text(self, constant: Constant) -> str:
        if not constant.text:
            constant.text = self._spell(constant)
        return constant.text

    def typed(self, constant: Constant) -> str:
        return f"{self.types[constant.type]} {constant.text or self.text(constant)}"

    def _spell(self, constant: Constant) -> str:
        type, kind, data = constant.type, constant.kind, constant.data
        if kind is NUMBER:
            return _number_text(type, data)
        if kind is ADDRESS:
            if not data.offset:
                return str(data.symbol)
            offset = f"i{self.layout.index_width(type)} {data.offset}"
            return f"getelementptr{gep_flags(data.flags)} (i8, {self.types[type]} {data.symbol}, {offset})"
        if kind is SPLAT and isinstance(type, VectorType):
            return f"splat ({self.typed(data)})"
        if kind is SPLAT or kind is MEMBERS:
            return self._members(type, constant.members() or [])
        if kind is ZERO and isinstance(type, llvm.PointerType | llvm.TokenType):
            return "none" if type is llvm.TOKEN else "null"
        return kind

    def _members(self, type: Type, members: Sequence[Constant]) -> str:
        if (
            isinstance(type, llvm.ArrayType)
            and type.element_type is I8
            and all(each.kind is NUMBER for each in members)
        ):
            return "c" + quote_bytes(bytes([each.data for each in members]))
        texts = {member: self.typed(member) for member in dict.fromkeys(members)}
        inside = ", ".join([texts[member] for member in members])
        if isinstance(type, llvm.StructType):
            return braced(type, inside)
        if isinstance(type, VectorType):
            return f"<{inside}>"
        return f"[{inside}]" if inside else ZERO


def from_attribute(value: Attribute, type: Type) -> Constant:
    if isinstance(value, IntegerAttr) and isinstance(type, IntegerType):
        is_unsigned = value.width == 1 or getattr(value.type, "is_unsigned", False)
        return number(type, value.unsigned if is_unsigned else value.signed)
    if isinstance(value, FloatAttr):
        _check_float(value.type, type)
        return Constant(type, NUMBER, value.bits)
    if value in _FILLERS:
        return filler(type, _FILLERS[value])
    if isinstance(value, StringAttr) and type is llvm.ArrayType(len(encode(value.value)), I8):
        return _from_patterns(type, list(encode(value.value)))
    if isinstance(value, ArrayAttr) and isinstance(type, llvm.StructType | llvm.ArrayType):
        if len(value) != length_of(type):
            raise Error(f"expected {length_of(type)} elements for a constant of type '{type}', but got {len(value)}")
        types = type.body if isinstance(type, llvm.StructType) else [type.element_type] * type.size
        return Constant(type, MEMBERS, [from_attribute(*pair) for pair in zip(value, types, strict=True)])
    if isinstance(value, ElementsAttr) and isinstance(type, llvm.ArrayType | VectorType):
        return _from_elements(value, type)
    if isinstance(type, llvm.StructType):
        raise Error("expected an array attribute for a struct constant")
    raise Error("unsupported constant value")


def _check_float(given: Any, wanted: Type) -> None:
    """A float that LLVM has no type for travels as an integer of its width."""
    if given is not wanted and not (isinstance(wanted, IntegerType) and wanted.width == given.width):
        raise Error("FloatAttr does not match expected type of the constant")


def _from_elements(value: ElementsAttr, type: Type) -> Constant:
    leaf, count, _ = leaves_of(type)
    if isinstance(value, DenseElementsAttr) and value.is_splat:
        return _repeated(type, from_attribute(value.splat_value, leaf))
    if count != value.num_elements:
        raise Error(f"the constant has {value.num_elements} elements, but its type '{type}' has {count}")
    given = value.element_type
    if given is leaf and isinstance(value, DenseElementsAttr):
        return _from_patterns(type, value.bit_patterns())
    if given is leaf and isinstance(value, DenseResourceElementsAttr) and getattr(given, "width", 0) > 1:
        return _from_patterns(type, layout_of(given).unpack(bytes(value.buffer()), count))
    if isinstance(given, ComplexType) and not isinstance(leaf, llvm.StructType):
        raise Error("unsupported constant value")
    return _nested(type, (from_attribute(value.element(index), leaf) for index in range(count)))


def _from_patterns(type: Type, patterns: list[int]) -> Constant:
    leaf = leaves_of(type)[0]
    numbers = {bits: Constant(leaf, NUMBER, bits) for bits in set(patterns)}
    return _nested(type, map(numbers.__getitem__, patterns))


def _nested(type: Type, leaves: Iterator[Constant]) -> Constant:
    if not isinstance(type, llvm.ArrayType | VectorType):
        return next(leaves)
    return Constant(type, MEMBERS, [_nested(type.element_type, leaves) for _ in range(length_of(type))])


def _repeated(type: Type, leaf: Constant) -> Constant:
    return splat(type, _repeated(type.element_type, leaf)) if isinstance(type, llvm.ArrayType | VectorType) else leaf
