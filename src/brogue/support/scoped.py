"""Settings that hold within a `with` statement, for its thread or task alone."""

from __future__ import annotations

from contextvars import ContextVar, Token
from typing import Generic, TypeVar, final

T = TypeVar("T")


@final
class Scoped(Generic[T]):
    """Gives a context variable a value within `with`."""

    def __init__(self, variable: ContextVar[T], value: T) -> None:
        self._variable = variable
        self._value = value
        self._tokens: list[Token[T]] = []

    def __enter__(self) -> T:
        self._tokens.append(self._variable.set(self._value))
        return self._value

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._variable.reset(self._tokens.pop())
