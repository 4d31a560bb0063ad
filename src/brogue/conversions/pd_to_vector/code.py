"""Writes scf, arith and vector ops from Python's operators. Arithmetic on Python's own numbers makes no op."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Final

import numpy as np

from brogue.dialects import arith, scf, vector
from brogue.ir.core import Block, Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import F32, I8, I16, I32, I64, INDEX, FloatType, VectorType, element_type_or_self

ELEMENT_TYPES: Final[dict[np.dtype[Any], Type]] = {
    np.dtype(name): type
    for name, type in {"float32": F32, "int64": I64, "int32": I32, "int16": I16, "int8": I8, "bool": I8}.items()
}
_INTEGER_PREDICATES: Final = {"eq": "eq", "ne": "ne", "lt": "slt", "gt": "sgt"}
_FLOAT_PREDICATES: Final = {"eq": "oeq", "ne": "une", "lt": "olt", "gt": "ogt"}


class Num:
    """A scalar or a vector at run time. `//` and `%` are for indices, which are never negative."""

    def __init__(self, code: Code, value: Value[Any]) -> None:
        self.code = code
        self.value = value
        self.type: Any = value.type
        self.is_float = isinstance(element_type_or_self(value.type), FloatType)

    def like(self, other: Num | float) -> Num:
        return other if isinstance(other, Num) else self.code.constant(other, self.type)

    def apply(self, kind: Any, *others: Num | float) -> Num:
        return self.code.emit(kind(self.value, *(self.like(other).value for other in others)))

    def cast(self, kind: Any, element: Type) -> Num:
        type = VectorType(self.type.shape, element) if isinstance(self.type, VectorType) else element
        return self.code.emit(kind(self.value, result_types=[type]))

    def __add__(self, other: Num | float) -> Num:
        return self if other == 0 else self.apply(arith.AddF if self.is_float else arith.AddI, other)

    def __sub__(self, other: Num | float) -> Num:
        return self if other == 0 else self.apply(arith.SubF if self.is_float else arith.SubI, other)

    def __mul__(self, other: Num | float) -> Num:
        return self if other == 1 else self.apply(arith.MulF if self.is_float else arith.MulI, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: float) -> Num:
        return self.like(other) - self

    def __truediv__(self, other: Num | float) -> Num:
        return self.apply(arith.DivF, other)

    def __rtruediv__(self, other: float) -> Num:
        return self.like(other) / self

    def __floordiv__(self, other: Num | int) -> Num:
        return self if other == 1 else self.apply(arith.DivUI, other)

    def __mod__(self, other: int) -> Num:
        return self.apply(arith.RemUI, other)

    def __neg__(self) -> Num:
        return self.apply(arith.NegF)

    def fma(self, factor: Num | float, addend: Num | float) -> Num:
        """LLVM fuses these where the CPU can, and calls no library where it cannot."""
        product = arith.MulF(self.value, self.like(factor).value, fastmath=frozenset({"contract"}))
        total = arith.AddF(self.code.emit(product).value, self.like(addend).value, fastmath=frozenset({"contract"}))
        return self.code.emit(total)

    def compare(self, predicate: str, other: Num | float) -> Num:
        kind, names = (arith.CmpF, _FLOAT_PREDICATES) if self.is_float else (arith.CmpI, _INTEGER_PREDICATES)
        return self.code.emit(kind(names[predicate], self.value, self.like(other).value))

    def choose(self, chosen: Num, otherwise: Num | float) -> Num:
        return self.apply(arith.Select, chosen, chosen.like(otherwise))

    # Each is one instruction, which keeps a NaN in `self`.
    def at_least(self, bound: Num | float) -> Num:
        return self.compare("lt", bound).choose(self.like(bound), self)

    def at_most(self, bound: Num | float) -> Num:
        return self.compare("gt", bound).choose(self.like(bound), self)

    def spread(self, width: int) -> Num:
        return self.code.emit(vector.Broadcast(self.value, result_types=[VectorType([width], self.type)]))

    def lane(self, at: int) -> Num:
        return self.code.emit(vector.Extract(self.value, [], [at], result_types=[self.type.element_type]))


Index = Num | int


def least(index: Index, bound: int) -> Index:
    return min(index, bound) if isinstance(index, int) else index.at_most(bound)


def digits_of(index: Index, bases: Sequence[int]) -> list[Index]:
    """Of an index that is below the product of the bases; the most significant comes first."""
    digits: list[Index] = []
    for at in reversed(range(len(bases))):
        is_last = all(base == 1 for base in bases[:at])
        digits.append(0 if bases[at] == 1 else index if is_last else index % bases[at])
        index = index if is_last else index // bases[at]
    return digits[::-1]


class Code:
    """The body of one function."""

    def __init__(self, entry: Block) -> None:
        self._entry = self._block = entry
        self._constants: dict[tuple[float, Type], Num] = {}

    def do(self, op: Operation) -> None:
        self._block.append(op)

    def emit(self, op: Operation) -> Num:
        return Num(self, self._block.append(op).result)

    def constant(self, number: float, type: Type) -> Num:
        if (number, type) not in self._constants:
            op = arith.constant(number if isinstance(element_type_or_self(type), FloatType) else int(number), type)
            self._constants[number, type] = Num(self, self._entry.insert(op, self._entry.first_op).result)
        return self._constants[number, type]

    def index(self, index: Index) -> Value[Any]:
        return (self.constant(index, INDEX) if isinstance(index, int) else index).value

    @contextmanager
    def inside(self, block: Block) -> Iterator[None]:
        """Writes before the block's terminator, if it has one."""
        outer, self._block, end = self._block, block, block.last_op
        yield
        if end is not None:
            end.detach()
            block.append(end)
        self._block = outer

    @contextmanager
    def loop(self, start: Index, stop: Index, step: int = 1) -> Iterator[Index]:
        if isinstance(start, int) and isinstance(stop, int) and 0 < stop - start <= step:
            yield start
            return
        loop = self._block.append(scf.For.build(self.index(start), self.index(stop), self.index(step)))
        with self.inside(loop.body):
            yield Num(self, loop.induction_variable)

    def fold(
        self, start: Index, stop: Index, values: list[Num], body: Callable[[Index, list[Num]], list[Num]]
    ) -> list[Num]:
        """A loop that carries values."""
        if isinstance(start, int) and isinstance(stop, int) and stop - start <= 1:
            return body(start, values) if stop > start else values
        first = [each.value for each in values]
        loop = self._block.append(scf.For.build(self.index(start), self.index(stop), self.index(1), first))
        with self.inside(loop.body):
            counter, *carried = (Num(self, argument) for argument in loop.body.arguments)
            self.do(scf.Yield([each.value for each in body(counter, carried)]))
        return [Num(self, result) for result in loop.results]

    @contextmanager
    def when(self, condition: Num) -> Iterator[None]:
        with self.inside(self._block.append(scf.If.build(condition.value)).then_region.entry):
            yield

    def repeat(self, body: Callable[[], Num]) -> None:
        """Runs the body until what it gives is false."""
        loop = self._block.append(scf.While.build())
        with self.inside(loop.regions[0].entry):
            self.do(scf.Condition(body().value, []))
        loop.regions[1].entry.append(scf.Yield())
