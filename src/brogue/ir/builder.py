"""The builder, and the `with` statements inside which ops insert themselves.

A `Builder` is a place in a block and a location. Each `with` pushes a frame on a stack that belongs to the thread or
task, and an op's constructor hands the new op to the builder of the top frame. brogue's own jobs, such as parsing or
running a pass, push a frame that takes no ops, so that what they make does not end up in their caller's block.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from typing import Final, Generic, TypeVar, final

from mypy_extensions import mypyc_attr

from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import (
    ERASED,
    Block,
    Operation,
    Region,
    Value,
    destroy_op,
    enter_part,
    leave_part,
    nested_ops,
    new_op,
    op_error,
    set_regions,
)
from brogue.ir.locations import UNKNOWN_LOCATION, Location
from brogue.support.collector import PausedCollector
from brogue.support.diagnostics import Error
from brogue.support.limits import RoomToRecurse
from brogue.support.python_source import calling_place

T = TypeVar("T")
OpT = TypeVar("OpT", bound=Operation)


@mypyc_attr(allow_interpreted_subclasses=True)
class Builder:
    """Inserts ops at a point: at first before `at`, or at its end if it is a block.

    An op that has no location gets that of `at`, or the one given to `set_location`. Within `with builder:`, the
    constructors of ops insert what they make.
    """

    def __init__(self, at: Operation | Block | None = None) -> None:
        self._block: Block | None = None
        self._before: Operation | None = None
        self._where: object = UNKNOWN_LOCATION
        self._offset = 0
        self.follows_python = False  # whether an op's location is the line of Python that makes it
        self.dialect = "arith"  # what operators make, and numbers where an op's own dialect has no constant for them
        self.constants_block: Block | None = None  # if set, each constant is made once, at the start of this block
        self._constants: dict[tuple[Block, object], Value] = {}
        if isinstance(at, Operation):
            self.focus(at)
        elif at is not None:
            self.point_at_end(at)

    def on_inserted(self, op: Operation) -> None:
        """Called after an op is inserted or moved."""

    def on_erasing(self, op: Operation) -> None:
        """Called before an op is erased; those inside it come first."""

    @property
    def block(self) -> Block | None:
        """The block that new ops go into."""
        return self._block if self._before is None else self._before._parent

    def set_location(self, location: Location) -> None:
        self._where = location

    def focus(self, op: Operation) -> None:
        """Insert before `op`, and with its location."""
        self._block, self._before, self._where, self._offset = op._parent, op, op._where, op._offset

    def point_before(self, op: Operation) -> _Restore:
        """Insert before `op` from now on, or until a `with` statement ends; likewise the other `point_` methods."""
        return self._point(op.parent_block, op)

    def point_after(self, op: Operation) -> _Restore:
        return self._point(op.parent_block, op._next)

    def point_at_start(self, block: Block) -> _Restore:
        return self._point(block, block._first)

    def point_at_end(self, block: Block) -> _Restore:
        return self._point(block, None)

    def _point(self, block: Block | None, before: Operation | None) -> _Restore:
        restore = _Restore(self)
        self._block, self._before = block, before
        return restore

    def insert(self, op: OpT) -> OpT:
        """Insert an op, after any ops that define its operands and are in no block yet."""
        if has_loose_operand(op):
            self._adopt([use.value for use in op._uses])
        self._place(op)
        return op

    def _adopt(self, values: list[Value]) -> None:
        pending = [value._op for value in values if value._op is not None and value._op._parent is None]
        if not pending:
            return
        pending.reverse()
        opened: set[Operation] = set()
        while pending:
            op = pending[-1]
            if op._parent is not None:
                pending.pop()
            elif op in opened:
                self._place(pending.pop())
            else:
                opened.add(op)
                sources = [use.value._op for use in op._uses]
                pending += [each for each in sources if each is not None and each not in opened][::-1]

    def _link(self, op: Operation) -> None:
        block = self.block
        if block is None:
            raise op_error(op, "cannot be inserted: the builder points into no block")
        block.insert(op, self._before)

    def _place(self, op: Operation) -> None:
        self._link(op)
        if op._parts.regions:
            for each in nested_ops(op, True):
                self._welcome(each)
        else:
            self._welcome(op)

    def _welcome(self, op: Operation) -> None:
        if op._where is UNKNOWN_LOCATION:
            op._where, op._offset = self._where, self._offset
        self.on_inserted(op)

    def discard(self, op: Operation) -> None:
        """Erase an op whose users, if it has any, are about to be erased too."""
        if op._parts.regions:
            for each in reversed(nested_ops(op, False)):
                self._discard_one(each)
        else:
            self._discard_one(op)

    def _discard_one(self, op: Operation) -> None:
        if self._before is op:
            self._block, self._before = op._parent, op._next
        self.on_erasing(op)
        destroy_op(op)

    def add(self, op: Operation) -> None:
        """Insert an op that a constructor has just made."""
        if self.follows_python:
            self._where, self._offset = calling_place()
        self.insert(op)

    def shared(self, key: object, make: Callable[[], Operation]) -> Value:
        """The result of the op that `make()` gives. With a `constants_block`, that is done once for each `key`."""
        block = self.constants_block
        if block is None:
            return self._made(make).result
        known = self._constants.get((block, key))
        if known is None or known.index == ERASED:
            with self.point_at_start(block):
                known = self._constants[block, key] = self._made(make).result
        return known

    def _made(self, make: Callable[[], Operation]) -> Operation:
        op = make()
        return self.insert(op) if op._parent is None else op

    def __enter__(self) -> None:
        _push(self, True)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _pop()


def has_loose_operand(op: Operation) -> bool:
    """Whether an op that is in no block defines one."""
    for use in op._uses:
        source = use.value._op
        if source is not None and source._parent is None:
            return True
    return False


@final
class _Restore:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.block = builder._block
        self.before = builder._before

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self.builder._block, self.builder._before = self.block, self.before


@final
class _Frame:
    def __init__(self, builder: Builder | None, takes_ops: bool, outer: _Frame | None) -> None:
        self.builder = builder
        self.takes_ops = takes_ops
        self.outer = outer
        self.restore: _Restore | None = None
        self.block: Block | None = None  # the one that `with block:` entered
        self.terminator: Operation | None = None  # the one that it had then


_top: Final[ContextVar[_Frame | None]] = ContextVar("building", default=None)


def _push(builder: Builder | None, takes_ops: bool) -> _Frame:
    frame = _Frame(builder, takes_ops, _top.get())
    _top.set(frame)
    return frame


def _pop() -> None:
    frame = _top.get()
    assert frame is not None
    _top.set(frame.outer)
    frame.builder = None  # a task that was started inside the `with` still has the frame
    if frame.restore is not None:
        frame.restore.__exit__(None, None, None)


def active_builder() -> Builder | None:
    """The builder that takes new ops here, if there is one."""
    frame = _top.get()
    return frame.builder if frame is not None and frame.takes_ops else None


def enclosing_op() -> Operation | None:
    """The op into whose region new ops go here, if there is one."""
    builder = active_builder()
    if builder is None:
        return None
    block = builder.block
    return None if block is None else block.parent_op


def _builder_at_hand() -> Builder:
    """That of the enclosing `with`, or of the driver whose rule is running; else a new one."""
    frame = _top.get()
    if frame is not None and frame.builder is not None:
        return frame.builder
    builder = Builder()
    builder.follows_python = True
    return builder


@final
class Job:
    """Within `with`, brogue does work of its own: constructors insert nothing, recursion has room, and the collector
    waits. A driver gives its rewriter, which a rule's `with` statements then use."""

    def __init__(self, rewriter: Builder | None = None) -> None:
        self._rewriter = rewriter
        self._collector = PausedCollector()
        self._room = RoomToRecurse()

    def __enter__(self) -> None:
        self._collector.__enter__()
        self._room.__enter__()
        _push(self._rewriter, False)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _pop()
        self._room.__exit__(kind, error, traceback)
        self._collector.__exit__(kind, error, traceback)


