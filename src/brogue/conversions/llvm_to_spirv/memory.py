"""Pointers, loads, stores and copies."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import reduce
from math import gcd
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics
from brogue.conversions.llvm_to_spirv.aggregates import bytes_constant
from brogue.conversions.llvm_to_spirv.arithmetic import narrow, widen
from brogue.conversions.llvm_to_spirv.builder import (
    NONTEMPORAL,
    VOLATILE,
    Builder,
    V,
    decorate,
    memory_access,
    number,
)
from brogue.conversions.llvm_to_spirv.rules import rule, stem
from brogue.conversions.llvm_to_spirv.types import (
    convert_type,
    has_counterpart,
    is_integer,
    is_split,
    is_wide,
    lanes,
    pointer_type,
    storage_class,
    width,
)
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import kernels
from brogue.dialects.spirv.types import member_type
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Block
from brogue.ir.term import Type
from brogue.ir.types import I8, I32, IntegerType, VectorType
from brogue.support.diagnostics import Error

_WITHIN_GENERIC: Final = ("Function", "Workgroup", "CrossWorkgroup")
_BLOCK: Final = re.compile(r"_block_invoke(_\d+)?(_kernel)?$")
_LONGEST_FILL: Final = 4096  # bytes that `memset` copies from a constant; it fills more in a loop


@rule("mlir.addressof")
def _address(b: Builder, op: llvm.AddressOf) -> Any:
    variable = b.target.symbols.get(op.global_name)
    if _BLOCK.search(op.global_name) and not isinstance(variable, spirv.GlobalVariable):
        return b.null(convert_type(op.result.type))  # clang keeps it in the block's literal, but calls it by name
    if not isinstance(variable, spirv.GlobalVariable):
        raise Error(f"SPIR-V for OpenCL cannot take the address of '{op.global_name}' here")
    address = b.address(variable)
    return cast_pointer(b, address, "Generic") if storage_class(op.result.type.address_space) == "Generic" else address


def _is_in_cycle(start: Block) -> bool:
    seen, pending = set(), list(start.successors)
    while pending:
        block = pending.pop()
        if block not in seen:
            seen.add(block)
            pending += block.successors
    return start in seen


def _is_dynamic(op: llvm.Alloca) -> bool:
    block = op.parent_block
    is_constant = isinstance(op.operands[0].op, llvm.Constant | llvm.Zero)
    return not is_constant or (block is not None and not block.is_entry and _is_in_cycle(block))


@rule("alloca")
def _alloca(b: Builder, op: llvm.Alloca, size: V) -> Any:
    count, layout, held = number(size), b.target.layout, op.elem_type
    type = convert_type(held) if has_counterpart(held) else spirv.ArrayType(I8, layout.size(held) or 1)
    if count is None or _is_dynamic(op):
        variable = b.op("INTEL.VariableLengthArray", pointer_type(type, "Function"), size)
    else:
        variable = b.variable(type if count <= 1 else spirv.ArrayType(type, count))
    if op.alignment or not has_counterpart(held):
        decorate(variable.op, ("Alignment", op.alignment or layout.alignment(held)))
    return cast_pointer(b, variable, storage_class(op.result.type.address_space))


def _has_dynamic_memory(op: Any) -> bool:
    return any(map(_is_dynamic, op.parent_op.walk(llvm.Alloca)))


@rule("intr.stacksave")
def _save(b: Builder, op: Any) -> Any:
    type = convert_type(op.result.type)
    return b.op("INTEL.SaveMemory", type) if _has_dynamic_memory(op) else b.null(type)


@rule("intr.stackrestore")
def _restore(b: Builder, op: Any, saved: V) -> None:
    if _has_dynamic_memory(op):
        b.op("INTEL.RestoreMemory", None, saved)


def cast_pointer(b: Builder, pointer: V, storage: str) -> Any:
    source, type = pointer.type.storage_class, pointer_type(pointer.type.pointee, storage)
    if source in (storage, "Input"):  # a built-in variable stays where it is
        return pointer
    if isinstance(pointer.op, kernels.ConstantNull):
        return b.null(type)
    if source == "Generic" and storage in _WITHIN_GENERIC:
        return b.op("GenericCastToPtr", type, pointer)
    if source in _WITHIN_GENERIC and storage in ("Generic", *_WITHIN_GENERIC):
        generic = b.op("PtrCastToGeneric", pointer_type(type.pointee, "Generic"), pointer)
        return cast_pointer(b, generic, storage)
    raise Error(f"SPIR-V cannot cast a pointer from storage class {source} to {storage}")


@rule("addrspacecast")
def _cast(b: Builder, op: Any, pointer: V) -> Any:
    convert_type(op.result.type)
    return cast_pointer(b, pointer, storage_class(op.result.type.address_space))


@rule("ptrtoint ptrtoaddr")
def _to_integer(b: Builder, op: Any, pointer: V) -> V:
    return narrow(b, b.op("ConvertPtrToU", b.target.size_type, pointer), op.result.type)


@rule("inttoptr")
def _to_pointer(b: Builder, op: Any, value: V) -> Any:
    return b.op("ConvertUToPtr", convert_type(op.result.type), b.resize(value, b.target.size_type))


@rule("intr.ptrmask")
def _mask(b: Builder, op: Any, pointer: V, mask: V) -> Any:
    address = b.op("ConvertPtrToU", b.target.size_type, pointer)
    return b.op("ConvertUToPtr", pointer.type, b.same("BitwiseAnd", address, b.resize(mask, address.type, True)))


@rule("getelementptr")
def _element_pointer(b: Builder, op: llvm.GEP, base: V, *dynamic: V) -> Any:
    convert_type(op.result.type)
    given, size_type = (b.elements(each)[0] for each in dynamic), b.target.size_type
    indices = [
        b.constant(index, size_type)
        if isinstance(index, int)
        else b.resize(widen(b, next(given), min(64, width(index.type)), True), size_type, True)
        for index in op.indices
    ]
    if not indices:
        return base
    if base.type.storage_class == "Input":  # a device loads a built-in variable only as a whole
        whole = base.type.pointee
        base, value = b.variable(whole), b.load(base, whole)
        b.store(base, value)
    if not has_counterpart(op.elem_type):
        return _byte_offset(b, op.elem_type, base, indices)
    given_indices = list(indices)
    element = type = convert_type(op.elem_type)
    for at in range(1, len(indices)):
        if not spirv.types.is_composite(type):
            return _byte_offset(b, op.elem_type, base, given_indices)
        member = 0
        if isinstance(type, spirv.StructType):
            member = number(indices[at]) or 0
            indices[at] = b.constant(member, I32)
        type = member_type(type, member)
    name = "InBoundsPtrAccessChain" if {"inbounds", "inbounds_flag"} & op.no_wrap else "PtrAccessChain"
    return b.op(name, pointer_type(type, base.type.storage_class), b.pointer_to(base, element), *indices)


def _byte_offset(b: Builder, type: Any, base: V, indices: Sequence[V]) -> Any:
    """For the types that SPIR-V cannot index, such as arrays of no length."""
    layout = b.target.layout
    total = b.same("IMul", indices[0], layout.size(type))
    for index in indices[1:]:
        if isinstance(type, llvm.StructType):
            member = number(index) or 0
            total, type = b.same("IAdd", total, layout.offsets(type)[member]), type.body[member]
        else:
            type = type.element_type
            total = b.same("IAdd", total, b.same("IMul", index, layout.size(type)))
    base = b.pointer_to(base, I8)
    return b.op("PtrAccessChain", base.type, base, total)


def _flags(op: llvm.Load | llvm.Store) -> int:
    return VOLATILE * bool(op.volatile) | NONTEMPORAL * bool(op.nontemporal)


def _parts(b: Builder, type: Type) -> list[tuple[int, Type]]:
    """The offset and type of each part of a value that no one instruction can load or store. Empty for any other."""
    if isinstance(type, VectorType):
        element = type.element_type
        bits = b.target.layout.bit_width(element)
        if bits not in (8, 16, 32, 64, 128) and (bits > 1 or is_split(type)):
            raise Error(f"SPIR-V cannot keep '{type}' in memory")
        return [(at * bits // 8, element) for at in range(type.num_elements)] if is_split(type) else []
    if not isinstance(type, IntegerType) or (type.width + 7) // 8 in (1, 2, 4, 8):
        return []
    step = 64 if is_wide(type) else 8
    return [(at // 8, IntegerType(min(step, max(8, type.width - at)))) for at in range(0, type.width, step)]


def _part(b: Builder, pointer: V, alignment: int | None, offset: int) -> tuple[V, int]:
    return b.offset(b.pointer_to(pointer, I8), offset), gcd(alignment or 1, offset)


def _read(b: Builder, pointer: V, alignment: int | None, type: Type, flags: int) -> V:
    converted, parts = convert_type(type), _parts(b, type)
    if not parts:
        return b.load(pointer, converted, alignment, flags)
    values = [_read(b, *_part(b, pointer, alignment, at), part, flags) for at, part in parts]
    if isinstance(converted, spirv.ArrayType):
        return b.construct(converted, [b.resize(each, converted.element_type) for each in values])
    moved = [b.same("ShiftLeftLogical", b.resize(byte, converted), 8 * at) for at, byte in enumerate(values)]
    return reduce(lambda x, y: b.same("BitwiseOr", x, y), moved)


def _write(b: Builder, pointer: V, alignment: int | None, type: Type, flags: int, value: V) -> None:
    parts = _parts(b, type)
    if not parts:
        b.store(pointer, value, alignment, flags)
        return
    is_array = isinstance(value.type, spirv.ArrayType)
    values = b.elements(value) if is_array else [b.same("ShiftRightLogical", value, 8 * at) for at, _ in parts]
    for (at, part), each in zip(parts, values, strict=True):
        _write(b, *_part(b, pointer, alignment, at), part, flags, b.resize(each, convert_type(part)))


@rule("load")
def _load(b: Builder, op: llvm.Load, pointer: V) -> V:
    type = convert_type(op.result.type)
    if op.ordering != "not_atomic":
        return atomics.load(b, pointer, type, atomics.scope_of(op), atomics.order_of(op.ordering))
    if pointer.type.storage_class == "Input" and pointer.type.pointee is not type:
        return _load_from_built_in(b, pointer, type)
    return _read(b, pointer, op.alignment, op.result.type, _flags(op))


def _load_from_built_in(b: Builder, pointer: V, type: Type) -> V:
    held = pointer.type.pointee
    if lanes(held) == lanes(type) and is_integer(type) and isinstance(pointer.op, spirv.AddressOf):
        return b.resize(b.load(pointer, held), type)
    return b.load(pointer, type)


@rule("store")
def _store(b: Builder, op: llvm.Store, value: V, pointer: V) -> None:
    if getattr(pointer.type, "pointee", None) is not value.type and isinstance(value.type, spirv.PointerType):
        value = b.coerce(value, convert_type(op.value.type))
    if op.ordering != "not_atomic":
        atomics.store(b, pointer, value, atomics.scope_of(op), atomics.order_of(op.ordering))
    else:
        _write(b, pointer, op.alignment, op.value.type, _flags(op), value)


def _length(b: Builder, op: Any, given: Sequence[V]) -> V:
    size_type = b.target.size_type
    return b.resize(given[0], size_type) if given else b.constant(op.properties["len"].unsigned, size_type)


def _volatility(op: Any) -> int:
    return VOLATILE * bool(op.properties["isVolatile"].value)


def _alignment(op: Any, count: int) -> int:
    found = [each.get("llvm.align") for each in (op.arg_attrs or ())[:count]]
    return min((each.value if isinstance(each, IntegerAttr) else 1 for each in found), default=1)


@rule("memcpy memcpy.inline", "intr.")
def _copy(b: Builder, op: Any, target: V, source: V, *length: V) -> None:
    size = _length(b, op, length)
    if number(size) != 0:
        pointers = b.pointer_to(target, I8), b.pointer_to(source, I8)
        b.op("CopyMemorySized", None, *pointers, size, *memory_access(_alignment(op, 2), _volatility(op)))


def _count_to(b: Builder, count: V, body: Callable[[V], None]) -> None:
    header, inside, after = b.new_block(count.type), b.new_block(), b.new_block()
    [index] = header.arguments
    b.add(spirv.Branch(header, [b.constant(0, count.type)]))
    b.block = header
    b.add(spirv.BranchConditional(b.test("ULessThan", index, count), inside, after))
    b.block = inside
    body(index)
    b.add(spirv.Branch(header, [b.same("IAdd", index, 1)]))
    b.block = after


def _fill_loop(b: Builder, flags: int, target: V, byte: V, size: V) -> None:
    _count_to(b, size, lambda index: b.store(b.offset(target, index), byte, 1, flags))


def _move_loop(b: Builder, flags: int, target: V, source: V, size: V) -> None:
    pointers = [target, source]
    if (
        "Generic" in (target.type.storage_class, source.type.storage_class)
        and source.type.storage_class != "UniformConstant"
    ):
        pointers = [cast_pointer(b, each, "Generic") for each in pointers]
    forwards = b.test("ULessThan", *[b.op("ConvertPtrToU", size.type, each) for each in pointers])
    last = b.same("ISub", size, 1)

    def move(count: V) -> None:
        index = b.select(forwards, count, b.same("ISub", last, count))
        b.store(b.offset(target, index), b.load(b.offset(source, index), I8, 1, flags), 1, flags)

    _count_to(b, size, move)


def _call_loop(b: Builder, op: Any, loop: Callable[..., None], *arguments: V) -> None:
    types, flags = tuple(each.type for each in arguments), _volatility(op)

    def define() -> spirv.Func:
        function, inner = b.target.function(b.target.fresh_name(f"brogue.{stem(op)}"), types, b.location)
        loop(inner, flags, *inner.entry.arguments)
        inner.add(spirv.Return())
        return function

    b.call(b.target.once((loop, types, flags), define), arguments)


@rule("intr.memmove")
def _move(b: Builder, op: Any, target: V, source: V, length: V) -> None:
    _call_loop(b, op, _move_loop, b.pointer_to(target, I8), b.pointer_to(source, I8), _length(b, op, [length]))


@rule("memset memset.inline", "intr.")
def _fill(b: Builder, op: Any, target: V, value: V, *length: V) -> None:
    target, size = b.pointer_to(target, I8), _length(b, op, length)
    byte, count, alignment = number(value), number(size), _alignment(op, 1)
    if byte is None or count is None or not 0 < count <= _LONGEST_FILL:
        _call_loop(b, op, _fill_loop, target, value, size)
        return

    def define() -> spirv.GlobalVariable:
        name = b.target.fresh_name("brogue.fill")
        variable = spirv.GlobalVariable(
            type=pointer_type(spirv.ArrayType(I8, count), "UniformConstant"),
            sym_name=name,
            initializer=b.target.initializer(name, b.location, lambda inner: bytes_constant(inner, byte, count)),
            location=b.location,
        )
        decorate(variable, ("Constant",), ("Alignment", alignment))
        b.target.variables.append(variable)
        return variable

    source = b.pointer_to(b.address(b.target.once(("fill", byte, count, alignment), define)), I8)
    b.op("CopyMemorySized", None, target, source, size, *memory_access(alignment, _volatility(op)))
