"""`--convert-pd-to-linalg`: lowers a Paddle model to structured ops on tensors, with no tuning of its own.

The model's shapes are fixed first, so that every size is a number. `lowering` then gives each op to its rule, in the
module of its topic. The rules build loop nests with `tensors`, and their payloads with `scalars`. Integers become
signless, and arithmetic on `f16` is done in `f32`.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.support.extras import import_extra

import_extra("numpy", "paddle", "lowering a model needs")

from brogue.conversions.pd_to_linalg import (  # noqa: E402
    elementwise,
    indexing,
    interpolation,
    layers,
    movement,
    ordering,
    pooling,
    recurrent,
    reductions,
)
from brogue.conversions.pd_to_linalg.lowering import lower_ops  # noqa: E402
from brogue.dialects.pd.specialize import specialize_functions  # noqa: E402

__all__ = [
    "convert_pd_to_linalg",
    "elementwise",
    "indexing",
    "interpolation",
    "layers",
    "movement",
    "ordering",
    "pooling",
    "recurrent",
    "reductions",
]


@define_pass("convert-pd-to-linalg", anchor="builtin.module")
def convert_pd_to_linalg(op: Operation, *, sizes: Sequence[int] = ()) -> None:
    """Lower a Paddle model to linalg on tensors; `sizes` gives the dynamic sizes of the inputs of '@main', in order"""
    specialize_functions(op, sizes)
    lower_ops(op)
