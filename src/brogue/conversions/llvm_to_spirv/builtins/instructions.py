"""`__spirv_Name(operands...)`, which spells an instruction directly."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import lanes, shaped_like
from brogue.dialects import spirv
from brogue.dialects.spirv import grammar, make
from brogue.dialects.spirv.grammar_ops import name_for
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
_BARRIERS: Final = ("ControlBarrier", "MemoryBarrier", "INTEL.ControlBarrierArrive", "INTEL.ControlBarrierWait")
_NOT_CALLED: Final = (
    "ConstantTrue",
    "ConstantFalse",
    "ConstantComposite",
    "Spec",
    "Variable",
    "ExtInst",
    "INTEL.Asm",
    "INTEL.Alias",
)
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


def _or_strongest(given: Value, strongest: int) -> Value | int:
    return strongest if number(given) is None else given


@builtin(r"__spirv_([A-Z][A-Za-z0-9]*)(?:_R\w+)?", fallback=True)
def _instruction(lowering: OpenCLLowering, call: Call, *given: Value) -> ValueLike:
    entry = grammar.instructions().by_name.get(f"Op{call.words[0]}")
    name = "" if entry is None else name_for(entry)
    cls = spirv.DIALECT.op(f"spirv.{name}")
    if cls is None or not cls.IS_REGULAR or cls.SPEC.is_terminator or name.startswith(_NOT_CALLED):
        raise Error(f"the builtin '{call.name}' is not supported")
    arguments: list[Any] = list(given)
    if "Atomic" in name:
        arguments[0] = make.pointer_to(given[0], I32 if "Flag" in name else call.type or given[-1].type)
    if "Atomic" in name or name in _BARRIERS:
        at = int(name != "MemoryBarrier")
        arguments[at] = _or_strongest(given[at], atomics.CROSS_DEVICE)
        for index in range(at + 1, at + 2 + ("CompareExchange" in name)):
            arguments[index] = _or_strongest(given[index], _STRONGEST)
        name = name.removesuffix("Weak")
    if "Predicated" in name:
        at = 1 if call.type else 2
        arguments[0], arguments[at] = make.pointer_to(given[0], call.type or given[1].type), make.truth(given[at])
    if re.fullmatch(_TAKES_TRUTH, call.words[0]):
        at = 2 if "Logical" in name else -1
        arguments[at] = make.truth(given[at])
    if re.fullmatch(_GIVES_TRUTH, call.words[0]):
        return make.resize(
            make.instruction(name, shaped_like(call.type, I1), *arguments).result, call.type, lanes(call.type) > 1
        )
    return make.instruction(name, call.type, *arguments)
