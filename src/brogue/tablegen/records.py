"""What an evaluation gives: records, whose fields read as plain Python values."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar

from brogue.support.diagnostics import Diagnostic, Error, Position
from brogue.tablegen.inputs import Inputs
from brogue.tablegen.types import BIT, RecordType, Type, record_type
from brogue.tablegen.values import UNSET, Bits, DagValue, Int, List, String, Value, number_of

T = TypeVar("T")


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
        return _plain(field.value)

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


def _plain(value: Value) -> object:
    if isinstance(value, String):
        return value.text
    if isinstance(value, Int):
        if value.type is BIT:
            return value.number != 0
        return value.number
    if isinstance(value, List):
        return [_plain(item) for item in value.items]
    if isinstance(value, DagValue):
        arguments = [(_plain(value.arguments[index]), value.names[index]) for index in range(len(value.names))]
        return Dag(_plain(value.operator), value.name, arguments)
    if isinstance(value, Bits):
        return number_of(value)
    return None if value is UNSET else value


class Records:
    """All the records of an evaluation, in the order of their definition.

    `files` maps each path that was read to its content, and `absent_files` lists the paths where an
    include was looked for in vain: the result holds for as long as both stay true. `dumps` holds
    the notes that `dump` statements wrote.
    """

    def __init__(self, records: dict[str, Record], classes: list[str], inputs: Inputs, dumps: list[Diagnostic]) -> None:
        self.class_names = classes
        self.files = inputs.contents
        self.absent_files = list(inputs.absent)
        self.dumps = dumps
        self.inputs = inputs
        self._records = records

    def get(self, name: str) -> Record | None:
        return self._records.get(name)

    def derived_from(self, class_name: str) -> list[Record]:
        return [record for record in self._records.values() if record.is_a(class_name)]

    def __getitem__(self, name: str) -> Record:
        return self._records[name]

    def __contains__(self, name: str) -> bool:
        return name in self._records

    def __iter__(self) -> Iterator[Record]:
        return iter(self._records.values())

    def __len__(self) -> int:
        return len(self._records)
