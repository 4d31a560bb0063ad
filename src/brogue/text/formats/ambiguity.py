"""Finds the ops that their assembly format would print as text that reads back as something else, or not at all.

A format is read from left to right, one token ahead. So an element that is absent, or that could go on, claims some
next tokens: an absent group claims its first literal, and a list claims a comma. A walk over the format keeps the
claims that are open, and there is a fault if the next token that is printed is one of them. There is one too if the
op has a part that the branches taken do not show.

The same walk runs once with no op, taking every branch. For most formats that finds nothing, and their ops are never
looked at.
"""

from __future__ import annotations

from typing import Any, Final, final

from brogue.ir.attributes import EMPTY_DICTIONARY, ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr, TypeAttr
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Operation
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, Property, count_variable
from brogue.ir.term import Attribute, Term, Type, TypedAttr
from brogue.ir.types import NONE
from brogue.support.diagnostics import Error
from brogue.support.source import Source
from brogue.text.formats.language import CUSTOM, GROUP, LITERAL, OILIST, WHITESPACE, Element, is_keyword
from brogue.text.formats.reading import PropertyReader, is_qualified, silent_flag
from brogue.text.formats.slots import (
    ATTRIBUTES,
    OPERAND,
    OPERAND_TYPE,
    PROPERTIES,
    REGION,
    RESULT_TYPE,
    SUCCESSOR,
    Slot,
    Slots,
)
from brogue.text.formats.writing import DictionaryWriter, PropertyWriter, anchors_of, is_present, parts_in, values_in
from brogue.text.parsing.op_parser import OpParser
from brogue.text.printing.aliases import alias_stem
from brogue.text.printing.options import PrintOptions
from brogue.text.printing.term_printer import TermPrinter

# One token stands for all of its kind.
A_VALUE: Final = "%a"
A_BLOCK: Final = "^a"
A_STRING: Final = '"a"'
_AN_ATTRIBUTE: Final = "#a"
_AN_ALIASED_TYPE: Final = "!a"
# With no op at hand, these stand for tokens that only an op can tell.
_ANY_TERM: Final = "any type or attribute"
_ANY_WORD: Final = "any word"

_STARTS_OF_TERMS: Final = (_AN_ATTRIBUTE, "(", "[", "<", "-")
_NEVER_TYPED: Final = (ArrayAttr, DictionaryAttr, SymbolRefAttr, TypeAttr)


@final
class _Claim:
    """`what` takes the next token if that is `token`. With no `token`, it takes any that starts its attribute (if
    it has a `reader`) or a type. It is not `certain` if only some values of `what` make the claim."""

    def __init__(self, what: str, token: str, reader: PropertyReader | None = None, certain: bool = True) -> None:
        self.what = what
        self.token = token
        self.reader = reader
        self.certain = certain

    def may_take(self, wildcard: str) -> bool:
        if not self.token or is_keyword(self.token):
            return True
        return wildcard == _ANY_TERM and self.token in _STARTS_OF_TERMS

    def takes(self, token: str) -> bool:
        if self.token:
            return token == self.token
        p = OpParser(DEFAULT_CONTEXT, Source("<token>", token), 0, len(token))
        try:
            p.advance()
            return p.accept_type() is not None if self.reader is None else self.reader.accept(p, [None])
        except Error:  # it took the token, and wanted more
            return True


def _first_token(text: str) -> str:
    if text[0] in '"#!@':
        return A_STRING if text[0] == '"' else text[0] + "a"
    end = 0
    while end < len(text) and (text[end].isalnum() or text[end] in "_$."):
        end += 1
    return text[: max(end, 1)]


def _first_tokens(text: str, term: Term) -> list[str]:
    """Of a term that was printed as `text`; in a file, an alias may stand for it."""
    text = text.lstrip()
    tokens = [_first_token(text)] if text else []
    if alias_stem(term):
        tokens.append(_AN_ALIASED_TYPE if isinstance(term, Type) else _AN_ATTRIBUTE)
    return tokens


def _ends_in_name(text: str, term: Term) -> bool:
    """Whether a `<` right after this term would be read as the start of its parameters."""
    return alias_stem(term) != "" or (text.startswith(("#", "!")) and not text.endswith(">"))


