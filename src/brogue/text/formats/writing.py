"""The steps that print an op by its assembly format. Where spaces go is settled when the steps are made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, final

from brogue.ir.attributes import sorted_names
from brogue.ir.constraints import Constraint
from brogue.ir.core import Operation, Region, Value, result_at, result_count, results_of
from brogue.ir.fields import operand_groups, operand_span, operands_in, python_value, results_in
from brogue.ir.spec import OPERAND_SEGMENTS, RESULT_SEGMENTS, SINGLE, VARIADIC, Field, Property
from brogue.ir.term import Attribute
from brogue.text.formats.directives import directive_of
from brogue.text.formats.language import (
    CUSTOM,
    DIRECTIVE,
    GROUP,
    LITERAL,
    OILIST,
    WHITESPACE,
    Element,
    is_keyword,
    space_before,
)
from brogue.text.formats.reading import is_qualified, silent_flag
from brogue.text.formats.slots import (
    ATTRIBUTES,
    CONSTANT,
    OPERAND,
    OPERAND_TYPE,
    PROPERTIES,
    PROPERTY,
    REGION,
    RESULT_TYPE,
    SUCCESSOR,
    Slot,
    Slots,
)
from brogue.text.lexer import is_bare_identifier
from brogue.text.printing.op_printer import OpPrinter, all_attributes
from brogue.text.printing.term_printer import TermPrinter


def values_in(op: Operation, slot: Slot) -> list[Value]:
    field = slot.field
    if slot.kind == RESULT_TYPE:
        return list(results_of(op)) if field is None else results_in(op, field)
    return [use.value for use in op._uses] if field is None else operands_in(op, field)


def parts_in(parts: Sequence[Any], slot: Slot) -> Sequence[Any]:
    """The regions or successors of a slot."""
    return parts[slot.index : slot.index + 1] if slot.arity == SINGLE else parts[slot.index :]


def is_present(op: Operation, slot: Slot) -> bool:
    if slot.entry is not None:
        value = op._properties[slot.index]
        return value is not None and value is not slot.entry.unspoken
    if slot.kind == REGION:
        return (
            op._parts.regions[slot.index]._first is not None
            if slot.arity == SINGLE
            else len(op._parts.regions) > slot.index
        )
    if slot.kind == SUCCESSOR:
        return len(op._parts.successors) > slot.index
    if slot.grouped and slot.field is not None:
        return len(operand_groups(op, slot.field)) > 0
    return slot.kind < ATTRIBUTES and len(values_in(op, slot)) > 0


class Writer:
    def write(self, p: OpPrinter, op: Operation) -> None:
        raise NotImplementedError


@final
class _Text(Writer):
    def __init__(self, text: str) -> None:
        self.text = text

    def write(self, p: OpPrinter, op: Operation) -> None:
        p.out.append(self.text)


@final
class _Gap(Writer):
    """Keeps two words apart where a bracket that would stand between them is in a branch that was not taken."""

    def write(self, p: OpPrinter, op: Operation) -> None:
        if not p.out[-1].endswith(("<", "(", "{", "[", " ")):
            p.out.append(" ")


@final
class _Newline(Writer):
    def write(self, p: OpPrinter, op: Operation) -> None:
        p.newline()


@final
class _OneOperand(Writer):
    def __init__(self, field: Field) -> None:
        self.field = field

    def write(self, p: OpPrinter, op: Operation) -> None:
        field = self.field
        p.operand(op._uses[operand_span(op, field)[0] if field.variable_before else field.index].value)


@final
class _OneType(Writer):
    def __init__(self, slot: Slot, field: Field, qualified: bool) -> None:
        self.slot = slot
        self.field = field
        self.stripped = not qualified and field.constraint is not None and hasattr(field.constraint.storage, "mnemonic")
        self.syntax: Any = None if qualified or field.constraint is None else field.constraint.syntax

    def write(self, p: OpPrinter, op: Operation) -> None:
        if self.field.variable_before:
            value = values_in(op, self.slot)[0]
        elif self.slot.kind == RESULT_TYPE:
            value = result_at(op, self.field.index)
        else:
            value = op._uses[self.field.index].value
        if self.syntax is not None:
            self.syntax.print(p, value._type)
        elif self.stripped:
            p.stripped(value._type)
        else:
            p.type(value._type)


@final
class _Values(Writer):
    """Any number of operands, or of types."""

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def write(self, p: OpPrinter, op: Operation) -> None:
        slot = self.slot
        if not slot.grouped or slot.field is None:
            self._list(p, values_in(op, slot))
            return
        for index, group in enumerate(operand_groups(op, slot.field)):
            p.write(", (" if index else "(")
            self._list(p, group)
            p.write(")")

    def _list(self, p: OpPrinter, values: list[Value]) -> None:
        if self.slot.kind == OPERAND:
            p.operands(values)
        else:
            p.types_of(values)


@final
class _FunctionalType(Writer):
    def __init__(self, inputs: Slot, results: Slot) -> None:
        self.inputs = inputs
        self.results = results

    def write(self, p: OpPrinter, op: Operation) -> None:
        inputs, results = values_in(op, self.inputs), values_in(op, self.results)
        p.function_type([value._type for value in inputs], [value._type for value in results])


@final
class PropertyWriter(Writer):
    def __init__(self, index: int, entry: Property, qualified: bool) -> None:
        self.index = index
        self.default = entry.unspoken
        self.constraint: Constraint = entry.constraint
        self.stripped = not qualified and hasattr(entry.constraint.storage, "mnemonic")
        self._keywords: dict[Attribute, str] = {}

    def write(self, p: OpPrinter, op: Operation) -> None:
        value = op._properties[self.index]
        if value is None:
            value = self.default
        if value is not None:
            self.write_value(p, value)

    def write_value(self, p: TermPrinter, value: Attribute) -> None:
        constraint = self.constraint
        if constraint.syntax is not None:
            constraint.syntax.print(p, value)
        elif constraint.enum is not None:
            p.out.append(self._keywords.get(value) or self._keyword(value))
        elif constraint.value_type is not None:
            p.attribute_without_type(value)
        elif self.stripped:
            p.stripped(value)
        else:
            p.attribute(value)

    def _keyword(self, value: Any) -> str:
        enum: Any = self.constraint.enum
        number: int = value.unsigned
        text: str = enum.to_text(number)
        if not is_bare_identifier(text) or (enum.is_bits and number.bit_count() != 1):
            text = f'"{text}"'
        self._keywords[value] = text
        return text


@final
class _Regions(Writer):
    def __init__(self, slot: Slot, implicit_terminator: str) -> None:
        self.slot = slot
        self.implicit_terminator = implicit_terminator

    def write(self, p: OpPrinter, op: Operation) -> None:
        for index, region in enumerate(parts_in(op._parts.regions, self.slot)):
            if index:
                p.write(", ")
            last = None if region._first is None else region._first._last
            is_implied = last is not None and last._spec.name == self.implicit_terminator
            p.region(region, True, not (is_implied and has_plain_terminator(region)))


def has_plain_terminator(region: Region) -> bool:
    """Whether the entry block ends in an op with nothing to say, which may then be left out."""
    last = None if region._first is None else region._first._last
    if last is None or last._uses or result_count(last) or last._parts.regions or last._parts.successors:
        return False
    return last._properties == last._spec.initial_properties and not all_attributes(last)


@final
class _Successors(Writer):
    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def write(self, p: OpPrinter, op: Operation) -> None:
        for index, block in enumerate(parts_in(op._parts.successors, self.slot)):
            if index:
                p.write(", ")
            p.successor(block)


@final
class DictionaryWriter(Writer):
    """`attr-dict` or `prop-dict`: what the rest of the format does not show, and is not at its default."""

    def __init__(self, slots: Slots, directive: str) -> None:
        self.directive = directive
        spec = slots.spec
        self.shown = {slot.name for slot in slots.properties if slot in slots.bound}
        self.shown.update([field.segments for field in spec.operands if field.segments])
        if slots.whole[OPERAND] not in slots.bound:
            self.shown.add(OPERAND_SEGMENTS)
        if slots.whole[RESULT_TYPE] not in slots.bound:
            self.shown.add(RESULT_SEGMENTS)
        is_mine = directive == "prop-dict" or slots.whole[PROPERTIES] not in slots.bound
        self.left = [
            slots.properties[index]
            for index in spec.print_order
            if is_mine
            and spec.properties[index].name not in self.shown
            and (directive == "prop-dict" or not spec.properties[index].constraint.native)
        ]

    def entries(self, op: Operation) -> dict[str, Attribute]:
        entries = {}
        for slot in self.left:
            value = op._properties[slot.index]
            if value is not None and (is_present(op, slot) or slot.name in (OPERAND_SEGMENTS, RESULT_SEGMENTS)):
                entries[slot.name] = value
        if self.directive == "prop-dict" or not op._parts.attributes.entries:
            return entries
        entries.update({name: value for name, value in op._parts.attributes.entries.items() if name not in self.shown})
        return {name: entries[name] for name in sorted_names(entries)}

    def write(self, p: OpPrinter, op: Operation) -> None:
        if not self.left and not op._parts.attributes.entries:
            return
        entries = self.entries(op)
        if self.directive != "prop-dict":
            p.attribute_dict(entries, self.directive != "attr-dict")
        elif entries:
            p.write(" <{")
            p.attribute_entries(entries)
            p.write("}>")


@final
class _Custom(Writer):
    """`print_name(p, op, *arguments)` gets each argument as the op's accessor would give it."""

    def __init__(self, slots: Slots, element: Element) -> None:
        self.function = directive_of(slots.spec, element.text)[1]
        self.arguments = [slots.of(child) for child in element.children]
        self.whole: Any = self.function.writer(self.arguments) if hasattr(self.function, "writer") else None

    def write(self, p: OpPrinter, op: Operation) -> None:
        if self.whole is not None:
            self.whole(op, p)
        else:
            self.function(p, op, *[_argument(op, slot) for slot in self.arguments])


