"""Reads types and values, folding each value as far as it can at once."""

from __future__ import annotations

from typing import Final

from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion
from brogue.tablegen import folds, lexer, types
from brogue.tablegen.classes import Arguments, Class, Instance, Parameters, Prototype
from brogue.tablegen.conversions import Cast, bit_of, cast, coerce
from brogue.tablegen.core import FIELD, Record, Resolver, State, Value, Variable
from brogue.tablegen.expressions import Iterator, access_field, concatenate, first_true, iterate
from brogue.tablegen.lexer import Lexer
from brogue.tablegen.operations import Call
from brogue.tablegen.operators import OLD_SPELLINGS, OPERATORS, apply_operator
from brogue.tablegen.types import BIT, DAG, INT, STRING, UNTYPED, BitsType, ListType, RecordType, Type, common_type
from brogue.tablegen.values import UNSET, Bits, DagValue, Int, List, String, boolean, element_type, number_of, wrap

_SIMPLE_TYPES: Final = {"string": STRING, "code": STRING, "bit": BIT, "int": INT, "dag": DAG}
_CONSTANTS: Final[dict[str, Value]] = {"?": UNSET, "true": Int(1), "false": Int(0)}
_ITERATORS: Final = ("!foreach", "!filter", "!foldl")
_PASS_TYPE_ON: Final = ("!if", "!listconcat", "!listremove")
_MOST_DIGITS: Final = 100


class Scope:
    """The names that a block, a record or an operator declares."""

    def __init__(self, outer: Scope | None, record: Prototype | None, parameters: Parameters | None) -> None:
        self.outer = outer
        self.record = record
        self.parameters = parameters
        self.variables: dict[str, Value] = {}

    def find(self, name: str) -> Value | None:
        scope: Scope | None = self
        while scope is not None:
            value = scope.variables.get(name)
            if value is not None:
                return value
            if scope.record is not None:
                field = scope.record.fields.get(name)
                if field is not None:
                    return Variable(name, field.type, FIELD)
            if scope.parameters is not None:
                parameter = scope.parameters.by_name.get(name)
                if parameter is not None:
                    return parameter
            scope = scope.outer
        return None


