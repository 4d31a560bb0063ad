"""Pointers, loads, stores and copies."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import gcd
from operator import or_
from typing import Any, Final

from brogue.conversions.llvm_to_spirv import atomics
from brogue.conversions.llvm_to_spirv.aggregates import bytes_constant
from brogue.conversions.llvm_to_spirv.arithmetic import narrow, widen
from brogue.conversions.llvm_to_spirv.decorations import decorate
from brogue.conversions.llvm_to_spirv.function_pointers import address_of_function
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.rules import integer_property, rule, stem
from brogue.conversions.llvm_to_spirv.symbols import add_function, add_initializer
from brogue.conversions.llvm_to_spirv.types import (
    CODE,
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
from brogue.dialects.spirv import kernels, make
from brogue.dialects.spirv.make import NONTEMPORAL, VOLATILE, memory_access, number
from brogue.dialects.spirv.types import member_type
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import I8, I32, IntegerType, VectorType
from brogue.support.diagnostics import Error

_WITHIN_GENERIC: Final = ("Function", "Workgroup", "CrossWorkgroup")
_BLOCK: Final = re.compile(r"_block_invoke(_\d+)?(_kernel)?$")
_LONGEST_FILL: Final = 4096  # bytes that `memset` copies from a constant; it fills more in a loop


@rule("mlir.addressof")
def _address(op: llvm.AddressOf, lowering: OpenCLLowering) -> Value:
    variable = lowering.symbols.get(op.global_name)
    if _BLOCK.search(op.global_name) and not isinstance(variable, spirv.GlobalVariable):
        return make.null(convert_type(op.result.type))  # clang keeps it in the block's literal, but calls it by name
    function, type = lowering.sources.get(op.global_name), convert_type(op.result.type)
    if function is not None and function.cconv != "spir_kernelcc" and isinstance(type, spirv.PointerType):
        return address_of_function(lowering, function, type)
    if not isinstance(variable, spirv.GlobalVariable):
        raise Error(f"SPIR-V for OpenCL cannot take the address of '{op.global_name}' here")
    address = make.address(variable)
    return cast_pointer(address, "Generic") if storage_class(op.result.type.address_space) == "Generic" else address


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
def _alloca(op: llvm.Alloca, lowering: OpenCLLowering, size: Value) -> Value:
    count, layout, held = number(size), lowering.layout, op.elem_type
    type = convert_type(held) if has_counterpart(held) else spirv.ArrayType(I8, layout.size(held) or 1)
    if count is None or _is_dynamic(op):
        variable = spirv.INTELVariableLengthArray(size, result_types=[pointer_type(type, "Function")]).result
    else:
        variable = make.variable(type if count <= 1 else spirv.ArrayType(type, count))
    if op.alignment or not has_counterpart(held):
        decorate(variable.op, ("Alignment", op.alignment or layout.alignment(held)))
    return cast_pointer(variable, storage_class(op.result.type.address_space))


def _has_dynamic_memory(op: Operation) -> bool:
    return op.parent_op is not None and any(map(_is_dynamic, op.parent_op.walk(llvm.Alloca)))


@rule("intr.stacksave")
def _save(op: Operation, lowering: OpenCLLowering) -> Value:
    type = convert_type(op.result.type)
    return spirv.INTELSaveMemory(result_types=[type]).result if _has_dynamic_memory(op) else make.null(type)


@rule("intr.stackrestore")
def _restore(op: Operation, lowering: OpenCLLowering, saved: Value) -> None:
    if _has_dynamic_memory(op):
        spirv.INTELRestoreMemory(saved)


def cast_pointer(pointer: Value, storage: str) -> Value:
    source, type = pointer.type.storage_class, pointer_type(pointer.type.pointee, storage)
    if source in (storage, "Input"):  # a built-in variable stays where it is
        return pointer
    if isinstance(pointer.op, kernels.ConstantNull):
        return make.null(type)
    if source == CODE and storage == "Generic":
        return make.instruction("OpPtrCastToGeneric", type, pointer).result
    if source == "Generic" and storage == CODE:
        return make.instruction("OpGenericCastToPtr", type, pointer).result
    if source == "Generic" and storage in _WITHIN_GENERIC:
        return spirv.GenericCastToPtr(pointer, result_types=[type]).result
    if source in _WITHIN_GENERIC and storage in ("Generic", *_WITHIN_GENERIC):
        generic = spirv.PtrCastToGeneric(pointer, result_types=[pointer_type(type.pointee, "Generic")]).result
        return cast_pointer(generic, storage)
    raise Error(f"SPIR-V cannot cast a pointer from storage class {source} to {storage}")


@rule("addrspacecast")
def _cast(op: Operation, lowering: OpenCLLowering, pointer: Value) -> Value:
    convert_type(op.result.type)
    return cast_pointer(pointer, storage_class(op.result.type.address_space))


@rule("ptrtoint ptrtoaddr")
def _to_integer(op: Operation, lowering: OpenCLLowering, pointer: Value) -> Value:
    return narrow(spirv.ConvertPtrToU(pointer, result_types=[lowering.size_type]).result, op.result.type)


@rule("inttoptr")
def _to_pointer(op: Operation, lowering: OpenCLLowering, value: Value) -> Value:
    address = make.resize(value, lowering.size_type)
    return spirv.ConvertUToPtr(address, result_types=[convert_type(op.result.type)]).result


@rule("intr.ptrmask")
def _mask(op: Operation, lowering: OpenCLLowering, pointer: Value, mask: Value) -> Value:
    address = spirv.ConvertPtrToU(pointer, result_types=[lowering.size_type]).result
    return spirv.ConvertUToPtr(address & make.resize(mask, address.type, True), result_types=[pointer.type]).result


@rule("getelementptr")
def _element_pointer(op: llvm.GEP, lowering: OpenCLLowering, base: Value, *dynamic: Value) -> Value:
    convert_type(op.result.type)
    given, size_type = (make.elements(each)[0] for each in dynamic), lowering.size_type
    indices = [
        make.constant(index, size_type)
        if isinstance(index, int)
        else make.resize(widen(next(given), min(64, width(index.type)), True), size_type, True)
        for index in op.indices
    ]
    if not indices:
        return base
    if base.type.storage_class == "Input":  # a device loads a built-in variable only as a whole
        whole = base.type.pointee
        base, value = make.variable(whole), make.load(base, whole)
        make.store(base, value)
    if not has_counterpart(op.elem_type):
        return _byte_offset(lowering, op.elem_type, base, indices)
    given_indices = list(indices)
    element = type = convert_type(op.elem_type)
    for at in range(1, len(indices)):
        if not spirv.types.is_composite(type):
            return _byte_offset(lowering, op.elem_type, base, given_indices)
        member = 0
        if isinstance(type, spirv.StructType):
            member = number(indices[at]) or 0
            indices[at] = make.constant(member, I32)
        type = member_type(type, member)
    name = "InBoundsPtrAccessChain" if {"inbounds", "inbounds_flag"} & op.no_wrap else "PtrAccessChain"
    result_type = pointer_type(type, base.type.storage_class)
    return make.instruction(name, result_type, make.pointer_to(base, element), *indices).result


def _byte_offset(lowering: OpenCLLowering, type: Any, base: Value, indices: Sequence[Value]) -> Value:
    """For the types that SPIR-V cannot index, such as arrays of no length."""
    layout = lowering.layout
    total = indices[0] * layout.size(type)
    for index in indices[1:]:
        if isinstance(type, llvm.StructType):
            member = number(index) or 0
            total, type = total + layout.offsets(type)[member], type.body[member]
        else:
            type = type.element_type
            total = total + index * layout.size(type)
    base = make.pointer_to(base, I8)
    return spirv.PtrAccessChain(base, total, result_types=[base.type]).result


def _flags(op: llvm.Load | llvm.Store) -> int:
    return (VOLATILE if op.volatile else 0) | (NONTEMPORAL if op.nontemporal else 0)


def _parts(lowering: OpenCLLowering, type: Type) -> list[tuple[int, Type]]:
    """The offset and type of each part of a value that no one instruction can load or store. Empty for any other."""
    if isinstance(type, VectorType):
        element = type.element_type
        bits = lowering.layout.bit_width(element)
        if bits not in (8, 16, 32, 64, 128) and (bits > 1 or is_split(type)):
            raise Error(f"SPIR-V cannot keep '{type}' in memory")
        return [(at * bits // 8, element) for at in range(type.num_elements)] if is_split(type) else []
    if not isinstance(type, IntegerType) or (type.width + 7) // 8 in (1, 2, 4, 8):
        return []
    step = 64 if is_wide(type) else 8
    return [(at // 8, IntegerType(min(step, max(8, type.width - at)))) for at in range(0, type.width, step)]


def _part(lowering: OpenCLLowering, pointer: Value, alignment: int | None, offset: int) -> tuple[Value, int]:
    moved = make.offset(make.pointer_to(pointer, I8), make.constant(offset, lowering.size_type))
    return moved, gcd(alignment or 1, offset)


def read(lowering: OpenCLLowering, pointer: Value, alignment: int | None, type: Type, flags: int) -> Value:
    converted, parts = convert_type(type), _parts(lowering, type)
    if not parts:
        return make.load(pointer, converted, alignment, flags)
    values = [read(lowering, *_part(lowering, pointer, alignment, at), part, flags) for at, part in parts]
    if isinstance(converted, spirv.ArrayType):
        return make.construct(converted, [make.resize(each, converted.element_type) for each in values])
    moved = [make.resize(byte, converted) << (8 * at) for at, byte in enumerate(values)]
    return reduce(or_, moved)


def write(
    lowering: OpenCLLowering, pointer: Value, alignment: int | None, type: Type, flags: int, value: Value
) -> None:
    parts = _parts(lowering, type)
    if not parts:
        make.store(pointer, value, alignment, flags)
        return
    is_array = isinstance(value.type, spirv.ArrayType)
    values = make.elements(value) if is_array else [spirv.ShiftRightLogical(value, 8 * at).result for at, _ in parts]
    for (at, part), each in zip(parts, values, strict=True):
        write(lowering, *_part(lowering, pointer, alignment, at), part, flags, make.resize(each, convert_type(part)))


@rule("load")
def _load(op: llvm.Load, lowering: OpenCLLowering, pointer: Value) -> Value:
    type = convert_type(op.result.type)
    if op.ordering != "not_atomic":
        return atomics.load(lowering, pointer, type, atomics.scope_of(op), atomics.order_of(op.ordering))
    if pointer.type.storage_class == "Input" and pointer.type.pointee is not type:
        return _load_from_built_in(pointer, type)
    return read(lowering, pointer, op.alignment, op.result.type, _flags(op))


def _load_from_built_in(pointer: Value, type: Type) -> Value:
    held = pointer.type.pointee
    if lanes(held) == lanes(type) and is_integer(type) and isinstance(pointer.op, spirv.AddressOf):
        return make.resize(make.load(pointer, held), type)
    return make.load(pointer, type)


@rule("store")
def _store(op: llvm.Store, lowering: OpenCLLowering, value: Value, pointer: Value) -> None:
    if getattr(pointer.type, "pointee", None) is not value.type and isinstance(value.type, spirv.PointerType):
        value = make.coerce(value, convert_type(op.value.type))
    if op.ordering != "not_atomic":
        atomics.store(lowering, pointer, value, atomics.scope_of(op), atomics.order_of(op.ordering))
    else:
        write(lowering, pointer, op.alignment, op.value.type, _flags(op), value)


def _length(lowering: OpenCLLowering, op: Operation, given: Sequence[Value]) -> Value:
    size_type = lowering.size_type
    return make.resize(given[0], size_type) if given else make.constant(integer_property(op, "len"), size_type)


def _volatility(op: Operation) -> int:
    return VOLATILE if integer_property(op, "isVolatile") else 0


def _alignment(op: Operation, count: int) -> int:
    found = [each.get("llvm.align") for each in (getattr(op, "arg_attrs", None) or ())[:count]]
    return min((each.value if isinstance(each, IntegerAttr) else 1 for each in found), default=1)


@rule("memcpy memcpy.inline", "intr.")
def _copy(op: Operation, lowering: OpenCLLowering, target: Value, source: Value, *length: Value) -> None:
    size = _length(lowering, op, length)
    if number(size) != 0:
        pointers = make.pointer_to(target, I8), make.pointer_to(source, I8)
        make.instruction("CopyMemorySized", None, *pointers, size, *memory_access(_alignment(op, 2), _volatility(op)))


def _count_to(count: Value, body: Callable[[Value], None]) -> None:
    header, inside, after = make.new_block(count.type), make.new_block(), make.new_block()
    [index] = header.arguments
    spirv.Branch(header, [make.constant(0, count.type)])
    make.continue_in(header)
    spirv.BranchConditional(spirv.ULessThan(index, count).result, inside, after)
    make.continue_in(inside)
    body(index)
    spirv.Branch(header, [index + 1])
    make.continue_in(after)


def _fill_loop(flags: int, target: Value, byte: Value, size: Value) -> None:
    _count_to(size, lambda index: make.store(make.offset(target, index), byte, 1, flags))


def _move_loop(flags: int, target: Value, source: Value, size: Value) -> None:
    pointers = [target, source]
    classes = target.type.storage_class, source.type.storage_class
    if "Generic" in classes and source.type.storage_class != "UniformConstant":
        pointers = [cast_pointer(each, "Generic") for each in pointers]
    to, start = (spirv.ConvertPtrToU(each, result_types=[size.type]) for each in pointers)
    forwards = spirv.ULessThan(to, start).result
    last = size - 1

    def move(count: Value) -> None:
        index = make.select(forwards, count, last - count)
        make.store(make.offset(target, index), make.load(make.offset(source, index), I8, 1, flags), 1, flags)

    _count_to(size, move)


def _call_loop(lowering: OpenCLLowering, op: Operation, loop: Callable[..., None], *arguments: Value) -> None:
    types, flags = tuple(each.type for each in arguments), _volatility(op)

    def define() -> spirv.Func:
        name = lowering.fresh_name(f"brogue.{stem(op)}")
        return add_function(lowering, name, types, partial(loop, flags))

    make.call(lowering.once((loop, types, flags), define), arguments)


@rule("intr.memmove")
def _move(op: Operation, lowering: OpenCLLowering, target: Value, source: Value, length: Value) -> None:
    pointers = make.pointer_to(target, I8), make.pointer_to(source, I8)
    _call_loop(lowering, op, _move_loop, *pointers, _length(lowering, op, [length]))


@rule("memset memset.inline", "intr.")
def _fill(op: Operation, lowering: OpenCLLowering, target: Value, value: Value, *length: Value) -> None:
    target, size = make.pointer_to(target, I8), _length(lowering, op, length)
    byte, count, alignment = number(value), number(size), _alignment(op, 1)
    if byte is None or count is None or not 0 < count <= _LONGEST_FILL:
        _call_loop(lowering, op, _fill_loop, target, value, size)
        return

    def define() -> spirv.GlobalVariable:
        name = lowering.fresh_name("brogue.fill")
        type = pointer_type(spirv.ArrayType(I8, count), "UniformConstant")
        initializer = add_initializer(lowering, name, lambda: bytes_constant(byte, count))
        with lowering.variables:
            variable = spirv.GlobalVariable(type, name, initializer)
        decorate(variable, ("Constant",), ("Alignment", alignment))
        return variable

    source = make.pointer_to(make.address(lowering.once(("fill", byte, count, alignment), define)), I8)
    make.instruction("CopyMemorySized", None, target, source, size, *memory_access(alignment, _volatility(op)))
