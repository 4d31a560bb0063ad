"""The table of bang operators: the operands that each takes, and the type that it gives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from brogue.support.diagnostics import Error
from brogue.tablegen import folds
from brogue.tablegen.conversions import cast
from brogue.tablegen.core import Resolver, Value
from brogue.tablegen.expressions import choose, concatenate
from brogue.tablegen.operations import Call
from brogue.tablegen.types import (
    ANY_RECORD,
    BIT,
    DAG,
    INT,
    STRING,
    UNTYPED,
    ListType,
    RecordType,
    Type,
    common_type,
)
from brogue.tablegen.values import Int, String, element_type


class Operator:
    """`operands` lists the kinds that each may be, such as `int|string`. With `...` at its end, the operator
    takes more of the same, and groups them from the right. `defaults` stand in for the last operands.
    `result` is None where the operands decide it."""

    def __init__(
        self,
        operands: str,
        result: Type | None,
        fold: Callable[[Call, list[Value], Resolver], Value | None],
        takes_type: bool = False,
        defaults: list[Value] | None = None,
    ) -> None:
        self.chains = operands.endswith("...")
        self.operands = [kinds.split("|") for kinds in operands.removesuffix("...").split()]
        self.result = result
        self.fold = fold
        self.takes_type = takes_type
        self.defaults = defaults or []


def _cast(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    return cast(operands[0], call.type, resolver)


def _if(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    return choose(operands[0], operands[1], operands[2], call.type)


def _strconcat(call: Call, operands: list[Value], resolver: Resolver) -> Value | None:
    return concatenate(operands[0], operands[1], resolver.state)


OPERATORS: Final = {
    "!add": Operator("int int...", INT, folds.arithmetic),
    "!and": Operator("int int...", INT, folds.arithmetic),
    "!cast": Operator("any", None, _cast, takes_type=True),
    "!con": Operator("dag dag...", DAG, folds.dag_concatenation),
    "!dag": Operator("any list list", DAG, folds.make_dag),
    "!div": Operator("int int", INT, folds.arithmetic),
    "!empty": Operator("string|list|dag", INT, folds.size),
    "!eq": Operator("int|string|record int|string|record", BIT, folds.equality),
    "!exists": Operator("string", INT, folds.exists, takes_type=True),
    "!find": Operator("string string int", INT, folds.find, defaults=[Int(0)]),
    "!ge": Operator("int|string int|string", BIT, folds.ordering),
    "!getdagarg": Operator("dag int|string", None, folds.get_dag_argument, takes_type=True),
    "!getdagname": Operator("dag int", STRING, folds.get_dag_argument),
    "!getdagop": Operator("dag", None, folds.get_dag_operator, takes_type=True),
    "!getdagopname": Operator("dag", STRING, folds.get_dag_operator),
    "!gt": Operator("int|string int|string", BIT, folds.ordering),
    "!head": Operator("list", None, folds.head_or_tail),
    "!if": Operator("any any any", None, _if),
    "!initialized": Operator("any", INT, folds.initialized),
    "!instances": Operator("string", None, folds.instances, takes_type=True, defaults=[String(".*")]),
    "!interleave": Operator("list string", STRING, folds.interleave),
    "!isa": Operator("any", INT, folds.is_a, takes_type=True),
    "!le": Operator("int|string int|string", BIT, folds.ordering),
    "!listconcat": Operator("list list...", None, folds.list_concatenation),
    "!listflatten": Operator("list", None, folds.flatten),
    "!listremove": Operator("list list", None, folds.removal),
    "!listsplat": Operator("any int", None, folds.splat),
    "!logtwo": Operator("int", INT, folds.logarithm),
    "!lt": Operator("int|string int|string", BIT, folds.ordering),
    "!match": Operator("string string", BIT, folds.match),
    "!mul": Operator("int int...", INT, folds.arithmetic),
    "!ne": Operator("int|string|record int|string|record", BIT, folds.equality),
    "!not": Operator("int", INT, folds.negation),
    "!or": Operator("int int...", INT, folds.arithmetic),
    "!range": Operator("int int int", INT.list_of(), folds.half_open_range, defaults=[Int(1)]),
    "!repr": Operator("any", STRING, folds.representation),
    "!setdagarg": Operator("dag int|string any", DAG, folds.set_dag_argument),
    "!setdagname": Operator("dag int|string string", DAG, folds.set_dag_argument),
    "!setdagop": Operator("dag record", DAG, folds.set_dag_operator),
    "!setdagopname": Operator("dag string", DAG, folds.set_dag_operator),
    "!shl": Operator("int int", INT, folds.arithmetic),
    "!size": Operator("string|list|dag", INT, folds.size),
    "!sra": Operator("int int", INT, folds.arithmetic),
    "!srl": Operator("int int", INT, folds.arithmetic),
    "!strconcat": Operator("string string...", STRING, _strconcat),
    "!sub": Operator("int int", INT, folds.arithmetic),
    "!subst": Operator("any any any", None, folds.substitution),
    "!substr": Operator("string int int", STRING, folds.substring, defaults=[Int((1 << 63) - 1)]),
    "!tail": Operator("list", None, folds.head_or_tail),
    "!tolower": Operator("string", STRING, folds.change_case),
    "!toupper": Operator("string", STRING, folds.change_case),
    "!xor": Operator("int int...", INT, folds.arithmetic),
}

OLD_SPELLINGS: Final = {"!getop": "!getdagop", "!setop": "!setdagop"}
_DECIDED_BY: Final = {"!and": 0, "!or": -1}


def apply_operator(name: str, operands: list[Value], given: Type, resolver: Resolver) -> Value:
    """Check the operands, and fold as far as they allow."""
    operator = OPERATORS[name]
    if name == "!range" and len(operands) == 1:
        stop = operands[0]
        operands = [Int(0), apply_operator("!size", [stop], UNTYPED, resolver) if _kind(stop.type) == "list" else stop]
    wanted = len(operator.operands)
    missing = wanted - len(operands)
    if missing > len(operator.defaults) or (missing < 0 and not operator.chains):
        count = ["one operand", "two operands", "three operands"][wanted - 1]
        raise Error(f"expected {count} to operator {name}")
    if missing > 0:
        operands = operands + operator.defaults[-missing:]
    for index, operand in enumerate(operands):
        kinds = operator.operands[min(index, wanted - 1)]
        if operand.type is not UNTYPED and kinds[0] != "any" and _kind(operand.type) not in kinds:
            expected = " or ".join([f"'{kind}'" for kind in kinds])
            raise Error(f"expected value of type {expected}, got '{operand.type.name}' in {name}")
    if operator.result is BIT:
        _common(name, operands)
    call = Call(name, operator.fold, operator.result or _result_type(name, operands, given))
    call.given = given
    call.decided_by = _DECIDED_BY.get(name)
    if not operator.chains:
        return call.apply(operands, resolver)
    result = operands[-1]
    for index in range(len(operands) - 2, -1, -1):
        result = call.apply([operands[index], result], resolver)
    return result


def _kind(type: Type) -> str:
    if isinstance(type, ListType):
        return "list"
    if isinstance(type, RecordType):
        return "record"
    return "int" if type.converts_to(INT) else type.name


def _common(name: str, operands: list[Value]) -> Type:
    result: Type = UNTYPED
    for operand in operands:
        joined = common_type(result, operand.type)
        if joined is None:
            raise Error(f"inconsistent types '{result.name}' and '{operand.type.name}' for {name}")
        result = joined
    return result


def _result_type(name: str, operands: list[Value], given: Type) -> Type:
    first = operands[0].type
    if name == "!cast" or name == "!getdagarg":
        result = given
    elif name == "!if":
        result = _common(name, operands[1:])
    elif name == "!subst":
        result = operands[2].type
    elif name == "!getdagop":
        result = ANY_RECORD if given is UNTYPED else given
        if not isinstance(result, RecordType):
            raise Error("type for !getdagop must be a record type")
    elif name == "!instances":
        result = given.list_of()
    elif name == "!head":
        result = element_type(first)
    elif name == "!listsplat":
        result = first if first is UNTYPED else first.list_of()
    elif name == "!listflatten":
        result = element_type(first) if isinstance(element_type(first), ListType) else first
    else:
        result = _common(name, operands)
    if result is UNTYPED:
        raise Error(f"could not get type for {name}")
    return result
