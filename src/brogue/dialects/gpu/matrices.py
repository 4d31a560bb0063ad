"""Ops on matrices that a subgroup holds together, for hardware that multiplies them in one step."""

from __future__ import annotations

from brogue.declare import (
    INDEX_ATTR,
    PURE,
    READ,
    UNIT_ATTR,
    WRITE,
    Constraint,
    Op,
    Operand,
    Trait,
    VariadicOperand,
    all_types_match,
    any_of,
    memory_effects,
    memref_of,
    nonzero_rank_vector_of,
    operand,
    prop,
    result,
    types_match_with,
    with_part,
)
from brogue.dialects.gpu.attributes import MMAElementwiseAttr
from brogue.dialects.gpu.groups import NUMBER
from brogue.dialects.gpu.types import SI8, UI8, MMAMatrixType
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import F16, F32, F64, I8, I32, INDEX, IndexType, MemRefType

_STORED = (I8, I32, F16, F32, F64)
_MEMORY = memref_of(*_STORED, nonzero_rank_vector_of(*_STORED).where(lambda type: type.rank == 1, "of ranks 1"))
_ANY_MATRIX = Constraint("MMAMatrix type", lambda type: isinstance(type, MMAMatrixType))


def _matrix_of(*elements: Type) -> Constraint:
    element = any_of(*elements)
    summary = f"gpu.mma_matrix of {element.summary} values"
    return with_part(MMAMatrixType, lambda type: type.element_type, element, summary)


def _is_element(matrix: str, element: str) -> Trait:
    summary = "value type matches element type of mma_matrix"
    return types_match_with(summary, matrix, element, lambda type: type.element_type)


def _verify_rows(op: Operation, type: MemRefType, noun: str) -> None:
    layout = type.strides_and_offset()
    if layout is None or layout[0][-1:] not in ((), (1,)):
        raise op.error(f"expected {noun} memref most minor dim must have unit stride", named=False)


class SubgroupMmaLoadMatrix(
    Op,
    name="gpu.subgroup_mma_load_matrix",
    traits=(memory_effects(READ),),
    syntax="$srcMemref `[` $indices `]` attr-dict `:` type($srcMemref) `->` type($res)",
):
    """Loads a matrix whose rows are `lead_dimension` elements apart."""

    source: Operand[MemRefType] = operand(_MEMORY, name="srcMemref", effects=[READ])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    lead_dimension: int = prop(INDEX_ATTR, name="leadDimension")
    transpose: bool = prop(UNIT_ATTR, default=False)
    result: Value[MMAMatrixType] = result(_ANY_MATRIX, name="res")

    def verify_signature(self) -> None:
        _verify_rows(self, self.source.type, "source")


class SubgroupMmaStoreMatrix(
    Op,
    name="gpu.subgroup_mma_store_matrix",
    traits=(memory_effects(WRITE),),
    syntax="$src `,` $dstMemref `[` $indices `]` attr-dict `:` qualified(type($src)) `,` type($dstMemref)",
):
    """Stores a matrix with its rows `lead_dimension` elements apart."""

    source: Operand[MMAMatrixType] = operand(_matrix_of(SI8, UI8, I32, F16, F32, F64), name="src")
    target: Operand[MemRefType] = operand(_MEMORY, name="dstMemref", effects=[WRITE])
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    lead_dimension: int = prop(INDEX_ATTR, name="leadDimension")
    transpose: bool = prop(UNIT_ATTR, default=False)

    def verify_signature(self) -> None:
        _verify_rows(self, self.target.type, "destination")
        if self.source.type.operand != "COp":
            raise self.error("expected the operand matrix being stored to have 'COp' operand type", named=False)


class SubgroupMmaCompute(
    Op,
    name="gpu.subgroup_mma_compute",
    traits=(PURE, all_types_match("opC", "res")),
    syntax="$opA `,` $opB `,` $opC attr-dict `:` qualified(type($opA)) `,` qualified(type($opB)) `->` type($res)",
):
    """`a * b + c`."""

    a: Operand[MMAMatrixType] = operand(_matrix_of(SI8, UI8, F16, F32, F64), name="opA")
    b: Operand[MMAMatrixType] = operand(_matrix_of(SI8, UI8, F16, F32, F64), name="opB")
    c: Operand[MMAMatrixType] = operand(_matrix_of(I32, F16, F32, F64), name="opC")
    a_transpose: bool = prop(UNIT_ATTR, default=False)
    b_transpose: bool = prop(UNIT_ATTR, default=False)
    result: Value[MMAMatrixType] = result(_ANY_MATRIX, name="res")

    def verify_signature(self) -> None:
        a, b, c = self.a.type, self.b.type, self.c.type
        if (a.operand, b.operand, c.operand) != ("AOp", "BOp", "COp"):
            raise self.error("operands must be in the order AOp, BOp, COp", named=False)
        if a.shape[1] != b.shape[0] or tuple(c.shape) != (a.shape[0], b.shape[1]):
            raise self.error("operand shapes do not satisfy matmul constraints", named=False)


class SubgroupMmaConstantMatrix(
    Op,
    name="gpu.subgroup_mma_constant_matrix",
    traits=(PURE, _is_element("res", "value")),
    syntax="$value attr-dict `:` type($res)",
):
    """A matrix with one value throughout."""

    value: Operand[Type] = operand(any_of(SI8, UI8, I32, F16, F32))
    result: Value[MMAMatrixType] = result(_ANY_MATRIX, name="res")


class SubgroupMmaExtractThreadLocal(
    Op,
    name="gpu.subgroup_mma_extract_thread_local",
    traits=(PURE, _is_element("matrix", "res")),
    syntax="$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($res)",
):
    """One of the elements that this thread holds."""

    matrix: Operand[MMAMatrixType] = operand(_ANY_MATRIX)
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    result: Value[Type] = result(NUMBER, name="res")


class SubgroupMmaInsertThreadLocal(
    Op,
    name="gpu.subgroup_mma_insert_thread_local",
    traits=(PURE, _is_element("matrix", "value")),
    syntax="$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($res)",
):
    """The matrix, with one of the elements that this thread holds replaced."""

    value: Operand[Type] = operand(NUMBER)
    matrix: Operand[MMAMatrixType] = operand(_ANY_MATRIX)
    indices: VariadicOperand[IndexType] = operand(INDEX, variadic=True)
    result: Value[MMAMatrixType] = result(_ANY_MATRIX, name="res")


class SubgroupMmaElementwise(
    Op,
    name="gpu.subgroup_mma_elementwise",
    traits=(PURE,),
    syntax="$opType $args attr-dict `:` functional-type($args, $res)",
):
    """Applies one operation to the matching elements of matrices."""

    args: VariadicOperand[MMAMatrixType] = operand(_ANY_MATRIX, variadic=True)
    kind: str = prop(MMAElementwiseAttr, name="opType")
    result: Value[MMAMatrixType] = result(_ANY_MATRIX, name="res")
