"""The pass manager, and the passes that name no dialect."""

from brogue.passes.manager import Pipeline, run_passes
from brogue.passes.registry import Pass, define_pass

__all__ = ["Pass", "Pipeline", "define_pass", "run_passes"]
