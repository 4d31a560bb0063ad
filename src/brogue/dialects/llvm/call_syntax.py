"""The syntax that the calling ops share. It stands apart from them so that it can be compiled."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, final

from brogue.dialects.llvm.types import VOID
from brogue.interfaces.function_syntax import (
    parse_outputs,
    parse_unnamed,
    print_outputs,
    signature_attributes,
    types_of,
)
from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, SymbolRefAttr, TypeAttr
from brogue.ir.core import Value
from brogue.ir.elements import i32_array
from brogue.ir.term import Type
from brogue.support.diagnostics import Error
from brogue.text.parsing.op_parser import Argument, OperandName, OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter

_SPELLED_OUT: Final = frozenset(
    """callee intrin CConv TailCallKind var_callee_type operandSegmentSizes op_bundle_sizes op_bundle_tags arg_attrs
    res_attrs""".split()
)
_WITHOUT_FLAGS: Final = _SPELLED_OUT | {"fastmathFlags"}
_NO_BUNDLES: Final = i32_array([])


def parse_callee(p: OpParser, state: OpState) -> tuple[list[OperandName], bool]:
    """The operands up to `)`, and whether the first is a pointer to the callee."""
    pointer = p.accept_operand()
    if pointer is not None:
        return [pointer, *p.parse_operands("(")], True
    state.attributes["callee"] = p.parse_stripped(SymbolRefAttr)
    return p.parse_operands("("), False


def parse_vararg(p: OpParser, state: OpState) -> None:
    if p.accept("vararg"):
        p.expect("(")
        state.attributes["var_callee_type"] = p.parse_stripped(TypeAttr)
        p.expect(")")


@final
class _Signature:
    def __init__(self, pointer: list[Type], inputs: list[Argument], outputs: list[Argument]) -> None:
        self.operand_types = pointer + types_of(inputs)
        self.result_types = types_of(outputs)
        self.attributes = signature_attributes(inputs, outputs)


def _parse_signature(p: OpParser, indirect: bool) -> _Signature:
    start, end = p.start, p.line_end()
    key = "" if indirect else p.key_up_to(start, end)
    known = p.line_ends.get(key)
    if isinstance(known, _Signature):
        p.rewind(end)
        return known
    p.expect(":")
    pointer = [p.parse_type()] if indirect else []
    if indirect and not p.accept(","):
        raise p.error("expected indirect call to have 2 trailing types", start)
    try:
        inputs = p.parse_list(lambda: parse_unnamed(p), "(")
        has_arrow = p.spelling == "->"
        outputs = parse_outputs(p)
    except Error as error:
        wanted = "trailing function type" if indirect else "direct call to have 1 trailing types"
        raise error.followed_by(p.error(f"expected {wanted}", start)) from None
    if len(outputs) > 1:
        raise p.error("expected function with 0 or 1 result", start)
    if outputs and outputs[0].type is VOID:
        raise p.error("expected a non-void result type", start)
    signature = _Signature(pointer, inputs, outputs)
    if key and has_arrow and p.previous_end == end:  # with no arrow, the next line could bring one
        p.make_room(key)
        p.line_ends[key] = signature
    return signature


def parse_tail(
    p: OpParser, cls: Any, state: OpState, names: list[OperandName], indirect: bool, more: list[list[Value]]
) -> None:
    """From the bundles on. `more` are the groups of operands between the arguments and the bundles."""
    start = p.start
    groups: list[list[OperandName]] = []
    group_types: list[list[Type]] = []
    if p.spelling == "[":
        groups, group_types, tags = cls.parse_op_bundles(p)
        if tags:
            state.attributes["op_bundle_tags"] = ArrayAttr(tags)
    state.attributes.update(p.accept_attribute_dict())
    signature = _parse_signature(p, indirect)
    arguments = p.resolve_all(names, signature.operand_types)
    bundled: list[Value] = []
    for index, group in enumerate(groups):
        types = group_types[index]
        if len(group) != len(types):
            message = f"expected {len(group)} types for operand bundle operands for operand bundle #{index}"
            raise p.error(f"{message}, but actually got {len(types)}", start)
        bundled += p.resolve_all(group, types)
    state.attributes.update(signature.attributes)
    state.attributes["op_bundle_sizes"] = i32_array([len(group) for group in groups]) if groups else _NO_BUNDLES
    state.add_segments(arguments, *more, bundled)
    state.result_types = signature.result_types.copy()


def print_callee(p: OpPrinter, op: Any, tail_call_kind: str) -> None:
    convention, callee = op.cconv, op.callee
    p.write(" " if convention == "ccc" else f" {convention} ")
    if tail_call_kind != "none":
        p.write(f"{tail_call_kind} ")
    if callee is None:
        p.operands(op.callee_operands[:1])
    else:
        p.symbol_name(callee)
    print_arguments(p, op.call_arguments())


def print_arguments(p: OpPrinter, arguments: Sequence[Value]) -> None:
    p.write("(")
    p.operands(arguments)
    p.write(")")


def print_rest(p: OpPrinter, op: Any) -> None:
    """What follows the arguments, and the successors if there are any."""
    type = op.var_callee_type
    if type is not None:
        p.write(" vararg(")
        p.type(type)
        p.write(")")
    pointer = next(iter(op.callee_operands), None) if op.callee is None else None
    print_tail(p, op, pointer, op.call_arguments())


def _padded(dictionaries: Sequence[DictionaryAttr] | None, count: int) -> list[DictionaryAttr]:
    padded = list(dictionaries[:count]) if dictionaries else []
    while len(padded) < count:
        padded.append(EMPTY_DICTIONARY)
    return padded


def print_tail(p: OpPrinter, op: Any, pointer: Value | None, arguments: Sequence[Value]) -> None:
    """From the bundles on."""
    if op.op_bundle_tags:
        p.write(" ")
        op.print_op_bundles(p, op)
    p.op_attributes(op, _SPELLED_OUT if getattr(op, "fastmath", True) else _WITHOUT_FLAGS)
    p.write(" : ")
    if pointer is not None:
        p.type(pointer.type)
        p.write(", ")
    p.write("(")
    for index, attributes in enumerate(_padded(op.arg_attrs, len(arguments))):
        if index:
            p.write(", ")
        p.type(arguments[index].type)
        p.attribute_dict(attributes.entries)
    results = op.result_types
    if results:
        p.write(")")
        print_outputs(p, results, _padded(op.res_attrs, len(results)))
    else:
        p.write(") -> ()")
