"""Attributes.h, BuiltinAttributes.h and BuiltinAttributeInterfaces.h.

A `NamedAttribute` is a pair of a `StringAttr` and an attribute.
"""

from __future__ import annotations

from operator import attrgetter
from typing import Any, NamedTuple

from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.library.numbers import APInt
from brogue.cpp.library.strings import writer
from brogue.cpp.limits import allocate
from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import BOOL, Integer, Layout, load, same, store
from brogue.ir import attributes, elements, types
from brogue.ir.affine import strided_map
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.elements import DenseArrayAttr, DenseElementsAttr, DenseStringElementsAttr, ElementsAttr
from brogue.ir.shaped_types import is_memref_layout
from brogue.ir.term import Attribute, TypedAttr
from brogue.ir.types import FloatType, IndexType, IntegerType
from brogue.ods.headers.diagnostics import current, of_class, spelled
from brogue.ods.headers.resources import data_of
from brogue.ods.headers.types import TERM, getters

HEADER = Header()
DENSE_ARRAYS = {
    "Bool": types.I1,
    "F32": types.F32,
    "F64": types.F64,
    **{f"I{width}": IntegerType(width) for width in (8, 16, 32, 64)},
}
ELEMENT_TYPES = {
    "Bool": "bool",
    "F32": "float",
    "F64": "double",
    **{f"I{width}": f"int{width}_t" for width in (8, 16, 32, 64)},
}

HEADER.cls(
    "mlir::Attribute",
    layout=HANDLE,
    family="attribute",
    getters={"impl": "getImpl"},
    **of_class(Attribute),
    members=TERM,
)


def _accept_typed(scope: Any, operand: Any, cls: Any) -> Any:
    traits = [each.name for each in getattr(operand.type, "ancestors", ())]
    return (1000, operand) if any(name.startswith(f"{cls.name}::Trait") for name in traits) else None


HEADER.cls(
    "mlir::TypedAttr",
    "Attribute",
    **of_class(TypedAttr),
    accepts=_accept_typed,
    members={"Type getType()": attrgetter("type")},
)
HEADER.cls("<C> mlir::TypedAttr::Trait", members={"Type getType()": attrgetter("type")})
HEADER.cls(
    "mlir::UnitAttr",
    "Attribute",
    **of_class(attributes.UnitAttr),
    members={"static UnitAttr get(MLIRContext *)": lambda _: attributes.UNIT},
)


def value_of(attribute: IntegerAttr) -> APInt:
    return APInt(attribute.width, attribute.unsigned, getattr(attribute.type, "is_unsigned", False))


