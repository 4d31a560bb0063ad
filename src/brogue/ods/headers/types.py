"""Types.h, BuiltinTypes.h, BuiltinTypeInterfaces.h, TypeUtilities.h, TypeRange.h and Traits.h."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from math import prod
from operator import attrgetter
from sys import intern
from typing import Any

from brogue.cpp.conversions import USER, Ranked
from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.functions import Call, Function, Instance, Special, called, function_of
from brogue.cpp.library.casting import CASTS
from brogue.cpp.library.strings import writer
from brogue.cpp.library.vectors import SEQUENCE, accept_elements, between
from brogue.cpp.overloads import as_range
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import HANDLE, Header, test_of
from brogue.cpp.types import BOOL, VOID, Expr, Layout, Native, apply, same, store
from brogue.ir import types
from brogue.ir.attributes import AffineMapAttr, IntegerAttr, StringAttr
from brogue.ir.floats import FORMATS
from brogue.ir.shaped_types import is_memref_element, is_tensor_element, is_vector_element
from brogue.ir.term import Type
from brogue.ir.type_traits import all_shapes_compatible
from brogue.ir.types import (
    DYNAMIC,
    INDEX,
    FloatType,
    IntegerType,
    RankedTensorType,
    ShapedType,
    TensorType,
    UnrankedTensorType,
    VectorType,
    bit_width,
)
from brogue.ods.headers.diagnostics import CONTEXT, begin, of_class, spelled
from brogue.support.diagnostics import Error

HEADER = Header()
SIGNEDNESS = ("signless", "signed", "unsigned")
FLOAT_NAMES = {
    "BFloat16": "bf16",
    "FloatTF32": "tf32",
    **{f"Float{width}": f"f{width}" for width in (16, 32, 64, 80, 128)},
    **{f"Float{name[1:]}": name for name in FORMATS if name.startswith("f") and not name[1:].isdigit()},
}
BUILTIN_NAMES = {
    f"{name}Type": f"builtin.{name.lower()}"
    for name in ("Function", "Integer", "MemRef", "Vector", "Tuple", "Index", "Complex")
} | {"RankedTensorType": "builtin.tensor"}
ADVANCE, INTERRUPT, SKIP = range(3)


def written_method(cls: Class, name: str) -> Instance | None:
    """The `parse` or `print` that a class of types or attributes has from a hand-written class."""
    for each in cls.find(name):
        if isinstance(each, Function) and each.scope.owner is not None and each.scope.owner.is_written:
            instance = None if each.template or not each.parameters else each.instance({})
            if instance is not None and instance.parameters[0].plain.name.endswith(("AsmParser", "AsmPrinter")):
                return instance
    return None


def dialect_of(term: Any) -> str:
    return intern(getattr(term, "dialect_name", "builtin"))


def walker(call: Call, wanted: Any = None) -> tuple[Any, Native, bool]:
    """The class that a walk's callback takes, a function of the callback and a value, and whether it gives a result."""
    callee = call.arguments[-1].type
    function = getattr(callee, "functions", [None])[0]
    wanted = wanted if function is None or function.template else function.instance({}).parameters[0].plain
    visit, result = function_of(
        call.scope, [callee.borrowed, wanted.borrowed], lambda inner, given: called(inner, *given)
    )
    return wanted, visit, result is not VOID


def _walk(call: Call) -> Expr:
    assert call.this is not None
    wanted, visit, has_result = walker(call, call.this.type)
    test, is_pre = test_of(call.scope, wanted), any(getattr(each, "value", 1) == 0 for each in call.explicit)

    def walk(term: Any, callback: Any, seen: set[Any]) -> int:
        if term is None or term in seen:
            return ADVANCE
        seen.add(term)
        if is_pre and test(term) and (outcome := visit(callback, term)) and has_result:
            return INTERRUPT if outcome == INTERRUPT else ADVANCE
        if any(walk(child, callback, seen) == INTERRUPT for child in term.children()):
            return INTERRUPT
        return INTERRUPT if not is_pre and test(term) and visit(callback, term) == INTERRUPT and has_result else ADVANCE

    return apply(
        call.scope.world.library("mlir::WalkResult"),
        lambda term, callback: walk(term, callback, set()),
        call.this,
        call.arguments[-1],
    )


def _has_trait(call: Call) -> Expr:
    assert call.this is not None
    world: Any = call.scope.world
    return apply(BOOL, world.trait_test(call.explicit[0]), call.this)


