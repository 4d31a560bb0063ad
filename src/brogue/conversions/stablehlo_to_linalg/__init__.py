"""`--convert-stablehlo-to-linalg`: lowers `stablehlo` and `chlo` to linalg on tensors, with scf, arith and math.

It is one run of the driver, whose state is in `lowering`. A tensor of rank 0 becomes a scalar, so the regions of
reductions and sorts are lowered by the same rules as a function is, and loops count in scalars. A tuple becomes its
parts, and a token nothing. Each other module has the rules for one family of ops; `elements`, `scalars` and `special`
say how one element is stored and computed. At the end the ops that nothing uses are erased.
"""

from __future__ import annotations

from brogue.conversions.stablehlo_to_linalg import (
    calls,
    control,
    elementwise,
    fourier,
    indexing,
    matrices,
    movement,
    normalization,
    ordering,
    products,
    random_bits,
    reductions,
)
from brogue.conversions.stablehlo_to_linalg.lowering import TensorLowering
from brogue.ir.core import Operation, inner_ops
from brogue.passes import define_pass
from brogue.rewrite import RuleSet
from brogue.rewrite.dead_code import is_dead

PASS = "convert-stablehlo-to-linalg"

_SHARDING_NOTES = ("sdy.mesh", "sdy.reshard", "sdy.sharding_constraint", "sdy.sharding_group")
_FAMILIES = (
    calls,
    control,
    elementwise,
    fourier,
    indexing,
    matrices,
    movement,
    normalization,
    ordering,
    products,
    random_bits,
    reductions,
)
_RULES = sum((family.RULES for family in _FAMILIES), RuleSet())


@define_pass("convert-stablehlo-to-linalg", anchor="builtin.module")
def convert_stablehlo_to_linalg(op: Operation) -> bool:
    """Lower stablehlo and chlo to linalg on tensors, as `brogue.jit` does."""
    was_sharded = _drop_sharding(op)
    if not TensorLowering(_RULES, op).run(op):
        return was_sharded
    _erase_unused(op)
    return True


def _drop_sharding(module: Operation) -> bool:
    """On one device, the notes on how to spread values say nothing."""
    notes = [op for op in module.walk() if op.name in _SHARDING_NOTES]
    for op in notes:
        op.replace_uses_with(op.operands[: len(op.results)])
        op.erase()
    return bool(notes)


def _erase_unused(parent: Operation) -> None:
    """Users go before what they use, so one walk is enough."""
    for op in reversed(list(inner_ops(parent))):
        if op.results and is_dead(op):
            op.erase()
        elif op.regions:
            _erase_unused(op)
