"""`__spirv_Name(operands...)`, which spells an instruction directly."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import lanes, shaped_like
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.base import TABLE
from brogue.dialects.spirv.make import known, number
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import I1, I32
from brogue.support.diagnostics import Error

_GIVES_TRUTH: Final = (
    r"Is(Nan|Inf|Finite|Normal|ValidEvent)|SignBitSet|(FOrd|FUnord|Logical)\w+|Ordered|Unordered|All|Any"
    r"|AtomicFlagTestAndSet|Group(NonUniform)?(All|Any|AllEqual|Elect|InverseBallot|BallotBitExtract|Logical\w+)"
)
_TAKES_TRUTH: Final = r"All|Any|Group(NonUniform)?(All|Any|Ballot|Logical\w+)"
_STRONGEST: Final = atomics.SEQUENTIAL | atomics.LOCAL_MEMORY | atomics.GLOBAL_MEMORY


@builtin("__spirv_Load")
def _load(lowering: OpenCLLowering, call: Call, pointer: Value, *access: Value) -> ValueLike:
    return make.instruction("Load", call.type, make.pointer_to(pointer, call.type), *access)


@builtin("__spirv_Store")
def _store(lowering: OpenCLLowering, call: Call, pointer: Value, value: Value, *access: Value) -> None:
    make.instruction("Store", None, make.pointer_to(pointer, value.type), value, *access)


@builtin("__spirv_Select")
def _select(lowering: OpenCLLowering, call: Call, condition: Value, yes: Value, no: Value) -> Value:
    return make.select(make.truth(condition), yes, no)


@builtin("__spirv_Dot")
def _dot(lowering: OpenCLLowering, call: Call, x: Value, y: Value) -> ValueLike:
    return make.instruction("FMul" if lanes(x.type) == 1 else "Dot", call.type, x, y)


@builtin("__spirv_(IAddCarry|ISubBorrow|UMulExtended|SMulExtended)")
def _extended(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    *result, x, y = arguments
    pair = make.instruction(call.words[0], spirv.StructType([x.type, x.type]), x, y).result
    if result:
        make.store(result[0], pair)
    return pair


@builtin("__spirv_SpecConstant")
def _specialized(lowering: OpenCLLowering, call: Call, identifier: Value, default: Value) -> Value:
    key = known(identifier, "number of a specialisation constant")
    if not isinstance(default.op, spirv.Constant):
        raise Error("the default of a specialisation constant must be a constant")
    value: Any = default.op.value

    def define() -> str:
        with lowering.variables:
            op = spirv.SpecConstant(lowering.fresh_name(f"spec{key}"), value)
        op.set_attribute("spec_id", IntegerAttr(key, I32))
        return op.sym_name

    name = lowering.once(("spec", key, value), define)
    return make.hoisted(("spec", name), lambda: spirv.ReferenceOf(name, result_types=[default.type]))


@builtin("__spirv_(?:SpecConstantComposite|CompositeConstruct)")
def _composite(lowering: OpenCLLowering, call: Call, *parts: Value) -> Value:
    return make.construct(call.type, parts)


def _or_strongest(given: Value, strongest: int) -> Value | int:
    return strongest if number(given) is None else given


@builtin(r"__spirv_([A-Z][A-Za-z0-9]*)(?:_R\w+)?", fallback=True)
def _instruction(lowering: OpenCLLowering, call: Call, *given: Value) -> ValueLike:
    name = call.words[0]
    if name not in TABLE:
        name = re.sub(r"(\w+)(EXT|KHR|INTEL)$", r"\2.\1", name)
    if name not in TABLE or "Matrix" in name or not spirv.DIALECT.op(f"spirv.{name}").IS_REGULAR:
        raise Error(f"the builtin '{call.name}' is not supported")
    arguments: list[Any] = list(given)
    if "Atomic" in name:
        arguments[0] = make.pointer_to(given[0], I32 if "Flag" in name else call.type or given[-1].type)
    if "Atomic" in name or name in ("ControlBarrier", "MemoryBarrier"):
        at = int(name != "MemoryBarrier")
        arguments[at] = _or_strongest(given[at], atomics.CROSS_DEVICE)
        for index in range(at + 1, at + 2 + ("CompareExchange" in name)):
            arguments[index] = _or_strongest(given[index], _STRONGEST)
        name = name.removesuffix("Weak")
    if re.fullmatch(_TAKES_TRUTH, name):
        at = 2 if "Logical" in name else -1
        arguments[at] = make.truth(given[at])
    if re.fullmatch(_GIVES_TRUTH, name):
        return make.resize(
            make.instruction(name, shaped_like(call.type, I1), *arguments).result, call.type, lanes(call.type) > 1
        )
    return make.instruction(name, call.type, *arguments)
