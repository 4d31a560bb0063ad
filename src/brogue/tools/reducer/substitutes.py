"""Finds a value to take the place of one that a step removes."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from brogue.ir.construction import create_op
from brogue.ir.context import Context
from brogue.ir.core import Operation, Value
from brogue.ir.numbers import number_attr
from brogue.ir.term import Type
from brogue.ir.types import FloatType, IndexType, IntegerType, RankedTensorType, VectorType
from brogue.support.diagnostics import Error

REACH = 200  # how many values are looked at, so that large blocks take linear time


def visible_values(op: Operation) -> Iterator[Value]:
    """Some values that `op` may use, nearest first."""
    at: Operation | None = op
    while at is not None and (block := at.parent_block) is not None:
        earlier = at.previous_op
        while earlier is not None:
            yield from earlier.results
            earlier = earlier.previous_op
        yield from block.arguments
        if not block.is_entry and block.parent_region is not None:
            yield from block.parent_region.arguments
        at = block.parent_op
        if at is not None and at.spec.is_isolated:
            return


def _is_numeric(type: Type) -> bool:
    if isinstance(type, RankedTensorType | VectorType):
        return type.has_static_shape and _is_numeric(type.element_type)
    return isinstance(type, IntegerType | IndexType | FloatType)


class Substitutes:
    def __init__(self, context: Context) -> None:
        self._context = context

    def find(self, type: Type, before: Operation, liked: Sequence[Value] = (), doomed: Collection[Value] = ()) -> Value:
        """One of `liked`, or another that is visible; or else a new one, made just `before` that op."""
        for value in [*liked, *islice(visible_values(before), REACH)]:
            if value.type is type and value not in doomed:
                return value
        return self.make(type, before)

    def make(self, type: Type, before: Operation) -> Value:
        """A constant if a dialect has one. A cast from nothing can have any type."""
        block = before.parent_block
        if block is None:
            raise Error("there is no place for a new value")
        made = None
        for name in (before.spec.dialect_name, "arith") if _is_numeric(type) else ():
            dialect = self._context.dialect(name)
            if made is None and dialect is not None and dialect.make_constant is not None:
                made = dialect.make_constant(number_attr(1, type), type)
        if made is None:
            made = create_op(self._context.require_op("builtin.unrealized_conversion_cast"), (), [type])
        return block.insert(made, before).result

    def retire(self, doomed: Sequence[Value]) -> None:
        """Give each use of these values another value."""
        avoided = set(doomed)
        for value in doomed:
            for use in value.uses[::-1]:
                use.set(self.find(value.type, use.op, doomed=avoided))
