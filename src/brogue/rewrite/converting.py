"""What a conversion rule is given: the converted operands, and a rewriter that knows what stands for each value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, final

from mypy_extensions import mypyc_attr

from brogue.ir.core import (
    ERASED,
    Block,
    Operation,
    Region,
    Use,
    Value,
    add_argument_for,
    comes_before,
    destroy_op,
    link_op,
    only_result,
    op_error,
    result_at,
    results_of,
    unlink_op,
)
from brogue.ir.fields import operand_span
from brogue.ir.spec import OPTIONAL, SINGLE, Field
from brogue.ir.term import Type
from brogue.rewrite.casts import make_cast
from brogue.rewrite.legality import TypeConverter
from brogue.rewrite.rewriter import Rewriter
from brogue.rewrite.tracing import note_heir, trails
from brogue.support.diagnostics import Error

Group = tuple[Value, ...]


@final
class Operands:
    """An op's operands, converted. They are read by position, or by the name of a field as on the op.

    Where a type becomes several or none, use `groups`, `group(name)` or `flat`; a variadic field is flat too.
    """

    def __init__(self, op: Operation, groups: list[Group]) -> None:
        self._op = op
        self.groups = groups

    @property
    def flat(self) -> list[Value]:
        return [value for group in self.groups for value in group]

    def group(self, name: str) -> Group:
        """All the values that stand for one field."""
        start, end = operand_span(self._op, self._field(name))
        return tuple([value for group in self.groups[start:end] for value in group])

    def _field(self, name: str) -> Field:
        in_ir = getattr(type(self._op), "_keywords", {}).get(name, name)
        for field in self._op._spec.operands:
            if field.name == in_ir:
                return field
        raise AttributeError(f"'{self._op._spec.name}' has no operand named '{name}'")

    def _only(self, group: Group, which: str) -> Value:
        if len(group) != 1:
            raise op_error(self._op, f"operand {which} converts to {len(group)} values, but the rule asks for one")
        return group[0]

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index] if isinstance(index, slice) else self._only(self.groups[index], f"#{index}")

    def __iter__(self) -> Iterator[Value]:
        return iter([self._only(group, f"#{index}") for index, group in enumerate(self.groups)])

    def __getattr__(self, name: str) -> Any:
        arity, group = self._field(name).arity, self.group(name)
        if arity == OPTIONAL and not group:
            return None
        return self._only(group, f"'{name}'") if arity in (SINGLE, OPTIONAL) else group


@mypyc_attr(allow_interpreted_subclasses=True)
class ConversionRewriter(Rewriter):
    """Here a value may be replaced with one of another type, or with several; its users go on seeing the old type.

    `state` is the `Lowering` of the run.
    """

    def __init__(self, types: TypeConverter) -> None:
        super().__init__()
        self.types = types
        self.state: Any = None
        self._lowered: dict[Value, Any] = {}  # what stands for a value; for an erased one, its heir of one type
        self._stand_ins: dict[Operation, None] = {}  # replaced ops, whose results keep the old types until the end
        self._casts: dict[Operation, None] = {}  # in the order made
        self._orphans: dict[Operation, str] = {}  # casts from nothing, for the results of erased ops
        self._converted: dict[Value, Operation] = {}
        self._labels: dict[Operation, list[Block]] = {}  # see `continue_in`
        self._reasons: list[str] = []  # why rules declined the current op

    def decline(self, reason: str) -> Any:
        """What a rule returns if it does not apply. If no other rule does, and the op is illegal, `reason` is shown."""
        self._reasons.append(reason)
        return NotImplemented

    def converted(self, value: Value) -> Group:
        """The values that stand for `value`, of the types that its type becomes."""
        found = self._lowered.get(value)
        given = self._values_of(found) if isinstance(found, (Value, tuple)) else (value,)
        wanted = self.types.try_convert(value._type)
        if wanted is None:
            raise Error(f"the type '{value._type}' cannot be converted")
        if tuple([each._type for each in given]) == wanted:
            return given
        if wanted == (value._type,):
            return (value,) if self.types._rules else given
        if not wanted:
            return ()
        cast, source = self._converted.get(value), value._op
        # A terminator's result has no one place for a cast that serves all its users.
        if cast is None or cast._erased or (source is not None and source._spec.is_terminator):
            cast = self._converted[value] = self._put_after(make_cast((value,), wanted), (value,))
            self._casts[cast] = None
        return tuple(results_of(cast))

    def _values_of(self, found: Any) -> Group:
        return tuple([self._heir(each) for each in ((found,) if isinstance(found, Value) else found)])

    def _heir(self, value: Value) -> Value:
        """The value itself, or the one that took its place when it was erased."""
        while value.index == ERASED and value in self._lowered:
            value = self._lowered[value]
        return value

    def _put_here(self, cast: Operation) -> Operation:
        cast._where, cast._offset = self._where, self._offset
        self._link(cast)
        return cast

    def _put_after(self, cast: Operation, values: Sequence[Value]) -> Operation:
        """Insert a cast just after `values` are defined, so that it serves all their users."""
        block = values[0].parent_block if values else None
        last: Operation | None = None
        for value in values:
            if block is None or value.parent_block is not block:
                block = None
            elif value._op is not None and (last is None or comes_before(last, value._op, block)):
                last = value._op
        if block is None or (last is not None and last._spec.is_terminator):
            return self._put_here(cast)
        cast._where, cast._offset = self._where, self._offset
        link_op(block, cast, block._first if last is None else last._next)
        return cast

    def _stand_in(self, cast: Operation, lowered: Any) -> Value:
        self._stand_ins[cast] = None
        self._lowered[result_at(cast, 0)] = lowered
        return result_at(cast, 0)

    def stand_in(self, type: Type, lowered: Any) -> Value:
        """A value of the old `type`, defined here, for which `lowered` stands. Give it to ops that are still to be
        converted, such as the users of a block argument whose type was changed."""
        return self._stand_in(self._put_here(make_cast((), [type])), lowered)

    def replace_value(self, old: Value, new: Value | Sequence[Value]) -> None:
        """Let `new` stand for `old` from now on."""
        values = [new] if isinstance(new, Value) else list(new)
        self._adopt(values)
        if len(values) == 1 and values[0]._type is old._type:
            heir = values[0]
        else:
            cast = self._put_after(make_cast((), [old._type]), values)
            heir = self._stand_in(cast, values[0] if len(values) == 1 else tuple(values))
        if heir is not old:
            old.replace_uses_with(heir)
            self._lowered[old] = heir
            if trails:
                note_heir(old, values)

    def replace_uses(self, old: Value, new: Value, only: Callable[[Use], bool] | None = None) -> None:
        super().replace_uses(old, new, only)
        if only is None and new is not old and old not in self._lowered:
            self._lowered[old] = new

    def continue_in(self, block: Block, after: Sequence[Block] = ()) -> None:
        """Start the new, empty `block` here, as a label does in assembly: it gets the ops that are made from now on,
        and those that follow them. Make a terminator first. The blocks `after` go between the two parts.

        The ops move when the conversion ends, so this takes constant time where `split_block` takes linear time.
        """
        label = self._put_here(make_cast((), ()))
        self._labels[label] = [*after, block]
        assert label._parent is not None
        region, following = label._parent._parent, label._parent._next
        if region is None:
            raise Error("a block that is in no region cannot be continued in another")
        for each in self._labels[label]:
            region.insert(each, following)

    def _split_at_labels(self) -> None:
        for start in dict.fromkeys([label._parent for label in self._labels if not label._erased]):
            assert start is not None and start._parent is not None
            region, block = start._parent, start
            for op in start.ops:
                following = self._labels.get(op)
                if following is not None:
                    destroy_op(op)
                    for each in following:
                        block = region.insert(each, block._next)
                elif block is not start:
                    unlink_op(op)
                    link_op(block, op, None)
        self._labels = {}

    def replace(self, op: Operation, replacement: Operation | Value | Sequence[Any]) -> None:
        """`replacement` has a value or a sequence of values for each result, or is a flat list of them all."""
        given = self._replacing(replacement)
        entries = [only_result(each) if isinstance(each, Operation) else each for each in given]
        if len(entries) != len(op.results):
            entries = self._grouped(op, entries)
        self._adopt([value for entry in entries for value in ([entry] if isinstance(entry, Value) else entry)])
        with self.point_before(op):
            for result in results_of(op):
                self.replace_value(result, entries[result.index])
        self.discard(op)

    def _grouped(self, op: Operation, flat: list[Any]) -> list[Any]:
        if op._result is not None:
            return [flat]
        groups = []
        start = 0
        for result in results_of(op):
            end = start + len(self.types.convert_all([result._type]))
            groups.append(flat[start:end])
            start = end
        if start != len(flat):
            raise op_error(op, f"has results that convert to {start} values, but is replaced with {len(flat)}")
        return groups

    def erase(self, op: Operation) -> None:
        """Erase an op. Its users must be erased or converted before the conversion ends."""
        with self.point_before(op):
            for result in op.results:
                if result._first_use is not None:
                    cast = self._put_here(make_cast((), [result._type]))
                    self._casts[cast] = None
                    self._orphans[cast] = op._spec.name
                    result.replace_uses_with(result_at(cast, 0))
        self.discard(op)

    def inline_block(self, source: Block, at: Operation | Block, arguments: Sequence[Value] = ()) -> None:
        if len(arguments) == len(source._arguments):
            for argument in source._arguments:
                self.replace_value(argument, arguments[argument.index])
        super().inline_block(source, at, arguments)

    def convert_block(self, block: Block, types: Sequence[Sequence[Type]] | None = None) -> None:
        """Change a block's arguments in place: each to the types given for it, or to what its type becomes."""
        old = block._arguments
        groups = [self.types.convert_all([each._type]) for each in old] if types is None else types
        if len(groups) != len(old):
            raise Error(f"the block has {len(old)} arguments, but types are given for {len(groups)}")
        block._arguments = []
        for argument, group in zip(old, groups):  # noqa: B905
            if list(group) == [argument._type]:
                argument.index = len(block._arguments)
                block._arguments.append(argument)
                continue
            with self.point_at_start(block):
                self.replace_value(argument, [add_argument_for(block, type, argument) for type in group])
            argument.index = ERASED

    def convert_region(self, region: Region) -> None:
        """Convert the arguments of all its blocks."""
        for block in region.blocks:
            self.convert_block(block)
