"""Loads and stores that assume their accesses are in bounds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from brogue.declare import (
    BOOL_ATTR,
    PURE,
    READ,
    WRITE,
    Constraint,
    Op,
    Operand,
    VariadicOperand,
    any_of,
    fixed_vector_of,
    operand,
    prop,
    result,
    static_memref_of,
)
from brogue.dialects.vector.constraints import (
    ALIGNMENT,
    INDEX_VECTOR,
    RANKED_MASK,
    RANKED_VECTOR,
    VECTOR,
    mask_for,
    require,
    vector_of_shape,
)
from brogue.dialects.vector.masks import Maskable
from brogue.ir.core import Operation, Value
from brogue.ir.operands import ValueLike, as_value, is_number
from brogue.ir.term import Type
from brogue.ir.types import (
    I1,
    INDEX,
    IndexType,
    MemRefType,
    RankedTensorType,
    ShapedType,
    TensorType,
    VectorType,
    element_type_or_self,
)
from brogue.support.hints import Any, Self

_FIXED_MASK: Constraint = fixed_vector_of(I1).where(lambda type: type.rank > 0, "").named(fixed_vector_of(I1).summary)
_TENSOR_OR_MEMREF = any_of(TensorType, MemRefType, summary="Tensor or MemRef of any type values")
_MASKED_LOAD = (
    "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
    " `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
)
_MASKED_STORE = (
    "$base `[` $indices `]` `,` $mask `,` $valueToStore attr-dict"
    " `:` type($base) `,` type($mask) `,` type($valueToStore)"
)


def has_unit_stride(base: MemRefType) -> bool:
    """Whether neighbours in the innermost dimension are neighbours in memory."""
    layout = base.strides_and_offset()
    return layout is not None and layout[0][-1:] in ((), (1,))


def _lane_types(known: Mapping[str, Any]) -> dict[str, Type]:
    """The mask and the vector of a masked access have one shape, which any of its vectors gives."""
    shaped = [known.get(name) for name in ("mask", "pass_thru", "valueToStore", "indices", "result")]
    lanes = next((type for type in shaped if isinstance(type, VectorType)), None)
    if lanes is None:
        return {}
    vector = lanes.clone(None, known["base"].element_type)
    return {"mask": mask_for(lanes), "pass_thru": vector, "valueToStore": vector}


def _verify_plain(op: Load | Store, vector: VectorType, role: str, too_flat: str, plural: str) -> None:
    base = op.base.type
    if vector.is_scalable or vector.num_elements > 1:
        require(op, has_unit_stride(base), "most minor memref dim must have unit stride")
    require(op, base.rank >= vector.rank, too_flat)
    if isinstance(base.element_type, VectorType):
        require(op, base.element_type is vector, f"base memref and {role} vector types should match")
    elif base.element_type is not vector.element_type:
        raise op.error(f"base and {role} element type{plural} should match")
    require(op, len(op.indices) == base.rank, f"requires {base.rank} indices")


def _verify_base(op: Operation, base: ShapedType, count: int, vector: VectorType, role: str) -> None:
    require(op, base.has_rank, "requires base to be a memref or ranked tensor type")
    require(op, base.element_type is vector.element_type, f"base and {role} element type should match")
    require(op, count == base.rank, f"requires {base.rank} indices")


def _verify_lanes(op: Gather | Scatter, vector: VectorType, role: str) -> None:
    _verify_base(op, op.base.type, len(op.offsets), vector, role)
    require(op, vector.shape == op.indices.type.shape, f"expected {role} dim to match indices dim")
    require(op, vector.shape == op.mask.type.shape, f"expected {role} dim to match mask dim")


def _verify_pass_thru(op: MaskedLoad | ExpandLoad | Gather) -> None:
    require(op, op.pass_thru.type is op.result.type, "expected pass_thru of same type as result type")


class Load(Op, name="vector.load", syntax="$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"):
    """Reads a vector from the innermost dimensions of a memref."""

    base: Operand[MemRefType] = operand(MemRefType, effects=(READ,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[VectorType] = result(VECTOR)

    @classmethod
    def build(
        cls, base: ValueLike, indices: Sequence[ValueLike], shape: Sequence[int] | VectorType, **keywords: Any
    ) -> Self:
        type = vector_of_shape(shape, element_type_or_self(as_value(base).type.element_type))
        return cls(base, indices, result_types=[type], **keywords)

    def verify_signature(self) -> None:
        _verify_plain(self, self.result.type, "result", "destination memref has lower rank than the result vector", "s")


class Store(
    Op,
    name="vector.store",
    syntax="$valueToStore `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($valueToStore)",
):
    """Writes a vector to the innermost dimensions of a memref."""

    value_to_store: Operand[VectorType] = operand(VECTOR, name="valueToStore")
    base: Operand[MemRefType] = operand(MemRefType, effects=(WRITE,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    nontemporal: bool = prop(BOOL_ATTR, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, default=None)

    def verify_signature(self) -> None:
        too_flat = "source memref has lower rank than the vector to store"
        _verify_plain(self, self.value_to_store.type, "valueToStore", too_flat, "")


class MaskedLoad(Op, name="vector.maskedload", syntax=_MASKED_LOAD):
    """Reads the lanes that a mask sets; the others come from `pass_thru`."""

    base: Operand[MemRefType] = operand(MemRefType, effects=(READ,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    mask: Operand[VectorType] = operand(RANKED_MASK)
    pass_thru: Operand[VectorType] = operand(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[VectorType] = result(RANKED_VECTOR)

    @classmethod
    def build(
        cls, base: ValueLike, indices: Sequence[ValueLike], mask: ValueLike, pass_thru: ValueLike, **keywords: Any
    ) -> Self:
        lanes = as_value(pass_thru if is_number(mask) else mask).type
        type = lanes.clone(None, as_value(base).type.element_type)
        return cls(base, indices, mask, pass_thru, result_types=[type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def verify_signature(self) -> None:
        _verify_base(self, self.base.type, len(self.indices), self.result.type, "result")
        require(self, self.result.type.shape == self.mask.type.shape, "expected result shape to match mask shape")
        _verify_pass_thru(self)


class MaskedStore(Op, name="vector.maskedstore", syntax=_MASKED_STORE):
    """Writes the lanes that a mask sets."""

    base: Operand[MemRefType] = operand(MemRefType, effects=(WRITE,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    mask: Operand[VectorType] = operand(RANKED_MASK)
    value_to_store: Operand[VectorType] = operand(RANKED_VECTOR, name="valueToStore")
    alignment: int | None = prop(ALIGNMENT, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def verify_signature(self) -> None:
        stored = self.value_to_store.type
        _verify_base(self, self.base.type, len(self.indices), stored, "valueToStore")
        require(self, stored.shape == self.mask.type.shape, "expected valueToStore shape to match mask shape")


class ExpandLoad(Op, name="vector.expandload", syntax=_MASKED_LOAD):
    """Reads consecutive elements into the lanes that a mask sets; the others come from `pass_thru`."""

    base: Operand[MemRefType] = operand(MemRefType, effects=(READ,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    mask: Operand[VectorType] = operand(_FIXED_MASK)
    pass_thru: Operand[VectorType] = operand(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[VectorType] = result(RANKED_VECTOR)

    @classmethod
    def build(
        cls, base: ValueLike, indices: Sequence[ValueLike], mask: ValueLike, pass_thru: ValueLike, **keywords: Any
    ) -> Self:
        lanes = as_value(pass_thru if is_number(mask) else mask).type
        type = lanes.clone(None, as_value(base).type.element_type)
        return cls(base, indices, mask, pass_thru, result_types=[type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def verify_signature(self) -> None:
        _verify_base(self, self.base.type, len(self.indices), self.result.type, "result")
        require(self, self.result.type.shape[0] == self.mask.type.shape[0], "expected result dim to match mask dim")
        _verify_pass_thru(self)


class CompressStore(Op, name="vector.compressstore", syntax=_MASKED_STORE):
    """Writes the lanes that a mask sets to consecutive elements."""

    base: Operand[MemRefType] = operand(MemRefType, effects=(WRITE,))
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    mask: Operand[VectorType] = operand(_FIXED_MASK)
    value_to_store: Operand[VectorType] = operand(RANKED_VECTOR, name="valueToStore")
    alignment: int | None = prop(ALIGNMENT, default=None)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def verify_signature(self) -> None:
        stored = self.value_to_store.type
        _verify_base(self, self.base.type, len(self.indices), stored, "valueToStore")
        require(self, stored.shape[0] == self.mask.type.shape[0], "expected valueToStore dim to match mask dim")


class Gather(
    Op,
    Maskable,
    name="vector.gather",
    syntax="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
    " `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($result)",
):
    """Reads each lane that a mask sets from its own index; the others come from `pass_thru`."""

    base: Operand[ShapedType] = operand(_TENSOR_OR_MEMREF, effects=(READ,))
    offsets: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    indices: Operand[VectorType] = operand(INDEX_VECTOR)
    mask: Operand[VectorType] = operand(RANKED_MASK)
    pass_thru: Operand[VectorType] = operand(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, default=None)
    result: Value[VectorType] = result(RANKED_VECTOR)

    @classmethod
    def build(
        cls,
        base: ValueLike,
        offsets: Sequence[ValueLike],
        indices: ValueLike,
        mask: ValueLike = True,
        pass_thru: ValueLike = 0,
        **keywords: Any,
    ) -> Self:
        type = as_value(indices).type.clone(None, as_value(base).type.element_type)
        return cls(base, offsets, indices, mask, pass_thru, result_types=[type], **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def expected_mask_type(self) -> VectorType:
        return mask_for(self.indices.type)

    def verify_signature(self) -> None:
        _verify_lanes(self, self.result.type, "result")
        _verify_pass_thru(self)


class Scatter(
    Op,
    name="vector.scatter",
    syntax="$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $valueToStore attr-dict"
    " `:` type($base) `,` type($indices) `,` type($mask) `,` type($valueToStore) (`->` type($result)^)?",
):
    """Writes each lane that a mask sets to its own index. For a tensor, the result is the updated tensor."""

    base: Operand[ShapedType] = operand(_TENSOR_OR_MEMREF, effects=(WRITE,))
    offsets: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    indices: Operand[VectorType] = operand(INDEX_VECTOR)
    mask: Operand[VectorType] = operand(RANKED_MASK)
    value_to_store: Operand[VectorType] = operand(RANKED_VECTOR, name="valueToStore")
    alignment: int | None = prop(ALIGNMENT, default=None)
    updated: Value[RankedTensorType] | None = result(RankedTensorType, optional=True, name="result")

    @classmethod
    def build(
        cls,
        base: ValueLike,
        offsets: Sequence[ValueLike],
        indices: ValueLike,
        mask: ValueLike,
        value: ValueLike,
        **keywords: Any,
    ) -> Self:
        type = as_value(base).type
        types = [type] if isinstance(type, RankedTensorType) else []
        return cls(base, offsets, indices, mask, value, result_types=types, **keywords)

    def number_types(self, known: Mapping[str, Any]) -> Mapping[str, Any]:
        return _lane_types(known)

    def verify_signature(self) -> None:
        _verify_lanes(self, self.value_to_store.type, "valueToStore")


def _scalars(type: MemRefType) -> tuple[Type, tuple[int, ...]]:
    """The type and shape that a memref has with its vectors unpacked."""
    element = type.element_type
    return element_type_or_self(element), type.shape + (element.shape if isinstance(element, VectorType) else ())


class TypeCast(
    Op, name="vector.type_cast", traits=(PURE,), syntax="$memref attr-dict `:` type($memref) `to` type($result)"
):
    """A view of a memref in which inner dimensions are those of a vector element."""

    memref: Operand[MemRefType] = operand(static_memref_of())
    result: Value[MemRefType] = result(MemRefType)

    @classmethod
    def build(cls, source: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(source, result_types=[type], **keywords)

    def verify_signature(self) -> None:
        source, target = self.memref.type, self.result.type
        row_major = MemRefType(source.shape, source.element_type).strides_and_offset()
        require(self, source.strides_and_offset() == row_major, "expects operand to be a memref with identity layout")
        require(self, target.layout_map().is_identity, "expects result to be a memref with identity layout")
        require(self, source.memory_space is target.memory_space, "expects result in same memory space")
        (scalar, shape), (new_scalar, new_shape) = _scalars(source), _scalars(target)
        require(self, scalar is new_scalar, f"expects result and operand with same underlying scalar type: '{target}'")
        require(self, shape == new_shape, f"expects concatenated result and operand shapes to be equal: '{target}'")
