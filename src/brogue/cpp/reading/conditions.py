"""The value of the condition of an `#if`, once its macros are expanded."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable

_TOKEN = re.compile(r"\w+|&&|\|\||[<>=!]=|<<|>>|\S")
_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]+|[1-9]\d*|0)[uUlL]*")
# From the loosest to the tightest.
_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"+": operator.add, "-": operator.sub},
    {"*": lambda a, b: a * b % (1 << 64)},
]
_LOGICAL_LEVELS = 2

Value = int | str  # a string is the name of a macro that has no definition


class Undecided(Exception):
    """The argument is the macro or the token that the condition depends on."""


def _is_on(value: Value) -> bool:
    """A switch that no file defines is off, as in a default build."""
    return not isinstance(value, str) and value != 0


def _number(value: Value) -> int:
    """Nothing can be said of a version or a size that only a build defines."""
    if isinstance(value, str):
        raise Undecided(value)
    return value


def _operand(tokens: list[str]) -> Value:
    token = tokens.pop() if tokens else ""
    if token == "!":
        return not _is_on(_operand(tokens))
    if token == "(":
        value = _expression(tokens, 0)
        if not tokens or tokens.pop() != ")":
            raise Undecided(token)
        return value
    if number := _NUMBER.fullmatch(token[:40]):
        return int(number[1], 0)
    if not token.isidentifier():
        raise Undecided(token)
    return {"true": 1, "false": 0}.get(token, token)


def _expression(tokens: list[str], level: int) -> Value:
    if level == len(_LEVELS):
        return _operand(tokens)
    value, take = _expression(tokens, level + 1), _is_on if level < _LOGICAL_LEVELS else _number
    while tokens and tokens[-1] in _LEVELS[level]:
        value = _LEVELS[level][tokens.pop()](take(value), take(_expression(tokens, level + 1)))
    return value


def holds(condition: str) -> bool:
    """Raises `Undecided`."""
    tokens = _TOKEN.findall(condition)[::-1]
    try:
        value = _expression(tokens, 0)
    except RecursionError:
        raise Undecided("") from None
    if tokens:
        raise Undecided(tokens[-1])
    return _is_on(value)
