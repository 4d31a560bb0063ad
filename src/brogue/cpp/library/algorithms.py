"""STLExtras.h, Sequence.h, <algorithm> and <numeric>. A lazy range is worked out at once."""

from __future__ import annotations

import functools
import itertools
import math
from typing import Any

from brogue.cpp.deduction import range_of
from brogue.cpp.functions import Call, Special, called, function_of, given
from brogue.cpp.library.strings import StringStream
from brogue.cpp.library.vectors import between
from brogue.cpp.limits import allocate, paid
from brogue.cpp.overloads import as_range, converted, truth
from brogue.cpp.scopes import Class
from brogue.cpp.tables import Header
from brogue.cpp.types import BOOL, BRACES, VOID, Expr, Integer, Type, apply, nothing, same

HEADER = Header()


def _column(call: Call, operand: Expr) -> tuple[Type, Expr]:
    """What a zipped tuple holds of a range: places where they could be assigned to, and otherwise values."""
    if operand.type is BRACES:
        operand = as_range(call.scope, operand, operand.parts[0][1].type)[1]  # type: ignore[index]
    found = range_of(operand.type)
    if found is None:
        raise TypeError(f"'{operand.type}' is not a range")
    element, items = found[0], apply(VOID, found[1], operand)
    if element.plain is not element:
        return element, items
    if (
        element.layout.is_object
        or operand.is_fresh
        or not (operand.type.layout.is_object or "Range" in operand.type.name or "ArrayRef" in operand.type.name)
    ):
        return element.borrowed, items
    return element.place, apply(VOID, lambda values: [(values, at) for at in range(allocate(len(values)))], items)


def _zip_longest(call: Call) -> Expr:
    types, columns = zip(*[_column(call, each) for each in call.arguments], strict=True)
    world = call.scope.world
    row = world.library("std::tuple", *[world.library("std::optional", each.plain) for each in types])

    def rows(*ranges: Any) -> list[Any]:
        allocate(max(map(len, ranges)))
        boxed = [
            [[each[0][each[1]] if type.is_place else each] for each in items]
            for type, items in zip(types, ranges, strict=True)
        ]
        return [*map(list, itertools.zip_longest(*boxed))]

    return apply(world.library("llvm::Range", row), rows, *columns)


def _zip(call: Call) -> Expr:
    types, columns = zip(*[_column(call, each) for each in call.arguments], strict=True)
    world = call.scope.world
    if call.name == "enumerate":
        type = world.library("llvm::Range", world.library("llvm::EnumerateResult", *types))
        return apply(type, lambda *ranges: list(zip(range(allocate(len(ranges[0]))), *ranges, strict=False)), *columns)
    type = world.library("llvm::Range", world.library("std::tuple", *types))
    return apply(
        type,
        lambda *ranges: list(itertools.islice(zip(*ranges, strict=False), allocate(min(map(len, ranges))))),
        *columns,
    )


def _value(call: Call) -> Expr:
    assert call.this is not None and isinstance(call.this.type, Class)
    types = call.this.type.arguments
    if len(types) == 1:
        return apply(types[0], lambda row: row[1], call.this)
    return apply(call.scope.world.library("std::tuple", *types), lambda row: row[1:], call.this)


HEADER.cls(
    "<Ts...> llvm::EnumerateResult",
    "std::tuple<size_t, Ts...>",
    members={"size_t index()": lambda row: row[0], "void value()": Special(_value)},
)


_ON_TWO_RANGES = (
    "equal",
    "is_permutation",
    "includes",
    "lexicographical_compare",
    "set_difference",
    "set_intersection",
)


