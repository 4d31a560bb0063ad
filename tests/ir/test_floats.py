import math
import random
import re
import shutil
import subprocess

import numpy as np
import pytest

from brogue.ir import float_math, floats
from brogue.ir.floats import DOUBLE, FORMATS, INEXACT, INVALID, OK, OVERFLOW, SINGLE
from brogue.support.diagnostics import Error

HALF = FORMATS["f16"]


def patterns(format, count, seed=0):
    if 1 << format.width <= count:
        return list(range(1 << format.width))
    generator = random.Random(seed)
    edges = [format.zero(), format.zero(True), format.inf(), format.inf(True), format.largest(), format.smallest()]
    near_one = [format.from_float(generator.uniform(-8, 8)) for _ in range(count // 2)]
    return edges + near_one + [generator.getrandbits(format.width) for _ in range(count // 2)]


@pytest.mark.parametrize(
    ("name", "literal", "text"),
    [
        ("f32", "12.345", "1.234500e+01"),
        ("f32", "0.1", "1.000000e-01"),
        ("f32", "3.14159265", "3.14159274"),
        ("f32", "16777216.0", "0x4B800000"),
        ("f32", "3.4028235e38", "3.40282347E+38"),
        ("f32", "1.0e39", "0x7F800000"),
        ("f64", "0.3333333333333333", "0.33333333333333331"),
        ("f64", "5.0e-324", "4.940660e-324"),
        ("f16", "0.1", "9.997550e-02"),
        ("f8E4M3FN", "464.0", "4.480000e+02"),
        ("f8E4M3FN", "465.0", "0x7F"),
        ("f8E5M2FNUZ", "1.0e9", "0x80"),
        ("f4E2M1FN", "100.0", "6.000000e+00"),
        ("f8E8M0FNU", "0.0", "5.877470e-39"),
        ("f80", "0.1", "0.100000000000000005551"),
    ],
)
def test_text(name, literal, text):
    format = FORMATS[name]
    assert format.to_text(format.from_text(literal, False)) == text


@pytest.mark.parametrize("name", [name for name, format in FORMATS.items() if format.width <= 64])
def test_text_and_python_floats_keep_every_bit(name):
    format = FORMATS[name]
    for bits in patterns(format, 1000):
        text = format.to_text(bits)
        assert (int(text, 16) if "x" in text else format.from_text(text.lstrip("-"), text[0] == "-")) == bits
        if format.is_nan(bits):
            assert math.isnan(format.to_float(bits))
        else:
            assert format.from_float(format.to_float(bits)) == bits


@pytest.mark.skipif(not shutil.which("mlir-opt-22"), reason="mlir-opt-22 is not installed")
def test_text_is_that_of_mlir_opt():
    cases = [(format, bits) for format in FORMATS.values() for bits in patterns(format, 256)]
    listed = ", ".join(f"0x{bits:X} : {format.name}" for format, bits in cases)
    output = subprocess.check_output(["mlir-opt-22"], input=f"module attributes {{a.b = [{listed}]}} {{}}", text=True)
    printed = [item.split(" : ")[0] for item in re.search(r"\[(.*)\]", output)[1].split(", ")]
    for (format, bits), theirs in zip(cases, printed, strict=True):
        if format.width > 64 and "x" not in theirs and format.from_float(float(theirs)) != format.canonical(bits):
            assert format.from_text(theirs.lstrip("-"), theirs[0] == "-") == format.canonical(bits)
            theirs = f"0x{format.canonical(bits):X}"  # mlir-opt would misread its own digits
        assert format.to_text(bits) == theirs


def test_what_a_format_cannot_hold_is_not_dropped():
    scale = FORMATS["f8E8M0FNU"]
    assert scale.is_nan(scale.from_float(-1.0))
    assert scale.is_nan(float_math.negate(scale, scale.one()))
    with pytest.raises(Error, match="cannot represent negative values"):
        scale.from_text("1.0", True)
    with pytest.raises(Error, match="cannot represent NaN"):
        FORMATS["f4E2M1FN"].from_float(math.nan)


BINARY = {
    float_math.add: np.add,
    float_math.subtract: np.subtract,
    float_math.multiply: np.multiply,
    float_math.divide: np.divide,
    float_math.remainder: np.fmod,
    float_math.copysign: np.copysign,
}


def as_array(format, bits):
    return np.array(bits, f"u{format.width // 8}").view(f"f{format.width // 8}")


def assert_same(format, actual, expected):
    wanted = expected.view(f"u{format.width // 8}").tolist()
    assert [None if format.is_nan(bits) else bits for bits in actual] == [
        None if format.is_nan(bits) else bits for bits in wanted
    ]


@pytest.mark.parametrize("function", BINARY)
@pytest.mark.parametrize("format", [HALF, SINGLE, DOUBLE, floats.FloatFormat("emulated f64", 64, 53, -1022)], ids=repr)
def test_arithmetic_agrees_with_numpy(format, function):
    left, right = patterns(format, 400, 1), patterns(format, 400, 2)
    left, right = left + left[:6] * 6, right + [bits for bits in right[:6] for _ in range(6)]
    with np.errstate(all="ignore"):
        expected = BINARY[function](as_array(format, left), as_array(format, right))
    assert_same(format, [function(format, a, b) for a, b in zip(left, right, strict=True)], expected)


@pytest.mark.parametrize(
    ("mode", "reference"),
    [
        (floats.NEAREST_EVEN, np.rint),
        (floats.DOWNWARD, np.floor),
        (floats.UPWARD, np.ceil),
        (floats.TOWARD_ZERO, np.trunc),
        (floats.NEAREST_AWAY, lambda x: np.trunc(x + np.copysign(0.5, x))),
    ],
)
def test_rounding_to_an_integral_value(mode, reference):
    values = patterns(HALF, 600) + [HALF.from_float(halves / 2) for halves in range(-7, 8)]
    with np.errstate(all="ignore"):
        expected = reference(as_array(HALF, values).astype("f8")).astype("f2")
    assert_same(HALF, [float_math.round_to_integral(HALF, bits, mode) for bits in values], expected)


def test_comparison_agrees_with_python():
    values = patterns(HALF, 40)
    for a in values:
        for b in values:
            x, y = HALF.to_float(a), HALF.to_float(b)
            expected = float_math.UNORDERED if math.isnan(x) or math.isnan(y) else (x > y) - (x < y)
            assert float_math.compare(HALF, a, b) == expected


def test_nans_and_signed_zeros():
    signaling, quiet, one, minus_zero = 0xFF800001, 0x7FC00002, SINGLE.one(), SINGLE.zero(True)
    assert float_math.add(SINGLE, signaling, quiet) == 0xFFC00001
    assert float_math.subtract(SINGLE, one, quiet) == quiet
    assert float_math.multiply(SINGLE, SINGLE.inf(True), 0) == 0x7FC00000
    assert float_math.subtract(SINGLE, one, one, floats.DOWNWARD) == minus_zero
    assert float_math.minimum(SINGLE, 0, minus_zero) == minus_zero
    assert float_math.maximum(SINGLE, one, quiet) == quiet
    assert float_math.minnum(SINGLE, quiet, one) == one
    assert float_math.maxnum(SINGLE, one, signaling) == 0xFFC00001
    assert float_math.absolute(SINGLE, signaling) == 0x7F800001
    assert float_math.negate(FORMATS["f8E4M3FNUZ"], 0) == 0


def test_fma_rounds_once():
    tenth, ten, minus_one = (DOUBLE.from_float(value) for value in (0.1, 10.0, -1.0))
    assert DOUBLE.to_float(float_math.fma(DOUBLE, tenth, ten, minus_one)) == 2.0**-54
    assert float_math.fma(DOUBLE, DOUBLE.largest(), ten, DOUBLE.inf(True)) == DOUBLE.inf(True)
    assert float_math.fma(DOUBLE, DOUBLE.inf(), 0, ten) == DOUBLE.nan()


def test_conversion_between_formats():
    values = patterns(SINGLE, 600)
    with np.errstate(all="ignore"):
        assert_same(HALF, [HALF.convert(bits, SINGLE)[0] for bits in values], as_array(SINGLE, values).astype("f2"))
    tenth = SINGLE.from_float(0.1)
    assert HALF.convert(tenth, SINGLE, floats.UPWARD) == (0x2E67, INEXACT)
    assert HALF.convert(tenth, SINGLE, floats.TOWARD_ZERO) == (0x2E66, INEXACT)
    assert HALF.convert(SINGLE.largest(), SINGLE) == (HALF.inf(), OVERFLOW | INEXACT)
    assert HALF.convert(SINGLE.largest(), SINGLE, floats.DOWNWARD) == (HALF.largest(), INEXACT)
    assert SINGLE.convert(0xFD01, HALF) == (0xFFE02000, INVALID)
    assert FORMATS["f8E4M3FNUZ"].convert(SINGLE.zero(True), SINGLE) == (0, INEXACT)
    assert FORMATS["bf16"].convert(0xFF, FORMATS["f8E4M3FN"]) == (0xFFF0, OK)
    assert SINGLE.convert(0xFF, FORMATS["f8E8M0FNU"]) == (SINGLE.nan(), OK)
    assert FORMATS["f80"].convert(SINGLE.one(), SINGLE) == (0x3FFF8000000000000000, OK)


@pytest.mark.parametrize(
    ("value", "width", "signed", "expected"),
    [
        (-128.9, 8, True, (-128, INEXACT)),
        (128.0, 8, True, (127, INVALID)),
        (255.0, 8, False, (255, OK)),
        (-0.5, 8, False, (0, INEXACT)),
        (-1.0, 8, False, (0, INVALID)),
        (-math.inf, 4, True, (-8, INVALID)),
        (math.nan, 32, True, (0, INVALID)),
        (2.0**200, 256, True, (1 << 200, OK)),
    ],
)
def test_to_integer(value, width, signed, expected):
    assert float_math.to_integer(DOUBLE, DOUBLE.from_float(value), width, signed) == expected


def test_from_integer_rounds_once():
    assert float_math.from_integer(SINGLE, (1 << 60) + (1 << 36) + 1) == (0x5D800001, INEXACT)
    assert float_math.from_integer(SINGLE, -3) == (0xC0400000, OK)
