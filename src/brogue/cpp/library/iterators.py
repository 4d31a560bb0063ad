"""iterator.h and STLExtras.h: the bases from which projects derive iterators of their own."""

from __future__ import annotations

from brogue.cpp.tables import Header

HEADER = Header()

_SELF = "static_cast<D &>(*this)"
HEADER.cls("<D> llvm::iterator_facade_base", members={
    "D &operator++()": f"{_SELF} += 1; return {_SELF};",
    "D &operator--()": f"{_SELF} -= 1; return {_SELF};",
    "D operator++(int)": f"D old = {_SELF}; ++{_SELF}; return old;",
    "D operator--(int)": f"D old = {_SELF}; --{_SELF}; return old;",
    "D operator+(int64_t count)": f"D moved = {_SELF}; moved += count; return moved;",
    "auto operator[](int64_t count)": f"return *({_SELF} + count);",
    "auto operator->()": f"return *{_SELF};",
    "bool operator!=(const D &other)": f"return !({_SELF} == other);",
    "bool operator>(const D &other)": f"return other < {_SELF};",
    "bool operator<=(const D &other)": f"return !(other < {_SELF});",
    "bool operator>=(const D &other)": f"return !({_SELF} < other);",
})  # fmt: skip


def _moving(field: str) -> dict[str, str]:
    return {
        "D &operator+=(int64_t count)": f"{field} += count; return {_SELF};",
        "D &operator-=(int64_t count)": f"{field} -= count; return {_SELF};",
        "D operator-(int64_t count)": f"return {_SELF} + -count;",
        "int64_t operator-(const D &other)": f"return {field} - other.{field};",
        "bool operator==(const D &other)": f"return {field} == other.{field};",
        "bool operator<(const D &other)": f"return {field} < other.{field};",
    }


HEADER.cls("<D, B> llvm::indexed_accessor_iterator", "iterator_facade_base<D>", members={
    "B base": None,
    "int64_t index": None,
    "new(B owner, int64_t at)": "base = owner; index = at;",
    "int64_t getIndex()": "return index;",
    "const B &getBase()": "return base;",
    **_moving("index"),
})  # fmt: skip
HEADER.cls("<D, W> llvm::iterator_adaptor_base", "iterator_facade_base<D>", members={
    "W I": None,
    "new(W inner)": "I = inner;",
    "const W &wrapped()": "return I;",
    "auto operator*()": "return *I;",
    **_moving("I"),
})  # fmt: skip
