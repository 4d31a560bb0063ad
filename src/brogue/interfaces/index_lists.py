"""Lists of indices of which some are numbers and some are values, as in `[%i, 4, 1]`.

An op stores such a list as an array in which `DYNAMIC` stands for the next of its operands. Importing this module
lets any format say `custom<DynamicIndexList>`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.traits import stated_value
from brogue.ir.types import DYNAMIC
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.text.formats.slots import OPERAND_TYPE, SHARED_DIRECTIVES, Slot
from brogue.text.parsing.op_parser import OperandName, OpParser
from brogue.text.printing.op_printer import OpPrinter

Index = int | Value[Any]
"""A number that is known now, or the value that will hold it."""

IndexLike = Index | Operation

_BRACKETS = {"Square": "[]", "Paren": "()", "LessGreater": "<>", "Braces": "{}", "None": ""}


def as_indices(given: Sequence[IndexLike]) -> list[Index]:
    """Each op stands for its one result."""
    return [
        each.result if isinstance(each, Operation) else each if isinstance(each, Value) else operator.index(each)
        for each in given
    ]


def mix(statics: Sequence[int], values: Sequence[Value[Any]]) -> list[Index]:
    """`statics`, with the next of `values` in place of each `DYNAMIC`."""
    remaining = iter(values)
    return [next(remaining) if static == DYNAMIC else static for static in statics]


def statics_of(indices: Sequence[Index]) -> list[int]:
    """The numbers, with `DYNAMIC` in place of each value."""
    return [index if isinstance(index, int) else DYNAMIC for index in indices]


def values_of(indices: Sequence[Index]) -> list[Value[Any]]:
    return [index for index in indices if not isinstance(index, int)]


def constant_index(index: Index) -> int | None:
    """The number, or that of the integer constant that defines the value."""
    if isinstance(index, int):
        return index
    held = stated_value(index.op)
    return held.signed if isinstance(held, IntegerAttr) else None


def same_index(first: Index, second: Index) -> bool:
    """Whether both are one value, or one number."""
    number = constant_index(first)
    return first is second if number is None else number == constant_index(second)


def same_indices(first: Sequence[Index], second: Sequence[Index]) -> bool:
    return len(first) == len(second) and all(map(same_index, first, second))


def with_constants(indices: Sequence[Index], minimum: int = DYNAMIC + 1) -> list[Index]:
    """The list with a number for each constant value that is at least `minimum`."""
    numbers = map(constant_index, indices)
    return [
        index if number is None or number < minimum else number for index, number in zip(indices, numbers, strict=True)
    ]


def verify_index_list(
    op: Operation, name: str, count: int, statics: Sequence[int], values: Sequence[Value[Any]]
) -> None:
    """The list has `count` entries, and a value for each dynamic one."""
    if len(statics) != count:
        raise op.error(f"expected {count} {name} values, got {len(statics)}", named=False)
    if len(values) != statics.count(DYNAMIC):
        raise op.error(f"expected {statics.count(DYNAMIC)} dynamic {name} values", named=False)


class IndexList:
    """What was read: `scalable` tells, for each entry, whether it stood in brackets of its own."""

    def __init__(self) -> None:
        self.operands: list[OperandName] = []
        self.statics: list[int] = []
        self.scalable: list[bool] = []
        self.types: list[Type] = []

    def _parse_entry(self, p: OpParser, with_types: bool) -> None:
        operand = p.accept_operand()
        self.scalable.append(p.accept("["))
        if operand is None:
            self.statics.append(to_signed(p.parse_integer(), 64))
        else:
            self.operands.append(operand)
            self.statics.append(DYNAMIC)
            if with_types:
                self.types.append(p.parse_colon_type())
        if self.scalable[-1] and not p.accept("]"):
            raise p.error("expected SSA value or integer", p.name_start)


def parse_index_list(p: OpParser, brackets: str = "[]", with_types: bool = False) -> IndexList:
    """`[%i, 4, [8]]`, or `[%i : i32, 4]` with types."""
    found = IndexList()
    try:
        p.parse_list(lambda: found._parse_entry(p, with_types), brackets[:1], " in dynamic index list")
    except Error as error:
        raise error.followed_by(p.error("expected SSA value or integer", p.name_start)) from None
    return found


def print_index_list(
    p: OpPrinter,
    values: Sequence[Value[Any]],
    statics: Sequence[int],
    scalable: Sequence[bool] = (),
    brackets: str = "[]",
    with_types: bool = False,
) -> None:
    p.write(brackets[:1])
    for at, index in enumerate(mix(statics, values)):
        is_scalable = at < len(scalable) and scalable[at]
        p.write(", " * (at > 0) + "[" * is_scalable)
        if isinstance(index, int):
            p.write(str(index))
        else:
            p.operand(index)
            if with_types:
                p.write(" : ")
                p.type(index.type)
        p.write("]" * is_scalable)
    p.write(brackets[1:])


def _brackets(arguments: Sequence[object]) -> str:
    """A format names its brackets in C++, as `"::mlir::AsmParser::Delimiter::Paren"`."""
    names = [each.rpartition("::")[2] for each in arguments if isinstance(each, str) and "Delimiter" in each]
    return _BRACKETS[names[0].removeprefix("Optional")] if names else "[]"


class _ParseDirective:
    """`custom<DynamicIndexList>($values, $statics)`, perhaps followed by `$scalable`, `type($values)` and brackets."""

    def for_outputs(self, outputs: Sequence[Slot]) -> Callable[..., list[object]]:
        are_types = [slot.kind == OPERAND_TYPE for slot in outputs[2:]]

        def parse(p: OpParser, *inputs: object) -> list[object]:
            found = parse_index_list(p, _brackets(inputs), any(are_types))
            return [found.operands, found.statics, *[found.types if each else found.scalable for each in are_types]]

        return parse


def _print_directive(p: OpPrinter, op: Operation, values: Any, statics: Any, *rest: Any) -> None:
    lists = [getattr(each, "values", each) for each in rest if each and not isinstance(each, str)]
    scalable = next((each for each in lists if each and not isinstance(each[0], Type)), ())
    with_types = any(each and isinstance(each[0], Type) for each in lists)
    print_index_list(p, values, getattr(statics, "values", statics) or (), scalable, _brackets(rest), with_types)


SHARED_DIRECTIVES["DynamicIndexList"] = (_ParseDirective(), _print_directive)
