"""Ops that read and write memory."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from brogue.declare import (
    BOOL_ATTR,
    I32_ATTR,
    READ,
    SAME_OPERANDS_ELEMENT_TYPE,
    SAME_OPERANDS_SHAPE,
    WRITE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.memref.constraints import ALIGNMENT, ANY_MEMREF
from brogue.interfaces.slots import Slot, SlotAccess
from brogue.ir.attributes import bool_attr
from brogue.ir.core import Value
from brogue.ir.term import Attribute
from brogue.ir.types import I32, INDEX, BaseMemRefType, IndexType, MemRefType
from brogue.support.hints import Any

_element_type = attrgetter("element_type")
LOCALITY = I32_ATTR.where(lambda hint: 0 <= hint.value <= 3, "whose minimum value is 0 whose maximum value is 3")


def print_place(p: OpPrinter, memref: Value, indices: Sequence[Value]) -> None:
    """` %memref[%i, %j]`."""
    p.write(" ")
    p.operand(memref)
    p.write("[")
    p.operands(indices)
    p.write("]")


class Load(
    Op,
    SlotAccess,
    name="memref.load",
    traits=(types_match_with("result type matches element type of 'memref'", "memref", "result", _element_type),),
    syntax="$memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Reads one element."""

    memref: Operand[MemRefType] = operand(MemRefType, effects=[READ])
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value = result()

    def verify_signature(self) -> None:
        rank = self.memref.type.rank
        if len(self.indices) != rank:
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {len(self.indices)}")

    def can_promote(self, slot: Slot) -> bool:
        return self.memref is slot.pointer


class Store(
    Op,
    SlotAccess,
    name="memref.store",
    traits=(types_match_with("type of 'value' matches element type of 'memref'", "memref", "value", _element_type),),
    syntax="$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
):
    """Writes one element."""

    value: Operand[Any] = operand()
    memref: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, default=())
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("store index operand count not equal to memref rank")

    def can_promote(self, slot: Slot) -> bool:
        return self.memref is slot.pointer and self.value is not slot.pointer

    def stored_value(self, slot: Slot, held: Value) -> Value:
        return self.value


class Copy(
    Op,
    name="memref.copy",
    traits=(SAME_OPERANDS_ELEMENT_TYPE, SAME_OPERANDS_SHAPE),
    syntax="$source `,` $target attr-dict `:` type($source) `to` type($target)",
):
    """Copies all elements to a buffer of the same shape."""

    source: Operand[BaseMemRefType] = operand(ANY_MEMREF, effects=[READ])
    target: Operand[BaseMemRefType] = operand(ANY_MEMREF, effects=[WRITE])


def parse_prefetch_hints(p: OpParser) -> dict[str, Attribute]:
    """`, read, locality<3>, data {attributes}`."""
    p.expect(",")
    access = p.parse_keyword()
    for spelling in (",", "locality", "<"):
        p.expect(spelling)
    hint = p.parse_attribute(I32)
    p.expect(">")
    p.expect(",")
    cache = p.parse_keyword()
    if access not in ("read", "write"):
        raise p.error("rw specifier has to be 'read' or 'write'", p.name_start)
    if cache not in ("data", "instr"):
        raise p.error("cache type has to be 'data' or 'instr'", p.name_start)
    hints = {"isWrite": bool_attr(access == "write"), "localityHint": hint, "isDataCache": bool_attr(cache == "data")}
    return p.accept_attribute_dict() | hints


def print_prefetch_hints(p: OpPrinter, is_write: bool, locality: int, is_data_cache: bool) -> None:
    p.write(f", {'write' if is_write else 'read'}, locality<{locality}>, {'data' if is_data_cache else 'instr'}")


class Prefetch(Op, name="memref.prefetch"):
    """Hints that an element will soon be used."""

    memref: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    is_write: bool = prop(BOOL_ATTR, name="isWrite")
    locality_hint: int = prop(LOCALITY, name="localityHint")
    is_data_cache: bool = prop(BOOL_ATTR, name="isDataCache")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        memref, indices = p.parse_operand(), p.parse_operands("[")
        state.attributes = parse_prefetch_hints(p)
        state.operands = [p.resolve(memref, p.parse_colon_type()), *p.resolve_all(indices, INDEX)]

    def print(self, p: OpPrinter) -> None:
        print_place(p, self.memref, self.indices)
        print_prefetch_hints(p, self.is_write, self.locality_hint, self.is_data_cache)
        p.op_attributes(self, ("isWrite", "localityHint", "isDataCache"))
        p.write(" : ")
        p.type(self.memref.type)

    def verify_signature(self) -> None:
        if len(self.indices) != self.memref.type.rank:
            raise self.error("too few indices")
