"""What a project's own classes derive from: OpDefinition.h and StorageUniquerSupport.h."""

from __future__ import annotations

from typing import Any

from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.cpp.functions import Call, Made, Special, function_of
from brogue.cpp.scopes import Class, Scope, Template
from brogue.cpp.tables import HANDLE, OPAQUE, Header
from brogue.cpp.types import Expr, Native, nothing, same
from brogue.ir.core import position_of
from brogue.ods.binding.mutable_terms import MUTATE
from brogue.ods.headers.attributes import only_if
from brogue.ods.headers.diagnostics import begin

HEADER = Header()

HEADER.cls("<C, T> mlir::OpTrait::TraitBase", layout=HANDLE, members={"Operation *getOperation()": same})
for _namespace, _root in (("TypeTrait", "Type"), ("AttributeTrait", "Attribute")):
    HEADER.cls(f"<C, T> mlir::{_namespace}::TraitBase", layout=HANDLE, members={"C getInstance()": same})
HEADER.cls("<C> mlir::OpTrait::SymbolTable", layout=HANDLE, members={
    "Operation *lookupSymbol(SymbolRefAttr)": lambda op, name: SymbolTables().lookup_in(op, name),
    "<T> T lookupSymbol(SymbolRefAttr, @test<T>)":
        lambda op, name, test: only_if(test, SymbolTables().lookup_in(op, name)),
    "Operation *lookupSymbol(StringRef)": lambda op, name: SymbolTable(op).lookup(name),
    "<T> T lookupSymbol(StringRef, @test<T>)": lambda op, name, test: only_if(test, SymbolTable(op).lookup(name)),
})  # fmt: skip
HEADER.cls("<C> mlir::OpTrait::SingleBlock", layout=HANDLE, members={
    "<T> Range<T> getOps(@test<T>)": lambda op, test: [*filter(test, op.regions[0].entry.ops)],
    "Operation &front()": lambda op: op.regions[0].entry.first_op,
    "Iterator<Operation> begin()": lambda op: (op.regions[0].entry.ops, 0),
    "Iterator<Operation> end()": lambda op: ((), len(op.regions[0].entry)),
})  # fmt: skip


def _expect(holds: Any, message: str) -> Any:
    return lambda op, *given: (
        holds(op, *given)
        or not begin("error", f"'{op.name}' op " + message.format(*given, found=len(op.operands)), position_of(op), op)
    )


HEADER.functions("mlir::OpTrait::impl", {
    "LogicalResult verifyAtLeastNOperands(Operation *, unsigned)":
        _expect(lambda op, count: len(op.operands) >= count, "expected {} or more operands, but found {found}"),
    "LogicalResult verifyOneResult(Operation *)": _expect(lambda op: len(op.results) == 1, "requires one result"),
    "LogicalResult verifyOneOperand(Operation *)":
        _expect(lambda op: len(op.operands) == 1, "requires a single operand"),
    "LogicalResult verifyOneRegion(Operation *)": _expect(lambda op: len(op.regions) == 1, "requires one region"),
})  # fmt: skip


def _op_bases(cls: Class) -> list[Any]:
    concrete, *traits = cls.arguments
    return [each.instance(concrete) for each in traits]


def _op_test(scope: Scope, cls: Class) -> Native:
    call = ["call", ["name", ["(resolved)", cls.arguments[0]], "getOperationName"], []]
    name = function_of(scope, [], lambda inner, _: inner.expression(call))[0]()
    return lambda op: getattr(op, "name", None) == name


# A class that derives from this is an op that only C++ defines.
HEADER.cls("<C, Traits...> mlir::Op", "OpState", more_bases=_op_bases, is_op_base=True, make_test=_op_test, members={
    "Value getResult()": lambda op: op.results[0],
    "Value getResult(unsigned)": lambda op, at: op.results[at],
    "Type getType()": lambda op: op.result_types[0],
    "Value getOperand()": lambda op: op.operands[0],
    "Value getOperand(unsigned)": lambda op, at: op.operands[at],
})  # fmt: skip


def _term_bases(cls: Class) -> list[Any]:
    concrete, base, _, *traits = cls.arguments
    return [base, *(each.instance(concrete) for each in traits if isinstance(each, Template))]


def _make_term(call: Call) -> Expr:
    world: Any = call.scope.world
    made: Expr = world.make_term(call)
    return made


# A class that derives from this is a type or an attribute that only C++ defines.
HEADER.cls("<C, B, S, Traits...> mlir::TermBase", more_bases=_term_bases, is_term_base=True, make_test=lambda scope,
           cls: scope.host.written_term(cls.arguments[0]).test, members={
    "using Base": "TermBase<C, B, S, Traits...>",
    "using ImplType": "S",
    "static TypeID getTypeID(@type<C>)": lambda cls: cls.scope.host.written_term(cls).python_class,
    "static void get|getChecked()": Special(_make_term),
    "static void mutate()": MUTATE,
    "S *getImpl()": Made(lambda instance: instance.scope.host.written_term(instance.scope.names["C"]).storage_of),
})  # fmt: skip
HEADER.alias("mlir::Type::TypeBase mlir::Attribute::AttrBase", "mlir::TermBase")
HEADER.cls("mlir::TypeStorage")
HEADER.cls(
    "mlir::detail::TypeUniquer", members={"<T, Ts...> static T get(Ts... given)": "return T::Base::get(given...);"}
)
HEADER.alias("mlir::detail::AttributeUniquer", "mlir::detail::TypeUniquer")
for _namespace in ("TypeTrait", "AttributeTrait"):
    HEADER.cls(f"<C> mlir::{_namespace}::IsMutable", layout=HANDLE)
HEADER.alias("mlir::AttributeStorage mlir::DefaultTypeStorage", "mlir::TypeStorage")
HEADER.cls("mlir::TypeStorageAllocator", layout=OPAQUE, members={
    "<T> void *allocate()": nothing,
    "StringRef copyInto(StringRef)": lambda _, text: text,
    "<T> ArrayRef<T> copyInto(Range<T>, @copy<T>)": lambda _, items, copy: [*map(copy, items)],
})  # fmt: skip
HEADER.alias("mlir::AttributeStorageAllocator", "mlir::TypeStorageAllocator")
