"""A native property whose conversions or syntax are C++ in its .td file. It is held as the attribute that it gives."""

from __future__ import annotations

from typing import Any

from brogue.cpp.errors import Unknown
from brogue.ir.constraints import Constraint
from brogue.ir.term import Attribute
from brogue.ods.binding.values import from_python, to_python
from brogue.ods.description import ConstraintEntry
from brogue.ods.headers.diagnostics import CONTEXT, Session, begin
from brogue.ods.running.calls import Task, read_with, refusal
from brogue.ods.scope import DefinitionScope
from brogue.text.formats.op_syntax import NoCustomForm

_VARIABLES = {"$_storage": "storage", "$_parser": "p", "$_printer": "p", "$_attr": "given", "$_diag": "emitError"}
_SIGNATURES = {
    "convertToAttribute": "::mlir::Attribute f(const {} &storage, ::mlir::MLIRContext *context)",
    "convertFromAttribute": "::llvm::LogicalResult f({} &storage, ::mlir::Attribute given, "
    "::mlir::EmitErrorFunction emitError)",
    "parser": "::mlir::ParseResult f(::mlir::OpAsmParser &p, {} &storage, ::mlir::MLIRContext *context)",
    "optionalParser": "::mlir::OptionalParseResult f(::mlir::OpAsmParser &p, {} &storage, "
    "::mlir::MLIRContext *context)",
    "printer": "void f(const {} &storage, ::mlir::MLIRContext *context, ::mlir::OpAsmPrinter &p)",
}


class CppProperty:
    """`entry["code"]` has the bodies, by their fields' names in ODS."""

    def __init__(self, entry: ConstraintEntry, scope: DefinitionScope) -> None:
        self._tasks: dict[str, Task] = {}
        for name, code in entry["code"].items():
            for variable, spelling in {**_VARIABLES, "$_ctxt": "context"}.items():
                code = code.replace(variable, spelling)
            end = "return ::mlir::success();" * ("Result" in _SIGNATURES[name].partition(" ")[0])
            self._tasks[name] = Task(lambda: scope.outer, _SIGNATURES[name].format(entry["cpp"]), f"{code};\n{end}")

    def _can_run(self, *names: str) -> bool:
        """A gap further in, such as on a path for errors, costs only the values that reach it."""
        return all(name in self._tasks and self._tasks[name].can_start() for name in names)

    def constraint(self) -> Constraint | None:
        """None if a conversion cannot run. It has no `syntax` if the parser or the printer cannot."""
        if not self._can_run("convertToAttribute", "convertFromAttribute"):
            return None
        self._type = self._tasks["convertFromAttribute"].instance.parameters[0]
        plain, held = to_python(self._type.plain), from_python(self._type.plain)
        return Constraint(
            "",
            self._converts,
            to_python=lambda attribute: plain(self._value(attribute)[0]),
            from_python=lambda value: self._attribute(held(value)),
            syntax=self if self._can_run("parser", "printer") else None,
        )

    def _blank(self) -> tuple[list[Any], Any]:
        """A box for a value, and the argument by which C++ fills it."""
        box = [self._type.plain.layout.zero()]
        return box, (box, 0) if self._type.is_place else box[0]

    def _value(self, attribute: Attribute) -> list[Any]:
        """In a list, which is empty if the C++ refuses the attribute."""
        box, storage = self._blank()
        task = self._tasks["convertFromAttribute"]
        return box if task.call(Session(), storage, attribute, lambda: begin("error", "", None)) else []

    def _converts(self, attribute: Attribute) -> bool:
        try:
            return bool(self._value(attribute))
        except Unknown:
            return True

    def _attribute(self, value: Any) -> Any:
        return self._tasks["convertToAttribute"].call(Session(), value, CONTEXT)

    def _read(self, name: str, p: Any) -> Any:
        start, (box, storage) = p.start, self._blank()
        try:
            if name not in self._tasks:
                raise Unknown(name, "the property cannot tell that it is absent")
            result = read_with(self._tasks[name], p, storage, CONTEXT)
            if result is False:
                raise p.error("invalid value for the property", start)
            return result and self._attribute(box[0])
        except Unknown as unknown:
            raise refusal(p, unknown, start) from None

    def parse(self, p: Any) -> Any:
        return self._read("parser", p)

    def accept(self, p: Any) -> Any:
        return self._read("optionalParser", p)

    def print(self, p: Any, attribute: Attribute) -> None:
        try:
            self._tasks["printer"].call(Session(None, None, p), self._value(attribute)[0], CONTEXT, p)
        except Unknown as unknown:
            raise NoCustomForm(unknown) from None
