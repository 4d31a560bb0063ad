"""Builds and changes IR, keeping locations and use lists right, and telling a driver what changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from mypy_extensions import mypyc_attr

from brogue.ir.builder import Builder, has_loose_operand
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Use,
    Value,
    _check_op,
    location_of,
    op_error,
    result_at,
    result_count,
    results_of,
)
from brogue.ir.term import Attribute, Type
from brogue.rewrite.behaviour import fold
from brogue.rewrite.tracing import note_heir, trails
from brogue.support.diagnostics import Error


@mypyc_attr(allow_interpreted_subclasses=True)
class Rewriter(Builder):
    """A builder that also replaces, moves and erases. In a rule, it points before the rule's op, and has its location.

    Make ops inside `with rewriter:`, or pass them to `insert`.
    """

    def on_modified(self, op: Operation) -> None:
        """Called after an op is changed in place."""

    def clone(self, op: Operation, mapping: dict[Any, Any] | None = None) -> Any:
        """Insert a copy. See `Operation.clone`."""
        return self.insert(op.clone(mapping))

    def insert_folded(self, op: Operation) -> list[Value]:
        """Insert an op and fold it; returns its results, or what stands for them."""
        self.insert(op)
        values = None if op._spec.is_constant else self.materialize(op, fold(op))
        if not values:
            return list(results_of(op))
        self.erase(op)
        return values

    def materialize(self, op: Operation, folded: list[Attribute | Value] | None) -> list[Value] | None:
        """Values for what `op` folded to, with constants inserted before it; None if its dialect cannot make one."""
        if folded is None:
            return None
        values: list[Value] = []
        is_placed = True
        for index, entry in enumerate(folded):
            if isinstance(entry, Value):
                is_placed = is_placed and (entry._op is None or entry._op._parent is not None)
                values.append(entry)
                continue
            constant = make_constant(op, entry, result_at(op, index)._type)
            if constant is None:
                return None
            is_placed = False
            values.append(result_at(constant, 0))
        if not is_placed:
            with self.point_before(op):
                self._adopt(values)
        return values

    def modified(self, op: Operation) -> None:
        """Say that `op` was changed directly, through its fields or attributes."""
        if has_loose_operand(op):
            self._adopt([use.value for use in op._uses])
        self.on_modified(op)

    def set_operand(self, op: Operation, index: int, value: Value) -> None:
        op.set_operand(index, value)
        self.modified(op)

    def replace_uses(self, old: Value, new: Value, only: Callable[[Use], bool] | None = None) -> None:
        """Make every use of `old`, or those that `only` accepts, a use of `new`."""
        if old is new:
            return
        if trails and only is None:
            note_heir(old, new)
        uses = old.uses
        if new._op is not None and new._op._parent is None:
            self._adopt([new])
        for use in uses:
            if only is None or only(use):
                use.set(new)
                self.on_modified(use.op)

    def replace(self, op: Operation, replacement: Operation | Value | Sequence[Value]) -> None:
        """Give the uses of `op`'s results to other values, or to another op's results, and erase it."""
        _check_op(op)
        if isinstance(replacement, Value) and op._result is not None:
            if replacement._op is not None and replacement._op._parent is None:
                self._adopt([replacement])
            self.replace_uses(op._result, replacement)
            self.erase(op)
            return
        values: list[Value] = self._replacing(replacement)
        if len(values) != result_count(op):
            raise op_error(op, f"has {result_count(op)} results, but is replaced with {len(values)} values")
        self._adopt(values)
        for result in results_of(op):
            self.replace_uses(result, values[result.index])
        self.erase(op)

    def _replacing(self, replacement: Any) -> list[Any]:
        if not isinstance(replacement, Operation):
            return [replacement] if isinstance(replacement, Value) else list(replacement)
        if replacement._parent is None:
            self.insert(replacement)
        return list(results_of(replacement))

    def erase(self, op: Operation) -> None:
        """Erase an op whose results are not used."""
        _check_op(op)
        if op._result is None or op._result._first_use is not None:
            for result in results_of(op):
                for use in result.uses:
                    if not op.is_ancestor_of(use.op):
                        message = f"cannot be erased: result #{result.index} is used by '{use.op._spec.name}'"
                        raise op_error(op, message)
        self.discard(op)

    def move_before(self, op: Operation, anchor: Operation) -> None:
        if self._before is op:
            self._block, self._before = op._parent, op._next
        op.move_before(anchor)
        self.on_inserted(op)

    def erase_block(self, block: Block) -> None:
        for op in block.ops[::-1]:
            self.discard(op)
        block.erase()

    def inline_block(self, source: Block, at: Operation | Block, arguments: Sequence[Value] = ()) -> None:
        """Move the ops of `source` before an op, or to the end of a block, and erase it.

        `arguments` take the places of its arguments.
        """
        if len(arguments) != len(source._arguments):
            raise Error(f"the block has {len(source._arguments)} arguments, but {len(arguments)} values are given")
        block, before = (at._parent, at) if isinstance(at, Operation) else (at, None)
        if block is None:
            raise Error("a block cannot be inlined before an op that is in no block")
        if block is source:
            raise Error("a block cannot be inlined into itself")
        for argument in source._arguments:
            self.replace_uses(argument, arguments[argument.index])
        for op in source.ops:
            block.insert(op, before)
            self.on_inserted(op)
        if self._block is source and self._before is None:
            self._block, self._before = block, before
        source.erase()

    def inline_region(self, source: Region, target: Region, before: Block | None = None) -> None:
        """Move the blocks of `source` before a block of `target`, or to its end."""
        target.take_blocks(source, before)

    def split_block(self, block: Block, before: Operation | None) -> Block:
        """Move `before` and what follows it to a new block, placed after `block`."""
        rest = block.split_before(before)
        for op in rest.ops[::-1]:
            self.on_inserted(op)
        return rest

    def add_block(self, region: Region, types: Sequence[Type] = (), before: Block | None = None) -> Block:
        """A new block with arguments of these types; ops are then inserted at its end."""
        block = region.insert(Block(), before)
        owner = region._parent
        for type in types:
            block.add_argument(type, None if owner is None else location_of(owner))
        self.point_at_end(block)
        return block


def make_constant(op: Operation, attribute: Attribute, type: Type) -> Operation | None:
    """A constant op, in no block, as the dialect of `op` makes them, and with its location."""
    dialect = op._spec.dialect
    constant: Operation | None = None
    if dialect is not None and dialect.make_constant is not None:
        constant = dialect.make_constant(attribute, type)
    if constant is not None:
        constant._where, constant._offset = op._where, op._offset
    return constant
