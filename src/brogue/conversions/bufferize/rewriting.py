"""Replaces each op on tensors with its form on buffers, from first to last.

Until its users have had their turn, a `bufferization.to_tensor` of its buffer stands for each tensor. Those that are
left at the end, and the `bufferization.to_buffer`s of tensors that got no buffer, are where bufferized code meets ops
that were not bufferized.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, final

from brogue.analysis.symbols import SymbolTables, nearest_symbol_table
from brogue.conversions.bufferize.buffer_types import TypePredictor
from brogue.conversions.bufferize.options import Options, has_tensor_argument, has_tensor_operand_or_result
from brogue.conversions.bufferize.survey import blocks_in_order
from brogue.dialects import memref
from brogue.dialects.bufferization import ToBuffer, ToTensor
from brogue.dialects.memref.copies import cast_or_copy
from brogue.ir.construction import create_op
from brogue.ir.core import Operation, Value, has_unknown_location
from brogue.ir.term import Attribute, Type
from brogue.ir.types import BaseMemRefType, MemRefType, TensorType
from brogue.rewrite.behaviour import is_effect_free
from brogue.rewrite.rewriter import Rewriter


@final
class _Recorder(Rewriter):
    """Notes the new ops that are on tensors, and so must be bufferized in turn."""

    def __init__(self) -> None:
        super().__init__()
        self.made: list[Operation] = []

    def on_inserted(self, op: Operation) -> None:
        if has_tensor_operand_or_result(op):
            self.made.append(op)


@final
class Constants:
    """The constant globals of a symbol table, so that equal constants share one."""

    def __init__(self, table: Operation, symbols: SymbolTables) -> None:
        self._symbols = symbols.of(table)
        self._block = table.regions[0].entry
        self._names: dict[tuple[Attribute | None, Type, int | None], str] = {}
        self._counts: dict[str, int] = {}
        for op in self._block.ops:
            if isinstance(op, memref.Global) and op.constant:
                self._names.setdefault((op.initial_value, op.type, op.alignment), op.sym_name)

    def name_for(self, elements: Attribute, type: MemRefType, alignment: int | None, user: Operation) -> str:
        name = self._names.get((elements, type, alignment))
        if name is None:
            name = stem = f"__constant_{'x'.join([str(size) for size in type.shape])}x{type.element_type}"
            while self._symbols.lookup(name) is not None:
                number = self._counts.get(stem, 0)
                name, self._counts[stem] = f"{stem}_{number}", number + 1
            made = memref.Global(
                name, type, elements, True, alignment, sym_visibility="private", location=user.location
            )
            self._block.insert(made, self._block.first_op)
            self._names[elements, type, alignment] = self._symbols.insert(made)
        return name


@final
class Bufferizer:
    """The `Buffers` that ops are given."""

    def __init__(self, options: Options, symbols: SymbolTables) -> None:
        self._options = options
        self._symbols = symbols
        self._types = TypePredictor(options, symbols)
        self._rewriter = _Recorder()
        self._alignment = options.alignment or None
        self._constants: dict[Operation, Constants] = {}
        self._op: Operation | None = None  # the one that is being bufferized
        self._to_tensors: list[Operation] = []
        self._to_buffers: list[Operation] = []
        self._unknown: list[Operation] = []

    def run(self, root: Operation) -> None:
        self._types = TypePredictor(self._options, self._symbols)
        with self._rewriter:
            self._visit(root)
            self._join_crossings()
        unknown, self._unknown = self._unknown, []
        for op in unknown:
            if not op.is_erased and not _is_unused(op):
                raise op.error("op was not bufferized", named=False)

    def type_of(self, value: Value) -> BaseMemRefType:
        return self._types.type_of(value)

    def default_space(self, value: Value) -> Attribute | None:
        return self._types.default_space(value)

    def boundary_type(self, type: TensorType, user: Operation) -> BaseMemRefType:
        return self._types.boundary_type(type, user)

    def callee_of(self, call: Operation) -> Operation | None:
        return self._types.callee_of(call)

    def of(self, value: Value) -> Value:
        if not isinstance(value.type, TensorType):
            return value
        op = value.op
        if isinstance(op, ToTensor):
            return op.operands[0]
        crossing = _cross(ToBuffer, value, self.type_of(value), op)
        self._to_buffers.append(crossing)
        return crossing.result

    def allocate(self, type: BaseMemRefType, sizes: Sequence[Value] = ()) -> Value:
        return memref.Alloc(sizes, (), self._alignment, result_types=[type]).result

    def convert(self, buffer: Value, type: Type) -> Value:
        if buffer.type is type:
            return buffer
        converted = cast_or_copy(buffer, type, self._alignment) if isinstance(type, BaseMemRefType) else None
        if converted is None:
            assert self._op is not None
            raise self._op.error(f"needs a buffer of type '{type}', but has one of type '{buffer.type}'")
        return converted

    def retype(self, value: Value, type: BaseMemRefType) -> None:
        uses, tensor_type = value.uses, value.type
        value.set_type(type)
        if uses:
            tensor = self._as_tensor(value, tensor_type, value.op)
            for use in uses:
                use.set(tensor)

    def constant(self, user: Operation, elements: Attribute, type: BaseMemRefType) -> Value:
        table = nearest_symbol_table(user)
        if table is None or not isinstance(type, MemRefType):
            raise user.error("cannot become a global buffer here")
        if table not in self._constants:
            self._constants[table] = Constants(table, self._symbols)
        name = self._constants[table].name_for(elements, type, self._alignment, user)
        return memref.GetGlobal(name, result_types=[type]).result

    def _as_tensor(self, buffer: Value, type: Type, after: Operation | None) -> Value:
        """`after` is the op that completes the buffer's elements."""
        crossing = _cross(ToTensor, buffer, type, after)
        self._to_tensors.append(crossing)
        return crossing.result

    def _visit(self, op: Operation) -> None:
        has_tensors = has_tensor_operand_or_result(op)
        if op.regions:
            if has_tensor_argument(op):
                has_tensors = True
                if self._options.handles(op):
                    self._retype_arguments(op)
            for region in op.regions:
                for block in blocks_in_order(region):
                    for inner in block.ops:
                        if not inner.is_erased:
                            self._visit(inner)
            has_tensors = has_tensors or op.name == "func.func"
        if not has_tensors:
            return
        if isinstance(op, ToTensor):
            self._to_tensors.append(op)
        elif isinstance(op, ToBuffer):
            self._to_buffers.append(op)
        elif self._options.handles(op):
            self._bufferize(op)
        elif self._options.allows(op) and not self._options.allows_unknown_ops:
            self._unknown.append(op)

    def _retype_arguments(self, op: Operation) -> None:
        self._types.predict_arguments(op)
        for region in op.regions:
            for block in region.blocks:
                for argument in block.arguments:
                    if isinstance(argument.type, TensorType):
                        self.retype(argument, self.type_of(argument))

    def _bufferize(self, op: Operation) -> None:
        for result in op.results:
            self._types.forget(result)
        self._op = op
        self._rewriter.focus(op)
        known: Any = op
        made = known.bufferize(self)
        if isinstance(made, Operation):
            self._replace(op, list(made.results))
        elif isinstance(made, Value):
            self._replace(op, [made])
        elif made is not None:
            self._replace(op, list(made))
        if self._rewriter.made:
            new_ops, self._rewriter.made = self._rewriter.made, []
            for new in new_ops:
                if not new.is_erased:
                    self._visit(new)

    def _replace(self, op: Operation, values: list[Value]) -> None:
        results = op.results
        if len(values) != len(results) and (values or any(result.is_used for result in results)):
            raise op.error(f"has {len(results)} results, but its `bufferize` gave {len(values)} values")
        for result, value in zip(results, values, strict=False):
            if result.is_used:
                is_crossing = isinstance(result.type, TensorType) and not isinstance(value.type, TensorType)
                if is_crossing and not isinstance(value.type, BaseMemRefType):
                    raise op.error(f"has a tensor as result #{result.index}, but its `bufferize` gave '{value.type}'")
                result.replace_uses_with(self._as_tensor(value, result.type, op) if is_crossing else value)
        op.erase()

    def _join_crossings(self) -> None:
        for op in self._to_buffers:
            inner = None if op.is_erased else op.operands[0].op
            if isinstance(inner, ToTensor):
                self._rewriter.focus(op)
                buffer = cast_or_copy(inner.operands[0], op.result.type, self._alignment)
                if buffer is not None:
                    op.result.replace_uses_with(buffer)
                    op.erase()
        for op in self._to_tensors:
            if not op.is_erased and not op.result.is_used:
                op.erase()
        for op in self._to_buffers + self._to_tensors:  # few are left, and making a location takes time
            if not op.is_erased and has_unknown_location(op):
                op.set_location(op.operands[0].location)
        self._to_buffers, self._to_tensors = [], []


def _cross(kind: Any, value: Value, type: Type, after: Operation | None) -> Operation:
    """A `to_tensor` or a `to_buffer` of a value, right after an op, or else at the start of the value's block."""
    block = value.parent_block if after is None else after.parent_block
    assert block is not None
    op = create_op(kind.SPEC, [value], [type])
    return block.insert(op, block.first_op if after is None else after.next_op)


def _is_unused(op: Operation) -> bool:
    return not any(result.is_used for result in op.results) and is_effect_free(op)
