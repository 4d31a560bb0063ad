"""`--convert-to-spirv`: kernels in the core dialects become a compute module. `docs/guides/spirv.md` is the guide.

The dialects that bring rules of their own are first lowered to the core ones. Then the driver of `brogue.rewrite`
builds each kernel anew, in a function of a new spirv.module, with a `VulkanLowering` as the state of its rules.
`kernels` turns the arguments into buffers, push constants and ids. From there on a vector stands as a list of scalars,
a memref as a `View` of a variable, and calls are inlined. Last, `requirements` finds what the module asks of a device.
"""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.to_core import lower_dialects
from brogue.conversions.to_spirv import floats, functions, integers, vectors  # noqa: F401 (they add rules)
from brogue.conversions.to_spirv.kernels import SIGNATURES, WORKGROUP_SIZE, lower_kernel, new_function, workgroup_size
from brogue.conversions.to_spirv.lowering import VulkanLowering
from brogue.conversions.to_spirv.requirements import deduce_requirements
from brogue.conversions.to_spirv.rules import RULES
from brogue.dialects import func, spirv
from brogue.ir.attributes import DictionaryAttr, TypeAttr
from brogue.ir.core import Block, Operation
from brogue.ir.types import IntegerType
from brogue.passes import define_pass
from brogue.support.diagnostics import Error

__all__ = ["VulkanLowering"]


@define_pass("convert-to-spirv", anchor="builtin.module", title="ConvertToSPIRVPass")
def convert_to_spirv(op: Operation, *, index_bitwidth: int = 32, fast_math: bool = False) -> None:
    """Replace what the module holds with a spirv.module for Vulkan, which has an entry point for each kernel."""
    if index_bitwidth not in (32, 64):
        raise Error(f"'convert-to-spirv' lowers 'index' to 32 or 64 bits, not to {index_bitwidth}")
    lower_dialects(op)
    body = op.regions[0].entry
    kernels = {each: sizes for each in body if isinstance(each, func.Func) and (sizes := workgroup_size(each))}
    if not kernels:
        raise op.error(f"has no kernel; mark a function with 'attributes {{{WORKGROUP_SIZE} = array<i32: 64>}}'")
    module = spirv.Module("Logical", "GLSL450", location=op.location)
    module.body.append(Block())
    table, entries = SymbolTable(module), {kernel: new_function(kernel) for kernel in kernels}
    for function in entries.values():  # first, so that they keep their names
        table.insert(function)
    signatures, capabilities = {}, set[str]()
    for kernel, sizes in kernels.items():
        lowering = VulkanLowering(RULES, table, entries[kernel], IntegerType(index_bitwidth), fast_math)
        signatures[kernel.sym_name] = TypeAttr(lower_kernel(lowering, kernel, sizes))
        capabilities |= lowering.capabilities
    deduce_requirements(module, "v1.3", sorted(capabilities))
    module.set_attribute(SIGNATURES, DictionaryAttr(signatures))
    for old in reversed(body.ops):
        old.erase()
    body.append(module)
