"""Reads statements, and hands what they define to the expander."""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.tablegen import lexer
from brogue.tablegen.classes import Check, Class, Parameters, Prototype, described
from brogue.tablegen.conversions import stored
from brogue.tablegen.core import EXPANSION, Field, State, Value, Variable
from brogue.tablegen.expansion import Block, Defset, Expander, Multiclass, mentions, prototypes_in
from brogue.tablegen.expressions import concatenate
from brogue.tablegen.inputs import NOWHERE
from brogue.tablegen.lexer import Lexer
from brogue.tablegen.operators import apply_operator
from brogue.tablegen.types import INT, STRING, UNTYPED, ListType, RecordType, Type, bits_type
from brogue.tablegen.value_parser import ValueParser
from brogue.tablegen.values import UNSET, List, String, element_type

_NOT_IN_MULTICLASS: Final = ("class", "multiclass", "defset", "deftype")
_LET_MODES: Final = ("append", "prepend")
_JOINERS: Final = {"string": "!strconcat", "dag": "!con"}
_NOT_IN_LOOP: Final = ("class", "multiclass")


class Let:
    """One assignment of a `let ... in`."""

    def __init__(self, name: str, bit_indices: list[int] | None, value: Value, location: int, mode: str) -> None:
        self.mode = mode
        self.name = name
        self.bit_indices = bit_indices
        self.value = value
        self.location = location


