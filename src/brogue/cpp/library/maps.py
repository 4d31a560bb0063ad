"""DenseMap.h, DenseSet.h, SetVector.h, StringMap.h, <map> and <set>.

A set or a map is a dictionary from what tells keys apart to the element or the pair. It iterates in the order of
insertion, which LLVM's leave open; those of `std` iterate in the order of their keys.
"""

from __future__ import annotations

from collections.abc import Sized
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.cpp.library.vectors import between, first_argument
from brogue.cpp.limits import allocate
from brogue.cpp.scopes import Class
from brogue.cpp.tables import Header
from brogue.cpp.types import Layout, freeze, nothing

HEADER = Header()


def _layout(cls: Class) -> Layout:
    def copy(table: dict[Any, Any]) -> dict[Any, Any]:
        copy_entry = (
            cls.scope.world.library("std::pair", *cls.arguments[:2]).layout.copy if cls.own("operator[]") else None
        )
        allocate(len(table))
        return table.copy() if copy_entry is None else {key: copy_entry(entry) for key, entry in table.items()}

    return Layout(
        dict, is_object=True, copy=copy, assign=lambda table, new: (table.clear(), table.update(new)), key=freeze
    )


def _listed(table: dict[Any, Any]) -> list[Any]:
    return list(table.values())


def _found(table: dict[Any, Any], key: Any) -> tuple[Any, int]:
    return ({-1: table[key]}, -1) if key in table else ((), len(table))


def _insert(table: dict[Any, Any], key: Any, entry: Any) -> list[Any]:
    is_new = key not in table
    table.setdefault(key, entry)
    return [_found(table, key), is_new]


def _add_all(table: dict[Any, Any], items: Any, key: Any) -> dict[Any, Any]:
    allocate(len(items) * 8 if isinstance(items, Sized) else 0)
    for each in items:
        table.setdefault(key(each), each)
    return table


def _erase_at(table: dict[Any, Any], at: Any) -> None:
    del table[next(key for key, entry in table.items() if entry is at[0][at[1]])]


def _shared(element: str) -> dict[str, Any]:
    return {
        "size_t count(const K &, @key<K>)": lambda table, value, key: int(key(value) in table),
        "bool contains(const K &, @key<K>)": lambda table, value, key: key(value) in table,
        "bool erase|remove(const K &, @key<K>)": lambda table, value, key: (
            key(value) in table and (table.pop(key(value)), True)[1]
        ),
        f"Iterator<{element}> find(const K &, @key<K>)": lambda table, value, key: _found(table, key(value)),
        f"Iterator<{element}> end()": lambda table: ((), len(table)),
        f"void erase(Iterator<{element}>)": _erase_at,
        "size_t size()": len,
        "bool empty()": lambda table: not table,
        "void clear()": dict.clear,
        "void reserve(size_t)": nothing,
        "explicit new(size_t)": lambda count: {},
        "using iterator|const_iterator": f"Iterator<{element}>",
    }


_SET = _shared("K") | {
    "explicit new(Range<K>, @key<K>)": lambda items, key: _add_all({}, items, key),
    "new(from_range_t, Range<K>, @key<K>)": lambda _, items, key: _add_all({}, items, key),
    "<U> explicit new(Iterator<U>, Iterator<U>, @convert<U, K>, @key<K>)": lambda a, b, convert, key: _add_all(
        {}, map(convert, between(a, b)), key
    ),
    "std::pair<Iterator<K>, bool> insert|emplace(K, @key<K>)": lambda table, value, key: _insert(
        table, key(value), value
    ),
    "<U> void insert(Iterator<U>, Iterator<U>, @convert<U, K>, @key<K>)": lambda table, a, b, convert, key: _add_all(
        table, map(convert, between(a, b)), key
    ),
    "Range<K> keys()": _listed,
    "void insert_range(Range<K>, @key<K>)": _add_all,
    "bool operator==(const DenseSet<K> &)": lambda table, other: table.keys() == other.keys(),
}
_PAIR = "std::pair<K, V>"
_MAP = _shared(_PAIR) | {
    f"new(from_range_t, Range<{_PAIR}>, @key<K>, @copy<{_PAIR}>)": lambda _, pairs, key, copy: _add_all(
        {}, [*map(copy, pairs)], lambda pair: key(pair[0])
    ),
    "Place<V> operator[](K, @key<K>, @zero<V>)": lambda table, value, key, zero: (
        table.get(key(value)) or table.setdefault(key(value), [value, zero()]),
        1,
    ),
    "Place<V> at(const K &, @key<K>)": lambda table, value, key: (table[key(value)], 1),
    "V lookup(const K &, @key<K>, @zero<V>, @copy<V>)": lambda table, value, key, zero, copy: (
        copy(table[key(value)][1]) if key(value) in table else zero()
    ),
    f"std::pair<Iterator<{_PAIR}>, bool> insert({_PAIR}, @key<K>)": lambda table, pair, key: _insert(
        table, key(pair[0]), pair
    ),
    f"std::pair<Iterator<{_PAIR}>, bool> try_emplace|emplace(K, V = {{}}, @key<K>)": lambda table, first, second, key: (
        _insert(table, key(first), [first, second])
    ),
    "void insert_or_assign(K, V, @key<K>)": lambda table, first, second, key: table.update(
        {key(first): [first, second]}
    ),
    "V lookup_or(const K &, V, @key<K>, @copy<V>)": lambda table, value, other, key, copy: (
        copy(table[key(value)][1]) if key(value) in table else other
    ),
    "Range<K> keys()": lambda table: [pair[0] for pair in table.values()],
    f"SmallVector<{_PAIR}> takeVector()": _listed,
    "using key_type": "K",
    "using mapped_type": "V",
    "using value_type": _PAIR,
    "Range<V> values()": lambda table: [pair[1] for pair in table.values()],
}


