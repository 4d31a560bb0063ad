"""Readers of other formats.

Each package turns its format into ops of one dialect: `llvm_ir` into `llvm`, `paddle` into `pd`, and `gcc` into
`Plugin`. From there on they are ordinary IR, which passes change and `targets` runs. Each is imported on first use.
"""

from importlib import import_module
from importlib.util import find_spec

from brogue.support.hints import TYPE_CHECKING

if not TYPE_CHECKING:

    def __getattr__(name):
        """So that `brogue.frontends.paddle` needs only `import brogue`."""
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
