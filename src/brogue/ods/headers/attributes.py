"""Attributes.h, BuiltinAttributes.h and BuiltinAttributeInterfaces.h.

A `NamedAttribute` is a pair of a `StringAttr` and an attribute.
"""

from __future__ import annotations

from operator import attrgetter
from typing import Any, NamedTuple

from brogue.cpp.closures import foldable
from brogue.cpp.errors import Unknown
from brogue.cpp.library.numbers import APInt
from brogue.cpp.library.strings import codes_of, writer
from brogue.cpp.tables import HANDLE, Header
from brogue.cpp.types import Layout, load, same, store
from brogue.ir import attributes, types
from brogue.ir.affine import strided_map
from brogue.ir.attributes import ArrayAttr, DictionaryAttr, FloatAttr, IntegerAttr, StringAttr, SymbolRefAttr
from brogue.ir.elements import DenseArrayAttr
from brogue.ir.shaped_types import is_memref_layout
from brogue.ir.term import Attribute, TypedAttr
from brogue.ir.types import IntegerType
from brogue.ods.headers.diagnostics import current, of_class, spelled
from brogue.ods.headers.types import TERM, accept_implementer, getters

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


HEADER.cls(
    "mlir::TypedAttr",
    "Attribute",
    **of_class(TypedAttr),
    accepts=accept_implementer,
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
    "using ValueType": "APInt",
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
    "using ValueType": "APFloat",
    "double getValueAsDouble()": attrgetter("value"),
    "static double getValueAsDouble(APFloat)": attrgetter("value"),
})  # fmt: skip
HEADER.functions("mlir", {
    "bool operator==(StringAttr, StringRef)": lambda attribute, text: attribute.value == text,
    "bool operator!=(StringAttr, StringRef)": lambda attribute, text: attribute.value != text,
})  # fmt: skip
_CHARACTERS: dict[str, Any] = {"element": "char", "items": lambda attribute: codes_of(attribute.value)}
HEADER.cls("mlir::StringAttr", "TypedAttr", **of_class(StringAttr), **_CHARACTERS, members={
    "static StringAttr get(MLIRContext *, Twine = {})": foldable(lambda _, text: StringAttr(str(text))),
    "static StringAttr get(Twine, Type)": lambda text, type: StringAttr(str(text), type),
    "StringRef getValue|strref()": attrgetter("value"),
    "std::string str()": attrgetter("value"),
    "const char *data()": attrgetter("value"),
    "operator StringRef()": attrgetter("value"),
    "size_t size()": lambda text: len(text.value),
    "bool empty()": lambda text: not text.value,
    "Iterator<char> begin()": "return getValue().begin();",
    "Iterator<char> end()": "return getValue().end();",
    "Dialect *getReferencedDialect()": lambda name: _named_dialect(name),
    "using ValueType": "StringRef",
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
    "using ValueType": "ArrayRef<Attribute>",
    "using iterator": "Iterator<Attribute>",
    "<T> Range<T> getAsRange()": attrgetter("elements"),
    "<T, U = int> auto getAsValueRange()":
        "return llvm::map_range(this->getAsRange<T>(), [](T each) { return each.getValue(); });",
})  # fmt: skip


def named(entries: Any) -> list[tuple[StringAttr, Attribute]]:
    return [(StringAttr(name), value) for name, value in entries.items()] if entries else []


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


def _map_of(layout: Any) -> Any:
    if isinstance(layout, attributes.StridedLayoutAttr):
        return strided_map(layout.strides, layout.offset)
    return layout.map if isinstance(layout, attributes.AffineMapAttr) else layout.layout_map()


HEADER.cls("mlir::MemRefLayoutAttrInterface", "Attribute", test=is_memref_layout, storage=None,
           accepts=accept_implementer, members={
    "bool isIdentity()": lambda layout: isinstance(layout, attributes.AffineMapAttr) and layout.map.is_identity,
    "AffineMap getAffineMap()": _map_of,
})  # fmt: skip
HEADER.cls("<C> mlir::MemRefLayoutAttrInterface::Trait", layout=HANDLE)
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
    "bool hasStaticLayout()": lambda layout: types.DYNAMIC not in (layout.offset, *layout.strides),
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
HEADER.cls("mlir::OpaqueAttr", "TypedAttr", **of_class(attributes.OpaqueAttr), members={
    "StringAttr getDialectNamespace()": lambda attribute: StringAttr(attribute.dialect),
    "StringRef getAttrData()": attrgetter("data"),
})  # fmt: skip

HEADER.cls(
    "mlir::DenseArrayAttr",
    "Attribute",
    **of_class(DenseArrayAttr),
    members={
        "int64_t getSize|size()": len,
        "bool empty()": lambda array: not array.values,
        "Type getElementType()": attrgetter("element_type"),
        "ArrayRef<char> getRawData()": lambda array: memoryview(array.data).cast("b"),
    },
)


def _without_brackets(element: str) -> dict[str, Any]:
    return {
        "void printWithoutBraces(raw_ostream &)": lambda array, out: out.write(", ".join(map(str, array.values))),
        "static Attribute parseWithoutBraces(AsmParser &p, Type)": f"""
            SmallVector<{element}> all;
            if (p.parseCommaSeparatedList([&]() {{ return p.parseInteger(all.emplace_back()); }})) return {{}};
            return get(p.getContext(), all);""",
    }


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
        **(_without_brackets(ELEMENT_TYPES[_name]) if _name.startswith("I") else {}),
    })  # fmt: skip


HEADER.functions("mlir", {
    "raw_ostream &operator<<(raw_ostream &, Attribute)": writer(spelled),
    "AffineMap makeStridedLinearLayoutMap(ArrayRef<int64_t>, int64_t, MLIRContext *)":
        lambda strides, offset, _: strided_map(strides, offset),
    "SmallVector<int64_t> extractFromI64ArrayAttr(Attribute)": lambda array: [each.signed for each in array],
    "<T> SmallVector<T> extractFromIntegerArrayAttr(Attribute)": lambda array: [each.signed for each in array],
})  # fmt: skip
