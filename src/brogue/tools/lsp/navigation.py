"""Definitions, references, renaming and the outline of a .mlir text."""

from __future__ import annotations

import re

from lsprotocol import types

from brogue.analysis.symbols import symbol_name
from brogue.ir.attributes import StringAttr
from brogue.ir.core import Block, Operation, Value
from brogue.support.diagnostics import Error, Position
from brogue.text.lexer import is_bare_identifier
from brogue.text.recovery import NAME, Reading
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.names import Entity, Names
from brogue.tools.lsp.tokens import Token, name_of, token_at


def _named(checked: Checked, offset: int) -> tuple[Names, Token, Entity] | None:
    names, token = Names(checked, offset), token_at(checked.text, offset)
    entity = None if token is None else names.entity(token)
    return None if token is None or entity is None else (names, token, entity)


def _extent(token: Token) -> tuple[int, int]:
    """Without the number of a result."""
    return (token.start(), token.start() + len(name_of(token))) if token.lastgroup == "value" else token.span()


def definition(checked: Checked, offset: int) -> types.Location | Position | None:
    """A place in this text, or in a .td or Python file."""
    names, token = Names(checked, offset), token_at(checked.text, offset)
    if token is None:
        return None
    if (entity := names.entity(token)) is not None:
        found = names.definition(entity)
        return None if found is None else checked.text.location(*found.span())
    declared = names.declared_class(token)
    position: Position | None = None if declared is None else declared[2].SPEC.position
    return position


def references(checked: Checked, offset: int, with_definition: bool) -> list[types.Location]:
    if (found := _named(checked, offset)) is None:
        return []
    names, token, entity = found
    own = None if with_definition else names.definition(entity)
    kept = [each for each in names.mentions(token, entity) if own is None or each.start() != own.start()]
    return [checked.text.location(*_extent(each)) for each in kept]


def renamable(checked: Checked, offset: int) -> types.Range | None:
    found = _named(checked, offset)
    return None if found is None else checked.text.range(*_extent(found[1]))


def rename(checked: Checked, offset: int, wanted: str) -> list[types.TextEdit]:
    """Raises an Error if the program might then mean something else."""
    if (found := _named(checked, offset)) is None:
        raise Error("only values, blocks, symbols and aliases can be renamed")
    names, token, entity = found
    if isinstance(entity, Operation):
        spellings = _symbol_spellings(names, token, wanted)
    else:
        new = token[0][0] + wanted.removeprefix(token[0][0])
        if not re.fullmatch(NAME, new[1:], re.ASCII) or (isinstance(entity, str) and "." in new):
            raise Error(f"'{new}' is not a valid name")
        if new != name_of(token) and _is_taken(names, entity, new):
            raise Error(f"'{new}' is already in use")
        spellings = {str(token.lastgroup): new}
    mentions = names.mentions(token, entity)
    return [types.TextEdit(checked.text.range(*_extent(each)), spellings[str(each.lastgroup)]) for each in mentions]


def _symbol_spellings(names: Names, token: Token, wanted: str) -> dict[str, str]:
    old, new = name_of(token), wanted.removeprefix("@")
    new = new[1:-1] if re.fullmatch(r'"[^"\\]*"', new) else new
    if not new:
        raise Error("a symbol needs a name")
    if new != old and any(symbol_name(op) == new for op in names.spans):
        raise Error(f"'@{new}' is already in use")
    for each, meaning in names.namesakes(token):
        if meaning is None and each.lastgroup == "symbol":
            raise Error(f"cannot tell which symbol '@{old}' in line {names.text.position(each.start()).line + 1} means")
    quoted = str(StringAttr(new))
    return {"symbol": "@" + (new if is_bare_identifier(new) else quoted), "string": quoted}


def _is_taken(names: Names, entity: Value | Block | str, name: str) -> bool:
    if isinstance(entity, str):
        return name in names.reading.aliases
    scopes = names.reading.scopes
    if isinstance(entity, Block):
        return any(name in each.labels for each in scopes if each.region is entity.parent_region)
    home = next(each for each in scopes if entity in each.values.values())
    related = [each for each in scopes if each.start <= home.end and home.start <= each.end]
    return any(name in each.values for each in related)


def outline(checked: Checked) -> list[types.DocumentSymbol]:
    """Aliases, and the symbols and symbol tables in their nesting."""
    text, found = checked.text, []
    for begin, _ in checked.bounds:
        names = Names(checked, begin)
        for alias, start in names.reading.aliases.items():
            if alias[0] in "#!":
                name, line = text.range(start, start + len(alias)), text.range(*text.line_around(start))
                found.append(types.DocumentSymbol(alias, types.SymbolKind.Constant, line, name))
        pending: list[tuple[int, types.DocumentSymbol]] = []  # those whose parent is still to come
        for op, start, end in names.reading.spans:
            if symbol_name(op) is not None or op.spec.is_symbol_table:
                inner = []
                while pending and pending[-1][0] >= start:
                    inner.append(pending.pop()[1])
                pending.append((start, _entry(names, op, text.range(start, end), inner[::-1])))
        found += [entry for _, entry in pending]
    return found


def _entry(names: Names, op: Operation, whole: types.Range, inner: list[types.DocumentSymbol]) -> types.DocumentSymbol:
    kind = types.SymbolKind.Function if op.regions else types.SymbolKind.Variable
    token, start = names.symbol_token(op), Reading.name_start(op)
    return types.DocumentSymbol(
        name=(symbol_name(op) or "").strip() or op.name,
        kind=types.SymbolKind.Namespace if op.spec.is_symbol_table else kind,
        range=whole,
        selection_range=names.text.range(*((start, start) if token is None else token.span())),
        detail=op.name if op.spec.registered else None,
        children=inner,
    )
