"""Adds to the text of an instruction what its op has kept: flags, metadata, and the rest of a debug record."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.casts import Cast
from brogue.ir.attributes import DictionaryAttr, IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Attribute
from brogue.support.diagnostics import Error
from brogue.targets.llvm_ir.constants import EXPRESSION, Constant, gep_flags
from brogue.targets.llvm_ir.debug_info import expression
from brogue.targets.llvm_ir.kept import elements, keywords
from brogue.targets.llvm_ir.state import BodyState, ModuleState

Writer = Callable[[BodyState, Any], str | Constant]

_TAIL_KINDS: Final = ("tail", "musttail", "notail")
_NOT_AFTER_OPCODE: Final = (*_TAIL_KINDS, "phi", "expected", "same_edges", "constant", "inrange", "ptrtoaddr")
_OPCODE: Final = r"(?:\w*tail )?\w+"


def _after_opcode(flags: list[str]) -> str:
    return "".join([f" {keywords(flag)}" for flag in flags if not flag.startswith(_NOT_AFTER_OPCODE)])


def _attachments(body: BodyState, op: Operation) -> str:
    return "".join([f", {each}" for each in body.module.kept.attachments(op)])


def with_kept(writer: Writer) -> Writer:
    def write(body: BodyState, op: Operation) -> str | Constant:
        if isinstance(op, llvm.Freeze) and op.get_attribute(kept.LATE) is not None and not op.result.is_used:
            return ""
        text, flags = writer(body, op), kept.flags_of(op)
        if "phi" in flags and not text:  # the op stands for its operand, and speaks of the phi that gives that
            if len(op.operands[0].uses) == 1:
                body.phi_notes[op.operands[0]] = _after_opcode(flags), _attachments(body, op)
            return text
        opcode = re.match(_OPCODE, text) if isinstance(text, str) else None
        if opcode is None or not isinstance(text, str):
            return text
        head = "ptrtoaddr" if "ptrtoaddr" in flags else opcode[0]
        tail = "".join([f"{flag} " for flag in flags if flag in _TAIL_KINDS])
        return f"{tail}{head}{_after_opcode(flags)}{text[opcode.end() :]}{_attachments(body, op)}"

    return write


def constant_address(module: ModuleState, op: llvm.GEP, base: Constant, *indices: Constant) -> Constant:
    """As it was in the imported file. Only such a constant can say `inrange`."""
    typed, given = module.constants.typed, iter(indices)
    path = [f"i32 {index}" if isinstance(index, int) else typed(next(given)) for index in op.indices]
    bounds = "".join([f" {keywords(flag)}" for flag in kept.flags_of(op) if flag.startswith("inrange")])
    inside = ", ".join([module.types[op.elem_type], typed(base), *path])
    return Constant(op.result.type, EXPRESSION, text=f"getelementptr{gep_flags(op.no_wrap)}{bounds} ({inside})")


def _described(body: BodyState, op: Operation) -> str:
    """The operand of a debug op, or the later value that it stands for while that is still there."""
    id = op.get_attribute(kept.LATE)
    if id is None:
        return body.typed(op.operands[0])
    if body.late is None:
        anchors = [each for block in body.labels for each in block if isinstance(each, llvm.Freeze)]
        body.late = {each.get_attribute(kept.LATE): each.operands[0] for each in anchors}
    value: Value = body.late.get(id, op.operands[0])
    while isinstance(value.op, Cast) and value.op.arg.type is value.type:  # such a cast gets no name
        value = value.op.arg
    return body.typed(value)


def debug_record(body: BodyState, op: Any) -> str:
    """Without a location there can be none."""
    debug, rest = body.module.debug, op.get_attribute(kept.RECORD)
    if rest is not None and not isinstance(rest, DictionaryAttr):
        body.held.append(_described(body, op))
        return ""
    held, body.held = body.held, []
    location = debug.location(op.location, body.scope)
    if location is None:
        return ""
    if not op.operands:
        return f"#dbg_label({debug.node(op.label)}, {location})"
    kind = op.name.rpartition(".")[2]
    parts = [_described(body, op), debug.node(op.var_info), expression(op.location_expr)]
    # If a pass has taken one of the ops before away, what this op itself says still holds.
    if rest is not None and rest.get("held") is IntegerAttr(len(held)):
        kind = keywords(rest.get("kind"))
        for index, name in ((0, "value"), (2, "expression")):
            if name in rest.entries:
                parts[index] = _argument(body, rest.entries[name], held)
        if "others" in rest.entries:
            parts += [_argument(body, each, held) for each in elements(rest.get("others"))]
    return f"#dbg_{kind}({', '.join(parts)}, {location})"


def _argument(body: BodyState, value: Attribute, held: list[str]) -> str:
    entries = value.entries if isinstance(value, DictionaryAttr) else {}
    if "values" in entries:
        return f"!DIArgList({', '.join([_argument(body, each, held) for each in elements(entries['values'])])})"
    if "held" not in entries:
        return body.module.kept.text(value)
    index = entries["held"]
    if not isinstance(index, IntegerAttr) or not 0 <= index.value < len(held):
        raise Error(f"'{kept.RECORD}' refers to an operand that no op before it holds")
    return held[index.value]


def metadata_arguments(body: BodyState, op: Operation, arguments: list[str]) -> list[str]:
    """`arguments`, with what is kept for the operands that stand for metadata."""
    places = [index for index, type in enumerate(op.operand_types) if isinstance(type, llvm.MetadataType)]
    given = op.get_attribute(kept.ARGUMENTS)
    if given is None or len(elements(given)) != len(places):
        raise op.error(f"needs an entry in '{kept.ARGUMENTS}' for each operand of type '!llvm.metadata'")
    for index, value in zip(places, elements(given), strict=True):
        arguments[index] = f"metadata {body.module.kept.text(value)}"
    return arguments
