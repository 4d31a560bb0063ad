"""Classes, and the steps that lead from one to a record: inherit, let, finish."""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Diagnostic, Error
from brogue.support.spelling import suggestion
from brogue.tablegen.conversions import BitOf, bit_of, coerce, stored
from brogue.tablegen.core import (
    ARGUMENT,
    FIELD,
    UNFOLDED,
    VARIABLES,
    Binding,
    Field,
    Record,
    Resolver,
    State,
    Value,
    Variable,
)
from brogue.tablegen.types import STRING, UNTYPED, RecordType, Type, bits_type, class_type
from brogue.tablegen.values import UNSET, Bits, String, keys_of, number_of

OWN_NAME: Final = Variable("NAME", STRING, FIELD)
"""The name of an anonymous def, which is settled only when the def is finished."""

_STEPS_PER_RECORD: Final = 10


class Check:
    """An `assert`, or a `dump` if it has no condition."""

    def __init__(self, condition: Value | None, message: Value, location: int) -> None:
        self.condition = condition
        self.message = message
        self.location = location

    def resolved(self, resolver: Resolver) -> Check:
        condition = None if self.condition is None else resolver.resolve(self.condition)
        return Check(condition, resolver.resolve(self.message), self.location)

    def run(self, resolver: Resolver) -> None:
        state = resolver.state
        check = self.resolved(resolver)
        message = check.message
        text = message.text if isinstance(message, String) else message.show()
        if check.condition is None:
            state.dumps.append(Diagnostic("note", text, state.inputs.position(self.location)))
            return
        truth = number_of(check.condition)
        if truth is None:
            raise state.inputs.error(self.location, "assert condition must of type bit, bits, or int.")
        if not truth:
            error = state.inputs.error(self.location, f"assertion failed: {text}")
            if resolver.record is not None:
                error.note("assertion failed in this record", resolver.record.position)
            raise error


class Parameters:
    """The template arguments of a class or multiclass. Slot 0 is the implicit NAME."""

    def __init__(self, prefix: str, kind: int) -> None:
        self.kind = kind
        self.variables: list[Variable] = []
        self.defaults: list[Value | None] = []
        self.by_name: dict[str, Variable] = {}
        self._prefix = prefix
        self.declare("NAME", STRING)

    def declare(self, name: str, type: Type) -> Variable:
        variable = self.by_name[name] = Variable(self._prefix + name, type, self.kind, self, len(self.variables))
        self.variables.append(variable)
        self.defaults.append(None)
        return variable

    def bind(self, name: Value, arguments: Arguments, state: State) -> Binding:
        count = len(self.variables)
        values = [name] * count
        binding = Binding(state, self.kind, self, values)
        slots = arguments.slots
        if len(slots) < count - 1:
            pending = [False] * count
            for index in range(1, count):
                values[index] = self.defaults[index] or UNSET
                pending[index] = index not in slots
            binding.defaults = pending
        for index in range(len(slots)):
            values[slots[index]] = arguments.values[index]
        return binding


class Arguments:
    """Template arguments as written: `values[i]` is for the parameter in `slots[i]`."""

    def __init__(self, values: list[Value], slots: list[int], first_named: int) -> None:
        self.values = values
        self.slots = slots
        self.first_named = first_named


