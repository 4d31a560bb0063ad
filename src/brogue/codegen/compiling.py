"""`--compile-tensors`: turns linalg on static tensors into calls of kernels.

One walk finds out whether there is anything to do, so that other modules import no more. Calls are then inlined, and
each run of supported ops becomes one program: its tensors are planned as expressions, the stored ones get kernels and
places in an arena, and a call of the program replaces the run. All other ops stay as they are.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import Final

from brogue.codegen.options import Machine
from brogue.ir.context import Context
from brogue.ir.core import Operation, nested_ops
from brogue.ir.types import RankedTensorType
from brogue.passes import define_pass
from brogue.support.extras import import_extra

_MOST_THREADS: Final = 1024


@define_pass("compile-tensors", anchor="builtin.module")
def compile_tensors(
    op: Operation, context: Context, *, lanes: int = 8, registers: int = 16, threads: int = 1, keep: Sequence[str] = ()
) -> bool:
    """Turn linalg on static tensors into calls of fused, tiled and vectorised kernels.

    They are shaped for so many vector `registers` of so many `lanes` of f32. `keep` names private functions that must
    stay even if all their calls are inlined.
    """
    if lanes not in (1, 2, 4, 8, 16, 32, 64) or registers < 4:
        raise op.error(
            "cannot be compiled unless 'lanes' is a power of 2 up to 64, and 'registers' at least 4", named=False
        )
    if not 1 <= threads <= _MOST_THREADS:
        raise op.error(f"cannot be compiled unless 'threads' is from 1 to {_MOST_THREADS}", named=False)
    if not any(isinstance(type, RankedTensorType) for each in nested_ops(op, False) for type in each.result_types):
        return False
    import_extra("numpy", "jit", "compiling tensors needs")
    regions = import_module("brogue.codegen.regions")  # slow to import
    return bool(regions.compile_tensors(op, context, Machine(lanes, registers, threads), keep))
