"""Operation.h, OpDefinition.h, Value.h, ValueRange.h and Visitors.h.

An `OperationName` is an op's spec, and a `Dialect` its name.
"""

from __future__ import annotations

from functools import partial
from operator import attrgetter
from sys import intern
from typing import Any

from brogue.analysis.verifier import current_context
from brogue.cpp.closures import always
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Made, Special
from brogue.cpp.library.casting import CASTS, any_test
from brogue.cpp.library.strings import writer
from brogue.cpp.library.vectors import SEQUENCE, accept_elements, between
from brogue.cpp.limits import allocate, step
from brogue.cpp.tables import HANDLE, OPAQUE, Header, test_of
from brogue.cpp.types import Expr, Layout, apply, same
from brogue.ir.attributes import DictionaryAttr, StringAttr
from brogue.ir.construction import create_op
from brogue.ir.context import unregistered_spec
from brogue.ir.core import Operation, Region, Value, position_of, render_op_in_message
from brogue.ods.binding.dialect_state import dialect_state
from brogue.ods.headers.attributes import by_name, named, only_if
from brogue.ods.headers.diagnostics import CONTEXT, begin, current, of_class, value_text
from brogue.ods.headers.shapes import shape_in
from brogue.ods.headers.types import ADVANCE, HAS_TRAIT, INTERRUPT, SKIP, types_of, walker
from brogue.text.printing.names import Names
from brogue.text.printing.op_printer import all_attributes
from brogue.text.printing.options import PrintOptions

HEADER = Header()


class OperandSlice(list[Value]):
    """An `OperandRange` that knows where it lies among its op's operands."""

    begin: int

    @classmethod
    def of(cls, values: Any, begin: int) -> OperandSlice:
        made = cls(values)
        made.begin = begin
        return made


def _begin_index(values: Any) -> int:
    if not isinstance(values, OperandSlice):
        raise Unknown("OperandRange::getBeginOperandIndex")
    return values.begin


HEADER.cls("mlir::WalkResult", layout=Layout(int), members={
    "new(LogicalResult)": lambda result: ADVANCE if result else INTERRUPT,
    "new(const Diagnostic &)": lambda _: INTERRUPT,
    "static WalkResult advance()": lambda: ADVANCE,
    "static WalkResult interrupt()": lambda: INTERRUPT,
    "static WalkResult skip()": lambda: SKIP,
    "bool wasInterrupted()": lambda result: result == INTERRUPT,
    "bool wasSkipped()": lambda result: result == SKIP,
    "bool operator==(WalkResult)": lambda a, b: a == b,
})  # fmt: skip
HEADER.enum("mlir::WalkOrder", "PreOrder PostOrder")


def _parts(holder: Any) -> Any:
    if isinstance(holder, Operation):
        return holder.regions
    return holder.blocks if isinstance(holder, Region) else holder.ops


def walk_ops(call: Call) -> Expr:
    assert call.this is not None
    wanted, visit, has_result = walker(call, call.scope.world.library("mlir::Operation").pointer)
    test, is_pre = test_of(call.scope, wanted), any(getattr(each, "value", 1) == 0 for each in call.explicit)

    def walk(holder: Any, callback: Any) -> int:
        step()
        if is_pre and test(holder) and (outcome := visit(callback, holder)) and has_result:
            return INTERRUPT if outcome == INTERRUPT else ADVANCE
        if any(walk(each, callback) == INTERRUPT for each in _parts(holder)):
            return INTERRUPT
        return (
            INTERRUPT
            if not is_pre and test(holder) and visit(callback, holder) == INTERRUPT and has_result
            else ADVANCE
        )

    return apply(call.scope.world.library("mlir::WalkResult"), walk, call.this, call.arguments[-1])


def enclosing(op: Operation | None, test: Any) -> Operation | None:
    while op is not None and not test(op):
        op = op.parent_op
    return op


def _emitter(severity: str, is_named: bool) -> Any:
    return lambda op, text: begin(severity, f"'{op.name}' op {text}" if is_named else text, position_of(op), op)


def _replace_attribute(op: Operation, name: str, value: Any) -> Any:
    old = op.get_attribute(name)
    op.set_attribute(str(name), value)
    return old


def _dialect(spec: Any) -> str | None:
    """Pointers are compared by identity, so a dialect's name is interned."""
    return intern(spec.dialect_name) if spec.registered else None


def _users(values: Any) -> list[Operation]:
    return [user for value in values for user in value.users]


