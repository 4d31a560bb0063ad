"""Factorizations and triangular solves. They work in place, and their inner loop takes one row from another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import Final

from brogue.conversions.complex_to_standard.reals import choose, compare, size
from brogue.conversions.stablehlo_to_linalg.elements import convert, holds, number, parts, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import transpose
from brogue.conversions.stablehlo_to_linalg.scalars import compute, is_nonzero
from brogue.conversions.tensor_loops import count_up, for_each, generate
from brogue.conversions.tensor_loops.loops import Index, V, read, write
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, stablehlo
from brogue.ir.types import I32, ComplexType
from brogue.rewrite import RuleSet

RULES: Final = RuleSet()


def _flipped(matrices: V) -> V:
    rank = matrices.type.rank
    return transpose(matrices, [*range(rank - 2), rank - 1, rank - 2])


def _repeat(start: Index, stop: Index, matrices: V, body: Callable[[V, V], V]) -> V:
    return count_up(start, stop, [matrices], lambda at, carried: [body(at, carried[0])])[0]


def _for_each_matrix(matrices: V, body: Callable[[list[V], V], V]) -> V:
    return for_each(matrices.type.shape[:-2], [matrices], lambda which, carried: [body(which, carried[0])])[0]


def _divide_row(matrices: V, row: Sequence[Index], divisor: V, start: Index = 0) -> V:
    def divide(column: V, matrices: V) -> V:
        quotient = compute("divide", divisor.type, read(matrices, [*row, column]), divisor)
        return write(quotient, matrices, [*row, column])

    return _repeat(start, matrices.type.shape[-1], matrices, divide)


def _subtract_row(matrices: V, row: Sequence[Index], other: Sequence[Index], factor: V, start: Index = 0) -> V:
    def subtract(column: V, matrices: V) -> V:
        share = compute("multiply", factor.type, factor, read(matrices, [*other, column]))
        return write(compute("subtract", factor.type, read(matrices, [*row, column]), share), matrices, [*row, column])

    return _repeat(start, matrices.type.shape[-1], matrices, subtract)


def cholesky(given: V, is_lower: bool) -> V:
    """Finds the upper factor; the lower one is that of the transpose, transposed. The other triangle is zero."""
    element, shape = element_of(given), given.type.shape

    def upper_part(place: list[V]) -> V:
        *which, row, column = place
        entry = read(given, [*which, column, row] if is_lower else place)
        return choose(holds("ule", row, column), entry, number(0, element))

    def factorize(which: list[V], matrices: V) -> V:
        def eliminate(pivot: V, matrices: V) -> V:
            def reduce_row(row: V, matrices: V) -> V:
                factor = compute("conj", element, read(matrices, [*which, pivot, row]))
                return _subtract_row(matrices, [*which, row], [*which, pivot], factor, row)

            diagonal = compute("real", element, read(matrices, [*which, pivot, pivot]))
            root = convert(compute("sqrt", diagonal.type, diagonal), diagonal.type, element)
            matrices = _divide_row(write(root, matrices, [*which, pivot, pivot]), [*which, pivot], root, pivot + 1)
            return _repeat(pivot + 1, shape[-1], matrices, reduce_row)

        return _repeat(0, shape[-1], matrices, eliminate)

    factors = _for_each_matrix(generate(shape, element, upper_part), factorize)
    return _flipped(factors) if is_lower else factors


def solve_triangular(a: V, b: V, is_left: bool, is_lower: bool, is_unit: bool, transposition: str) -> V:
    """A matrix on the right is one on the left of the transposed system."""
    element, order = element_of(b), a.type.shape[-1]
    is_transposed = (transposition != "NO_TRANSPOSE") == is_left

    def row_at(step: V) -> V:
        return step if is_lower != is_transposed else order - 1 - step

    def solve(which: list[V], matrices: V) -> V:
        def coefficient(row: V, column: V) -> V:
            entry = read(a, [*which, column, row] if is_transposed else [*which, row, column])
            return compute("conj", element, entry) if transposition == "ADJOINT" else entry

        def solve_row(step: V, matrices: V) -> V:
            def substitute(earlier: V, matrices: V) -> V:
                known = row_at(earlier)
                return _subtract_row(matrices, [*which, row], [*which, known], coefficient(row, known))

            row = row_at(step)
            matrices = _repeat(0, step, matrices, substitute)
            return matrices if is_unit else _divide_row(matrices, [*which, row], coefficient(row, row))

        return _repeat(0, order, matrices, solve_row)

    return _for_each_matrix(b, solve) if is_left else _flipped(_for_each_matrix(_flipped(b), solve))


def _largest_below(matrices: V, which: list[V], column: V) -> V:
    """The row, from the diagonal down, whose entry in a column is largest. The measure is LAPACK's."""

    def measure(row: V) -> V:
        entry = read(matrices, [*which, row, column])
        return reduce(add, map(size, parts(entry) if isinstance(entry.type, ComplexType) else [entry]))

    def consider(row: V, best: list[V]) -> list[V]:
        candidate = measure(row)
        is_larger = compare("ogt", candidate, best[1])
        return [choose(is_larger, row, best[0]), choose(is_larger, candidate, best[1])]

    return count_up(column + 1, matrices.type.shape[-2], [column, measure(column)], consider)[0]


def lu(given: V) -> list[V]:
    """With partial pivoting: both factors in one matrix, and the row, counted from 1, that each was swapped with."""
    element, (*batch, rows, columns) = element_of(given), given.type.shape

    def factorize(which: list[V], carried: list[V]) -> list[V]:
        def eliminate(step: V, carried: list[V]) -> list[V]:
            def swap(column: V, matrices: V) -> V:
                places = [*which, step, column], [*which, chosen, column]
                first, second = (read(matrices, place) for place in places)
                return write(first, write(second, matrices, places[0]), places[1])

            def reduce_row(row: V, matrices: V) -> V:
                factor = compute("divide", element, read(matrices, [*which, row, step]), divisor)
                matrices = write(factor, matrices, [*which, row, step])
                return _subtract_row(matrices, [*which, row], [*which, step], factor, step + 1)

            chosen = _largest_below(carried[0], which, step)
            swapped = _repeat(0, columns, carried[0], swap)
            pivot = read(swapped, [*which, step, step])
            divisor = choose(is_nonzero(pivot), pivot, number(1, element))  # a column of zeros stays
            swaps = write(arith.IndexCast.build(chosen + 1, I32).result, carried[1], [*which, step])
            return [_repeat(step + 1, rows, swapped, reduce_row), swaps]

        return count_up(0, min(rows, columns), carried, eliminate)

    return for_each(batch, [given, empty([*batch, min(rows, columns)], I32)], factorize)


def _widened(value: V, lowering: TensorLowering) -> V:
    return converted(lowering.tensor(value), element_of(value), working_type(element_of(value)))


@lowers(RULES, stablehlo.Cholesky)
def _cholesky(op: stablehlo.Cholesky, lowering: TensorLowering) -> V:
    factors = cholesky(_widened(op.a, lowering), op.lower)
    return converted(factors, element_of(factors), element_of(op.a))


@lowers(RULES, stablehlo.TriangularSolve)
def _triangular_solve(op: stablehlo.TriangularSolve, lowering: TensorLowering) -> V:
    a, b = _widened(op.a, lowering), _widened(op.b, lowering)
    solved = solve_triangular(a, b, op.left_side, op.lower, op.unit_diagonal, op.transpose_a)
    return converted(solved, element_of(solved), element_of(op.b))