HAS_TRAIT = Special(_has_trait)
TERM = {
    **CASTS,
    "void hasPromiseOrImplementsInterface()": CASTS["any void isa|isa_and_nonnull|isa_and_present()"],
    "void hasTrait|mightHaveTrait()": HAS_TRAIT,
    "void walk()": Special(_walk),
    "MLIRContext *getContext()": lambda _: CONTEXT,
    "Dialect &getDialect()": dialect_of,
    "TypeID getTypeID()": lambda term: term if isinstance(term, FloatType) else type(term),
    "void *getAsOpaquePointer()": same,
    "void print(raw_ostream &)": lambda term, out: out.write(spelled(term)),
    "AbstractTerm getAbstractType|getAbstractAttribute()": same,
    "void walkImmediateSubElements(function_ref<void(Attribute)>, function_ref<void(Type)>)": lambda term, *visits: [
        visits[isinstance(each, Type)](each) for each in term.children()
    ],
    "void dump()": same,
}


def _registered_name(term: Any) -> str:
    if isinstance(term, FloatType):
        return f"builtin.{term.name}"
    if (name := BUILTIN_NAMES.get(type(term).__name__)) is not None and dialect_of(term) == "builtin":
        return name
    if not getattr(term, "mnemonic", ""):
        raise Unknown("AbstractType::getName")
    return f"{term.dialect_name}.{term.mnemonic}"


def _is_integer(signedness: str | None) -> Native:
    return lambda type, width=None: (
        isinstance(type, IntegerType) and signedness in (None, type.signedness) and width in (None, type.width)
    )


def _width(type: Any) -> int:
    if not isinstance(type, IntegerType | FloatType):
        raise Invalid
    return type.width


def _is_float(type: Any, width: int | None = None) -> bool:
    return isinstance(type, FloatType) and width in (None, type.width)


_SIGNLESS = _is_integer("signless")
SCALAR_TESTS: dict[str, Native] = {
    **{f"is{name}Integer": _is_integer(name.lower() or None) for name in ("", "Signless", "Signed", "Unsigned")},
    "isFloat": _is_float,
    "isIndex": lambda type: type is INDEX,
    "isIntOrIndex": lambda type: type is INDEX or isinstance(type, IntegerType),
    "isIntOrFloat": lambda type: isinstance(type, IntegerType | FloatType),
    "isIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, IntegerType | FloatType),
    "isSignlessIntOrIndex": lambda type: type is INDEX or _SIGNLESS(type),
    "isSignlessIntOrFloat": lambda type: isinstance(type, FloatType) or _SIGNLESS(type),
    "isSignlessIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, FloatType) or _SIGNLESS(type),
    **{
        f"is{each}": lambda type, name=spelling: isinstance(type, FloatType) and type.name == name
        for name, spelling in FLOAT_NAMES.items()
        for each in (name, spelling.upper())
    },
}
HEADER.cls("mlir::AbstractTerm", layout=HANDLE, members={
    "StringRef getName()": _registered_name,
    "Dialect &getDialect()": dialect_of,
    "void hasTrait()": HAS_TRAIT,
})  # fmt: skip
HEADER.alias("mlir::AbstractType mlir::AbstractAttribute", "mlir::AbstractTerm")
HEADER.cls("mlir::TypeID", layout=HANDLE, family="id")
HEADER.cls("mlir::Type", layout=HANDLE, family="type", getters={"impl": "getImpl"}, **of_class(Type), members={
    **TERM,
    **{f"bool {name}()": test for name, test in SCALAR_TESTS.items()},
    **{
        f"bool {name}(unsigned)": test
        for name, test in SCALAR_TESTS.items()
        if name.endswith("Integer") or name == "isFloat"
    },
    "unsigned getIntOrFloatBitWidth()": _width,
})  # fmt: skip


def checked(make: Native) -> Native:
    """`getChecked`, which takes a location or a function that starts an error, and gives null if it fails."""

    def get(start: Any, *arguments: Any) -> Any:
        try:
            return make(*arguments)
        except Error as error:
            if hasattr(error, "is_hook_failure"):
                raise
            made = start() if callable(start) else begin("error", "", start.position())
            made.write(error.message)
            made.diagnostic.notes += error.diagnostics[0].notes
            return None

    return get


