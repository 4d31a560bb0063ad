"""Makes an op from an earlier one that has the same properties, without the work of its constructor."""

from __future__ import annotations

from typing import final

from brogue.ir.access import discardable_attributes, store_properties, stored_properties
from brogue.ir.core import Operation, Value, give_operands, new_op, set_attributes, set_results
from brogue.ir.locations import UNKNOWN_LOCATION
from brogue.ir.term import Attribute, Type


@final
class Model:
    """An op but for its operands, successors and regions. `taken` lists the instruction's operands that it has."""

    def __init__(self, op: Operation, taken: list[int]) -> None:
        self.spec = op.spec
        self.properties = stored_properties(op)
        self.attributes = discardable_attributes(op)
        self.result_types: list[Type] = list(op.result_types)
        self.taken = taken

    def make(self, operands: list[Value]) -> Operation:
        op = new_op(self.spec, UNKNOWN_LOCATION, 0)
        store_properties(op, self.properties)
        set_attributes(op, self.attributes)
        if operands:
            give_operands(op, operands)
        set_results(op, self.result_types)
        return op

    def make_with(self, operands: list[Value], name: str, value: Attribute) -> Operation:
        """With another value for one property."""
        op = self.make(operands)
        index = self.spec.property_index[name]
        if self.properties[index] is not value:
            properties = list(self.properties)
            properties[index] = value
            store_properties(op, tuple(properties))
        return op


Models = dict[object, Model]
"""Of one module: by a constant, or by the first instruction or signature of a shape."""
