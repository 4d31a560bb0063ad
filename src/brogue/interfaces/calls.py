"""Calls, and the functions that they call."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from brogue.analysis.verifier import current_context
from brogue.interfaces.symbols import SYMBOL, Symbol
from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Operation, Region, Value
from brogue.ir.spec import Trait
from brogue.ir.term import Type


class CallLike(Operation):
    """An op that calls a function. By default, the one that its `callee` property names, with all operands."""

    def call_target(self) -> SymbolRefAttr | Value[Any]:
        callee = self.get_attribute("callee")
        return callee if isinstance(callee, SymbolRefAttr) else self.operands[0]

    def call_arguments(self) -> Sequence[Value[Any]]:
        return self.operands if isinstance(self.call_target(), SymbolRefAttr) else self.operands[1:]


def _verify_signature_attributes(op: FunctionLike, key: str, count: int, noun: str) -> None:
    dictionaries = op.get_attribute(key)
    if not isinstance(dictionaries, ArrayAttr):
        return
    if len(dictionaries) != count:
        message = f"expects {noun} attribute array to have the same number of elements as the number of function"
        raise op.error(f"{message} {noun}s, got {len(dictionaries)}, but expected {count}")
    for index, dictionary in enumerate(dictionaries.elements):
        if not isinstance(dictionary, DictionaryAttr):
            message = f"expects {noun} attribute dictionary to be a DictionaryAttr"
            raise op.error(f"{message}, but got `{dictionary}`")
        for name, value in dictionary.entries.items():
            if "." not in name:
                raise op.error(f"{noun}s may only have dialect attributes")
            dialect = current_context().dialect(name.partition(".")[0])
            if dialect is not None and dialect.verify_signature_attribute is not None:
                dialect.verify_signature_attribute(op, name, value, index, noun == "result")


def _verify_function(op: FunctionLike) -> None:
    inputs = op.input_types
    _verify_signature_attributes(op, "arg_attrs", len(inputs), "argument")
    _verify_signature_attributes(op, "res_attrs", len(op.output_types), "result")
    if len(op.regions) != 1:
        raise op.error("expects one region")
    if op.is_external:
        return
    arguments = op.regions[0].entry.argument_types
    if len(arguments) != len(inputs):
        raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
    for index, (found, wanted) in enumerate(zip(arguments, inputs, strict=True)):
        if found is not wanted:
            message = f"type of entry block argument #{index}('{found}') must match the type of the corresponding"
            raise op.error(f"{message} argument in function signature('{wanted}')")


FUNCTION = Trait("FunctionOpInterface", verify=_verify_function, implies=(SYMBOL,))


class FunctionLike(Symbol):
    """A symbol with one region and the properties `function_type`, and perhaps `arg_attrs` and `res_attrs`."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (FUNCTION,)

    def _signature(self) -> Any:
        held = self.get_attribute("function_type")
        if not isinstance(held, TypeAttr) or not hasattr(held.value, "inputs"):
            raise self.error("requires a function type in its 'function_type' attribute")
        return held.value

    @property
    def input_types(self) -> Sequence[Type]:
        return tuple(self._signature().inputs)

    @property
    def output_types(self) -> Sequence[Type]:
        return tuple(self._signature().results)

    @property
    def function_body(self) -> Region:
        return self.regions[0]

    @property
    def is_external(self) -> bool:
        return self.function_body.is_empty

    @property
    def is_declaration(self) -> bool:
        return self.is_external

    def input_attributes(self, index: int) -> DictionaryAttr:
        return _dictionary_at(self, "arg_attrs", index)

    def output_attributes(self, index: int) -> DictionaryAttr:
        return _dictionary_at(self, "res_attrs", index)


def _dictionary_at(op: Operation, key: str, index: int) -> DictionaryAttr:
    dictionaries = op.get_attribute(key)
    found = dictionaries.elements[index] if isinstance(dictionaries, ArrayAttr) else None
    return found if isinstance(found, DictionaryAttr) else EMPTY_DICTIONARY
