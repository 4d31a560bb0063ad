"""Reads an op by looking its line up. Most lines of a large file differ from an earlier one only in their names.

The key is the rest of the line with the name after each `%` cut out. What the op's own syntax made of such a line is
kept as a `Line`. Anything that is out of the ordinary is left to that syntax, which also gives all errors.
"""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64

from brogue.ir.core import Operation, Value, give_operands, new_op, set_attributes, set_results
from brogue.ir.term import Type
from brogue.text.lexer import BLOCK_NAME, VALUE_NAME, name_end
from brogue.text.parsing.op_parser import OpParser
from brogue.text.parsing.term_state import LONGEST_KEY

_MOST_NAMES: Final = 24


@final
class Line:
    """An op but for its operands. `order` gives the place among the line's names of each operand.

    Where a name stood twice, it is not known which place gave which operand. `twins` then gives the first place of each
    name, and the `Line` serves only lines that repeat their names likewise.
    """

    def __init__(
        self, op: Operation, order: list[int], twins: list[int] | None, name_offset: i64, default_dialect: str | None
    ) -> None:
        self.spec = op._spec
        self.properties = op._properties
        self.attributes = op._parts.attributes
        self.operand_types: tuple[object, ...] = op.operand_types
        self.result_types: list[Type] = list(op.result_types)
        self.order = order
        self.twins = twins
        self.is_in_order = order == twins or _counts_up(order)
        self.name_offset = name_offset
        self.default_dialect = default_dialect  # if the name is written without its dialect
        self.followers: list[str] = []  # the tokens before which the op's syntax is known to stop

    def fits(self, values: list[Value]) -> bool:
        if self.twins is not None:
            for at, first in enumerate(self.twins):
                if values[at] is not values[first]:
                    return False
        return True


@final
class Repeats:
    """`scan` takes a line in. Then `read` makes its op, or else `learn` is shown the op that the syntax has read."""

    def __init__(self) -> None:
        self.key = ""
        self.start: i64 = 0
        self.end: i64 = 0
        self.values: list[Value] = []

    def scan(self, p: OpParser, start: i64) -> bool:
        """Whether the text from `start` to the line's end, or to its location, might be looked up."""
        text = p.text
        end: i64 = text.find("\n", start, start + LONGEST_KEY)
        if end <= start:
            return False
        if ord(text[end - 1]) == 13:  # a carriage return
            end -= 1
        last: i64 = ord(text[end - 1])
        if last == 123:  # `{`: a region opens
            return False
        if last == 41:  # `)`
            location: i64 = text.rfind(" loc(", start, end)
            end = end if location < 0 else location
        pieces: list[str] = []
        values: list[Value] = []
        at = start
        mark: i64 = text.find("%", at, end)
        while mark >= 0:
            pieces.append(text[at : mark + 1])
            at = name_end(text, mark)
            value = p._values.get(text[mark:at])
            if value is None or len(values) == _MOST_NAMES:
                return False
            values.append(value)
            is_next = ord(text[at]) == 44 and ord(text[at + 1]) == 32 and ord(text[at + 2]) == 37  # `, %`
            mark = at + 2 if is_next else i64(text.find("%", at, end))
        pieces.append(text[at:end])
        self.key, self.start, self.end, self.values = "".join(pieces), start, end, values
        return True

    def read(self, p: OpParser, default_dialect: str) -> Operation | None:
        """The op, with the parser moved past it; None if no such line is known."""
        line = p.lines.get(self.key)
        if not isinstance(line, Line) or (line.default_dialect is not None and line.default_dialect != default_dialect):
            return None
        if (line.name_offset > 0) != p.names_results:  # the key has an `=` only where a result is named
            return None
        values = self.values
        if not line.fits(values):
            return None
        operands = values if line.is_in_order else [values[at] for at in line.order]
        for index, operand in enumerate(operands):
            if operand._type is not line.operand_types[index]:
                return None
        token = p.start
        p.rewind(self.end)
        if _follower(p) not in line.followers:
            p.rewind(token)
            return None
        op = new_op(line.spec, p.source, p.base + self.start + line.name_offset)
        op._properties = line.properties
        set_attributes(op, line.attributes)
        if operands:
            give_operands(op, operands)
        set_results(op, line.result_types)
        return op

    def learn(self, p: OpParser, op: Operation, name_start: i64, default_dialect: str | None) -> None:
        """Call it just after the op's syntax, if that depends on nothing but the text."""
        values = self.values
        if p.previous_end != self.end or op._parts.regions or op._parts.successors or len(values) != len(op._uses):
            return
        line = p.lines.get(self.key)
        if not isinstance(line, Line) or line.default_dialect != default_dialect or not line.fits(values):
            order = [_place_of(use.value, values) for use in op._uses]
            firsts = [_place_of(value, values) for value in values]
            if order != firsts and sorted(order) != sorted(firsts):
                return
            p.make_room(self.key)
            twins = None if _counts_up(firsts) else firsts
            line = p.lines[self.key] = Line(op, order, twins, name_start - self.start, default_dialect)
        if _follower(p) not in line.followers:
            line.followers.append(_follower(p))


def _place_of(value: Value, values: list[Value]) -> int:
    for at, each in enumerate(values):
        if each is value:
            return at
    return -1


def _counts_up(places: list[int]) -> bool:
    return all(place == at for at, place in enumerate(places))


def _follower(p: OpParser) -> str:
    """The next token, as far as the syntax of the op before it can care."""
    if p.kind == VALUE_NAME:
        return "%"
    return "^" if p.kind == BLOCK_NAME else p.spelling
