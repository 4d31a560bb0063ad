"""The bases of named ops, whose payload follows from a `Formula`; and `fill`, `copy` and `elementwise`."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self

from brogue.declare import ELEMENTS_ATTR, Constraint, OpParser, OpPrinter, OpState, prop
from brogue.dialects.linalg.attributes import ARITY, MAPS_ATTR, ElementwiseKindAttr, TypeFnAttr
from brogue.dialects.linalg.formulas import Formula, Payload
from brogue.dialects.linalg.generic import InsAndOuts
from brogue.dialects.linalg.structured import PARALLEL, element_of, shape_of
from brogue.dialects.linalg.syntax import (
    add_attributes,
    implied_region,
    located,
    parse_ins_and_outs,
    print_ins_and_outs,
    print_results,
)
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import AffineMapAttr, ArrayAttr
from brogue.ir.builder import Builder, active_builder
from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Block, Region, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import ValueLike
from brogue.ir.spec import OPERAND_SEGMENTS
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I64, BaseMemRefType, MemRefType, RankedTensorType, ShapedType, TensorType
from brogue.support.diagnostics import Error, Position
from brogue.support.interning import remember

NOTED_MAPS = "linalg.memoized_indexing_maps"
"""MLIR keeps a copy of some ops' maps under this name, and believes it. brogue keeps it current, and never reads it."""


def maps_attr(maps: Sequence[AffineMap]) -> ArrayAttr:
    return ArrayAttr([AffineMapAttr(map) for map in maps])


def _tree(value: Value, block: Block) -> object:
    """Equal for values that two blocks compute in the same way. A constant may lie outside its block."""
    op = value.op
    if value.parent_block is not block and not (op is not None and op.spec.is_constant):
        return value
    if op is None:
        return value.index
    return op.name, value.type, op.properties, [_tree(operand, block) for operand in op.operands]


def _yielded_trees(block: Block) -> object:
    return [_tree(value, block) for value in block.terminator.operands]


_implied: dict[tuple[object, ...], tuple[int, object]] = {}  # the number of ops of a payload, and its trees


class ImpliedPayload(InsAndOuts):
    """A base for structured ops whose payload is left out of their syntax, and is made by their constructor."""

    @classmethod
    def operand_count(cls, properties: Mapping[str, Attribute]) -> int:
        raise NotImplementedError

    @classmethod
    def make_payload(cls, element_types: Sequence[Type], properties: Mapping[str, Attribute]) -> Block:
        raise NotImplementedError

    @classmethod
    def default_maps(cls, types: Sequence[Type]) -> Sequence[AffineMap] | None:
        """For an op with the property `indexing_maps`, the maps that go without saying."""
        return None

    if not TYPE_CHECKING:

        def __init__(self, /, *args, **keywords):
            super().__init__(*args, **keywords)
            try:
                self._complete()
            except Error as error:
                located = self.error(error.message)
                (active_builder() or Builder()).discard(self)
                raise located from None

    def _complete(self) -> None:
        types, properties = self.operand_types, self.properties
        if self.body.is_empty:
            if len(types) != self.operand_count(properties):
                raise Error(f"expects {self.operand_count(properties)} operands, but got {len(types)}")
            payload = self.make_payload([element_of(type) for type in types], properties)
            self.body.append(located(payload, self.location))
        default = None if "indexing_maps" in properties else self.default_maps(types)
        if default is not None:
            self.set_attribute("indexing_maps", maps_attr(default))

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"inputs": element_of(known["outputs"][0])}

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        if "indexing_maps" in cls.SPEC.property_index and p.accept("indexing_maps"):
            p.expect("=")
            state.attributes["indexing_maps"] = _parse_maps(p)
        start = p.start
        parse_ins_and_outs(p, state, cls.SPEC)
        add_attributes(p, state, p.accept_attribute_dict())
        state.result_types = list(p.accept_arrow_types())
        types, count = [value.type for value in state.operands], cls.operand_count(state.attributes)
        if len(types) != count:
            message = f"ods-gen generated region expects {count} args, got {len(types)}"
            raise p.error(f"[parseNamedStructuredOpRegion] {message}")
        try:
            payload = cls.make_payload([element_of(type) for type in types], state.attributes)
        except Error as error:
            raise p.error(error.message, start) from None
        state.regions = [implied_region(p, payload)]
        default = cls.default_maps(types)
        if default is not None:
            state.attributes.setdefault("indexing_maps", maps_attr(default))

    def needs_generic_form(self) -> bool:
        """The generic form may give any payload, and a pass may change it. The custom form would lose that."""
        payload, properties = self.payload, self.properties
        key = (type(self), *payload.argument_types, *properties.items())
        implied = _implied.get(key) or remember(_implied, key, self._implied_payload())
        size, values = implied
        if len(payload) > size:
            return True
        own = _yielded_trees(payload)
        return own != values and not (size and self._folds_to(own))

    def _folds_to(self, trees: object) -> bool:
        """Whether folding makes this of the implied payload, which it changes if that uses the loops' counters."""
        payload = self.make_payload(self.payload.argument_types, self.properties)
        if not any(op.name == "linalg.index" for op in payload):
            return False
        from brogue.rewrite import apply_rules  # slow to import, and rarely needed

        # On memrefs, the copy is not dead.
        types = [
            MemRefType(shape_of(each), element_of(each)) if shape_of(each) else each for each in self.operand_types
        ]
        block = Block(types)
        copy = block.append(create_op(self.spec, block.arguments, (), self.properties, [Region([payload])]))
        holder = create_op(DEFAULT_CONTEXT.require_op("builtin.module"), regions=[Region([block])])
        for canonicalize in (False, True):
            apply_rules(holder, canonicalize=canonicalize)
            if not copy.is_erased and _yielded_trees(payload) == trees:
                return True
        return False

    def _implied_payload(self) -> tuple[int, object]:
        types, properties = self.payload.argument_types, self.properties
        try:
            if len(types) != self.operand_count(properties):
                return 0, ()
            payload = self.make_payload(types, properties)
        except Error:
            return 0, ()
        return len(payload), _yielded_trees(payload)

    def print(self, p: OpPrinter) -> None:
        elided = [OPERAND_SEGMENTS, NOTED_MAPS]
        if "indexing_maps" in self.spec.property_index:
            elided.append("indexing_maps")
            if list(self.maps()) != self.default_maps(self.operand_types):
                p.write(" indexing_maps = ")
                p.attribute(maps_attr(self.maps()))
        p.op_attributes(self, [*elided, "kind"] if isinstance(self, Elementwise) else elided)
        print_ins_and_outs(p, self)
        print_results(p, self)


