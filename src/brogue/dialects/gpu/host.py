"""The ops with which the host manages the device and its memory."""

from __future__ import annotations

from brogue.declare import (
    ALLOCATE,
    FREE,
    READ,
    UNIT_ATTR,
    WRITE,
    Op,
    Operand,
    VariadicOperand,
    all_element_types_match,
    memory_effects,
    operand,
    prop,
    result,
    unranked_memref_of,
)
from brogue.dialects.gpu.asynchronous import ASYNC_TOKEN, DEPENDENCIES, AsyncOp
from brogue.dialects.gpu.types import AsyncTokenType
from brogue.interfaces.views import verify_dynamic_sizes
from brogue.ir.core import Value
from brogue.ir.shaped_types import compatible_shapes
from brogue.ir.term import Type
from brogue.ir.types import I32, INDEX, IndexType, IntegerType, MemRefType, UnrankedMemRefType


class Wait(AsyncOp, name="gpu.wait", syntax=f"{DEPENDENCIES} attr-dict"):
    """Waits for other ops to end. With a token, it only joins them into that token."""

    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class Alloc(
    AsyncOp,
    name="gpu.alloc",
    syntax=f"""{DEPENDENCIES} (` ` `host_shared` $hostShared^)? ` ` `(` $dynamicSizes `)`
        (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)""",
):
    """Allocates a buffer on the device."""

    dynamic_sizes: VariadicOperand[IndexType] = operand(INDEX, name="dynamicSizes", default=())
    symbol_operands: VariadicOperand[IndexType] = operand(INDEX, name="symbolOperands", default=())
    host_shared: bool = prop(UNIT_ATTR, name="hostShared", default=False)
    memref: Value[MemRefType] = result(MemRefType, effects=[ALLOCATE])
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)

    def verify_signature(self) -> None:
        type = self.memref.type
        verify_dynamic_sizes(self, type, self.dynamic_sizes)
        layout = type.layout_map()
        if len(self.symbol_operands) != layout.num_symbols:
            raise self.error("symbol operand count does not equal memref symbol count")


class Dealloc(AsyncOp, name="gpu.dealloc", syntax=f"{DEPENDENCIES} $memref attr-dict `:` type($memref)"):
    """Frees a buffer that `gpu.alloc` made."""

    memref: Operand[MemRefType] = operand(MemRefType, effects=[FREE])
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class Memcpy(
    AsyncOp, name="gpu.memcpy", syntax=f"{DEPENDENCIES} $dst `,` $src `:` type($dst) `,` type($src) attr-dict"
):
    """Copies one buffer into another. Each may be the host's or the device's."""

    dst: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    src: Operand[MemRefType] = operand(MemRefType, effects=[READ])
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)

    def verify_signature(self) -> None:
        if self.dst.type.element_type is not self.src.type.element_type:
            raise self.error("arguments have incompatible element type")
        if not compatible_shapes(self.dst.type, self.src.type):
            raise self.error("arguments have incompatible shape")


class Memset(
    AsyncOp,
    name="gpu.memset",
    traits=(all_element_types_match("dst", "value"),),
    syntax=f"{DEPENDENCIES} $dst `,` $value `:` type($dst) `,` type($value) attr-dict",
):
    """Fills a buffer with one value."""

    dst: Operand[MemRefType] = operand(MemRefType, effects=[WRITE])
    value: Operand[Type] = operand()
    async_token: Value[AsyncTokenType] | None = result(ASYNC_TOKEN, name="asyncToken", optional=True)


class _Registration(Op, syntax="$value attr-dict `:` type($value)"):
    value: Operand[UnrankedMemRefType] = operand(unranked_memref_of())


class HostRegister(_Registration, name="gpu.host_register"):
    """Lets kernels use a buffer of the host."""


class HostUnregister(_Registration, name="gpu.host_unregister"):
    """Undoes `gpu.host_register`."""


class SetDefaultDevice(
    Op, name="gpu.set_default_device", traits=(memory_effects(WRITE),), syntax="attr-dict $devIndex"
):
    """Chooses the device for the ops that follow."""

    index: Operand[IntegerType] = operand(I32, name="devIndex")
