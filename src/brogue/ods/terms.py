"""From the description of a type or an attribute to the class that `declare` would make of it."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from brogue.cpp.errors import Unknown
from brogue.declare.parameters import REQUIRED, Parameter, ParameterKind, as_kind, parameter, self_type
from brogue.declare.terms import DialectAttr, DialectTerm, DialectType, EnumAttr, TypedDialectAttr, define_term
from brogue.ir.types import NONE
from brogue.ods import directives
from brogue.ods.coverage import SYNTAX, VERIFIER, Coverage, why_no_format
from brogue.ods.description import ParameterEntry, TermEntry, position_at
from brogue.ods.environment import Environment
from brogue.ods.hooks import bases_with, choose_syntax
from brogue.ods.ops import python_name
from brogue.ods.parameters import default_of, kind_of
from brogue.ods.running import terms as from_cpp
from brogue.ods.running.calls import Task
from brogue.ods.running.shaped import layout_members, shaped_members
from brogue.ods.scope import DefinitionScope, Predicate
from brogue.ods.verbatim import BodyKind
from brogue.support.diagnostics import Error
from brogue.text.formats.directives import TERM_DIRECTIVES
from brogue.text.formats.slots import snake_case

# The traits and interfaces that the core asks a dialect's term about, and the flags by which it does.
_FLAGS = {
    "MemRefElementTypeInterface": "is_memref_element",
    "VectorElementTypeInterface": "is_vector_element",
    "MemRefLayoutAttrInterface": "is_memref_layout",
    "PtrLikeTypeInterface": "is_pointer_like",
    "DeviceMappingAttrInterface": "is_device_mapping",
    "DeviceMaskingAttrInterface": "is_device_mask",
    "ShapedType": "is_shaped",
    "ElementsAttr": "is_elements",
    "ValueSemantics": "has_value_semantics",
}
_RESERVED = frozenset([*dir(DialectAttr), "dialect_name", "mnemonic", "is_mutable", "is_verbatim", *_FLAGS.values()])


class _TermParts:
    def __init__(self, environment: Environment, kind: str, entry: TermEntry) -> None:
        self.hooks = environment.hooks_for(kind, entry["name"])
        self.entry, self.has_parse_hook = choose_syntax(entry, self.hooks)
        self.scope = DefinitionScope(environment, entry["cpp"].rpartition("::")[0], kind, entry)
        self.coverage = Coverage()
        self.members: dict[str, Any] = {"ENTRY": self.entry, "SCOPE": self.scope, "COVERAGE": self.coverage}
        self.parameters: dict[str, Parameter] = {}
        self.uses_cpp = False  # in its format
        self.directives = from_cpp.directives_of(self.scope, self.has_hook) if self.scope.has_sources else {}
        self.checks: list[tuple[Predicate, str, str]] = []  # with the field that is `$_self`, and the message

    def has_hook(self, name: str) -> bool:
        return any(hasattr(hook.value, name) for hook in self.hooks)

    def _redeclared(self, name: str) -> Parameter | None:
        """A hook's own declaration of a parameter."""
        for hook in self.hooks:
            for key, declared in hook.members_of(Parameter).items():
                if (declared.name or key.removesuffix("_")) in (name, snake_case(name)):
                    return declared
        return None

    def add_parameter(self, entry: ParameterEntry) -> str:
        """Returns what keeps a format from reading it, if anything."""
        name, cpp, scope = entry["name"], entry["cpp"], self.scope
        is_own_type = entry.get("is_self_type") and "type" not in self.parameters
        declared = self._redeclared(name)
        kind = kind_of(cpp, scope) if declared is None else as_kind(declared.declared_kind)
        enum = scope.environment.entry("enums", scope.find_enum(cpp) or "") or {}
        is_custom = declared is None and (kind is None or "is_custom" in entry or "has_own_parser" in enum)
        has_printer = "printer" in entry and "default" not in entry and not enum and "StringRef" not in cpp
        is_custom |= has_printer and scope.has_sources and declared is None
        if scope.has_sources and declared is None and (is_custom or ("syntax" not in self.entry and "AP" in cpp)):
            kind, is_custom, self.uses_cpp = from_cpp.CppKind(scope, entry), False, True
        obstacle = f"its parameter '{name}' is read in C++" if is_custom else ""
        default: Any = REQUIRED
        if self.directives and re.search(rf"custom\s*<\w+>\s*\([^)]*\${name}\b", self.entry["syntax"]):
            found = scope.find_class(cpp)
            default = None if found is not None and found.cls.layout.is_handle else REQUIRED  # C++ may leave it null
        try:
            if declared is not None and declared.optional:
                default = declared.default
            elif "default" in entry:
                default = (
                    None
                    if kind is None or isinstance(kind, from_cpp.CppKind)
                    else default_of(entry["default"], cpp, kind, scope)
                )
        except Unknown as unknown:
            default, obstacle = None, f"the default of its parameter '{name}' depends on '{unknown}'"
        field = "type" if is_own_type else python_name(name, _RESERVED | self.parameters.keys())
        self.parameters[field] = (
            self_type(kind or ParameterKind(), default=NONE if default in (None, REQUIRED) else default)
            if is_own_type
            else parameter(kind or ParameterKind(), default=default, name=name)
        )
        self.parameters[field].name = name
        if len(self.entry["parameters"]) == 1 and kind is not None and not isinstance(kind, from_cpp.CppKind):
            self.members["ONLY_KIND"] = kind
        if "predicate" in entry:
            self.checks.append(
                (Predicate(entry["predicate"], scope, ""), field, f"'{name}': {entry.get('summary', '')}")
            )
        return obstacle

    def syntax_obstacle(self, obstacles: dict[str, str]) -> tuple[str, str] | None:
        """Why it cannot be read, and the hook that would help."""
        syntax = self.entry.get("syntax")
        if self.has_parse_hook:
            return None
        if syntax is None and self.scope.has_sources and "has_bad_format" not in self.entry:
            return None
        if syntax is None:
            return (why_no_format(self.entry), "parse") if "parse" in self.entry.get("in_cpp", ()) else None
        for directive in directives.missing(
            syntax, lambda name: name in self.directives or self.has_hook(name), TERM_DIRECTIVES
        ):
            return f"its format uses custom<{directive}>", f"parse_{snake_case(directive)}"
        by_directives = "".join(part.partition(")")[0] + ")" for part in syntax.split("custom<")[1:])
        reasons = [why for name, why in obstacles.items() if why and f"${name}" not in by_directives]
        return (reasons[0], "parse") if reasons else None

    def add_checks(self) -> None:
        own = None
        for trait in self.entry.get("traits", ()):
            if trait["kind"] == "predicate":
                predicate = Predicate(trait.get("predicate", "true"), self.scope, "Self")
                self.checks.append((predicate, "", f"that {trait.get('summary', '')}"))
        for predicate, field, message in self.checks:
            self.coverage.watch(f"verifying {message}", predicate, partial(_subjects, field))
        if "verify" in self.entry.get("in_cpp", ()) and not self.has_hook("verify"):
            if self.scope.has_sources:
                own = from_cpp.verifier(self.scope, self.coverage)
            else:
                self.coverage.add(VERIFIER, "its verifier is written in C++", "verify")

        def verify(term: Any) -> None:
            _verify(term, self.checks)
            if own is not None:
                own(term)

        if self.checks or own is not None:
            self.members["verify"] = verify


