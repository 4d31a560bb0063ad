"""Ops that convert values to other types."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.analysis.invariants import quoted_types
from brogue.interfaces.interface import Interface
from brogue.ir.spec import Trait
from brogue.ir.term import Type
from brogue.support.hints import ClassVar


def _listed(types: list[Type]) -> str:
    """The ending of the noun before a list of types, and that list."""
    plural = "s" if len(types) > 1 else ""
    return f"{plural} {quoted_types(types)}"


def _verify_cast(op: CastLike) -> None:
    inputs, outputs = list(op.operand_types), list(op.result_types)
    if not outputs:
        raise op.error("expected at least one result for cast operation")
    if not op.can_cast(inputs, outputs):
        given = _listed(inputs) if inputs else "s []"
        wanted = _listed(outputs)
        raise op.error(f"operand type{given} and result type{wanted} are cast incompatible")


CAST = Trait("CastOpInterface", verify=_verify_cast, signature_only=True)


class CastLike(Interface):
    """A conversion without side effects. One whose types do not change folds away."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (CAST,)

    @classmethod
    def can_cast(cls, inputs: Sequence[Type], outputs: Sequence[Type]) -> bool:
        raise NotImplementedError
