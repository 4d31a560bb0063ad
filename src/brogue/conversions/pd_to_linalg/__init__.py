"""`--convert-pd-to-linalg`: lowers a Paddle model to structured ops on tensors, with no tuning of its own.

The model's shapes are fixed first, so that every size is a number. `lowering` then gives each op to its rule, in the
module of its topic. The rules build loop nests with `tensors`, and their payloads with `scalars`. Integers become
signless, and arithmetic on `f16` is done in `f32`. `--convert-pd-to-vector` goes on through the tensor compiler, and
has `standalone` give the result a signature of memrefs.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes import Pipeline, define_pass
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
from brogue.conversions.pd_to_linalg.standalone import pass_booleans_as_bytes, pass_buffers  # noqa: E402
from brogue.dialects.pd.specialize import main_function, specialize_functions  # noqa: E402

__all__ = [
    "convert_pd_to_linalg",
    "convert_pd_to_vector",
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

PASS = "convert-pd-to-linalg"  # for the JIT, which finds it as the dialect's `lowering`


@define_pass("convert-pd-to-linalg", anchor="builtin.module")
def convert_pd_to_linalg(op: Operation, *, sizes: Sequence[int] = ()) -> None:
    """Lower a Paddle model to linalg on tensors; `sizes` gives the dynamic sizes of the inputs of '@main', in order"""
    specialize_functions(op, sizes)
    lower_ops(op)


@define_pass("convert-pd-to-vector", anchor="builtin.module")
def convert_pd_to_vector(
    op: Operation, context: Context, *, sizes: Sequence[int] = (), lanes: int = 8, registers: int = 16
) -> None:
    """Lower the model '@main' to loops over vectors; `sizes` gives the dynamic sizes of its inputs, in order"""
    if lanes < 1 or registers < 4:
        raise op.error("cannot be lowered for fewer than 1 lane or 4 registers", named=False)
    function, usable = main_function(op), min(1 << (lanes.bit_length() - 1), 64)
    pass_booleans_as_bytes(function)
    convert_pd_to_linalg(op, sizes=sizes)
    Pipeline(f"compile-tensors{{lanes={usable} registers={registers} keep=main}}").run(op, context)
    pass_buffers(main_function(op))
    Pipeline("lower-tensors").run(op, context)
