"""`--convert-to-spirv`: kernels in the core dialects become a compute module. `docs/guides/spirv.md` is the guide."""

from __future__ import annotations

from brogue.analysis.symbols import SymbolTable
from brogue.conversions.to_spirv import floats, functions, integers, vectors  # noqa: F401 (they register rules)
from brogue.conversions.to_spirv.kernels import SIGNATURES, WORKGROUP_SIZE, lower_kernel, new_function, workgroup_size
from brogue.conversions.to_spirv.lowering import Lowering
from brogue.conversions.to_spirv.requirements import deduce_requirements
from brogue.dialects import func, spirv
from brogue.ir.attributes import DictionaryAttr, TypeAttr
from brogue.ir.core import Block, Operation
from brogue.ir.types import IntegerType
from brogue.passes import define_pass
from brogue.support.diagnostics import Error


@define_pass("convert-to-spirv", anchor="builtin.module", title="ConvertToSPIRVPass")
def convert_to_spirv(op: Operation, *, index_bitwidth: int = 32, fast_math: bool = False) -> None:
    """Replace what the module holds with a spirv.module for Vulkan, which has an entry point for each kernel."""
    if index_bitwidth not in (32, 64):
        raise Error(f"'convert-to-spirv' lowers 'index' to 32 or 64 bits, not to {index_bitwidth}")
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
        b = Lowering(table, kernel, IntegerType(index_bitwidth), fast_math)
        signatures[kernel.sym_name] = TypeAttr(lower_kernel(b, kernel, entries[kernel], sizes))
        capabilities |= b.capabilities
    deduce_requirements(module, "v1.3", sorted(capabilities))
    module.set_attribute(SIGNATURES, DictionaryAttr(signatures))
    for old in reversed(body.ops):
        old.erase()
    body.append(module)
