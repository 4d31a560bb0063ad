"""Stable sorts along an axis.

`sort` is a bottom-up merge sort around any comparison. `argsort` orders integer keys, which is faster: by insertion if
few positions are wanted, and otherwise by radix. Merging and radix passes go back and forth between the two rows of a
scratch tensor, so that no loop swaps its carried tensors, which would cost copies.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from brogue.conversions.tensor_loops.loops import (
    Index,
    V,
    branch,
    count_up,
    for_each,
    read,
    read_all,
    replaced,
    write,
    write_all,
)
from brogue.conversions.tensor_loops.structured import empty
from brogue.dialects import arith, scf
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I32, I64, INDEX, IntegerType, bit_width

IsLess = Callable[[list[V], list[V]], V]

_MOST_INSERTED: Final = 64
_DIGIT_BITS: Final = 8
_DIGITS: Final = 1 << _DIGIT_BITS


def ordered_bits(number: V) -> V:
    """For a float, a signed integer that orders as IEEE's total order does: -NaN, -inf, ..., -0, +0, ..., inf, NaN."""
    width = bit_width(number.type)
    bits = arith.Bitcast.build(number, IntegerType(width)).result
    return bits ^ arith.ShRUI(bits >> (width - 1), 1)


def _cast(value: V, type: Type) -> V:
    return arith.IndexCastUI.build(value, type).result


def sort(operands: Sequence[V], axis: int, is_less: IsLess) -> list[V]:
    """Sorts tensors of one shape together. `is_less` takes their elements at two places, and gives an `i1`.

    The result is a permutation even if `is_less` is not an order.
    """
    shape = operands[0].type.shape
    size, count = shape[axis], len(operands)
    if size < 2 or 0 in shape:
        return list(operands)
    passes = (size - 1).bit_length()

    def merge_runs(done: V, rows: list[V]) -> list[V]:
        side, width = done & 1, 1 << done

        def merge_pair(start: V, rows: list[V]) -> list[V]:
            middle, end = (arith.MinUI(start + length, size).result for length in (width, width * 2))
            return _merge(rows, side, start, middle, end, is_less)

        return count_up(0, size, rows, merge_pair, width * 2)

    def sort_line(line: list[V], carried: list[V]) -> list[V]:
        def load(at: V, rows: list[V]) -> list[V]:
            return write_all(read_all(operands, replaced(line, axis, at)), rows, [0, at])

        def store(at: V, results: list[V]) -> list[V]:
            return write_all(read_all(rows, [passes % 2, at]), results, replaced(line, axis, at))

        rows = count_up(0, passes, count_up(0, size, carried[count:], load), merge_runs)
        return count_up(0, size, carried[:count], store) + rows

    tensors = [empty(sizes, each.type.element_type) for sizes in (shape, [2, size]) for each in operands]
    return for_each(replaced(shape, axis, 1), tensors, sort_line)[:count]


def _merge(rows: list[V], side: V, start: V, middle: V, end: V, is_less: IsLess) -> list[V]:
    """Merges two runs into the other side. It has no branch, since half of them would be mispredicted."""
    last = end - 1

    def take_next(at: V, carried: list[V]) -> list[V]:
        left, right, *rows = carried
        first, second = (read_all(rows, [side, arith.MinUI(each, last).result]) for each in (left, right))
        goes_right = arith.CmpI("ult", right, end) & (arith.CmpI("uge", left, middle) | is_less(second, first))
        taken = read_all(rows, [side, arith.Select(goes_right, right, left).result])
        step = _cast(goes_right, INDEX)
        return [left + 1 - step, right + step, *write_all(taken, rows, [side ^ 1, at])]

    return count_up(start, end, [start, middle, *rows], take_next)[2:]


