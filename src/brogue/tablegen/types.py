"""TableGen's types. Equal types are one object."""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.limits import MAX_NESTING, is_too_deep, nesting_message

MAX_BITS: Final = 65536


class Type:
    def __init__(self, name: str) -> None:
        self.name = name
        self._list: ListType | None = None

    def list_of(self) -> ListType:
        if self._list is None:
            self._list = ListType(self)
        return self._list

    def is_a(self, other: Type) -> bool:
        """Whether a value of this type is, as it stands, a value of `other`."""
        return self is other

    def converts_to(self, other: Type) -> bool:
        if self is other:
            return True
        if self is INT:
            return other is BIT or isinstance(other, BitsType)
        return self is BIT and (other is INT or (isinstance(other, BitsType) and other.width == 1))


class BitsType(Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"bits<{width}>")
        self.width = width

    def converts_to(self, other: Type) -> bool:
        return self is other or other is INT or (other is BIT and self.width == 1)


class ListType(Type):
    def __init__(self, element: Type) -> None:
        super().__init__(f"list<{element.name}>")
        self.element = element
        self.depth: int = element.depth + 1 if isinstance(element, ListType) else 1
        if is_too_deep(self.depth):
            raise Error(nesting_message())

    def is_a(self, other: Type) -> bool:
        return self is other or (isinstance(other, ListType) and self.element.is_a(other.element))

    def converts_to(self, other: Type) -> bool:
        return self is other or (isinstance(other, ListType) and self.element.converts_to(other.element))


class RecordType(Type):
    """Records that derive from all of `classes`. A class is the type that lists only itself."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.classes: list[RecordType] = []
        self.parents: list[RecordType] = []
        self.ancestors: dict[str, RecordType] = {}  # `classes` and all above them, bases first
        self.lineage: list[str] = []  # of a class: as `ancestors`, but a shared base once for each way to it
        self.joins: dict[str, RecordType] = {}

    def is_a(self, other: Type) -> bool:
        if self is other:
            return True
        if not isinstance(other, RecordType):
            return False
        for wanted in other.classes:
            if wanted.name not in self.ancestors:
                return False
        return True

    def converts_to(self, other: Type) -> bool:
        return self.is_a(other)

    def derive_from(self, parent: RecordType) -> None:
        """Give this class one more parent."""
        self.parents.append(parent)
        del self.ancestors[self.name]
        self.ancestors.update(parent.ancestors)
        self.ancestors[self.name] = self
        self.lineage = [*self.lineage[:-1], *parent.lineage, self.name]
        if len(self.lineage) > MAX_NESTING:
            raise Error(f"class '{self.name}' has more superclasses than the limit of {MAX_NESTING}")


BIT: Final = Type("bit")
INT: Final = Type("int")
STRING: Final = Type("string")
DAG: Final = Type("dag")
UNTYPED: Final = Type("?")
ANY_RECORD: Final = RecordType("{}")
_BITS: Final[dict[int, BitsType]] = {}


def bits_type(width: int) -> BitsType:
    found = _BITS.get(width)
    if found is None:
        if not 0 <= width <= MAX_BITS:
            raise Error(f"bits<{width}> is outside the limit of 0 to {MAX_BITS} bits")
        found = _BITS[width] = BitsType(width)
    return found


def class_type(name: str) -> RecordType:
    made = RecordType(name)
    made.classes.append(made)
    made.ancestors[name] = made
    made.lineage.append(name)
    return made


def record_type(classes: list[RecordType]) -> RecordType:
    if len(classes) < 2:
        return classes[0] if classes else ANY_RECORD
    by_name = {entry.name: entry for entry in classes}
    names = sorted(by_name)
    name = "{" + ", ".join(names) + "}"
    joins = by_name[names[0]].joins
    joined = joins.get(name)
    if joined is None:
        joined = joins[name] = RecordType(name)
        for member in names:
            joined.classes.append(by_name[member])
            joined.ancestors.update(by_name[member].ancestors)
    return joined


def common_type(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds values of both."""
    if first is second or second is UNTYPED:
        return first
    if first is UNTYPED:
        return second
    if isinstance(first, RecordType) and isinstance(second, RecordType):
        return _common_record_type(first, second)
    if first.converts_to(second):
        return second
    if second.converts_to(first):
        return first
    if isinstance(first, ListType) and isinstance(second, ListType):
        element = common_type(first.element, second.element)
        return None if element is None else element.list_of()
    return None


def _common_record_type(first: RecordType, second: RecordType) -> RecordType:
    shared: list[RecordType] = []
    seen: set[str] = set()
    pending = list(first.classes)
    while pending:
        candidate = pending.pop()
        if candidate.name not in seen:
            seen.add(candidate.name)
            if candidate.name in second.ancestors:
                shared.append(candidate)
            else:
                pending.extend(candidate.parents)
    return record_type(shared)
