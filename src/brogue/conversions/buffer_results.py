"""Passes that make functions return fewer buffers, and change their calls to match.

A result is dropped if each return gives the same argument for it, and callers then use their own operand. Or it becomes
a new last parameter, which each caller allocates and each return copies into. Both passes change only functions that
have a body and whose address is not taken.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.analysis.symbols import SymbolTables
from brogue.dialects import func, memref
from brogue.dialects.bufferization.tensors import plain_buffer_type
from brogue.dialects.memref.buffers import is_buffer
from brogue.dialects.memref.copies import always_casts
from brogue.ir.attributes import UNIT, DictionaryAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import BaseMemRefType, FunctionType
from brogue.passes import define_pass
from brogue.rewrite import Rewriter


def _calls_by_function(module: Operation, with_public: bool) -> dict[func.Func, list[func.Call]]:
    symbols = SymbolTables()
    taken = {symbols.lookup(op, op.value) for op in module.walk(func.Constant)}
    calls: dict[func.Func, list[func.Call]] = {
        function: []
        for function in module.walk(func.Func)
        if not function.is_external and function not in taken and (with_public or function.visibility != "public")
    }
    for call in module.walk(func.Call):
        callee = symbols.lookup(call, call.callee)
        if isinstance(callee, func.Func) and callee in calls:
            calls[callee].append(call)
    return calls


def _returns(function: func.Func) -> list[Operation]:
    return [block.terminator for block in function.body if isinstance(block.terminator, func.Return)]


def _keep_results(function: func.Func, kept: Sequence[int]) -> None:
    for end in _returns(function):
        end.set_operands([end.operands[at] for at in kept])
    described = [function.output_attributes(at) for at in kept]
    function.res_attrs = described if any(each.entries for each in described) else None
    function.function_type = FunctionType(
        function.body.entry.argument_types, [function.output_types[at] for at in kept]
    )


def _call_again(call: func.Call, operands: Sequence[Value], kept: Sequence[int]) -> dict[int, Value]:
    """Make a call that has only some of the results, and return those by their old indices."""
    types = [call.result_types[at] for at in kept]
    new = func.Call(call.callee, operands, no_inline=call.no_inline, result_types=types, attributes=call.attributes)
    return dict(zip(kept, new.results, strict=True))


def _cast(value: Value, type: Type) -> Value:
    return value if value.type is type else memref.Cast(value, result_types=[type]).result


def _uncast(value: Value) -> Value:
    while isinstance(value.op, memref.Cast):
        value = value.op.source
    return value


@define_pass("drop-equivalent-buffer-results", anchor="builtin.module")
def drop_equivalent_buffer_results(module: Operation) -> None:
    """Stop private functions from returning their own arguments."""
    for function, calls in _calls_by_function(module, False).items():
        arguments: dict[int, int] = {}
        for at, type in enumerate(function.output_types):
            returned = {_uncast(end.operands[at]) for end in _returns(function)}
            for value in returned if len(returned) == 1 else ():
                is_argument = value.op is None and value.parent_block is function.body.entry
                if is_argument and (value.type is type or memref.Cast.can_cast([value.type], [type])):
                    arguments[at] = value.index
        if not arguments:
            continue
        kept = [at for at in range(len(function.output_types)) if at not in arguments]
        _keep_results(function, kept)
        for call in calls:
            rewriter = Rewriter(call)
            with rewriter:
                results = _call_again(call, call.operands, kept)
                results |= {at: _cast(call.operands[index], call.result_types[at]) for at, index in arguments.items()}
            rewriter.replace(call, [results[at] for at in sorted(results)])


@define_pass("buffer-results-to-out-params", anchor="builtin.module")
def buffer_results_to_out_params(
    module: Operation,
    *,
    add_result_attr: bool = False,
    hoist_static_allocs: bool = False,
    modify_public_functions: bool = False,
) -> None:
    """Have each caller allocate the buffers that a function returned, and pass them as its last arguments."""
    found = _calls_by_function(module, modify_public_functions)
    for calls in found.values():
        for call in calls:
            _check_allocatable(call)
    for function, calls in found.items():
        moved = [at for at, type in enumerate(function.output_types) if isinstance(type, BaseMemRefType)]
        kept = [at for at in range(len(function.output_types)) if at not in moved]
        if not moved:
            continue
        _write_to_parameters(function, moved, add_result_attr, hoist_static_allocs)
        _keep_results(function, kept)
        for call in calls:
            rewriter = Rewriter(call)
            with rewriter:
                results = {at: _allocated(call.results[at].type) for at in moved}
                results |= _call_again(call, [*call.operands, *results.values()], kept)
            rewriter.replace(call, [results[at] for at in sorted(results)])


def _check_allocatable(call: func.Call) -> None:
    for result in filter(is_buffer, call.results):
        type = result.type
        if not type.has_static_shape:
            raise call.error("cannot create out param for dynamically shaped result", named=False)
        if not always_casts(plain_buffer_type(type, type.memory_space), type):
            raise call.error("cannot create out param for result with unsupported layout", named=False)


def _allocated(type: BaseMemRefType) -> Value:
    return _cast(memref.Alloc(result_types=[plain_buffer_type(type, type.memory_space)]).result, type)


def _write_to_parameters(function: func.Func, moved: Sequence[int], marks: bool, hoists: bool) -> None:
    entry, ends = function.body.entry, _returns(function)
    described = [function.input_attributes(at) for at in range(len(function.input_types))]
    for at in moved:
        described.append(
            DictionaryAttr(function.output_attributes(at).entries | ({"bufferize.result": UNIT} if marks else {}))
        )
        parameter = entry.add_argument(function.output_types[at], function.location)
        for end in ends:
            value = end.operands[at]
            # Only an allocation that is made once, and is not freed on some other way out, can become the parameter.
            is_only = len(ends) == 1 and value.parent_block is entry and value.type.has_static_shape
            if hoists and is_only and isinstance(value.op, memref.Alloc):
                value.replace_uses_with(parameter)
                value.op.erase()
            else:
                Rewriter(end).insert(memref.Copy(value, parameter))
    function.arg_attrs = described if any(each.entries for each in described) else None
