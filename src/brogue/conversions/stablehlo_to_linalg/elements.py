"""How elements are stored, computed with, and converted.

Integers are stored signless. A float of 8 bits or fewer is stored as an integer with its bits, since LLVM has no such
type. Floats of fewer than 32 bits are widened to `f32` for each computation.
"""

from __future__ import annotations

from math import inf, nan

from brogue.conversions.complex_to_standard.reals import call, choose, compare, is_nan, size
from brogue.conversions.tensor_loops.loops import V
from brogue.dialects import arith, complex
from brogue.dialects.arith.small_floats import bits_of, convert_float
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, I1, I32, ComplexType, FloatType, IntegerType, bit_width


def is_tiny_float(element: Type) -> bool:
    return isinstance(element, FloatType) and bit_width(element) <= 8


def is_unsigned(element: Type) -> bool:
    return isinstance(element, IntegerType) and (element.is_unsigned or element.width == 1)


def is_supported(element: Type) -> bool:
    if isinstance(element, ComplexType):
        return element.element_type in (F32, F64)
    return isinstance(element, IntegerType) or is_tiny_float(element) or element in (F16, BF16, F32, F64)


def storage_type(element: Type) -> Type:
    return IntegerType(bit_width(element)) if isinstance(element, IntegerType) or is_tiny_float(element) else element


def working_type(element: Type) -> Type:
    return F32 if isinstance(element, FloatType) and bit_width(element) < 32 else element


def holds(predicate: str, lhs: V, rhs: V | int) -> V:
    return arith.CmpI(predicate, lhs, rhs).result


def parts(number: V) -> tuple[V, V]:
    return complex.Re(number).result, complex.Im(number).result


def joined(real: V, imaginary: V | float) -> V:
    return complex.Create(real, as_value(imaginary, real.type), result_types=[ComplexType(real.type)]).result


def number(value: int | float, element: Type) -> V:
    """A constant, as an element of that type is stored."""
    if isinstance(element, ComplexType):
        return joined(as_value(float(value), element.element_type), 0.0)
    if isinstance(element, FloatType) and is_tiny_float(element):
        value = element.format.from_float(value)
    return as_value(value, storage_type(element))


def widen(value: V, element: Type) -> V:
    """From the storage type to the working type."""
    if isinstance(element, FloatType) and is_tiny_float(element):
        return _decode(value, element)
    return convert_float(value, F32, None) if element in (F16, BF16) else value


def narrow(value: V, element: Type) -> V:
    """To the storage type, from the working type or from any wider float."""
    if not isinstance(element, FloatType):
        return value
    return _encode(value, element) if is_tiny_float(element) else convert_float(value, element, None)


def resize(value: V, width: int, unsigned: bool) -> V:
    if width == bit_width(value.type):
        return value
    if width < bit_width(value.type):
        return arith.TruncI.build(value, IntegerType(width)).result
    return (arith.ExtUI if unsigned else arith.ExtSI).build(value, IntegerType(width)).result


def convert(value: V, source: Type, target: Type) -> V:
    """As `stablehlo.convert`."""
    if source is target:
        return value
    if isinstance(source, ComplexType):
        if isinstance(target, ComplexType):
            return joined(*[narrow(part, target.element_type) for part in parts(value)])
        return convert(parts(value)[0], source.element_type, target)
    if isinstance(target, ComplexType):
        return joined(convert(value, source, target.element_type), 0.0)
    if isinstance(source, IntegerType):
        if isinstance(target, IntegerType):
            return holds("ne", value, 0) if target is I1 else resize(value, target.width, is_unsigned(source))
        to_float = arith.UIToFP if is_unsigned(source) else arith.SIToFP
        return narrow(to_float.build(value, working_type(target)).result, target)
    wide = widen(value, source)
    if isinstance(target, IntegerType):
        return compare("une", wide, 0.0) if target is I1 else _saturate(wide, target)
    return narrow(wide, target)


def _saturate(value: V, target: IntegerType) -> V:
    """A number out of range gives the nearest end, and a NaN gives 0."""
    beyond = 1 << (target.width - (not target.is_unsigned))
    least = 0 if target.is_unsigned else -beyond
    raised = choose(compare("ogt", value, float(least)), value, as_value(float(least), value.type))
    is_high = compare("oge", value, float(beyond))
    safe = choose(is_high | is_nan(value), 0.0, raised)
    whole = (arith.FPToUI if target.is_unsigned else arith.FPToSI).build(safe, storage_type(target)).result
    return choose(is_high, beyond - 1, whole)


def _float_from(bits: V) -> V:
    return arith.Bitcast.build(bits, F32).result


def _decode(stored: V, element: FloatType) -> V:
    format, bits = element.format, resize(stored, 32, True)
    if not format.has_zero:  # an exponent alone
        return choose(holds("eq", bits, 255), nan, choose(holds("eq", bits, 0), 2.0**-127, _float_from(bits << 23)))
    magnitude, fraction_bits = bits & format.magnitude_mask, format.precision - 1
    normal = _float_from((magnitude << (23 - fraction_bits)) + ((126 + format.min_exponent) << 23))
    subnormal = arith.SIToFP.build(magnitude, F32) * 2.0 ** (format.min_exponent - fraction_bits)
    found = choose(holds("ult", magnitude, 1 << fraction_bits), subnormal, normal)
    found = choose(holds("ugt", magnitude, format.largest()), nan, found)
    if format.has_infinity:
        found = choose(holds("eq", magnitude, format.inf()), inf, found)
    found = choose(holds("eq", bits, magnitude), found, -found)
    return found if format.has_negative_zero else choose(holds("eq", bits, format.nan()), nan, found)


def round_off(bits: V, count: int) -> V:
    """Drops the lowest bits, rounding to nearest and ties to even."""
    is_odd = arith.ShRUI(bits, count) & 1
    return arith.ShRUI(bits + is_odd + ((1 << (count - 1)) - 1), count).result


def _encode(value: V, element: FloatType) -> V:
    format, source, magnitude = element.format, value.type.format, size(value)
    fraction_bits = format.precision - 1
    steps = resize(round_off(bits_of(magnitude), source.precision - format.precision), 32, True)
    steps -= (format.min_exponent - source.min_exponent + (not format.has_zero)) << fraction_bits
    is_subnormal = compare("olt", magnitude, 2.0**format.min_exponent)
    if not format.has_zero:
        is_valid = compare("ogt", value, 0.0) & holds("sle", steps, format.largest())
        return resize(choose(is_valid, choose(is_subnormal, 0, steps), as_value(format.nan(), I32)), format.width, True)
    small = choose(is_subnormal, magnitude, as_value(0.0, value.type)) * 2.0 ** (fraction_bits - format.min_exponent)
    steps = choose(is_subnormal, arith.FPToSI.build(call("roundeven", small), I32).result, steps)
    invalid = format.nan() if format.has_nan else format.largest()
    steps = choose(holds("sgt", steps, format.largest()), format.inf() if format.has_infinity else invalid, steps)
    steps = choose(is_nan(value), invalid, steps)
    is_negative = holds("slt", bits_of(value), 0)
    if not format.has_negative_zero:
        is_negative &= holds("ne", steps, 0)
    return resize(choose(is_negative, steps | format.sign_bit, steps), format.width, True)
