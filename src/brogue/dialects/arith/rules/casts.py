"""Conversions of constants, and chains of conversions."""

from __future__ import annotations

from brogue.dialects.arith.attributes import NO_FLAGS
from brogue.dialects.arith.casts import (
    Bitcast,
    Cast,
    ExtF,
    ExtSI,
    ExtUI,
    FPToSI,
    FPToUI,
    IndexCast,
    IndexCastUI,
    SIToFP,
    TruncF,
    TruncI,
    UIToFP,
)
from brogue.dialects.arith.folding import (
    Constants,
    Folded,
    evaluate,
    evaluate_or_poison,
    format_of,
    uniform_bits,
    width_of,
)
from brogue.dialects.arith.integers import ShRSI, ShRUI
from brogue.ir import float_math
from brogue.ir.core import Operation, Value
from brogue.ir.floats import INVALID, OK, FloatFormat
from brogue.ir.types import ShapedType
from brogue.rewrite import Rewriter, RuleSet, constant_of
from brogue.support.hints import Final
from brogue.support.integers import to_signed

RULES = RuleSet(mirror=False)

_SIGNED: Final = (ExtSI, IndexCast, SIToFP, FPToSI)


def _integer_operand(op: Cast, bits: int) -> int:
    return to_signed(bits, width_of(op.in_)) if isinstance(op, _SIGNED) else bits


def _skip_to(op: Cast, source: Value) -> bool:
    op.in_ = source
    return True


@RULES.fold(ExtUI, ExtSI)
def fold_repeated_extension(op: ExtUI | ExtSI, constants: Constants) -> Folded:
    inner = op.in_.op
    return isinstance(inner, type(op)) and _skip_to(op, inner.in_)


@RULES.fold(TruncI)
def fold_truncated_cast(op: TruncI, constants: Constants) -> Folded:
    inner = op.in_.op
    if isinstance(inner, (ExtUI, ExtSI)):
        if inner.in_.type is op.out.type:
            return inner.in_
        return width_of(inner.in_) > width_of(op.out) and _skip_to(op, inner.in_)
    if isinstance(inner, TruncI):
        op.overflow_flags &= inner.overflow_flags
        return _skip_to(op, inner.in_)
    return None


@RULES.fold(ExtUI, ExtSI, TruncI, IndexCast, IndexCastUI)
def fold_resized_constant(op: Cast, constants: Constants) -> Folded:
    if constants[0] is None:
        return None
    return evaluate_or_poison(op.out.type, constants, lambda bits: _integer_operand(op, bits))


@RULES.fold(UIToFP, SIToFP)
def fold_integer_to_float(op: Cast, constants: Constants) -> Folded:
    format = format_of(op.out)
    return evaluate_or_poison(
        op.out.type, constants, lambda bits: float_math.from_integer(format, _integer_operand(op, bits))[0]
    )


@RULES.fold(FPToUI, FPToSI)
def fold_float_to_integer(op: Cast, constants: Constants) -> Folded:
    format, width = format_of(op.in_), width_of(op.out)

    def convert(bits: int) -> int | None:
        number, status = float_math.to_integer(format, bits, width, isinstance(op, _SIGNED))
        return None if status == INVALID else number

    return evaluate_or_poison(op.out.type, constants, convert)


@RULES.fold(ExtF)
def fold_contracted_rounding(op: ExtF, constants: Constants) -> Folded:
    inner = op.in_.op
    if isinstance(inner, TruncF) and inner.in_.type is op.out.type:
        if "contract" in (op.fastmath or NO_FLAGS) & (inner.fastmath or NO_FLAGS):
            return inner.in_
    return None


def _holds_all_of(wide: FloatFormat, narrow: FloatFormat) -> bool:
    return (
        wide.precision >= narrow.precision
        and wide.min_exponent <= narrow.min_exponent
        and wide.convert(narrow.largest(), narrow)[1] == OK
        and wide.has_infinity >= narrow.has_infinity
        and wide.has_nan >= narrow.has_nan
        and wide.has_negative_zero >= narrow.has_negative_zero
    )


