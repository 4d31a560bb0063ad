"""What `help` and `inspect.signature` show for the constructor of a declared op, type or attribute."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

from brogue.declare.annotations import own_annotations
from brogue.support.hints import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inspect import Signature


class Argument:
    """`annotation` is shown if the class states none for the field."""

    def __init__(self, name: str, *, kw_only: bool, optional: bool, default: object, annotation: str) -> None:
        self.name = name
        self.kw_only = kw_only
        self.optional = optional
        self.default = default
        self.annotation = annotation


class _Text(str):
    """An annotation that shows without quotes."""

    def __repr__(self) -> str:
        return str(self)


class LazySignature:
    """A `__signature__` that is made only when asked for, since `inspect` takes long to import.

    `arguments_of` takes the class, and gives None if that has a constructor of its own.
    """

    def __init__(self, arguments_of: Callable[[Any], list[Argument] | None]) -> None:
        self._arguments_of = arguments_of

    def __get__(self, instance: object, cls: type) -> Signature | None:
        arguments = self._arguments_of(cls)
        if arguments is None:
            return None
        inspect = import_module("inspect")
        stated = {name: each for base in reversed(cls.__mro__) for name, each in own_annotations(base).items()}
        arguments.sort(key=lambda each: each.kw_only)
        # Python allows no default before a required positional parameter.
        last_required = max([at for at, each in enumerate(arguments) if not each.optional and not each.kw_only] + [-1])
        parameters = []
        for at, each in enumerate(arguments):
            kind = inspect.Parameter.KEYWORD_ONLY if each.kw_only else inspect.Parameter.POSITIONAL_OR_KEYWORD
            default = each.default if each.optional and at > last_required else inspect.Parameter.empty
            annotation = stated.get(each.name, each.annotation)
            shown = _Text(annotation) if isinstance(annotation, str) else annotation
            parameters.append(inspect.Parameter(each.name, kind, default=default, annotation=shown))
        signature: Signature = inspect.Signature(parameters)
        return signature
