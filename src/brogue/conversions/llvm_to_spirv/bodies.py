"""The blocks of a function, or of a global's initializer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import (
    aggregates,
    arithmetic,
    called_intrinsics,
    intrinsics,
    memory,
    metadata,
    wide,
)
from brogue.conversions.llvm_to_spirv.builder import Builder, V, decorate
from brogue.conversions.llvm_to_spirv.builtins import call_builtin, is_builtin
from brogue.conversions.llvm_to_spirv.pointees import inferred_type
from brogue.conversions.llvm_to_spirv.rules import RULES
from brogue.conversions.llvm_to_spirv.types import convert_type, is_split, is_wide, lanes, scalar
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv.types import member_count, member_type
from brogue.ir.attributes import IntegerAttr
from brogue.ir.building import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.elements import dense_from_bits
from brogue.ir.term import Type
from brogue.ir.types import VectorType
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

RULE_MODULES: Final = (aggregates, arithmetic, intrinsics, memory)
_ON_DEMAND: Final = (llvm.Constant, llvm.Zero, llvm.Undef, llvm.Poison, llvm.AddressOf)
_SATURATING: Final = ("llvm.fptosi.sat.", "llvm.fptoui.sat.")
_OF_ANY_TYPE: Final = (
    *(llvm.Load, llvm.Store, llvm.Bitcast, llvm.Freeze, llvm.ExtractValue, llvm.InsertValue),
    *(llvm.ExtractElement, llvm.InsertElement, llvm.ShuffleVector),
)


@memoized
def _is_array(type: Type) -> bool:
    return is_split(type) or is_wide(type)


def located(error: Error, op: Operation) -> Error:
    return error if error.diagnostics[0].position else op.error(error.message, named=False)


def callee_of(op: llvm.Call) -> str:
    """A call whose type is not its callee's goes through the function's address. "" if the callee is unknown."""
    address = None if op.callee else op.callee_operands[0].op
    return address.global_name if isinstance(address, llvm.AddressOf) else op.callee or ""


def _dominators_first(region: Region) -> list[Block]:
    """The reachable blocks, in reverse postorder."""
    order, seen, path = [], {region.entry}, [(region.entry, list(region.entry.successors))]
    while path:
        block, rest = path[-1]
        if not rest:
            order.append(path.pop()[0])
        elif (following := rest.pop()) not in seen:
            seen.add(following)
            path.append((following, list(following.successors)))
    return order[::-1]


def _inserted_at(op: Operation | None) -> int | None:
    """The member that an op sets, if it sets one directly."""
    if isinstance(op, llvm.InsertValue) and len(op.position) == 1:
        return op.position[0]
    if isinstance(op, llvm.InsertElement) and isinstance(op.position.op, llvm.Constant):
        index, count = op.position.op.value, lanes(op.result.type)
        return index.unsigned if isinstance(index, IntegerAttr) and index.unsigned < count and count > 1 else None
    return None


class Body:
    def __init__(self, builder: Builder, functions: Mapping[str, llvm.Func]) -> None:
        self._b = builder
        self._functions = functions
        self._values: dict[V, V] = {}
        self._blocks: dict[Block, Block] = {}
        self._partial: dict[V, dict[int, V]] = {}  # the members so far of each composite that is being filled

    def convert_function(self, source: Region) -> None:
        b, order = self._b, _dominators_first(source)
        for block in order:
            types = () if block.is_entry else [inferred_type(each, self._functions) for each in block.arguments]
            new = self._blocks[block] = b.entry if block.is_entry else b.new_block(*types)
            self._values.update(zip(block.arguments, new.arguments, strict=True))
        for argument in source.arguments:
            self._values[argument] = arithmetic.cleared(b, self._values[argument], argument.type)
        for block in order:
            b.block = self._blocks[block]
            for op in block:
                self._convert(op)
        b.drop_unused_constants()

    def convert_initializer(self, source: Region) -> V:
        *ops, last = source.entry.ops
        for op in ops:
            self._convert(op)
        return self._b.coerce(self._value(last.operands[0]), convert_type(last.operands[0].type))

    def _value(self, value: V) -> V:
        if isinstance(value.op, _ON_DEMAND):
            made: V = RULES[value.op.name.removeprefix("llvm.")](self._b, value.op)
            return made
        return self._values[value]

    def _convert(self, op: Operation) -> None:
        if isinstance(op, _ON_DEMAND) or intrinsics.is_dropped(op):
            return
        self._b.location = op.location
        try:
            if op.next_op is None:
                self._terminate(op)
            elif not self._fill(op):
                last = self._b.block.last_op
                result = self._apply(op)
                if op.results:
                    self._values[op.result] = result
                    if result.op is not last and result.op is self._b.block.last_op:
                        decorate(result.op, *self._b.target.usable(metadata.decorations_of(op)))
        except Error as error:
            raise located(error, op) from None

    def _apply(self, op: Operation) -> Any:
        if isinstance(op, llvm.Call):
            return self._call(op)
        if not isinstance(op, _OF_ANY_TYPE):
            types = list(filter(_is_array, (*op.operand_types, *op.result_types)))
            if any(map(is_split, types)) and op.results and isinstance(op.results[0].type, VectorType):
                return self._by_element(op)
            if isinstance(op, llvm.CallIntrinsic) and op.intrin.startswith(_SATURATING):
                return called_intrinsics.saturate(self._b, op, self._value(op.args[0]))
            if any(map(is_wide, types)) and not isinstance(op, llvm.Select | llvm.GEP):
                return wide.convert_wide(self._b, op, self._value)
        if isinstance(op, llvm.CallIntrinsic):
            return called_intrinsics.convert_call(self._b, op, self._value)
        rule = RULES.get(op.name.removeprefix("llvm."))
        if rule is None:
            raise Error(f"'{op.name}' cannot be converted to SPIR-V")
        return rule(self._b, op, *map(self._value, op.operands))

    def _by_element(self, op: Operation) -> V:
        """Converts the op's scalar form once for each element."""
        b, type = self._b, op.result.type
        arguments = Block([scalar(each) for each in op.operand_types]).arguments
        single = create_op(op.spec, arguments, [scalar(type)], {**op.properties, **op.attributes}, location=op.location)
        columns = [
            b.elements(self._value(each)) if isinstance(each.type, VectorType) else [self._value(each)] * lanes(type)
            for each in op.operands
        ]
        results = []
        for row in zip(*columns, strict=True):
            self._values.update(zip(arguments, row, strict=True))
            results.append(self._apply(single))
        return b.assemble(convert_type(type), results)

    def _fill(self, op: Operation) -> bool:
        """Turns a chain of insertions into an undefined value into one composite, as an initializer needs."""
        index = _inserted_at(op)
        if index is None:
            return False
        container = op.operands[0]
        if container not in self._partial and not isinstance(container.op, llvm.Undef | llvm.Poison):
            return False
        b, type = self._b, convert_type(op.result.type)
        members = self._partial.pop(container, {})
        members[index] = b.coerce(self._value(op.operands[1]), member_type(type, index))
        uses = op.result.uses
        if len(uses) == 1 and uses[0].index == 0 and _inserted_at(uses[0].op) is not None:
            self._partial[op.result] = members
        else:
            indices = range(member_count(type) or 0)
            parts = [members[at] if at in members else b.undef(member_type(type, at)) for at in indices]
            self._values[op.result] = b.construct(type, parts)
        return True

    def _call(self, op: llvm.Call) -> Any:
        name = callee_of(op)
        if name not in self._functions:
            raise Error("SPIR-V for OpenCL has no indirect calls")
        arguments = [self._value(each) for each in op.callee_operands[op.callee is None :]]
        if is_builtin(self._functions[name]):
            return call_builtin(self._b, op, name, arguments)
        result = self._b.call(self._b.target.symbols[name], arguments)
        if op.results and (result is None or result.type is not convert_type(op.result.type)):
            raise Error(f"'{name}' does not return '{op.result.type}'")
        is_foreign = op.results and self._functions[name].is_external
        return arithmetic.cleared(self._b, result, op.result.type) if is_foreign else result

    def _edges(self, op: Any) -> list[tuple[Block, list[V]]]:
        edges = []
        for at, successor in enumerate(op.successors):
            block = self._blocks[successor]
            passed = zip(op.successor_operands(at), block.argument_types, strict=True)
            edges.append((block, [self._b.coerce(self._value(value), type) for value, type in passed]))
        return edges

    def _terminate(self, op: Operation) -> None:
        b = self._b
        if isinstance(op, llvm.Return):
            values = [b.coerce(self._value(each), convert_type(each.type)) for each in op.operands]
            b.add(spirv.ReturnValue(values[0]) if values else spirv.Return())
        elif isinstance(op, llvm.Unreachable):
            if b.block is b.entry:  # the dialect forbids it there
                b.add(spirv.Branch(after := b.new_block()))
                b.block = after
            b.add(spirv.Unreachable())
        elif isinstance(op, llvm.Br | llvm.CondBr | llvm.Switch):
            self._branch(op)
        else:
            raise Error(f"'{op.name}' cannot be converted to SPIR-V")

    def _branch(self, op: llvm.Br | llvm.CondBr | llvm.Switch) -> None:
        b = self._b
        (first, first_values), *rest = self._edges(op)
        if not rest:
            b.add(spirv.Branch(first, first_values))
        elif isinstance(op, llvm.CondBr):
            b.add(spirv.BranchConditional(self._value(op.condition), first, rest[0][0], first_values, rest[0][1]))
        elif isinstance(op, llvm.Switch) and op.case_values is not None:
            if is_wide(op.value.type):
                raise Error("SPIR-V has no 'switch' for integers of more than 64 bits")
            selector = arithmetic.widen(b, self._value(op.value), op.value.type.width, False)
            switch = spirv.Switch(
                selector=selector,
                default_target=first,
                default_operands=first_values,
                literals=dense_from_bits(VectorType([len(rest)], selector.type), op.case_values.bit_patterns()),
                targets=[block for block, _ in rest],
                target_operands=[values for _, values in rest],
            )
            b.add(switch)
