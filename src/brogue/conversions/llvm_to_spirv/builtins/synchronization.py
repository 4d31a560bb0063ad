"""Barriers, fences, atomics and asynchronous copies.

An order, a scope or a set of flags that is not constant is taken to be the strongest, which is right for any value.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics as a
from brogue.conversions.llvm_to_spirv.builder import Builder, V, number
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.types import is_integer
from brogue.dialects.spirv import kernels
from brogue.ir.types import I1, I32

# By the values of OpenCL C's `memory_order` and `memory_scope`.
_ORDERS: Final[dict[int | None, int]] = {0: a.RELAXED, 2: a.ACQUIRE, 3: a.RELEASE, 4: a.ACQUIRE_RELEASE}
_SCOPES: Final[dict[int | None, int]] = {0: a.INVOCATION, 1: a.WORKGROUP, 2: a.DEVICE, 4: a.SUBGROUP}
_FENCES: Final = {"": a.ACQUIRE_RELEASE, "read_": a.ACQUIRE, "write_": a.RELEASE}


def _order(given: V | None) -> int:
    return a.SEQUENTIAL if given is None else _ORDERS.get(number(given), a.SEQUENTIAL)


def _scope(given: V | None, default: int = a.DEVICE) -> int:
    return default if given is None else _SCOPES.get(number(given), a.CROSS_DEVICE)


def _memories(flags: V) -> int:
    bits = number(flags)
    kinds = a.LOCAL_MEMORY, a.GLOBAL_MEMORY, a.IMAGE_MEMORY
    return sum(kind for at, kind in enumerate(kinds) if bits is None or bits >> at & 1)


@builtin("(work_group_|sub_group_)?barrier")
def _barrier(b: Builder, call: Call, flags: V, scope: V | None = None) -> None:
    group = a.SUBGROUP if call.words[0] == "sub_group_" else a.WORKGROUP
    b.op("ControlBarrier", None, group, _scope(scope, group), a.SEQUENTIAL | _memories(flags))


@builtin("(read_|write_)?mem_fence")
def _fence(b: Builder, call: Call, flags: V) -> None:
    b.op("MemoryBarrier", None, a.WORKGROUP, _FENCES[call.words[0]] | _memories(flags))


@builtin("atomic_work_item_fence")
def _work_item_fence(b: Builder, call: Call, flags: V, order: V, scope: V) -> None:
    b.op("MemoryBarrier", None, _scope(scope), _order(order) | _memories(flags))


def _kind(call: Call, value: V) -> str:
    """The name of the update in LLVM's `atomicrmw`."""
    name = call.words[0]
    if name in ("xchg", "exchange"):
        return "xchg"
    return f"f{name}" if not is_integer(value.type) else f"u{name}" if name[0] == "m" and call.is_unsigned else name


@builtin("atom(?:ic)?_(add|sub|xchg|min|max|and|or|xor)")
def _old_update(b: Builder, call: Call, pointer: V, value: V) -> Any:
    return a.update(b, _kind(call, value), pointer, value, a.DEVICE, a.RELAXED)


@builtin("atom(?:ic)?_(inc|dec)")
def _old_step(b: Builder, call: Call, pointer: V) -> Any:
    name = "AtomicIIncrement" if call.words[0] == "inc" else "AtomicIDecrement"
    return b.op(name, call.type, b.pointer_to(pointer, call.type), a.DEVICE, a.RELAXED)


@builtin("atom(?:ic)?_cmpxchg")
def _old_exchange(b: Builder, call: Call, pointer: V, expected: V, value: V) -> V:
    return a.exchange_if_equal(b, pointer, expected, value, a.DEVICE, (a.RELAXED, a.RELAXED))[0]


@builtin("atomic_(?:fetch_)(add|sub|min|max|and|or|xor)(?:_explicit)?")
@builtin("atomic_(exchange)(?:_explicit)?")
def _update(b: Builder, call: Call, pointer: V, value: V, order: V | None = None, scope: V | None = None) -> Any:
    return a.update(b, _kind(call, value), pointer, value, _scope(scope), _order(order))


@builtin("atomic_init")
def _initialize(b: Builder, call: Call, pointer: V, value: V) -> None:
    b.store(pointer, value)


@builtin("atomic_load(?:_explicit)?")
def _load(b: Builder, call: Call, pointer: V, order: V | None = None, scope: V | None = None) -> V:
    return a.load(b, pointer, call.type, _scope(scope), _order(order))


@builtin("atomic_store(?:_explicit)?")
def _store(b: Builder, call: Call, pointer: V, value: V, order: V | None = None, scope: V | None = None) -> None:
    a.store(b, pointer, value, _scope(scope), _order(order))


@builtin("atomic_compare_exchange_(?:strong|weak)(?:_explicit)?")
def _exchange(b: Builder, call: Call, pointer: V, expected: V, value: V, *given: V) -> V:
    rest: Sequence[V | None] = (*given, None, None, None)
    success, failure = _order(rest[0]), _order(rest[1])
    failure = {a.RELEASE: a.RELAXED, a.ACQUIRE_RELEASE: a.ACQUIRE}.get(failure, failure)
    old, is_done = a.exchange_if_equal(
        b, pointer, b.load(expected, value.type), value, _scope(rest[2]), (success, failure)
    )
    b.store(expected, old)
    return b.resize(is_done, call.type)


@builtin("atomic_flag_(test_and_set|clear)(?:_explicit)?")
def _flag(b: Builder, call: Call, pointer: V, order: V | None = None, scope: V | None = None) -> Any:
    operands = b.pointer_to(pointer, I32), _scope(scope), a.semantics(pointer, _order(order))
    if call.words[0] == "clear":
        return b.op("AtomicFlagClear", None, *operands)
    return b.resize(b.op("AtomicFlagTestAndSet", I1, *operands), call.type)


def _copy(b: Builder, call: Call, scope: V | int, target: V, source: V, count: V, stride: V, event: V) -> Any:
    mangled = next((each.type for each in call.parameters if each.is_pointer), None)
    element = mangled or target.type.pointee
    pointers = b.pointer_to(target, element), b.pointer_to(source, element)
    sizes = [b.resize(each, b.target.size_type) for each in (count, stride)]
    if isinstance(event.op, kernels.ConstantNull):
        event = b.null(kernels.EventType())
    return b.op("GroupAsyncCopy", kernels.EventType(), scope, *pointers, *sizes, event)


builtin("__spirv_GroupAsyncCopy")(_copy)


@builtin("async_work_group_copy")
def _dense_copy(b: Builder, call: Call, target: V, source: V, count: V, event: V) -> Any:
    return _copy(b, call, a.WORKGROUP, target, source, count, b.constant(1, count.type), event)


@builtin("async_work_group_strided_copy")
def _strided_copy(b: Builder, call: Call, *arguments: V) -> Any:
    return _copy(b, call, a.WORKGROUP, *arguments)


@builtin("wait_group_events|__spirv_GroupWaitEvents")
def _wait(b: Builder, call: Call, *arguments: V) -> None:
    *scope, count, events = arguments
    b.op("GroupWaitEvents", None, scope[0] if scope else a.WORKGROUP, count, b.pointer_to(events, kernels.EventType()))
