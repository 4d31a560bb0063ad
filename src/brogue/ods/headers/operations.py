"""Operation.h, OpDefinition.h, Value.h, ValueRange.h, Block.h, Region.h, Visitors.h and SymbolTable.h.

An `OperationName` is an op's spec, and a `Dialect` its name.
"""

from __future__ import annotations

from functools import partial
from operator import attrgetter
from sys import intern
from typing import Any

from brogue.analysis.symbols import SymbolTables, nearest_symbol_table, ops_in_scope, symbol_references
from brogue.analysis.verifier import current_context
from brogue.cpp.errors import Unknown
from brogue.cpp.functions import Call, Made, Special
from brogue.cpp.library.casting import CASTS, any_test
from brogue.cpp.library.strings import writer
from brogue.cpp.library.vectors import SEQUENCE, accept_elements, between
from brogue.cpp.limits import step
from brogue.cpp.tables import HANDLE, OPAQUE, Header, test_of
from brogue.cpp.types import Expr, Layout, apply, same
from brogue.ir.attributes import DictionaryAttr, StringAttr, SymbolRefAttr
from brogue.ir.construction import create_op
from brogue.ir.context import unregistered_spec
from brogue.ir.core import Block, Operation, Region, Value, position_of
from brogue.ods.headers.attributes import named, only_if
from brogue.ods.headers.diagnostics import CONTEXT, begin, current, of_class, value_text
from brogue.ods.headers.shapes import shape_in
from brogue.ods.headers.types import ADVANCE, HAS_TRAIT, INTERRUPT, SKIP, types_of, walker
from brogue.text.printing.op_printer import all_attributes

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


def _walk(call: Call) -> Expr:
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


def _parent(op: Operation | None, test: Any) -> Operation | None:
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