def _on_iterators(call: Call) -> Expr | None:
    """`std::f(first, last, ...)` is `llvm::f(range, ...)`, whose iterators are then moved back into the whole range."""
    first = call.arguments[0].type if len(call.arguments) > 1 else None
    if not isinstance(first, Class) or "Iterator" not in first.name:
        return None
    scope, (begin, end, *rest) = call.scope, call.arguments
    slot, read = scope.unit.new_slot(), begin.run
    start = Expr(first, lambda f: f.__setitem__(slot, at := read(f)) or at)  # type: ignore[func-returns-value]
    view = apply(scope.world.library("llvm::Range", first.arguments[0]), _Window, start, end)
    if call.name in _ON_TWO_RANGES and rest:
        other = scope.world.library("llvm::Range", rest[0].type.arguments[0])  # type: ignore[attr-defined]
        if len(rest) > 1 and rest[1].type is rest[0].type:
            rest[:2] = [apply(other, between, *rest[:2])]
        else:
            rest[0] = apply(other, lambda at, a, b: at[0][at[1] : at[1] + b[1] - a[1]], rest[0], begin, end)
    name = {"reverse": "reverse_in_place", "reduce": "accumulate"}.get(call.name, call.name)
    made = scope.expression(["call", ["name", "", "llvm", name], [*map(given, [view, *rest])]])
    run = made.run
    return (
        Expr(first, lambda f: (at := run(f)) and (f[slot][0], f[slot][1] + at[1]))
        if made.type is first and name not in ("copy", "transform")
        else made
    )


class _Window(list[Any]):
    """The elements between two iterators. What is assigned to them goes to the whole range too."""

    def __init__(self, first: Any, last: Any) -> None:
        super().__init__(between(first, last))
        self.whole, self.start = first

    def __setitem__(self, at: Any, value: Any) -> None:
        super().__setitem__(at, value)
        self.whole[self.start : self.start + len(self)] = self


def _find(items: Any, test: Any) -> tuple[Any, int]:
    return items, next((at for at, each in enumerate(items) if test(each)), len(items))


def _sort(items: Any, less: Any) -> None:
    allocate(len(items) * len(items).bit_length())
    items[:] = sorted(items, key=functools.cmp_to_key(lambda a, b: -1 if less(a, b) else 1))


def _best(items: Any, is_better: Any) -> tuple[Any, int]:
    return items, functools.reduce(
        lambda best, at: at if is_better(items[at], items[best]) else best, range(len(items)), 0
    )


def _adjacent(items: Any, test: Any) -> tuple[Any, int]:
    return items, next((at for at, pair in enumerate(itertools.pairwise(items)) if test(*pair)), len(items))


def _replace(items: Any, new: Any) -> tuple[Any, int]:
    """Puts elements at the start of a range, and gives the iterator after them."""
    new = list(new)
    items[: len(new)] = new
    return items, len(new)


def _copy(items: Any, at: Any, convert: Any) -> tuple[Any, int]:
    if items:
        at[0][at[1] : at[1] + len(items)] = [convert(each) for each in items]
    return at[0], at[1] + len(items)


def _interleave(items: Any, each: Any, between: Any) -> None:
    for at, item in enumerate(items):
        if at:
            between()
        each(item)


def _accumulate(call: Call) -> Expr:
    items, start, *step = call.arguments
    element, listed = _column(call, Expr(items.type, items.run))

    def build(inner: Any, values: list[Expr]) -> Expr:
        made = (
            called(inner, *values[2:], *values[:2]) if step else inner.expression(["binary", "+", *map(given, values)])
        )
        return converted(inner, made, start.type)

    function, _ = function_of(call.scope, [start.type, element, *(each.type.borrowed for each in step)], build)
    return apply(
        start.type,
        lambda values, first, *callee: functools.reduce(lambda a, b: function(a, b, *callee), values, first),
        listed,
        start,
        *step,
    )


def _interleaved(items: Any, gap: str, start: str, end: str, write: Any) -> str:
    out = StringStream(([start], 0))
    _interleave(items, lambda each: write(out, each), lambda: out.write(gap))
    return out.text + end


def _keep(items: Any, test: Any) -> None:
    items[:] = filter(test, items)


def _matched(first: Any, second: Any, is_kept: bool, equal: Any) -> list[Any]:
    """The elements of a range that have, or lack, a partner of their own in another."""
    partners, found = list(second), []
    for each in first:
        allocate(len(partners))
        at = next((at for at, other in enumerate(partners) if equal(each, other)), len(partners))
        found += [each] * ((at < len(partners)) is is_kept)
        del partners[at : at + 1]
    return found


def _partition(items: Any, test: Any) -> tuple[Any, int]:
    marks = [*map(test, items)]
    items[:] = [each for wanted in (True, False) for each, mark in zip(items, marks, strict=True) if mark == wanted]
    return items, sum(marks)


