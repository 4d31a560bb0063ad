"""`--linalg-fuse-elementwise-ops`: merges chains of ops on tensors into single nests of loops.

The greedy driver applies, from the first op down, the rules of `producers`, which move what makes an input into the
payload that reads it; of `operands`, which drop what a payload does not need; and of `reshapes`, which move reshapes
out from between two ops by giving those more loops. Only a producer with one use is fused, so no result is also kept.
"""

from __future__ import annotations

from brogue.dialects import affine, tensor
from brogue.dialects.linalg import Generic, Structured
from brogue.dialects.linalg.fusion import operands, producers, reshapes
from brogue.dialects.linalg.packing import Relayout
from brogue.dialects.linalg.rules import movement, packing, shapes
from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite.greedy import apply_as_pass
from brogue.rewrite.rules import canonical_forms

_TIDYING = canonical_forms(affine.Apply, tensor.ExpandShape, tensor.CollapseShape)
_TIDYING.on(Generic, mirror=False)(movement.erase_identity)
_TIDYING.on(Structured, mirror=False)(shapes.erase_without_trips)
_TIDYING.on(tensor.Cast, mirror=False)(shapes.compute_in_cast_type)
_TIDYING.on(Relayout, mirror=False)(packing.relayout_before_cast)
_TIDYING.on(Structured, mirror=False)(shapes.share_static_sizes)
_TIDYING.on(Structured, mirror=False)(producers.transpose_constant)

RULES = producers.RULES + operands.RULES + reshapes.RULES + _TIDYING


@define_pass("linalg-fuse-elementwise-ops", title="LinalgElementwiseOpFusionPass")
def fuse_elementwise_ops(op: Operation) -> None:
    """Fuse elementwise ops on tensors into the ops that use their results."""
    apply_as_pass(op, RULES, top_down=True)
