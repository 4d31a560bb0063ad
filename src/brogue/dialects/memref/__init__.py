"""The `memref` dialect: buffers in memory.

A buffer comes from `allocation` or `global_buffers`. The ops of `views` and `reshapes` show the same memory in another
way, and `layouts` works out the types of their results. Those of `access`, `atomics` and `dma` read and write it, and
those of `metadata` tell its sizes and strides. `rules` simplifies them all.

For the passes of all dialects, `buffers` looks through views, `aliases` tells which memrefs may overlap, `spans` tests
that at run time, and `copies` changes the type of a buffer.
"""

from brogue.dialects.arith.constants import make_constant
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING

DIALECT = Dialect(
    "memref",
    make_constant=make_constant,
    rules="brogue.dialects.memref.rules",
    lowering="brogue.conversions.to_llvm.memref",
    summary="Buffers, and views of them",
)
_ops = LazyOps(DIALECT, globals(), "access allocation views metadata reshapes global_buffers atomics dma")

if TYPE_CHECKING:
    from brogue.dialects.memref.access import Copy, Load, Prefetch, Store
    from brogue.dialects.memref.allocation import Alloc, Alloca, AllocaScope, AllocaScopeReturn, Dealloc, Realloc
    from brogue.dialects.memref.atomics import AtomicRMW, AtomicYield, GenericAtomicRMW
    from brogue.dialects.memref.dma import DmaStart, DmaWait
    from brogue.dialects.memref.global_buffers import GetGlobal, Global
    from brogue.dialects.memref.metadata import (
        AssumeAlignment,
        Dim,
        DistinctObjects,
        ExtractAlignedPointerAsIndex,
        ExtractStridedMetadata,
        Rank,
    )
    from brogue.dialects.memref.reshapes import CollapseShape, ExpandShape, Reshape
    from brogue.dialects.memref.views import Cast, MemorySpaceCast, ReinterpretCast, SubView, Transpose, View
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Alloc",
    "Alloca",
    "AllocaScope",
    "AllocaScopeReturn",
    "AssumeAlignment",
    "AtomicRMW",
    "AtomicYield",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "DistinctObjects",
    "DmaStart",
    "DmaWait",
    "ExpandShape",
    "ExtractAlignedPointerAsIndex",
    "ExtractStridedMetadata",
    "GenericAtomicRMW",
    "GetGlobal",
    "Global",
    "Load",
    "MemorySpaceCast",
    "Prefetch",
    "Rank",
    "Realloc",
    "ReinterpretCast",
    "Reshape",
    "Store",
    "SubView",
    "Transpose",
    "View",
]
