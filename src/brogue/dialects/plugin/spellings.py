"""The types under the names that they print with: `!u32` is `u32`, and `!cptr_i8` is `cptr(i8)`."""

from __future__ import annotations

from collections.abc import Sequence
from types import EllipsisType

from brogue.dialects.plugin.types import (
    ArrayType,
    BooleanType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    VectorType,
    VoidType,
)
from brogue.ir.term import Type
from brogue.support.diagnostics import Error


def integer(width: int, *, unsigned: bool = False) -> IntegerType:
    """`!Plugin.integer<24, unsigned>` is `integer(24, unsigned=True)`."""
    return IntegerType(width, not unsigned)


def ptr(target: Type) -> PointerType:
    """`!ptr_i32` is `ptr(i32)`."""
    return PointerType(target)


def cptr(target: Type) -> PointerType:
    """A pointer to const: `!cptr_i8` is `cptr(i8)`."""
    return PointerType(target, True)


def array(length: int | None, element: Type) -> ArrayType:
    """`!Plugin.array<4 x !i32>` is `array(4, i32)`. The length `?` is None."""
    return ArrayType(element, length)


def vector(length: int, element: Type) -> VectorType:
    """`!Plugin.vector<4 x !f32>` is `vector(4, f32)`."""
    return VectorType(element, length)


def function(parameters: Sequence[Type | EllipsisType], result: Type) -> FunctionType:
    """`!Plugin.function<(!cptr_i8, ...) -> !i32>` is `function([cptr(i8), ...], i32)`."""
    if ... in parameters[:-1]:
        raise Error("'...' must come last")
    return FunctionType(result, [each for each in parameters if each is not ...], ... in parameters)


i8, i16, i32, i64, i128 = (integer(width) for width in (8, 16, 32, 64, 128))
u8, u16, u32, u64, u128 = (integer(width, unsigned=True) for width in (8, 16, 32, 64, 128))
f16, f32, f64, f80, f128 = (FloatType(width) for width in (16, 32, 64, 80, 128))
boolean = BooleanType()
void = VoidType()
