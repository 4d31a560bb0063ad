"""Calls: of functions, of inline assembly, and of intrinsics, which may have ops of their own."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import enums
from brogue.dialects.llvm.intrinsic_ops import Intrinsic, WithParameterAttributes
from brogue.dialects.llvm.intrinsics import INTRINSICS
from brogue.frontends.llvm_ir.attributes import AttributeBuilder
from brogue.frontends.llvm_ir.constants import number_attr, symbol_name
from brogue.frontends.llvm_ir.metadata import KEPT, MetadataBuilder, Misshapen
from brogue.frontends.llvm_ir.syntax import GlobalValue, Instruction, Operand, Signature
from brogue.frontends.llvm_ir.values import ValueBuilder, flag_fields
from brogue.ir.attributes import DictionaryAttr, IntegerAttr, StringAttr, TypeAttr
from brogue.ir.construction import construct
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

_MANGLED_TYPE: Final = re.compile(r"(?:[ifpva]|bf|nxv|ppcf)[0-9]|sl?_|x86amx|t(?:spirv|aarch64|riscv|dx)$")
_BY_NAME: Final = {intrinsic.llvm_name: intrinsic for intrinsic in INTRINSICS.values()}
_ASM_FLAGS: Final = frozenset(["sideeffect", "alignstack", "inteldialect"])


@memoized
def find_intrinsic(name: str) -> Intrinsic | None:
    """By the name of a callee, which may end in the types that it is overloaded on."""
    suffix = ""
    while name and name not in _BY_NAME:
        name, _, suffix = name.rpartition(".")
    return _BY_NAME[name] if name and (not suffix or _MANGLED_TYPE.match(suffix)) else None


def _result_types(instruction: Instruction) -> list[Type]:
    return [] if instruction.type is llvm.VOID else [instruction.type]


class CallBuilder:
    def __init__(self, values: ValueBuilder, attributes: AttributeBuilder, metadata: MetadataBuilder) -> None:
        self._values = values
        self._report = values.report
        self._attributes = attributes
        self._metadata = metadata

    def call(self, instruction: Instruction) -> Operation:
        details = instruction.details
        if "asm" in details:
            return self._inline_asm(instruction)
        callee = self.function_of(instruction)
        if callee is not None and symbol_name(callee.name).startswith("llvm."):
            return self._intrinsic(instruction, symbol_name(callee.name))
        tail = details.get("tail_call_kind", "none")
        return llvm.Call(**self._call_fields(instruction, llvm.Call), tail_call_kind=tail)

    def invoke_fields(self, instruction: Instruction) -> dict[str, Any]:
        if "asm" in instruction.details:
            raise Error("the llvm dialect cannot invoke inline assembly")
        return self._call_fields(instruction, llvm.Invoke)

    def function_of(self, instruction: Instruction) -> GlobalValue | None:
        """The function, if the call may name it: a call of another type, or of an alias, goes through the address."""
        pointer = instruction.callee
        if pointer is None or pointer.kind != "global":
            return None
        symbol = self._values.file.symbols.get(pointer.value)
        if symbol is None or symbol.kind not in ("function", "ifunc"):
            return None
        return symbol if symbol.type is instruction.details["signature"].type else None

    def _call_fields(self, instruction: Instruction, cls: Any) -> dict[str, Any]:
        signature: Signature = instruction.details["signature"]
        callee = self.function_of(instruction)
        pointer = [instruction.callee] if callee is None and instruction.callee is not None else []
        return {
            "callee": None if callee is None else symbol_name(callee.name),
            "callee_operands": [self._values.value(operand) for operand in pointer + instruction.operands],
            "var_callee_type": signature.type if signature.type.variadic else None,
            "cconv": signature.convention,
            **self._attributes.of_call(signature.function, instruction.at, cls is llvm.Call),
            **self._common_fields(instruction, cls),
        }

    def _common_fields(self, instruction: Instruction, cls: Any) -> dict[str, Any]:
        return {
            **self._attributes.of_signature(instruction.details["signature"], instruction.at),
            **flag_fields(instruction, cls, self._report),
            **self._bundles(instruction),
            "result_types": _result_types(instruction),
        }

    def _bundles(self, instruction: Instruction) -> dict[str, Any]:
        bundles = instruction.details["bundles"]
        return {
            "op_bundle_operands": [[self._values.value(each) for each in operands] for _, operands in bundles],
            "op_bundle_tags": [StringAttr(tag) for tag, _ in bundles] or None,
        }

    def _inline_asm(self, instruction: Instruction) -> Operation:
        flags, parameters = instruction.flags, instruction.details["signature"].parameters
        if "unwind" in flags:
            raise Error("the llvm dialect cannot express inline assembly that unwinds")
        for flag in sorted(flags - _ASM_FLAGS):
            self._report.drop("flags", f"{flag} of asm", instruction.at)
        pointees = [each.get("elementtype") for each in parameters]
        operand_attrs = [DictionaryAttr({} if each is None else {"elementtype": TypeAttr(each)}) for each in pointees]
        text, constraints = instruction.details["asm"]
        return llvm.InlineAsm(
            text,
            constraints,
            [self._values.value(operand) for operand in instruction.operands],
            has_side_effects="sideeffect" in flags,
            is_align_stack="alignstack" in flags,
            tail_call_kind=instruction.details.get("tail_call_kind", "none"),
            asm_dialect="intel" if "inteldialect" in flags else "att",
            operand_attrs=operand_attrs if any(each is not None for each in pointees) else None,
            result_types=[instruction.type],  # even `void`: without a result, MLIR misplaces `operand_attrs`
        )

    def _intrinsic(self, instruction: Instruction, name: str) -> Operation:
        intrinsic = find_intrinsic(name)
        try:
            if intrinsic is not None:
                return self._intrinsic_op(instruction, intrinsic)
        except Misshapen:
            pass
        arguments = [self._argument(operand, name) for operand in instruction.operands]
        return llvm.CallIntrinsic(name, arguments, **self._common_fields(instruction, llvm.CallIntrinsic))

    def _argument(self, operand: Operand, callee: str) -> Value:
        if operand.kind != "metadata":
            return self._values.value(operand)
        if not self._metadata.keep:
            raise Error(f"the llvm dialect cannot pass metadata to '{callee}'")
        kept = DictionaryAttr({"value": self._metadata.plain(operand.value)})
        return self._values.hoist(llvm.Poison(result_types=[operand.type], attributes={KEPT: kept}))

    def _intrinsic_op(self, instruction: Instruction, intrinsic: Intrinsic) -> Operation:
        """Raises `Misshapen` if the call does not fit the op."""
        cls, signature = intrinsic.cls, instruction.details["signature"]
        operands = instruction.operands
        if intrinsic.name.startswith("lifetime."):
            operands = operands[-1:]  # LLVM 21 and before passed a size too
        names = [name for name in intrinsic.arguments if name != "op_bundle_operands"]
        if len(names) != len(operands) or (intrinsic.result is None) != (instruction.type is llvm.VOID):
            raise Misshapen
        given: dict[str, Any] = dict(zip(names, operands, strict=True))
        properties = {name: self._immediate(name, given.pop(name)) for name in intrinsic.immediates.values()}
        fields = {field.name: field for field in cls.SPEC.operands}
        if not all(op.kind != "metadata" and fields[name].constraint.accepts(op.type) for name, op in given.items()):
            raise Misshapen
        given = {name: self._values.value(operand) for name, operand in given.items()}
        if intrinsic.name == "masked.gather":
            given["pass_thru"] = [given["pass_thru"]]
        if "alignment" in intrinsic.fields:
            alignment = next((each["align"] for each in signature.parameters if "align" in each), 1)
            properties["alignment"] = IntegerAttr(alignment, I32)
        if issubclass(cls, WithParameterAttributes):
            given |= self._attributes.of_signature(signature, instruction.at)
        if "op_bundle_operands" in intrinsic.fields:
            given |= self._bundles(instruction)
        if fastmath := flag_fields(instruction, cls, self._report).get("fastmath"):
            given["fastmathFlags"] = fastmath
        op: Operation = cls.__new__(cls)
        construct(op, cls.SPEC, given, {"attributes": properties, "result_types": _result_types(instruction)})
        return op

    def _immediate(self, field: str, operand: Operand) -> Attribute:
        if operand.kind == "number":
            return number_attr(operand)
        if operand.kind == "metadata" and field == "scope" and len(scopes := self._metadata.scopes(operand.value)) == 1:
            return scopes[0]
        enum = enums.ROUNDING_MODE if field == "roundingmode" else enums.FP_EXCEPTIONS
        number = enum.from_text(operand.value.partition(".")[2]) if isinstance(operand.value, str) else None
        if number is None:
            raise Misshapen
        return IntegerAttr(number)
