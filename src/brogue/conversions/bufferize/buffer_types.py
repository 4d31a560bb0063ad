"""Works out the type of each tensor's buffer, also ahead of the rewriting.

Most types follow from those of the operands. Where control flow meets, the type is that of all incoming buffers if they
agree, and else has a fully dynamic layout. A loop's body is therefore predicted first with the types that enter it, and
again whenever what it yields has widened one of them.
"""

from __future__ import annotations

from typing import Any, final

from brogue.analysis.symbols import SymbolTables
from brogue.conversions.bufferize.options import IDENTITY, Options, has_tensor_argument
from brogue.conversions.bufferize.survey import blocks_in_order, callee_of
from brogue.dialects.bufferization import ToTensor
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.ir.attributes import StridedLayoutAttr
from brogue.ir.core import Operation, Value
from brogue.ir.shaped_types import is_memref_element
from brogue.ir.term import Attribute
from brogue.ir.types import DYNAMIC, BaseMemRefType, MemRefType, RankedTensorType, ShapedType, TensorType


def dynamic_buffer_type(type: ShapedType, space: Attribute | None) -> BaseMemRefType:
    """The type that fits every buffer of this shape."""
    if not type.has_rank:
        return plain_buffer_type(type, space)
    return MemRefType(type.shape, type.element_type, StridedLayoutAttr([DYNAMIC] * type.rank, DYNAMIC), space)


def _check_elements(type: TensorType, user: Operation) -> None:
    if not is_memref_element(type.element_type):
        fault = f"element type '{type.element_type}' is not a valid memref element type"
        raise user.error(f"cannot bufferize value of type '{type}': {fault}", named=False)


def _owner_of(value: Value) -> Operation:
    block = value.parent_block
    owner = value.op or (None if block is None else block.parent_op)
    assert owner is not None
    return owner


@final
class TypePredictor:
    """The `BufferTypes` that ops are given."""

    def __init__(self, options: Options, symbols: SymbolTables) -> None:
        self._options = options
        self._symbols = symbols
        self._predicted: dict[Value, BaseMemRefType] = {}

    def type_of(self, value: Value) -> BaseMemRefType:
        known = self._known(value)
        if known is None:
            known = self._predicted[value] = self._predict(value)
        return known

    def default_space(self, value: Value) -> Attribute | None:
        return self._space(value.type, _owner_of(value))

    def boundary_type(self, type: TensorType, user: Operation) -> BaseMemRefType:
        _check_elements(type, user)
        space = None if self._options.must_infer_space else self._space(type, user)
        make = plain_buffer_type if self._options.boundary_layout == IDENTITY else dynamic_buffer_type
        return make(type, space)

    def callee_of(self, call: Operation) -> Operation | None:
        return callee_of(call, self._symbols)

    def forget(self, value: Value) -> None:
        self._predicted.pop(value, None)

    def predict_all(self, ops: list[Operation]) -> None:
        """Predict in order, so that no prediction recurses along a chain of ops."""
        for op in ops:
            if op.regions:
                self.predict_regions(op)
            for result in op.results:
                if isinstance(result.type, TensorType):
                    self._predicted[result] = self._predict(result)

    def predict_arguments(self, op: Operation) -> None:
        """Settle the types of the op's block arguments, unless that was done with a loop around it."""
        for argument in self._tensor_arguments(op):
            if argument not in self._predicted and self._incoming(argument):
                self.predict_regions(op)
                return

    def predict_regions(self, op: Operation) -> None:
        arguments = self._tensor_arguments(op) if has_tensor_argument(op) else []
        while True:
            for region in op.regions:
                for block in blocks_in_order(region):
                    for argument in block.arguments if arguments else ():
                        if isinstance(argument.type, TensorType):
                            self._predicted[argument] = self._predict_argument(argument, op)
                    self.predict_all(block.ops)
            if all(self._predict_argument(each, op) is self._predicted[each] for each in arguments):
                return

    def _tensor_arguments(self, op: Operation) -> list[Value]:
        blocks = [block for region in op.regions for block in region.blocks]
        return [each for block in blocks for each in block.arguments if isinstance(each.type, TensorType)]

    def _known(self, value: Value) -> BaseMemRefType | None:
        type = value.type
        if isinstance(type, BaseMemRefType):
            return type
        op = value.op
        if isinstance(op, ToTensor):
            made_from: BaseMemRefType = op.operands[0].type
            return made_from
        return self._predicted.get(value)

    def _incoming(self, value: Value) -> list[Value]:
        owner: Any = _owner_of(value)
        return list(owner.incoming_tensors(value)) if self._options.handles(owner) else []

    def _predict_argument(self, argument: Value, op: Operation) -> BaseMemRefType:
        """From what is known so far. It only ever widens, so that predicting a loop comes to an end."""
        incoming = self._incoming(argument)
        if not incoming:
            return self._predict(argument)
        types = [self._predicted[argument]] if argument in self._predicted else []
        for value in incoming:
            if self._known(value) is not None or not _is_inside(value, op):
                types.append(self.type_of(value))
        return _joined(types, op) if types else self._unknown_type(argument)

    def _predict(self, value: Value) -> BaseMemRefType:
        owner: Any = _owner_of(value)
        _check_elements(value.type, owner)
        if not self._options.handles(owner):
            return self._unknown_type(value)
        incoming = owner.incoming_tensors(value)
        if incoming:
            self._predicted[value] = self._unknown_type(value, False)  # for a cycle in code that cannot be reached
            return _joined([self.type_of(each) for each in incoming], owner)
        type: BaseMemRefType | None = owner.buffer_type(value, self)
        return self._unknown_type(value) if type is None else type

    def _unknown_type(self, value: Value, needs_space: bool = True) -> BaseMemRefType:
        make = plain_buffer_type if self._options.unknown_layout == IDENTITY else dynamic_buffer_type
        return make(value.type, self.default_space(value) if needs_space else None)

    def _space(self, type: TensorType, user: Operation) -> Attribute | None:
        if self._options.must_infer_space:
            raise user.error("could not infer memory space", named=False)
        return type.encoding if self._options.space_is_encoding and isinstance(type, RankedTensorType) else None


def _is_inside(value: Value, op: Operation) -> bool:
    return op.is_ancestor_of(_owner_of(value))


def _joined(types: list[BaseMemRefType], op: Operation) -> BaseMemRefType:
    first = types[0]
    if all(type is first for type in types):
        return first
    if any(type.memory_space is not first.memory_space for type in types):
        raise op.error(_SPACE_FAULTS.get(op.name, "incoming values have inconsistent memory spaces"), named=False)
    return dynamic_buffer_type(first, first.memory_space)


_SPACE_FAULTS = {
    "arith.select": "inconsistent memory space on true/false operands",
    "scf.for": "init_arg and yielded value bufferize to inconsistent memory spaces",
    "scf.if": "inconsistent memory space on then/else branches",
    "scf.index_switch": "inconsistent memory space on switch cases",
    "scf.while": "init_arg and yielded value bufferize to inconsistent memory spaces",
}
