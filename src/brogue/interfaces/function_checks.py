"""What every function-like op must satisfy. It is compiled with the core."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.analysis.verifier import current_context
from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, TypeAttr
from brogue.ir.core import Operation, _check_op, attribute_of
from brogue.ir.term import Type


def signature_of(op: Operation) -> Any:
    """The type of a function, which may be a dialect's own."""
    _check_op(op)
    held = attribute_of(op, "function_type")
    if not isinstance(held, TypeAttr) or not hasattr(held.value, "inputs"):
        raise op.error("requires a function type in its 'function_type' attribute")
    return held.value


def dictionary_at(op: Operation, key: str, index: int) -> DictionaryAttr:
    dictionaries = attribute_of(op, key)
    found = dictionaries.elements[index] if isinstance(dictionaries, ArrayAttr) else None
    return found if isinstance(found, DictionaryAttr) else EMPTY_DICTIONARY


def _verify_signature_attributes(op: Operation, key: str, count: int, noun: str) -> None:
    dictionaries = attribute_of(op, key)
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


def verify_function(op: Operation, inputs: Sequence[Type], outputs: Sequence[Type]) -> None:
    _verify_signature_attributes(op, "arg_attrs", len(inputs), "argument")
    _verify_signature_attributes(op, "res_attrs", len(outputs), "result")
    if len(op.regions) != 1:
        raise op.error("expects one region")
    verify_body = op.spec.hook("verify_body")  # for a body that has more arguments than the signature
    if verify_body is not None:
        verify_body(op)
        return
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
