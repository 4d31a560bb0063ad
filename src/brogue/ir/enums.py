"""Enumerations. In Python a case is its keyword, and a value of a bit enum is a frozenset of keywords."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from brogue.support.diagnostics import Error
from brogue.support.hints import Any


class Enum:
    """A set of named integers; `cases` maps keywords to values, or lists keywords numbered from 0.

    `name` stands in messages. A `BitEnum` combines its cases.
    """

    is_bits = False

    def __init__(self, name: str, cases: Mapping[str, int] | Iterable[str], summary: str = "") -> None:
        self.name = name
        self.summary = summary
        self.cases = dict(cases) if isinstance(cases, Mapping) else {case: at for at, case in enumerate(cases)}
        self.keywords = {value: keyword for keyword, value in reversed(self.cases.items())}

    def is_valid(self, number: int) -> bool:
        return number in self.keywords

    def from_text(self, text: str) -> int | None:
        return self.cases.get(text)

    def to_text(self, number: int) -> str:
        return self.keywords.get(number, "")

    def to_python(self, number: int) -> Any:
        return self.keywords.get(number, number)

    def from_python(self, value: Any) -> int:
        number = value if isinstance(value, int) else self.from_text(value)
        if number is None:
            raise Error(f"'{value}' is not a case of {self.name}; the cases are: {', '.join(self.cases)}")
        return number


class BitEnum(Enum):
    """Cases that combine. One of value 0 names the empty set; one of several bits names a group.

    With `primary_groups`, a group is printed in place of its members, not beside them.
    """

    is_bits = True

    def __init__(
        self,
        name: str,
        cases: Mapping[str, int],
        summary: str = "",
        *,
        separator: str = "|",
        primary_groups: bool = False,
    ) -> None:
        super().__init__(name, cases, summary)
        self.separator = separator
        self.primary_groups = primary_groups
        self.mask = 0
        for bits in self.cases.values():
            self.mask |= bits

    def is_valid(self, number: int) -> bool:
        return number & ~self.mask == 0

    def from_text(self, text: str) -> int | None:
        number = 0
        for keyword in text.split(self.separator.strip()):
            bits = self.cases.get(keyword.strip())
            if bits is None:
                return None
            number |= bits
        return number

    def to_text(self, number: int) -> str:
        if number == 0:
            return self.keywords.get(0, "")
        names = []
        if self.primary_groups:
            for keyword, bits in reversed(self.cases.items()):
                if bits & (bits - 1) and number & bits == bits:
                    names.append(keyword)
                    number &= ~bits
        names += [keyword for keyword, bits in self.cases.items() if bits and number & bits == bits]
        return self.separator.join(names)

    def to_python(self, number: int) -> Any:
        return frozenset(keyword for keyword, bits in self.cases.items() if bits.bit_count() == 1 and number & bits)

    def from_python(self, value: Any) -> int:
        if isinstance(value, int | str):
            return super().from_python(value)
        number = 0
        for keyword in value:
            number |= super().from_python(keyword)
        return number
