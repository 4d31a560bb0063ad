"""Builders.h, and `OperationState` of OperationSupport.h."""

from __future__ import annotations

from functools import partial
from typing import Any

from brogue.cpp.closures import always
from brogue.cpp.functions import Call, Made, Special, given
from brogue.cpp.library.vectors import between
from brogue.cpp.tables import Header
from brogue.cpp.types import Expr, Layout, constant, same
from brogue.ir import affine_expr, attributes, types
from brogue.ir.affine import AffineMap
from brogue.ir.affine_expr import dim, symbol
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Region
from brogue.ir.elements import DenseArrayAttr, i32_array
from brogue.ir.locations import UNKNOWN_LOCATION, fuse
from brogue.ir.types import INDEX, FloatType, IntegerType
from brogue.ods.headers.attributes import DENSE_ARRAYS, ELEMENT_TYPES, by_name
from brogue.ods.headers.diagnostics import CONTEXT
from brogue.ods.headers.elements import make_dense
from brogue.ods.headers.operations import spec_of
from brogue.ods.headers.types import FLOAT_NAMES

HEADER = Header()


class Builder:
    """It inserts in `block`, before an op or at the end."""

    def __init__(self, block: Block | None = None, before: Operation | None = None, location: Any = None) -> None:
        self.location = location  # of an `ImplicitLocOpBuilder`
        self.block = block
        self.before = before

    def point(self, block: Block | None, before: Operation | None = None) -> None:
        self.block, self.before = block, before


def _number(type: Any) -> Any:
    return lambda value: FloatAttr(float(value), type) if isinstance(type, FloatType) else IntegerAttr(int(value), type)


def _numbers() -> dict[str, Any]:
    table = {}
    numbers = DENSE_ARRAYS | {
        "Index": INDEX,
        "F16": types.F16,
        "SI32": IntegerType(32, "signed"),
        "UI32": IntegerType(32, "unsigned"),
    }
    for name, type in numbers.items():
        make, cpp = _number(type), ELEMENT_TYPES.get(name, "double" if name == "F16" else "int64_t")
        result = "Bool" if name == "Bool" else type.__class__.__name__.replace("Index", "Integer").removesuffix("Type")
        table[f"{result}Attr get{name}{result * (name not in ('Bool', 'Index'))}Attr({cpp})"] = (
            lambda _, value, make=make: make(value)
        )
        table[f"ArrayAttr get{name}ArrayAttr(ArrayRef<{cpp}>)"] = lambda _, values, make=make: ArrayAttr(
            [*map(make, values)]
        )
        for noun, container in (("Tensor", types.RankedTensorType), ("Vector", types.VectorType)):
            table[f"DenseIntElementsAttr get{name}{noun}Attr(ArrayRef<{cpp}>)"] = partial(
                lambda type, shaped, _, values: make_dense(shaped([len(values)], type), values), type, container
            )
        if name in DENSE_ARRAYS:
            table[f"Dense{name}ArrayAttr getDense{name}ArrayAttr(ArrayRef<{cpp}>)"] = lambda _, values, type=type: (
                DenseArrayAttr(type, list(values))
            )
    return table


def get_of(call: Call, name: str = "get", first: list[Expr] | None = None) -> Expr:
    """`T::get(context, ...)`, for `getType<T>(...)` and its kin."""
    context = constant(call.scope.world.library("mlir::MLIRContext").pointer, CONTEXT)
    arguments = [context, *call.arguments] if first is None else [*first, *call.arguments]
    return call.scope.expression(["call", ["name", ["(resolved)", call.explicit[0]], name], [*map(given, arguments)]])