class Prototype:
    """A def or a class whose fields may still mention variables."""

    def __init__(self, name: Value, location: int, anonymous: bool = False) -> None:
        self.name_value = name
        self.anonymous = anonymous
        self.locations = [location]
        self.parents: list[RecordType] = []
        self.fields: dict[str, Field] = {}
        self.checks: list[Check] = []

    def implicit_name(self) -> Value:
        return OWN_NAME if self.anonymous else self.name_value

    def add_parent(self, parent: RecordType) -> None:
        self.parents.append(parent)

    def declare(self, field: Field) -> None:
        """A field that exists already keeps its type and its place, and takes the new value."""
        old = self.fields.get(field.name)
        if old is not None:
            value = stored(field.value, old.type)
            if value is None:
                raise Error(
                    f"New definition of '{field.name}' of type '{field.type.name}' is incompatible with "
                    f"previous definition of type '{old.type.name}'"
                )
            field = old.holding(value, field.location)
        self.fields[field.name] = field

    def let(self, name: str, bit_indices: list[int] | None, value: Value, location: int) -> None:
        field = self.fields.get(name)
        if field is None:
            raise Error(f"Value '{name}' unknown!{suggestion(name, self.fields)}".replace("!;", ";"))
        if bit_indices is not None:
            value = _with_bits(field, bit_indices, value)
        elif isinstance(value, Variable) and value.needs == FIELD and value.name == name:
            raise Error("Recursion / self-assignment forbidden")
        converted = stored(value, field.type)
        if converted is None:
            raise Error(f"Field '{name}' of type '{field.type.name}' is incompatible with value {described(value)}")
        self.fields[name] = field.holding(converted, location)

    def inherit(self, parent: Class, arguments: Arguments, state: State) -> None:
        for known in self.parents:
            if parent.name in known.ancestors:
                raise Error(f"Already subclass of '{parent.name}'!")
        if parent is self:
            raise Error(f"class '{parent.name}' cannot derive from itself")
        binding = parent.parameters.bind(self.implicit_name(), arguments, state)
        fields = parent.fields_under(binding)
        if self.fields:
            for field in fields.values():
                self.declare(field)
        else:
            self.fields = fields
        for check in parent.checks:
            self.checks.append(check.resolved(binding))
        self.add_parent(parent.type)

    def resolved(self, resolver: Resolver) -> Prototype:
        copy = Prototype(resolver.resolve(self.name_value), 0, self.anonymous)
        copy.locations = self.locations.copy()
        copy.parents = self.parents.copy()
        copy.fields = self.fields.copy()
        _resolve_fields(copy.fields, list(self.fields.values()), resolver)
        copy.checks = [check.resolved(resolver) for check in self.checks]
        return copy

    def finish(self, state: State) -> Record:
        """Define the record."""
        state.location = self.locations[0]
        name = self.name_value
        if name.needs:
            name = FieldResolver(state, None).resolve(name)
        if not isinstance(name, String):
            raise Error(f"record name '{name.show()}' could not be fully resolved")
        text = name.text
        while text in state.records and self.anonymous:
            text = state.anonymous_name()
        previous = state.records.get(text)
        if previous is not None and not state.inputs.replaces(state.location, previous.locations[0]):
            error = state.inputs.error(state.location, f"def already exists: {text}")
            raise error.note("location of previous definition", previous.position)
        record = Record(text, self.anonymous, self.parents, self.fields, self.locations, state.inputs)
        _complete(record, list(self.fields.values()), self.checks, state)
        for field in record.fields.values():
            if field.value.needs and not field.may_stay_open and not _is_encoding(field.value, record):
                shown = field.value.show()
                raise Error(f"Initializer of '{field.name}' in '{text}' could not be fully resolved: {shown}")
        return record


class Class(Prototype):
    def __init__(self, name: str, location: int) -> None:
        super().__init__(String(name), location)
        self.name = name
        self.type = class_type(name)
        self.parameters = Parameters(name + ":", ARGUMENT)
        self.is_defined = False  # `class A;` only declares it
        self.instances: dict[object, Record] = {}
        self._open_fields: list[Field] | None = None

    def implicit_name(self) -> Value:
        return self.parameters.variables[0]

    def add_parent(self, parent: RecordType) -> None:
        self.parents.append(parent)
        self.type.derive_from(parent)

    def open_fields(self) -> list[Field]:
        """The fields that are not the same in every instance."""
        found = self._open_fields
        if found is None:
            found = [field for field in self.fields.values() if field.value.needs]
            if self.is_defined:
                self._open_fields = found
        return found

    def fields_under(self, binding: Binding) -> dict[str, Field]:
        fields = self.fields.copy()
        _resolve_fields(fields, self.open_fields(), binding)
        return fields


