"""Reads a file past its syntax errors, and notes where each op and each region lies.

The parser hands over the loop that reads a region's ops. When an op fails, its text is skimmed up to the next line that
starts an op, or to the brace that closes the region. An unread op takes its place, and the regions met on the way are
read as that op's. The names that it binds get the unread type, which fits every use, so one mistake gives one error.
"""

from __future__ import annotations

import re
from contextlib import suppress

from brogue.ir.attributes import StringAttr
from brogue.ir.builder import Job
from brogue.ir.context import Context, unregistered_spec
from brogue.ir.core import Block, Operation, Region, Value, link_op, new_op, set_regions
from brogue.ir.types import OpaqueType
from brogue.support.diagnostics import Diagnostic, Error, diagnostics_to
from brogue.support.limits import nesting_message
from brogue.support.source import Source
from brogue.text.lexer import BLOCK_NAME, END, MALFORMED
from brogue.text.parser import Parser, new_module
from brogue.text.parsing.op_parser import Argument, OperandName

UNREAD_OP = "builtin.(unread)"
UNREAD_TYPE = OpaqueType("builtin", "unread")
NAME = r"(?:\d+|[A-Za-z_$.-][\w$.-]*)"
"""What follows `%`, `^`, `#` or `!`."""

_MOST_REPORTED = 20
_MOST_RESULTS = 1000
_GROUP = re.compile(rf"(%{NAME})(?: *: *(\d{{1,9}}))?", re.ASCII)
_BINDING = re.compile(rf"(?:{_GROUP.pattern}(?:\s*,\s*)?)+(?:\s*=)?[ \t]*", re.ASCII)
_SKIMMED = re.compile(rf'"(?:[^"\\\r\n]|\\.)*"|//[^\r\n]*|[{{}}]|%{NAME}|[\r\n]\s*', re.ASCII)
_SURE_START = re.compile(r'%[^=\r\n()]*=\s*(?:"|[A-Za-z_][\w$]*\.)|[A-Za-z_][\w$]*\.[\w$.]+[ \t]+[%@^]|"[\w$.]+"\(')
_LIKELY_START = re.compile(r'%(?![\w$.#-]+\s*(?:\)|:\s*\D))|\^|[#!][\w$.-]+\s*=|\{-#|"?[A-Za-z_][\w$.]*+"?+(?!\s*[=,])')
_OPENS_REGION = re.compile(r'\{(?:\s|//[^\r\n]*)*+(?:[%^]|"?[A-Za-z_][\w$.]*+"?+(?!\s*(?:[=,]|\}(?![ \t]*[\r\n\0]))))')
_SYMBOL = re.compile(r"[\w$.]+(?: \w+)* @([\w$.]+)")


class Scope:
    """A region's text, and what it defines. The values of `%name:2` are under `%name` and `%name#1`."""

    def __init__(self, start: int, outer: Scope | None, region: Region) -> None:
        self.start = start
        self.end = start
        self.outer = outer
        self.region = region
        self.values: dict[str, Value] = {}
        self.labels: dict[str, tuple[int, Block]] = {}