_LAYOUT = Layout(Builder, is_object=True, copy=lambda old: Builder(old.block, old.before, old.location))
HEADER.cls("mlir::Builder", layout=_LAYOUT, is_context=True, members={
    "explicit new(MLIRContext *)": lambda _: Builder(),
    "explicit new(Operation *)": lambda _: Builder(),
    "MLIRContext *getContext()": always(CONTEXT),
    "void getType|getAttr()": Special(get_of),
    "Location getUnknownLoc()": lambda _: UNKNOWN_LOCATION,
    "Location getFusedLoc(ArrayRef<Location>, Attribute = {})": lambda _, *given: fuse(*given),
    "FloatType getF8E8M0Type()": lambda _: FloatType("f8E8M0FNU"),
    "IndexType getIndexType()": lambda _: INDEX,
    "NoneType getNoneType()": lambda _: types.NONE,
    **{
        f"IntegerType getI{width}Type()": lambda _, width=width: IntegerType(width)
        for width in (1, 2, 4, 8, 16, 32, 64)
    },
    **{
        f"FloatType get{spelling.upper()}Type|get{name}Type()": lambda _, spelling=spelling: FloatType(spelling)
        for name, spelling in FLOAT_NAMES.items()
    },
    "IntegerType getIntegerType(unsigned)": lambda _, width: IntegerType(width),
    "IntegerType getIntegerType(unsigned, bool)":
        lambda _, width, is_signed: IntegerType(width, "signed" if is_signed else "unsigned"),
    "FunctionType getFunctionType(TypeRange, TypeRange)":
        lambda _, inputs, results: types.FunctionType(inputs, results),
    "TupleType getTupleType(TypeRange)": lambda _, members: types.TupleType(members),
    **_numbers(),
    "IntegerAttr getIntegerAttr(Type, int64_t)": lambda _, type, value: IntegerAttr(value, type),
    "IntegerAttr getIntegerAttr(Type, APInt)": lambda _, type, value: IntegerAttr(value.bits, type),
    "FloatAttr getFloatAttr(Type, double)": lambda _, type, value: FloatAttr(value, type),
    "FloatAttr getFloatAttr(Type, APFloat)": lambda _, type, value: FloatAttr(value.value, type),
    "TypedAttr getZeroAttr(Type)":
        lambda _, type: make_dense(type, [0]) if isinstance(type, types.ShapedType) else _number(type)(0),
    "TypedAttr getOneAttr(Type)":
        lambda _, type: make_dense(type, [1]) if isinstance(type, types.ShapedType) else _number(type)(1),
    "UnitAttr getUnitAttr()": lambda _: attributes.UNIT,
    "StringAttr getStringAttr|getIdentifier(Twine)": lambda _, text: StringAttr(str(text)),
    "FlatSymbolRefAttr getSymbolRefAttr(StringRef)": lambda _, name: attributes.SymbolRefAttr(name),
    "ArrayAttr getArrayAttr(ArrayRef<Attribute>)": lambda _, members: ArrayAttr(members),
    "ArrayAttr getStrArrayAttr(ArrayRef<StringRef>)":
        lambda _, texts: ArrayAttr([StringAttr(str(each)) for each in texts]),
    "ArrayAttr getTypeArrayAttr(TypeRange)": lambda _, listed: ArrayAttr([*map(attributes.TypeAttr, listed)]),
    "ArrayAttr getAffineMapArrayAttr(ArrayRef<AffineMap>)":
        lambda _, maps: ArrayAttr([*map(attributes.AffineMapAttr, maps)]),
    "DictionaryAttr getDictionaryAttr(ArrayRef<NamedAttribute>)": lambda _, pairs: DictionaryAttr(by_name(pairs)),
    "NamedAttribute getNamedAttr(StringRef, Attribute)": lambda _, name, value: (StringAttr(str(name)), value),
    **{
        f"AffineExpr getAffine{make.__name__.title()}Expr(int64_t)": lambda _, value, make=make: make(value)
        for make in (dim, symbol, affine_expr.constant)
    },
    "AffineMap getEmptyAffineMap()": lambda _: AffineMap(0, 0, ()),
    "AffineMap getConstantAffineMap(int64_t)": lambda _, value: AffineMap(0, 0, [affine_expr.constant(value)]),
    "AffineMap getSingleDimShiftAffineMap(int64_t)": lambda _, shift: AffineMap(1, 0, [dim(0) + shift]),
    "AffineMap getShiftedAffineMap(AffineMap, int64_t)":
        lambda _, map, shift: map.with_results([each + shift for each in map.results]),
    "AffineMap getDimIdentityMap()": lambda _: AffineMap.identity(1),
    "AffineMap getSymbolIdentityMap()": lambda _: AffineMap(0, 1, [symbol(0)]),
    "AffineMap getMultiDimIdentityMap(unsigned)": lambda _, rank: AffineMap.identity(rank),
})  # fmt: skip


