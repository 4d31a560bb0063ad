"""The ops for constants, and for the instructions that only compute or access memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.memory_syntax import DYNAMIC_INDEX
from brogue.dialects.llvm.types import ArrayType, StructType
from brogue.frontends.llvm_ir import keywords
from brogue.frontends.llvm_ir.constants import constant_attr, symbol_name
from brogue.frontends.llvm_ir.models import Model, Models
from brogue.frontends.llvm_ir.report import Report
from brogue.frontends.llvm_ir.syntax import File, Instruction, Operand
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.construction import construct_from_call
from brogue.ir.core import Block, Operation, Value, link_op
from brogue.ir.term import Type
from brogue.ir.types import I8, I32, VectorType
from brogue.support.diagnostics import Error

_OPS: Final[dict[str, Any]] = {
    name.lower(): getattr(llvm, name)
    for name in """Add Sub Mul Shl UDiv SDiv LShr AShr URem SRem And Or XOr FAdd FSub FMul FDiv FRem FNeg ICmp FCmp
    Select Freeze Trunc ZExt SExt FPTrunc FPExt FPToUI FPToSI UIToFP SIToFP PtrToInt IntToPtr Bitcast AddrSpaceCast
    ExtractElement InsertElement ShuffleVector ExtractValue InsertValue Alloca Load Store Fence CmpXchg AtomicRMW
    LandingPad Resume Unreachable""".split()
} | {"getelementptr": llvm.GEP, "va_arg": llvm.VaArg, "ret": llvm.Return, "ptrtoaddr": llvm.PtrToInt}

# From a flag to its field, and to whether that is a set of flags.
_FLAG_FIELDS: Final = {
    **dict.fromkeys(keywords.FAST_MATH, ("fastmath", True)),
    **dict.fromkeys(("nsw", "nuw"), ("overflow", True)),
    **{flag: (flag, False) for flag in ("exact", "disjoint", "volatile", "weak")},
    "nneg": ("non_negative", False),
}
_GEP_FLAGS: Final = dict.fromkeys(("inbounds", "nusw", "nuw"), ("no_wrap", True))
_FILLERS: Final[dict[str, Any]] = {
    "zero": llvm.Zero,
    "undef": llvm.Undef,
    "poison": llvm.Poison,
    "none": llvm.NoneToken,
}
_LONGEST_SPLAT: Final = 1 << 16


def _field_of(flag: str, cls: Any) -> tuple[str, bool]:
    """The field is empty if the op has none for this flag."""
    field, is_set = (_GEP_FLAGS if cls is llvm.GEP else _FLAG_FIELDS).get(flag, ("", False))
    return field if hasattr(cls, field) else "", is_set


def flag_fields(instruction: Instruction, cls: Any) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for flag in instruction.flags:
        field, is_set = _field_of(flag, cls)
        if field:
            fields[field] = fields.get(field, frozenset()) | {flag} if is_set else True
    return fields


def keep_flags(op: Operation, flags: frozenset[str]) -> None:
    """Those for which the op has no field."""
    rest = [flag for flag in flags if not _field_of(flag, type(op))[0]]
    if rest:
        kept.set_flags(op, sorted(rest))


def _is_folded(address: Instruction) -> bool:
    """Whether the writer, which folds a constant `getelementptr` to a number of bytes, would spell it the same."""
    return address.details["elem_type"] is I8 and address.flags == {"inbounds", "nuw"}


def _struct_indices(type: Type, indices: Sequence[Operand]) -> list[int | None]:
    """Of a `getelementptr`: the indices that pick members, which must be part of the op, and None for the others."""
    picked: list[int | None] = [None] * len(indices)
    for position, index in enumerate(indices[1:], 1):
        if isinstance(type, StructType):
            index = index.value if index.kind == "splat" else index
            index = index.value[0] if index.kind == "aggregate" and len(set(index.value)) == 1 else index
            if index.kind not in ("number", "zero") or (index.value or 0) >= len(type.body):
                raise Error("invalid getelementptr indices")
            picked[position] = index.value or 0
            type = type.body[index.value or 0]
        elif isinstance(type, ArrayType | VectorType):
            type = type.element_type
        else:
            raise Error("invalid getelementptr indices")
    return picked


class ValueBuilder:
    """Makes each constant once, at the top of `entry`."""

    def __init__(self, file: File, report: Report, models: Models, entry: Block) -> None:
        self.file = file
        self.report = report
        self.models = models
        self.entry = entry
        self.constants: dict[Operand, Value] = {}
        self._last_constant: Operation | None = None

    def value(self, operand: Operand) -> Value:
        value = self.constants.get(operand)
        if value is None:
            model = self.models.get(operand)
            value = self.constants[operand] = self._constant(operand) if model is None else self.hoist(model.make([]))
        return value

    def hoist(self, op: Operation) -> Value:
        link_op(self.entry, op, self.entry.first_op if self._last_constant is None else self._last_constant.next_op)
        self._last_constant = op
        return op.result

    def _hoist_model(self, constant: Operand, op: Operation) -> Value:
        """For a constant that is a single op."""
        self.models[constant] = Model(op, [])
        return self.hoist(op)

    def _constant(self, constant: Operand) -> Value:
        kind, type = constant.kind, constant.type
        attribute = constant_attr(constant)
        if attribute is not None:
            return self._hoist_model(constant, llvm.Constant(attribute, result_types=[type]))
        if kind in _FILLERS:
            return self._hoist_model(constant, _FILLERS[kind](result_types=[type]))
        if kind == "expression":
            for operand in reversed(constant.value.operands):  # MLIR's order
                self.value(operand)
            op = self.operation(constant.value)
            if isinstance(op, llvm.GEP) and not _is_folded(constant.value):
                kept.set_flags(op, ["constant", *kept.flags_of(op)])
            return self.hoist(op)
        if kind in ("aggregate", "splat"):
            return self._aggregate(constant)
        if kind == "metadata":
            raise Error("metadata can only be an argument of an intrinsic")
        name = constant.value[0] if kind == "blockaddress" else constant.value
        if name not in self.file.symbols:
            raise self.report.error(f"use of undefined value '@{name}'", constant.at)
        if kind == "no_cfi":
            self.report.drop("flags", kind, constant.at)
        if kind != "blockaddress":
            address = llvm.DSOLocalEquivalent if kind == "dso_local_equivalent" else llvm.AddressOf
            return self._hoist_model(constant, address(symbol_name(name), result_types=[type]))
        labels = list(self.file.symbols[name].blocks)
        if constant.value[1] not in labels:
            raise self.report.error("referenced value is not a basic block", constant.at)
        tag = llvm.BlockTagAttr(labels.index(constant.value[1]))
        target = llvm.BlockAddressAttr(SymbolRefAttr(symbol_name(name)), tag)
        return self.hoist(llvm.BlockAddress(target, result_types=[type]))

    def _aggregate(self, constant: Operand) -> Value:
        type, parts = constant.type, constant.value
        if constant.kind == "splat":
            assert isinstance(type, VectorType)
            if type.is_scalable or type.num_elements > _LONGEST_SPLAT:
                raise Error(f"a splat of type '{type}' must be of a number")
            parts = [parts] * type.num_elements
        members = [self.value(part) for part in reversed(parts)][::-1]
        whole = self.hoist(llvm.Undef(result_types=[type]))
        for index, member in enumerate(members):
            if isinstance(type, VectorType):
                lane = self.hoist(llvm.constant(index, I32))
                whole = self.hoist(llvm.InsertElement(whole, member, lane, result_types=[type]))
            else:
                whole = self.hoist(llvm.InsertValue(whole, member, [index], result_types=[type]))
        return whole

    def operation(self, instruction: Instruction) -> Operation:
        """For an instruction that neither branches nor calls."""
        cls = _OPS[instruction.opcode]
        fields = flag_fields(instruction, cls)
        fields.update(instruction.details)
        if cls is llvm.GEP:
            base, *indices = instruction.operands
            pointer = self.value(base)
            picked = _struct_indices(fields["elem_type"], indices)
            path = [self.value(index) if at is None else at for index, at in zip(indices, picked, strict=True)]
            dynamic = [each for each in path if isinstance(each, Value)]
            constant = tuple([DYNAMIC_INDEX if isinstance(each, Value) else each for each in path])
            address = llvm.GEP(pointer, dynamic, constant, result_types=[instruction.type], **fields)
            keep_flags(address, instruction.flags)
            return address
        operands: list[Any] = [self.value(operand) for operand in instruction.operands]
        if cls is llvm.LandingPad:
            operands = [operands]
        elif cls is llvm.ICmp or cls is llvm.FCmp:
            fields |= {"lhs": operands.pop(0), "rhs": operands.pop()}
        elif cls is llvm.AtomicRMW:
            fields |= {"ptr": operands.pop(0), "value": operands.pop()}
        fields["result_types"] = [] if instruction.type is llvm.VOID else [instruction.type]
        op: Operation = cls.__new__(cls)
        construct_from_call(op, tuple(operands), fields)
        keep_flags(op, instruction.flags | {"ptrtoaddr"} if instruction.opcode == "ptrtoaddr" else instruction.flags)
        return op
