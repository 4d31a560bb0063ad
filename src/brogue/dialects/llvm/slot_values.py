"""Reads and writes of a part of a promoted slot, as arithmetic on the value that it holds."""

from __future__ import annotations

from brogue.dialects.llvm.data_layout import DataLayout
from brogue.dialects.llvm.types import PointerType, is_float, scalar_of
from brogue.ir.attributes import IntegerAttr
from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import IntegerType, VectorType


def make(name: str, operands: list[Value], type: Type | None, **properties: Attribute) -> Operation:
    """The op `llvm.NAME`, in no block. Most of these are defined after the ops that need them here."""
    spec = DEFAULT_CONTEXT.op_spec(f"llvm.{name}")
    assert spec is not None
    return create_op(spec, operands, [] if type is None else [type], properties)


def number(value: int, type: Type) -> Value:
    return make("mlir.constant", [], type, value=IntegerAttr(value, type)).result


def _is_bits(type: Type, layout: DataLayout) -> bool:
    """Whether a type is a plain run of whole bytes, which casts can turn into an integer."""
    element = scalar_of(type)
    if isinstance(type, VectorType) and (type.is_scalable or isinstance(element, PointerType)):
        return False
    return (isinstance(element, IntegerType | PointerType) or is_float(element)) and layout.bit_width(type) % 8 == 0


def fits_in(part: Type, whole: Type, op: Operation) -> bool:
    """Whether an access of the type `part` by `op` can be expressed on a value of the type `whole`."""
    if part is whole:
        return True
    layout = DataLayout.at(op)
    if not (_is_bits(part, layout) and _is_bits(whole, layout)):
        return False
    if isinstance(part, PointerType) and isinstance(whole, PointerType):
        return layout.bit_width(part) == layout.bit_width(whole)
    return layout.bit_width(part) <= layout.bit_width(whole)


def _cast(value: Value, type: Type) -> Value:
    """To a type of the same size."""
    if value.type is type:
        return value
    pointers = isinstance(value.type, PointerType), isinstance(type, PointerType)
    if pointers[0]:
        name = "addrspacecast" if pointers[1] else "ptrtoint"
    else:
        name = "inttoptr" if pointers[1] else "bitcast"
    return make(name, [value], type).result


def _as_integer(value: Value, layout: DataLayout) -> Value:
    return _cast(value, IntegerType(layout.bit_width(value.type)))


def _reinterpreted(value: Value, type: Type, layout: DataLayout) -> Value:
    is_mixed = isinstance(value.type, PointerType) != isinstance(type, PointerType)
    return _cast(_as_integer(value, layout) if is_mixed else value, type)


def read_part(held: Value, type: Type, op: Operation) -> Value:
    """What `op` loads as `type` from the start of memory that holds `held`."""
    if held.type is type:
        return held
    layout = DataLayout.at(op)
    width, unread = layout.bit_width(type), layout.bit_width(held.type) - layout.bit_width(type)
    if not unread:
        return _reinterpreted(held, type, layout)
    bits = _as_integer(held, layout)
    if layout.is_big_endian:
        bits = make("lshr", [bits, number(unread, bits.type)], bits.type).result
    return _cast(make("trunc", [bits], IntegerType(width)).result, type)


def write_part(held: Value, value: Value, op: Operation) -> Value:
    """What memory holds after `op` stores `value` at its start."""
    if held.type is value.type:
        return value
    layout = DataLayout.at(op)
    width, kept = layout.bit_width(value.type), layout.bit_width(held.type) - layout.bit_width(value.type)
    if not kept:
        return _reinterpreted(value, held.type, layout)
    old = _as_integer(held, layout)
    new = make("zext", [_as_integer(value, layout)], old.type).result
    if layout.is_big_endian:
        new = make("shl", [new, number(kept, old.type)], old.type).result
    mask = (1 << kept) - 1 if layout.is_big_endian else -(1 << width)
    rest = make("and", [old, number(mask, old.type)], old.type).result
    return _cast(make("or", [rest, new], old.type).result, held.type)


def repeated(byte: Value, known: Attribute | None, type: Type) -> Value:
    """A number of `type` each of whose bytes is `byte`, which may be `known`."""
    bits = IntegerType(getattr(type, "width", 8))
    if bits.width == 8:
        return byte
    if isinstance(known, IntegerAttr):
        return _cast(number(int.from_bytes(bytes([known.unsigned]) * (bits.width // 8), "big"), bits), type)
    value, covered = make("zext", [byte], bits).result, 8
    while covered < bits.width:
        value = make("or", [value, make("shl", [value, number(covered, bits)], bits).result], bits).result
        covered *= 2
    return _cast(value, type)