def getters(result: str, parameters: str, make: Native) -> dict[str, Any]:
    """`get` and `getChecked`."""
    return {
        f"static {result} get({parameters})": make,
        **{
            f"static {result} getChecked({start}, {parameters})": checked(make)
            for start in ("EmitErrorFunction", "Location")
        },
    }


HEADER.alias("mlir::EmitErrorFunction", "function_ref<InFlightDiagnostic()>")
HEADER.enum("mlir::IntegerType::SignednessSemantics", "Signless Signed Unsigned", is_scoped=False)
HEADER.cls("mlir::IntegerType", "Type", **of_class(IntegerType), members={
    **getters(
        "IntegerType",
        "MLIRContext *, unsigned, SignednessSemantics = Signless",
        lambda _, width, sign: IntegerType(width, SIGNEDNESS[sign]),
    ),
    "static unsigned kMaxWidth": (1 << 24) - 1,
    "unsigned getWidth()": attrgetter("width"),
    "bool isSignless()": attrgetter("is_signless"),
    "bool isSigned()": attrgetter("is_signed"),
    "bool isUnsigned()": attrgetter("is_unsigned"),
    "SignednessSemantics getSignedness()": lambda type: SIGNEDNESS.index(type.signedness),
    "IntegerType scaleElementBitwidth(unsigned)": lambda type, scale: _scaled(type, scale),
})  # fmt: skip
HEADER.cls(
    "mlir::IndexType",
    "Type",
    **of_class(types.IndexType),
    members={"static IndexType get(MLIRContext *)": lambda _: INDEX, "static unsigned kInternalStorageBitWidth": 64},
)
HEADER.cls(
    "mlir::NoneType",
    "Type",
    **of_class(types.NoneType),
    members={"static NoneType get(MLIRContext *)": lambda _: types.NONE},
)
HEADER.cls("mlir::FloatType", "Type", **of_class(FloatType), members={
    "unsigned getWidth()": attrgetter("width"),
    "const fltSemantics &getFloatSemantics()": same,
    "unsigned getFPMantissaWidth()": attrgetter("format.precision"),
    "FloatType scaleElementBitwidth(unsigned)": lambda type, scale: _scaled(type, scale),
    **{
        f"static FloatType get{name.upper()}(MLIRContext *)": lambda _, name=name: FloatType(name)
        for name in FLOAT_NAMES.values()
    },
})  # fmt: skip
for _class, _name in FLOAT_NAMES.items():
    HEADER.cls(
        f"mlir::{_class}Type",
        "FloatType",
        **of_class(FloatType, lambda type, name=_name: type.name == name),
        members={
            "static StringRef name": f"builtin.{_name}",
            f"static {_class}Type get(MLIRContext *)": lambda _, name=_name: FloatType(name),
        },
    )
HEADER.cls(
    "mlir::ComplexType",
    "Type",
    **of_class(types.ComplexType),
    members={**getters("ComplexType", "Type", types.ComplexType), "Type getElementType()": attrgetter("element_type")},
)


def flattened_types(type: Type) -> list[Type]:
    return (
        [leaf for member in type.types for leaf in flattened_types(member)]
        if isinstance(type, types.TupleType)
        else [type]
    )


HEADER.cls("mlir::TupleType", "Type", **of_class(types.TupleType), element="Type", items=attrgetter("types"), members={
    **getters("TupleType", "MLIRContext *, TypeRange = {}", lambda _, members: types.TupleType(members)),
    "ArrayRef<Type> getTypes()": attrgetter("types"),
    "Type getType(size_t)": lambda type, at: type.types[at],
    "void getFlattenedTypes(SmallVector<Type> &)": lambda type, out: out.extend(flattened_types(type)),
})  # fmt: skip
HEADER.cls("mlir::FunctionType", "Type", **of_class(types.FunctionType), members={
    **getters(
        "FunctionType",
        "MLIRContext *, TypeRange, TypeRange",
        lambda _, inputs, results: types.FunctionType(inputs, results),
    ),
    "FunctionType clone(TypeRange, TypeRange)": lambda _, inputs, results: types.FunctionType(inputs, results),
    "ArrayRef<Type> getInputs()": attrgetter("inputs"),
    "ArrayRef<Type> getResults()": attrgetter("results"),
    "Type getInput(unsigned)": lambda type, at: type.inputs[at],
    "Type getResult(unsigned)": lambda type, at: type.results[at],
    "unsigned getNumInputs()": lambda type: len(type.inputs),
    "unsigned getNumResults()": lambda type: len(type.results),
})  # fmt: skip
HEADER.cls("mlir::OpaqueType", "Type", **of_class(types.OpaqueType), members={
    "static OpaqueType get(StringAttr, StringRef)": lambda dialect, data: types.OpaqueType(dialect.value, data),
    "StringAttr getDialectNamespace()": lambda type: StringAttr(type.dialect),
    "StringRef getTypeData()": attrgetter("data"),
})  # fmt: skip


