"""SPIR-V's binary form."""

from brogue.targets.spirv.deserializer import deserialize
from brogue.targets.spirv.registry import TypeId, TypeRegistry
from brogue.targets.spirv.serializer import serialize

__all__ = ["TypeId", "TypeRegistry", "deserialize", "serialize"]