@RULES.fold(TruncF)
def fold_rounded_extension(op: TruncF, constants: Constants) -> Folded:
    inner = op.in_.op
    if isinstance(inner, ExtF) and _holds_all_of(format_of(inner.out), format_of(inner.in_)):
        if inner.in_.type is op.out.type:
            return inner.in_
        return width_of(inner.in_) > width_of(op.out) and _skip_to(op, inner.in_)
    return None


@RULES.fold(ExtF, TruncF)
def fold_exact_float(op: Cast, constants: Constants) -> Folded:
    """Only what loses nothing is folded, so the rounding mode has no say."""
    source, target = format_of(op.in_), format_of(op.out)

    def convert(bits: int) -> int | None:
        converted, status = target.convert(bits, source)
        return converted if status == OK else None

    return evaluate_or_poison(op.out.type, constants, convert)


@RULES.fold(Bitcast)
def fold_bitcast(op: Bitcast, constants: Constants) -> Folded:
    type = op.out.type
    return (evaluate if isinstance(type, ShapedType) else evaluate_or_poison)(type, constants, int)


@RULES.on(IndexCast, IndexCastUI)
def cancel_index_casts(op: IndexCast | IndexCastUI, rewriter: Rewriter) -> Value | None:
    """There and back changes nothing, unless the way there drops bits."""
    inner = op.in_.op
    if isinstance(inner, type(op)) and inner.in_.type is op.out.type and width_of(inner.out) >= width_of(op.out):
        return inner.in_
    return None


# For a cast, the cast before it that it can take in, and the one op that does the work of both.
_CHAINS: Final[dict[type, tuple[type[Cast], type[Cast]]]] = {
    IndexCast: (ExtSI, IndexCast),
    IndexCastUI: (ExtUI, IndexCastUI),
    ExtSI: (ExtUI, ExtUI),
    Bitcast: (Bitcast, Bitcast),
}


@RULES.on(*_CHAINS)
def merge_casts(op: Cast, rewriter: Rewriter) -> Operation | None:
    before, merged = _CHAINS[type(op)]
    inner = op.in_.op
    return merged(inner.in_, result_types=op.result_types) if isinstance(inner, before) else None


@RULES.on(TruncI)
def shorten_extension(op: TruncI, rewriter: Rewriter) -> Operation | None:
    inner = op.in_.op
    if isinstance(inner, (ExtUI, ExtSI)) and width_of(op.out) > width_of(inner.in_) > 0:
        return type(inner)(inner.in_, result_types=op.result_types)
    return None


@RULES.on(TruncI)
def shift_high_bits_unsigned(op: TruncI, rewriter: Rewriter) -> Operation | None:
    """A shift need not copy the sign into bits that are then dropped."""
    shift = op.in_.op
    if not isinstance(shift, ShRSI):
        return None
    dropped = width_of(op.in_) - width_of(op.out)
    if uniform_bits(constant_of(shift.rhs)) != dropped:
        return None
    unsigned = ShRUI(shift.lhs, dropped, shift.is_exact)
    return TruncI(unsigned.result, op.overflow_flags - {"nsw"}, result_types=op.result_types)


@RULES.on(TruncF)
def convert_integer_directly(op: TruncF, rewriter: Rewriter) -> Operation | None:
    """Skip a wider float, unless rounding twice could give another result than rounding once."""
    inner = op.in_.op
    if not isinstance(inner, (SIToFP, UIToFP)) or op.roundingmode is not None:
        return None
    wide, narrow = format_of(op.in_), format_of(op.out)
    # Integers from here on overflow the narrow format, however they were rounded before.
    significand, exponent = narrow.split(narrow.largest())
    overflow_bits = significand.bit_length() + exponent
    sign_bits = 1 if isinstance(inner, SIToFP) else 0
    bits = min(width_of(inner.in_) - sign_bits, overflow_bits)
    if bits <= wide.precision and wide.has_infinity and float_math.from_integer(wide, 1 << bits)[1] == OK:
        return type(inner)(inner.in_, result_types=op.result_types)
    return None
