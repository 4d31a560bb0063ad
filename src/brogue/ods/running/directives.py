"""`custom<Name>(...)`, by the project's `parseName` and `printName`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from brogue.cpp.errors import Unknown
from brogue.cpp.types import Type
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC
from brogue.ods.binding.term_classes import HeldAsInCpp, as_stored
from brogue.ods.binding.values import from_python, to_python
from brogue.ods.catalog import camel_case
from brogue.ods.headers.attributes import by_name, named
from brogue.ods.headers.diagnostics import Session
from brogue.ods.running.calls import Task, read_with, refusal
from brogue.ods.running.reading_back import ReadBack
from brogue.ods.running.visibility import PUBLIC, VISIBILITY, implies_public
from brogue.ods.scope import DefinitionScope
from brogue.text.formats import slots as kinds
from brogue.text.formats.op_syntax import NoCustomForm
from brogue.text.formats.slots import Slot

_OPERAND = "::mlir::OpAsmParser::UnresolvedOperand"


def _constant(text: str, parser: str) -> str:
    return text.replace("$_builder", f"{parser}.getBuilder()").replace("$_ctxt", f"{parser}.getContext()")


def _held(type: Type, value: Any) -> Any:
    """An argument for a parameter that may be a reference to a value that is no object."""
    return ([value], 0) if type.is_place else value


def _taken(type: Type, argument: Any) -> Any:
    return argument[0][0] if type.is_place else argument


class _Argument(NamedTuple):
    """How a part of a format is given to a directive's parser."""

    slot: Slot
    type: Type
    is_place: bool
    is_input: bool
    is_output: bool


