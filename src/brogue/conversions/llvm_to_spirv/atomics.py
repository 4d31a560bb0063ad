"""Atomic instructions, for LLVM's ops and OpenCL's builtins alike."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V
from brogue.conversions.llvm_to_spirv.rules import rule
from brogue.conversions.llvm_to_spirv.types import convert_type, is_integer
from brogue.dialects import llvm, spirv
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


def scope_of(op: Any) -> int:
    return _SCOPES.get(op.syncscope, CROSS_DEVICE)


def order_of(ordering: str) -> int:
    return _ORDERS.get(ordering, RELAXED)


def semantics(pointer: V, order: int) -> int:
    return order and order | _MEMORIES.get(pointer.type.storage_class, 0)


def _to_bits(b: Builder, value: V) -> Any:
    if isinstance(value.type, spirv.PointerType):
        return b.op("ConvertPtrToU", b.target.size_type, value)
    return b.bitcast(value, IntegerType(value.type.width))


def _from_bits(b: Builder, bits: V, type: Type) -> Any:
    return b.op("ConvertUToPtr", type, bits) if isinstance(type, spirv.PointerType) else b.bitcast(bits, type)


def load(b: Builder, pointer: V, type: Type, scope: int, order: int) -> V:
    held = b.target.size_type if isinstance(type, spirv.PointerType) else type
    value: V = _from_bits(
        b, b.op("AtomicLoad", held, b.pointer_to(pointer, held), scope, semantics(pointer, order)), type
    )
    return value


def store(b: Builder, pointer: V, value: V, scope: int, order: int) -> None:
    value = _to_bits(b, value) if isinstance(value.type, spirv.PointerType) else value
    b.op("AtomicStore", None, b.pointer_to(pointer, value.type), scope, semantics(pointer, order), value)


def update(b: Builder, kind: str, pointer: V, value: V, scope: int, order: int) -> Any:
    """`kind` is as in LLVM's `atomicrmw`."""
    type = value.type
    if kind == "fsub":
        kind, value = "fadd", b.same("FNegate", value)
    # No device can exchange 16 bits, so an update of those needs its extension.
    lacks_extension = kind in _FLOAT_EXTENSIONS and _FLOAT_EXTENSIONS[kind] not in b.target.extensions.wanted
    if kind not in _UPDATES or (lacks_extension and type is not F16):
        return _update_in_loop(b, kind, pointer, value, scope, order)
    value = _to_bits(b, value) if isinstance(type, spirv.PointerType) else value
    old = b.op(_UPDATES[kind], value.type, b.pointer_to(pointer, value.type), scope, semantics(pointer, order), value)
    return _from_bits(b, old, type)


def _updated(b: Builder, kind: str, old: V, value: V) -> V:
    if kind in _FLOAT_EXTENSIONS:
        return b.same("FAdd" if kind == "fadd" else f"CL.{kind}", old, value)
    if kind == "nand":
        return b.same("Not", b.same("BitwiseAnd", old, value))
    if kind == "uinc_wrap":
        return b.select(b.test("ULessThan", old, value), b.same("IAdd", old, 1), b.constant(0, old.type))
    if kind == "udec_wrap":
        return b.same("CL.u_min", b.same("ISub", old, 1), value)
    if kind == "usub_cond":
        return b.select(b.test("ULessThan", old, value), old, b.same("ISub", old, value))
    if kind == "usub_sat":
        return b.same("CL.u_sub_sat", old, value)
    raise Error(f"SPIR-V has no atomic '{kind}'")


def _update_in_loop(b: Builder, kind: str, pointer: V, value: V, scope: int, order: int) -> V:
    loop, after = b.new_block(value.type), b.new_block()
    b.add(spirv.Branch(loop, [load(b, pointer, value.type, scope, RELAXED)]))
    b.block, [guess] = loop, loop.arguments
    old, is_done = exchange_if_equal(b, pointer, guess, _updated(b, kind, guess, value), scope, (order, RELAXED))
    b.add(spirv.BranchConditional(is_done, after, loop, [], [old]))
    b.block = after
    return old


def exchange_if_equal(
    b: Builder, pointer: V, expected: V, value: V, scope: int, orders: tuple[int, int]
) -> tuple[V, V]:
    """The old value, and whether it was replaced. `orders` are those on success and on failure."""
    type = expected.type
    if not is_integer(type):
        expected, value = _to_bits(b, expected), _to_bits(b, value)
    success, failure = orders
    if failure == SEQUENTIAL or (failure == ACQUIRE and success in (RELAXED, RELEASE)):
        # SPIR-V allows no stronger an order on failure than on success.
        success = SEQUENTIAL if failure == SEQUENTIAL else ACQUIRE_RELEASE
    both = semantics(pointer, success), semantics(pointer, failure)
    old = b.op("AtomicCompareExchange", value.type, b.pointer_to(pointer, value.type), scope, *both, value, expected)
    return _from_bits(b, old, type), b.test("IEqual", old, expected)


@rule("atomicrmw")
def _update(b: Builder, op: llvm.AtomicRMW, pointer: V, value: V) -> Any:
    return update(b, op.bin_op.lstrip("_"), pointer, value, scope_of(op), order_of(op.ordering))


@rule("cmpxchg")
def _compare_exchange(b: Builder, op: llvm.CmpXchg, pointer: V, expected: V, value: V) -> V:
    orders = order_of(op.success_ordering), order_of(op.failure_ordering)
    old, is_done = exchange_if_equal(b, pointer, expected, value, scope_of(op), orders)
    return b.construct(convert_type(op.result.type), [b.coerce(old, convert_type(op.value.type)), is_done])


@rule("fence")
def _fence(b: Builder, op: llvm.Fence) -> None:
    b.op("MemoryBarrier", None, scope_of(op), order_of(op.ordering) | LOCAL_MEMORY | GLOBAL_MEMORY)
