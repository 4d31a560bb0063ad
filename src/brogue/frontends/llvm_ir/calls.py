"""Calls: of functions, of inline assembly, and of intrinsics, which may have ops of their own."""

from __future__ import annotations

import re
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import enums, kept
from brogue.dialects.llvm.intrinsic_ops import Intrinsic, WithParameterAttributes
from brogue.dialects.llvm.intrinsics import INTRINSICS
from brogue.frontends.llvm_ir.attributes import AttributeBuilder
from brogue.frontends.llvm_ir.constants import number_attr, symbol_name
from brogue.frontends.llvm_ir.metadata import MetadataBuilder, Misshapen
from brogue.frontends.llvm_ir.syntax import Attributes, GlobalValue, Instruction, Operand, Signature
from brogue.frontends.llvm_ir.values import ValueBuilder, flag_fields, keep_flags
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr, TypeAttr
from brogue.ir.construction import construct
from brogue.ir.core import Operation
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

_MANGLED_TYPE: Final = re.compile(r"(?:[ifpva]|bf|nxv|ppcf)[0-9]|sl?_|x86amx|t(?:spirv|aarch64|riscv|dx)$")
_STAND_IN: Final = Operand("poison", llvm.MetadataType(), None, 0)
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
        self._attributes = attributes
        self._metadata = metadata

    def call(self, instruction: Instruction) -> Operation:
        details = instruction.details
        if "asm" in details:
            tail = details.get("tail_call_kind", "none")
            assembly = llvm.InlineAsm(**self.assembly_fields(instruction), tail_call_kind=tail)
            keep_flags(assembly, instruction.flags - _ASM_FLAGS)
            return assembly
        callee = self.function_of(instruction)
        if callee is not None and symbol_name(callee.name).startswith("llvm."):
            op = self._intrinsic(instruction, symbol_name(callee.name))
            keep_flags(
                op,
                instruction.flags | {details["tail_call_kind"]} if "tail_call_kind" in details else instruction.flags,
            )
            for name, value in (
                self._attributes.of_call(details["signature"].function, False).get("attributes", {}).items()
            ):
                op.set_attribute(name, value)
            return op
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
            **self._attributes.of_call(signature.function, cls is llvm.Call),
            **self._common_fields(instruction, cls),
        }

    def _common_fields(self, instruction: Instruction, cls: Any) -> dict[str, Any]:
        return {
            **self._attributes.of_signature(instruction.details["signature"], instruction.at),
            **flag_fields(instruction, cls),
            **self._bundles(instruction),
            "result_types": _result_types(instruction),
        }

    def _bundles(self, instruction: Instruction) -> dict[str, Any]:
        bundles = instruction.details["bundles"]
        return {
            "op_bundle_operands": [[self._values.value(each) for each in operands] for _, operands in bundles],
            "op_bundle_tags": [StringAttr(tag) for tag, _ in bundles] or None,
        }

    def assembly_fields(self, instruction: Instruction) -> dict[str, Any]:
        flags, signature = instruction.flags, instruction.details["signature"]
        if "asm" not in instruction.details:
            raise Error("the llvm dialect has a 'callbr' only of inline assembly")
        if "unwind" in flags:
            raise Error("the llvm dialect cannot express inline assembly that unwinds")
        pointees = [each.get("elementtype") for each in signature.parameters]
        operand_attrs = [DictionaryAttr({} if each is None else {"elementtype": TypeAttr(each)}) for each in pointees]
        text, constraints = instruction.details["asm"]
        attributes = self._kept_signature(instruction, signature.parameters, "elementtype")
        return {
            "asm_string": text,
            "constraints": constraints,
            "operands_": [self._values.value(operand) for operand in instruction.operands],
            "has_side_effects": "sideeffect" in flags,
            "is_align_stack": "alignstack" in flags,
            "asm_dialect": "intel" if "inteldialect" in flags else "att",
            "operand_attrs": operand_attrs if any(each is not None for each in pointees) else None,
            "attributes": attributes | self._attributes.of_call(signature.function, False).get("attributes", {}),
            "result_types": [instruction.type],  # even `void`: without a result, MLIR misplaces `operand_attrs`
        }

    def _kept_signature(self, instruction: Instruction, parameters: list[Attributes], but: str) -> dict[str, Attribute]:
        """The attributes of the operands and the result, for an op that has a property only for `but`."""
        whole: Signature = instruction.details["signature"]
        if not whole.result and not any(parameters):
            return {}
        rest = [{key: value for key, value in each.items() if key != but} for each in parameters]
        fields = self._attributes.of_signature(Signature(whole.type, "", {}, whole.result, rest), instruction.at)
        return {f"llvm.{name}": value for name, value in fields.items() if value is not None}

    def _intrinsic(self, instruction: Instruction, name: str) -> Operation:
        intrinsic = find_intrinsic(name)
        try:
            if intrinsic is not None:
                return self._intrinsic_op(instruction, intrinsic)
        except Misshapen:
            pass
        arguments = [
            self._values.value(_STAND_IN if each.kind == "metadata" else each) for each in instruction.operands
        ]
        op = llvm.CallIntrinsic(name, arguments, **self._common_fields(instruction, llvm.CallIntrinsic))
        nodes = [self._metadata.kept.of(each.value) for each in instruction.operands if each.kind == "metadata"]
        if nodes:
            op.set_attribute(kept.ARGUMENTS, ArrayAttr(nodes))
        return op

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
        else:
            passed = signature.parameters[len(instruction.operands) - len(operands) :]
            passed = [each for at, each in enumerate(passed) if at not in intrinsic.immediates]
            properties |= self._kept_signature(instruction, passed, "align" if "alignment" in intrinsic.fields else "")
        if "op_bundle_operands" in intrinsic.fields:
            given |= self._bundles(instruction)
        if fastmath := flag_fields(instruction, cls).get("fastmath"):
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
