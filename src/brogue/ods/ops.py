"""From the description of an op to the class that `declare` would make of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from keyword import iskeyword
from typing import Any

from brogue.cpp.errors import Invalid, Unknown
from brogue.declare.fields import REQUIRED, FieldDeclaration
from brogue.declare.op_spec import RESERVED_NAMES
from brogue.declare.ops import Op
from brogue.ir.constraints import Constraint
from brogue.ir.core import Operation
from brogue.ir.effects import memory_effects
from brogue.ir.fields import values_named
from brogue.ir.spec import OPTIONAL, PREDICATE, SINGLE, VARIADIC, Trait
from brogue.ir.traits import CUSTOM_ENCODING, PROPERTIES_AS_ATTRIBUTES
from brogue.ir.type_traits import RESULT_HAS_FIRST_TYPE
from brogue.ods import directives
from brogue.ods.binding.op_classes import stored
from brogue.ods.constraints import (
    SUBJECTS,
    attribute_constraint,
    attribute_default,
    predicate_of,
    reads_op,
    region_constraint,
    type_constraint,
)
from brogue.ods.coverage import BEHAVIOUR, DEFAULT, IGNORED, SYNTAX, VERIFIER, why_no_format
from brogue.ods.description import FieldEntry, OpEntry, position_at
from brogue.ods.environment import Environment
from brogue.ods.hooks import bases_with
from brogue.ods.op_parts import OpParts
from brogue.ods.properties import NativeProperty
from brogue.ods.running.properties import CppProperty
from brogue.ods.scope import Code
from brogue.ods.traits import add_trait
from brogue.ods.unknowns import assume_the_worst, effects_are_unknown
from brogue.support.diagnostics import Error, Position
from brogue.support.spelling import suggestion
from brogue.text.formats.directives import OP_DIRECTIVES
from brogue.text.formats.op_syntax import syntax_of
from brogue.text.formats.slots import snake_case
from brogue.text.lexer import is_bare_identifier

_NOUNS = {
    "operands": "operand",
    "results": "result",
    "properties": "attribute",
    "regions": "region",
    "successors": "successor",
}
# What C++ may check, with its name in the report and the hooks that can stand for it.
_VERIFIERS = {
    "verify": ("verifier", ("verify", "verify_signature")),
    "verify_regions": ("region verifier", ("verify_regions",)),
}


class _LoadedField(FieldDeclaration):
    """Its mistakes are reported in the .td file."""

    def __init__(self, place: Position, field: FieldEntry, constraint: Constraint | None, **settings: Any) -> None:
        self._position = place
        settings.setdefault("arity", field.get("arity", SINGLE))
        settings["segments"] = field.get("segments", "")
        super().__init__(field["kind"], constraint, name=field["name"], **settings)

    @property
    def position(self) -> Position:
        return self._position


def python_name(name: str, taken: Container[str]) -> str:
    """A field's name in Python: in snake_case, with underscores added until it is free."""
    key = snake_case(name).lstrip("_") or "field"
    while key in taken or iskeyword(key):
        key += "_"
    return key


def _members(field: FieldEntry) -> Callable[[Operation], list[Any]]:
    """Reads the values, regions or blocks of a field, or its attribute if it is there."""
    name, kind = field["name"], field["kind"]

    def read(op: Operation) -> list[Any]:
        if kind == "properties":
            return [attribute for attribute in [op.get_attribute(name)] if attribute is not None]
        if kind in ("operands", "results"):
            return values_named(op, name) or []
        index = next(each.index for each in getattr(op.spec, kind) if each.name == name)
        return list(getattr(op, kind)[index : None if field.get("arity") == VARIADIC else index + 1])

    return read


