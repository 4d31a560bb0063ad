"""What the variables and directives of an op's assembly format refer to."""

from __future__ import annotations

from typing import Final, final

from brogue.ir.spec import SINGLE, VARIADIC, Field, OpSpec, Property
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.text.formats.language import CUSTOM, DIRECTIVE, GROUP, LITERAL, STRING, VARIABLE, WHITESPACE, Element

OPERAND: Final = 0
OPERAND_TYPE: Final = 1
RESULT: Final = 2
RESULT_TYPE: Final = 3
PROPERTY: Final = 4
REGION: Final = 5
SUCCESSOR: Final = 6
ATTRIBUTES: Final = 7
PROPERTIES: Final = 8
CONSTANT: Final = 9

_NOUNS: Final = ["operand", "type of operand", "result", "type of result", "attribute", "region", "successor"]
_WHOLE_LISTS: Final = {"operands": OPERAND, "results": RESULT, "regions": REGION, "successors": SUCCESSOR}


@final
class Slot:
    """One part of an op, and its place in the list that is filled while the op is read.

    Without a `field` or an `entry` it stands for all parts of its kind, as `operands` does.
    """

    def __init__(self, kind: int, place: int, field: Field | None = None, entry: Property | None = None) -> None:
        self.kind = kind
        self.place = place
        self.field = field
        self.entry = entry
        if entry is not None:
            self.arity = SINGLE
            self.name = entry.name
        else:
            self.arity = VARIADIC if field is None else field.arity
            self.name = "" if field is None else field.name
        self.grouped = field is not None and field.segments != ""
        self.index = 0 if field is None else field.index
        self.text = ""  # of a CONSTANT

    def describe(self) -> str:
        if self.kind >= ATTRIBUTES:
            return "'attr-dict'" if self.kind == ATTRIBUTES else "'prop-dict'"
        return f"{_NOUNS[self.kind]} '{self.name}'" if self.name else f"each {_NOUNS[self.kind]}"


def snake_case(name: str) -> str:
    """`DynamicIndexList` to `dynamic_index_list`, and `LLVMLinkage` to `llvm_linkage`."""
    if name.islower():
        return name
    pieces = []
    for at, letter in enumerate(name):
        starts_word = letter.isupper() and at > 0 and name[at - 1] != "_"
        if starts_word and (not name[at - 1].isupper() or name[at + 1 : at + 2].islower()):
            pieces.append("_")
        pieces.append(letter.lower())
    return "".join(pieces)


