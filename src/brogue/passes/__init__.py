"""The pass manager, and the passes that name no dialect.

`define_pass` makes a function a pass, and `registry` keeps it for the context or the program that owns it; `built_in`
finds brogue's own. `manager` reads a pipeline, has `options` read each pass's options, and runs the passes in order,
with the `instruments` around each and the verifier after it. The other modules are passes, or their parts.
"""

from brogue.passes.manager import Pipeline, run_passes
from brogue.passes.registry import Pass, define_pass

__all__ = ["Pass", "Pipeline", "define_pass", "run_passes"]
