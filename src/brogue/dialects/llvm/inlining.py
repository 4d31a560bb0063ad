"""The `llvm` dialect's part in inlining: which calls must stay, and what becomes of a body in its caller.

Inlining merges two stack frames and two sets of promises. So the body's allocas move to the caller's entry or are freed
where it ends, `byval` arguments are copied, `noalias` becomes alias scopes, and a call loses its `tail` mark if it may
now touch the frame that it stands in.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Final

from brogue.analysis.symbols import SymbolTables
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.branches import Br, CondBr
from brogue.dialects.llvm.calls import Call, InlineAsm
from brogue.dialects.llvm.data_layout import USUAL_LAYOUT, DataLayout
from brogue.dialects.llvm.debug_info import DISubprogramAttr
from brogue.dialects.llvm.functions import Func
from brogue.dialects.llvm.global_values import AddressOf, Global
from brogue.dialects.llvm.inlined_scopes import inherit_from_call, renew_scopes, scope_noalias_parameters
from brogue.dialects.llvm.inlined_stack import ByValue, fixed_count, settle_allocas
from brogue.dialects.llvm.memory import GEP, Alloca
from brogue.dialects.llvm.metadata import LoopAnnotationAttr
from brogue.dialects.llvm.pointer_flow import PointerFlow, follows_unknown_pointers
from brogue.interfaces.calls import CallLike, FunctionLike
from brogue.interfaces.inlining import DialectInliner
from brogue.ir.attributes import ArrayAttr
from brogue.ir.core import Operation, Region, Value, ops_in_blocks
from brogue.ir.effects import WRITE
from brogue.ir.locations import CallSiteLoc, FusedLoc
from brogue.rewrite.behaviour import effects_of
from brogue.support.diagnostics import Error

_NEVER_INLINED: Final = ("naked", "noduplicate", "presplitcoroutine", "returns_twice", "strictfp")
_TIED_TO_FRAME: Final = ("llvm.blocktag", "llvm.intr.vastart", "llvm.intr.coro.id")
_MOST_BYTES_IN_RECURSION: Final = 1024  # LLVM's own limit: each level of the recursion would hold them


def _says(op: Operation | None, words: Collection[str]) -> bool:
    """Of a function or a call."""
    stated = None if op is None else op.get_attribute("passthrough") or op.get_attribute(kept.PASSTHROUGH)
    passed = stated.elements if isinstance(stated, ArrayAttr) else ()
    return any(getattr(word, "value", None) in words for word in passed)


def _features(function: Func) -> set[str]:
    return {each for each in function.target_features.features if each[0] == "+"} if function.target_features else set()


def _object_of(pointer: Value) -> Operation | None:
    while isinstance(pointer.op, GEP):
        pointer = pointer.op.base
    return pointer.op


class _Facts:
    """What matters of a function's body, as a callee and as a caller."""

    def __init__(self, function: FunctionLike, tables: SymbolTables) -> None:
        ops = list(function.walk())
        calls = [op for op in ops if isinstance(op, Call)]
        self.by_value = ByValue.all_of(function)
        self.allocas = [op for op in ops if isinstance(op, Alloca)]
        self.is_tied = any(op.name in _TIED_TO_FRAME for op in ops)
        self.is_tied |= any(call.tail_call_kind == "musttail" for call in calls)
        self.calls_setjmp = any(
            _says(each, ["returns_twice"])
            for call in calls
            for each in (call, tables.lookup(function, call.callee or ""))
        )
        self.writes = bool(self.by_value) and any(_may_write(op) for op in ops[1:])
        body = function.function_body
        stack = [*(op.result for op in self.allocas), *(body.arguments[each.index] for each in self.by_value)]
        self.stack = PointerFlow(stack, body, function, tables)
        # The arguments of each call that may point into the stack. Inlining will replace some of the values.
        self.calls: dict[Operation, list[int]] = {
            call: [index for index, value in enumerate(call.call_arguments()) if value in self.stack.derived]
            for call in calls
        }


def _may_write(op: Operation) -> bool:
    effects = effects_of(op)
    return effects is None or any(effect.kind == WRITE for effect in effects)


