"""MLIR's own interfaces of ops, types and attributes, and how a call of an interface's method finds the op's own."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from brogue.cpp.functions import Instance, Made, function_of, method_call
from brogue.cpp.lookup import member_of
from brogue.cpp.overloads import converted
from brogue.cpp.scopes import Class, Scope
from brogue.cpp.tables import Header, Table
from brogue.cpp.types import VOID, Expr, Layout, Native
from brogue.interfaces.function_checks import dictionary_at
from brogue.ir.attributes import StringAttr
from brogue.ir.core import Operation
from brogue.ods.headers.attributes import named, only_if
from brogue.ods.headers.symbols import visibility_of
from brogue.ods.headers.types import accept_implementer

HEADER = Header()


def _dispatch(instance: Instance) -> Native:
    """A method of an interface, which is compiled for each class that it meets."""
    world: Any = instance.scope.world
    interface, name = instance.scope.owner, instance.function.name
    known: dict[object, Native] = {}

    def compile(value: Any) -> Native:
        cls, model = world.class_of(value), world.model_of(value, interface)

        def build(inner: Scope, given: list[Expr]) -> Expr:
            if model is not None and model.find(name):
                made = method_call(inner, Expr(model, lambda f: model.layout.zero()), name, *given)
            else:
                this = given[0] if model is None else given[0].retyped(world.trait_of(interface, cls))
                made = method_call(
                    inner, this, f"model_{name}" if member_of(this.type, f"model_{name}") else name, *given[1:]
                )
            return made if instance.result is VOID else converted(inner, made, instance.result)

        return function_of(cls.scope, [cls, *instance.parameters], build)[0]

    def call(value: Any, *arguments: Any) -> Any:
        function = known.get(type(value)) or known.setdefault(type(value), compile(value))
        return function(value, *arguments)

    return call


DISPATCH = Made(_dispatch)


def interface_options() -> dict[str, Any]:
    return {
        "accepts": accept_implementer,
        "make_test": lambda scope, cls: scope.world.interface_test(cls),
        "is_interface": True,
    }


def interface(
    name: str, bases: str, virtual: Table | None = None, shared: Table | None = None, inherited: Table | None = None
) -> None:
    """`virtual` has the methods that a class may define, with their defaults or None. `shared` are the others."""
    virtual, shared = virtual or {}, shared or {}
    HEADER.cls(f"mlir::{name}", bases, dict.fromkeys(virtual, DISPATCH) | shared, **interface_options())
    defaults = {signature: meaning for signature, meaning in virtual.items() if meaning is not None}
    HEADER.cls(f"<C> mlir::{name}::Trait", members=defaults | shared | (inherited or {}), layout=Layout(is_handle=True))
    for model in ("ExternalModel", "FallbackModel"):
        HEADER.cls(f"<Ts...> mlir::{name}::{model}", model_of=f"mlir::{name}")


_NAME: Callable[[Operation], Any] = lambda op: op.get_attribute("sym_name")  # noqa: E731
interface("SymbolOpInterface", "OpState", {
    "StringAttr getNameAttr()": _NAME,
    "bool isDeclaration()": lambda op: bool(getattr(op, "is_external", False)),
    "SymbolTable::Visibility getVisibility()": visibility_of,
}, {
    "StringRef getName()": lambda op: _NAME(op).value,
    "bool isPublic()": lambda op: visibility_of(op) == 0,
    "bool isPrivate()": lambda op: visibility_of(op) == 1,
    "bool isNested()": lambda op: visibility_of(op) == 2,
    "using Visibility": "SymbolTable::Visibility",
}, {
    "StringRef getSymName()": lambda op: _NAME(op).value,
    "StringAttr getSymNameAttr()": _NAME,
    "StringAttr getSymVisibilityAttr()": lambda op: op.get_attribute("sym_visibility"),
    "static StringAttr getSymNameAttrName(OperationName = {})": lambda _: StringAttr("sym_name"),
    "static StringAttr getSymVisibilityAttrName(OperationName = {})": lambda _: StringAttr("sym_visibility"),
})  # fmt: skip
interface("SymbolUserOpInterface", "OpState", {"LogicalResult verifySymbolUses(SymbolTableCollection &)": None})
interface(
    "SymbolUserAttrInterface",
    "Attribute",
    {"LogicalResult verifySymbolUses(Operation *, SymbolTableCollection &)": None},
)
interface(
    "VerifiableTensorEncoding",
    "Attribute",
    {"LogicalResult verifyEncoding(ArrayRef<int64_t>, Type, EmitErrorFunction)": None},
)
interface("CallableOpInterface", "OpState", {
    "Region *getCallableRegion()": lambda op: None if op.regions[0].is_empty else op.regions[0],
    "ArrayRef<Type> getArgumentTypes()": attrgetter("input_types"),
    "ArrayRef<Type> getResultTypes()": attrgetter("output_types"),
    "ArrayAttr getArgAttrsAttr()": lambda op: op.get_attribute("arg_attrs"),
    "ArrayAttr getResAttrsAttr()": lambda op: op.get_attribute("res_attrs"),
})  # fmt: skip
HEADER.alias("mlir::CallInterfaceCallable", "PointerUnion<SymbolRefAttr, Value>")
interface(
    "CallOpInterface",
    "OpState",
    {
        "CallInterfaceCallable getCallableForCallee()": lambda op: op.call_target(),
        "OperandRange getArgOperands()": lambda op: op.call_arguments(),
    },
    {
        "Operation *resolveCallable|resolveCallableInTable(SymbolTableCollection * = nullptr)": """
            auto callee = CallOpInterface(*this).getCallableForCallee();
            if (auto value = dyn_cast<Value>(callee)) return value.getDefiningOp();
            return SymbolTable::lookupNearestSymbolFrom(CallOpInterface(*this), cast<SymbolRefAttr>(callee));"""
    },
)


def _signature_attributes(noun: str, key: str) -> Table:
    return {
        f"ArrayAttr getAll{noun}Attrs()": lambda op: op.get_attribute(key),
        f"void getAll{noun}Attrs(SmallVector<DictionaryAttr> &out)": f"""
            auto op = FunctionOpInterface(*this);
            for (unsigned at = 0; at < op.getNum{"Arguments" if noun == "Arg" else "Results"}(); ++at)
                out.push_back(DictionaryAttr::get(op.getContext(), op.get{noun}Attrs(at)));""",
        f"ArrayRef<NamedAttribute> get{noun}Attrs(unsigned)": lambda op, at: named(dictionary_at(op, key, at).entries),
        f"DictionaryAttr get{noun}AttrDict(unsigned)": lambda op, at: (
            op.get_attribute(key) and dictionary_at(op, key, at)
        ),
        f"Attribute get{noun}Attr(unsigned, StringRef)": lambda op, at, name: dictionary_at(op, key, at).get(name),
        f"<T> T get{noun}AttrOfType(unsigned, StringRef, @test<T>)": lambda op, at, name, test: only_if(
            test, dictionary_at(op, key, at).get(name)
        ),
    }


_FUNCTION = {
    "bool isExternal|empty()": lambda op: op.regions[0].is_empty,
    "Region &getFunctionBody()": lambda op: op.regions[0],
    "iplist<Block> &getBlocks()": lambda op: op.regions[0].blocks,
    "Iterator<Block> begin()": lambda op: (op.regions[0].blocks, 0),
    "Iterator<Block> end()": lambda op: (op.regions[0].blocks, len(op.regions[0])),
    "Block &front()": lambda op: op.regions[0].blocks[0],
    "Block &back()": lambda op: op.regions[0].blocks[-1],
    "BlockArgument getArgument(unsigned)": lambda op, at: op.regions[0].arguments[at],
    "ArrayRef<BlockArgument> getArguments()": lambda op: op.regions[0].arguments,
    "Iterator<BlockArgument> args_begin()": lambda op: (op.regions[0].arguments, 0),
    "Iterator<BlockArgument> args_end()": lambda op: (op.regions[0].arguments, len(op.regions[0].arguments)),
    "static StringRef getTypeAttrName()": lambda: "function_type",
    "using BlockArgListType": "ArrayRef<BlockArgument>",
    **_signature_attributes("Arg", "arg_attrs"),
    **_signature_attributes("Result", "res_attrs"),
}
interface("FunctionOpInterface", "CallableOpInterface, SymbolOpInterface",
          {"Type getFunctionType()": None}, _FUNCTION | {
    "unsigned getNumArguments()": "return CallableOpInterface(*this).getArgumentTypes().size();",
    "unsigned getNumResults()": "return CallableOpInterface(*this).getResultTypes().size();",
})  # fmt: skip
interface("OpAsmOpInterface", "OpState")
interface(
    "InferTypeOpInterface",
    "OpState",
    inherited={"static bool isCompatibleReturnTypes(TypeRange, TypeRange)": lambda a, b: list(a) == list(b)},
)
interface("InferShapedTypeOpInterface", "OpState")
interface("CastOpInterface", "OpState")
interface("ConditionallySpeculatable", "OpState")
HEADER.enum(
    "mlir::Speculation::Speculatability", "NotSpeculatable Speculatable RecursivelySpeculatable", is_scoped=False
)
HEADER.enum("mlir::RegionKind", "SSACFG Graph")
HEADER.enum("mlir::OpAsmAliasResult", "NoAlias OverridableAlias FinalAlias")
HEADER.alias("mlir::OpAsmDialectInterface::AliasResult", "mlir::OpAsmAliasResult")
HEADER.alias("mlir::OpAsmSetValueNameFn", "function_ref<void(Value, StringRef)>")
HEADER.alias("mlir::OpAsmSetBlockNameFn", "function_ref<void(Block *, StringRef)>")


def _of_dialect(scope: Any, cls: Class) -> Native:
    return lambda found: scope.world.dialect_interface(found, cls) if isinstance(found, str) else found


HEADER.cls("mlir::DialectInterface", cast_from=_of_dialect, members={
    "Dialect *dialect": None,
    "Dialect *getDialect()": lambda interface: interface["dialect"],
    "MLIRContext *getContext()": "return getDialect()->getContext();",
})  # fmt: skip
HEADER.cls("<C> mlir::DialectInterface::Base", "DialectInterface")
HEADER.cls("mlir::OpAsmDialectInterface", "DialectInterface", members={
    "AliasResult getAlias(Type, raw_ostream &)": lambda *_: 0,
    "AliasResult getAlias(Attribute, raw_ostream &)": lambda *_: 0,
})  # fmt: skip
