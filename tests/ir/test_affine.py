"""Affine expressions and maps. Expected texts are mlir-opt's."""

import random

import pytest

from brogue.ir.affine import AffineMap, IntegerSet, constant, dim, strided_map, strides_of, symbol
from brogue.ir.affine_simplify import simplify
from brogue.ir.context import Context
from brogue.ir.types import DYNAMIC
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.parsing.affine_parser import parse_map_or_set
from brogue.text.parsing.asm_parser import AsmParser

d0, d1, d2, s0 = dim(0), dim(1), dim(2), symbol(0)


def parse(text):
    p = AsmParser(Context(), Source("input", text), 0, len(text))
    p.advance()
    return parse_map_or_set(p)


def expr(text):
    return parse(f"(d0, d1)[s0] -> ({text})").results[0]


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("d1 + d0", "d0 + d1"),
        ("2 + d0 + s0 + 3", "d0 + s0 + 5"),
        ("2 + s0 + d0 + 3", "d0 + s0 + 2 + 3"),
        ("d0 * 2 + d0", "d0 * 3"),
        ("d0 - d0", "0"),
        ("d0 - (d1 + s0)", "d0 - (d1 + s0)"),
        ("d0 - 3 * d1 - 1", "d0 - d1 * 3 - 1"),
        ("d0 - (d0 floordiv 4) * 4", "d0 mod 4"),
        ("d0 - (d0 floordiv s0) * s0", "d0 mod s0"),
        ("(d0 * 8 + d1) floordiv 4", "d0 * 2 + d1 floordiv 4"),
        ("(d0 * 8 + d1) mod 4", "d1 mod 4"),
        ("-7 ceildiv 2 + -7 mod 2", "-2"),
        ("1 floordiv 0", "1 floordiv 0"),
        ("9223372036854775807 + 1", "9223372036854775807 + 1"),
    ],
)
def test_simplified_as_built(written, printed):
    assert str(expr(written)) == printed


def random_pair(rng, depth, point):
    """An expression, and its value at `point` worked out without it."""
    if depth == 0:
        number = rng.randint(-6, 6)
        return rng.choice([*zip((d0, d1, s0), point, strict=True), (constant(number), number)])
    (a, x), (b, y), n = random_pair(rng, depth - 1, point), random_pair(rng, depth - 1, point), rng.randint(1, 8)
    choices = [(a + b, x + y), (a - b, x - y), (a * n, x * n), (a % n, x % n), (a // n, x // n)]
    return rng.choice([*choices, (a.ceildiv(n), -(-x // n)), (a * s0, x * point[2])])


def test_simplifying_and_printing_keep_the_value():
    rng = random.Random(0)
    for _ in range(400):
        point = [rng.randint(-20, 20) for _ in range(3)]
        built, value = random_pair(rng, rng.randint(1, 4), point)
        for form in (built, simplify(built), expr(str(built))):
            assert form.evaluate(point[:2], point[2:]) == value


def test_flattening_gathers_like_terms():
    assert simplify(expr("(d0 + d1) * 2 - d1 * 2 + (d1 * 6 + 3) floordiv 3")) is d0 * 2 + d1 * 2 + 1


def test_map_queries():
    rotate = AffineMap.of_dims(3, [1, 2, 0])
    assert rotate.is_permutation and not rotate.is_identity
    assert rotate.compose(rotate.inverse()) is AffineMap.identity(3)
    broadcast = AffineMap(3, 0, [constant(0), d2])
    assert broadcast.is_projected_permutation(allow_zero=True) and not broadcast.is_projected_permutation()
    assert broadcast.is_minor_identity_with_broadcasting and not broadcast.is_minor_identity
    assert broadcast.unused_dims() == [0, 1] and broadcast.inverse() is None
    assert str(broadcast.without_unused_dims()) == "(d0) -> (0, d0)"
    with pytest.raises(Error, match="uses more than the inputs"):
        AffineMap(1, 0, [d1])


def test_sets():
    assert parse("(i)[n] : (i <= n, i mod 2 == 0)") is IntegerSet(1, 1, [s0 - d0, d0 % 2], [False, True])
    assert [i for i in range(9) if parse("(i)[n] : (i <= n, i mod 2 == 0)").contains([i], [5])] == [0, 2, 4]
    assert str(parse("(i) : ()")) == "(d0) : (0 == 0)"


@pytest.mark.parametrize(("strides", "offset"), [((8, 1), 0), ((DYNAMIC, 2), DYNAMIC), ((0, -1), 5), ((), 3)])
def test_strides_survive_a_map(strides, offset):
    assert strides_of(strided_map(strides, offset), [4] * len(strides)) == (strides, offset)


def test_strides_of_other_maps():
    assert strides_of(AffineMap.identity(3), [2, DYNAMIC, 4]) == ((DYNAMIC, 4, 1), 0)
    assert strides_of(AffineMap(1, 0, [d0 % 2]), [4]) is None
    assert strides_of(AffineMap.of_dims(2, [1, 0]), [4, 4]) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("d0 * d1", "1:21: error: non-affine expression: at least one of the multiply operands"),
        ("d0 mod d1", "right operand of mod has to be either a constant or symbolic"),
        ("x", "use of undeclared identifier"),
        ("d0 +", "missing right operand of binary operator"),
        ("9223372036854775808", "constant too large for index"),
        pytest.param(" + ".join(["d0", "d1"] * 1500), "input:1:.*nesting is deeper", id="long sum"),
    ],
)
def test_bad_expressions(text, message):
    with pytest.raises(Error, match=message):
        expr(text)
