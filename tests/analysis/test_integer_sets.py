import itertools
import random

from brogue.analysis.integer_sets import PointSet
from brogue.ir.affine import IntegerSet, constant, dim, symbol

x, y, z = dim(0), dim(1), dim(2)


def points_where(*constraints):
    return PointSet(IntegerSet(3, 1, constraints, [False] * len(constraints)))


def test_a_set_with_only_fractional_points_is_empty():
    first, second = 11 * x + 13 * y, 7 * x - 9 * y
    assert points_where(first - 27, 45 - first, second + 10, 4 - second).is_empty()
    assert not points_where(first - 24, 45 - first, second + 10, 4 - second).is_empty()


def test_bounds_are_those_of_the_integer_points():
    points = points_where(x - 1, 20 - x)
    points.require_zero(x - 6 * y - 4)
    assert points.bounds(x) == (4, 16)
    assert points.bounds(z) == (None, None)
    assert points_where(3 * x - 7).bounds(x) == (3, None)


def test_a_product_of_unknowns_is_not_exact():
    points = points_where(x * symbol(0) - 1, x, -x)
    assert not points.is_empty() and not points.is_exact


def test_a_question_that_is_too_hard_gets_the_safe_answer():
    r = random.Random(0)
    points = PointSet()
    for _ in range(60):
        points.require(sum((dim(at) * r.randint(-1000, 1000) for at in range(12)), constant(-1)))
    assert not points.is_empty() and not points.is_exact


def random_expr(r):
    expr = sum((variable * r.randint(-7, 7) for variable in (x, y, z)), constant(r.randint(-12, 12)))
    by = r.randint(2, 5)
    return r.choice([expr, expr, expr, expr % by - 1, expr // by + y, expr.ceildiv(by) - x])


def test_answers_agree_with_counting():
    box = list(itertools.product(range(-3, 4), repeat=3))
    walls = [side * variable + 3 for variable in (x, y, z) for side in (1, -1)]
    empty = 0
    for seed in range(60):
        r = random.Random(seed)
        exprs = [random_expr(r) for _ in range(r.randint(2, 5))]
        constraints = IntegerSet(3, 0, exprs + walls, [r.random() < 0.25 for _ in exprs] + [False] * 6)
        objective, points = random_expr(r), PointSet(constraints)
        values = [objective.evaluate(point) for point in box if constraints.contains(point)]
        answer = points.is_empty(), points.bounds(objective)
        assert points.is_exact, f"seed {seed}"
        assert answer == (not values, (min(values, default=None), max(values, default=None))), f"seed {seed}"
        empty += not values
    assert 10 < empty < 50
