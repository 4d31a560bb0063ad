"""The steps that read an op by its assembly format. Each fills its slots in `found`, a list made for that op."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, StringAttr, SymbolRefAttr
from brogue.ir.fields import python_value
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, OpSpec, Property
from brogue.ir.term import Attribute, Type
from brogue.ir.types import FunctionType
from brogue.support.diagnostics import Error
from brogue.text.formats.directives import directive_of
from brogue.text.formats.language import CUSTOM, DIRECTIVE, GROUP, LITERAL, OILIST, WHITESPACE, Element
from brogue.text.formats.slots import (
    ATTRIBUTES,
    CONSTANT,
    OPERAND,
    PROPERTIES,
    PROPERTY,
    REGION,
    SUCCESSOR,
    Slot,
    Slots,
)
from brogue.text.lexer import BLOCK_NAME, VALUE_NAME, WORD
from brogue.text.parsing.op_parser import OpParser
from brogue.text.parsing.properties import convert_properties

# An optional attribute of these classes is there only if its first token is; another attribute may follow instead.
_OPENERS: Final[dict[object, str]] = {StringAttr: '"', ArrayAttr: "[", SymbolRefAttr: "@"}
# The keywords of properties that came after MLIR 22. Each is kept as an attribute, and an op may safely ignore it.
_LATER_PROPERTIES: Final = {
    ("arith.extui", "nneg"): "nonNeg",
    ("arith.index_castui", "nneg"): "nonNeg",
    ("arith.uitofp", "nneg"): "nonNeg",
    ("gpu.barrier", "memfence"): "address_spaces",
}


class Reader:
    def read(self, p: OpParser, found: list[object]) -> None:
        raise NotImplementedError

    def accept(self, p: OpParser, found: list[object]) -> bool:
        """Read the element if it is there; it then decides whether its optional group is."""
        raise p.error("its format starts an optional group with an element that cannot be absent")


@final
class _Literal(Reader):
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, p: OpParser, found: list[object]) -> None:
        if p.spelling == self.text:
            p.advance()
        else:
            p.expect(self.text)

    def accept(self, p: OpParser, found: list[object]) -> bool:
        return p.accept(self.text)


@final
class _Operand(Reader):
    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def read(self, p: OpParser, found: list[object]) -> None:
        slot = self.slot
        if slot.arity == SINGLE:
            found[slot.place] = p.parse_operand()
        elif slot.arity == OPTIONAL:
            found[slot.place] = p.accept_operand()
        elif slot.grouped:
            groups = []
            while p.accept("("):
                groups.append(p.parse_operands())
                p.expect(")")
                if not p.accept(","):
                    break
            found[slot.place] = groups
        else:
            found[slot.place] = p.parse_operands()

    def accept(self, p: OpParser, found: list[object]) -> bool:
        if not (p.spelling == "(" if self.slot.grouped else p.kind == VALUE_NAME):
            return False
        self.read(p, found)
        return True


def _storage_name(storage: Any) -> str:
    if hasattr(storage, "mnemonic"):
        return f"{storage.dialect_name}.{storage.mnemonic}"
    names = {"RankedTensorType": "tensor", "UnrankedTensorType": "unranked_tensor"}
    names |= {"UnrankedMemRefType": "unranked_memref"}
    if storage.__name__ in ("ShapedType", "TensorType", "BaseMemRefType", "FloatType"):
        return ""
    return "builtin." + names.get(storage.__name__, storage.__name__.removesuffix("Type").lower())


@final
class _Types(Reader):
    def __init__(self, slot: Slot, qualified: bool) -> None:
        self.slot = slot
        constraint = None if slot.field is None else slot.field.constraint
        self.storage: Any = None if qualified or constraint is None else constraint.storage
        self.stripped = hasattr(self.storage, "mnemonic")
        self.syntax: Any = None if qualified or constraint is None else constraint.syntax

    def read(self, p: OpParser, found: list[object]) -> None:
        slot = self.slot
        if slot.arity == SINGLE and self.syntax is not None:
            found[slot.place] = self.syntax.parse(p)
        elif slot.arity == SINGLE:
            start = p.start
            type: Type = p.parse_stripped(self.storage) if self.stripped else p.parse_type()
            if self.storage is not None and not isinstance(type, self.storage):
                name = _storage_name(self.storage)
                detail = f": expected {name}, but found '{type}'" if name else ""
                raise p.error(f"invalid kind of type specified{detail}", start)
            found[slot.place] = type
        elif slot.arity == OPTIONAL:
            found[slot.place] = p.accept_type()
        elif slot.grouped:
            groups = []
            while p.accept("("):
                groups.append([] if p.spelling == ")" else p.parse_type_list())
                p.expect(")")
                if not p.accept(","):
                    break
            found[slot.place] = groups
        else:
            found[slot.place] = p.parse_type_list()


@final
class _FunctionalType(Reader):
    def __init__(self, inputs: Slot, results: Slot) -> None:
        self.inputs = inputs
        self.results = results

    def read(self, p: OpParser, found: list[object]) -> None:
        start = p.start
        type = p.parse_type()
        if not isinstance(type, FunctionType):
            raise p.error(f"invalid kind of type specified: expected builtin.function, but found '{type}'", start)
        found[self.inputs.place] = list(type.inputs)
        found[self.results.place] = list(type.results)


@final
class PropertyReader(Reader):
    def __init__(self, place: int, entry: Property, qualified: bool, in_group: bool) -> None:
        self.place = place
        self.name = entry.name
        self.constraint = entry.constraint
        self.keywords: dict[str, Attribute] = {}  # the cases of an enum that have been met
        self.stripped = not qualified and hasattr(entry.constraint.storage, "mnemonic")
        self.optional = entry.optional and not self.stripped and not in_group  # a branch that is taken is whole

    def read(self, p: OpParser, found: list[object]) -> None:
        constraint = self.constraint
        start = p.start
        if self.optional:
            self.accept(p, found)
        elif constraint.syntax is not None:
            found[self.place] = constraint.syntax.parse(p)
        elif constraint.enum is not None:
            if not self.accept(p, found):
                cases = ", ".join(constraint.enum.cases)
                message = "expected string or keyword containing one of the following enum values for attribute"
                raise p.error(f"{message} '{self.name}' [{cases}]")
        elif self.stripped:
            found[self.place] = p.parse_stripped(constraint.storage, constraint.value_type)
        else:
            found[self.place] = self._checked(p, p.parse_attribute(constraint.value_type), start)

    def accept(self, p: OpParser, found: list[object]) -> bool:
        constraint = self.constraint
        start = p.start
        attribute: Attribute | None
        if constraint.syntax is not None:
            attribute = constraint.syntax.accept(p)
        elif p.spelling in self.keywords:
            attribute = self.keywords[p.spelling]
            p.advance()
        elif constraint.enum is not None:
            spelling = p.spelling
            text = p.accept_keyword(constraint.enum.cases) or p.accept_string()
            number = None if text is None else constraint.enum.from_text(text)
            if text is not None and number is None:
                raise p.error(f'invalid {self.name} attribute specification: "{text}"', start)
            attribute = constraint.wrap(number)
            if attribute is not None:
                self.keywords[spelling] = attribute
        elif not p.spelling.startswith(_OPENERS.get(constraint.storage, "")):
            return False
        else:
            attribute = p.accept_attribute(constraint.value_type)
            if attribute is not None:
                self._checked(p, attribute, start)
        if attribute is not None:
            found[self.place] = attribute
        return attribute is not None

    def _checked(self, p: OpParser, attribute: Attribute, start: int) -> Attribute:
        if not self.constraint.can_store(attribute):
            raise p.error("invalid kind of attribute specified", start)
        return attribute


@final
class _Flag(Reader):
    """A unit attribute that anchors a group, or ends a clause, is not written: the group stands for it."""

    def __init__(self, place: int) -> None:
        self.place = place

    def read(self, p: OpParser, found: list[object]) -> None:
        found[self.place] = UNIT


@final
class _Regions(Reader):
    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def read(self, p: OpParser, found: list[object]) -> None:
        if self.slot.arity == SINGLE:
            found[self.slot.place] = p.parse_region()
        elif p.spelling == "{":
            found[self.slot.place] = p.parse_list(p.parse_region)

    def accept(self, p: OpParser, found: list[object]) -> bool:
        if p.spelling != "{":
            return False
        self.read(p, found)
        return True


@final
class _Successors(Reader):
    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def read(self, p: OpParser, found: list[object]) -> None:
        if self.slot.arity == SINGLE:
            found[self.slot.place] = p.parse_successor()
        elif p.kind == BLOCK_NAME:
            found[self.slot.place] = p.parse_list(p.parse_successor)


@final
class _Attributes(Reader):
    def __init__(self, slots: Slots, place: int, keyword: bool) -> None:
        self.slots = slots
        self.spec = slots.spec
        self.place = place
        self.keyword = keyword

    def read(self, p: OpParser, found: list[object]) -> None:
        if p.kind == WORD and p.context.reads_later_syntax and self.spec.cls.__module__.startswith("brogue.dialects."):
            self._read_clauses(p, found)
        start = p.start
        if p.accept("attributes") if self.keyword else p.spelling == "{":
            entries = p.parse_attribute_dict()
            p.check_properties(self.spec, entries, start)
            earlier = found[self.place]
            found[self.place] = earlier | entries if isinstance(earlier, dict) else entries

    def _read_clauses(self, p: OpParser, found: list[object]) -> None:
        """After MLIR 22, its dialects have moved properties out of the dictionary, to `name = value` before it."""
        slots = self.slots
        unbound = {slot.name: slot for slot in slots.properties if slot not in slots.bound}
        while p.spelling in unbound:
            slot = unbound.pop(p.spelling)
            assert slot.entry is not None
            p.advance()
            p.accept("=")
            if slot.entry.constraint.test(UNIT):
                found[slot.place] = UNIT
            else:
                PropertyReader(slot.place, slot.entry, False, False).read(p, found)
            if p.spelling == "," and any(entry.entry and not entry.entry.optional for entry in unbound.values()):
                p.advance()
        name = _LATER_PROPERTIES.get((self.spec.name, p.spelling))
        if name is not None:
            p.advance()
            found[self.place] = {name: p.parse_attribute() if p.spelling == "[" else UNIT}


@final
class _Properties(Reader):
    def __init__(self, spec: OpSpec) -> None:
        self.spec = spec

    def read(self, p: OpParser, found: list[object]) -> None:
        if p.accept("<"):
            given = p.parse_attribute()
            p.expect(">")
            try:
                converted = convert_properties(self.spec, given)
            except Error as error:
                raise error.at(p.position(p.name_start)) from None
            for index, entry in enumerate(self.spec.properties):
                if isinstance(given, DictionaryAttr) and entry.name in given.entries:
                    found[index] = converted[index]


@final
class _Custom(Reader):
    """`parse_name(p, *inputs)` returns what its other arguments bind: one value, or a tuple of them."""

    def __init__(self, slots: Slots, element: Element) -> None:
        self.function = directive_of(slots.spec, element.text)[0]
        self.inputs: list[Slot] = []
        self.outputs: list[Slot] = []
        for child in element.children:
            slot = slots.of(child)
            is_input = slot.kind in (CONSTANT, ATTRIBUTES, PROPERTIES) or not slots.inside(child)
            (self.inputs if is_input else self.outputs).append(slot)
        self.whole: Any = None  # a directive that fills the slots itself
        if hasattr(self.function, "reader"):
            self.whole = self.function.reader([slots.of(child) for child in element.children], self.outputs)
        elif hasattr(self.function, "for_outputs"):  # an overloaded directive: what it returns depends on what it binds
            self.function = self.function.for_outputs(self.outputs)

    def read(self, p: OpParser, found: list[object]) -> None:
        self.accept(p, found)

    def accept(self, p: OpParser, found: list[object]) -> bool:
        if self.whole is not None:
            return bool(self.whole(p, found))
        parsed = self.function(p, *[_input(slot, found) for slot in self.inputs]) if self.inputs else self.function(p)
        if parsed is None or not self.outputs:
            return parsed is not None
        values = [parsed] if len(self.outputs) == 1 else list(parsed)
        if len(values) != len(self.outputs):
            raise p.error(f"has a custom directive that gave {len(values)} values for {len(self.outputs)} arguments")
        for index, slot in enumerate(self.outputs):
            value = values[index]
            if slot.entry is not None:
                value = slot.entry.constraint.wrap(value)
            if value is not None:
                found[slot.place] = list(value) if slot.arity == VARIADIC else value
        return True


def _input(slot: Slot, found: list[object]) -> object:
    if slot.kind == CONSTANT:
        return slot.text
    value = found[slot.place]
    if slot.entry is not None:
        return python_value(slot.entry, value if isinstance(value, Attribute) else None)
    if value is None and slot.arity == VARIADIC:
        value = found[slot.place] = {} if slot.kind in (ATTRIBUTES, PROPERTIES) else []
    return value


@final
class _Group(Reader):
    def __init__(self, present: list[Reader], otherwise: list[Reader]) -> None:
        self.first = present[0]
        self.rest = present[1:]
        self.otherwise = otherwise

    def read(self, p: OpParser, found: list[object]) -> None:
        for reader in self.rest if self.first.accept(p, found) else self.otherwise:
            reader.read(p, found)


@final
class _Clauses(Reader):
    def __init__(self, clauses: dict[str, list[Reader]]) -> None:
        self.clauses = clauses

    def read(self, p: OpParser, found: list[object]) -> None:
        seen = []
        while p.spelling in self.clauses:
            keyword = p.spelling
            if keyword in seen:
                message = f"`{keyword}` clause can appear at most once in the expansion of the oilist directive"
                raise p.error(message, p.name_start)
            seen.append(keyword)
            for reader in self.clauses[keyword]:
                reader.read(p, found)


def silent_flag(slots: Slots, elements: list[Element], is_clause: bool) -> Element | None:
    """The unit attribute that a group's other elements stand for, if it has one."""
    spoken = [element for element in elements if element.kind != WHITESPACE]
    for element in spoken[1:]:
        if element.anchor or (is_clause and len(spoken) == 2):
            bound = slots.inside(element) if element.kind != CUSTOM else []
            if len(bound) == 1 and bound[0].entry is not None and bound[0].entry.constraint.is_flag:
                return element
    return None


