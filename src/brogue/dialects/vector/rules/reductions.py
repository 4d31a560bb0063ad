"""Reductions with nothing to reduce, and sums that a contraction can make itself."""

from __future__ import annotations

from brogue.dialects import arith
from brogue.dialects.vector.attributes import can_combine
from brogue.dialects.vector.constraints import dimensions
from brogue.dialects.vector.elements import Extract
from brogue.dialects.vector.masks import masking_op
from brogue.dialects.vector.products import Contract
from brogue.dialects.vector.reductions import MultiReduction, Reduction
from brogue.dialects.vector.rules.facts import UNIT, Constants, splat
from brogue.dialects.vector.shapes import ShapeCast
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import FloatType, IntegerType, VectorType
from brogue.rewrite import Rewriter, RuleSet, constant_of

RULES = RuleSet(mirror=False)

_ON_INTEGERS = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "minui": arith.MinUI,
    "minsi": arith.MinSI,
    "maxui": arith.MaxUI,
    "maxsi": arith.MaxSI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
}
_ON_FLOATS = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "minnumf": arith.MinNumF,
    "maxnumf": arith.MaxNumF,
    "minimumf": arith.MinimumF,
    "maximumf": arith.MaximumF,
}


def _has_arith_op(kind: str, element: Type) -> bool:
    return can_combine(kind, element) and (not isinstance(element, IntegerType) or element.is_signless)


def _squeezed(rewriter: Rewriter, vector: Value[VectorType], like: Type) -> Value:
    """The vector, which has as many elements as `like`, in that shape."""
    if not isinstance(like, VectorType):
        return rewriter.insert(Extract(vector, [], [0] * vector.type.rank)).result
    return rewriter.insert(ShapeCast(vector, result_types=[like.clone(None, vector.type.element_type)])).result


def _combine_once(op: Reduction | MultiReduction, vector: Value[VectorType], rewriter: Rewriter) -> bool:
    """Replace a reduction that gives each result one element, and its mask, with `arith` ops."""
    masking, acc, type = masking_op(op), op.acc, op.dest.type
    if acc is None and masking is not None:
        return False  # were the lane masked off, the result would be the neutral element
    if acc is not None and not _has_arith_op(op.kind, vector.type.element_type):
        return False
    rewriter.point_before(masking or op)
    mask = None if masking is None else _squeezed(rewriter, masking.mask, type)
    value = _squeezed(rewriter, vector, type)
    if acc is not None:
        lhs, rhs = (value, acc) if isinstance(op, Reduction) else (acc, value)
        if isinstance(vector.type.element_type, FloatType):
            flags = op.fastmath if isinstance(op, Reduction) else frozenset()
            [value] = rewriter.insert_folded(_ON_FLOATS[op.kind](lhs, rhs, flags))
        else:
            [value] = rewriter.insert_folded(_ON_INTEGERS[op.kind](lhs, rhs))
        if mask is not None:
            value = rewriter.insert(arith.Select(mask, value, acc)).result
    rewriter.replace(masking or op, value)
    return True


@RULES.on(Reduction)
def reduce_one_element(op: Reduction, rewriter: Rewriter) -> bool:
    return set(dimensions(op.vector.type)) <= {UNIT} and _combine_once(op, op.vector, rewriter)


@RULES.fold(MultiReduction)
def fold_without_dimensions(op: MultiReduction, constants: Constants) -> Value | None:
    return op.source if op.reduces_nothing() else None


@RULES.on(MultiReduction)
def reduce_unit_dimensions(op: MultiReduction, rewriter: Rewriter) -> bool:
    reduced = {dimension for axis, dimension in enumerate(dimensions(op.source.type)) if axis in op.reduction_dims}
    return reduced == {UNIT} and _combine_once(op, op.source, rewriter)


def _starts_from_zero(op: object) -> bool:
    if not isinstance(op, Contract) or op.kind != "add":
        return False
    constant = constant_of(op.acc)
    start = splat(constant, op.acc.type) or constant
    return start.bits == 0 if isinstance(start, FloatAttr) else isinstance(start, IntegerAttr) and start.value == 0


@RULES.on(Contract)
def accumulate_in_contraction(op: Contract, rewriter: Rewriter) -> bool:
    """`contract(a, b, 0) + c` is `contract(a, b, c)`. Of two such terms, the left takes in the right."""
    for use in op.result.uses if _starts_from_zero(op) else ():
        total = use.op
        if isinstance(total, arith.AddI | arith.AddF) and not (use.index and _starts_from_zero(total.lhs.op)):
            rewriter.point_before(total)
            fused = op.clone()
            fused.acc = total.operands[1 - use.index]
            rewriter.replace(total, fused)
            return True
    return False
