"""Loop annotations as `!llvm.loop` metadata."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any, Final

from brogue.dialects import llvm
from brogue.dialects.llvm.debug_info import DILocalScope
from brogue.targets.llvm_ir.debug_info import DebugInfo
from brogue.targets.llvm_ir.metadata import string

# For each part of an annotation, its fields, how each is written, and under what name after `llvm.loop.`.
# A field without a name is called as its part and itself are.
_HINTS: Final = {
    "": "disable_nonforced:flag:disable_nonforced must_progress:flag:mustprogress is_vectorized:count:isvectorized",
    "vectorize": """disable:negated:vectorize.enable predicate_enable:bit:vectorize.predicate.enable
        scalable_enable:bit:vectorize.scalable.enable width:count followup_vectorized:loop followup_epilogue:loop
        followup_all:loop""",
    "interleave": "count:count",
    "unroll": """disable:switch:unroll count:count runtime_disable:bit:unroll.runtime.disable full:flag
        followup_unrolled:loop followup_remainder:loop followup_all:loop""",
    "unroll_and_jam": """disable:switch:unroll_and_jam count:count followup_outer:loop followup_inner:loop
        followup_remainder_outer:loop followup_remainder_inner:loop followup_all:loop""",
    "licm": "disable:flag versioning_disable:flag:licm_versioning.disable",
    "distribute": """disable:negated:distribute.enable followup_coincident:loop followup_sequential:loop
        followup_fallback:loop followup_all:loop""",
    "pipeline": "disable:bit initiationinterval:count",
    "peeled": "count:count",
    "unswitch": "partial_disable:flag:unswitch.partial.disable",
}


class Loops:
    def __init__(self, debug: DebugInfo) -> None:
        self.debug = debug
        self.metadata = debug.metadata
        self._nodes: dict[llvm.LoopAnnotationAttr, str] = {}

    def node(self, loop: llvm.LoopAnnotationAttr) -> str:
        if loop not in self._nodes:
            self._nodes[loop] = self.metadata.identity(*self.operands(loop))
        return self._nodes[loop]

    def operands(self, loop: llvm.LoopAnnotationAttr, but: Collection[str] = ()) -> list[str]:
        """`but` names the hints to leave out."""
        operands = [
            self.debug.location(end, None)
            for end in (loop.start_loc, loop.end_loc)
            if end is not None and isinstance(end.metadata, DILocalScope)
        ]
        for part, hints in _HINTS.items():
            holder = getattr(loop, part) if part else loop
            for hint in hints.split() if holder is not None else ():
                field, form, *name = hint.split(":")
                key = name[0] if name else f"{part}.{field}"
                if f"llvm.loop.{key}" not in but:
                    operands.append(self._hint(key, form, getattr(holder, field)))
        if loop.parallel_accesses:
            groups = map(self.metadata.of, loop.parallel_accesses)
            operands.append(self.metadata.tuple(string("llvm.loop.parallel_accesses"), *groups))
        return [operand for operand in operands if operand]

    def _hint(self, name: str, form: str, value: Any) -> str | None:
        if value is None or (form == "flag" and not value):
            return None
        arguments = []
        if form == "switch":
            name += ".disable" if value else ".enable"
        elif form == "loop":
            arguments = [self.node(value)]
        elif form == "count":
            arguments = [f"i32 {int(getattr(value, 'value', value))}"]
        elif form != "flag":
            arguments = ["i1 true" if value == (form == "bit") else "i1 false"]
        return self.metadata.tuple(
            string(f"llvm.{name}" if name == "licm.disable" else f"llvm.loop.{name}"), *arguments
        )
