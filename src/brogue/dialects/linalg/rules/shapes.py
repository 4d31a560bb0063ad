"""Sizes that one operand or user of a structured op knows, and the others may learn."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import tensor
from brogue.dialects.linalg import Index, Softmax, Structured
from brogue.dialects.linalg.composites import IntoOutput
from brogue.dialects.linalg.generic import InsAndOuts
from brogue.dialects.linalg.structured import shape_of
from brogue.dialects.memref.rules.casts import skip_casts
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.dialects.tensor.rules.casts import precise_source, refines, write_before_cast
from brogue.ir.affine_expr import DIM
from brogue.ir.attributes import IntegerAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Type
from brogue.ir.types import DYNAMIC, INDEX, MemRefType, RankedTensorType
from brogue.rewrite import Rewriter, RuleSet

RULES = RuleSet(mirror=False)
RULES.fold(InsAndOuts, Softmax)(skip_casts)


@RULES.on(InsAndOuts)
def skip_memref_casts(op: InsAndOuts, rewriter: Rewriter) -> bool:
    """For users' ops, since a fold applies only to the ops of its own dialect."""
    return op.spec.dialect_name != "linalg" and skip_casts(op, ())


def cast_to(value: Value, type: Type) -> Value:
    """The value itself if it has that type, and else the result of a new `tensor.cast`."""
    return value if value.type is type else tensor.Cast(value, result_types=[type]).dest


def _with_operands(op: Structured, operands: Sequence[Value], rewriter: Rewriter) -> Operation:
    """A new op that takes over the payload of `op`."""
    types = [operands[at].type for at in op.destination_indices()]
    body = Region()
    body.take_blocks(op.regions[0])
    return rewriter.insert(create_op(op.spec, operands, types, {**op.properties, **op.attributes}, [body]))


@RULES.fold(Index)
def fold_only_trip(op: Index, constants: Constants) -> Folded:
    parent = op.parent_op
    is_single = isinstance(parent, Structured) and parent.static_loop_ranges()[op.dim] == 1
    return IntegerAttr(0, INDEX) if is_single else None


@RULES.on(Structured)
def erase_without_trips(op: Structured, rewriter: Rewriter) -> bool:
    if not any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types):
        return False
    rewriter.erase(op)
    return True


def _known_ranges(op: Structured, types: Sequence[Type]) -> dict[int, int] | None:
    """The number of trips of the loops for which these types give one; None if the op would not verify with them.

    Sizes may contradict each other in code that never runs. The verifier sees that once it knows all ranges.
    """
    known: dict[int, int] = {}
    agree = True
    for map, type in zip(op.maps(), types, strict=True):
        for expr, size in zip(map.results, shape_of(type), strict=True):
            if size != DYNAMIC and expr.kind == DIM:
                agree &= known.setdefault(expr.value, size) == size
    return known if agree or len(known) < len(op.iterators()) else None


@RULES.on(Structured)
def share_static_sizes(op: Structured, rewriter: Rewriter) -> list[Value] | None:
    if not any(DYNAMIC in shape_of(type) for type in op.operand_types) or not op.is_on_tensors:
        return None
    maps, known = op.maps(), _known_ranges(op, op.operand_types)
    if not known or not all(map.is_projected_permutation() for map in maps):
        return None
    types = list(op.operand_types)
    for at, (map, type) in enumerate(zip(maps, types, strict=True)):
        if isinstance(type, RankedTensorType):
            sizes = zip(map.results, type.shape, strict=True)
            types[at] = type.clone([known.get(expr.value, size) if size == DYNAMIC else size for expr, size in sizes])
    if tuple(types) == op.operand_types:
        return None
    with rewriter:
        new = _with_operands(op, [cast_to(*pair) for pair in zip(op.operands, types, strict=True)], rewriter)
        return [cast_to(*pair) for pair in zip(new.results, op.result_types, strict=True)]


@RULES.on(Structured)
def compute_before_cast(op: Structured, rewriter: Rewriter) -> list[Value] | None:
    types = [(precise_source(value) or value).type for value in op.operands]
    if tuple(types) == op.operand_types or _known_ranges(op, types) is None:
        return None
    return write_before_cast(op, rewriter)


RULES.on(IntoOutput)(write_before_cast)


@RULES.on(tensor.Cast)
def compute_in_cast_type(cast: tensor.Cast, rewriter: Rewriter) -> Value | None:
    old: Value = cast.source
    op = old.op
    # A cast in another block may never run, so its promise does not hold for the op.
    if not isinstance(op, Structured) or op.parent_block is not cast.parent_block:
        return None
    at, operands, types = op.destination_indices()[old.index], list(op.operands), list(op.operand_types)
    types[at] = cast.dest.type
    if not refines(cast.dest.type, old.type) or _known_ranges(op, types) is None:
        return None
    rewriter.focus(op)
    with rewriter:
        operands[at] = tensor.Cast(operands[at], result_types=cast.result_types).dest
        results = _with_operands(op, operands, rewriter).results
        rewriter.replace(op, [cast_to(*pair) for pair in zip(results, op.result_types, strict=True)])
    return results[old.index]
