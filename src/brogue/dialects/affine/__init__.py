"""The `affine` dialect: loops, conditions and accesses whose indices are affine maps of loop counters and symbols.

`indexing`, `control`, `parallel`, `access` and `dma` declare the ops. Each holds its maps and their operands, which
`maps` pairs up as an `AppliedMap`; `scopes` says which values may be those operands. `composing` makes index arithmetic
that is already simplified, and `rules` simplifies the rest.

`dependences` asks `memref.aliases` which ops may touch the same buffer, and `iterations` for the integer points at
which they run. `bands`, `hoisting` and `scalar_replacement` change loops as far as that allows.
"""

from typing import TYPE_CHECKING

from brogue.dialects.affine.inlining import AffineInliner
from brogue.dialects.arith.constants import make_constant
from brogue.ir.dialect import Dialect, LazyOps

DIALECT = Dialect(
    "affine",
    make_constant=make_constant,
    rules="brogue.dialects.affine.rules",
    lowering="brogue.conversions.lower_affine",
    inliner=AffineInliner,
    summary="Loops and memory accesses with affine indices",
)
_ops = LazyOps(DIALECT, globals(), "indexing control access parallel dma")

if TYPE_CHECKING:
    from brogue.dialects.affine.access import Load, Prefetch, Store, VectorLoad, VectorStore
    from brogue.dialects.affine.control import For, If, Yield
    from brogue.dialects.affine.dma import DmaStart, DmaWait
    from brogue.dialects.affine.indexing import Apply, DelinearizeIndex, LinearizeIndex, Max, Min
    from brogue.dialects.affine.parallel import Parallel
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Apply",
    "DelinearizeIndex",
    "DmaStart",
    "DmaWait",
    "For",
    "If",
    "LinearizeIndex",
    "Load",
    "Max",
    "Min",
    "Parallel",
    "Prefetch",
    "Store",
    "VectorLoad",
    "VectorStore",
    "Yield",
]
