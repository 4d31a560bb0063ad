"""The constraints and traits that SPIR-V's ops share, with MLIR's summaries."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.declare import (
    I32_ATTR,
    SYMBOL_REF_ATTR,
    Constraint,
    Trait,
    any_of,
    array_attr,
    exactly,
    instance_of,
    predicate_trait,
    with_part,
)
from brogue.dialects.spirv import types
from brogue.dialects.spirv.types import VECTOR_LENGTHS
from brogue.interfaces.calls import FunctionLike
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, I1, I16, I32, NONE, IntegerType, VectorType


def _integer(summary: str, widths: Sequence[int], signed: bool = True) -> Constraint:
    def test(type: Type) -> bool:
        return isinstance(type, IntegerType) and type.width in widths and (signed or type.signedness != "signed")

    return Constraint(summary, test, storage=IntegerType)


def vector(element: Constraint, lengths: Sequence[int] = VECTOR_LENGTHS, fixed: bool = False) -> Constraint:
    def test(type: Type) -> bool:
        if not isinstance(type, VectorType) or not type.rank or (fixed and type.is_scalable):
            return False
        return type.num_elements in lengths and element.accepts(type.element_type)

    summary = f"vector of {element.summary} values of length {'/'.join(map(str, lengths))}"
    return Constraint(f"fixed-length {summary}" if fixed else summary, test, storage=VectorType)


def scalar_or_vector(element: Constraint) -> Constraint:
    return element | vector(element, fixed=True)


def _matrix(cls: type, noun: str, element: Constraint) -> Constraint:
    summary = f"{noun} of {element.summary} values"
    return with_part(cls, lambda type: type.element_type, element, summary).replace(storage=None)


def cooperative_matrix(element: Constraint) -> Constraint:
    return _matrix(types.CooperativeMatrixType, "Cooperative Matrix", element)


def _own(cls: type, noun: str) -> Constraint:
    return instance_of(cls, f"any SPIR-V {noun} type").replace(storage=None)


BOOL: Final = exactly(I1, "bool")
INT16: Final = exactly(I16, "Int16")
INT32: Final = exactly(I32, "Int32").replace(storage=IntegerType)
FLOAT32: Final = exactly(F32, "Float32")
INTEGER: Final = _integer("8/16/32/64-bit integer", (8, 16, 32, 64))
UNSIGNED: Final = _integer("8/16/32/64-bit signless/unsigned integer", (8, 16, 32, 64), signed=False)
UNSIGNED32: Final = _integer("32-bit signless/unsigned integer", (32,), signed=False)
ANY_INT32: Final = _integer("32-bit integer", (32,))
FLOAT: Final = any_of(F16, F32, F64, summary="16/32/64-bit float")
NARROW_FLOAT: Final = any_of(F16, F32, summary="16/32-bit float")
ANY_FLOAT: Final = FLOAT | exactly(BF16, "BFloat16")
NUMBER: Final = INTEGER | ANY_FLOAT
SCALAR: Final = NUMBER | BOOL
VECTOR: Final = vector(BOOL | NUMBER)
BOOLS: Final = scalar_or_vector(BOOL)
INTEGERS: Final = scalar_or_vector(INTEGER)
FLOATS: Final = scalar_or_vector(FLOAT)
POINTER: Final = _own(types.PointerType, "pointer")
STRUCT: Final = _own(types.StructType, "struct")
MATRIX: Final = _own(types.MatrixType, "matrix")
FLOAT_MATRIX: Final = _matrix(types.MatrixType, "Matrix", FLOAT)
COOPERATIVE_MATRIX: Final = _own(types.CooperativeMatrixType, "cooperative matrix")
IMAGE: Final = _own(types.ImageType, "image")
SAMPLED_IMAGE: Final = _own(types.SampledImageType, "sampled image")
TENSOR: Final = _own(types.TensorArmType, "tensorArm")
_ARRAY: Final = _own(types.ArrayType, "array")
_AGGREGATE: Final = (
    any_of(_ARRAY, _own(types.SpecArrayType, "array"), summary=_ARRAY.summary)
    | _own(types.RuntimeArrayType, "runtime array")
    | STRUCT
    | COOPERATIVE_MATRIX
    | MATRIX
)
COMPOSITE: Final = VECTOR | _AGGREGATE | TENSOR
SCALAR_VECTOR_OR_POINTER: Final = SCALAR | VECTOR | POINTER
_IN_MLIR: Final = any_of(exactly(NONE, "void"), BOOL, NUMBER, VECTOR, POINTER, _AGGREGATE, SAMPLED_IMAGE, IMAGE, TENSOR)
ANY: Final = any_of(
    _IN_MLIR, _own(types.HandleType, "handle"), _own(types.DeclaredType, "declared"), summary=_IN_MLIR.summary
)

I32_ARRAY_ATTR: Final = array_attr(I32_ATTR, "32-bit integer array attribute")
SYMBOLS_ATTR: Final = array_attr(SYMBOL_REF_ATTR, "symbol ref array attribute")
ALIGNMENT_ATTR: Final = I32_ATTR.where(
    lambda attribute: attribute.value > 0 and attribute.value.bit_count() == 1,
    "whose value is positive and whose value is a power of two > 0",
)


def enclosing_function(op: Operation) -> FunctionLike | None:
    """The nearest function around `op`, unless a symbol table is nearer."""
    around = op.parent_op
    while around is not None and not around.spec.is_symbol_table:
        if isinstance(around, FunctionLike):
            return around
        around = around.parent_op
    return None


def _is_in_module(op: Operation) -> bool:
    return op.parent_op is not None and op.parent_op.spec.is_symbol_table


IN_FUNCTION: Final = predicate_trait(
    "op must appear in a function-like op's block", lambda op: enclosing_function(op) is not None, signature_only=False
)
IN_FUNCTION_OR_INITIALIZER: Final = predicate_trait(
    "op must appear in a function-like op's block",
    lambda op: enclosing_function(op) is not None or getattr(op.parent_op, "name", "") == "spirv.mlir.initializer",
    signature_only=False,
)
IN_MODULE: Final = predicate_trait("op must appear in a module-like op's block", _is_in_module, signature_only=False)

SIGNED_OP: Final = Trait("SignedOp")
UNSIGNED_OP: Final = Trait("UnsignedOp")
USABLE_IN_SPEC_CONSTANT_OP: Final = Trait("UsableInSpecConstantOp")
"""For an op that `SpecConstantOperation` may wrap."""
