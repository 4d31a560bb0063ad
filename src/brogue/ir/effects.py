"""What an op does to memory, and whether it may run where it did not."""

from __future__ import annotations

from typing import Final, final

from brogue.ir.core import Operation, Value
from brogue.ir.fields import operands_in, results_in
from brogue.ir.spec import Trait

READ: Final = "read"
WRITE: Final = "write"
ALLOCATE: Final = "allocate"
FREE: Final = "free"


def memory_effects(*kinds: str) -> Trait:
    """The op has these effects, on unknown memory, and those listed on its fields; it has no others."""
    return Trait("MemoryEffects", parameters=kinds)


NO_MEMORY_EFFECT: Final = memory_effects()
RECURSIVE_MEMORY_EFFECTS: Final = Trait("HasRecursiveMemoryEffects")
ALWAYS_SPECULATABLE: Final = Trait("AlwaysSpeculatable")
RECURSIVELY_SPECULATABLE: Final = Trait("RecursivelySpeculatable")
# The kinds that the op's `effects` hook lists depend on its properties alone, so passes may remember them.
EFFECTS_FOLLOW_PROPERTIES: Final = Trait("EffectsFollowProperties")
PURE: Final = Trait("Pure", implies=(ALWAYS_SPECULATABLE, NO_MEMORY_EFFECT))


@final
class Effect:
    """`kind` is READ, WRITE, ALLOCATE or FREE; `value` is the memory affected, if that is known."""

    def __init__(self, kind: str, value: Value | None = None) -> None:
        self.kind = kind
        self.value = value


def own_effects(op: Operation) -> list[Effect] | None:
    """From the op's `effects` hook, or its traits and fields, leaving its regions aside. None if it does not say."""
    spec = op._spec
    hook = spec.hook("effects")
    if hook is not None:
        return list(hook(op))
    stated = "MemoryEffects" in spec.trait_by_name
    effects = [Effect(kind) for trait in spec.traits if trait.name == "MemoryEffects" for kind in trait.parameters]
    for field in spec.operands + spec.results:
        if field.effects:
            stated = True
            values = operands_in(op, field) if field in spec.operands else results_in(op, field)
            effects += [Effect(kind, value) for value in values for kind in field.effects]
    return effects if stated else None
