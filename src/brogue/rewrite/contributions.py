"""What dialects say about their own lowering, and which dialects a piece of IR uses."""

from __future__ import annotations

from importlib import import_module
from typing import Any, final

from brogue.ir.attributes import TypeAttr
from brogue.ir.core import Operation, nested_ops
from brogue.ir.spec import OpSpec
from brogue.ir.term import Term, Type
from brogue.rewrite.legality import TypeConverter
from brogue.rewrite.rules import RuleSet
from brogue.support.diagnostics import Error


@final
class Contribution:
    """The rules that lower a dialect's ops, and what its types become."""

    def __init__(self, rules: RuleSet, types: TypeConverter | None, pass_name: str | None = None) -> None:
        self.rules = rules
        self.types = types
        self.pass_name = pass_name  # of a pass that does the work instead, since its rules need a state of their own


def lowering_of(dialect: Any) -> Contribution:
    """What a dialect gave as its `lowering`. It is empty if there is none, or if `dialect` is None."""
    given = None if dialect is None else dialect.lowering
    if given is None:
        return Contribution(RuleSet(), None)
    if isinstance(given, str):
        module = import_module(given)
        if hasattr(module, "PASS"):
            return Contribution(RuleSet(), None, module.PASS)
        given = (getattr(module, "RULES", None), getattr(module, "TYPES", None))
    rules, types = given if isinstance(given, tuple) and len(given) == 2 else (given, None)
    if not isinstance(rules, RuleSet) or not (types is None or isinstance(types, TypeConverter)):
        forms = "a RuleSet, a pair of a RuleSet and a TypeConverter, or the name of a module that has RULES"
        raise Error(f"the `lowering` of the dialect '{dialect.name}' must be {forms}")
    return Contribution(rules, types)


def dialect_of(term: Term) -> Any:
    """None for a builtin type or attribute."""
    return getattr(getattr(term, "SPEC", None), "dialect", None)


def contributed_types(type: Type) -> tuple[Type, ...] | None:
    """What a type's own dialect says that it becomes; None if that says nothing."""
    types = lowering_of(dialect_of(type)).types
    return None if types is None or types.keeps(type) else types.try_convert(type)


def dialects_with_lowerings(root: Operation) -> list[Any]:
    """Of the dialects whose ops or types occur in `root`, in the order in which they are met."""
    specs: dict[OpSpec, None] = {}
    terms: dict[Term, None] = {}
    for op in nested_ops(root, False):
        specs[op._spec] = None
        if op._result is not None:
            terms[op._result._type] = None
        for result in op._parts.results:
            terms[result._type] = None
        for attribute in op._properties:
            if attribute is not None and isinstance(attribute, TypeAttr):
                terms[attribute.value] = None
        for region in op._parts.regions:
            for block in region.blocks:
                for argument in block._arguments:
                    terms[argument._type] = None
    found = [spec.dialect for spec in specs]
    pending = list(terms)
    while pending:
        term = pending.pop()
        found.append(dialect_of(term))
        for child in term.children():
            if child not in terms:
                terms[child] = None
                pending.append(child)
    return [dialect for dialect in dict.fromkeys(found) if dialect is not None and dialect.lowering is not None]
