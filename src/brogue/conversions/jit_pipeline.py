"""The passes that `brogue.jit` and `brogue run` apply before LLVM gets a module."""

from __future__ import annotations

from typing import Final

from brogue.ir.context import Context
from brogue.ir.core import Operation
from brogue.passes import Pipeline, define_pass

JIT_PIPELINE: Final = "lower-dialects,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts"


@define_pass("jit-pipeline")
def jit_pipeline(op: Operation, context: Context) -> None:
    """Lower to the llvm dialect with the passes that `brogue.jit` and `brogue run` use."""
    Pipeline(JIT_PIPELINE).run(op, context, verify_each=False)
