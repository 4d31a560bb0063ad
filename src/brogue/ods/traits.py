"""From the description of an op's traits to `Trait`s. One that is unknown can still be queried by its name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from brogue.cpp.errors import Invalid, Unknown
from brogue.ir.effects import memory_effects
from brogue.ir.spec import VARIADIC, Trait, TypeRule
from brogue.ir.term import Attribute, Type
from brogue.ir.traits import SINGLE_BLOCK, has_parent, implicit_terminator
from brogue.ir.type_traits import predicate_trait
from brogue.ods.coverage import TRAIT
from brogue.ods.description import TraitEntry
from brogue.ods.interfaces import add_interface
from brogue.ods.native_traits import NATIVE_TRAITS, count_trait
from brogue.ods.op_parts import OpParts, is_from_mlir
from brogue.ods.running.ops import cpp_trait
from brogue.ods.scope import Code, DefinitionScope, Predicate

_NAMES_IN_USE = """
    AlwaysSpeculatable CastOpInterface FunctionOpInterface HasParent MemoryEffects NeverReturns
    RecursivelySpeculatable SingleBlockImplicitTerminator Symbol
""".split()


def _transform(code: Code, scope: DefinitionScope) -> Callable[[Any], Any]:
    as_list = Code(f"::llvm::to_vector_of<::mlir::Type>({code.text})", scope, {"$_self": "::mlir::Type"})

    def transform(type: Any) -> Any:
        try:
            derived = code.evaluate({"$_self": type})
            if isinstance(derived, Attribute):  # a dialect's own array of types
                derived = as_list.evaluate({"$_self": type})
        except (Unknown, Invalid):
            return None
        return derived if isinstance(derived, Type | tuple) else None

    return transform


def _type_rules(parts: OpParts, trait: TraitEntry) -> list[TypeRule]:
    rules = []
    for source, target, text in trait.get("rules", ()):
        code = (
            None
            if text in ("", "$_self")
            else Code(
                text,
                parts.scope,
                {"$_self": "" if (parts.field(source) or {}).get("arity") == VARIADIC else "::mlir::Type"},
            )
        )
        if code is not None and not parts.scope.has_sources and not _can_run(code):
            name = (code.unknown_names or [text])[0]
            parts.uninferred[f"the type of '{target}' depends on '{name}', which is not known"] = name
        elif parts.field(source) and parts.field(target):
            rules.append(TypeRule(source, target, None if code is None else _transform(code, parts.scope)))
    return rules


def _can_run(code: Code) -> bool:
    """A class that is known only in part can still be cast to."""
    return "$_op" not in code.text and all(name.startswith("isa<") for name in code.unknown_names)


def _predicate(parts: OpParts, trait: TraitEntry) -> Trait:
    summary, predicate = trait.get("summary", ""), Predicate(trait.get("predicate", "true"), parts.scope, "Self")
    parts.coverage.watch(f"whether {summary}", predicate)
    has_regions = any(field["kind"] in ("regions", "successors") for field in parts.entry["fields"])
    signature_only = not has_regions and "$_self" not in predicate.text and predicate.code.reads_only_fields
    rules = _type_rules(parts, trait)
    return predicate_trait(summary, lambda op: predicate.accepts(op, op), rules, signature_only=signature_only)


def _op_names(parts: OpParts, classes: Sequence[str]) -> list[str] | None:
    found = [parts.scope.find_class(path) for path in classes]
    names = [cls.name for cls in found if cls is not None and cls.kind == "op"]
    return names if names and len(names) == len(classes) else None


def _one_of_terminators(parts: OpParts, cls: str) -> Trait | None:
    """A hand-written class may stand for several ops. It names the one that is implied."""
    if not parts.scope.has_sources:
        return None
    try:
        name = parts.scope.value_of(f"{cls}::getOperationName()")
    except Unknown:
        return None
    test = Predicate(f"{cls}::classof($_self)", parts.scope.shared(), "::mlir::Operation *")
    return None if test.unknowns() else implicit_terminator(str(name), test.accepts)


def _own_name(trait: TraitEntry) -> str:
    """Passes go by a trait's name, so one that only shares it with a trait of theirs keeps its namespace."""
    name = trait.get("name", "")
    is_taken = name in NATIVE_TRAITS or name in _NAMES_IN_USE
    return f"{trait.get('namespace', '')}::{name}" if is_taken and not is_from_mlir(trait) else name


def _native(parts: OpParts, trait: TraitEntry) -> Trait:
    name, parameters = trait.get("name", ""), trait.get("parameters", [])
    known = None
    if is_from_mlir(trait):
        if name in ("HasParent", "SingleBlockImplicitTerminator"):
            if (names := _op_names(parts, parameters)) is not None:
                return has_parent(*names) if name == "HasParent" else implicit_terminator(names[0])
            if name != "HasParent" and (chosen := _one_of_terminators(parts, parameters[0])) is not None:
                return chosen
            parts.coverage.add(TRAIT, f"'{name}' names an op that is not known: {', '.join(parameters)}", name)
            return Trait("HasUnknownParent") if name == "HasParent" else SINGLE_BLOCK
        known = NATIVE_TRAITS.get(name) or count_trait(name, parameters)
    if known is None and parts.scope.has_sources:
        return cpp_trait(parts.scope, parts.coverage, trait, _own_name(trait))
    if known is None:
        parts.coverage.add(TRAIT, f"the trait '{name}' is defined in C++", name)
    return known or Trait(_own_name(trait), parameters=parameters)


def add_trait(parts: OpParts, trait: TraitEntry) -> None:
    name, parameters = trait.get("name", ""), trait.get("parameters", [])
    hook = parts.environment.cpp_hook("trait", f"{trait.get('namespace', '')}::{name}") if name else None
    if hook is not None:
        parts.traits.append(
            Trait(_own_name(trait), verify=lambda op: hook.value(op, *parameters), parameters=parameters)
        )
        if name == "SymbolOpInterface":  # an op that is not known as a symbol would be erased for having no uses
            add_interface(parts, trait)
    elif trait["kind"] == "interface":
        add_interface(parts, trait)
    elif trait["kind"] == "effects":
        parts.traits.append(memory_effects(*parameters))
    else:
        parts.traits.append((_predicate if trait["kind"] == "predicate" else _native)(parts, trait))