def _mismatch(first: Any, second: Any, equal: Any) -> list[Any]:
    count = min(len(first), len(second))
    at = next((at for at in range(count) if not equal(first[at], second[at])), count)
    return [(first, at), (second, at)]


def _all_of_zip(call: Call) -> Expr:
    *ranges, test = call.arguments
    types, columns = zip(*[_column(call, each) for each in ranges], strict=True)
    holds, _ = function_of(
        call.scope, [test.type.borrowed, *types], lambda inner, values: truth(inner, called(inner, *values))
    )

    def run(callee: Any, *listed: Any) -> bool:
        return all(holds(callee, *row) for row in zip(*listed, strict=False)) and len(set(map(len, listed))) == 1

    return apply(BOOL, run, test, *columns)


def _concat(call: Call) -> Expr:
    columns = [as_range(call.scope, each, call.explicit[0].plain, 1)[1] for each in call.arguments]  # type: ignore[index]
    return apply(columns[0].type, lambda *ranges: paid([*itertools.chain(*ranges)]), *columns)


def _sequence(start: int, end: int) -> range:
    allocate(end - start)  # for whatever goes through it
    return range(start, end)


def _product(items: Any, type: Type) -> Any:
    if not isinstance(type, Integer):
        return math.prod(items)
    return functools.reduce(lambda product, each: type.wrap(product * each), items, 1)


