"""What the ops share that can run while the host goes on."""

from __future__ import annotations

from collections.abc import Sequence

from brogue.declare import Op, OperandName, OpParser, OpPrinter, VariadicOperand, operand
from brogue.declare.type_constraints import exactly
from brogue.dialects.gpu.types import TOKEN, AsyncTokenType
from brogue.ir.core import Operation, Value
from brogue.ir.fields import results_in
from brogue.ir.term import Type

ASYNC_TOKEN = exactly(TOKEN, "async token type")
DEPENDENCIES = "custom<AsyncDependencies>(type($asyncToken), $asyncDependencies)"


def names_of_fields(op: Operation) -> list[str | None]:
    """MLIR names the results of an op that declares several after their fields."""
    fields = op.spec.results if len(op.spec.results) > 1 else []
    return [None if at else field.name for field in fields for at, _ in enumerate(results_in(op, field))]


class AsyncOp(Op):
    """An op that starts once its `async_dependencies` have ended. If it has an `async_token`, which is its last
    result, the host does not wait for it."""

    async_dependencies: VariadicOperand[AsyncTokenType] = operand(
        ASYNC_TOKEN, name="asyncDependencies", default=(), kw_only=True
    )

    result_names = names_of_fields

    @staticmethod
    def parse_async_dependencies(p: OpParser) -> tuple[Type | None, list[OperandName]]:
        start = p.start
        is_async = p.accept("async")
        if is_async and not p.names_results:
            raise p.error("needs to be named when marked 'async'", start)
        return TOKEN if is_async else None, p.accept_operands("[")

    @staticmethod
    def print_async_dependencies(p: OpPrinter, op: Operation, token: Type | None, after: Sequence[Value]) -> None:
        if token is not None:
            p.write("async " if after else "async")
        if after:
            p.write("[")
            p.operands(after)
            p.write("]")
