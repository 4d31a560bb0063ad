"""ArrayRef.h, SmallVector.h, BitVector.h, <vector>, <array> and <iterator>.

`Range<T>` is any Python sequence, and lends its members to every class that has an `element`. An iterator is a pair
of a sequence and an index, which is also the place of its element.
"""

from __future__ import annotations

import operator
from itertools import dropwhile, takewhile, zip_longest
from typing import Any

from brogue.cpp.conversions import EXACT, USER, Ranked
from brogue.cpp.deduction import range_of
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Special, given, method_call
from brogue.cpp.limits import allocate, paid
from brogue.cpp.overloads import as_range, construct, converted, implicit
from brogue.cpp.scopes import Class, Scope, Unit
from brogue.cpp.tables import Header
from brogue.cpp.types import (
    BRACES,
    CHAR,
    SIZE,
    Constant,
    Expr,
    Frame,
    Layout,
    Native,
    Pointer,
    Type,
    apply,
    freeze,
    load,
    nothing,
    same,
    store,
)

HEADER = Header()
HEADER.alias("<T> llvm::Place", lambda type: type.plain.place if type.plain is type or not type.is_place else type)
SEQUENCE = Layout(tuple, key=freeze)


def between(first: Any, last: Any) -> Any:
    return paid(first[0][first[1] : last[1]])


def first_argument(cls: Class) -> Type:
    element: Type = cls.arguments[0]
    return element


