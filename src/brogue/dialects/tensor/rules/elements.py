"""Elements that are known without the tensor that holds them."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.tensor import Cast, Extract, FromElements, Gather, Generate, Insert
from brogue.dialects.tensor.creation import yielded
from brogue.interfaces.index_lists import same_indices
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.elements import (
    DenseElementsAttr,
    DenseResourceElementsAttr,
    DenseStringElementsAttr,
    ElementsAttr,
    dense_splat,
)
from brogue.ir.term import Attribute
from brogue.ir.types import ShapedType
from brogue.rewrite import Rewriter, RuleSet, is_effect_free
from brogue.support.hints import Any

RULES = RuleSet(mirror=False)


def _splat_element(constant: Attribute | None) -> Attribute | None:
    is_dense = isinstance(constant, DenseElementsAttr | DenseStringElementsAttr)
    return constant.splat_value if isinstance(constant, ElementsAttr) and is_dense and constant.is_splat else None


def resized_splat(constant: Attribute | None, type: ShapedType) -> Attribute | None:
    """If all elements of `constant` are one, a constant of `type` filled with it."""
    element = _splat_element(constant) if isinstance(constant, DenseElementsAttr) else None
    return dense_splat(type, element) if element is not None and type.has_static_shape else None


def _flat_index(shape: tuple[int, ...], indices: Constants) -> int | None:
    flat = 0
    for size, index in zip(shape, indices, strict=True):
        if not isinstance(index, IntegerAttr) or not 0 <= index.value < size:
            return None
        flat = flat * size + index.value
    return flat


@RULES.fold(Extract)
def fold_extract(op: Extract, constants: Constants) -> Folded:
    whole, source = constants[0], op.tensor.op
    element = _splat_element(whole)
    if element is not None:
        return element
    if isinstance(source, Insert) and None not in constants[1:] and same_indices(source.indices, op.indices):
        return source.scalar
    flat = _flat_index(op.tensor.type.shape, constants[1:])
    if flat is None:
        return None
    if isinstance(source, FromElements):
        return source.elements[flat]
    is_listed = isinstance(whole, ElementsAttr) and not isinstance(whole, DenseResourceElementsAttr)
    return whole.element(flat) if isinstance(whole, ElementsAttr) and is_listed else None


@RULES.on(Extract)
def extract_before_cast(op: Extract, rewriter: Rewriter) -> Operation | None:
    cast = op.tensor.op
    if not isinstance(cast, Cast | arith.IndexCast) or not cast.operands[0].type.has_rank:
        return None
    element = Extract(cast.operands[0], op.indices)
    return element if isinstance(cast, Cast) else arith.IndexCast(element.result, result_types=op.result_types)


@RULES.on(Extract)
def compute_generated_element(op: Extract, rewriter: Rewriter) -> Value | None:
    source = op.tensor.op
    # A body that reads memory could find something else there by now.
    if not isinstance(source, Generate) or not is_effect_free(source):
        return None
    mapping: dict[Any, Any] = dict(zip(source.body.arguments, op.indices, strict=True))
    for each in source.body.entry.ops[:-1]:
        rewriter.clone(each, mapping)
    element: Value = mapping.get(yielded(source.body), yielded(source.body))
    return element


@RULES.fold(Insert)
def fold_idle_insert(op: Insert, constants: Constants) -> Folded:
    return constants[1] if constants[0] is not None and constants[0] is _splat_element(constants[1]) else None


@RULES.fold(Gather)
def fold_gather(op: Gather, constants: Constants) -> Folded:
    return resized_splat(constants[0], op.result.type)
