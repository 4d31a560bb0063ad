"""Intel's subgroups: shuffles, and reading and writing blocks of buffers and images."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import scalar
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike

_TYPE_SUFFIX: Final = r"(?:_u[csil])?\d*"


@builtin("intel_sub_group_shuffle(?:_(down|up|xor))?")
def _shuffle(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction(f"INTEL.SubgroupShuffle{call.words[0].title()}", call.type, *arguments)


@builtin(f"intel_sub_group_block_read(?:{_TYPE_SUFFIX})")
@builtin(r"__spirv_SubgroupBlockReadINTEL(?:_R\w+)?")
def _read(lowering: OpenCLLowering, call: Call, source: Value, coordinate: Value | None = None) -> ValueLike:
    if coordinate is not None:
        return make.instruction("INTEL.SubgroupImageBlockRead", call.type, source, coordinate)
    return make.instruction("INTEL.SubgroupBlockRead", call.type, make.pointer_to(source, scalar(call.type)))


@builtin(f"intel_sub_group_block_write(?:{_TYPE_SUFFIX})")
@builtin("__spirv_SubgroupBlockWriteINTEL")
def _write(lowering: OpenCLLowering, call: Call, target: Value, *rest: Value) -> None:
    *coordinate, data = rest
    if coordinate:
        make.instruction("INTEL.SubgroupImageBlockWrite", None, target, *coordinate, data)
    else:
        make.instruction("INTEL.SubgroupBlockWrite", None, make.pointer_to(target, scalar(data.type)), data)


@builtin(f"intel_sub_group_media_block_(read|write){_TYPE_SUFFIX}")
def _media(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    *rest, image = arguments
    return make.instruction(f"INTEL.SubgroupImageMediaBlock{call.words[0].title()}", call.type, image, *rest)
