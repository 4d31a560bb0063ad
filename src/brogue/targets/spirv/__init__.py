"""SPIR-V's binary form.

`serializer` walks a `spirv.module` and fills the `sections` with `words`. `registry` gives each type its id, and
`body_writer` lays out each op as `plans` says. `deserializer` goes the other way: `body_reader` makes plain blocks, and
`structurizer` moves them into the regions of selections and loops.
"""

from brogue.targets.spirv.deserializer import deserialize
from brogue.targets.spirv.registry import TypeId, TypeRegistry
from brogue.targets.spirv.serializer import serialize

__all__ = ["TypeId", "TypeRegistry", "deserialize", "serialize"]
