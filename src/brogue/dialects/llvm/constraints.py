"""What the operands and results of LLVM's ops may be."""

from __future__ import annotations

from typing import Final

from brogue.declare import SIGNLESS_INTEGER, Constraint, any_of, exactly, instance_of, with_part
from brogue.declare.type_constraints import ConstraintLike, as_constraint
from brogue.dialects.llvm import types
from brogue.dialects.llvm.types import ArrayType, FunctionType, PointerType, StructType, TargetType, VoidType
from brogue.ir.term import Type
from brogue.ir.type_traits import RESULT_HAS_FIRST_TYPE, SAME_OPERANDS_AND_RESULT_TYPE
from brogue.ir.types import I1, VectorType


def _has_size(type: Type) -> bool:
    if isinstance(type, StructType):
        return not type.is_opaque
    return type.can_be_in_memory if isinstance(type, TargetType) else PRIMITIVE.accepts(type)


def vector_of(element: ConstraintLike) -> Constraint:
    summary = f"LLVM dialect-compatible vector of {as_constraint(element).summary}"
    return with_part(VECTOR, lambda type: type.element_type, element, summary)


def scalar_or_vector_of(element: ConstraintLike) -> Constraint:
    return any_of(element, vector_of(element))


ONE_TYPE: Final = (SAME_OPERANDS_AND_RESULT_TYPE, RESULT_HAS_FIRST_TYPE)

ANY: Final = Constraint("LLVM dialect-compatible type", types.is_compatible_outer)
PRIMITIVE: Final = ANY.where(lambda type: not isinstance(type, VoidType | FunctionType), "").named(
    "primitive LLVM type"
)
SIZED: Final = Constraint("LLVM type with size", _has_size)
FLOAT: Final = Constraint("floating point LLVM type", types.is_float)
POINTER: Final = instance_of(PointerType, "LLVM pointer type")
DEFAULT_POINTER: Final = exactly(types.PTR, "LLVM pointer in address space 0").replace(storage=PointerType)
TOKEN: Final = exactly(types.TOKEN, "LLVM token type")
FUNCTION: Final = instance_of(FunctionType, "LLVM function type")
STRUCT: Final = Constraint("LLVM structure type", lambda type: isinstance(type, StructType))
AGGREGATE: Final = any_of(STRUCT, ArrayType, summary="LLVM aggregate type")
NON_AGGREGATE: Final = ANY.where(lambda type: not AGGREGATE.accepts(type), "").named(
    "LLVM-compatible non-aggregate type"
)
VECTOR: Final = Constraint("LLVM dialect-compatible vector type", types.is_vector, storage=VectorType)
FIXED_VECTOR: Final = Constraint(
    "LLVM dialect-compatible fixed-length vector type",
    lambda type: isinstance(type, VectorType) and not type.is_scalable,
)
MASK: Final = vector_of(I1)
BOOLS: Final = scalar_or_vector_of(I1)
INTEGERS: Final = scalar_or_vector_of(SIGNLESS_INTEGER)
FLOATS: Final = scalar_or_vector_of(FLOAT)
POINTERS: Final = scalar_or_vector_of(POINTER)
