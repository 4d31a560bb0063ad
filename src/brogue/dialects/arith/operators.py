"""The ops that Python's operators make of values. Integers are signed, and divide as Python's do."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from brogue.dialects.arith import floats, integers

OPERATORS: Final[dict[tuple[str, str], Callable[..., Any]]] = {
    ("+", "integer"): integers.AddI,
    ("-", "integer"): integers.SubI,
    ("*", "integer"): integers.MulI,
    ("//", "integer"): integers.FloorDivSI,
    ("%", "integer"): lambda lhs, rhs: lhs - lhs // rhs * rhs,
    ("&", "integer"): integers.AndI,
    ("|", "integer"): integers.OrI,
    ("^", "integer"): integers.XOrI,
    ("<<", "integer"): integers.ShLI,
    (">>", "integer"): integers.ShRSI,
    ("negate", "integer"): lambda value: 0 - value,
    ("+", "float"): floats.AddF,
    ("-", "float"): floats.SubF,
    ("*", "float"): floats.MulF,
    ("/", "float"): floats.DivF,
    ("negate", "float"): floats.NegF,
}
