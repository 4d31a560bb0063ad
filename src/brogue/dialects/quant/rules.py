"""The folds of `quant`. Quantizing rounds and clamps, so dequantizing does not undo it."""

from __future__ import annotations

from brogue.dialects.arith.folding import Constants, Folded
from brogue.dialects.quant.ops import DequantizeCast, QuantizeCast, StorageCast
from brogue.rewrite import RuleSet

RULES = RuleSet(mirror=False)


@RULES.fold(QuantizeCast, StorageCast)
def fold_there_and_back(op: QuantizeCast | StorageCast, constants: Constants) -> Folded:
    inner = op.input.op
    is_inverse = isinstance(inner, StorageCast if isinstance(op, StorageCast) else DequantizeCast)
    return inner.operands[0] if inner is not None and is_inverse and inner.operands[0].type is op.result.type else None