class Instance(Value):
    """`Class<arguments>` as a value."""

    def __init__(self, of: Class, arguments: Arguments, location: int) -> None:
        super().__init__(of.type)
        self.of = of
        self.arguments = arguments
        self.location = location
        self.needs = UNFOLDED
        for value in arguments.values:
            self.contain(value)

    def substitute(self, resolver: Resolver) -> Value:
        old = self.arguments
        values = resolver.resolve_all(old.values)
        if values is old.values:
            return self
        return Instance(self.of, Arguments(values, old.slots, old.first_named), self.location).fold(resolver.state)

    def fold(self, state: State) -> Value:
        """The record, once no argument mentions a variable. The same arguments give the same record."""
        if self.needs & VARIABLES:
            return self
        of = self.of
        arguments = self.arguments
        state.spend(self.size >> 6)
        key = keys_of(arguments.values)
        if arguments.first_named < len(arguments.slots):
            key = (key, tuple(arguments.slots), arguments.first_named, Arguments)
        record = of.instances.get(key)
        if record is None:
            state.enter()
            state.instantiating.append((of.name, self.location))
            record = of.instances[key] = self._create(state)
            state.instantiating.pop()
            state.depth -= 1
        return record

    def _create(self, state: State) -> Record:
        of = self.of
        name = state.anonymous_name()
        binding = of.parameters.bind(of.implicit_name(), self.arguments, state)
        fields = of.fields_under(binding)
        checks = [check.resolved(binding) for check in of.checks]
        record = Record(name, True, of.type.classes, fields, [self.location], state.inputs)
        _complete(record, [fields[field.name] for field in of.open_fields()], checks, state)
        return record

    def show(self) -> str:
        arguments = self.arguments
        shown: list[str] = []
        for index, value in enumerate(arguments.values):
            name = self.of.parameters.variables[arguments.slots[index]].name
            shown.append((f"{index}: " if index < arguments.first_named else f'"{name}": ') + value.show())
        return f"{self.of.name}<{', '.join(shown)}>"


class FieldResolver(Resolver):
    """The last resolver that a value meets: fields take their values, and nothing waits any longer."""

    def __init__(self, state: State, record: Record | None) -> None:
        super().__init__(state, FIELD | UNFOLDED)
        self.final = True
        self.record = record
        self._active: list[str] = []

    def lookup(self, variable: Variable) -> Value:
        record = self.record
        if record is None:
            return variable
        if variable is OWN_NAME:
            return String(record.name)
        field = record.fields.get(variable.name)
        if field is None or field.value is UNSET or variable.name in self._active:
            return variable
        self._active.append(variable.name)
        value = self.resolve(field.value)
        self._active.pop()
        return value


def described(value: Value) -> str:
    return f"'{value.show()}'" if value.type is UNTYPED else f"'{value.show()}' of type '{value.type.name}'"


def _complete(record: Record, candidates: list[Field], checks: list[Check], state: State) -> None:
    resolver = FieldResolver(state, record)
    _resolve_fields(record.fields, candidates, resolver)
    state.records[record.name] = record
    for check in checks:
        check.run(resolver)


def _resolve_fields(fields: dict[str, Field], candidates: list[Field], resolver: Resolver) -> None:
    resolver.state.spend(_STEPS_PER_RECORD + (len(fields) >> 4))
    for field in candidates:
        if field.value.needs & resolver.provides:
            value = resolver.resolve(field.value)
            if value is not field.value:
                converted = stored(value, field.type)
                if converted is None:
                    raise Error(
                        f"Invalid value {described(value)} found when setting field '{field.name}' "
                        f"of type '{field.type.name}' after resolving references"
                    )
                fields[field.name] = field.holding(converted, field.location)


def _with_bits(field: Field, indices: list[int], value: Value) -> Value:
    old = field.value
    if not isinstance(old, Bits):
        raise Error(f"Value '{field.name}' is not a bits type")
    new = coerce(value, bits_type(len(indices)))
    if new is None:
        raise Error("Initializer is not compatible with bit range")
    bits = old.bits.copy()
    seen: set[int] = set()
    for position, index in enumerate(indices):
        if index >= len(bits):
            raise Error(f"Invalid bit range for value '{field.name}'")
        if index in seen:
            raise Error(f"Cannot set bit #{index} of value '{field.name}' more than once")
        seen.add(index)
        bits[index] = bit_of(new, position)
    return Bits(bits)


def _is_encoding(value: Value, record: Record) -> bool:
    """Whether all that is unknown in `value` is bits of the record's own fields."""
    if not isinstance(value, Bits):
        return False
    for bit in value.bits:
        source = bit.operand if isinstance(bit, BitOf) else bit
        if bit.needs and not (isinstance(source, Variable) and source.name in record.fields):
            return False
    return True
