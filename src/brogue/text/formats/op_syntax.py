"""An op's custom syntax, compiled on first use from its assembly format or taken from its hooks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast, final

from brogue.ir.attributes import DictionaryAttr
from brogue.ir.core import (
    Block,
    Operation,
    Region,
    Value,
    give_operands,
    new_op,
    set_attributes,
    set_regions,
    set_results,
    set_successors,
)
from brogue.ir.elements import i32_array
from brogue.ir.spec import OPTIONAL, SINGLE, VARIADIC, OpSpec, count_variable
from brogue.ir.term import Attribute, Type, TypedAttr
from brogue.ir.types import NONE
from brogue.support.diagnostics import Error
from brogue.support.interning import remember
from brogue.text.formats.ambiguity import Walk
from brogue.text.formats.directives import directive_of
from brogue.text.formats.language import CUSTOM, Element, parse_format
from brogue.text.formats.reading import readers_for
from brogue.text.formats.slots import (
    ATTRIBUTES,
    OPERAND,
    OPERAND_TYPE,
    PROPERTY,
    REGION,
    RESULT_TYPE,
    SUCCESSOR,
    Slot,
    Slots,
    snake_case,
)
from brogue.text.formats.writing import WriterMaker, values_in
from brogue.text.lexer import is_bare_identifier
from brogue.text.parsing.op_parser import OperandName, OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter


class NoCustomForm(Exception):
    """Raised by a hook that finds, as it prints an op, that it cannot go on. The op is printed in generic form."""


class Syntax:
    """The syntax of an op that has only the generic form; `reason` says why."""

    def __init__(self, spec: OpSpec, reason: str = "") -> None:
        self.spec = spec
        self.reason = reason
        self.can_print = reason == "" and is_bare_identifier(spec.name)
        # `func.return` is `return` inside a function.
        short = spec.name.partition(".")[2]
        self.short_name = short if "." not in short and short != "loc" and is_bare_identifier(short) else spec.name
        self.ambiguity = ""  # what goes wrong with some ops of this kind, if the format alone shows it
        self.is_doubtful = False  # whether `fault_with` must be asked of each op
        self.heeds_next = False  # whether its answer depends on what follows the op
        self.faults: dict[tuple[object, ...], str] = {}  # its answers, by all that they depend on
        self.has_warned = False
        self.needs_generic_form: Callable[[Operation], bool] | None = spec.hook("needs_generic_form")
        self.is_repeatable = "RepeatableSyntax" in spec.trait_by_name  # as any format without hooks is

    def fault_with(self, op: Operation, following: str) -> str:
        """Why the custom form of `op` would not read back before the token `following`; "" if it would."""
        return ""

    def loses_types(self, op: Operation) -> bool:
        """Whether a type that the custom form leaves out would be read back as another."""
        return False

    def parse(self, p: OpParser, start: int) -> Operation:
        raise p.error(self.reason, start)

    def print(self, p: OpPrinter, op: Operation) -> None:
        raise NotImplementedError


@final
class _HandWritten(Syntax):
    def __init__(self, spec: OpSpec) -> None:
        super().__init__(spec)
        self.parse_hook = spec.hook("parse")
        self.print_hook = spec.hook("print")
        self.can_print &= self.print_hook is not None

    def parse(self, p: OpParser, start: int) -> Operation:
        state = OpState()
        self.parse_hook(p, state)
        while len(state.regions) < len(self.spec.regions) - count_variable(self.spec.regions):
            state.regions.append(Region())
        return p.build(self.spec, state, start)

    def print(self, p: OpPrinter, op: Operation) -> None:
        self.print_hook(op, p)


@final
class _Derivation:
    """Fills a type slot that the format leaves out, from another slot."""

    def __init__(self, source: Slot, target: Slot, transform: Callable[[Any], Any] | None) -> None:
        self.source = source
        self.target = target
        self.transform = transform
        self.known: dict[object, object] = {}

    def apply(self, p: OpParser, found: list[object]) -> None:
        given = found[self.source.place]
        if given is None:
            return
        if self.source.kind == PROPERTY:
            given = given.type if isinstance(given, TypedAttr) else NONE
        elif isinstance(given, list):
            if self.source.arity == VARIADIC and (self.target.arity == VARIADIC or self.transform is not None):
                given = tuple(given)
            elif not given:
                return
            else:
                given = given[0]
        if self.transform is not None:
            derived = self.known.get(given)
            if derived is None:
                derived = remember(self.known, given, self._transformed(p, given))
            given = derived
        found[self.target.place] = list(given) if isinstance(given, tuple) else given

    def _transformed(self, p: OpParser, given: object) -> object:
        field = self.source.field
        if field is not None and field.constraint is not None:
            for type in given if isinstance(given, tuple) else (given,):
                if not field.constraint.accepts(type):
                    raise p.error(f"'{field.name}' must be {field.constraint.summary}, but got '{type}'", p.name_start)
        assert self.transform is not None
        derived = self.transform(given)
        if derived is None:
            raise p.error(f"cannot infer the type of '{self.target.name}' from '{given}'", p.name_start)
        return derived if isinstance(derived, Type) else tuple(derived)


def _flat(slot: Slot, found: list[object]) -> list[Any]:
    value = found[slot.place]
    if not isinstance(value, list):
        return [] if value is None else [value]
    if slot.grouped and value and isinstance(value[0], (list, tuple)):
        return [item for group in value for item in group]
    return value


@final
class _OperandPlan:
    """Joins the names in one operand field with their types."""

    def __init__(self, names: Slot, types: Slot, is_written: bool) -> None:
        self.names = names
        self.types = types
        self.is_written = is_written  # if not, one type serves any number of names
        self.is_single = names.arity == SINGLE

    def add_values(self, p: OpParser, found: list[object], values: list[Value]) -> None:
        name, type = found[self.names.place], found[self.types.place]
        if self.is_single and isinstance(name, OperandName) and isinstance(type, Type):
            values.append(p.resolve(name, type))
            return
        resolved = self._resolve(p, found)
        if self.is_single and len(resolved) != 1:
            raise p.error(f"expected one operand for '{self.names.name}'", p.name_start)
        values += resolved

    def _resolve(self, p: OpParser, found: list[object]) -> list[Value]:
        names = found[self.names.place]
        operands: list[OperandName] = (
            names if isinstance(names, list) and not self.names.grouped else _flat(self.names, found)
        )
        type = found[self.types.place]
        if not self.is_written:
            if isinstance(type, Type):
                return [p.resolve(name, type) for name in operands]
            if not operands and self.names.arity == OPTIONAL:
                return []
        return p.resolve_all(operands, _flat(self.types, found), operands[0].start if operands else -1)


@final
class _Format(Syntax):
    def __init__(self, spec: OpSpec, elements: list[Element], slots: Slots) -> None:
        super().__init__(spec)
        self.slots = slots
        self.readers = readers_for(slots, elements)
        self.writers = WriterMaker(slots).sequence(elements)
        self.blank: list[object] = [None] * slots.size
        for index, initial in enumerate(spec.initial_properties):
            self.blank[index] = initial
        self.derivations: list[_Derivation] = []
        self.infers_results = False
        self._plan_types()
        self.attributes_place = slots.whole[ATTRIBUTES].place
        self.lists_operands = slots.whole[OPERAND] in slots.bound or slots.whole[OPERAND_TYPE] in slots.bound
        self.operand_plans = [
            _OperandPlan(slot, slots.operand_types[slot.index], slots.operand_types[slot.index] in slots.bound)
            for slot in slots.operands
        ]
        self.result_slots = self._holders(slots.result_types, RESULT_TYPE)
        self.region_slots = self._holders(slots.regions, REGION)
        self.custom_slots = _bound_by_hooks(slots, elements)
        self.successor_slots = self._holders(slots.successors, SUCCESSOR)
        self.has_segments = spec.operand_segments >= 0 or spec.result_segments >= 0
        self.has_segments |= any(slot.grouped for slot in slots.operands)
        self.elements = elements
        self.is_repeatable |= not self.infers_results and not _depends_on_more(elements)
        # These let a type differ from the one that a reader would give it.
        self.has_loose_rules = "SameOperandsAndResultType" in spec.trait_by_name
        self.has_loose_inference = self.infers_results and spec.hook("accepts_inferred_types") is not None
        walk = Walk(slots, elements, None)
        self.ambiguity, is_doubtful = walk.fault, walk.in_doubt
        walk.in_doubt = False
        walk.end_with_anything()
        self.heeds_next = walk.in_doubt
        self.is_doubtful = is_doubtful or self.heeds_next

    def fault_with(self, op: Operation, following: str) -> str:
        walk = Walk(self.slots, self.elements, op)
        walk.say([following])
        return walk.fault

    def loses_types(self, op: Operation) -> bool:
        if self.has_loose_inference and tuple(self.spec.hook("infer_types")(op)) != op.result_types:
            return True
        if not self.has_loose_rules or _has_one_type(op):
            return False
        for each in self.derivations:
            if each.transform is None and each.source.kind != PROPERTY:
                sources = [value._type for value in values_in(op, each.source)]
                targets = [value._type for value in values_in(op, each.target)]
                is_list = each.source.arity == VARIADIC and each.target.arity == VARIADIC
                if targets != (sources if is_list else sources[:1] * len(targets)):
                    return True
        return False

    def _holders(self, fields: list[Slot], kind: int) -> list[Slot]:
        whole = self.slots.whole[kind]
        return [whole] if whole in self.slots.bound else fields

    def _plan_types(self) -> None:
        slots = self.slots
        wanted = [slot for slot in slots.operand_types + slots.result_types if not slots.is_bound(slot)]
        known = set(slots.bound)
        self._follow_rules(wanted, known)
        for slot in wanted:
            buildable = None if slot.field is None or slot.field.constraint is None else slot.field.constraint.buildable
            if slot not in known and buildable is not None and (slot.kind == OPERAND_TYPE or slot.arity == SINGLE):
                self.blank[slot.place] = buildable
                known.add(slot)
        self._follow_rules(wanted, known)
        for slot in wanted:
            if slot in known:
                continue
            if slot.kind == OPERAND_TYPE or self.spec.hook("infer_types") is None:
                noun = "operand" if slot.kind == OPERAND_TYPE else "result"
                message = f"type of {noun} #{slot.index}, named '{slot.name}', is not buildable and a buildable type"
                raise Error(f"{message} cannot be inferred").note(
                    f"suggest adding a type constraint to the operation or adding a 'type(${slot.name})' directive"
                    " to the custom assembly format"
                )
            self.infers_results = True

    def _follow_rules(self, wanted: list[Slot], known: set[Slot]) -> None:
        rules = self.spec.type_rules()
        progress = True
        while progress:
            progress = False
            for rule in rules:
                source, target = self.slots.type_slot(rule.source), self.slots.type_slot(rule.target)
                if source is not None and target is not None and source in known:
                    if target in wanted and target not in known:
                        self.derivations.append(_Derivation(source, target, rule.transform))
                        known.add(target)
                        progress = True

    def print(self, p: OpPrinter, op: Operation) -> None:
        for writer in self.writers:
            writer.write(p, op)

    def parse(self, p: OpParser, start: int) -> Operation:
        found = self.blank.copy()
        for reader in self.readers:
            reader.read(p, found)
        for derivation in self.derivations:
            derivation.apply(p, found)
        op = new_op(self.spec, p.source, p.base + start)
        if self.slots.operands:
            give_operands(op, self._listed_operands(p, found) if self.lists_operands else self._operands(p, found))
        if self.has_segments:
            self._record_segments(found)
        if found[self.attributes_place] is not None:
            self._take_attributes(p, op, found)
        self._take_properties(op, found)
        if self.region_slots:
            self._take_regions(p, op, found)
        if self.successor_slots:
            set_successors(op, [block for slot in self.successor_slots for block in _flat(slot, found)])
        if self.infers_results:
            set_results(op, p.infer_result_types(op))
        elif self.result_slots:
            set_results(op, [type for slot in self.result_slots for type in _flat(slot, found)])
        return op

    def _operands(self, p: OpParser, found: list[object]) -> list[Value]:
        values: list[Value] = []
        for plan in self.operand_plans:
            plan.add_values(p, found, values)
        return values

    def _listed_operands(self, p: OpParser, found: list[object]) -> list[Value]:
        """For a format that says `operands` or `type(operands)`."""
        slots = self.slots
        operands = [name for slot in self._holders(slots.operands, OPERAND) for name in _flat(slot, found)]
        types: list[Type] = []
        for slot in self._holders(slots.operand_types, OPERAND_TYPE):
            listed = _flat(slot, found)
            if slot.arity != SINGLE and slot not in slots.bound and len(listed) == 1:
                listed = listed * (len(operands) - len(slots.operands) + 1)
            types += listed
        return p.resolve_all(operands, types, operands[0].start if operands else -1)

    def _record_segments(self, found: list[object]) -> None:
        spec, slots = self.spec, self.slots
        if spec.operand_segments >= 0 and slots.whole[OPERAND] not in slots.bound:
            found[spec.operand_segments] = i32_array([len(_flat(slot, found)) for slot in slots.operands])
        if spec.result_segments >= 0 and slots.whole[RESULT_TYPE] not in slots.bound:
            found[spec.result_segments] = i32_array([len(_flat(slot, found)) for slot in slots.result_types])
        for slot in slots.operands:
            if slot.grouped and slot.field is not None:
                groups: Any = found[slot.place] or []
                found[spec.property_index[slot.field.segments]] = i32_array([len(group) for group in groups])

    def _take_attributes(self, p: OpParser, op: Operation, found: list[object]) -> None:
        discardable = {}
        for name, value in cast("dict[str, Attribute]", found[self.attributes_place]).items():
            index = self.spec.property_index.get(name)
            if index is None:
                discardable[name] = value
            else:
                found[index] = value
        set_attributes(op, DictionaryAttr(discardable))

    def _take_properties(self, op: Operation, found: list[object]) -> None:
        count = len(self.slots.properties)
        for index in range(count):
            if found[index] is not self.blank[index]:
                op._properties = cast("tuple[Attribute | None, ...]", tuple(found[:count]))
                return

    def _take_regions(self, p: OpParser, op: Operation, found: list[object]) -> None:
        regions: list[Region] = []
        implicit = self.spec.trait_by_name.get("SingleBlockImplicitTerminator")
        for slot in self.region_slots:
            written = _flat(slot, found)
            for region in [] if slot in self.custom_slots else written:
                if implicit is not None:
                    p.ensure_terminator(region, implicit.parameters[0])
                elif "SingleBlock" in self.spec.trait_by_name and region.is_empty:
                    region.append(Block())
            regions += [Region()] if not written and slot.arity == SINGLE else written
        set_regions(op, regions)


def _has_one_type(op: Operation) -> bool:
    if op._result is None:
        return False
    type = op._result._type
    for use in op._uses:
        if use.value._type is not type:
            return False
    return True


def _depends_on_more(elements: list[Element]) -> bool:
    """Whether a format has a hook, or a line break, after which the indentation shows."""
    for each in elements:
        if each.kind == CUSTOM or each.text == "\n" or _depends_on_more(each.children + each.otherwise):
            return True
    return False


def _bound_by_hooks(slots: Slots, elements: list[Element]) -> list[Slot]:
    """What custom directives read. A region among them stays as it was written, with no terminator added."""
    found: list[Slot] = []
    for element in elements:
        if element.kind == CUSTOM:
            found += slots.inside(element)
        else:
            found += _bound_by_hooks(slots, element.children + element.otherwise)
    return found


def _missing_hooks(slots: Slots, elements: list[Element]) -> list[str]:
    missing = []
    for element in elements:
        if element.kind == CUSTOM:
            reader, writer = directive_of(slots.spec, element.text)
            stem = snake_case(element.text)
            if reader is None:
                missing.append(f"parse_{stem}")
            if writer is None:
                missing.append(f"print_{stem}")
        missing += _missing_hooks(slots, element.children + element.otherwise)
    return missing


def _compile(spec: OpSpec) -> Syntax:
    if spec.hook("parse") is not None:
        return _HandWritten(spec)
    if spec.syntax is None:
        return Syntax(spec, spec.hook("missing_syntax") or "has no custom assembly form")
    try:
        elements = parse_format(spec.syntax)
        slots = Slots(spec, elements)
        missing = _missing_hooks(slots, elements)
        if missing:
            hooks = ", ".join([f"'{name}'" for name in dict.fromkeys(missing)])
            return Syntax(spec, f"needs the hooks {hooks} for its custom form; until then, use the generic form")
        return _Format(spec, elements, slots)
    except Error as error:
        error.diagnostics[0].message = f"in the format of '{spec.name}': {error.message}"
        raise error.at(spec.position) from None


def syntax_of(spec: OpSpec) -> Syntax:
    syntax = spec.compiled_syntax
    if not isinstance(syntax, Syntax):
        syntax = spec.compiled_syntax = _compile(spec)
    return syntax