class Reading:
    """What could be read of `source.text[begin:end]`. Offsets count from the start of the source.

    `spans` has each op that is written there, with its start and its end; inner ops come first.
    """

    def __init__(self, context: Context, source: Source, begin: int = 0, end: int = -1, most_errors: int = -1) -> None:
        self.errors: list[Diagnostic] = []
        self.spans: list[tuple[Operation, int, int]] = []
        self.scopes: list[Scope] = []
        self.aliases: dict[str, int] = {}  # where each `#name` and `!name` is defined
        self.unread: list[Operation] = []
        self.module = new_module(context, source)
        self._most_errors = most_errors
        self._scope: Scope | None = None
        self._has_stopped = False
        self._is_dialect_known = True  # the one that ops here may leave out of their names
        self._region_end = 0
        p = self.parser = Parser(context, source, begin, end)
        p.is_tolerant, p.read_blocks, p.unread_type = True, self._read_blocks, UNREAD_TYPE
        with Job():
            p.advance()
            self._read_blocks(self.module.regions[0].entry)
            if not self._has_stopped:
                try:
                    p.finish_file()
                except Error as error:
                    self._report(error)

    @staticmethod
    def name_start(op: Operation) -> int:
        """Where the name of an op is written, whatever its location says."""
        return op._offset

    @staticmethod
    def argument_start(argument: Value) -> int:
        return -1 if argument._site is None else argument._site.offset

    def _read_blocks(self, block: Block) -> None:
        p, spans, region = self.parser, self.spans, block.parent_region
        assert region is not None
        base, is_top = p.base, self._scope is None
        scope = self._scope = Scope(base + p.previous_end, self._scope, region)
        self.scopes.append(scope)
        names, values, depth, dialect = p._scope, p._values, p.depth, p.default_dialect
        first = p.start
        while p.kind != END if is_top else p.spelling != "}":
            start = p.start
            try:
                if is_top and p.spelling.startswith(("#", "!", "{-#")):
                    self.aliases.setdefault(p.spelling, base + start)
                    p.parse_top_level(block)
                elif p.kind == BLOCK_NAME and not is_top:
                    block = self._read_label(scope, block if start == first else None)
                else:
                    p.parse_op(block)
                    spans.append((block._last, base + start, base + p.previous_end))  # type: ignore[arg-type]
            except Exception as fault:  # a dialect's own syntax may fail in any way on what is unread
                p._scope, p._values, p.depth, p.cyclic, p.attribute_type = names, values, depth, [], None
                block = region._last or block
                self._recover(fault, start, block)
                p.default_dialect, p.custom_op = dialect, ""
                if self._has_stopped:
                    break
        for missing, start in names.undefined_blocks.items():
            self._report(p.syntax_error("reference to an undefined block", start))
            self._add_unread(region.append(missing), start)
        names.undefined_blocks.clear()
        scope.values = {key: values[key] for key in names.values}
        scope.end, self._region_end, self._scope = base + p.start, p.end, scope.outer

    def _read_label(self, scope: Scope, entry: Block | None) -> Block:
        p = self.parser
        label, names = p.spelling, p._scope
        block = names.blocks.get(label)
        is_new = block is None or names.undefined_blocks.pop(block, None) is not None
        if block is None or not is_new:
            block = entry or Block()
        if block is not entry:
            scope.region.append(block)
        if not is_new:
            raise p.syntax_error(f"redefinition of block '{label}'")
        names.blocks[label], scope.labels[label] = block, (p.base + p.start, block)
        p._parse_block_header(block)
        return block

    def _report(self, error: Error) -> None:
        if not self._has_stopped:
            self.errors += error.diagnostics

    def _recover(self, fault: Exception, start: int, block: Block) -> None:
        p = self.parser
        error = fault if isinstance(fault, Error) else Error(f"cannot read this op ({type(fault).__name__}: {fault})")
        place = error.at(p.position(start)).diagnostics[0].position
        if p.kind == MALFORMED and p.complaint is not None and place is not None:
            if p.start == start or place.line == p.position(p.start).line:
                error = p.complaint
        binding = _BINDING.match(p.text, start)
        name_start = start if binding is None else binding.end()
        if not self._is_consequence(error.message):
            self._report(error)
        is_hopeless = error.message == nesting_message() or 0 <= self._most_errors <= len(self.errors)
        unread = self._add_unread(block, name_start)
        if is_hopeless or start >= p.limit:
            self._has_stopped = True
        if self._has_stopped:
            p.rewind(p.limit)
            return
        begin = max(name_start, self._region_end)
        self._forget_uses(begin)
        was_known, self._is_dialect_known = self._is_dialect_known, p.custom_op != ""
        end, mentioned = self._skim(unread, start, begin)
        self._is_dialect_known = was_known
        if p.text[start] == "^":
            for key, at in mentioned.items():
                p._add_argument(block, Argument(OperandName(key, at), UNREAD_TYPE))
        for group in _GROUP.finditer(p.text, start, name_start):
            for number in range(min(int(group[2] or 1), _MOST_RESULTS)):
                self._bind(f"{group[1]}#{number}" if number else group[1], group.start(), unread)
        if unread.regions and (symbol := _SYMBOL.match(p.text, name_start)):
            unread.set_attribute("sym_name", StringAttr(symbol[1]))
        self.spans.append((unread, p.base + start, p.base + end))
        p.rewind(end)

    def _is_consequence(self, message: str) -> bool:
        if alias := re.fullmatch("undefined symbol alias id '(.*)'", message):
            p = self.parser
            is_lost_type = f"!{alias[1]}" in self.aliases and alias[1] not in p.type_aliases
            return bool(self.errors) and (
                is_lost_type or (f"#{alias[1]}" in self.aliases and alias[1] not in p.attribute_aliases)
            )
        return not self._is_dialect_known and re.search(r"custom op '\w+' .*\(tried ", message) is not None

    def _add_unread(self, block: Block, name_start: int) -> Operation:
        op = new_op(unregistered_spec(UNREAD_OP), self.parser.source, self.parser.base + name_start)
        link_op(block, op, None)
        self.unread.append(op)
        return op

    def _forget_uses(self, begin: int) -> None:
        """What a failed op took for an operand or a successor may be the start of the next line."""
        p = self.parser
        if lost := {value for value, at in p._undefined.items() if at >= begin}:
            for key in [key for key, value in p._values.items() if value in lost]:
                del p._undefined[p._values.pop(key)]
        names = p._scope
        for label, block in list(names.blocks.items()) if names.undefined_blocks else ():
            if names.undefined_blocks.get(block, -1) >= begin:
                del names.undefined_blocks[block], names.blocks[label]

    def _bind(self, key: str, start: int, op: Operation) -> None:
        p = self.parser
        earlier = p._values.get(key)
        if earlier is None or earlier in p._undefined:
            p.define(key, start, Value(UNREAD_TYPE if earlier is None else earlier.type, op, None, 0))

    def _skim(self, op: Operation, start: int, at: int) -> tuple[int, dict[str, int]]:
        """Where the failed op at `start` ends, and the new names that it has after its last region."""
        p = self.parser
        text = p.text
        line = text[text.rfind("\n", 0, start) + 1 : start]
        indent = len(line) - len(line.lstrip())
        mentioned: dict[str, int] = {}
        braces = 0
        while token := _SKIMMED.search(text, at, p.limit):
            spelling, at = token[0], token.end()
            if spelling[0] in "\r\n":
                column = len(spelling) - 1 - max(spelling.rfind("\n"), spelling.rfind("\r"))
                is_closing = text[at] == "}" and column < indent
                if is_closing or _SURE_START.match(text, at) or (column <= indent and _LIKELY_START.match(text, at)):
                    return token.start(), mentioned
            elif spelling[0] == "%" and spelling not in p._values:
                mentioned.setdefault(spelling, token.start())
            elif spelling == "{" and _OPENS_REGION.match(text, token.start()):
                if self._read_region(op, token.start(), mentioned):
                    at, mentioned = p.previous_end, {}
            elif spelling == "{":
                braces += 1
            elif spelling == "}" and braces:
                braces -= 1
            elif spelling == "}" and token.start() > start and p.depth:
                return token.start(), mentioned
        return p.limit, mentioned

    def _read_region(self, op: Operation, start: int, names: dict[str, int]) -> bool:
        p = self.parser
        p.rewind(start + 1)
        arguments = [Argument(OperandName(key, at), UNREAD_TYPE) for key, at in names.items() if p.kind != BLOCK_NAME]
        p.rewind(start)
        state = p._scope, p._values, p.depth
        try:
            set_regions(op, [*op.regions, p.parse_region(arguments)])
        except Error:  # it nests too deeply
            p._scope, p._values, p.depth = state
            return False
        return True


def with_later_errors(first: Error, context: Context, source: Source, begin: int, end: int) -> Error:
    """Add to the error at which the parser has stopped those that come after it."""
    with diagnostics_to(lambda warning: None), suppress(Error):
        found = Reading(context, source, begin, end, _MOST_REPORTED).errors
        places = {str(each.position) for each in first.diagnostics}
        first.diagnostics += [each for each in found[1:_MOST_REPORTED] if str(each.position) not in places]
    return first
