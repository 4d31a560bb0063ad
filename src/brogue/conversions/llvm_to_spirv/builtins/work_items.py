"""Where a work-item is."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.types import scalar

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
