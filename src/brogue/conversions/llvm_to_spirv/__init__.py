"""OpenCL kernels, from the `llvm` dialect to `spirv`."""

from __future__ import annotations

from brogue.conversions.llvm_to_spirv.extensions import Extensions
from brogue.conversions.llvm_to_spirv.module import convert_module
from brogue.ir.core import Operation
from brogue.passes import define_pass


@define_pass("convert-llvm-to-spirv", title="ConvertLLVMToSPIRV")
def convert_llvm_to_spirv(op: Operation, *, spirv_ext: str = "") -> None:
    """Turn a module of OpenCL kernels in the llvm dialect into a spirv.module."""
    if op.name != "builtin.module":
        raise op.error("is not a module, which 'convert-llvm-to-spirv' runs on")
    converted = convert_module(op, Extensions(spirv_ext))
    block = op.regions[0].entry
    for each in block.ops:
        each.erase()
    for name in [name for name in op.attributes if name.startswith("llvm.")]:
        op.set_attribute(name, None)
    block.append(converted)
