"""What is shown for the name under the pointer. Users' text goes into code spans and blocks, or is escaped."""

from __future__ import annotations

import re
from typing import Any

from lsprotocol import types

from brogue.ir.core import Block, Operation, Value
from brogue.ir.types import FunctionType
from brogue.ods.generators.documentation import code, section
from brogue.text.recovery import UNREAD_OP, UNREAD_TYPE, Reading
from brogue.tools.lsp.checking import Checked
from brogue.tools.lsp.names import Names
from brogue.tools.lsp.tokens import Token, name_of, token_at

_LONGEST_EXCERPT = 600


def block_of(source: str, language: str) -> str:
    source = source if len(source) <= _LONGEST_EXCERPT else source[:_LONGEST_EXCERPT] + "..."
    fence = "`" * max(3, max(map(len, re.findall("`+", source)), default=0) + 1)
    return f"{fence}{language}\n{source}\n{fence}"


def markdown(*paragraphs: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(filter(None, paragraphs)))


def documentation(kind: str, name: str, cls: Any) -> list[str]:
    """A description is Markdown, but pointing at an op must not fetch its images."""
    heading, summary, description, facts = section(kind, name, cls)
    return [heading, summary, description.replace("![", "!\u200b["), facts]


def hover(checked: Checked, offset: int) -> types.Hover | None:
    token = token_at(checked.text, offset)
    paragraphs = [] if token is None else _about(Names(checked, offset), token)
    if token is None or not paragraphs:
        return None
    return types.Hover(markdown(*paragraphs), checked.text.range(*token.span()))


def _about(names: Names, token: Token) -> list[str]:
    entity = names.entity(token)
    if isinstance(entity, Value):
        value = names.value(token[0].removesuffix("#0"), token.start())
        return [] if value is None else _about_value(token[0], value)
    if isinstance(entity, Block):
        arguments = f"({', '.join(map(str, entity.argument_types))})" if entity.arguments else ""
        count = len(set(entity.predecessors))
        return [block_of(token[0] + arguments, "mlir"), f"A block with {count} predecessor{'s' * (count != 1)}."]
    if isinstance(entity, Operation):
        start, end = names.spans[entity]
        line = names.text.text[start : min(end, names.text.line_around(start)[1])]
        return [block_of(line.removesuffix("{").rstrip(), "mlir"), f"The symbol {code(name_of(token))}."]
    if isinstance(entity, str):
        start = names.reading.aliases[entity]
        return [block_of(names.text.text[start : names.text.line_around(start)[1]], "mlir")]
    declared, op = names.declared_class(token), names.op_at(token.start())
    paragraphs = [] if declared is None else documentation(*declared)
    if op is not None and Reading.name_start(op) == token.start() and op not in names.reading.unread:
        if UNREAD_TYPE not in op.operand_types and (op.operands or op.results):
            paragraphs.insert(1, block_of(str(FunctionType(op.operand_types, op.result_types)), "mlir"))
    return paragraphs


def _about_value(name: str, value: Value) -> list[str]:
    if value.type is UNREAD_TYPE:
        return [block_of(name, "mlir"), "Its type is not known, since its definition has an error."]
    block = value.parent_block
    owner = value.op or (None if block is None else block.parent_op)
    origin = f"Result {value.index} of" if value.op is not None else f"Argument {value.index} of a block in"
    is_known = owner is not None and owner.name != UNREAD_OP
    return [block_of(f"{name}: {value.type}", "mlir"), f"{origin} {code(owner.name)}." if owner and is_known else ""]