def _argument(op: Operation, slot: Slot) -> object:
    if slot.entry is not None:
        return python_value(slot.entry, op._properties[slot.index])
    if slot.kind == CONSTANT:
        return slot.text
    if slot.kind >= ATTRIBUTES:
        return all_attributes(op) if slot.kind == ATTRIBUTES else op.properties
    as_types = slot.kind == OPERAND_TYPE or slot.kind == RESULT_TYPE
    parts: Sequence[Any]
    if slot.grouped and slot.field is not None:
        parts = [tuple([v._type if as_types else v for v in group]) for group in operand_groups(op, slot.field)]
    elif slot.kind == REGION:
        parts = parts_in(op._parts.regions, slot)
    elif slot.kind == SUCCESSOR:
        parts = parts_in(op._parts.successors, slot)
    else:
        parts = [value._type if as_types else value for value in values_in(op, slot)]
    if slot.arity == VARIADIC:
        return tuple(parts)
    return parts[0] if parts else None


@final
class _Choice(Writer):
    def __init__(self, anchors: list[Slot], present: list[Writer], absent: list[Writer]) -> None:
        self.anchors = anchors
        self.present = present
        self.absent = absent

    def write(self, p: OpPrinter, op: Operation) -> None:
        writers = self.absent
        for slot in self.anchors:
            if is_present(op, slot):
                writers = self.present
        for writer in writers:
            writer.write(p, op)