def attributes_in(state: dict[str, Any]) -> dict[str, Any]:
    """All that an `OperationState` holds by name, whichever way it was given."""
    listed = {name.value: value for name, value in state["attributes"]}
    if None in listed.values():
        listed = {name: value for name, value in listed.items() if value is not None}
    if state["propertiesAttr"] is None and not state["properties"]:
        return listed
    found = dict(getattr(state["propertiesAttr"], "entries", {}))
    for name, value in (state["properties"] or {}).items():
        if isinstance(value, list) and name.endswith("SegmentSizes"):
            found.update({name: i32_array(value)} if any(value) else {})
        elif name and value is not None:
            found[name] = state["properties"][""].options["to_attribute"](name, value)
    return found | listed


def create(builder: Builder, state: dict[str, Any]) -> Operation:
    types = None if state["infersTypes"] else state["types"]
    op = create_op(
        state["name"],
        state["operands"],
        types,
        attributes_in(state),
        state["regions"],
        state["successors"],
        state["location"],
    )
    return op if builder.block is None else builder.block.insert(op, builder.before)


def _new_block(builder: Builder, region: Region, at: Any, types: Any, locations: Any) -> Block:
    builder.point(block := region.append(Block()))
    for type, location in zip(types, locations, strict=True):
        block.add_argument(type, location)
    return block


def _op_at(block: Block, at: Any) -> Operation | None:
    return next(iter(block.ops[at[1] :]), None)


def _create(call: Call) -> Expr | None:
    assert call.this is not None
    if not call.explicit:
        return None
    return get_of(call, "create", [call.this])


HEADER.cls("mlir::OpBuilder", "Builder", members={
    "explicit new(MLIRContext *)": lambda _: Builder(),
    "explicit new(Operation *)": lambda op: Builder(op.parent_block, op),
    "explicit new(Region &)":
        lambda region: Builder() if region.is_empty else Builder(region.entry, region.entry.first_op),
    "static OpBuilder atBlockEnd(Block *)": Builder,
    "static OpBuilder atBlockBegin(Block *)": lambda block: Builder(block, block.first_op),
    "void setInsertionPointToStart(Block *)": lambda builder, block: builder.point(block, block.first_op),
    "void setInsertionPointToEnd(Block *)": Builder.point,
    "void setInsertionPoint(Operation *)": lambda builder, op: builder.point(op.parent_block, op),
    "void setInsertionPointAfter(Operation *)": lambda builder, op: builder.point(op.parent_block, op.next_op),
    "void clearInsertionPoint()": lambda builder: builder.point(None),
    "static OpBuilder atBlockTerminator(Block *)": lambda block: Builder(block, block.last_op),
    "InsertPoint saveInsertionPoint()": lambda builder: (builder.block, builder.before),
    "void restoreInsertionPoint(InsertPoint)": lambda builder, kept: builder.point(*kept),
    "Operation *insert(Operation *)": lambda builder, op: builder.block.insert(op, builder.before),
    "Block *getBlock|getInsertionBlock()": lambda builder: builder.block,
    "Block *createBlock(Region *, Iterator<Block> = {}, TypeRange = {}, ArrayRef<Location> = {})": _new_block,
    "Block *createBlock(Region *, Iterator<Block>, TypeRange, Location)":
        lambda builder, region, at, types, where: _new_block(builder, region, at, types, [where] * len(types)),
    "explicit new(Region *)":
        lambda region: Builder() if region.is_empty else Builder(region.entry, region.entry.first_op),
    "new(Block *, Iterator<Operation>)": lambda block, at: Builder(block, _op_at(block, at)),
    "void setInsertionPoint(Block *, Iterator<Operation>)":
        lambda builder, block, at: builder.point(block, _op_at(block, at)),
    "void setInsertionPointAfterValue(Value value)": """
        if (Operation *op = value.getDefiningOp()) setInsertionPointAfter(op);
        else setInsertionPointToStart(value.getParentBlock());""",
    "Operation *create|createOperation(const OperationState &)": create,
    "void create()": Special(_create),
})  # fmt: skip
HEADER.cls("mlir::ImplicitLocOpBuilder", "OpBuilder", members={
    "new(Location, MLIRContext *)": lambda location, _: Builder(location=location),
    "new(Location, const OpBuilder &)": lambda location, other: Builder(other.block, other.before, location),
    "static ImplicitLocOpBuilder atBlockEnd(Location, Block *)": lambda location, block: Builder(block, None, location),
    "static ImplicitLocOpBuilder atBlockBegin(Location, Block *)":
        lambda location, block: Builder(block, block.first_op, location),
    "Location getLoc()": lambda builder: builder.location,
    "void setLoc(Location)": lambda builder, location: setattr(builder, "location", location),
    "<T, Ts...> T create(Ts... given)": "return T::create(*this, getLoc(), given...);",
})  # fmt: skip
HEADER.cls("mlir::OpBuilder::InsertPoint", layout=Layout(lambda: (None, None)))
HEADER.cls(
    "mlir::OpBuilder::InsertionGuard",
    layout=Layout(destroy=lambda kept: kept[0].point(*kept[1:])),
    members={"new(OpBuilder &)": lambda builder: (builder, builder.block, builder.before)},
)


