"""Describes ops, types and attributes. A mistake in one is an error at its own line."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Any

from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC
from brogue.ods.catalog import camel_case
from brogue.ods.describing.constraints import (
    ConstraintDescriber,
    compact,
    enum_key,
    qualified,
    term_class,
    text_of,
)
from brogue.ods.describing.interfaces import describe_builders, interface_name
from brogue.ods.describing.unread import is_written_by_user, unhonoured
from brogue.ods.description import FieldEntry, OpEntry, ParameterEntry, TermEntry, TraitEntry, place_of
from brogue.tablegen import Record, Records

_OP_HOOKS = {
    "parse": ("hasCustomAssemblyFormat", "parser", "printer"),
    "verify": ("hasVerifier", "verifier"),
    "verify_regions": ("hasRegionVerifier",),
    "fold": ("hasFolder",),
    "canonicalize": ("hasCanonicalizer", "hasCanonicalizeMethod"),
    "encode": ("useCustomPropertiesEncoding",),
}
_TERM_HOOKS = {"parse": _OP_HOOKS["parse"], "verify": ("genVerifyDecl", "genVerifyInvariantsDecl")}
_EFFECTS = {f"MemoryEffects::{kind}": kind.lower() for kind in ("Allocate", "Free", "Read", "Write")}
# Each list of an op: the operator of its dag, and the class of its members.
_LISTS = {
    "arguments": ("ins", ("TypeConstraint", "Attr", "Property"), "a type, attribute or property constraint"),
    "results": ("outs", ("TypeConstraint",), "a type constraint"),
    "regions": ("region", ("RegionConstraint",), "a region constraint"),
    "successors": ("successor", ("SuccessorConstraint",), "a successor constraint"),
}


def flagged(record: Record, hooks: dict[str, Any]) -> list[str]:
    return [hook for hook, fields in hooks.items() if any(map(record.value, fields))]


def prose(record: Record) -> Any:
    description = textwrap.dedent(record.string("description") or "").strip()
    return compact(summary=" ".join(text_of(record, "summary").split()), description=description)


def dialect_of(record: Record) -> Record:
    dialect = record.record("opDialect") or record.record("dialect")
    if dialect is None:
        raise record.error(f"'{record.name}' belongs to no dialect")
    return dialect


def dialect_name(dialect: Record) -> str:
    name = text_of(dialect, "name")
    if not name or "." in name:
        raise dialect.error(f"the dialect '{dialect.name}' needs a name without dots: let name = \"...\";", "name")
    return name


def _flat_traits(traits: list[Record], seen: set[Record]) -> Iterator[Record]:
    for trait in traits:
        if trait not in seen:
            seen.add(trait)
            if trait.is_a("TraitList") or trait.is_a("OpTraitList"):
                yield from _flat_traits(trait.records("traits"), seen)
            else:
                yield from _flat_traits(trait.records("baseInterfaces"), seen)
                yield trait


def _effect_kinds(effects: list[Record]) -> list[str]:
    names = [text_of(effect, "effect") for effect in effects if effect.is_a("SideEffect")]
    return [_EFFECTS.get(name.strip(":").removeprefix("mlir::"), "unknown") for name in names]


def _type_rules(trait: Record) -> list[list[str]]:
    if trait.is_a("AllTypesMatch"):
        return [[a, b, ""] for a in trait.strings("values") for b in trait.strings("values") if a != b]
    if trait.is_a("TypesMatchWith"):
        return [[text_of(trait, "lhs"), text_of(trait, "rhs"), text_of(trait, "transformer")]]
    if trait.is_a("ShapedTypeMatchesElementCountAndTypes"):
        each = "SmallVector<Type>($_self.getNumElements(), $_self.getElementType())"
        return [[text_of(trait, "shaped"), text_of(trait, "elements"), each]]
    return []


def _unhonoured(record: Record, traits: list[Record]) -> list[str]:
    """Of a definition, its traits and its members."""
    found = unhonoured(record)
    for trait in traits:
        found += unhonoured(trait, f"the interface '{interface_name(trait)}'") if trait.value("extraClassOf") else []
    for dag in filter(None, map(record.dag, ("arguments", "results", "parameters"))):
        for member, name in dag.arguments:
            found += unhonoured(member, f"'{name}'") if isinstance(member, Record) else []
    return list(dict.fromkeys(found))


def _derived_attributes(record: Record) -> list[str]:
    """Their accessors, in C++."""
    dag = record.dag("arguments")
    fields = [(name, record.value(name)) for name in record.field_names] if dag is not None else []
    derived = [(name, each) for name, each in fields if isinstance(each, Record) and each.is_a("DerivedAttr")]
    return [
        f"{text_of(each, 'returnType')} get{camel_case(name)}() {{ {text_of(each, 'body')} }}" for name, each in derived
    ]


class DefinitionDescriber(ConstraintDescriber):
    def __init__(self, records: Records) -> None:
        super().__init__()
        self._traits: dict[Record, TraitEntry] = {}
        # `DeclareOpInterfaceMethods` drops the verifier of the interface that it restates.
        self._checked = {interface_name(each) for each in records.derived_from("OpInterface") if each.value("verify")}
        self._late = {
            interface_name(each) for each in records.derived_from("OpInterface") if each.boolean("verifyWithRegions")
        }
        self._knows_inference = "InferTypeOpInterface" in records

    def _trait(self, trait: Record) -> TraitEntry:
        if trait not in self._traits:
            self._traits[trait] = self._new_trait(trait)
        return self._traits[trait]

    def _new_trait(self, trait: Record) -> Any:
        namespace = text_of(trait, "cppNamespace").strip(":")
        if trait.has("predicate") and not trait.is_a("Interface"):
            predicate = self.predicate(trait.record("predicate"))
            summary = text_of(trait, "summary", "description")
            return compact(kind="predicate", summary=summary, predicate=predicate, rules=_type_rules(trait))
        if trait.is_a("SideEffectsTraitBase"):
            kinds = _effect_kinds(trait.records("effects"))
            if kinds or text_of(trait, "trait").removesuffix("::Trait") == "MemoryEffectOpInterface":
                return compact(kind="effects", parameters=kinds)
        if trait.is_a("InterfaceTrait") or trait.is_a("OpInterfaceTrait"):
            name = interface_name(trait) or text_of(trait, "trait").removesuffix("::Trait")
            methods = ["", *trait.strings("alwaysOverriddenMethods")] if trait.has("alwaysOverriddenMethods") else []
            is_checked = name in self._checked or bool(trait.value("verify"))
            return compact(
                kind="interface",
                name=name,
                namespace=namespace,
                is_checked=is_checked,
                methods=methods,
                needs_regions=name in self._late,
            )
        path, _, arguments = text_of(trait, "trait").partition("<")
        inner, _, name = path.rpartition("::")
        parameters = [each.strip() for each in arguments.rpartition(">")[0].split(",") if each.strip()]
        return compact(kind="native", name=name, namespace=qualified(namespace, inner), parameters=parameters)

    def _common(self, record: Record, name: str, cpp: str, hooks: dict[str, Any]) -> Any:
        dialect = dialect_name(dialect_of(record))
        traits = list(_flat_traits(record.records("traits"), set()))
        members = [text_of(record, field) for field in ("extraClassDeclaration", "extraClassDefinition")]
        members += [text_of(trait, "extraConcreteClassDeclaration") for trait in traits]
        members += [text_of(trait, "extraConcreteClassDefinition") for trait in traits] + _derived_attributes(record)
        entry = prose(record) | compact(
            builders=describe_builders(record),
            name=f"{dialect}.{name}",
            dialect=dialect,
            record=record.name,
            cpp=cpp,
            place=place_of(record.position),
            traits=[self._trait(trait) for trait in traits],
            code="\n".join(filter(None, members)),
            in_cpp=flagged(record, hooks),
            unhonoured=_unhonoured(record, traits),
        )
        syntax = record.string("assemblyFormat")
        if syntax is not None and (syntax.strip() or "parse" not in entry.get("in_cpp", ())):
            entry |= {"syntax": syntax, "syntax_place": place_of(record.position_of("assemblyFormat"))}
        return entry

    def op(self, record: Record) -> OpEntry:
        prefix, _, rest = record.name.partition("_")
        namespace = text_of(record, "cppNamespace") or text_of(dialect_of(record), "cppNamespace")
        name = record.string("opName") or ""
        if not name:
            raise record.error(f"the op '{record.name}' needs a name")
        entry: OpEntry = self._common(
            record, name, qualified(namespace, rest if prefix and rest else record.name), _OP_HOOKS
        )
        fields = entry["fields"] = [field for key in _LISTS for field in self._fields(record, key)]
        _name_fields(record, fields)
        arities = {
            kind: [each.get("arity") for each in fields if each["kind"] == kind] for kind in ("operands", "results")
        }
        is_same = any(trait.get("name") == "SameOperandsAndResultType" for trait in entry.get("traits", ()))
        if is_same and self._knows_inference and None in arities["operands"] and set(arities["results"]) == {None}:
            entry["infers_same_type"] = True
        return entry

    def _fields(self, op: Record, key: str) -> Iterator[FieldEntry]:
        dag = op.dag(key)
        operator, classes, wanted = _LISTS[key]
        if dag is None:
            return
        if not isinstance(dag.operator, Record) or dag.operator.name != operator:
            raise op.error(f"the {key} of '{op.name}' must have the form ({operator} ...)", key)
        for at, (member, name) in enumerate(dag.arguments):
            extras = {}
            if isinstance(member, Record) and member.is_a("OpVariable"):
                extras = compact(
                    effects=_effect_kinds(member.records("decorators")), summary=text_of(member, "summary")
                )
                member = member.record("constraint")
            if not isinstance(member, Record) or not any(map(member.is_a, classes)):
                raise op.error(f"'{name or f'#{at}'}' in the {key} of '{op.name}' must be {wanted}", key)
            if member.is_a("DerivedAttr"):
                continue
            is_value = member.is_a("TypeConstraint")
            kind = key
            if key == "arguments":
                kind = "operands" if is_value else "properties"
            if kind == "properties" and not name:
                raise op.error(f"attribute #{at} of '{op.name}' needs a name", key)
            arity = SINGLE
            if any(map(member.is_a, ("Variadic", "VariadicRegion", "VariadicSuccessor"))):
                arity = VARIADIC
            elif is_value and member.is_a("Optional"):
                arity = OPTIONAL
            constraint = self.constraint(member)
            if is_value and arity != SINGLE:
                constraint = self._one_of_many(member)
            segments = text_of(member, "segmentAttrName")
            yield compact(kind=kind, name=name, arity=arity, constraint=constraint, segments=segments) | extras

    def _one_of_many(self, group: Record) -> Any:
        entry = dict(self.constraint(group))
        entry["summary"] = str(entry.get("summary", "")).removeprefix("variadic of ")
        base = group.record("baseType")
        if base is not None and "builder" in self.constraint(base):
            entry["builder"] = self.constraint(base)["builder"]
        return entry

    def term(self, record: Record) -> TermEntry:
        entry: TermEntry = self._common(
            record,
            text_of(record, "mnemonic") or f"({term_class(record).rpartition('::')[2]})",
            term_class(record),
            _TERM_HOOKS,
        )
        dag, enum = record.dag("parameters"), record.record("enum") if record.is_a("EnumAttr") else None
        parameters = [self._parameter(record, *member) for member in ([] if dag is None else dag.arguments)]
        if len({parameter["name"] for parameter in parameters}) < len(parameters):
            raise record.error(f"two parameters of '{record.name}' have the same name", "parameters")
        if "syntax" not in entry and "parse" not in entry.get("in_cpp", ()):
            if not all(parameter.get("is_self_type") for parameter in parameters):  # as it was up to MLIR 14
                entry["in_cpp"] = [*entry.get("in_cpp", ()), "parse"]
        base = text_of(record, "cppBaseClassName").strip(":")
        entry.update(
            compact(
                parameters=parameters,
                enum=enum and enum_key(enum),
                storage=record.boolean("genStorageClass") is False
                and qualified(text_of(record, "storageNamespace"), text_of(record, "storageClass")),
                has_alias=record.boolean("genMnemonicAlias"),
                cpp_name=(stated := text_of(record, "attrName", "typeName")) != entry["name"] and stated,
                base=base not in ("mlir::Type", "mlir::Attribute") and base,
            )
        )
        return entry

    def _parameter(self, owner: Record, member: object, name: str | None) -> ParameterEntry:
        if not name:
            raise owner.error(f"each parameter of '{owner.name}' needs a name", "parameters")
        if isinstance(member, str):
            return {"name": name, "cpp": member.strip()}
        cpp = text_of(member, "cppType", "storageType", "cppClassName") if isinstance(member, Record) else ""
        if not isinstance(member, Record) or not cpp:
            raise owner.error(
                f"parameter '{name}' of '{owner.name}' must be a C++ type or a parameter class", "parameters"
            )
        is_constraint = member.is_a("Constraint")
        default = text_of(member, "defaultValue") or (f"{cpp}()" if member.boolean("isOptional") else "")
        entry: ParameterEntry = compact(
            name=name,
            cpp=cpp,
            summary=text_of(member, "summary"),
            default=default,
            predicate=is_constraint and self.predicate(member.record("predicate")),
            is_self_type=member.is_a("AttributeSelfTypeParameter"),
            is_custom=not is_constraint and is_written_by_user(member, "parser"),
            parser=not is_constraint and text_of(member, "parser"),
            printer=not is_constraint and text_of(member, "printer"),
            storage=text_of(member, "cppStorageType") != cpp and text_of(member, "cppStorageType"),
            accessor=text_of(member, "cppAccessorType") != cpp and text_of(member, "cppAccessorType"),
        )
        return entry


def _name_fields(op: Record, fields: list[FieldEntry]) -> None:
    """Refuse a name that is used twice, and give one to each field that has none."""
    taken: set[str] = set()
    for field in fields:
        if field.get("name") in taken:
            where = field["kind"] if field["kind"] in _LISTS else "arguments"
            raise op.error(f"'{op.name}' has two fields named '{field['name']}'", where)
        taken.update([field["name"]] if "name" in field else [])
    for field in fields:
        stem, number = field["kind"].removesuffix("s"), 0
        while "name" not in field:
            name, number = f"{stem}{number or ''}", number + 1
            if name not in taken:
                field["name"], field["is_unnamed"] = name, True
                taken.add(name)
