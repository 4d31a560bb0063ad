"""The state that the rules of one kernel share. A vector stands as its lanes, and a memref as a view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from brogue.analysis.symbols import SymbolTable, SymbolTables
from brogue.conversions.to_spirv.indices import Index, index_attribute
from brogue.conversions.to_spirv.views import Scalar, View
from brogue.dialects import arith, index, spirv
from brogue.dialects.spirv import make
from brogue.ir.attributes import UNIT, IntegerAttr
from brogue.ir.core import Block, Operation, Value
from brogue.ir.spec import OpSpec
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
from brogue.rewrite import Lowering, RuleSet, Target
from brogue.rewrite.contributions import lowering_of
from brogue.rewrite.rules import Rule
from brogue.support.diagnostics import Error

Lanes = list[Value]
"""The elements of a vector in row-major order; a scalar has one."""
Lowered = Lanes | View

_SCALARS: Final = (I1, I8, I16, I32, I64, F16, F32, F64)
_CONTRACTIBLE: Final = ("spirv.FAdd", "spirv.FSub", "spirv.FMul", "spirv.FDiv")
_MOST_LANES: Final = 4096
_MOST_DEPTH: Final = 64
_MOST_OPS: Final = 1_000_000


class VulkanLowering(Lowering):
    """What a `lower` rule with `to="spirv"` is given. Numbers and Python's operators make `spirv` ops here.

    It builds in `function`, of the spirv.module whose symbols are `module`, and leaves the kernel as it is.
    """

    def __init__(
        self, rules: RuleSet, module: SymbolTable, function: spirv.Func, index_type: IntegerType, is_fast: bool
    ) -> None:
        super().__init__(rules, Target().legal(spirv.DIALECT))
        self.module = module
        self.function = function
        self.index_type = index_type
        self.is_fast = is_fast
        self.capabilities: set[str] = set()  # those that the ops alone do not show
        self.block_size: Sequence[int] | None = None  # of the workgroup, if it is known
        self.globals: dict[Operation, View] = {}
        self.callers: list[Operation] = []
        self.symbols = SymbolTables()  # of the input
        self._may_contract: set[Operation] = set()
        self._depth = self._count = 0
        self.rewriter.dialect = "spirv"
        self.rewriter.constants_block = function.body.entry
        self.rewriter.point_at_end(function.body.entry)

    def scalar_type(self, type: Type) -> Scalar:
        """What stands for a scalar type, or for the elements of a shaped one."""
        element = element_type_or_self(type)
        if element is INDEX:
            return self.index_type
        if not isinstance(element, Scalar) or element not in _SCALARS:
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
    def result_type(self) -> Scalar:
        """That of a lane of the current op's result."""
        return self.scalar_type(self.op.result_types[0])

    def get(self, value: Value) -> Lowered:
        """A rule may give a scalar as a bare value; here it is a list of one lane."""
        found: Value | Lowered = super().get(value)
        return [found] if isinstance(found, Value) else found

    def lanes(self, value: Value) -> Lanes:
        self.lane_count(value.type)
        found = self.get(value)
        assert isinstance(found, list)
        return found

    def scalar(self, value: Value) -> Value:
        return self.lanes(value)[0]

    def view(self, value: Value) -> View:
        found = self.get(value)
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
            return index_attribute(number.signed, self.index_type).signed
        return self.scalar(value)

    def indices(self, values: Sequence[Index]) -> list[Index]:
        return [self.index(value) for value in values]

    def index_value(self, index: Index) -> Value:
        """A lowered index, as a value even if it is known."""
        if isinstance(index, int):
            return make.attribute(index_attribute(index, self.index_type), self.index_type)
        return index

    def block_dim(self, axis: int) -> Index:
        """The size of the workgroup."""
        assert self.block_size is not None
        return self.block_size[axis]

    def check(self, holds: Callable[[], Value], fault: str) -> None:
        """Note what the current op takes for granted. Only a kernel that can report a fault tests it."""

    def bounds(self, count: int) -> Callable[[Index], Index] | None:
        """The `locate` of a view of an array of `count` elements."""
        return None

    def refuse(self, reason: str) -> Error:
        return self.op.error(f"cannot be lowered to SPIR-V: {reason}")

    def unsupported(self, op: Operation) -> Error:
        return op.error("cannot be lowered to SPIR-V")

    def rules_for(self, spec: OpSpec) -> list[Rule]:
        return lowering_of(spec.dialect).rules.rules_for(spec, True, to="spirv") + super().rules_for(spec)

    def pack(self, lowered: Lanes, type: Type) -> Lanes:
        """For the scalar ops of arith and math that a dialect's rule makes."""
        return lowered

    def lower_block(self, block: Block, arguments: Sequence[Lowered] = ()) -> list[Lowered]:
        if self._depth == _MOST_DEPTH:
            raise self.refuse(f"regions and calls nest more than {_MOST_DEPTH} deep")
        self._depth += 1
        self._count += len(block) - 1
        if self._count > _MOST_OPS:
            raise self.refuse(f"with its calls inlined, the kernel has more than {_MOST_OPS} ops")
        yielded = super().lower_block(block, arguments)
        self._depth -= 1
        return yielded

    def lower_op(self, op: Operation) -> None:
        if isinstance(op, spirv.SpirvOp):
            self._copy(op)
            return
        block = self.rewriter.block
        assert block is not None
        last = block.last_op
        super().lower_op(op)
        if _allows_contraction(op):
            made = block.last_op
            while made is not None and made is not last:
                self._may_contract.update(made.walk())
                made = made.previous_op

    def _copy(self, op: Operation) -> None:
        """A kernel may hold spirv ops on scalars, such as those of subgroups."""
        if op.regions or any(type not in _SCALARS for type in (*op.operand_types, *op.result_types)):
            raise op.error("cannot be lowered to SPIR-V: a kernel can hold only those spirv ops that work on scalars")
        copy = self.rewriter.clone(op, {value: self.scalar(value) for value in op.operands})
        self._may_contract.add(copy)
        for old, new in zip(op.results, copy.results, strict=True):
            self.bind(old, new)

    def finish(self) -> None:
        """A device may fuse and reorder float arithmetic unless it is told not to."""
        if not self.is_fast:
            for op in self.function.walk():
                if op.name in _CONTRACTIBLE and op not in self._may_contract:
                    op.set_attribute("no_contraction", UNIT)


def _allows_contraction(op: Operation) -> bool:
    flags = getattr(op, "fastmath", None) or frozenset()
    return "fast" in flags or {"contract", "reassoc"} <= flags
