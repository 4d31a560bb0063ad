"""The graph of the IR: values and their uses, ops, blocks and regions.

Ops in a block, blocks in a region and uses of a value are linked lists, so that inserting, erasing and replacing
take constant time. The layout is kept small, since memory decides the speed: an op with one result and no regions
is itself, its value, its uses and one tuple. Only `ir`, `analysis`, `text`, `bytecode` and `rewrite` may touch the
fields with an underscore, which skip the check for erasure.
"""

from __future__ import annotations

from _thread import get_ident
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Final, SupportsFloat, TypeVar, final, overload

from mypy_extensions import mypyc_attr

from brogue.ir import T_co
from brogue.ir.attributes import EMPTY_DICTIONARY, DictionaryAttr
from brogue.ir.locations import UNKNOWN_LOCATION, FileLoc, Location
from brogue.ir.resources import external_resources_of
from brogue.ir.spec import OpSpec, Trait
from brogue.ir.term import Attribute, Type, Upcall
from brogue.support.diagnostics import Error, Position, emit
from brogue.support.hints import Generic
from brogue.support.limits import RoomToRecurse, is_too_deep, nesting_message
from brogue.support.source import Source

_ORDER_GAP: Final = 1 << 20
_FEW_OPERANDS: Final = 32
_STALE_USE: Final = "has been given other operands since this use was found"
ERASED: Final = -1  # the index of a value that has been erased

apply_operator: Final[Upcall[Callable[[str, object, object], Value]]] = Upcall()  # from `operands`
enter_part: Final[Upcall[Callable[[Operation | Region | Block], tuple[Value, ...]]]] = Upcall()  # from `builder`
leave_part: Final[Upcall[Callable[[bool], None]]] = Upcall()  # from `builder`
pickle_op: Final[Upcall[Callable[[Operation], tuple[object, ...]]]] = Upcall()  # from `pickling`
render_op: Final[Upcall[Callable[[Operation], str]]] = Upcall()  # from `text.printer`, as are the next two
render_op_in_message: Final[Upcall[Callable[[Operation], str]]] = Upcall()
render_html: Final[Upcall[Callable[[str], str]]] = Upcall()


def _location_at(where: object, offset: int) -> Location:
    if isinstance(where, Source):
        line, column = where.line_and_column(offset)
        return FileLoc(where.name, line, column)
    assert isinstance(where, Location)
    return where


@mypyc_attr(allow_interpreted_subclasses=True)
class Arithmetic:
    """Python's operators on a value, or on an op with one result. They make `arith` ops, as constructors would."""

    def __add__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("+", self, other)

    def __radd__(self, other: SupportsFloat) -> Value:
        return _operate("+", other, self)

    def __sub__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("-", self, other)

    def __rsub__(self, other: SupportsFloat) -> Value:
        return _operate("-", other, self)

    def __mul__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("*", self, other)

    def __rmul__(self, other: SupportsFloat) -> Value:
        return _operate("*", other, self)

    def __truediv__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("/", self, other)

    def __rtruediv__(self, other: SupportsFloat) -> Value:
        return _operate("/", other, self)

    def __floordiv__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("//", self, other)

    def __rfloordiv__(self, other: SupportsFloat) -> Value:
        return _operate("//", other, self)

    def __mod__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("%", self, other)

    def __rmod__(self, other: SupportsFloat) -> Value:
        return _operate("%", other, self)

    def __and__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("&", self, other)

    def __rand__(self, other: SupportsFloat) -> Value:
        return _operate("&", other, self)

    def __or__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("|", self, other)

    def __ror__(self, other: SupportsFloat) -> Value:
        return _operate("|", other, self)

    def __xor__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("^", self, other)

    def __rxor__(self, other: SupportsFloat) -> Value:
        return _operate("^", other, self)

    def __lshift__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate("<<", self, other)

    def __rlshift__(self, other: SupportsFloat) -> Value:
        return _operate("<<", other, self)

    def __rshift__(self, other: Arithmetic | SupportsFloat) -> Value:
        return _operate(">>", self, other)

    def __rrshift__(self, other: SupportsFloat) -> Value:
        return _operate(">>", other, self)

    def __neg__(self) -> Value:
        return _operate("negate", self, None)


def _operate(operator: str, lhs: object, rhs: object) -> Value:
    return apply_operator.call(operator, lhs, rhs)