def ends(prefix: str, element: str, items: Any) -> dict[str, Any]:
    """`prefix_begin` and `prefix_end`, with the names of their types."""
    return {
        f"Iterator<{element}> {prefix}_begin()": lambda holder: (items(holder), 0),
        f"Iterator<{element}> {prefix}_end()": lambda holder: (listed := items(holder), len(listed)),
        f"using {prefix}_iterator": f"Iterator<{element}>",
    }


def _uses_of(values: Any) -> dict[str, Any]:
    """`values` gives those of an op, a value or a range."""

    def uses(holder: Any) -> list[tuple[Operation, int]]:
        return [(use.op, use.index) for each in values(holder) for use in each.uses]

    return {
        **ends("use", "OpOperand", uses),
        **ends("user", "Operation *", lambda holder: _users(values(holder))),
        "Range<OpOperand> getUses()": uses,
        "Range<Operation *> getUsers()": lambda holder: _users(values(holder)),
        "using use_range": "Range<OpOperand>",
        "using user_range": "Range<Operation *>",
        "bool use_empty()": lambda holder: not any(each.is_used for each in values(holder)),
        "bool isUsedOutsideOfBlock(Block *)": lambda holder, block: any(
            user.parent_block is not block for user in _users(values(holder))
        ),
    }


def _set_all(op: Operation, pairs: Any, kept: Any = ()) -> None:
    for name, value in (dict.fromkeys(all_attributes(op, kept)) | by_name(pairs)).items():
        op.set_attribute(name, value)


