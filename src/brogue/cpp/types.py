"""Static types, how their values are held, and compiled expressions.

Numbers and enums are Python's numbers, and strings are `str`. A *handle*, such as an IR type, is the object itself or
None. An *object* has an identity: a vector is a list, a struct is a dictionary, and a reference or a pointer to one is
that same list or dictionary. Any other value is referred to by its *place*, a pair of a container and a key.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Final, NamedTuple

from brogue.cpp.closures import Closure as Closure
from brogue.cpp.closures import Frame as Frame
from brogue.cpp.closures import Native as Native
from brogue.cpp.closures import calling, giving, loading
from brogue.cpp.closures import nothing as nothing
from brogue.cpp.closures import same as same

_COMPOUND: Final = (dict, list, tuple, range)
LONGEST_NAME: Final = 1000  # of a list of types in a name, which a template could double at each level


def load(place: Any) -> Any:
    return place[0][place[1]]


def store(place: Any, value: object) -> bool:
    """Returns True, which is also `success()`."""
    place[0][place[1]] = value
    return True


class OnHeap(dict[Any, Any]):
    """A struct that only pointers lead to. What holds one is copied and compared without following it."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__


def allocated(made: Expr) -> Closure:
    """Gives a pointer to a new value."""
    run = made.run
    if not made.type.layout.is_object:
        return place_of(made)
    return lambda f: OnHeap(value) if type(value := run(f)) is dict and "" in value else value


def freeze(value: Any) -> Any:
    """A hashable stand-in for a value, equal for equal values."""
    if type(value) is dict:
        value = [value[key] for key in sorted(value, key=str)]
    elif not isinstance(value, (list, tuple, range)):
        return value
    return tuple([freeze(each) if isinstance(each, _COMPOUND) else each for each in value])


class Layout(NamedTuple):
    zero: Native = nothing  # makes what a variable without an initializer holds
    is_handle: bool = False
    is_object: bool = False
    copy: Native | None = None  # None if values can be shared
    assign: Native | None = None  # overwrites an object in place
    key: Native = same  # what a set or a map tells values apart by
    destroy: Native | None = None


class Type:
    namespace = ""
    home: Any = None  # the scope that declares a class or an enum

    def __init__(self, name: str, layout: Layout | None = None) -> None:
        self.name = name
        self._layout = layout or Layout()

    @property
    def layout(self) -> Layout:
        return self._layout

    @cached_property
    def pointer(self) -> Pointer:
        return Pointer(self)

    @cached_property
    def reference(self) -> Reference:
        return Reference(self, "&")

    @cached_property
    def borrowed(self) -> Reference:
        return Reference(self, "const &")

    @cached_property
    def place(self) -> Reference:
        return Reference(self, "place")

    @property
    def plain(self) -> Type:
        """The type without a reference."""
        return self

    @property
    def is_place(self) -> bool:
        """Whether a variable of this type holds a place."""
        return False

    def __repr__(self) -> str:
        return self.name


class Integer(Type):
    def __init__(self, name: str, width: int, is_signed: bool) -> None:
        super().__init__(name, Layout(bool if width == 1 else int))
        self.width = width
        self.is_signed = is_signed
        self.low = -(1 << width - 1) if is_signed else 0
        self.high = self.low + (1 << width) - 1

    def wrap(self, number: int) -> int:
        return (number - self.low & (1 << self.width) - 1) + self.low


class Enum(Type):
    """`text` gives what `<<` writes, for an enum that a .td file defines."""

    def __init__(self, name: str, namespace: str, base: Integer, is_scoped: bool) -> None:
        super().__init__(name, Layout(int))
        self.namespace = namespace
        self.base = base
        self.is_scoped = is_scoped
        self.has_fixed_base = True
        self.cases: dict[str, int] = {}
        self.text: Callable[[int], str] | None = None


class Pointer(Type):
    def __init__(self, target: Type) -> None:
        super().__init__(
            f"{target.name} *", Layout(key=lambda value: value and (id(value) if target.layout.is_object else 0))
        )
        self.target = target
        self.namespace = target.namespace


class Reference(Type):
    """A constant reference holds the value, uncopied. The library's `Place<T>` holds a place even for an object."""

    def __init__(self, target: Type, kind: str) -> None:
        super().__init__(f"{target.name} {kind}")
        self.target = target
        self.kind = kind

    @property
    def plain(self) -> Type:
        return self.target

    @property
    def is_place(self) -> bool:
        return self.kind == "place" or (self.kind == "&" and not self.target.layout.is_object)