@final
class Use:
    """One operand of one op."""

    def __init__(self, op: Operation, value: Value) -> None:
        self.op = op
        self.value = value
        self._previous: Use | None = None
        self._next: Use | None = value._first_use
        if self._next is not None:
            self._next._previous = self
        value._first_use = self

    @property
    def index(self) -> int:
        """Which operand it is."""
        _check_op(self.op)
        uses = self.op._uses
        if len(uses) > _FEW_OPERANDS:
            return _index_among_many(self, uses)
        for index, use in enumerate(uses):
            if use is self:
                return index
        raise op_error(self.op, _STALE_USE)

    def set(self, value: Value) -> None:
        """Make the operand another value."""
        _check_op(self.op)
        _check_value(value)
        self._unlink()
        self.value = value
        self._next = value._first_use
        if self._next is not None:
            self._next._previous = self
        value._first_use = self

    def __reduce__(self) -> tuple[object, ...]:
        raise _only_with_op("use")

    def _unlink(self) -> None:
        previous, following = self._previous, self._next
        if previous is not None:
            previous._next = following
        elif self.value._first_use is self:
            self.value._first_use = following
        if following is not None:
            following._previous = previous
        self._previous = self._next = None


@final
class Site:
    """What a block argument has and a result has not. `where` and `offset` are as in an op."""

    def __init__(self, block: Block, where: object, offset: int) -> None:
        self.block = block
        self.where = where
        self.offset = offset


@final
class Value(Arithmetic, Generic[T_co]):
    """The result of an op, or the argument of a block. In a `match`, `Value(op)` binds the defining op."""

    __match_args__: Final = ("op",)

    def __init__(self, type: T_co, op: Operation | None, site: Site | None, index: int) -> None:
        self._type: Type = type
        self._op = op
        self._site = site
        self.index = index
        self._first_use: Use | None = None

    @property
    def type(self) -> T_co:
        _check_value(self)
        return self._type  # type: ignore[return-value]

    def set_type(self, type: Type) -> None:
        _check_value(self)
        self._type = type

    @property
    def op(self) -> Operation | None:
        """The op that defines this value; None for a block argument."""
        _check_value(self)
        return self._op

    @property
    def parent_block(self) -> Block | None:
        """The block that has this argument, or that holds the defining op."""
        _check_value(self)
        return home_of(self)

    @property
    def location(self) -> Location:
        _check_value(self)
        if self._op is not None:
            return location_of(self._op)
        return UNKNOWN_LOCATION if self._site is None else _location_at(self._site.where, self._site.offset)

    def set_location(self, location: Location) -> None:
        """Give a block argument another location."""
        if self._site is not None:
            self._site.where = location

    @property
    def uses(self) -> list[Use]:
        """The uses, newest first."""
        _check_value(self)
        uses = []
        use = self._first_use
        while use is not None:
            uses.append(use)
            use = use._next
        return uses

    @property
    def users(self) -> list[Operation]:
        """The op of each use."""
        return [use.op for use in self.uses]

    @property
    def is_used(self) -> bool:
        _check_value(self)
        return self._first_use is not None

    @property
    def has_one_use(self) -> bool:
        _check_value(self)
        return self._first_use is not None and self._first_use._next is None

    def replace_uses_with(self, value: Value, only: Callable[[Use], bool] | None = None) -> None:
        """Make every use, or those that `only` accepts, a use of `value`."""
        if value is self:
            return
        if only is None:
            _check_value(self)
            while self._first_use is not None:
                self._first_use.set(value)
            return
        for use in self.uses:
            if only(use):
                use.set(value)

    def __reduce__(self) -> tuple[object, ...]:
        raise _only_with_op("value")

    def __repr__(self) -> str:
        if self.index == ERASED:
            return "<erased value>"
        owner = "argument" if self._op is None else f"result of '{self._op._spec.name}'"
        return f"<{owner} #{self.index} : {self._type}>"


NO_BLOCKS: Final[list[Block]] = []


@final
class Parts:
    """What most ops do not have. Those share one instance, so change it only through `own_parts`."""

    def __init__(self) -> None:
        self.results: tuple[Value, ...] = ()  # if there are several
        self.regions: tuple[Region, ...] = ()
        self.successors = NO_BLOCKS
        self.attributes = EMPTY_DICTIONARY
        self.operand_indices: dict[Use, int] | None = None  # made on demand, if there are many


NO_PARTS: Final = Parts()


