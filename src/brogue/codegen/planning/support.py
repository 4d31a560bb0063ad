"""Which ops the planner can take: those without effects, on static tensors of ordinary numbers."""

from __future__ import annotations

from typing import Final

from brogue.dialects import arith, tensor
from brogue.dialects.linalg.structured import Structured
from brogue.ir.affine_expr import ADD, CONSTANT, DIM, MUL, AffineExpr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr, DenseResourceElementsAttr
from brogue.ir.term import Type
from brogue.ir.types import BF16, DYNAMIC, F16, F32, F64, INDEX, IntegerType, RankedTensorType, bit_width

CONTROL: Final = ("scf.for", "scf.while", "scf.if")
RESHAPES: Final = ("tensor.collapse_shape", "tensor.expand_shape", "tensor.reshape", "tensor.cast")
CASTS: Final = ("tensor.bitcast", "builtin.unrealized_conversion_cast")
_ALWAYS: Final = (
    *RESHAPES,
    *(f"tensor.{name}" for name in "empty splat from_elements concat extract insert bitcast".split()),
    "scf.yield",
    "scf.condition",
)
_MOST_ELEMENTS: Final = 1 << 31
_LONGEST_PAYLOAD: Final = 1000  # ops; expressions are walked by recursion


def is_number_type(type: Type) -> bool:
    return type in (F32, F64, F16, BF16, INDEX) or (isinstance(type, IntegerType) and type.width in (1, 8, 16, 32, 64))


def _is_supported_type(type: Type) -> bool:
    if not isinstance(type, RankedTensorType):
        return is_number_type(type)
    is_static = type.has_static_shape and 0 < type.num_elements < _MOST_ELEMENTS
    return is_static and type.encoding is None and is_number_type(type.element_type)


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, RankedTensorType)


def is_free(op: Operation | None) -> bool:
    """Whether each program that needs its result can make that by itself."""
    return isinstance(op, arith.Constant | tensor.Empty) and is_supported(op)


def is_supported(op: Operation) -> bool:
    if not all(map(_is_supported_type, (*op.operand_types, *op.result_types))):
        return False
    if isinstance(op, arith.Constant) and is_tensor(op.result):
        value = op.get_attribute("value")
        return isinstance(value, DenseElementsAttr) or (
            isinstance(value, DenseResourceElementsAttr) and value.resource.data is not None
        )
    if op.name in CONTROL:
        inner = [each for region in op.regions for block in region.blocks for each in block.ops]
        return op.get_attribute("unsignedCmp") is None and all(map(is_supported, inner))
    if isinstance(op, Structured):
        return _is_supported_nest(op)
    if isinstance(op, tensor.ExtractSlice | tensor.InsertSlice):
        return DYNAMIC not in (*op.static_sizes, *op.static_strides) and 0 not in op.static_strides
    if isinstance(op, tensor.Pad):
        is_static = all(size != DYNAMIC and size >= 0 for size in (*op.static_low, *op.static_high))
        return is_static and _is_supported_payload(op)
    if isinstance(op, tensor.Generate):
        return _is_supported_payload(op)
    if op.name == CASTS[1]:
        return _only_changes_sign(op)
    return op.name in _ALWAYS or _is_arithmetic(op)


def _only_changes_sign(op: Operation) -> bool:
    if len(op.operands) != 1 or len(op.results) != 1:
        return False
    old, new = types = op.operand_types[0], op.result_types[0]
    elements = [getattr(each, "element_type", each) for each in types]
    are_integers = all(isinstance(each, IntegerType) for each in elements)
    is_same_shape = getattr(old, "shape", None) == getattr(new, "shape", None)
    return are_integers and is_same_shape and bit_width(elements[0]) == bit_width(elements[1])


def _is_arithmetic(op: Operation) -> bool:
    is_on_numbers = all(map(is_number_type, (*op.operand_types, *op.result_types)))
    return op.spec.dialect_name in ("arith", "math") and len(op.results) == 1 and is_on_numbers


def _is_supported_payload(op: Operation) -> bool:
    if len(op.regions[0].entry) > _LONGEST_PAYLOAD:
        return False
    for each in op.regions[0].entry.ops[:-1]:
        is_allowed = each.name in ("linalg.index", "tensor.extract", CASTS[1]) or _is_arithmetic(each)
        if not is_allowed or not (each.name == "linalg.index" or is_supported(each)):
            return False
        if each.name == CASTS[1] and is_tensor(each.result):
            return False
    return True


def _is_linear(expr: AffineExpr) -> bool:
    if expr.kind in (DIM, CONSTANT):
        return True
    if expr.kind == ADD:
        return _is_linear(expr.lhs) and _is_linear(expr.rhs)
    return expr.rhs.kind == CONSTANT and (expr.kind == MUL or expr.rhs.value > 0) and _is_linear(expr.lhs)


def written_loops(op: Structured) -> list[list[int | None]]:
    """For each axis of each destination, the loop that runs along it."""
    maps = op.maps()[len(op.ins) :]
    return [[expr.value if expr.kind == DIM else None for expr in map.results] for map in maps]


def _is_supported_nest(op: Structured) -> bool:
    """Each destination is written everywhere, and by the same loops."""
    if not op.results or len(op.results) != len(op.outs) or not _is_supported_payload(op):
        return False
    kept = set()
    for loops, out in zip(written_loops(op), op.outs, strict=True):
        used = [loop for loop in loops if loop is not None]
        is_whole = all(loop is not None or size == 1 for loop, size in zip(loops, out.type.shape, strict=True))
        if not is_whole or len(set(used)) < len(used):
            return False
        kept.add(frozenset(used))
    return len(kept) == 1 and all(_is_linear(expr) for map in op.maps() for expr in map.results)
