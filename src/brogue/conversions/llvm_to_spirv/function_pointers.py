"""The addresses of functions, and calls through them, as SPV_INTEL_function_pointers has them."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import CODE, convert_type
from brogue.dialects import llvm, spirv
from brogue.dialects.spirv import kernels, make
from brogue.ir.attributes import TypeAttr
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import NONE, FunctionType


def _pointer_to_function(inputs: Sequence[Type], output: Type, storage: str) -> Type:
    function = FunctionType(inputs, [] if output is NONE else [output])
    return spirv.DeclaredType("Pointer", [spirv.StorageClassAttr(storage), TypeAttr(function)])


def _returned(type: Type) -> Type:
    return NONE if isinstance(type, llvm.VoidType) else convert_type(type)


def address_of_function(lowering: OpenCLLowering, source: llvm.Func, type: spirv.PointerType) -> Value:
    """Code has a storage class of its own, which only an integer leads out of."""
    signature = source.function_type
    pointer = _pointer_to_function([*map(convert_type, signature.inputs)], _returned(signature.return_type), CODE)
    named = kernels.FunctionOf(source.sym_name, result_types=[type]).result
    address = make.instruction("INTEL.ConstantFunctionPointer", pointer, named).result
    if type.storage_class == CODE:
        return make.instruction("OpBitcast", type, address).result
    number = make.instruction("OpConvertPtrToU", lowering.size_type, address)
    return spirv.ConvertUToPtr(number, result_types=[type]).result


def call_indirectly(op: llvm.Call, pointer: Value, arguments: Sequence[Value]) -> Value | None:
    inputs = [convert_type(each.type) for each in op.callee_operands[1:]]
    output = convert_type(op.result.type) if op.results else NONE
    callee = make.instruction("OpBitcast", _pointer_to_function(inputs, output, pointer.type.storage_class), pointer)
    made = make.instruction("INTEL.FunctionPointerCall", output, callee.result, *map(make.coerce, arguments, inputs))
    return made.result if op.results else None
