"""Symbols: ops named by `sym_name`, and found by `@name` through the tables that hold them."""

from __future__ import annotations

from brogue.ir.attributes import OpaqueAttr, StringAttr, SymbolRefAttr
from brogue.ir.core import Operation, attribute_of, inner_ops, parent_of, position_of, results_of
from brogue.ir.spec import Trait
from brogue.ir.term import Term
from brogue.ir.types import OpaqueType


def symbol_name(op: Operation) -> str | None:
    name = attribute_of(op, "sym_name")
    if name is None and not op._spec.registered:
        name = op.properties.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


class SymbolTable:
    """The symbols directly in one op. It is a snapshot, which only its own methods keep up to date."""

    def __init__(self, op: Operation) -> None:
        self.op = op
        self._symbols: dict[str, Operation] = {}
        for member in inner_ops(op):
            name = symbol_name(member)
            if name is not None:
                self._symbols.setdefault(name, member)

    def lookup(self, name: str) -> Operation | None:
        return self._symbols.get(name)

    def insert(self, symbol: Operation, before: Operation | None = None) -> str:
        """Add a symbol, renamed if its name is taken; returns the name."""
        wanted = name = symbol_name(symbol)
        if name is None:
            raise symbol.error("has no 'sym_name', so it is not a symbol")
        suffix = 0
        while self._symbols.setdefault(name, symbol) is not symbol:
            name, suffix = f"{wanted}_{suffix}", suffix + 1
        symbol.set_attribute("sym_name", StringAttr(name))
        block = self.op._parts.regions[0].entry
        if before is None and block._last is not None and block._last._spec.is_terminator:
            before = block._last
        if symbol._parent is not block:
            block.insert(symbol, before)
        return name

    def erase(self, symbol: Operation) -> None:
        self._symbols.pop(symbol_name(symbol) or "", None)
        symbol.erase()


class SymbolTables:
    """Resolves references, and remembers each table that it has read."""

    def __init__(self) -> None:
        self._tables: dict[Operation, SymbolTable] = {}
        self.without_references: set[Term] = set()  # for `symbol_references`

    def of(self, op: Operation) -> SymbolTable:
        table = self._tables.get(op)
        if table is None:
            table = self._tables[op] = SymbolTable(op)
        return table

    def lookup_in(self, table: Operation, reference: SymbolRefAttr | str) -> Operation | None:
        """What a reference names, starting in the op `table`."""
        found: Operation | None = table
        for name in [reference] if isinstance(reference, str) else [reference.root, *reference.nested]:
            if found is None or not found._spec.is_symbol_table:
                return None
            found = self.of(found).lookup(name)
        return found

    def lookup(self, user: Operation, reference: SymbolRefAttr | str) -> Operation | None:
        """What a reference names, starting in the nearest table that is or holds `user`."""
        table = nearest_symbol_table(user)
        return None if table is None else self.lookup_in(table, reference)


def may_be_unknown_table(op: Operation) -> bool:
    return len(op._parts.regions) == 1 and not op._spec.registered


def nearest_symbol_table(start: Operation) -> Operation | None:
    """None also if an unregistered op, which might be a table, is in the way."""
    op: Operation | None = start
    while op is not None and not op._spec.is_symbol_table:
        if may_be_unknown_table(op):
            return None
        op = parent_of(op)
    return op


def ops_in_scope(table: Operation, only_checked: bool = False) -> list[Operation]:
    """The ops whose references start in `table`: all inside it, but not inside nested tables.

    `only_checked` keeps just those with a `verify_symbol_uses` hook, which are few.
    """
    found = []
    pending = list(table._parts.regions)
    while pending:
        for block in pending.pop().blocks:
            op = block._first
            while op is not None:
                if not only_checked or op._spec.verify_symbol_uses is not None:
                    found.append(op)
                if op._parts.regions and not op._spec.is_symbol_table:
                    pending += op._parts.regions
                op = op._next
    return found


def _is_kept_as_text(term: Term) -> bool:
    return isinstance(term, (OpaqueAttr, OpaqueType)) or bool(getattr(term, "is_verbatim", False))


def symbol_references(op: Operation, barren: set[Term] | None = None) -> list[Term]:
    """The references in an op's properties, attributes and the types that it brings in, however deep. A type or an
    attribute that is kept as text counts as one if it has an `@`.

    `barren` holds terms that are known to have none, and gains more: debug information is a large graph, which many
    ops share.
    """
    barren = set() if barren is None else barren
    found: list[Term] = []
    pending: list[Term] = [term for term in op._properties if term is not None and term not in barren]
    if op._parts.attributes not in barren:
        pending.insert(0, op._parts.attributes)
    pending += [result._type for result in results_of(op) if result._type not in barren]
    for region in op._parts.regions:
        pending += [value._type for block in region.blocks for value in block._arguments if value._type not in barren]
    opened: dict[Term, tuple[Term, ...]] = {}
    closed: set[Term] = set()
    while pending:
        term = pending.pop()
        if isinstance(term, SymbolRefAttr):
            found.append(term)
        elif term in barren or term in closed:
            continue
        elif _is_kept_as_text(term) and "@" in str(term):
            found.append(term)
        elif term not in opened:
            opened[term] = term.children()
            pending.append(term)
            pending += opened[term]
        elif all(child in barren for child in opened[term]):
            barren.add(term)
        else:
            closed.add(term)
    if not found:
        barren.update(closed)  # they lie on a cycle
    return found


def _verify_table(table: Operation) -> None:
    if len(table._parts.regions) != 1:
        raise table.error("Operations with a 'SymbolTable' must have exactly one region")
    if table._parts.regions[0]._count != 1:
        raise table.error("Operations with a 'SymbolTable' must have exactly one block")
    tables = SymbolTables()
    for member in inner_ops(table):
        name = symbol_name(member)
        first = None if name is None else tables.of(table).lookup(name)
        if first is not None and first is not member:
            error = member.error(f"redefinition of symbol named '{name}'", named=False)
            raise error.note("see existing symbol definition here", position_of(first))
    for op in ops_in_scope(table, only_checked=True):
        hook = op._spec.verify_symbol_uses
        if hook is not None:
            hook(op, tables)


SYMBOL_TABLE = Trait("SymbolTable", verify_regions=_verify_table)
