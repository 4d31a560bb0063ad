"""Queues on the device: their events and ranges, and the blocks that a kernel enqueues."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, known
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.memory import cast_pointer
from brogue.conversions.llvm_to_spirv.types import convert_type
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import kernels
from brogue.ir.attributes import TypeAttr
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
def _event(b: Builder, call: Call, *arguments: V) -> Any:
    return b.op(_EVENTS[call.name], call.type, *arguments)


@builtin("is_valid_event")
def _is_valid(b: Builder, call: Call, event: V) -> V:
    return b.resize(b.op("IsValidEvent", I1, event), call.type)


@builtin("capture_event_profiling_info")
def _capture(b: Builder, call: Call, event: V, name: V, value: V) -> None:
    b.op("CaptureEventProfilingInfo", None, event, name, b.pointer_to(value, I8))


@builtin("enqueue_marker")
def _marker(b: Builder, call: Call, queue: V, count: V, *events: V) -> Any:
    return b.op("EnqueueMarker", I32, queue, count, *[b.pointer_to(each, kernels.DeviceEventType()) for each in events])


@builtin("ndrange_([123])D")
def _range(b: Builder, call: Call, result: V, *given: V) -> None:
    rank = int(call.words[0])
    if rank > 1:
        given = tuple(b.load(each, spirv.ArrayType(b.target.size_type, rank)) for each in given)
    zero = b.null(given[0].type)
    offset, size, local = given if len(given) == 3 else (zero, *given, zero)[:3]
    held = (call.op.arg_attrs or ())[0].get("llvm.sret") if call.op.arg_attrs else None
    is_struct = isinstance(result.type.pointee, spirv.StructType)
    type = convert_type(held.value) if isinstance(held, TypeAttr) and not is_struct else result.type.pointee
    b.store(result, b.op("BuildNDRange", type, size, local, offset))


def _load_range(b: Builder, pointer: V) -> V:
    return b.load(pointer, spirv.StructType([I32, *[spirv.ArrayType(b.target.size_type, 3)] * 3]))


def _block(b: Builder, call: Call, at: int, literal: V) -> list[V]:
    """The function that is the call's argument `at`, and the block's literal with its size and alignment."""
    source = call.op.callee_operands[at].op
    while isinstance(source, llvm.AddrSpaceCast | llvm.Bitcast):
        source = source.operands[0].op
    if not isinstance(source, llvm.AddressOf) or not isinstance(b.target.symbols.get(source.global_name), spirv.Func):
        raise Error("the block to enqueue must be known when the kernel is compiled")
    literal = b.pointer_to(literal, I8)
    function = b.add(kernels.FunctionOf(source.global_name, result_types=[literal.type]))
    return [function, literal, b.load(literal, I32, 4), b.load(b.offset(literal, 4), I32, 4)]


@builtin("__enqueue_kernel_(basic|basic_events|varargs|events_varargs|vaargs|events_vaargs)")
def _enqueue(b: Builder, call: Call, queue: V, flags: V, ndrange: V, *given: V) -> Any:
    at = 3 if "events" in call.name else 0
    events = spirv.PointerType(kernels.DeviceEventType(), "Generic")
    count, *lists = given[:at] or (b.constant(0, I32), b.null(events), b.null(events))
    lists = [b.coerce(cast_pointer(b, each, "Generic"), events) for each in lists]
    sizes = []
    if "args" in call.name:
        first = b.pointer_to(given[at + 3], b.target.size_type)
        indices = range(known(given[at + 2], "number of local pointers"))
        sizes = [b.resize(b.load(b.offset(first, index), b.target.size_type), I32) for index in indices]
    block = _block(b, call, 3 + at, given[at + 1])
    return b.op("EnqueueKernel", I32, queue, flags, _load_range(b, ndrange), count, *lists, *block, *sizes)


@builtin(f"__get_kernel_{one_of(_QUERIES)}_impl")
def _query(b: Builder, call: Call, *given: V) -> Any:
    ranges = [_load_range(b, each) for each in given[:-2]]
    return b.op(_QUERIES[call.words[0]], I32, *ranges, *_block(b, call, len(ranges), given[-1]))
