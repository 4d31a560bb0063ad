"""`__spirv_Name(operands...)`, which spells an instruction directly."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics
from brogue.conversions.llvm_to_spirv.builder import Builder, V, known, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.types import lanes, shaped_like
from brogue.dialects import spirv
from brogue.dialects.spirv.base import TABLE
from brogue.ir.attributes import IntegerAttr
from brogue.ir.types import I1, I32
from brogue.support.diagnostics import Error

_GIVES_TRUTH: Final = (
    r"Is(Nan|Inf|Finite|Normal|ValidEvent)|SignBitSet|(FOrd|FUnord|Logical)\w+|Ordered|Unordered|All|Any"
    r"|AtomicFlagTestAndSet|Group(NonUniform)?(All|Any|AllEqual|Elect|InverseBallot|BallotBitExtract|Logical\w+)"
)
_TAKES_TRUTH: Final = r"All|Any|Group(NonUniform)?(All|Any|Ballot|Logical\w+)"
_STRONGEST: Final = atomics.SEQUENTIAL | atomics.LOCAL_MEMORY | atomics.GLOBAL_MEMORY


@builtin("__spirv_Load")
def _load(b: Builder, call: Call, pointer: V, *access: V) -> Any:
    return b.op("Load", call.type, b.pointer_to(pointer, call.type), *access)


@builtin("__spirv_Store")
def _store(b: Builder, call: Call, pointer: V, value: V, *access: V) -> None:
    b.op("Store", None, b.pointer_to(pointer, value.type), value, *access)


@builtin("__spirv_Select")
def _select(b: Builder, call: Call, condition: V, yes: V, no: V) -> V:
    return b.select(b.truth(condition), yes, no)


@builtin("__spirv_Dot")
def _dot(b: Builder, call: Call, x: V, y: V) -> Any:
    return b.op("FMul" if lanes(x.type) == 1 else "Dot", call.type, x, y)


@builtin("__spirv_(IAddCarry|ISubBorrow|UMulExtended|SMulExtended)")
def _extended(b: Builder, call: Call, *arguments: V) -> Any:
    *result, x, y = arguments
    pair = b.op(call.words[0], spirv.StructType([x.type, x.type]), x, y)
    return b.store(result[0], pair) if result else pair


@builtin("__spirv_SpecConstant")
def _specialized(b: Builder, call: Call, identifier: V, default: V) -> V:
    key = known(identifier, "number of a specialisation constant")
    if not isinstance(default.op, spirv.Constant):
        raise Error("the default of a specialisation constant must be a constant")
    value: Any = default.op.value

    def define() -> str:
        op = spirv.SpecConstant(b.target.fresh_name(f"spec{key}"), value, location=b.location)
        op.set_attribute("spec_id", IntegerAttr(key, I32))
        b.target.variables.append(op)
        return op.sym_name

    return b.at_top(spirv.ReferenceOf(b.target.once(("spec", key, value), define), result_types=[default.type]))


@builtin("__spirv_(?:SpecConstantComposite|CompositeConstruct)")
def _composite(b: Builder, call: Call, *parts: V) -> V:
    return b.construct(call.type, parts)


def _or_strongest(given: V, strongest: int) -> V | int:
    return strongest if number(given) is None else given


@builtin(r"__spirv_([A-Z][A-Za-z0-9]*)(?:_R\w+)?", fallback=True)
def _instruction(b: Builder, call: Call, *given: V) -> Any:
    name = call.words[0]
    if name not in TABLE:
        name = re.sub(r"(\w+)(EXT|KHR|INTEL)$", r"\2.\1", name)
    if name not in TABLE or "Matrix" in name or not spirv.DIALECT.op(f"spirv.{name}").IS_REGULAR:
        raise Error(f"the builtin '{call.name}' is not supported")
    arguments: list[Any] = list(given)
    if "Atomic" in name:
        arguments[0] = b.pointer_to(given[0], I32 if "Flag" in name else call.type or given[-1].type)
    if "Atomic" in name or name in ("ControlBarrier", "MemoryBarrier"):
        at = int(name != "MemoryBarrier")
        arguments[at] = _or_strongest(given[at], atomics.CROSS_DEVICE)
        for index in range(at + 1, at + 2 + ("CompareExchange" in name)):
            arguments[index] = _or_strongest(given[index], _STRONGEST)
        name = name.removesuffix("Weak")
    if re.fullmatch(_TAKES_TRUTH, name):
        at = 2 if "Logical" in name else -1
        arguments[at] = b.truth(given[at])
    if re.fullmatch(_GIVES_TRUTH, name):
        return b.resize(b.op(name, shaped_like(call.type, I1), *arguments), call.type, lanes(call.type) > 1)
    return b.op(name, call.type, *arguments)
