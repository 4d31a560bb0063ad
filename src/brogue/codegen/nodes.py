"""The expression for one element of a tensor. Nodes are interned, so equal work is one node and is done once.

An index is a node of type `i64` like any other. `indices` keeps those in a linear form.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from math import prod
from typing import Any, Final, final
from weakref import WeakValueDictionary

from numpy.typing import NDArray

from brogue.ir.term import Type
from brogue.ir.types import I64, bit_width

# The kinds of node, and what `detail` is for each.
VAR: Final = "var"  # (name, size): the counter of a loop
SUM: Final = "sum"  # (a factor for each operand, a constant)
DIV: Final = "div"  # the divisor of an index that is not negative
MOD: Final = "mod"  # likewise
MIN: Final = "min"  # the bound
NUMBER: Final = "number"  # an attribute; an `i64` is a SUM instead
UNDEFINED: Final = "undefined"  # an element of `tensor.empty`
SCALAR: Final = "scalar"  # a token for a number that the program has computed before
LOAD: Final = "load"  # the buffer; the operand is the offset, in elements
APPLY: Final = "apply"  # (the name of an op, its properties)
CHOICE: Final = "choice"  # a bound; the operands are an index, the value below the bound, and the value from it on
PARTIAL: Final = "partial"  # which of the running values of a reduction
REDUCE: Final = "reduce"  # the VARs that it runs over; the operands are the first values, and then the updates
RESULT: Final = "result"  # which result of the REDUCE that is its operand

_NOTHING: Final[frozenset[Any]] = frozenset()


class Buffer:
    """Flat memory: a constant if it has `contents`, else an argument, a result or a piece of the arena."""

    def __init__(self, type: Type, size: int, depth: int, contents: NDArray[Any] | None = None) -> None:
        self.type = type
        self.size = size
        self.depth = depth
        """How deeply the only block that may change it is nested; -1 if none may."""
        self.contents = contents

    @property
    def bytes(self) -> int:
        return self.size * bytes_of(self.type)


def bytes_of(type: Type) -> int:
    return max(bit_width(type) // 8, 1)


@final
class Node:
    """Make one with `node`."""

    __slots__ = "__weakref__ choices detail height inputs kind operands rank reductions type vars".split()

    def __init__(self, kind: str, type: Type, detail: Any, operands: tuple[Node, ...]) -> None:
        self.kind, self.type, self.detail, self.operands = kind, type, detail, operands
        self.vars: frozenset[Node] = _NOTHING
        self.inputs: frozenset[Buffer | Node] = _NOTHING  # buffers, SCALARs and PARTIALs
        self.reductions: frozenset[Node] = _NOTHING
        self.choices: frozenset[tuple[Node, int]] = _NOTHING  # the index and the bound of each CHOICE
        self.height: int = 0
        for each in operands:
            self.vars |= each.vars
            self.inputs |= each.inputs
            self.reductions |= each.reductions
            self.choices |= each.choices
            self.height = max(self.height, each.height + 1)
        if kind == VAR:
            self.vars = frozenset([self])
        elif kind == LOAD:
            self.inputs |= {detail}
        elif kind in (SCALAR, PARTIAL):
            self.inputs = frozenset([self])
        elif kind == CHOICE:
            self.choices |= {(operands[0], detail)}
        elif kind == REDUCE:
            self.vars -= set(detail)
            self.inputs = frozenset(each for each in self.inputs if not is_partial(each))
            self.reductions = frozenset([self])
        # Orders the terms of a sum in the same way in every run.
        label = detail if kind in (VAR, SUM, DIV, MOD, MIN) else ""
        self.rank: int = zlib.crc32(f"{kind}{label}{[each.rank for each in operands]}".encode())

    @property
    def size(self) -> int:
        """Of a VAR."""
        size: int = self.detail[1]
        return size

    @property
    def name(self) -> str:
        """Of a VAR, or of the op of an APPLY."""
        return self.detail[0] if self.kind in (VAR, APPLY) else ""


_interned: Final[WeakValueDictionary[object, Node]] = WeakValueDictionary()


def node(kind: str, type: Type, detail: Any = None, operands: tuple[Node, ...] = ()) -> Node:
    key = (kind, type, detail, operands)
    return _interned.get(key) or _interned.setdefault(key, Node(kind, type, detail, operands))


def var(name: str, size: int) -> Node:
    return node(VAR, I64, (name, size))


def new_scalar(type: Type) -> Node:
    return node(SCALAR, type, object())


def load(buffer: Buffer, offset: Node) -> Node:
    return node(LOAD, buffer.type, buffer, (offset,))


def apply(name: str, type: Type, *operands: Node, **properties: Any) -> Node:
    return node(APPLY, type, (name, tuple(properties.items())), operands)


def is_partial(given: Buffer | Node) -> bool:
    return isinstance(given, Node) and given.kind == PARTIAL


def has_partial(root: Node) -> bool:
    return any(map(is_partial, root.inputs))


def reads_memory(root: Node) -> bool:
    return any(isinstance(each, Buffer) for each in root.inputs)


def is_constant(root: Node) -> bool:
    return all(isinstance(each, Buffer) and each.contents is not None for each in root.inputs)


def points(counters: Iterable[Node]) -> int:
    return prod(each.size for each in counters)


def walk(roots: Iterable[Node]) -> list[Node]:
    """Each node once, after its operands."""
    found: dict[Node, None] = {}

    def visit(each: Node) -> None:
        if each not in found:
            for operand in each.operands:
                visit(operand)
            found[each] = None

    for root in roots:
        visit(root)
    return list(found)


def loads_in(roots: Iterable[Node]) -> list[Node]:
    return [each for each in walk(roots) if each.kind == LOAD]


_QUICK_MATH: Final = ("math.absf", "math.absi", "math.fma", "math.copysign", "math.floor", "math.ceil")


def cost(roots: Iterable[Node]) -> int:
    """Roughly, the instructions that one element takes, without its loads."""
    total = 0
    for each in walk(roots):
        if each.kind == APPLY:
            is_function = each.name.startswith("math.") and each.name not in _QUICK_MATH
            total += 20 if is_function or "div" in each.name or "rem" in each.name else 1
    return total
