"""Barriers, fences, atomics and asynchronous copies.

An order, a scope or a set of flags that is not constant is taken to be the strongest, which is right for any value.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.llvm_to_spirv import atomics as a
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import is_integer
from brogue.dialects.spirv import kernels, make
from brogue.dialects.spirv.make import number
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import I1, I32

# By the values of OpenCL C's `memory_order` and `memory_scope`.
_ORDERS: Final[dict[int | None, int]] = {0: a.RELAXED, 2: a.ACQUIRE, 3: a.RELEASE, 4: a.ACQUIRE_RELEASE}
_SCOPES: Final[dict[int | None, int]] = {0: a.INVOCATION, 1: a.WORKGROUP, 2: a.DEVICE, 4: a.SUBGROUP}
_FENCES: Final = {"": a.ACQUIRE_RELEASE, "read_": a.ACQUIRE, "write_": a.RELEASE}


def _order(given: Value | None) -> int:
    return a.SEQUENTIAL if given is None else _ORDERS.get(number(given), a.SEQUENTIAL)


def _scope(given: Value | None, default: int = a.DEVICE) -> int:
    return default if given is None else _SCOPES.get(number(given), a.CROSS_DEVICE)


def _memories(flags: Value) -> int:
    bits = number(flags)
    kinds = a.LOCAL_MEMORY, a.GLOBAL_MEMORY, a.IMAGE_MEMORY
    return sum(kind for at, kind in enumerate(kinds) if bits is None or bits >> at & 1)


@builtin("(work_group_|sub_group_)?barrier")
def _barrier(lowering: OpenCLLowering, call: Call, flags: Value, scope: Value | None = None) -> None:
    group = a.SUBGROUP if call.words[0] == "sub_group_" else a.WORKGROUP
    make.instruction("ControlBarrier", None, group, _scope(scope, group), a.SEQUENTIAL | _memories(flags))


@builtin("intel_work_group_barrier_(arrive|wait)")
def _split_barrier(lowering: OpenCLLowering, call: Call, flags: Value, scope: Value | None = None) -> None:
    semantics = (a.RELEASE if call.words[0] == "arrive" else a.ACQUIRE) | _memories(flags)
    name = f"INTEL.ControlBarrier{call.words[0].title()}"
    make.instruction(name, None, a.WORKGROUP, _scope(scope, a.WORKGROUP), semantics)


@builtin("(read_|write_)?mem_fence")
def _fence(lowering: OpenCLLowering, call: Call, flags: Value) -> None:
    make.instruction("MemoryBarrier", None, a.WORKGROUP, _FENCES[call.words[0]] | _memories(flags))


@builtin("atomic_work_item_fence")
def _work_item_fence(lowering: OpenCLLowering, call: Call, flags: Value, order: Value, scope: Value) -> None:
    make.instruction("MemoryBarrier", None, _scope(scope), _order(order) | _memories(flags))


def _kind(call: Call, value: Value) -> str:
    """The name of the update in LLVM's `atomicrmw`."""
    name = call.words[0]
    if name in ("xchg", "exchange"):
        return "xchg"
    return f"f{name}" if not is_integer(value.type) else f"u{name}" if name[0] == "m" and call.is_unsigned else name


@builtin("atom(?:ic)?_(add|sub|xchg|min|max|and|or|xor)")
def _old_update(lowering: OpenCLLowering, call: Call, pointer: Value, value: Value) -> Value:
    return a.update(lowering, _kind(call, value), pointer, value, a.DEVICE, a.RELAXED)


@builtin("atom(?:ic)?_(inc|dec)")
def _old_step(lowering: OpenCLLowering, call: Call, pointer: Value) -> ValueLike:
    name = "AtomicIIncrement" if call.words[0] == "inc" else "AtomicIDecrement"
    return make.instruction(name, call.type, make.pointer_to(pointer, call.type), a.DEVICE, a.RELAXED)


@builtin("atom(?:ic)?_cmpxchg")
def _old_exchange(lowering: OpenCLLowering, call: Call, pointer: Value, expected: Value, value: Value) -> Value:
    return a.exchange_if_equal(lowering, pointer, expected, value, a.DEVICE, (a.RELAXED, a.RELAXED))[0]


