"""Numbers the strings, attributes, types and resources of a file, each at its first use."""

from __future__ import annotations

from collections.abc import Sequence

from mypy_extensions import i64

from brogue.bytecode.encoder import Encoder
from brogue.ir.resources import Resource
from brogue.ir.term import Attribute, Type
from brogue.support.diagnostics import Error


class TermWriter:
    """What codecs and a dialect's hooks receive. Numbers go to `out`; terms are encoded later, so nothing recurses."""

    def __init__(self, version: int) -> None:
        self.version: i64 = version
        self.out = Encoder()
        self.strings: dict[str, int] = {}
        self.dialects: dict[str, int] = {}
        self.resources: dict[Resource, int] = {}
        self.attributes: list[Attribute] = []
        self.types: list[Type] = []
        self._attribute_indices: dict[Attribute, int] = {}
        self._type_indices: dict[Type, int] = {}

    def string(self, text: str) -> None:
        self.out.small(self.string_index(text))

    def string_index(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def dialect_index(self, name: str) -> int:
        return self.dialects.setdefault(name, len(self.dialects))

    def resource_index(self, resource: Resource) -> int:
        return self.resources.setdefault(resource, len(self.resources))

    def attribute(self, attribute: Attribute | None) -> None:
        if attribute is None:
            raise Error("a required attribute is missing")
        self.out.small(self._attribute_index(attribute))

    def optional_attribute(self, attribute: Attribute | None) -> None:
        self.out.small(0 if attribute is None else self._attribute_index(attribute) << 1 | 1)

    def attribute_list(self, attributes: Sequence[Attribute]) -> None:
        self.out.small(len(attributes))
        for attribute in attributes:
            self.attribute(attribute)

    def _attribute_index(self, attribute: Attribute) -> int:
        index = self._attribute_indices.get(attribute)
        if index is None:
            index = self._attribute_indices[attribute] = len(self.attributes)
            self.attributes.append(attribute)
        return index

    def type(self, type: Type) -> None:
        self.out.small(self.type_index(type))

    def type_list(self, types: Sequence[Type]) -> None:
        self.out.small(len(types))
        for type in types:
            self.type(type)

    def type_index(self, type: Type) -> int:
        index = self._type_indices.get(type)
        if index is None:
            index = self._type_indices[type] = len(self.types)
            self.types.append(type)
        return index

    def groups(self, dialects: list[str], numbers: list[int]) -> None:
        """Write each number under its dialect. A dialect may have many runs, so the order is kept."""
        start = 0
        while start < len(numbers):
            end = start + 1
            while end < len(numbers) and dialects[end] == dialects[start]:
                end += 1
            self.out.small(self.dialect_index(dialects[start]))
            self.out.small(end - start)
            for index in range(start, end):
                self.out.small(numbers[index])
            start = end
