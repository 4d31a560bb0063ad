"""What each of LLVM's types becomes.

An integer of an odd width lives in the next wider type, with zeros above its own bits. A vector of one is its element.
A pointer in memory or in an aggregate points to bytes. An integer that is too wide, or a vector that SPIR-V lacks, is
an array.
"""

from __future__ import annotations

from typing import Any, Final

from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import enums, kernels
from brogue.dialects.spirv.types import VECTOR_LENGTHS
from brogue.ir.attributes import IntegerAttr
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, I1, I8, I32, I64, NONE, IntegerType, VectorType, element_type_or_self
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

CODE: Final = "CodeSectionINTEL"

_STORAGE_CLASSES: Final = {0: "Function", 1: "CrossWorkgroup", 2: "UniformConstant", 3: "Workgroup", 4: "Generic"} | {
    5: "CrossWorkgroup",  # memory of the device alone
    6: "CrossWorkgroup",  # memory of the host
    7: "Input",
    9: CODE,
    10: "Private",
}
_WIDEST: Final = 1024  # bits of an integer, and elements of a vector: the code for each grows with them
_HANDLES: Final[dict[str, Any]] = {
    "spirv.Sampler": kernels.SamplerType,
    "spirv.Event": kernels.EventType,
    "spirv.DeviceEvent": kernels.DeviceEventType,
    "spirv.Queue": kernels.QueueType,
    "spirv.ReserveId": kernels.ReserveIdType,
}
_IMAGE_FIELDS: Final = {
    "dim": enums.DimAttr,
    "depth": enums.ImageDepthAttr,
    "arrayed": enums.ImageArrayedAttr,
    "sampling": enums.ImageSamplingAttr,
    "sampler_use": enums.ImageSamplerUseAttr,
    "format": enums.ImageFormatAttr,
}


@memoized
def is_wide(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.width > 64


@memoized
def is_split(type: Type) -> bool:
    """Whether it is a vector that SPIR-V lacks. The array that stands for it lies differently in memory."""
    if not isinstance(type, VectorType):
        return False
    element = type.element_type
    return type.num_elements not in (1, *VECTOR_LENGTHS) or isinstance(element, llvm.PointerType) or is_wide(element)


@memoized
def pointer_type(pointee: Type, storage: str) -> spirv.PointerType:
    return spirv.PointerType(pointee, storage)


def storage_class(address_space: int) -> str:
    if address_space not in _STORAGE_CLASSES:
        raise Error(f"address space {address_space} has no storage class in SPIR-V")
    return _STORAGE_CLASSES[address_space]


@memoized
def convert_type(type: Type) -> Type:
    if isinstance(type, IntegerType) and 0 < type.width <= 64:
        return type if type is I1 else IntegerType(max(8, 1 << (type.width - 1).bit_length()))
    if is_wide(type) and width(type) <= _WIDEST:
        return spirv.ArrayType(I64, -(-width(type) // 64))
    if type in (F16, F32, F64, BF16):
        return type
    if isinstance(type, llvm.PointerType):
        return spirv.PointerType(I8, storage_class(type.address_space))
    if isinstance(type, VectorType) and not type.is_scalable and type.num_elements <= _WIDEST:
        element = convert_type(type.element_type)
        return spirv.ArrayType(element, type.num_elements) if is_split(type) else vector_of(type.num_elements, element)
    if isinstance(type, llvm.ArrayType) and type.size and not is_split(type.element_type):
        return spirv.ArrayType(convert_type(type.element_type), type.size)
    if isinstance(type, llvm.StructType) and type.members is not None and not any(map(is_split, type.body)):
        members = [convert_type(member) for member in type.body]
        return spirv.StructType(members, decorations=[("CPacked", None)] if type.packed else [])
    if isinstance(type, llvm.TargetType) and (handle := _handle(type)) is not None:
        return handle
    raise Error(f"SPIR-V for OpenCL has no type like '{type}'")


def _handle(type: llvm.TargetType) -> Type | None:
    numbers = type.integers
    if type.name in _HANDLES:
        handle: Type = _HANDLES[type.name]()
        return handle
    if type.name == "spirv.Pipe" and len(numbers) == 1:
        return kernels.PipeType(numbers[0])
    if type.name == "spirv.CooperativeMatrixKHR" and len(type.types) == 1 and len(numbers) == 4:
        scope, rows, columns, use = numbers
        [held] = type.types
        component = exact_integer(held.width) if isinstance(held, IntegerType) else convert_type(held)
        keywords = enums.ScopeAttr(scope).value, enums.CooperativeMatrixUseAttr(use).value
        return spirv.CooperativeMatrixType((rows, columns), component, *keywords)
    if type.name not in ("spirv.Image", "spirv.SignedImage", "spirv.SampledImage"):
        return None
    if len(type.types) != 1 or len(numbers) not in (6, 7):
        return None
    element = NONE if isinstance(type.types[0], llvm.VoidType) else convert_type(type.types[0])
    fields = {name: kind(number).value for (name, kind), number in zip(_IMAGE_FIELDS.items(), numbers, strict=False)}
    image = kernels.KernelImageType(element, **fields, access=numbers[6] if len(numbers) == 7 else 0)
    return spirv.SampledImageType(image) if type.name == "spirv.SampledImage" else image


def exact_integer(bits: int) -> Type:
    """For the few places where a wider type would mean something else. An odd width takes an extension."""
    if bits in (8, 16, 32, 64):
        return IntegerType(bits)
    return spirv.DeclaredType("Int", [IntegerAttr(bits, I32), IntegerAttr(0, I32)])


def stored_type(type: Type) -> Type:
    """Of a variable. SPIR-V has no array of no length, so such a variable gets one element."""
    if isinstance(type, llvm.ArrayType) and not type.size:
        return spirv.ArrayType(stored_type(type.element_type), 1)
    if isinstance(type, llvm.StructType) and type.members is None:
        return I8  # another module defines it
    if is_split(type):
        raise Error(f"SPIR-V for OpenCL has no variables of type '{type}'")
    return convert_type(type)


@memoized
def has_counterpart(type: Type) -> bool:
    """Whether SPIR-V has a type that lies in memory as this does."""
    try:
        convert_type(type)
    except Error:
        return False
    return not is_split(type)


@memoized
def lanes(type: Type) -> int:
    return type.num_elements if isinstance(type, VectorType) else 1


def vector_of(count: int, element: Type) -> Type:
    return element if count == 1 else VectorType([count], element)


@memoized
def shaped_like(type: Type, element: Type) -> Type:
    return vector_of(lanes(type), element)


def scalar(type: Type) -> Any:
    return element_type_or_self(type)


@memoized
def width(type: Type) -> int:
    """Of a number, or of a vector's element."""
    return int(scalar(type).width)


@memoized
def is_integer(type: Type) -> bool:
    return isinstance(scalar(type), IntegerType)


@memoized
def is_bool(type: Type) -> bool:
    return scalar(type) is I1
