"""Atomic instructions, for LLVM's ops and OpenCL's builtins alike."""

from __future__ import annotations

from typing import Final

from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_integer
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import make
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import F16, IntegerType
from brogue.support.diagnostics import Error

CROSS_DEVICE, DEVICE, WORKGROUP, SUBGROUP, INVOCATION = range(5)
RELAXED, ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL = 0, 2, 4, 8, 16
LOCAL_MEMORY, GLOBAL_MEMORY, IMAGE_MEMORY = 0x100, 0x200, 0x800

_SCOPES: Final = {"singlethread": INVOCATION, "subgroup": SUBGROUP, "workgroup": WORKGROUP, "device": DEVICE}
_ORDERS: Final = {"acquire": ACQUIRE, "release": RELEASE, "acq_rel": ACQUIRE_RELEASE, "seq_cst": SEQUENTIAL}
_MEMORIES: Final = {"Workgroup": LOCAL_MEMORY, "CrossWorkgroup": GLOBAL_MEMORY, "Generic": LOCAL_MEMORY | GLOBAL_MEMORY}
_UPDATES: Final = (
    {"xchg": "AtomicExchange", "add": "AtomicIAdd", "sub": "AtomicISub", "and": "AtomicAnd", "or": "AtomicOr"}
    | {"xor": "AtomicXor", "max": "AtomicSMax", "min": "AtomicSMin", "umax": "AtomicUMax", "umin": "AtomicUMin"}
    | {"fadd": "EXT.AtomicFAdd", "fmin": "EXT.AtomicFMin", "fmax": "EXT.AtomicFMax"}
)
_FLOAT_EXTENSIONS: Final = {"fadd": "SPV_EXT_shader_atomic_float_add"} | dict.fromkeys(
    ["fmin", "fmax"], "SPV_EXT_shader_atomic_float_min_max"
)


def scope_of(op: llvm.Load | llvm.Store | llvm.AtomicRMW | llvm.CmpXchg | llvm.Fence) -> int:
    return _SCOPES.get(op.syncscope or "", CROSS_DEVICE)


def order_of(ordering: str) -> int:
    return _ORDERS.get(ordering, RELAXED)


def semantics(pointer: Value, order: int) -> int:
    return order and order | _MEMORIES.get(pointer.type.storage_class, 0)


def _to_bits(lowering: OpenCLLowering, value: Value) -> Value:
    if isinstance(value.type, spirv.PointerType):
        return spirv.ConvertPtrToU(value, result_types=[lowering.size_type]).result
    return make.bitcast(value, IntegerType(value.type.width))


def _from_bits(bits: Value, type: Type) -> Value:
    return (
        spirv.ConvertUToPtr(bits, result_types=[type]).result
        if isinstance(type, spirv.PointerType)
        else make.bitcast(bits, type)
    )


def load(lowering: OpenCLLowering, pointer: Value, type: Type, scope: int, order: int) -> Value:
    held = lowering.size_type if isinstance(type, spirv.PointerType) else type
    value: Value = _from_bits(
        make.instruction("AtomicLoad", held, make.pointer_to(pointer, held), scope, semantics(pointer, order)).result,
        type,
    )
    return value


def store(lowering: OpenCLLowering, pointer: Value, value: Value, scope: int, order: int) -> None:
    value = _to_bits(lowering, value) if isinstance(value.type, spirv.PointerType) else value
    make.instruction("AtomicStore", None, make.pointer_to(pointer, value.type), scope, semantics(pointer, order), value)


def update(lowering: OpenCLLowering, kind: str, pointer: Value, value: Value, scope: int, order: int) -> Value:
    """`kind` is as in LLVM's `atomicrmw`."""
    type = value.type
    if kind == "fsub":
        kind, value = "fadd", -value
    # No device can exchange 16 bits, so an update of those needs its extension.
    lacks_extension = kind in _FLOAT_EXTENSIONS and _FLOAT_EXTENSIONS[kind] not in lowering.extensions.wanted
    if kind not in _UPDATES or (lacks_extension and type is not F16):
        return _update_in_loop(lowering, kind, pointer, value, scope, order)
    value = _to_bits(lowering, value) if isinstance(type, spirv.PointerType) else value
    old = make.instruction(
        _UPDATES[kind], value.type, make.pointer_to(pointer, value.type), scope, semantics(pointer, order), value
    ).result
    return _from_bits(old, type)


def _updated(kind: str, old: Value, value: Value) -> Value:
    if kind in _FLOAT_EXTENSIONS:
        return make.same("FAdd" if kind == "fadd" else f"CL.{kind}", old, value)
    if kind == "nand":
        return spirv.Not(old & value).result
    if kind == "uinc_wrap":
        return make.select(spirv.ULessThan(old, value).result, old + 1, make.constant(0, old.type))
    if kind == "udec_wrap":
        return spirv.CLUMin(old - 1, value).result
    if kind == "usub_cond":
        return make.select(spirv.ULessThan(old, value).result, old, old - value)
    if kind == "usub_sat":
        return make.same("CL.u_sub_sat", old, value)
    raise Error(f"SPIR-V has no atomic '{kind}'")


def _update_in_loop(lowering: OpenCLLowering, kind: str, pointer: Value, value: Value, scope: int, order: int) -> Value:
    loop, after = make.new_block(value.type), make.new_block()
    spirv.Branch(loop, [load(lowering, pointer, value.type, scope, RELAXED)])
    make.continue_in(loop)
    [guess] = loop.arguments
    old, is_done = exchange_if_equal(lowering, pointer, guess, _updated(kind, guess, value), scope, (order, RELAXED))
    spirv.BranchConditional(is_done, after, loop, [], [old])
    make.continue_in(after)
    return old


def exchange_if_equal(
    lowering: OpenCLLowering, pointer: Value, expected: Value, value: Value, scope: int, orders: tuple[int, int]
) -> tuple[Value, Value]:
    """The old value, and whether it was replaced. `orders` are those on success and on failure."""
    type = expected.type
    if not is_integer(type):
        expected, value = _to_bits(lowering, expected), _to_bits(lowering, value)
    success, failure = orders
    if failure == SEQUENTIAL or (failure == ACQUIRE and success in (RELAXED, RELEASE)):
        # SPIR-V allows no stronger an order on failure than on success.
        success = SEQUENTIAL if failure == SEQUENTIAL else ACQUIRE_RELEASE
    both = semantics(pointer, success), semantics(pointer, failure)
    old = make.instruction(
        "AtomicCompareExchange", value.type, make.pointer_to(pointer, value.type), scope, *both, value, expected
    ).result
    return _from_bits(old, type), spirv.IEqual(old, expected).result


@rule("atomicrmw")
def _update(op: llvm.AtomicRMW, lowering: OpenCLLowering, pointer: Value, value: Value) -> Value:
    return update(lowering, op.bin_op.lstrip("_"), pointer, value, scope_of(op), order_of(op.ordering))


@rule("cmpxchg")
def _compare_exchange(
    op: llvm.CmpXchg, lowering: OpenCLLowering, pointer: Value, expected: Value, value: Value
) -> Value:
    orders = order_of(op.success_ordering), order_of(op.failure_ordering)
    old, is_done = exchange_if_equal(lowering, pointer, expected, value, scope_of(op), orders)
    return make.construct(convert_type(op.result.type), [make.coerce(old, convert_type(op.value.type)), is_done])


@rule("fence")
def _fence(op: llvm.Fence, lowering: OpenCLLowering) -> None:
    make.instruction("MemoryBarrier", None, scope_of(op), order_of(op.ordering) | LOCAL_MEMORY | GLOBAL_MEMORY)
