"""`--gpu-map-parallel-loops`: says which processors should run each `scf.parallel`.

An outermost loop goes to the blocks of the grid, and a loop directly inside it to the threads of a block. Each level
has three axes; further dimensions and deeper loops run in sequence.
"""

from __future__ import annotations

from typing import Literal

from brogue.dialects import scf
from brogue.dialects.gpu.attributes import AXES, LoopDimMappingAttr
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import ArrayAttr
from brogue.ir.core import Operation, inner_ops
from brogue.passes import define_pass

_LEVELS = ("block", "thread")


@define_pass("gpu-map-parallel-loops", anchor="func.func", title="GpuMapParallelLoopsPass")
def map_parallel_loops(
    op: Operation, *, mapping_policy: Literal["outermost-first", "innermost-first"] = "outermost-first"
) -> None:
    """Give each scf.parallel a `mapping` to blocks and threads. The policy says which dimension gets the axis x."""
    pending = inner_ops(op)
    while pending:
        found = pending.pop()
        if isinstance(found, scf.Parallel):
            _map_nest(found, 0, mapping_policy == "innermost-first")
        else:
            pending += inner_ops(found)


def _map_nest(loop: scf.Parallel, level: int, is_reversed: bool) -> None:
    if loop.get_attribute("mapping") is not None:
        return
    rank = len(loop.steps)
    processors = [f"{_LEVELS[level]}_{axis}" for axis in AXES[:rank]] if level < len(_LEVELS) else []
    if is_reversed:
        processors.reverse()
    processors += ["sequential"] * (rank - len(processors))
    same = AffineMap.identity(1)
    loop.set_attribute("mapping", ArrayAttr([LoopDimMappingAttr(each, same, same) for each in processors]))
    for inner in loop.body:
        if isinstance(inner, scf.Parallel):
            _map_nest(inner, level + 1, is_reversed)
