"""Ops that are made from the grammar alone, on first use, so that only their shape is verified.

An instruction that MLIR lacks has the name that MLIR would give it, as `spirv.KHR.TraceRay`. Where MLIR's op takes less
than SPIR-V allows, its twin under Khronos's name, as `spirv.OpLoad` or `spirv.GL.OpSin`, takes the rest.

Each is written `%r = spirv.Name %a, %b {literal = 1 : i32} : (i32, i32) -> i32`. Every id is an operand, scopes and
memory semantics too; literals and enums are properties. Fields have the grammar's names, in snake case. The ids that
the bits of a mask bring come last, in `operand_arguments`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, partial
from keyword import iskeyword
from typing import Any, ClassVar, Final

from brogue.declare import I32_ATTR, PURE, STRING_ATTR, TERMINATOR, TYPE_ATTR, Trait, operand, prop, result
from brogue.declare.fields import REQUIRED
from brogue.declare.op_spec import RESERVED_NAMES
from brogue.dialects.spirv import enums, grammar
from brogue.dialects.spirv.base import TABLE, Slot, SpirvOp, define, family, find_instruction
from brogue.dialects.spirv.constraints import I32_ARRAY_ATTR
from brogue.interfaces.inlining import NEVER_RETURNS
from brogue.ir.attributes import IntegerAttr
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC
from brogue.support.diagnostics import Error
from brogue.text.formats.slots import snake_case

ARGUMENTS: Final = "operand_arguments"

_PREFIXES: Final = {grammar.GLSL: "GL", grammar.OPENCL: "CL"}
_VENDORS: Final = ("KHR", "EXT", "INTEL", "ALTERA", "ARM", "NV", "AMD", "AMDX", "QCOM", "VALVE")
_ARITIES: Final = {"": SINGLE, "?": OPTIONAL, "*": VARIADIC}
_MASKS_WITH_IDS: Final = ("ImageOperands", "MemoryAccess", "TensorAddressingOperands", "TensorOperands")
_TERMINATORS: Final = """OpKill OpReturn OpReturnValue OpUnreachable OpTerminateInvocation OpIgnoreIntersectionKHR
    OpTerminateRayKHR OpEmitMeshTasksEXT OpAbortKHR""".split()
# The dialect holds what these say in its types, attributes, symbols, blocks and regions.
_STRUCTURE: Final = """OpNop OpUndef OpName OpMemberName OpString OpLine OpNoLine OpModuleProcessed OpExtension
    OpExtInstImport OpExtInstWithForwardRefsKHR OpMemoryModel OpEntryPoint OpCapability OpFunction OpFunctionParameter
    OpFunctionEnd OpFunctionCall OpPhi OpLoopMerge OpSelectionMerge OpLabel OpSwitch OpSpecConstantOp
    OpConditionalExtensionINTEL OpConditionalEntryPointINTEL OpConditionalCapabilityINTEL
    OpSamplerImageAddressingModeNV""".split()
_STRUCTURE_PARTS: Final = ("OpType", "OpSource", "OpExecutionMode", "OpBranch", "OpGraph", "Decorat", "Continued")


def brought_ids(kind: str, mask: Any) -> int:
    """How many ids follow a mask, which is an attribute, a number or None."""
    bits = mask.unsigned if isinstance(mask, IntegerAttr) else getattr(mask, "number", mask)
    if not bits:
        return 0
    entries = grammar.enumerants(kind).by_number
    return sum(each.kind.startswith("Id") for bit in entries if bit & bits for each in entries[bit].operands)


class GrammarOp(SpirvOp):
    """An op whose fields are those that the grammar lists for `IN_GRAMMAR`."""

    IN_GRAMMAR: ClassVar[grammar.Entry]
    SLOTS: ClassVar[Sequence[Slot]]

    @classmethod
    def instruction(cls) -> grammar.Entry:
        return cls.IN_GRAMMAR

    @classmethod
    def slots(cls) -> Sequence[Slot]:
        return cls.SLOTS


def _verify_arguments(op: Any) -> None:
    """An optional id may be left out only if no mask follows it."""
    optional = sum(slot.kind == "value" and slot.name == ARGUMENTS for slot in op.SLOTS)
    masks = [(slot.storage, op.get_attribute(slot.name)) for slot in op.SLOTS if slot.kind == "brought"]
    most = optional + sum(brought_ids(*each) for each in masks)
    found = len(op.operand_arguments)
    if found > most or (found < most and any(mask is not None for _, mask in masks)):
        raise op.error(f"takes {most} operands for its optional ids and the bits of its masks, but has {found}")
    for slot, following in zip(op.SLOTS, op.SLOTS[1:], strict=False):
        if slot.storage is enums.MemoryAccessAttr:
            mask = op.get_attribute(slot.name)
            if (mask is not None and "Aligned" in mask.value) == (op.get_attribute(following.name) is None):
                raise op.error(f"must have '{following.name}' exactly if '{slot.name}' has 'Aligned'")


def _field(each: grammar.Operand, name: str) -> tuple[Any, Slot]:
    arity = _ARITIES[each.quantifier]
    if each.kind.startswith("Id"):
        return operand(default={"": REQUIRED, "?": None, "*": ()}[each.quantifier]), Slot(name, "value", arity)
    if arity == VARIADIC or each.kind == "LiteralContextDependentNumber":
        return prop(I32_ARRAY_ATTR, default=()), Slot(name, "integers", SINGLE)
    default = None if each.quantifier else REQUIRED
    if each.kind in ("LiteralString", "ExtendedSet"):
        return prop(STRING_ATTR, default=default), Slot(name, "set" if each.kind == "ExtendedSet" else "string", arity)
    # These two would be taken for ids of constants.
    cls = None if each.kind in ("Scope", "MemorySemantics") else enums.BY_KIND.get(each.kind)
    return prop(cls or I32_ATTR, default=default), Slot(name, "enum" if cls else "integer", arity, cls)


def _define(name: str, entry: grammar.Entry | None, traits: Sequence[Trait]) -> Any:
    entry = entry or find_instruction(name)
    if entry is None:
        raise Error(f"SPIR-V's grammar has no instruction for 'spirv.{name}'")
    listed = [each for each in entry.operands if each.kind not in ("IdResultType", "IdResult")]
    has_result = len(listed) < len(entry.operands)
    if name.startswith(("GL.", "CL.")):
        has_result = not entry.name.startswith(("vstore", "prefetch"))
    if entry.name == "OpExtInst":
        listed[0] = grammar.Operand("ExtendedSet:set")
    optional = [each for each in listed if each.kind.startswith("Id") and each.quantifier == "?"]
    has_arguments = len(optional) > 1 or any(each.kind in _MASKS_WITH_IDS for each in listed)
    members: dict[str, Any] = {}
    slots: list[Slot] = []
    for each in listed:
        if has_arguments and each in optional:
            slots.append(Slot(ARGUMENTS, "value", OPTIONAL))
            continue
        key = re.sub(r"^(?=\d)", "the_", each.name or snake_case(each.kind))
        while key == "result" or any(slot.name == key for slot in slots):
            key += "2"
        is_reserved = key in RESERVED_NAMES or iskeyword(key) or hasattr(GrammarOp, key)
        members[f"{key}_" if is_reserved else key], slot = _field(each, key)
        slots.append(slot)
        if each.kind == "MemoryAccess":
            alignment = key.replace("memory_access", "alignment") if "memory_access" in key else f"{key}_alignment"
            members[alignment] = prop(I32_ATTR, default=None)
            slots.append(Slot(alignment, "integer", OPTIONAL))
        if each.kind in _MASKS_WITH_IDS:
            slots.append(Slot(key, "brought", VARIADIC, each.kind))
    if has_arguments:
        members |= {ARGUMENTS: operand(default=()), "verify_signature": _verify_arguments}
    if has_result:
        members["result"] = result()
    if entry.name in _TERMINATORS:
        traits = (TERMINATOR,) if entry.name.startswith("OpReturn") else (TERMINATOR, NEVER_RETURNS)
    members |= {"IN_GRAMMAR": entry, "SLOTS": slots}
    return define(name, GrammarOp, traits, "operands attr-dict `:` functional-type(operands, results)", members)


def op_name(instruction: str, extended_set: str = grammar.CORE) -> str:
    """Without `spirv.`: "KHR.TraceRay" for "OpTraceRayKHR"."""
    if extended_set:
        return f"{_PREFIXES[extended_set]}.{instruction}"
    vendor = next((each for each in _VENDORS if instruction.endswith(each)), "")
    return f"{vendor}.{instruction[2 : -len(vendor)]}" if vendor else instruction[2:]


def name_for(entry: grammar.Entry, extended_set: str = grammar.CORE) -> str:
    """That of an instruction's op. MLIR may know it by an alias, and may keep its vendor at the end."""
    names = [op_name(name, extended_set) for name in entry.names]
    return next((name for name in (*names, entry.name.removeprefix("Op")) if name in TABLE), names[0])


