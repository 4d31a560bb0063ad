"""The generated C++ of enums, interfaces and dialects, and what all generated classes share."""

from __future__ import annotations

import re
from typing import Any

from brogue.cpp.classes import DeclaredClass
from brogue.cpp.functions import Function
from brogue.cpp.lookup import joined
from brogue.cpp.reading import Declaration
from brogue.cpp.reading.spelling import read_type
from brogue.cpp.scopes import Scope, Template
from brogue.cpp.tables import HANDLE, Table, class_declaration, declaration_of
from brogue.cpp.types import INTEGERS, Enum, same
from brogue.ir.attributes import IntegerAttr
from brogue.ir.types import IntegerType
from brogue.ods.description import MethodEntry
from brogue.ods.headers.interfaces import DISPATCH, interface_options

_ROOTS = {"op": "::mlir::OpState", "type": "::mlir::Type", "attribute": "::mlir::Attribute"}


def _without_own_name(code: str, name: str) -> str:
    """Drops `name::` from the functions that are defined, and leaves it in their bodies."""
    depth = 0

    def change(found: re.Match[str]) -> str:
        nonlocal depth
        depth += (found[0] == "{") - (found[0] == "}")
        return "" if found[1] and not depth else found[0]

    return re.sub(rf"""//.*|"(?:[^"\\]|\\.)*"|'.'|[{{}}]|(\b{name}::)(?=\w+\s*\()""", change, code)


def generated_class(scope: Scope, name: str, bases: str, members: Table, code: str, **options: Any) -> Declaration:
    """`code` has further members, in C++. It is read only when one of its words is looked up."""
    declaration = class_declaration(name, bases, members, {"is_generated": True, **options})
    table = declaration["table"]
    # A definition such as `int $cppClass::f() {...}` is read as part of the class.
    code = re.sub(r"\$cppClass\s*::\s*", "", code).replace("$cppClass", name)
    code = _without_own_name(code, name) if f"{name}::" in code else code

    def members_named(word: str) -> list[Declaration]:
        is_mentioned = code and (
            word.removeprefix("(enum)") in code or (word == "(conversion)" and "operator " in code)
        )
        written = scope.tree("members", code)["members"].get(word, []) if is_mentioned else []
        return [*table(word), *written, *options.get("methods", lambda _: [])(word)]

    return declaration | {"table": members_named}


def method_declaration(method: MethodEntry, body: str, **more: Any) -> Declaration:
    """Of a builder or an interface's method, whose defaults may be any C++."""
    parameters = [
        [read_type(type), name, ["text", default] if default else None]
        for type, name, default in method.get("parameters", ())
    ]
    declaration = {"kind": "function", "name": method["name"], "result": read_type(method.get("result") or "void")}
    return (
        declaration
        | {"parameters": parameters, "static": method.get("is_static", False)}
        | ({"body": f"{{ {body}\n}}"} if body else {})
        | more
    )


def enum_type(scope: Scope, key: str, entry: Any, described: Any) -> Enum:
    type: Any = Enum(key, scope.namespace, INTEGERS.get(f"uint{entry['width']}_t", INTEGERS["uint64_t"]), True)
    type.cases = {symbol: number % (1 << entry["width"]) for symbol, _, number in entry.get("cases", ())}
    type.text, type.described = described.to_text, described
    made: Enum = type
    return made


def enum_functions(scope: Scope, name: str, type: Any) -> list[Function]:
    """Those of one name among the functions that come with an enum."""
    enum, spelled = type.described, "::" + type.name

    def found(number: int | None) -> list[int] | None:
        return [number] if number is not None and enum.is_valid(number) else None

    if name.startswith("symbolize"):
        table: Table = {f"std::optional<{spelled}> {name}(::llvm::StringRef)": lambda text: found(enum.from_text(text))}
        table[f"std::optional<{spelled}> {name}(uint64_t)"] = found
    elif name.startswith("stringify"):
        table = {f"std::string {name}({spelled})": enum.to_text}
    else:
        table = {f"unsigned {name}()": lambda: max(enum.cases.values())}
    return [Function(scope, declaration_of(signature, name, meaning)) for signature, meaning in table.items()]


ENUM_FUNCTIONS: Table = {
    "<E> bool bitEnumContainsAll(E, E)": lambda bits, wanted: bits & wanted == wanted,
    "<E> bool bitEnumContainsAny(E, E)": lambda bits, wanted: bits & wanted != 0,
    "<E> E bitEnumClear(E, E)": lambda bits, cleared: bits & ~cleared,
    "<E> E bitEnumSet(E, E, bool = true)": lambda bits, bit, is_set: bits | bit if is_set else bits & ~bit,
    "<E> std::string stringifyEnum(E, @type<E>)": lambda number, type: type.described.to_text(number),
    "<E> std::optional<E> symbolizeEnum(StringRef, @type<E>)": lambda text, type: (
        None if (number := type.described.from_text(text)) is None else [number]
    ),
}