def _watch(parts: OpParts, field: FieldEntry) -> None:
    """Keep track of whether a field's predicate was decided. One on successors, or that reads the op, is a trait."""
    entry, members = field["constraint"], _members(field)
    if "predicate" not in entry or parts.hooked_constraint(field) is not None:
        return
    predicate = predicate_of(entry["predicate"], parts.scope, SUBJECTS[field["kind"]])
    what = f"{_NOUNS[field['kind']]} '{field['name']}'"

    def subjects(op: Operation) -> list[Any]:
        return [value.type for value in members(op)] if field["kind"] in ("operands", "results") else members(op)

    def verify(op: Operation) -> None:
        if not all(predicate.accepts(subject, op) for subject in subjects(op)):
            raise op.error(f"{what} failed to satisfy constraint: {entry.get('summary', '')}")

    parts.coverage.watch(f"the constraint on {what}", predicate, subjects)
    if reads_op(predicate.text) or field["kind"] == "successors":
        parts.traits.append(Trait("Predicate", verify=verify, parameters=(entry.get("summary", ""),), stage=PREDICATE))


def _property(parts: OpParts, field: FieldEntry, place: Position) -> FieldDeclaration:
    entry, name, scope = field["constraint"], field["name"], parts.scope
    declared, hooked = parts.redeclared.get(name), parts.hooked_constraint(field)
    if hooked is None and "code" in entry and scope.has_sources:
        hooked = CppProperty(entry, scope).constraint()
        if hooked is not None and hooked.syntax is not None:
            parts.read_by_cpp.add(name)
    native = NativeProperty(entry, scope, hooked) if entry.get("native") else None
    constraint = (hooked or attribute_constraint(entry, scope)) if native is None else native.constraint
    default = None
    try:
        if declared is not None and declared.default is not REQUIRED:
            default = constraint.wrap(declared.default)
        elif native is not None:
            default = native.default()
        else:
            default = attribute_default(entry, constraint, scope)
    except Unknown as unknown:
        parts.coverage.add(DEFAULT, f"the default of '{name}' depends on '{unknown}', which is not known", str(unknown))
    if native is None:
        _watch(parts, field)
    elif not native.is_known:
        parts.coverage.add(VERIFIER, f"the property '{name}' is converted in C++", "verify")
    if native is not None and native.predicate is not None:
        value = native.cpp_value
        parts.coverage.watch(
            f"the constraint on attribute '{name}'", native.predicate, lambda op: [value(stored(op, name))]
        )
    is_optional = entry.get("optional") or ("default" in entry and default is None)
    if scope.has_sources and native is not None and "is_custom" in entry:  # a parser may leave it as it was constructed
        is_optional = is_optional or not native.is_known or "syntax" not in parts.entry
    arity = OPTIONAL if is_optional else SINGLE
    return _LoadedField(place, field, constraint, arity=arity, default=REQUIRED if default is None else default)


def _field(parts: OpParts, field: FieldEntry, place: Position) -> FieldDeclaration:
    if field["kind"] == "properties":
        return _property(parts, field, place)
    entry = field["constraint"]
    _watch(parts, field)
    if field["kind"] == "successors":
        return _LoadedField(place, field, None)
    if field["kind"] == "regions":
        return _LoadedField(place, field, parts.hooked_constraint(field) or region_constraint(entry, parts.scope))
    constraint = parts.hooked_constraint(field) or type_constraint(entry, parts.scope)
    if "builder" in entry and constraint.buildable is None:
        name = (Code(entry["builder"], parts.scope.shared(), {}).unknown_names or [entry["builder"]])[0]
        parts.uninferred[f"the type of '{field['name']}' is built by '{name}', which is not known"] = name
    effects = field.get("effects", ())
    if effects and effects_are_unknown(parts):
        effects = ()
    return _LoadedField(place, field, constraint, effects=effects)


def _add_attribute_effects(parts: OpParts) -> None:
    """An effect on a symbol is one on memory that no value stands for."""
    properties = [field for field in parts.entry["fields"] if field["kind"] == "properties"]
    kinds = [kind for field in properties for kind in field.get("effects", ())]
    if kinds:
        parts.traits.append(memory_effects(*kinds))


