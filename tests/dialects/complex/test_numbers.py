"""Compiled complex arithmetic against NumPy's, which in extended precision is the C library's."""

import itertools

import numpy as np
import pytest

import brogue

EXACT = {
    "abs": np.abs,
    "angle": np.angle,
    "neg": np.negative,
    "conj": np.conj,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
}
OTHER_UNARY = ["sign", "rsqrt", "expm1", "log1p"]
BINARY = ["add", "sub", "mul", "div", "pow", "atan2"]
DTYPES = {"f32": np.complex64, "f64": np.complex128}
INF, NAN = np.inf, np.nan


def function_for(name, element):
    type = f"complex<{element}>"
    result = element if name in ("abs", "angle") else type
    return f"""func.func @{name}(%zs: memref<?x{type}>, %ws: memref<?x{type}>, %n: index) -> memref<?x{result}> {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %out = memref.alloc(%n) : memref<?x{result}>
      scf.for %i = %c0 to %n step %c1 {{
        %z = memref.load %zs[%i] : memref<?x{type}>
        %w = memref.load %ws[%i] : memref<?x{type}>
        %r = complex.{name} %z{", %w" * (name in BINARY)} : {type}
        memref.store %r, %out[%i] : memref<?x{result}>
      }}
      return %out : memref<?x{result}>
    }}"""


class Compiled:
    def __init__(self, element):
        text = "\n".join(function_for(name, element) for name in [*EXACT, *OTHER_UNARY, *BINARY])
        self.code, self.dtype = brogue.jit(brogue.parse(text), opt_level=1), DTYPES[element]
        self.limits = np.finfo(self.dtype)

    def __call__(self, name, z, w=None):
        z = np.array(z, self.dtype)
        return self.code[name](z, z if w is None else np.array(w, self.dtype), len(z))

    def grid(self, parts):
        signed = [sign * part for part in parts for sign in (1, -1)]
        return np.array([complex(*pair) for pair in itertools.product(signed, signed)], self.dtype)

    @property
    def finite(self):
        big, tiny = float(self.limits.max), float(self.limits.smallest_subnormal)
        edge = float(np.log(big))
        return [0.0, tiny * 3, big**-0.6, 1e-5, 0.6, 0.8, 1.0, 2.5, 30.0, edge + 0.3, edge * 1.5, big**0.6, big * 0.9]

    def assert_close(self, found, wanted, given, ulps=8):
        """Equal where `wanted` is not finite, and else close beside the larger of its parts."""
        wanted = wanted.astype(found.dtype)
        parts = [np.nan_to_num(abs(part), nan=0, posinf=0) for part in (wanted.real, wanted.imag)]
        slack = ulps * (self.limits.eps * np.maximum(*parts) + self.limits.smallest_subnormal)
        for got, part in ((found.real, wanted.real), (found.imag, wanted.imag)):
            wrong = ~((got == part) | (abs(got - part) <= slack) | (np.isnan(got) & np.isnan(part)))
            assert not wrong.any(), list(zip(given[wrong], found[wrong], wanted[wrong], strict=True))[:5]


@pytest.fixture(scope="module", params=DTYPES)
def run(request):
    with np.errstate(all="ignore"):
        yield Compiled(request.param)


@pytest.mark.parametrize("name", EXACT)
def test_functions_agree_with_c(run, name):
    z = run.grid([*run.finite, INF, NAN])
    found, wanted = run(name, z), EXACT[name](z.astype(np.clongdouble))
    # C leaves the signs open that come from a NaN, or from the angle of an infinity.
    is_open = np.isnan(z) | (np.isinf(z) & (name in ("exp", "sin", "cos", "tan", "tanh")))
    for numbers in (found, wanted):
        for part in (numbers.real, numbers.imag) if np.iscomplexobj(numbers) else (numbers,):
            part[is_open] = abs(part[is_open])
    run.assert_close(found, wanted, z)
    for got, part in ((found.real, wanted.real), (found.imag, wanted.imag)):
        assert list(z[(part == 0) & (np.signbit(got) != np.signbit(part))]) == []


