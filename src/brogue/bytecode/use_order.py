"""The order of a value's uses. Reading leaves the last use in the file first; any other order is stored."""

from __future__ import annotations

from typing import final

from brogue.bytecode.decoder import Decoder
from brogue.bytecode.encoder import Encoder
from brogue.ir.core import Operation, Use, Value
from brogue.support.diagnostics import Error


@final
class UseOrder:
    """The place of each use, last in the file first; or, `in_pairs`, the place and number of each that moves."""

    def __init__(self, value: Value, numbers: list[int], in_pairs: bool) -> None:
        self.value = value
        self.numbers = numbers
        self.in_pairs = in_pairs

    def apply(self) -> None:
        uses = self.value.uses
        if len(uses) < 2:
            return
        places = self._places(len(uses))
        if sorted(places) != list(range(len(uses))):
            raise Error("parsed use-list orders were invalid and could not be applied")
        ordered = uses.copy()
        for index, use in enumerate(uses):
            ordered[places[index]] = use
        previous: Use | None = None
        for use in ordered:
            use._previous, use._next = previous, None
            if previous is not None:
                previous._next = use
            previous = use
        self.value._first_use = ordered[0]

    def _places(self, count: int) -> list[int]:
        numbers = self.numbers
        if not self.in_pairs:
            return numbers
        if len(numbers) & 1 or max(numbers, default=0) >= count:
            return []
        places = list(range(count))
        for index in range(0, len(numbers), 2):
            places[numbers[index + 1]] = numbers[index]
        return places


def read_use_orders(r: Decoder, values: list[Value], orders: list[UseOrder]) -> None:
    """The orders for some of an op's results, or of a block's arguments."""
    if not values:
        raise Error("a use-list order is given where there is no value")
    many = len(values) > 1
    for _ in range(r.count() if many else 1):
        value = values[r.index(len(values), "value") if many else 0]
        flagged = r.small()
        numbers = [r.varint() for _ in range(r.check_count(flagged >> 1))]
        orders.append(UseOrder(value, numbers, flagged & 1 != 0))


def _is_in_reading_order(value: Value, op_numbers: dict[Operation, int]) -> bool:
    use = value._first_use
    if use is None or use._next is None:
        return True
    previous = _rank(use, op_numbers)
    use = use._next
    while use is not None:
        rank = _rank(use, op_numbers)
        if rank > previous:
            return False
        previous = rank
        use = use._next
    return True


def _rank(use: Use, op_numbers: dict[Operation, int]) -> int:
    """Where a use stands in the file; negative if it does not."""
    return op_numbers.get(use.op, -1) << 32 | use.index


def unusual_use_orders(values: list[Value], op_numbers: dict[Operation, int]) -> list[UseOrder] | None:
    orders: list[UseOrder] | None = None
    for value in values:
        if not _is_in_reading_order(value, op_numbers):
            ranks = [_rank(use, op_numbers) for use in value.uses if use.op in op_numbers]
            places = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)
            if orders is None:
                orders = []
            orders.append(UseOrder(value, places, False))
    return orders


def write_use_orders(out: Encoder, orders: list[UseOrder], many: bool) -> None:
    if many:
        out.small(len(orders))
    for order in orders:
        if many:
            out.small(order.value.index)
        out.flagged(len(order.numbers), False)
        for number in order.numbers:
            out.small(number)
