"""The types and properties that the ops accept."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    ANY_FLOAT,
    I32_ATTR,
    I64_ATTR,
    Constraint,
    any_of,
    array_attr,
    instance_of,
    memref_of,
    of_rank,
    ranked_tensor_of,
    sized_region,
)
from brogue.dialects.stablehlo.enums import PrecisionAttr
from brogue.dialects.stablehlo.types import TokenType
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import (
    DYNAMIC,
    F32,
    F64,
    I1,
    I32,
    I64,
    INDEX,
    ComplexType,
    IntegerType,
    RankedTensorType,
    TupleType,
)
from brogue.support.hints import Any

_WIDTHS = (2, 4, 8, 16, 32, 64)


def is_quantized(type: Type) -> bool:
    return getattr(type, "dialect_name", "") == "quant"  # asked by name, which spares importing that dialect


def is_per_axis(type: Type) -> bool:
    return is_quantized(type) and hasattr(type, "quantized_dimension")


def _integer(signedness: str) -> Constraint:
    return Constraint(
        f"{signedness} integer",
        lambda type: isinstance(type, IntegerType) and type.signedness == signedness and type.width in _WIDTHS,
    )


def _has_scale_for_each(type: Any) -> bool:
    element = type.element_type
    if not is_per_axis(element):
        return True
    axis = element.quantized_dimension
    return axis < type.rank and type.shape[axis] in (DYNAMIC, len(element.scales))


def _with_axis(tensor: Constraint) -> Constraint:
    return tensor.where(_has_scale_for_each, "").named(tensor.summary)


_BOOL = Constraint("bool", lambda type: type is I1)
_SIGNED = _integer("signless")
_INTEGER = any_of(_SIGNED, _integer("unsigned"), summary="2/4/8/16/32/64-bit integer")
_FLOAT = ANY_FLOAT.where(lambda type: type.width <= 64, "").named("float")
_COMPLEX = Constraint(
    "complex f32/f64",
    lambda type: isinstance(type, ComplexType) and type.element_type in (F32, F64),
)
_PER_TENSOR = Constraint("quantized", lambda type: is_quantized(type) and hasattr(type, "scale"))
_PER_AXIS = Constraint("per-axis quantized", is_per_axis)

PLAIN_TENSOR = ranked_tensor_of(_FLOAT, _BOOL, _INTEGER, _COMPLEX)
TENSOR = ranked_tensor_of(_FLOAT, _BOOL, _INTEGER, _COMPLEX, _PER_TENSOR)
ANY_TENSOR = _with_axis(ranked_tensor_of(_FLOAT, _BOOL, _INTEGER, _COMPLEX, _PER_TENSOR, _PER_AXIS))
BOOL_TENSOR = ranked_tensor_of(_BOOL)
INTEGER_TENSOR = ranked_tensor_of(_INTEGER)
BITS_TENSOR = ranked_tensor_of(_BOOL, _INTEGER)
FLOAT_TENSOR = ranked_tensor_of(_FLOAT)
COMPLEX_TENSOR = ranked_tensor_of(_COMPLEX)
PART_TENSOR = ranked_tensor_of(F32, F64)
FLOAT_OR_COMPLEX_TENSOR = ranked_tensor_of(_FLOAT, _COMPLEX)
INTEGER_OR_FLOAT_TENSOR = ranked_tensor_of(_INTEGER, _FLOAT)
ORDERED_TENSOR = ranked_tensor_of(_BOOL, _INTEGER, _FLOAT)
REAL_TENSOR = ranked_tensor_of(_FLOAT, _PER_TENSOR)
INEXACT_TENSOR = ranked_tensor_of(_FLOAT, _COMPLEX, _PER_TENSOR)
SIGNED_TENSOR = ranked_tensor_of(_SIGNED, _FLOAT, _COMPLEX, _PER_TENSOR)
NUMBER_TENSOR = ranked_tensor_of(_INTEGER, _FLOAT, _COMPLEX, _PER_TENSOR)
QUANTIZED_TENSOR = _with_axis(ranked_tensor_of(_PER_TENSOR, _PER_AXIS))
I32_TENSOR = ranked_tensor_of(I32)
INDEX_TENSOR = ranked_tensor_of(_INTEGER, INDEX)
SCALAR = of_rank(TENSOR, 0)
SCALAR_INDEX = of_rank(INTEGER_TENSOR, 0)
FEATURES = of_rank(REAL_TENSOR, 1)
SIZES = of_rank(INDEX_TENSOR, 1)


def static(tensor: Constraint) -> Constraint:
    return tensor.where(lambda type: type.has_static_shape, "").named(f"statically shaped {tensor.summary}")


STATIC_SIZES = static(SIZES)
TOKEN = instance_of(TokenType, "token")
TENSOR_OR_TOKEN = any_of(ANY_TENSOR, TOKEN)
CARRIED = any_of(TENSOR_OR_TOKEN, memref_of())
TUPLE = Constraint(
    "nested tuple of tensors, tokens or buffers",
    lambda type: isinstance(type, TupleType) and all(ANY_VALUE.accepts(each) for each in type.types),
)
ANY_VALUE: Constraint = any_of(CARRIED, TUPLE)
BODY = sized_region(1)


def _at_least(number: Constraint, least: int, adjective: str) -> Constraint:
    return number.where(lambda attribute: attribute.value >= least, f"whose value is {adjective}")


DIMENSION = _at_least(I64_ATTR, 0, "non-negative")
COUNT = _at_least(I64_ATTR, 1, "positive")
DIMENSION_32 = _at_least(I32_ATTR, 0, "non-negative")
COUNT_32 = _at_least(I32_ATTR, 1, "positive")
PRECISIONS = array_attr(PrecisionAttr, "Precision Config attribute")


def _has_elements(attribute: Attribute, element_type: Type) -> bool:
    return isinstance(attribute, DenseElementsAttr) and attribute.element_type is element_type


def _rows(attribute: Any) -> tuple[tuple[int, ...], ...]:
    values = attribute.values()
    width = max(attribute.type.shape[-1:] or [1]) or 1
    return tuple(tuple(values[at : at + width]) for at in range(0, len(values), width))


def table(rows: Sequence[Sequence[int]]) -> DenseElementsAttr:
    """A matrix of i64, which has two columns if it has no rows."""
    type = RankedTensorType([len(rows), len(rows[0]) if rows else 2], I64)
    return DenseElementsAttr(type, [each for row in rows for each in row])


# A tuple of rows, such as the pairs of low and high padding.
TABLE = Constraint(
    "64-bit signless integer elements attribute",
    lambda attribute: _has_elements(attribute, I64),
    storage=DenseElementsAttr,
    to_python=_rows,
    from_python=table,
)
LAYOUTS = array_attr(
    Constraint(
        "A 1D tensor of index type",
        lambda attribute: _has_elements(attribute, INDEX) and attribute.type.rank == 1,
        storage=DenseElementsAttr,
        to_python=lambda attribute: tuple(attribute.values()),
        from_python=lambda order: DenseElementsAttr(RankedTensorType([len(order)], INDEX), order),
    ),
    "Array of layout (1D tensor of index type) attributes",
)