HEADER.cls("mlir::IntegerAttr", "TypedAttr", **of_class(IntegerAttr), members={
    **getters("IntegerAttr", "Type, int64_t", lambda type, value: IntegerAttr(value, type)),
    **getters("IntegerAttr", "Type, APInt", lambda type, value: IntegerAttr(value.bits, type)),
    "static IntegerAttr get(MLIRContext *, APSInt)": lambda _, value: IntegerAttr(
        value.bits, IntegerType(value.width, "unsigned" if value.is_unsigned else "signed")
    ),
    "APInt getValue()": lambda attribute: APInt(attribute.width, attribute.unsigned),
    "APSInt getAPSInt()": value_of,
    "int64_t getInt|getSInt()": attrgetter("signed"),
    "uint64_t getUInt()": attrgetter("unsigned"),
})  # fmt: skip
HEADER.cls("mlir::BoolAttr", "IntegerAttr", **of_class(IntegerAttr, lambda attribute: attribute.type is types.I1),
           members={
    "static BoolAttr get(MLIRContext *, bool)": lambda _, value: attributes.bool_attr(value),
    "bool getValue()": lambda attribute: attribute.value != 0,
})  # fmt: skip
HEADER.cls("mlir::FloatAttr", "TypedAttr", **of_class(FloatAttr), members={
    **getters("FloatAttr", "Type, double", lambda type, value: FloatAttr(value, type)),
    **getters(
        "FloatAttr", "Type, APFloat", lambda type, value: value if value.type is type else FloatAttr(value.value, type)
    ),
    "APFloat getValue()": same,
    "double getValueAsDouble()": attrgetter("value"),
    "static double getValueAsDouble(APFloat)": attrgetter("value"),
})  # fmt: skip
HEADER.cls("mlir::StringAttr", "TypedAttr", **of_class(StringAttr), members={
    "static StringAttr get(MLIRContext *, Twine = {})": lambda _, text: StringAttr(str(text)),
    "static StringAttr get(Twine, Type)": lambda text, type: StringAttr(str(text), type),
    "StringRef getValue|strref()": attrgetter("value"),
    "std::string str()": attrgetter("value"),
    "const char *data()": attrgetter("value"),
    "operator StringRef()": attrgetter("value"),
    "size_t size()": lambda text: len(text.value),
    "bool empty()": lambda text: not text.value,
    "Iterator<char> begin()": "return getValue().begin();",
    "Iterator<char> end()": "return getValue().end();",
    "int compare(StringAttr)": lambda a, b: (a.value > b.value) - (a.value < b.value),
})  # fmt: skip
HEADER.cls(
    "mlir::TypeAttr",
    "Attribute",
    **of_class(attributes.TypeAttr),
    members={"static TypeAttr get(Type)": attributes.TypeAttr, "Type getValue()": attrgetter("value")},
)
HEADER.cls("mlir::SymbolRefAttr", "Attribute", **of_class(SymbolRefAttr), members={
    "static FlatSymbolRefAttr get(MLIRContext *, StringRef)": lambda _, name: SymbolRefAttr(str(name)),
    "static FlatSymbolRefAttr get(StringAttr)": lambda name: SymbolRefAttr(name.value),
    "static FlatSymbolRefAttr get(Operation *)": lambda op: SymbolRefAttr(op.get_attribute("sym_name").value),
    "static SymbolRefAttr get(MLIRContext *, StringRef, ArrayRef<FlatSymbolRefAttr>)":
        lambda _, name, nested: SymbolRefAttr(str(name), [each.root for each in nested]),
    "static SymbolRefAttr get(StringAttr, ArrayRef<FlatSymbolRefAttr>)":
        lambda name, nested: SymbolRefAttr(name.value, [each.root for each in nested]),
    "StringAttr getRootReference()": lambda symbol: StringAttr(symbol.root),
    "StringAttr getLeafReference()": lambda symbol: StringAttr(symbol.leaf),
    "ArrayRef<FlatSymbolRefAttr> getNestedReferences()": lambda symbol: [*map(SymbolRefAttr, symbol.nested)],
})  # fmt: skip
HEADER.cls("mlir::FlatSymbolRefAttr", "SymbolRefAttr", **of_class(SymbolRefAttr, lambda symbol: not symbol.nested),
           members={
    "StringAttr getAttr()": lambda symbol: StringAttr(symbol.root),
    "StringRef getValue()": attrgetter("root"),
})  # fmt: skip


class _ArrayWithNulls(NamedTuple):
    """C++ may make one to loop over. No op can hold it."""

    elements: tuple[Attribute | None, ...]


HEADER.cls("mlir::ArrayAttr", "Attribute", **of_class(ArrayAttr), element="Attribute", items=attrgetter("elements"),
           members={
    "static ArrayAttr get(MLIRContext *, ArrayRef<Attribute>)": lambda _, members:
        ArrayAttr(members) if all(each is not None for each in members) else _ArrayWithNulls(tuple(members)),
    "ArrayRef<Attribute> getValue()": attrgetter("elements"),
    "<T> Range<T> getAsRange()": attrgetter("elements"),
    "<T, U = int> auto getAsValueRange()":
        "return llvm::map_range(this->getAsRange<T>(), [](T each) { return each.getValue(); });",
})  # fmt: skip


def named(entries: Any) -> list[tuple[StringAttr, Attribute]]:
    return [(StringAttr(name), value) for name, value in entries.items()]


def _named_dialect(name: StringAttr) -> str | None:
    prefix, dot, _ = name.value.partition(".")
    context = current.session.context
    if context is None:
        raise Unknown("NamedAttribute::getNameDialect")
    return prefix if dot and context.dialect(prefix) is not None else None


def by_name(pairs: Any) -> dict[str, Attribute]:
    return {name.value: value for name, value in pairs}


def _listed_value(pairs: Any, name: str) -> Attribute | None:
    return next((value for key, value in pairs if key.value == name), None)


def _sort(pairs: list[Any]) -> list[Any]:
    pairs.sort(key=lambda pair: pair[0].value)
    return pairs


