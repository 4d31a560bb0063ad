"""How the fields of an op lie in its instruction. A plan is made once for each kind of op, from the grammar."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.dialects.spirv import DIALECT, enums, grammar
from brogue.dialects.spirv.base import SpirvOp
from brogue.dialects.spirv.grammar_ops import GrammarOp, name_for, twin_name
from brogue.ir.spec import SINGLE, Field, OpSpec
from brogue.ir.term import Attribute
from brogue.ir.types import I32, IntegerType
from brogue.support.diagnostics import Error
from brogue.targets.spirv.words import opcode

# What a step holds; see `Slot`.
VALUE: Final = 0
CONSTANT: Final = 1
ENUM: Final = 2
INTEGER: Final = 3
INTEGERS: Final = 4
TYPE: Final = 5
ALIGNMENT: Final = 6  # an integer that is there if the memory access before it says so
STORAGE_CLASS: Final = 7  # that of the result, which the op does not repeat
STRING: Final = 8
SET: Final = 9
BROUGHT: Final = 10  # its index is that of the mask

_KINDS: Final = {
    "value": VALUE,
    "constant": CONSTANT,
    "enum": ENUM,
    "integer": INTEGER,
    "integers": INTEGERS,
    "type": TYPE,
    "string": STRING,
    "set": SET,
    "brought": BROUGHT,
}
_EXPLICIT_CAST: Final = "spirv.GenericCastToPtrExplicit"
# In an initializer these stand as they are outside the functions, and each is a value apart from its equals.
_DECLARATIONS: Final = (
    "OpSpecConstant",
    "OpConstantString",
    "OpAsmINTEL",
    "OpAsmTarget",
    "OpAlias",
    "OpVariable",
    "OpUntypedVariableKHR",
    "OpExtInst",
)


@final
class Step:
    """`index` counts among the op's operand fields, or among its properties."""

    def __init__(self, kind: int, index: int, arity: int, storage: Any) -> None:
        self.kind = kind
        self.index = index
        self.arity = arity
        self.storage = storage
        self.words: dict[object, int] = {}  # of the enum attributes seen so far
        self.attributes: dict[int, Attribute] = {}


@final
class Plan:
    def __init__(self, spec: OpSpec, entry: grammar.Entry) -> None:
        self.spec = spec
        self.name: str = entry.name
        self.extended_set: str = spec.cls.extended_set()
        self.number: int = entry.number
        self.opcode = opcode("OpExtInst") if self.extended_set else self.number
        self.has_result = bool(spec.results)
        self.has_type = bool(self.extended_set) or any(each.kind == "IdResultType" for each in entry.operands)
        self.is_from_grammar = issubclass(spec.cls, GrammarOp)
        self.is_declaration = self.name.startswith(_DECLARATIONS)
        self.is_constant = self.name.startswith("OpConstant") and not self.is_declaration  # outside the functions
        self.is_variable = self.name in ("OpVariable", "OpUntypedVariableKHR")
        self.is_logical_copy = self.name == "OpCopyLogical"
        self.steps = _steps(spec)
        self.single_operands = len([field for field in spec.operands if field.arity == SINGLE])
        self.is_plain = len(self.steps) == self.single_operands and all(step.kind == VALUE for step in self.steps)
        self.same_types = [] if self.name.startswith("OpSUDot") else _same_types(spec)  # there the signs matter
        self.refuses_signed = any(_refuses_signed(field) for field in [*spec.operands, *spec.results])


def _steps(spec: OpSpec) -> list[Step]:
    if spec.name == _EXPLICIT_CAST:
        return [Step(VALUE, 0, SINGLE, None), Step(STORAGE_CLASS, 0, SINGLE, enums.StorageClassAttr)]
    operands = [field.name for field in spec.operands]
    steps: list[Step] = []
    for slot in spec.cls.slots():
        kind = _KINDS[slot.kind]
        if kind == INTEGER and steps and steps[-1].storage is enums.MemoryAccessAttr:
            kind = ALIGNMENT
        index = operands.index(slot.name) if kind == VALUE else spec.property_index[slot.name]
        steps.append(Step(kind, index, slot.arity, slot.storage))
    return steps


def _refuses_signed(field: Field) -> bool:
    constraint = field.constraint
    return constraint is not None and constraint.accepts(I32) and not constraint.accepts(IntegerType(32, "signed"))


def _same_types(spec: OpSpec) -> list[int]:
    """For each operand, an earlier one whose type it must have, or -1 for the result's, or else its own index."""
    places = {field.name: field.index for field in spec.operands if field.arity == SINGLE and not field.variable_before}
    leaders = list(range(len(places)))
    for field in spec.results:
        places[field.name] = -1
    pairs = [
        (places[rule.source], places[rule.target])
        for rule in spec.type_rules()
        if rule.transform is None and rule.source in places and rule.target in places
    ]
    for _ in leaders:
        for one, other in pairs:
            least = min(-1 if one < 0 else leaders[one], -1 if other < 0 else leaders[other])
            for place in (one, other):
                if place >= 0:
                    leaders[place] = least
    return leaders


_plans: Final[dict[OpSpec, Plan]] = {}


def plan_of(spec: OpSpec) -> Plan | None:
    """None for an op whose fields are not its instruction's operands, one by one."""
    plan = _plans.get(spec)
    if plan is None:
        cls = spec.cls
        if issubclass(cls, SpirvOp) and (cls.IS_REGULAR or spec.name == _EXPLICIT_CAST) and len(spec.results) <= 1:
            entry = cls.instruction()
            if entry is not None:
                plan = _plans[spec] = Plan(spec, entry)
    return plan


def plan_for(extended_set: str, number: int) -> Plan | None:
    """That of the op for an instruction. None for one that is part of a module's structure, or is unknown."""
    entry = grammar.instructions(extended_set).by_number.get(number)
    if entry is None or entry.name == "OpExtInst":
        return None
    cls = DIALECT.op(f"spirv.{name_for(entry, extended_set)}")
    return None if cls is None else plan_of(cls.SPEC)


def grammar_plan(instruction: str, extended_set: str = grammar.CORE) -> Plan:
    """That of the op which takes all that the grammar allows for an instruction."""
    cls = DIALECT.op(f"spirv.{name_for(grammar.instructions(extended_set).by_name[instruction], extended_set)}")
    if cls is None or not issubclass(cls, GrammarOp):
        cls = DIALECT.op(f"spirv.{twin_name(instruction, extended_set)}")
    plan = None if cls is None else plan_of(cls.SPEC)
    if plan is None:
        raise Error(f"{instruction} cannot stand here")
    return plan


def twin_of(plan: Plan) -> Plan:
    return plan if plan.is_from_grammar else grammar_plan(plan.name, plan.extended_set)
