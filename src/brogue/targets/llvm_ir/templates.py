"""The text of an instruction, with gaps for its values and labels. Ops of one signature share it."""

from __future__ import annotations

from typing import Final, final

from brogue.ir.access import operand_at, operand_count
from brogue.ir.core import Operation
from brogue.targets.llvm_ir.state import BodyState

_MARK: Final = "\0"  # LLVM IR escapes it in every string


def with_gaps(body: BodyState, op: Operation) -> BodyState | None:
    """A state in which the writer of `op` gives the text for a `Template`. None if a value stands twice."""
    gapped = BodyState(body.module, body.labels)
    operands = op.operands
    for index, value in enumerate(operands):
        gapped.names[value] = f"{_MARK}{index}{_MARK}"
    for index in range(len(op.successors)):
        gapped.targets[op, index] = f"{_MARK}{len(operands) + index}{_MARK}"
    return gapped if len(gapped.names) == len(operands) else None


@final
class Template:
    def __init__(self, text: str) -> None:
        parts = text.split(_MARK)
        self._texts = parts[::2]
        self._gaps = [int(part) for part in parts[1::2]]  # operands, and after those successors

    def fill(self, body: BodyState, op: Operation, pieces: list[str]) -> None:
        texts, count = self._texts, operand_count(op)
        pieces.append(texts[0])
        for index, gap in enumerate(self._gaps):
            pieces.append(body.name(operand_at(op, gap)) if gap < count else body.target(op, gap - count))
            pieces.append(texts[index + 1])
