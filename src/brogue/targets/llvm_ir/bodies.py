"""The blocks of a function, with phi nodes for their arguments; and the value of an initializer."""

from __future__ import annotations

from typing import Any

from brogue.dialects import llvm
from brogue.interfaces.branches import BranchLike
from brogue.ir.core import Block, Operation, Region, Value, attribute_of, position_of
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized
from brogue.targets.llvm_ir.calls import result_type
from brogue.targets.llvm_ir.constants import Constant
from brogue.targets.llvm_ir.instructions import WRITERS, Writer
from brogue.targets.llvm_ir.state import BodyState, ModuleState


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
    for root in region:
        if root in seen:
            continue
        seen.add(root)
        finished, stack = [], [(root, iter(root.successors))]
        while stack:
            following = next((block for block in stack[-1][1] if block not in seen), None)
            if following is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(following)
                stack.append((following, iter(following.successors)))
        ordered += reversed(finished)
    return ordered


class BodyWriter(BodyState):
    def __init__(self, module: ModuleState, owner: Operation, scope: llvm.DISubprogramAttr | None = None) -> None:
        super().__init__(module, owner, scope)
        self.region = owner.regions[0]
        self._incoming: dict[Block, list[tuple[str, Any]]] = {block: [] for block in self.labels}
        self._detours: list[tuple[str, str, Block, Any]] = []

    def initial_value(self) -> Constant:
        *ops, end = self.region.entry.ops
        for op in ops:
            if self._instruction(op):
                raise op.error("unemittable constant value", named=False)
        return self.constants[end.operands[0]]

    def lines(self) -> list[str]:
        written = {}
        for block in _definitions_first(self.region):
            self._note_edges(block)
            written[block] = [f"  {line}" for op in block.ops if (line := self._instruction(op))]
        detours = [line for detour in self._detours for line in self._detour(*detour)]
        lines = []
        for block, label in self.labels.items():
            lines.append(f"{label[1:]}:")
            if not block.is_entry:
                lines += self._phis(block.arguments, self._incoming[block])
            lines += written[block]
        return lines + detours

    def _note_edges(self, block: Block) -> None:
        """A phi node tells edges apart by their blocks, so a second one to the same block takes a detour."""
        op, label = block.terminator, self.labels[block]
        if not isinstance(op, BranchLike):
            return
        seen = set()
        for index, target in enumerate(op.successors):
            if not target.arguments:
                continue
            if target in seen:
                detour = self.targets[op, index] = f"%edge{len(self._detours)}"
                self._detours.append((detour, label, target, op.successor_operands(index)))
            else:
                seen.add(target)
                self._incoming[target].append((label, op.successor_operands(index)))

    def _detour(self, label: str, source: str, target: Block, values: Any) -> list[str]:
        arguments = Block(target.argument_types).arguments
        self._incoming[target].append((label, arguments))
        return [f"{label[1:]}:", *self._phis(arguments, [(source, values)]), f"  br label {self.labels[target]}"]

    def _phis(self, arguments: tuple[Value, ...], incoming: list[tuple[str, Any]]) -> list[str]:
        return [
            f"  {self.name(argument)} = phi {self.types[argument.type]} "
            + ", ".join([f"[ {self.name(values[index])}, {label} ]" for label, values in incoming])
            for index, argument in enumerate(arguments)
        ]

    def _instruction(self, op: Operation) -> str:
        """Nothing for an op that is a constant, or leaves no trace."""
        writer = _writer_for(type(op))
        if writer is None:
            raise untranslatable(op)
        try:
            results = op.results
            is_named = bool(results) and results[0] in self.names  # dead code has used it already
            text = (None if is_named else self._fold(op)) or writer(self, op)
            if isinstance(text, Constant):
                if not is_named:
                    self.constants[results[0]] = text
                    return ""
                text = f"freeze {self.module.constants.typed(text)}"
            if not text or text[0] == "#":
                return text
            if results and result_type(op) is not llvm.VOID:
                text = f"{self.name(results[0])} = {text}"
            elif results and results[0].is_used:
                raise op.error("has no result in LLVM IR, but its result is used")
            return (
                text + self._attachments(op)
                if self.scope is not None or attribute_of(op, "llvm.mmra") is not None
                else text
            )
        except Error as error:
            raise error.at(position_of(op)) from None

    def _fold(self, op: Operation) -> Constant | None:
        cls, known = type(op), self.constants
        if cls not in self.module.folds:
            self.module.folds[cls] = self.module.folder.fold_for(cls)
        fold = self.module.folds[cls]
        if fold is None:
            return None
        constants = [known.get(value) for value in op.operands]
        return None if None in constants else fold(op, *constants)

    def _attachments(self, op: Operation) -> str:
        location = None if self.scope is None else self.module.debug.location(op.location, self.scope)
        tags = op.attributes.get("llvm.mmra")
        relaxations = None if tags is None else self.metadata.relaxations(tags)
        return (f", !dbg {location}" if location else "") + (f", !mmra {relaxations}" if relaxations else "")
