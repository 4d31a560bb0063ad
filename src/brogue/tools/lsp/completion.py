"""What may be typed at a place in a .mlir text. The sign before the cursor says what kind of name is wanted."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from lsprotocol import types
from lsprotocol.types import CompletionItemKind as Kind

from brogue.analysis.symbols import symbol_name
from brogue.ir.attributes import SymbolRefAttr
from brogue.ir.core import Value
from brogue.ods.generators.documentation import enums_of
from brogue.text.recovery import UNREAD_TYPE, Reading
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.names import Names
from brogue.tools.lsp.texts import Text
from brogue.tools.lsp.tokens import BUILTIN_TYPES, WORD, token_at, tokens_of_line

Offer = tuple[str, Kind, str]
"""The text to insert, its kind, and a line about it."""

TRIGGERS = ["%", "^", "@", "!", "#", "."]
_ATTRIBUTES = "true false unit dense sparse dense_resource array affine_map affine_set strided loc".split()
_BEFORE_OP = re.compile(r'(?:^|[{}])\s*(?:%[^=()]*=\s*)?"?$')
_LONGEST_PREFIX = 200


def completion_list(text: Text, start: int, end: int, offers: Iterable[Offer]) -> types.CompletionList:
    """Editors differ on where a word starts, so each item says what it replaces. The earlier offers rank higher."""
    replaced, unique = text.range(start, end), dict[str, Offer]()
    for offer in offers:
        unique.setdefault(offer[0], offer)
    items = [
        types.CompletionItem(
            label, kind=kind, detail=detail or None, sort_text=f"{at:05}", text_edit=types.TextEdit(replaced, label)
        )
        for at, (label, kind, detail) in enumerate(unique.values())
    ]
    return types.CompletionList(is_incomplete=any(each.kind == Kind.Module for each in items), items=items)


def complete(checked: Checked, offset: int) -> types.CompletionList:
    text, names = checked.text, Names(checked, offset)
    before = text.text[max(text.line_around(offset)[0], offset - _LONGEST_PREFIX) : offset]
    typed = re.findall(r"[%^][\w$.-]*$|[@#!]?[\w$.]*$", before)[0]
    start, lead = offset - len(typed), before.removesuffix(typed)
    around = [each for each in tokens_of_line(text, offset) if each.start() < offset <= each.end()]
    is_op = _BEFORE_OP.search(lead) is not None
    offers: Iterable[Offer]
    if any(each.lastgroup == "comment" or (each.lastgroup == "string" and not is_op) for each in around):
        offers = ()
    elif typed.startswith("%"):
        offers = _values(names, start)
    elif typed.startswith("^"):
        offers = [(label, Kind.Reference, "") for label in next(names.scopes_at(start)).labels]
    elif typed.startswith("@"):
        offers = _symbols(names)
    elif typed.startswith(("#", "!")):
        offers = _terms(names, typed)
    elif is_op and not lead.rstrip().endswith(("{", "}")):
        offers = _ops(names, typed, start)
    else:  # after a brace there may be an op, the name of an attribute, or more of the op's syntax
        offers = [*_keywords(names, start), *(_ops(names, typed, start) if is_op else _values(names, start))]
    return completion_list(text, start, offset, offers)


def _values(names: Names, offset: int) -> Iterator[Offer]:
    """The latest first. In a graph region, those that are defined further on count too."""

    def end_of(value: Value) -> int:
        return Reading.argument_start(value) if value.op is None else names.spans.get(value.op, (0, 0))[1]

    for scope in names.scopes_at(offset):
        owner = scope.region.parent_op
        is_graph = owner is not None and owner.has_trait("HasOnlyGraphRegion")
        earlier = [(key, value) for key, value in reversed(scope.values.items()) if end_of(value) < offset]
        for key, value in [*earlier, *(scope.values.items() if is_graph else ())]:
            label = f"{key}#0" if f"{key}#1" in scope.values else key
            yield label, Kind.Variable, "" if value.type is UNREAD_TYPE else str(value.type)
        if owner is not None and owner.spec.is_isolated:
            return


def _symbols(names: Names) -> Iterator[Offer]:
    for op in names.spans:
        if (name := symbol_name(op)) is not None:
            yield str(SymbolRefAttr(name)), Kind.Function, op.name if op.spec.registered else ""


def _terms(names: Names, typed: str) -> Iterator[Offer]:
    sign, context = typed[0], names.checked.context
    name, dot, _ = typed[1:].partition(".")
    if not dot:
        yield from ((alias, Kind.Constant, "") for alias in names.reading.aliases if alias[0] == sign)
        yield from ((sign + each, Kind.Module, "dialect") for each in context.dialect_names)
    elif (dialect := context.dialect(name)) is not None:
        mnemonics = dialect.type_mnemonics if sign == "!" else dialect.attribute_mnemonics
        yield from ((f"{sign}{name}.{each}", Kind.Class, "") for each in sorted(mnemonics))


def _ops(names: Names, typed: str, offset: int) -> Iterator[Offer]:
    context = names.checked.context
    name, dot, _ = typed.partition(".")
    dialect = context.dialect(name if dot else names.default_dialect(offset))
    for each in sorted(dialect.op_names) if dialect is not None else ():
        short = each.partition(".")[2]
        yield each if dot or "." in short else short, Kind.Function, ""
    if not dot:
        yield from ((each, Kind.Module, "dialect") for each in context.dialect_names)


def _keywords(names: Names, offset: int) -> Iterator[Offer]:
    """Those that the parser missed here, those of the op's format, enums and attributes, then MLIR's own."""
    line = names.text.position(offset).line + 1
    for error in names.reading.errors:
        if error.position is not None and error.position.line - line in (0, 1) and "expected" in error.message:
            wanted = re.findall(rf"'({WORD})'", error.message.partition("expected")[2])
            yield from ((each, Kind.Keyword, "") for each in wanted)
    line_start = names.text.line_around(offset)[0]
    op = names.op_at(offset) if names.text.text[offset : offset + 1].strip() else None
    op = op or names.op_at(line_start + len(names.text.text[line_start:offset].rstrip()))
    token = None if op is None else token_at(names.text, Reading.name_start(op))
    if token is not None and (declared := names.declared_class(token)) is not None:
        cls = declared[2]
        yield from ((each, Kind.Keyword, "") for each in re.findall(rf"`({WORD})`", cls.SPEC.syntax or ""))
        yield from ((case, Kind.EnumMember, enum.summary) for enum in enums_of(cls) for case in enum.cases)
        yield from ((each.name, Kind.Property, each.constraint.summary) for each in cls.SPEC.properties)
    yield from ((each, Kind.Class, "") for each in BUILTIN_TYPES)
    yield from ((each, Kind.Keyword, "") for each in _ATTRIBUTES)
