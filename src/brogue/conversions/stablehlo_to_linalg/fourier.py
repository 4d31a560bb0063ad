"""Fourier transforms of any length in n log n time, on separate real and imaginary tensors.

Stockham's scheme takes one factor of the length at a time: a product with that factor's small DFT matrix, and then a
multiplication by twiddles that also puts the elements in order. A length with a large prime factor becomes a
convolution whose length is a power of two, as Bluestein showed.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from math import cos, pi, prod, sin
from typing import Final

from brogue.conversions.complex_to_standard.algebraic import multiply
from brogue.conversions.complex_to_standard.reals import Parts, choose
from brogue.conversions.stablehlo_to_linalg.elements import holds, joined, number, parts
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import cut, pad, reshape
from brogue.conversions.stablehlo_to_linalg.products import add_products
from brogue.conversions.tensor_loops import elementwise, filled, generate, structured
from brogue.conversions.tensor_loops.loops import V, read
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, stablehlo
from brogue.ir.elements import dense_from_buffer
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, RankedTensorType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()

_USUAL_RADIX: Final = 16
_LARGEST_RADIX: Final = 64


def _table(shape: Sequence[int], numbers: Sequence[float], element: Type) -> V:
    type = RankedTensorType(shape, element)
    stored = dense_from_buffer(type, array("f" if element is F32 else "d", numbers).tobytes())
    return arith.Constant(stored, result_types=[type]).result


def _roots(shape: Sequence[int], powers: Sequence[int], order: int, element: Type) -> Parts:
    """`exp(2 pi i power / order)` for each power. The angle is reduced exactly, so whole quarter turns are exact."""
    real, imaginary = [], []
    for power in powers:
        quarters, rest = divmod(4 * power, order)
        x, y = cos(pi / 2 * rest / order), sin(pi / 2 * rest / order)
        x, y = ((x, y), (-y, x), (-x, -y), (y, -x))[quarters % 4]
        real.append(x)
        imaginary.append(y)
    return _table(shape, real, element), _table(shape, imaginary, element)


def _reshaped(z: Parts, shape: Sequence[int]) -> Parts:
    return reshape(z[0], shape), reshape(z[1], shape)


def _times(z: Parts, axes: Sequence[int], factors: Parts, factor_axes: Sequence[int]) -> Parts:
    """`axes` and `factor_axes` say which axes of the result index the two."""
    loops = range(len(axes))
    shape = [z[0].type.shape[axes.index(loop)] for loop in loops]
    inputs = [*((each, axes) for each in z), *((each, factor_axes) for each in factors)]
    outputs = [(empty(shape, element_of(each)), loops) for each in z]
    real, imaginary = structured(len(axes), inputs, outputs, lambda a, b, c, d, *_: multiply((a, b), (c, d)))
    return real, imaginary


def _radices(length: int) -> list[int] | None:
    """None if it has a large prime factor."""
    found = []
    while length > 1:
        choices = [*range(_USUAL_RADIX, 1, -1), *range(_USUAL_RADIX + 1, _LARGEST_RADIX + 1)]
        radix = next((each for each in choices if length % each == 0), None)
        if radix is None:
            return None
        found.append(radix)
        length //= radix
    return found


def _small_transform(z: Parts, sign: int) -> Parts:
    """Along the middle one of three axes, by a matrix product."""
    shape, element = z[0].type.shape, element_of(z[0])
    radix = shape[1]
    powers = [sign * row * column for row in range(radix) for column in range(radix)]
    real, imaginary = _roots([radix, radix], powers, radix, element)
    negated = _roots([radix, radix], [-power for power in powers], radix, element)[1]

    def combination(*matrices: V) -> V:
        total = filled(shape, number(0, element))
        for matrix, part in zip(matrices, z, strict=True):
            total = add_products(4, (matrix, [1, 3]), (part, [0, 3, 2]), (total, [0, 1, 2]), element)
        return total

    return combination(real, negated), combination(imaginary, real)


def _transform(z: Parts, sign: int) -> Parts:
    """Along the middle one of three axes, without scaling."""
    shape = before, length, after = z[0].type.shape
    radices = _radices(length)
    if radices is None:
        return _by_convolution(z, sign)
    for radix in radices:
        rest = length // radix
        z = _small_transform(_reshaped(z, [before, radix, rest * after]), sign)
        if rest > 1:
            powers = [sign * row * column for row in range(radix) for column in range(rest)]
            twiddles = _roots([radix, rest], powers, length, element_of(z[0]))
            z = _times(_reshaped(z, [before, radix, rest, after]), [0, 2, 1, 3], twiddles, [2, 1])
        length, after = rest, after * radix
    return _reshaped(z, shape)


def _by_convolution(z: Parts, sign: int) -> Parts:
    shape, element, axes = z[0].type.shape, element_of(z[0]), [0, 1, 2]
    length = shape[1]
    longer = 1 << (2 * length - 2).bit_length()
    chirp = _roots([length], [sign * at * at for at in range(length)], 2 * length, element)
    distances = [min(at, longer - at) for at in range(longer)]
    kernel = _roots([1, longer, 1], [-sign * each * each for each in distances], 2 * length, element)
    real, imaginary = (
        pad(each, number(0, element), [(0, 0), (0, longer - length), (0, 0)]) for each in _times(z, axes, chirp, [1])
    )
    spectrum = _times(_transform((real, imaginary), -1), axes, _reshaped(_transform(kernel, -1), [longer]), [1])
    real, imaginary = (
        elementwise([cut(each, [0, 0, 0], shape)], element, lambda x: x * (1 / longer))
        for each in _transform(spectrum, 1)
    )
    return _times((real, imaginary), axes, chirp, [1])


def _along(z: Parts, axis: int, sign: int) -> Parts:
    shape = z[0].type.shape
    return _reshaped(_transform(_reshaped(z, [prod(shape[:axis]), shape[axis], prod(shape[axis + 1 :])]), sign), shape)


def _with_mirror_image(half: Parts, shape: Sequence[int]) -> Parts:
    """The whole spectrum of real numbers, from its first half along the last axis."""

    def extended(part: V, is_odd: bool) -> V:
        def element_at(place: list[V]) -> V:
            is_stored = holds("ult", place[-1], part.type.shape[-1])
            found = read(part, [*place[:-1], choose(is_stored, place[-1], shape[-1] - place[-1])])
            return choose(is_stored, found, -found) if is_odd else found

        return generate(shape, element_of(part), element_at)

    return extended(half[0], False), extended(half[1], True)


@lowers(RULES, stablehlo.Fft)
def _fft(op: stablehlo.Fft, lowering: TensorLowering) -> V:
    operand, shape, result = lowering.tensor(op.operand), op.result.type.shape, element_of(op.result)
    if 0 in operand.type.shape:
        return filled(shape, number(0, result))
    element = getattr(result, "element_type", result)
    if element not in (F32, F64) or getattr(element_of(operand), "element_type", element_of(operand)) is not element:
        raise lowering.refuse("it needs 'f32' or 'f64' throughout")
    is_inverse, last = op.fft_type in ("IFFT", "IRFFT"), len(shape) - 1
    if op.fft_type == "RFFT":
        real, imaginary = _along((operand, filled(operand.type.shape, number(0, element))), last, -1)
        z = cut(real, [0] * len(shape), shape), cut(imaginary, [0] * len(shape), shape)
    else:
        z = (
            elementwise([operand], element, lambda x: parts(x)[0]),
            elementwise([operand], element, lambda x: parts(x)[1]),
        )
    for axis in range(len(shape) - len(op.fft_length), last):
        z = _along(z, axis, 1 if is_inverse else -1)
    if op.fft_type != "RFFT":
        z = _along(_with_mirror_image(z, shape) if op.fft_type == "IRFFT" else z, last, 1 if is_inverse else -1)
    scale = 1 / prod(op.fft_length) if is_inverse else 1.0
    if op.fft_type == "IRFFT":
        return elementwise(z[:1], result, lambda x: x * scale)
    return elementwise(z, result, lambda x, y: joined(x * scale, y * scale))
