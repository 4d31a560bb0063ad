"""What the .td files leave to Python: each op's result shape, and the checks that go with working it out."""

from brogue.dialects.pd.hooks import arithmetic, layers, movement
from brogue.dialects.pd.hooks.base import hooks

__all__ = ["arithmetic", "hooks", "layers", "movement"]
