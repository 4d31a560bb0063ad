"""The metadata that follows an instruction. Each function gives text that starts with a comma, or none."""

from __future__ import annotations

from brogue.dialects.llvm import kept
from brogue.dialects.llvm.memory import MemoryAccess
from brogue.ir.core import Operation, position_of
from brogue.support.diagnostics import emit
from brogue.targets.llvm_ir.metadata import string
from brogue.targets.llvm_ir.state import BodyState


def aliasing(body: BodyState, op: MemoryAccess) -> str:
    metadata, text = body.metadata, ""
    if op.access_groups:
        text += f", !llvm.access.group {metadata.one_or_list_of(op.access_groups)}"
    if op.alias_scopes:
        text += f", !alias.scope {metadata.list_of(op.alias_scopes)}"
    if op.noalias_scopes:
        text += f", !noalias {metadata.list_of(op.noalias_scopes)}"
    tags = op.tbaa
    if tags and len(tags) > 1:
        message = "TBAA access tags were not translated, because LLVM IR only supports a single tag per instruction"
        emit("warning", message, position_of(op))
    elif tags:
        text += f", !tbaa {metadata.of(tags[0])}"
    return text


def nontemporal(body: BodyState, op: Operation) -> str:
    return f", !nontemporal {body.metadata.tuple('i32 1')}" if getattr(op, "nontemporal", False) else ""


def dereferenceable(body: BodyState, op: Operation) -> str:
    promise = getattr(op, "dereferenceable", None)
    if promise is None:
        return ""
    kind = "dereferenceable_or_null" if promise.may_be_null else "dereferenceable"
    return f", !{kind} {body.metadata.tuple(f'i64 {promise.bytes}')}"


def branching(body: BodyState, op: Operation) -> str:
    weights, loop, text = getattr(op, "branch_weights", None), getattr(op, "loop_annotation", None), ""
    if weights:
        origin = [string("expected")] if "expected" in kept.flags_of(op) else []
        numbers = [f"i32 {weight}" for weight in weights]
        text += f", !prof {body.metadata.tuple(string('branch_weights'), *origin, *numbers)}"
    if loop is not None and "llvm.loop" not in kept.metadata_of(op):  # or it is written with what is kept
        text += f", !llvm.loop {body.module.loops.node(loop)}"
    return text