class ValueParser:
    def __init__(self, tokens: Lexer, state: State) -> None:
        self.classes: dict[str, Class] = {}
        self.tokens = tokens
        self.state = state
        self.scope = Scope(None, None, None)
        self.current: Prototype | None = None
        self.aliases: dict[str, Type] = {}
        self.folder = Resolver(state, 0)

    def accept(self, symbol: str) -> bool:
        if self.tokens.symbol != symbol:
            return False
        self.tokens.advance()
        return True

    def expect(self, symbol: str, where: str) -> None:
        if not self.accept(symbol):
            raise self.tokens.error(f"expected '{symbol}' {where}")

    def identifier(self, message: str) -> str:
        tokens = self.tokens
        if tokens.kind != lexer.NAME:
            raise tokens.error(message)
        name = tokens.text
        tokens.advance()
        return name

    def error(self, location: int, message: str) -> Error:
        return self.state.inputs.error(location, message)

    def push_scope(self, record: Prototype | None = None, parameters: Parameters | None = None) -> None:
        self.scope = Scope(self.scope, record, parameters)

    def pop_scope(self) -> None:
        self.scope = self.scope.outer or self.scope

    def parse_class_name(self) -> Class:
        location = self.tokens.location
        name = self.identifier("expected name for ClassID")
        found = self.classes.get(name)
        if found is None:
            raise self.error(location, f"Couldn't find class '{name}'{self.hint_for_class(name)}")
        return found

    def hint_for_class(self, name: str) -> str:
        return suggestion(name, self.classes)

    def parse_type(self) -> Type:
        tokens = self.tokens
        self.state.location = tokens.location
        type = self.aliases.get(tokens.text) if tokens.kind == lexer.NAME else _SIMPLE_TYPES.get(tokens.symbol)
        if type is not None:
            tokens.advance()
            return type
        if tokens.kind == lexer.NAME:
            return self.parse_class_name().type
        if self.accept("bits"):
            self.expect("<", "after bits type")
            if tokens.kind != lexer.INTEGER:
                raise tokens.error("expected integer in bits<n> type")
            type = types.bits_type(self._integer())
            self.expect(">", "at end of bits<n> type")
            return type
        if not self.accept("list"):
            raise tokens.error("Unknown token when expecting a type")
        self.expect("<", "after list type")
        self.state.enter()
        type = self.parse_type().list_of()
        self.state.depth -= 1
        self.expect(">", "at end of list<ty> type")
        return type

    def parse_value(self, expected: Type = UNTYPED, naming: bool = False) -> Value:
        """`expected` gives a type to `[]`. While `naming`, a global or unknown identifier stands for its spelling."""
        tokens = self.tokens
        state = self.state
        start = state.location = tokens.location
        state.enter()
        value = self._simple_value(expected, naming)
        while True:
            symbol = tokens.symbol
            if symbol == "#":
                value = self._paste(value, expected)
            elif symbol == ".":
                value = self._field_access(value)
            elif symbol == "[":
                value = self._subscript(value)
            elif symbol == "{" and not naming:
                value = self._bit_range(value)
            else:
                state.depth -= 1
                state.location = start
                return value

    def _simple_value(self, expected: Type, naming: bool) -> Value:
        tokens = self.tokens
        kind = tokens.kind
        text = tokens.text
        if kind == lexer.NAME:
            return self._named_value(naming)
        if kind == lexer.STRING:
            tokens.advance()
            while tokens.kind == lexer.STRING:
                text += tokens.text
                tokens.advance()
            return String(text)
        if kind == lexer.CODE:
            tokens.advance()
            return String(text, True)
        if kind == lexer.INTEGER:
            if not text.startswith("0b"):
                return Int(self._integer())
            tokens.advance()
            return Bits([boolean(digit == "1") for digit in text[:1:-1]])
        if kind == lexer.OPERATOR:
            return self._operation(expected)
        if self.accept("["):
            return self._list(expected)
        if self.accept("("):
            return self._dag()
        if self.accept("{"):
            return self._bits()
        constant = _CONSTANTS.get(tokens.symbol)
        if constant is None:
            raise tokens.error("Unknown or reserved token when parsing a value")
        tokens.advance()
        return constant

    def _integer(self) -> int:
        tokens = self.tokens
        text = tokens.text
        number = 1 << 64 if len(text) > _MOST_DIGITS else int(text, 0 if text.startswith(("0x", "0b")) else 10)
        if not -(1 << 63) <= number < 1 << 64:
            raise tokens.error("number out of range")
        tokens.advance()
        return wrap(number)

    def _named_value(self, naming: bool) -> Value:
        tokens = self.tokens
        state = self.state
        name = tokens.text
        location = tokens.location
        tokens.advance()
        if tokens.symbol == "<":
            of = self.classes.get(name)
            if of is None:
                raise self.error(location, f"Expected a class name, got '{name}'{self.hint_for_class(name)}")
            arguments = self.parse_arguments(of.parameters, location)
            return Instance(of, arguments, location).fold(state)
        if tokens.symbol == "=":  # the name of a template argument
            return String(name)
        value = self.scope.find(name)
        if value is None:
            value = String(name) if naming else state.find_global(name)
        if value is not None:
            return value
        current = self.current
        if current is not None and not isinstance(current, Class) and current.name_value.key() == name:
            return Cast(current.name_value, types.record_type(current.parents))
        near = suggestion(name, [*state.records, *state.variables, *self.scope.variables])
        raise self.error(location, f"Variable not defined: '{name}'{near}")

    def parse_arguments(self, parameters: Parameters, location: int) -> Arguments:
        """The `<...>`, if any, after the name of a class or multiclass at `location`."""
        arguments = Arguments([], [], 0)
        if self.accept("<") and not self.accept(">"):
            self._argument(parameters, arguments)
            while self.accept(","):
                self._argument(parameters, arguments)
            if not self.accept(">"):
                raise self.tokens.error("Expected comma before next argument")
        for index in range(arguments.first_named + 1, len(parameters.variables)):
            if parameters.defaults[index] is None and index not in arguments.slots:
                name = parameters.variables[index].name
                raise self.error(location, f"value not specified for template argument '{name}'")
        self.state.location = location
        return arguments

    def _argument(self, parameters: Parameters, arguments: Arguments) -> None:
        location = self.tokens.location
        count = len(arguments.slots)
        if count + 1 >= len(parameters.variables):
            raise self.error(location, f"Too many template arguments: {count + 1}")
        parameter = parameters.variables[count + 1]
        value = self.parse_value(parameter.type)
        if self.accept("="):
            if not isinstance(value, String):
                raise self.error(location, "The name of named argument should be a valid identifier")
            named = parameters.by_name.get(value.text)
            if named is None or named.index == 0:
                raise self.error(location, f"Argument {value.show()} doesn't exist")
            parameter = named
            if parameter.index in arguments.slots:
                raise self.error(location, f"We can only specify the template argument '{parameter.name}' once")
            value = self.parse_value(parameter.type)
            if value is UNSET:
                raise self.error(location, "The value of named argument should be initialized, but we got '?'")
        elif arguments.first_named < count:
            raise self.error(location, "Positional argument should be put before named argument")
        else:
            arguments.first_named += 1
        coerced = coerce(value, parameter.type)
        if coerced is None:
            raise self.error(
                location,
                f"Value specified for template argument '{parameter.name}' is of type {value.type.name}; "
                f"expected type {parameter.type.name}: {value.show()}",
            )
        arguments.values.append(coerced)
        arguments.slots.append(parameter.index)

    def _values_until(self, closer: str, expected: Type, where: str) -> list[Value]:
        values: list[Value] = []
        while self.tokens.symbol != closer:
            values.append(self.parse_value(expected))
            if not self.accept(","):
                break
        self.expect(closer, where)
        return values

    def _list(self, expected: Type) -> Value:
        location = self.state.location
        wanted = element_type(expected)
        items = self._values_until("]", wanted, "at end of list value")
        element: Type = UNTYPED
        for item in items:
            joined = common_type(element, item.type)
            if joined is None:
                raise self.error(location, "Incompatible types in list elements")
            element = joined
        if self.accept("<"):
            given = self.parse_type()
            self.expect(">", "at end of list element type")
            if element is not UNTYPED and not element.converts_to(given):
                raise self.error(location, "Incompatible types in list elements")
            element = given
        if element is UNTYPED:
            if wanted is UNTYPED:
                raise self.error(location, "No type for list")
            element = wanted
        return List(items, element)

    def _bits(self) -> Value:
        location = self.state.location
        bits: list[Value] = []
        for index, value in enumerate(self._values_until("}", UNTYPED, "at end of bit list value")):
            type = value.type
            if isinstance(type, BitsType):
                bits.extend([bit_of(value, position) for position in range(type.width - 1, -1, -1)])
                types.bits_type(len(bits))  # stops at the limit
                continue
            bit = coerce(value, BIT)
            if bit is None:
                raise self.error(location, f"Element #{index} ({value.show()}) is not convertable to a bit")
            bits.append(bit)
        return Bits(bits[::-1])

    def _dag(self) -> Value:
        tokens = self.tokens
        if tokens.kind != lexer.NAME and tokens.kind != lexer.OPERATOR and tokens.symbol not in ("?", "["):
            raise tokens.error("expected identifier or list of value types in dag init")
        operator = self.parse_value()
        name = self._dag_name("operator") if self.accept(":") else None
        arguments: list[Value] = []
        names: list[str | None] = []
        while tokens.symbol != ")":
            if tokens.kind == lexer.DAG_NAME:
                arguments.append(UNSET)
                names.append(self._dag_name("literal"))
            else:
                arguments.append(self._dag_argument(operator))
                names.append(self._dag_name("literal") if self.accept(":") else None)
            if not self.accept(","):
                break
        self.expect(")", "in dag init")
        return DagValue(operator, name, arguments, names)

    def _dag_argument(self, operator: Value) -> Value:
        return self.parse_value()

    def _dag_name(self, where: str) -> str:
        tokens = self.tokens
        if tokens.kind != lexer.DAG_NAME:
            raise tokens.error(f"expected variable name in dag {where}")
        name = tokens.text[1:]
        tokens.advance()
        return name

    def _paste(self, left: Value, expected: Type) -> Value:
        tokens = self.tokens
        location = tokens.location
        if left is UNSET:
            raise tokens.error("LHS of paste is not typed!")
        tokens.advance()
        trailing = tokens.symbol in (":", ";", "{")
        if isinstance(left.type, ListType):
            if trailing:
                return left
            right = self.parse_value(left.type if expected is UNTYPED else expected)
            self.state.location = location
            return apply_operator("!listconcat", [left, right], UNTYPED, self.folder)
        right = String("") if trailing else self.parse_value(UNTYPED, True)
        if right is UNSET:
            raise self.error(location, "RHS of paste is not typed!")
        return concatenate(cast(left, STRING, self.folder), cast(right, STRING, self.folder), self.state)

    def _field_access(self, value: Value) -> Value:
        self.tokens.advance()
        location = self.tokens.location
        name = self.identifier("expected field identifier after '.'")
        type = value.type
        field = None
        if isinstance(value, Record):
            field = value.fields.get(name)
        elif isinstance(type, RecordType):
            for member in type.classes:
                field = field or self.classes[member.name].fields.get(name)
        if field is None:
            raise self.error(location, f"Cannot access field '{name}' of value '{value.show()}'")
        return access_field(value, name, field.type)

    def _range_end(self) -> Value | None:
        """What follows the start of `1...3`, `1 - 3` or `1-3`."""
        tokens = self.tokens
        if self.accept("...") or self.accept("-"):
            return self.parse_value()
        if tokens.kind != lexer.INTEGER:
            return None
        if not tokens.text.startswith("-"):
            raise tokens.error("invalid range, cannot be negative")
        return Int(-self._integer())

    def parse_range(self, first: Value) -> list[Value]:
        """The numbers of the constant range that starts with `first`."""
        location = self.state.location
        last = self._range_end() or first
        start = number_of(first)
        end = number_of(last)
        if start is None or end is None:
            raise self.error(location, "expected integer or bitrange")
        if start < 0 or end < 0:
            raise self.error(location, "invalid range, cannot be negative")
        return folds.inclusive_numbers(start, end, self.folder).items

    def parse_ranges(self, closer: str) -> list[Value]:
        numbers = self.parse_range(self.parse_value())
        while self.accept(","):
            numbers.extend(self.parse_range(self.parse_value()))
        self.expect(closer, "at end of bit range list")
        return numbers

    def parse_bit_indices(self, closer: str) -> list[int]:
        """Least significant first."""
        return [number_of(number) or 0 for number in self.parse_ranges(closer)[::-1]]

    def _bit_range(self, value: Value) -> Value:
        location = self.tokens.location
        self.tokens.advance()
        indices = self.parse_bit_indices("}")
        type = value.type
        if isinstance(type, BitsType):
            width = type.width
        else:
            width = 64 if isinstance(value, Int) and type is INT else 0
        if max(indices) >= width:
            raise self.error(location, "Invalid bit range for value")
        return Bits([bit_of(value, index) for index in indices])

    def _subscript(self, value: Value) -> Value:
        tokens = self.tokens
        if not isinstance(value.type, ListType):
            raise tokens.error(f"Type '{value.type.name}' is invalid, list expected")
        tokens.advance()
        indices = self._slice_piece()
        if indices.type.converts_to(INT) and self.accept("]"):
            return Call("[]", folds.subscript, element_type(value.type)).apply([value, indices], self.folder)
        indices = _as_indices(indices)
        while self.accept(",") and tokens.symbol != "]":
            indices = apply_operator("!listconcat", [indices, _as_indices(self._slice_piece())], UNTYPED, self.folder)
        self.expect("]", "at end of list slice")
        return Call("[]", folds.subscript, value.type).apply([value, indices], self.folder)

    def _slice_piece(self) -> Value:
        location = self.tokens.location
        first = self.parse_value()
        last = self._range_end()
        if last is None and first.type.converts_to(INT.list_of()):
            return first
        for bound in [first, last or first]:
            if not bound.type.converts_to(INT):
                raise self.error(location, f"expected int or list<int>, got '{bound.type.name}'")
        if last is None:
            return first
        return Call("...", folds.inclusive_range, INT.list_of()).apply([first, last], self.folder)

    def _operation(self, expected: Type) -> Value:
        tokens = self.tokens
        location = tokens.location
        name = OLD_SPELLINGS.get(tokens.text, tokens.text)
        operator = OPERATORS.get(name)
        if operator is None and name != "!cond" and name not in _ITERATORS:
            raise tokens.error(f"unknown operator '{name}'{suggestion(name, [*OPERATORS, *_ITERATORS, '!cond'])}")
        tokens.advance()
        given: Type = UNTYPED
        if operator is not None and operator.takes_type and (name != "!getdagop" or tokens.symbol == "<"):
            self.expect("<", f"and a type name after {name}")
            given = self.parse_type()
            self.expect(">", f"after the type name of {name}")
        self.expect("(", f"after {name}")
        if operator is None:
            return self._cond(expected, location) if name == "!cond" else self._iteration(name, expected, location)
        operands: list[Value] = []
        hint = expected if name in _PASS_TYPE_ON else UNTYPED
        while tokens.symbol != ")" or operands:
            operand = self.parse_value(hint)
            operands.append(operand)
            if hint is UNTYPED and name in _PASS_TYPE_ON and isinstance(operand.type, ListType):
                hint = operand.type
            if not self.accept(","):
                break
        self.expect(")", f"in {name}")
        self.state.location = location
        return apply_operator(name, operands, given, self.folder)

    def _cond(self, expected: Type, location: int) -> Value:
        parts: list[Value] = []
        type: Type = UNTYPED
        while self.tokens.symbol != ")":
            parts.append(self.parse_value())
            self.expect(":", "following a condition in !cond operator")
            value = self.parse_value(expected)
            parts.append(value)
            joined = common_type(type, value.type)
            if joined is None:
                raise self.error(location, f"inconsistent types '{type.name}' and '{value.type.name}' for !cond")
            type = joined
            if not self.accept(","):
                break
        self.expect(")", "in !cond operator")
        if not parts:
            raise self.error(location, "there should be at least 1 'condition : value' in the !cond operator")
        if type is UNTYPED:
            raise self.error(location, "could not determine type for !cond from its arguments")
        self.state.location = location
        return first_true(parts, type)

    def _iteration(self, operator: str, expected: Type, location: int) -> Value:
        iterator = Iterator(operator)
        start: Value = UNSET
        self.push_scope()
        if operator == "!foldl":
            start = self._operand(operator)
            sequence = self._operand(operator)
            self._bind(iterator, self._bound_name(operator), start.type)
            name = self._bound_name(operator)
            expected = start.type
        else:
            name = self._bound_name(operator)
            sequence = self._operand(operator)
            expected = element_type(expected) if operator == "!foreach" else UNTYPED
        over_dag = sequence.type is DAG and operator == "!foreach"
        if not over_dag and not isinstance(sequence.type, ListType):
            raise self.error(location, f"{operator} must have a list argument, got '{sequence.type.name}'")
        self._bind(iterator, name, DAG if over_dag else element_type(sequence.type))
        body = self.parse_value(expected)
        self.pop_scope()
        self.expect(")", f"in {operator}")
        if body is UNSET:
            raise self.error(location, f"could not get type of {operator} result expression")
        type = sequence.type
        if operator == "!foldl":
            type = start.type
            if not body.type.converts_to(type):
                message = f"!foldl expression must be of same type as start ({type.name}), but is of type "
                raise self.error(location, message + body.type.name)
        elif operator == "!foreach" and not over_dag:
            type = body.type.list_of()
        self.state.location = location
        return iterate(iterator, start, sequence, body, type, self.state)

    def _operand(self, operator: str) -> Value:
        value = self.parse_value()
        self.expect(",", f"in {operator}")
        return value

    def _bound_name(self, operator: str) -> str:
        location = self.tokens.location
        name = self.identifier(f"the variable of {operator} must be an identifier")
        if self.current is not None and name in self.current.fields:
            raise self.error(location, f"iteration variable '{name}' is already defined")
        self.expect(",", f"in {operator}")
        return name

    def _bind(self, iterator: Iterator, name: str, type: Type) -> None:
        self.scope.variables[name] = iterator.declare(name, type)


def _as_indices(piece: Value) -> Value:
    return piece if isinstance(piece.type, ListType) else List([piece], INT)
