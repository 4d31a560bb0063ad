"""A `memref.realloc` becomes a copy into a new buffer if it grows, and a view of the old one if it does not."""

from __future__ import annotations

from brogue.dialects import arith, memref, scf
from brogue.dialects.arith.constants import as_index_value
from brogue.interfaces.index_lists import Index
from brogue.interfaces.views import Slice
from brogue.rewrite import Rewriter


def expand(op: memref.Realloc, rewriter: Rewriter, frees: bool) -> None:
    source, type = op.source, op.result.type
    with rewriter:
        old: Index = source.type.shape[0] if source.type.has_static_shape else memref.Dim(source, 0).result
        new: Index = op.dynamic_result_size or type.shape[0]
        choice = scf.If.build(arith.CmpI("ult", as_index_value(old), as_index_value(new)), [type])
        with choice.then_region:
            larger = memref.Alloc.build([new], type.element_type, type.memory_space, alignment=op.alignment)
            if isinstance(old, int) and isinstance(new, int) and old > new:
                scf.Yield([larger])  # this branch is never taken, and a view of the old size would not verify
            else:
                memref.Copy(source, memref.SubView.build(larger, [0], [old]))
                if frees:
                    memref.Dealloc(source)
                scf.Yield([larger])
        with choice.else_region:
            scf.Yield([memref.ReinterpretCast(source, result_types=[type], **Slice([0], [new], [1]).fields())])
    rewriter.replace(op, choice)
