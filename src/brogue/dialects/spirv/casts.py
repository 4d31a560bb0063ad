"""Conversions between numbers, and between pointers."""

from __future__ import annotations

from typing import Any, Final

from brogue.declare import PURE, SAME_OPERANDS_AND_RESULT_SHAPE, Constraint, Trait
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.arithmetic import INTEGER_DATA, fields
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.constraints import SIGNED_OP, UNSIGNED_OP
from brogue.dialects.spirv.constraints import USABLE_IN_SPEC_CONSTANT_OP as USABLE
from brogue.dialects.spirv.structure import Module
from brogue.dialects.spirv.types import PointerType, bit_size
from brogue.ir.core import Operation
from brogue.ir.types import ShapedType, element_type_or_self

_FLOAT_DATA: Final = c.scalar_or_vector(c.ANY_FLOAT) | c.cooperative_matrix(c.ANY_FLOAT)
_INT16S: Final = c.scalar_or_vector(c.INT16)
_FLOAT32S: Final = c.scalar_or_vector(c.FLOAT32)
_NUMERIC: Final = (PURE, SAME_OPERANDS_AND_RESULT_SHAPE)


def _cast(names: str, source: Constraint, target: Constraint, *traits: Trait, **members: Any) -> None:
    field = "pointer" if source is c.POINTER else "operand"
    syntax = f"${field} attr-dict `:` type(${field}) `to` type($result)"
    family(names, SpirvOp, *traits, syntax=syntax, **fields(field, source, target), **members)


def _verify_resize(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if isinstance(source, ShapedType) and type(source) is not type(target):
        raise op.error("incompatible operand and result types")
    source, target = element_type_or_self(source), element_type_or_self(target)
    if bit_size(source) == bit_size(target):
        message = "expected the different bit widths for operand type and result type"
        raise op.error(f"{message}, but provided '{source}' and '{target}'")


def _verify_bitcast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    if source is target:
        raise op.error("result type must be different from operand type", named=False)
    kinds = ["pointer" if isinstance(each, PointerType) else "non-pointer" for each in (source, target)]
    if kinds[0] != kinds[1]:
        raise op.error(f"unhandled bit cast conversion from {kinds[0]} type to {kinds[1]} type", named=False)
    if bit_size(source) != bit_size(target):
        raise op.error(
            f"mismatch in result type bitwidth {bit_size(target)} and operand type bitwidth {bit_size(source)}"
        )


def _verify_address(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    side, pointer, integer = (
        ("operand", source, target) if isinstance(source, PointerType) else ("result", target, source)
    )
    if not integer.is_signless:
        raise op.error("result must be a scalar type of unsigned integer", named=False)
    module = op.parent_op
    while module is not None and not isinstance(module, Module):
        module = module.parent_op
    model = None if module is None else module.addressing_model
    if model == "Logical" or (model == "PhysicalStorageBuffer64" and pointer.storage_class != "PhysicalStorageBuffer"):
        raise op.error(f"{side} must be a physical pointer", named=False)


def _verify_generic_cast(op: Operation) -> None:
    source, target = op.operands[0].type, op.result.type
    to_generic = op.name == "spirv.PtrCastToGeneric"
    for side, pointer, is_generic in (("pointer", source, not to_generic), ("result", target, to_generic)):
        if is_generic and pointer.storage_class != "Generic":
            raise op.error(f"{side} type must be of storage class Generic", named=False)
        if not is_generic and pointer.storage_class not in ("Workgroup", "CrossWorkgroup", "Function"):
            raise op.error(
                f"{side} must point to the Workgroup, CrossWorkgroup, or Function Storage Class", named=False
            )
    if source.pointee is not target.pointee:
        message = "pointer operand's pointee type must have the same as the op result type"
        raise op.error(f"{message}, but found '{source.pointee}' vs '{target.pointee}'")


_cast("ConvertFToS ConvertFToU", _FLOAT_DATA, INTEGER_DATA, *_NUMERIC)
_cast("ConvertSToF", INTEGER_DATA, _FLOAT_DATA, SIGNED_OP, *_NUMERIC)
_cast("ConvertUToF", INTEGER_DATA, _FLOAT_DATA, UNSIGNED_OP, *_NUMERIC)
_cast("FConvert", _FLOAT_DATA, _FLOAT_DATA, USABLE, *_NUMERIC, verify_signature=_verify_resize)
_cast("SConvert", INTEGER_DATA, INTEGER_DATA, USABLE, SIGNED_OP, *_NUMERIC, verify_signature=_verify_resize)
_cast("UConvert", INTEGER_DATA, INTEGER_DATA, USABLE, UNSIGNED_OP, *_NUMERIC, verify_signature=_verify_resize)
_cast("Bitcast", c.SCALAR_VECTOR_OR_POINTER, c.SCALAR_VECTOR_OR_POINTER, PURE, verify_signature=_verify_bitcast)
_cast("ConvertPtrToU", c.POINTER, c.INTEGER, verify=_verify_address)
_cast("ConvertUToPtr", c.INTEGER, c.POINTER, UNSIGNED_OP, verify=_verify_address)
_cast("PtrCastToGeneric GenericCastToPtr", c.POINTER, c.POINTER, PURE, verify_signature=_verify_generic_cast)
# Its instruction ends in the result's storage class.
_cast("GenericCastToPtrExplicit", c.POINTER, c.POINTER, PURE, verify_signature=_verify_generic_cast, IS_REGULAR=False)
_cast("INTEL.ConvertBF16ToF", _INT16S, _FLOAT32S, SAME_OPERANDS_AND_RESULT_SHAPE)
_cast("INTEL.ConvertFToBF16", _FLOAT32S, _INT16S, SAME_OPERANDS_AND_RESULT_SHAPE)
_cast("INTEL.RoundFToTF32", _FLOAT32S, _FLOAT32S, SAME_OPERANDS_AND_RESULT_SHAPE)