def accept_range(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    found = as_range(scope, operand, cls.arguments[0], 1)
    return found and (max(found[0], 50), found[1])


def accept_elements(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    """One element, or else a range. A value that could be either, such as a tuple type, is an element."""
    found = range_of(cls)
    assert found is not None
    one = implicit(scope, operand, found[0], 0)
    if one is not None and (one[0] == EXACT or isinstance(operand.type, Class | Pointer)):
        return USER + 1, apply(cls, lambda value: (value,), one[1])
    if (many := as_range(scope, operand, found[0])) is not None:
        return USER, many[1]
    if operand.type.name == "std::nullopt_t":
        return USER, apply(cls, tuple)
    one = one or (
        implicit(scope, operand, found[0], 1) if found[0].layout.is_handle and operand.type.layout.is_handle else None
    )
    return one and (USER + 20, apply(cls, lambda value: (value,), one[1]))


def element_guide(arguments: list[Expr]) -> list[Type]:
    first = arguments[0]
    if first.type is BRACES:
        return [first.parts[0][1].type]
    if isinstance(first.type, Pointer) and len(arguments) == 2:
        return [first.type.target]
    found = range_of(first.type)
    return [(found[0] if found else first.type.arguments[0] if "Iterator" in first.type.name else first.type).plain]  # type: ignore[attr-defined]


class _Reversed:
    """What a reverse iterator goes through. Writing to it changes the original."""

    def __init__(self, items: Any) -> None:
        self.items = items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, at: Any) -> Any:
        return self.items[::-1][at] if isinstance(at, slice) else self.items[~at]

    def __setitem__(self, at: Any, value: Any) -> None:
        pairs = zip(range(len(self))[at], value, strict=True) if isinstance(at, slice) else [(at, value)]
        for index, each in pairs:
            self.items[~index] = each


def _last(items: Any) -> tuple[Any, int]:
    return items, len(items) - 1 if items else 0


HEADER.cls("<T> llvm::Range", layout=SEQUENCE, element=first_argument, accepts=accept_range, is_view=True,
           from_items=lambda cls: same, members={
    "size_t size()": len,
    "bool empty()": lambda items: not items,
    "Place<T> front()": lambda items: (items, 0),
    "Place<T> back()": _last,
    "Place<T> at(size_t)": lambda items, at: (items, at),
    "Place<T> operator[](size_t)": lambda items, at: (items, at),
    "Iterator<T> begin|cbegin|data()": lambda items: (items, 0),
    "Iterator<T> end|cend()": lambda items: (items, len(items)),
    "Iterator<T> rbegin()": lambda items: (_Reversed(items), 0),
    "Iterator<T> rend()": lambda items: (_Reversed(items), len(items)),
    "ArrayRef<T> drop_front(size_t = 1)": lambda items, count: items[count:],
    "ArrayRef<T> drop_back(size_t = 1)": lambda items, count: items[: max(len(items) - count, 0)],
    "ArrayRef<T> take_front(size_t = 1)": lambda items, count: items[:count],
    "ArrayRef<T> take_back(size_t = 1)": lambda items, count: items[max(len(items) - count, 0) :],
    "ArrayRef<T> slice(size_t)": lambda items, start: items[start:],
    "ArrayRef<T> slice(size_t, size_t)": lambda items, start, count: items[start : start + count],
    "ArrayRef<T> take_while(function_ref<bool(const T &)>)": lambda items, test: [*takewhile(test, items)],
    "ArrayRef<T> drop_while(function_ref<bool(const T &)>)": lambda items, test: [*dropwhile(test, items)],
    "ArrayRef<T> take_until(function_ref<bool(const T &)>)":
        lambda items, test: [*takewhile(lambda each: not test(each), items)],
    "ArrayRef<T> drop_until(function_ref<bool(const T &)>)":
        lambda items, test: [*dropwhile(lambda each: not test(each), items)],
    "ArrayRef<T> asArrayRef|getArrayRef()": same,
    "<A> ArrayRef<T> copy(A &)": lambda items, allocator: list(items),
    "SmallVector<T> vec()": lambda items: paid(list(items)),
    "bool equals(ArrayRef<T>, @equal<T>)": lambda a, b, equal: len(a) == len(b) and all(map(equal, a, b)),
})  # fmt: skip
HEADER.cls("<T> llvm::ArrayRef", layout=SEQUENCE, element=first_argument, accepts=accept_elements, is_view=True,
           guide=element_guide, from_items=lambda cls: same, members={
    "explicit new(Iterator<T>, Iterator<T>)": between,
    "explicit new(Iterator<T>, size_t)": lambda first, count: first[0][first[1] : first[1] + count],
    "using iterator|const_iterator": "Iterator<T>",
    "T consume_front() &": lambda place: (load(place)[0], store(place, load(place)[1:]))[0],
    "T consume_back() &": lambda place: (load(place)[-1], store(place, load(place)[:-1]))[0],
    "using value_type": "T",
    "using size_type": "size_t",
})  # fmt: skip
HEADER.cls(
    "<T> llvm::Repeated", "ArrayRef<T>", members={"new(size_t, T)": lambda count, value: [value] * allocate(count)}
)
HEADER.alias("llvm::MutableArrayRef llvm::OwningArrayRef std::initializer_list", "llvm::ArrayRef")


def _element_of(cls: Type) -> Type:
    found = range_of(cls.plain)
    if found is None:
        raise Unknown(f"the elements of '{cls}'")
    return found[0].plain


HEADER.alias("<R> llvm::detail::ValueOfRange", _element_of)
HEADER.alias("<R> llvm::detail::IterOfRange", "llvm::Iterator<llvm::detail::ValueOfRange<R>>")


def _accept_pointer(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    is_element = isinstance(operand.type, Pointer) and operand.type.target is cls.arguments[0]
    return (USER, operand) if is_element and not cls.arguments[0].layout.is_object else None


HEADER.cls("<T> llvm::Iterator", layout=Layout(), accepts=_accept_pointer, members={
    "Place<T> operator*()": lambda at: at,
    "Place<T> operator->()": lambda at: at,
    "Place<T> operator[](int64_t)": lambda at, count: (at[0], at[1] + count),
    "Iterator<T> operator+(int64_t)": lambda at, count: (at[0], at[1] + count),
    "Iterator<T> operator-(int64_t)": lambda at, count: (at[0], at[1] - count),
    "int64_t operator-(Iterator<T>)": lambda at, other: at[1] - other[1],
    "bool operator==(Iterator<T>)": lambda at, other: at[1] == other[1],
    "bool operator<(Iterator<T>)": lambda at, other: at[1] < other[1],
    "int64_t getIndex()": lambda at: at[1],
    "operator T *()": "return &**this;",
})  # fmt: skip


def _overwrite(target: list[Any], items: Any) -> list[Any]:
    target[:] = items
    return target


def _copier(cls: Class) -> Native:
    found = range_of(cls)
    copy = found and found[0].layout.copy
    return (lambda items: paid([copy(each) for each in items])) if copy else lambda items: paid(list(items))


def vector_layout(cls: Class, zero: Native = list) -> Layout:
    copiers: list[Native] = []  # made late, since a struct may hold a vector of itself

    def copy(items: Any) -> Any:
        copiers[:] = copiers or [_copier(cls)]
        return copiers[0](items)

    return Layout(zero, is_object=True, copy=copy, assign=_overwrite, key=freeze)


def _filled(count: int, value: Any, copy: Native) -> list[Any]:
    return [copy(value) for _ in range(allocate(count))]


def _resize(items: list[Any], count: int, value: Any, copy: Native) -> None:
    items[count:] = _filled(max(count - len(items), 0), value, copy)


def _splice(items: list[Any], start: int, end: int, new: Any = ()) -> tuple[Any, int]:
    items[start:end] = paid(list(new))
    return items, start


def _taken(first: Any, last: Any, convert: Native) -> list[Any]:
    return paid([convert(each) for each in between(first, last)])


def _emplace(call: Call) -> Expr:
    assert call.this is not None
    element = range_of(call.this.type)[0]  # type: ignore[index]
    made = (
        construct(call.scope, element, call.arguments) if len(call.arguments) != 1 or element.layout.is_object else None
    )
    made = (
        made
        or (implicit(call.scope, call.arguments[0], element) or (0, None))[1]
        or construct(call.scope, element, call.arguments)
    )
    return apply(
        element.place,
        lambda items, value: items.append(value) or _last(items),
        call.this,
        converted(call.scope, made, element),
    )


def _accept_vector(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    """The library has one class for all vectors, so it converts any range, as an `ArrayRef` does."""
    found = None if operand.type.layout.is_handle else as_range(scope, operand, cls.arguments[0], 1)
    return found and (USER + 30, apply(cls, _copier(cls), found[1]))


def _borrow_characters(scope: Scope, operand: Expr, cls: Class) -> Expr | None:
    """A `SmallString` is a vector of characters, but the library holds it as text."""
    if cls.arguments[0] is not CHAR or operand.type.name != "std::string" or operand.place is None:
        return None
    slot, place = scope.unit.new_slot(), operand.place

    def run(f: Frame) -> list[int]:
        where = place(f)
        codes = paid(list(memoryview(load(where).encode("utf-8", "surrogateescape")).cast("b")))
        f[slot] = where, codes
        return codes

    made = Expr(cls, run, None, False)
    made.write_back = lambda f: store(
        f[slot][0], bytes([each & 255 for each in f[slot][1]]).decode("utf-8", "surrogateescape")
    )
    return made


HEADER.cls("<T> llvm::SmallVector", borrows=_borrow_characters,
           layout=vector_layout, element=first_argument, accepts=_accept_vector,
           guide=element_guide, from_items=lambda cls: same, members={
    "explicit new(size_t, @zero<T>)": lambda count, zero: [zero() for _ in range(allocate(count))],
    "explicit new(size_t, const T &, @copy<T>)": _filled,
    "explicit new(Range<T>, @copy<T>)": lambda items, copy: paid([copy(each) for each in items]),
    "<U> explicit new(Iterator<U>, Iterator<U>, @convert<U, T>)": _taken,
    "void push_back(T)": list.append,
    "void push_front(T)": lambda items, value: items.insert(0, value),
    "void emplace_back()": Special(_emplace),
    "void pop_back()": lambda items: items.pop() and None,
    "void pop_front()": lambda items: items.pop(0) and None,
    "T pop_back_val()": list.pop,
    "void pop_back_n(size_t)": lambda items, count: _splice(items, len(items) - count, len(items)),
    "void clear()": list.clear,
    "size_t capacity()": len,
    "void append_range(Range<T>, @copy<T>)":
        lambda items, more, copy: items.extend(paid([copy(each) for each in more])),
    "void reserve(size_t)": nothing,
    "void shrink_to_fit()": nothing,
    "void truncate(size_t)": lambda items, count: _splice(items, count, len(items)),
    "void resize|resize_for_overwrite(size_t, const T & = {}, @copy<T>)": _resize,
    "void append(size_t, const T &, @copy<T>)": lambda items, *filling: items.extend(_filled(*filling)),
    "void append(Range<T>, @copy<T>)": lambda items, more, copy: items.extend(paid([copy(each) for each in more])),
    "<U> void append(Iterator<U>, Iterator<U>, @convert<U, T>)": lambda items, *more: items.extend(_taken(*more)),
    "void assign(size_t, const T &, @copy<T>)": lambda items, *filling: _overwrite(items, _filled(*filling)),
    "void assign(Range<T>, @copy<T>)": lambda items, more, copy: _overwrite(items, [copy(each) for each in more]),
    "<U> void assign(Iterator<U>, Iterator<U>, @convert<U, T>)": lambda items, *more: _overwrite(items, _taken(*more)),
    "Iterator<T> insert(Iterator<T>, T)": lambda items, at, value: _splice(items, at[1], at[1], [value]),
    "Iterator<T> insert(Iterator<T>, Range<T>)": lambda items, at, more: _splice(items, at[1], at[1], more),
    "Iterator<T> insert(Iterator<T>, size_t, const T &, @copy<T>)":
        lambda items, at, *filling: _splice(items, at[1], at[1], _filled(*filling)),
    "<U> Iterator<T> insert(Iterator<T>, Iterator<U>, Iterator<U>, @convert<U, T>)":
        lambda items, at, *more: _splice(items, at[1], at[1], _taken(*more)),
    "Iterator<T> erase(Iterator<T>)": lambda items, at: _splice(items, at[1], at[1] + 1),
    "Iterator<T> erase(Iterator<T>, Iterator<T>)": lambda items, first, last: _splice(items, first[1], last[1]),
    "void swap(SmallVector<T> &)":
        lambda items, other: (kept := items[:], _overwrite(items, other), _overwrite(other, kept)),
    "using iterator|const_iterator": "Iterator<T>",
    "using value_type": "T",
    "using size_type": "size_t",
})  # fmt: skip
HEADER.alias("llvm::SmallVectorImpl llvm::TinyPtrVector std::vector std::deque std::list", "llvm::SmallVector")


HEADER.cls(
    "<T> std::stack",
    "SmallVector<T>",
    members={"void push(T)": list.append, "void pop()": list.pop, "Place<T> top()": _last},
)
HEADER.cls(
    "<T> std::queue", "SmallVector<T>", members={"void push(T)": list.append, "void pop()": lambda items: items.pop(0)}
)


def _array_layout(cls: Class) -> Layout:
    element, count = cls.arguments
    return vector_layout(cls, lambda: [element.layout.zero() for _ in range(allocate(count.value))])


def _padded(cls: Class) -> Native:
    return lambda items: items + cls.layout.zero()[len(items) :]


def _decayed(items: list[Any], element: Type) -> Any:
    """A built-in array, which is held as a `std::array`, converts to a pointer to its first element."""
    if element is CHAR:
        return bytes([each & 255 for each in items]).partition(b"\0")[0].decode("utf-8", "surrogateescape")
    return items[0] if element.layout.is_object else (items, 0)


def _array_guide(arguments: list[Expr]) -> list[Any]:
    return [arguments[0].parts[0][1].type, Constant(SIZE, len(arguments[0].parts))]


HEADER.cls("<T, N> std::array", layout=_array_layout, element=first_argument, from_items=_padded, guide=_array_guide,
           parts=lambda cls: [cls.arguments[0]] * cls.arguments[1].value, members={
    "operator T *(@type<T>)": _decayed,
    "void fill(const T &, @copy<T>)": lambda items, value, copy: _overwrite(items, _filled(len(items), value, copy)),
})  # fmt: skip


def _enumerated_layout(cls: Class) -> Layout:
    element, index, last = cls.arguments
    count = 1 + (last.value if isinstance(last, Constant) else index.cases["Last"])
    return vector_layout(cls, lambda: [element.layout.zero() for _ in range(allocate(count))])


HEADER.cls("<T, E, L = void> llvm::EnumeratedArray", layout=_enumerated_layout, element=first_argument,
           from_items=_padded, members={
    "new(const T &, @type<EnumeratedArray>, @copy<T>)":
        lambda value, cls, copy: _filled(len(cls.layout.zero()), value, copy),
    "Place<T> operator[](E)": lambda items, at: (items, at),
})  # fmt: skip


def _set_bits(bits: list[bool], start: int, end: int, value: bool) -> None:
    bits[start:end] = [value] * allocate(end - start)


HEADER.cls("llvm::BitVector", "SmallVector<bool>", members={
    "explicit new(size_t, bool = false)": lambda count, value: [value] * allocate(count),
    "bool test(size_t)": list.__getitem__,
    "void set()": lambda bits: _set_bits(bits, 0, len(bits), True),
    "void reset()": lambda bits: _set_bits(bits, 0, len(bits), False),
    "void set(size_t)": lambda bits, at: store((bits, at), True),
    "void reset(size_t)": lambda bits, at: store((bits, at), False),
    "void set(size_t, size_t)": lambda bits, start, end: _set_bits(bits, start, end, True),
    "BitVector &flip()": lambda bits: _overwrite(bits, [not each for each in bits]),
    "size_t count()": sum,
    "bool any()": any,
    "bool all()": all,
    "bool none()": lambda bits: not any(bits),
    "int find_first()": lambda bits: bits.index(True) if True in bits else -1,
    "int find_first_unset()": lambda bits: bits.index(False) if False in bits else -1,
    "void reset(size_t, size_t)": lambda bits, start, end: _set_bits(bits, start, end, False),
    "void flip(size_t)": lambda bits, at: store((bits, at), not bits[at]),
    "int find_next(int)": lambda bits, after: next((at for at in range(after + 1, len(bits)) if bits[at]), -1),
    "int find_last()": lambda bits: max((at for at, each in enumerate(bits) if each), default=-1),
    "int find_prev(int)": lambda bits, before: max((at for at in range(before) if bits[at]), default=-1),
    "int find_last_unset()": lambda bits: max((at for at, each in enumerate(bits) if not each), default=-1),
    "int find_next_unset(int)":
        lambda bits, after: next((at for at in range(after + 1, len(bits)) if not bits[at]), -1),
    "bool anyCommon(const BitVector &)": lambda bits, other: any(map(operator.and_, bits, other)),
    **{
        f"void operator{sign}=(const BitVector &)":
            lambda bits, other, combine=combine: _overwrite(
                bits, [combine(*pair) for pair in zip_longest(bits, other, fillvalue=False)]
            )
        for sign, combine in (("&", operator.and_), ("|", operator.or_), ("^", operator.xor))
    },
    "Range<unsigned> set_bits()": lambda bits: [at for at, each in enumerate(bits) if each],
})  # fmt: skip
HEADER.alias("llvm::SmallBitVector", "llvm::BitVector")


def _range_between(iterator: Any) -> Any:
    world = iterator.scope.world
    if iterator.instance_of(world.library("llvm::Iterator")):
        return world.library("llvm::Range", iterator.arguments[0])
    scope = iterator.scope.nested(unit=Unit())
    return world.library("llvm::Range", scope.expression(["unary", "*", given(Expr(iterator, nothing))]).type)


HEADER.alias("<I> llvm::iterator_range", _range_between)
HEADER.cls("<T> llvm::BackInserter", layout=Layout())


def _member(name: str) -> Special:
    return Special(lambda call: method_call(call.scope, call.arguments[0], name))


HEADER.functions("llvm", {
    "<T> Range<T> make_range(Iterator<T>, Iterator<T>)": between,
    "<I> iterator_range<I> make_range(I first, I last)": """
        SmallVector<detail::ValueOfRange<iterator_range<I>>> all;
        for (; first != last; ++first) all.push_back(*first);
        return all;""",
    "<T> ArrayRef<T> makeArrayRef|makeMutableArrayRef(Range<T>)": same,
    "<T> ArrayRef<T> makeArrayRef(Iterator<T>, Iterator<T>)": between,
    "<C, Ts...> void append_values(C &all, Ts... values)": "(all.push_back(values), ...);",
    "<T, U> bool operator==(Range<T>, Range<U>, @equal<T, U>)":
        lambda a, b, equal: len(a) == len(b) and all(map(equal, a, b)),
    "<T> bool operator==(ArrayRef<T>, ArrayRef<T>, @equal<T>)":
        lambda a, b, equal: len(a) == len(b) and all(map(equal, a, b)),
    "<T> bool operator<(Range<T>, Range<T>)": lambda a, b: list(a) < list(b),
    "void adl_begin()": _member("begin"),
    "void adl_end()": _member("end"),
})  # fmt: skip
HEADER.functions("std", {
    "void begin|cbegin()": _member("begin"),
    "void end|cend()": _member("end"),
    "void rbegin()": _member("rbegin"),
    "void rend()": _member("rend"),
    "<T> Iterator<T> make_move_iterator(Iterator<T>)": same,
    "<T> Iterator<T> next(Iterator<T>, int64_t = 1)": lambda at, count: (at[0], at[1] + count),
    "<T> Iterator<T> prev(Iterator<T>, int64_t = 1)": lambda at, count: (at[0], at[1] - count),
    "<T> void advance(Iterator<T> &, int64_t)":
        lambda place, count: store(place, (load(place)[0], load(place)[1] + count)),
    "<T> int64_t distance(T *first, Iterator<T> last)": "Iterator<T> start = first; return last - start;",
    "<T> int64_t distance(Iterator<T>, Iterator<T>)": lambda first, last: last[1] - first[1],
    "<T> BackInserter<T> back_inserter(SmallVector<T> &)": same,
})  # fmt: skip