def _duplicate(pairs: list[Any]) -> list[Any] | None:
    firsts: dict[StringAttr, int] = {}
    return [pair for at, pair in enumerate(pairs) if firsts.setdefault(pair[0], at) != at][:1] or None


def set_listed(pairs: list[Any], name: str, value: Attribute | None) -> Attribute | None:
    old = _listed_value(pairs, name)
    pairs[:] = [pair for pair in pairs if pair[0].value != name] + [(StringAttr(str(name)), value)] * (
        value is not None
    )
    return old


HEADER.cls("mlir::NamedAttribute", layout=Layout(), members={
    "new(StringAttr, Attribute)": lambda name, value: (name, value),
    "new(StringRef, Attribute)": lambda name, value: (StringAttr(str(name)), value),
    "StringAttr getName()": lambda pair: pair[0],
    "Attribute getValue()": lambda pair: pair[1],
    "void setName(StringAttr) &": lambda place, name: store(place, (name, load(place)[1])),
    "Dialect *getNameDialect()": lambda pair: _named_dialect(pair[0]),
    "void setValue(Attribute) &": lambda place, value: store(place, (load(place)[0], value)),
    "bool operator<(NamedAttribute)": lambda a, b: a[0].value < b[0].value,
    "bool operator==(NamedAttribute)": lambda a, b: a == b,
})  # fmt: skip
HEADER.cls("mlir::NamedAttrList", "SmallVector<NamedAttribute>", members={
    "new(DictionaryAttr)": lambda dictionary: [] if dictionary is None else named(dictionary.entries),
    "new(ArrayRef<NamedAttribute>)": list,
    "void append(StringRef, Attribute)": lambda pairs, name, value: pairs.append((StringAttr(str(name)), value)),
    "void append(NamedAttribute)": list.append,
    "Attribute get(StringRef)": _listed_value,
    "void assign(ArrayRef<NamedAttribute>)": lambda pairs, others: pairs.__setitem__(slice(None), others),
    "std::optional<NamedAttribute> getNamed(StringRef)":
        lambda pairs, name: [pair for pair in pairs if pair[0].value == name][:1] or None,
    "Attribute set(StringRef, Attribute)": set_listed,
    "Attribute erase(StringRef)": lambda pairs, name: set_listed(pairs, name, None),
    "DictionaryAttr getDictionary(MLIRContext *)": lambda pairs, _: DictionaryAttr(by_name(pairs)),
    "ArrayRef<NamedAttribute> getAttrs()": same,
    "std::optional<NamedAttribute> findDuplicate()": _duplicate,
})  # fmt: skip
HEADER.cls("mlir::DictionaryAttr", "Attribute", **of_class(DictionaryAttr), element="NamedAttribute",
           items=lambda dictionary: named(dictionary.entries), members={
    "static DictionaryAttr get|getWithSorted(MLIRContext *, ArrayRef<NamedAttribute> = {})":
        lambda _, pairs: DictionaryAttr(by_name(pairs)),
    "static std::optional<NamedAttribute> findDuplicate(SmallVector<NamedAttribute> &, bool)":
        lambda pairs, _: _duplicate(_sort(pairs)),
    "static void sortInPlace(SmallVector<NamedAttribute> &)": _sort,
    "ArrayRef<NamedAttribute> getValue()": lambda dictionary: named(dictionary.entries),
    "Attribute get(StringRef)": lambda dictionary, name: dictionary.get(name),
    "<T> T getAs(StringRef, @test<T>)": lambda dictionary, name, test: only_if(test, dictionary.get(name)),
    "std::optional<NamedAttribute> getNamed(StringRef)":
        lambda dictionary, name: [(StringAttr(name), dictionary.entries[name])] if name in dictionary.entries else None,
    "bool contains(StringRef)": lambda dictionary, name: name in dictionary.entries,
    "bool empty()": lambda dictionary: not dictionary.entries,
})  # fmt: skip


def only_if(test: Any, value: Any) -> Any:
    return value if value is not None and test(value) else None