def _parse_maps(p: OpParser) -> Attribute:
    start, maps = p.start, p.parse_attribute()
    if not isinstance(maps, ArrayAttr):
        raise p.error("invalid kind of attribute specified", start)
    if not MAPS_ATTR.accepts(maps):
        raise p.error("element of indexing_maps array is not an affine_map")
    return maps


class Named(ImpliedPayload):
    """Derive from this, and set `FORMULA`, to define a named op.

    An op that has a property `cast`, a `TypeFnAttr`, lets its user say whether the formula's casts are signed.
    """

    FORMULA: ClassVar[Formula]

    def __init_subclass__(cls, **keywords: Any) -> None:
        caller = sys._getframe(1)
        position = keywords.setdefault("position", Position(caller.f_code.co_filename, caller.f_lineno, 1))
        if "name" in keywords:
            formula = getattr(cls, "FORMULA", None)
            if not isinstance(formula, Formula):
                raise Error(f"{cls.__name__} needs 'FORMULA = Formula(...)'", position)
            cls._add_fields(formula, position)
        super().__init_subclass__(**keywords)

    @classmethod
    def _add_fields(cls, formula: Formula, position: Position) -> None:
        if formula.num_windows:
            raise Error(f"{cls.__name__} has a window in its formula, so it must derive from Windowed", position)

    @classmethod
    def build(cls, *operands: ValueLike, **keywords: Any) -> Self:
        """The operands are in the order of the formula, with the destinations last."""
        return cls(operands[: cls.FORMULA.num_ins], operands[cls.FORMULA.num_ins :], **keywords)

    @classmethod
    def operand_count(cls, properties: Mapping[str, Attribute]) -> int:
        return len(cls.FORMULA.names)

    @classmethod
    def make_payload(cls, element_types: Sequence[Type], properties: Mapping[str, Attribute]) -> Block:
        unsigned = "cast" in cls.SPEC.property_index and properties.get("cast") is TypeFnAttr("cast_unsigned")
        return cls.FORMULA.payload(element_types, unsigned)

    def maps(self) -> Sequence[AffineMap]:
        return self.FORMULA.maps(self.operand_types)

    def iterators(self) -> Sequence[str]:
        return self.FORMULA.iterators(self.operand_types)

    def _complete(self) -> None:
        super()._complete()
        self._note_maps()

    def _note_maps(self) -> None:
        is_noted = self.spec.dialect_name == "linalg" and "indexing_maps" not in self.spec.property_index
        if is_noted and not self.FORMULA.is_elementwise:
            maps = maps_attr(self.maps())
            if self.get_attribute(NOTED_MAPS) is not maps:
                self.set_attribute(NOTED_MAPS, maps)

    def verify_regions(self) -> None:
        wanted = self.FORMULA.num_ins, len(self.FORMULA.names) - self.FORMULA.num_ins
        if (len(self.inputs), len(self.outputs)) != wanted:
            raise self.error(f"expects {wanted[0]} inputs and {wanted[1]} outputs")
        self._note_maps()