_TEST = "function_ref<bool(const T &)>"
_ORDER = "function_ref<bool(const T &, const T &)>"
HEADER.functions("llvm", {
    "void zip|zip_equal|zip_first|enumerate()": Special(_zip),
    "void zip_longest()": Special(_zip_longest),
    "void accumulate()": Special(_accumulate),
    "<T, U> std::pair<Iterator<T>, Iterator<U>> mismatch(Range<T>, Range<U>, @equal<T, U>)": _mismatch,
    "void all_of_zip()": Special(_all_of_zip),
    "void concat()": Special(_concat),
    f"<T> bool all_of(Range<T>, {_TEST})": lambda items, test: all(map(test, items)),
    f"<T> bool any_of(Range<T>, {_TEST})": lambda items, test: any(map(test, items)),
    f"<T> bool none_of(Range<T>, {_TEST})": lambda items, test: not any(map(test, items)),
    f"<T> int64_t count_if(Range<T>, {_TEST})": lambda items, test: sum(map(test, items)),
    f"<T> Iterator<T> find_if(Range<T>, {_TEST})": _find,
    f"<T> Iterator<T> find_if_not(Range<T>, {_TEST})": lambda items, test: _find(items, lambda each: not test(each)),
    f"<T> Range<T> make_filter_range(Range<T>, {_TEST})": lambda items, test: [*filter(test, items)],
    f"<T> SmallVector<T> filter_to_vector(Range<T>, {_TEST})": lambda items, test: [*filter(test, items)],
    f"<T> void erase_if(Range<T>, {_TEST})":
        lambda items, test: _keep(items, lambda each: not test(each)),
    f"<T> Iterator<T> remove_if(Range<T>, {_TEST})":
        lambda items, test: _replace(items, itertools.filterfalse(test, items)),
    f"<T> void copy_if(Range<T>, BackInserter<T>, {_TEST})":
        lambda items, out, test: out.extend([*filter(test, items)]),
    "<T> void for_each(Range<T>, function_ref<void(const T &)>)": lambda items, each: _interleave(items, each, nothing),
    "<T, U> bool is_contained(Range<T>, const U &, @equal<T, U>)":
        lambda items, value, equal: any(equal(each, value) for each in items),
    "<T, U> int64_t count(Range<T>, const U &, @equal<T, U>)":
        lambda items, value, equal: sum(equal(each, value) for each in items),
    "<T, U> Iterator<T> find(Range<T>, const U &, @equal<T, U>)":
        lambda items, value, equal: _find(items, lambda each: equal(each, value)),
    "<T, U> bool equal(Range<T>, Range<U>, @equal<T, U>)":
        lambda a, b, equal: len(a) == len(b) and all(map(equal, a, b)),
    "<T, U> bool equal(Range<T>, Range<U>, function_ref<bool(const T &, const U &)>)":
        lambda a, b, equal: len(a) == len(b) and all(map(equal, a, b)),
    "<T> bool all_equal|is_splat(Range<T>, @equal<T>)":
        lambda items, equal: all(equal(each, items[0]) for each in items[1:]),
    "<T, U> bool is_permutation(Range<T>, Range<U>, @equal<T, U>)":
        lambda a, b, equal: len(a) == len(b) and not _matched(a, b, False, equal),
    "<T> bool includes(Range<T>, Range<T>, @equal<T>)":
        lambda whole, part, equal: not _matched(part, whole, False, equal),
    "<T> void set_difference(Range<T>, Range<T>, BackInserter<T>, @equal<T>)":
        lambda a, b, out, equal: out.extend(_matched(a, b, False, equal)),
    "<T> void set_intersection(Range<T>, Range<T>, BackInserter<T>, @equal<T>)":
        lambda a, b, out, equal: out.extend(_matched(a, b, True, equal)),
    "<T> bool lexicographical_compare(Range<T>, Range<T>, @less<T>)":
        lambda a, b, less: next(
            (less(x, y) for x, y in zip(a, b, strict=False) if less(x, y) or less(y, x)), len(a) < len(b)
        ),
    "<T, U> bool binary_search(Range<T>, const U &, @less<T, U>, @less<U, T>)":
        lambda items, value, less, more: any(not less(each, value) and not more(value, each) for each in items),
    "<T, U> void erase|erase_value(Range<T>, const U &, @equal<T, U>)":
        lambda items, value, equal: _keep(items, lambda each: not equal(each, value)),
    "<T, U> Iterator<T> remove(Range<T>, const U &, @equal<T, U>)":
        lambda items, value, equal: _replace(items, [each for each in items if not equal(each, value)]),
    "<T> void replace(Range<T>, T, T, @equal<T>)":
        lambda items, old, new, equal: _replace(items, [new if equal(each, old) else each for each in items]),
    f"<T> Iterator<T> partition|stable_partition(Range<T>, {_TEST})": _partition,
    f"<T> Iterator<T> partition_point(Range<T>, {_TEST})":
        lambda items, test: _find(items, lambda each: not test(each)),
    f"<T> Iterator<T> min_element(Range<T>, {_ORDER})": _best,
    f"<T> Iterator<T> max_element(Range<T>, {_ORDER})": lambda items, less: _best(items, lambda a, b: less(b, a)),
    "<T, U> Iterator<T> lower_bound(Range<T>, const U &, function_ref<bool(const T &, const U &)>)":
        lambda items, value, less: _find(items, lambda each: not less(each, value)),
    "<T, U> Iterator<T> upper_bound(Range<T>, const U &, function_ref<bool(const U &, const T &)>)":
        lambda items, value, less: _find(items, lambda each: less(value, each)),
    '<T> std::string interleaved(Range<T>, StringRef = ", ", StringRef = "", StringRef = "", @write<raw_ostream, T>)':
        _interleaved,
    '<T> std::string interleaved_array(Range<T>, StringRef = ", ", @write<raw_ostream, T>)':
        lambda items, gap, write: _interleaved(items, gap, "[", "]", write),
    "<T> Range<T> make_pointee_range(Range<T *>)": same,
    "<T> T sum_of(Range<T>, T)": sum,
    "<T> T product_of(Range<T>, T)": lambda items, start: math.prod(items, start=start),
    "Range<size_t> index_range(size_t, size_t)": range,
    "<T> bool is_sorted(Range<T>, @less<T>)":
        lambda items, less: not any(less(b, a) for a, b in itertools.pairwise(items)),
    f"<T> bool is_sorted(Range<T>, {_ORDER})":
        lambda items, less: not any(less(b, a) for a, b in itertools.pairwise(items)),
    "<T> void sort|stable_sort(Range<T>, @less<T>)": _sort,
    f"<T> void sort|stable_sort(Range<T>, {_ORDER})": _sort,
    "<T> Iterator<T> adjacent_find(Range<T>, @equal<T>)": _adjacent,
    f"<T> Iterator<T> adjacent_find(Range<T>, {_ORDER})": _adjacent,
    "<T> Iterator<T> unique(Range<T>, @equal<T>)": lambda items, equal: _replace(
        items, (each for at, each in enumerate(items) if not at or not equal(items[at - 1], each))
    ),
    "<T> Iterator<T> min_element(Range<T>, @less<T>)": _best,
    "<T> Iterator<T> max_element(Range<T>, @less<T>)": lambda items, less: _best(items, lambda a, b: less(b, a)),
    "<T, U> Iterator<T> lower_bound(Range<T>, const U &, @less<T, U>)":
        lambda items, value, less: _find(items, lambda each: not less(each, value)),
    "<T, U> Iterator<T> upper_bound(Range<T>, const U &, @less<U, T>)":
        lambda items, value, less: _find(items, lambda each: less(value, each)),
    "<T> void fill(Range<T>, T)": lambda items, value: _replace(items, [value] * len(items)),
    "<T> void iota(Range<T>, int64_t)": lambda items, start: _replace(items, range(start, start + len(items))),
    "<T> void reverse_in_place(Range<T>)": lambda items: _replace(items, items[::-1]),
    "<T, U> void copy(Range<T>, BackInserter<U>, @convert<T, U>)":
        lambda items, out, convert: out.extend(paid([*map(convert, items)])),
    "<T, U> Iterator<U> copy(Range<T>, Iterator<U>, @convert<T, U>)": _copy,
    "<T, U> void transform(Range<T>, BackInserter<U>, function_ref<U(const T &)>)":
        lambda items, out, change: out.extend([*map(change, items)]),
    "<T, U> Iterator<U> transform(Range<T>, Iterator<U>, function_ref<U(const T &)>)": _copy,
    "<T, U> void append_range(SmallVector<T> &, Range<U>, @convert<U, T>)":
        lambda out, items, convert: out.extend(paid([*map(convert, items)])),
    "<T, R> Range<R> map_range(Range<T>, function_ref<R(const T &)>)": lambda items, change: [*map(change, items)],
    "<T, R> SmallVector<R> map_to_vector(Range<T>, function_ref<R(const T &)>)":
        lambda items, change: [*map(change, items)],
    "<N, T, R> SmallVector<R> map_to_vector(Range<T>, function_ref<R(const T &)>)":
        lambda items, change: [*map(change, items)],
    "<N = int, T> SmallVector<T> to_vector(Range<T>, @copy<T>)":
        lambda items, copy: [copy(items[at]) for at in range(allocate(len(items)))],
    "<T, N = int, U> SmallVector<T> to_vector_of(Range<U>, @convert<U, T>)":
        lambda items, convert: paid([*map(convert, items)]),
    "<T> Range<T> reverse(Range<T>)": lambda items: items[::-1],
    "<T> Range<T> make_early_inc_range(Range<T>)": list,
    "<T> Range<T *> make_pointer_range(Range<T>)": same,
    "<T> Range<T> drop_begin(Range<T>, size_t = 1)": lambda items, count: items[count:],
    "<T> Range<T> drop_end(Range<T>, size_t = 1)": lambda items, count: items[: max(len(items) - count, 0)],
    "<K, V> Range<K> make_first_range(Range<std::pair<K, V>>)": lambda pairs: [each[0] for each in pairs],
    "<K, V> Range<V> make_second_range(Range<std::pair<K, V>>)": lambda pairs: [each[1] for each in pairs],
    "<T> size_t size|range_size(Range<T>)": len,
    "<T> bool empty(Range<T>)": lambda items: not items,
    "<T> bool hasSingleElement(Range<T>)": lambda items: len(items) == 1,
    "<T> Place<T> getSingleElement(Range<T>)": lambda items: (items, 0),
    "<T> bool hasNItems(Range<T>, unsigned)": lambda items, count: len(items) == count,
    "<T> bool hasNItemsOrMore(Range<T>, unsigned)": lambda items, count: len(items) >= count,
    "<T> bool hasNItemsOrLess(Range<T>, unsigned)": lambda items, count: len(items) <= count,
    "<T> T sum_of(Range<T>)": sum,
    "<T> T product_of(Range<T>, @type<T>)": _product,
    "<T> Range<T> seq(T)": lambda end: _sequence(0, end),
    "<T> Range<T> seq(T, T)": _sequence,
    "<T> Range<T> seq_inclusive(T, T)": lambda first, last: _sequence(first, last + 1),
    "<T> void interleave(Range<T>, function_ref<void(const T &)>, function_ref<void()>)": _interleave,
    "<T, S> void interleave(Range<T>, S &, StringRef, @write<S, T>)":
        lambda items, out, gap, write: _interleave(items, lambda each: write(out, each), lambda: out.write(gap)),
    "<T, S> void interleave(Range<T>, S &, function_ref<void(const T &)>, StringRef)":
        lambda items, out, each, gap: _interleave(items, each, lambda: out.write(gap)),
    "<T, S> void interleaveComma(Range<T>, S &, @write<S, T>)":
        lambda items, out, write: _interleave(items, lambda each: write(out, each), lambda: out.write(", ")),
    "<T, S> void interleaveComma(Range<T>, S &, function_ref<void(const T &)>)":
        lambda items, out, each: _interleave(items, each, lambda: out.write(", ")),
})  # fmt: skip
HEADER.functions("llvm", {
    "void sort|array_pod_sort()": Special(_on_iterators),
    "<T> Range<T> enum_seq(T, T)": _sequence,
    "<T> Range<T> enum_seq_inclusive(T, T)": lambda first, last: _sequence(first, last + 1),
    "<T> Range<T> reverse_conditionally(Range<T>, bool)": lambda items, flag: items[::-1] if flag else items,
})  # fmt: skip
for _name, _at in (("less_first", 0), ("less_second", 1)):
    HEADER.cls(f"llvm::{_name}", members={
        "<T> bool operator()(const T &a, const T &b)": f"return std::get<{_at}>(a) < std::get<{_at}>(b);",
    })  # fmt: skip
