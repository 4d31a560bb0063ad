"""How the payload of a structured op accumulates into a destination, and the values that leave the sum as it is."""

from __future__ import annotations

from math import inf, nan
from typing import NamedTuple

from brogue.dialects.linalg import Structured
from brogue.ir.affine_expr import DIM
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type

# The commutative and associative ops of `arith`, with their names in the `vector` dialect.
_KINDS = {"addi": "add", "addf": "add", "muli": "mul", "mulf": "mul", "andi": "and", "ori": "or", "xori": "xor"}
_KINDS |= {name: name for name in "minui minsi maxui maxsi minnumf maxnumf minimumf maximumf".split()}

# The first is exact. The second differs only in the sign of a zero, or where nothing but NaNs has been seen.
_FLOAT_NEUTRALS = {
    "addf": (-0.0, 0.0),
    "mulf": (1.0,),
    "minimumf": (inf,),
    "maximumf": (-inf,),
    "minnumf": (nan, inf),
    "maxnumf": (nan, -inf),
}


class Accumulation(NamedTuple):
    """The new element of a destination is `op` of its old element and `term`, and nothing else sees either element."""

    op: Operation
    term: Value

    @property
    def kind(self) -> str:
        return _KINDS[self.op.name.removeprefix("arith.")]

    @property
    def neutrals(self) -> tuple[int | float, ...]:
        name = self.op.name.removeprefix("arith.")
        if name in _FLOAT_NEUTRALS:
            return _FLOAT_NEUTRALS[name]
        least = least_integer(self.term.type)
        return ({"muli": 1, "andi": -1, "minui": -1, "maxsi": least, "minsi": ~least}.get(name, 0),)


def least_integer(type: Type) -> int:
    return -(1 << max(int(getattr(type, "width", 64)) - 1, 0))


def accumulation(op: Structured, at: int) -> Accumulation | None:
    """That of the destination which is the operand `at`."""
    old = op.payload.arguments[at]
    new = op.payload.terminator.operands[at - len(op.ins)]
    step = new.op
    if step is None or step.name.removeprefix("arith.") not in _KINDS or old not in step.operands:
        return None
    if not old.has_one_use or not new.has_one_use:
        return None
    return Accumulation(step, step.operands[1 - step.operands.index(old)])


def missing_loops(op: Structured, at: int) -> set[int]:
    """The loops that are not the index of an axis of an operand, so that their trips may share one of its elements."""
    map = op.maps()[at]
    return set(range(map.num_dims)) - {expr.value for expr in map.results if expr.kind == DIM}


def reordering_obstacle(op: Structured) -> str | None:
    for number, at in enumerate(op.destination_indices()):
        if missing_loops(op, at) and accumulation(op, at) is None:
            return f"destination #{number} is not accumulated with one commutative op of 'arith'"
    return None
