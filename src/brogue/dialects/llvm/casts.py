"""Conversions. Each takes the type to convert to as `result_types`, or through `to`."""

from __future__ import annotations

from typing import Any, Self

from brogue.declare import PURE, UNIT_ATTR, Op, Operand, operand, prop, result
from brogue.dialects.llvm.attributes import OVERFLOW_PROPERTY
from brogue.dialects.llvm.constraints import FLOATS, INTEGERS, NON_AGGREGATE, POINTERS
from brogue.dialects.llvm.enums import NO_FLAGS
from brogue.dialects.llvm.memory import MaybeDereferenceable
from brogue.dialects.llvm.types import PointerType, scalar_of
from brogue.interfaces.slots import SlotBystander
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import I1, VectorType, bit_width

_TAIL = "attr-dict `:` type($arg) `to` type($res)"
_MAYBE_NON_NEGATIVE = f"(`nneg` $nonNeg^)? $arg {_TAIL}"


class Cast(Op, traits=(PURE,), syntax=f"$arg {_TAIL}"):
    arg: Operand[Type] = operand(INTEGERS)
    result: Value[Type] = result(INTEGERS, name="res")

    @classmethod
    def build(cls, arg: ValueLike, type: Type, **keywords: Any) -> Self:
        return cls(arg, result_types=[type], **keywords)


class Bitcast(Cast, SlotBystander, name="llvm.bitcast"):
    """The same bits as another type."""

    arg: Operand[Type] = operand(NON_AGGREGATE)
    result: Value[Type] = result(NON_AGGREGATE, name="res")

    def verify_signature(self) -> None:
        given, wanted = self.arg.type, self.result.type
        source, target = scalar_of(given), scalar_of(wanted)
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise self.error("can only cast pointers from and to pointers")
        if not isinstance(source, PointerType):
            return
        if given is source and wanted is not target:
            raise self.error("cannot cast pointer to vector of pointers")
        if given is not source and wanted is target:
            raise self.error("cannot cast vector of pointers to pointer")
        if source is not target:
            raise self.error("cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")


class AddrSpaceCast(Cast, SlotBystander, name="llvm.addrspacecast"):
    """A pointer as one into another address space."""

    arg: Operand[Type] = operand(POINTERS)
    result: Value[Type] = result(POINTERS, name="res")


class IntToPtr(
    Cast, MaybeDereferenceable, name="llvm.inttoptr", syntax=f"$arg (`dereferenceable` `` $dereferenceable^)? {_TAIL}"
):
    """An address as a pointer."""

    result: Value[Type] = result(POINTERS, name="res")


class PtrToInt(Cast, name="llvm.ptrtoint"):
    """The address that a pointer holds."""

    arg: Operand[Type] = operand(POINTERS)


class Extension(Cast):
    def verify_signature(self) -> None:
        given, wanted = self.arg.type, self.result.type
        fault = ""
        if isinstance(given, VectorType) and not isinstance(wanted, VectorType):
            fault = "input type is a vector but output type is an integer"
        elif isinstance(wanted, VectorType) and not isinstance(given, VectorType):
            fault = "input type is an integer but output type is a vector"
        elif isinstance(given, VectorType) and isinstance(wanted, VectorType):
            if given.clone(element_type=I1) is not wanted.clone(element_type=I1):
                fault = "input and output vectors are of incompatible shape"
        if not fault and bit_width(scalar_of(wanted)) <= bit_width(scalar_of(given)):
            fault = "integer width of the output type is smaller or equal to the integer width of the input type"
        if fault:
            raise self.error(fault, named=False)


class SExt(Extension, name="llvm.sext"):
    """Widens an integer with its sign."""


class ZExt(Extension, name="llvm.zext", syntax=_MAYBE_NON_NEGATIVE):
    """Widens an integer with zeros."""

    non_negative: bool = prop(UNIT_ATTR, default=False, name="nonNeg")


class Trunc(Cast, name="llvm.trunc", syntax=f"$arg ($overflowFlags^)? {_TAIL}"):
    """The low bits of an integer."""

    overflow: frozenset[str] = prop(OVERFLOW_PROPERTY, default=NO_FLAGS, name="overflowFlags")


class SIToFP(Cast, name="llvm.sitofp"):
    """The float nearest to a signed integer."""

    result: Value[Type] = result(FLOATS, name="res")


class UIToFP(Cast, name="llvm.uitofp", syntax=_MAYBE_NON_NEGATIVE):
    """The float nearest to an unsigned integer."""

    non_negative: bool = prop(UNIT_ATTR, default=False, name="nonNeg")
    result: Value[Type] = result(FLOATS, name="res")


class FPToSI(Cast, name="llvm.fptosi"):
    """The whole part of a float, as a signed integer."""

    arg: Operand[Type] = operand(FLOATS)


class FPToUI(Cast, name="llvm.fptoui"):
    """The whole part of a float, as an unsigned integer."""

    arg: Operand[Type] = operand(FLOATS)


class FloatCast(Cast):
    arg: Operand[Type] = operand(FLOATS)
    result: Value[Type] = result(FLOATS, name="res")


class FPExt(FloatCast, name="llvm.fpext"):
    """Widens a float."""


class FPTrunc(FloatCast, name="llvm.fptrunc"):
    """Rounds a float to a narrower one."""