class StatementParser(ValueParser):
    def __init__(self, tokens: Lexer, state: State) -> None:
        super().__init__(tokens, state)
        self.expander = Expander(state)
        self.multiclasses: dict[str, Multiclass] = {}
        self.lets: list[Let] = []

    def parse_file(self) -> None:
        self.tokens.advance()
        while self.tokens.kind != lexer.END:
            self._statement()

    def hint_for_class(self, name: str) -> str:
        if name in self.multiclasses:
            return f". Use 'defm' if you meant to use multiclass '{name}'"
        return suggestion(name, self.classes)

    def _statement(self) -> None:
        tokens = self.tokens
        state = self.state
        keyword = tokens.symbol
        location = state.location = tokens.location
        if self.expander.multiclass is not None and keyword in _NOT_IN_MULTICLASS:
            raise tokens.error(f"{keyword} is not allowed inside multiclass")
        if self.expander.blocks and keyword in _NOT_IN_LOOP:
            raise tokens.error(f"{keyword} is not allowed inside foreach loop")
        if self.expander.multiclass is None:
            state.steps = 0
        state.enter()
        if self.accept("def"):
            self._def(location)
        elif self.accept("class"):
            self._class()
        elif self.accept("let"):
            self._let()
        elif self.accept("defvar"):
            self._defvar()
        elif self.accept("defm"):
            self._defm()
        elif self.accept("foreach"):
            self._foreach(location)
        elif self.accept("if"):
            self._if(location)
        elif self.accept("multiclass"):
            self._multiclass()
        elif self.accept("defset"):
            self._defset()
        elif self.accept("deftype"):
            self._deftype()
        elif keyword == "assert" or keyword == "dump":
            self.expander.add(self._check())
        else:
            raise tokens.error("Expected assert, class, def, defm, defset, dump, foreach, if, or let")
        state.depth -= 1

    def _statements(self, what: str) -> None:
        """One statement, or any number in braces, in a scope of their own."""
        self.push_scope()
        if self.accept("{"):
            while not self.accept("}"):
                if self.tokens.kind == lexer.END:
                    raise self.tokens.error(f"expected '}}' at end of {what}")
                self._statement()
        else:
            self._statement()
        self.pop_scope()

    def _record_name(self) -> Value | None:
        if self.tokens.symbol in (":", ";", "{"):
            return None
        name = self.parse_value(STRING, True)
        if name is UNSET:
            return None
        if name.type is not STRING:
            raise Error(f"Record name '{name.show()}' is not a string!")
        return self._within_multiclass(name)

    def _within_multiclass(self, name: Value) -> Value:
        multiclass = self.expander.multiclass
        if multiclass is None:
            return name
        prefix = multiclass.parameters.variables[0]
        return name if mentions(name, prefix, self.state) else concatenate(prefix, name, self.state)

    def _def(self, location: int) -> None:
        if self.tokens.kind == lexer.NAME:
            location = self.tokens.location
        name = self._record_name()
        prototype = Prototype(name or String(self.state.anonymous_name()), location, name is None)
        self.current = prototype
        self.push_scope(prototype)
        self._record_body(prototype)
        self.expander.add(prototype)

    def _class(self) -> None:
        location = self.tokens.location
        name = self.identifier("expected class name after 'class' keyword")
        if name in self.aliases:
            raise self.error(location, f"there is already a defined type alias '{name}'")
        made = self.classes.get(name)
        if made is None or self.state.inputs.replaces(location, made.locations[0]):
            made = self.classes[name] = Class(name, location)
        elif made.is_defined:
            raise self.error(location, f"Class '{name}' already defined")
        self.current = made
        self.push_scope(made, made.parameters)
        self._parameters(made.parameters)
        self._record_body(made)
        made.is_defined = bool(made.fields or made.parents or len(made.parameters.variables) > 1)

    def _parameters(self, parameters: Parameters) -> None:
        if not self.accept("<"):
            return
        while True:
            type = self.parse_type()
            location = self.tokens.location
            name = self._declared_name()
            if name in parameters.by_name:
                raise self.error(location, "template argument with the same name has already been defined")
            variable = parameters.declare(name, type)
            if self.accept("="):
                value = self.parse_value(type)
                default = parameters.defaults[variable.index] = stored(value, type)
                if default is None:
                    message = f"Field '{variable.name}' of type '{type.name}' is incompatible with value "
                    raise self.error(location, message + described(value))
            if not self.accept(","):
                break
        self.expect(">", "at end of template argument list")

    def _declared_name(self) -> str:
        if self.tokens.kind == lexer.NAME and self.tokens.text == "NAME":
            raise self.tokens.error("'NAME' is a reserved variable name")
        return self.identifier("Expected identifier in declaration")

    def _record_body(self, prototype: Prototype) -> None:
        """The parents and the body; closes the record's scope."""
        if self.accept(":"):
            self._inherit([prototype])
        self._apply_lets(prototype)
        if not self.accept(";"):
            if not self.accept("{"):
                raise self.tokens.error("Expected '{' to start body or ';' for declaration only")
            while not self.accept("}"):
                self._body_item(prototype)
            self.accept(";")  # an error since LLVM 13, but harmless
        self.pop_scope()
        self.current = None

    def _inherit(self, prototypes: list[Prototype]) -> None:
        while True:
            location = self.tokens.location
            parent = self.parse_class_name()
            arguments = self.parse_arguments(parent.parameters, location)
            for prototype in prototypes:
                prototype.inherit(parent, arguments, self.state)
            if not self.accept(","):
                return

    def _apply_lets(self, prototype: Prototype) -> None:
        for let in self.lets:
            self.state.location = let.location
            value = self._joined(let.mode, prototype.fields.get(let.name), let.value)
            prototype.let(let.name, let.bit_indices, value, let.location)

    def _body_item(self, prototype: Prototype) -> None:
        tokens = self.tokens
        if self.accept("let"):
            location = tokens.location
            mode, name = self._let_target("expected field identifier after let")
            indices = self.parse_bit_indices("}") if self.accept("{") else None
            self.expect("=", "in let expression")
            field = prototype.fields.get(name)
            type = UNTYPED
            if field is not None:
                type = field.type if indices is None else bits_type(len(indices))
            value = self._unknown_field(prototype, name, location) if field is None else self.parse_value(type)
            self.state.location = location
            prototype.let(name, indices, self._joined(mode, field, value), location)
            self.expect(";", "after let expression")
        elif self.accept("defvar"):
            self._defvar()
        elif tokens.symbol == "assert" or tokens.symbol == "dump":
            prototype.checks.append(self._check())
        else:
            self._field(prototype)

    def _let_target(self, message: str) -> tuple[str, str]:
        """`append`, `prepend` or "", and the field's name."""
        first = self.identifier(message)
        if first in _LET_MODES and self.tokens.kind == lexer.NAME:
            return first, self.identifier(message)
        return "", first

    def _joined(self, mode: str, field: Field | None, value: Value) -> Value:
        """What a `let` assigns, given its `append` or `prepend`."""
        if not mode or field is None or field.value is UNSET:
            return value
        operands = [field.value, value] if mode == "append" else [value, field.value]
        operator = "!listconcat" if isinstance(field.type, ListType) else _JOINERS.get(field.type.name)
        if operator is None:
            raise Error(f"cannot {mode} to the field '{field.name}' of type '{field.type.name}'")
        return apply_operator(operator, operands, UNTYPED, self.folder)

    def _unknown_field(self, prototype: Prototype, name: str, location: int) -> Value:
        """The value for a `let` that is about to fail."""
        return UNSET

    def _field(self, prototype: Prototype) -> None:
        may_stay_open = self.accept("field")
        type = self.parse_type()
        location = self.state.location = self.tokens.location
        name = self._declared_name()
        if name in self.scope.variables:
            raise self.error(location, "local variable of this name already exists")
        prototype.declare(Field(name, type, stored(UNSET, type) or UNSET, location, may_stay_open))
        if self.accept("="):
            prototype.let(name, None, self.parse_value(type), location)
        self.expect(";", "after declaration")

    def _check(self) -> Check:
        location = self.tokens.location
        condition: Value | None = None
        if self.accept("assert"):
            location = self.tokens.location
            condition = self.parse_value()
            self.expect(",", "in assert statement")
        else:
            self.tokens.advance()
        message = self.parse_value()
        if condition is None and isinstance(message.type, RecordType):
            message = apply_operator("!repr", [message], UNTYPED, self.folder)
        self.expect(";", "after assert or dump")
        return Check(condition, message, location)

    def _let(self) -> None:
        outer = len(self.lets)
        while True:
            location = self.tokens.location
            mode, name = self._let_target("expected identifier in let definition")
            indices = self.parse_bit_indices(">") if self.accept("<") else None
            self.expect("=", "in let expression")
            self.lets.append(Let(name, indices, self.parse_value(), location, mode))
            if not self.accept(","):
                break
        self.expect("in", "at end of top-level 'let'")
        self._statements("top level let command")
        del self.lets[outer:]

    def _defvar(self) -> None:
        location = self.tokens.location
        name = self.identifier("expected identifier")
        scope = self.scope
        is_global = scope.outer is None
        if name in scope.variables:
            raise self.error(location, "local variable of this name already exists")
        if scope.record is not None and name in scope.record.fields:
            raise self.error(location, "field of this name already exists")
        if is_global:
            self._check_unused(name, location)
        self.expect("=", "after the name of a defvar")
        value = self.parse_value()
        self.expect(";", "after defvar")
        (self.state.variables if is_global else scope.variables)[name] = value

    def _check_unused(self, name: str, location: int) -> None:
        if self.state.find_global(name) is not None:
            raise self.error(location, "def or global variable of this name already exists")

    def _deftype(self) -> None:
        location = self.tokens.location
        name = self.identifier("expected identifier")
        if name in self.aliases or name in self.classes:
            raise self.error(location, f"type of this name '{name}' already exists")
        self.expect("=", "after the name of a deftype")
        type = self.parse_type()
        if isinstance(type, RecordType):
            raise Error(f"cannot define type alias for class type '{type.name}'")
        self.aliases[name] = type
        self.expect(";", "after deftype")

    def _defset(self) -> None:
        tokens = self.tokens
        start = tokens.location
        type = self.parse_type()
        if not isinstance(type, ListType):
            raise self.error(start, "expected list type")
        location = tokens.location
        name = self.identifier("expected identifier")
        self._check_unused(name, location)
        self.expect("=", "after the name of a defset")
        self.expect("{", "to start a defset")
        defset = Defset(type.element, start)
        self.expander.defsets.append(defset)
        while not self.accept("}"):
            if tokens.kind == lexer.END:
                raise tokens.error("expected '}' at end of defset")
            self._statement()
        self.expander.defsets.pop()
        self.state.variables[name] = List(defset.records, defset.element)

    def _foreach(self, location: int) -> None:
        name = self.identifier("Expected identifier in foreach declaration")
        self.expect("=", "in foreach declaration")
        subject = List(self.parse_ranges("}"), INT) if self.accept("{") else self.parse_value()
        if not isinstance(subject.type, ListType):
            if subject.needs or not subject.type.converts_to(INT):
                raise Error(f"expected a list, got '{subject.show()}'")
            subject = List(self.parse_range(subject), INT)
        self.expect("in", "after foreach declaration")
        item_type: Type = element_type(subject.type)
        variable = Variable(name, item_type, EXPANSION)
        self.push_scope()
        self.scope.variables[name] = variable
        self._block(Block(variable, subject, location), "foreach command")
        self.pop_scope()

    def _if(self, location: int) -> None:
        condition = self.parse_value()
        self.expect("then", "after the condition of an if")
        self._block(Block(None, condition, location), "'then' clause")
        if self.accept("else"):
            self._block(Block(None, condition, location, False), "'else' clause")

    def _block(self, block: Block, what: str) -> None:
        self.expander.blocks.append(block)
        self._statements(what)
        self.expander.blocks.pop()
        self.expander.add(block)

    def _multiclass(self) -> None:
        tokens = self.tokens
        location = tokens.location
        name = self.identifier("expected identifier after multiclass for name")
        if name in self.multiclasses:
            raise self.error(location, f"multiclass '{name}' already defined")
        made = self.expander.multiclass = Multiclass(name, location)
        self.push_scope(None, made.parameters)
        self._parameters(made.parameters)
        inherits = self.accept(":")
        if inherits:
            while True:
                for entry in self._multiclass_entries(made.parameters.variables[0], False):
                    self.expander.add(entry)
                if not self.accept(","):
                    break
        if tokens.symbol == "{":
            self._statements("multiclass")
            self.accept(";")
        elif inherits:
            self.expect(";", "in multiclass definition")
        else:
            raise tokens.error("expected '{' in multiclass definition")
        self.pop_scope()
        self.expander.multiclass = None
        self.multiclasses[name] = made

    def _multiclass_entries(self, prefix: Value, by_defm: bool) -> list[Prototype | Block | Check]:
        location = self.tokens.location
        name = self.identifier("expected name for MultiClassID")
        multiclass = self.multiclasses.get(name)
        if multiclass is None:
            raise self.error(location, f"Couldn't find multiclass '{name}'{suggestion(name, self.multiclasses)}")
        arguments = self.parse_arguments(multiclass.parameters, location)
        binding = multiclass.parameters.bind(prefix, arguments, self.state)
        return self.expander.instantiate(multiclass, binding, location if by_defm else NOWHERE)

    def _defm(self) -> None:
        name = self._record_name() or self._within_multiclass(String(self.state.anonymous_name()))
        self.expect(":", "after defm identifier")
        entries = self._multiclass_entries(name, True)
        while self.accept(","):
            if self.tokens.text in self.classes:
                self._inherit(prototypes_in(entries))
                break
            entries.extend(self._multiclass_entries(name, True))
        for prototype in prototypes_in(entries):
            self._apply_lets(prototype)
        for entry in entries:
            self.expander.add(entry)
        self.expect(";", "at end of defm")
