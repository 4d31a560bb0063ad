"""Empty, generated, listed, splat and joined tensors."""

from __future__ import annotations

from brogue.dialects.shaped_rules import Constants, Folded, settled_sizes
from brogue.dialects.tensor import Cast, Concat, Empty, FromElements, Generate, Splat
from brogue.dialects.tensor.rules.casts import cast_like, refines
from brogue.interfaces.index_lists import mix, statics_of, values_of
from brogue.interfaces.views import tells_no_less
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseElementsAttr, dense_splat
from brogue.ir.types import DYNAMIC, ComplexType, FloatType, IndexType, IntegerType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


@RULES.on(Empty, Generate)
def make_with_constant_sizes(op: Empty | Generate, rewriter: Rewriter) -> Operation | None:
    sizes = settled_sizes(op.result.type, op.operands)
    if sizes is None:
        return None
    new = rewriter.insert(type(op)(values_of(sizes), result_types=[op.result.type.clone(statics_of(sizes))]))
    for old, region in zip(op.regions, new.regions, strict=True):
        rewriter.inline_region(old, region)
    return cast_like(op, new)


@RULES.on(Cast)
def empty_for_cast(op: Cast, rewriter: Rewriter) -> Operation | None:
    empty, type = op.source.op, op.dest.type
    if not isinstance(empty, Empty) or not refines(type, op.source.type):
        return None
    sizes = zip(mix(op.source.type.shape, empty.dynamic_sizes), type.shape, strict=True)
    return Empty(values_of([size for size, stated in sizes if stated == DYNAMIC]), result_types=[type])


@RULES.fold(FromElements)
def fold_listed_constants(op: FromElements, constants: Constants) -> Folded:
    type = op.result.type
    if not isinstance(type.element_type, IntegerType | IndexType | FloatType | ComplexType):
        return None
    is_known = all(isinstance(each, IntegerAttr | FloatAttr | ArrayAttr) for each in constants)
    return DenseElementsAttr(type, constants) if is_known else None


@RULES.fold(Splat)
def fold_splat(op: Splat, constants: Constants) -> Folded:
    is_known = isinstance(constants[0], IntegerAttr | FloatAttr) and not op.dynamic_sizes
    return dense_splat(op.aggregate.type, constants[0]) if is_known else None


@RULES.fold(Concat)
def fold_lone_input(op: Concat, constants: Constants) -> Folded:
    return op.inputs[0] if op.operand_types == op.result_types else None


@RULES.on(Concat)
def cast_lone_input(op: Concat, rewriter: Rewriter) -> Operation | None:
    return Cast(op.inputs[0], result_types=op.result_types) if len(op.inputs) == 1 else None


@RULES.on(Concat)
def refine_joined_inputs(op: Concat, rewriter: Rewriter) -> bool:
    shape, inputs = op.joined_shape(), op.inputs
    for at, value in enumerate(inputs):
        shape[op.dim] = value.type.shape[op.dim]
        if not tells_no_less(value.type.shape, shape):
            rewriter.set_operand(op, at, Cast(value, result_types=[value.type.clone(shape)]).dest)
    return inputs != op.inputs


@RULES.on(Concat)
def refine_joined_result(op: Concat, rewriter: Rewriter) -> Operation | None:
    shape, type = op.joined_shape(), op.result.type
    if tells_no_less(type.shape, shape):
        return None
    return cast_like(op, Concat(op.dim, op.inputs, result_types=[type.clone(shape)]))