def _always_has_body(cls: Any) -> bool:
    """Whether a dialect's class of attributes has text to show, so that a format leaves out its name."""
    parameters = getattr(getattr(cls, "SPEC", None), "parameters", {})
    return not getattr(cls, "is_verbatim", False) and any(not each.optional for each in parameters.values())


def _scratch_printer() -> TermPrinter:
    return TermPrinter(PrintOptions(elide_elements_above=1))


def _outline(type: Type) -> str:
    p = _scratch_printer()
    p.type(type)
    return p.outline()


def _shown_type(type: Type, slot: Slot, qualified: bool) -> str:
    constraint = None if slot.field is None else slot.field.constraint
    if slot.arity == SINGLE and not qualified and constraint and hasattr(constraint.storage, "mnemonic"):
        p = _scratch_printer()
        p.stripped(type)
        return p.outline()
    return _outline(type)


def _subject(slot: Slot) -> object:
    """An operand and its type are there or absent together."""
    return (OPERAND if slot.kind == OPERAND_TYPE else slot.kind, slot.name)


@final
class Walk:
    """`fault` says what goes wrong with `op`, or with no op, what must go wrong with some. `in_doubt` is set if, with
    no op, something might."""

    def __init__(self, slots: Slots, elements: list[Element], op: Operation | None) -> None:
        self.slots = slots
        self.op = op
        self.fault = ""
        self.in_doubt = False
        self.claims: list[_Claim] = []
        self._anchored: list[object] = []  # what is known to be there, in the branch at hand
        if slots.whole[PROPERTIES] not in slots.bound:
            natives = [slot for slot in slots.properties if slot.entry is not None and slot.entry.constraint.native]
            self._left_out([slot for slot in natives if slot not in slots.bound])
        self._sequence(elements, False)

    def end_with_anything(self) -> None:
        """Meet each token that can follow an op."""
        self.say([A_BLOCK, "loc"] if self.slots.spec.is_terminator else [A_VALUE, A_STRING, A_BLOCK, _ANY_WORD])

    def say(self, tokens: list[str]) -> None:
        """One of these tokens is printed next."""
        for claim in self.claims:
            for token in tokens:
                if token == _ANY_TERM or token == _ANY_WORD:
                    self.in_doubt |= claim.may_take(token)
                elif claim.takes(token):
                    self._fail(f"{claim.what} would take the {_describe(token)} that follows", claim.certain)
        self.claims = []

    def _fail(self, fault: str, certain: bool) -> None:
        self.in_doubt = True
        if not self.fault and (certain or self.op is not None):
            self.fault = fault

    def _may_be(self, slot: Slot, present: bool) -> bool:
        if self.op is not None:
            return is_present(self.op, slot) == present
        if present:
            return True
        if slot.field is None and slot.kind in (OPERAND, OPERAND_TYPE, RESULT_TYPE):
            fields = self.slots.spec.results if slot.kind == RESULT_TYPE else self.slots.spec.operands
            if len(fields) > count_variable(fields):
                return False
        return _subject(slot) not in self._anchored

    def _left_out(self, slots: list[Slot]) -> None:
        for slot in slots:
            if slot.kind < ATTRIBUTES and self._may_be(slot, True):
                self._fail(f"{slot.describe()} would not be shown", False)

    def _sequence(self, elements: list[Element], in_group: bool, is_clause: bool = False, leads: bool = False) -> None:
        """If the sequence `leads` a group, a reader decides by its first element whether it is there."""
        flag = silent_flag(self.slots, elements, is_clause)
        for element in elements:
            if element.kind != WHITESPACE:
                if element is not flag:
                    self._element(element, in_group, leads)
                leads = False

    def _element(self, element: Element, in_group: bool, leads: bool) -> None:
        if element.kind == LITERAL:
            self.say([element.text])
        elif element.kind == CUSTOM:
            self.claims = []  # what a hook prints and reads is its own affair
        elif element.kind == GROUP:
            self._group(element)
        elif element.kind == OILIST:
            self._clauses(element.children)
        elif element.text == "functional-type":
            self.say(["("])
        else:
            slot = self.slots.of(element)
            if slot.entry is not None:
                self._property(slot, slot.entry, is_qualified(element), in_group, leads)
            elif slot.kind >= ATTRIBUTES:
                self._dictionary(element.text)
            else:
                self._values(slot, is_qualified(element), leads)

    def _group(self, group: Element) -> None:
        anchors, op = anchors_of(self.slots, group), self.op
        is_inverted = not any(element.anchor for element in group.children)
        subjects = [_subject(slot) for slot in anchors]
        before, after, outer = self.claims, [], self._anchored
        for is_there in [True, False] if op is None else [any(is_present(op, slot) for slot in anchors)]:
            self.claims = before.copy()
            self._anchored = outer + subjects if is_there and len(anchors) == 1 else outer
            is_first = is_there != is_inverted
            hidden = [
                slot for each in (group.otherwise if is_first else group.children) for slot in self.slots.inside(each)
            ]
            self._left_out([slot for slot in hidden if is_there or _subject(slot) not in subjects])
            if not is_first:
                self._claim_start([each for each in group.children if each.kind != WHITESPACE][0])
            self._sequence(group.children if is_first else group.otherwise, True, False, is_first)
            after += [claim for claim in self.claims if claim not in after]
        self.claims, self._anchored = after, outer

    def _claim_start(self, first: Element) -> None:
        if first.kind == LITERAL:
            self.claims.append(_Claim("an absent optional group", first.text))
        elif first.kind != CUSTOM:
            self.claims.append(self._claim_of(self.slots.of(first), is_qualified(first)))

    def _claim_of(self, slot: Slot, qualified: bool) -> _Claim:
        what = f"the absent {slot.describe()}"
        if slot.entry is not None:
            return _Claim(what, "", PropertyReader(0, slot.entry, qualified, False))
        starts = {OPERAND: A_VALUE, REGION: "{", SUCCESSOR: A_BLOCK}
        return _Claim(what, "(" if slot.grouped else starts.get(slot.kind, ""))

    def _clauses(self, clauses: list[Element]) -> None:
        op, outer = self.op, self._anchored
        for clause in clauses:
            inside = self.slots.inside(clause)
            if op is None or any(is_present(op, slot) for slot in inside):
                before = self.claims.copy() if op is None else []
                subjects = list({_subject(slot) for slot in inside})
                self._anchored = outer + subjects if len(subjects) == 1 else outer
                self._sequence(clause.children, False, True)
                self.claims += before
        self._anchored = outer
        self.claims += [_Claim("the list of clauses", clause.children[0].text) for clause in clauses]

    def _dictionary(self, directive: str) -> None:
        token = {"attr-dict": "{", "prop-dict": "<"}.get(directive, "attributes")
        op, before = self.op, self.claims
        is_empty = op is not None and not DictionaryWriter(self.slots, directive).entries(op)
        if not is_empty:
            self.say([token])
        if op is None or is_empty:
            self.claims = [*before, _Claim(f"an empty '{directive}'", token)]

    def _values(self, slot: Slot, qualified: bool, leads: bool) -> None:
        """Operands, types, regions or successors."""
        before, what = self.claims, slot.describe()
        is_type = slot.kind == OPERAND_TYPE or slot.kind == RESULT_TYPE
        self.claims = before.copy()
        if slot.arity == SINGLE or self._may_be(slot, True):
            if is_type and not slot.grouped:
                self._types(slot, qualified)
            else:
                self.say([self._claim_of(slot, qualified).token])
            if slot.kind == OPERAND and not slot.grouped:
                self.claims.append(_Claim(what, _AN_ATTRIBUTE))  # as in `%pair#1`
            if slot.kind == REGION:
                self._check_regions(slot)
            if slot.arity == VARIADIC:
                self.claims.append(_Claim(f"the list for {what}", ","))
        if slot.arity != SINGLE and self._may_be(slot, False):
            if leads or (is_type and slot.arity != OPTIONAL and not slot.grouped):
                self._fail(f"{what} is needed, and there is none", False)
            self.claims += [claim for claim in before if claim not in self.claims]
            self.claims.append(self._claim_of(slot, qualified))

    def _types(self, slot: Slot, qualified: bool) -> None:
        is_open = True
        if self.op is None:
            self.say([_ANY_TERM])
        else:
            types = [value._type for value in values_in(self.op, slot)]
            if self.claims:  # mostly there are none, and the token does not matter
                self.say(_first_tokens(_shown_type(types[0], slot, qualified), types[0]))
            is_open = _ends_in_name(_outline(types[-1]), types[-1])
        if is_open:
            self.claims.append(_Claim(slot.describe(), "<", None, False))

    def _check_regions(self, slot: Slot) -> None:
        """`{}` is read as one block in an op with a single block, and as none in any other."""
        if self.op is None:
            self.in_doubt = True
            return
        gets_block = "SingleBlock" in self.slots.spec.trait_by_name
        for region in parts_in(self.op._parts.regions, slot):
            entry = region._first
            if gets_block if entry is None else not (gets_block or entry._arguments or entry._first is not None):
                self._fail(f"an empty block in {slot.describe()} cannot be told from none", False)

    def _property(self, slot: Slot, entry: Property, qualified: bool, in_group: bool, leads: bool) -> None:
        before, what = self.claims, slot.describe()
        claim = self._claim_of(slot, qualified)
        is_optional = leads or PropertyReader(0, entry, qualified, in_group).optional
        self.claims = before.copy()
        if self.op is None:
            self._any_attribute(what, entry, qualified)
            self.in_doubt |= is_optional
            is_absent = entry.optional and entry.unspoken is None and self._may_be(slot, False)
        else:
            stored = self.op._properties[slot.index]
            value = entry.unspoken if stored is None else stored
            is_absent = value is None
            if value is not None:
                text = self._attribute(what, entry, qualified, value)
                if is_optional and not all(claim.takes(token) for token in _first_tokens(text, value)):
                    self._fail(f"{what} would be taken for absent", False)
        if is_absent:
            if leads or not is_optional:
                self._fail(f"{what} is needed, and there is none", False)
            self.claims += [*[each for each in before if each not in self.claims], claim]

    def _any_attribute(self, what: str, entry: Property, qualified: bool) -> None:
        constraint = entry.constraint
        storage = constraint.storage
        if constraint.syntax is not None or constraint.enum is not None:
            self.say([_ANY_WORD if constraint.syntax is None else _ANY_TERM])
            return
        takes_dictionary = constraint.can_store(EMPTY_DICTIONARY) and constraint.accepts(EMPTY_DICTIONARY)
        self.say([_ANY_TERM, "{"] if storage is DictionaryAttr or takes_dictionary else [_ANY_TERM])
        self.in_doubt |= storage is StringAttr and constraint.value_type is not None
        if storage is TypeAttr:
            self.claims.append(_Claim(what, "<", None, False))
        elif constraint.value_type is None and storage not in _NEVER_TYPED:
            self.claims.append(_Claim(what, "<", None, False))
            if qualified or not _always_has_body(storage):
                self.claims.append(_Claim(what, ":", None, False))

    def _attribute(self, what: str, entry: Property, qualified: bool, value: Attribute) -> str:
        """Returns its text."""
        constraint, p = entry.constraint, _scratch_printer()
        PropertyWriter(0, entry, qualified).write_value(p, value)
        text = p.outline()
        if self.claims:
            self.say(_first_tokens(text, value))
        if constraint.syntax is None and constraint.enum is None:
            type = value.type if isinstance(value, TypedAttr) else NONE
            if constraint.value_type is not None:
                if isinstance(value, StringAttr) and type is not constraint.value_type:
                    self._fail(f"the type of {what} would not be shown", False)
            elif type is NONE and text.startswith(('"', "#")) and not alias_stem(value):
                self.claims.append(_Claim(what, ":"))
            if _ends_in_name(text, value):
                self.claims.append(_Claim(what, "<"))
        return text


def _describe(token: str) -> str:
    nouns = {A_VALUE: "value", A_BLOCK: "block", A_STRING: "string", _AN_ATTRIBUTE: "attribute", "@a": "symbol"}
    return nouns.get(token, "type" if token == _AN_ALIASED_TYPE else f"'{token}'")
