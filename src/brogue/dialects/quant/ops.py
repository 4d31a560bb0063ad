"""Casts between quantized values, the floats that they stand for, and the integers that store them."""

from __future__ import annotations

from typing import Final

from brogue.declare import (
    ANY_FLOAT,
    PURE,
    SIGNLESS_INTEGER,
    Constraint,
    Op,
    Operand,
    any_of,
    instance_of,
    operand,
    predicate_trait,
    result,
    tensor_of,
)
from brogue.dialects.quant.types import QuantizedType, UniformQuantizedPerAxisType, UniformQuantizedSubChannelType
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, RankedTensorType, TensorType, element_type_or_self


def _scalar_or_tensor_of(element: Constraint) -> Constraint:
    return any_of(element, tensor_of(element), summary=f"scalar or tensor of {element.summary}")


_QUANTIZED: Final = instance_of(QuantizedType, "quantized type")
QUANTIZED_LIKE: Final = _scalar_or_tensor_of(_QUANTIZED)
_FLOAT_LIKE: Final = _scalar_or_tensor_of(ANY_FLOAT)
_STORED_LIKE: Final = _scalar_or_tensor_of(
    any_of(SIGNLESS_INTEGER, _QUANTIZED, summary="signless integer or quantized type")
)


def _form(type: Type) -> object:
    return type.shape if isinstance(type, RankedTensorType) else isinstance(type, TensorType)


_SAME_SHAPE: Final = predicate_trait(
    "input and result are both scalars or both tensors with matching shape",
    lambda op: _form(op.input.type) == _form(op.result.type),
)
_ONE_SIDE_QUANTIZED: Final = predicate_trait(
    "input must be integer and result must be quantized, or vice versa",
    lambda op: QUANTIZED_LIKE.accepts(op.input.type) != QUANTIZED_LIKE.accepts(op.result.type),
)


class Cast(Op, traits=(PURE, _SAME_SHAPE), syntax="$input attr-dict `:` type($input) `to` type($result)"):
    def element_types(self) -> tuple[Type, Type]:
        """The quantized element type, and the other one."""
        source, target = element_type_or_self(self.operand_types[0]), element_type_or_self(self.result_types[0])
        return (source, target) if isinstance(source, QuantizedType) else (target, source)

    def verify_signature(self) -> None:
        quantized, plain = self.element_types()
        role, noun = ("storage", "integer") if isinstance(self, StorageCast) else ("expressed", "float")
        if getattr(quantized, f"{role}_type", None) is not plain:
            raise self.error(f"{role} type in quantized type expected to match {noun} type", named=False)
        container = self.operand_types[0]
        mistake = None
        if isinstance(quantized, UniformQuantizedPerAxisType):
            mistake = _misfit_of_axis(quantized, container)
        elif isinstance(quantized, UniformQuantizedSubChannelType):
            mistake = _misfit_of_blocks(quantized, container)
        if mistake is not None:
            raise self.error(mistake, named=False)


def _misfit_of_axis(quantized: UniformQuantizedPerAxisType, container: Type) -> str | None:
    if not isinstance(container, TensorType):
        return "scalar types may not use per-axis quantization"
    if not container.has_rank:
        return None
    if quantized.quantized_dimension >= container.rank:
        return "quantized dimension must be less than tensor rank"
    if container.shape[quantized.quantized_dimension] not in (DYNAMIC, len(quantized.scales)):
        return "quantized dimension size does not match number of scales"
    return None


def _misfit_of_blocks(quantized: UniformQuantizedSubChannelType, container: Type) -> str | None:
    if not isinstance(container, TensorType):
        return "scalar types may not use sub-channel quantization"
    if not container.has_rank:
        return "tensor containing the sub-channel quantized type must be ranked"
    counts = [1] * container.rank
    for axis, block in zip(quantized.quantized_dimensions, quantized.block_sizes, strict=True):
        if axis >= container.rank:
            return f"quantized dimension {axis} must be less than tensor rank {container.rank}"
        size = container.shape[axis]
        if size != DYNAMIC and size % block:
            return (
                f"tensor dimension size {size} at axis {axis} must be divisible by the corresponding block size {block}"
            )
        counts[axis] = DYNAMIC if size == DYNAMIC else size // block
    if 0 in container.shape:
        return "tensor dimension size of zero is not allowed with sub-channel quantization"
    shape = quantized.scales.shaped_type.shape
    if len(shape) != container.rank:
        return f"Rank of scales {len(shape)} must match the rank of the tensor {container.rank}"
    for axis, count in enumerate(counts):
        if count not in (DYNAMIC, shape[axis]):
            return (  # MLIR's words, which give the expected size twice
                f"dimension size {count} of scales tensor at axis {axis} should match "
                f"(tensor dimension at axis / block sizes at axis) = {count}"
            )
    return None


class QuantizeCast(Cast, name="quant.qcast"):
    """The quantized value that is nearest to a float."""

    input: Operand[Type] = operand(_FLOAT_LIKE)
    result: Value[Type] = result(QUANTIZED_LIKE)


class DequantizeCast(Cast, name="quant.dcast"):
    """The float that a quantized value stands for."""

    input: Operand[Type] = operand(QUANTIZED_LIKE)
    result: Value[Type] = result(_FLOAT_LIKE)


class StorageCast(Cast, name="quant.scast", traits=(_ONE_SIDE_QUANTIZED,)):
    """The integer that stores a quantized value, or the reverse. No bit changes."""

    input: Operand[Type] = operand(_STORED_LIKE)
    result: Value[Type] = result(_STORED_LIKE)
