"""Evaluates nodes with NumPy, for all the trips of their loops at once. That is how constants are folded and packed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from brogue.codegen.indices import stride, terms_of
from brogue.codegen.nodes import APPLY, DIV, LOAD, MIN, MOD, NUMBER, SUM, VAR, Node, is_constant, walk
from brogue.dialects import arith
from brogue.ir.arrays import dtype_of
from brogue.ir.construction import create_op
from brogue.ir.term import Type
from brogue.ir.types import BF16

# Only ops whose results are exact, so that folding changes nothing.
_FUNCTIONS: Final[dict[str, Callable[..., Any]]] = {
    **dict.fromkeys(("arith.addf", "arith.addi"), np.add),
    **dict.fromkeys(("arith.subf", "arith.subi"), np.subtract),
    **dict.fromkeys(("arith.mulf", "arith.muli"), np.multiply),
    **dict.fromkeys(("arith.extf", "arith.truncf"), np.asarray),
    "arith.divf": np.divide,
    "arith.negf": np.negative,
    "arith.andi": np.bitwise_and,
    "arith.ori": np.bitwise_or,
    "arith.xori": np.bitwise_xor,
    "arith.select": np.where,
    "math.sqrt": np.sqrt,
}
_ORDERS: Final[dict[str, Callable[..., Any]]] = {
    "eq": np.equal,
    "ne": lambda x, y: (x < y) | (x > y),
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}
COMPARISONS: Final = ("arith.cmpf", "arith.cmpi")


def storage_dtype(type: Type) -> np.dtype[Any]:
    """A `bf16` is held as its bits."""
    return dtype_of(type) or np.dtype("uint16")


def predicate_of(comparison: Node) -> str:
    kind = arith.CmpF if comparison.name == "arith.cmpf" else arith.CmpI
    op: Any = create_op(kind.SPEC, attributes=dict(comparison.detail[1]))
    return str(op.predicate)


def _is_foldable(each: Node) -> bool:
    if each.kind == APPLY:
        types = [each.type, *(operand.type for operand in each.operands)]
        is_sum_of_bits = storage_dtype(each.type).kind == "b" and each.name in ("arith.addi", "arith.subi")
        is_plain = BF16 not in types and "roundingmode" not in dict(each.detail[1])
        return each.name in _FUNCTIONS and is_plain and not is_sum_of_bits
    return each.kind in (VAR, SUM, DIV, MOD, MIN, LOAD) or (each.kind == NUMBER and each.type is not BF16)


def can_fold(root: Node) -> bool:
    return is_constant(root) and all(map(_is_foldable, walk([root])))


def fold(root: Node, counters: Sequence[Node]) -> NDArray[Any]:
    """An array with an axis for each of the counters."""
    shape = [each.size for each in counters]
    given = dict(zip(counters, np.indices(shape, sparse=True), strict=True))
    return np.broadcast_to(evaluate(root, given, counters), shape)


def evaluate(root: Node, given: Mapping[Node, Any], counters: Sequence[Node] = ()) -> NDArray[Any]:
    done = dict(given)

    def value(each: Node) -> Any:
        if each not in done:
            found = _strided(each, counters) if each.kind == LOAD else None
            if found is None:
                found = _compute(each, [value(operand) for operand in each.operands])
            done[each] = np.asarray(found).astype(storage_dtype(each.type), copy=False)
        return done[each]

    with np.errstate(all="ignore"):
        return np.asarray(value(root))


def _strided(access: Node, counters: Sequence[Node]) -> NDArray[Any] | None:
    """A view of the constant, which is far quicker than an array of offsets."""
    terms, start = terms_of(access.operands[0])
    if not terms.keys() <= set(counters):
        return None
    contents, steps = access.detail.contents, [stride(access.operands[0], each) or 0 for each in counters]
    shape = [each.size if step else 1 for each, step in zip(counters, steps, strict=True)]
    reach = [step * (size - 1) for step, size in zip(steps, shape, strict=True)]
    if start + sum(min(each, 0) for each in reach) < 0 or start + sum(max(each, 0) for each in reach) >= contents.size:
        return None
    return np.lib.stride_tricks.as_strided(contents[start:], shape, [step * contents.itemsize for step in steps])


def _compute(each: Node, operands: list[Any]) -> Any:
    if each.kind == SUM:
        return sum((x * factor for x, factor in zip(operands, each.detail[0], strict=True)), each.detail[1])
    if each.kind in (DIV, MOD, MIN):
        return {DIV: np.floor_divide, MOD: np.mod, MIN: np.minimum}[each.kind](operands[0], each.detail)
    if each.kind == NUMBER:
        return each.detail.value
    if each.kind == LOAD:  # a gather in a branch that never runs may be out of bounds
        return np.take(each.detail.contents, operands[0], mode="clip")
    if each.name in COMPARISONS:
        return _compare(each, *operands)
    return _FUNCTIONS[each.name](*operands)


def _compare(comparison: Node, x: Any, y: Any) -> Any:
    predicate = predicate_of(comparison)
    if comparison.name == "arith.cmpi":
        if predicate.startswith("u"):
            x, y = x.astype(np.uint64), y.astype(np.uint64)
        return _ORDERS[predicate[-2:]](x, y)
    has_nan = np.isnan(x) | np.isnan(y)
    if predicate[1:] not in _ORDERS:
        return {"uno": has_nan, "ord": ~has_nan, "true": True, "false": False}[predicate]
    return _ORDERS[predicate[1:]](x, y) | (has_nan & predicate.startswith("u"))
