"""Instructions that MLIR has no op for. Each op is made from the grammar alone, so only its shape is verified.

It is written `%r = spirv.Name %a, %b {literal = 1 : i32} : (i32, i32) -> i32`. Every id is an operand, scopes and
memory semantics too; literals and enums are properties. Fields have the grammar's names, in snake case.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from keyword import iskeyword
from typing import Any

from brogue.declare import I32_ATTR, PURE, Trait, operand, prop, result
from brogue.declare.fields import REQUIRED
from brogue.declare.op_spec import RESERVED_NAMES
from brogue.dialects.spirv import enums, grammar
from brogue.dialects.spirv.base import TABLE, SpirvOp, define, find_instruction
from brogue.dialects.spirv.constraints import I32_ARRAY_ATTR
from brogue.support.diagnostics import Error
from brogue.text.formats.slots import snake_case


def _field(each: grammar.Operand) -> Any:
    if each.kind.startswith("Id"):
        return operand(default={"": REQUIRED, "?": None, "*": ()}[each.quantifier])
    if each.kind not in ("LiteralInteger", "LiteralExtInstInteger") and not grammar.is_enum(each.kind):
        raise Error(f"an operand of kind {each.kind} needs an op that is declared by hand")
    if each.quantifier == "*":
        return prop(I32_ARRAY_ATTR, default=())
    # These two would be taken for ids of constants.
    cls = None if each.kind in ("Scope", "MemorySemantics") else enums.BY_KIND.get(each.kind)
    return prop(cls or I32_ATTR, default=None if each.quantifier else REQUIRED)


def _define(name: str, traits: Sequence[Trait]) -> Any:
    entry = find_instruction(name)
    if entry is None:
        raise Error(f"SPIR-V's grammar has no instruction for 'spirv.{name}'")
    members: dict[str, Any] = {}
    has_result = name.startswith(("GL.", "CL.")) and not name.startswith(("CL.vstore", "CL.prefetch"))
    for each in entry.operands:
        if each.kind in ("IdResultType", "IdResult"):
            has_result = True
            continue
        key = each.name or snake_case(each.kind)
        while key in members or key == "result":
            key += "2"
        is_reserved = key in RESERVED_NAMES or iskeyword(key)
        members[f"{key}_" if is_reserved else key] = _field(each)
        if each.kind == "ImageOperands":
            members["operand_arguments"] = operand(default=())
        elif each.kind == "MemoryAccess":
            members[key.replace("memory_access", "alignment")] = prop(I32_ATTR, default=None)
    if has_result:
        members["result"] = result()
    return define(name, SpirvOp, traits, "operands attr-dict `:` functional-type(operands, results)", members)


def from_grammar(names: str, *traits: Trait) -> None:
    """Promise an op for each of `names`, such as "GroupAsyncCopy", "CL.vloadn" or "KHR.Expect"."""
    for name in names.split():
        if name in TABLE:
            raise Error(f"dialect 'spirv' defines 'spirv.{name}' twice")
        TABLE[name] = partial(_define, name, traits)


# What glslang makes of compute shaders.
from_grammar("ArrayLength AtomicLoad AtomicStore GL.Modf GL.Frexp")
from_grammar("GroupNonUniformBroadcastFirst GroupNonUniformInverseBallot GroupNonUniformBallotBitExtract")
from_grammar("GroupNonUniformQuadBroadcast")
from_grammar("Any All CopyObject CopyLogical OuterProduct QuantizeToF16", PURE)
from_grammar("ImageTexelPointer ImageGather ImageQuerySizeLod ImageQueryLevels ImageQuerySamples", PURE)
from_grammar(
    """GL.Trunc GL.Radians GL.Degrees GL.Atan2 GL.Determinant GL.MatrixInverse GL.ModfStruct GL.Step GL.SmoothStep
    GL.PackUnorm4x8 GL.PackSnorm2x16 GL.PackUnorm2x16 GL.PackDouble2x32 GL.UnpackUnorm4x8 GL.UnpackSnorm2x16
    GL.UnpackUnorm2x16 GL.UnpackDouble2x32 GL.FaceForward GL.Refract GL.NMin GL.NMax GL.NClamp""",
    PURE,
)
