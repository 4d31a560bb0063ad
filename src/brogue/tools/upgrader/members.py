"""Changes that depend on what a definition evaluates to: its accessors, and fields that MLIR 22 insists on."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from brogue.tablegen import Record, Records
from brogue.tools.upgrader.bodies import FLAGS
from brogue.tools.upgrader.document import Definition, Document, Token
from brogue.tools.upgrader.snippets import content_span, rewrite, snippets

_MEMBER_CODE = ("extraClassDeclaration", "extraClassDefinition", "verifier", "printer")
_DECLARATION = re.compile(
    r"(?:\b(?!return\b|else\b)\w++(?:\s++|\s*+[*&])|\w>+\s++|\w[*&]\s++)(\w++)\(\)\s*(?:const\s*)?[;{]"
)
_CALL = re.compile(r"(?:(?<=this->)|(?<![\w.$])(?<!->)(?<!::))\w+(?=\(\))")


def members(op: Record, *lists: str) -> list[tuple[Record, str]]:
    """Their constraints and names."""
    dags = filter(None, map(op.dag, lists or ("arguments", "results", "regions", "successors")))
    found = [(each, name or "") for dag in dags for each, name in dag.arguments if isinstance(each, Record)]
    return [((each.is_a("OpVariable") and each.record("constraint")) or each, name) for each, name in found]


def _getter(name: str) -> str:
    return "get" + re.sub(r"(?:^|_)([a-z])", lambda found: found[1].upper(), name)


def _declared(op: Record) -> list[str]:
    """The methods without parameters that an op declares itself."""
    return _DECLARATION.findall(op.string("extraClassDeclaration") or "")


def accessors(op: Record) -> dict[str, str]:
    """The getters of MLIR 15 and earlier, with today's names. Those that the op declares itself are left out."""
    names, declared = [name for _, name in members(op) if name], _declared(op)
    renamed, ends = new_names(op), ("", "Attr", "Mutable", "AttrName")
    pairs = {name + end: _getter(renamed.get(name, name)) + end for name in names for end in ends}
    return {old: new for old, new in pairs.items() if old not in declared and new not in declared}


def with_getters(code: str, getters: dict[str, str]) -> str:
    if "auto" in code:  # a lambda may have the name of an operand
        getters = {old: new for old, new in getters.items() if not re.search(rf"\bauto {old} = \[", code)}
    return _CALL.sub(lambda found: getters.get(found[0], found[0]), code)


def update_accessors(document: Document, users: dict[int, list[Record]]) -> None:
    """`users` has the ops that each definition gives or is a base of, by the definition's number."""
    getters: dict[int, dict[str, str]] = {}  # by the start of a snippet
    for number, ops in users.items():
        fields = [each for name, each in document.definitions[number].fields.items() if name in _MEMBER_CODE]
        if fields and ops[0].is_a("Op"):
            common = dict(set.intersection(*(set(accessors(op).items()) for op in ops)))
            getters |= {content_span(token)[0]: common for each in fields for token in each.value if token.is_literal}
    for snippet in snippets(document) if getters else ():
        if snippet.start in getters:
            rewrite(document, snippet, with_getters(snippet.text, getters[snippet.start]))


def complete(document: Document, definition: Definition, records: list[Record]) -> None:
    """`records` are those of one `def`, which may stand in a loop."""
    record, at = records[0], definition.name.start
    if record.is_a("Op"):
        for _, name in members(record):
            if name and _getter(name) in _declared(record):
                document.note(at, f"MLIR 22 generates `{_getter(name)}` for `${name}`: drop or rename the op's own")
        getters = Counter(_getter(name) for _, name in members(record) if name)
        for getter in (each for each, count in getters.items() if count > 1):
            document.note(at, f"two members would have the getter `{getter}`: rename one")
        for member, name in _clashing(record):
            if _is_stored(member):
                document.note(at, f"`{_getter(name)}` is a method of every op: rename `${name}`, which changes the IR")
    elif record.is_a("TypeDef") or record.is_a("AttrDef"):
        field = "typeName" if record.is_a("TypeDef") else "attrName"
        has_syntax = any(map(record.value, ("assemblyFormat", "hasCustomAssemblyFormat", *FLAGS)))
        if record.value("mnemonic") is None:
            if record.has(field) and record.fields[field].value.needs:  # it is made from the mnemonic
                document.extend(definition, [f'let {field} = dialect.name # "." # cppClassName;'])
        elif not has_syntax and all((dag := each.dag("parameters")) and dag.arguments for each in records):
            document.extend(definition, ["let hasCustomAssemblyFormat = 1;"])
            document.note(at, "`parse` and `print` now take an `AsmParser` and an `AsmPrinter`, and omit the mnemonic")


