"""`--affine-scalrep`: keeps values in place of the memory that they pass through.

Two accesses are of the same *element* if they have the same memref, type and simplified subscripts. There are four
steps, of which each is one walk over the function:

1. A load takes the value of the nearest store to its element that dominates it.
2. A store goes if a later one in its block is to the same element.
3. A buffer that the first step has left with nothing but stores goes, with those.
4. A load takes the value of the nearest load of its element that dominates it.

In each case, nothing that can run between the two accesses may write the element, or read it in the second step. The
ops are numbered, so those between are ranges of a sorted list, and the dependence analysis judges each of them. Beyond
a fixed number of them the worst is assumed, which keeps the pass linear.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from brogue.analysis.dominance import Dominance
from brogue.dialects.affine.access import Access
from brogue.dialects.affine.composing import composed
from brogue.dialects.affine.dependences import dependences_between
from brogue.dialects.affine.iterations import may_run
from brogue.dialects.memref.aliases import Aliases, MemoryUse, uses_by
from brogue.dialects.memref.buffers import has_distinct_elements
from brogue.ir.affine_expr import ADD, CONSTANT, AffineExpr, constant, symbol
from brogue.ir.affine_simplify import simplify
from brogue.ir.core import Block, Operation, Value
from brogue.ir.effects import ALLOCATE, FREE, own_effects
from brogue.ir.term import Type
from brogue.passes import define_pass

_MOST_BETWEEN = 1000  # uses of memory, or blocks, to look at for one pair of accesses


@define_pass("affine-scalrep", anchor="func.func", title="AffineScalarReplacement")
def affine_scalrep(function: Operation) -> None:
    """Forward affine stores to loads, and remove the loads, stores and buffers that are then redundant."""
    forwarded = _Accesses(function, writes=True).forward_stores()
    _Accesses(function, writes=False).erase_overwritten_stores()
    for memref in forwarded:
        _erase_if_never_read(memref)
    _Accesses(function, writes=True).merge_loads()


class _Element(NamedTuple):
    """Each subscript is a variable part plus an offset."""

    memref: Value
    type: Type
    variable_parts: tuple[AffineExpr, ...]
    offsets: tuple[int, ...]


def _offset_of(expr: AffineExpr) -> int:
    last = expr.rhs if expr.kind == ADD else expr
    return last.value if last.kind == CONSTANT else 0


class _Accesses:
    """The affine loads and stores of a function, and all its writes or else all its reads, in the order of the text."""

    def __init__(self, function: Operation, writes: bool) -> None:
        ops = list(function.walk())[1:]
        self._accesses = [op for op in ops if isinstance(op, Access)]
        self._starts = {op: at for at, op in enumerate(ops)}
        self._aliases, self._dominance = Aliases(), Dominance()
        self._variables: dict[Value, AffineExpr] = {}
        self._elements: dict[Access, _Element] = {}
        self._anywhere: list[MemoryUse] = []
        self._by_buffer: dict[Value | None, list[MemoryUse]] = {}
        for use in (use for op in ops if self._accesses for use in uses_by(op)):
            if use.memref is None:
                if use.is_write or not writes:  # a write of any memory may end the program, which shows all stores
                    self._anywhere.append(use)
            elif use.is_write == writes:
                self._by_buffer.setdefault(self._aliases.private_buffer(use.memref), []).append(use)

    def _element(self, access: Access) -> _Element:
        if access not in self._elements:
            whole = composed(access.subscripts)
            inputs = [self._variables.setdefault(value, symbol(len(self._variables))) for value in whole.operands]
            exprs = [simplify(expr.replace(inputs, inputs[whole.map.num_dims :])) for expr in whole.map.results]
            offsets = tuple(map(_offset_of, exprs))
            parts = tuple(expr - constant(offset) for expr, offset in zip(exprs, offsets, strict=True))
            self._elements[access] = _Element(access.memref, access.accessed_value.type, parts, offsets)
        return self._elements[access]

    def _pairs(self, after_stores: bool) -> Iterator[tuple[Access, Access]]:
        """Each access, after the nearest store or load that dominates it and is of the same element."""
        stacks: dict[_Element, list[Access]] = {}
        for access in self._accesses:
            stack = stacks.setdefault(self._element(access), [])
            while stack and not self._dominance.op_dominates(stack[-1], access):
                stack.pop()
            if stack:
                yield stack[-1], access
            if after_stores != bool(access.results):
                stack.append(access)

    def forward_stores(self) -> list[Value]:
        """Returns the memrefs from which a load was removed."""
        forwarded = []
        for store, load in self._pairs(after_stores=True):
            if load.results and _is_in_affine_ops(load, store) and self._is_clear(store, load) and may_run(load):
                load.result.replace_uses_with(store.accessed_value)
                forwarded.append(load)
        memrefs = list(dict.fromkeys(load.memref for load in forwarded))
        for load in forwarded:
            load.erase()
        return memrefs

    def erase_overwritten_stores(self) -> None:
        overwritten = []
        latest: dict[tuple[Block | None, _Element], Access] = {}
        for store in (access for access in self._accesses if not access.results):
            key = store.parent_block, self._element(store)
            if key in latest and self._is_clear(latest[key], store):
                overwritten.append(latest[key])
            latest[key] = store
        for store in overwritten:
            store.erase()

    def merge_loads(self) -> None:
        survivors: dict[Access, Access] = {}
        for first, second in self._pairs(after_stores=False):
            if second.results and self._is_clear(first, second):
                survivors[second] = survivors.get(first, first)
                second.result.replace_uses_with(survivors[second].result)
        for load in survivors:
            load.erase()

    def _end(self, op: Operation) -> int:
        """The number after that of the last op inside `op`."""
        while lasts := [block.last_op for region in op.regions for block in region if block.last_op is not None]:
            op = lasts[-1]
        return self._starts[op] + 1

    def _within(self, uses: list[MemoryUse], span: range) -> Iterator[MemoryUse]:
        first = bisect_left(uses, span.start, key=lambda use: self._starts[use.op])
        last = bisect_left(uses, span.stop, key=lambda use: self._starts[use.op])
        return (uses[at] for at in range(first, last))

    def _spans(self, first: Operation, around: Operation) -> list[range] | None:
        """The numbers of the ops that may run after `first` and up to the end of `around`, an op of its region."""
        start, goal = first.parent_block, around.parent_block
        assert start is not None and goal is not None
        if start is goal:
            return [range(self._starts[first] + 1, self._end(around))]
        spans = [range(self._starts[first] + 1, self._end(start.terminator))]
        spans.append(range(self._starts[goal.ops[0]], self._end(around)))
        pending, seen = goal.predecessors, {start}
        while pending and len(seen) <= _MOST_BETWEEN:
            block = pending.pop()
            if block not in seen:
                seen.add(block)
                spans.append(range(self._starts[block.ops[0]], self._end(block.terminator)))
                pending += block.predecessors
        return None if pending else spans

    def _is_clear(self, first: Access, second: Access) -> bool:
        """Whether none of the uses that were gathered can touch the element between two accesses of it."""
        around: Operation = second
        while around.parent_region is not first.parent_region and around.parent_op is not None:
            around = around.parent_op
        spans = self._spans(first, around)
        if spans is None or any(next(self._within(self._anywhere, span), None) for span in spans):
            return False
        uses = self._by_buffer.get(self._aliases.private_buffer(second.memref), [])
        between = list(islice((use for span in spans for use in self._within(uses, span)), _MOST_BETWEEN + 1))
        if len(between) > _MOST_BETWEEN:
            return False
        target = uses_by(second)[0]
        for use in between:
            if self._aliases.may_overlap(use.memref, second.memref) and not self._is_beside(use.op, second):
                # On a path through other blocks, the values that the two ops share may have been defined anew.
                if len(spans) > 1 or any(dependences_between(use, target, around.is_ancestor_of)):
                    return False
        return True

    def _is_beside(self, op: Operation, access: Access) -> bool:
        """A quick test for the usual case: their subscripts differ by numbers."""
        if not isinstance(op, Access) or op.memref is not access.memref or op.is_vector or access.is_vector:
            return False
        one, other = self._element(op), self._element(access)
        is_shifted = one.variable_parts == other.variable_parts and one.offsets != other.offsets
        return is_shifted and has_distinct_elements(access.memref.type)


def _is_in_affine_ops(load: Operation, store: Operation) -> bool:
    """Whether only affine loops and conditionals lie between the store's region and the load."""
    while load.parent_region is not store.parent_region:
        parent = load.parent_op
        if parent is None or parent.spec.dialect_name != "affine":
            return False
        load = parent
    return True


def _has_only_effect(op: Operation, kind: str, memref: Value) -> bool:
    return [(effect.kind, effect.value) for effect in own_effects(op) or ()] == [(kind, memref)]


def _erase_if_never_read(memref: Value) -> None:
    maker, users = memref.op, list(dict.fromkeys(memref.users))
    if maker is None or len(maker.results) > 1 or not _has_only_effect(maker, ALLOCATE, memref):
        return
    for user in users:
        is_store = isinstance(user, Access) and user.accessed_value is not memref
        if user.results or not (is_store or _has_only_effect(user, FREE, memref)):
            return
    for op in (*users, maker):
        op.erase()
