"""Turns a row of `table` into a class. The package hands these out; `named_ops.pyi` tells type checkers of them."""

from __future__ import annotations

from brogue.dialects.linalg.contractions import Contraction
from brogue.dialects.linalg.formulas import Formula
from brogue.dialects.linalg.named import Named, Windowed
from brogue.dialects.linalg.table import MULTIPLY_ADD, ROWS, class_name


def define(mnemonic: str) -> type[Named]:
    operands, value = ROWS[mnemonic][:2]
    formula = Formula(*ROWS[mnemonic])
    base: type[Named] = Named
    if formula.num_windows:
        base = Windowed
    elif value == MULTIPLY_ADD and "+" not in operands:
        base = Contraction
    summary = f"`{operands}`, where `C = {value}`."
    members = {"FORMULA": formula, "__doc__": summary, "__module__": "brogue.dialects.linalg"}
    return type(class_name(mnemonic), (base,), members, name=f"linalg.{mnemonic}")