def anchors_of(slots: Slots, group: Element) -> list[Slot]:
    """The branch of `group` that has the anchor is printed if any of these is present."""
    anchor = [element for element in group.children + group.otherwise if element.anchor][0]
    anchors = slots.inside(anchor)
    if anchor.kind == CUSTOM:
        return [slot for slot in anchors if slot.arity != SINGLE or slot.kind in (PROPERTY, REGION)]
    return anchors[:1] if anchor.text == "functional-type" else anchors


@final
class WriterMaker:
    """Walks a format once, keeping track of whether a space is due, as mlir-tblgen does."""

    def __init__(self, slots: Slots) -> None:
        self.slots = slots
        self.space_due = True
        self.after_punctuation = False
        self.after_bracket = False  # whether an opening bracket is why no space is due
        self.after_branch = False

    def sequence(self, elements: list[Element], is_clause: bool = False) -> list[Writer]:
        flag = silent_flag(self.slots, elements, is_clause)
        writers: list[Writer] = []
        for element in elements:
            for writer in [] if element is flag else self._element(element):
                last = writers[-1] if writers else None
                if isinstance(writer, _Text) and isinstance(last, _Text):
                    last.text += writer.text
                elif not isinstance(writer, _Text) or writer.text:
                    writers.append(writer)
        return writers

    def _element(self, element: Element) -> list[Writer]:
        if element.kind == GROUP:
            return [self._group(element)]
        if element.kind == OILIST:
            return [
                _Choice(self.slots.inside(each), self._branch(each.children, True), []) for each in element.children
            ]
        if element.kind == DIRECTIVE and element.text in ("attr-dict", "attr-dict-with-keyword", "prop-dict"):
            self.after_punctuation = False
            return [DictionaryWriter(self.slots, element.text)]
        may_be_word = is_keyword(element.text) if element.kind == LITERAL else element.kind != WHITESPACE
        gap: list[Writer] = [_Gap()] if self.after_bracket and self.after_branch and may_be_word else []
        self.after_bracket = element.kind == LITERAL and element.text in ("<", "(", "{", "[")
        self.after_branch = False
        return gap + self._spaced(element)

    def _branch(self, elements: list[Element], is_clause: bool = False) -> list[Writer]:
        writers = self.sequence(elements, is_clause)
        self.after_branch = True
        return writers

    def _spaced(self, element: Element) -> list[Writer]:
        text = element.text
        if element.kind == LITERAL:
            space = " " if self.space_due and space_before(text, self.after_punctuation) else ""
            self.space_due = text not in ("<", "(", "{", "[")
            self.after_punctuation = not is_keyword(text)
            return [_Text(space + text)]
        if element.kind == WHITESPACE:
            if text == "\n":
                return [_Newline()]
            self.space_due, self.after_punctuation = False, text == ""
            return [_Text(text)]
        space = " " if self.space_due or not self.after_punctuation else ""
        self.space_due, self.after_punctuation = True, False
        return [_Text(space), self._part(element)]

    def _group(self, group: Element) -> Writer:
        first, second = self._branch(group.children), self._branch(group.otherwise)
        anchors = anchors_of(self.slots, group)
        is_inverted = not any(element.anchor for element in group.children)
        return _Choice(anchors, second, first) if is_inverted else _Choice(anchors, first, second)

    def _part(self, element: Element) -> Writer:
        slots = self.slots
        if element.kind == CUSTOM:
            return _Custom(slots, element)
        if element.kind == DIRECTIVE and element.text == "functional-type":
            inputs, results = slots.function_slots(element)
            return _FunctionalType(inputs, results)
        slot = slots.of(element)
        if slot.entry is not None:
            return PropertyWriter(slot.index, slot.entry, is_qualified(element))
        if slot.kind == REGION:
            implicit = slots.spec.trait_by_name.get("SingleBlockImplicitTerminator")
            return _Regions(slot, "" if implicit is None else str(implicit.parameters[0]))
        if slot.kind == SUCCESSOR:
            return _Successors(slot)
        if slot.arity != SINGLE or slot.field is None:
            return _Values(slot)
        return _OneOperand(slot.field) if slot.kind == OPERAND else _OneType(slot, slot.field, is_qualified(element))
