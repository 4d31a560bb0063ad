"""Entries, and the lists of them that describe a layout, a device or a system."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from brogue.declare import DialectAttr, TermParser, TermPrinter, parameter
from brogue.declare.parameters import ArrayKind, IntegerKind, TermKind
from brogue.ir.attributes import StringAttr
from brogue.ir.term import Attribute, Term, Type
from brogue.support.diagnostics import Error
from brogue.support.hints import ClassVar, Self

Key = Type | str


class EntryAttr(DialectAttr, name="dlti.dl_entry"):
    """A value for a key, which is a type or a `StringAttr`."""

    key: Term = parameter(TermKind(Term))
    value: Attribute = parameter(Attribute)

    @classmethod
    def of(cls, key: Key, value: Attribute) -> Self:
        return cls(StringAttr(key) if isinstance(key, str) else key, value)

    @property
    def plain_key(self) -> Key:
        return self.key if isinstance(self.key, Type) else self.key.value  # type: ignore[attr-defined]

    def verify(self) -> None:
        if not isinstance(self.key, Type | StringAttr):
            raise Error("expected a type or a quoted string")

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        p.expect("<")
        key = p.accept_type() or p.accept_string()
        if key is None:
            raise p.error("expected a type or a quoted string")
        p.expect(",")
        value = p.parse_attribute()
        p.expect(">")
        return cls.of(key, value)

    def print(self, p: TermPrinter) -> None:
        p.write(f"<{self.key}, ")  # MLIR uses no alias in a key
        p.attribute(self.value)
        p.write(">")


class Entries(DialectAttr):
    """A list of entries, written `<key = value, ...>`."""

    describes_types: ClassVar[bool] = True
    entries: Sequence[EntryAttr] = parameter(ArrayKind(EntryAttr))

    @classmethod
    def of(cls, values: dict[Key, Attribute]) -> Self:
        return cls([EntryAttr.of(key, value) for key, value in values.items()])

    def items(self) -> Iterator[tuple[Key, Attribute]]:
        return ((entry.plain_key, entry.value) for entry in self.entries)

    def get(self, key: Key) -> Attribute | None:
        return next((value for each, value in self.items() if each == key), None)

    @classmethod
    def parse(cls, p: TermParser) -> Self:
        entries = p.accept_list(lambda: cls._parse_entry(p), "<") or []
        if not entries and not cls.describes_types:
            raise p.error("no DLTI entries provided", p.name_start)
        try:
            return cls(entries)
        except Error as error:
            raise p.error(error.message, p.name_start) from None

    @classmethod
    def _parse_entry(cls, p: TermParser) -> EntryAttr:
        start = p.start
        key = (p.accept_type() if cls.describes_types else None) or p.accept_string()
        if key is not None:
            p.expect("=")
            return EntryAttr.of(key, p.parse_attribute())
        entry = p.parse_attribute()
        if not isinstance(entry, EntryAttr):
            raise p.error("invalid kind of attribute specified", start)
        return entry

    def print(self, p: TermPrinter) -> None:
        p.write("<")
        for index, entry in enumerate(self.entries):
            p.write(f"{', ' if index else ''}{entry.key} = ")
            p.attribute(entry.value)
        p.write(">")

    def verify(self) -> None:
        seen = set()
        for entry in self.entries:
            if isinstance(entry.key, Type) and not self.describes_types:
                raise Error("type as DLTI key is not allowed")
            if entry.plain_key == "":
                raise Error("empty string as DLTI key is not allowed")
            if entry.key in seen:
                raise Error(f"repeated DLTI key: {entry.key}")
            seen.add(entry.key)


class LayoutSpecAttr(Entries, name="dlti.dl_spec"):
    """The sizes and alignments of types, and other facts of the layout of memory."""


class MapAttr(Entries, name="dlti.map"):
    """Any facts about a target."""


class DeviceSpecAttr(Entries, name="dlti.target_device_spec"):
    """The properties of one device."""

    describes_types: ClassVar[bool] = False


class SystemSpecAttr(Entries, name="dlti.target_system_spec"):
    """The devices of a system, by name."""

    describes_types: ClassVar[bool] = False

    def verify(self) -> None:
        seen = set()
        for entry in self.entries:
            if isinstance(entry.key, Type):
                raise Error("non-string key of DLTI system spec")
            if not isinstance(entry.value, DeviceSpecAttr):
                raise Error(f"value associated with key {entry.key} is not a DLTI device spec")
            if entry.key in seen:
                raise Error(f"repeated device ID in dlti.target_system_spec: {entry.key}")
            seen.add(entry.key)


class FunctionPointerAlignmentAttr(
    DialectAttr,
    name="dlti.function_pointer_alignment",
    syntax="`<` $alignment `,` `function_dependent` `=` $function_dependent `>`",
    record="DLTI_FunctionPointerAlignmentAttr",
):
    """The alignment of pointers to functions, in bits, and whether that of the function adds to it."""

    alignment: int = parameter(IntegerKind(64, signed=False))
    function_dependent: bool = parameter(bool)
