"""What the .td files leave to Python: each op's result shape, and the checks that go with working it out.

Each topic's module adds a class for each of its ops to `base.hooks`, which the dialect mixes into the op when it loads
the .td files. Most extend `base.Shaped` and give only `_shape`. The builder infers a result's type from that, and the
verifier compares the two.
"""

from brogue.dialects.pd.hooks import arithmetic, layers, movement
from brogue.dialects.pd.hooks.base import hooks

__all__ = ["arithmetic", "hooks", "layers", "movement"]