class Signature(Type):
    """The type of a function. A value of it, or a pointer to one, is a Python function."""

    def __init__(self, result: Type, parameters: tuple[Type, ...]) -> None:
        super().__init__(f"{result}({', '.join(map(repr, parameters))[:LONGEST_NAME]})", Layout(is_handle=True))
        self.result = result
        self.parameters = parameters

    @cached_property
    def pointer(self) -> Any:
        return self


class Constant(NamedTuple):
    """A value that is known before anything runs, such as an enum's case or a template's argument."""

    type: Type
    value: Any


class Pack(NamedTuple):
    members: tuple[Any, ...]


VOID: Final = Type("void")
NULL: Final = Type("nullptr_t")
BRACES: Final = Type("a braced list")
DYNAMIC: Final = Type("a value from Python")  # its type is found when it is there
FLOAT: Final = Type("float", Layout(float))
DOUBLE: Final = Type("double", Layout(float))
BOOL: Final = Integer("bool", 1, False)
CHAR: Final = Integer("char", 8, True)
TEXT: Final = Type("const char *", Layout(is_handle=True))
vars(CHAR)["pointer"] = TEXT
INTEGERS: Final = {
    f"{prefix}int{width}_t": Integer(f"{prefix}int{width}_t", width, not prefix)
    for prefix in ("", "u")
    for width in (8, 16, 32, 64)
}
INT, UNSIGNED, LONG, SIZE = (INTEGERS[f"{name}_t"] for name in ("int32", "uint32", "int64", "uint64"))
PRIMITIVES: Final[dict[str, Type]] = {
    **INTEGERS,
    **{each.name: each for each in (VOID, NULL, FLOAT, DOUBLE, BOOL, CHAR)},
    **dict.fromkeys(("size_t", "uintptr_t", "uintmax_t"), SIZE),
    **dict.fromkeys(("ssize_t", "ptrdiff_t", "intptr_t", "intmax_t"), LONG),
    "int": INT,
    "uint": UNSIGNED,
    "unsigned": UNSIGNED,  # in a cast such as `unsigned(x)`
    "signed": INT,
    "long": LONG,
    "short": INTEGERS["int16_t"],
}


def is_number(type: Type) -> bool:
    return isinstance(type, Integer) or type is DOUBLE or type is FLOAT


class Expr:
    """`run` gives the value, and `place` where it is, if it is anywhere. A fresh value need not be copied.

    `is_const` says that the value, or what a pointer leads to, is known to be const. It only chooses among overloads.
    """

    __slots__ = ("bits", "constant", "is_const", "is_fresh", "parts", "place", "run", "type", "vacate", "write_back")

    def __init__(self, type: Type, run: Closure, place: Closure | None = None, is_fresh: bool = True) -> None:
        self.type = type
        self.run = run
        self.place = place
        self.is_fresh = is_fresh and place is None
        self.is_const = False
        self.bits = 0  # the width of a bit-field
        self.constant: Constant | None = None
        self.write_back: Closure | None = None  # of an argument that stands in for a variable: runs after the call
        self.vacate: Closure | None = None  # of `std::move(x)`: gives the value, and leaves `x` empty
        self.parts: Sequence[tuple[str, Expr]] = ()  # of a braced list, each with its designator or ""

    def retyped(self, type: Type) -> Expr:
        made = Expr(type, self.run, self.place, self.is_fresh)
        made.bits = self.bits
        return made

    def const_if(self, is_const: bool) -> Expr:
        """For an expression that has just been made."""
        self.is_const = is_const
        return self


def constant(type: Type, value: object) -> Expr:
    made = Expr(type, giving(value), None, False)
    made.constant = Constant(type, value)
    return made


def held_as(type: Type, run: Closure) -> Expr:
    """The expression for what `run` gives, which is held as a variable of `type` would hold it."""
    if not type.is_place:
        return Expr(type.plain, run, None, type.plain is type)
    return Expr(type.plain, loading(run), run)


def apply(type: Type, function: Native, *operands: Expr) -> Expr:
    return held_as(type, calling(function, [each.run for each in operands]))


def place_of(operand: Expr) -> Closure:
    """A value that is nowhere gets a temporary place."""
    run = operand.run
    return operand.place or (lambda f: ([run(f)], 0))


def owned(operand: Expr, type: Type | None = None) -> Expr:
    """A value that nothing else refers to. Given the `type` of a base, only that part of it."""
    if operand.vacate is not None and type in (None, operand.type):
        return Expr(operand.type, operand.vacate)
    copy = (type or operand.type).layout.copy
    if copy is None or (operand.is_fresh and type in (None, operand.type)):
        return operand if type in (None, operand.type) else Expr(type or operand.type, operand.run)
    return apply(type or operand.type, copy, operand)