def shape_of(type: Any) -> Sequence[int]:
    """A dialect's shaped type has its shape in a parameter of that name."""
    if not getattr(type, "has_rank", True):
        raise Invalid
    shape: Sequence[int] = type.shape
    return shape


def _count(type: Any) -> int:
    if DYNAMIC in shape_of(type):
        raise Invalid
    return prod(type.shape)


def _scaled(type: Any, scale: int) -> Type | None:
    if isinstance(type, ShapedType):
        element = _scaled(type.element_type, scale)
        return None if element is None else type.clone(None, element)
    if isinstance(type, IntegerType):
        return IntegerType(type.width * scale, type.signedness)
    return FloatType(f"f{type.width * scale}") if type.width * scale in (32, 64) else None


def _size(type: Any, at: int) -> int:
    if at >= len(shape_of(type)):
        raise Invalid
    return shape_of(type)[at]


def is_shaped(type: Any) -> bool:
    return isinstance(type, ShapedType) or getattr(type, "is_shaped", False)


def _cloning(name: str, ranked: str) -> dict[str, Any]:
    return {
        f"{name} clone(Type)": lambda type, element: type.clone(None, element),
        f"{ranked} clone(ArrayRef<int64_t>)": lambda type, shape: type.clone(shape),
        f"{ranked} clone(ArrayRef<int64_t>, Type)": lambda type, shape, element: type.clone(shape, element),
        f"{name} cloneWith(std::optional<ArrayRef<int64_t>>, Type)": lambda type, shape, element: type.clone(
            shape and shape[0], element
        ),
        f"{name} scaleElementBitwidth(unsigned)": _scaled,
    }


SHAPED = {
    "static int64_t kDynamic|kDynamicSize": DYNAMIC,
    "static bool isDynamic(int64_t)": lambda size: size == DYNAMIC,
    "static bool isStatic(int64_t)": lambda size: size != DYNAMIC,
    "static bool isDynamicShape(ArrayRef<int64_t>)": lambda shape: DYNAMIC in shape,
    "static bool isStaticShape(ArrayRef<int64_t>)": lambda shape: DYNAMIC not in shape,
    "static int64_t getNumElements(ArrayRef<int64_t>)": prod,
    "Type getElementType()": attrgetter("element_type"),
    "unsigned getElementTypeBitWidth()": lambda type: bit_width(type.element_type),
    "bool hasRank()": lambda type: getattr(type, "has_rank", True),
    "ArrayRef<int64_t> getShape()": shape_of,
    "int64_t getRank()": lambda type: len(shape_of(type)),
    "int64_t getNumElements()": _count,
    "int64_t getDimSize(unsigned)": _size,
    "bool isDynamicDim(unsigned)": lambda type, at: _size(type, at) == DYNAMIC,
    "bool isStaticDim(unsigned)": lambda type, at: _size(type, at) != DYNAMIC,
    "size_t getNumDynamicDims()": lambda type: shape_of(type).count(DYNAMIC),
    "unsigned getDynamicDimIndex(unsigned)": lambda type, at: shape_of(type)[:at].count(DYNAMIC),
    "bool hasStaticShape()": lambda type: getattr(type, "has_rank", True) and DYNAMIC not in type.shape,
    "bool hasStaticShape(ArrayRef<int64_t>)": lambda type, shape: type.has_static_shape and type.shape == tuple(shape),
}
HEADER.cls(
    "mlir::ShapedType", "Type", test=is_shaped, storage=None, members=SHAPED | _cloning("ShapedType", "ShapedType")
)
HEADER.cls("<C> mlir::ShapedType::Trait", members=SHAPED)
HEADER.cls(
    "mlir::TensorType",
    "ShapedType",
    **of_class(TensorType),
    members={**_cloning("TensorType", "RankedTensorType"), "static bool isValidElementType(Type)": is_tensor_element},
)
HEADER.cls("mlir::RankedTensorType", "TensorType", **of_class(RankedTensorType), members={
    **getters("RankedTensorType", "ArrayRef<int64_t>, Type, Attribute = {}", RankedTensorType),
    **_cloning("RankedTensorType", "RankedTensorType"),
    "Attribute getEncoding()": attrgetter("encoding"),
    "RankedTensorType dropEncoding()": lambda type: RankedTensorType(type.shape, type.element_type),
    "RankedTensorType cloneWithEncoding(Attribute)":
        lambda type, encoding: RankedTensorType(type.shape, type.element_type, encoding),
})  # fmt: skip
HEADER.cls(
    "mlir::UnrankedTensorType",
    "TensorType",
    **of_class(UnrankedTensorType),
    members=getters("UnrankedTensorType", "Type", UnrankedTensorType),
)
HEADER.cls("mlir::BaseMemRefType", "ShapedType", **of_class(types.BaseMemRefType), members={
    **_cloning("BaseMemRefType", "MemRefType"),
    "static bool isValidElementType(Type)": is_memref_element,
    "Attribute getMemorySpace()": attrgetter("memory_space"),
    "unsigned getMemorySpaceAsInt()": attrgetter("memory_space_index"),
})  # fmt: skip


