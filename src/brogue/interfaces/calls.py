"""Calls, and the functions that they call."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.interfaces.function_checks import (
    body_of,
    dictionary_at,
    has_no_body,
    input_types_of,
    is_only_declared,
    output_types_of,
    verify_function,
)
from brogue.interfaces.interface import Interface
from brogue.interfaces.symbols import SYMBOL, Symbol
from brogue.ir.attributes import DictionaryAttr, SymbolRefAttr
from brogue.ir.core import Region, Value
from brogue.ir.spec import Trait
from brogue.ir.term import Type
from brogue.support.hints import TYPE_CHECKING, ClassVar


class CallLike(Interface):
    """An op that calls a function. By default, the one that its `callee` property names, with all operands."""

    def call_target(self) -> SymbolRefAttr | Value:
        callee = self.get_attribute("callee")
        return callee if isinstance(callee, SymbolRefAttr) else self.operands[0]

    def call_arguments(self) -> Sequence[Value]:
        return self.operands if isinstance(self.call_target(), SymbolRefAttr) else self.operands[1:]


FUNCTION = Trait("FunctionOpInterface", verify=verify_function, implies=(SYMBOL,))


class FunctionLike(Symbol):
    """A symbol with one region and the properties `function_type`, and perhaps `arg_attrs` and `res_attrs`."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (FUNCTION,)

    if TYPE_CHECKING:

        @property
        def input_types(self) -> Sequence[Type]: ...
        @property
        def output_types(self) -> Sequence[Type]: ...
        @property
        def function_body(self) -> Region: ...
        @property
        def is_external(self) -> bool: ...
        @property
        def is_declaration(self) -> bool: ...

    else:  # compiled getters, since these are read several times for each function
        input_types = property(input_types_of)
        output_types = property(output_types_of)
        function_body = property(body_of)
        is_external = property(has_no_body)
        is_declaration = property(is_only_declared)

    def region_argument_types(self, index: int) -> Sequence[Type]:
        return self.input_types

    def input_attributes(self, index: int) -> DictionaryAttr:
        return dictionary_at(self, "arg_attrs", index)

    def output_attributes(self, index: int) -> DictionaryAttr:
        return dictionary_at(self, "res_attrs", index)
