"""Appends llvm ops to a block, cheaply: a lowering makes several for each op that it reads."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, Final, TypeVar

from brogue.conversions.to_llvm.types import index_type
from brogue.dialects import llvm
from brogue.dialects.llvm.constants import constant_attr
from brogue.dialects.llvm.memory import DYNAMIC_INDEX
from brogue.dialects.llvm.types import VOID, member_type, shaped_like
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Block, Operation, Use, Value, link_op, new_op
from brogue.ir.fields import stored_value
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.ir.types import I1, I32, I64, IntegerType, VectorType

V = Value[Any]
Index = int | V
"""An index that may be known."""

OpT = TypeVar("OpT", bound=Operation)
NONE: Final[frozenset[str]] = frozenset()


@cache
def _spec(name: str) -> OpSpec:
    spec = DEFAULT_CONTEXT.op_spec(f"llvm.{name}")
    assert spec is not None, name
    return spec


class Builder:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.entry = block  # where constants go, once each
        self.frame = block  # where temporaries go: the entry of a function, or of a body that has its own thread
        self.constants: dict[tuple[str, Type], V] = {}
        self.where: object = UNKNOWN_LOCATION
        self.offset = 0
        self._recipes: dict[tuple[Any, ...], tuple[OpSpec, Any]] = {}

    def locate(self, op: Operation) -> None:
        """Give what follows the location of `op`."""
        self.where, self.offset = op._where, op._offset

    def make(self, name: str, operands: Sequence[V], type: Type | None, properties: dict[str, Any]) -> Operation:
        """`llvm.NAME`, in no block. The properties are hashable Python values, under their names in the IR."""
        key = (name, *properties.items())
        recipe = self._recipes.get(key)
        if recipe is None:
            spec = _spec(name)
            stored = list(spec.initial_properties)
            for label, given in properties.items():
                at = spec.property_index[label]
                stored[at] = stored_value(spec.properties[at], given)
            recipe = self._recipes[key] = spec, tuple(stored)
        op = new_op(recipe[0], self.where, self.offset)
        op._properties = recipe[1]
        op._uses = [Use(op, at, value) for at, value in enumerate(operands)]
        if type is not None:
            op._results = [Value(type, op, None, 0)]
        return op

    def emit(self, name: str, operands: Sequence[V], type: Type | None = None, /, **properties: Any) -> V:
        """An op with one result, which has the type of the first operand unless `type` is given."""
        op = self.make(name, operands, operands[0]._type if type is None else type, properties)
        link_op(self.block, op, None)
        return op._results[0]

    def do(self, name: str, operands: Sequence[V] = (), /, **properties: Any) -> None:
        """An op without a result."""
        link_op(self.block, self.make(name, operands, None, properties), None)

    def append(self, op: OpT) -> OpT:
        op._where, op._offset = self.where, self.offset
        link_op(self.block, op, None)
        return op

    def new_block(self, types: Sequence[Type] = ()) -> Block:
        """A block right after the current one."""
        region = self.block.parent_region
        assert region is not None
        return region.insert(Block(types), self.block.next_block)

    def _hoisted(self, key: str, name: str, type: Type, properties: dict[str, Any]) -> V:
        op = self.make(name, (), type, properties)
        link_op(self.entry, op, self.entry._first)
        self.constants[key, type] = op._results[0]
        return op._results[0]

    def constant(self, number: int | float, type: Type | None = None) -> V:
        type = type or index_type()
        key = repr(number)
        known = self.constants.get((key, type))
        return known or self._hoisted(key, "mlir.constant", type, {"value": constant_attr(number, type)})

    def poison(self, type: Type) -> V:
        return self.constants.get(("poison", type)) or self._hoisted("poison", "mlir.poison", type, {})

    def zero(self, type: Type) -> V:
        return self.constants.get(("zero", type)) or self._hoisted("zero", "mlir.zero", type, {})

    def value(self, index: Index) -> V:
        return self.constant(index) if isinstance(index, int) else index

    def add(self, first: Index, second: Index, flags: frozenset[str] = NONE) -> Index:
        if isinstance(first, int) and isinstance(second, int):
            return first + second
        if first == 0 or second == 0:
            return first or second
        return self.emit("add", [self.value(first), self.value(second)], overflowFlags=flags)

    def subtract(self, first: Index, second: Index) -> Index:
        if isinstance(second, int):
            return self.add(first, -second)
        return self.emit("sub", [self.value(first), second])

    def multiply(self, first: Index, second: Index, flags: frozenset[str] = NONE) -> Index:
        if isinstance(first, int) and isinstance(second, int):
            return first * second
        if first == 0 or second == 1:
            return first
        if second == 0 or first == 1:
            return second
        return self.emit("mul", [self.value(first), self.value(second)], overflowFlags=flags)

    def product(self, factors: Sequence[Index]) -> Index:
        total: Index = 1
        for factor in factors:
            total = self.multiply(total, factor)
        return total

    def compare(self, predicate: str, first: Index, second: Index) -> V:
        lhs = self.value(first)
        rhs = self.constant(second, lhs._type) if isinstance(second, int) else second
        return self.emit("icmp", [lhs, rhs], shaped_like(lhs._type, I1), predicate=predicate)

    def select(self, condition: V, first: V, second: V) -> V:
        return self.emit("select", [condition, first, second], first._type)

    def resize(self, value: V, type: Type, signed: bool) -> V:
        """An integer, or a vector of them, at another width."""
        if value._type is type:
            return value
        old, new = (each.element_type if isinstance(each, VectorType) else each for each in (value._type, type))
        assert isinstance(old, IntegerType) and isinstance(new, IntegerType)
        return self.emit("trunc" if new.width < old.width else "sext" if signed else "zext", [value], type)

    def member(self, aggregate: V, *position: int) -> V:
        return self.emit("extractvalue", [aggregate], member_type(aggregate._type, position), position=position)

    def aggregate(self, type: Type, members: Sequence[V], positions: Sequence[tuple[int, ...]] = ()) -> V:
        whole = self.poison(type)
        for at, member in enumerate(members):
            whole = self.emit("insertvalue", [whole, member], position=positions[at] if positions else (at,))
        return whole

    def lane(self, row: V, at: Index) -> V:
        return self.emit("extractelement", [row, self.value(at)], row.type.element_type)

    def with_lane(self, row: V, at: Index, element: V) -> V:
        return self.emit("insertelement", [row, element, self.value(at)])

    def row(self, type: Type, elements: Sequence[V]) -> V:
        row = self.poison(type)
        for at, element in enumerate(elements):
            row = self.with_lane(row, at, element)
        return row

    def shuffle(self, first: V, second: V | None, mask: Sequence[int]) -> V:
        type = VectorType([len(mask)], first.type.element_type, first.type.scalable)
        return self.emit("shufflevector", [first, second or self.poison(first._type)], type, mask=tuple(mask))

    def splat(self, element: V, like: VectorType) -> V:
        """A row with as many lanes as `like`."""
        type = shaped_like(like, element._type)
        first = self.emit("insertelement", [self.poison(type), element, self.constant(0, I32)])
        return first if like.shape == (1,) and not like.is_scalable else self.shuffle(first, None, [0] * like.shape[0])

    def advance(self, pointer: V, element: Type, by: Index, flags: frozenset[str] = NONE) -> V:
        if by == 0:
            return pointer
        step = self.value(by)
        return self.emit(
            "getelementptr",
            [pointer, step],
            shaped_like(step._type, pointer._type),
            rawConstantIndices=(DYNAMIC_INDEX,),
            elem_type=element,
            noWrapFlags=flags,
        )

    def stack_slot(self, element: Type) -> V:
        """A temporary. It is taken once, on entry, so that no loop piles it up and no inner scope frees it."""
        one = self.make("mlir.constant", (), I64, {"value": constant_attr(1, I64)})
        slot = self.make("alloca", one._results, llvm.PTR, {"elem_type": element})
        for op in (slot, one):
            link_op(self.frame, op, self.frame._first)
        return slot._results[0]

    def copy_bytes(self, target: V, source: V, size: Index) -> None:
        self.do("intr.memcpy", [target, source, self.value(size)], isVolatile=False)

    def call(self, callee: str | V, arguments: Sequence[V], returned: Type, **options: Any) -> tuple[V, ...]:
        operands = arguments if isinstance(callee, str) else [callee, *arguments]
        name = callee if isinstance(callee, str) else None
        types = [] if returned is VOID else [returned]
        return self.append(llvm.Call(name, operands, result_types=types, **options)).results
