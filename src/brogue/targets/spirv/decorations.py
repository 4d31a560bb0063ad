"""Decorations as attributes: `NoContraction` is `no_contraction`, and the grammar says what it holds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.dialects.spirv import CacheControlLoadINTELAttr, CacheControlStoreINTELAttr, LinkageAttributesAttr, enums
from brogue.dialects.spirv.grammar import enumerants
from brogue.ir.attributes import UNIT, ArrayAttr, IntegerAttr, StringAttr
from brogue.ir.term import Attribute
from brogue.ir.types import I32
from brogue.support.diagnostics import Error
from brogue.targets.spirv.words import WORD_MASK, string_words, take_string

ARGUMENT_PREFIX: Final = "spv."
"""Comes before the name of an argument's decoration, for those that `spirv.decoration` cannot hold."""

NUMBERS: Final[dict[str, int]] = enums.DecorationAttr.enum.cases

# Each has a level of cache, and then a field that is named as the decoration is.
_CACHE_CONTROLS: Final[dict[str, tuple[Any, Any]]] = {
    "CacheControlLoadINTEL": (CacheControlLoadINTELAttr, enums.LoadCacheControlAttr),
    "CacheControlStoreINTEL": (CacheControlStoreINTELAttr, enums.StoreCacheControlAttr),
}
_REPEATABLE: Final = frozenset({*_CACHE_CONTROLS, "FuncParamAttr", "UserSemantic"})


attribute_name: Final = enums.attribute_name


def keyword_of(cls: Any, number: int) -> str:
    """The case `number` of an attribute's enum."""
    if not cls.enum.is_valid(number):
        raise Error(f"{number} is not a known {cls.__name__.removesuffix('Attr')}")
    return str(cls.enum.to_text(number))


def enum_from(cls: Any, number: int) -> Attribute:
    keyword_of(cls, number)
    attribute: Attribute = cls(number)
    return attribute


def _kinds(keyword: str) -> list[str]:
    return [operand.kind for operand in enumerants("Decoration").by_number[NUMBERS[keyword]].operands]


def encode(keyword: str, value: Attribute | None) -> list[list[int]]:
    """The operands, after the target, of each OpDecorate that an attribute stands for."""
    if keyword in _CACHE_CONTROLS and not (isinstance(value, ArrayAttr) and value.elements):
        raise Error(f"expecting non-empty array attribute of {keyword} for {keyword}")
    values = value.elements if isinstance(value, ArrayAttr) and keyword in _REPEATABLE else [value]
    return [[NUMBERS[keyword], *_operands(keyword, each)] for each in values]


def _operands(keyword: str, value: object) -> list[int]:
    kinds = _kinds(keyword)
    if keyword in _CACHE_CONTROLS:
        cls, control = _CACHE_CONTROLS[keyword]
        if isinstance(value, cls):
            return [value.cache_level, control.enum.cases[getattr(value, control.mnemonic)]]
    elif keyword == "LinkageAttributes":
        if isinstance(value, LinkageAttributesAttr):
            return [*string_words(value.linkage_name.value), value.linkage_type.number]
    elif not kinds:
        if value is None or value is UNIT or isinstance(value, enums.DecorationAttr):
            return []
    elif len(kinds) == 1 and not kinds[0].startswith("Id"):
        if kinds[0] == "LiteralString":
            if isinstance(value, StringAttr):
                return string_words(value.value)
        elif isinstance(value, IntegerAttr):
            return [value.value & WORD_MASK]
        elif isinstance(value, enums.SpirvEnumAttr) and kinds[0] == value.KIND:
            return [value.number]
        elif isinstance(value, StringAttr) and kinds[0] in enums.BY_KIND:
            return [enums.BY_KIND[kinds[0]].enum.from_python(value.value)]
    else:
        raise Error(f"unhandled decoration {keyword}")
    wanted = " and ".join(kinds) or "no value"
    raise Error(f"the decoration {keyword} takes {wanted}, not {'none' if value is None else value}")


def decode(words: Sequence[int], found: dict[str, Attribute]) -> None:
    """Add a decoration, from its number and operands, to those `found` so far, which are by keyword."""
    keyword = keyword_of(enums.DecorationAttr, words[0])
    value = _value(keyword, words[1:])
    if keyword in _REPEATABLE:
        earlier = found.get(keyword)
        value = ArrayAttr([*(earlier.elements if isinstance(earlier, ArrayAttr) else ()), value])
    found[keyword] = value


def _value(keyword: str, words: Sequence[int]) -> Attribute:
    kinds = _kinds(keyword)
    text = ""
    if kinds[:1] == ["LiteralString"]:
        text, words = take_string(words)
    if len(words) != len(kinds) - kinds.count("LiteralString"):
        raise Error(f"the decoration {keyword} has the wrong number of operands")
    if keyword in _CACHE_CONTROLS:
        cls, control = _CACHE_CONTROLS[keyword]
        attribute: Attribute = cls(words[0], keyword_of(control, words[1]))
        return attribute
    if keyword == "LinkageAttributes":
        return LinkageAttributesAttr(StringAttr(text), enum_from(enums.LinkageTypeAttr, words[0]))
    if not kinds:
        return UNIT
    if len(kinds) > 1 or kinds[0].startswith("Id"):
        raise Error(f"brogue lacks the decoration {keyword}")
    if kinds[0] == "LiteralString":
        return StringAttr(text)
    if keyword == "BuiltIn":
        return StringAttr(keyword_of(enums.BuiltInAttr, words[0]))
    return enum_from(enums.BY_KIND[kinds[0]], words[0]) if kinds[0] in enums.BY_KIND else IntegerAttr(words[0], I32)


def as_attributes(found: dict[str, Attribute]) -> dict[str, Attribute]:
    return {attribute_name(keyword): value for keyword, value in found.items()}