HEADER.cls("mlir::MemRefLayoutAttrInterface", "Attribute", test=is_memref_layout, storage=None, members={
    "bool isIdentity()": lambda layout: isinstance(layout, attributes.AffineMapAttr) and layout.map.is_identity,
    "AffineMap getAffineMap()": lambda layout: (
        layout.map if isinstance(layout, attributes.AffineMapAttr) else strided_map(layout.strides, layout.offset)
    ),
})  # fmt: skip
HEADER.cls(
    "mlir::AffineMapAttr",
    "MemRefLayoutAttrInterface",
    **of_class(attributes.AffineMapAttr),
    members={
        "static AffineMapAttr get(AffineMap)": attributes.AffineMapAttr,
        "AffineMap getValue()": attrgetter("map"),
    },
)
HEADER.cls(
    "mlir::IntegerSetAttr",
    "Attribute",
    **of_class(attributes.IntegerSetAttr),
    members={
        "static IntegerSetAttr get(IntegerSet)": attributes.IntegerSetAttr,
        "IntegerSet getValue()": attrgetter("set"),
    },
)
HEADER.cls("mlir::StridedLayoutAttr", "MemRefLayoutAttrInterface", **of_class(attributes.StridedLayoutAttr), members={
    "static StridedLayoutAttr get(MLIRContext *, int64_t, ArrayRef<int64_t>)":
        lambda _, offset, strides: attributes.StridedLayoutAttr(strides, offset),
    "int64_t getOffset()": attrgetter("offset"),
    "ArrayRef<int64_t> getStrides()": attrgetter("strides"),
})  # fmt: skip
HEADER.cls(
    "mlir::DistinctAttr",
    "Attribute",
    **of_class(attributes.DistinctAttr),
    members={
        "static DistinctAttr create(Attribute)": attributes.DistinctAttr,
        "Attribute getReferencedAttr()": attrgetter("referenced"),
    },
)
HEADER.cls("mlir::OpaqueAttr", "TypedAttr", **of_class(attributes.OpaqueAttr))

HEADER.cls(
    "mlir::DenseArrayAttr",
    "Attribute",
    **of_class(DenseArrayAttr),
    members={
        "int64_t getSize|size()": len,
        "bool empty()": lambda array: not array.values,
        "Type getElementType()": attrgetter("element_type"),
    },
)
for _name, _element in DENSE_ARRAYS.items():
    HEADER.cls(f"mlir::Dense{_name}ArrayAttr", "DenseArrayAttr",
               **of_class(DenseArrayAttr, lambda array, element=_element: array.element_type is element),
               element=ELEMENT_TYPES[_name], items=attrgetter("values"), dense_element=_element, members={
        f"static Dense{_name}ArrayAttr get(MLIRContext *, ArrayRef<{ELEMENT_TYPES[_name]}>)":
            lambda _, values, element=_element: DenseArrayAttr(element, list(values)),
        "static Attribute parse(AsmParser &p, Type)":
            f"Dense{_name}ArrayAttr found; if (p.parseCustomAttributeWithFallback(found)) return {{}}; return found;",
        f"operator ArrayRef<{ELEMENT_TYPES[_name]}>()": attrgetter("values"),
        "void print(AsmPrinter &)": lambda array, p: p.stripped(array),
    })  # fmt: skip


def _as_element(type: Any, attribute: Any) -> Any:
    """An element as the C++ type in `getValues<T>`."""
    if type is BOOL:
        return attribute.value != 0
    if isinstance(type, Integer):
        return type.wrap(attribute.value)
    if type.name in ("llvm::APInt", "llvm::APSInt"):
        return value_of(attribute)
    if type.name.startswith(("mlir::", "llvm::APFloat")):
        return attribute
    return attribute.value


def _holds(dense: Any, type: Any) -> bool:
    """Whether the elements can be read as a C++ type."""
    element = dense.element_type
    if isinstance(type, Integer):
        return isinstance(element, IntegerType | IndexType) and getattr(element, "width", 64) == type.width
    classes = {"llvm::APInt": IntegerType | IndexType, "llvm::APFloat": FloatType, "mlir::Attribute": object}
    if type.name not in classes:
        raise Unknown(f"tryGetValues<{type.name}>")
    return isinstance(element, classes[type.name])


def _values(dense: Any, type: Any) -> list[Any]:
    if dense.is_splat:
        return [_as_element(type, dense.splat_value)] * allocate(dense.num_elements)
    return [_as_element(type, dense.element(at)) for at in range(allocate(dense.num_elements))]


def _splat(dense: Any, type: Any) -> Any:
    if not dense.is_splat:
        raise Invalid
    return _as_element(type, dense.splat_value)


