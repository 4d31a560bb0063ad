"""Cooperative matrices, with the instructions that Intel's joint matrices add to them."""

from __future__ import annotations

from brogue.conversions.llvm_to_spirv.builtins.fixed_point import to_exact
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.dialects import spirv
from brogue.dialects.spirv import make
from brogue.dialects.spirv.types import is_scalar
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.types import NONE

# These take Khronos's names: MLIR's ops know neither Intel's layouts and operands, nor SPIR-V before 1.6.


@builtin(r"__spirv_CooperativeMatrix(Load|Store)(KHR|CheckedINTEL)(?:_\w+)?")
def _access(lowering: OpenCLLowering, call: Call, pointer: Value, *rest: Value) -> ValueLike:
    """The stride counts what the pointer points to: the type in the mangled name, or else the matrix's element."""
    types = [call.type, *(each.type for each in rest)]
    [matrix] = [each for each in types if isinstance(each, spirv.CooperativeMatrixType)]
    pointee = (call.parameters[0].type if call.parameters else None) or matrix.element_type
    if is_scalar(matrix.element_type) or pointee is not matrix.element_type:
        pointer = make.pointer_to(pointer, pointee)
    return make.instruction(f"OpCooperativeMatrix{''.join(call.words)}", call.type, pointer, *rest)


@builtin(r"__spirv_CooperativeMatrixPrefetchINTEL(?:_\w+)?")
def _prefetch(lowering: OpenCLLowering, call: Call, pointer: Value, *rest: Value) -> None:
    pointee = (call.parameters[0].type if call.parameters else None) or pointer.type.pointee
    make.instruction("INTEL.CooperativeMatrixPrefetch", None, make.pointer_to(pointer, pointee), *rest)


@builtin(r"__spirv_CooperativeMatrixMulAddKHR(?:_\w+)?")
def _multiply_add(lowering: OpenCLLowering, call: Call, *arguments: Value) -> ValueLike:
    return make.instruction("OpCooperativeMatrixMulAddKHR", call.type, *arguments)


@builtin(r"__spirv_CooperativeMatrixLengthKHR(?:_\w+)?")
def _length(lowering: OpenCLLowering, call: Call, matrix: Value) -> ValueLike:
    named = spirv.MlirTypeOf(matrix.type, result_types=[NONE]).result
    return make.instruction("OpCooperativeMatrixLengthKHR", call.type, named)


@builtin(r"__spirv_(?:SpecConstantComposite|CompositeConstruct)(?:_\w+)?")
def _composite(lowering: OpenCLLowering, call: Call, *parts: Value) -> Value:
    if isinstance(call.type, spirv.CooperativeMatrixType):
        return make.construct(call.type, [to_exact(each, call.type.element_type) for each in parts])
    return make.construct(call.type, parts)
