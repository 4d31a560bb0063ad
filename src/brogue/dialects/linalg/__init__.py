"""The `linalg` dialect: nests of loops over tensors or memrefs, stated with maps and a payload.

`structured` has the interface that passes work through, and `generic` the op that spells everything out. A named op
has a formula instead, in the notation of `notation` and `formulas`; most are only a row of `table`.
"""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from brogue.dialects.arith.constants import make_constant
from brogue.dialects.linalg import attributes
from brogue.dialects.linalg.attributes import (
    BinaryFnAttr,
    ElementwiseKindAttr,
    IteratorTypeAttr,
    TernaryFnAttr,
    TypeFnAttr,
    UnaryFnAttr,
)
from brogue.dialects.linalg.structured import PARALLEL, REDUCTION, Structured, size_of
from brogue.dialects.linalg.table import ROWS, class_name
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect, LazyOps
from brogue.ir.term import Attribute


def _verify_attribute(op: Operation, name: str, value: Attribute) -> None:
    if name != "linalg.memoized_indexing_maps":
        raise op.error(f"attribute '{name}' not supported by the linalg dialect", named=False)


def _define_row(mnemonic: str) -> type:
    made: type = import_module("brogue.dialects.linalg.named_ops").define(mnemonic)
    return made


DIALECT = Dialect(
    "linalg",
    [attributes],
    make_constant=make_constant,
    verify_attribute=_verify_attribute,
    rules="brogue.dialects.linalg.rules",
    summary="Nests of loops over tensors and buffers, such as matrix products and convolutions",
)
_HELPERS = {"Formula": "formulas", "generalize": "generalizing"}  # the module of each public name that is no op
_ops = LazyOps(DIALECT, globals(), "payload generic named contractions primitives packing composites")
for _mnemonic in ROWS:
    DIALECT.add_lazily("op", f"linalg.{_mnemonic}", partial(_define_row, _mnemonic))

if TYPE_CHECKING:
    from brogue.dialects.linalg.composites import (
        Softmax,
        WinogradFilterTransform,
        WinogradInputTransform,
        WinogradOutputTransform,
    )
    from brogue.dialects.linalg.contractions import BatchMatmul, BatchReduceMatmul, Contract, Contraction, Matmul
    from brogue.dialects.linalg.formulas import Formula
    from brogue.dialects.linalg.generalizing import generalize
    from brogue.dialects.linalg.generic import Generic
    from brogue.dialects.linalg.named import Copy, Elementwise, Fill, Named, Windowed
    from brogue.dialects.linalg.named_ops import (
        Abs,
        Add,
        BatchMatvec,
        BatchMmt4D,
        BatchVecmat,
        Ceil,
        Conv1D,
        Conv1DNcwFcw,
        Conv1DNwcWcf,
        Conv2D,
        Conv2DNchwFchw,
        Conv2DNchwFchwQ,
        Conv2DNgchwFgchw,
        Conv2DNgchwGfchw,
        Conv2DNgchwGfchwQ,
        Conv2DNhwcFhwc,
        Conv2DNhwcFhwcQ,
        Conv2DNhwcHwcf,
        Conv2DNhwcHwcfQ,
        Conv2DNhwgcGfhwc,
        Conv2DNhwgcGfhwcQ,
        Conv3D,
        Conv3DNcdhwFcdhw,
        Conv3DNdhwcDhwcf,
        Conv3DNdhwcDhwcfQ,
        DepthwiseConv1DNcwCw,
        DepthwiseConv1DNwcWc,
        DepthwiseConv1DNwcWcm,
        DepthwiseConv2DNchwChw,
        DepthwiseConv2DNhwcHwc,
        DepthwiseConv2DNhwcHwcm,
        DepthwiseConv2DNhwcHwcmQ,
        DepthwiseConv2DNhwcHwcQ,
        DepthwiseConv3DNcdhwCdhw,
        DepthwiseConv3DNdhwcDhwc,
        DepthwiseConv3DNdhwcDhwcm,
        Div,
        DivUnsigned,
        Dot,
        Erf,
        Exp,
        FillRng2D,
        Floor,
        Log,
        Matvec,
        Max,
        Min,
        Mmt4D,
        Mul,
        NegF,
        PoolingNchwMax,
        PoolingNchwSum,
        PoolingNcwMax,
        PoolingNcwSum,
        PoolingNdhwcMax,
        PoolingNdhwcMin,
        PoolingNdhwcSum,
        PoolingNhwcMax,
        PoolingNhwcMaxUnsigned,
        PoolingNhwcMin,
        PoolingNhwcMinUnsigned,
        PoolingNhwcSum,
        PoolingNwcMax,
        PoolingNwcMaxUnsigned,
        PoolingNwcMin,
        PoolingNwcMinUnsigned,
        PoolingNwcSum,
        PowF,
        QuantizedBatchMatmul,
        QuantizedMatmul,
        Reciprocal,
        Round,
        Rsqrt,
        Select,
        Sqrt,
        Square,
        Sub,
        Tanh,
        Vecmat,
    )
    from brogue.dialects.linalg.packing import Pack, UnPack
    from brogue.dialects.linalg.payload import Index, StructuredOp, Yield
    from brogue.dialects.linalg.primitives import Broadcast, Map, Reduce, Transpose