HEADER.functions("std", {
    "void all_of|any_of|none_of|count|count_if|find|find_if|find_if_not|for_each|equal()": Special(_on_iterators),
    "void is_sorted|sort|stable_sort|accumulate|fill|iota|reverse|copy|copy_if|transform()": Special(_on_iterators),
    "void adjacent_find|unique|min_element|max_element|lower_bound|upper_bound|remove_if()": Special(_on_iterators),
    "void is_permutation|includes|lexicographical_compare|set_difference|set_intersection|binary_search()":
        Special(_on_iterators),
    "void remove|replace|partition|stable_partition|partition_point|reduce()": Special(_on_iterators),
    "<T> void fill_n(BackInserter<T>, size_t, T)": lambda out, count, value: out.extend([value] * allocate(count)),
    "<T> Iterator<T> fill_n(Iterator<T>, size_t, T)":
        lambda at, count, value: _copy([value] * allocate(count), at, same),
    "<T, U> void copy_n(Iterator<T>, size_t, BackInserter<U>, @convert<T, U>)":
        lambda at, count, out, convert: out.extend(paid([*map(convert, at[0][at[1] :][:count])])),
    "<T, U> Iterator<U> copy_n(Iterator<T>, size_t, Iterator<U>, @convert<T, U>)":
        lambda at, count, *rest: _copy(at[0][at[1] :][:count], *rest),
    "<T> void rotate(Iterator<T>, Iterator<T>, Iterator<T>)":
        lambda first, middle, last: _copy([*between(middle, last), *between(first, middle)], first, same),
    "<T> T clamp(const T &, const T &, const T &)": lambda value, low, high: min(max(value, low), high),
    "<T> std::pair<T, T> minmax(const T &, const T &, @less<T>)": lambda a, b, less: [b, a] if less(b, a) else [a, b],
    "<T> T min(const T &, const T &, @less<T>)": lambda a, b, less: b if less(b, a) else a,
    "<T> T max(const T &, const T &, @less<T>)": lambda a, b, less: b if less(a, b) else a,
    "<T> T min(Range<T>)": min,
    "<T> T max(Range<T>)": max,
    "<T> size_t size(Range<T>)": len,
    "size_t size(const char *)": lambda text: len(text) + 1,  # of an array of characters
    "<T> bool empty(Range<T>)": lambda items: not items,
})  # fmt: skip
