"""Ops whose meaning lies outside the dialect."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import (
    BOOL_ATTR,
    DICTIONARY_ATTR,
    FLAT_SYMBOL_REF_ATTR,
    I32_ATTR,
    READ,
    STRING_ATTR,
    WRITE,
    Effect,
    Op,
    OpParser,
    OpPrinter,
    VariadicOperand,
    any_of,
    array_attr,
    enum_attr,
    operand,
    prop,
    region,
    result,
    tensor_of,
)
from brogue.dialects.stablehlo.attributes import (
    OutputOperandAlias,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_VALUE,
    LAYOUTS,
)
from brogue.dialects.stablehlo.enums import (
    API_VERSION,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Attribute, Type

_ALIASES = array_attr(OutputOperandAlias, "Aliasing attribute for outputs and operands of CustomCall")
_SYMBOLS = array_attr(FLAT_SYMBOL_REF_ATTR, "flat symbol ref array attribute")
_PASSED = ANY_VALUE | tensor_of()


class CustomCall(
    Directives, name="stablehlo.custom_call", syntax=f"custom<Target>($call_target_name) `(` $inputs `)` {SIGNATURE}"
):
    """Calls a function that the runtime knows by name."""

    inputs: VariadicOperand[Type] = operand(_PASSED, variadic=True)
    call_target_name: str = prop(STRING_ATTR)
    has_side_effect: bool = prop(BOOL_ATTR, optional=True, default=False)
    backend_config: Attribute | None = prop(any_of(STRING_ATTR, DICTIONARY_ATTR), default=None)
    api_version: str = prop(enum_attr(API_VERSION, 32), optional=True, default="API_VERSION_ORIGINAL")
    called_computations: Sequence[str] = prop(_SYMBOLS, optional=True, default=())
    operand_layouts: Sequence[Sequence[int]] | None = prop(LAYOUTS, default=None)
    result_layouts: Sequence[Sequence[int]] | None = prop(LAYOUTS, default=None)
    output_operand_aliases: Sequence[OutputOperandAlias] = prop(_ALIASES, optional=True, default=())
    results_: Sequence[Value[Type]] = result(_PASSED, variadic=True)

    @staticmethod
    def parse_target(p: OpParser) -> str:
        return p.parse_symbol_name()

    @staticmethod
    def print_target(p: OpPrinter, op: Operation, name: str) -> None:
        p.symbol_name(name)

    def effects(self) -> list[Effect]:
        return [Effect(READ), Effect(WRITE)] if self.has_side_effect else []


class Composite(Op, name="stablehlo.composite", syntax=f"$name $inputs (` ` `(` $composite_regions^ `)`)? {SIGNATURE}"):
    """A named op that means the same as a call of the function `decomposition`."""

    inputs: VariadicOperand[Type] = operand(ANY_VALUE, variadic=True)
    name_: str = prop(STRING_ATTR)
    decomposition: str = prop(FLAT_SYMBOL_REF_ATTR)
    composite_attributes: DictionaryAttr = prop(DICTIONARY_ATTR, optional=True, default=DictionaryAttr({}))
    version: int = prop(I32_ATTR, optional=True, default=0)
    composite_regions: Sequence[Region] = region(variadic=True)
    results_: Sequence[Value[Type]] = result(ANY_VALUE, variadic=True)
