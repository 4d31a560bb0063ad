"""The `tensor` dialect: arrays that are values, so that an op gives a new one and changes none.

A tensor comes from an op of `creation`. Those of `elements` and `slices` read or replace a part of it, and those of
`shapes` ask for its shape or give it another. `rules` simplifies them.
"""

from brogue.dialects.arith.constants import make_constant
from brogue.ir.core import Operation
from brogue.ir.dialect import Dialect, LazyOps
from brogue.ir.term import Attribute, Type
from brogue.ir.types import ComplexType
from brogue.support.hints import TYPE_CHECKING


def _make_constant(value: Attribute, type: Type) -> Operation | None:
    if not isinstance(type, ComplexType):
        return make_constant(value, type)
    from brogue.dialects.complex import ops  # rarely needed

    return ops.make_constant(value, type)


DIALECT = Dialect(
    "tensor",
    make_constant=_make_constant,
    rules="brogue.dialects.tensor.rules",
    summary="Making, slicing and reshaping tensors",
)
_ops = LazyOps(DIALECT, globals(), "elements creation shapes slices")

if TYPE_CHECKING:
    from brogue.dialects.tensor.creation import Concat, Empty, FromElements, Generate, Pad, Splat, Yield
    from brogue.dialects.tensor.elements import Extract, Gather, Insert, Scatter
    from brogue.dialects.tensor.shapes import Bitcast, Cast, CollapseShape, Dim, ExpandShape, Rank, Reshape
    from brogue.dialects.tensor.slices import ExtractSlice, InsertSlice, ParallelInsertSlice
else:
    __getattr__, __dir__ = _ops.find, _ops.names

__all__ = [
    "DIALECT",
    "Bitcast",
    "Cast",
    "CollapseShape",
    "Concat",
    "Dim",
    "Empty",
    "ExpandShape",
    "Extract",
    "ExtractSlice",
    "FromElements",
    "Gather",
    "Generate",
    "Insert",
    "InsertSlice",
    "Pad",
    "ParallelInsertSlice",
    "Rank",
    "Reshape",
    "Scatter",
    "Splat",
    "Yield",
]
