"""`--convert-to-spirv`: kernels in the core dialects become a compute module. `docs/guides/spirv.md` is the guide.

The dialects that bring rules of their own are first lowered to the core ones. Then the driver of `brogue.rewrite`
builds each kernel anew, in a function of a new spirv.module, with a `VulkanLowering` as the state of its rules.
`kernels` turns the arguments into buffers, push constants and ids. From there on a vector stands as a list of scalars,
a memref as a `View` of a variable, and calls are inlined. Last, `requirements` finds what the module asks of a device.

`--convert-gpu-to-spirv` does the same for the kernels of a gpu.module, by `gpu_kernels` and `gpu_groups`.
"""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.to_core import lower_dialects
from brogue.conversions.to_spirv import floats, functions, gpu_groups, gpu_kernels, integers, vectors  # noqa: F401 (they add rules)
from brogue.conversions.to_spirv.kernels import WORKGROUP_SIZE, lower_kernels, workgroup_size
from brogue.conversions.to_spirv.lowering import VulkanLowering
from brogue.conversions.to_spirv.rules import RULES
from brogue.dialects import func
from brogue.ir.core import Operation
from brogue.ir.types import I32, I64, IntegerType
from brogue.passes import define_pass
from brogue.support.diagnostics import Error

__all__ = ["VulkanLowering"]


@define_pass("convert-to-spirv", anchor="builtin.module", title="ConvertToSPIRVPass")
def convert_to_spirv(op: Operation, *, index_bitwidth: int = 32, fast_math: bool = False) -> None:
    """Replace what the module holds with a spirv.module for Vulkan, which has an entry point for each kernel."""
    if index_bitwidth not in (32, 64):
        raise Error(f"'convert-to-spirv' lowers 'index' to 32 or 64 bits, not to {index_bitwidth}")
    index_type = IntegerType(index_bitwidth)
    lower_dialects(op)
    body = op.regions[0].entry
    kernels = {each: sizes for each in body if isinstance(each, func.Func) and (sizes := workgroup_size(each))}
    if not kernels:
        raise op.error(f"has no kernel; mark a function with 'attributes {{{WORKGROUP_SIZE} = array<i32: 64>}}'")
    module = lower_kernels(op, kernels, lambda table, entry: VulkanLowering(RULES, table, entry, index_type, fast_math))
    for old in reversed(body.ops):
        old.erase()
    body.append(module)


@define_pass("convert-gpu-to-spirv", anchor="builtin.module", title="ConvertGPUToSPIRV")
def convert_gpu_to_spirv(op: Operation, *, use_64bit_index: bool = False, fast_math: bool = False) -> None:
    """Put before each gpu.module a spirv.module for Vulkan, which has an entry point for each of its kernels."""
    index_type = I64 if use_64bit_index else I32
    launched = gpu_kernels.launched_sizes(op)
    symbols = SymbolTable(op)
    for original in [each for each in op.regions[0].entry if each.name == "gpu.module"]:
        copy = original.clone()
        lower_dialects(copy)
        kernels = gpu_kernels.prepare_kernels(copy, launched)
        if kernels:
            module = lower_kernels(
                copy, kernels, lambda table, entry: VulkanLowering(RULES, table, entry, index_type, fast_math)
            )
            module.sym_name = f"__spv__{copy.sym_name}"
            symbols.insert(module, original)
        copy.erase()
