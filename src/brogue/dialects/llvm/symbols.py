"""What functions, globals and aliases share: linkage, visibility and comdats."""

from __future__ import annotations

from typing import Any, TypeVar

from brogue.analysis.symbols import SymbolTables
from brogue.declare import (
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    SYMBOL_NAME_ATTR,
    SYMBOL_TABLE,
    UNIT_ATTR,
    Constraint,
    Op,
    OpParser,
    OpPrinter,
    enum_attr,
    prop,
    region,
    sized_region,
)
from brogue.dialects.llvm.enums import COMDAT, VISIBILITY_ATTR
from brogue.interfaces.symbols import Symbol
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Operation, Region
from brogue.ir.term import Attribute
from brogue.support.interning import memoized

T = TypeVar("T")


class ComdatSelector(Op, Symbol, name="llvm.comdat_selector", syntax="$sym_name $comdat attr-dict"):
    """A group of sections that the linker keeps or drops together."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    comdat: str = prop(enum_attr(COMDAT))


class Comdat(
    Op,
    Symbol,
    name="llvm.comdat",
    traits=(NO_TERMINATOR, NO_REGION_ARGUMENTS, SYMBOL_TABLE),
    syntax="$sym_name $body attr-dict",
):
    """Holds a module's comdat selectors, whose names may be those of its other symbols."""

    sym_name: str = prop(SYMBOL_NAME_ATTR)
    body: Region = region(sized_region(1))

    def verify_regions(self) -> None:
        for op in self.body.entry:
            if not isinstance(op, ComdatSelector):
                raise op.error("only comdat selector symbols can appear in a comdat region", named=False)


class Linked(Op):
    """A symbol that the linker sees."""

    dso_local: bool = prop(UNIT_ATTR, default=False, kw_only=True)
    linker_visibility: str = prop(VISIBILITY_ATTR, default="", name="visibility_", kw_only=True)


def parse_case(p: OpParser, constraint: Constraint) -> Any:
    """The attribute for a keyword of an enum, or for its first case if none is next."""
    cases, absent = _cases_of(constraint)
    keyword = p.accept_keyword(cases)
    return absent if keyword is None else constraint.wrap(keyword)


@memoized
def _cases_of(constraint: Constraint) -> tuple[dict[str, int], Attribute | None]:
    """The keywords, and the attribute for the first."""
    cases = (constraint.enum or constraint.storage.enum).cases
    return cases, constraint.wrap(next(iter(cases)))


def print_words(p: OpPrinter, *words: str | None) -> None:
    """A space, and each word that is not empty with a space after it."""
    p.write(" " + "".join([f"{word} " for word in words if word]))


def parse_comdat(p: OpParser) -> dict[str, Attribute]:
    if not p.accept("comdat"):
        return {}
    p.expect("(")
    comdat = p.parse_stripped(SymbolRefAttr)
    p.expect(")")
    return {"comdat": comdat}


def print_comdat(p: OpPrinter, comdat: SymbolRefAttr | None) -> None:
    if comdat is not None:
        p.write(" comdat(")
        p.attribute(comdat)
        p.write(")")


def verify_comdat(op: Operation, comdat: SymbolRefAttr | None, tables: SymbolTables) -> None:
    if comdat is not None and not isinstance(tables.lookup(op, comdat), ComdatSelector):
        raise op.error("expected comdat symbol", named=False)


def enclosing(op: Operation, kind: type[T]) -> T | None:
    parent = op.parent_op
    while parent is not None and not isinstance(parent, kind):
        parent = parent.parent_op
    return parent
