"""Ops that define a symbol."""

from __future__ import annotations

from typing import ClassVar

from brogue.analysis.symbols import symbol_name
from brogue.interfaces.interface import Interface
from brogue.ir.attributes import StringAttr
from brogue.ir.spec import Trait

VISIBILITIES = ("public", "private", "nested")


def _verify_symbol(op: Symbol) -> None:
    if op.is_optional_symbol and op.get_attribute("sym_name") is None:
        return
    if symbol_name(op) is None:
        raise op.error("requires string attribute 'sym_name'")
    stated = op.get_attribute("sym_visibility")
    if stated is not None:
        if not isinstance(stated, StringAttr):
            raise op.error(f"requires visibility attribute 'sym_visibility' to be a string attribute, but got {stated}")
        if stated.value not in VISIBILITIES:
            raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {stated}')
    if op.is_declaration and op.visibility == "public":
        raise op.error("symbol declaration cannot have public visibility")
    parent = op.parent_op
    if parent is not None and parent.spec.registered and not parent.spec.is_symbol_table:
        raise op.error("symbol's parent must have the SymbolTable trait")


SYMBOL = Trait("Symbol", verify=_verify_symbol)


class Symbol(Interface):
    """An op that others refer to as `@name`, by its `sym_name`."""

    TRAITS: ClassVar[tuple[Trait, ...]] = (SYMBOL,)
    is_optional_symbol: ClassVar[bool] = False

    @property
    def visibility(self) -> str:
        stated = self.get_attribute("sym_visibility")
        return stated.value if isinstance(stated, StringAttr) else "public"

    @property
    def is_declaration(self) -> bool:
        """Whether it is defined outside this IR."""
        return False

    @property
    def can_be_discarded(self) -> bool:
        """Whether it may be erased once nothing refers to it."""
        return self.visibility != "public"
