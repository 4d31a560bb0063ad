"""Describes predicates, constraints and enums."""

from __future__ import annotations

from typing import Any

from brogue.ods.describing.unread import is_written_by_user
from brogue.ods.description import ConstraintEntry, EnumEntry
from brogue.tablegen import Record

_LONGEST_PREDICATE = 1 << 20
_DEEPEST_PREDICATE = 150
_CONVERSIONS = ("convertToAttribute", "convertFromAttribute")
_SYNTAX = ("parser", "optionalParser", "printer")
_FROM_PRELUDE = "/* brogue supplies this"
_STOCK_PROPERTIES = "IntProp EnumProp ArrayProp OptionalProp _cls_StringProp _cls_UnitProp".split()


def compact(**entries: object) -> Any:
    return {key: value for key, value in entries.items() if value}


def text_of(record: Record, *fields: str) -> str:
    """The first of these fields that has any text; a field's name differs between versions of MLIR."""
    return next(filter(None, ((record.string(field) or "").strip() for field in fields)), "")


def qualified(namespace: str, name: str) -> str:
    return f"{namespace}::{name}".replace("::::", "::").strip(":")


def enum_key(enum: Record) -> str:
    return qualified(text_of(enum, "cppNamespace"), text_of(enum, "className"))


def is_enum(record: Record) -> bool:
    return record.is_a("EnumInfo") or record.is_a("EnumAttrInfo")


def describe_enum(enum: Record) -> EnumEntry:
    cases = []
    for at, case in enumerate(enum.records("enumerants")):
        number = case.integer("value") or 0
        symbol = text_of(case, "symbol")
        cases.append([symbol, case.string("str") or symbol, at if case.is_a("StrEnumAttrCase") else number])
    is_bits = enum.is_a("BitEnumBase") or enum.is_a("BitEnumAttr")
    entry: EnumEntry = compact(
        name=text_of(enum, "className"),
        summary=text_of(enum, "summary"),
        description=enum.string("description"),
        cases=cases,
        width=enum.integer("bitwidth") or int("0" + text_of(enum, "underlyingType").strip("uint_:sd")) or 32,
        separator=is_bits and (enum.string("separator") or "|"),
        primary_groups=enum.boolean("printBitEnumPrimaryGroups"),
        has_own_parser=is_written_by_user(enum, "parameterParser"),
    )
    return entry


def _innermost(record: Record, field: str) -> list[Record]:
    """A constraint, and then each that it wraps."""
    chain = [record]
    while (inner := chain[-1].record(field)) is not None and inner not in chain:
        chain.append(inner)
    return chain


class ConstraintDescriber:
    """Most constraints recur, so each is described once."""

    def __init__(self) -> None:
        self._predicates: dict[Record, str] = {}
        self._constraints: dict[Record, ConstraintEntry] = {}

    def predicate(self, record: Record | None, depth: int = 0) -> str:
        if record is None:
            return ""
        if record not in self._predicates:
            if depth > _DEEPEST_PREDICATE:
                raise record.error(f"the predicate nests deeper than the limit of {_DEEPEST_PREDICATE} levels")
            self._predicates[record] = self._combined(record, depth)
        return self._predicates[record]

    def _combined(self, record: Record, depth: int) -> str:
        if record.is_a("CPred"):
            return text_of(record, "predExpr")
        kind = record.record("kind")
        parts = [self.predicate(child, depth + 1) for child in record.records("children")]
        pattern, replacement = record.string("pattern") or "", record.string("replacement") or ""
        growth = sum(part.count(pattern) for part in parts) * len(replacement) if pattern else 0
        if sum(map(len, parts)) + growth > _LONGEST_PREDICATE:
            raise record.error(f"the predicate is longer than the limit of {_LONGEST_PREDICATE} characters")
        match "" if kind is None else kind.name.removeprefix("PredCombiner"), parts:
            case "And" | "Or", [only]:
                return only
            case "And", _:
                return f"({' && '.join(parts) or 'true'})"
            case "Or", _:
                return f"({' || '.join(parts) or 'false'})"
            case "Not", [only]:
                return f"(!{only})"
            case "SubstLeaves", [only] if pattern:
                return only.replace(pattern, replacement)
            case "Concat", [only]:
                return f"({record.string('prefix')}{only}{record.string('suffix')})"
        raise record.error("expected a predicate: a CPred, or a combination of predicates")

    def constraint(self, record: Record) -> ConstraintEntry:
        if record not in self._constraints:
            predicate = self.predicate(record.record("predicate"))
            summary = record.string("summary" if record.has("summary") else "description")
            entry = compact(summary=summary, predicate=predicate != "(true)" and predicate)
            if record.is_a("Property"):
                entry |= _native(record)
            elif record.is_a("Attr"):
                entry |= self._attribute(record)
            else:
                entry |= compact(cpp=text_of(record, "cppType", "cppClassName"), builder=text_of(record, "builderCall"))
                if record.is_a("TypeDef") and not record.has("cppType"):
                    entry["cpp"] = term_class(record)
            self._constraints[record] = entry
        return self._constraints[record]

    def _attribute(self, record: Record) -> Any:
        chain = _innermost(record, "baseAttr")
        base, value_type = chain[-1], record.record("valueType")
        element = next(filter(None, (each.record("elementAttr") for each in chain)), None)
        convert = text_of(record, "convertFromStorage")
        return compact(
            cpp=text_of(record, "storageType"),
            builder=next(filter(None, (text_of(each, "constBuilderCall") for each in chain)), ""),
            optional=record.boolean("isOptional"),
            default=text_of(record, "defaultValue"),
            value_type=value_type and text_of(value_type, "builderCall"),
            returns=text_of(record, "returnType"),
            convert=convert != "$_self" and convert,
            enum=is_enum(base) and enum_key(base),
            is_symbol_name=base.name == "SymbolNameAttr",
            element=element and self.constraint(element),
        )


def _native(record: Record) -> Any:
    chain = _innermost(record, "baseProperty")
    base = chain[-1]

    def is_written(*fields: str) -> bool:
        return any(is_written_by_user(each, *fields) for each in chain)

    enum, form = base.record("enum"), base.record("attrForm")
    is_custom = not any(map(base.is_a, _STOCK_PROPERTIES)) or is_written(*_CONVERSIONS)
    bodies = {field: text_of(record, field) for field in (*_CONVERSIONS, *_SYNTAX)}
    bodies = {field: body for field, body in bodies.items() if _FROM_PRELUDE not in body}
    return compact(
        native=True,
        code=(is_custom or is_written(*_SYNTAX)) and compact(**bodies),
        cpp=text_of(record, "storageType"),
        default=text_of(record, "defaultValue"),
        enum=enum and enum_key(enum),
        keyword=text_of(base, "mnemonic"),
        attribute_form=form and text_of(form, "storageType"),
        stored_in_form=base.boolean("storeInCustomAttribute"),
        is_unit=base.is_a("_cls_UnitProp") or base.name in ("UnitProp", "UnitProperty"),
        wraps_in_some=not base.boolean("_bare") if base.has("_bare") else '"some"' in text_of(base, "parser"),
        is_custom=is_custom,
        has_own_syntax=is_written(*_SYNTAX),
        has_own_encoding=is_written("readFromMlirBytecode", "writeToMlirBytecode"),
    )


def term_class(record: Record) -> str:
    """The C++ class of a TypeDef or an AttrDef."""
    dialect = record.record("dialect")
    namespace = "" if dialect is None else text_of(dialect, "cppNamespace")
    name = text_of(record, "cppClassName")
    return name.strip(":") if "::" in name else qualified(namespace, name)
