"""Products of vectors and matrices, and cooperative matrices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.declare import (
    PURE,
    Constraint,
    Trait,
    all_element_types_match,
    all_types_match,
    operand,
    prop,
    result,
    type_attr,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv import enums
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.needs import capability
from brogue.dialects.spirv.types import MatrixType, is_scalar
from brogue.ir.core import Operation
from brogue.ir.types import IntegerType, VectorType

_FLOAT_VECTOR: Final = c.vector(c.FLOAT, fixed=True)
_SHORT_VECTOR: Final = c.vector(c.FLOAT, (2, 3, 4))
_SCALABLE: Final = c.MATRIX | c.cooperative_matrix(c.FLOAT)


def _product(
    name: str,
    operands: dict[str, Constraint],
    outcome: Constraint,
    mismatches: Callable[..., list[tuple[bool, str]]],
    *traits: Trait,
    syntax: str = "",
    named: bool = False,
) -> None:
    """`mismatches` takes the operands' types and the result's, and gives each fault with its message."""

    def verify_signature(op: Operation) -> None:
        for is_wrong, message in mismatches(*op.operand_types, op.result.type):
            if is_wrong:
                raise op.error(message, named=named)

    listed = " `,` ".join(f"type(${field})" for field in operands)
    members = {field: operand(constraint) for field, constraint in operands.items()}
    members |= {"result": result(outcome), "verify_signature": verify_signature}
    syntax = f"operands attr-dict `:` {syntax or listed + ' `->` type($result)'}"
    family(name, SpirvOp, PURE, *traits, syntax=syntax, **members)


def _transpose(matrix: MatrixType, out: MatrixType) -> list[tuple[bool, str]]:
    return [
        (matrix.rows != out.size, "input matrix rows count must be equal to output matrix columns count"),
        (matrix.size != out.rows, "input matrix columns count must be equal to output matrix rows count"),
        (matrix.element_type is not out.element_type, "input and output matrices must have the same component type"),
    ]


def _matrix_times_matrix(left: MatrixType, right: MatrixType, out: MatrixType) -> list[tuple[bool, str]]:
    return [
        (left.size != right.rows, "left matrix columns' count must be equal to the right matrix rows' count"),
        (right.size != out.size, "right and result matrices must have equal columns' count"),
        (right.element_type is not out.element_type, "right and result matrices' component type must be the same"),
        (left.element_type is not out.element_type, "left and result matrices' component type must be the same"),
        (left.rows != out.rows, "left and result matrices must have equal rows' count"),
    ]


def _matrix_times_vector(matrix: MatrixType, vector: VectorType, out: VectorType) -> list[tuple[bool, str]]:
    given, made = vector.num_elements, out.num_elements
    return [
        (matrix.size != given, f"matrix columns ({matrix.size}) must match vector operand size ({given})"),
        (made != matrix.rows, f"result size ({made}) must match the matrix rows ({matrix.rows})"),
        (matrix.element_type is not out.element_type, "matrix and result element types must match"),
    ]


def _vector_times_matrix(vector: VectorType, matrix: MatrixType, out: VectorType) -> list[tuple[bool, str]]:
    return [
        (
            matrix.rows != vector.num_elements,
            "number of components in vector must equal the number of components in each column in matrix",
        ),
        (out.num_elements != matrix.size, "number of columns in matrix must equal the number of components in result"),
        (
            matrix.element_type is not out.element_type,
            "matrix must be a matrix with the same component type as the component type in result",
        ),
    ]


def _matrix_times_scalar(matrix: Any, scalar: Any, out: Any) -> list[tuple[bool, str]]:
    return [
        (scalar is not matrix.element_type, "input matrix components' type and scaling value must have the same type")
    ]


def _vector_times_scalar(vector: VectorType, scalar: Any, out: VectorType) -> list[tuple[bool, str]]:
    return [
        (vector is not out, "vector operand and result type mismatch"),
        (scalar is not out.element_type, "scalar operand and result element type match"),
    ]


_SAME_ELEMENTS: Final = all_element_types_match("vector", "result")
_product("Transpose", {"matrix": c.MATRIX}, c.MATRIX, _transpose)
_product("MatrixTimesMatrix", {"leftmatrix": c.MATRIX, "rightmatrix": c.MATRIX}, c.MATRIX, _matrix_times_matrix)
for _name, _operands, _mismatches in (
    ("MatrixTimesVector", {"matrix": c.FLOAT_MATRIX, "vector": _FLOAT_VECTOR}, _matrix_times_vector),
    ("VectorTimesMatrix", {"vector": _FLOAT_VECTOR, "matrix": c.FLOAT_MATRIX}, _vector_times_matrix),
):
    _product(_name, _operands, _FLOAT_VECTOR, _mismatches, _SAME_ELEMENTS, named=True)
_product(
    "MatrixTimesScalar",
    {"matrix": _SCALABLE, "scalar": c.FLOAT},
    _SCALABLE,
    _matrix_times_scalar,
    all_types_match("matrix", "result"),
    syntax="type($matrix) `,` type($scalar)",
    named=True,
)
_product(
    "VectorTimesScalar",
    {"vector": _SHORT_VECTOR, "scalar": c.FLOAT},
    _SHORT_VECTOR,
    _vector_times_scalar,
    syntax="`(` type(operands) `)` `->` type($result)",
    named=True,
)


class _Cooperative(SpirvOp):
    NEEDS = capability("CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix", "v1.6")


def _verify_access(op: Any) -> None:
    pointee, access = op.pointer.type.pointee, op.memory_operand
    if not is_scalar(pointee) and not isinstance(pointee, VectorType):
        raise op.error(f"Pointer must point to a scalar or vector type but provided '{pointee}'")
    if access is None:
        return
    forbidden = "MakePointerAvailable" if op.results else "MakePointerVisible"
    if forbidden in access:
        raise op.error(f"not compatible with memory operand '{forbidden}'")
    if "Aligned" in access and op.alignment is None:
        raise op.error("missing value for the 'Aligned' memory operand")
    if "Aligned" not in access and op.alignment is not None:
        raise op.error("found alignment attribute for non-'Aligned' memory operand")


def _verify_multiply_add(op: Any) -> None:
    a, b, total = op.operand_types
    for index, (type, use) in enumerate(((a, "MatrixA"), (b, "MatrixB"), (total, "MatrixAcc"))):
        if type.use != use:
            raise op.error(f"operand #{index} must be of use '{use}'")
    if not a.scope == b.scope == total.scope:
        raise op.error("matrix scope mismatch")
    sizes = {"M": (a.shape[0], total.shape[0]), "N": (b.shape[1], total.shape[1]), "K": (a.shape[1], b.shape[0])}
    for dimension, (one, other) in sizes.items():
        if one != other:
            raise op.error(f"matrix size mismatch on dimension '{dimension}'")
    if op.matrix_operands is not None and not all(isinstance(each.element_type, IntegerType) for each in (a, b, total)):
        raise op.error("Matrix Operands require all matrix element types to be Integer Types")


_ACCESS_SYNTAX: Final = (
    "$stride `,` $matrix_layout ( `,` $memory_operand^ )? ( `,` $alignment^ )? attr-dict `:` type(operands)"
)
_ACCESS: Final[dict[str, Any]] = {
    "matrix_layout": prop(enums.CooperativeMatrixLayoutAttr),
    "stride": operand(c.INTEGER),
    "memory_operand": prop(enums.MemoryAccessAttr, default=None),
    "alignment": prop(c.ALIGNMENT_ATTR, default=None),
    "verify_signature": _verify_access,
}
family(
    "KHR.CooperativeMatrixLoad",
    _Cooperative,
    syntax=f"$pointer `,` {_ACCESS_SYNTAX} `->` type($result)",
    pointer=operand(c.POINTER),
    **_ACCESS,
    result=result(c.COOPERATIVE_MATRIX),
)
family(
    "KHR.CooperativeMatrixStore",
    _Cooperative,
    syntax=f"$pointer `,` $object `,` {_ACCESS_SYNTAX}",
    pointer=operand(c.POINTER),
    object=operand(c.COOPERATIVE_MATRIX),
    **_ACCESS,
)
family(
    "KHR.CooperativeMatrixLength",
    _Cooperative,
    PURE,
    syntax="attr-dict `:` $cooperative_matrix_type",
    cooperative_matrix_type=prop(type_attr(c.COOPERATIVE_MATRIX)),
    result=result(c.INT32),
)
family(
    "KHR.CooperativeMatrixMulAdd",
    _Cooperative,
    PURE,
    all_types_match("c", "result"),
    syntax="$a `,` $b `,` $c ( `,` $matrix_operands^ )? attr-dict `:` type($a) `,` type($b) `->` type($c)",
    **{name: operand(c.COOPERATIVE_MATRIX) for name in "abc"},
    matrix_operands=prop(enums.CooperativeMatrixOperandsAttr, default=None),
    result=result(c.COOPERATIVE_MATRIX),
    verify_signature=_verify_multiply_add,
)