@final
class Slots:
    """All slots of one op, and which of them its format binds."""

    def __init__(self, spec: OpSpec, elements: list[Element]) -> None:
        self.spec = spec
        self.size = 0
        self.properties = [self._new(PROPERTY, None, entry) for entry in spec.properties]  # first, to be sliced
        for slot in self.properties:
            slot.index = slot.place
        self.operands = [self._new(OPERAND, field) for field in spec.operands]
        self.operand_types = [self._new(OPERAND_TYPE, field) for field in spec.operands]
        self.result_types = [self._new(RESULT_TYPE, field) for field in spec.results]
        self.regions = [self._new(REGION, field) for field in spec.regions]
        self.successors = [self._new(SUCCESSOR, field) for field in spec.successors]
        kinds = [OPERAND, OPERAND_TYPE, RESULT_TYPE, REGION, SUCCESSOR, ATTRIBUTES, PROPERTIES]
        self.whole = {kind: self._new(kind) for kind in kinds}
        self.named: dict[str, Slot] = {}
        results = [Slot(RESULT, -1, field) for field in spec.results]
        for slot in self.successors + self.regions + results + self.operands + self.properties:
            self.named.setdefault(snake_case(slot.name), slot)
            self.named[slot.name] = slot
        self.bound: set[Slot] = set()
        self._bind(elements)
        self._check_complete()
        self._check_groups(elements)

    def _new(self, kind: int, field: Field | None = None, entry: Property | None = None) -> Slot:
        self.size += 1
        return Slot(kind, self.size - 1, field, entry)

    def type_slot(self, name: str) -> Slot | None:
        """The slot that holds the type of a field, or the typed property itself."""
        slot = self.named.get(name)
        return slot if slot is None or slot.kind == PROPERTY else self._type_of(slot)

    def _type_of(self, slot: Slot) -> Slot:
        if slot.kind != OPERAND and slot.kind != RESULT:
            raise Error("expected result or operand variable")
        if slot.field is None:
            return self.whole[slot.kind + 1]
        return (self.operand_types if slot.kind == OPERAND else self.result_types)[slot.index]

    def of(self, element: Element) -> Slot:
        """What a variable, a directive without syntax of its own, or an argument of `custom` stands for."""
        text = element.text
        if element.kind == VARIABLE:
            slot = self.named.get(text)
            if slot is None:
                message = f"expected variable '${text}' to refer to an argument, region, result, or successor"
                raise Error(message + suggestion(text, self.named, "$"))
            return slot
        if element.kind == STRING:
            constant = Slot(CONSTANT, -1)
            constant.text = text
            return constant
        if element.kind == DIRECTIVE:
            if text in ("type", "ref", "qualified"):
                if len(element.children) != 1:
                    raise Error(f"'{text}' directive takes one argument")
                inner = self.of(element.children[0])
                return self._type_of(inner) if text == "type" else inner
            if text in _WHOLE_LISTS:
                return Slot(RESULT, -1) if text == "results" else self.whole[_WHOLE_LISTS[text]]
            if text.endswith(("-dict", "-dict-with-keyword")):
                return self.whole[PROPERTIES if text == "prop-dict" else ATTRIBUTES]
        raise Error(f"'{text}' cannot stand here in an op's format")

    def function_slots(self, element: Element) -> tuple[Slot, Slot]:
        """The inputs and results of a `functional-type`."""
        if len(element.children) != 2:
            raise Error("'functional-type' directive takes two arguments")
        return self._type_of(self.of(element.children[0])), self._type_of(self.of(element.children[1]))

    def inside(self, element: Element) -> list[Slot]:
        """The slots that an element binds."""
        if element.kind == VARIABLE:
            return [self.of(element)]
        if element.kind != DIRECTIVE:
            return [slot for child in element.children + element.otherwise for slot in self.inside(child)]
        if element.text == "functional-type":
            inputs, results = self.function_slots(element)
            return [inputs, results]
        return [] if element.text == "ref" else [self.of(element)]

    def _bind(self, elements: list[Element]) -> None:
        for element in elements:
            for slot in self.inside(element):
                if slot.kind == RESULT:
                    raise Error("result variables can only be used as a child to a 'type' directive")
                if slot in self.bound:
                    raise Error(f"{slot.describe()} is already bound")
                self.bound.add(slot)

    def is_bound(self, slot: Slot) -> bool:
        return slot in self.bound or (slot.kind != PROPERTY and self.whole[slot.kind] in self.bound)

    def _check_groups(self, elements: list[Element]) -> None:
        for group in elements:
            if group.kind == GROUP:
                spoken = [element for element in group.children if element.kind != WHITESPACE]
                if not spoken or spoken[0].kind not in (LITERAL, VARIABLE, CUSTOM) and spoken[0].text != "qualified":
                    raise Error(
                        "first parsable element of an optional group must be a literal, variable, or custom directive"
                    )
                for element in spoken:
                    if element.anchor and element.kind == VARIABLE:
                        self._check_anchor(self.of(element))
                self._check_groups(group.children + group.otherwise)

    def _check_anchor(self, slot: Slot) -> None:
        if slot.kind == OPERAND and slot.arity == SINGLE:
            raise Error("only variable length operands can be used within an optional group")
        if slot.entry is not None and not slot.entry.optional and slot.entry.default is None:
            raise Error("only optional or default-valued attributes can be used to anchor an optional group")

    def _check_complete(self) -> None:
        if self.whole[ATTRIBUTES] not in self.bound:
            raise Error("'attr-dict' directive not found in custom assembly format")
        for slot in self.operands + self.regions + self.successors:
            if not self.is_bound(slot):
                raise Error(f"{_NOUNS[slot.kind]} #{slot.index}, named '{slot.name}', not found")