@final
class Place(Generic[T]):
    """Within `with`, new ops go before an op, or to the end of a block."""

    def __init__(self, builder: Builder, block: Block | None, before: Operation | None, given: T) -> None:
        self._builder = builder
        self._block = block
        self._before = before
        self._given = given

    def __enter__(self) -> T:
        _push(self._builder, True).restore = self._builder._point(self._block, self._before)
        return self._given

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        _pop()


def building() -> Place[Operation]:
    """`with building() as module:` makes a module, and puts in it the ops that are made inside the `with`."""
    builder = Builder()
    builder.follows_python = True
    source, offset = calling_place()
    module = new_op(DEFAULT_CONTEXT.require_op("builtin.module"), source, offset)
    set_regions(module, [Region([Block()])])
    return Place(builder, module._parts.regions[0].entry, None, module)


def building_before(op: Operation) -> Place[None]:
    """Within `with`, new ops go before `op`."""
    return Place(_builder_at_hand(), _block_around(op), op, None)


def building_after(op: Operation) -> Place[None]:
    """Within `with`, new ops go after `op`, in the order in which they are made."""
    return Place(_builder_at_hand(), _block_around(op), op._next, None)


def building_at_start(block: Block) -> Place[None]:
    """Within `with`, new ops go before those that `block` has."""
    return Place(_builder_at_hand(), block, block._first, None)


