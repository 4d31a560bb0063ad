"""Cholesky factors and triangular solves. They work in place, and their inner loop takes one row from another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from brogue.conversions.complex_to_standard.reals import choose
from brogue.conversions.stablehlo_to_linalg.elements import convert, holds, number, working_type
from brogue.conversions.stablehlo_to_linalg.elementwise import converted
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering, element_of, lowers
from brogue.conversions.stablehlo_to_linalg.movement import transpose
from brogue.conversions.stablehlo_to_linalg.scalars import compute
from brogue.conversions.tensor_loops import count_up, for_each, generate
from brogue.conversions.tensor_loops.loops import Index, V, read, write
from brogue.dialects import stablehlo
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


@lowers(RULES, stablehlo.Cholesky)
def _cholesky(op: stablehlo.Cholesky, lowering: TensorLowering) -> V:
    """Finds the upper factor; the lower one is that of the transpose, transposed. The other triangle is zero."""
    element, shape = working_type(element_of(op.a)), op.a.type.shape
    given = converted(lowering.tensor(op.a), element_of(op.a), element)

    def upper_part(place: list[V]) -> V:
        *which, row, column = place
        entry = read(given, [*which, column, row] if op.lower else place)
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
    return converted(_flipped(factors) if op.lower else factors, element, element_of(op.a))


@lowers(RULES, stablehlo.TriangularSolve)
def _triangular_solve(op: stablehlo.TriangularSolve, lowering: TensorLowering) -> V:
    """A matrix on the right is one on the left of the transposed system."""
    element, size = working_type(element_of(op.b)), op.a.type.shape[-1]
    a, b = (converted(lowering.tensor(each), element_of(each), element) for each in (op.a, op.b))
    is_transposed = (op.transpose_a != "NO_TRANSPOSE") == op.left_side

    def row_at(step: V) -> V:
        return step if op.lower != is_transposed else size - 1 - step

    def solve(which: list[V], matrices: V) -> V:
        def coefficient(row: V, column: V) -> V:
            entry = read(a, [*which, column, row] if is_transposed else [*which, row, column])
            return compute("conj", element, entry) if op.transpose_a == "ADJOINT" else entry

        def solve_row(step: V, matrices: V) -> V:
            def substitute(earlier: V, matrices: V) -> V:
                known = row_at(earlier)
                return _subtract_row(matrices, [*which, row], [*which, known], coefficient(row, known))

            row = row_at(step)
            matrices = _repeat(0, step, matrices, substitute)
            return matrices if op.unit_diagonal else _divide_row(matrices, [*which, row], coefficient(row, row))

        return _repeat(0, size, matrices, solve_row)

    solved = _for_each_matrix(b, solve) if op.left_side else _flipped(_for_each_matrix(_flipped(b), solve))
    return converted(solved, element, element_of(op.b))
