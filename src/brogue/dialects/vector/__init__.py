"""The `vector` dialect: values of many lanes, in one dimension or several.

The ops of `memory` and `transfers` move vectors to and from memory, under the `masks`. Those of `elements`, `slices`
and `shapes` rearrange lanes, and those of `products` and `reductions` combine them. `rules` simplifies the ops, and
`conversions.to_llvm` lowers them to vectors of one dimension.
"""

from brogue.dialects.arith.constants import make_constant
from brogue.dialects.vector import attributes
from brogue.dialects.vector.attributes import IteratorTypeAttr, KindAttr, PunctuationAttr
from brogue.ir.dialect import Dialect, LazyOps
from brogue.support.hints import TYPE_CHECKING

DIALECT = Dialect(
    "vector",
    [attributes],
    make_constant=make_constant,
    rules="brogue.dialects.vector.rules",
    lowering="brogue.conversions.to_llvm.vector",
    summary="Operations on n-dimensional vectors",
)
_ops = LazyOps(DIALECT, globals(), "masks elements shapes memory transfers machine reductions products slices")

if TYPE_CHECKING:
    from brogue.dialects.vector.elements import (
        Extract,
        FromElements,
        Insert,
        ScalableExtract,
        ScalableInsert,
        ToElements,
    )
    from brogue.dialects.vector.machine import Print, Step, VScale
    from brogue.dialects.vector.masks import ConstantMask, CreateMask, Mask, Maskable, Yield
    from brogue.dialects.vector.memory import (
        CompressStore,
        ExpandLoad,
        Gather,
        Load,
        MaskedLoad,
        MaskedStore,
        Scatter,
        Store,
        TypeCast,
    )
    from brogue.dialects.vector.products import FMA, Contract, OuterProduct
    from brogue.dialects.vector.reductions import MultiReduction, Reduction, Scan
    from brogue.dialects.vector.shapes import (
        BitCast,
        Broadcast,
        Deinterleave,
        Interleave,
        ShapeCast,
        Shuffle,
        Transpose,
    )
    from brogue.dialects.vector.slices import ExtractStridedSlice, InsertStridedSlice
    from brogue.dialects.vector.transfers import TransferRead, TransferWrite
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "FMA",
    "BitCast",
    "Broadcast",
    "CompressStore",
    "ConstantMask",
    "Contract",
    "CreateMask",
    "Deinterleave",
    "ExpandLoad",
    "Extract",
    "ExtractStridedSlice",
    "FromElements",
    "Gather",
    "Insert",
    "InsertStridedSlice",
    "Interleave",
    "IteratorTypeAttr",
    "KindAttr",
    "Load",
    "Mask",
    "Maskable",
    "MaskedLoad",
    "MaskedStore",
    "MultiReduction",
    "OuterProduct",
    "Print",
    "PunctuationAttr",
    "Reduction",
    "ScalableExtract",
    "ScalableInsert",
    "Scan",
    "Scatter",
    "ShapeCast",
    "Shuffle",
    "Step",
    "Store",
    "ToElements",
    "TransferRead",
    "TransferWrite",
    "Transpose",
    "TypeCast",
    "VScale",
    "Yield",
]