def make_dense(type: Any, values: Any) -> Attribute:
    if values and isinstance(values[0], str | StringAttr):
        return DenseStringElementsAttr(type, [getattr(each, "value", each) for each in values])
    plain = [each.signed if isinstance(each, APInt) else each for each in values]
    return elements.dense_splat(type, plain[0]) if len(plain) == 1 else DenseElementsAttr(type, plain)


HEADER.cls("mlir::ElementsAttr", "TypedAttr",
           test=lambda term: isinstance(term, ElementsAttr) or getattr(term, "is_elements", False), storage=None,
           members={
    "ShapedType getShapedType|getType()": attrgetter("type"),
    "Type getElementType()": attrgetter("element_type"),
    "int64_t getNumElements|size()": attrgetter("num_elements"),
    "bool empty()": lambda dense: not dense.num_elements,
    "bool isSplat()": attrgetter("is_splat"),
    "<T> Range<T> getValues(@type<T>)": _values,
    "<T> Iterator<T> value_begin(@type<T>)": lambda dense, type: (_values(dense, type), 0),
    "<T> Iterator<T> value_end()": lambda dense: ((), dense.num_elements),
    "<T> std::optional<Range<T>> tryGetValues(@type<T>)":
        lambda dense, type: [_values(dense, type)] if _holds(dense, type) else None,
    "bool isValidIndex(ArrayRef<uint64_t>)":
        lambda dense, index: len(index) == dense.type.rank and all(map(int.__lt__, index, dense.type.shape)),
    "<T> T getSplatValue(@type<T>)": _splat,
})  # fmt: skip


def _dense_members(name: str) -> dict[str, Any]:
    return {
        f"<T> static {name} get(ShapedType, ArrayRef<T>)": make_dense,
        **{
            f"static {name} get(ShapedType, {one})": lambda type, value: make_dense(type, [value])
            for one in ("Attribute", "APInt", "APFloat", "int64_t", "int", "double", "float", "bool")
        },
    }


def _dense(*element_classes: type) -> dict[str, Any]:
    return of_class(DenseElementsAttr, lambda dense: isinstance(dense.element_type, element_classes))


HEADER.cls("mlir::DenseElementsAttr", "ElementsAttr",
           test=lambda term: isinstance(term, DenseElementsAttr | DenseStringElementsAttr), storage=ElementsAttr,
           members={
    **_dense_members("DenseElementsAttr"),
    "ShapedType getType()": attrgetter("type"),
    "DenseElementsAttr resizeSplat(ShapedType)": lambda dense, type: make_dense(type, [dense.splat_value]),
    "DenseElementsAttr reshape(ShapedType)": lambda dense, type: dense.reshape(type),
})  # fmt: skip
HEADER.cls("mlir::DenseIntOrFPElementsAttr", "DenseElementsAttr", **of_class(DenseElementsAttr))
HEADER.cls(
    "mlir::DenseIntElementsAttr",
    "DenseIntOrFPElementsAttr",
    **_dense(IntegerType, IndexType),
    element="APInt",
    members=_dense_members("DenseIntElementsAttr"),
    items=lambda dense: [value_of(dense.element(at)) for at in range(allocate(dense.num_elements))],
)
HEADER.cls(
    "mlir::DenseFPElementsAttr",
    "DenseIntOrFPElementsAttr",
    **_dense(FloatType),
    element="APFloat",
    members=_dense_members("DenseFPElementsAttr"),
    items=lambda dense: [dense.element(at) for at in range(allocate(dense.num_elements))],
)
HEADER.cls("mlir::SplatElementsAttr", "DenseElementsAttr", **of_class(DenseElementsAttr, attrgetter("is_splat")))
HEADER.cls("mlir::DenseStringElementsAttr", "DenseElementsAttr", **of_class(DenseStringElementsAttr))
HEADER.cls("mlir::SparseElementsAttr", "ElementsAttr", **of_class(elements.SparseElementsAttr))
HEADER.cls("mlir::DenseResourceElementsAttr", "ElementsAttr", **of_class(elements.DenseResourceElementsAttr), members={
    "DenseResourceElementsHandle getRawHandle()": attrgetter("resource"),
    "ArrayRef<char> getData()": lambda dense: data_of(dense.resource),
})  # fmt: skip
HEADER.functions("mlir", {
    "raw_ostream &operator<<(raw_ostream &, Attribute)": writer(spelled),
    "<T> SmallVector<T> extractFromIntegerArrayAttr(Attribute)": lambda array: [each.signed for each in array],
})  # fmt: skip
