"""What each name in one part of a .mlir text stands for, and where else it is mentioned.

Names are resolved from the text and the scopes that the parser has noted. So this costs nothing until the editor asks,
serves any dialect's syntax, and holds inside ops that have errors.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from brogue.analysis.symbols import SymbolTables, symbol_name
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Block, Operation, Value
from brogue.text.recovery import Reading, Scope
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.tokens import TOKEN, Token, name_of, token_at, tokens_of_line, tokens_with

Entity = Value | Block | Operation | str
"""A group of results is its first value, a symbol is its op, and an alias is its name."""


class Names:
    def __init__(self, checked: Checked, offset: int) -> None:
        part = checked.part_at(offset)
        self.checked = checked
        self.text = checked.text
        self.reading = checked.readings[part]
        self.begin, self.end = checked.bounds[part]
        self.tables = SymbolTables()

    @cached_property
    def spans(self) -> dict[Operation, tuple[int, int]]:
        return {op: (start, end) for op, start, end in self.reading.spans}

    def op_at(self, offset: int) -> Operation | None:
        """The innermost op that is written around an offset."""
        spans = self.reading.spans
        for at in range(bisect_left(spans, offset, key=lambda span: span[2]), len(spans)):
            if spans[at][1] <= offset:
                return spans[at][0]
        return None

    def scopes_at(self, offset: int) -> Iterator[Scope]:
        """The innermost first."""
        scopes = self.reading.scopes
        scope: Scope | None = scopes[max(0, bisect_left(scopes, offset + 1, key=lambda each: each.start) - 1)]
        while scope is not None:
            if offset <= scope.end or scope.outer is None:
                yield scope
            scope = scope.outer

    @cached_property
    def _arguments(self) -> dict[int, Value]:
        """Those of a region stand before it, outside their scope."""
        values = [value for scope in self.reading.scopes for value in scope.values.values() if value.op is None]
        return {Reading.argument_start(value): value for value in values}

    def value(self, key: str, offset: int) -> Value | None:
        found = self._arguments.get(offset)
        return found or next((each.values[key] for each in self.scopes_at(offset) if key in each.values), None)

    def entity(self, token: Token) -> Entity | None:
        kind, start = token.lastgroup, token.start()
        if kind == "value":
            return self.value(name_of(token), start)
        if kind == "block":
            label = next(self.scopes_at(start)).labels.get(token[0])
            return None if label is None else label[1]
        if kind in ("type", "attribute"):
            return token[0] if token[0] in self.reading.aliases else None
        op = self.op_at(start)
        if op is None or kind not in ("symbol", "string"):
            return None
        own = self.symbol_token(op)
        if own is not None and own.start() == start:
            return op
        return self._referent(op, token) if kind == "symbol" else None

    def _referent(self, user: Operation, token: Token) -> Operation | None:
        """Some dialects look past the nearest table, so the outer ones are tried too."""
        path: list[str] = []
        previous = 0
        for each in tokens_of_line(self.text, token.start()):
            if each.lastgroup == "symbol" and each.start() <= token.start():
                is_nested = self.text.text[previous : each.start()].strip() == "::"
                path, previous = [*path, name_of(each)] if is_nested else [name_of(each)], each.end()
        table = user.parent_op or self.reading.module
        outer = [table]
        while (parent := outer[-1].parent_op) is not None:
            outer.append(parent)
        reference = SymbolRefAttr(path[0], path[1:])
        found = (self.tables.lookup_in(each, reference) for each in [*outer, user, self.reading.module])
        return next((each for each in found if each is not None), None)

    def symbol_token(self, op: Operation) -> Token | None:
        """Where an op's own name is written: as `@name`, or as the string of its `sym_name`."""
        name = symbol_name(op)
        if name is None or op not in self.spans:
            return None
        start, end = Reading.name_start(op), self.spans[op][1]
        is_generic = self.text.text[start] == '"'
        previous = ""
        for token in TOKEN.finditer(self.text.text, start, end):
            is_own = previous == "sym_name" or (token.lastgroup == "symbol" and not is_generic)
            if is_own and name_of(token) == name and self.op_at(token.start()) is op:
                return token
            previous = token[0]
        return None

    def definition(self, entity: Entity) -> Token | None:
        if isinstance(entity, Operation):
            return self.symbol_token(entity)
        if isinstance(entity, str):
            return token_at(self.text, self.reading.aliases[entity])
        if isinstance(entity, Block):
            labels = (label for scope in self.reading.scopes for label in scope.labels.values())
            return next((token_at(self.text, start) for start, block in labels if block is entity), None)
        if entity.op is None:
            return token_at(self.text, Reading.argument_start(entity))
        if entity.op not in self.spans:
            return None
        bound = TOKEN.finditer(self.text.text, self.spans[entity.op][0], Reading.name_start(entity.op))
        return next((each for each in bound if self.entity(each) is entity), None)

    def namesakes(self, token: Token) -> list[tuple[Token, Entity | None]]:
        """The tokens with the same name, and what each stands for."""
        name = name_of(token)
        kinds = ("symbol", "string") if token.lastgroup in ("symbol", "string") else (token.lastgroup,)
        parts = [name, "\\"] if "symbol" in kinds else [name]  # a symbol may be spelled with escapes
        found = {each.start(): each for part in parts for each in tokens_with(self.text, part, self.begin, self.end)}
        alike = [found[at] for at in sorted(found) if found[at].lastgroup in kinds and name_of(found[at]) == name]
        return [(each, self.entity(each)) for each in alike]

    def mentions(self, token: Token, entity: Entity) -> list[Token]:
        return [each for each, meaning in self.namesakes(token) if meaning == entity]

    def declared_class(self, token: Token) -> tuple[str, str, Any] | None:
        """The kind, name and class of the op, type or attribute that a token names."""
        kind = token.lastgroup
        if kind in ("type", "attribute"):
            dialect_name, _, mnemonic = token[0][1:].partition(".")
            dialect = self.checked.context.dialect(dialect_name) if token[0] not in self.reading.aliases else None
            inner = re.compile(r"<\s*(\w+)").match(self.text.text, token.end())  # as in `#gpu<dim x>`
            mnemonic = mnemonic or (inner[1] if inner else "")
            cls = None if dialect is None else getattr(dialect, kind)(mnemonic)
            return None if cls is None else (kind, f"{dialect_name}.{mnemonic}", cls)
        op = self.op_at(token.start())
        if op is None or Reading.name_start(op) != token.start():
            return None
        spec = op.spec if op.spec.registered else self.checked.context.op_spec(self.full_name(token))
        return None if spec is None else ("op", spec.name, spec.cls)

    def default_dialect(self, offset: int) -> str:
        owner = next(self.scopes_at(offset)).region.parent_op
        return "" if owner is None else owner.spec.default_dialect

    def full_name(self, token: Token) -> str:
        name = name_of(token)
        return name if "." in name else f"{self.default_dialect(token.start())}.{name}"
