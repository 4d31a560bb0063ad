"""Appends spirv ops to a function: scalar arithmetic, variables and structured control flow."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTable
from brogue.dialects import spirv
from brogue.ir.attributes import UNIT, FloatAttr, IntegerAttr
from brogue.ir.building import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Block, Operation, Value
from brogue.ir.fields import stored_value
from brogue.ir.term import Attribute, Type
from brogue.ir.types import I1, I32, FloatType, IntegerType
from brogue.support.diagnostics import Error

V = Value[Any]
Index = int | V
"""An index that may be known."""
Operand = float | V
"""A number stands for a constant of the type of the other operands."""

NONE: Final[frozenset[str]] = frozenset()
_CONTRACTIBLE: Final = ("FAdd", "FSub", "FMul", "FDiv")


class Builder:
    def __init__(self, module: SymbolTable, kernel: Operation, index_type: IntegerType, is_fast: bool) -> None:
        self.module = module
        self.op: Any = kernel  # the one being lowered
        self.index_type = index_type
        self.is_fast = is_fast
        self.entry = self.block = Block()
        self._constants: dict[tuple[Attribute, Type], V] = {}
        self._addresses: dict[Operation, V] = {}
        # Variables come before this constant and other constants after it, so each dominates its uses.
        self._divider = self.constant_of(IntegerAttr(0, I32)).op

    def refuse(self, reason: str) -> Error:
        error: Error = self.op.error(f"cannot be lowered to SPIR-V: {reason}")
        return error

    def add(self, op: Operation) -> Operation:
        op.set_location(self.op.location)
        return self.block.append(op)

    def _hoist(self, op: Operation, before: Operation | None) -> V:
        op.set_location(self.op.location)
        return self.entry.insert(op, before).result

    def make(self, name: str, operands: Sequence[V], type: Type | None, **properties: Any) -> Operation:
        """`spirv.NAME`, with Python values for its properties."""
        spec = DEFAULT_CONTEXT.op_spec(f"spirv.{name}")
        assert spec is not None, name
        held: Any = {
            key: stored_value(spec.properties[spec.property_index[key]], properties[key]) for key in properties
        }
        return self.add(create_op(spec, operands, () if type is None else (type,), held))

    def _values(self, operands: Sequence[Operand]) -> list[V]:
        type = next(each.type for each in operands if isinstance(each, Value))
        return [each if isinstance(each, Value) else self.constant(each, type) for each in operands]

    def emit(self, name: str, *operands: Operand, type: Type | None = None) -> V:
        """An op with one result, which has the type of the operands unless `type` is given."""
        values = self._values(operands)
        op = self.make(name, values, type or values[0].type)
        if name in _CONTRACTIBLE and not self.is_fast and not {"contract", "reassoc"} <= self._float_flags():
            op.set_attribute("no_contraction", UNIT)
        return op.result

    def _float_flags(self) -> frozenset[str]:
        flags = getattr(self.op, "fastmath", None) or NONE
        return frozenset(("contract", "reassoc")) if "fast" in flags else flags

    def test(self, name: str, *operands: Operand) -> V:
        return self.emit(name, *operands, type=I1)

    def select(self, condition: V, *choices: Operand) -> V:
        values = self._values(choices)
        return self.make("Select", [condition, *values], values[0].type).result

    def pick(self, index: Index, choices: Sequence[V]) -> V:
        """One of `choices`; any, if `index` is out of range."""
        if isinstance(index, int):
            return choices[index % len(choices)]
        chosen = choices[0]
        for at, choice in enumerate(choices[1:], 1):
            chosen = self.select(self.test("IEqual", index, at), choice, chosen)
        return chosen

    def member(self, composite: V, at: int, type: Type) -> V:
        return self.make("CompositeExtract", [composite], type, indices=[at]).result

    def constant_of(self, value: Any, type: Type | None = None) -> V:
        key = value, type or value.type
        if key not in self._constants:
            divider = self._divider if self._constants else None
            # An array is the initial value of a variable, and must come before that.
            before = self.entry.first_op if type else divider and divider.next_op
            self._constants[key] = self._hoist(spirv.Constant(value, result_types=[key[1]]), before)
        return self._constants[key]

    def constant(self, number: Any, type: Type) -> V:
        if isinstance(type, FloatType):
            return self.constant_of(FloatAttr(float(number), type))
        return self.constant_of(IntegerAttr(int(number), type))

    def index_attribute(self, number: int) -> IntegerAttr:
        half = 1 << self.index_type.width - 1
        if not -half <= number < half:
            raise self.refuse(f"the index {number} needs more than 32 bits; use the option index-bitwidth=64")
        return IntegerAttr(number, self.index_type)

    def index_value(self, index: Index) -> V:
        return self.constant_of(self.index_attribute(index)) if isinstance(index, int) else index

    def plus(self, x: Index, y: Index) -> Index:
        if isinstance(x, int) and isinstance(y, int):
            return x + y
        return y if x == 0 else x if y == 0 else self.emit("IAdd", self.index_value(x), self.index_value(y))

    def times(self, x: Index, y: Index) -> Index:
        if isinstance(x, int) and isinstance(y, int):
            return x * y
        if 0 in (x, y):
            return 0
        return y if x == 1 else x if y == 1 else self.emit("IMul", self.index_value(x), self.index_value(y))

    def resize(self, value: V, type: Type, is_signed: bool = False) -> V:
        """An integer, extended or truncated."""
        if value.type is type:
            return value
        if value.type is I1:
            return self.select(value, self.constant(-1 if is_signed else 1, type), 0)
        if type is I1:
            return self.test("INotEqual", self.emit("BitwiseAnd", value, 1), 0)
        return self.emit("SConvert" if is_signed else "UConvert", value, type=type)

    def bitcast(self, value: V, type: Type) -> V:
        return value if value.type is type else self.emit("Bitcast", value, type=type)

    def variable(self, type: Type, initial: V | None = None) -> V:
        made = spirv.Variable("Function", initial, result_types=[spirv.PointerType(type, "Function")])
        return self._hoist(made, self._divider)

    def add_global(self, name: str, type: Type, storage: str, **properties: Any) -> spirv.GlobalVariable:
        made = spirv.GlobalVariable(spirv.PointerType(type, storage), name, location=self.op.location, **properties)
        self.module.insert(made)
        return made

    def address(self, variable: spirv.GlobalVariable) -> V:
        if variable not in self._addresses:
            made = spirv.AddressOf(variable.sym_name, result_types=[variable.type])
            self._addresses[variable] = self._hoist(made, self._divider and self._divider.next_op)
        return self._addresses[variable]

    def access(self, base: V, path: Sequence[Index], type: Type, storage: str) -> V:
        indices = [self.constant(at, I32) if isinstance(at, int) else at for at in path]
        return self.make("AccessChain", [base, *indices], spirv.PointerType(type, storage)).result

    def load(self, pointer: V) -> V:
        return self.make("Load", [pointer], pointer.type.pointee).result

    def store(self, pointer: V, value: V) -> None:
        self.make("Store", [pointer, value], None)

    def barrier(self) -> None:
        semantics = frozenset(("AcquireRelease", "WorkgroupMemory", "UniformMemory"))
        self.make(
            "ControlBarrier",
            (),
            None,
            execution_scope="Workgroup",
            memory_scope="Workgroup",
            memory_semantics=semantics,
        )

    def _blocks(self, op: Operation, count: int) -> list[Block]:
        """Add a selection or a loop. The last of its blocks is the one that merges."""
        region = self.add(op).regions[0]
        blocks = [region.append(Block()) for _ in range(count)]
        blocks[-1].append(spirv.Merge(location=self.op.location))
        return blocks

    def _fill(self, block: Block, write: Callable[[], object] | None, successor: Block) -> None:
        self.block = block
        if write is not None:
            write()
        self.add(spirv.Branch(successor))

    def choose(self, condition: V, *branches: Callable[[], object]) -> None:
        """`if`, and `else` if there are two branches. Each writes its ops when called."""
        outer = self.block
        self.block, *blocks = self._blocks(spirv.Selection(NONE, result_types=()), len(branches) + 2)
        self.add(spirv.BranchConditional(condition, blocks[0], blocks[1]))
        for block, write in zip(blocks, branches, strict=False):
            self._fill(block, write, blocks[-1])
        self.block = outer

    def loop(self, goes_on: Callable[[], V], body: Callable[[], object]) -> None:
        outer = self.block
        # The header holds nothing else, since the test may have control flow of its own.
        entry, header, test, inside, again, merge = self._blocks(spirv.Loop(NONE, result_types=()), 6)
        for block, successor in ((entry, header), (header, test), (again, header)):
            self._fill(block, None, successor)
        self.block = test
        self.add(spirv.BranchConditional(goes_on(), inside, merge))
        self._fill(inside, body, again)
        self.block = outer

    def iterate(self, starts: Sequence[V], goes_on: Callable[..., V], step: Callable[..., Sequence[V]]) -> list[V]:
        """A loop that carries scalars; gives their last values."""
        variables = [self.variable(start.type) for start in starts]

        def read() -> list[V]:
            return [self.load(variable) for variable in variables]

        def write(values: Sequence[V]) -> None:
            for variable, value in zip(variables, values, strict=True):
                self.store(variable, value)

        write(starts)
        self.loop(lambda: goes_on(*read()), lambda: write(step(*read())))
        return read()

    def count(self, bounds: Sequence[V], body: Callable[[V], object], is_signed: bool = True) -> None:
        start, end, stride = bounds

        def step(at: V) -> list[V]:
            body(at)
            return [self.emit("IAdd", at, stride)]

        self.iterate([start], lambda at: self.test("SLessThan" if is_signed else "ULessThan", at, end), step)