class OpDirective:
    """Stands for both `parse_name` and `print_name`. A format binds it to its arguments."""

    def __init__(self, scope: DefinitionScope, name: str, tasks: list[Task], read_back: ReadBack) -> None:
        self.read_back = read_back
        self.scope = scope
        self.name = name
        self.tasks = tasks  # the op's parsers

    def _constraint(self, slot: Slot) -> Any:
        return next(each["constraint"] for each in self.scope.entry["fields"] if each["name"] == slot.name)

    def _parsed_as(self, slot: Slot) -> str:
        if slot.entry is not None:
            return str(self._constraint(slot).get("cpp", "::mlir::Attribute"))
        if slot.kind >= kinds.ATTRIBUTES:
            return "::mlir::NamedAttrList"
        one = {kinds.OPERAND: _OPERAND, kinds.REGION: "::mlir::Region", kinds.SUCCESSOR: "::mlir::Block *"}.get(
            slot.kind, "::mlir::Type"
        )
        if slot.arity != VARIADIC:
            return f"std::optional<{one}>" if slot.arity == OPTIONAL and slot.kind == kinds.OPERAND else one
        one = f"std::unique_ptr<{one}>" if slot.kind == kinds.REGION else one
        return f"::llvm::SmallVector<{f'::llvm::SmallVector<{one}>' if slot.grouped else one}>"

    def _to_cpp(self, slot: Slot, type: Type, value: Any) -> Any:
        if value is None:
            return type.layout.zero()
        if slot.entry is not None:
            return from_python(type)(slot.entry.constraint.unwrap(value)) if slot.entry.constraint.native else value
        if slot.kind == kinds.OPERAND:
            from brogue.ods.headers.op_parser import fill_operand  # slow to import, and only for projects

            blank = self.scope.program.library(_OPERAND[2:]).layout.zero
            change: Any = lambda each: [*map(change, each)] if isinstance(each, list) else fill_operand(blank(), each)  # noqa: E731
            return change([value] if slot.arity == OPTIONAL else value)
        if isinstance(value, dict):
            return named(value)
        return value[0] if slot.arity != VARIADIC and isinstance(value, list) else value

    def _from_cpp(self, slot: Slot, type: Type, value: Any) -> Any:
        if slot.entry is not None:
            return slot.entry.constraint.wrap(to_python(type)(value)) if slot.entry.constraint.native else value
        if slot.kind == kinds.OPERAND:
            from brogue.ods.headers.op_parser import operand_name  # slow to import, and only for projects

            change: Any = lambda each: [*map(change, each)] if isinstance(each, list) else operand_name(each)  # noqa: E731
            return value and change(value[0] if slot.arity == OPTIONAL else value)
        return by_name(value) if slot.kind >= kinds.ATTRIBUTES else value

    def reader(self, arguments: Sequence[Slot], outputs: Sequence[Slot]) -> Any:
        slots = [each for each in arguments if each.kind != kinds.CONSTANT]
        names = iter(range(len(slots)))
        listed = [
            _constant(each.text, "parser") if each.kind == kinds.CONSTANT else f"a{next(names)}" for each in arguments
        ]
        parameters = "".join(f", {self._parsed_as(each)} &a{at}" for at, each in enumerate(slots))
        task = Task(
            lambda: self.scope.inner,
            f"::mlir::OptionalParseResult f(::mlir::OpAsmParser &parser{parameters})",
            f"return parse{self.name}({', '.join(['parser', *listed])});",
            f"return ::llvm::failure(parse{self.name}({', '.join(['parser', *listed])}));",  # true is failure
        )
        self.tasks.append(task)
        task.printer = self._printer(arguments)
        is_implied = implies_public(task.printer)

        @cache
        def plan() -> list[_Argument]:
            return [
                _Argument(
                    slot,
                    type.plain,
                    type.is_place,
                    slot not in outputs or slot.kind >= kinds.ATTRIBUTES,
                    slot in outputs or slot.kind >= kinds.ATTRIBUTES,
                )
                for slot, type in zip(slots, task.instance.parameters[1:], strict=True)
            ]

        def read(p: Any, found: list[Any]) -> bool:
            start, given, values = p.name_start, [], []
            try:
                for slot, type, is_place, is_input, _ in plan():
                    value = self._to_cpp(slot, type, found[slot.place]) if is_input else type.layout.zero()
                    given.append(([value], 0) if is_place else value)
                result = read_with(task, p, *given)
                if result is False:
                    raise p.error(f"failed to parse custom<{self.name}>")
                for (slot, type, is_place, _, is_output), held in zip(plan(), given, strict=True):
                    if is_output and result:
                        values.append((slot, self._from_cpp(slot, type, held[0][0] if is_place else held)))
            except Unknown as unknown:
                raise refusal(p, unknown, start) from None
            for slot, value in values:
                is_public = value is PUBLIC and slot.name == VISIBILITY
                if value is not None and not (is_public and is_implied(p.context.op_spec(self.scope.entry["name"]))):
                    found[slot.place] = value
            return result is not None

        return read

    def _printed(self, slot: Slot) -> str:
        if slot.kind == kinds.CONSTANT:
            return slot.text.replace("$_builder", "::mlir::Builder(op.getContext())").replace(
                "$_ctxt", "op.getContext()"
            )
        if slot.kind >= kinds.ATTRIBUTES:
            return "op->getAttrDictionary()"
        is_type = slot.kind in (kinds.OPERAND_TYPE, kinds.RESULT_TYPE)
        if not slot.name:
            return {
                kinds.OPERAND_TYPE: "op->getOperandTypes()",
                kinds.RESULT_TYPE: "op->getResultTypes()",
                kinds.OPERAND: "op->getOperands()",
            }[slot.kind]
        getter = (
            f"op.get{camel_case(slot.name)}{'Attr' * (slot.entry is not None and not slot.entry.constraint.native)}()"
        )
        if not is_type or slot.arity == SINGLE:
            return getter + ".getType()" * is_type
        if slot.grouped:
            return f"::llvm::map_range({getter}, [](::mlir::ValueRange group) {{ return group.getTypes(); }})"
        return f"({getter} ? {getter}.getType() : ::mlir::Type())" if slot.arity == OPTIONAL else f"{getter}.getTypes()"

    def writer(self, arguments: Sequence[Slot]) -> Any:
        return printing(self._printer(arguments), self.read_back)

    def _printer(self, arguments: Sequence[Slot]) -> Task:
        listed, variables = [*map(self._printed, arguments)], ""
        for at, slot in enumerate(arguments):
            if slot.entry is not None and slot.entry.constraint.native:  # it may be taken by reference
                variables += f"auto a{at} = {listed[at]}; "
                listed[at] = f"a{at}"
        return Task(
            lambda: self.scope.inner,
            "void f(Self op, ::mlir::OpAsmPrinter &p)",
            f"{variables}print{self.name}({', '.join(['p', 'op', *listed])});",
        )


