"""The module, and the cast that stands in for a conversion still to be made."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    AFFINE_SCOPE,
    GRAPH_REGIONS,
    ISOLATED_FROM_ABOVE,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    STRING_ATTR,
    SYMBOL_NAME_ATTR,
    SYMBOL_TABLE,
    Op,
    VariadicOperand,
    operand,
    prop,
    region,
    result,
    sized_region,
)
from brogue.interfaces.symbols import Symbol
from brogue.ir.core import Region, Value
from brogue.ir.term import Type
from brogue.support.hints import ClassVar


class Module(
    Op,
    Symbol,
    name="builtin.module",
    traits=(
        AFFINE_SCOPE,
        ISOLATED_FROM_ABOVE,
        NO_REGION_ARGUMENTS,
        SYMBOL_TABLE,
        NO_TERMINATOR,
        SINGLE_BLOCK,
        GRAPH_REGIONS,
    ),
    syntax="($sym_name^)? attr-dict-with-keyword $bodyRegion",
    default_dialect="builtin",
):
    """A container of ops, and a table of their symbols."""

    is_optional_symbol: ClassVar[bool] = True

    sym_name: str | None = prop(SYMBOL_NAME_ATTR, default=None)
    sym_visibility: str | None = prop(STRING_ATTR, default=None)
    body: Region = region(sized_region(1), name="bodyRegion")

    def verify(self) -> None:
        for name in self.attributes:
            if "." not in name:
                raise self.error(f"can only contain attributes with dialect-prefixed names, found: '{name}'")


class UnrealizedConversionCast(
    Op,
    name="builtin.unrealized_conversion_cast",
    traits=(PURE,),
    syntax="($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
):
    """A conversion between types that a later pass is to resolve."""

    inputs: VariadicOperand[Type] = operand(variadic=True)
    outputs: Sequence[Value[Type]] = result(variadic=True)

    def verify_signature(self) -> None:
        if not self.outputs:
            raise self.error("expected at least one result for cast operation")
