"""The casts that `--lower-dialects` leaves between a dialect's type and its parts. LLVM holds several in a struct."""

from __future__ import annotations

from typing import Any, Final

from brogue.conversions.to_llvm import make
from brogue.conversions.to_llvm.lowering import LLVMLowering
from brogue.conversions.to_llvm.types import convert, joined
from brogue.ir.core import Operation
from brogue.rewrite import RuleSet
from brogue.rewrite.casts import CAST_NAME

RULES: Final = RuleSet()


@RULES.lower(CAST_NAME)
def _cast(op: Operation, lowering: LLVMLowering) -> Any:
    given, wanted = op.operand_types, op.result_types
    type = joined([convert(each) for each in given])
    if type is not joined([convert(each) for each in wanted]):
        return NotImplemented
    values = [lowering.whole(operand) for operand in op.operands]
    if len(given) != len(wanted):
        whole = values[0] if len(given) == 1 else make.aggregate(type, values)
        values = [whole] if len(wanted) == 1 else [make.member(whole, at) for at in range(len(wanted))]
    return tuple(map(lowering.split, values, wanted))
