"""What each type becomes. A dialect's type is first what that dialect's `lowering` makes of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any, Final, final

from brogue.dialects.llvm import types as llvm
from brogue.ir.attributes import IntegerAttr
from brogue.ir.basic_types import I64, INDEX, ComplexType, FloatType, FunctionType, IntegerType
from brogue.ir.shaped_types import BaseMemRefType, MemRefType, VectorType
from brogue.ir.term import Type
from brogue.rewrite.contributions import contributed_types
from brogue.support.interning import remember

INDEX_TYPE: Final = ContextVar("index_type", default=I64)
"""What `index` becomes. It is set while a module is lowered."""

index_type: Final = INDEX_TYPE.get


@final
class _Memo:
    """The answers of a function of a type, for each width of `index`."""

    def __init__(self, function: Callable[[Type], Any]) -> None:
        self._function = function
        self._answers: dict[object, Any] = {}

    def of(self, type: Type) -> Any:
        index = index_type()
        key: object = type if index is I64 else (type, index)
        answer = self._answers.get(key)
        return remember(self._answers, key, self._function(type)) if answer is None else answer


def try_convert(type: Type) -> Type | None:
    """None if LLVM has nothing for it."""
    converted: Type | None = _CONVERTED.of(type)
    return converted


def _try_convert(type: Type) -> Type | None:
    parts = contributed_types(type)
    if parts is None:
        return _convert_builtin(type)
    return None if None in map(try_convert, parts) else joined([convert(part) for part in parts])


def joined(types: Sequence[Type]) -> Type:
    """What holds one value of each of these LLVM types."""
    return types[0] if len(types) == 1 else llvm.StructType(types)


def _convert_builtin(type: Type) -> Type | None:
    if type is INDEX:
        return index_type()
    if isinstance(type, IntegerType):
        return IntegerType(type.width)
    if isinstance(type, FloatType):
        return type if llvm.is_float(type) else IntegerType(type.width)
    if isinstance(type, FunctionType):
        return llvm.PTR
    if isinstance(type, ComplexType):
        return llvm.StructType([convert(type.element_type)] * 2)
    if isinstance(type, VectorType):
        element = try_convert(type.element_type)
        if element is None or any(type.scalable[:-1]):
            return None
        return nested_arrays(type.shape[:-1], VectorType(type.shape[-1:] or [1], element, type.scalable[-1:]))
    if isinstance(type, BaseMemRefType):
        return _descriptor_type(type)
    return type if llvm.is_compatible(type) else None


def _descriptor_type(type: BaseMemRefType) -> Type | None:
    space = type.memory_space
    is_reachable = isinstance(space, IntegerAttr | None) or getattr(space, "is_host_memory", False)
    if try_convert(type.element_type) is None or not is_reachable:
        return None
    if not isinstance(type, MemRefType):
        return llvm.StructType([index_type(), llvm.PTR])
    if type.strides_and_offset() is None:
        return None
    lists = [llvm.ArrayType(type.rank, index_type())] * 2 if type.rank else []
    return llvm.StructType([pointer_type(type), pointer_type(type), index_type(), *lists])


def convert(type: Type) -> Type:
    """For a type that is known to convert."""
    converted = try_convert(type)
    assert converted is not None, type
    return converted


def nested_arrays(shape: Sequence[int], element: Type) -> Type:
    for size in reversed(shape):
        element = llvm.ArrayType(size, element)
    return element


def pointer_type(type: BaseMemRefType) -> Type:
    return llvm.PointerType(type.memory_space.value if isinstance(type.memory_space, IntegerAttr) else 0)


def has_rows(type: Type) -> bool:
    return isinstance(type, VectorType) and len(type.shape) > 1


def row_type(type: Type) -> Any:
    """The LLVM type of the last dimension of a vector, or that of a scalar."""
    return _ROWS.of(type)


def _row_type(type: Type) -> Type:
    converted = convert(type)
    while isinstance(type, VectorType) and isinstance(converted, llvm.ArrayType):
        converted = converted.element_type
    return converted


def parameter_types(type: Type) -> tuple[Type, ...]:
    """The parameters that an argument of this type takes up: a descriptor is passed member by member."""
    if isinstance(type, MemRefType):
        return (pointer_type(type), pointer_type(type), *[index_type()] * (1 + 2 * type.rank))
    return (index_type(), llvm.PTR) if isinstance(type, BaseMemRefType) else (convert(type),)


def return_type(results: Sequence[Type]) -> Type:
    if len(results) > 1:
        return llvm.StructType([convert(type) for type in results])
    return convert(results[0]) if results else llvm.VOID


def signature(type: FunctionType, variadic: bool = False) -> llvm.FunctionType | None:
    if any(try_convert(each) is None for each in (*type.inputs, *type.results)):
        return None
    inputs = [part for each in type.inputs for part in parameter_types(each)]
    return llvm.FunctionType(return_type(type.results), inputs, variadic)


_CONVERTED: Final = _Memo(_try_convert)
_ROWS: Final = _Memo(_row_type)
