"""Writes the ops for nodes. A node that is the same in all lanes stays a single number until it meets a vector."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Final

from brogue.codegen.indices import Substitution, number, shifted, stride, terms_of, total
from brogue.codegen.nodes import APPLY, CHOICE, DIV, LOAD, MIN, MOD, NUMBER, SUM, Buffer, Node, has_partial
from brogue.codegen.scheduling.lanes import NEAR
from brogue.codegen.writing import accesses
from brogue.codegen.writing.accesses import shaped, spread, width_of
from brogue.dialects import arith
from brogue.ir.construction import create
from brogue.ir.core import Operation, Value
from brogue.ir.elements import DenseElementsAttr
from brogue.ir.operands import as_value
from brogue.ir.types import I64, VectorType

Special = Callable[[str, list[Value]], Value | None]
"""Calls the quicker form of an op, if there is one."""

_CONTRACT: Final = frozenset({"contract"})
_ON_INDICES: Final[dict[str, Callable[..., Operation]]] = {DIV: arith.DivUI, MOD: arith.RemUI, MIN: arith.MinSI}


def _wrapped(value: int) -> int:
    return (value + (1 << 63)) % (1 << 64) - (1 << 63)


class Values:
    """What is known at one place in a function. Memory must not change under it, so a block gets an `inner` one."""

    def __init__(self, given: Mapping[Buffer | Node, Value], special: Special, lane: Node | None = None) -> None:
        self.known: dict[Any, Value] = dict(given)
        self.lane = lane
        self._special = special

    @property
    def width(self) -> int | None:
        return self.lane.size if self.lane else None

    def inner(self, given: Mapping[Node, Value], lane: Node | None = None) -> Values:
        inner = Values({}, self._special, lane or self.lane)
        inner.known = {**self.known, **given}
        return inner

    def __getitem__(self, root: Node) -> Value:
        value = self.known.get(root)
        if value is None:
            value = self.known[root] = self._write(root)
        return value

    def vector(self, root: Node, width: int | None = None) -> Value:
        """The node in each of so many lanes; by default, in those of this place."""
        value, width = self[root], width or self.width
        if width_of(value) == width:
            return value
        if (root, width) not in self.known:
            self.known[root, width] = spread(value, width)
        return self.known[root, width]

    def update(self, root: Node) -> Value:
        """Of a reduction, whose sum may take a product without rounding it first."""
        products = [at for at, each in enumerate(root.operands) if each.name == "arith.mulf"]
        if root.name != "arith.addf" or not products:
            return self.vector(root)
        left, right = map(self.vector, root.operands[products[0]].operands)
        product = arith.MulF(left, right, _CONTRACT)
        return arith.AddF(product, self.vector(root.operands[1 - products[0]]), _CONTRACT).result

    def _write(self, root: Node) -> Value:
        if root.kind == LOAD:
            return self._load(root)
        if root.kind == APPLY:
            return self._apply(root)
        if root.kind == SUM:
            return self._sum(root)
        if root.kind in _ON_INDICES:
            return _ON_INDICES[root.kind](self[root.operands[0]], root.detail).result
        if root.kind == CHOICE:
            index, *options = (self[each] for each in root.operands)
            width = max(width_of(each) or 0 for each in (index, *options)) or None
            is_below = spread(arith.CmpI("slt", index, root.detail).result, width)
            return arith.Select(is_below, *(spread(each, width) for each in options)).result
        if root.kind == NUMBER:
            return arith.Constant(root.detail).result
        if root is self.lane:
            return arith.Constant(DenseElementsAttr(VectorType([root.size], I64), list(range(root.size)))).result
        assert not root.vars and not root.inputs
        return as_value(0, root.type)  # it is undefined

    def _apply(self, root: Node) -> Value:
        width = max((width_of(self[each]) or 0 for each in root.operands), default=0) or None
        operands = [self.vector(each, width) if width else self[each] for each in root.operands]
        name, properties = root.detail
        has_bound = name.startswith("arith.") and any(each.kind == NUMBER for each in root.operands)
        special = None if has_bound else self._special(name, operands)
        if special is not None:
            return special
        return create(name, operands, result_types=[shaped(root.type, width)], attributes=dict(properties)).result

    def _sum(self, root: Node) -> Value:
        """The part without the last term is a node too, which other sums may share."""
        terms, constant = terms_of(root)
        if not terms:
            return as_value(_wrapped(constant), I64)
        if constant:
            return self[shifted(root, -constant)] + _wrapped(constant)
        *others, (atom, factor) = sorted(terms.items(), key=lambda term: self.lane in term[0].vars)
        if not others:
            return self[atom] * _wrapped(factor)
        parts = total(others), total([(atom, factor)])
        width = width_of(self[parts[0]]) or width_of(self[parts[1]])
        left, right = (self.vector(each, width) if width else self[each] for each in parts)
        return left + right

    def pointer(self, buffer: Buffer, offset: Node) -> Value:
        """Accesses that lie a constant apart share all but the last step."""
        constant = terms_of(offset)[1]
        varying = shifted(offset, -constant)
        if (buffer, varying) not in self.known:
            base = self.known[buffer]
            is_start = varying is number(0)
            self.known[buffer, varying] = base if is_start else accesses.advance(base, buffer.type, self[varying])
        pointer = self.known[buffer, varying]
        if width_of(pointer) and constant:
            return accesses.advance(pointer, buffer.type, as_value(_wrapped(constant), shaped(I64, width_of(pointer))))
        return accesses.advance(pointer, buffer.type, _wrapped(constant))

    def first_lane(self, access: Node) -> Value:
        offset = access.operands[0]
        return self.pointer(access.detail, Substitution({self.lane: number(0)})(offset) if self.lane else offset)

    def step_of(self, access: Node) -> int | None:
        if self.lane is None:
            return 0
        return None if has_partial(access) else stride(access.operands[0], self.lane)

    def _load(self, root: Node) -> Value:
        step, width = self.step_of(root), self.width
        if step is not None and abs(step) <= max(NEAR, (width or 0) // 2):
            if step in (0, 1) or width is None:
                return accesses.load(self.first_lane(root), root.type, width if step else None)
            return accesses.load_strided(self.first_lane(root), root.type, width, step)
        pointer = self.pointer(root.detail, root.operands[0])
        return accesses.gather(pointer, root.type) if width_of(pointer) else accesses.load(pointer, root.type, None)

    def store(self, place: Node, value: Value) -> None:
        step = self.step_of(place)
        if step is not None and 1 < step <= NEAR:
            accesses.store_strided(value, self.first_lane(place), step)
            return
        is_contiguous = self.lane is None or step == 1
        accesses.store(
            value, self.first_lane(place) if is_contiguous else self.pointer(place.detail, place.operands[0])
        )