@mypyc_attr(allow_interpreted_subclasses=True)
class Operation(Arithmetic):
    """An op of any kind. Declared ops are subclasses, with an accessor for each field."""

    _spec: OpSpec
    _uses: tuple[Use, ...]
    _result: Value | None  # if there is exactly one
    _parts: Parts
    _properties: tuple[Attribute | None, ...]  # in the spec's order; an unregistered op has one attribute or none
    _where: object  # a Location, or the Source in which `_offset` counts: most locations are never asked for
    _offset: int
    _parent: Block | None
    _previous: Operation | None
    _next: Operation | None
    _order: int
    _erased: bool

    @property
    def spec(self) -> OpSpec:
        return self._spec

    @property
    def name(self) -> str:
        return self._spec.name

    @property
    def is_erased(self) -> bool:
        return self._erased

    def has_trait(self, trait: Trait | str) -> bool:
        return (trait if isinstance(trait, str) else trait.name) in self._spec.trait_by_name

    @property
    def operands(self) -> tuple[Value, ...]:
        _check_op(self)
        if watchers:
            note_reading(self)
        return tuple(use.value for use in self._uses)

    @property
    def operand_types(self) -> tuple[Type, ...]:
        _check_op(self)
        return tuple(use.value._type for use in self._uses)

    def set_operand(self, index: int, value: Value) -> None:
        _check_op(self)
        self._uses[index].set(value)

    def set_operands(self, values: Sequence[Value]) -> None:
        """Replace all operands. To keep segment sizes right, assign to a field instead."""
        _check_op(self)
        set_operands(self, list(values))

    @property
    def results(self) -> tuple[Value, ...]:
        _check_op(self)
        return results_of(self)

    @property
    def result(self) -> Value:
        """The only result."""
        return only_result(self)

    @property
    def result_types(self) -> Sequence[Type]:
        _check_op(self)
        if self._result is not None:
            return (self._result._type,)
        return tuple(result._type for result in self._parts.results)

    @property
    def regions(self) -> Sequence[Region]:
        _check_op(self)
        return self._parts.regions

    @property
    def successors(self) -> tuple[Block, ...]:
        _check_op(self)
        return tuple(self._parts.successors)

    def set_successor(self, index: int, block: Block) -> None:
        _check_op(self)
        del self._parts.successors[index]._edges[self, index]
        self._parts.successors[index] = block
        block._edges[self, index] = None

    @property
    def properties(self) -> dict[str, Attribute]:
        """A copy of the attributes that the op's definition declares, of those that are present."""
        _check_op(self)
        return properties_of(self)

    @property
    def attributes(self) -> Mapping[str, Attribute]:
        """The discardable attributes, read-only."""
        _check_op(self)
        return MappingProxyType(self._parts.attributes.entries)

    def get_attribute(self, name: str) -> Attribute | None:
        """The property or discardable attribute of this name."""
        _check_op(self)
        return attribute_of(self, name)

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """Set a property or discardable attribute; None removes it."""
        _check_op(self)
        index = self._spec.property_index.get(name)
        if index is not None:
            self._properties = (*self._properties[:index], value, *self._properties[index + 1 :])
            return
        entries = {key: entry for key, entry in self._parts.attributes.entries.items() if key != name}
        if value is not None:
            entries[name] = value
        set_attributes(self, DictionaryAttr(entries))

    @property
    def location(self) -> Location:
        return location_of(self)

    def set_location(self, location: Location) -> None:
        self._where = location

    def error(self, message: str, *, named: bool = True) -> Error:
        """An error to raise, at this op's location: `'dialect.op' op message`, or the bare message."""
        return op_error(self, message, named)

    def warn(self, message: str) -> None:
        """Give a warning at this op's location, and go on."""
        emit("warning", message, position_of(self))

    def remark(self, message: str) -> None:
        emit("remark", message, position_of(self))

    @property
    def parent_block(self) -> Block | None:
        _check_op(self)
        return self._parent

    @property
    def parent_region(self) -> Region | None:
        _check_op(self)
        return None if self._parent is None else self._parent._parent

    @property
    def parent_op(self) -> Operation | None:
        _check_op(self)
        return parent_of(self)

    @property
    def next_op(self) -> Operation | None:
        _check_op(self)
        return self._next

    @property
    def previous_op(self) -> Operation | None:
        _check_op(self)
        return self._previous

    def is_ancestor_of(self, other: Operation) -> bool:
        """Whether `other` is this op, or inside it."""
        op: Operation | None = other
        while op is not None and op is not self:
            op = parent_of(op)
        return op is self

    def is_before(self, other: Operation) -> bool:
        """Whether this op comes before `other`, which is in the same block."""
        if self._parent is None or self._parent is not other._parent:
            raise op_error(self, "is not in the same block as the op that it is compared with")
        return comes_before(self, other, self._parent)

    def move_before(self, anchor: Operation) -> None:
        """Put this op before `anchor`, taking it from where it was."""
        _block_of(anchor).insert(self, anchor)

    def move_after(self, anchor: Operation) -> None:
        _block_of(anchor).insert(self, anchor._next)

    def detach(self) -> None:
        """Take this op out of its block, to be inserted elsewhere."""
        _check_op(self)
        unlink_op(self)

    def replace_uses_with(self, values: Sequence[Value]) -> None:
        _check_op(self)
        if len(values) != result_count(self):
            raise op_error(self, f"has {result_count(self)} results, but {len(values)} values were given for them")
        for result in results_of(self):
            result.replace_uses_with(values[result.index])

    def erase(self) -> None:
        """Destroy this op and all inside it. Its results must have no uses outside it."""
        _check_op(self)
        for result in results_of(self):
            for use in result.uses:
                if not self.is_ancestor_of(use.op):
                    raise op_error(self, f"cannot be erased: result #{result.index} is used by '{use.op._spec.name}'")
        destroy_op(self)

    def clone(self, mapping: dict[Any, Any] | None = None) -> Any:
        """A deep copy, in no block. `mapping` gives values and blocks to use instead, and receives the new ones."""
        _check_op(self)
        mapping = {} if mapping is None else mapping
        with RoomToRecurse():
            copy = _clone_op(self, mapping, 0)
        _remap(nested_ops(copy, False), mapping)
        if self._parent is None and self in external_resources_of:
            external_resources_of[copy] = external_resources_of[self]
        return copy

    @overload
    def walk(self, *, post_order: bool = False) -> Iterator[Operation]: ...
    @overload
    def walk(self, kind: type[OpT], *, post_order: bool = False) -> Iterator[OpT]: ...
    def walk(self, kind: Any = None, *, post_order: bool = False) -> Iterator[Any]:
        """This op and all inside it, or those of the class `kind`. Ops may be moved and erased meanwhile."""
        _check_op(self)
        return _still_there(nested_ops(self, post_order), kind)

    def __str__(self) -> str:
        _check_op(self)
        return render_op.call(self)

    def __enter__(self) -> tuple[Value, ...]:
        """Within `with`, new ops go into this op's first region. See `Region.__enter__`."""
        return enter_part.call(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        leave_part.call(error is None)

    def __copy__(self) -> Operation:
        """The same as `clone`: an op cannot share its parts with another."""
        copy: Operation = self.clone()
        return copy

    def __deepcopy__(self, memo: dict[int, object]) -> Operation:
        mapping: dict[Any, Any] = {}
        copy: Operation = self.clone(mapping)
        mapping.update(zip(nested_ops(self, False), nested_ops(copy, False), strict=True))
        memo.update({id(old): new for old, new in mapping.items()})
        return copy

    def __reduce__(self) -> tuple[object, ...]:
        _check_op(self)
        return pickle_op.call(self)

    def _repr_html_(self) -> str:
        """What Jupyter shows."""
        return render_html.call(str(self))

    def __repr__(self) -> str:
        return f"<{'erased ' if self._erased else ''}op '{self._spec.name}'>"


OpT = TypeVar("OpT", bound=Operation)  # a bound in quotes would start Python's compiler at each import


@final
class Block:
    """A list of ops, with arguments. It is iterable and sized; ops may be moved and erased while iterating."""

    def __init__(self, argument_types: Sequence[Type] = ()) -> None:
        self._arguments: list[Value] = []
        self._first: Operation | None = None
        self._last: Operation | None = None
        self._count = 0
        self._ordered = True
        self._parent: Region | None = None
        self._previous: Block | None = None
        self._next: Block | None = None
        self._edges: dict[tuple[Operation, int], None] = {}  # the branches here, oldest first
        for type in argument_types:
            self.add_argument(type)

    @property
    def arguments(self) -> tuple[Value, ...]:
        return tuple(self._arguments)

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([argument._type for argument in self._arguments])

    def add_argument(self, type: Type, location: Location | None = None, index: int | None = None) -> Value:
        """A new argument: the last, or at `index`."""
        site = Site(self, UNKNOWN_LOCATION if location is None else location, 0)
        argument: Value = Value(type, None, site, len(self._arguments))
        if index is None:
            self._arguments.append(argument)
        else:
            self._arguments.insert(index, argument)
            self._renumber_arguments()
        return argument

    def erase_argument(self, index: int) -> None:
        self.erase_arguments([self._arguments[index]])

    def erase_arguments(self, arguments: Sequence[Value]) -> None:
        """Remove arguments of this block, which must be unused."""
        for argument in arguments:
            if argument._site is None or argument._site.block is not self:
                raise Error("only a block's own arguments can be erased from it")
            if argument._first_use is not None:
                raise Error(f"block argument #{argument.index} cannot be erased: it is still used")
        for argument in arguments:
            argument.index = ERASED
        self._arguments = [argument for argument in self._arguments if argument.index != ERASED]
        self._renumber_arguments()

    def _renumber_arguments(self) -> None:
        for index, argument in enumerate(self._arguments):
            argument.index = index

    @property
    def ops(self) -> list[Operation]:
        ops = []
        op = self._first
        while op is not None:
            ops.append(op)
            op = op._next
        return ops

    def __iter__(self) -> Iterator[Operation]:
        return _still_there(self.ops, None)

    def __len__(self) -> int:
        return self._count

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> tuple[Value, ...]:
        """Within `with`, new ops go to the end of this block, before its terminator. Gives the block's arguments.

        A new terminator takes the place of the old one. If there is none, the op's implicit terminator is added.
        """
        return enter_part.call(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        leave_part.call(error is None)

    def __reduce__(self) -> tuple[object, ...]:
        raise _only_with_op("block")

    @property
    def first_op(self) -> Operation | None:
        return self._first

    @property
    def last_op(self) -> Operation | None:
        return self._last

    @property
    def terminator(self) -> Operation:
        """The last op; the block must have one."""
        if self._last is None:
            raise Error("the block is empty, so it has no terminator")
        return self._last

    @property
    def parent_region(self) -> Region | None:
        return self._parent

    @property
    def parent_op(self) -> Operation | None:
        return None if self._parent is None else self._parent._parent

    @property
    def next_block(self) -> Block | None:
        return self._next

    @property
    def is_entry(self) -> bool:
        return self._parent is not None and self._parent._first is self

    @property
    def successors(self) -> tuple[Block, ...]:
        return () if self._last is None else tuple(self._last._parts.successors)

    @property
    def edges(self) -> list[tuple[Operation, int]]:
        """Each branch to this block, with the index of the successor, newest first."""
        return list(self._edges)[::-1]

    @property
    def edge_count(self) -> int:
        return len(self._edges)

    @property
    def predecessors(self) -> list[Block]:
        """The block of each edge."""
        return [op._parent for op, _ in self.edges if op._parent is not None]

    def append(self, op: OpT) -> OpT:
        return self.insert(op, None)

    def insert(self, op: OpT, before: Operation | None) -> OpT:
        """Put `op` before an op of this block, or last; it is taken from where it was."""
        _check_op(op)
        if before is not None and _block_of(before) is not self:
            raise op_error(before, "is not in the block that an op is being inserted into")
        owner = self.parent_op
        if op._parts.regions and owner is not None and op.is_ancestor_of(owner):
            raise op_error(op, "cannot be moved into itself")
        if op is not before:
            unlink_op(op)
            link_op(self, op, before)
        return op

    def split_before(self, op: Operation | None) -> Block:
        """Move `op` and what follows it to a new block, placed after this one."""
        rest = Block()
        if self._parent is not None:
            self._parent.insert(rest, self._next)
        while op is not None:
            following = op._next
            rest.append(op)
            op = following
        return rest

    def detach(self) -> None:
        region, previous, following = self._parent, self._previous, self._next
        if region is None:
            return
        if previous is None:
            region._first = following
        else:
            previous._next = following
        if following is None:
            region._last = previous
        else:
            following._previous = previous
        region._count -= 1
        self._parent = self._previous = self._next = None

    def erase(self) -> None:
        """Destroy this block and its ops."""
        self.detach()
        for op in self.ops:
            destroy_op(op)
        for argument in self._arguments:
            argument.index = ERASED


@final
class Region:
    """A list of blocks. It is iterable and sized."""

    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        self._first: Block | None = None
        self._last: Block | None = None
        self._count = 0
        self._parent: Operation | None = None
        for block in blocks:
            self.append(block)

    @property
    def blocks(self) -> list[Block]:
        blocks = []
        block = self._first
        while block is not None:
            blocks.append(block)
            block = block._next
        return blocks

    def __iter__(self) -> Iterator[Block]:
        return iter(self.blocks)

    def __len__(self) -> int:
        return self._count

    def __bool__(self) -> bool:
        return True

    def __enter__(self) -> tuple[Value, ...]:
        """Within `with`, new ops go into the entry block, which is made if there is none. See `Block.__enter__`."""
        return enter_part.call(self)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        leave_part.call(error is None)

    def __reduce__(self) -> tuple[object, ...]:
        raise _only_with_op("region")

    @property
    def is_empty(self) -> bool:
        return self._first is None

    @property
    def entry(self) -> Block:
        """The first block; the region must have one."""
        if self._first is None:
            raise Error("the region is empty, so it has no entry block")
        return self._first

    @property
    def arguments(self) -> tuple[Value, ...]:
        return () if self._first is None else self._first.arguments

    @property
    def parent_op(self) -> Operation | None:
        return self._parent

    @property
    def parent_region(self) -> Region | None:
        op = self._parent
        return None if op is None or op._parent is None else op._parent._parent

    def is_ancestor_of(self, other: Region | None) -> bool:
        """Whether `other` is this region, or inside it."""
        while other is not None and other is not self:
            other = other.parent_region
        return other is self

    def append(self, block: Block) -> Block:
        return self.insert(block, None)

    def insert(self, block: Block, before: Block | None) -> Block:
        """Put `block` before a block of this region, or last; it is taken from where it was."""
        if block is before:
            return block
        if before is not None and before._parent is not self:
            raise Error("a block can only be put before a block of the same region")
        owner = self._parent
        if owner is not None and block._first is not None and _holds(block, owner):
            raise op_error(owner, "cannot be given a block that it is inside")
        block.detach()
        previous = self._last if before is None else before._previous
        block._parent, block._previous, block._next = self, previous, before
        if previous is None:
            self._first = block
        else:
            previous._next = block
        if before is None:
            self._last = block
        else:
            before._previous = block
        self._count += 1
        return block

    def add_block(self, argument_types: Sequence[Type] = ()) -> Block:
        """A new last block, whose arguments have the location of the op."""
        block = self.append(Block())
        for type in argument_types:
            block.add_argument(type, None if self._parent is None else location_of(self._parent))
        return block

    def take_blocks(self, other: Region, before: Block | None = None) -> None:
        """Move all blocks of `other` here."""
        for block in other.blocks:
            self.insert(block, before)

    def clone(self, mapping: dict[Any, Any] | None = None) -> Region:
        """A deep copy, in no op. See `Operation.clone`."""
        mapping = {} if mapping is None else mapping
        with RoomToRecurse():
            copy = _clone_region(self, mapping, 0)
        for block in copy.blocks:
            for op in block.ops:
                _remap(nested_ops(op, False), mapping)
        return copy


# While a thread tries a rule, the commutative ops whose operands that reads; it is then tried with each one mirrored.
watchers: Final[dict[int, list[Operation]]] = {}


def note_reading(op: Operation) -> None:
    if op._spec.is_commutative and len(op._uses) == 2:
        read = watchers.get(get_ident())
        if read is not None and op not in read:
            read.append(op)


def _check_op(op: Operation) -> None:
    if op._erased:
        raise Error(f"this '{op._spec.name}' op has been erased", position_of(op))


def _check_value(value: Value) -> None:
    if value.index == ERASED:
        if value._op is None:
            raise Error("this block argument has been erased")
        raise Error(f"this value has been erased, with its '{value._op._spec.name}' op", position_of(value._op))


def _only_with_op(noun: str) -> TypeError:
    return TypeError(f"a {noun} cannot be copied or pickled alone; copy or pickle the op that holds it")


def _holds(block: Block, inner: Operation) -> bool:
    op: Operation | None = inner
    while op is not None and op._parent is not block:
        op = parent_of(op)
    return op is not None


def _still_there(ops: list[Operation], kind: Any) -> Iterator[Operation]:
    for op in ops:
        if not op._erased and (kind is None or isinstance(op, kind)):
            yield op


def _block_of(op: Operation) -> Block:
    _check_op(op)
    if op._parent is None:
        raise op_error(op, "is in no block")
    return op._parent


def initialize(op: Operation, spec: OpSpec, where: object, offset: int) -> Operation:
    """Make a fresh instance an op with default properties and nothing else."""
    op._spec = spec
    op._uses = ()
    op._result = None
    op._parts = NO_PARTS
    op._properties = spec.initial_properties
    op._where = where
    op._offset = offset
    op._parent = None
    op._previous = None
    op._next = None
    op._order = 0
    op._erased = False
    return op


_allocate: Final[Any] = Operation.__new__


def new_op(spec: OpSpec, where: object, offset: int) -> Operation:
    return initialize(_allocate(spec.cls), spec, where, offset)


def set_operands(op: Operation, values: list[Value]) -> None:
    for value in values:
        _check_value(value)
    for use in op._uses:
        use._unlink()
    give_operands(op, values)


def give_operands(op: Operation, values: list[Value]) -> None:
    """For a new op, and values that are known not to be erased."""
    count = len(values)
    if count == 1:
        op._uses = (Use(op, values[0]),)
    elif count == 2:
        op._uses = (Use(op, values[0]), Use(op, values[1]))
    else:
        op._uses = tuple(Use(op, value) for value in values)


def _index_among_many(use: Use, uses: tuple[Use, ...]) -> int:
    parts = own_parts(use.op)
    if parts.operand_indices is None or uses[0] not in parts.operand_indices:
        parts.operand_indices = {each: index for index, each in enumerate(uses)}
    if use not in parts.operand_indices:
        raise op_error(use.op, _STALE_USE)
    return parts.operand_indices[use]


def own_parts(op: Operation) -> Parts:
    if op._parts is NO_PARTS:
        op._parts = Parts()
    return op._parts


def results_of(op: Operation) -> tuple[Value, ...]:
    if op._result is None:
        return op._parts.results
    return (op._result,)


def only_result(op: Operation) -> Value:
    """`op.result`, for an op of any class: a field of that name may be an operand, or variadic."""
    _check_op(op)
    if op._result is None:
        raise op_error(op, f"has {result_count(op)} results, not one")
    return op._result


def result_count(op: Operation) -> int:
    return len(op._parts.results) if op._result is None else 1


def result_at(op: Operation, index: int) -> Value:
    return op._result if op._result is not None and index == 0 else op._parts.results[index]


def home_of(value: Value) -> Block | None:
    """The block that has this argument, or that holds the defining op."""
    if value._op is not None:
        return value._op._parent
    return None if value._site is None else value._site.block


def set_results(op: Operation, types: list[Type]) -> None:
    """For an op that has none yet."""
    if len(types) == 1:
        op._result = Value(types[0], op, None, 0)
    elif types:
        own_parts(op).results = tuple([Value(type, op, None, index) for index, type in enumerate(types)])


def adopt_results(op: Operation, values: list[Value]) -> None:
    """The same, with values that a reader has made in advance."""
    for index, value in enumerate(values):
        value._op, value.index = op, index
    if len(values) == 1:
        op._result = values[0]
    elif values:
        own_parts(op).results = tuple(values)


def adopt_argument(block: Block, value: Value, where: object, offset: int) -> Value:
    """Make a value that has no definition yet the last argument of a block."""
    value._site, value.index = Site(block, where, offset), len(block._arguments)
    block._arguments.append(value)
    return value


def add_argument_for(block: Block, type: Type, old: Value) -> Value:
    """A new last argument, with the location of the argument `old`."""
    assert old._site is not None
    return adopt_argument(block, Value(type, None, None, 0), old._site.where, old._site.offset)


def set_attributes(op: Operation, attributes: DictionaryAttr) -> None:
    """Replace the discardable attributes."""
    if attributes is not op._parts.attributes:
        own_parts(op).attributes = attributes


def set_regions(op: Operation, regions: list[Region]) -> None:
    for region in regions:
        if region._parent is not None and region._parent is not op:
            raise op_error(op, "was given a region of another op; use `take_blocks` or `clone`")
        region._parent = op
    own_parts(op).regions = tuple(regions)


def set_successors(op: Operation, blocks: list[Block]) -> None:
    for index, block in enumerate(op._parts.successors):
        del block._edges[op, index]
    for index, block in enumerate(blocks):
        block._edges[op, index] = None
    if blocks or op._parts.successors:
        own_parts(op).successors = blocks.copy() if blocks else NO_BLOCKS


def link_op(block: Block, op: Operation, before: Operation | None) -> None:
    """Put an op that is in no block before `before`, or last."""
    previous = block._last if before is None else before._previous
    op._parent = block
    op._previous = previous
    op._next = before
    block._count += 1
    if previous is None:
        block._first = op
    else:
        previous._next = op
    if before is None:
        block._last = op
        op._order = 0 if previous is None else previous._order + _ORDER_GAP
    else:
        before._previous = op
        op._order = before._order - _ORDER_GAP if previous is None else (previous._order + before._order + 1) >> 1
        if op._order >= before._order:
            block._ordered = False


def unlink_op(op: Operation) -> None:
    block, previous, following = op._parent, op._previous, op._next
    if block is None:
        return
    if previous is None:
        block._first = following
    else:
        previous._next = following
    if following is None:
        block._last = previous
    else:
        following._previous = previous
    block._count -= 1
    op._parent = op._previous = op._next = None


def destroy_op(root: Operation) -> None:
    """Erase an op and all inside it, whether or not their values are still used."""
    unlink_op(root)
    if not root._parts.regions:
        _mark_erased(root)
        return
    for op in nested_ops(root, False):
        _mark_erased(op)
        for region in op._parts.regions:
            for block in region.blocks:
                for argument in block._arguments:
                    argument.index = ERASED


def _mark_erased(op: Operation) -> None:
    op._erased = True
    for use in op._uses:
        use._unlink()
    op._uses = ()
    if op._parts.successors:
        set_successors(op, NO_BLOCKS)
    if op._result is not None:
        op._result.index = ERASED
    for result in op._parts.results:
        result.index = ERASED


def comes_before(op: Operation, other: Operation, block: Block) -> bool:
    if not block._ordered:
        for index, entry in enumerate(block.ops):
            entry._order = index * _ORDER_GAP
        block._ordered = True
    return op._order < other._order


def parent_of(op: Operation) -> Operation | None:
    block = op._parent
    return None if block is None or block._parent is None else block._parent._parent


def inner_ops(op: Operation) -> list[Operation]:
    """The ops that stand directly in the regions of `op`."""
    found: list[Operation] = []
    for region in op._parts.regions:
        for block in region.blocks:
            found += block.ops
    return found


def ops_in_blocks(blocks: Iterable[Block]) -> list[Operation]:
    """The ops of these blocks, each followed by all that is inside it."""
    found: list[Operation] = []
    for block in blocks:
        for op in block.ops:
            found += nested_ops(op, False)
    return found


def nested_ops(root: Operation, post_order: bool) -> list[Operation]:
    """`root` and every op inside it."""
    # Post-order is the reverse of a pre-order that takes children last to first.
    found = [root]
    pending: list[Operation] = []  # for each block that is under way or still to come, its next op
    _add_blocks(root, post_order, pending)
    while pending:
        op: Operation | None = pending.pop()
        while op is not None:
            found.append(op)
            following = op._previous if post_order else op._next
            if op._parts.regions:
                if following is not None:
                    pending.append(following)
                _add_blocks(op, post_order, pending)
                break
            op = following
    if post_order:
        found.reverse()
    return found


def _add_blocks(op: Operation, backward: bool, pending: list[Operation]) -> None:
    """Push the op that each block starts with, so that they are popped in the order of the walk."""
    regions = op._parts.regions
    for index in range(len(regions)):
        region = regions[index if backward else -1 - index]
        block = region._first if backward else region._last
        while block is not None:
            start = block._last if backward else block._first
            if start is not None:
                pending.append(start)
            block = block._next if backward else block._previous


def attribute_of(op: Operation, name: str) -> Attribute | None:
    index = op._spec.property_index.get(name)
    return op._parts.attributes.entries.get(name) if index is None else op._properties[index]


def properties_of(op: Operation) -> dict[str, Attribute]:
    found = {}
    if not op._spec.registered:
        held = op._properties[0] if op._properties else None
        return dict(held.entries) if isinstance(held, DictionaryAttr) else {}
    for index, entry in enumerate(op._spec.properties):
        value = op._properties[index]
        if value is not None:
            found[entry.name] = value
    return found


def location_of(op: Operation) -> Location:
    return _location_at(op._where, op._offset)


def has_unknown_location(op: Operation) -> bool:
    """Tells without making the location, which a parsed op does not have until it is asked for."""
    return op._where is UNKNOWN_LOCATION


def position_of(op: Operation) -> Position | None:
    """Where to show a message. A location names only a file, whose text the ops around this one may still hold."""
    if isinstance(op._where, Source):
        return op._where.position(op._offset)
    position = location_of(op).position()
    outer = parent_of(op)
    while outer is not None and position is not None and position.excerpt is None:
        if isinstance(outer._where, Source):
            outer._where.quote(position)
        outer = parent_of(outer)
    return position


def op_error(op: Operation, message: str, named: bool = True) -> Error:
    error = Error(f"'{op._spec.name}' op {message}" if named else message, position_of(op))
    error.diagnostics[0].subject = op
    return error


def _clone_op(op: Operation, mapping: dict[Any, Any], depth: int) -> Operation:
    """A copy that still refers to the old values and blocks: some new ones may not exist yet."""
    copy = new_op(op._spec, op._where, op._offset)
    copy._properties = op._properties
    set_attributes(copy, op._parts.attributes)
    give_operands(copy, [use.value for use in op._uses])
    set_results(copy, [result._type for result in results_of(op)])
    for result in results_of(op):
        mapping[result] = result_at(copy, result.index)
    if op._parts.successors:
        set_successors(copy, op._parts.successors)
    if op._parts.regions:
        if is_too_deep(depth + 1):
            raise op_error(op, nesting_message(), False)
        set_regions(copy, [_clone_region(region, mapping, depth + 1) for region in op._parts.regions])
    return copy


def _clone_region(region: Region, mapping: dict[Any, Any], depth: int) -> Region:
    copy = Region()
    for block in region.blocks:
        twin = mapping[block] = copy.append(Block())
        for argument in block._arguments:
            mapping[argument] = add_argument_for(twin, argument._type, argument)
        for op in block.ops:
            link_op(twin, _clone_op(op, mapping, depth), None)
    return copy


def _remap(ops: list[Operation], mapping: dict[Any, Any]) -> None:
    for op in ops:
        for use in op._uses:
            value = mapping.get(use.value)
            if value is not None:
                use.set(value)
        if op._parts.successors:
            set_successors(op, [mapping.get(block, block) for block in op._parts.successors])