def argsort(keys: V, axis: int, count: int | None = None) -> V:
    """The positions along `axis` of the `count` least keys, or of all, in rising order. Keys are signed integers.

    The positions are `i32`, or `i64` if the axis is too long for that. Invert the keys' bits for falling order.
    """
    shape, key_type = keys.type.shape, keys.type.element_type
    size = shape[axis]
    wanted = size if count is None else count
    position_type = I32 if size < 1 << 31 else I64
    result = empty(replaced(shape, axis, wanted), position_type)
    if 0 in result.type.shape:
        return result
    is_few = wanted <= _MOST_INSERTED
    scratch = [empty([1, wanted] if is_few else [2, size], type) for type in (key_type, position_type)]
    if not is_few:
        scratch.append(empty([_DIGITS], position_type))

    def sort_line(line: list[V], carried: list[V]) -> list[V]:
        def entry(at: V) -> list[V]:
            return [read(keys, replaced(line, axis, at)), _cast(at, position_type)]

        def store(at: V, results: list[V]) -> list[V]:
            return [write(read(rows[1], [side, at]), results[0], replaced(line, axis, at))]

        rows, side = (_by_insertion if is_few else _by_radix)(entry, size, carried[1:])
        return count_up(0, wanted, carried[:1], store) + rows

    return for_each(replaced(shape, axis, 1), [result, *scratch], sort_line)[0]


def _by_insertion(entry: Callable[[V], list[V]], size: int, rows: list[V]) -> tuple[list[V], int]:
    """Keeps the least entries so far in order. Most later ones are turned away by one comparison."""
    kept = rows[0].type.shape[1]

    def insert(new: list[V], free: Index, rows: list[V]) -> list[V]:
        shift = scf.While.build([as_value(free, INDEX), *rows])
        with shift.before as (gap, *moved):
            is_lower = arith.CmpI("slt", new[0], read(moved[0], [0, arith.MaxUI(gap, 1) - 1]))
            scf.Condition(arith.CmpI("ne", gap, 0) & is_lower, [gap, *moved])
        with shift.after as (gap, *moved):
            scf.Yield([gap - 1, *write_all(read_all(moved, [0, gap - 1]), moved, [0, gap])])
        return write_all(new, shift.results[1:], [0, shift.results[0]])

    def offer(at: V, rows: list[V]) -> list[V]:
        new = entry(at)
        is_wanted = arith.CmpI("slt", new[0], read(rows[0], [0, kept - 1])).result
        return branch(is_wanted, lambda: insert(new, kept - 1, rows), rows)

    rows = write_all(entry(as_value(0, INDEX)), rows, [0, 0])
    rows = count_up(1, kept, rows, lambda at, rows: insert(entry(at), at, rows))
    return (count_up(kept, size, rows, offer) if kept < size else rows), 0


def _by_radix(entry: Callable[[V], list[V]], size: int, scratch: list[V]) -> tuple[list[V], int]:
    """A counting sort for each digit of the keys, from the lowest. Also gives the side that holds the result."""
    width = bit_width(scratch[0].type.element_type)
    passes = -(-width // _DIGIT_BITS)
    zero = as_value(0, scratch[2].type.element_type)

    def sort_by_digit(done: V, carried: list[V]) -> list[V]:
        *rows, counts = carried
        side = done & 1

        def digit(key: V) -> V:
            unsigned = _cast(key ^ -(1 << (width - 1)), INDEX)
            return arith.ShRUI(unsigned, done * _DIGIT_BITS) & (_DIGITS - 1)

        def tally(at: V, carried: list[V]) -> list[V]:
            place = [digit(read(rows[0], [side, at]))]
            return [write(read(carried[0], place) + 1, carried[0], place)]

        def sum_before(at: V, carried: list[V]) -> list[V]:
            counts, total = carried
            later = total + read(counts, [at])
            return [write(total, counts, [at]), later]

        def move(at: V, carried: list[V]) -> list[V]:
            *rows, starts = carried
            moved = read_all(rows, [side, at])
            place = [digit(moved[0])]
            start = read(starts, place)
            return [*write_all(moved, rows, [side ^ 1, _cast(start, INDEX)]), write(start + 1, starts, place)]

        zeros = count_up(0, _DIGITS, [counts], lambda at, counts: write_all([zero], counts, [at]))
        starts = count_up(0, _DIGITS, [*count_up(0, size, zeros, tally), zero], sum_before)[0]
        return count_up(0, size, [*rows, starts], move)

    rows = count_up(0, size, scratch[:2], lambda at, rows: write_all(entry(at), rows, [0, at]))
    return count_up(0, passes, [*rows, scratch[2]], sort_by_digit), passes % 2
