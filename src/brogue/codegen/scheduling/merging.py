"""Tells whether a reduction may be done in parts, and how the results of two parts merge."""

from __future__ import annotations

from math import inf
from typing import Final, NamedTuple

import numpy as np

from brogue.codegen.folding import COMPARISONS, evaluate, storage_dtype
from brogue.codegen.indices import Substitution, known, number
from brogue.codegen.nodes import APPLY, NUMBER, PARTIAL, VAR, Node, apply, has_partial, node, walk
from brogue.codegen.scheduling.work import Work
from brogue.codegen.steps import Nodes
from brogue.dialects import arith
from brogue.ir.attributes import FloatAttr, IntegerAttr
from brogue.ir.core import Block
from brogue.ir.term import Type
from brogue.ir.types import BF16, I1, I64, FloatType, bit_width

_NEUTRALS: Final = {"arith.addf": -0.0, "arith.mulf": 1.0, "arith.addi": 0, "arith.muli": 1, "arith.xori": 0}
_IDEMPOTENT: Final = frozenset(
    f"arith.{name}" for name in "maximumf minimumf maxnumf minnumf maxsi minsi maxui minui andi ori".split()
)
_LOGIC: Final = (*COMPARISONS, "arith.select", "arith.andi", "arith.ori", "arith.xori")
_TRIED_LENGTH: Final = 4


class Merging(NamedTuple):
    """Each part starts from `neutrals`."""

    neutrals: Nodes
    merges: Nodes
    is_in_any_order: bool


def constant(value: float, type: Type) -> Node:
    if type is I64:
        return number(int(value))
    return node(NUMBER, type, FloatAttr(value, type) if isinstance(type, FloatType) else IntegerAttr(int(value), type))


def partials(work: Work, part: int = 0) -> list[Node]:
    return [node(PARTIAL, each.type, part * len(work.firsts) + at) for at, each in enumerate(work.firsts)]


def merging_of(work: Work) -> Merging | None:
    if not work.updates:
        return None
    neutrals, merges = [], []
    for own, other, first, update in zip(partials(work), partials(work, 1), work.firsts, work.updates, strict=True):
        terms = [each for each in update.operands if each is not own]
        is_simple = len(terms) == 1 and len(update.operands) == 2 and not has_partial(terms[0])
        if not is_simple or not (update.name in _NEUTRALS or update.name in _IDEMPOTENT):
            return _selection(work)
        neutrals.append(constant(_NEUTRALS[update.name], own.type) if update.name in _NEUTRALS else first)
        merges.append(apply(update.name, own.type, own, other))
    return Merging(tuple(neutrals), tuple(merges), True)


def _is_position(term: Node, counter: Node) -> bool:
    if term.name == "arith.trunci" and counter.size < 1 << (bit_width(term.type) - 1):
        term = term.operands[0]
    return term is counter and term.kind == VAR


def _selection(work: Work) -> Merging | None:
    """For a value and its position, as in argmax: the parts' winners meet in the order of their positions.

    An update that only compares and selects acts alike on all numbers that are ordered alike. So it is enough to try
    it on the short sequences of a few numbers, which shows too how it treats ties and NaNs.
    """
    if len(work.updates) != 2 or len(work.reduced) != 1:
        return None
    own, other = partials(work), partials(work, 1)
    for key, position in ((0, 1), (1, 0)):
        picks = [[each for each in update.operands[1:] if not has_partial(each)] for update in work.updates]
        if any(
            update.name != "arith.select" or len(each) != 1 for update, each in zip(work.updates, picks, strict=True)
        ):
            return None
        terms = [each[0] for each in picks]
        if not _is_position(terms[position], work.reduced[0]) or terms[0] is terms[1] or terms[key].type in (BF16, I1):
            continue
        ordered = tuple(map(Substitution(dict(zip(terms, other, strict=True))), work.updates))
        start = work.firsts[position]
        first_position = start.detail.signed if start.kind == NUMBER else known(start)
        if first_position is None or first_position > 0 or not _only_compares(ordered, own[key], other[key]):
            return None
        swapped = map(Substitution(dict(zip(own + other, other + own, strict=True))), ordered)
        (x,) = Block([I64]).arguments
        with Block():
            properties = arith.CmpI("sle", x, x).properties
        is_earlier = apply("arith.cmpi", I1, own[position], other[position], **properties)
        merges = tuple(apply("arith.select", a.type, is_earlier, a, b) for a, b in zip(ordered, swapped, strict=True))
        if _merges_rightly(work, ordered, merges, key, first_position):
            return Merging(work.firsts, merges, False)
    return None


def _only_compares(updates: Nodes, key: Node, other_key: Node) -> bool:
    for each in walk(updates):
        if each.kind == APPLY:
            is_logic = each.name in _LOGIC[:3] or (each.name in _LOGIC and each.type is I1)
            are_keys = {operand in (key, other_key) for operand in each.operands}
            if not is_logic or (each.name in COMPARISONS and len(are_keys) > 1):
                return False
        elif each.kind != PARTIAL and not (each.kind == NUMBER and each.type is I1):
            return False
    return True


def _merges_rightly(work: Work, updates: Nodes, merges: Nodes, key: int, first_position: int) -> bool:
    type, first = work.firsts[key].type, work.firsts[key]
    samples: list[float] = [np.nan, -inf, -0.0, 0.0, 1.0, inf] if isinstance(type, FloatType) else [-1, 0, 1, 2]
    starts = samples
    if first.kind == NUMBER or known(first) is not None:
        starts = [evaluate(first, {}).item()]
        samples = [*samples, *starts]
    dtype = storage_dtype(type)
    start, *keys = np.meshgrid(*[np.array(each, dtype) for each in [starts] + [samples] * _TRIED_LENGTH], sparse=True)
    counters = partials(work) + partials(work, 1)

    def pair(value: object, position: int) -> list[object]:
        return [value, np.array(position)] if key == 0 else [np.array(position), value]

    def combined(roots: Nodes, left: list[object], right: list[object]) -> list[object]:
        return [evaluate(root, dict(zip(counters, left + right, strict=True))) for root in roots]

    def run(positions: list[int]) -> list[object]:
        state = pair(start, first_position)
        for at in positions:
            state = combined(updates, state, pair(keys[at], at))
        return state

    used = [at for at, each in enumerate(partials(work)) if any(each in value.inputs for value in work.values)]
    wanted = run(list(range(_TRIED_LENGTH)))
    for chosen in range(1 << _TRIED_LENGTH):
        sides = [[at for at in range(_TRIED_LENGTH) if chosen >> at & 1 == side] for side in (0, 1)]
        merged = combined(merges, run(sides[0]), run(sides[1]))
        for at in used:
            x, y = np.broadcast_arrays(np.asarray(merged[at], float), np.asarray(wanted[at], float))
            if x.tobytes() != y.tobytes():
                return False
    return True
