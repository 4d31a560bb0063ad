"""Python in place of what a .td file leaves to C++.

A hooks file makes a `Hooks` object and decorates classes and functions with it. Load it after the .td files:
`brogue opt --load toy.td --load hooks.py`.

    hooks = Hooks()

    @hooks.op("toy.add", "toy.mul")
    class Binary:
        def verify(self) -> None:
            if self.lhs.type is not self.rhs.type:
                raise self.error("needs operands of one type")

    @hooks.function("isSmall")
    def is_small(type: Type) -> bool:
        return type.num_elements < 16

A decorated class becomes a base of each loaded class that it names, so its methods are those of a class declared in
Python: for an op `parse`, `print`, `parse_foo` and `print_foo` (for `custom<Foo>`), `verify`, `verify_regions`,
`verify_symbol_uses`, `infer_types`, `fold`, `result_names`, `effects`, `is_speculatable`, and the values
`default_dialect`, `holds_constants` and `can_be_discarded`; for a type or an attribute
`parse`, `print`, the directives, `verify` and `alias`. It may derive from an interface such as `BranchLike`, list
`TRAITS`, give an assembly format as `syntax`, and declare a field or a parameter again. Fields are in snake_case.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from brogue.ir.dialect import Dialect
from brogue.ods.description import KINDS, Definition, place_of
from brogue.support.diagnostics import Error, Position
from brogue.support.python_source import python_position

T = TypeVar("T", bound=Callable[..., Any])
C = TypeVar("C", bound=type)
M = TypeVar("M")
E = TypeVar("E", bound=Definition)

# What a class of dialect hooks can set. `Dialect` keeps each keyword in an attribute of the same name.
DIALECT_HOOKS = tuple(Dialect.__init__.__kwdefaults__ or ())


def _check_dialect_hooks(members: type, position: Position) -> None:
    """A class may hold helpers too, so only a name that nearly matches a keyword is taken for a slip."""
    from difflib import get_close_matches  # slow to import

    for name in vars(members):
        is_unknown = not name.startswith("_") and name not in DIALECT_HOOKS
        meant = get_close_matches(name, DIALECT_HOOKS, n=1, cutoff=0.9) if is_unknown else []
        if meant:
            raise Error(f"a dialect has no hook '{name}'; did you mean '{meant[0]}'?", position)


def hook_failure(message: str, position: Position) -> Error:
    """A fault in a user's Python function, which no C++ may swallow. A compiled `Error` has no subclasses."""
    error = Error(message, position)
    vars(error).update(is_hook_failure=True, is_final=True)
    return error


class _Todo:
    def __set_name__(self, owner: type, name: str) -> None:
        delattr(owner, name)


def todo(function: T) -> T:
    """Marks a method or a function as not written yet. It is then no hook, and what it stands for is still reported."""
    return cast(T, _Todo())


def assembly_format(text: str) -> type:
    """A class of hooks that gives a format and nothing else: `hooks.op("toy.neg")(assembly_format("$x attr-dict"))`."""
    return type("AssemblyFormat", (), {"syntax": text})


class Hook:
    """`kind` is the method of `Hooks` that made it."""

    def __init__(self, kind: str, pattern: str, value: Any, position: Position) -> None:
        self.kind = kind
        self.pattern = pattern
        self.value = value
        self.position = position

    @property
    def is_exact(self) -> bool:
        return "*" not in self.pattern

    @property
    def dialect_name(self) -> str:
        return self.pattern.partition(".")[0]

    @property
    def syntax(self) -> str | None:
        """The assembly format that a class of hooks gives, if it does."""
        text = getattr(self.value, "syntax", None)
        return text if isinstance(text, str) and self.kind in KINDS else None

    def members_of(self, kind: type[M]) -> dict[str, M]:
        """The members of a class of hooks, inherited ones too, that are objects of a class."""
        members = {name: member for cls in reversed(self.value.__mro__) for name, member in vars(cls).items()}
        return {name: member for name, member in members.items() if isinstance(member, kind)}

    def matches(self, name: str) -> bool:
        if self.is_exact:
            return name == self.pattern
        first, *middle, last = self.pattern.split("*")
        rest = name[len(first) :]
        for part in middle:
            _, found, rest = rest.partition(part) if part else ("", "*", rest)
            if not found:
                return False
        return name.startswith(first) and rest.endswith(last)

    def call(self, *arguments: Any) -> Any:
        """Run a function for the C++ interpreter."""
        try:
            return self.value(*arguments)
        except Exception as error:
            detail = error.message if isinstance(error, Error) else f"{type(error).__name__}: {error}"
            raise hook_failure(f"the hook for '{self.pattern}' failed: {detail}", self.position) from error


