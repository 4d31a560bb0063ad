"""SPIR-V's binary form.

`serializer` walks a `spirv.module` and fills the `sections` with `words`. `registry` gives each type its id, and
`body_writer` lays out each op as `plans` says. `deserializer` goes the other way: `body_reader` makes plain blocks, and
`structurizer` moves them into the regions of selections and loops.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brogue.targets.spirv.deserializer import deserialize
    from brogue.targets.spirv.registry import TypeId, TypeRegistry
    from brogue.targets.spirv.serializer import serialize
else:
    _MODULES = {
        "TypeId": "registry",
        "TypeRegistry": "registry",
        "deserialize": "deserializer",
        "serialize": "serializer",
    }

    def __getattr__(name):
        """A translation goes one way, and imports only that half."""
        if name not in _MODULES:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = ["TypeId", "TypeRegistry", "deserialize", "serialize"]
