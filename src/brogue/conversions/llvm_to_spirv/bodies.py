"""The blocks of a function or of a global's initializer, and the ops that lead from one to another."""

from __future__ import annotations

from typing import Final

from brogue.analysis.dominance import reverse_post_order
from brogue.conversions.llvm_to_spirv import (
    aggregates,
    arithmetic,
    arrays,
    called_intrinsics,
    intrinsics,
    memory,
    metadata,
)
from brogue.conversions.llvm_to_spirv.builtins import call_builtin, is_builtin
from brogue.conversions.llvm_to_spirv.decorations import decorate
from brogue.conversions.llvm_to_spirv.function_pointers import call_indirectly
from brogue.conversions.llvm_to_spirv.lowering import ON_DEMAND, OpenCLLowering
from brogue.conversions.llvm_to_spirv.pointees import inferred_type
from brogue.conversions.llvm_to_spirv.rules import RULES, rule
from brogue.conversions.llvm_to_spirv.symbols import building_body
from brogue.conversions.llvm_to_spirv.types import convert_type, is_wide
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import dense_from_bits
from brogue.ir.types import VectorType
from brogue.support.diagnostics import Error

RULE_MODULES: Final = (aggregates, arithmetic, arrays, called_intrinsics, intrinsics, memory)


def lower_body(lowering: OpenCLLowering, source: Region, entry: Block) -> None:
    """Blocks that cannot be reached are left out."""
    order = reverse_post_order(source, keep_order=True)
    with building_body(entry):
        lowering.blocks[source.entry] = entry
        for block in order[1:]:
            new = make.new_block(*[inferred_type(each, lowering.sources) for each in block.arguments])
            lowering.blocks[block] = new
            for argument, lowered in zip(block.arguments, new.arguments, strict=True):
                lowering.bind(argument, lowered)
        for argument, lowered in zip(source.arguments, entry.arguments, strict=True):
            lowering.bind(argument, arithmetic.cleared(lowered, argument.type))
        for block in order:
            make.continue_in(lowering.blocks[block])
            for op in block:
                _lower_with_decorations(lowering, op)


def lower_initializer(lowering: OpenCLLowering, source: Region) -> Value:
    *ops, last = source.entry.ops
    for op in ops:
        _lower_with_decorations(lowering, op)
    return make.coerce(lowering.get(last.operands[0]), convert_type(last.operands[0].type))


def _last_built(lowering: OpenCLLowering) -> Operation | None:
    block = lowering.rewriter.block
    return None if block is None else block.last_op


def _lower_with_decorations(lowering: OpenCLLowering, op: Operation) -> None:
    """An op's decorations go to the instruction that gives its result, if its rule made that last."""
    if op.spec in ON_DEMAND or intrinsics.is_dropped(op):
        return
    if not op.attributes:
        lowering.lower_op(op)
        return
    before = _last_built(lowering)
    lowering.lower_op(op)
    last = _last_built(lowering)
    if op.results and last is not None and last is not before and lowering.get(op.result) in last.results:
        try:
            decorate(last, *lowering.usable(metadata.decorations_of(op)))
        except Error as error:
            raise located_at(op, error) from None


def located_at(op: Operation, error: Error) -> Error:
    return error if error.diagnostics[0].position else op.error(error.message, named=False)


def callee_of(op: llvm.Call) -> str:
    """A call whose type is not its callee's goes through the function's address. "" if the callee is unknown."""
    address = None if op.callee else op.callee_operands[0].op
    return address.global_name if isinstance(address, llvm.AddressOf) else op.callee or ""


@RULES.lower(llvm.Call)
def _call(op: llvm.Call, lowering: OpenCLLowering) -> Value | None:
    name = callee_of(op)
    source, function = lowering.sources.get(name), lowering.symbols.get(name)
    arguments = [lowering.get(each) for each in (op.callee_operands if op.callee else op.callee_operands[1:])]
    if source is None:
        if op.var_callee_type is not None:
            raise Error("the callee takes a variable number of arguments, which SPIR-V cannot say")
        returned = call_indirectly(op, lowering.get(op.callee_operands[0]), arguments)
        return None if returned is None else arithmetic.cleared(returned, op.result.type)
    if lowering.once(source, lambda: is_builtin(source)):
        return call_builtin(lowering, op, name, arguments)
    assert isinstance(function, spirv.Func)
    result = make.call(function, arguments)
    if not op.results:
        return None
    if result is None or result.type is not convert_type(op.result.type):
        raise Error(f"'{name}' does not return '{op.result.type}'")
    return arithmetic.cleared(result, op.result.type) if source.is_external else result


@rule("return")
def _return(op: llvm.Return, lowering: OpenCLLowering, value: Value | None = None) -> None:
    if value is None:
        spirv.Return()
    else:
        spirv.ReturnValue(make.coerce(value, convert_type(op.operands[0].type)))


@RULES.lower(llvm.Unreachable)
def _unreachable(op: llvm.Unreachable, lowering: OpenCLLowering) -> None:
    if lowering.rewriter.block is lowering.rewriter.constants_block:  # the dialect forbids it in the entry block
        after = make.new_block()
        spirv.Branch(after)
        make.continue_in(after)
    spirv.Unreachable()


def _edges(op: llvm.Br | llvm.CondBr | llvm.Switch, lowering: OpenCLLowering) -> list[tuple[Block, list[Value]]]:
    edges = []
    for at, successor in enumerate(op.successors):
        block = lowering.blocks[successor]
        passed = zip(op.successor_operands(at), block.argument_types, strict=True)
        edges.append((block, [make.coerce(lowering.get(value), type) for value, type in passed]))
    return edges


@RULES.lower(llvm.Br)
def _branch(op: llvm.Br, lowering: OpenCLLowering) -> None:
    [(target, values)] = _edges(op, lowering)
    spirv.Branch(target, values)


@RULES.lower(llvm.CondBr)
def _conditional(op: llvm.CondBr, lowering: OpenCLLowering) -> None:
    (yes, yes_values), (no, no_values) = _edges(op, lowering)
    spirv.BranchConditional(lowering.get(op.condition), yes, no, yes_values, no_values)


@RULES.lower(llvm.Switch)
def _switch(op: llvm.Switch, lowering: OpenCLLowering) -> None:
    (default, default_values), *cases = _edges(op, lowering)
    if not cases or op.case_values is None:
        spirv.Branch(default, default_values)
        return
    if is_wide(op.value.type):
        raise Error("SPIR-V has no 'switch' for integers of more than 64 bits")
    selector = arithmetic.widen(lowering.get(op.value), op.value.type.width, False)
    spirv.Switch(
        selector=selector,
        default_target=default,
        default_operands=default_values,
        literals=dense_from_bits(VectorType([len(cases)], selector.type), op.case_values.bit_patterns()),
        targets=[block for block, _ in cases],
        target_operands=[values for _, values in cases],
    )
