"""Ops that copy and free buffers, for a program in which the owner of a buffer is known only at run time."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import ALLOCATE, READ, WRITE, Op, Operand, VariadicOperand, any_memref_of, operand, result
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import I1, BaseMemRefType, IntegerType

_ANY_MEMREF = any_memref_of()


class Clone(Op, name="bufferization.clone", syntax="$input attr-dict `:` type($input) `to` type($output)"):
    """A buffer with the contents of another. Neither may be changed afterwards, so the two may be one."""

    input: Operand[BaseMemRefType] = operand(_ANY_MEMREF, effects=[READ])
    output: Value[BaseMemRefType] = result(_ANY_MEMREF, effects=[WRITE, ALLOCATE])


class Dealloc(
    Op,
    name="bufferization.dealloc",
    syntax="(` ``(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)` )?"
    " (`retain` ` ` `(` $retained^ `:` type($retained) `)` )? attr-dict",
):
    """Frees each buffer whose condition holds, once, unless a retained buffer shares its memory.

    There is a result for each retained buffer: whether it kept one of them from being freed.
    """

    memrefs: VariadicOperand[BaseMemRefType] = operand(_ANY_MEMREF, default=())
    conditions: VariadicOperand[IntegerType] = operand(I1, default=())
    retained: VariadicOperand[BaseMemRefType] = operand(_ANY_MEMREF, default=())
    updated_conditions: Sequence[Value[IntegerType]] = result(I1, name="updatedConditions", variadic=True)

    def infer_types(self) -> list[Type]:
        return [I1] * len(self.retained)

    def verify_signature(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.updated_conditions):
            raise self.error("must have the same number of updated conditions (results) as retained operands")