def _choose_storage(parts: OpParts) -> None:
    """Say how files hold the op's properties. As in mlir-tblgen, one native property overrules the dialect."""
    properties = [field for field in parts.entry["fields"] if field["kind"] == "properties"]
    has_natives = any("native" in field["constraint"] for field in properties)
    without_codec = [field for field in properties if getattr(parts.hooked_constraint(field), "codec", None) is None]
    is_encoded_whole = "encode" in parts.entry.get("in_cpp", ()) and (without_codec or not properties)
    if not has_natives and "has_no_properties" in parts.environment.entry("dialects", parts.entry["dialect"]):
        parts.traits.append(PROPERTIES_AS_ATTRIBUTES)
    elif is_encoded_whole or any("has_own_encoding" in field["constraint"] for field in without_codec):
        parts.traits.append(CUSTOM_ENCODING)
        parts.coverage.add(IGNORED, "C++ encodes its properties in bytecode, and brogue cannot read that", "")


def _default_dialect(parts: OpParts) -> str:
    stated = [hook.value.default_dialect for hook in parts.hooks if hasattr(hook.value, "default_dialect")]
    name = stated[0] if stated else None
    if (
        name is None
        and (parts.trait("OpAsmOpInterface") or not parts.scope.has_sources)
        and parts.scope.has_method("getDefaultDialect")
    ):
        with suppress(Unknown, Invalid):
            name = Code("getDefaultDialect()", parts.scope, {}).evaluate({})
    if name is None and parts.overrides("getDefaultDialect"):
        reason = "its default dialect is named in C++, so the ops inside it need their prefix"
        parts.coverage.add(BEHAVIOUR, reason, "default_dialect")
    return str(name or "")


def _name_results(parts: OpParts) -> None:
    """As in mlir-tblgen, an op with several results prints them under their names, unless it has a say itself."""
    results = [field for field in parts.entry["fields"] if field["kind"] == "results"]
    names = [field["name"] for field in results if not field.get("is_unnamed")]

    def result_names(op: Operation) -> list[str | None]:
        firsts = {value: name for name in names for value in (values_named(op, name) or [])[:1]}
        return [firsts.get(result) for result in op.results]

    has_say = any(trait.get("name") == "OpAsmOpInterface" for trait in parts.entry.get("traits", ()))
    if len(results) > 1 and names and not has_say and not parts.has_hook("result_names"):
        parts.members["result_names"] = result_names


def _needs(hooks: list[str]) -> str:
    listed = " and ".join(f"'{hook}'" for hook in hooks)
    noun = "hooks" if len(hooks) > 1 else "hook"
    return f"needs the {noun} {listed} for its custom form; until then, use the generic form"


def _add_syntax(parts: OpParts) -> str | None:
    """The format to use, if any."""
    entry = parts.entry
    if "syntax" in entry:
        if parts.has_parse_hook:
            if not any(hook.is_exact and hasattr(hook.value, "print") for hook in parts.hooks):
                parts.members["print"] = None
            return entry["syntax"]
        parts.members |= {"parse": None, "print": None}
        for field in entry["fields"]:
            is_hooked = getattr(parts.hooked_constraint(field), "syntax", None) is not None
            is_in_cpp = "has_own_syntax" in field["constraint"] and not is_hooked
            is_in_cpp &= field["name"] not in parts.read_by_cpp
            if is_in_cpp and directives.stands_alone(field["name"], entry["syntax"]):
                parts.coverage.add(SYNTAX, f"the syntax of its property '{field['name']}' is written in C++", "parse")
                parts.members["missing_syntax"] = _needs(["parse", "print"])
                return None
        for directive in directives.missing(entry["syntax"], parts.has_hook, OP_DIRECTIVES):
            parts.coverage.add(SYNTAX, f"its format uses custom<{directive}>", f"parse_{snake_case(directive)}")
    elif "parse" in entry.get("in_cpp", ()) and not parts.has_hook("parse"):
        parts.coverage.add(SYNTAX, why_no_format(entry), "parse")
        parts.members["missing_syntax"] = _needs(["parse", "print"])
    return entry.get("syntax") if is_bare_identifier(entry["name"]) else None


