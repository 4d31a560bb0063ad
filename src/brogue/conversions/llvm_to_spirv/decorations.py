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
        if len(words) > 1:
            raise Error(f"the decoration {keyword} is not supported")
        name = prefix + enums.attribute_name(str(keyword))
        value: Attribute = UNIT
        if words:
            value = StringAttr(words[0]) if isinstance(words[0], str) else IntegerAttr(words[0], I32)
        if keyword in ("FuncParamAttr", "UserSemantic"):
            value = ArrayAttr([*getattr(found.get(name), "elements", ()), value])
        found[name] = value
    return found


def decorate(op: Operation | None, *listed: Decoration) -> None:
    if op is not None and listed:
        for name, value in decorations(listed).items():
            if name not in op.spec.property_index:
                op.set_attribute(name, value)


def linkage(name: str, kind: str) -> spirv.LinkageAttributesAttr:
    return spirv.LinkageAttributesAttr(StringAttr(name), spirv.LinkageTypeAttr(kind))
