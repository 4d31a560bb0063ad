"""Ops that write into some of their operands: in place for a buffer, and into a copy that they return for a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.interfaces.interface import Interface
from brogue.ir.core import Value
from brogue.ir.spec import Trait
from brogue.ir.types import BaseMemRefType, TensorType
from brogue.support.hints import ClassVar


def _verify_destinations(op: DestinationStyle) -> None:
    types = op.operand_types
    for at in op.destination_indices():
        if not isinstance(types[at], TensorType | BaseMemRefType):
            raise op.error(f"expected that operand #{at} is a tensor or a memref")
    tensors = [at for at in op.destination_indices() if isinstance(types[at], TensorType)]
    results = [type for type in op.result_types if isinstance(type, TensorType)]
    if len(results) != len(tensors):
        message = f"expected the number of tensor results ({len(results)})"
        raise op.error(f"{message} to be equal to the number of output tensors ({len(tensors)})")
    for at, type in zip(tensors, op.result_types, strict=False):
        if types[at] is not type:
            message = f"expected type of operand #{at} ('{types[at]}')"
            raise op.error(f"{message} to match type of corresponding result ('{type}')")


DESTINATION_STYLE = Trait("DestinationStyleOpInterface", verify_regions=_verify_destinations)


class DestinationStyle(Interface):
    """Each tensor among its destinations is tied to the result in the same place, which has its type and sizes."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (DESTINATION_STYLE,)

    def destination_indices(self) -> Sequence[int]:
        """Where the destinations lie among the operands."""
        raise NotImplementedError

    def destination_of(self, result: Value) -> Value:
        return self.operands[self.destination_indices()[result.index]]