def bases_with(hooks: Sequence[Hook], *others: type) -> tuple[type, ...]:
    """The classes of some hooks, then `others`. One that another of them derives from is reached through that."""
    classes = list(dict.fromkeys([*(hook.value for hook in hooks), *others]))
    return tuple(cls for cls in classes if not any(cls in other.__mro__[1:] for other in classes))


def choose_syntax(entry: E, hooks: Sequence[Hook]) -> tuple[E, bool]:
    """The entry with the format that counts, and whether a `parse` hook counts instead. `hooks` has the strongest
    first. One that was given for a pattern of names never displaces a format of the .td file."""
    for hook in hooks:
        if "syntax" in entry and not hook.is_exact:
            break
        if getattr(hook.value, "parse", None) is not None:
            return entry, True
        if hook.syntax is not None:
            return cast(E, {**entry, "syntax": hook.syntax, "syntax_place": place_of(hook.position)}), False
    return entry, False


class Hooks:
    """A set of hooks. Each method is a decorator, and takes one name or more. A later hook wins over an earlier one."""

    def __init__(self) -> None:
        self.entries: list[Hook] = []

    def _adder(self, kind: str, names: tuple[str, ...]) -> Callable[[Any], Any]:
        caller = sys._getframe(2)
        position = python_position(caller.f_code.co_filename, caller.f_lineno, 1)
        if not names or not all(isinstance(name, str) for name in names):
            raise Error(f'say what the hook is for, as in @hooks.{kind}("name")', position)

        def add(value: Any) -> Any:
            if kind in ("op", "type", "attribute", "dialect", "define") and not isinstance(value, type):
                raise Error(f"@hooks.{kind} takes a class, whose methods are the hooks", position)
            if kind == "dialect":
                _check_dialect_hooks(value, position)
            self.entries += [Hook(kind, name, value, position) for name in names if not isinstance(value, _Todo)]
            return value

        return add

    def op(self, *names: str) -> Callable[[C], C]:
        """For the ops of these full names. `*` stands for any text; syntax that is given that way serves only the
        ops that have no assembly format."""
        return self._adder("op", names)

    def attribute(self, *names: str) -> Callable[[C], C]:
        """For the attributes named "dialect.mnemonic"; `*` works as for ops."""
        return self._adder("attribute", names)

    def dialect(self, *names: str) -> Callable[[C], C]:
        """For these dialects: static methods and values named like the keywords of `Dialect`: `make_constant`..."""
        return self._adder("dialect", names)

    def define(self, *names: str) -> Callable[[C], C]:
        """A `DialectType`, `DialectAttr` or `Op` that the .td files lack, under its C++ class names."""
        return self._adder("define", names)

    def function(self, *names: str) -> Callable[[T], T]:
        """A C++ function that predicates call. A name may have its namespace. A method gets its receiver first.
        "isa<Name>" tests for a class; any other template is named likewise, without its arguments' namespaces.
        Ranges are tuples, an enum's case is its number, and null is None."""
        return self._adder("function", names)

    def native(self, *names: str) -> Callable[[T], T]:
        """A `NativeCodeCall` or a constraint in a pattern, by the name of its `def`, or its C++ if it has none. It gets
        `$_self` if that is used, then the dag's arguments. In a source pattern, a `NativeCodeCall` gets the operand's
        op, and returns what its arguments stand for, or None."""
        return self._adder("native", names)

    def trait(self, *names: str) -> Callable[[T], T]:
        """The verifier of a native trait or an interface, by its C++ name. It gets the op, then the trait's template
        arguments as text, and raises `op.error(...)`."""
        return self._adder("trait", names)

    def type(self, *names: str) -> Callable[[C], C]:
        """For the types named "dialect.mnemonic"; `*` works as for ops."""
        return self._adder("type", names)
