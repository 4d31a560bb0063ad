"""Finds or checks the values with which operands are padded, so that the added trips change nothing.

On an added trip of a loop, each operand that the loop indexes gives its filler, and nothing is known of the others. The
payload is folded with those constants. It must not trap, and it must add a neutral term to each destination that is
reduced along the loop. What it writes to the other destinations is cut off afterwards.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, product
from math import inf, isnan, nan

from brogue.dialects.linalg import Structured
from brogue.dialects.linalg.structured import element_of, shape_of
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.numbers import exact_number_attr, number_attr
from brogue.ir.term import Attribute, TypedAttr
from brogue.ir.types import INDEX, FloatType, IntegerType, ShapedType, TensorType
from brogue.rewrite import constant_of, is_effect_free, is_speculatable
from brogue.rewrite.behaviour import fold_without_changing
from brogue.schedule.editing import Edit
from brogue.schedule.reductions import Accumulation, accumulation, least_integer, missing_loops
from brogue.support.diagnostics import Error

_MOST_TRIES = 500

DIVISIONS = frozenset(f"arith.{name}" for name in "divsi divui ceildivsi ceildivui floordivsi remsi remui".split())


def may_trap(op: Operation) -> bool:
    """Whether an op of a payload could fail on a trip that the structured op does not really make."""
    reads_tensor = any(isinstance(type, TensorType) for inner in op.walk() for type in inner.operand_types)
    divides = op.name in DIVISIONS and not _is_safe_divisor(constant_of(op.operands[1]))
    return reads_tensor or divides or not (is_effect_free(op) and (is_speculatable(op) or op.name in DIVISIONS))


def _is_safe_divisor(constant: Attribute | None) -> bool:
    return isinstance(constant, IntegerAttr) and constant.signed not in (0, -1)


def _folded_payload(op: Structured, known: dict[Value, Attribute | None]) -> Operation | None:
    """Add to `known` the constants that follow from it; returns the first op that may trap."""
    for inner in op.payload.ops[:-1]:
        constants = [known.get(value) or constant_of(value) for value in inner.operands]
        if may_trap(inner) and not (inner.name in DIVISIONS and _is_safe_divisor(constants[1])):
            return inner
        folded = fold_without_changing(inner, constants) if any(constants) else None
        if folded is None and inner.name in ("arith.muli", "arith.andi"):  # their folds look only at the right side
            zero = number_attr(0, inner.result.type)
            folded = [zero] if zero in constants else None
        for result, each in zip(inner.results, folded or (), strict=False):
            known[result] = known.get(each) if isinstance(each, Value) else each
    return None


def _is_neutral(constant: Attribute | None, total: Accumulation, exactly: bool) -> bool:
    neutrals = total.neutrals[:1] if exactly else total.neutrals
    if isinstance(constant, FloatAttr) and isnan(constant.value):
        return isnan(neutrals[0])
    return any(constant is number_attr(number, total.term.type) for number in neutrals)


def _fault(op: Structured, loop: int, fillers: Mapping[int, TypedAttr], exactly: bool) -> str | None:
    arguments = op.payload.arguments
    known: dict[Value, Attribute | None] = {
        arguments[at]: filler for at, filler in fillers.items() if loop not in missing_loops(op, at)
    }
    trap = _folded_payload(op, known)
    if trap is not None:
        return f"'{trap.name}' may fail on the trips that are added to loop {loop}"
    for number, at in enumerate(op.destination_indices()):
        if loop in missing_loops(op, at):
            total = accumulation(op, at)
            if total is None or not _is_neutral(known.get(total.term) or constant_of(total.term), total, exactly):
                return f"the trips that are added to loop {loop} would change destination #{number}"
    return None


def _candidates(edit: Edit, op: Structured, at: int, given: int | float | None) -> list[TypedAttr]:
    type = element_of(op.operand_types[at])
    if isinstance(type, ShapedType) or not (isinstance(type, FloatType | IntegerType) or type is INDEX):
        raise edit.refusal(f"there is no number to pad elements of type '{type}' with")
    if not getattr(type, "is_signless", True):
        raise edit.refusal(f"'arith' has no constant of type '{type}'")
    if given is not None:
        try:
            return [exact_number_attr(given, type)]
        except (Error, TypeError):
            raise edit.refusal(f"{given!r} is not a value of type '{type}', for operand #{at}") from None
    least = least_integer(type)
    numbers = (0.0, -0.0, 1.0, -inf, inf, nan) if isinstance(type, FloatType) else (0, 1, -1, least, ~least)
    is_free = op.payload_reads(at) and at not in op.destination_indices()
    return [number_attr(number, type) for number in (numbers if is_free else numbers[:1])]


def _choices(candidates: Sequence[Sequence[TypedAttr]]) -> Iterator[Sequence[TypedAttr]]:
    """First those with the same number for all operands, and then all, up to a limit."""
    for at in range(max(map(len, candidates), default=0)):
        yield [each[min(at, len(each) - 1)] for each in candidates]
    yield from islice(product(*candidates), _MOST_TRIES)


def fillers_for(
    edit: Edit, op: Structured, loops: Collection[int], operands: Sequence[int], given: Sequence[int | float | None]
) -> dict[int, TypedAttr]:
    """A filler for each of `operands`, for trips that are added to `loops`. `given` has the user's, by operand."""
    if len(given) > len(op.operands):
        raise edit.refusal(f"it has {len(op.operands)} operands, but {len(given)} values are given")
    stated = {at: number for at, number in enumerate(given) if number is not None and shape_of(op.operand_types[at])}
    candidates = [_candidates(edit, op, at, stated.get(at)) for at in operands]
    first_fault = None
    for exactly in (True, False):
        for choice in _choices(candidates):
            fillers = dict(zip(operands, choice, strict=True))
            fault = next(filter(None, (_fault(op, loop, fillers, exactly) for loop in sorted(loops))), None)
            if fault is None:
                return fillers
            first_fault = first_fault or fault
    raise edit.refusal(f"{first_fault}, with {'these values' if stated else 'any value that was tried'}")
