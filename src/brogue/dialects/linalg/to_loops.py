"""`--convert-linalg-to-loops`, `-affine-loops` and `-parallel-loops`.

Each structured op on memrefs becomes the nest that `nests` makes. The greedy driver does the walk, so that constants
are gathered, sizes are taken from where they were stated, and index arithmetic is composed.
"""

from __future__ import annotations

from functools import cache

from brogue.dialects import affine, memref, tensor
from brogue.dialects.linalg.nests import AFFINE, CONCURRENT, SEQUENTIAL, replace_with_loops
from brogue.dialects.linalg.structured import Structured
from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.rewrite import Rewriter, RuleSet
from brogue.rewrite.greedy import apply_as_pass
from brogue.rewrite.rules import canonical_forms


@cache
def _rules(kind: int) -> RuleSet:
    rules = RuleSet(mirror=False)

    @rules.on(Structured)
    def spell_out_loops(op: Structured, rewriter: Rewriter) -> bool:
        if not op.is_on_buffers:
            return False
        replace_with_loops(op, kind, rewriter)
        return True

    return rules + canonical_forms(memref.Dim, tensor.Dim, affine.Apply, without=("dim_of_empty",))


@define_pass("convert-linalg-to-loops", title="ConvertLinalgToLoopsPass")
def convert_to_loops(op: Operation) -> None:
    """Turn structured ops on memrefs into `scf.for` loops."""
    apply_as_pass(op, _rules(SEQUENTIAL))


@define_pass("convert-linalg-to-affine-loops", title="ConvertLinalgToAffineLoopsPass")
def convert_to_affine_loops(op: Operation) -> None:
    """Turn structured ops on memrefs into `affine.for` loops, or into `scf.for` where a size is no affine bound."""
    apply_as_pass(op, _rules(AFFINE))


@define_pass("convert-linalg-to-parallel-loops", title="ConvertLinalgToParallelLoopsPass")
def convert_to_parallel_loops(op: Operation) -> None:
    """Turn structured ops on memrefs into `scf.parallel` loops, and their reductions into `scf.for` loops."""
    apply_as_pass(op, _rules(CONCURRENT))
