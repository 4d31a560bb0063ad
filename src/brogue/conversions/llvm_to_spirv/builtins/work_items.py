"""Where a work-item is."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.symbols import built_in
from brogue.conversions.llvm_to_spirv.types import scalar
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.make import number
from brogue.ir.core import Value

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
def _query(lowering: OpenCLLowering, call: Call, dimension: Value | None = None) -> Value:
    name = _VARIABLES.get(call.words[0], call.words[0])
    variable = built_in(lowering, name)
    value = make.load(make.address(variable), variable.type.pointee)
    if dimension is not None:
        element, index = scalar(value.type), number(dimension)
        beyond = make.constant(name.endswith(("Size", "Workgroups")), element)
        if index is None:
            is_within = spirv.ULessThan(dimension, 3).result
            within = make.select(is_within, dimension, make.constant(0, dimension.type))
            value = make.select(
                is_within, spirv.VectorExtractDynamic(value, within, result_types=[element]).result, beyond
            )
        else:
            value = make.extract(value, index) if index < 3 else beyond
    return make.resize(value, call.type)
