"""Tables that say how a dialect's own encodings in bytecode lay out the fields of its types and attributes."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from brogue.bytecode.term_reader import TermReader
from brogue.bytecode.term_writer import TermWriter
from brogue.ir.floats import DOUBLE
from brogue.support.diagnostics import Error
from brogue.support.hints import Any


class Layouts:
    """By each code, what makes the term and its fields in their order, as in `"shape:*int element:type"`.

    A field is passed by its name if it has one. Its encoding is `count`, `int`, `double`, `bool`, `string`, `type`,
    `attribute`, `optional` (an attribute or none), or the name of one of `readers`. A `*` before it makes a list, and
    a `?` a flag that says whether the field follows.
    """

    def __init__(
        self,
        noun: str,
        table: Mapping[int, tuple[Callable[..., Any], str]],
        **readers: Callable[[TermReader], object],
    ) -> None:
        self.noun = noun
        self.table = table
        self.readers = readers

    def _fields(self, code: int) -> list[tuple[str, str]]:
        return [field.rpartition(":")[::2] for field in self.table[code][1].split()]

    def read(self, r: TermReader) -> Any:
        code = r.varint()
        if code not in self.table:
            raise Error(f"unknown {self.noun} code: {code}")
        values = [(name, self._read(r, encoding)) for name, encoding in self._fields(code)]
        named = {name: value for name, value in values if name}
        return self.table[code][0](*[value for name, value in values if not name], **named)

    def _read(self, r: TermReader, encoding: str) -> object:
        if encoding[0] == "*":
            return [self._read(r, encoding[1:]) for _ in range(r.count())]
        if encoding[0] == "?":
            return self._read(r, encoding[1:]) if r.boolean() else None
        return (self.readers.get(encoding) or _READERS[encoding])(r)

    def write(self, w: TermWriter, code: int, term: object) -> None:
        """For a layout whose fields are all named, and are numbers, types, attributes or lists of those."""
        w.out.varint(code)
        for name, encoding in self._fields(code):
            _write(w, encoding, getattr(term, name))


_READERS: dict[str, Callable[[TermReader], object]] = {
    "count": lambda r: r.varint(),
    "int": lambda r: r.signed(),
    "double": lambda r: DOUBLE.to_float(r.bits(64)),
    "bool": lambda r: r.boolean(),
    "string": lambda r: r.string(),
    "type": lambda r: r.type(),
    "attribute": lambda r: r.attribute(),
    "optional": lambda r: r.optional_attribute(),
}


def _write(w: TermWriter, encoding: str, value: Any) -> None:
    match encoding:
        case "count":
            w.out.varint(int(value))
        case "int":
            w.out.signed(value)
        case "double":
            w.out.bits(DOUBLE.from_float(value), 64)
        case "type":
            w.type(value)
        case "attribute":
            w.attribute(value)
        case _:
            w.out.varint(len(value))
            for each in value:
                _write(w, encoding.removeprefix("*"), each)
