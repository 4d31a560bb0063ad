"""JAX programs for `test_against_xla`. As a script, it stores each one's text, arguments and XLA's results."""

import os
import pickle
import sys
from pathlib import Path

os.environ["XLA_FLAGS"] = "--xla_backend_optimization_level=0"

import jax
import numpy as np
from jax import lax
from jax import numpy as jnp

jax.config.update("jax_enable_x64", True)

RANDOM = np.random.default_rng(0)
SPECIAL = [0.0, -0.0, 0.3, -0.7, 1.0, -1.0, 2.5, -3.5, 17.0, 300.0, -1e10, 1e30, np.inf, -np.inf, np.nan]
PROGRAMS = {}


def program(*arrays, tolerance=8):
    """The tolerance counts steps of the result's type, at its largest finite element."""

    def add(function):
        PROGRAMS[function.__name__] = function, arrays, tolerance

    return add


def normal(*shape, dtype="f4"):
    real, imaginary = RANDOM.standard_normal((2, *shape))
    return np.asarray(real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def pairs(numbers, dtype):
    return [each.ravel().astype(dtype) for each in np.meshgrid(numbers, numbers)]


@program(*pairs([-128, -7, -1, 0, 1, 2, 7, 8, 9, 127], "i1"), *pairs([0, 1, 2, 3, 8, 9, 128, 255], "u1"))
def integers_have_no_undefined_cases(a, b, c, d):
    shifts = [lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic]
    binary = [lax.div, lax.rem, lax.max, lax.lt, *shifts]
    return [f(x, y) for f in binary for x, y in ((a, b), (c, d))], lax.abs(a), lax.sign(a), lax.clz(c), ~c


@program(np.array(SPECIAL, "f4"), np.array([0, 5, 2**63, 2**64 - 1], "u8"), tolerance=0)
def conversions_saturate(x, large):
    targets = ["i1", "u1", "i4", "u8", "bool", "f2", jnp.bfloat16, "c16"]
    bits = lax.bitcast_convert_type(x, jnp.uint8)
    return (
        [x.astype(each) for each in targets],
        (large.astype("f4"), bits, lax.bitcast_convert_type(bits.reshape(-1, 2, 2), jnp.int16)),
        (lax.reduce_precision(x, 5, 2), lax.nextafter(x + 1.5, x[::-1]), lax.sign(x), lax.round(x)),
    )


@program(np.concatenate([SPECIAL, normal(200) * 10.0 ** RANDOM.integers(-6, 4, 200)]).astype("f4"), tolerance=0)
def floats_of_eight_bits(x):
    kinds = [jnp.float8_e4m3fn, jnp.float8_e5m2, jnp.float8_e4m3fnuz, jnp.float8_e3m4]
    every = jnp.arange(256, dtype="u1")
    return [(x.astype(each), lax.bitcast_convert_type(every, each).astype("f4")) for each in kinds]


@program(RANDOM.uniform(-1, 1, 40), RANDOM.uniform(-25, 25, 40), normal(40, dtype="c16"), tolerance=200)
def special_functions(unit, x, z):
    inverses = [lax.asin, lax.acos, lax.atan, lax.asinh, lax.acosh, lax.atanh, lax.sinh, lax.cosh]
    return (
        (lax.erf_inv(unit), lax.erf_inv(unit.astype("f4")), lax.lgamma(x), lax.digamma(x), lax.bessel_i1e(x)),
        (lax.zeta(unit + 2.5, abs(x)), lax.polygamma(jnp.full(40, 2.0), abs(x) + 1), [f(z) for f in inverses]),
    )


@program(normal(2, 3, 4), normal(4, 5, 2), RANDOM.integers(0, 255, (3, 4)).astype("u1"), normal(4, 4, dtype="c8"))
def products(a, b, bytes, z):
    return (
        jnp.einsum("bik,kjb->bji", a, b),
        jnp.matmul(bytes, bytes.T, preferred_element_type="i4"),
        (a[0].astype(jnp.bfloat16) @ b[..., 0].astype(jnp.bfloat16), z @ z, (a[0] > 1) @ (a[1] > 1).T),
        a[0, :, :0] @ a[0, :0],
    )


@program(normal(4, 6, 7, 4), normal(3, 2, 2, 6), normal(3, 2, 4, 6))
def convolutions(image, half, whole):
    def convolve(kernel, layout="NHWC", **options):
        numbers = ("NHWC", "HWIO", layout)
        return lax.conv_general_dilated(image, kernel, (2, 1), [(2, -1), (0, 3)], dimension_numbers=numbers, **options)

    return (
        convolve(half, "CWNH", feature_group_count=2, rhs_dilation=(1, 2)),
        convolve(whole, batch_group_count=2, lhs_dilation=(2, 3)),
        lax.conv_transpose(image, whole, (2, 2), "SAME"),
        jax.grad(lambda kernel: (convolve(kernel, feature_group_count=2) ** 2).sum())(half),
    )


@program(normal(5, 7))
def reductions_and_windows(x):
    def pooled(x):
        return lax.reduce_window(x, -jnp.inf, lax.max, (3, 2), (2, 1), [(1, 1), (0, 1)])

    dilated = lax.reduce_window(x, 0.0, lax.add, (2, 3), (1, 2), [(1, 0), (2, 2)], (2, 1), (1, 2))
    scans = jnp.cumsum(x, 0), lax.cummax(x, 1, reverse=True), lax.cumlogsumexp(x, 1)
    return pooled(x), jax.grad(lambda x: (pooled(x) ** 2).sum())(x), dilated, scans, x.argmin(0), x[:0].sum(0)


@program(normal(5, 4), np.array([4, -9, 0, 7, 4], "i4"), np.array(2**32 - 1, "u4"))
def indexing(x, at, huge):
    each_row = jax.vmap(lambda row, at: (row[at], row.at[at].mul(3.0)))(x, at)
    return (
        (x[at], x.at[at].add(x), x.at[1:3, 1:].set(9.0), x.at[1:3].add(x[:2]), each_row),
        (lax.dynamic_slice(x, (huge, huge), (2, 2)), lax.dynamic_update_slice(x, x[:2, :2], (at[1], at[0]))),
        (lax.pad(x, np.float32(7), [(-1, 2, 1), (1, -2, 0)]), x[::-1, ::2].T.reshape(1, 10, 1)),
    )


@program(RANDOM.choice(SPECIAL, (2, 90)).astype("f4"), RANDOM.integers(0, 2**32, (2, 90)).astype("u4") & 0x80000001)
def sorts(x, keys):
    return jnp.argsort(x), jnp.sort(keys, 0), lax.sort((keys, x), num_keys=2), lax.top_k(x, 3), lax.top_k(keys, 70)


@program(normal(6), np.array(3, "i4"))
def control_flow(x, n):
    branches = [jnp.sin, jnp.abs, jnp.negative]
    return (
        lax.while_loop(lambda state: state[0] < 50, lambda state: (state[0] * 2, state[1] + x), (n, x)),
        [lax.fori_loop(n, stop, lambda i, x: x.at[i].set(x[i - 1] + 1), x) for stop in (n - 2, n + 2)],
        lax.scan(lambda total, each: (total + each, total), x[0], x),
        (lax.cond(n > 2, jnp.cos, jnp.abs, x), [lax.switch(n - less, branches, x) for less in (1, 2, 3)]),
    )


@program(np.array([1, 2, 0xFFFFFFFE, 0xFFFFFFFF], "u4"))
def random_bits(key):
    algorithms = lax.RandomAlgorithm.RNG_THREE_FRY, lax.RandomAlgorithm.RNG_PHILOX
    shapes = {"u4": (3, 5), "u8": (3,), "u1": (3, 6)}
    drawn = [lax.rng_bit_generator(key, shapes[type], type, each) for each in algorithms for type in shapes]
    return drawn, jax.random.normal(jax.random.wrap_key_data(key[:2]), (50,), "f4")


@program(normal(2, 48, dtype="c8"), normal(67, dtype="c16"), normal(3, 6))
def fourier_transforms(composite, prime, real):
    return jnp.fft.fft(composite), jnp.fft.ifft(prime), jnp.fft.rfft2(real), jnp.fft.irfft2(composite[:, :4], (2, 7))


@program(normal(2, 4, 4, dtype="c8"), normal(2, 4, 4, dtype="c8"), tolerance=30)
def factorizations_for_tpu(a, b):
    definite = a @ a.conj().swapaxes(1, 2) + 4 * jnp.eye(4, dtype="c8")
    solve = lax.linalg.triangular_solve
    return (
        jnp.linalg.cholesky(definite),
        solve(definite, b, left_side=True, lower=True, transpose_a=True, conjugate_a=True),
        solve(definite.real, b.real, lower=True, unit_diagonal=True),
    )


@program(normal(2, 4, 4), normal(3, 5, dtype="c16"), tolerance=100)
def calls_of_lapack(a, z):
    definite, singular = a @ a.swapaxes(1, 2) + jnp.eye(4, dtype="f4"), a[0].at[:, 1].set(0)
    factors = jnp.linalg.cholesky(definite), jnp.linalg.cholesky(-definite), lax.linalg.lu(z), lax.linalg.lu(singular)
    return factors, jnp.linalg.solve(a, definite)


@program(normal(7, 4), normal(3, 4, 2), np.array([2, 0, 4], "i4"))
def ragged_products_for_tpu(x, weights, sizes):
    product, pull_back = jax.vjp(lambda weights: lax.ragged_dot(x, weights, sizes), weights)
    return product, pull_back(product)


for name, (function, arrays, tolerance) in PROGRAMS.items():
    traced = jax.jit(function, keep_unused=True).trace(*arrays)
    results = [np.asarray(each) for each in jax.tree.leaves(traced.lower().compile()(*arrays))]
    platform = "tpu" if name.endswith("_for_tpu") else "cpu"  # JAX emits some ops only there
    text = traced.lower(lowering_platforms=(platform,)).as_text()
    Path(sys.argv[1], name).write_bytes(pickle.dumps((text, arrays, results, tolerance)))
