"""Lowers a Paddle model to scf, vector and memref. `docs/guides/paddle.md` says how the code is laid out.

The model's shapes are fixed first, so that every size is a number. `lowering` then gives each op in turn to its rule in
`rules`. A rule makes no IR: it tells the `planner` of a view, a formula or a kernel. A tensor with one user waits for
that user, so elementwise ops join the kernel before them, and are never stored. `memory` places the buffers that
remain, and two share bytes only if they are never live together. Last, `program` has each kernel write its loops.
"""

from __future__ import annotations

from collections.abc import Sequence

from brogue.ir.core import Operation
from brogue.passes.registry import define_pass
from brogue.support.extras import import_extra

import_extra("numpy", "paddle", "lowering a model needs")

from brogue.conversions.pd_to_vector.kernels.base import Machine  # noqa: E402
from brogue.conversions.pd_to_vector.standalone import replace_model  # noqa: E402


@define_pass("convert-pd-to-vector", anchor="builtin.module")
def convert_pd_to_vector(op: Operation, *, sizes: Sequence[int] = (), lanes: int = 8, registers: int = 16) -> None:
    """Lower the model '@main' to loops over vectors; `sizes` gives the dynamic sizes of its inputs, in order"""
    if lanes < 1 or registers < 4:
        raise op.error("cannot be lowered for fewer than 1 lane or 4 registers", named=False)
    replace_model(op, sizes, Machine(lanes, registers))
