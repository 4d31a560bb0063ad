"""Reads and writes that may permute dimensions and run out of bounds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    AFFINE_MAP_ATTR,
    BOOL_ATTR,
    READ,
    WRITE,
    Effect,
    Op,
    Operand,
    OperandName,
    OpParser,
    OpPrinter,
    OpState,
    OptionalOperand,
    VariadicOperand,
    array_attr,
    operand,
    prop,
    result,
)
from brogue.dialects.vector.constraints import (
    RANKED_MASK,
    VECTOR,
    bit_size,
    depends_on_layout,
    dimensions,
    require,
    row_bits,
    vector_of_shape,
    vector_with,
)
from brogue.dialects.vector.masks import Maskable
from brogue.interfaces.destinations import DestinationStyle
from brogue.ir.affine import AffineMap, constant
from brogue.ir.affine_expr import DIM
from brogue.ir.attributes import AffineMapAttr, ArrayAttr, bool_attr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike, as_value
from brogue.ir.shaped_types import is_vector_element
from brogue.ir.term import Type
from brogue.ir.types import (
    I1,
    INDEX,
    IndexType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    VectorType,
    element_type_or_self,
)
from brogue.support.hints import TYPE_CHECKING, Any, ClassVar, Self

_BOOL_ARRAY = array_attr(BOOL_ATTR, "1-bit boolean array attribute")
_NO_VECTOR_MASKS = "does not support masks with vector element type"
_NOT_PROJECTED = "requires a projected permutation_map (at most one dim or the zero constant can appear in each result)"


def _mask_type(vector: VectorType, map: AffineMap) -> VectorType | None:
    """A mask is laid out like the memory, not like the vector, and has no dimension for a broadcast."""
    inverse = map.without_unused_dims().inverse()
    if inverse is None or len(map.results) != vector.rank:
        return None
    return vector_with([dimensions(vector)[expr.value] for expr in inverse.results] or [(1, False)], I1)


def _innermost_map(base: ShapedType, vector: VectorType) -> AffineMap:
    if base.rank == 0 and vector.shape == (1,):
        return AffineMap(0, 0, [constant(0)])
    return AffineMap.minor_identity(base.rank, vector.rank - len(dimensions(base.element_type)))


def _usual_fields(base: ShapedType, vector: VectorType, keywords: dict[str, Any]) -> dict[str, Any]:
    """Unless `keywords` say otherwise, a transfer is along the innermost dimensions, and may be out of bounds."""
    map = keywords.get("permutation_map") or _innermost_map(base, vector)
    return {"mask": None, "permutation_map": map, "in_bounds": [False] * len(map.results), **keywords}


class _Signature:
    """The attributes and the two types that end the custom form of a transfer."""

    def __init__(self, p: OpParser, state: OpState, vector_at: int) -> None:
        state.attributes = attributes = p.accept_attribute_dict()
        self.start = p.start
        p.expect(":")
        types = p.parse_type_list()
        if len(types) != 2:
            raise p.error("requires two types", self.start)
        vector, base = types[vector_at], types[1 - vector_at]
        has_base = isinstance(base, MemRefType | RankedTensorType)
        if not isinstance(vector, VectorType) and (has_base or vector_at == 0):
            raise p.error("requires vector type", self.start)
        if not isinstance(base, MemRefType | RankedTensorType) or not isinstance(vector, VectorType):
            raise p.error("requires memref or ranked tensor type", self.start)
        self.vector, self.base = vector, base
        given = attributes.get("permutation_map") or AffineMapAttr(self._usual_map(p))
        if not isinstance(given, AffineMapAttr):
            raise p.error("requires an affine map for 'permutation_map'", self.start)
        self.map = given.map
        attributes["permutation_map"] = given
        if "in_bounds" not in attributes:
            attributes["in_bounds"] = ArrayAttr([bool_attr(False)] * len(self.map.results))

    def _usual_map(self, p: OpParser) -> AffineMap:
        rank = self.vector.rank - len(dimensions(self.base.element_type))
        if not 0 <= rank <= self.base.rank:
            raise p.error("expected a custom permutation_map when rank(source) != rank(destination)", self.start)
        return _innermost_map(self.base, self.vector)

    def resolve_mask(self, p: OpParser, mask: OperandName | None) -> list[Value[Type]]:
        if mask is None:
            return []
        if isinstance(self.base.element_type, VectorType):
            raise p.error(_NO_VECTOR_MASKS, mask.start)
        if self.vector.rank != len(self.map.results):
            raise p.error("expected the same rank for the vector and the results of the permutation map", self.start)
        type = _mask_type(self.vector, self.map)
        if type is None:
            raise p.error(_NOT_PROJECTED, self.start)
        return [p.resolve(mask, type)]


class Transfer(Op, Maskable):
    """What `TransferRead` and `TransferWrite` share."""

    _effect: ClassVar[str]

    if TYPE_CHECKING:  # the two ops have these fields in different orders

        @property
        def base(self) -> Value[ShapedType]: ...
        @property
        def indices(self) -> Sequence[Value[IndexType]]: ...
        @property
        def permutation_map(self) -> AffineMap: ...
        @property
        def mask(self) -> Value[VectorType] | None: ...
        @property
        def in_bounds(self) -> Sequence[bool]: ...
        @property
        def vector(self) -> Value[VectorType]: ...

    def expected_mask_type(self) -> VectorType | None:
        return _mask_type(self.vector.type, self.permutation_map)

    def effects(self) -> list[Effect]:
        return [Effect(self._effect, self.base)] if isinstance(self.base.type, MemRefType) else []

    def is_speculatable(self) -> bool:
        return not isinstance(self.base.type, MemRefType)

    def _print_access(self, p: OpPrinter) -> None:
        p.operand(self.base)
        p.write("[")
        p.operands(self.indices)
        p.write("]")

    def _print_signature(self, p: OpPrinter, *types: Type) -> None:
        if self.mask is not None:
            p.write(", ")
            p.operand(self.mask)
        elided = ["operandSegmentSizes"]
        if not any(self.in_bounds):
            elided.append("in_bounds")
        if self.permutation_map.is_minor_identity:
            elided.append("permutation_map")
        p.op_attributes(self, elided)
        p.write(" : ")
        p.types(types)

    def verify(self) -> None:
        self._refuse_masked()
        if depends_on_layout(self.base.type, self.vector.type):
            self._verify_sizes()

    def _verify_sizes(self) -> None:
        element = self.base.type.element_type
        if isinstance(element, VectorType):
            unit, what = row_bits(element, self), "minor 1-D vector of the source"
        else:
            unit, what = bit_size(element, self), "source element type"
        if unit and row_bits(self.vector.type, self) % unit:
            multiple = f"an integral multiple of the bitwidth of the {what}"
            raise self.error(f"requires the bitwidth of the minor 1-D vector to be {multiple}")

    def _refuse_masked(self) -> None:
        require(self, "masked" not in self.attributes, "masked attribute has been removed. Use in_bounds instead.")

    def _verify_indices(self) -> None:
        base = self.base.type
        require(self, not base.has_rank or len(self.indices) == base.rank, f"requires {base.rank} indices")

    def _verify_types(self) -> None:
        self._refuse_masked()  # again here, where MLIR makes that check
        base, vector, map = self.base.type, self.vector.type, self.permutation_map
        if not isinstance(base, MemRefType | RankedTensorType):
            raise self.error("requires source to be a memref or ranked tensor type")
        element = base.element_type
        nested = len(dimensions(element))
        self._verify_sizes()
        require(self, nested <= vector.rank, "requires source vector element and vector result ranks to match.")
        if len(map.results) != vector.rank - nested:
            raise self.error("requires a permutation_map with result dims of the same rank as the vector type")
        require(self, self.mask is None or not isinstance(element, VectorType), _NO_VECTOR_MASKS)
        require(self, map.num_symbols == 0, "requires permutation_map without symbols")
        if map.num_dims != base.rank:
            raise self.error("requires a permutation_map with input dims of the same rank as the source type")
        if self.mask is not None and (expected := self.expected_mask_type()) not in (None, self.mask.type):
            found = f"mask operand type ('{self.mask.type}')"
            raise self.error(f"inferred mask type ('{expected}') and {found} don't match")
        if len(map.results) != len(self.in_bounds):
            counts = f"{AffineMapAttr(map)} vs inBounds of size: {len(self.in_bounds)}"
            raise self.error(f"expects the in_bounds attr of same rank as permutation_map results: {counts}")

    def _verify_permutation(self) -> None:
        used = [expr for expr in self.permutation_map.results if expr is not constant(0)]
        for index, expr in enumerate(used):
            require(self, expr.kind == DIM, _NOT_PROJECTED)
            if expr in used[:index]:
                raise self.error("requires a permutation_map that is a permutation (found one dim used more than once)")


class TransferRead(Transfer, name="vector.transfer_read"):
    """Reads a vector from a memref or tensor, with `padding` in the lanes that are out of bounds or masked off."""

    base: Operand[ShapedType] = operand(ShapedType)
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    permutation_map: AffineMap = prop(AFFINE_MAP_ATTR)
    padding: Operand[Type] = operand()
    mask: OptionalOperand[VectorType] = operand(RANKED_MASK, optional=True)
    in_bounds: Sequence[bool] = prop(_BOOL_ARRAY)
    vector: Value[VectorType] = result(VECTOR)

    supports_passthru: ClassVar[bool] = True
    _effect: ClassVar[str] = READ

    @classmethod
    def build(
        cls,
        base: ValueLike,
        indices: Sequence[ValueLike],
        shape: Sequence[int] | VectorType,
        padding: ValueLike = 0,
        **keywords: Any,
    ) -> Self:
        whole = as_value(base).type
        type = vector_of_shape(shape, element_type_or_self(whole.element_type))
        return cls(base, indices, padding=padding, result_types=[type], **_usual_fields(whole, type, keywords))

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"padding": known["base"].element_type, "mask": _mask_type(known["vector"], self.permutation_map)}

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        base, indices = p.parse_operand(), p.parse_operands("[")
        p.expect(",")
        padding = p.parse_operand()
        mask = p.parse_operand() if p.accept(",") else None
        signature = _Signature(p, state, vector_at=1)
        state.add_segments(
            [p.resolve(base, signature.base)],
            p.resolve_all(indices, INDEX),
            [p.resolve(padding, signature.base.element_type)],
            signature.resolve_mask(p, mask),
        )
        state.result_types = [signature.vector]

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        self._print_access(p)
        p.write(", ")
        p.operand(self.padding)
        self._print_signature(p, self.base.type, self.vector.type)

    def verify_signature(self) -> None:
        self._verify_indices()
        self._verify_types()
        element, padding = self.base.type.element_type, self.padding.type
        if isinstance(element, VectorType):
            require(self, padding is element, "requires source element type and padding type to match.")
        else:
            require(self, is_vector_element(padding), "requires valid padding vector elemental type")
            require(self, padding is element, "requires formal padding and source of the same elemental type")
        self._verify_permutation()


class TransferWrite(Transfer, DestinationStyle, name="vector.transfer_write"):
    """Writes the lanes of a vector that are in bounds and not masked off. For a tensor, the result is its update."""

    vector: Operand[VectorType] = operand(VECTOR, name="valueToStore")
    base: Operand[ShapedType] = operand(ShapedType)
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    permutation_map: AffineMap = prop(AFFINE_MAP_ATTR)
    mask: OptionalOperand[VectorType] = operand(RANKED_MASK, optional=True)
    in_bounds: Sequence[bool] = prop(_BOOL_ARRAY)
    updated: Value[RankedTensorType] | None = result(RankedTensorType, optional=True, name="result")

    _effect: ClassVar[str] = WRITE

    @classmethod
    def build(cls, vector: ValueLike, base: ValueLike, indices: Sequence[ValueLike], **keywords: Any) -> Self:
        whole = as_value(base).type
        types = [whole] if isinstance(whole, RankedTensorType) else []
        return cls(vector, base, indices, result_types=types, **_usual_fields(whole, as_value(vector).type, keywords))

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"mask": _mask_type(known["valueToStore"], self.permutation_map)}

    def destination_indices(self) -> Sequence[int]:
        return (1,)

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        vector = p.parse_operand()
        p.expect(",")
        base, indices = p.parse_operand(), p.parse_operands("[")
        mask = p.parse_operand() if p.accept(",") else None
        signature = _Signature(p, state, vector_at=0)
        state.add_segments(
            [p.resolve(vector, signature.vector)],
            [p.resolve(base, signature.base)],
            p.resolve_all(indices, INDEX),
            signature.resolve_mask(p, mask),
        )
        state.result_types = [signature.base] if isinstance(signature.base, RankedTensorType) else []

    def print(self, p: OpPrinter) -> None:
        p.write(" ")
        p.operand(self.vector)
        p.write(", ")
        self._print_access(p)
        self._print_signature(p, self.vector.type, self.base.type)

    def verify_signature(self) -> None:
        self._verify_indices()
        require(self, not self.permutation_map.broadcast_dims(), "should not have broadcast dimensions")
        self._verify_types()
        self._verify_permutation()