def new_state(instance: Any) -> Any:
    blank = instance.scope.owner.layout.zero
    return lambda location, name: (
        blank() | {"location": location, "name": spec_of(name) if isinstance(name, str) else name}
    )


def _add_region(state: dict[str, Any], region: Region | None = None) -> Region:
    state["regions"].append(region or Region())
    added: Region = state["regions"][-1]
    return added


def _properties(state: dict[str, Any], zero: Any) -> Any:
    state["properties"] = state["properties"] or zero()
    return state["properties"]


HEADER.cls("mlir::OperationState", members={
    "Location location": None,
    "OperationName name": None,
    "SmallVector<Value> operands": None,
    "SmallVector<Type> types": None,
    "NamedAttrList attributes": None,
    "SmallVector<Block *> successors": None,
    "SmallVector<std::unique_ptr<Region>> regions": None,
    "Attribute propertiesAttr": None,
    "OpaqueProperties properties": None,
    "bool infersTypes": None,
    "new(Location, StringRef)": Made(new_state),
    "new(Location, OperationName)": Made(new_state),
    "MLIRContext *getContext()": always(CONTEXT),
    "void addOperands(ValueRange)": lambda state, values: state["operands"].extend(values),
    "void addTypes(TypeRange)": lambda state, listed: state["types"].extend(listed),
    "void addAttribute(StringRef, Attribute)":
        lambda state, name, value: state["attributes"].append((StringAttr(str(name)), value)),
    "void addAttributes(ArrayRef<NamedAttribute>)": lambda state, pairs: state["attributes"].extend(pairs),
    "<T> void addTypes(Iterator<T>, Iterator<T>)": lambda state, *ends: state["types"].extend(between(*ends)),
    "void addSuccessors(ArrayRef<Block *>)": lambda state, blocks: state["successors"].extend(blocks),
    "Region *addRegion()": _add_region,
    "void addRegion(std::unique_ptr<Region>)": _add_region,
    "void addRegions(ArrayRef<std::unique_ptr<Region>>)": lambda state, regions: state["regions"].extend(regions),
    "<T> T &getOrAddProperties(@zero<T>)": _properties,
    "OpaqueProperties getRawProperties()": same,
})  # fmt: skip
