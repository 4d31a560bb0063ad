"""The `custom<>` directives that MLIR itself provides. Any format may name them, and needs no hook for that."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, final

from brogue.ir.basic_types import DYNAMIC
from brogue.ir.core import Operation, Value
from brogue.ir.spec import OpSpec
from brogue.ir.term import Type
from brogue.support.diagnostics import Error
from brogue.support.integers import to_signed
from brogue.text.formats.slots import OPERAND_TYPE, Slot, snake_case
from brogue.text.parsing.op_parser import OperandName, OpParser
from brogue.text.parsing.term_parser import TermParser
from brogue.text.printing.op_printer import OpPrinter
from brogue.text.printing.term_printer import TermPrinter

_BRACKETS: Final = {"Square": "[]", "Paren": "()", "LessGreater": "<>", "Braces": "{}", "None": ""}


def _parse_dimensions(p: TermParser) -> tuple[int, ...]:
    """`2x?x4`, or `[]` for none."""
    if p.accept("["):
        p.require("]", "Failed parsing dimension list.")
        return ()
    start = p.start
    shape = p.parse_dimensions(True, False)
    if not shape:
        raise p.error('Failed parsing dimension list. Did you mean an empty list? It must be denoted by "[]".', start)
    return tuple(shape)


def _print_dimensions(p: TermPrinter, owner: object, shape: Sequence[int]) -> None:
    if shape:
        p.dimensions(shape)
    else:
        p.write("[]")


@final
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
    values: Sequence[Value],
    statics: Sequence[int],
    scalable: Sequence[object] = (),
    brackets: str = "[]",
    with_types: bool = False,
) -> None:
    """Each `DYNAMIC` in `statics` stands for the next of `values`."""
    p.write(brackets[:1])
    used = 0
    for at, static in enumerate(statics):
        is_scalable = at < len(scalable) and bool(scalable[at])
        if at:
            p.write(", ")
        if is_scalable:
            p.write("[")
        if static != DYNAMIC:
            p.write(str(static))
        else:
            p.operand(values[used])
            if with_types:
                p.write(" : ")
                p.type(values[used].type)
            used += 1
        if is_scalable:
            p.write("]")
    p.write(brackets[1:])


def _brackets(arguments: Sequence[object]) -> str:
    """A format names its brackets in C++, as `"::mlir::AsmParser::Delimiter::Paren"`."""
    names = [each.rpartition("::")[2] for each in arguments if isinstance(each, str) and "Delimiter" in each]
    return _BRACKETS[names[0].removeprefix("Optional")] if names else "[]"


@final
class _IndexListReader:
    """`custom<DynamicIndexList>($values, $statics)`, perhaps followed by `$scalable`, `type($values)` and brackets."""

    def for_outputs(self, outputs: Sequence[Slot]) -> Callable[..., list[object]]:
        are_types = [slot.kind == OPERAND_TYPE for slot in outputs[2:]]

        def parse(p: OpParser, *inputs: object) -> list[object]:
            found = parse_index_list(p, _brackets(inputs), any(are_types))
            bound: list[object] = [found.operands, found.statics]
            for is_types in are_types:
                bound.append(found.types if is_types else found.scalable)
            return bound

        return parse


def _print_index_list(p: OpPrinter, op: Operation, values: Any, statics: Any, *rest: Any) -> None:
    scalable: Any = ()
    with_types = False
    for each in rest:
        listed = () if isinstance(each, str) else getattr(each, "values", each)
        if listed and isinstance(listed[0], Type):
            with_types = True
        elif listed:
            scalable = listed
    print_index_list(p, values, getattr(statics, "values", statics) or (), scalable, _brackets(rest), with_types)


# From the name in `custom<Name>` to its parse and print functions. Types and attributes have no operands.
TERM_DIRECTIVES: Final[dict[str, tuple[Any, Any]]] = {"DimensionList": (_parse_dimensions, _print_dimensions)}
OP_DIRECTIVES: Final[dict[str, tuple[Any, Any]]] = {
    **TERM_DIRECTIVES,
    "DynamicIndexList": (_IndexListReader(), _print_index_list),
}


def directive_of(spec: OpSpec, name: str) -> tuple[Any, Any]:
    """The parse and print functions of `custom<name>` in an op's format. Either is None if it is missing."""
    stem = snake_case(name)
    built_in = OP_DIRECTIVES.get(name, (None, None))
    return spec.hook(f"parse_{stem}") or built_in[0], spec.hook(f"print_{stem}") or built_in[1]
