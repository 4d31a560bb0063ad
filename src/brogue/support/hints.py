"""The names of `typing` and `mypy_extensions`, for the modules that every run of the command imports.

Importing `typing` takes a seventh of a small run, and annotations need none of it while the program runs. So type
checkers see the real names here, and the program gets stand-ins. Compiled modules import from `typing` as usual, and
the build sends those imports here (`tools/compiled_imports.py`).
"""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import (
        Any,
        BinaryIO,
        ClassVar,
        Final,
        Generic,
        Literal,
        NoReturn,
        Protocol,
        Self,
        SupportsFloat,
        SupportsIndex,
        TypedDict,
        TypeVar,
        cast,
        dataclass_transform,
        final,
        overload,
    )
else:
    from abc import ABC
    from types import GenericAlias

    class Generic:
        __slots__ = ()
        __class_getitem__ = classmethod(GenericAlias)

    class Any(Generic):
        """Stands for any annotation that only a type checker reads."""

    class ClassVar(Generic):
        """brogue looks for this name in annotations, as it does for the next."""

    class Literal(Generic):
        pass

    class TypedDict:
        """`typing`'s compiles each annotation of a subclass."""

        def __init_subclass__(cls, total=True):
            pass

    class SupportsFloat(ABC):  # noqa: B024  # `isinstance` takes the public `ValueLike`
        @classmethod
        def __subclasshook__(cls, other):
            return hasattr(other, "__float__")

    def TypeVar(name, *constraints, **options):
        return Any

    def cast(annotation, value):
        return value

    def final(definition):
        return definition

    def dataclass_transform(*arguments, **options):
        return final

    def __getattr__(name):
        """Compiled code may ask for any other name, which then costs the import."""
        if name.startswith("__"):
            raise AttributeError(name)
        import typing

        import mypy_extensions

        return getattr(mypy_extensions, name, None) or getattr(typing, name)

    BinaryIO = Final = NoReturn = Self = SupportsIndex = Any
    Protocol, overload, mypyc_attr, i64 = Generic, final, dataclass_transform, int

__all__ = [
    "TYPE_CHECKING",
    "Any",
    "BinaryIO",
    "ClassVar",
    "Final",
    "Generic",
    "Literal",
    "NoReturn",
    "Protocol",
    "Self",
    "SupportsFloat",
    "SupportsIndex",
    "TypeVar",
    "TypedDict",
    "cast",
    "dataclass_transform",
    "final",
    "overload",
]
