"""Decorations as attributes: `NoContraction` is `no_contraction`, and the grammar says what it holds.

An id is a symbol. Several operands are an array within the array that holds each repeat of the decoration.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Final

from brogue.dialects.spirv import CacheControlLoadINTELAttr, CacheControlStoreINTELAttr, LinkageAttributesAttr, enums
from brogue.dialects.spirv.grammar import enumerants
from brogue.ir.attributes import UNIT, ArrayAttr, IntegerAttr, StringAttr, SymbolRefAttr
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
_REPEATABLE: Final = frozenset({"FuncParamAttr", "UserSemantic"})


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


@cache
def _kinds(number: int) -> list[str]:
    return [operand.kind + operand.quantifier for operand in enumerants("Decoration").by_number[number].operands]


@cache
def instruction_for(number: int, is_of_member: bool, has_strings: bool) -> str:
    kinds = _kinds(number)
    if any(kind.startswith("Id") for kind in kinds):
        return "OpMemberDecorateIdEXT" if is_of_member else "OpDecorateId"
    suffix = "String" if has_strings and set(kinds) == {"LiteralString"} else ""
    return f"OpMemberDecorate{suffix}" if is_of_member else f"OpDecorate{suffix}"


def _has_several(kinds: list[str]) -> bool:
    return len(kinds) > 1 or kinds[0].endswith("*")


def encode(keyword: str, value: Attribute | None, id_of: Callable[[Attribute], int]) -> list[list[int]]:
    """The operands, after the target, of each OpDecorate that an attribute stands for."""
    if keyword in _CACHE_CONTROLS and not (isinstance(value, ArrayAttr) and value.elements):
        raise Error(f"expecting non-empty array attribute of {keyword} for {keyword}")
    values = value.elements if isinstance(value, ArrayAttr) else [value]
    return [[NUMBERS[keyword], *_operands(keyword, each, id_of)] for each in values]


def _operands(keyword: str, value: Attribute | None, id_of: Callable[[Attribute], int]) -> list[int]:
    kinds = _kinds(NUMBERS[keyword])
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
    elif value is not None and not _has_several(kinds):
        if single := operand_words(kinds[0], value, id_of):
            return single
    elif isinstance(value, ArrayAttr):
        each_kind = enumerants("Decoration").by_number[NUMBERS[keyword]].kinds_for(len(value))
        words = [operand_words(kind, part, id_of) for kind, part in zip(each_kind, value.elements, strict=True)]
        if all(words):
            return [word for each in words for word in each]
    wanted = " and ".join(kinds) or "no value"
    raise Error(f"the decoration {keyword} takes {wanted}, not {'none' if value is None else value}")


def operand_words(kind: str, value: Attribute, id_of: Callable[[Attribute], int]) -> list[int]:
    """Of a decoration's or a type's operand. Empty if the value is not of that kind."""
    if kind.startswith("Id"):
        return [id_of(value)]
    if kind == "LiteralString":
        return string_words(value.value) if isinstance(value, StringAttr) else []
    if isinstance(value, IntegerAttr):
        return [value.value & WORD_MASK]
    if isinstance(value, enums.SpirvEnumAttr) and kind == value.KIND:
        return [value.number]
    if isinstance(value, StringAttr) and kind in enums.BY_KIND:
        return [enums.BY_KIND[kind].enum.from_python(value.value)]
    return []


def split_operands(kinds: Sequence[str], words: Sequence[int]) -> list[tuple[str, Any]]:
    """Each operand's kind, with its word or its string. A kind may end in `?` or `*`."""
    found: list[tuple[str, Any]] = []
    for kind in kinds:
        if not words and not kind.endswith(("?", "*")):
            raise Error("an operand is missing")
        if kind == "LiteralString":
            text, words = take_string(words)
            found.append((kind, text))
        else:
            count = len(words) if kind.endswith("*") else 1
            found += [(kind.rstrip("?*"), word) for word in words[:count]]
            words = words[count:]
    if words:
        raise Error(f"the last {len(words)} of the operands are too many")
    return found


def decode(words: Sequence[int], found: dict[str, Attribute], symbol: Callable[[int], SymbolRefAttr]) -> None:
    """Add a decoration, from its number and operands, to those `found` so far, which are by keyword."""
    keyword = keyword_of(enums.DecorationAttr, words[0])
    add(keyword, _value(keyword, words[1:], symbol), found)


def add(keyword: str, value: Attribute, found: dict[str, Attribute]) -> None:
    earlier = found.get(keyword)
    if earlier is None or earlier is value:
        found[keyword] = value
    else:
        both = [each.elements if isinstance(each, ArrayAttr) else [each] for each in (earlier, value)]
        found[keyword] = ArrayAttr([*both[0], *both[1]])


def _value(keyword: str, words: Sequence[int], symbol: Callable[[int], SymbolRefAttr]) -> Attribute:
    kinds = _kinds(NUMBERS[keyword])
    if not kinds and not words:
        return UNIT
    operands = split_operands(kinds, words)
    if keyword in _CACHE_CONTROLS:
        cls, control = _CACHE_CONTROLS[keyword]
        return ArrayAttr([cls(words[0], keyword_of(control, words[1]))])
    if keyword == "BuiltIn":
        return StringAttr(keyword_of(enums.BuiltInAttr, words[0]))
    parts = [symbol(each) if kind.startswith("Id") else literal_from(kind, each) for kind, each in operands]
    if keyword == "LinkageAttributes":
        return LinkageAttributesAttr(StringAttr(operands[0][1]), parts[1])
    if _has_several(kinds):
        return ArrayAttr([ArrayAttr(parts)])
    return ArrayAttr(parts) if keyword in _REPEATABLE else parts[0]


def literal_from(kind: str, operand: int | str) -> Attribute:
    if isinstance(operand, str):
        return StringAttr(operand)
    return enum_from(enums.BY_KIND[kind], operand) if kind in enums.BY_KIND else IntegerAttr(operand, I32)


def as_attributes(found: dict[str, Attribute]) -> dict[str, Attribute]:
    return {attribute_name(keyword): value for keyword, value in found.items()}