def _strides(type: Any, strides: list[int], offset: Any) -> bool:
    found = type.strides_and_offset()
    strides += found[0] if found else ()
    return found is not None and store(offset, found[1])


HEADER.cls("mlir::MemRefType", "BaseMemRefType", **of_class(types.MemRefType), members={
    **getters(
        "MemRefType", "ArrayRef<int64_t>, Type, MemRefLayoutAttrInterface = {}, Attribute = {}", types.MemRefType
    ),
    **getters(
        "MemRefType",
        "ArrayRef<int64_t>, Type, AffineMap, Attribute = {}",
        lambda shape, element, map, space: types.MemRefType(shape, element, map and AffineMapAttr(map), space),
    ),
    **getters(
        "MemRefType",
        "ArrayRef<int64_t>, Type, AffineMap, unsigned",
        lambda shape, element, map, space: types.MemRefType(
            shape, element, map and AffineMapAttr(map), IntegerAttr(space)
        ),
    ),
    "MemRefLayoutAttrInterface getLayout()": lambda type: type.layout or AffineMapAttr(type.layout_map()),
    "std::pair<SmallVector<int64_t>, int64_t> getStridesAndOffset()":
        lambda type: [list(type.strides_and_offset()[0]), type.strides_and_offset()[1]],
    "bool isStrided()": lambda type: type.strides_and_offset() is not None,
    "bool isLastDimUnitStride()": lambda type: (type.strides_and_offset() or [(0,)])[0][-1:] in ((), (1,)),
    "LogicalResult getStridesAndOffset(SmallVector<int64_t> &, int64_t &)": _strides,
})  # fmt: skip
HEADER.cls(
    "mlir::UnrankedMemRefType",
    "BaseMemRefType",
    **of_class(types.UnrankedMemRefType),
    members=getters("UnrankedMemRefType", "Type, Attribute", types.UnrankedMemRefType),
)
HEADER.cls("mlir::VectorType", "ShapedType", **of_class(VectorType), members={
    **getters("VectorType", "ArrayRef<int64_t>, Type, ArrayRef<bool> = {}", VectorType),
    **_cloning("VectorType", "VectorType"),
    "static bool isValidElementType(Type)": is_vector_element,
    "bool isScalable()": attrgetter("is_scalable"),
    "ArrayRef<bool> getScalableDims()": attrgetter("scalable"),
    "bool allDimsScalable()": lambda type: all(type.scalable),
    "size_t getNumScalableDims()": lambda type: sum(type.scalable),
})  # fmt: skip
HEADER.cls("mlir::FixedVectorType", "VectorType", **of_class(VectorType, lambda type: not type.is_scalable))
HEADER.cls("mlir::ScalableVectorType", "VectorType", **of_class(VectorType, lambda type: type.is_scalable))
HEADER.cls(
    "mlir::MemRefElementTypeInterface",
    "Type",
    test=lambda type: getattr(type, "is_memref_element", False),
    storage=None,
)
HEADER.cls("mlir::VectorElementTypeInterface", "Type", test=is_vector_element, storage=None)
HEADER.cls(
    "mlir::PtrLikeTypeInterface",
    "Type",
    test=lambda type: isinstance(type, types.BaseMemRefType) or getattr(type, "is_pointer_like", False),
    storage=None,
)


