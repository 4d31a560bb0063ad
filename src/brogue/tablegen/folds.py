"""What each bang operator computes. A folder returns None while its operands are not known well enough."""

from __future__ import annotations

import re

from brogue.support.diagnostics import Error
from brogue.tablegen.conversions import find_record
from brogue.tablegen.core import Record, Resolver, Value, Variable, check_length, check_size
from brogue.tablegen.operations import Call
from brogue.tablegen.patterns import Pattern
from brogue.tablegen.types import INT, STRING, RecordType
from brogue.tablegen.values import UNSET, DagValue, Int, List, String, boolean, element_type, number_of, wrap


def _bytes(text: str) -> bytes:
    """Strings are measured, cut and ordered by the byte."""
    return text.encode("utf-8", "surrogateescape")


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def arithmetic(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    left = number_of(operands[0])
    right = number_of(operands[1])
    if left is None or right is None:
        return None
    return Int(wrap(_calculate(call.name, left, right)))


def _calculate(name: str, left: int, right: int) -> int:
    if name == "!add":
        return left + right
    if name == "!sub":
        return left - right
    if name == "!mul":
        return left * right
    if name == "!and":
        return left & right
    if name == "!or":
        return left | right
    if name == "!xor":
        return left ^ right
    if name == "!div":
        if right == 0:
            raise Error("Illegal operation: division by zero")
        if left == -(1 << 63) and right == -1:
            raise Error("Illegal operation: INT64_MIN / -1")
        return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
    if not 0 <= right < 64:
        raise Error("Illegal operation: out of bounds shift")
    if name == "!shl":
        return left << right
    return (left if name == "!sra" else left & ((1 << 64) - 1)) >> right


def negation(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    number = number_of(operands[0])
    return None if number is None else Int(0 if number else 1)


def logarithm(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    number = number_of(operands[0])
    if number is None:
        return None
    if number <= 0:
        raise Error("Illegal operation: logtwo is undefined on arguments less than or equal to 0")
    return Int(number.bit_length() - 1)


def _equal(left: Value, right: Value) -> bool | None:
    if isinstance(left, String) and isinstance(right, String):
        return left.text == right.text
    if isinstance(left, Record) and isinstance(right, Record):
        return left is right
    first = number_of(left)
    second = number_of(right)
    return None if first is None or second is None else first == second


def equality(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    equal = _equal(operands[0], operands[1])
    return None if equal is None else boolean(equal == (call.name == "!eq"))


def ordering(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    name = call.name
    left, right = operands[0], operands[1]
    if name == "!gt" or name == "!le":
        left, right = right, left
    if isinstance(left, String) and isinstance(right, String):
        less = _bytes(left.text) < _bytes(right.text)
    else:
        first = number_of(left)
        second = number_of(right)
        if first is None or second is None:
            return None
        less = first < second
    return boolean(less == (name == "!lt" or name == "!gt"))


def size(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if isinstance(operand, List):
        length = len(operand.items)
    elif isinstance(operand, String):
        length = len(_bytes(operand.text))
    elif isinstance(operand, DagValue):
        length = len(operand.arguments)
    else:
        return None
    if call.name == "!size":
        return Int(length)
    return Int(0 if length else 1)


def change_case(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if not isinstance(operand, String):
        return None
    resolver.state.spend(operand.size >> 8)
    data = _bytes(operand.text)
    return String(_text(data.lower() if call.name == "!tolower" else data.upper()))


def substitution(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    old, new, subject = operands[0], operands[1], operands[2]
    if isinstance(old, String) and isinstance(new, String) and isinstance(subject, String):
        if not old.text:
            return subject
        length = len(subject.text) + subject.text.count(old.text) * len(new.text)
        check_size(length)
        resolver.state.spend(length >> 8)
        return String(subject.text.replace(old.text, new.text))
    if isinstance(old, Record) and isinstance(new, Record) and isinstance(subject, Record):
        return new if subject is old else subject
    if isinstance(old, Variable) and isinstance(new, Variable) and isinstance(subject, Variable):
        return new if subject.name == old.name else subject
    return None


def substring(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    subject, start, length = operands[0], operands[1], operands[2]
    if not (isinstance(subject, String) and isinstance(start, Int) and isinstance(length, Int)):
        return None
    data = _bytes_from(call, subject, start.number, resolver)
    if length.number < 0:
        raise Error("!substr length must be nonnegative")
    return String(_text(data[: min(length.number, len(data))]), subject.is_code)


def find(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    subject, wanted, start = operands[0], operands[1], operands[2]
    if not (isinstance(subject, String) and isinstance(wanted, String) and isinstance(start, Int)):
        return None
    found = _bytes_from(call, subject, start.number, resolver).find(_bytes(wanted.text))
    return Int(found if found < 0 else found + start.number)


def _bytes_from(call: Call, subject: String, start: int, resolver: Resolver) -> bytes:
    resolver.state.spend(subject.size >> 8)
    data = _bytes(subject.text)
    if not 0 <= start <= len(data):
        raise Error(f"{call.name} start position is out of range 0...{len(data)}: {start}")
    return data[start:]


def match(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    subject, pattern = operands[0], operands[1]
    if not (isinstance(subject, String) and isinstance(pattern, String)):
        return None
    return boolean(Pattern(_bytes(pattern.text), resolver.state).found_in(_bytes(subject.text)))


def interleave(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    items, separator = operands[0], operands[1]
    if not (isinstance(items, List) and isinstance(separator, String)):
        return None
    pieces: list[str] = []
    is_code = False
    for item in items.items:
        if isinstance(item, String):
            is_code = is_code or (item.is_code and len(pieces) > 0)
            pieces.append(item.text)
        else:
            number = number_of(item)
            if number is None:
                return None
            pieces.append(str(number))
    length = items.size + len(pieces) * len(separator.text)
    check_size(length)
    resolver.state.spend(len(pieces) + (length >> 8))
    return String(separator.text.join(pieces), is_code)


def representation(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if operand.needs:
        return None
    text = _describe(operand) if isinstance(operand, Record) else operand.show()
    resolver.state.spend(len(text) >> 4)
    return String(text)


def _describe(record: Record) -> str:
    classes = " ".join(record.superclasses)
    lines = [record.name + " {" + (f"\t// {classes}" if classes else "")]
    for keyword in ("field ", ""):
        for field in record.fields.values():
            if field.may_stay_open == bool(keyword):
                value = field.value
                type_name = "code" if isinstance(value, String) and value.is_code else field.type.name
                lines.append(f"  {keyword}{type_name} {field.name} = {value.show()};")
    return "\n".join(lines) + "\n}\n"


def initialized(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    return None if operands[0].needs else Int(0 if operands[0] is UNSET else 1)


def is_a(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if operand is UNSET:
        return None
    if operand.type.converts_to(call.given):
        return Int(1)
    # A record may derive from classes that its static type knows nothing of.
    return None if operand.needs and isinstance(call.given, RecordType) else Int(0)


def exists(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    name = operands[0]
    if not isinstance(name, String):
        return None
    record = find_record(name.text, resolver)
    if record is None:
        return Int(0) if resolver.final else None
    return Int(1 if record.type.is_a(call.given) else 0)


def instances(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    pattern = operands[0]
    if not isinstance(pattern, String) or not resolver.final:
        return None
    matches = Pattern(_bytes(pattern.text), resolver.state).found_in
    records = resolver.state.records
    resolver.state.spend(len(records) >> 2)
    names = [name for name, record in records.items() if record.type.is_a(call.given) and matches(_bytes(name))]
    return List([records[name] for name in sorted(names, key=_natural_order)], call.given)


def _natural_order(name: str) -> str:
    """Puts `r2` before `r10`."""
    return re.sub("[0-9]+", lambda digits: "0" + chr(len(digits[0])) + digits[0], name)


def head_or_tail(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if not isinstance(operand, List) or not operand.items:  # no error yet: a !cond may discard it
        return None
    return operand.items[0] if call.name == "!head" else _list(operand.items[1:], operand, resolver)


def _list(items: list[Value], like: List, resolver: Resolver) -> List:
    resolver.state.spend(len(items) >> 3)
    return List(items, like.element)


def list_concatenation(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    left, right = operands[0], operands[1]
    if not (isinstance(left, List) and isinstance(right, List)):
        return None
    return _list(left.items + right.items, left, resolver)


def splat(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    item, count = operands[0], operands[1]
    if not isinstance(count, Int):
        return None
    if count.number < 0:
        raise Error(f"!listsplat count {count.number} is negative")
    check_length(count.number)
    resolver.state.spend(count.number >> 2)
    return List([item] * count.number, element_type(call.type) if item is UNSET else item.type)


def removal(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    left, right = operands[0], operands[1]
    if not (isinstance(left, List) and isinstance(right, List)):
        return None
    resolver.state.spend(len(left.items) * len(right.items) >> 2)
    kept = [item for item in left.items if not any(_equal(item, other) for other in right.items)]
    return _list(kept, left, resolver)


def flatten(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    operand = operands[0]
    if not isinstance(operand, List):
        return None
    if call.type is operand.type:
        return operand
    items: list[Value] = []
    for inner in operand.items:
        if not isinstance(inner, List):
            return None
        items.extend(inner.items)
    resolver.state.spend(len(items) >> 3)
    return List(items, element_type(call.type))


def numbers(start: int, stop: int, step: int, resolver: Resolver) -> List:
    count = max(0, -((start - stop) // step))
    check_length(count)
    resolver.state.spend(count)
    return List([Int(start + index * step) for index in range(count)], INT)


def inclusive_numbers(first: int, last: int, resolver: Resolver) -> List:
    step = 1 if first <= last else -1
    return numbers(first, last + step, step, resolver)


def half_open_range(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    start, stop, step = operands[0], operands[1], operands[2]
    if not (isinstance(start, Int) and isinstance(stop, Int) and isinstance(step, Int)):
        return None
    if step.number == 0:
        raise Error("Step of !range can't be 0")
    return numbers(start.number, stop.number, step.number, resolver)


def inclusive_range(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    first = number_of(operands[0])
    last = number_of(operands[1])
    return None if first is None or last is None else inclusive_numbers(first, last, resolver)


def subscript(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    subject, index = operands[0], operands[1]
    if not isinstance(subject, List):
        return None
    if not isinstance(index, List):
        return _element(subject, index)
    items: list[Value] = []
    for each in index.items:
        item = _element(subject, each)
        if item is None:
            return None
        items.append(item)
    return _list(items, subject, resolver)


def _element(subject: List, index: Value) -> Value | None:
    number = number_of(index)
    return subject.items[number] if number is not None and 0 <= number < len(subject.items) else None


def _name_of(value: Value) -> str | None:
    return value.text if isinstance(value, String) else None


def _is_name(value: Value) -> bool:
    return value is UNSET or (value.type is STRING and not value.needs)


def make_dag(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    arguments, names = operands[1], operands[2]
    if isinstance(arguments, List) and names is UNSET:
        return DagValue(operands[0], None, arguments.items, [None for _ in arguments.items])
    if not isinstance(names, List) or not all(_is_name(name) for name in names.items):
        return None
    labels = [_name_of(name) for name in names.items]
    if arguments is UNSET:
        return DagValue(operands[0], None, [UNSET for _ in labels], labels)
    if isinstance(arguments, List) and len(arguments.items) == len(labels):
        return DagValue(operands[0], None, arguments.items, labels)
    return None


def dag_concatenation(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    left, right = operands[0], operands[1]
    if not (isinstance(left, DagValue) and isinstance(right, DagValue)):
        return None
    for operator in (left.operator, right.operator):
        if operator is not UNSET and not isinstance(operator, Record):
            return None
    if left.operator is not right.operator and left.operator is not UNSET and right.operator is not UNSET:
        raise Error(f"Concatenated Dag operators do not match: '{left.show()}' vs. '{right.show()}'")
    resolver.state.spend((len(left.names) + len(right.names)) >> 3)
    operator = right.operator if left.operator is UNSET else left.operator
    return DagValue(operator, left.name or right.name, left.arguments + right.arguments, left.names + right.names)


def get_dag_operator(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    dag = operands[0]
    if not isinstance(dag, DagValue):
        return None
    if call.name == "!getdagopname":
        return UNSET if dag.name is None else String(dag.name)
    if dag.operator.type.is_a(call.type):
        return dag.operator
    if dag.operator.needs:
        return None
    raise Error(f"Expected type '{call.type.name}', got '{dag.operator.type.name}' in: !getdagop({dag.show()})")


def set_dag_operator(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    dag, new = operands[0], operands[1]
    if not isinstance(dag, DagValue):
        return None
    if call.name == "!setdagopname":
        return DagValue(dag.operator, _name_of(new), dag.arguments, dag.names) if _is_name(new) else None
    return DagValue(new, None, dag.arguments, dag.names) if isinstance(new, Record) else None


def _argument_index(call: Call, dag: DagValue, key: Value) -> int | None:
    if isinstance(key, String):
        if key.text not in dag.names:
            raise Error(f"{call.name} key '{key.text}' is not found")
        return dag.names.index(key.text)
    if not isinstance(key, Int):
        return None
    if key.number < 0:
        raise Error(f"{call.name} index {key.number} is negative")
    if key.number >= len(dag.names):
        raise Error(f"{call.name} index {key.number} is out of range (dag has {len(dag.names)} arguments)")
    return key.number


def get_dag_argument(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    dag = operands[0]
    if not isinstance(dag, DagValue):
        return None
    index = _argument_index(call, dag, operands[1])
    if index is None:
        return None
    if call.name == "!getdagname":
        name = dag.names[index]
        return UNSET if name is None else String(name)
    argument = dag.arguments[index]
    return argument if argument.type.converts_to(call.type) else UNSET


def set_dag_argument(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    dag, new = operands[0], operands[2]
    if not isinstance(dag, DagValue):
        return None
    index = _argument_index(call, dag, operands[1])
    if index is None:
        return None
    resolver.state.spend(len(dag.names) >> 3)
    arguments = dag.arguments.copy()
    names = dag.names.copy()
    if call.name == "!setdagarg":
        arguments[index] = new
    elif _is_name(new):
        names[index] = _name_of(new)
    else:
        return None
    return DagValue(dag.operator, dag.name, arguments, names)
