"""The vector forms of the `math` ops, against the C library in higher precision."""

import math

import numpy as np
import pytest

import brogue

EDGES = [0.0, -0.0, np.inf, -np.inf, np.nan, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0, -3.0, 1e-40, -1e-40, 88.7, -103.0, 3e38]
UNARY = {
    **{name: getattr(np, name) for name in "exp expm1 exp2 tanh log log1p log2 log10 cbrt sin cos tan".split()},
    "atan": np.arctan,
    "erf": np.vectorize(math.erf),
    "erfc": np.vectorize(math.erfc),
}
BINARY = {"powf": np.power, "atan2": np.arctan2}
COUNT = 20_000


def compiled(names, type, arity):
    tensor = f"tensor<{COUNT}x{type}>"
    arguments = ["%x", "%y"][:arity]
    functions = (
        f"func.func @{name}({', '.join(f'{each}: {tensor}' for each in arguments)}) -> {tensor} {{\n"
        f"  %r = math.{name} {', '.join(arguments)} : {tensor}\n  return %r : {tensor}\n}}"
        for name in names
    )
    return brogue.jit(brogue.parse("\n".join(functions)))


def samples(seed, dtype, edges):
    """The huge ones come last, since a vector that has one gives all its sines to the C library."""
    random, quarter, reach = np.random.default_rng(seed), COUNT // 4, np.finfo(dtype).maxexp
    parts = [random.uniform(-size, size, quarter) for size in (1.5, 11, 0.8 * reach)]
    parts.append(np.sort(2.0 ** random.uniform(-reach - 20, reach - 1, quarter - len(edges))))
    return np.concatenate([*parts, edges]).astype(dtype)


def assert_close(name, got, function, *arguments, ulps):
    wider = np.float64 if got.itemsize < 8 else np.longdouble
    with np.errstate(all="ignore"):
        exact = function(*(each.astype(wider) for each in arguments))
        rounded = exact.astype(got.dtype)
        is_special = ~np.isfinite(rounded) | (exact == 0)
        errors = np.where(is_special, 0, np.abs(got - exact) / np.spacing(np.abs(rounded)))
    assert np.array_equal(got[is_special], rounded[is_special], equal_nan=True), name
    assert np.array_equal(np.signbit(got[exact == 0]), np.signbit(rounded[exact == 0])), name
    assert errors.max() <= ulps, (name, errors.max(), [each[errors.argmax()] for each in arguments])


@pytest.mark.parametrize(
    ("type", "dtype", "names"),
    [("f32", "f4", list(UNARY)), ("f64", "f8", "exp expm1 tanh log log1p".split()), ("f16", "f2", ["exp", "tanh"])],
)
def test_functions_of_one_number(type, dtype, names):
    with np.errstate(over="ignore"):
        code, x = compiled(names, type, 1), samples(0, dtype, EDGES)
    for name in names:
        assert_close(name, code[name](x), UNARY[name], x, ulps=6 if name == "erfc" else 4)


def test_functions_of_two_numbers():
    code = compiled(BINARY, "f32", 2)
    x, y = samples(1, "f4", np.repeat(EDGES, len(EDGES))), samples(2, "f4", np.tile(EDGES, len(EDGES)))
    y[: COUNT // 2 : 2] = np.round(y[: COUNT // 2 : 2])
    for name, function in BINARY.items():
        assert_close(name, code[name](x, y), function, x, y, ulps=4)
