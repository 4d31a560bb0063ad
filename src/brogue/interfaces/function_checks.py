"""What every symbol and every function-like op must satisfy. It is compiled with the core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.analysis.symbols import symbol_name
from brogue.analysis.verifier import current_context
from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from brogue.ir.core import Operation, Region, _check_op, attribute_of
from brogue.ir.term import Type
from brogue.ir.types import FunctionType
from brogue.support.interning import remember

VISIBILITIES: Final = ("public", "private", "nested")


def verify_symbol(op: Operation) -> None:
    symbol: Any = op
    if op.get_attribute("sym_name") is None and symbol.is_optional_symbol:
        return
    if symbol_name(op) is None:
        raise op.error("requires string attribute 'sym_name'")
    stated = op.get_attribute("sym_visibility")
    if stated is not None:
        if not isinstance(stated, StringAttr):
            raise op.error(f"requires visibility attribute 'sym_visibility' to be a string attribute, but got {stated}")
        if stated.value not in VISIBILITIES:
            raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {stated}')
    if symbol.is_declaration and symbol.visibility == "public":
        raise op.error("symbol declaration cannot have public visibility")
    parent = op.parent_op
    if parent is not None and parent.spec.registered and not parent.spec.is_symbol_table:
        raise op.error("symbol's parent must have the SymbolTable trait")


JUDGE_BY_TYPE: Final[set[object]] = set()
"""The `verify_signature_attribute` hooks that look only at the attribute and at the parameter's type."""

_sound_parameters: Final[dict[tuple[object, ...], bool]] = {}


def signature_of(op: Operation) -> Any:
    """The type of a function, which may be a dialect's own."""
    _check_op(op)
    held = attribute_of(op, "function_type")
    if not isinstance(held, TypeAttr) or not (isinstance(held.value, FunctionType) or hasattr(held.value, "inputs")):
        raise op.error("requires a function type in its 'function_type' attribute")
    return held.value


def input_types_of(op: Operation) -> tuple[Type, ...]:
    """The types of the function's arguments."""
    return tuple(signature_of(op).inputs)


def output_types_of(op: Operation) -> tuple[Type, ...]:
    """The types of the function's results."""
    return tuple(signature_of(op).results)


def body_of(op: Operation) -> Region:
    """The region that holds the function's code."""
    return op.regions[0]


def has_no_body(function: Any) -> bool:
    """Whether the function's region is empty."""
    body: Region = function.function_body
    return body.is_empty


def is_only_declared(function: Any) -> bool:
    """Whether the function is defined outside this IR."""
    return bool(function.is_external)


def dictionary_at(op: Operation, key: str, index: int) -> DictionaryAttr:
    dictionaries = attribute_of(op, key)
    found = dictionaries.elements[index] if isinstance(dictionaries, ArrayAttr) else None
    return found if isinstance(found, DictionaryAttr) else EMPTY_DICTIONARY


def _verify_signature_attributes(op: Operation, key: str, types: Sequence[Type], noun: str) -> None:
    dictionaries = attribute_of(op, key)
    if not isinstance(dictionaries, ArrayAttr):
        return
    count, context = len(types), current_context()
    if len(dictionaries) != count:
        message = f"expects {noun} attribute array to have the same number of elements as the number of function"
        raise op.error(f"{message} {noun}s, got {len(dictionaries)}, but expected {count}")
    for index, dictionary in enumerate(dictionaries.elements):
        if not isinstance(dictionary, DictionaryAttr):
            message = f"expects {noun} attribute dictionary to be a DictionaryAttr"
            raise op.error(f"{message}, but got `{dictionary}`")
        parameter: tuple[object, ...] = (context, dictionary, types[index], noun)
        if dictionary.entries and parameter not in _sound_parameters:
            if _verify_entries(op, dictionary, index, noun):
                remember(_sound_parameters, parameter, True)


def _verify_entries(op: Operation, dictionary: DictionaryAttr, index: int, noun: str) -> bool:
    """Returns whether the verdict holds for any parameter of this type."""
    is_general = True
    for name, value in dictionary.entries.items():
        if "." not in name:
            raise op.error(f"{noun}s may only have dialect attributes")
        dialect = current_context().dialect(name.partition(".")[0])
        hook = None if dialect is None else dialect.verify_signature_attribute
        if hook is not None:
            hook(op, name, value, index, noun == "result")
        is_general = is_general and hook in JUDGE_BY_TYPE
    return is_general


def verify_function(op: Operation) -> None:
    function: Any = op
    inputs: Sequence[Type] = function.input_types
    verify_parameters(op, inputs, function.output_types)
    if hasattr(op, "verify_body"):  # for a body that has more arguments than the signature
        function.verify_body()
    else:
        verify_entry_block(op, inputs)


def verify_parameters(op: Operation, inputs: Sequence[Type], outputs: Sequence[Type]) -> None:
    _verify_signature_attributes(op, "arg_attrs", inputs, "argument")
    _verify_signature_attributes(op, "res_attrs", outputs, "result")
    if len(op.regions) != 1:
        raise op.error("expects one region")


def verify_entry_block(op: Operation, inputs: Sequence[Type]) -> None:
    if op.regions[0].is_empty:
        return
    arguments = op.regions[0].entry.argument_types
    if len(arguments) != len(inputs):
        raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
    for index, found in enumerate(arguments):
        wanted = inputs[index]
        if found is not wanted:
            message = f"type of entry block argument #{index}('{found}') must match the type of the corresponding"
            raise op.error(f"{message} argument in function signature('{wanted}')")
