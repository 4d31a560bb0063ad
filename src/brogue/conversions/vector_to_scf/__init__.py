"""`--convert-vector-to-scf`: rewrites vector transfers and prints as loops over their outer dimensions.

`transfers` fixes one dimension of a transfer after another, until those that are left fit the target's rank. A row that
is not contiguous in memory goes on to single elements. `rows` makes each such step a loop, or unrolls it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from brogue.conversions.vector_to_scf.rows import Rows, V
from brogue.conversions.vector_to_scf.transfers import Splitter
from brogue.dialects import arith, scf, vector
from brogue.interfaces.index_lists import Index
from brogue.ir.affine_expr import dim
from brogue.ir.core import Operation
from brogue.ir.types import MemRefType, VectorType
from brogue.passes import define_pass
from brogue.rewrite import ConversionRewriter, Lowering, RuleSet

_RULES: Final = RuleSet(mirror=False)


@define_pass("convert-vector-to-scf", title="ConvertVectorToSCF")
def convert_vector_to_scf(
    op: Operation, *, full_unroll: bool = False, target_rank: int = 1, lower_tensors: bool = False
) -> bool:
    """Split vector transfers into ones of at most `target-rank` dimensions, and print vectors element by element."""
    if target_rank < 0:
        raise op.error(f"the option 'target-rank' cannot be negative, but is {target_rank}", named=False)
    lowering = _ToLoops(_RULES)
    lowering.unrolls, lowering.target_rank, lowering.takes_tensors = full_unroll, target_rank, lower_tensors
    return lowering.run(op)


class _ToLoops(Lowering):
    unrolls: bool
    target_rank: int
    takes_tensors: bool

    def depth_for(self, op: vector.TransferRead | vector.TransferWrite) -> int:
        """How many of the vector's outer dimensions to go through."""
        type, base = op.vector.type, op.base.type
        if isinstance(op.parent_op, vector.Mask) or base.element_type is not type.element_type:
            return 0
        if not isinstance(base, MemRefType) and not self.takes_tensors:
            return 0
        depth = max(type.rank - self.target_rank, 0)
        if isinstance(base, MemRefType) and self.target_rank == 1 and type.rank and not _has_dense_rows(op, base):
            depth = type.rank
        if not type.is_scalable:
            return depth
        return min(depth, type.scalable.index(True))


def _has_dense_rows(op: vector.TransferRead | vector.TransferWrite, base: MemRefType) -> bool:
    layout = base.strides_and_offset()
    is_along_last = base.rank > 0 and op.permutation_map.results[-1] is dim(base.rank - 1)
    return is_along_last and layout is not None and layout[0][-1] == 1


@_RULES.on(vector.TransferRead, vector.TransferWrite)
def split_transfer(op: vector.TransferRead | vector.TransferWrite, rewriter: ConversionRewriter) -> Sequence[V] | None:
    depth = rewriter.state.depth_for(op)
    if not depth:
        return None
    splitter = Splitter(op, depth, Rows(op, rewriter.state.unrolls or op.vector.type.is_scalable))
    if isinstance(op, vector.TransferRead):
        return [splitter.read(splitter.start(), op.vector.type, op.padding)]
    return list(splitter.write(splitter.start(), op.vector, [op.base] if op.results else []))


def _print_elements(value: V, rows: Rows) -> None:
    if not isinstance(value.type, VectorType):
        vector.Print(value, "no_punctuation")
        return
    row = rows.reader(value)

    def print_row(index: Index, nothing: Sequence[V]) -> Sequence[V]:
        if not isinstance(index, int):
            with scf.If.build(arith.CmpI("ne", index, 0)).then_region:
                vector.Print(None, "comma")
        elif index:
            vector.Print(None, "comma")
        _print_elements(row(index), rows)
        return nothing

    vector.Print(None, "open")
    rows.repeat(value.type.shape[0], print_row, [])
    vector.Print(None, "close")


@_RULES.on(vector.Print)
def split_print(op: vector.Print, rewriter: ConversionRewriter) -> Operation | None:
    source = op.source
    if source is None or not isinstance(source.type, VectorType) or source.type.is_scalable:
        return None
    _print_elements(source if source.type.rank else vector.ShapeCast.build(source, [1]).result, Rows(op, False))
    return vector.Print(None, op.punctuation)
