"""OpenCL's builtins, in their own spellings and in `__spirv_` ones.

Each family adds its rows to `table`. `mangling` splits the callee of a call into a name and parameters, the name picks
a row, and that builds the instructions from the call's lowered arguments.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.llvm_to_spirv.builtins import (
    bits,
    conversions,
    fixed_point,
    groups,
    images,
    instructions,
    math,
    matrices,
    pipes,
    queues,
    subgroups,
    synchronization,
    work_items,
)
from brogue.conversions.llvm_to_spirv.builtins.mangling import demangle
from brogue.conversions.llvm_to_spirv.builtins.table import Call, find
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import convert_type, scalar
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import grammar, make
from brogue.dialects.spirv.types import HandleType
from brogue.ir.core import Value
from brogue.ir.operands import as_value
from brogue.ir.term import Type
from brogue.ir.types import I32, FloatType
from brogue.support.diagnostics import Error

FAMILIES: Final = (
    bits,
    conversions,
    fixed_point,
    groups,
    images,
    instructions,
    math,
    matrices,
    pipes,
    queues,
    subgroups,
    synchronization,
    work_items,
)

# No library defines these, so one that the table lacks is an error, and not an import.
_RESERVED: Final = tuple(
    "__spirv_ intel_ amd_ arm_ sub_group_ work_group_ get_sub_group_ get_image_ get_kernel_ read_image write_image"
    " atomic_ atom_ async_work_group_ convert_ enqueue_kernel dot_acc_sat dot_4x8packed bitfield_ bit_reverse"
    " clock_read_".split()
)
_UNMANGLED: Final = tuple(
    "__spirv_ __translate_sampler_ __to_ __enqueue_kernel __get_kernel_ __get_pipe_ __read_pipe __write_pipe"
    " __reserve_ __commit_ __work_group_ __sub_group_".split()
)


def _is_as_in_c(function: llvm.Func) -> bool:
    """Without its mangling a name may be the user's own, so the signature must be a builtin's too."""
    name, inputs, output = function.sym_name, function.function_type.inputs, function.function_type.return_type
    if name.endswith(("barrier", "mem_fence")):
        return list(inputs) == [I32] and isinstance(output, llvm.VoidType)
    entry = grammar.instructions(grammar.OPENCL).by_name.get(name)
    return (
        entry is not None and isinstance(scalar(output), FloatType) and list(inputs) == [output] * len(entry.operands)
    )


def is_builtin(function: llvm.Func) -> bool:
    symbol = function.sym_name
    if not function.is_external:
        return False
    if symbol in ("printf", "to_global", "to_local", "to_private") or symbol.startswith(_UNMANGLED):
        return True
    name = demangle(symbol)[0]
    if name == symbol:
        return (name.startswith(("get_", *_RESERVED)) or _is_as_in_c(function)) and find(name) is not None
    return name.startswith(_RESERVED) or find(name) is not None


def call_builtin(lowering: OpenCLLowering, op: llvm.Call, symbol: str, arguments: Sequence[Value]) -> Value | None:
    name, parameters = demangle(symbol)
    row = find(name)
    if row is None:
        raise Error(f"the builtin '{name}' is not supported")
    lower, words = row
    type = convert_type(op.result.type) if op.results else None
    try:
        made = lower(lowering, Call(name, words, parameters, type, op), *arguments)
        if type is None:
            return None
        result = as_value(made)
        return result if _same_kind(result.type, type) else make.coerce(result, type)
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        # A declaration may have any signature; the lowerings are written for the specification's.
        signature = ", ".join(str(each.type) for each in op.callee_operands)
        raise Error(f"the builtin '{name}' has no form that takes ({signature}) and gives this result") from error


def _same_kind(given: Type, wanted: Type) -> bool:
    """Older IR has pointers for handles, and images for sampled ones; the handle then keeps its own type."""
    if isinstance(given, HandleType | spirv.SampledImageType):
        return True
    return given is wanted or getattr(given, "storage_class", 0) == getattr(wanted, "storage_class", 1)
