"""A parser that goes on after an error, for files that were written against other versions of their includes.

A statement with an error is skipped, and the statements that need it then fail in their turn. Two kinds of error cost
less: a `let` of an unknown field declares the field, and some values may be replaced with a stand-in.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import Final

from brogue.support.diagnostics import Error
from brogue.tablegen import lexer
from brogue.tablegen.classes import Class, Prototype
from brogue.tablegen.core import Field, Record, State, Value
from brogue.tablegen.inputs import Fault
from brogue.tablegen.lexer import Lexer
from brogue.tablegen.statement_parser import StatementParser
from brogue.tablegen.types import UNTYPED, RecordType, Type
from brogue.tablegen.values import String

_STARTS: Final = frozenset("assert class def defm defset deftype defvar dump foreach if let multiclass".split())
_ENDS_OF_VALUES: Final = (",", ":", ";", ")", "]", ">")
_CONTINUATIONS: Final = ("in", "then", "else")


class StandIns:
    """Says what may take the place of a value that fails: one of a class in `classes`, or an argument of some dags."""

    def __init__(
        self,
        classes: Container[str],
        may_be_in: Callable[[str, Container[str]], bool],
        text: Callable[[str, list[str]], str],
    ) -> None:
        self.classes = classes
        self.may_be_in = may_be_in  # given a dag's operator, and the fields of the record that has the dag
        self.text = text  # of the stand-in, given the class or the operator, and the words of what failed


class TolerantParser(StatementParser):
    def __init__(self, tokens: Lexer, state: State, stand_ins: StandIns) -> None:
        super().__init__(tokens, state)
        self._stand_ins = stand_ins
        self._is_in_stand_in = False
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
            if is_next and braces == 0 and self._starts_record():  # the failed one lacks a closing brace
                tokens.braces = 0
                return
            previous = tokens.symbol
            tokens.advance()

    def _starts_record(self) -> bool:
        tokens, inputs = self.tokens, self.state.inputs
        return inputs.is_exacting and tokens.symbol in ("def", "class") and inputs.position(tokens.location).column == 1

    def _unknown_field(self, prototype: Prototype, name: str, location: int) -> Value:
        if self.state.inputs.is_exacting:
            return super()._unknown_field(prototype, name, location)
        value = self.parse_value()
        if value.type is not UNTYPED:
            prototype.declare(Field(name, value.type, value, location, False))
            self.state.inputs.new_fields.add(name)
        return value

    def parse_value(self, expected: Type = UNTYPED, naming: bool = False) -> Value:
        if isinstance(expected, RecordType) and expected.name in self._stand_ins.classes:
            return self._value_or_stand_in(expected, expected.name)
        return super().parse_value(expected, naming)

    def _dag_argument(self, operator: Value) -> Value:
        current = self.current
        if isinstance(operator, Record) and self._stand_ins.may_be_in(operator.name, current.fields if current else {}):
            return self._value_or_stand_in(UNTYPED, operator.name)
        return self.parse_value()

    def _value_or_stand_in(self, expected: Type, role: str) -> Value:
        tokens, state = self.tokens, self.state
        start, brackets, scope, depth = tokens.location, tokens.brackets, self.scope, state.depth
        instantiating = len(state.instantiating)
        try:
            return super().parse_value(expected, False)
        except Error as error:
            if self._is_in_stand_in or tokens.location == start:
                raise
            state.locate(error)
            self.scope, state.depth = scope, depth
            del state.instantiating[instantiating:]
            while tokens.brackets > brackets or tokens.symbol not in _ENDS_OF_VALUES:
                if tokens.kind == lexer.END or tokens.symbol == ";" or tokens.symbol in _STARTS:
                    raise
                tokens.advance()
            value = self._evaluate(self._stand_ins.text(role, state.inputs.words_between(start, tokens.location)))
            if value is None:
                raise
            state.inputs.faults.append(Fault(error, "", False))
            return value

    def _evaluate(self, text: str) -> Value | None:
        tokens, inputs, depth = self.tokens, self.state.inputs, self.state.depth
        self.tokens, self._is_in_stand_in = Lexer(inputs, inputs.open_text("<stand-in>", text), ()), True
        try:
            self.tokens.advance()
            return self.parse_value()
        except Error:
            return None
        finally:
            self.tokens, self._is_in_stand_in, self.state.depth = tokens, False, depth
