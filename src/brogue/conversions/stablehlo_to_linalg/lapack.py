"""The custom calls with which JAX asks LAPACK for Cholesky and LU factors and triangular solves. brogue has its own.

A call that does not have the types that JAX gives it goes to the user's function, like any other.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Final

from brogue.conversions.complex_to_standard.reals import choose, compare
from brogue.conversions.stablehlo_to_linalg.elements import holds, number
from brogue.conversions.stablehlo_to_linalg.lowering import element_of
from brogue.conversions.stablehlo_to_linalg.matrices import cholesky, lu, solve_triangular
from brogue.conversions.stablehlo_to_linalg.scalars import compute, is_nonzero
from brogue.conversions.tensor_loops import count_up, for_each
from brogue.conversions.tensor_loops.loops import V, read, write
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith
from brogue.ir.attributes import DictionaryAttr, IntegerAttr
from brogue.ir.term import Type
from brogue.ir.types import F32, F64, I32, ComplexType

_ELEMENTS: Final = {"s": F32, "d": F64, "c": ComplexType(F32), "z": ComplexType(F64)}
_TRANSPOSITIONS: Final = {"N": "NO_TRANSPOSE", "T": "TRANSPOSE", "C": "ADJOINT"}


def _first_bad_pivot(factors: V, is_good: Callable[[V], V]) -> V:
    """LAPACK's `info`: for each matrix, the place of that entry of the diagonal, counted from 1, or else 0."""
    *batch, rows, columns = factors.type.shape

    def search(which: list[V], found: list[V]) -> list[V]:
        def look(at: V, first: list[V]) -> list[V]:
            is_settled = holds("ne", first[0], 0) | is_good(read(factors, [*which, at, at]))
            return [choose(is_settled, first[0], arith.IndexCast.build(at + 1, I32).result)]

        return [write(count_up(0, min(rows, columns), [number(0, I32)], look)[0], found[0], which)]

    return for_each(batch, [empty(batch, I32)], search)[0]


def _is_positive(entry: V) -> V:
    return compare("ogt", compute("real", entry.type, entry), 0.0)


def _routine(name: str, operands: Sequence[V], letters: Mapping[str, str]) -> list[V] | None:
    a, b = operands[0], operands[-1]
    *batch, rows, columns = a.type.shape
    is_lower, is_left = letters.get("uplo") == "L", letters.get("side") == "L"
    if (name, len(operands)) == ("getrf", 1):
        factors, swaps = lu(a)
        return [factors, swaps, _first_bad_pivot(factors, is_nonzero)]
    if (name, len(operands), rows) == ("potrf", 1, columns):
        factors = cholesky(a, is_lower)
        return [factors, _first_bad_pivot(factors, _is_positive)]
    fits = list(b.type.shape[:-2]) == batch and rows == columns == b.type.shape[-2 if is_left else -1]
    if (name, len(operands)) == ("trsm", 2) and fits and letters.get("trans_x") in _TRANSPOSITIONS:
        is_unit = letters.get("diag") == "U"
        return [solve_triangular(a, b, is_left, is_lower, is_unit, _TRANSPOSITIONS[letters["trans_x"]])]
    return None


def built_in_call(target: str, operands: Sequence[V], config: DictionaryAttr, types: Sequence[Type]) -> list[V] | None:
    match = re.fullmatch(r"lapack_([sdcz])(getrf|potrf|trsm)_ffi", target)
    if match is None or not operands:
        return None
    if any(each.type.rank < 2 or element_of(each) is not _ELEMENTS[match[1]] for each in operands):
        return None
    letters = {name: chr(each.value % 256) for name, each in config.entries.items() if isinstance(each, IntegerAttr)}
    results = _routine(match[2], operands, letters)
    return results if results and [each.type for each in results] == list(types) else None
