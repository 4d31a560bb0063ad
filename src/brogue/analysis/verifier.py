"""The walk that checks an op and all inside it, finding faults in the order that MLIR does."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Final, final

from brogue.analysis.dominance import Dominance
from brogue.analysis.invariants import checks_of
from brogue.ir.context import DEFAULT_CONTEXT, Context
from brogue.ir.core import (
    ERASED,
    Block,
    Operation,
    Region,
    Value,
    comes_before,
    home_of,
    op_error,
    parent_of,
    position_of,
    render_op_in_message,
)
from brogue.support.collector import PausedCollector
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse, is_too_deep, nesting_message
from brogue.support.scoped import Scoped

_verifying: Final[ContextVar[Context | None]] = ContextVar("verifying", default=None)


def verify(op: Operation, context: Context | None = None) -> None:
    """Raise an Error if `op` or anything inside it is invalid. `context` judges attributes of other dialects."""
    context = current_context() if context is None else context
    with Scoped(_verifying, context), PausedCollector(), RoomToRecurse():
        _Verifier(context, None).tree(op, 0)


def verify_changes(op: Operation, context: Context, changed: set[Operation]) -> None:
    """`verify`, for an `op` that was valid. Of the isolated ops directly in it, only those given have changed since.

    The others are passed over, since a check may not look into another isolated op. All uses of symbols are checked.
    """
    with Scoped(_verifying, context), PausedCollector(), RoomToRecurse():
        _Verifier(context, changed).tree(op, 0)


def find_faults(op: Operation, context: Context, faults: list[Error]) -> None:
    """`verify`, going on after an invalid op. The checks that need sound regions are left out for the ops around it."""
    with Scoped(_verifying, context), PausedCollector(), RoomToRecurse():
        verifier = _Verifier(context, None)
        verifier.faults = faults
        try:
            verifier.tree(op, 0)
        except Error as error:
            faults.append(error)


def is_verifying() -> bool:
    return _verifying.get() is not None


def current_context() -> Context:
    """The context of this thread's verification, for hooks that consult other dialects."""
    return _verifying.get() or DEFAULT_CONTEXT


@final
class _Verifier:
    def __init__(self, context: Context, changed: set[Operation] | None) -> None:
        self.context = context
        self.changed = changed
        self.faults: list[Error] | None = None  # if set, it is given the errors of ops, which are then not raised

    def tree(self, op: Operation, depth: int) -> None:
        self.op(op, depth)
        if op._parts.regions:
            _check_dominance(op)

    def op(self, op: Operation, depth: int) -> None:
        try:
            if op._parts.attributes.entries:
                self.attributes(op)
            if not op._spec.registered:
                self.regions(op, depth)
                self.unregistered(op)
                return
            checks = checks_of(op._spec)
            checks.run(op)
            if op._parts.regions and not self.has_sound_regions(op, depth):
                return
            for check in checks.after_regions:
                check(op)
        except Error as error:
            first = error.diagnostics[0]
            if first.position is None and first.subject is None:
                first.subject = op
                error.at(position_of(op))
            if self.faults is None:
                raise
            self.faults.append(error)

    def has_sound_regions(self, op: Operation, depth: int) -> bool:
        faults = self.faults
        count = 0 if faults is None else len(faults)
        self.regions(op, depth)
        return faults is None or len(faults) == count

    def attributes(self, op: Operation) -> None:
        for name, value in op._parts.attributes.entries.items():
            if "." in name:
                dialect = self.context.dialect(name.partition(".")[0])
                if dialect is not None and dialect.verify_attribute is not None:
                    dialect.verify_attribute(op, name, value)

    def unregistered(self, op: Operation) -> None:
        dialect = self.context.dialect(op._spec.dialect_name) if "." in op._spec.name else None
        if dialect is not None and not dialect.allow_unknown_ops:
            message = f"unregistered operation '{op._spec.name}' found in dialect ('{dialect.name}')"
            raise op_error(op, f"{message} that does not allow unknown operations", False)

    def regions(self, op: Operation, depth: int) -> None:
        if is_too_deep(depth):
            raise op_error(op, nesting_message(), False)
        for index, region in enumerate(op._parts.regions):
            if region._count > 1 and "HasOnlyGraphRegion" in op._spec.trait_by_name:
                raise op_error(op, f"expects graph region #{index} to have 0 or 1 blocks")
            if region._first is not None and region._first._edges:
                raise op_error(op, "entry block of region may not have predecessors", False)
        isolated: list[Operation] = []
        for region in op._parts.regions:
            for block in region.blocks:
                self.block(block, op, isolated, depth + 1)
        # Isolated ops stand alone, so each reports its own first fault.
        failure: Error | None = None
        for inner in isolated:
            if depth == 0 and self.changed is not None and inner not in self.changed:
                continue
            try:
                self.tree(inner, depth + 1)
            except Error as error:
                failure = error if failure is None else failure.followed_by(error)
        if failure is not None:
            raise failure

    def block(self, block: Block, owner: Operation, isolated: list[Operation], depth: int) -> None:
        last = block._last
        if last is None:
            if _needs_terminator(block, owner):
                raise op_error(owner, "empty block: expect at least a terminator", False)
            return
        op = block._first
        while op is not None and op is not last:
            if op._parts.successors:
                raise op_error(op, "operation with block successors must terminate its parent block", False)
            op = op._next
        op = block._first
        while op is not None:
            for use in op._uses:
                if use.value.index == ERASED:
                    raise op_error(op, f"operand #{use.index} has been erased")
            if op._spec.is_isolated and op._parts.regions:
                isolated.append(op)
            else:
                self.op(op, depth)
            op = op._next
        for successor in last._parts.successors:
            if successor._parent is not block._parent:
                if last._spec.registered:
                    raise op_error(last, "reference to block defined in another region", False)
                raise op_error(last, "branching to block of a different region")
        if last._spec.registered and not last._spec.is_terminator and _needs_terminator(block, owner):
            raise op_error(last, f"block with no terminator, has {render_op_in_message.call(last)}", False)


