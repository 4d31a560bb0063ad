"""Pointers, loads, stores and copies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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
    lanes,
    scalar,
    storage_class,
    stored_type,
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
_LONGEST_FILL: Final = 4096  # bytes that `memset` copies from a constant; it fills more in a loop


@rule("mlir.addressof")
def _address(b: Builder, op: llvm.AddressOf) -> V:
    variable = b.target.symbols.get(op.global_name)
    if not isinstance(variable, spirv.GlobalVariable):
        raise Error(f"SPIR-V for OpenCL cannot take the address of '{op.global_name}' here")
    return b.address(variable)


def _is_in_cycle(start: Block) -> bool:
    seen, pending = set(), list(start.successors)
    while pending:
        block = pending.pop()
        if block not in seen:
            seen.add(block)
            pending += block.successors
    return start in seen


@rule("alloca")
def _alloca(b: Builder, op: llvm.Alloca, size: V) -> Any:
    count, type = number(size), stored_type(op.elem_type)
    if count is None or (op.parent_block and not op.parent_block.is_entry and _is_in_cycle(op.parent_block)):
        raise Error("SPIR-V for OpenCL cannot allocate an amount of private memory that is not constant")
    variable = b.variable(type if count <= 1 else spirv.ArrayType(type, count))
    if op.alignment:
        decorate(variable.op, ("Alignment", op.alignment))
    return cast_pointer(b, variable, storage_class(op.result.type.address_space))


def cast_pointer(b: Builder, pointer: V, storage: str) -> Any:
    source, type = pointer.type.storage_class, spirv.PointerType(pointer.type.pointee, storage)
    if source in (storage, "Input"):  # a built-in variable stays where it is
        return pointer
    if isinstance(pointer.op, kernels.ConstantNull):
        return b.null(type)
    if source == "Generic" and storage in _WITHIN_GENERIC:
        return b.op("GenericCastToPtr", type, pointer)
    if source in _WITHIN_GENERIC and storage in ("Generic", *_WITHIN_GENERIC):
        generic = b.op("PtrCastToGeneric", spirv.PointerType(type.pointee, "Generic"), pointer)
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
    given, size_type = iter(dynamic), b.target.size_type
    indices = [
        b.constant(index, size_type)
        if isinstance(index, int)
        else b.resize(widen(b, next(given), width(index.type), True), size_type, True)
        for index in op.indices
    ]
    if not indices:
        return base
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
    return b.op(name, spirv.PointerType(type, base.type.storage_class), b.pointer_to(base, element), *indices)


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


def _odd_size(type: Type) -> int:
    """The bytes of an integer that takes fewer of them than the type that holds it, or else 0."""
    if not isinstance(scalar(type), IntegerType) or (lanes(type) == 1 and width(type) == 1):
        return 0
    if isinstance(type, VectorType) and width(type) not in (1, 8, 16, 32, 64):
        raise Error(f"SPIR-V cannot keep '{type}' in memory")
    size = (width(type) + 7) // 8
    return 0 if size in (1, 2, 4, 8) else size


@rule("load")
def _load(b: Builder, op: llvm.Load, pointer: V) -> V:
    type = convert_type(op.result.type)
    if op.ordering != "not_atomic":
        return atomics.load(b, pointer, type, atomics.scope_of(op), atomics.order_of(op.ordering))
    size = _odd_size(op.result.type)
    if not size:
        if pointer.type.storage_class == "Input" and pointer.type.pointee is not type:
            return _load_from_built_in(b, pointer, type)
        return b.load(pointer, type, op.alignment, _flags(op))
    value, pointer = b.constant(0, type), b.pointer_to(pointer, I8)
    for at in range(size):
        byte = b.resize(b.load(b.offset(pointer, at), I8, 1, _flags(op)), type)
        value = b.same("BitwiseOr", value, b.same("ShiftLeftLogical", byte, 8 * at))
    return value


def _load_from_built_in(b: Builder, pointer: V, type: Type) -> V:
    held = pointer.type.pointee
    if lanes(held) == lanes(type) and is_integer(type) and isinstance(pointer.op, spirv.AddressOf):
        return b.resize(b.load(pointer, held), type)
    return b.load(pointer, type)


@rule("store")
def _store(b: Builder, op: llvm.Store, value: V, pointer: V) -> None:
    if getattr(pointer.type, "pointee", None) is not value.type and isinstance(value.type, spirv.PointerType):
        value = b.coerce(value, convert_type(op.value.type))
    size = _odd_size(op.value.type)
    if op.ordering != "not_atomic":
        atomics.store(b, pointer, value, atomics.scope_of(op), atomics.order_of(op.ordering))
    elif not size:
        b.store(pointer, value, op.alignment, _flags(op))
    else:
        for at in range(size):
            byte = b.resize(b.same("ShiftRightLogical", value, 8 * at), I8)
            b.store(b.offset(b.pointer_to(pointer, I8), at), byte, 1, _flags(op))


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
            type=spirv.PointerType(spirv.ArrayType(I8, count), "UniformConstant"),
            sym_name=name,
            initializer=b.target.initializer(name, b.location, lambda inner: bytes_constant(inner, byte, count)),
            location=b.location,
        )
        decorate(variable, ("Constant",), ("Alignment", alignment))
        b.target.variables.append(variable)
        return variable

    source = b.pointer_to(b.address(b.target.once(("fill", byte, count, alignment), define)), I8)
    b.op("CopyMemorySized", None, target, source, size, *memory_access(alignment, _volatility(op)))