def is_qualified(element: Element) -> bool:
    return element.kind == DIRECTIVE and element.text == "qualified"


def readers_for(slots: Slots, elements: list[Element], is_clause: bool = False, in_group: bool = False) -> list[Reader]:
    flag = silent_flag(slots, elements, is_clause)
    return [
        _Flag(slots.of(element).place) if element is flag else _reader(slots, element, in_group)
        for element in elements
        if element.kind != WHITESPACE
    ]


def _reader(slots: Slots, element: Element, in_group: bool) -> Reader:
    if element.kind == LITERAL:
        return _Literal(element.text)
    if element.kind == GROUP:
        present = readers_for(slots, element.children, in_group=True)
        if not present:
            raise Error("optional group has no element to parse")
        return _Group(present, readers_for(slots, element.otherwise, in_group=True))
    if element.kind == OILIST:
        return _Clauses({each.children[0].text: readers_for(slots, each.children, True) for each in element.children})
    if element.kind == CUSTOM:
        return _Custom(slots, element)
    if element.kind == DIRECTIVE and element.text == "functional-type":
        inputs, results = slots.function_slots(element)
        return _FunctionalType(inputs, results)
    slot = slots.of(element)
    if slot.kind == PROPERTY and slot.entry is not None:
        return PropertyReader(slot.place, slot.entry, is_qualified(element), in_group)
    if slot.kind == OPERAND:
        return _Operand(slot)
    if slot.kind == REGION:
        return _Regions(slot)
    if slot.kind == SUCCESSOR:
        return _Successors(slot)
    if slot.kind == ATTRIBUTES:
        return _Attributes(slots, slot.place, element.text != "attr-dict")
    if slot.kind == PROPERTIES:
        return _Properties(slots.spec)
    if slot.kind == CONSTANT or not slots.inside(element):
        raise Error("strings and 'ref' are only valid within a `custom` directive")
    return _Types(slot, is_qualified(element))
