"""Where a work-item is, and the ranges and events of queues on the device."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.types import convert_type, scalar
from brogue.dialects import spirv
from brogue.dialects.spirv import kernels
from brogue.ir.attributes import TypeAttr
from brogue.ir.types import I1, I8, I32

_VARIABLES: Final = {
    "global_id": "GlobalInvocationId",
    "local_id": "LocalInvocationId",
    "group_id": "WorkgroupId",
    "global_offset": "GlobalOffset",
    "global_size": "GlobalSize",
    "local_size": "WorkgroupSize",
    "enqueued_local_size": "EnqueuedWorkgroupSize",
    "num_groups": "NumWorkgroups",
    "work_dim": "WorkDim",
    "global_linear_id": "GlobalLinearId",
    "local_linear_id": "LocalInvocationIndex",
    "sub_group_size": "SubgroupSize",
    "max_sub_group_size": "SubgroupMaxSize",
    "num_sub_groups": "NumSubgroups",
    "enqueued_num_sub_groups": "NumEnqueuedSubgroups",
    "sub_group_id": "SubgroupId",
    "sub_group_local_id": "SubgroupLocalInvocationId",
} | {f"sub_group_{side}_mask": f"Subgroup{side.title()}Mask" for side in ("eq", "ge", "gt", "le", "lt")}
_EVENTS: Final = {
    "retain_event": "RetainEvent",
    "release_event": "ReleaseEvent",
    "create_user_event": "CreateUserEvent",
    "set_user_event_status": "SetUserEventStatus",
    "get_default_queue": "GetDefaultQueue",
}


@builtin(f"get_{one_of(_VARIABLES)}")
@builtin(r"__spirv_BuiltIn(\w+)")
def _query(b: Builder, call: Call, dimension: V | None = None) -> V:
    name = _VARIABLES.get(call.words[0], call.words[0])
    variable = b.target.built_in(name, b.location)
    value = b.load(b.address(variable), variable.type.pointee)
    if dimension is not None:
        element, index = scalar(value.type), number(dimension)
        beyond = b.constant(name.endswith(("Size", "Workgroups")), element)
        if index is None:
            is_within = b.test("ULessThan", dimension, 3)
            within = b.select(is_within, dimension, b.constant(0, dimension.type))
            value = b.select(is_within, b.op("VectorExtractDynamic", element, value, within), beyond)
        else:
            value = b.extract(value, index) if index < 3 else beyond
    return b.resize(value, call.type)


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
