"""Ops that define a symbol."""

from __future__ import annotations

from brogue.interfaces.function_checks import verify_symbol
from brogue.interfaces.interface import Interface
from brogue.ir.attributes import StringAttr
from brogue.ir.spec import Trait
from brogue.support.hints import ClassVar

SYMBOL = Trait("Symbol", verify=verify_symbol)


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
