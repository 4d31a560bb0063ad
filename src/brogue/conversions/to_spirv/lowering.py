"""Walks a kernel, and has a rule write each op anew. Vectors become their lanes, and memrefs become views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final, TypeVar

from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.conversions.to_spirv.builder import Builder, Index, V
from brogue.conversions.to_spirv.views import View
from brogue.dialects import arith, index
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Block, Operation
from brogue.ir.term import Type
from brogue.ir.types import (
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    BaseMemRefType,
    IntegerType,
    VectorType,
    element_type_or_self,
)

Lanes = list[V]
"""The elements of a vector in row-major order; a scalar has one."""
Lowered = Lanes | View
F = TypeVar("F", bound=Callable[..., Any])

_SCALARS: Final = (I1, I8, I16, I32, I64, F16, F32, F64)
_MOST_LANES: Final = 4096
_MOST_DEPTH: Final = 64
_MOST_OPS: Final = 1_000_000

_RULES: Final[dict[str, Callable[[Any, Lowering], Sequence[Lowered] | None]]] = {}
LANE_RULES: Final[dict[str, Callable[..., Any]]] = {}


def lowers(*names: str) -> Callable[[F], F]:
    """Make `f(op, b)` the rule for some ops. It gives what stands for each result."""

    def register(rule: F) -> F:
        _RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def by_lanes(*names: str) -> Callable[[F], F]:
    """Make `f(b, *scalars)` the rule for some elementwise ops. It gives a scalar, or a tuple of them."""

    def register(rule: F) -> F:
        LANE_RULES.update(dict.fromkeys(names, rule))
        _RULES.update(dict.fromkeys(names, _elementwise))
        return rule

    return register


def _elementwise(op: Operation, b: Lowering) -> list[Lanes]:
    count, operands = b.lane_count(op.result_types[0]), [b.lanes(value) for value in op.operands]
    made = [LANE_RULES[op.name](b, *[lanes[at % len(lanes)] for lanes in operands]) for at in range(count)]
    return [made] if len(op.results) == 1 else [list(lanes) for lanes in zip(*made, strict=True)]


class Lowering(Builder):
    """The state of one kernel's lowering."""

    def __init__(self, module: SymbolTable, kernel: Operation, index_type: IntegerType, is_fast: bool) -> None:
        super().__init__(module, kernel, index_type, is_fast)
        self.capabilities: set[str] = set()  # those that the ops alone do not show
        self.values: dict[V, Lowered] = {}
        self.globals: dict[Operation, View] = {}
        self.callers: list[Operation] = [kernel]
        self.symbols = SymbolTables()
        self._depth = self._count = 0

    def scalar_type(self, type: Type) -> Type:
        """What stands for a scalar type, or for the elements of a shaped one."""
        element = element_type_or_self(type)
        if element is INDEX:
            return self.index_type
        if element not in _SCALARS:
            raise self.refuse(f"Vulkan has no type for '{element}'")
        return element

    def lane_count(self, type: Type) -> int:
        if isinstance(type, BaseMemRefType):
            raise self.refuse("a memref cannot be chosen while the kernel runs")
        if not isinstance(type, VectorType):
            if element_type_or_self(type) is not type:
                raise self.refuse(f"Vulkan has no type for '{type}'")
            return 1
        if type.is_scalable or type.num_elements > _MOST_LANES:
            raise self.refuse(f"a vector needs a fixed size of at most {_MOST_LANES} elements, unlike '{type}'")
        return type.num_elements

    @property
    def result_type(self) -> Any:
        """That of a lane of the current op's result."""
        return self.scalar_type(self.op.result_types[0])

    def lanes(self, value: V) -> Lanes:
        self.lane_count(value.type)
        found = self.values[value]
        assert isinstance(found, list)
        return found

    def scalar(self, value: V) -> V:
        return self.lanes(value)[0]

    def view(self, value: V) -> View:
        found = self.values.get(value)
        if not isinstance(found, View):
            raise self.refuse(f"an operand of type '{value.type}' is not a memref that it can reach")
        return found

    def index(self, value: Index) -> Index:
        """An index of the kernel, as a number if it is a constant."""
        if isinstance(value, int):
            return value
        if isinstance(value.op, (arith.Constant, index.Constant)):
            number = value.op.get_attribute("value")
            assert isinstance(number, IntegerAttr)
            return self.index_attribute(number.signed).signed
        return self.scalar(value)

    def indices(self, values: Sequence[Index]) -> list[Index]:
        return [self.index(value) for value in values]

    def variables_for(self, types: Sequence[Type]) -> list[Lanes]:
        """A variable for each lane: values leave SPIR-V's structured regions through memory."""
        return [[self.variable(self.scalar_type(type)) for _ in range(self.lane_count(type))] for type in types]

    def read(self, variables: Sequence[Lanes]) -> list[Lanes]:
        return [[self.load(variable) for variable in lanes] for lanes in variables]

    def write(self, variables: Sequence[Lanes], values: Sequence[Lowered]) -> None:
        for places, lanes in zip(variables, values, strict=True):
            assert isinstance(lanes, list)
            for place, lane in zip(places, lanes, strict=True):
                self.store(place, lane)

    def inline(self, block: Block, arguments: Sequence[Lowered] = ()) -> list[Lowered]:
        """Lower a block here, but for its terminator; gives the operands of that."""
        parent = self.op
        self._depth += 1
        if self._depth > _MOST_DEPTH:
            raise self.refuse(f"regions and calls nest more than {_MOST_DEPTH} deep")
        self.values.update(zip(block.arguments, arguments, strict=True))
        for op in block.ops[:-1]:
            self._lower(op)
        self.op = parent
        self._depth -= 1
        return [self.values[value] for value in block.terminator.operands]

    def _lower(self, op: Operation) -> None:
        self.op = op
        self._count += 1
        if self._count > _MOST_OPS:
            raise self.refuse(f"with its calls inlined, the kernel has more than {_MOST_OPS} ops")
        rule = _RULES.get(op.name) or _RULES.get(op.name.partition(".")[0] + ".*")
        if rule is None:
            raise op.error("cannot be lowered to SPIR-V")
        self.values.update(zip(op.results, rule(op, self) or (), strict=True))