_SHARED = {
    "MLIRContext *getContext()": always(CONTEXT),
    "Location getLoc()": attrgetter("location"),
    "InFlightDiagnostic emitOpError(Twine = {})": _emitter("error", True),
    **{
        f"InFlightDiagnostic emit{each.title()}(Twine = {{}})": _emitter(each, False)
        for each in ("error", "warning", "remark")
    },
    "void walk()": Special(walk_ops),
    "void hasTrait|mightHaveTrait()": HAS_TRAIT,
    **_uses_of(attrgetter("results")),
    **ends("operand", "Value", attrgetter("operands")),
    **ends("operand_type", "Type", attrgetter("operand_types")),
    **ends("result", "OpResult", attrgetter("results")),
    **ends("result_type", "Type", attrgetter("result_types")),
    **ends("successor", "Block *", attrgetter("successors")),
    "using operand_range": "OperandRange",
    "using result_range": "ResultRange",
    "using operand_type_range|result_type_range": "TypeRange",
    "void dump()": same,
    "unsigned getNumOperands()": lambda op: len(op.operands),
    "Value getOperand(unsigned)": lambda op, at: op.operands[at],
    "OperandRange getOperands()": attrgetter("operands"),
    "TypeRange getOperandTypes()": attrgetter("operand_types"),
    "unsigned getNumResults()": lambda op: len(op.results),
    "OpResult getResult|getOpResult(unsigned)": lambda op, at: op.results[at],
    "ResultRange getResults|getOpResults()": attrgetter("results"),
    "TypeRange getResultTypes()": attrgetter("result_types"),
    "unsigned getNumRegions()": lambda op: len(op.regions),
    "Region &getRegion(unsigned)": lambda op, at: op.regions[at],
    "unsigned getNumSuccessors()": lambda op: len(op.successors),
    "Block *getSuccessor(unsigned)": lambda op, at: op.successors[at],
    "ArrayRef<Block *> getSuccessors()": attrgetter("successors"),
    "Operation *getParentOp()": attrgetter("parent_op"),
}
HEADER.cls("mlir::Operation", layout=OPAQUE, family="op", **of_class(Operation), members={
    **_SHARED,
    "operator Operation *()": lambda op: op,  # lets a predicate pass `$_op` for `&$_op`
    "OperationName getName()": attrgetter("spec"),
    "ArrayRef<Region> getRegions()": attrgetter("regions"),
    "std::optional<OperationName> getRegisteredInfo()": lambda op: [op.spec] if op.spec.registered else None,
    "bool isRegistered()": lambda op: op.spec.registered,
    "Dialect *getDialect()": lambda op: _dialect(op.spec),
    "Block *getBlock()": attrgetter("parent_block"),
    "Region *getParentRegion()": attrgetter("parent_region"),
    "<T> T getParentOfType(@test<T>)": lambda op, test: enclosing(op.parent_op, test),
    "<T> Operation *getParentWithTrait()": Made(
        lambda instance: (
            partial(lambda test, op: enclosing(op.parent_op, test),
                    instance.scope.host.trait_test(instance.arguments["T"]))
        )
    ),
    "Operation *getNextNode()": attrgetter("next_op"),
    "Operation *getPrevNode()": attrgetter("previous_op"),
    "bool isAncestor(Operation *)": lambda op, other: op.is_ancestor_of(other),
    "bool isProperAncestor(Operation *)": lambda op, other: op is not other and op.is_ancestor_of(other),
    "bool isBeforeInBlock(Operation *)": lambda op, other: op.is_before(other),
    "Attribute getAttr(StringRef)": lambda op, name: op.get_attribute(name),
    "<T> T getAttrOfType(StringRef, @test<T>)": lambda op, name, test: only_if(test, op.get_attribute(name)),
    "bool hasAttr(StringRef)": lambda op, name: op.get_attribute(name) is not None,
    "<T> bool hasAttrOfType(StringRef, @test<T>)":
        lambda op, name, test: only_if(test, op.get_attribute(name)) is not None,
    "Attribute getDiscardableAttr(StringRef)": lambda op, name: op.attributes.get(name),
    "std::optional<Attribute> getInherentAttr(StringRef)":
        lambda op, name: [op.get_attribute(name)] if name in op.spec.property_index else None,
    "ArrayRef<NamedAttribute> getAttrs()": lambda op: named(all_attributes(op)),
    "ArrayRef<NamedAttribute> getDiscardableAttrs()": lambda op: named(op.attributes),
    "ArrayRef<NamedAttribute> getDialectAttrs()":
        lambda op: [pair for pair in named(op.attributes) if "." in pair[0].value],
    "DictionaryAttr getAttrDictionary()": lambda op: DictionaryAttr(all_attributes(op)),
    "DictionaryAttr getDiscardableAttrDictionary|getRawDictionaryAttrs()": lambda op: DictionaryAttr(op.attributes),
    "OpaqueProperties getPropertiesStorage()": same,
    "void setAttr|setDiscardableAttr|setInherentAttr(StringRef, Attribute)": _replace_attribute,
    "Attribute removeAttr|removeDiscardableAttr(StringRef)": lambda op, name: _replace_attribute(op, name, None),
    "void setLoc(Location)": lambda op, location: op.set_location(location),
    "ArrayRef<OpOperand> getOpOperands()": lambda op: [(op, at) for at in range(len(op.operands))],
    "OpOperand &getOpOperand(unsigned)": lambda op, at: (op, at),
    "bool hasOneUse()": lambda op: len(_users(op.results)) == 1,
    "bool hasSuccessors()": lambda op: bool(op.successors),
    "void hasPromiseOrImplementsInterface()": CASTS["any void isa|isa_and_nonnull|isa_and_present()"],
    "Attribute getPropertiesAsAttribute()": lambda op: DictionaryAttr(op.properties) if op.properties else None,
    "<T> T getDiscardableAttrOfType(StringRef, @test<T>)":
        lambda op, name, test: only_if(test, op.attributes.get(name)),
    "bool hasDiscardableAttr(StringRef)": lambda op, name: name in op.attributes,
    "void setAttrs(ArrayRef<NamedAttribute>)": lambda op, pairs: _set_all(op, pairs, op.properties),
    "void setOperand(unsigned, Value)": lambda op, at, value: op.set_operand(at, value),
    "void setOperands(ValueRange)": lambda op, values: op.set_operands(values),
    "void print(raw_ostream &, OpPrintingFlags = {})": lambda op, out, _: out.write(render_op_in_message.call(op)),
    "static Operation *create(const OperationState &state)": "return OpBuilder(state.getContext()).create(state);",
})  # fmt: skip
HEADER.cls("mlir::OpState", is_last_resort=True, layout=HANDLE, family="op", **of_class(Operation), members={
    **_SHARED,
    "Operation *getOperation()": same,
    "Operation *operator->()": same,
    "operator Operation *()": same,
    "Operation &operator*()": same,
    "RegionRange getRegions()": attrgetter("regions"),
    "Type getType(unsigned)": lambda op, at: op.result_types[at],
    "Block *getBody(unsigned = 0)": lambda op, at: op.regions[at].entry,
    "Region &getBodyRegion(unsigned = 0)": lambda op, at: op.regions[at],
})  # fmt: skip


def properties_as(holder: Any, type: Any) -> Any:
    """The struct of the properties of an op, or of an `OperationState`."""
    if not isinstance(holder, Operation):
        return holder and holder["properties"]
    held: Any = holder.properties.items()
    return type.layout.zero() | {name: list(each) if name.endswith("SegmentSizes") else each for name, each in held}