def _reshaped(type: Any, change: Native) -> Any:
    dimensions = change(list(zip(type.shape, getattr(type, "scalable", [False] * type.rank), strict=True)))
    shape = [size for size, _ in dimensions]
    return (
        VectorType(shape, type.element_type, [each for _, each in dimensions])
        if isinstance(type, VectorType)
        else type.clone(shape)
    )


def _changing(change: Native) -> Native:
    return lambda box, *given: store((box, 0), change(box[0], *given)) and box


for _name in ("VectorType", "RankedTensorType", "MemRefType"):
    HEADER.cls(f"mlir::{_name}::Builder", layout=Layout(list, is_object=True, copy=list), members={
        f"explicit new({_name})": lambda type: [type],
        f"operator {_name}()": lambda box: box[0],
        "Builder &setElementType(Type)": _changing(lambda type, element: type.clone(None, element)),
        "Builder &setShape(ArrayRef<int64_t>, ArrayRef<bool> = {})": _changing(
            lambda type, shape, scalable: (
                VectorType(shape, type.element_type, scalable) if isinstance(type, VectorType) else type.clone(shape)
            )
        ),
        "Builder &setDim(unsigned, int64_t)": _changing(
            lambda type, at, size: _reshaped(type, lambda old: [*old[:at], (size, old[at][1]), *old[at + 1 :]])
        ),
        "Builder &insertDim(int64_t, unsigned)":
            _changing(lambda type, size, at: _reshaped(type, lambda old: [*old[:at], (size, False), *old[at:]])),
        "Builder &setEncoding(Attribute)":
            _changing(lambda type, encoding: RankedTensorType(type.shape, type.element_type, encoding)),
        "Builder &setLayout(MemRefLayoutAttrInterface)":
            _changing(lambda type, layout: types.MemRefType(type.shape, type.element_type, layout, type.memory_space)),
        "Builder &setMemorySpace(Attribute)":
            _changing(lambda type, space: types.MemRefType(type.shape, type.element_type, type.layout, space)),
        "Builder &dropDim(unsigned)": _changing(lambda type, at: _reshaped(type, lambda old: old[:at] + old[at + 1 :])),
    })  # fmt: skip


def types_of(values: Any) -> list[Type]:
    return [each.type for each in values]