def _steps_attr(count: int) -> Constraint:
    def test(attribute: Attribute) -> bool:
        type = attribute.type if isinstance(attribute, DenseElementsAttr) else None
        return isinstance(type, ShapedType) and type.element_type is I64 and tuple(type.shape) == (count,)

    return Constraint(
        f"64-bit signless int elements attribute of shape [{count}]",
        test,
        storage=DenseElementsAttr,
        to_python=lambda attribute: tuple(attribute.values()),
        from_python=lambda steps: DenseElementsAttr(RankedTensorType([len(steps)], I64), list(steps)),
    )


_window_maps: dict[tuple[object, ...], Sequence[AffineMap]] = {}


class Windowed(Named):
    """A named op that slides windows, as a convolution does. Strides and dilations are 1 by default."""

    strides: Sequence[int] = prop(ELEMENTS_ATTR, default=None)
    dilations: Sequence[int] = prop(ELEMENTS_ATTR, default=None)

    @classmethod
    def _add_fields(cls, formula: Formula, position: Position) -> None:
        if not formula.num_windows:
            raise Error(f"{cls.__name__} has no window in its formula, so it must derive from Named", position)
        for name in ("strides", "dilations"):
            setattr(cls, name, prop(_steps_attr(formula.num_windows), optional=True, default=[1] * formula.num_windows))

    def maps(self) -> Sequence[AffineMap]:
        key = (self.FORMULA, self.get_attribute("strides"), self.get_attribute("dilations"))
        known = _window_maps.get(key)
        if known is None:
            known = remember(_window_maps, key, self.FORMULA.maps(self.operand_types, self.strides, self.dilations))
        return known

    def verify_signature(self) -> None:
        if self.spec.dialect_name == "linalg" and (len(self.inputs) < 2 or len(self.outputs) != 1):
            raise self.error("expected op with 2 inputs and 1 output", named=False)
        idle = [set(steps) for steps in zip(self.strides, self.dilations, strict=True) if 0 in steps]
        if any(steps != {0, 1} for steps in idle):
            raise self.error("unexpected input index map for convolutions", named=False)
        if idle:
            raise self.error("unexpected loop dimension for convolution op", named=False)


class Fill(Named, name="linalg.fill"):
    """Sets every element of the destination to one value."""

    FORMULA = Formula("value -> O", "value")

    def verify_signature(self) -> None:
        if len(self.inputs) != 1 or len(self.outputs) != 1:
            raise self.error("expected op with 1 input and 1 output", named=False)
        type, element = self.inputs[0].type, element_of(self.outputs[0].type)
        if isinstance(type, TensorType | BaseMemRefType):
            raise self.error("expected op with scalar input", named=False)
        if type is not element:
            raise self.error(f"expected fill value type ('{type}') to match output element type ('{element}')")


class Copy(Named, name="linalg.copy"):
    """Copies each element, and converts it to the destination's type."""

    FORMULA = Formula("I -> O", "cast(I)")
    cast: str = prop(TypeFnAttr, optional=True, default="cast_signed")


class Elementwise(ImpliedPayload, name="linalg.elementwise"):
    """Applies the function `kind` to each element. Its maps may transpose and broadcast the inputs."""

    kind: str = prop(ElementwiseKindAttr)
    indexing_maps: Sequence[AffineMap] | None = prop(MAPS_ATTR, default=None)

    @classmethod
    def operand_count(cls, properties: Mapping[str, Attribute]) -> int:
        return ARITY[_kind_in(properties)] + 1

    @classmethod
    def make_payload(cls, element_types: Sequence[Type], properties: Mapping[str, Attribute]) -> Block:
        payload = Payload(element_types)
        return payload.finish([payload.apply(_kind_in(properties), payload.block.arguments[:-1])])

    @classmethod
    def default_maps(cls, types: Sequence[Type]) -> Sequence[AffineMap]:
        return [AffineMap.identity(len(shape_of(types[-1]))) for _ in types]

    def maps(self) -> Sequence[AffineMap]:
        return self.indexing_maps or ()

    def iterators(self) -> Sequence[str]:
        return [PARALLEL] * len(shape_of(self.outputs[0].type)) if self.outputs else []

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        p.expect("kind")
        p.expect("=")
        kind = state.attributes["kind"] = p.parse_attribute()
        if not isinstance(kind, ElementwiseKindAttr):
            raise p.error("expected ElementwiseKind attribute")
        super().parse(p, state)

    def print(self, p: OpPrinter) -> None:
        p.write(" kind=")
        p.attribute(ElementwiseKindAttr(self.kind))
        super().print(p)


def _kind_in(properties: Mapping[str, Attribute]) -> str:
    kind = properties.get("kind")
    if not isinstance(kind, ElementwiseKindAttr):
        raise Error("requires attribute 'kind'")
    return str(kind.value)