def note_missing_parsers(document: Document, definition: Definition, records: Records) -> None:
    """Up to MLIR 14, a dialect with types or attributes declared the methods for them unasked."""
    dialect = records.get(definition.name.text)
    if dialect is None or not dialect.is_a("Dialect"):
        return
    for base, kind in (("TypeDef", "Type"), ("AttrDef", "Attribute")):
        flag, declared = f"useDefault{kind}PrinterParser", dialect.string("extraClassDeclaration") or ""
        terms = [each for each in records.derived_from(base) if each.record("dialect") is dialect]
        if any(each.value("mnemonic") for each in terms) and not dialect.value(flag) and f"parse{kind}" not in declared:
            message = f"`parse{kind}` and `print{kind}` are no longer declared: declare them, or set `{flag}`"
            document.note(definition.name.start, message)


def new_names(op: Record) -> dict[str, str]:
    """For the operands and regions whose getters would hide a method of every op. The IR does not have their names."""
    return {name: name + "Arg" for member, name in _clashing(op) if not _is_stored(member)}


def predicate_traits(op: Record) -> list[Record]:
    """Those that may name an op's operands."""
    traits = op.records("traits")
    inner = [each for trait in traits if trait.is_a("TraitList") for each in predicate_traits(trait)]
    return inner + [each for each in traits if each.is_a("PredOpTrait")]


def with_new_name(text: str, old: str, new: str) -> str:
    """In a format, a predicate, or the argument of a trait."""
    return new if text == old else re.sub(rf"\${old}\b", f"${new}", text)


def rename_members(document: Document, definition: Definition, ops: list[Record]) -> None:
    renames = [new_names(op) for op in ops if op.is_a("Op")]
    if not any(renames):
        return
    spared = [each for name, each in definition.fields.items() if name in ("builders", *_MEMBER_CODE)]
    for token in document.tokens:
        is_spared = any(each.first.start <= token.start < each.last.end for each in spared)
        if is_spared or not definition.name.end <= token.start < definition.last.start:
            continue
        text = token.text
        for old, new in {old: new for each in renames for old, new in each.items()}.items():
            if not all(old in each for each in renames):
                if text == f"${old}":
                    document.note(token.start, f"every op has `{_getter(old)}`: rename `${old}`, here and in the C++")
            elif text == f"${old}":
                text = f"${new}"
                document.note(token.start, f"every op has `{_getter(old)}`, so the C++ must call `{_getter(new)}`")
            elif text == f'"{old}"' and _is_in_list(document, definition, token):
                text = f'"{new}"'
            elif token.is_literal:
                text = with_new_name(text, old, new)
        if text != token.text:
            document.replace(token, text)


def _is_in_list(document: Document, definition: Definition, token: Token) -> bool:
    """As the arguments of a trait are, and the op's mnemonic is not."""
    before = [each.text for each in document.tokens if definition.name.end <= each.start < token.start]
    return before.count("[") > before.count("]")


def _is_stored(member: Record) -> bool:
    """Whether the IR has its name."""
    return member.is_a("Attr") or member.is_a("Property")


def _clashing(op: Record) -> list[tuple[Record, str]]:
    """The members whose getters mlir-tblgen refuses."""

    def is_one_group(parts: list[Record]) -> bool:
        return len(parts) == 1 and any(map(parts[0].is_a, ("Variadic", "Optional", "VariadicRegion")))

    always = {"getAttributeNames", "getAttributes"}
    taken = always | {"getOperation"}
    if not is_one_group([each for each, _ in members(op, "arguments") if not _is_stored(each)]):
        taken.add("getOperands")
    if not is_one_group([each for each, _ in members(op, "regions")]):
        taken.add("getRegions")
    if len(members(op, "results")) != 1:
        taken.add("getType")
    return [(each, name) for each, name in members(op) if _getter(name) in (always if _is_stored(each) else taken)]


def spells_string_enum(records: Iterable[Record]) -> bool:
    """Whether a format has a `StrEnumAttr`, which it spells as a keyword. A plain string would need quotes."""
    for op in records:
        for member, name in members(op, "arguments") if op.is_a("Op") else ():
            while base := member.record("baseAttr"):
                member = base
            if member.is_a("StrEnumAttr") and re.search(rf"\${name}\b", op.string("assemblyFormat") or ""):
                return True
    return False