def printing(task: Task, read_back: ReadBack) -> Any:
    def write(op: Any, p: Any) -> None:
        if not read_back.holds(op, p):
            raise NoCustomForm(task.doubt(op) or Unknown("(lossy printer)", "what it prints would not read back"))
        try:
            task.call(Session(op, None, p), op, p)
        except Unknown as unknown:
            task.note(op, unknown)
            raise NoCustomForm(unknown) from None

    return write


class TermDirective:
    def __init__(self, scope: DefinitionScope, name: str) -> None:
        self.scope = scope
        self.name = name

    def for_arguments(self, arguments: Sequence[tuple[Any, bool]]) -> tuple[Any, Any]:
        """The functions that `term_format` calls. Each argument is a parameter or a string, with whether it is read."""
        entries = {each["name"]: each for each in self.scope.entry["parameters"]}
        parameters = [(each, is_bound) for each, is_bound in arguments if not isinstance(each, str)]
        declared = "".join(f", {storage_type(entries[each.name])} &{each.name}_" for each, _ in parameters)
        read_as = [_constant(each, "parser") if isinstance(each, str) else f"{each.name}_" for each, _ in arguments]
        written_as = [
            each.replace("$_ctxt", "term.getContext()")
            if isinstance(each, str)
            else f"term.get{camel_case(each.name)}()"
            for each, _ in arguments
        ]
        call = f"return parse{self.name}({', '.join(['parser', *read_as])});"
        wrapped = "".join(
            f"::mlir::FailureOr<{storage_type(entries[each.name])}> {each.name}_f; " for each, _ in parameters
        )
        boxes = [each + "f" * each.endswith("_") for each in read_as]
        wrapped += f"auto result = parse{self.name}({', '.join(['parser', *boxes])}); "
        wrapped += (
            "".join(f"if (succeeded({each.name}_f)) {each.name}_ = *{each.name}_f; " for each, _ in parameters)
            + "return result;"
        )
        reader = Task(
            lambda: self.scope.inner,
            f"::mlir::OptionalParseResult f(::mlir::AsmParser &parser{declared})",
            call,
            wrapped,
        )
        writer = Task(
            lambda: self.scope.inner,
            "void f(Self term, ::mlir::AsmPrinter &p)",
            f"print{self.name}({', '.join(['p', *written_as])});",
        )

        def read(p: Any, *inputs: Any) -> Any:
            known = iter(
                [
                    value
                    for value, each in zip(inputs, [each for each, is_bound in arguments if not is_bound], strict=True)
                    if not isinstance(each, str)
                ]
            )
            types, given = reader.instance.parameters[1:], []
            for (parameter, is_bound), type in zip(parameters, types, strict=True):
                value = None if is_bound else next(known)
                is_ready = value is not None and isinstance(parameter.kind, HeldAsInCpp)
                given.append(_held(type, value if is_ready else from_python(type.plain)(value)))
            result = read_with(reader, p, *given)
            if result is False:
                raise p.error(f"failed to parse custom<{self.name}>")
            values = [
                as_stored(each.kind, type.plain, _taken(type, held))
                for (each, is_bound), type, held in zip(parameters, types, given, strict=True)
                if is_bound
            ]
            return None if result is None else values[0] if len(values) == 1 else values

        return read, lambda p, term, *_: writer.call(Session(None, None, p), term, p)


def storage_type(parameter: Any) -> str:
    """The C++ type in which a parser holds a parameter."""
    return str(parameter.get("storage", parameter["cpp"]))
