"""Decorations, which the spirv dialect holds as attributes."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.dialects import spirv
from brogue.dialects.spirv import enums, grammar
from brogue.ir.attributes import UNIT, ArrayAttr, IntegerAttr, StringAttr
from brogue.ir.core import Operation
from brogue.ir.term import Attribute
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.support.interning import memoized

Decoration = tuple[str | int, ...]
"""A name, then the operands."""


def decorations(listed: Sequence[Decoration], prefix: str = "") -> dict[str, Attribute]:
    """The attributes that carry these decorations."""
    return dict(_attributes(tuple(listed), prefix))


@memoized
def _attributes(listed: tuple[Decoration, ...], prefix: str) -> dict[str, Attribute]:
    found: dict[str, Attribute] = {}
    for keyword, *words in dict.fromkeys(listed):
        if len(words) != len(grammar.enumerants("Decoration").by_number[enums.DecorationAttr(keyword).number].operands):
            raise Error(f"the decoration {keyword} has the wrong number of operands")
        name = prefix + enums.attribute_name(str(keyword))
        parts = [StringAttr(each) if isinstance(each, str) else IntegerAttr(each, I32) for each in words]
        value: Attribute = parts[0] if parts else UNIT
        if len(parts) > 1:
            value = _cache_control(str(keyword), words) if "CacheControl" in str(keyword) else ArrayAttr(parts)
        if len(parts) > 1 or keyword in ("FuncParamAttr", "UserSemantic"):
            value = ArrayAttr([*getattr(found.get(name), "elements", ()), value])
        found[name] = value
    return found


def _cache_control(keyword: str, words: Sequence[str | int]) -> Attribute:
    level, control = words
    if not isinstance(level, int):
        raise Error(f"the decoration {keyword} takes numbers")
    if keyword == "CacheControlLoadINTEL":
        return spirv.CacheControlLoadINTELAttr(level, enums.LoadCacheControlAttr(control).value)
    return spirv.CacheControlStoreINTELAttr(level, enums.StoreCacheControlAttr(control).value)


def decorate(op: Operation | None, *listed: Decoration) -> None:
    if op is not None and listed:
        for name, value in decorations(listed).items():
            if name not in op.spec.property_index:
                op.set_attribute(name, value)


def linkage(name: str, kind: str) -> spirv.LinkageAttributesAttr:
    return spirv.LinkageAttributesAttr(StringAttr(name), spirv.LinkageTypeAttr(kind))
