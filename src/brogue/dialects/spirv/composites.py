"""Making composites, and taking them apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from brogue.declare import (
    PURE,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    VariadicOperand,
    all_element_types_match,
    all_types_match,
    operand,
    prop,
    result,
    types_match_with,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.base import SpirvOp, family, print_decorations
from brogue.dialects.spirv.types import (
    CooperativeMatrixType,
    component_count,
    is_composite,
    is_scalar,
    member_count,
    member_type,
)
from brogue.ir.attributes import ArrayAttr, IntegerAttr
from brogue.ir.core import Value
from brogue.ir.term import Attribute, Type
from brogue.ir.traits import INFERS_OMITTED_TYPES, REPEATABLE_SYNTAX
from brogue.ir.types import VectorType, element_type_or_self
from brogue.support.diagnostics import Error


def _type_at(type: Type, indices: Attribute | None, error: Callable[[str], Error]) -> Type:
    if not isinstance(indices, ArrayAttr):
        raise error("expected a 32-bit integer array attribute for 'indices'")
    if not indices.elements:
        raise error("expected at least one index for spirv.CompositeExtract")
    numbers = []
    for each in indices.elements:
        if not isinstance(each, IntegerAttr):
            raise error(f"expected an 32-bit integer for index, but found '{each}'")
        numbers.append(each.signed)
    for index in numbers:
        if not is_composite(type):
            raise error(f"cannot extract from non-composite type '{type}' with index {index}")
        count = member_count(type)
        if count is not None and not 0 <= index < count:
            raise error(f"index {index} out of bounds for '{type}'")
        type = member_type(type, index)
    return type


class CompositeConstruct(
    SpirvOp,
    name="spirv.CompositeConstruct",
    traits=(PURE,),
    syntax="$constituents attr-dict `:` `(` type(operands) `)` `->` type($result)",
):
    """A composite of these members. A vector may also be made of shorter ones."""

    constituents: VariadicOperand[Type] = operand(c.ANY, variadic=True)
    result: Value[Type] = result(c.COMPOSITE)

    def _expect(self, wanted: Type, given: Type) -> None:
        if given is not wanted:
            raise self.error(f"operand type mismatch: expected operand type '{wanted}', but provided '{given}'")

    def verify_signature(self) -> None:
        type, given = self.result.type, self.operand_types
        if isinstance(type, CooperativeMatrixType):
            if len(given) != 1:
                raise self.error(f"has incorrect number of operands: expected 1, but provided {len(given)}")
            return self._expect(type.element_type, given[0])
        if len(given) == member_count(type):
            for index, each in enumerate(given):
                self._expect(member_type(type, index), each)
            return None
        if not isinstance(type, VectorType):
            message = "expected to return a vector or cooperative matrix when the number of constituents is less"
            raise self.error(f"{message} than what the result needs")
        for each in given:
            if not isinstance(each, VectorType) and not is_scalar(each):
                message = "operand type mismatch: expected operand to have a scalar or vector type"
                raise self.error(f"{message}, but provided '{each}'")
            if element_type_or_self(each) is not type.element_type:
                message = f"operand element type mismatch: expected to be '{type.element_type}'"
                raise self.error(f"{message}, but provided '{element_type_or_self(each)}'")
        total = sum(map(component_count, given))
        if total != type.num_elements:
            raise self.error(f"has incorrect number of operands: expected {type.num_elements}, but provided {total}")
        return None


class CompositeExtract(
    SpirvOp,
    name="spirv.CompositeExtract",
    traits=(INFERS_OMITTED_TYPES, PURE, REPEATABLE_SYNTAX, c.USABLE_IN_SPEC_CONSTANT_OP),
):
    """The member that a path of indices leads to."""

    composite: Operand[Type] = operand(c.COMPOSITE)
    indices: Sequence[int] = prop(c.I32_ARRAY_ATTR)
    result: Value[Type] = result(c.ANY, name="component")

    def _member_type(self) -> Type:
        return _type_at(self.composite.type, self.get_attribute("indices"), partial(self.error, named=False))

    def infer_types(self) -> list[Type]:
        return list(self.result_types) or [self._member_type()]  # `verify_signature` words a mismatch

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        composite = p.parse_operand()
        start = p.start
        indices = state.attributes["indices"] = p.parse_attribute()
        state.attributes.update(p.accept_attribute_dict())
        type = p.parse_colon_type()
        state.operands = [p.resolve(composite, type)]
        state.result_types = [_type_at(type, indices, lambda message: p.error(message, start))]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operand(self.composite)
        p.attribute(self.properties["indices"])
        print_decorations(p, self)
        p.write(" : ")
        p.type(self.composite.type)

    def verify_signature(self) -> None:
        wanted = self._member_type()
        if wanted is not self.result.type:
            raise self.error(f"invalid result type: expected '{wanted}' but provided '{self.result.type}'")


class CompositeInsert(
    SpirvOp, name="spirv.CompositeInsert", traits=(PURE, REPEATABLE_SYNTAX, c.USABLE_IN_SPEC_CONSTANT_OP)
):
    """A composite with one member replaced."""

    object: Operand[Type] = operand(c.ANY)
    composite: Operand[Type] = operand(c.COMPOSITE)
    indices: Sequence[int] = prop(c.I32_ARRAY_ATTR)
    result: Value[Type] = result(c.COMPOSITE)

    def infer_types(self) -> list[Type]:
        return list(self.result_types) or [self.composite.type]

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        start = p.start
        names = p.parse_operands()
        if len(names) != 2:
            raise p.error("expected 2 operands", start)
        state.attributes["indices"] = p.parse_attribute()
        state.attributes.update(p.accept_attribute_dict())
        member = p.parse_colon_type()
        p.expect("into")
        state.result_types = [p.parse_type()]
        state.operands = p.resolve_all(names, [member, *state.result_types])

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operands(self.operands)
        p.attribute(self.properties["indices"])
        print_decorations(p, self)
        p.write(" : ")
        p.type(self.object.type)
        p.write(" into ")
        p.type(self.composite.type)

    def verify_signature(self) -> None:
        composite = self.composite.type
        wanted = _type_at(composite, self.get_attribute("indices"), partial(self.error, named=False))
        if wanted is not self.object.type:
            raise self.error(f"object operand type should be '{wanted}', but found '{self.object.type}'")
        if composite is not self.result.type:
            message = "result type should be the same as the composite type"
            raise self.error(f"{message}, but found '{composite}' vs '{self.result.type}'")


class VectorShuffle(
    SpirvOp,
    name="spirv.VectorShuffle",
    traits=(PURE, all_element_types_match("vector1", "vector2", "result")),
    syntax="attr-dict $components $vector1 `,` $vector2 `:` type($vector1) `,` type($vector2) `->` type($result)",
):
    """Components picked from two vectors; -1 leaves one undefined."""

    vector1: Operand[VectorType] = operand(c.VECTOR)
    vector2: Operand[VectorType] = operand(c.VECTOR)
    components: Sequence[int] = prop(c.I32_ARRAY_ATTR)
    result: Value[VectorType] = result(c.VECTOR)

    def verify_signature(self) -> None:
        count, picks = self.result.type.num_elements, self.components
        if count != len(picks):
            message = f"result type element count ({count}) mismatch with the number of component selectors"
            raise self.error(f"{message} ({len(picks)})")
        total = self.vector1.type.num_elements + self.vector2.type.num_elements
        for pick in picks:
            if not -1 <= pick < total:
                message = f"component selector {pick % (1 << 32)} out of range"
                raise self.error(f"{message}: expected to be in [0, {total}) or 0xffffffff")


_ELEMENT = "type of '{}' matches element type of 'vector'"
_INDEXED = "$vector `[` $index `]` attr-dict `:` type($vector) `,` type($index)"
family(
    "VectorExtractDynamic",
    SpirvOp,
    PURE,
    types_match_with(_ELEMENT.format("result"), "vector", "result", element_type_or_self),
    syntax=_INDEXED,
    vector=operand(c.VECTOR),
    index=operand(c.INTEGER),
    result=result(c.SCALAR),
)
family(
    "VectorInsertDynamic",
    SpirvOp,
    PURE,
    types_match_with(_ELEMENT.format("component"), "vector", "component", element_type_or_self),
    all_types_match("vector", "result"),
    syntax=f"$component `,` {_INDEXED}",
    vector=operand(c.VECTOR),
    component=operand(c.SCALAR),
    index=operand(c.INTEGER),
    result=result(c.VECTOR),
)
