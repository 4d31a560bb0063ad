"""Makes the ops that stand for what a binary defines outside its functions, where a body or an initializer uses it."""

from __future__ import annotations

from typing import Any, Final, Protocol

from brogue.dialects import spirv
from brogue.dialects.spirv import kernels
from brogue.ir.access import store_properties
from brogue.ir.attributes import StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.construction import assign_attributes
from brogue.ir.core import Block, Operation, Region, Value, link_op, set_results, unlink_op
from brogue.ir.spec import OpSpec
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I8, NONE
from brogue.targets.spirv.directory import Directory, check_size
from brogue.targets.spirv.global_reader import Global, GlobalReader
from brogue.targets.spirv.plans import Plan

_MOST_REPEATED: Final = 64  # ops that one use of a constant makes; unbounded, they could double at each level


class Body(Protocol):
    """What constants need of the reader of a function."""

    words: list[int]
    directory: Directory
    globals: GlobalReader
    decorated: dict[int, dict[str, Attribute]]
    recipes: dict[int, Any]
    values: dict[int, Value]
    block: Block | None
    before: Operation | None
    offset: int

    def type(self, id: int) -> Type: ...
    def value(self, id: int) -> Value: ...
    def current(self) -> Block: ...
    def add(self, spec: OpSpec, operands: list[Value], type: Type) -> Operation: ...
    def regular(self, plan: Plan, type: Type, words: list[int], at: int, end: int) -> Operation: ...


class ConstantReader:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.depth = 0
        self.made = 0
        self.in_initializer = False
        self.named: set[int] = set()  # the constants that a function can have only through a symbol

    def initializer(self, found: Global) -> Region:
        """The body of a `spirv.mlir.initializer` that gives a module-level value."""
        body, block = self.body, Block()
        outer = body.block, body.before, body.values, body.offset, self.in_initializer
        body.block, body.before, body.values, self.in_initializer = block, None, {}, True
        try:
            is_value = found.type is not NONE or found.plan is not None or found.spec is not None
            body.add(kernels.InitialValue.SPEC, [self._part(found) if is_value else self.any_id(found.id)], NONE)
        finally:
            body.block, body.before, body.values, body.offset, self.in_initializer = outer
        return Region([block])

    def _part(self, found: Global) -> Value:
        """Unlike a function, an initializer can make any constant of ordinary ops, and needs each only once."""
        body = self.body
        value = body.values.get(found.id)
        if value is not None:
            return value
        outer, body.offset = body.offset, found.offset or body.offset
        self.depth += 1
        try:
            check_size(0, self.depth)
            if found.is_null:
                value = body.add(kernels.ConstantNull.SPEC, [], found.type).result
            elif found.plan is not None:
                for member in found.members:
                    self._part(member)
                value = self._by_plan(found, found.plan).result
            elif found.members and found.is_constant and found.value is None:
                members = [self._part(member) for member in found.members]
                value = body.add(spirv.CompositeConstruct.SPEC, members, found.type).result
            else:
                return body.value(found.id)
        finally:
            self.depth -= 1
            body.offset = outer
        body.values[found.id] = value
        return value

    def _by_plan(self, found: Global, plan: Plan) -> Operation:
        op = self.body.regular(plan, found.type, found.words, 0, len(found.words))
        if found.id in self.body.decorated:
            assign_attributes(op, self.body.directory.attributes(found.id))
        return op

    def computed(self, found: Global, plan: Plan) -> Value:
        """A constant that an instruction gives: wrapped ops if the dialect can wrap them all, or else a symbol."""
        if self.in_initializer:
            return self._part(found)
        if self.depth:
            return self._wrapped(found, plan)
        if found.id not in self.named:
            body, self.made = self.body, 0
            start = self._last()
            try:
                return self._wrapped(found, plan)
            except _CannotWrap:
                self.named.add(found.id)
                while (op := self._last()) is not start and op is not None:
                    op.erase()
                body.recipes.clear()  # so that a constant's decorations are given again
        return self._standing_for(spirv.ReferenceOf, self.body.globals.symbol_of(found), found.type)

    def _last(self) -> Operation | None:
        before = self.body.before
        return self.body.current().last_op if before is None else before.previous_op

    def _wrapped(self, found: Global, plan: Plan) -> Value:
        self.made += 1
        if self.made > _MOST_REPEATED:
            raise _CannotWrap
        self.depth += 1
        try:
            op = self._by_plan(found, plan)
        finally:
            self.depth -= 1
        if plan.is_constant:
            return op.result
        kinds = spirv.Constant, spirv.ReferenceOf, spirv.SpecConstantOperation
        if not op.has_trait(spirv.USABLE_IN_SPEC_CONSTANT_OP) or not all(
            isinstance(value.op, kinds) for value in op.operands
        ):
            raise _CannotWrap
        unlink_op(op)
        op = spirv.SpecConstantOperation.wrap(op)
        link_op(self.body.current(), op, self.body.before)
        return op.result

    def any_id(self, id: int) -> Value:
        """An operand of an op from the grammar, which may also be a type, a string or a function."""
        body, directory = self.body, self.body.directory
        if id in body.values or id in body.globals.values:
            return body.value(id)
        if body.globals.types.has(id):
            return self._standing_for(spirv.MlirTypeOf, TypeAttr(body.type(id)), NONE)
        if id in directory.strings:
            return self._standing_for(spirv.MlirString, StringAttr(directory.strings[id]), NONE)
        if directory.is_function(id, body.words):
            name = SymbolRefAttr(directory.symbol(id, "fn"))
            return self._standing_for(kernels.FunctionOf, name, spirv.PointerType(I8, "Generic"))
        return body.value(id)

    def _standing_for(self, cls: Any, held: Attribute, type: Type) -> Value:
        op = self.body.add(cls.SPEC, [], NONE)
        set_results(op, [type])
        store_properties(op, (held,))
        return op.result


class _CannotWrap(Exception):
    pass
