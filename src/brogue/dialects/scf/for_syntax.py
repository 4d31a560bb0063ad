"""The syntax of `scf.for`. Loops are common enough for this module to be compiled with the core."""

from __future__ import annotations

from typing import Final

from brogue.ir.attributes import UNIT
from brogue.ir.basic_types import INDEX
from brogue.ir.core import Operation, attribute_of
from brogue.ir.term import Type
from brogue.text.parsing.op_parser import Argument, OpParser, OpState
from brogue.text.printing.op_printer import OpPrinter

CARRIED_MISMATCH: Final = "mismatch in number of loop-carried values and defined values"


def parse_for(p: OpParser, state: OpState) -> None:
    if p.accept("unsigned"):
        state.attributes["unsignedCmp"] = UNIT
    counter = Argument(p.parse_operand())
    p.expect("=")
    operands = [p.parse_operand()]
    p.expect("to")
    operands.append(p.parse_operand())
    p.expect("step")
    operands.append(p.parse_operand())
    arguments = [counter]
    types: list[Type] = []
    if p.accept("iter_args"):
        carried, inits = p.parse_assignments()
        p.expect("->")
        state.result_types = types = p.parse_function_results()
        if len(carried) != len(types):
            raise p.error(CARRIED_MISMATCH, p.name_start)
        for index, argument in enumerate(carried):
            argument.type = types[index]
        arguments += carried
        operands += inits
    counter.type = type = p.parse_type() if p.accept(":") else INDEX
    state.regions = [p.parse_region(arguments)]
    p.ensure_terminator(state.regions[0], "scf.yield")
    state.operands = p.resolve_all(operands, [type, type, type, *types])
    if p.spelling == "{":
        state.attributes.update(p.parse_attribute_dict())


def print_for(p: OpPrinter, op: Operation) -> None:
    operands, body = list(op.operands), op.regions[0]
    arguments, inits = body.entry.arguments, operands[3:]
    p.write(" unsigned " if attribute_of(op, "unsignedCmp") is not None else " ")
    p.operand(arguments[0])
    p.write(" = ")
    p.operand(operands[0])
    p.write(" to ")
    p.operand(operands[1])
    p.write(" step ")
    p.operand(operands[2])
    if inits:
        p.write(" iter_args")
        p.assignments(arguments[1:], inits)
        p.write(" -> (")
        p.types_of(inits)
        p.write(")")
    if arguments[0].type is not INDEX:
        p.write("  : ")
        p.type(arguments[0].type)
    p.write(" ")
    p.region(body, False, bool(inits))
    p.op_attributes(op, ("unsignedCmp",))