def _set_of(cls: Class) -> Any:
    return lambda items: _add_all({}, items, cls.arguments[0].layout.key)


def _map_of(cls: Class) -> Any:
    return lambda pairs: _add_all({}, pairs, lambda pair: cls.arguments[0].layout.key(pair[0]))


def _sorted(table: dict[Any, Any]) -> list[Any]:
    return [table[key] for key in sorted(table)]


def _in_order(cls: Class) -> list[Class]:
    """The base that lists the elements of a `std::set` or a `std::map` as its comparison orders them."""
    world, (*parts, order) = cls.scope.world, cls.arguments
    base = {"void": "Ascending", "std::less": "Ascending", "std::greater": "Descending"}.get(
        order.name.partition("<")[0]
    )
    if base is None:
        raise Unknown(f"an order by '{order.name}'")
    return [world.library(f"llvm::{base}", parts[0] if len(parts) == 1 else world.library("std::pair", *parts))]


HEADER.cls("llvm::from_range_t", layout=Layout())
HEADER.cls("<T> llvm::Ascending", layout=Layout(), element=first_argument, items=_sorted)
HEADER.cls("<T> llvm::Descending", layout=Layout(), element=first_argument, items=lambda table: _sorted(table)[::-1])


HEADER.cls(
    "<K> llvm::DenseSet", members=_SET, layout=_layout, element=first_argument, items=_listed, from_items=_set_of
)
HEADER.cls("<K, C = void> std::set", members=_SET, layout=_layout, more_bases=_in_order, from_items=_set_of)
HEADER.alias(
    "llvm::SmallDenseSet llvm::SmallSet llvm::SmallPtrSet llvm::SmallPtrSetImpl std::unordered_set", "llvm::DenseSet"
)
HEADER.alias("<A = void> llvm::StringSet", "llvm::DenseSet<StringRef>")
HEADER.cls("<K> llvm::SetVector", layout=_layout, element=first_argument, items=_listed, from_items=_set_of, members={
    **{signature: meaning for signature, meaning in _SET.items() if "insert|" not in signature},
    "bool insert(K, @key<K>)": lambda table, value, key: _insert(table, key(value), value)[1],
    "void pop_back()": dict.popitem,
    "K pop_back_val()": lambda table: table.popitem()[1],
    "SmallVector<K> takeVector()": _listed,
    "bool set_union(Range<K>, @key<K>)": lambda table, more, key: len(table) < len(_add_all(table, more, key)),
    "void set_subtract(Range<K>, @key<K>)": lambda table, less, key: [table.pop(key(each), None) for each in less],
    "bool remove_if(function_ref<bool(const K &)>)":
        lambda table, test: bool([table.pop(key) for key, each in list(table.items()) if test(each)]),
})  # fmt: skip
HEADER.alias("llvm::SmallSetVector", "llvm::SetVector")
HEADER.cls("<K, V> llvm::DenseMap", members=_MAP, layout=_layout, element=_PAIR, items=_listed, from_items=_map_of)
HEADER.cls("<K, V, C = void> std::map", members=_MAP, layout=_layout, more_bases=_in_order, from_items=_map_of)
HEADER.alias("llvm::SmallDenseMap llvm::MapVector llvm::SmallMapVector std::unordered_map", "llvm::DenseMap")
HEADER.alias("<V> llvm::StringMap", "llvm::DenseMap<StringRef, V>")
HEADER.functions("llvm", {
    "static from_range_t from_range": None,
    "<K> bool set_is_subset(const DenseSet<K> &, const DenseSet<K> &)": lambda a, b: a.keys() <= b.keys(),
    "<K> bool set_intersects(const DenseSet<K> &, const DenseSet<K> &)": lambda a, b: not a.keys().isdisjoint(b),
    "<K> bool set_union(DenseSet<K> &, Range<K>, @key<K>)": lambda a, b, key: len(a) < len(_add_all(a, b, key)),
    "<K> void set_subtract(DenseSet<K> &, Range<K>, @key<K>)": lambda a, b, key: [a.pop(key(each), None) for each in b],
    "<K> void set_intersect(DenseSet<K> &, const DenseSet<K> &)":
        lambda a, b: [a.pop(key) for key in a.keys() - b.keys()],
    "<K> DenseSet<K> set_difference(const DenseSet<K> &, const DenseSet<K> &)":
        lambda a, b: {key: a[key] for key in a if key not in b},
    "<K> DenseSet<K> set_intersection(const DenseSet<K> &, const DenseSet<K> &)":
        lambda a, b: {key: a[key] for key in a if key in b},
})  # fmt: skip
