"""The methods of MLIR's and LLVM's C++ classes, by the Python class of the receiver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from operator import attrgetter
from typing import Any

from brogue.ir import attributes, types
from brogue.ir.affine import AffineMap
from brogue.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr, StringAttr
from brogue.ir.core import Block, Operation, Region, Value
from brogue.ir.elements import DenseArrayAttr, ElementsAttr
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.ir.types import DYNAMIC, INDEX, FloatType, IntegerType, ShapedType, VectorType, bit_width
from brogue.ods.cpp.classes import CLASSES, DENSE_ARRAYS, FLOAT_NAMES
from brogue.ods.cpp.values import BUILDER, APInt, Builder, Function, Invalid, equal, items
from brogue.support.interning import memoized

Table = dict[str, Any]  # functions that take the receiver first


def _getters(**fields: str) -> Table:
    return {method: attrgetter(field) for method, field in fields.items()}


def _same(receiver: Any) -> Any:
    return receiver


def _is_integer(signedness: str | None) -> Function:
    def test(type: Type, width: int | None = None) -> bool:
        return isinstance(type, IntegerType) and signedness in (None, type.signedness) and width in (None, type.width)

    return test


def _is_float(name: str) -> Function:
    return lambda type: isinstance(type, FloatType) and type.name == name


def _float(name: str) -> Function:
    return lambda _: FloatType(name)


def _constant(value: object) -> Function:
    return lambda _: value


def item_at(sequence: Sequence[Any], index: int) -> Any:
    if not 0 <= index < len(sequence):
        raise Invalid
    return sequence[index]


def _shape(type: Any) -> tuple[int, ...]:
    if not getattr(type, "has_rank", True):
        raise Invalid
    return tuple(type.shape)


def _count(type: Any) -> int:
    if DYNAMIC in _shape(type):
        raise Invalid
    return prod(type.shape)


def _clone(type: ShapedType, first: Any, element: Type | None = None) -> Type:
    return type.clone(None, first) if isinstance(first, Type) else type.clone(first, element)


def _scaled(type: Any, scale: int) -> Type | None:
    if isinstance(type, ShapedType):
        element = _scaled(type.element_type, scale)
        return None if element is None else type.clone(None, element)
    if isinstance(type, IntegerType):
        return IntegerType(type.width * scale, type.signedness)
    return FloatType(f"f{type.width * scale}") if type.width * scale in (32, 64) else None


def _reshaped(type: ShapedType, change: Callable[[list[tuple[int, bool]]], Any]) -> Type:
    """For the `Builder` of a shaped type, which is the type itself here."""
    dimensions = change(list(zip(type.shape, getattr(type, "scalable", [False] * type.rank), strict=True)))
    shape = [size for size, _ in dimensions]
    if isinstance(type, VectorType):
        return VectorType(shape, type.element_type, [scalable for _, scalable in dimensions])
    return type.clone(shape)


_SIGNLESS = _is_integer("signless")
_TYPE: Table = {
    "isInteger": _is_integer(None),
    "isSignlessInteger": _SIGNLESS,
    "isSignedInteger": _is_integer("signed"),
    "isUnsignedInteger": _is_integer("unsigned"),
    "isIndex": lambda type: type is INDEX,
    "isFloat": lambda type, width=None: isinstance(type, FloatType) and width in (None, type.width),
    "isIntOrIndex": lambda type: type is INDEX or isinstance(type, IntegerType),
    "isIntOrFloat": lambda type: isinstance(type, IntegerType | FloatType),
    "isIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, IntegerType | FloatType),
    "isSignlessIntOrIndex": lambda type: type is INDEX or _SIGNLESS(type),
    "isSignlessIntOrFloat": lambda type: isinstance(type, FloatType) or _SIGNLESS(type),
    "isSignlessIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, FloatType) or _SIGNLESS(type),
    "getIntOrFloatBitWidth": bit_width,
    **{f"is{name}": _is_float(spelling) for name, spelling in FLOAT_NAMES.items()},
    **{f"is{spelling.upper()}": _is_float(spelling) for spelling in FLOAT_NAMES.values()},
}
# These read only `shape` and `element_type`, so they serve a dialect's own shaped types too.
SHAPED: Table = {
    "getElementType": attrgetter("element_type"),
    "getElementTypeBitWidth": lambda type: bit_width(type.element_type),
    "hasRank": lambda type: getattr(type, "has_rank", True),
    "getShape": _shape,
    "getRank": lambda type: len(_shape(type)),
    "getNumElements": _count,
    "getDimSize": lambda type, index: item_at(_shape(type), index),
    "isDynamicDim": lambda type, index: item_at(_shape(type), index) == DYNAMIC,
    "isStaticDim": lambda type, index: item_at(_shape(type), index) != DYNAMIC,
    "getNumDynamicDims": lambda type: _shape(type).count(DYNAMIC),
    "hasStaticShape": lambda type, shape=None: (
        getattr(type, "has_rank", True) and DYNAMIC not in type.shape and shape in (None, type.shape)
    ),
}
_SHAPED_BUILDER: Table = {
    "clone": _clone,
    "cloneWith": lambda type, shape, element: type.clone(shape if shape or not type.rank else None, element),
    "scaleElementBitwidth": _scaled,
    "setElementType": lambda type, element: type.clone(None, element),
    "setShape": lambda type, shape, scalable=(): (
        VectorType(shape, type.element_type, scalable) if isinstance(type, VectorType) else type.clone(shape)
    ),
    "setDim": lambda type, at, size: _reshaped(type, lambda old: [*old[:at], (size, old[at][1]), *old[at + 1 :]]),
    "dropDim": lambda type, at: _reshaped(type, lambda old: old[:at] + old[at + 1 :]),
}
_RANGE: Table = {
    "size": lambda range: len(items(range)),
    "empty": lambda range: not items(range),
    "front": lambda range: item_at(items(range), 0),
    "back": lambda range: item_at(items(range), len(items(range)) - 1),
    "drop_front": lambda range, count=1: items(range)[count:],
    "drop_back": lambda range, count=1: items(range)[: max(len(items(range)) - count, 0)],
    "take_front": lambda range, count=1: items(range)[:count],
    "take_back": lambda range, count=1: items(range)[max(len(items(range)) - count, 0) :],
    "slice": lambda range, start, count=None: items(range)[start:][:count],
    "equals": equal,
    "asArrayRef": items,
    "vec": items,
    # An iterator is what is left of its range.
    "begin": items,
    "end": lambda range: (),
}
_NUMBER: Table = {
    "getSExtValue": int,
    "getZExtValue": lambda number: getattr(number, "unsigned", number),
    "getLimitedValue": lambda number: getattr(number, "unsigned", number),
    "getBoolValue": bool,
    "getBitWidth": attrgetter("width"),
    "getActiveBits": lambda number: number.unsigned.bit_length(),
    "isNegative": lambda number: number < 0,
    "isNonNegative": lambda number: number >= 0,
    "isStrictlyPositive": lambda number: number > 0,
    "isZero": lambda number: number == 0,
    "isNullValue": lambda number: number == 0,
    "isOne": lambda number: number == 1,
    "isAllOnes": lambda number: number.unsigned == (1 << number.width) - 1,
    "isPowerOf2": lambda number: number.unsigned.bit_count() == 1,
    "isNaN": lambda number: number != number,
    "isInfinity": lambda number: abs(number) == float("inf"),
    "isFinite": lambda number: abs(number) < float("inf"),
    "convertToDouble": float,
    "convertToFloat": float,
    "eq": equal,
    "ne": lambda number, other: not equal(number, other),
    "slt": lambda number, other: number < other,
    "sle": lambda number, other: number <= other,
    "sgt": lambda number, other: number > other,
    "sge": lambda number, other: number >= other,
    "ult": lambda number, other: number.unsigned < getattr(other, "unsigned", other),
    "ule": lambda number, other: number.unsigned <= getattr(other, "unsigned", other),
    "ugt": lambda number, other: number.unsigned > getattr(other, "unsigned", other),
    "uge": lambda number, other: number.unsigned >= getattr(other, "unsigned", other),
}


def _getter_of(name: str) -> Function:
    get: Any = CLASSES[name].get
    return lambda _, *arguments: get(*arguments)


def _array_of(make: Function) -> Function:
    return lambda builder, values: ArrayAttr([make(builder, value) for value in items(values)])


def _number_of(type: Type) -> Function:
    get: Any = CLASSES["FloatAttr" if isinstance(type, FloatType) else "IntegerAttr"].get
    return lambda _, value: get(type, value)


def _dense_of(container: Any, element: Type) -> Function:
    get: Any = CLASSES["DenseElementsAttr"].get
    return lambda _, values: get(container([len(values)], element), values)


def _builder_methods() -> Table:
    """`getFooType` and `getFooAttr` of `mlir::Builder`."""
    table = {f"get{name}": _getter_of(name) for name, cls in CLASSES.items() if cls.get is not None}
    table |= {f"get{spelling.upper()}Type": _float(spelling) for spelling in FLOAT_NAMES.values()}
    table |= {f"getI{width}Type": _constant(IntegerType(width)) for width in (1, 2, 4, 8, 16, 32, 64)}
    table["getIntegerType"] = lambda _, width, signed=None: IntegerType(
        width, "signless" if signed is None else "signed" if signed else "unsigned"
    )
    numbers = DENSE_ARRAYS | {"Index": INDEX, "F16": types.F16}
    numbers |= {"SI32": IntegerType(32, "signed"), "UI32": IntegerType(32, "unsigned")}
    for name, type in numbers.items():
        kind = "" if name in ("Bool", "Index") else "Float" if isinstance(type, FloatType) else "Integer"
        table[f"get{name}{kind}Attr"] = _number_of(type)
        table[f"get{name}ArrayAttr"] = _array_of(_number_of(type))
        table[f"get{name}TensorAttr"] = _dense_of(types.RankedTensorType, type)
        table[f"get{name}VectorAttr"] = _dense_of(VectorType, type)
    for name, held in (("Str", "String"), ("Type", "Type"), ("AffineMap", "AffineMap")):
        table[f"get{name}ArrayAttr"] = _array_of(table[f"get{held}Attr"])
    table["getZeroAttr"] = lambda builder, type: _number_of(type)(builder, 0)
    table["getIdentifier"] = table["getStringAttr"]
    return table


_TABLES: dict[type, Table] = {
    object: {
        "getContext": _constant(BUILDER),
        "getTypeID": lambda term: getattr(term, "name", None) if isinstance(term, FloatType) else type(term),
        # An optional that holds a value is that value.
        "has_value": _constant(True),
        "hasValue": _constant(True),
        "value": _same,
        "value_or": lambda value, _: value,
    },
    type(None): {"has_value": _constant(False), "hasValue": _constant(False), "value_or": lambda _, other: other},
    Builder: _builder_methods(),
    int: _NUMBER,
    float: _NUMBER,
    tuple: _RANGE
    | {
        "getType": lambda values: tuple(value.type for value in values),
        "getTypes": lambda values: tuple(value.type for value in values),
    },
    str: _RANGE
    | {
        "str": _same,
        "data": _same,
        "contains": lambda text, part: part in text,
        "starts_with": str.startswith,
        "startswith": str.startswith,
        "ends_with": str.endswith,
        "endswith": str.endswith,
        "lower": str.lower,
        "upper": str.upper,
    },
    Term: {"getDialect": lambda term: getattr(term, "dialect_name", getattr(term, "dialect", "builtin"))},
    Type: _TYPE,
    IntegerType: {"scaleElementBitwidth": _scaled}
    | _getters(getWidth="width", isSignless="is_signless", isSigned="is_signed", isUnsigned="is_unsigned"),
    FloatType: {"scaleElementBitwidth": _scaled} | _getters(getWidth="width"),
    types.ComplexType: _getters(getElementType="element_type"),
    types.TupleType: {
        "getTypes": attrgetter("types"),
        "getType": lambda type, index: item_at(type.types, index),
        "size": lambda type: len(type.types),
    },
    types.FunctionType: {
        "getInput": lambda type, index: item_at(type.inputs, index),
        "getResult": lambda type, index: item_at(type.results, index),
        "getNumInputs": lambda type: len(type.inputs),
        "getNumResults": lambda type: len(type.results),
    }
    | _getters(getInputs="inputs", getResults="results"),
    types.OpaqueType: _getters(getDialectNamespace="dialect", getTypeData="data"),
    ShapedType: SHAPED | _SHAPED_BUILDER,
    VectorType: {
        "allDimsScalable": lambda vector: all(vector.scalable),
        "getNumScalableDims": lambda vector: sum(vector.scalable),
    }
    | _getters(isScalable="is_scalable", getScalableDims="scalable"),
    types.RankedTensorType: _getters(getEncoding="encoding"),
    types.BaseMemRefType: _getters(getMemorySpace="memory_space", getMemorySpaceAsInt="memory_space_index"),
    types.MemRefType: {
        "getLayout": lambda memref: memref.layout or attributes.AffineMapAttr(memref.layout_map),
        "isStrided": lambda memref: memref.strides_and_offset() is not None,
        "isLastDimUnitStride": lambda memref: (memref.strides_and_offset() or [(0,)])[0][-1:] in ((), (1,)),
    },
    Attribute: {"isIdentity": lambda layout: isinstance(layout, attributes.AffineMapAttr) and layout.map.is_identity},
    TypedAttr: _getters(getType="type"),
    IntegerAttr: {"getValue": lambda integer: APInt(integer.value, integer.width)}
    | _getters(getInt="signed", getSInt="signed", getUInt="unsigned"),
    FloatAttr: _getters(getValue="value", getValueAsDouble="value"),
    StringAttr: {"size": lambda text: len(text.value), "empty": lambda text: not text.value}
    | _getters(getValue="value", str="value", strref="value"),
    attributes.TypeAttr: _getters(getValue="value"),
    attributes.SymbolRefAttr: {
        "getAttr": lambda symbol: StringAttr(symbol.root),
        "getRootReference": lambda symbol: StringAttr(symbol.root),
        "getLeafReference": lambda symbol: StringAttr(symbol.leaf),
        "getNestedReferences": lambda symbol: tuple(map(attributes.SymbolRefAttr, symbol.nested)),
        "getValue": attrgetter("root"),
    },
    ArrayAttr: _RANGE | {"getValue": items, "getAsRange": items},
    DenseArrayAttr: _RANGE | {"getSize": len, "getElementType": attrgetter("element_type")},
    attributes.DictionaryAttr: {
        "get": lambda dictionary, key: dictionary.get(key),
        "contains": lambda dictionary, key: key in dictionary.entries,
        "size": lambda dictionary: len(dictionary.entries),
        "empty": lambda dictionary: not dictionary.entries,
    },
    ElementsAttr: {"getValues": lambda dense: tuple(dense.values()), "empty": lambda dense: not dense.num_elements}
    | _getters(getElementType="element_type", getShapedType="type", isSplat="is_splat")
    | _getters(getNumElements="num_elements", size="num_elements"),
    attributes.AffineMapAttr: _getters(getValue="map", getAffineMap="map"),
    attributes.IntegerSetAttr: _getters(getValue="set"),
    AffineMap: {
        "getNumResults": lambda map: len(map.results),
        "isPermutation": attrgetter("is_permutation"),
        "isProjectedPermutation": AffineMap.is_projected_permutation,
    }
    | _getters(getNumDims="num_dims", getNumSymbols="num_symbols", getNumInputs="num_inputs", getResults="results")
    | _getters(isIdentity="is_identity", isMinorIdentity="is_minor_identity"),
    Value: {
        "use_empty": lambda value: not value.uses,
        "hasOneUse": lambda value: len(value.uses) == 1,
    }
    | _getters(getType="type", getDefiningOp="op", getLoc="location"),
    Operation: {
        "getOperation": _same,
        "isExternal": lambda function: item_at(function.regions, 0).is_empty,
        "getOperand": lambda op, index=0: item_at(op.operands, index),
        "getResult": lambda op, index=0: item_at(op.results, index),
        "getType": lambda op, index=0: item_at(op.result_types, index),
        "getRegion": lambda op, index=0: item_at(op.regions, index),
        "getNumOperands": lambda op: len(op.operands),
        "getNumResults": lambda op: len(op.results),
        "getNumRegions": lambda op: len(op.regions),
        "getNumSuccessors": lambda op: len(op.successors),
        "getResultTypes": lambda op: tuple(op.result_types),
        "getRegions": lambda op: tuple(op.regions),
        "getAttr": lambda op, name: op.get_attribute(getattr(name, "value", name)),
        "hasAttr": lambda op, name: op.get_attribute(getattr(name, "value", name)) is not None,
    }
    | _getters(getOperands="operands", getResults="results", getOperandTypes="operand_types", getLoc="location")
    | _getters(getParentOp="parent_op", getBlock="parent_block", getOperationName="name"),
    Region: _RANGE
    | {
        "getBlocks": items,
        "hasOneBlock": lambda region: len(region) == 1,
        "getNumArguments": lambda region: len(region.arguments),
        "getArgument": lambda region, index: item_at(region.arguments, index),
        "getArgumentTypes": lambda region: tuple(argument.type for argument in region.arguments),
    }
    | _getters(getArguments="arguments", getParentOp="parent_op"),
    Block: _RANGE
    | {
        "getNumArguments": lambda block: len(block.arguments),
        "getArgument": lambda block, index: item_at(block.arguments, index),
        "getOperations": items,
    }
    | _getters(getArguments="arguments", getArgumentTypes="argument_types", getTerminator="terminator")
    | _getters(getParentOp="parent_op"),
}


def _holding(range: Any, elements: Sequence[Any]) -> Any:
    """A list stands for a vector that is passed by reference."""
    if not isinstance(range, list):
        return tuple(elements)
    range[:] = elements
    return range


# Most values here are immutable, so these give what the variable holds afterwards.
CHANGING_METHODS: Table = {
    "consume_front": str.removeprefix,
    "consume_back": str.removesuffix,
    "push_back": lambda range, item: _holding(range, [*range, item]),
    "emplace_back": lambda range, item: _holding(range, [*range, item]),
    "assign": lambda range, given, item=None: _holding(range, items(given) if item is None else [item] * given),
}
# The built-in quantized types have these as attributes, which is where any dialect's term is searched.
_QUANTIZED_METHODS = (
    "getStorageType getStorageTypeIntegralWidth getStorageTypeMin getStorageTypeMax getExpressedType getScale "
    "getScales getZeroPoint getZeroPoints getQuantizedDimension"
).split()
METHOD_NAMES = frozenset(name for table in (*_TABLES.values(), _QUANTIZED_METHODS) for name in table)


@memoized
def builtin_method(receiver: Any, name: str) -> Function | None:
    return next((_TABLES[cls][name] for cls in receiver.__mro__ if name in _TABLES.get(cls, ())), None)
