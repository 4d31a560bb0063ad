"""Types.h, TypeRange.h, and the types of BuiltinTypes.h that have no shape."""

from __future__ import annotations

from operator import attrgetter
from sys import intern
from typing import Any

from brogue.cpp.closures import always
from brogue.cpp.conversions import USER, Ranked
from brogue.cpp.errors import Invalid, Unknown
from brogue.cpp.functions import Call, Function, Instance, Special, called, function_of
from brogue.cpp.library.casting import CASTS
from brogue.cpp.library.strings import writer
from brogue.cpp.library.vectors import SEQUENCE, accept_elements, between
from brogue.cpp.overloads import as_range
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import HANDLE, Header, test_of
from brogue.cpp.types import BOOL, VOID, Expr, Native, apply, same
from brogue.ir import types
from brogue.ir.attributes import OpaqueAttr, StringAttr
from brogue.ir.dialect import live_dialects
from brogue.ir.floats import FORMATS
from brogue.ir.term import Type
from brogue.ir.types import (
    INDEX,
    FloatType,
    IntegerType,
    ShapedType,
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
_OTHER_NAMES = {
    **{f"{name}Attr": name.lower() for name in "Array Dictionary Float Integer String Type Unit".split()},
    "AffineMapAttr": "affine_map",
    "DenseArrayAttr": "dense_array",
    "DenseElementsAttr": "dense_int_or_fp_elements",
    "IntegerSetAttr": "integer_set",
    "StridedLayoutAttr": "strided_layout",
    "SymbolRefAttr": "symbol_ref",
    "NoneType": "none",
    "UnrankedMemRefType": "unranked_memref",
    "UnrankedTensorType": "unranked_tensor",
}
ADVANCE, INTERRUPT, SKIP = range(3)


def written_method(cls: Class, name: str) -> Instance | None:
    """The `parse` or `print` that a class of types or attributes has from a hand-written class."""
    for each in cls.find(name):
        if isinstance(each, Function) and each.scope.owner is not None and each.scope.owner.is_written:
            instance = None if each.template or not each.parameters else each.instance({})
            if instance is not None and instance.parameters[0].plain.name.endswith(("AsmParser", "AsmPrinter")):
                return instance
    return None


def accept_implementer(scope: Scope, operand: Expr, cls: Class) -> Ranked | None:
    """A class converts to each interface that it lists."""
    source = operand.type
    if isinstance(source, Class) and any(each.name.startswith(f"{cls.name}::Trait<") for each in source.ancestors):
        return USER, operand
    return None


def dialect_of(term: Any) -> str:
    """A term that was kept as text belongs to its dialect. One of an unregistered dialect is builtin, as in MLIR."""
    if isinstance(term, types.OpaqueType | OpaqueAttr):
        alive = [reference() for reference in live_dialects.valuerefs()]  # a copy, since other threads add to it
        if any(each is not None and each.name == term.dialect for each in alive):
            return intern(term.dialect)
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


def _stripped(term: Any) -> str:
    """Without the dialect's name, and the type of an attribute."""
    text, dialect = str(term), dialect_of(term)
    if dialect == "builtin":
        return text
    text = text[1 + len(dialect) :].removesuffix(f" : {getattr(term, 'type', '')}")
    return text[1:] if text.startswith(".") else text[1:-1]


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
    "MLIRContext *getContext()": always(CONTEXT),
    "Dialect &getDialect()": dialect_of,
    "TypeID getTypeID()": lambda term: term if isinstance(term, FloatType) else type(term),
    "void *getAsOpaquePointer()": same,
    "void print(raw_ostream &)": lambda term, out: out.write(spelled(term)),
    "AbstractTerm getAbstractType|getAbstractAttribute()": same,
    "void walkImmediateSubElements(function_ref<void(Attribute)>, function_ref<void(Type)>)": lambda term, *visits: [
        visits[isinstance(each, Type)](each) for each in term.children()
    ],
    "void dump()": same,
    "void printStripped(raw_ostream &)": lambda term, out: out.write(_stripped(term)),
}


def _registered_name(term: Any) -> str:
    if "cpp_name" in getattr(term, "ENTRY", ()):
        return str(term.ENTRY["cpp_name"])
    if isinstance(term, FloatType):
        return f"builtin.{term.name}"
    if (name := BUILTIN_NAMES.get(type(term).__name__)) is not None and dialect_of(term) == "builtin":
        return name
    if (name := _OTHER_NAMES.get(type(term).__name__)) is not None and dialect_of(term) == "builtin":
        return f"builtin.{name}"
    if not getattr(term, "mnemonic", ""):
        raise Unknown("AbstractType::getName")
    return f"{term.dialect_name}.{term.mnemonic}"


def _id_of(cls: Any) -> Any:
    """What `getTypeID` gives for the instances of a class."""
    found = cls.scope.host.storage_of(cls)
    if found is None or found is FloatType:
        raise Unknown(f"TypeID::get<{cls.name}>")
    return found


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


def scaled(type: Any, scale: int) -> Type | None:
    if isinstance(type, ShapedType):
        element = scaled(type.element_type, scale)
        return None if element is None else type.clone(None, element)
    if isinstance(type, IntegerType):
        return IntegerType(type.width * scale, type.signedness)
    return FloatType(f"f{type.width * scale}") if type.width * scale in (32, 64) else None


is_signless = _is_integer("signless")
SCALAR_TESTS: dict[str, Native] = {
    **{f"is{name}Integer": _is_integer(name.lower() or None) for name in ("", "Signless", "Signed", "Unsigned")},
    "isFloat": _is_float,
    "isIndex": lambda type: type is INDEX,
    "isIntOrIndex": lambda type: type is INDEX or isinstance(type, IntegerType),
    "isIntOrFloat": lambda type: isinstance(type, IntegerType | FloatType),
    "isIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, IntegerType | FloatType),
    "isSignlessIntOrIndex": lambda type: type is INDEX or is_signless(type),
    "isSignlessIntOrFloat": lambda type: isinstance(type, FloatType) or is_signless(type),
    "isSignlessIntOrIndexOrFloat": lambda type: type is INDEX or isinstance(type, FloatType) or is_signless(type),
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
HEADER.cls("mlir::TypeID", layout=HANDLE, family="id", members={"<T> static TypeID get(@type<T>)": _id_of})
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
    "IntegerType scaleElementBitwidth(unsigned)": scaled,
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
    "FloatType scaleElementBitwidth(unsigned)": scaled,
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
HEADER.functions("mlir", {"raw_ostream &operator<<(raw_ostream &, Type)": writer(spelled)})
