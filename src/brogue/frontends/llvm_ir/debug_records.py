"""Debug records, as `llvm.intr.dbg.*` ops.

Such an op has one operand, and a record may have more. Each further one is held by an op just before, which describes
the same part of the same variable. So to a tool that knows nothing of this, the last op at once overrides the others.
"""

from __future__ import annotations

from typing import Any, Final

from brogue.analysis.dominance import Dominance
from brogue.dialects import llvm
from brogue.dialects.llvm import kept
from brogue.frontends.llvm_ir.kept import labelled
from brogue.frontends.llvm_ir.lexer import Name
from brogue.frontends.llvm_ir.metadata import MetadataBuilder
from brogue.frontends.llvm_ir.syntax import Node, Operand
from brogue.frontends.llvm_ir.values import ValueBuilder
from brogue.ir.access import locate
from brogue.ir.attributes import UNIT, ArrayAttr, DictionaryAttr, DistinctAttr, IntegerAttr, StringAttr
from brogue.ir.construction import create_op
from brogue.ir.core import Block, Operation, Value
from brogue.ir.locations import Location
from brogue.ir.term import Attribute
from brogue.ir.types import I1

_UNKNOWN: Final = Operand("poison", I1, None, 0)
_ARGUMENT_COUNTS: Final = {"#dbg_value": 3, "#dbg_declare": 3, "#dbg_declare_value": 3, "#dbg_assign": 6}


class RecordBuilder:
    """For one function."""

    def __init__(self, values: ValueBuilder, metadata: MetadataBuilder) -> None:
        self._values = values
        self._debug = metadata.debug
        self._kept = metadata.kept
        self._unbound: list[tuple[Operation, Operand]] = []

    def add(self, block: Block, record: str, arguments: list[Any], location: Location, at: int) -> None:
        show = self._debug.show
        if record == "#dbg_label" and arguments and isinstance(label := show(arguments[0]), llvm.DILabelAttr):
            block.append(create_op(llvm.intrinsic("dbg.label").SPEC, attributes={"label": label}, location=location))
            return
        variable = show(arguments[1]) if len(arguments) == _ARGUMENT_COUNTS.get(record) else None
        if not isinstance(variable, llvm.DILocalVariableAttr):
            self._values.report.drop("debug information", record, at)
            return
        subject, _, computation, *others = arguments
        expression = self._debug.translate(computation)
        held: list[Operand] = []
        rest: dict[str, Attribute] = {}
        if not isinstance(subject, Operand) or not isinstance(expression, llvm.DIExpressionAttr):
            # The op itself says that the variable is unknown here, lest a debugger show a stale value.
            rest = {"value": self._argument(subject, held), "expression": self._kept.of(computation)}
            steps = getattr(expression, "operations", ())
            subject = _UNKNOWN
            expression = llvm.DIExpressionAttr([step for step in steps if step.opcode.endswith("fragment")])
        if others:
            rest["others"] = ArrayAttr([self._argument(each, held) for each in others])
        kind = "declare" if record == "#dbg_declare" and not rest else "value"
        if rest or record != f"#dbg_{kind}":
            rest |= {"kind": StringAttr(record.removeprefix("#dbg_")), "held": IntegerAttr(len(held))}
        spec = llvm.intrinsic(f"dbg.{kind}").SPEC
        marks: list[Attribute | None] = [*[UNIT] * len(held), DictionaryAttr(rest) if rest else None]
        for operand, mark in zip([*held, subject], marks, strict=True):
            op = create_op(spec, attributes={"varInfo": variable, "locationExpr": expression}, location=location)
            op.set_attribute(kept.RECORD, mark)
            locate(op, location, at)
            self._unbound.append((block.append(op), operand))

    def _argument(self, item: Any, held: list[Operand]) -> Attribute:
        if isinstance(item, Operand):
            held.append(item)
            return labelled("held", IntegerAttr(len(held) - 1))
        if isinstance(item, Node) and item.kind == "DIArgList":
            return labelled("values", ArrayAttr([self._argument(each, held) for each in item.items]))
        return self._kept.of(item)

    def bind(self, locals: dict[Name, Value]) -> None:
        """Give the ops their operands. LLVM lets a record name a value that does not dominate it."""
        values, dominance = self._values, Dominance()
        for op, subject in self._unbound:
            is_known = subject.kind != "local" or subject.value in locals
            value = values.value(subject) if is_known else None
            if value is not None and subject.kind == "local" and not dominance.value_dominates(value, op):
                definition = value.op
                if op.name.endswith("declare") and definition is not None and definition.next_op is not None:
                    op.move_after(definition)
                else:
                    self._bind_late(op, value, dominance, subject.at)
                    value = None
            op.set_operands([values.hoist(llvm.Poison(result_types=[subject.type])) if value is None else value])

    def _bind_late(self, op: Operation, value: Value, dominance: Dominance, at: int) -> None:
        definition, block = value.op, value.parent_block
        if definition is not None and definition.successors:
            block = definition.successors[0]
        if block is None or not dominance.value_dominates(value, block.terminator):
            self._values.report.drop("debug information", "a value that is described before it is made", at)
            return
        id = DistinctAttr(ArrayAttr([]))
        op.set_attribute(kept.LATE, id)
        block.insert(llvm.Freeze(value, attributes={kept.LATE: id}), block.terminator)