def _block_around(op: Operation) -> Block:
    block = op.parent_block
    if block is None:
        raise op_error(op, "is in no block, so nothing can be built beside it")
    return block


@final
class Located:
    def __init__(self, location: Location) -> None:
        builder = active_builder()
        if builder is None:
            raise Error("`located` works only where ops insert themselves, such as inside `with building():`")
        self._builder = builder
        self._location = location
        self._saved = (builder._where, builder._offset, builder.follows_python)

    def __enter__(self) -> None:
        self._builder._where, self._builder.follows_python = self._location, False

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        builder = self._builder
        builder._where, builder._offset, builder.follows_python = self._saved


def located(location: Location) -> Located:
    """Within `with`, new ops have this location, and not their line of Python. A front end gives its own source so."""
    return Located(location)


@final
class SharedConstants:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._builder: Builder | None = None
        self._outer: Block | None = None

    def __enter__(self) -> None:
        builder = self._builder = _builder_at_hand()
        self._outer, builder.constants_block = builder.constants_block, self._block
        _push(builder, active_builder() is builder)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        assert self._builder is not None
        _pop()
        self._builder.constants_block = self._outer


def sharing_constants(block: Block) -> SharedConstants:
    """Within `with`, a number becomes a constant only once, at the start of `block`, which must dominate all uses."""
    return SharedConstants(block)


def _enter(part: Operation | Region | Block) -> tuple[Value, ...]:
    if isinstance(part, Operation):
        if not part.regions:
            raise op_error(part, "has no region to build in")
        part = part._parts.regions[0]
    block = _entry_of(part) if isinstance(part, Region) else part
    builder = _builder_at_hand()
    frame = _push(builder, True)
    frame.block = block
    frame.terminator = block._last if _is_terminator(block._last) else None
    frame.restore = builder._point(block, frame.terminator)
    return block.arguments


def _entry_of(region: Region) -> Block:
    if region._first is not None:
        return region._first
    owner = region._parent
    hook = None if owner is None else owner._spec.hook("region_argument_types")
    return region.add_block(() if owner is None or hook is None else hook(owner, owner._parts.regions.index(region)))


def _leave(has_succeeded: bool) -> None:
    frame = _top.get()
    assert frame is not None and frame.builder is not None and frame.block is not None
    try:
        if has_succeeded:
            _settle_terminator(frame.builder, frame.block, frame.terminator)
    finally:
        _pop()


def _settle_terminator(builder: Builder, block: Block, old: Operation | None) -> None:
    if old is not None and old._parent is block and _is_terminator(old._previous):
        builder.discard(old)
    owner = block.parent_op
    implicit = None if owner is None else owner._spec.trait_by_name.get("SingleBlockImplicitTerminator")
    if owner is not None and implicit is not None and not _is_terminator(block._last):
        name = implicit.parameters[0]
        own = None if owner._spec.dialect is None else owner._spec.dialect.op(name)
        builder.point_at_end(block)
        builder.insert(
            new_op(DEFAULT_CONTEXT.require_op(name) if own is None else own.SPEC, owner._where, owner._offset)
        )


def _is_terminator(op: Operation | None) -> bool:
    return op is not None and op._spec.is_terminator


enter_part.call = _enter
leave_part.call = _leave
