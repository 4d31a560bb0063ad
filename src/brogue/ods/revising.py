"""Gives a class that is already in use a new definition, so that rules, modules and `isinstance` go on working.

The new definition is first made as a class of its own, the draft, so a mistake in it changes nothing. Then the class
and the draft exchange their bases and members. Ops that exist need nothing more, as long as their properties keep
their places. Types and attributes that exist are built again under the new definition, and take on the result.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from brogue.declare.terms import DialectTerm
from brogue.ir.context import Context
from brogue.ir.spec import OpSpec
from brogue.ir.term import Term, Type, forget_spelling, has_been_spelled
from brogue.support import interning
from brogue.support.source import Source
from brogue.text.parsing.term_parser import TermParser

_LAYOUT = ("__dict__", "__weakref__")


class CannotRevise(Exception):
    """What exists of a class would not fit its new definition."""


class LoadedClass:
    """A class, and the part of it that came from its definition. The rest was added from outside, and is kept."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls
        self._bases = cls.__bases__
        self._members = [name for name in vars(cls) if name not in _LAYOUT]
        self._traits = list(getattr(cls.SPEC, "traits", ()))

    @property
    def attached_interfaces(self) -> list[type]:
        """What `Interface.implement` has added."""
        return [base for base in self.cls.__bases__ if base not in self._bases]

    def exchange(self, draft: Any) -> None:
        """Take the draft's definition, and leave it the old one."""
        cls, attached = self.cls, self.attached_interfaces
        ours = {name: vars(cls)[name] for name in self._members if name in vars(cls)}
        theirs = {name: member for name, member in vars(draft).items() if name not in _LAYOUT}
        try:
            cls.__bases__, draft.__bases__ = draft.__bases__, cls.__bases__
        except TypeError:  # a class of hooks has `__slots__`, say
            raise CannotRevise from None
        for owner, old, new in ((cls, ours, theirs), (draft, theirs, ours)):
            for name in old.keys() - new.keys():
                delattr(owner, name)
            for name, member in new.items():
                setattr(owner, name, member)
        self._bases = tuple(base for base in cls.__bases__ if base not in attached)
        self._members = list(theirs)

    def revise_op(self, draft: Any) -> None:
        """Each op holds its spec, so that object stays too."""
        spec: OpSpec = self.cls.SPEC
        revised: OpSpec = draft.SPEC
        if spec.property_index != revised.property_index:
            raise CannotRevise
        added = [trait for trait in spec.traits if trait not in self._traits]
        self.exchange(draft)
        self.cls.SPEC = spec
        self._traits = list(revised.traits)
        spec.take_definition(revised)
        spec.add_traits(added)


def revise_terms(drafts: Sequence[tuple[LoadedClass, Any]], context: Context) -> None:
    """Revise classes of types and attributes together, since their terms may hold each other.

    A term that the new definition refuses keeps the old one, which the draft has by then, so it can still be printed.
    """
    interning.sweep()
    existing = [(term, str(term), draft) for each, draft in drafts for term in list(each.cls.SPEC.instances.values())]
    existing.sort(key=lambda row: len(row[1]))  # a part is shorter than the whole, and so comes first
    renewed: set[Term] = set()
    exchanged = []
    try:
        for each, draft in drafts:
            each.exchange(draft)
            exchanged.append(draft)
            each.cls.SPEC.cls, each.cls.SPEC.dialect = each.cls, draft.SPEC.dialect
            draft.SPEC.cls = draft
    finally:
        for term, text, old in existing:
            if old in exchanged:
                _renew(term, text, old, context, renewed)
        _forget_spellings(renewed)


def _renew(term: Any, text: str, old: Any, context: Context, renewed: set[Term]) -> None:
    spec = term.SPEC
    try:
        if term.is_verbatim == old.is_verbatim and spec.parameters.keys() == old.SPEC.parameters.keys():
            fresh = type(term)(**{field: getattr(term, field) for field in spec.parameters})
        else:
            p = TermParser(context, Source("<term>", text), 0, len(text))
            p.advance()
            fresh = p.parse_type() if isinstance(term, Type) else p.parse_attribute()
        values = {field: getattr(fresh, field) for field in spec.parameters}
    except Exception:  # a hook may raise anything, and will do so again where such a term is next made
        term.__class__ = old
        return
    for field, value in values.items():
        setattr(term, field, value)
    if fresh not in renewed:  # otherwise an earlier term was another spelling of the same
        spec.instances[spec.key(values)] = term
        spec.recent.clear()
    renewed.add(term)


def _forget_spellings(changed: set[Term]) -> None:
    """The printer remembers the text of each term, and so that of all terms that hold a changed one."""
    if not changed:
        return
    terms = [each for each in interning.all_interned() if isinstance(each, Term)]
    classes: list[Any] = [DialectTerm]
    for cls in classes:
        classes += cls.__subclasses__()
        if "SPEC" in vars(cls):
            terms += filter(lambda term: term is not None, [each() for each in cls.SPEC.instances.valuerefs()])
    holders: dict[Term, list[Term]] = {}
    for term in terms:
        if has_been_spelled(term):
            for child in term.children():
                holders.setdefault(child, []).append(term)
    pending = list(changed)
    while pending:
        term = pending.pop()
        forget_spelling(term)
        pending += holders.pop(term, ())
