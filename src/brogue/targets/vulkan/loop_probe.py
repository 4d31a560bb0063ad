"""Finds out whether lavapipe cut a shader's loops short.

That driver gives each group of invocations that run in step one budget of 65,535 trips, for all their loops in all
functions. Once it is spent, each loop ends after one trip, and nothing tells of it. So the entry point is wrapped in a
function that afterwards runs a loop of two trips, and sets a flag if it made fewer. The number comes from a buffer, so
that the driver cannot unroll the loop.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Final

from brogue.analysis.symbols import SymbolTable
from brogue.dialects import spirv
from brogue.files import parse
from brogue.ir.attributes import SymbolRefAttr
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.loader import require

_TRIPS: Final = 2
_PROBE: Final = """
!buffer = !spirv.ptr<!spirv.struct<(i32 [0], i32 [4]), {block}>, {storage}>
!word = !spirv.ptr<i32, {storage}>
spirv.module Logical GLSL450 {{
  spirv.GlobalVariable @loop_probe bind(0, {binding}) : !buffer
  spirv.func @wrapper() "None" {{
    spirv.FunctionCall @wrapper() : () -> ()
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @loop_probe : !buffer
    %given = spirv.AccessChain %buffer[%zero] : !buffer, i32 -> !word
    %flag = spirv.AccessChain %buffer[%one] : !buffer, i32 -> !word
    %wanted = spirv.Load "{storage}" %given : i32
    %counter = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
    spirv.mlir.loop {{
      spirv.Branch ^header
    ^header:
      %count = spirv.Load "Function" %counter : i32
      %more = spirv.ULessThan %count, %wanted : i32
      spirv.BranchConditional %more, ^step, ^end
    ^step:
      %next = spirv.IAdd %count, %one : i32
      spirv.Store "Function" %counter, %next : i32
      spirv.Branch ^header
    ^end:
      spirv.mlir.merge
    }}
    %made = spirv.Load "Function" %counter : i32
    %is_short = spirv.INotEqual %made, %wanted : i32
    spirv.mlir.selection {{
      spirv.BranchConditional %is_short, ^tell, ^end
    ^tell:
      spirv.Store "{storage}" %flag, %one : i32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }}
    spirv.Return
  }}
}}"""


def add_probe(symbols: SymbolTable, entry: str, taken: Collection[tuple[int, int]]) -> spirv.GlobalVariable:
    """Wrap an entry point. Gives the new buffer, at a set and binding that is not `taken`."""
    module: Any = symbols.op
    version = module.vce_triple.version if module.vce_triple else ""
    block, storage = ("Block", "StorageBuffer") if version >= "v1.3" else ("BufferBlock", "Uniform")
    binding = next(number for number in range(len(taken) + 1) if (0, number) not in taken)
    parts = parse(_PROBE.format(block=block, storage=storage, binding=binding))
    [variable], [wrapper] = parts.walk(spirv.GlobalVariable), parts.walk(spirv.Func)
    [call], [address] = wrapper.walk(spirv.FunctionCall), wrapper.walk(spirv.AddressOf)
    address.variable = symbols.insert(variable)
    original: Any = symbols.lookup(entry)
    call.callee = original.sym_name = symbols.insert(wrapper)
    wrapper.sym_name = entry
    if version >= "v1.4":  # from which on an interface lists the buffers too
        for op in module.walk(spirv.EntryPoint):
            if op.fn == entry:
                op.interface = [*op.interface, SymbolRefAttr(variable.sym_name)]
    return variable


def new_probe() -> Any:
    """The array for the probe's buffer."""
    return require("numpy").array([_TRIPS, 0], "uint32")


def check_probe(array: Any, entry: str, device: str) -> None:
    if array[1]:
        error = Error(
            f"'{device}' cut the loops of '{entry}' short, after 65,535 trips in all; no NumPy array was changed"
        )
        raise error.hint("spread the work over more invocations or more launches, or run it on a GPU")