def _explain_missing_types(parts: OpParts, cls: Any) -> None:
    """A format may leave out a type that only C++ can infer. That is no mistake: it is a missing hook."""
    try:
        syntax_of(cls.SPEC)
    except Error as error:
        if "cannot be inferred" not in error.message:
            return
        reason, hook = next(iter(parts.uninferred.items()))
        cls.SPEC.syntax, cls.missing_syntax = None, f"{_needs([hook])} ({reason})"
        parts.coverage.add(
            SYNTAX if hook == "infer_types" else DEFAULT, f"its format leaves out a type, and {reason}", hook
        )


def _add_fields(parts: OpParts, fields: list[FieldDeclaration]) -> None:
    """Only an op's one result may be called `result`, which is what every op calls that."""
    taken = {*RESERVED_NAMES, *parts.members, *(name for cls in parts.interfaces for name in dir(cls))} - {"result"}
    results = [field for field in fields if field.kind == "results"]
    for field in fields:
        is_the_result = results == [field] and field.arity == SINGLE
        key = python_name(field.name, taken if is_the_result else {*taken, "result"})
        parts.members[key] = field
        taken.add(key)


def define_op(environment: Environment, entry: OpEntry, attached: Sequence[type] = ()) -> Any:
    """`attached` are further bases, which an earlier class of this op was given by `Interface.implement`."""
    parts, place = OpParts(environment, entry), position_at(entry["place"])
    fields = [_field(parts, field, place) for field in entry["fields"]]
    for trait in entry.get("traits", ()):
        add_trait(parts, trait)
    for hook, (noun, stand_ins) in _VERIFIERS.items():
        if hook in entry.get("in_cpp", ()) and not parts.has_hook(*stand_ins):
            parts.coverage.add(VERIFIER, f"its {noun} is written in C++", hook)
    if entry.get("infers_same_type") and not parts.has_hook("infer_types"):
        parts.traits.append(RESULT_HAS_FIRST_TYPE)
    _add_attribute_effects(parts)
    assume_the_worst(parts)
    _choose_storage(parts)
    _name_results(parts)
    syntax = _add_syntax(parts)
    _add_fields(parts, fields)
    default_dialect = _default_dialect(parts)
    members = parts.members | {"__doc__": entry.get("summary", "")}
    keywords = {"name": entry["name"], "traits": parts.traits, "syntax": syntax, "default_dialect": default_dialect}
    bases = bases_with(parts.hooks, Op, *parts.interfaces, *attached)
    try:
        cls: Any = type(entry["cpp"].rpartition("::")[2], bases, members, position=place, **keywords)
    except TypeError as error:
        culprit = parts.hooks[0].position if parts.hooks else place
        raise Error(f"the hooks of '{entry['name']}' do not go together: {error}", culprit) from None
    for each in cls.SPEC.properties if parts.scope.has_sources else ():
        if each.optional:  # C++ can tell one that is stated at its default from one that is absent
            each.unspoken = None
    if syntax is not None and parts.uninferred:
        _explain_missing_types(parts, cls)
    return cls


def check_predicates(cls: Any) -> None:
    """Raise any mistake in a loaded op's predicates."""
    names = {f"${field['name']}" for field in cls.ENTRY["fields"]}
    for what, predicate, _ in cls.COVERAGE.predicates:
        for name in re.findall(r"\$[A-Za-z]\w*", predicate.text):
            if name not in names and name in predicate.code.unknown_names:
                message = f"{what} depends on '{name}', which is not a field of '{cls.SPEC.name}'"
                raise Error(message + suggestion(name, names), cls.SPEC.position)


def check_format(cls: Any) -> None:
    """Raise any mistake in a loaded op's format, at its line."""
    try:
        syntax_of(cls.SPEC)
    except Error as error:
        for diagnostic in [*error.diagnostics, *error.diagnostics[0].notes]:
            diagnostic.position = position_at(cls.ENTRY["syntax_place"])
        raise
