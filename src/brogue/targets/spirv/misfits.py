"""Finds the instructions of a binary that MLIR's ops refuse, though SPIR-V may allow them.

Checking each op as it is read would slow every binary. So a module is read with MLIR's ops, and only if that does not
verify is it read again, with ops from the grammar in these places.
"""

from __future__ import annotations

from typing import Final

from brogue.analysis.verifier import verify
from brogue.dialects import spirv
from brogue.ir.access import offset_of
from brogue.ir.core import Operation
from brogue.ir.term import Term
from brogue.ir.types import BF16
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized
from brogue.targets.spirv.plans import plan_of

# On MLIR's own types, the verifiers of these ask for no more than SPIR-V does. What they refuse is an error.
_EXACT: Final = frozenset(
    """OpSNegate OpFNegate OpIAdd OpFAdd OpISub OpFSub OpIMul OpFMul OpUDiv OpSDiv OpFDiv OpUMod OpSRem OpSMod OpFRem
    OpFMod OpDot OpNot OpBitwiseAnd OpBitwiseOr OpBitwiseXor OpIEqual OpINotEqual OpVectorShuffle OpCompositeExtract
    OpCompositeInsert OpCompositeConstruct OpLoad OpStore OpAccessChain OpReturn OpReturnValue""".split()
)
_EXACT_PARTS: Final = ("OpLogical", "OpShift", "OpFOrd", "OpFUnord", "Than", "OpConvertF", "ToF", "Times")


@memoized
def _is_ordinary(term: Term) -> bool:
    if term is BF16 or isinstance(term, spirv.DeclaredType | spirv.SpecArrayType | spirv.CooperativeMatrixType):
        return False
    return not getattr(term, "is_reference", False) and all(map(_is_ordinary, term.children()))


def _may_be_valid(op: Operation) -> bool:
    plan = plan_of(op.spec)
    if plan is None or plan.is_from_grammar:
        return False
    is_exact = plan.name in _EXACT or any(part in plan.name for part in _EXACT_PARTS)
    if plan.name in ("OpVectorTimesScalar", "OpConvertFToBF16INTEL", "OpConvertBF16ToFINTEL"):
        is_exact = False
    return not is_exact or not all(map(_is_ordinary, (*op.operand_types, *op.result_types)))


def misfits(module: Operation) -> set[int]:
    """The offsets of their instructions."""
    found: set[int] = set()
    for op in module.walk():
        if _may_be_valid(op):
            try:
                verify(op)
            except Error:
                found.add(offset_of(op))
    return found
