"""How the fields of an op lie in its instruction. A plan is made once for each kind of op, from the grammar."""

from __future__ import annotations

from typing import Any, Final, final

from brogue.dialects.spirv import DIALECT, enums, grammar
from brogue.dialects.spirv.base import SpirvOp
from brogue.ir.spec import SINGLE, Field, OpSpec
from brogue.ir.term import Attribute
from brogue.ir.types import I32, IntegerType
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

_KINDS: Final = {
    "value": VALUE,
    "constant": CONSTANT,
    "enum": ENUM,
    "integer": INTEGER,
    "integers": INTEGERS,
    "type": TYPE,
}
_EXPLICIT_CAST: Final = "spirv.GenericCastToPtrExplicit"
_PREFIXES: Final = {grammar.GLSL: "GL", grammar.OPENCL: "CL"}
_VENDORS: Final = ("KHR", "EXT", "INTEL", "ARM", "NV", "AMD", "QCOM")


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
        self.is_constant = self.name.startswith("OpConstant")  # it stands outside the functions
        self.steps = _steps(spec)
        self.single_operands = len([field for field in spec.operands if field.arity == SINGLE])
        self.is_plain = len(self.steps) == self.single_operands and all(step.kind == VALUE for step in self.steps)
        self.function_operand = next((field.index for field in spec.operands if field.name == "invoke"), -1)
        self.is_plain = self.is_plain and self.function_operand < 0
        self.same_types = _same_types(spec)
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
    """That of the op for an instruction, if the dialect has one."""
    entry = grammar.instructions(extended_set).by_number.get(number)
    if entry is None:
        return None
    for name in (entry.name, *entry.aliases):
        stem = f"{_PREFIXES[extended_set]}.{name}" if extended_set else name[2:]
        for each in [stem] + [f"{vendor}.{stem[: -len(vendor)]}" for vendor in _VENDORS if stem.endswith(vendor)]:
            cls = DIALECT.op(f"spirv.{each}")
            if cls is not None:
                return plan_of(cls.SPEC)
    return None
