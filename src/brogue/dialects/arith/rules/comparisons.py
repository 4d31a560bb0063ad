"""Comparisons of integers and of floats."""

from __future__ import annotations

from brogue.dialects.arith.casts import ExtSI, ExtUI, SIToFP, UIToFP
from brogue.dialects.arith.comparisons import CmpF, CmpI
from brogue.dialects.arith.constants import constant
from brogue.dialects.arith.folding import Constants, Folded, evaluate, format_of, uniform, uniform_bits, width_of
from brogue.dialects.arith.integer_math import COMPARISONS, MIRRORED
from brogue.dialects.arith.rules.bits import narrow_operands
from brogue.ir import float_math
from brogue.ir.attributes import FloatAttr, bool_attr
from brogue.ir.core import Operation
from brogue.ir.float_math import EQUAL, GREATER, LESS, UNORDERED
from brogue.ir.floats import FloatFormat
from brogue.ir.types import I1, TensorType
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final

RULES = RuleSet(mirror=False)


@RULES.fold(CmpI, fed_by=())
def fold_integer_comparison(op: CmpI, constants: Constants) -> Folded:
    lhs, rhs = op.operands
    if lhs is rhs:
        return uniform(op.result.type, COMPARISONS[op.predicate](0, 0, 1) or 0)
    if constants[1] is None:
        if constants[0] is None:
            return None
        op.predicate = MIRRORED[op.predicate]
        op.set_operand(0, rhs)
        op.set_operand(1, lhs)
        return True
    predicate = op.predicate
    if constants[0] is None and predicate not in ("eq", "ne"):
        return None
    width, right = width_of(lhs), uniform_bits(constants[1])
    if (predicate, right) == ("ne", 0):
        source = lhs.op
        if isinstance(source, (ExtSI, ExtUI)) and width_of(source.in_) == 1 and not isinstance(lhs.type, TensorType):
            return source.in_
    if lhs.type is op.result.type and (predicate, right) in (("ne", 0), ("eq", 1)):
        return lhs
    return evaluate(op.result.type, constants, lambda a, b: COMPARISONS[predicate](a, b, width))


@RULES.on(CmpI, fed_by=[ExtSI, ExtUI])
def compare_before_extension(op: CmpI, rewriter: Rewriter) -> Operation | None:
    narrow = narrow_operands(op)
    return CmpI(op.predicate, *narrow[1:]) if narrow is not None and op.predicate in ("eq", "ne") else None


_RELATIONS: Final = {
    "eq": {EQUAL},
    "ne": {LESS, GREATER},
    "lt": {LESS},
    "le": {LESS, EQUAL},
    "gt": {GREATER},
    "ge": {GREATER, EQUAL},
}
# The outcomes for which each float predicate is true.
_ACCEPTED: Final[dict[str, set[int]]] = {
    "false": set(),
    "true": {LESS, EQUAL, GREATER, UNORDERED},
    "ord": {LESS, EQUAL, GREATER},
    "uno": {UNORDERED},
    **{f"o{name}": outcomes for name, outcomes in _RELATIONS.items()},
    **{f"u{name}": outcomes | {UNORDERED} for name, outcomes in _RELATIONS.items()},
}


@RULES.fold(CmpF, fed_by=())
def fold_float_comparison(op: CmpF, constants: Constants) -> Folded:
    if constants[0] is None and constants[1] is None:
        return None
    known = [each.bits for each in constants if isinstance(each, FloatAttr)]
    format = format_of(op.lhs)
    if len(known) == 2 or any(map(format.is_nan, known)):
        return bool_attr(float_math.compare(format, known[0], known[-1]) in _ACCEPTED[op.predicate])
    return None


def _magnitude_bits(format: FloatFormat, bits: int) -> int:
    """The number of bits before the point of a finite float."""
    significand, exponent = format.split(bits)
    return significand.bit_length() + exponent if significand else 0


def _rounding_can_matter(format: FloatFormat, bound: int, width: int, is_signed: bool) -> bool:
    """Whether an integer could compare otherwise with `bound` once it is a float."""
    value_bits = width - 1 if is_signed else width
    overflows = _magnitude_bits(format, format.largest()) <= value_bits
    if not format.has_zero or (overflows and (not format.has_infinity or format.is_inf(bound))):
        return True
    if width <= format.precision or format.is_inf(bound):
        return False
    return format.precision < _magnitude_bits(format, bound) <= value_bits + 1


@RULES.on(CmpF, fed_by=[SIToFP, UIToFP])
def compare_as_integers(op: CmpF, rewriter: Rewriter) -> Operation | None:
    """`float(x) < 4.4` is `x <= 4`."""
    source = op.lhs.op
    if not isinstance(source, (SIToFP, UIToFP)) or not isinstance(bound := constant_of(op.rhs), FloatAttr):
        return None
    format, width, is_signed = format_of(op.lhs), width_of(source.in_), isinstance(source, SIToFP)
    if format.is_nan(bound.bits) or _rounding_can_matter(format, bound.bits, width, is_signed):
        return None
    # `whole` is the integer in range that is nearest to the bound on the side of zero.
    whole, status = float_math.to_integer(format, bound.bits, width, is_signed)
    accepted = _ACCEPTED[op.predicate] - {UNORDERED}
    if status:
        at_whole = GREATER if format.is_negative(bound.bits) else LESS
        accepted = accepted | {EQUAL} if at_whole in accepted else accepted - {EQUAL}
        least = -(1 << width >> 1) if is_signed else 0
        if whole == (least if at_whole == GREATER else least + (1 << width) - 1):
            return constant(at_whole in accepted, I1)
    for name, outcomes in _RELATIONS.items():
        if outcomes == accepted:
            predicate = name if name in ("eq", "ne") else ("s" if is_signed else "u") + name
            return CmpI(predicate, source.in_, whole)
    return constant(bool(accepted), I1)