def _needs_terminator(block: Block, owner: Operation) -> bool:
    if block._previous is not None or block._next is not None:
        return True
    return owner._spec.registered and "NoTerminator" not in owner._spec.trait_by_name


def _check_dominance(root: Operation) -> None:
    dominance = Dominance()
    around = _Surroundings()
    pending = [root]
    while pending:
        owner = pending.pop()
        around.enter(owner)
        for region in owner._parts.regions:
            for block in region.blocks:
                reachable = dominance.is_reachable(block)
                op = block._first
                while op is not None:
                    if reachable:
                        for use in op._uses:
                            source = use.value._op
                            if source is not None and source._parent is block and comes_before(source, op, block):
                                continue
                            if not dominance.value_dominates(use.value, around.beside(use.value, op)):
                                raise _dominance_error(op, use.index, use.value)
                    if op._parts.regions and not op._spec.is_isolated:
                        pending.append(op)
                    op = op._next


@final
class _Surroundings:
    """The ops around the one that a depth-first walk is in. They spare each use a climb to its value's region."""

    def __init__(self) -> None:
        self.path: list[Operation] = []
        self.by_region: dict[Region | None, Operation] = {}

    def enter(self, op: Operation) -> None:
        parent = parent_of(op)
        while self.path and self.path[-1] is not parent:
            del self.by_region[self.path.pop().parent_region]
        self.path.append(op)
        self.by_region[op.parent_region] = op

    def beside(self, value: Value, user: Operation) -> Operation:
        """The op in the value's region that holds `user`; else `user`."""
        home = home_of(value)
        if home is None or home is user._parent or home._parent is None:
            return user
        return self.by_region.get(home._parent, user)


def _dominance_error(user: Operation, index: int, value: Value) -> Error:
    error = op_error(user, f"operand #{index} does not dominate this use", False)
    home = value.parent_block
    there, here = None if home is None else home._parent, user.parent_region
    if there is None or here is None or home is None:
        return error.note("operand is defined outside any region", value.location.position())
    if there is here:
        relation = "in the same region"
    elif there.is_ancestor_of(here):
        relation = "in a parent region"
    elif here.is_ancestor_of(there):
        relation = "in a child region"
    else:
        relation = "neither in a parent nor in a child region"
    if value._op is not None:
        relation = "in the same block" if home is user._parent else relation
        return error.note(f"operand defined here (op {relation})", position_of(value._op))
    owner = there._parent
    message = f"operand defined as a block argument (block #{there.blocks.index(home)} {relation})"
    return error.note(message, None if owner is None else position_of(owner))
