"""The blocks of a function, with phi nodes for their arguments; and the value of an initializer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, final

from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.dialects.llvm.intrinsic_ops import IntrinsicOp
from brogue.interfaces.branches import BranchLike
from brogue.ir.access import discardable_attributes, operand_at, operand_count
from brogue.ir.core import Block, Operation, Region, Value, attribute_of, position_of, result_at, result_count
from brogue.ir.locations import CallSiteLoc, FusedLoc
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.support.interning import memoized
from brogue.targets.llvm_ir.calls import result_type
from brogue.targets.llvm_ir.constants import Constant
from brogue.targets.llvm_ir.instructions import WRITERS
from brogue.targets.llvm_ir.kept_instructions import Writer, constant_address, with_kept
from brogue.targets.llvm_ir.state import BodyState, ModuleState
from brogue.targets.llvm_ir.templates import Template, with_gaps


def untranslatable(op: Operation) -> Error:
    error = Error(f"cannot be converted to LLVM IR: LLVM Translation failed for operation: {op.name}", position_of(op))
    return error if op.spec.dialect_name == "llvm" else error.hint("lower it to the llvm dialect first")


@memoized
def _writer_for(cls: type) -> Writer | None:
    return next((WRITERS[base] for base in cls.__mro__ if base in WRITERS), None)


def _definitions_first(region: Region) -> list[Block]:
    """The blocks, each after those that dominate it; then the unreachable ones likewise."""
    ordered: list[Block] = []
    seen: set[Block] = set()
    for root in region.blocks:
        if root in seen:
            continue
        seen.add(root)
        finished = []
        path = [(root, 0)]  # each with the number of its successors that have been looked at
        while path:
            block, index = path.pop()
            successors = block.successors
            if index == len(successors):
                finished.append(block)
                continue
            path.append((block, index + 1))
            if successors[index] not in seen:
                seen.add(successors[index])
                path.append((successors[index], 0))
        ordered += reversed(finished)
    return ordered


@final
class _Plan:
    """How the ops of one signature are written. `shared` is their text or their constant, once that is known."""

    def __init__(self, module: ModuleState, op: Operation) -> None:
        writer = _writer_for(type(op))
        if writer is None:
            raise untranslatable(op)
        self.writer: Writer = writer
        self.fold: Callable[..., Constant | None] | None = module.folder.fold_for(type(op))
        self.has_value = result_type(op) is not llvm.VOID
        self.has_relaxations = attribute_of(op, "llvm.mmra") is not None
        self.can_share = not _looks_beyond_signature(op)
        self.shared: Template | Constant | None = None
        entries = discardable_attributes(op).entries
        if kept.FLAGS in entries or kept.METADATA in entries or kept.LATE in entries:
            self.writer = with_kept(writer)
            if isinstance(op, llvm.GEP) and "constant" in kept.flags_of(op):
                self.fold = partial(constant_address, module)


def _looks_beyond_signature(op: Operation) -> bool:
    """A landing pad asks whether its operands are constants, and a debug record for its location."""
    return isinstance(op, llvm.LandingPad) or (isinstance(op, IntrinsicOp) and op.INTRINSIC.name.startswith("dbg."))


def _repeats_edge(op: Any, index: int, earlier: int) -> bool:
    """Whether two edges to one block may both be listed in its phis, as they were in the file that was imported."""
    return "same_edges" in kept.flags_of(op) and tuple(op.successor_operands(index)) == tuple(
        op.successor_operands(earlier)
    )


class BodyWriter(BodyState):
    def __init__(self, module: ModuleState, owner: Operation, scope: llvm.DISubprogramAttr | None = None) -> None:
        super().__init__(module, module.labels(owner), scope)
        self.region = owner.regions[0]
        self._incoming: dict[Block, list[tuple[str, Any]]] = {}
        self._detours: list[tuple[str, str, Block, Any]] = []

    def initial_value(self) -> Constant:
        *ops, end = self.region.entry.ops
        pieces: list[str] = []
        for op in ops:
            self._write(op, pieces)
            if pieces:
                raise op.error("unemittable constant value", named=False)
        return self.constants[end.operands[0]]

    def text(self) -> str:
        """Each line ends in a line break."""
        written: dict[Block, list[str]] = {}
        for block in _definitions_first(self.region):
            self._note_edges(block)
            pieces = written[block] = []
            for op in block.ops:
                self._write(op, pieces)
        detours = [self._detour(*detour) for detour in self._detours]
        pieces = []
        for block, label in self.labels.items():
            pieces.append(f"{label[1:]}:\n")
            if not block.is_entry and block.arguments:
                pieces.append(self._phis(block.arguments, self._incoming.get(block, [])))
            pieces += written[block]
        return "".join(pieces + detours)

    def _note_edges(self, block: Block) -> None:
        """A phi node tells edges apart by their blocks, so a second one to the same block takes a detour."""
        op, label = block.terminator, self.labels[block]
        seen: dict[Block, int] = {}
        for index, target in enumerate(op.successors):
            if not target.arguments or not isinstance(op, BranchLike):
                continue
            if target in seen and not _repeats_edge(op, index, seen[target]):
                detour = self.targets[op, index] = f"%edge{len(self._detours)}"
                self._detours.append((detour, label, target, op.successor_operands(index)))
            else:
                seen[target] = index
                self._incoming.setdefault(target, []).append((label, op.successor_operands(index)))

    def _detour(self, label: str, source: str, target: Block, values: Any) -> str:
        arguments = Block(target.argument_types).arguments
        self._incoming.setdefault(target, []).append((label, arguments))
        return f"{label[1:]}:\n{self._phis(arguments, [(source, values)])}  br label {self.labels[target]}\n"

    def _phis(self, arguments: tuple[Value, ...], incoming: list[tuple[str, Any]]) -> str:
        lines = []
        for index, argument in enumerate(arguments):
            name = self.name(argument)
            sources = ", ".join([f"[ {self.name(values[index])}, {label} ]" for label, values in incoming])
            flags, attached = self.phi_notes.get(argument, ("", ""))
            if self.scope is not None and isinstance(argument.location, FusedLoc | CallSiteLoc):
                location = self.module.debug.location(argument.location, self.scope)
                attached += f", !dbg {location}" if location else ""
            lines.append(f"  {name} = phi{flags} {self.types[argument.type]} {sources}{attached}\n")
        return "".join(lines)

    def _write(self, op: Operation, pieces: list[str]) -> None:
        """Adds nothing for an op that is a constant, or leaves no trace."""
        try:
            signature = self.module.signatures.find(op)
            plan = signature.answer
            if not isinstance(plan, _Plan):
                plan = signature.answer = _Plan(self.module, op)
            self._write_by(plan, op, pieces)
        except Error as error:
            raise error.at(position_of(op)) from None

    def _write_by(self, plan: _Plan, op: Operation, pieces: list[str]) -> None:
        result = result_at(op, 0) if result_count(op) else None
        is_named = result in self.names  # dead code has used it already
        text = (None if is_named else self._fold(plan, op)) or plan.shared or self._translate(plan, op)
        if isinstance(text, Constant):
            if not is_named:
                self.constants[op.result] = text
                return
            text = f"freeze {self.module.constants.typed(text)}"
        if isinstance(text, str) and (not text or text[0] == "#"):
            pieces += ["  ", text, "\n"] if text else []
            return
        pieces.append("  ")
        head = len(pieces)
        if plan.has_value:
            pieces.append("")  # the result is named after the operands
            pieces.append(" = ")
        elif result is not None and result.is_used:
            raise op.error("has no result in LLVM IR, but its result is used")
        if isinstance(text, Template):
            text.fill(self, op, pieces)
        else:
            pieces.append(text)
        if plan.has_value and result is not None:
            pieces[head] = self.name(result)
        if self.scope is not None or plan.has_relaxations:
            pieces.append(self._attachments(op))
        pieces.append("\n")

    def _translate(self, plan: _Plan, op: Operation) -> Template | Constant | str:
        gapped = with_gaps(self, op) if plan.can_share else None
        if gapped is not None:
            warnings: list[Diagnostic] = []
            with diagnostics_to(warnings.append):
                text = plan.writer(gapped, op)
            if text and not warnings:  # otherwise each op gets a warning, or stands for its operand
                plan.shared = Template(text) if isinstance(text, str) else text
                return plan.shared
            plan.can_share = False
        return plan.writer(self, op)

    def _fold(self, plan: _Plan, op: Operation) -> Constant | None:
        count = operand_count(op)
        if plan.fold is None or (count and operand_at(op, 0) not in self.constants):
            return None
        constants = [self.constants.get(value) for value in op.operands]
        return None if None in constants else plan.fold(op, *constants)

    def _attachments(self, op: Operation) -> str:
        location = None if self.scope is None else self.module.debug.location(op.location, self.scope)
        tags = op.attributes.get("llvm.mmra")
        relaxations = None if tags is None else self.metadata.relaxations(tags)
        return (f", !dbg {location}" if location else "") + (f", !mmra {relaxations}" if relaxations else "")
