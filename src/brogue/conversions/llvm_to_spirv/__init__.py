"""OpenCL kernels, from the `llvm` dialect to `spirv`.

`module` declares the variables and functions in a new spirv.module. The driver of `brogue.rewrite` then builds each
body there, block by block (`bodies`), with an `OpenCLLowering` as the state of its rules; the input stays as it is.
`types` says what each type becomes, and `pointees` what a pointer points to, which LLVM does not tell. A call of one of
OpenCL's functions goes to a row of `builtins`. Last, `needs` finds the version and capabilities that the module takes.
"""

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