def twin_name(instruction: str, extended_set: str = grammar.CORE) -> str:
    return f"{_PREFIXES[extended_set]}.Op{instruction}" if extended_set else instruction


@cache
def op_from_grammar(name: str) -> Any:
    """The class for a name without `spirv.`, or None if the grammar has no instruction that could be such an op."""
    prefix, _, stem = name.rpartition(".")
    if prefix in _PREFIXES.values():
        entry = find_instruction(name) or find_instruction(f"{prefix}.{stem.removeprefix('Op')}")
        return None if entry is None else _define(name, entry, ())
    entry = grammar.instructions().by_name.get(name) or find_instruction(name)
    if entry is None or entry.name in _STRUCTURE or any(part in entry.name for part in _STRUCTURE_PARTS):
        return None
    return _define(name, entry, ()) if name in entry.names or name in map(op_name, entry.names) else None


def without_effects(names: str) -> None:
    """The grammar does not tell what an instruction does, so its op counts as having any effect unless named here."""
    for name in names.split():
        if name in TABLE:
            raise Error(f"dialect 'spirv' defines 'spirv.{name}' twice")
        TABLE[name] = partial(_define, name, None, (PURE,))


without_effects(
    """Any All CopyObject CopyLogical OuterProduct QuantizeToF16 InBoundsAccessChain
    ImageTexelPointer ImageGather ImageQuerySizeLod ImageQueryLevels ImageQuerySamples
    GL.Trunc GL.Radians GL.Degrees GL.Atan2 GL.Determinant GL.MatrixInverse GL.ModfStruct GL.Step GL.SmoothStep
    GL.PackUnorm4x8 GL.PackSnorm2x16 GL.PackUnorm2x16 GL.PackDouble2x32 GL.UnpackUnorm4x8 GL.UnpackSnorm2x16
    GL.UnpackUnorm2x16 GL.UnpackDouble2x32 GL.FaceForward GL.Refract GL.NMin GL.NMax GL.NClamp"""
)


for _name, _noun, _kind in (("type_of", "type", TYPE_ATTR), ("string", "string", STRING_ATTR)):
    family(
        f"mlir.{_name}",
        SpirvOp,
        PURE,
        syntax="attr-dict `:` type($result)",
        __doc__=f"Names a {_noun} as an operand of an op from the grammar.",
        IS_REGULAR=False,
        value=prop(_kind),
        result=result(),
    )
family(
    "mlir.decorate",
    syntax="$value attr-dict `:` type($value)",
    __doc__="Its attributes decorate a value that can have none of its own: a block's argument, or a constant.",
    IS_REGULAR=False,
    value=operand(),
)