def _subjects(field: str, term: Any) -> list[Any]:
    return [subject for subject in [getattr(term, field) if field else term] if subject is not None]


def _verify(term: Any, checks: list[tuple[Predicate, str, str]]) -> None:
    for predicate, field, message in checks:
        if not all(predicate.accepts(subject, term) for subject in _subjects(field, term)):
            raise Error(f"failed to verify {message}")
    super(type(term), term).verify()


def define_loaded_term(environment: Environment, kind: str, entry: TermEntry, dialect: Any = None) -> Any:
    """`dialect` has the hooks that the dialect's C++ gives, if it has any."""
    parts = _TermParts(environment, kind, entry)
    entry, members = parts.entry, parts.members
    obstacle = parts.syntax_obstacle({each["name"]: parts.add_parameter(each) for each in entry.get("parameters", ())})
    keywords: dict[str, Any] = {"syntax": entry.get("syntax"), "record": entry["record"]}
    listed = {trait.get("name") for trait in entry.get("traits", ())}
    is_typed = "TypedAttr" in listed or any(each.is_self_type for each in parts.parameters.values())
    derives_type = is_typed and "type" not in parts.parameters and parts.scope.has_sources and not parts.hooks
    if is_typed and "type" not in parts.parameters:  # without the C++ that works it out, it is kept as written
        parts.parameters["type"] = self_type(from_cpp.DerivedType()) if derives_type else self_type()
    base: type[DialectTerm] = DialectType
    if kind == "attribute":
        base = TypedDialectAttr if is_typed else DialectAttr
    members |= {flag: True for name, flag in _FLAGS.items() if name in listed}
    members |= {"is_verbatim": obstacle is not None, "__doc__": entry.get("summary", "")}
    if obstacle is not None:
        parts.coverage.add(SYNTAX, *obstacle)
        if entry.get("parameters"):
            parts.coverage.add(VERIFIER, "its parameters were kept as text", obstacle[1])
        members["body"] = parameter(BodyKind(entry["name"]), default="")
        if is_typed:
            members["type"] = self_type()
        members |= {"parse": classmethod(_parse_verbatim), "print": lambda term, p: p.write(term.body)}
    elif "enum" in entry and list(parts.parameters) == ["value"]:
        base, keywords["enum"] = EnumAttr, environment.enum(entry["enum"])
        parts.add_checks()
    else:
        members |= shaped_members(parts.scope, parts.parameters) if "ShapedType" in listed else {}
        if "MemRefLayoutAttrInterface" in listed and not parts.has_hook("layout_map"):
            members |= layout_members(parts.scope)
        members |= parts.parameters
        parts.add_checks()
        if derives_type:
            members["verify"] = from_cpp.with_derived_type(parts.scope, parts.coverage, members.get("verify"))
    if "syntax" in entry and obstacle is None and not parts.has_parse_hook:
        members["parse"] = vars(DialectTerm)["parse"]
        if not any(hook.is_exact and hasattr(hook.value, "print") for hook in parts.hooks):
            members["print"] = DialectTerm.print
    if obstacle is None and not parts.has_parse_hook and dialect is not None:
        members |= _syntax_from_cpp(parts, kind, dialect)
        is_by_hand = f"parse_{kind}" in parts.scope.environment.entry("dialects", dialect.name).get("in_cpp", ())
        if is_by_hand and ".(" not in entry["name"] and not parts.has_hook("print"):
            members["print_by_dialect"] = lambda term, p: dialect.write_if_special(kind, term, p)
    if entry.get("has_alias") and not parts.has_hook("alias"):
        members["alias"] = lambda term: term.mnemonic
    elif (dialect is not None or "getAlias" in entry.get("code", "")) and not parts.has_hook("alias"):
        members["alias"] = from_cpp.alias_hook(parts.scope, dialect)
    if dialect is not None and from_cpp.may_verify_encoding(parts.scope) and not parts.has_hook("verify_encoding"):
        members["verify_encoding"] = from_cpp.encoding_verifier(parts.scope, parts.coverage)
    if parts.hooks and obstacle is None:  # hooks expect parameters, which a term that is kept as text lacks
        base = type(base.__name__, bases_with(parts.hooks, base), {})
    place = position_at(entry.get("syntax_place", entry["place"]))
    cls = define_term(base, entry["cpp"].rpartition("::")[2], members, name=entry["name"], position=place, **keywords)
    if cls.mnemonic.startswith("("):
        cls.mnemonic = ""  # the dialect prints all of it
    return cls


def _syntax_from_cpp(parts: _TermParts, kind: str, dialect: Any) -> dict[str, Any]:
    entry = parts.entry
    if ".(" in entry["name"]:
        return {"print": lambda term, p: dialect.write(kind, term, p)}
    if "syntax" not in entry and "parse" in entry.get("in_cpp", ()):
        return from_cpp.own_syntax(parts.scope, parts.coverage)
    built = from_cpp.through_builder(parts.scope) if "syntax" in entry else None
    if not parts.uses_cpp and not parts.directives and built is None:
        return {}
    task = Task(lambda: parts.scope.inner, "void f()", "")  # it only keeps the terms that were left as text
    parts.coverage.watch_task(SYNTAX, "its syntax", "parse", task)
    parse = built or (lambda cls, p: cls(**cls.SPEC.read(p)))
    return parts.directives | from_cpp.with_fallback(task, parse, DialectTerm.print)


def _parse_verbatim(cls: Any, p: Any) -> Any:
    own_type = {"type": p.attribute_type or NONE} if "type" in cls.SPEC.parameters else {}
    return cls(cls.SPEC.parameters["body"].kind.parse(p), **own_type)