def _accept_types(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    found = accept_elements(scope, operand, cls)
    values = None if found else as_range(scope, operand, scope.world.library("mlir::Value"))
    return found or (values and (USER + 10, apply(cls, types_of, values[1])))


HEADER.cls(
    "mlir::TypeRange",
    layout=SEQUENCE,
    element="Type",
    accepts=_accept_types,
    from_items=lambda cls: same,
    members={
        "using iterator": "Iterator<Type>",
        "explicit new(Value)": lambda value: [value.type],
        "explicit new(Iterator<Type>, Iterator<Type>)": between,
    },
)


def element_type(type: Any) -> Any:
    return type.element_type if is_shaped(type) else type


def broadcast_shape(first: Sequence[int], second: Sequence[int]) -> tuple[int, ...] | None:
    """The shape that both broadcast to, as in NumPy, if there is one."""
    sizes = []
    for pair in zip_longest(reversed(first), reversed(second), fillvalue=1):
        fixed = set(pair) - {1, DYNAMIC}
        if len(fixed) > 1:
            return None
        sizes.append(fixed.pop() if fixed else min(pair))
    return tuple(reversed(sizes))


def _broadcast_type(first: Type, second: Type, element: Type | None) -> Type | None:
    if element is None and element_type(first) is not element_type(second):
        return None
    element = element or element_type(first)
    kinds: set[Any] = {type(each) for each in (first, second) if isinstance(each, VectorType | TensorType)}
    if VectorType in kinds and len(kinds) > 1:
        return None
    if UnrankedTensorType in kinds:
        return UnrankedTensorType(element)
    shape = broadcast_shape(getattr(first, "shape", ()), getattr(second, "shape", ()))
    if shape is None:
        return None
    return kinds.pop()(shape, element) if kinds else element


def _broadcast_into(first: Any, second: Any, out: list[int]) -> bool:
    shape = broadcast_shape(first, second)
    out[:] = shape or ()
    return shape is not None


def _are_compatible(sizes: Any) -> bool:
    return len(set(sizes) - {DYNAMIC}) < 2


HEADER.functions("mlir", {
    "raw_ostream &operator<<(raw_ostream &, Type)": writer(spelled),
    "Type getElementTypeOrSelf(Type)": element_type,
    "Type getElementTypeOrSelf(Value)": lambda value: element_type(value.type),
    "Type getElementTypeOrSelf(Attribute)": lambda attribute: element_type(getattr(attribute, "type", None)),
    "SmallVector<Type> getFlattenedTypes(TupleType)": flattened_types,
    "bool isOpaqueTypeWithName(Type, StringRef, StringRef)":
        lambda type, dialect, data: type is types.OpaqueType(dialect, data),
    "bool isStrided(MemRefType)": lambda type: type.strides_and_offset() is not None,
    "LogicalResult verifyCompatibleShape(Type, Type)": types.compatible_shapes,
    "LogicalResult verifyCompatibleShape(ArrayRef<int64_t>, ArrayRef<int64_t>)":
        lambda a, b: len(a) == len(b) and all(map(_are_compatible, zip(a, b, strict=True))),
    "LogicalResult verifyCompatibleShapes(TypeRange)": all_shapes_compatible,
    "LogicalResult verifyCompatibleShapes(TypeRange, TypeRange)":
        lambda a, b: len(a) == len(b) and all(map(types.compatible_shapes, a, b)),
    "LogicalResult verifyCompatibleDims(ArrayRef<int64_t>)": _are_compatible,
    "LogicalResult getStridesAndOffset(MemRefType, SmallVector<int64_t> &, int64_t &)": _strides,
    "Type getI1SameShape(Type)": lambda type: type.clone(None, types.I1) if isinstance(type, ShapedType) else types.I1,
})  # fmt: skip
HEADER.functions("mlir::OpTrait::util", {
    "Type getBroadcastedType(Type, Type, Type = {})": _broadcast_type,
    "bool getBroadcastedShape(ArrayRef<int64_t>, ArrayRef<int64_t>, SmallVector<int64_t> &)": _broadcast_into,
})  # fmt: skip


# The llvm dialect is built in, and many dialects' constraints are written with these helpers of its.


def _llvm_mnemonic(type: Type) -> str:
    return str(getattr(type, "mnemonic", "")) if getattr(type, "dialect_name", "") == "llvm" else ""


def _is_llvm_float(type: Type) -> bool:
    return (
        type.name in ("bf16", "f16", "f32", "f64", "f80", "f128")
        if isinstance(type, FloatType)
        else _llvm_mnemonic(type) == "ppc_fp128"
    )


def _is_llvm_outer(type: Type) -> bool:
    if isinstance(type, types.OpaqueType):
        raise Unknown(f"'{type}'")
    return (
        _is_llvm_float(type)
        or _SIGNLESS(type)
        or _llvm_mnemonic(type) != ""
        or (isinstance(type, VectorType) and type.rank == 1)
    )


def _is_llvm_type(type: Any) -> bool:
    return _is_llvm_outer(type) and all(_is_llvm_type(part) for part in type.children() if isinstance(part, Type))


def _is_llvm_loadable(type: Type) -> bool:
    if _llvm_mnemonic(type) == "target":
        raise Unknown("supportsMemOps")
    return _is_llvm_outer(type) and _llvm_mnemonic(type) not in ("void", "func", "label", "metadata", "token")


HEADER.functions("mlir::LLVM", {
    "bool isCompatibleType(Type)": _is_llvm_type,
    "bool isCompatibleOuterType(Type)": _is_llvm_outer,
    "bool isCompatibleFloatingPointType(Type)": _is_llvm_float,
    "bool isCompatibleVectorType(Type)": lambda type: (
        isinstance(type, VectorType)
        and type.rank == 1
        and _is_llvm_outer(type.element_type)
        and _llvm_mnemonic(type.element_type) in ("", "ptr")
    ),
    "bool isLoadableType(Type)": _is_llvm_loadable,
    "bool isScalableVectorType(Type)": attrgetter("is_scalable"),
    "Type getVectorElementType(Type)": attrgetter("element_type"),
    "std::pair<int64_t, bool> getVectorNumElements(Type)": lambda type: [type.num_elements, type.is_scalable],
})  # fmt: skip