def test_division_over_the_whole_range(run):
    numbers = run.grid(run.finite[1:4] + run.finite[6:8] + run.finite[-2:] + [0.0])
    z, w = (each.ravel() for each in np.meshgrid(numbers, numbers[numbers != 0]))
    wanted = z.astype(np.clongdouble) / w
    fits = abs(wanted) < run.limits.max
    run.assert_close(run("div", z, w)[fits], wanted[fits], np.stack([z, w], 1)[fits])


def test_division_at_zero_and_infinity(run):
    found = run("div", [1 - 2j, complex(INF, NAN), 3 + 1j, 0, INF], [0, 1 + 1j, complex(INF, -INF), 0, INF])
    assert list(found[:3]) == [complex(INF, -INF), complex(INF, -INF), 0]
    assert np.isnan(found[3:].real).all()


def test_functions_that_c_lacks(run):
    z = run.grid(run.finite[1:])
    wide = z.astype(np.clongdouble)
    run.assert_close(run("sign", z), wide / abs(wide), z)
    run.assert_close(run("rsqrt", z), 1 / np.sqrt(wide), z)
    is_small = abs(wide) < 1e-4
    series = [wide**power for power in range(1, 6)]
    expm1 = sum(term / divisor for term, divisor in zip(series, (1, 2, 6, 24, 120), strict=True))
    log1p = sum(term / divisor for term, divisor in zip(series, (1, -2, 3, -4, 5), strict=True))
    run.assert_close(run("expm1", z), np.where(is_small, expm1, np.exp(wide) - 1), z)
    run.assert_close(run("log1p", z), np.where(is_small, log1p, np.log(1 + wide)), z)
    assert list(run("sign", [0, complex(-INF, 3)])) == [0, -1]
    assert list(run("rsqrt", [INF, 4])) == [0, 0.5]


def test_binary_ops(run):
    z, w = (each.ravel() for each in np.meshgrid(*[run.grid([0.3, 1.7])] * 2))
    x, y = w.astype(np.clongdouble), z.astype(np.clongdouble)
    for name, wanted in (("add", y + x), ("sub", y - x), ("mul", y * x), ("pow", y**x)):
        run.assert_close(run(name, z, w), wanted, z, 16)
    assert list(run("pow", [0, 0, NAN, 1, INF, INF], [2, 0, 0, NAN, 2, -1])) == [0, 1, 1, 1, INF, 0]
    huge = float(run.limits.max) / 4
    found = run("atan2", [1, 0, (1 + 2j) * huge], [-1, 0, (3 - 1j) * huge])
    run.assert_close(found, np.array([0.75 * np.pi, 0, np.arctan((1 + 2j) / (3 - 1j))]), found)


def test_scalars_pass_to_and_from_python():
    code = brogue.jit(
        brogue.parse("""
        func.func @f(%z: complex<f64>, %n: i8, %w: complex<f32>) -> (complex<f64>, i64, complex<f32>, i1, f32) {
          %power = complex.powi %z, %n : complex<f64>, i8
          %bits = complex.bitcast %w : complex<f32> to i64
          %back = complex.bitcast %bits : i64 to complex<f32>
          %same = complex.eq %w, %back : complex<f32>
          %half = complex.constant [300.0 : f16, 400.0 : f16] : complex<f16>
          %size = complex.abs %half : complex<f16>
          %wide = arith.extf %size : f16 to f32
          return %power, %bits, %back, %same, %wide : complex<f64>, i64, complex<f32>, i1, f32
        }""")
    )
    assert code.f(1 + 1j, -2, 2j) == (pytest.approx(-0.5j), 0x4000_0000 << 32, 2j, True, 500)
    with pytest.raises(TypeError, match="argument 1 of 'f' must be a number"):
        code.f("1", 0, 0)


@pytest.mark.parametrize("type", ["memref<complex<f32>>", "memref<2x2xcomplex<f64>>"])
def test_globals(type):
    module = brogue.parse(f"""
        memref.global "private" constant @z : {type} = dense<(1.0, -2.0)>
        func.func @f() -> {type} {{
          %z = memref.get_global @z : {type}
          return %z : {type}
        }}""")
    assert (brogue.jit(module).f() == 1 - 2j).all()
