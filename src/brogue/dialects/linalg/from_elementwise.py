"""`--convert-elementwise-to-linalg`: an elementwise op on ranked tensors becomes a `linalg.generic`.

The payload is the same op on single elements. An operand of a result's type serves as its destination; if there is
none, an empty tensor does. An op that folds needs no loops, so folding comes first.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from brogue.analysis.verifier import verify
from brogue.dialects import tensor
from brogue.dialects.linalg.generic import Generic
from brogue.dialects.linalg.payload import Yield
from brogue.dialects.linalg.structured import PARALLEL, element_of, shape_of
from brogue.ir.affine import AffineMap
from brogue.ir.builder import Job
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.type_traits import ELEMENTWISE
from brogue.ir.types import DYNAMIC, RankedTensorType, ShapedType
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet, Target, convert, fold
from brogue.support.diagnostics import Error
from brogue.support.interning import remember

_RULES = RuleSet(mirror=False)
_verdicts: dict[tuple[object, ...], bool] = {}


def on_other_values(op: Operation, operands: Sequence[Value], result_types: Sequence[Type]) -> Operation:
    """An op of the same kind, which is in no block."""
    return create_op(op.spec, operands, result_types, {**op.properties, **op.attributes})


def maps_over(op: Operation, retype: Callable[[Type], Type]) -> bool:
    """Whether `op` is elementwise, and is still valid with `retype(type)` for each type of its operands and results."""
    if not op.has_trait(ELEMENTWISE) or op.regions or not op.results:
        return False
    types, count = [retype(type) for type in (*op.operand_types, *op.result_types)], len(op.operands)
    key = (op.spec, count, *types, *op.properties.items())
    if key not in _verdicts:
        block = Block(types[:count])
        try:
            verify(block.append(on_other_values(op, block.arguments, types[count:])))
        except Error:
            return remember(_verdicts, key, False)
        return remember(_verdicts, key, True)
    return _verdicts[key]


def _is_mappable(op: Operation) -> bool:
    if not op.has_trait(ELEMENTWISE):
        return False
    shaped = [type for type in (*op.operand_types, *op.result_types) if isinstance(type, ShapedType)]
    return bool(shaped) and all(isinstance(type, RankedTensorType) for type in shaped) and maps_over(op, element_of)


def _destination(type: Type, operands: Sequence[Value], rewriter: Rewriter) -> Value:
    assert isinstance(type, RankedTensorType)
    for value in operands:
        if value.type is type:
            return value
    model = next(value for value in operands if isinstance(value.type, RankedTensorType))
    axes = [axis for axis, size in enumerate(type.shape) if size == DYNAMIC]
    sizes = [rewriter.insert_folded(tensor.Dim(model, axis))[0] for axis in axes]
    return rewriter.insert(tensor.Empty(sizes, result_types=[type])).result


@_RULES.on()
def map_over_elements(op: Operation, rewriter: Rewriter) -> Operation:
    inputs, rank = op.operands, len(shape_of(op.result_types[0]))
    outputs = [_destination(type, inputs, rewriter) for type in op.result_types]
    operands = [*inputs, *outputs]
    maps = [AffineMap.minor_identity(rank, len(shape_of(value.type))) for value in operands]
    payload = Block([element_of(value.type) for value in operands])
    types = [element_of(type) for type in op.result_types]
    single = on_other_values(op, payload.arguments[: len(inputs)], types)
    payload.append(single)
    payload.append(Yield(single.results))
    return Generic(inputs, outputs, maps, [PARALLEL] * rank, regions=[Region([payload])])


def _fold_all(root: Operation) -> bool:
    """Each fold sees the ops as they were given, before any of them has been replaced."""
    rewriter, folded = Rewriter(), []
    with Job(rewriter):
        for op in filter(_is_mappable, list(root.walk())):
            values = rewriter.materialize(op, fold(op))
            if values and op is not root:
                folded.append((op, values))
        for op, values in reversed(folded):
            rewriter.replace(op, values)
    return bool(folded)


@define_pass("convert-elementwise-to-linalg", title="ConvertElementwiseToLinalgPass")
def convert_elementwise_to_linalg(op: Operation) -> bool:
    """Turn elementwise ops on ranked tensors into `linalg.generic`."""
    has_folded = _fold_all(op)
    return convert(op, _RULES, Target().legal(when=lambda each: not _is_mappable(each))) or has_folded