class Inliner(DialectInliner):
    def __init__(self, tables: SymbolTables, recursive: Collection[Operation]) -> None:
        super().__init__(tables, recursive)
        self._facts: dict[Operation, _Facts] = {}
        self._layouts: dict[Operation | None, DataLayout] = {}

    def forget(self, function: Operation) -> None:
        self._facts.pop(function, None)

    def _of(self, function: FunctionLike) -> _Facts:
        if function not in self._facts:
            self._facts[function] = _Facts(function, self.tables)
        return self._facts[function]

    def _layout(self, function: Operation) -> DataLayout:
        if function.parent_op not in self._layouts:
            self._layouts[function.parent_op] = DataLayout.at(function)
        return self._layouts[function.parent_op]

    def allows(self, call: CallLike, caller: FunctionLike, callee: FunctionLike) -> bool:
        if isinstance(call, Call) and (call.tail_call_kind == "musttail" or call.op_bundle_tags):
            return False
        if isinstance(callee, Func) and not self._fits(callee, caller):
            return False
        facts = self._of(callee)
        self._of(caller)  # before bodies are merged into it
        # A local that the callee changes before a `longjmp` could come to live in a register, and be rolled back.
        if facts.is_tied or (facts.calls_setjmp and self._may_reach_stack(call, caller)):
            return False
        try:
            if caller in self.recursive and self._frame_size(callee) > _MOST_BYTES_IN_RECURSION:
                return False
            return all(self._has_known_size(each, callee) for each in facts.by_value)
        except Error:
            return False  # a type without a fixed size

    def _fits(self, callee: Func, caller: FunctionLike) -> bool:
        if callee.personality is not None or _says(callee, _NEVER_INLINED):
            return False
        if _says(caller, ["strictfp"]):  # the callee's arithmetic would have to become constrained
            return False
        if callee.garbage_collector not in (None, getattr(caller, "garbage_collector", None)):
            return False
        if any("llvm.inalloca" in attributes.entries for attributes in callee.arg_attrs or ()):
            return False
        return not (isinstance(caller, Func) and caller.target_features) or _features(callee) <= _features(caller)

    def _frame_size(self, function: FunctionLike) -> int:
        counts = [(op.elem_type, fixed_count(op)) for op in self._of(function).allocas]
        layout = self._layout(function)
        copies = sum(layout.size(each.type) for each in self._of(function).by_value)
        return copies + sum(layout.size(type) * count.value for type, count in counts if count is not None)

    def _has_known_size(self, parameter: ByValue, callee: FunctionLike) -> bool:
        """Without a layout, the size to copy must be the same on the usual targets."""
        layout = self._layout(callee)
        return layout.size(parameter.type) == (layout if layout.text else DataLayout(USUAL_LAYOUT)).size(parameter.type)

    def _may_reach_stack(self, call: CallLike, caller: FunctionLike) -> bool:
        if not isinstance(call, Call):
            return True
        facts = self._of(caller)
        if call.tail_call_kind == "tail":
            return False
        return call not in facts.calls or bool(facts.calls[call]) or call in facts.stack.after_capture

    def adapt(self, call: CallLike, caller: FunctionLike, callee: FunctionLike, body: Region) -> None:
        ops = ops_in_blocks(body)
        arguments, layout = call.call_arguments(), self._layout(callee)
        by_value = self._of(callee).by_value
        copied = [each for each in by_value if not self._can_share(each, call, caller, callee)]
        shared = [each.index for each in by_value if each not in copied]
        self._of(caller).calls_setjmp |= self._of(callee).calls_setjmp
        self._drop_tail_marks(call, caller, body, ops, [each.index for each in copied])
        renew_scopes(ops, call.location)
        if isinstance(call, Call):
            opaque = [
                body.arguments[at] for at in shared if not isinstance(_object_of(arguments[at]), Alloca | AddressOf)
            ]
            scope_noalias_parameters(call, callee, body, opaque, self.tables)
            inherit_from_call(call, ops)
        allocas = [op for op in ops if isinstance(op, Alloca)]
        for each in copied:
            room = each.copy(arguments[each.index], call, body, layout)
            body.arguments[each.index].replace_uses_with(room.result)
            allocas += [room] if room.parent_block is body.entry else []
        settle_allocas(call, body, allocas)
        _relocate_loops(call, caller, ops)

    def _can_share(self, parameter: ByValue, call: CallLike, caller: FunctionLike, callee: FunctionLike) -> bool:
        """Whether the callee may read the caller's value in place: nothing can change it meanwhile."""
        effects = callee.memory_effects if isinstance(callee, Func) else None
        if effects is None or "write" in effects.arg_mem:
            return False
        argument = call.call_arguments()[parameter.index]
        if "write" in effects.other and self._of(callee).writes:
            source, facts = _object_of(argument), self._of(caller)
            target = self.tables.lookup(call, source.global_name) if isinstance(source, AddressOf) else None
            is_private = isinstance(source, Alloca) and call in facts.calls and call not in facts.stack.after_capture
            if not (is_private or (isinstance(target, Global) and target.constant)):
                return False
        return parameter.try_to_align(argument, call, self._layout(callee), self.tables)

    def _drop_tail_marks(
        self, call: CallLike, caller: FunctionLike, body: Region, ops: Sequence[Operation], copied: Sequence[int]
    ) -> None:
        """`tail` promises that a call leaves the frame around it alone, which is now the caller's too."""
        marked = [op for op in ops if isinstance(op, Call) and op.tail_call_kind == "tail"]
        others = [op for op in ops if isinstance(op, InlineAsm) or "tail" in kept.flags_of(op)]
        if not (marked or others) or not self._may_reach_stack(call, caller):
            return
        for other in others:
            kept.set_flags(other, [flag for flag in kept.flags_of(other) if flag != "tail"])
            if isinstance(other, InlineAsm) and other.tail_call_kind == "tail":
                other.tail_call_kind = "none"
        facts = self._of(caller)
        escaped = call not in facts.calls or call in facts.stack.after_capture
        given = [body.arguments[index] for index in facts.calls.get(call, ()) if index not in copied]
        flow = PointerFlow(given, body, call, self.tables)
        to_globals = [
            parameter
            for parameter, argument in zip(body.arguments, call.call_arguments(), strict=True)
            if isinstance(_object_of(argument), AddressOf) and parameter.index not in copied
        ]
        for op in marked:
            target = self.tables.lookup(call, op.callee or "")
            if follows_unknown_pointers(op, target, to_globals) if escaped else flow.may_reach(op):
                op.tail_call_kind = "none"


def _relocate_loops(call: Operation, caller: Operation, ops: Sequence[Operation]) -> None:
    """The start and the end of a loop are locations too, which must now lie in the caller's subprogram."""
    scope = caller.location.metadata if isinstance(caller.location, FusedLoc) else None
    if not isinstance(scope, DISubprogramAttr):
        return
    for op in ops:
        if isinstance(op, Br | CondBr) and op.loop_annotation is not None:
            fields = {name: getattr(op.loop_annotation, name) for name in LoopAnnotationAttr.SPEC.parameters}
            for name in ("start_loc", "end_loc"):
                if fields[name] is not None:
                    fields[name] = FusedLoc([CallSiteLoc(fields[name], call.location)], scope)
            op.loop_annotation = LoopAnnotationAttr(**fields)
