"""Queues on the device: their events and ranges, and the blocks that a kernel enqueues."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.memory import cast_pointer
from brogue.conversions.llvm_to_spirv.types import convert_type
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import kernels, make
from brogue.dialects.spirv.make import known
from brogue.ir.attributes import TypeAttr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import I1, I8, I32
from brogue.support.diagnostics import Error

_EVENTS: Final = {
    "retain_event": "RetainEvent",
    "release_event": "ReleaseEvent",
    "create_user_event": "CreateUserEvent",
    "set_user_event_status": "SetUserEventStatus",
    "get_default_queue": "GetDefaultQueue",
}
_QUERIES: Final = {
    "work_group_size": "GetKernelWorkGroupSize",
    "preferred_work_group_size_multiple": "GetKernelPreferredWorkGroupSizeMultiple",
    "sub_group_count_for_ndrange": "GetKernelNDrangeSubGroupCount",
    "max_sub_group_size_for_ndrange": "GetKernelNDrangeMaxSubGroupSize",
}


@builtin(one_of(_EVENTS))
def _event(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction(_EVENTS[call.name], call.type, *arguments)


@builtin("is_valid_event")
def _is_valid(lowering: OpenCLLowering, call: Call, event: Value) -> Value:
    return make.resize(spirv.IsValidEvent(event, result_types=[I1]).result, call.type)


@builtin("capture_event_profiling_info")
def _capture(lowering: OpenCLLowering, call: Call, event: Value, name: Value, value: Value) -> None:
    spirv.CaptureEventProfilingInfo(event, name, make.pointer_to(value, I8))


@builtin("enqueue_marker")
def _marker(lowering: OpenCLLowering, call: Call, queue: Value, count: Value, *events: Value) -> Value:
    return make.instruction(
        "EnqueueMarker", I32, queue, count, *[make.pointer_to(each, kernels.DeviceEventType()) for each in events]
    ).result


@builtin("ndrange_([123])D")
def _range(lowering: OpenCLLowering, call: Call, result: Value, *given: Value) -> None:
    rank = int(call.words[0])
    if rank > 1:
        given = tuple(make.load(each, spirv.ArrayType(lowering.size_type, rank)) for each in given)
    zero = make.null(given[0].type)
    offset, size, local = given if len(given) == 3 else (zero, *given, zero)[:3]
    held = (call.op.arg_attrs or ())[0].get("llvm.sret") if call.op.arg_attrs else None
    is_struct = isinstance(result.type.pointee, spirv.StructType)
    type = convert_type(held.value) if isinstance(held, TypeAttr) and not is_struct else result.type.pointee
    make.store(result, make.instruction("BuildNDRange", type, size, local, offset).result)


def _load_range(lowering: OpenCLLowering, pointer: Value) -> Value:
    return make.load(pointer, spirv.StructType([I32, *[spirv.ArrayType(lowering.size_type, 3)] * 3]))


def _block(lowering: OpenCLLowering, call: Call, at: int, literal: Value) -> list[Value]:
    """The function that is the call's argument `at`, and the block's literal with its size and alignment."""
    source = call.op.callee_operands[at].op
    while isinstance(source, llvm.AddrSpaceCast | llvm.Bitcast):
        source = source.operands[0].op
    if not isinstance(source, llvm.AddressOf) or not isinstance(lowering.symbols.get(source.global_name), spirv.Func):
        raise Error("the block to enqueue must be known when the kernel is compiled")
    literal = make.pointer_to(literal, I8)
    function = kernels.FunctionOf(source.global_name, result_types=[literal.type]).result
    return [
        function,
        literal,
        make.load(literal, I32, 4),
        make.load(make.offset(literal, make.constant(4, lowering.size_type)), I32, 4),
    ]


@builtin("__enqueue_kernel_(basic|basic_events|varargs|events_varargs|vaargs|events_vaargs)")
def _enqueue(lowering: OpenCLLowering, call: Call, queue: Value, flags: Value, ndrange: Value, *given: Value) -> Value:
    at = 3 if "events" in call.name else 0
    events = spirv.PointerType(kernels.DeviceEventType(), "Generic")
    count, *lists = given[:at] or (make.constant(0, I32), make.null(events), make.null(events))
    lists = [make.coerce(cast_pointer(each, "Generic"), events) for each in lists]
    sizes = []
    if "args" in call.name:
        first = make.pointer_to(given[at + 3], lowering.size_type)
        indices = range(known(given[at + 2], "number of local pointers"))
        pointers = (make.offset(first, make.constant(index, lowering.size_type)) for index in indices)
        sizes = [make.resize(make.load(each, lowering.size_type), I32) for each in pointers]
    block = _block(lowering, call, 3 + at, given[at + 1])
    return make.instruction(
        "EnqueueKernel", I32, queue, flags, _load_range(lowering, ndrange), count, *lists, *block, *sizes
    ).result


@builtin(f"__get_kernel_{one_of(_QUERIES)}_impl")
def _query(lowering: OpenCLLowering, call: Call, *given: Value) -> Value:
    ranges = [_load_range(lowering, each) for each in given[:-2]]
    return make.instruction(
        _QUERIES[call.words[0]], I32, *ranges, *_block(lowering, call, len(ranges), given[-1])
    ).result
