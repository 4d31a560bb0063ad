"""A parser that goes on after an error, for files that were written against other versions of their includes.

A statement with an error is skipped, and the statements that need it then fail in their turn. Two kinds of error cost
less: a `let` of an unknown field declares the field, and an item of a list may be replaced with a stand-in.
"""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Error
from brogue.tablegen import lexer
from brogue.tablegen.classes import Arguments, Class, Instance, Prototype
from brogue.tablegen.core import Field, State, Value
from brogue.tablegen.inputs import Fault
from brogue.tablegen.lexer import Lexer
from brogue.tablegen.statement_parser import StatementParser
from brogue.tablegen.types import UNTYPED, RecordType, Type
from brogue.tablegen.values import String

_STARTS: Final = frozenset("assert class def defm defset deftype defvar dump foreach if let multiclass".split())
_CONTINUATIONS: Final = ("in", "then", "else")


class TolerantParser(StatementParser):
    """`stand_ins` are classes that take a string. A failed item of a list of one's base class becomes an instance."""

    def __init__(self, tokens: Lexer, state: State, stand_ins: list[str]) -> None:
        super().__init__(tokens, state)
        self._stand_ins = stand_ins
        self._name = ""  # of the def that is being read

    def _record_name(self) -> Value | None:
        name = super()._record_name()
        self._name = name.text if isinstance(name, String) else ""
        return name

    def _statement(self) -> None:
        tokens, state, expander = self.tokens, self.state, self.expander
        start, braces, scope, depth = tokens.location, tokens.braces, self.scope, state.depth
        multiclass, self._name = expander.multiclass, ""
        lets, blocks, defsets = len(self.lets), len(expander.blocks), len(expander.defsets)
        try:
            super()._statement()
        except Error as error:
            if multiclass is not None or blocks:  # what is left of a multiclass or a loop might mean something else
                raise
            name = self._name
            if isinstance(self.current, Class):
                name = self.current.name
                del self.classes[name]
            elif name in state.records and state.expanded_at is state.records[name].locations:
                del state.records[name]  # it was defined, and then failed its last checks
            state.inputs.faults.append(Fault(state.locate(error), name, True))
            self.scope, self.current, state.depth, expander.multiclass = scope, None, depth, None
            state.instantiating, state.expanded_at = [], []
            del self.lets[lets:]
            del expander.blocks[blocks:]
            del expander.defsets[defsets:]
            if tokens.location == start:
                tokens.advance()
            self._skip_statement(braces)

    def _skip_statement(self, braces: int) -> None:
        tokens = self.tokens
        previous = ""
        while tokens.kind != lexer.END:
            is_next = tokens.symbol in _STARTS and previous not in _CONTINUATIONS
            if tokens.braces <= braces and (is_next or (tokens.symbol == "}" and braces > 0)):
                return
            previous = tokens.symbol
            tokens.advance()

    def _unknown_field(self, prototype: Prototype, name: str, location: int) -> Value:
        value = self.parse_value()
        if value.type is not UNTYPED:
            prototype.declare(Field(name, value.type, value, location, False))
            self.state.inputs.new_fields.add(name)
        return value

    def _list_item(self, expected: Type) -> Value:
        if not isinstance(expected, RecordType):
            return self.parse_value(expected)
        tokens, state = self.tokens, self.state
        start, brackets, scope, depth = tokens.location, tokens.brackets, self.scope, state.depth
        instantiating = len(state.instantiating)
        try:
            return self.parse_value(expected)
        except Error as error:
            known = [self.classes[name] for name in self._stand_ins if name in self.classes]
            fitting = [each for each in known if each.type.is_a(expected)]
            if not fitting:
                raise
            state.locate(error)
            self.scope, state.depth = scope, depth
            del state.instantiating[instantiating:]
            while tokens.brackets > brackets or tokens.symbol not in (",", "]"):
                if tokens.kind == lexer.END or tokens.symbol == ";" or tokens.symbol in _STARTS:
                    raise
                tokens.advance()
            state.inputs.faults.append(Fault(error, "", False))
            words = state.inputs.words_between(start, tokens.location)
            return Instance(fitting[0], Arguments([String("_".join(words))], [1], 1), start).fold(state)
