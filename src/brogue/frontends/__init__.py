"""Readers of other formats."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if not TYPE_CHECKING:

    def __getattr__(name):
        """So that `brogue.frontends.paddle` needs only `import brogue`."""
        if name.isidentifier() and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
