"""Ops that read and write memory at the results of a map."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from brogue.declare import (
    AFFINE_MAP_ATTR,
    BOOL_ATTR,
    READ,
    WRITE,
    Op,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    nonzero_rank_vector_of,
    operand,
    prop,
    result,
)
from brogue.dialects.affine.maps import AppliedMap, HasMaps, applied_to
from brogue.dialects.affine.scopes import is_dimension, scope_of
from brogue.dialects.affine.syntax import Expressions, print_place
from brogue.dialects.memref.access import LOCALITY, parse_prefetch_hints, print_prefetch_hints
from brogue.interfaces.index_lists import IndexLike
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, IndexType, MemRefType, VectorType

_VECTOR = nonzero_rank_vector_of()


class Subscripted(HasMaps):
    """An op with the fields `memref`, `indices` and `map`."""

    memref: Operand[MemRefType]
    indices: VariadicOperand[IndexType]
    map: AffineMap

    @property
    def subscripts(self) -> AppliedMap:
        return AppliedMap(self.map, tuple(self.indices))

    def applied_maps(self) -> Sequence[AppliedMap]:
        return [self.subscripts]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        self.map, self.indices = maps[0]


class Access(Subscripted):
    """A load or a store. One of a vector covers the block of elements that starts at its subscripts."""

    @property
    def accessed_value(self) -> Value:
        """What is loaded or stored."""
        return self.result if self.results else self.operands[0]

    @property
    def is_vector(self) -> bool:
        return isinstance(self, VectorLoad | VectorStore)

    def verify_subscripts(self) -> None:
        map = self.map
        if len(map.results) != self.memref.type.rank:
            raise self.error("affine map num results must equal memref rank")
        if len(self.indices) != map.num_inputs:
            raise self.error("expects as many subscripts as affine map inputs")
        self.verify_map_operands()
        if self.is_vector and self.accessed_value.type.element_type is not self.memref.type.element_type:
            raise self.error("requires memref and vector types of the same elemental type")


def _parse_type_of(p: OpParser, kind: type[Any]) -> Any:
    start = p.start
    type = p.parse_type()
    if not isinstance(type, kind):
        wanted = "builtin.memref" if kind is MemRefType else "builtin.vector"
        raise p.error(f"invalid kind of type specified: expected {wanted}, but found '{type}'", start)
    return type


def _parse_access(p: OpParser, state: OpState, is_store: bool, is_vector: bool) -> None:
    stored = p.parse_operand() if is_store else None
    if is_store:
        p.expect(",")
    memref, subscripts = p.parse_operand(), Expressions(p).parse_list()
    state.attributes = p.accept_attribute_dict() | {"map": AffineMapAttr(subscripts.map)}
    p.expect(":")
    memref_type = _parse_type_of(p, MemRefType)
    value_type = memref_type.element_type
    if is_vector:
        p.expect(",")
        value_type = _parse_type_of(p, VectorType)
    if stored is None:
        state.result_types = [value_type]
    else:
        state.operands = [p.resolve(stored, value_type)]
    state.operands += [p.resolve(memref, memref_type), *subscripts.resolve().operands]


def _print_access(p: OpPrinter, op: Access) -> None:
    if not op.results:
        p.write(" ")
        p.operand(op.accessed_value)
        p.write(",")
    print_place(p, op.memref, op.subscripts)
    p.op_attributes(op, ("map",))
    p.write(" : ")
    p.type(op.memref.type)
    if op.is_vector:
        p.write(", ")
        p.type(op.accessed_value.type)


class Load(Op, Access, name="affine.load"):
    """Reads one element."""

    memref: Operand[MemRefType] = operand(MemRefType, effects=[READ])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    map: AffineMap = prop(AFFINE_MAP_ATTR)
    result: Value = result()

    @classmethod
    def build(cls, memref: ValueLike, subscripts: Sequence[IndexLike] | AppliedMap = (), **keywords: Any) -> Self:
        """At these indices, or at the results of a map."""
        buffer, (map, indices) = as_value(memref), applied_to(subscripts)
        return cls(buffer, indices, map, result_types=[buffer.type.element_type], **keywords)

    def verify(self) -> None:
        if self.result.type is not self.memref.type.element_type:
            raise self.error("result type must match element type of memref")
        self.verify_subscripts()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        _parse_access(p, state, is_store=False, is_vector=False)

    def print(self, p: OpPrinter) -> None:
        _print_access(p, self)


class Store(Op, Access, name="affine.store"):
    """Writes one element."""

    value: Operand[Any] = operand()
    memref: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    map: AffineMap = prop(AFFINE_MAP_ATTR)

    @classmethod
    def build(
        cls, value: ValueLike, memref: ValueLike, subscripts: Sequence[IndexLike] | AppliedMap = (), **keywords: Any
    ) -> Self:
        """At these indices, or at the results of a map."""
        buffer, (map, indices) = as_value(memref), applied_to(subscripts)
        return cls(as_value(value, buffer.type.element_type), buffer, indices, map, **keywords)

    def verify(self) -> None:
        if self.value.type is not self.memref.type.element_type:
            raise self.error("value to store must have the same type as memref element type")
        self.verify_subscripts()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        _parse_access(p, state, is_store=True, is_vector=False)

    def print(self, p: OpPrinter) -> None:
        _print_access(p, self)


class VectorLoad(Op, Access, name="affine.vector_load"):
    """Reads a block of elements as a vector."""

    memref: Operand[MemRefType] = operand(MemRefType, effects=[READ])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    map: AffineMap = prop(AFFINE_MAP_ATTR)
    result: Value[VectorType] = result(_VECTOR)

    @classmethod
    def build(
        cls, type: Type, memref: ValueLike, subscripts: Sequence[IndexLike] | AppliedMap, **keywords: Any
    ) -> Self:
        """A vector of this type, which starts at these indices or at the results of a map."""
        map, indices = applied_to(subscripts)
        return cls(memref, indices, map, result_types=[type], **keywords)

    def verify(self) -> None:
        self.verify_subscripts()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        _parse_access(p, state, is_store=False, is_vector=True)

    def print(self, p: OpPrinter) -> None:
        _print_access(p, self)


class VectorStore(Op, Access, name="affine.vector_store"):
    """Writes a vector to a block of elements."""

    value: Operand[VectorType] = operand(_VECTOR)
    memref: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    map: AffineMap = prop(AFFINE_MAP_ATTR)

    @classmethod
    def build(
        cls, value: ValueLike, memref: ValueLike, subscripts: Sequence[IndexLike] | AppliedMap, **keywords: Any
    ) -> Self:
        """Starting at these indices, or at the results of a map."""
        map, indices = applied_to(subscripts)
        return cls(value, memref, indices, map, **keywords)

    def verify(self) -> None:
        self.verify_subscripts()

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        _parse_access(p, state, is_store=True, is_vector=True)

    def print(self, p: OpPrinter) -> None:
        _print_access(p, self)


class Prefetch(Op, Subscripted, name="affine.prefetch"):
    """Hints that an element will soon be used."""

    memref: Operand[MemRefType] = operand(MemRefType)
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    map: AffineMap = prop(AFFINE_MAP_ATTR)
    is_write: bool = prop(BOOL_ATTR, name="isWrite")
    locality_hint: int = prop(LOCALITY, name="localityHint")
    is_data_cache: bool = prop(BOOL_ATTR, name="isDataCache")

    def verify(self) -> None:
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if len(self.indices) != self.map.num_inputs:
            raise self.error("too few operands")
        if not all(is_dimension(index, scope_of(self)) for index in self.indices):
            raise self.error("index must be a valid dimension or symbol identifier")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        memref, subscripts = p.parse_operand(), Expressions(p).parse_list()
        state.attributes = parse_prefetch_hints(p) | {"map": AffineMapAttr(subscripts.map)}
        p.expect(":")
        state.operands = [p.resolve(memref, _parse_type_of(p, MemRefType)), *subscripts.resolve().operands]

    def print(self, p: OpPrinter) -> None:
        print_place(p, self.memref, self.subscripts)
        print_prefetch_hints(p, self.is_write, self.locality_hint, self.is_data_cache)
        p.op_attributes(self, ("map", "isWrite", "localityHint", "isDataCache"))
        p.write(" : ")
        p.type(self.memref.type)