_SHARED = {
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "Location getLoc()": attrgetter("location"),
    "InFlightDiagnostic emitOpError(Twine = {})": _emitter("error", True),
    **{
        f"InFlightDiagnostic emit{each.title()}(Twine = {{}})": _emitter(each, False)
        for each in ("error", "warning", "remark")
    },
    "void walk()": Special(_walk),
    "void hasTrait|mightHaveTrait()": HAS_TRAIT,
    "bool use_empty()": lambda op: not any(each.is_used for each in op.results),
    "unsigned getNumOperands()": lambda op: len(op.operands),
    "Value getOperand(unsigned)": lambda op, at: op.operands[at],
    "OperandRange getOperands()": attrgetter("operands"),
    "TypeRange getOperandTypes()": attrgetter("operand_types"),
    "Iterator<Value> operand_begin()": lambda op: (op.operands, 0),
    "Iterator<Value> operand_end()": lambda op: (op.operands, len(op.operands)),
    "Iterator<Type> operand_type_begin()": lambda op: (op.operand_types, 0),
    "Iterator<Type> operand_type_end()": lambda op: (op.operand_types, len(op.operands)),
    "unsigned getNumResults()": lambda op: len(op.results),
    "OpResult getResult|getOpResult(unsigned)": lambda op, at: op.results[at],
    "ResultRange getResults|getOpResults()": attrgetter("results"),
    "TypeRange getResultTypes()": attrgetter("result_types"),
    "Iterator<Type> result_type_begin()": lambda op: (op.result_types, 0),
    "Iterator<Type> result_type_end()": lambda op: (op.result_types, len(op.results)),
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
    "<T> T getParentOfType(@test<T>)": lambda op, test: _parent(op.parent_op, test),
    "<T> Operation *getParentWithTrait()": Made(
        lambda instance: (
            partial(lambda test, op: _parent(op.parent_op, test),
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
    "void setAttr|setDiscardableAttr(StringRef, Attribute)": _replace_attribute,
    "Attribute removeAttr(StringRef)": lambda op, name: _replace_attribute(op, name, None),
    "void setLoc(Location)": lambda op, location: op.set_location(location),
    "ArrayRef<OpOperand> getOpOperands()": lambda op: [(op, at) for at in range(len(op.operands))],
    "OpOperand &getOpOperand(unsigned)": lambda op, at: (op, at),
    "Range<Operation *> getUsers()": lambda op: _users(op.results),
    "Range<OpOperand> getUses()": lambda op: [(use.op, use.index) for each in op.results for use in each.uses],
    "bool hasOneUse()": lambda op: len(_users(op.results)) == 1,
    "bool hasSuccessors()": lambda op: bool(op.successors),
    "using operand_range": "OperandRange",
    "using result_range": "ResultRange",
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
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "bool isRegistered()": attrgetter("registered"),
    "<T> bool hasInterface|getInterface(@test<T>)": _has_interface,
    "<T> bool mightHaveInterface(@test<T>)": lambda spec, test: not spec.registered or _has_interface(spec, test),
    "void hasTrait|mightHaveTrait()": HAS_TRAIT,
})  # fmt: skip
HEADER.alias("mlir::RegisteredOperationName", "mlir::OperationName")
HEADER.cls("mlir::Dialect", layout=OPAQUE, family="dialect", is_value=True, hides_fields=True,
           test=lambda value: isinstance(value, str), members={
    "StringRef getNamespace()": same,
    "MLIRContext *getContext()": lambda _: CONTEXT,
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

HEADER.cls("mlir::Value", layout=HANDLE, family="value", **of_class(Value), members={
    **CASTS,
    "Type getType()": attrgetter("type"),
    "void setType(Type)": lambda value, type: value.set_type(type),
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "Location getLoc()": attrgetter("location"),
    "void setLoc(Location)": lambda value, location: value.set_location(location),
    "Operation *getDefiningOp()": attrgetter("op"),
    "<T> T getDefiningOp(@test<T>)": lambda value, test: only_if(test, value.op),
    "Block *getParentBlock()": attrgetter("parent_block"),
    "Region *getParentRegion()": lambda value: value.parent_block and value.parent_block.parent_region,
    "Range<Operation *> getUsers()": attrgetter("users"),
    "Range<OpOperand> getUses()": lambda value: [(use.op, use.index) for use in value.uses],
    "Iterator<Operation *> user_begin()": lambda value: (value.users, 0),
    "Iterator<Operation *> user_end()": lambda value: (value.users, len(value.uses)),
    "bool use_empty()": lambda value: not value.is_used,
    "bool hasOneUse()": attrgetter("has_one_use"),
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
        members=_VALUES | _slices | (_SHAPES if _name == "ValueShapeRange" else {}),
    )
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


def _is_reachable(block: Block, other: Block) -> bool:
    """Along at least one edge."""
    seen: set[Block] = set()
    pending = [block]
    while pending:
        step()
        fresh = set(pending.pop().successors) - seen
        seen |= fresh
        pending += fresh
    return other in seen


def _ops_in(region: Region) -> list[Operation]:
    return [op for block in region.blocks for op in block.ops]


def _neighbour(offset: int) -> Any:
    def find(items: Any, item: Any) -> Any:
        at = items.index(item) + offset
        return items[at] if 0 <= at < len(items) else None

    return find


HEADER.cls("<T> llvm::iplist", "Range<T>", layout=OPAQUE, members={
    "T *getNextNode(T &)": _neighbour(1),
    "T *getPrevNode(T &)": _neighbour(-1),
})  # fmt: skip
HEADER.cls("mlir::Block", layout=Layout(Block, is_object=True), family="block", **of_class(Block), element="Operation",
           items=attrgetter("ops"), members={
    "Operation &front()": attrgetter("first_op"),
    "Operation &back()": attrgetter("last_op"),
    "bool empty()": lambda block: block.first_op is None,
    "iplist<Operation> &getOperations()": attrgetter("ops"),
    "using OpListType": "iplist<Operation>",
    "using iterator": "Iterator<Operation>",
    "Operation *findAncestorOpInBlock(Operation &)": lambda block, op: _parent(op, lambda at: at.parent_block is block),
    "<T> Range<T> getOps(@test<T>)": lambda block, test: [*filter(test, block.ops)],
    "Range<Operation> without_terminator()": lambda block: block.ops[:-1],
    "Operation *getTerminator()": attrgetter("last_op"),
    "bool mightHaveTerminator()": lambda block: (
        block.last_op is not None and (block.last_op.spec.is_terminator or not block.last_op.spec.registered)
    ),
    "ArrayRef<BlockArgument> getArguments()": attrgetter("arguments"),
    "BlockArgument getArgument(unsigned)": lambda block, at: block.arguments[at],
    "unsigned getNumArguments()": lambda block: len(block.arguments),
    "bool args_empty()": lambda block: not block.arguments,
    "TypeRange getArgumentTypes()": attrgetter("argument_types"),
    "BlockArgument addArgument(Type, Location)": lambda block, type, location: block.add_argument(type, location),
    "void addArguments(TypeRange, ArrayRef<Location>)":
        lambda block, types, locations: [*map(block.add_argument, types, locations)],
    "void push_back(Operation *)": lambda block, op: block.append(op),
    "Region *getParent()": attrgetter("parent_region"),
    "Operation *getParentOp()": attrgetter("parent_op"),
    "bool isEntryBlock()": attrgetter("is_entry"),
    "Range<Block *> getSuccessors()": attrgetter("successors"),
    "Range<Block *> getPredecessors()": attrgetter("predecessors"),
    "bool hasNoSuccessors()": lambda block: not block.successors,
    "unsigned getNumSuccessors()": lambda block: len(block.successors),
    "Block *getSinglePredecessor()": lambda block: block.predecessors[0] if block.edge_count == 1 else None,
    "Block *getUniquePredecessor()": lambda block: block.predecessors[0] if len({*block.predecessors}) == 1 else None,
    "Block *getSuccessor(unsigned)": lambda block, at: block.successors[at],
    "Iterator<BlockArgument> args_begin()": lambda block: (block.arguments, 0),
    "Iterator<BlockArgument> args_end()": lambda block: (block.arguments, len(block.arguments)),
    "bool isReachable(Block *)": _is_reachable,
    "bool hasNoPredecessors()": lambda block: not block.edge_count,
    "void walk()": Special(_walk),
    "using BlockArgListType": "ArrayRef<BlockArgument>",
})  # fmt: skip
HEADER.cls("mlir::Region", layout=Layout(Region, is_object=True), family="region", **of_class(Region), element="Block",
           items=attrgetter("blocks"), members={
    "explicit new(Operation *)": lambda _: Region(),
    "Block &front()": lambda region: region.blocks[0] if region.is_empty else region.entry,
    "bool empty()": attrgetter("is_empty"),
    "iplist<Block> &getBlocks()": attrgetter("blocks"),
    "using iterator": "Iterator<Block>",
    "bool hasOneBlock()": lambda region: len(region) == 1,
    "Range<Operation> getOps()": _ops_in,
    "Iterator<Operation> op_begin()": lambda region: (_ops_in(region), 0),
    "Iterator<Operation> op_end()": lambda region: ((), sum(map(len, region.blocks))),
    "using BlockListType": "iplist<Block>",
    "<T> Range<T> getOps(@test<T>)": lambda region, test: [*filter(test, _ops_in(region))],
    "ArrayRef<BlockArgument> getArguments()": attrgetter("arguments"),
    "BlockArgument getArgument(unsigned)": lambda region, at: region.arguments[at],
    "unsigned getNumArguments()": lambda region: len(region.arguments),
    "bool args_empty()": lambda region: not region.arguments,
    "TypeRange getArgumentTypes()": lambda region: types_of(region.arguments),
    "BlockArgument addArgument(Type, Location)":
        lambda region, type, location: region.entry.add_argument(type, location),
    "void addArguments(TypeRange, ArrayRef<Location>)":
        lambda region, types, locations: [*map(region.entry.add_argument, types, locations)],
    "Iterator<BlockArgument> args_begin()": lambda region: (region.arguments, 0),
    "Iterator<BlockArgument> args_end()": lambda region: (region.arguments, len(region.arguments)),
    "Block &emplaceBlock()": lambda region: region.append(Block()),
    "void push_back(Block *)": lambda region, block: region.append(block),
    "void takeBody(Region &)": lambda region, other: region.take_blocks(other),
    "Operation *getParentOp()": attrgetter("parent_op"),
    "Region *getParentRegion()": attrgetter("parent_region"),
    "<T> T getParentOfType(@test<T>)": lambda region, test: _parent(region.parent_op, test),
    "unsigned getRegionNumber()": lambda region: region.parent_op.regions.index(region),
    "bool isAncestor(Region *)": lambda region, other: region.is_ancestor_of(other),
    "bool isProperAncestor(Region *)": lambda region, other: region is not other and region.is_ancestor_of(other),
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "Location getLoc()": lambda region: region.parent_op.location,
    "void walk()": Special(_walk),
    "using BlockArgListType": "ArrayRef<BlockArgument>",
})  # fmt: skip


def _key(symbol: Any) -> Any:
    return symbol.value if isinstance(symbol, StringAttr) else symbol


def visibility_of(op: Operation) -> int:
    return ("public", "private", "nested").index(getattr(op.get_attribute("sym_visibility"), "value", "public"))


def _lookups(prefix: str, tables: Any) -> dict[str, Any]:
    """`tables` gives the cache of tables, and the arguments that follow it."""
    found = {}
    for name, method in (("lookupSymbolIn", "lookup_in"), ("lookupNearestSymbolFrom", "lookup")):
        for key in ("StringAttr", "SymbolRefAttr", "StringRef"):
            look = lambda cache, op, symbol, method=method: getattr(cache, method)(op, _key(symbol))  # noqa: E731
            found[f"{prefix}Operation *{name}(Operation *, {key})"] = lambda *given, look=look: look(*tables(given))
            found[f"<T> {prefix}T {name}(Operation *, {key}, @test<T>)"] = lambda *given, look=look: only_if(
                given[-1], look(*tables(given[:-1]))
            )
    return found


def _is_unused(name: StringAttr, scope: Operation) -> bool:
    """Whether no op in `scope`, nor `scope` itself, refers to a symbol."""
    ops = ops_in_scope(scope) if scope.spec.is_symbol_table else [scope, *ops_in_scope(scope)]
    for op in ops:
        step()
        for reference in symbol_references(op):
            if not isinstance(reference, SymbolRefAttr):
                raise Unknown(f"'{reference}'", f"'{reference}' was kept as text")
            if reference.root == name.value:
                return False
    return True


HEADER.enum("mlir::SymbolTable::Visibility", "Public Private Nested")
HEADER.cls("mlir::SymbolTable", layout=OPAQUE, members={
    **_lookups("static ", lambda given: (SymbolTables(), *given)),
    "explicit new(Operation *)": lambda op: SymbolTables().of(op),
    "Operation *lookup(StringRef)": lambda table, name: table.lookup(name),
    "<T> T lookup(StringRef, @test<T>)": lambda table, name, test: only_if(test, table.lookup(name)),
    "Operation *getOp()": attrgetter("op"),
    "static bool symbolKnownUseEmpty(StringAttr, Operation *)": _is_unused,
    "static StringRef getSymbolAttrName()": lambda: "sym_name",
    "static StringRef getVisibilityAttrName()": lambda: "sym_visibility",
    "static StringAttr getSymbolName(Operation *)": lambda op: op.get_attribute("sym_name"),
    "static Visibility getSymbolVisibility(Operation *)": visibility_of,
    "static Operation *getNearestSymbolTable(Operation *)": nearest_symbol_table,
})  # fmt: skip
HEADER.cls(
    "mlir::SymbolTableCollection",
    layout=Layout(SymbolTables, is_object=True),
    members={**_lookups("", same), "SymbolTable &getSymbolTable(Operation *)": lambda tables, op: tables.of(op)},
)


HEADER.functions("mlir", {
    "raw_ostream &operator<<(raw_ostream &, OperationName)": writer(attrgetter("name")),
    "raw_ostream &operator<<(raw_ostream &, Value)": writer(value_text),
})  # fmt: skip
