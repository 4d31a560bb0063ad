"""Names, fields and template arguments that are written in another way today."""

from __future__ import annotations

import re
from functools import cache

from brogue.ods.describing import PRELUDE
from brogue.tablegen import evaluate
from brogue.tools.upgrader import changes
from brogue.tools.upgrader.document import Definition, Document, Token
from brogue.tools.upgrader.project import Scope

_CONSTRAINTS = ("Type", "TypeConstraint", "DialectType", "AnyTypeOf", "ContainerType", "ShapedContainerType")
_INTERFACES = ("Interface", "OpInterface", "TypeInterface", "AttrInterface")
_UNTYPED_BIT_ENUMS = ("BitEnumAttr", "BitEnumAttrCaseBit", "BitEnumAttrCaseGroup")
_PARAMETER = re.compile(r"\s*(.*?[\s&*>])(\w+)\s*(?:=\s*(.*?)\s*)?", re.DOTALL)


def uses(document: Document) -> list[tuple[int, Token]]:
    """The names that may be those of classes and defs."""
    return [
        (index, token)
        for index, token in enumerate(document.tokens)
        if token.kind == "name" and document.at(index - 1).text not in (".", "let")
    ]


def rename(document: Document, scope: Scope) -> None:
    for index, token in uses(document):
        name = token.text
        if scope.defines(name):
            continue
        if name == "ArrayProperty" and any(each[0].text.isdigit() for each in document.arguments(index)):
            document.note(token.start, "an `ArrayProperty` no longer has a size: use `IntArrayProp`, and verify it")
        elif name == "BitEnumAttrCase" and document.at(index + 1).text != "<":
            document.replace(token, "BitEnumAttrCaseBase")
        elif name in changes.RENAMED:
            document.replace(token, changes.RENAMED[name])
        elif name == "RecursiveSideEffects":
            both = "RecursivelySpeculatable, RecursiveMemoryEffects"
            closer = document.at(document.until(index))
            document.replace(token, both if closer.text == "]" else f"TraitList<[{both}]>")
        elif name in changes.NEEDLESS_TRAITS:
            _drop_trait(document, index)


def _drop_trait(document: Document, index: int) -> None:
    first = index - 2 if document.at(index - 1).text == "<" else index
    after = document.skip(index - 1) if first < index else index + 1
    if document.at(document.until(after)).text != "]":
        document.note(document.at(index).start, f"`{document.at(index).text}` is gone, and needs no replacement")
        return
    document.note(
        document.at(first).start, "sub-elements are now found from the parameters: drop the C++ that walks them"
    )
    if document.at(after).text == ",":
        after += 1
    elif document.at(first - 1).text == ",":
        document.replace(document.at(first - 1), "")
    document.remove(document.at(first).start, document.at(after - 1).end)


@cache
def _core_names() -> tuple[set[str], set[str]]:
    """The classes and the defs that OpBase.td gives in MLIR 22."""
    records = evaluate(f"{PRELUDE}/mlir/IR/OpBase.td", [PRELUDE])
    with open(f"{PRELUDE}/mlir/IR/Core/Retired.td", encoding="utf-8") as file:
        retired = set(re.findall(r"^(?:class|def) (\w+)", file.read(), re.MULTILINE))
    retired |= {*changes.RENAMED, "EnumAttrCaseInfo", "EmitFolderBase"}
    return set(records.class_names) - retired, {each.name for each in records} - retired


