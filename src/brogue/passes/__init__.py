"""The pass manager, and the passes that name no dialect."""

from brogue.passes.registry import Pass, define_pass

__all__ = ["Pass", "define_pass"]
