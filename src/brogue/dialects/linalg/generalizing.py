"""`--linalg-generalize-named-ops`: turns each named structured op into a `linalg.generic`.

The interface gives the maps and iterators, and the payload moves over as it is. The greedy driver does the walk, so
constants leave the payloads and dead ops go.
"""

from __future__ import annotations

from brogue.dialects.linalg.generic import Generic
from brogue.dialects.linalg.structured import Structured
from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.greedy import apply_as_pass


def generalize(op: Structured, rewriter: Rewriter | None = None) -> Generic:
    """Replace a structured op with the `linalg.generic` that does the same, and return that."""
    if isinstance(op, Generic):
        return op
    rewriter = rewriter or Rewriter(op)
    with rewriter.point_before(op), rewriter:
        generic = Generic(
            op.ins, op.outs, op.maps(), op.iterators(), result_types=op.result_types, location=op.location
        )
    rewriter.inline_region(op.regions[0], generic.body)
    rewriter.replace(op, generic)
    return generic


_RULES = RuleSet(mirror=False)


@_RULES.on(Structured)
def generalize_named_op(op: Structured, rewriter: Rewriter) -> bool:
    return generalize(op, rewriter) is not op


@define_pass("linalg-generalize-named-ops", title="LinalgGeneralizeNamedOpsPass")
def generalize_named_ops(op: Operation) -> None:
    """Turn named structured ops into `linalg.generic`."""
    apply_as_pass(op, _RULES)
