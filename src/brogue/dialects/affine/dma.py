"""Transfers that run in the background. Their operands are one flat list, which their maps divide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from brogue.declare import (
    AFFINE_MAP_ATTR,
    PROPERTIES_AS_ATTRIBUTES,
    READ,
    WRITE,
    Effect,
    Op,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    operand,
    prop,
)
from brogue.dialects.affine.maps import AppliedMap, HasMaps
from brogue.dialects.affine.scopes import is_dimension, scope_of
from brogue.dialects.affine.syntax import Expressions, print_place
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import INDEX, MemRefType

_MAP_NAMES = ("src_map", "dst_map", "tag_map")


class Place(NamedTuple):
    """An element of a buffer."""

    memref: Value
    subscripts: AppliedMap

    @property
    def operands(self) -> tuple[Value, ...]:
        return self.memref, *self.subscripts.operands


def _places(op: Operation, maps: Sequence[AffineMap]) -> list[Place]:
    operands, places, start = op.operands, [], 0
    for map in maps:
        end = start + 1 + map.num_inputs
        places.append(Place(operands[start], AppliedMap(map, operands[start + 1 : end])))
        start = end
    return places


def _verify_indices(op: Operation, indices: Sequence[Value], noun: str) -> None:
    for index in indices:
        if index.type is not INDEX:
            raise op.error(f"{noun} to {op.name.removeprefix('affine.')} must have 'index' type")
        if not is_dimension(index, scope_of(op)):
            raise op.error(f"{noun} must be a valid dimension or symbol identifier")


def _parse_place(p: OpParser) -> tuple[OperandName, Expressions]:
    place = p.parse_operand(), Expressions(p).parse_list()
    p.expect(",")
    return place


def _resolve_place(p: OpParser, state: OpState, place: tuple[OperandName, Expressions], type: Type, name: str) -> None:
    state.operands.append(p.resolve(place[0], type))
    map, operands = place[1].resolve()
    state.operands += operands
    state.attributes[name] = AffineMapAttr(map)


class DmaStart(Op, HasMaps, name="affine.dma_start", traits=(PROPERTIES_AS_ATTRIBUTES,)):
    """Starts copying elements between two buffers; a third, the tag, tells when it is done.

    The operands are the source, the target and the tag, each followed by the operands of its map; then the number of
    elements, and perhaps a stride and the number of elements in each stride.
    """

    operands_: VariadicOperand[Any] = operand(variadic=True)
    src_map: AffineMap = prop(AFFINE_MAP_ATTR)
    dst_map: AffineMap = prop(AFFINE_MAP_ATTR)
    tag_map: AffineMap = prop(AFFINE_MAP_ATTR)

    @property
    def places(self) -> list[Place]:
        """The source, the target and the tag."""
        return _places(self, (self.src_map, self.dst_map, self.tag_map))

    @property
    def amounts(self) -> Sequence[Value]:
        """The number of elements, and the two operands about strides if there are any."""
        return self.operands[3 + self.src_map.num_inputs + self.dst_map.num_inputs + self.tag_map.num_inputs :]

    def applied_maps(self) -> Sequence[AppliedMap]:
        return [place.subscripts for place in self.places]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        places = [Place(old.memref, new) for old, new in zip(self.places, maps, strict=True)]
        self.operands_ = [*(value for place in places for value in place.operands), *self.amounts]
        self.src_map, self.dst_map, self.tag_map = (each.map for each in maps)

    def effects(self) -> list[Effect]:
        return [Effect(kind, place.memref) for kind, place in zip((READ, WRITE, READ), self.places, strict=True)]

    def verify(self) -> None:
        start = 0
        for noun, map in (("source", self.src_map), ("destination", self.dst_map), ("tag", self.tag_map)):
            if start < len(self.operands) and not isinstance(self.operands[start].type, MemRefType):
                raise self.error(f"expected DMA {noun} to be of memref type")
            start += 1 + map.num_inputs
        if len(self.amounts) not in (1, 3):
            raise self.error("incorrect number of operands")
        for noun, place in zip(("src", "dst", "tag"), self.places, strict=True):
            _verify_indices(self, place.subscripts.operands, f"{noun} index")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        places = [_parse_place(p) for _ in _MAP_NAMES]
        amounts = [p.parse_operand(), *(p.parse_operands() if p.accept(",") else [])]
        if len(amounts) not in (1, 3):
            raise p.error("expected two stride related operands", p.name_start)
        state.attributes = p.accept_attribute_dict()
        p.expect(":")
        types = p.parse_type_list()
        if len(types) != 3:
            raise p.error("expected three types", p.name_start)
        for place, type, name in zip(places, types, _MAP_NAMES, strict=True):
            _resolve_place(p, state, place, type, name)
        state.operands += p.resolve_all(amounts, INDEX)

    def print(self, p: OpPrinter) -> None:
        places = self.places
        for place in places:
            print_place(p, *place)
            p.write(",")
        p.write(" ")
        p.operands(self.amounts)
        p.op_attributes(self, _MAP_NAMES)
        p.write(" : ")
        p.types_of([place.memref for place in places])


class DmaWait(Op, HasMaps, name="affine.dma_wait", traits=(PROPERTIES_AS_ATTRIBUTES,)):
    """Waits until the transfer with this tag is done.

    The operands are the tag, the operands of its map, and the number of elements.
    """

    operands_: VariadicOperand[Any] = operand(variadic=True)
    tag_map: AffineMap = prop(AFFINE_MAP_ATTR)

    @property
    def tag(self) -> Place:
        return _places(self, [self.tag_map])[0]

    def applied_maps(self) -> Sequence[AppliedMap]:
        return [self.tag.subscripts]

    def set_applied_maps(self, maps: Sequence[AppliedMap]) -> None:
        self.operands_ = [self.operands[0], *maps[0].operands, self.operands[-1]]
        self.tag_map = maps[0].map

    def verify(self) -> None:
        if not self.operands or not isinstance(self.operands[0].type, MemRefType):
            raise self.error("expected DMA tag to be of memref type")
        _verify_indices(self, self.tag.subscripts.operands, "index")
        if len(self.operands) != self.tag_map.num_inputs + 2:
            raise self.error("incorrect number of operands")

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        tag, count = _parse_place(p), p.parse_operand()
        state.attributes = p.accept_attribute_dict()
        type = p.parse_colon_type()
        _resolve_place(p, state, tag, type, "tag_map")
        state.operands.append(p.resolve(count, INDEX))
        if not isinstance(type, MemRefType):
            raise p.error("expected tag to be of memref type", p.name_start)

    def print(self, p: OpPrinter) -> None:
        print_place(p, *self.tag)
        p.write(", ")
        p.operand(self.operands[-1])
        p.op_attributes(self, _MAP_NAMES)
        p.write(" : ")
        p.type(self.operands[0].type)