HEADER.cls("mlir::OpaqueProperties", layout=HANDLE, members={
    "<T> T as(@type<T>)": lambda holder, pointer: properties_as(holder, pointer.target),
})  # fmt: skip
HEADER.alias("mlir::PropertyRef", "mlir::OpaqueProperties")


def spec_of(name: str) -> Any:
    parser = current.session.parser
    context = (current.session.context or current_context()) if parser is None else parser.context
    return context.op_spec(name) or unregistered_spec(str(name))


def _has_interface(spec: Any, test: Any) -> Any:
    return test(create_op(spec, (), ()))  # only its class is asked about


HEADER.cls("mlir::OperationName", layout=HANDLE, family="name", members={
    "new(StringRef, MLIRContext *)": lambda name, _: spec_of(name),
    "static std::optional<OperationName> lookup(StringRef, MLIRContext *)":
        lambda name, _: [spec] if (spec := spec_of(name)).registered else None,
    "StringRef getStringRef()": attrgetter("name"),
    "StringAttr getIdentifier()": lambda spec: StringAttr(spec.name),
    "StringRef getDialectNamespace()": attrgetter("dialect_name"),
    "StringRef stripDialect()": lambda spec: spec.name.partition(".")[2],
    "Dialect *getDialect()": _dialect,
    "MLIRContext *getContext()": always(CONTEXT),
    "bool isRegistered()": attrgetter("registered"),
    "std::optional<OperationName> getRegisteredInfo()": lambda spec: [spec] if spec.registered else None,
    "ArrayRef<StringAttr> getAttributeNames()": lambda spec: [*map(StringAttr, spec.property_index)],
    "void print(raw_ostream &)": lambda spec, out: out.write(spec.name),
    "<T> bool hasInterface|getInterface(@test<T>)": _has_interface,
    "<T> bool mightHaveInterface(@test<T>)": lambda spec, test: not spec.registered or _has_interface(spec, test),
    "void hasTrait|mightHaveTrait()": HAS_TRAIT,
})  # fmt: skip
HEADER.alias("mlir::RegisteredOperationName", "mlir::OperationName")
HEADER.cls("mlir::Dialect", layout=OPAQUE, family="dialect", is_value=True, state=dialect_state,
           test=lambda value: isinstance(value, str), members={
    "StringRef getNamespace()": same,
    "MLIRContext *getContext()": always(CONTEXT),
    "<T> T *getRegisteredInterface()":
        Made(lambda instance: lambda name: instance.scope.host.dialect_interface(name, instance.arguments["T"])),
})  # fmt: skip
HEADER.cls("mlir::MLIRContext", layout=OPAQUE, is_context=True, members={
    "DiagnosticEngine &getDiagEngine()": same,
    "bool allowsUnregisteredDialects()": lambda _: current_context().allow_unregistered,
    "<T> T *getLoadedDialect|getOrLoadDialect|loadDialect(@type<T>)":
        lambda _, cls: intern(cls.options.get("dialect") or cls.scope.world.dialect_around(cls.namespace)),
    "Dialect *getLoadedDialect|getOrLoadDialect(StringRef)": lambda _, name: intern(str(name)),
})  # fmt: skip


def _generic_name(value: Value) -> str:
    """As in the generic form of the nearest isolated op."""
    start = value.op or getattr(value.parent_block, "parent_op", None)
    root = enclosing(start, lambda op: op.parent_op is None or (op.spec.is_isolated and op is not value.op))
    if root is None:
        raise Unknown("Value::printAsOperand")
    names = Names(root, PrintOptions(generic=True), False).values
    allocate(len(names))
    return names[value]


