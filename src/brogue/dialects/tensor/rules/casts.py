"""Casts, and what other rules need to know about them."""

from __future__ import annotations

from brogue.dialects.tensor import Bitcast, Cast, Insert
from brogue.interfaces.destinations import DestinationStyle
from brogue.interfaces.views import tells_no_less
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType, TensorType, compatible_shapes
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)


def cast_like(op: Operation, new: Operation) -> Cast:
    """The result of `new`, under the type of the result of `op`."""
    return Cast(new.result, result_types=op.result_types)


def refines(precise: Type, vague: Type) -> bool:
    """Whether two ranked types differ only in sizes that `vague` leaves dynamic."""
    if not isinstance(precise, RankedTensorType) or not isinstance(vague, RankedTensorType):
        return False
    return precise.encoding is vague.encoding and tells_no_less(precise.shape, vague.shape)


def precise_source(value: Value) -> Value[RankedTensorType] | None:
    """What `value` is a cast of, if the cast only forgets sizes."""
    cast = value.op
    return cast.operands[0] if isinstance(cast, Cast) and refines(cast.source.type, value.type) else None


def _known_sizes(*types: TensorType) -> list[int] | None:
    shapes = [type.shape for type in types if type.has_rank]
    return [max(sizes) for sizes in zip(*shapes, strict=True)] if shapes else None


@RULES.on(Cast)
def merge_casts(op: Cast, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    if not isinstance(inner, Cast) or not compatible_shapes(inner.source.type, op.dest.type):
        return None
    ends = inner.source.type, op.dest.type
    # A type in between that says more than both ends is a promise, which must stay.
    is_redundant = _known_sizes(*ends, op.source.type) == _known_sizes(*ends)
    return Cast(inner.source, result_types=op.result_types) if is_redundant else None


@RULES.on(Bitcast)
def merge_bitcasts(op: Bitcast, rewriter: Rewriter) -> Operation | None:
    inner = op.source.op
    if not isinstance(inner, Bitcast) or not compatible_shapes(inner.source.type, op.dest.type):
        return None
    return Bitcast(inner.source, result_types=op.result_types)


@RULES.on(Insert)
def write_before_cast(op: DestinationStyle, rewriter: Rewriter) -> list[Value] | None:
    """For any op in destination style whose operands may have more precise types."""
    operands = [precise_source(value) or value for value in op.operands]
    if tuple(operands) == op.operands:
        return None
    types = [operands[at].type for at in op.destination_indices() if isinstance(operands[at].type, TensorType)]
    regions = [region.clone() for region in op.regions]
    new = rewriter.insert(create_op(op.spec, operands, types, {**op.properties, **op.attributes}, regions))
    return [
        value if value.type is type else Cast(value, result_types=[type]).dest
        for value, type in zip(new.results, op.result_types, strict=True)
    ]
