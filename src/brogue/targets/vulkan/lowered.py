"""Keeps the shaders of the modules that were launched last, so that each is lowered once.

A module is known by all that it holds, and not by its identity, so one that was edited is another module.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Final

from brogue.ir.attributes import ArrayAttr
from brogue.ir.core import Operation
from brogue.ir.elements import DenseResourceElementsAttr
from brogue.support.diagnostics import Error
from brogue.targets.vulkan.shader import Shader

_KEPT_SHADERS: Final = 64


def _blobs(attributes: Iterable[object]) -> Iterator[bytes]:
    """Attributes are interned and never change, but the blob of a resource may."""
    for attribute in attributes:
        if isinstance(attribute, DenseResourceElementsAttr):
            yield bytes(attribute.resource.data or b"")
        elif isinstance(attribute, ArrayAttr):
            yield from _blobs(attribute)


def _contents(module: Operation) -> tuple[object, ...]:
    """Values and blocks count in the order of their first mention. Locations are there for the sake of errors."""
    numbers: dict[object, int] = {}

    def numbered(parts: Iterable[object]) -> tuple[int, ...]:
        return tuple([numbers.setdefault(part, len(numbers)) for part in parts])

    found: list[object] = []
    for op in module.walk():
        properties, attributes = op.properties, op.attributes
        found += op.spec, op.location, tuple(properties.items()), tuple(attributes.items()), op.result_types
        found += numbered(op.operands), numbered([op.parent_block, *op.results, *op.successors])
        found += _blobs([*properties.values(), *attributes.values()])
        for region in op.regions:
            found.append(tuple((numbered([block, *block.arguments]), block.argument_types) for block in region))
    return tuple(found)


@dataclass(unsafe_hash=True)
class _Request:
    contents: object
    entry: str | None
    limits_loops: bool
    source: Operation | bytes = field(compare=False)


@lru_cache(_KEPT_SHADERS)
def _lowered(request: _Request) -> Shader:
    source, request.source = request.source, b""  # the cache keeps the request, but must not keep the caller's module
    return Shader(source, request.entry, request.limits_loops)


def shader_of(source: object, entry: str | None, limits_loops: bool) -> Shader:
    if entry is not None and not isinstance(entry, str):
        raise Error(f"`entry` must be a name, not {type(entry).__name__}")
    if isinstance(source, Operation):
        return _lowered(_Request(_contents(source), entry, limits_loops, source))
    if isinstance(source, (bytes, bytearray, memoryview)):
        return _lowered(_Request(bytes(source), entry, limits_loops, bytes(source)))
    raise Error(f"a shader must be a module or the bytes of a SPIR-V binary, not {type(source).__name__}")
