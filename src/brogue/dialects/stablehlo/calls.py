"""Ops whose meaning lies outside the dialect."""

from __future__ import annotations

import re
from collections.abc import Sequence

from brogue.analysis.symbols import SymbolTables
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
    bracketed,
)
from brogue.dialects.stablehlo.base import (
    check_length,
    require,
)
from brogue.dialects.stablehlo.constraints import (
    ANY_VALUE,
    LAYOUTS,
)
from brogue.dialects.stablehlo.enums import (
    API_VERSION,
)
from brogue.dialects.stablehlo.syntax import SIGNATURE, Directives
from brogue.dialects.stablehlo.types import FutureType
from brogue.interfaces.calls import FunctionLike
from brogue.ir.attributes import DictionaryAttr
from brogue.ir.core import Operation, Region, Value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import TupleType

_ALIASES = array_attr(OutputOperandAlias, "Aliasing attribute for outputs and operands of CustomCall")
_SYMBOLS = array_attr(FLAT_SYMBOL_REF_ATTR, "flat symbol ref array attribute")
_PASSED = any_of(ANY_VALUE, tensor_of(), FutureType)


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

    def verify_signature(self) -> None:
        if self.backend_config is not None:
            is_typed = self.api_version == "API_VERSION_TYPED_FFI"
            message = f"expects backend_config to be a {'dictionary' if is_typed else 'string'} for {self.api_version}"
            require(self, isinstance(self.backend_config, DictionaryAttr) == is_typed, message)
        results = self.result_types
        made = results[0] if len(results) == 1 else TupleType(results)
        if self.operand_layouts is not None or self.result_layouts is not None:
            self._check_layouts("operand_layouts", self.operand_layouts, self.operand_types)
            self._check_layouts(
                "result_layouts", self.result_layouts, made.types if isinstance(made, TupleType) else results
            )
        for alias in self.output_operand_aliases:
            given = self._part(TupleType(self.operand_types), [alias.operand_index, *alias.operand_tuple_indices])
            taken = self._part(made, alias.output_tuple_indices)
            require(self, given is taken, f"cannot let a result '{taken}' alias an operand '{given}'")

    def _check_layouts(self, name: str, layouts: Sequence[Sequence[int]] | None, types: Sequence[Type]) -> None:
        if layouts is None:
            raise self.error("expects layouts for both operands and results, or for neither")
        check_length(self, name, len(layouts), len(types))
        for layout, type in zip(layouts, types, strict=True):
            require(self, not isinstance(type, TupleType), "cannot give a layout to a tuple")
            if getattr(type, "has_rank", True):
                is_order = sorted(layout) == list(range(getattr(type, "rank", 0)))
                require(
                    self,
                    is_order,
                    f"has the layout {bracketed(layout)}, which does not order the dimensions of '{type}'",
                )

    def _part(self, type: Type, path: Sequence[int]) -> Type:
        for index in path:
            if not isinstance(type, TupleType) or not 0 <= index < len(type.types):
                raise self.error(f"has an alias whose index {index} is out of bounds")
            type = type.types[index]
        return type


class Composite(Op, name="stablehlo.composite", syntax=f"$name $inputs (` ` `(` $composite_regions^ `)`)? {SIGNATURE}"):
    """A named op that means the same as a call of the function `decomposition`."""

    inputs: VariadicOperand[Type] = operand(ANY_VALUE, variadic=True)
    name_: str = prop(STRING_ATTR)
    decomposition: str = prop(FLAT_SYMBOL_REF_ATTR)
    composite_attributes: DictionaryAttr = prop(DICTIONARY_ATTR, optional=True, default=DictionaryAttr({}))
    version: int = prop(I32_ATTR, optional=True, default=0)
    composite_regions: Sequence[Region] = region(variadic=True)
    results_: Sequence[Value[Type]] = result(ANY_VALUE, variadic=True)

    def verify_signature(self) -> None:
        is_valid = re.fullmatch(r"[a-zA-Z]\w*(\.[\w$]+)+", self.name_, re.ASCII)
        require(self, is_valid, "expects its name to be that of an op, such as 'my.op'")

    def verify_symbol_uses(self, tables: SymbolTables) -> None:
        function = tables.lookup(self, self.decomposition)
        if not isinstance(function, FunctionLike):
            raise self.error(f"'{self.decomposition}' does not reference a valid function")
        is_same = [*function.input_types] == [*self.operand_types] and [*function.output_types] == [*self.result_types]
        require(self, is_same, f"must have the types of its decomposition @{self.decomposition}")