def avoid_new_names(document: Document, scope: Scope, given: list[Document]) -> None:
    """Rename the project's classes and defs whose names MLIR has since taken."""
    included = {name.content for each in scope.documents for name in each.includes}
    if not any(name.startswith(("mlir/IR/", "mlir/Interfaces/")) for name in included):
        return
    for index, token in uses(document):
        name = token.text
        is_def = name in scope.defs and document.at(index + 1).text != "<"
        owner, definition = (scope.defs if is_def else scope.classes).get(name, (None, None))
        if owner is None or definition is None or name not in _core_names()[is_def] or name.startswith("_"):
            continue
        homes = [home for home, names in changes.HOMES.items() if names.fullmatch(name)]
        if owner not in given or (homes and homes[0] not in included and not _is_needed(homes[0], scope)):
            continue
        if is_def and scope.derives(definition, "Op", "Dialect", "TypeDef", "AttrDef"):
            owner.note(definition.name.start, f"MLIR 22 has a `{name}` of its own: rename this one")
        else:
            document.replace(token, f"Local{name}")
            owner.note(definition.name.start, f"MLIR 22 has a `{name}` of its own, so this one is now `Local{name}`")


def _is_needed(home: str, scope: Scope) -> bool:
    return any(changes.HOMES[home].fullmatch(name) for name in scope.names if not scope.defines(name))


def update_fields(document: Document, scope: Scope) -> None:
    for definition in document.definitions:
        for name, field in definition.fields.items():
            value = document.spelling(field.value)
            if field.first.text != "let":
                continue
            if name in ("emitAccessorPrefix", "useFoldAPI"):
                document.restate(field, [])
                if value.endswith(("_Raw", "_Both")):
                    document.note(field.first.start, "accessors now always start with `get` or `set`: update the C++")
                elif value == "kEmitRawAttributesFolder":
                    document.note(field.first.start, "`fold` now always takes a `FoldAdaptor`: update the C++")
            elif name == "genVerifyInvariantsDecl":
                document.replace(field.name, "genVerifyDecl")
                document.note(field.first.start, "the method is now `verify`, and takes `emitError` for the location")
            elif name == "cppClassName" and (new := _class_name_field(definition, scope)):
                document.replace(field.name, new)
            elif name == "typeBuilder" and scope.derives(definition, "AttrDef"):
                document.note(field.first.start, "`typeBuilder` is gone: implement `TypedAttrInterface`")
            elif name == "isOptional" and scope.derives(
                definition, "AttrOrTypeParameter", "AttrParameter", "TypeParameter"
            ):
                is_needed = value in ("1", "true") and "defaultValue" not in definition.fields
                document.restate(field, ['let defaultValue = cppStorageType # "()";'] if is_needed else [])
    for index in document.find("cppClassName"):
        if document.at(index - 1).text == "." and (new := _accessed_field(document, scope, index)):
            document.replace(document.at(index), new)


def _class_name_field(definition: Definition, scope: Scope) -> str:
    """What `cppClassName` is called today, if it has another name."""
    declaration = scope.inherited(definition, "cppClassName")
    if scope.derives(definition, "TypeDef", "AttrDef") or (declaration and declaration.first.text != "let"):
        return ""
    if scope.derives(definition, *_INTERFACES):
        return "cppInterfaceName"
    return "cppType" if scope.derives(definition, *_CONSTRAINTS) else ""


def _accessed_field(document: Document, scope: Scope, index: int) -> str:
    owner = document.at(index - 2).text
    for earlier in range(index - 3, 0, -1):
        token, declared = document.at(earlier), document.at(earlier - 1)
        if token.text in ("class", "def", "multiclass"):
            break
        if token.text == owner and declared.kind == "name":
            return _class_name_field(Definition(declared, token, [declared.text], token), scope)
    return _class_name_field(scope.defs[owner][1], scope) if owner in scope.defs else ""


