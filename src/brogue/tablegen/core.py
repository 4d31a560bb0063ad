"""Values, the resolvers that replace their variables, records, and the state of an evaluation.

These share a file because each needs the next: a value is resolved by a resolver, which works in a state, which holds
the records, which are values. Values are immutable and shared. Each knows what it still waits for (`needs`), so a
resolver passes over everything that it cannot change without looking inside.
"""

from __future__ import annotations

from typing import Final, TypeVar

from brogue.support.diagnostics import Diagnostic, Error, Position
from brogue.support.limits import is_too_deep, nesting_message
from brogue.tablegen.inputs import Inputs
from brogue.tablegen.types import RecordType, Type, record_type

# What a value can wait for.
ARGUMENT: Final = 1  # of a class
FIELD: Final = 2
ITEM: Final = 4  # bound by !foreach, !filter or !foldl
EXPANSION: Final = 8  # an argument of a multiclass, or the variable of a foreach statement
VARIABLES: Final = ARGUMENT | FIELD | ITEM | EXPANSION
UNFOLDED: Final = 16

MAX_SIZE: Final = 1 << 24
"""The most characters and elements in one value, counting a shared part each time that it occurs."""

MAX_STEPS: Final = 1_000_000
"""The most work that one statement may cause. A step is about one operator folded."""

_ELEMENT_SIZE: Final = 8
_LONGEST_CHAIN: Final = 8

T = TypeVar("T")


def check_size(size: int) -> None:
    if size > MAX_SIZE:
        raise Error(f"a value is larger than the limit of {MAX_SIZE} bytes, at {_ELEMENT_SIZE} for each element")


def check_length(elements: int) -> None:
    check_size(elements * _ELEMENT_SIZE)


class Value:
    def __init__(self, type: Type) -> None:
        self.type = type
        self.needs = 0
        self.size = _ELEMENT_SIZE
        self.height = 0
        # The latest resolution, which keeps a shared part from being resolved once per use.
        self.resolved_by = 0
        self.resolved_to: Value | None = None

    def contain(self, part: Value) -> None:
        """Account for `part` while constructing this value."""
        self.needs |= part.needs
        self.size += part.size
        if part.height >= self.height:
            self.height = part.height + 1
            if is_too_deep(self.height):
                raise Error(nesting_message())
        if self.size > MAX_SIZE:
            check_size(self.size)

    def substitute(self, resolver: Resolver) -> Value:
        return self

    def key(self) -> object:
        """Equal for values that are spelled alike."""
        return (self.type, self.show())

    def show(self) -> str:
        """The value in TableGen's syntax."""
        raise NotImplementedError

    def plain(self) -> object:
        """What `Record.value` gives for this, once it is resolved."""
        return self


# Counted over all evaluations, since they share some values, and a value remembers its last resolver.
_resolvers_made: Final = [0]


class Resolver:
    """Gives values to the variables of some kinds, and folds what that makes foldable."""

    def __init__(self, state: State, provides: int) -> None:
        self.state = state
        self.provides = provides
        self.final = False
        self.record: Record | None = None  # the one being finished
        _resolvers_made[0] += 1
        self.serial: int = _resolvers_made[0]

    def lookup(self, variable: Variable) -> Value:
        return variable

    def resolve(self, value: Value) -> Value:
        if not value.needs & self.provides:
            return value
        if value.resolved_by == self.serial:
            return value.resolved_to or value
        state = self.state
        state.enter()
        result = value.substitute(self)
        state.depth -= 1
        value.resolved_by = self.serial
        value.resolved_to = None if result is value else result
        return result

    def resolve_all(self, values: list[Value]) -> list[Value]:
        """`values` itself if none of them changes."""
        result = values
        for index in range(len(values)):
            value = values[index]
            resolved = self.resolve(value)
            if resolved is not value:
                if result is values:
                    result = values.copy()
                result[index] = resolved
        return result


class Variable(Value):
    """A field, found by name; or a parameter, found by its `owner` and its `index` there."""

    def __init__(self, name: str, type: Type, kind: int, owner: object = None, index: int = 0) -> None:
        super().__init__(type)
        self.name = name
        self.needs = kind
        self.owner = owner
        self.index = index

    def substitute(self, resolver: Resolver) -> Value:
        return resolver.lookup(self)

    def show(self) -> str:
        return self.name


class Binding(Resolver):
    """Gives `values` to the variables of `owner`."""

    def __init__(self, state: State, provides: int, owner: object, values: list[Value]) -> None:
        super().__init__(state, provides)
        self.owner = owner
        self.values = values
        self.defaults: list[bool] | None = None

    def lookup(self, variable: Variable) -> Value:
        if variable.owner is not self.owner:
            return variable
        index = variable.index
        defaults = self.defaults
        if defaults is not None and defaults[index]:  # it may mention the other parameters
            defaults[index] = False
            self.values[index] = self.resolve(self.values[index])
        return self.values[index]


class Field:
    """Immutable, so that a class shares its finished fields with all that derive from it."""

    def __init__(self, name: str, type: Type, value: Value, location: int, may_stay_open: bool) -> None:
        self.name = name
        self.type = type
        self.value = value
        self.location = location
        self.may_stay_open = may_stay_open  # declared with the `field` keyword

    def holding(self, value: Value, location: int) -> Field:
        return Field(self.name, self.type, value, location, self.may_stay_open)


