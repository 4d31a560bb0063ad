"""The passes that `brogue.jit` and `brogue run` apply before LLVM gets a module.

The pass runs `JIT_PIPELINE`. Dialects first lower themselves to the core ones, tensors become buffers, kernels become
SPIR-V, and loops become branches. The core dialects then become `llvm`, and the casts that the steps left between each
other cancel. The IR is verified at the end, not between the steps.
"""

from __future__ import annotations

from typing import Final

from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes import Pipeline, define_pass

JIT_PIPELINE: Final = (
    "lower-dialects,lower-tensors,convert-gpu-to-vulkan,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"
)


@define_pass("jit-pipeline")
def jit_pipeline(op: Operation, context: Context) -> None:
    """Lower to the llvm dialect with the passes that `brogue.jit` and `brogue run` use."""
    Pipeline(JIT_PIPELINE).run(op, context, verify_each=False)