def update_arguments(document: Document, scope: Scope) -> None:
    for index, token in uses(document):
        name, arguments = token.text, document.arguments(index)
        if scope.defines(name) or not arguments:
            continue
        count, first, last = len(arguments), arguments[0][0], arguments[-1][0]
        if (
            name in _UNTYPED_BIT_ENUMS
            and not _is_declared(document, first, "I")
            and not re.fullmatch(r"I\d*", first.text)
        ):
            document.insert(token.start, "I32")
        elif name in ("Pat", "Pattern") and count == 4 and (last.text == "(" or _is_declared(document, last, "dag")):
            document.insert(last.start, "[], ")
        elif name == "TypeDef" and count == 3 and (last.is_literal or _is_declared(document, last, "string")):
            document.insert(last.start, "[], ")
        elif (name, count) in (("MemoryEffect", 2), ("SideEffect", 3)):
            document.insert(arguments[-1][-1].end, ", 0, PartialEffect")
        elif name == "FunctionPass":
            document.replace(token, "Pass")
            document.insert(arguments[-1][-1].end, ', "::mlir::func::FuncOp"')
            document.note(
                token.start, "rename `runOnFunction` to `runOnOperation`, which also meets external functions"
            )
        elif name in ("DefaultValuedAttr", "ConstantAttr") and first.text == "StrAttr" and len(arguments[-1]) == 1:
            if last.kind == "string" and not re.search(r'["(]|::|\{\}', last.content):
                _quote_string(document, scope, token, last)
        elif name == "CArg" and last.text in ('"llvm::None"', '"::llvm::None"', '"None"'):
            document.replace(last, '"{}"')  # it may be an empty range as well as an empty optional
        elif name == "OpBuilder" and first.is_literal:
            _update_builder(document, arguments)
        elif name.startswith("TypeBuilder") and count == 3 and last.kind == "code":
            document.note(last.start, "the third argument is now the return type: `getChecked` has no body of its own")


def _quote_string(document: Document, scope: Scope, name: Token, value: Token) -> None:
    """Up to MLIR 13 the value was the text of the string. Since then it is C++, and may name a constant."""
    quoting = name.text.removesuffix("Attr") + "StrAttr"
    if scope.names & {"OpTrait", "OpBuilderDAG"}:
        document.replace(name, quoting)
    elif value.content:
        document.note(value.start, f"this is now read as C++: if it is the text of the string, use `{quoting}`")


def _is_declared(document: Document, name: Token, kind: str) -> bool:
    """Whether the latest declaration of a name gives it that type."""
    before = [document.at(index - 1) for index in document.find(name.text) if document.at(index).start < name.start]
    types = [each.text for each in before if each.kind == "name" or each.text == ">"]
    return types[-1:] == [kind]


def _update_builder(document: Document, arguments: list[list[Token]]) -> None:
    """The parameters were one string, which could begin with the builder and the state."""
    signature = arguments[0]
    parameters = [_PARAMETER.fullmatch(each) for each in _split("".join(token.content for token in signature))]
    parsed = [each.groups("") for each in parameters if each]
    if len(parsed) < len(parameters) or not all(token.is_literal for token in signature):
        document.note(signature[0].start, 'write these parameters as a dag: `(ins "Type":$name, ...)`')
        return
    if len(parsed) >= 2 and "OperationState" in parsed[1][0]:
        names = {parsed[0][1]: "$_builder", parsed[1][1]: "$_state"}
        parsed = parsed[2:]
        for token in arguments[1] if len(arguments) > 1 else []:
            words = r'"[^"\n]*"|//.*|' * (token.kind == "code") + r"(?<![\w.$])(?<!->)(?<!::)\w+"
            document.replace(token, re.sub(words, lambda found: names.get(found[0], found[0]), token.text))
    members = []
    for kind, name, default in parsed:
        kind = " ".join(kind.split())
        default = default.replace('"', '\\"') if signature[0].kind == "code" else default
        members.append(f'CArg<"{kind}", "{default}">:${name}' if default else f'"{kind}":${name}')
    document.edit(signature[0].start, signature[-1].end, f"(ins {', '.join(members)})" if members else "(ins)")


def _split(parameters: str) -> list[str]:
    parts, depth = [""], 0
    for character in parameters:
        depth += (character in "<({") - (character in ">)}")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [each for each in parts if each.strip()]
