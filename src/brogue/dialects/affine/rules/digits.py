"""Rules for `affine.delinearize_index`, which takes an index apart into digits, and for its inverse."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from brogue.analysis.dominance import Dominance
from brogue.dialects import arith
from brogue.dialects.affine.indexing import Apply, DelinearizeIndex, LinearizeIndex
from brogue.dialects.affine.maps import applied
from brogue.dialects.shaped_rules import Constants, Folded
from brogue.interfaces.index_lists import Index, constant_index, statics_of, values_of, with_constants
from brogue.ir.affine import constant, symbol
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, INDEX
from brogue.rewrite import Rewriter, RuleSet
from brogue.support.integers import to_signed

RULES = RuleSet(mirror=False)

Sizes = Sequence[Index | None]
"""A size for each digit. The first is None if it is left out."""


def _sizes(op: DelinearizeIndex | LinearizeIndex) -> list[Index | None]:
    return [*op.basis] if op.has_outer_bound else [None, *op.basis]


def _basis(sizes: Sizes) -> list[Index]:
    return [size for size in sizes if size is not None]


def _split(index: Value, sizes: Sizes, rewriter: Rewriter) -> Sequence[Value]:
    return rewriter.insert(DelinearizeIndex.build(index, _basis(sizes), None not in sizes)).results


def _join(digits: Sequence[Value], sizes: Sizes, is_disjoint: bool, rewriter: Rewriter) -> Value:
    return rewriter.insert(LinearizeIndex.build(digits, _basis(sizes), is_disjoint)).result


def _is_one(size: Index | None) -> bool:
    return size is not None and constant_index(size) == 1


def _fold_sizes(op: DelinearizeIndex | LinearizeIndex) -> bool:
    basis = with_constants(op.basis, minimum=1)
    if len(values_of(basis)) == len(op.dynamic_basis):
        return False
    op.dynamic_basis, op.static_basis = values_of(basis), statics_of(basis)
    return True


@RULES.fold(DelinearizeIndex)
def fold_split(op: DelinearizeIndex, constants: Constants) -> Sequence[Attribute | Value] | bool:
    if _fold_sizes(op):
        return True
    if len(op.results) == 1:
        return [op.linear_index]
    if not op.results or op.dynamic_basis or not isinstance(constants[0], IntegerAttr):
        return False
    rest, digits = constants[0].signed, []
    for size in reversed(op.static_basis[op.has_outer_bound :]):
        rest, digit = divmod(rest, size)
        digits.append(digit)
    return [IntegerAttr(digit, INDEX) for digit in (rest, *reversed(digits))]


def _disjoint_source(op: DelinearizeIndex) -> LinearizeIndex | None:
    source = op.linear_index.op
    return source if isinstance(source, LinearizeIndex) and source.disjoint and source.static_basis else None


@RULES.on(DelinearizeIndex)
def reuse_last_digits(op: DelinearizeIndex, rewriter: Rewriter) -> Sequence[Value] | None:
    """Digits that were joined and are split off again with the same sizes come back as they were."""
    source = _disjoint_source(op)
    if source is None:
        return None
    count = 0
    for joined, split in zip(reversed(source.basis), reversed(op.basis), strict=False):
        if joined != split:
            break
        count += 1
    digits = source.multi_index
    if count == 0:
        return None
    if _sizes(source) == _sizes(op):
        return digits
    rest = _join(digits[:-count], _sizes(source)[:-count], True, rewriter)
    return [*_split(rest, _sizes(op)[:-count], rewriter), *digits[-count:]]


@RULES.on(DelinearizeIndex)
def drop_unit_sizes(op: DelinearizeIndex, rewriter: Rewriter) -> Sequence[Value] | None:
    sizes = _sizes(op)
    kept = [size for size in sizes if not _is_one(size)]
    if len(kept) == len(sizes):
        return None
    zero = rewriter.insert(arith.constant(0, INDEX)).result
    digits = iter(_split(op.linear_index, kept, rewriter) if kept else ())
    return [zero if _is_one(size) else next(digits) for size in sizes]


@RULES.on(DelinearizeIndex)
def split_last_digit(op: DelinearizeIndex, rewriter: Rewriter) -> Sequence[Value] | None:
    """If the last sizes multiply to that of the last digit that was joined, their digits come from it alone."""
    source = _disjoint_source(op)
    if source is None:
        return None
    product, count = 1, 0
    for size in reversed(op.static_basis):
        if size == DYNAMIC or product >= source.static_basis[-1]:
            break
        product, count = product * size, count + 1
    digits = source.multi_index
    if product != source.static_basis[-1] or count < 2:
        return None
    rest = _join(digits[:-1], _sizes(source)[:-1], True, rewriter)
    return [*_split(rest, _sizes(op)[:-count], rewriter), *_split(digits[-1], op.basis[-count:], rewriter)]


@RULES.fold(LinearizeIndex)
def fold_join(op: LinearizeIndex, constants: Constants) -> Folded:
    if _fold_sizes(op):
        return op.result
    digits = op.multi_index
    if len(digits) == 1:
        return digits[0]
    numbers = [each.signed for each in constants[: len(digits)] if isinstance(each, IntegerAttr)]
    if len(numbers) < len(digits) or op.dynamic_basis:
        return None
    total = 0
    for number, size in zip(numbers, op.static_basis if op.has_outer_bound else (0, *op.static_basis), strict=True):
        total = total * size + number
    return IntegerAttr(to_signed(total, 64), INDEX)


class _Run(NamedTuple):
    """Digits of a join, from `start` on, that are neighbouring results of `source`, from `first` on."""

    source: DelinearizeIndex
    start: int
    first: int
    length: int


def _run_at(op: LinearizeIndex, start: int) -> _Run | None:
    digits, sizes = op.multi_index, _sizes(op)
    source, first = digits[start].op, digits[start].index
    if not isinstance(source, DelinearizeIndex):
        return None
    source_sizes, size = _sizes(source), sizes[start]
    if size != source_sizes[first]:
        # The size of an outermost digit takes no part in the arithmetic.
        if first != 0 or not (start == 0 or (op.disjoint and source_sizes[0] is None)):
            return None
        if isinstance(size, Value) and not Dominance().value_dominates(size, source):
            return None
    length = 1
    while start + length < len(digits) and first + length < len(source.results):
        is_next = digits[start + length] is source.results[first + length]
        if not is_next or sizes[start + length] != source_sizes[first + length]:
            break
        length += 1
    return _Run(source, start, first, length) if length > 1 else None


def _runs(op: LinearizeIndex) -> list[_Run]:
    runs: list[_Run] = []
    start = 0
    while start < len(op.multi_index):
        run = _run_at(op, start)
        if run is not None and all(run.source is not other.source for other in runs):
            runs.append(run)
            start += run.length
        else:
            start += 1
    return runs


def _product(sizes: Sizes, rewriter: Rewriter) -> Index | None:
    if None in sizes:
        return None
    expr = constant(1)
    for at in range(len(sizes)):
        expr *= symbol(at)
    product = applied(expr, with_constants(_basis(sizes)))
    return rewriter.insert(Apply(*product.canonical())).result if product.number is None else product.number


@RULES.on(LinearizeIndex)
def merge_split_digits(op: LinearizeIndex, rewriter: Rewriter) -> bool:
    """Neighbouring digits that were split and are joined again can stay one digit."""
    runs = _runs(op)
    if not runs:
        return False
    digits, sizes = list(op.multi_index), _sizes(op)
    remade: list[tuple[DelinearizeIndex, Sequence[Value]]] = []
    removed = 0
    for source, start, first, length in runs:
        place = slice(start - removed, start - removed + length)
        with rewriter.point_before(source):
            size, merged = _product(sizes[place], rewriter), source.linear_index
            if length < len(source.results):
                old = _sizes(source)
                coarse = _split(merged, [*old[:first], size, *old[first + length :]], rewriter)
                merged = coarse[first]
                fine = _split(merged, sizes[place], rewriter)
                remade.append((source, [*coarse[:first], *fine, *coarse[first + 1 :]]))
        digits[place], sizes[place] = [merged], [size]
        removed += length - 1
    rewriter.replace(op, _join(digits, sizes, op.disjoint, rewriter))
    for source, results in remade:
        rewriter.replace(source, results)
    return True


@RULES.on(LinearizeIndex)
def drop_leading_zero(op: LinearizeIndex, rewriter: Rewriter) -> Value | None:
    digits = op.multi_index
    if not digits or constant_index(digits[0]) != 0:
        return None
    return _join(digits[1:], _sizes(op)[1:], op.disjoint, rewriter)


@RULES.on(LinearizeIndex)
def drop_unit_digits(op: LinearizeIndex, rewriter: Rewriter) -> Value | None:
    kept = [
        (digit, size)
        for digit, size in zip(op.multi_index, _sizes(op), strict=True)
        if not (_is_one(size) and (op.disjoint or constant_index(digit) == 0))
    ]
    if len(kept) == len(op.multi_index):
        return None
    return _join([digit for digit, _ in kept], [size for _, size in kept], op.disjoint, rewriter)
