"""The dialect's types."""

from __future__ import annotations

from brogue.declare import ArrayKind, DialectType, parameter
from brogue.ir.term import Type
from brogue.ir.types import RankedTensorType
from brogue.support.diagnostics import Error


class TokenType(DialectType, name="stablehlo.token"):
    """Orders the ops that have side effects."""


class FutureType(DialectType, name="stablehlo.future", syntax="`<` $types `>`"):
    """The tensors that an asynchronous op will give."""

    types: tuple[Type, ...] = parameter(ArrayKind(Type))

    def verify(self) -> None:
        for type in self.types:
            if not isinstance(type, RankedTensorType):
                raise Error(f"future element type must be a tensor, but got '{type}'")