else:

    def __getattr__(name):
        if name in _HELPERS:
            return getattr(import_module(f"{__name__}.{_HELPERS[name]}"), name)
        for mnemonic in ROWS if name in __all__ else ():
            if class_name(mnemonic) == name:
                return globals().setdefault(name, DIALECT.op(f"linalg.{mnemonic}"))
        return _ops.find(name)

    __dir__ = _ops.names

__all__ = [
    "DIALECT",
    "PARALLEL",
    "REDUCTION",
    "Abs",
    "Add",
    "BatchMatmul",
    "BatchMatvec",
    "BatchMmt4D",
    "BatchReduceMatmul",
    "BatchVecmat",
    "BinaryFnAttr",
    "Broadcast",
    "Ceil",
    "Contract",
    "Contraction",
    "Conv1D",
    "Conv1DNcwFcw",
    "Conv1DNwcWcf",
    "Conv2D",
    "Conv2DNchwFchw",
    "Conv2DNchwFchwQ",
    "Conv2DNgchwFgchw",
    "Conv2DNgchwGfchw",
    "Conv2DNgchwGfchwQ",
    "Conv2DNhwcFhwc",
    "Conv2DNhwcFhwcQ",
    "Conv2DNhwcHwcf",
    "Conv2DNhwcHwcfQ",
    "Conv2DNhwgcGfhwc",
    "Conv2DNhwgcGfhwcQ",
    "Conv3D",
    "Conv3DNcdhwFcdhw",
    "Conv3DNdhwcDhwcf",
    "Conv3DNdhwcDhwcfQ",
    "Copy",
    "DepthwiseConv1DNcwCw",
    "DepthwiseConv1DNwcWc",
    "DepthwiseConv1DNwcWcm",
    "DepthwiseConv2DNchwChw",
    "DepthwiseConv2DNhwcHwc",
    "DepthwiseConv2DNhwcHwcQ",
    "DepthwiseConv2DNhwcHwcm",
    "DepthwiseConv2DNhwcHwcmQ",
    "DepthwiseConv3DNcdhwCdhw",
    "DepthwiseConv3DNdhwcDhwc",
    "DepthwiseConv3DNdhwcDhwcm",
    "Div",
    "DivUnsigned",
    "Dot",
    "Elementwise",
    "ElementwiseKindAttr",
    "Erf",
    "Exp",
    "Fill",
    "FillRng2D",
    "Floor",
    "Formula",
    "Generic",
    "Index",
    "IteratorTypeAttr",
    "Log",
    "Map",
    "Matmul",
    "Matvec",
    "Max",
    "Min",
    "Mmt4D",
    "Mul",
    "Named",
    "NegF",
    "Pack",
    "PoolingNchwMax",
    "PoolingNchwSum",
    "PoolingNcwMax",
    "PoolingNcwSum",
    "PoolingNdhwcMax",
    "PoolingNdhwcMin",
    "PoolingNdhwcSum",
    "PoolingNhwcMax",
    "PoolingNhwcMaxUnsigned",
    "PoolingNhwcMin",
    "PoolingNhwcMinUnsigned",
    "PoolingNhwcSum",
    "PoolingNwcMax",
    "PoolingNwcMaxUnsigned",
    "PoolingNwcMin",
    "PoolingNwcMinUnsigned",
    "PoolingNwcSum",
    "PowF",
    "QuantizedBatchMatmul",
    "QuantizedMatmul",
    "Reciprocal",
    "Reduce",
    "Round",
    "Rsqrt",
    "Select",
    "Softmax",
    "Sqrt",
    "Square",
    "Structured",
    "StructuredOp",
    "Sub",
    "Tanh",
    "TernaryFnAttr",
    "Transpose",
    "TypeFnAttr",
    "UnPack",
    "UnaryFnAttr",
    "Vecmat",
    "Windowed",
    "WinogradFilterTransform",
    "WinogradInputTransform",
    "WinogradOutputTransform",
    "Yield",
    "generalize",
    "size_of",
]
