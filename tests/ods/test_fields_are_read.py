"""Each field of ODS's classes changes what brogue makes of a file, or is listed here with why it need not."""

import shutil
import subprocess

import pytest

from brogue.ods.describing import describe, evaluate_ods
from brogue.ods.description import Description, Request

HEADER = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
def D : Dialect { let name = "d"; }
def Other : Dialect { let name = "other"; }
def Case : I32BitEnumAttrCaseBit<"b", 1>;
def OtherEnum : I32Enum<"OtherEnum", "", [I32EnumCase<"c", 0>]>;
def OtherInterface : OpInterface<"OtherInterface">;
"""
_OP = 'def Use# : Op<D, "use#", [{}]> {{ {} }}'
_ARGUMENT = _OP.format("", "let arguments = (ins X#:$x);")
_TERM = 'def Use# : TypeDef<D, "Use#", [{}]> {{ let mnemonic = "use#"; {} }}'
# For each class: a record `X#` of it, and what uses that record. `#` is a number.
SAMPLES = {
    "Dialect": ('Dialect, Named<"x#">', ""),
    "Op": ('Op<D, "x#">', ""),
    "TypeDef": ('TypeDef<D, "X#">, Mnemonic<"x#">', _ARGUMENT),
    "AttrDef": ('AttrDef<D, "X#">, Mnemonic<"x#">', _ARGUMENT),
    "Type": ('Type<CPred<"a()">>, BuildableType<"a()">', _ARGUMENT),
    "Variadic": ('VariadicOfVariadic<I1, "sizes">', _ARGUMENT),
    "Attr": ('TypedArrayAttrBase<I8Attr, "">', _ARGUMENT),
    "Property": ('IntProp<"int">', _ARGUMENT),
    "Arg": ("Arg<I8>", _ARGUMENT),
    "Region": ('Region<CPred<"a()">>', _OP.format("", "let regions = (region X#:$x);")),
    "Successor": ('Successor<CPred<"a()">>', _OP.format("", "let successors = (successor X#:$x);")),
    "Parameter": ('AttrOrTypeParameter<"int", "">', _TERM.format("", "let parameters = (ins X#:$x);")),
    "NativeOpTrait": ('NativeOpTrait<"T">', _OP.format("X#", "")),
    "PredOpTrait": ('PredOpTrait<"", CPred<"a()">>', _OP.format("X#", "")),
    "OpInterface": ('OpInterface<"I#">, DeclareInterfaceMethods<[]>', _OP.format("X#", "")),
    "TypeInterface": ('TypeInterface<"I#">', _TERM.format("X#", "") + _ARGUMENT.replace("Use", "UseOp")),
    "SideEffect": ("MemRead<DefaultResource>", _OP.format("MemoryEffects<[X#]>", "")),
    "Enum": ('I32BitEnumAttr<"E#", "", [I32BitEnumAttrCaseBit<"a", 0>]>', _ARGUMENT),
}
MIXINS = "class Named<string text> { string name = text; }\nclass Mnemonic<string text> { string mnemonic = text; }\n"

# The value to give a field that holds neither a bit, a number nor text.
OTHER_VALUES = {
    "arguments": "(ins I1)",
    "results": "(outs I1)",
    "regions": "(region AnyRegion)",
    "successors": "(successor AnySuccessor)",
    "parameters": '(ins "int":$p)',
    "traits": '[PredOpTrait<"", CPred<"b()">>]',
    "predicate": 'CPred<"b()">',
    "dialect": "Other",
    "opDialect": "Other",
    "constraint": "I1",
    "decorators": "[MemWrite]",
    "baseType": 'Type<CPred<"b()">>',
    "baseAttr": "SymbolNameAttr",
    "elementAttr": "I16Attr",
    "valueType": "I16",
    "baseProperty": "UnitProp",
    "baseInterfaces": "[OtherInterface]",
    "alwaysOverriddenMethods": '["m"]',
    "bitwidth": "16",
    "separator": '","',
    "enumerants": "[Case]",
}

# Why a field need not be read. A name stands for the field in every class, and `Class.name` for it in one.
HARMLESS = {
    "it is documentation": """
        opDocGroup typeDescription syntax Type.description Variadic.description Attr.description Property.description
        OpInterface.description TypeInterface.description
    """,
    "it only shapes C++ code: names, types, builders and helpers": """
        builders skipDefaultBuilders genAccessors storageClass storageNamespace cppAccessorType cppStorageType allocator
        returnType cppFunctionName dependentDialects discardableAttrs hasNonDefaultDestructor
        emitAccessorPrefix useFoldAPI interfaceType assignToStorage hashProperty storageTypeValueOverride
        Property.convertFromStorage Parameter.convertFromStorage Attr.cppNamespace AttrDef.cppNamespace
        underlyingType underlyingToSymbolFnName stringToSymbolFnName symbolToStringFnName symbolToStringFnRetType
        maxEnumValFnName specializedAttrClassName baseAttrClass interfaceTrait baseEffectName SideEffect.cppNamespace
    """,
    "it repeats another field, which is read": """
        validBits parseSeparatorFn Enum.cppType OpInterface.trait TypeInterface.trait OpInterface.cppClassName
        TypeInterface.cppClassName AttrDef.cppType Variadic.cppClassName Type.cppClassName
    """,
    "it only orders checks": "dependentTraits verifyWithRegions",
    "all memory counts as one resource, which an effect may touch at any time": "resource stage effectOnFullRegion",
    "it holds the bodies of methods, which stay unknown": """
        methods extraConcreteClassDefinition extraSharedClassDeclaration extraTraitClassDeclaration
        OpInterface.extraClassDeclaration TypeInterface.extraClassDeclaration
    """,
    "the parser that goes with it reads what brogue prints": "Parameter.printer printBitEnumQuoted parameterPrinter",
}
_HARMLESS = {name for names in HARMLESS.values() for name in names.split()}


def definition(kind, number, change=""):
    bases, user = SAMPLES[kind]
    return f"def X# : {bases} {{ CHANGE }}\n{user}\n".replace("#", f"{number:04}").replace("CHANGE", change)


def other_value(record, field):
    value = record.value(field)
    if field in OTHER_VALUES:
        return OTHER_VALUES[field]
    if isinstance(value, int):
        return str(int(not value))
    return '"changed"' if value is None or isinstance(value, str) else None


def outcome(description, number):
    """All that the description says of one sample, without its number and its place."""
    entries = [(key, entry) for table in description.tables.values() for key, entry in table.items()]
    own = [(key, entry) for key, entry in entries if f"{number:04}" in f"{key} {placeless(entry)}"]
    return str([(key, placeless(entry)) for key, entry in own]).replace(f"{number:04}", "")


def placeless(entry):
    return {key: value for key, value in entry.items() if "place" not in key} if isinstance(entry, dict) else entry


@pytest.fixture(params=["prelude", "llvm"])
def include_dirs(request):
    if request.param == "prelude":
        return []
    if shutil.which("llvm-config-22") is None:
        pytest.skip("needs LLVM's .td files")
    return [
        subprocess.run(["llvm-config-22", "--includedir"], capture_output=True, text=True, check=True).stdout.strip()
    ]


def test_every_field_is_read_or_harmless(tmp_path, include_dirs):
    def evaluate(definitions):
        path = tmp_path / "fields.td"
        path.write_text(HEADER + MIXINS + "".join(definitions))
        records, macros = evaluate_ods(str(path), include_dirs, ())
        return records, Description(Request(str(path)), describe(records, str(path)), {})

    plain = {kind: 1000 + at for at, kind in enumerate(SAMPLES)}
    records, before = evaluate(definition(kind, number) for kind, number in plain.items())
    changes = {
        (kind, field): other_value(records[f"X{number}"], field)
        for kind, number in plain.items()
        for field in records[f"X{number}"].field_names
        if field not in _HARMLESS and f"{kind}.{field}" not in _HARMLESS
    }
    assert [key for key, value in changes.items() if value is None] == [], "add these to OTHER_VALUES or HARMLESS"
    numbers = {key: 2000 + at for at, key in enumerate(changes)}
    _, after = evaluate(
        definition(kind, number, f"let {field} = {changes[kind, field]};".replace("changed", f"changed{number}"))
        for (kind, field), number in numbers.items()
    )
    unread = [
        f"{kind}.{field}"
        for (kind, field), number in numbers.items()
        if outcome(after, number) == outcome(before, plain[kind])
    ]
    assert not unread, " ".join(unread)