@builtin("atomic_(?:fetch_)(add|sub|min|max|and|or|xor)(?:_explicit)?")
@builtin("atomic_(exchange)(?:_explicit)?")
def _update(
    lowering: OpenCLLowering,
    call: Call,
    pointer: Value,
    value: Value,
    order: Value | None = None,
    scope: Value | None = None,
) -> Value:
    return a.update(lowering, _kind(call, value), pointer, value, _scope(scope), _order(order))


@builtin("atomic_init")
def _initialize(lowering: OpenCLLowering, call: Call, pointer: Value, value: Value) -> None:
    make.store(pointer, value)


@builtin("atomic_load(?:_explicit)?")
def _load(
    lowering: OpenCLLowering, call: Call, pointer: Value, order: Value | None = None, scope: Value | None = None
) -> Value:
    return a.load(lowering, pointer, call.type, _scope(scope), _order(order))


@builtin("atomic_store(?:_explicit)?")
def _store(
    lowering: OpenCLLowering,
    call: Call,
    pointer: Value,
    value: Value,
    order: Value | None = None,
    scope: Value | None = None,
) -> None:
    a.store(lowering, pointer, value, _scope(scope), _order(order))


@builtin("atomic_compare_exchange_(?:strong|weak)(?:_explicit)?")
def _exchange(
    lowering: OpenCLLowering, call: Call, pointer: Value, expected: Value, value: Value, *given: Value
) -> Value:
    rest: Sequence[Value | None] = (*given, None, None, None)
    success, failure = _order(rest[0]), _order(rest[1])
    failure = {a.RELEASE: a.RELAXED, a.ACQUIRE_RELEASE: a.ACQUIRE}.get(failure, failure)
    old, is_done = a.exchange_if_equal(
        lowering, pointer, make.load(expected, value.type), value, _scope(rest[2]), (success, failure)
    )
    make.store(expected, old)
    return make.resize(is_done, call.type)


@builtin("atomic_flag_(test_and_set|clear)(?:_explicit)?")
def _flag(
    lowering: OpenCLLowering, call: Call, pointer: Value, order: Value | None = None, scope: Value | None = None
) -> ValueLike:
    operands = make.pointer_to(pointer, I32), _scope(scope), a.semantics(pointer, _order(order))
    if call.words[0] == "clear":
        return make.instruction("AtomicFlagClear", None, *operands)
    return make.resize(make.instruction("AtomicFlagTestAndSet", I1, *operands).result, call.type)


def _copy(
    lowering: OpenCLLowering,
    call: Call,
    scope: Value | int,
    target: Value,
    source: Value,
    count: Value,
    stride: Value,
    event: Value,
) -> Value:
    mangled = next((each.type for each in call.parameters if each.is_pointer), None)
    element = mangled or target.type.pointee
    pointers = make.pointer_to(target, element), make.pointer_to(source, element)
    sizes = [make.resize(each, lowering.size_type) for each in (count, stride)]
    if isinstance(event.op, kernels.ConstantNull):
        event = make.null(kernels.EventType())
    return make.instruction("GroupAsyncCopy", kernels.EventType(), scope, *pointers, *sizes, event).result


builtin("__spirv_GroupAsyncCopy")(_copy)


@builtin("async_work_group_copy")
def _dense_copy(
    lowering: OpenCLLowering, call: Call, target: Value, source: Value, count: Value, event: Value
) -> Value:
    return _copy(lowering, call, a.WORKGROUP, target, source, count, make.constant(1, count.type), event)


@builtin("async_work_group_strided_copy")
def _strided_copy(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    return _copy(lowering, call, a.WORKGROUP, *arguments)


@builtin("wait_group_events|__spirv_GroupWaitEvents")
def _wait(lowering: OpenCLLowering, call: Call, *arguments: Value) -> None:
    *scope, count, events = arguments
    make.instruction(
        "GroupWaitEvents", None, scope[0] if scope else a.WORKGROUP, count, make.pointer_to(events, kernels.EventType())
    )