class Dag:
    """`(operator:$name value:$name, ...)`. `arguments` pairs each plain value with its name, or None."""

    def __init__(self, operator: object, name: str | None, arguments: list[tuple[object, str | None]]) -> None:
        self.operator = operator
        self.name = name
        self.arguments = arguments

    def __repr__(self) -> str:
        return f"Dag({self.operator!r}, {self.name!r}, {self.arguments!r})"


class Record(Value):
    """A `def`, or an anonymous instance of a class.

    The getters give None, or an empty list, for a field that is `?` or that the record lacks.
    They raise a located error for a field of another type.
    """

    def __init__(
        self,
        name: str,
        anonymous: bool,
        parents: list[RecordType],
        fields: dict[str, Field],
        locations: list[int],
        inputs: Inputs,
    ) -> None:
        lineage = record_type(parents)
        super().__init__(lineage)
        self.name = name
        self.anonymous = anonymous
        self.parents = parents
        self.fields = fields
        self.locations = locations  # of the def, then of each defm that expanded it
        self._ancestors = lineage.ancestors
        self._inputs = inputs

    def key(self) -> object:
        return self

    def show(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<record {self.name}>"

    @property
    def position(self) -> Position:
        return self._inputs.position(self.locations[0])

    def position_of(self, name: str) -> Position:
        """Where the field was last given a value: its `let`, or else its declaration."""
        return self._inputs.position(self._location_of(name))

    def error(self, message: str, field: str = "") -> Error:
        """An error at this record, or at one of its fields, with the chain of includes."""
        return self._inputs.error(self._location_of(field), message)

    def is_a(self, class_name: str) -> bool:
        return class_name in self._ancestors

    @property
    def superclasses(self) -> list[str]:
        """Every class that this derives from, bases first; one that is reached in two ways comes twice."""
        return [name for parent in self.parents for name in parent.lineage]

    @property
    def field_names(self) -> list[str]:
        return list(self.fields)

    def has(self, name: str) -> bool:
        return name in self.fields

    def value(self, name: str) -> object:
        """A str, int (also for `bits`), bool (for `bit`), list, Record, Dag, or None."""
        field = self.fields.get(name)
        if field is None:
            return None
        if field.value.needs:
            raise self.error(f"field '{name}' of '{self.name}' is not fully resolved: {field.value.show()}", name)
        return field.value.plain()

    def string(self, name: str) -> str | None:
        return self._one(name, str, "a string")

    def integer(self, name: str) -> int | None:
        number = self._one(name, int, "an integer")
        return None if number is None else number + 0  # a bit reads as 0 or 1

    def boolean(self, name: str) -> bool | None:
        number = self._one(name, int, "a bit")
        return None if number is None else number != 0

    def record(self, name: str) -> Record | None:
        return self._one(name, Record, "a record")

    def dag(self, name: str) -> Dag | None:
        return self._one(name, Dag, "a dag")

    def strings(self, name: str) -> list[str]:
        return self._many(name, str, "a list of strings")

    def integers(self, name: str) -> list[int]:
        return self._many(name, int, "a list of integers")

    def records(self, name: str) -> list[Record]:
        return self._many(name, Record, "a list of records")

    def dags(self, name: str) -> list[Dag]:
        return self._many(name, Dag, "a list of dags")

    def _one(self, name: str, kind: type[T], description: str) -> T | None:
        value = self.value(name)
        if value is None or isinstance(value, kind):
            return value
        raise self._mismatch(name, description)

    def _many(self, name: str, kind: type[T], description: str) -> list[T]:
        value = self.value(name)
        if value is None:
            return []
        if isinstance(value, list) and all(isinstance(item, kind) for item in value):
            return value
        raise self._mismatch(name, description)

    def _mismatch(self, name: str, description: str) -> Error:
        shown = self.fields[name].value.show()
        return self.error(f"field '{name}' of '{self.name}' must be {description}, but is {shown}", name)

    def _location_of(self, name: str) -> int:
        field = self.fields.get(name)
        return self.locations[0] if field is None else field.location


class State:
    """What one evaluation has defined so far, and how much of its allowance it has used."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.records: dict[str, Record] = {}
        self.variables: dict[str, Value] = {}  # top-level defvars and defsets
        self.dumps: list[Diagnostic] = []
        self.location = 0  # the place to blame for an error that names none
        self.instantiating: list[tuple[str, int]] = []  # the name of each class, and where it is named
        self.expanded_at: list[int] = []  # the def being finished, then the defms that it came through
        self.depth = 0
        self.steps = 0
        self._anonymous = 0

    def anonymous_name(self) -> str:
        self._anonymous += 1
        return f"anonymous_{self._anonymous - 1}"

    def find_global(self, name: str) -> Value | None:
        record = self.records.get(name)
        return self.variables.get(name) if record is None else record

    def enter(self) -> None:
        """Go one level deeper; the caller lowers `depth` again."""
        self.depth += 1
        if is_too_deep(self.depth):
            raise Error(nesting_message())
        self.spend(1)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise Error(f"one statement takes more than the limit of {MAX_STEPS} evaluation steps")

    def locate(self, error: Error) -> Error:
        """Give `error` a place if it has none, and name the instantiations under way."""
        if error.diagnostics[0].position is None:
            self.inputs.place(error, self.location)
        shown: list[int] = []
        for name, location in self.instantiating[::-1]:
            if location not in shown and len(shown) < _LONGEST_CHAIN:
                shown.append(location)
                error.note(f"while instantiating '{name}' here", self.inputs.position(location))
        for location in self.expanded_at[1 : _LONGEST_CHAIN + 1]:
            error.note("instantiated from multiclass", self.inputs.position(location))
        return error
