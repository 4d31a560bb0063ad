"""The folds of `builtin`."""

from collections.abc import Sequence

from brogue.dialects.builtin.ops import UnrealizedConversionCast
from brogue.ir.core import Value
from brogue.ir.term import Attribute
from brogue.rewrite import RuleSet

RULES = RuleSet(mirror=False)


@RULES.fold(UnrealizedConversionCast)
def undo_cast(op: UnrealizedConversionCast, constants: Sequence[Attribute | None]) -> Sequence[Value] | None:
    """A cast to the same types does nothing; nor does one there and back."""
    if op.operand_types == op.result_types:
        return op.inputs
    earlier = op.inputs[0].op if op.inputs else None
    if not isinstance(earlier, UnrealizedConversionCast) or earlier.outputs != op.inputs:
        return None
    return earlier.inputs if earlier.operand_types == op.result_types else None
