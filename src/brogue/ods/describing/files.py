"""Describes all that one evaluation defines."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from brogue.ir.context import BUILT_IN
from brogue.ods.describing.constraints import compact, describe_enum, enum_key, is_enum, qualified, text_of
from brogue.ods.describing.definitions import (
    DefinitionDescriber,
    dialect_name,
    dialect_of,
    flagged,
    prose,
)
from brogue.ods.describing.interfaces import KINDS, describe_interface, interface_class, interface_name
from brogue.ods.describing.patterns import describe_patterns
from brogue.ods.describing.unread import unhonoured
from brogue.ods.description import TABLES, mistake_entry, place_of
from brogue.support.diagnostics import Error
from brogue.tablegen import Record, Records

_KINDS = {"Op": "op", "TypeDef": "type", "AttrDef": "attribute"}
_DIALECT_HOOKS = {
    "verify_attribute": ("hasOperationAttrVerify",),
    "verify_signature_attribute": ("hasRegionArgAttrVerify", "hasRegionResultAttrVerify"),
    "verify_argument": ("hasRegionArgAttrVerify",),
    "verify_result": ("hasRegionResultAttrVerify",),
    "make_constant": ("hasConstantMaterializer",),
    "canonicalize": ("hasCanonicalizer",),
    "interface_fallback": ("hasOperationInterfaceFallback",),
}
_GENERATED_PARSERS = {
    "parse_type": "useDefaultTypePrinterParser",
    "parse_attribute": "useDefaultAttributePrinterParser",
}


def describe(records: Records, path: str) -> dict[str, dict[str, Any]]:
    """The tables of a `Description`."""
    tables: dict[str, dict[str, Any]] = {table: {} for table in TABLES}
    describer = DefinitionDescriber(records)
    own: set[str] = set()
    interfaces: list[Record] = []

    def add_name(cpp: str, kind: str, key: str) -> None:
        known = tables["names"].setdefault(cpp.rpartition("::")[2], [])
        if [cpp, kind, key] not in known:
            known.append([cpp, kind, key])

    for record in records:
        kind = next((kind for cls, kind in _KINDS.items() if record.is_a(cls)), "")
        if record.is_a("Dialect") and text_of(record, "name") != "builtin":
            entry = _dialect(record)
            tables["dialects"].setdefault(entry["name"], entry)
            own.update([entry["name"]] if record.position.file == path else [])
            add_name(qualified(entry.get("namespace", ""), entry["cpp"]), "dialect", entry["name"])
        elif kind and dialect_name(dialect_of(record)) != "builtin" and (kind == "op" or text_of(record, "mnemonic")):
            is_here = any(records.inputs.position(location).file == path for location in record.locations)
            dialect = dialect_name(dialect_of(record))
            own.update([dialect] if is_here else [])
            try:
                entry = describer.op(record) if kind == "op" else describer.term(record)
            except Error as error:
                name = f"{dialect}.{text_of(record, 'opName', 'mnemonic')}"
                tables["mistakes"][record.name] = mistake_entry(kind, name, error, record.position, True)
                continue
            first = tables[kind].setdefault(entry["name"], entry)
            if first is not entry and (is_here or kind == "op"):
                twice = record.error(f"the {kind} '{entry['name']}' is already defined, by '{first['record']}'")
                if not records.is_tolerant:
                    raise twice
                tables["mistakes"][record.name] = mistake_entry("definition", record.name, twice, record.position, True)
                continue
            add_name(entry["cpp"], kind, entry["name"])
        elif kind and dialect_name(dialect_of(record)) != "builtin":
            with suppress(Error):  # only a project's C++ can name it
                entry = describer.term(record)
                tables["unnamed"].setdefault(entry["name"], entry)
                add_name(entry["cpp"], kind, entry["name"])
        elif is_enum(record):
            key = enum_key(record)
            tables["enums"].setdefault(key, describe_enum(record))
            add_name(key, "enums", key)
            if record.boolean("genSpecializedAttr") or (record.is_a("Attr") and not record.has("genSpecializedAttr")):
                add_name(key + "Attr", "enum_attr", key)
        elif any(map(record.is_a, KINDS)) and not record.has("alwaysOverriddenMethods"):
            interfaces.append(record)
    tables["patterns"] = describe_patterns([record for record in records if record.is_a("Pattern")], describer)
    terms = [*tables["type"].values(), *tables["attribute"].values()]
    listed = {trait.get("name") for term in terms for trait in term.get("traits", ())}
    for interface in interfaces:
        name, cpp = interface_name(interface), interface_class(interface)
        kind = next(kind for cls, kind in KINDS.items() if interface.is_a(cls))
        tables["interfaces"].setdefault(cpp, describe_interface(interface, kind))
        add_name(cpp, f"{kind}_interface", "listed" if name in listed else "")
    # A file of nothing but includes is about the dialects that have ops.
    # One that defines something else, such as rewrite rules, must not displace a built-in dialect that it includes.
    spared = BUILT_IN if not own and any(record.position.file == path for record in records) else ()
    if not own:
        with_ops = {op["dialect"] for op in tables["op"].values()}
        own = (with_ops or set(tables["dialects"])) - set(spared)
    for name in own:
        tables["dialects"][name]["is_own"] = True
    return tables


def _dialect(record: Record) -> Any:
    by_hand = [hook for hook, field in _GENERATED_PARSERS.items() if not record.value(field)]
    return prose(record) | compact(
        name=dialect_name(record),
        cpp=record.name.replace("_", ""),
        namespace=text_of(record, "cppNamespace").strip(":"),
        place=place_of(record.position),
        code=text_of(record, "extraClassDeclaration"),
        in_cpp=flagged(record, _DIALECT_HOOKS) + by_hand,
        has_no_properties=record.boolean("usePropertiesForAttributes") is False,
        unhonoured=unhonoured(record),
    )