HEADER.cls("mlir::Value", layout=HANDLE, family="value", **of_class(Value), members={
    **CASTS,
    "Type getType()": attrgetter("type"),
    "void setType(Type)": lambda value, type: value.set_type(type),
    "MLIRContext *getContext()": always(CONTEXT),
    "Location getLoc()": attrgetter("location"),
    "void setLoc(Location)": lambda value, location: value.set_location(location),
    "Operation *getDefiningOp()": attrgetter("op"),
    "<T> T getDefiningOp(@test<T>)": lambda value, test: only_if(test, value.op),
    "Block *getParentBlock()": attrgetter("parent_block"),
    "Region *getParentRegion()": lambda value: value.parent_block and value.parent_block.parent_region,
    "Iterator<Operation *> user_begin()": lambda value: (value.users, 0),
    "Iterator<Operation *> user_end()": lambda value: (value.users, len(value.uses)),
    **_uses_of(lambda value: [value]),
    "bool hasOneUse()": attrgetter("has_one_use"),
    "unsigned getNumUses()": lambda value: len(value.uses),
    "bool hasNUses(unsigned)": lambda value, count: len(value.uses) == count,
    "bool hasNUsesOrMore(unsigned)": lambda value, count: len(value.uses) >= count,
    "void printAsOperand(raw_ostream &, OpPrintingFlags)": lambda value, out, _: out.write(_generic_name(value)),
    "void *getAsOpaquePointer|getImpl()": same,
    "void print(raw_ostream &, OpPrintingFlags = {})": lambda value, out, _: out.write(value_text(value)),
    "void dump()": same,
})  # fmt: skip
HEADER.cls(
    "mlir::OpResult",
    "Value",
    **of_class(Value, lambda value: value.op is not None),
    members={"Operation *getOwner()": attrgetter("op"), "unsigned getResultNumber()": attrgetter("index")},
)
HEADER.cls(
    "mlir::BlockArgument",
    "Value",
    **of_class(Value, lambda value: value.op is None),
    members={"Block *getOwner()": attrgetter("parent_block"), "unsigned getArgNumber()": attrgetter("index")},
)
HEADER.cls(
    "<T> mlir::TypedValue",
    "Value",
    members={"T getType()": attrgetter("type")},
    make_test=lambda scope, cls: partial(
        lambda test, value: isinstance(value, Value) and test(value.type), any_test(scope, cls.arguments)
    ),
)
HEADER.cls("mlir::OpOperand", layout=OPAQUE, family=None, members={
    "Value get()": lambda use: use[0].operands[use[1]],
    "Operation *getOwner()": lambda use: use[0],
    "unsigned getOperandNumber()": lambda use: use[1],
})  # fmt: skip
HEADER.cls(
    "mlir::OpFoldResult",
    "PointerUnion<Attribute, Value>",
    accepts=lambda *given: given[2].bases[0].options["accepts"](*given),
)
_VALUES = {
    "using iterator": "Iterator<Value>",
    "TypeRange getTypes|getType()": types_of,
    "ValueRange getValues()": same,
    "unsigned getBeginOperandIndex()": _begin_index,
    "explicit new(int, size_t)": lambda *_: [],  # a null start, and so no values
    "using type_range": "TypeRange",
    "explicit new(Iterator<Value>, Iterator<Value>)": between,
}
_SHAPES = {
    "ShapeAdaptor getShape(int)": lambda values, at: shape_in(values[at].type) if 0 <= at < len(values) else None,
    "ShapeAdaptor getShape(Value)": lambda _, value: shape_in(value.type),
}
for _name, _base in (
    ("ValueRange", ""),
    ("OperandRange", "ValueRange"),
    ("ResultRange", "ValueRange"),
    ("ValueShapeRange", "ValueRange"),
):
    _slices = {
        f"{_name} {each}": meaning
        for each, meaning in {
            "drop_front(size_t = 1)": lambda values, count: values[count:],
            "take_front(size_t = 1)": lambda values, count: values[:count],
            "drop_back(size_t = 1)": lambda values, count: values[: len(values) - count],
            "take_back(size_t = 1)": lambda values, count: values[len(values) - count :],
            "slice(size_t, size_t)": lambda values, start, count: values[start : start + count],
        }.items()
    }
    HEADER.cls(
        f"mlir::{_name}",
        _base,
        layout=SEQUENCE,
        element="OpResult" if _name == "ResultRange" else "Value",
        accepts=accept_elements if "Value" in _name else None,
        from_items=lambda cls: same,
        members=_VALUES | _slices | {"ValueShapeRange": _SHAPES, "ResultRange": _uses_of(same)}.get(_name, {}),
    )
HEADER.alias("mlir::OperandRangeRange", "ArrayRef<OperandRange>")
HEADER.alias("mlir::TypeRangeRange", "ArrayRef<TypeRange>")
HEADER.alias("<R> mlir::ValueTypeRange", "mlir::TypeRange")
HEADER.cls(
    "mlir::RegionRange",
    layout=SEQUENCE,
    element="Region *",
    accepts=lambda scope, operand, cls: (
        accept_elements(scope, operand, cls)
        or ((1010, operand) if "Region" in operand.type.name and "<" in operand.type.name else None)
    ),
)
HEADER.alias("mlir::BlockRange mlir::SuccessorRange", "ArrayRef<Block *>")


HEADER.functions("mlir", {
    "raw_ostream &operator<<(raw_ostream &, OperationName)": writer(attrgetter("name")),
    "raw_ostream &operator<<(raw_ostream &, Value)": writer(value_text),
})  # fmt: skip