def enum_attribute(scope: Scope, key: str, width: int, enum: Any) -> DeclaredClass:
    type, name = IntegerType(width), key.rpartition("::")[2] + "Attr"
    members = {
        f"static {name} get(::mlir::MLIRContext *, ::{key})": lambda _, number: IntegerAttr(number, type),
        f"::{key} getValue()": lambda found: found.unsigned,
    }

    def test(found: Any) -> bool:
        return isinstance(found, IntegerAttr) and found.type is type and enum.is_valid(found.unsigned)

    return DeclaredClass(
        scope, class_declaration(name, "::mlir::IntegerAttr", members, {"test": test, "storage": IntegerAttr})
    )


def _substituted(code: str, this: str) -> str:
    return re.sub(r"\$_(op|type|attr|self)\b", this, code)


def interface_class(scope: Scope, entry: Any) -> DeclaredClass:
    """Its member template `Trait` is a base of each class that has the interface."""
    name, kind, methods = entry["cpp"].rpartition("::")[2], entry["kind"], entry.get("methods", ())
    concrete = {"op": "ConcreteOp", "type": "ConcreteType", "attribute": "ConcreteAttr"}[kind]
    this, shared = f"(*static_cast<{concrete} *>(this))", entry.get("shared_code", "")

    def dispatched(word: str) -> list[Declaration]:
        return [method_declaration(each, "", native=DISPATCH, static=False) for each in methods if each["name"] == word]

    def defaults(word: str) -> list[Declaration]:
        found = [
            method_declaration(each, _substituted(each["default"], this))
            for each in methods
            if each["name"] == word and "default" in each
        ]
        own = [each for each in methods if f"model_{each['name']}" == word and "body" in each]
        found += [method_declaration(each, _substituted(each["body"], this), static=False) for each in own]
        if word == "verifyTrait" and "verify" in entry:
            verifier: MethodEntry = {
                "name": word,
                "result": "::llvm::LogicalResult",
                "parameters": [["::mlir::Operation *", "op", ""]],
                "is_static": True,
            }
            found.append(method_declaration(verifier, entry["verify"].replace("$_op", "op")))
        return found

    def make_trait(template: Template, arguments: tuple[Any, ...]) -> DeclaredClass:
        inner = scope.with_names({concrete: arguments[0], "ConcreteType": arguments[0]})
        code = _substituted(entry.get("trait_code", "") + "\n" + shared, this)
        getter = {"::mlir::Operation *getOperation()": same} if kind == "op" else {}
        trait = DeclaredClass(inner, generated_class(inner, "Trait", "", getter, code, methods=defaults, layout=HANDLE))
        del trait.options["is_generated"]
        trait.add_member(f"{name}Trait", trait)  # the name of its class in generated code
        trait.name, trait.template, trait.arguments = f"{cls.name}::Trait<{arguments[0].name}>", template, arguments
        trait.options["more_bases"] = lambda _: [
            each.find("Trait")[0].instance(*arguments) for each in cls.bases if "is_interface" in each.options
        ]
        return trait

    def make_model(template: Template, arguments: tuple[Any, ...]) -> DeclaredClass:
        model = DeclaredClass(scope, class_declaration("ExternalModel", "", {}, {"model_of": cls.name}))
        model.template, model.arguments = template, arguments
        return model

    bases = ", ".join([*(f"::{each}" for each in entry.get("bases", ())), _ROOTS[kind]])
    code = _substituted(entry.get("code", "") + "\n" + shared, "(*this)")
    cls = DeclaredClass(
        scope, generated_class(scope, name, bases, {}, code, methods=dispatched, entry=entry, **interface_options())
    )
    cls.add_member("Trait", Template(joined(cls.name, "Trait"), scope, [["C", False, None, None]], make_trait))
    for each in ("ExternalModel", "FallbackModel"):
        cls.add_member(each, Template(joined(cls.name, each), scope, [["Ts", True, None, None]], make_model))
    return cls


def dialect_class(scope: Scope, entry: Any) -> DeclaredClass:
    name = entry["name"]
    members = {"static ::llvm::StringLiteral getDialectNamespace()": lambda: name}
    declaration = generated_class(
        scope,
        entry["cpp"],
        "::mlir::Dialect",
        members,
        entry.get("code", ""),
        dialect=name,
        test=lambda found: found == name,
    )
    return DeclaredClass(scope, declaration)
