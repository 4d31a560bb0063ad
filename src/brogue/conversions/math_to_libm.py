"""`--convert-math-to-libm`: turns ops of `math` into calls of the C library.

One run of the lowering driver. A vector is taken apart into its elements, a float of 16 bits is extended to `f32`, and
each function is declared once, at the start of the symbol table around its first call. An op stays if the module
already uses the function's name for something else.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

from brogue.analysis.symbols import SymbolTables, nearest_symbol_table
from brogue.dialects import arith, func, vector
from brogue.ir.attributes import UNIT
from brogue.ir.builder import building_at_start
from brogue.ir.core import Operation, Value
from brogue.ir.term import Type
from brogue.ir.types import BF16, F16, F32, F64, FunctionType, VectorType
from brogue.passes import define_pass
from brogue.rewrite import ConversionRewriter, Lowering, RuleSet

_SAME_NAME: Final = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor fma log log10 log1p log2"
    " round roundeven sin sinh sqrt tan tanh trunc"
)
# Many C libraries have no `rsqrt`, so that op divides by what `sqrt` gives.
_C_NAMES: Final = {f"math.{name}": name for name in _SAME_NAME.split()} | {
    "math.absf": "fabs",
    "math.powf": "pow",
    "math.rsqrt": "sqrt",
}
_CALLED_AS: Final[dict[Type, Type]] = {F16: F32, BF16: F32, F32: F32, F64: F64}
_RULES: Final = RuleSet(mirror=False)


@define_pass("convert-math-to-libm", title="ConvertMathToLibmPass")
def convert_math_to_libm(op: Operation) -> bool:
    """Rewrite mathematical functions of floats as calls of the C library."""
    return _ToLibm(op).run(op)


class _ToLibm(Lowering):
    def __init__(self, root: Operation) -> None:
        super().__init__(_RULES)
        self.root = root
        self.tables = SymbolTables()

    def declared(self, name: str, type: FunctionType) -> func.Func | None:
        """The C function, unless its name is taken, or it would have to go outside of what the pass may change."""
        owner = nearest_symbol_table(self.op)
        if owner is None:
            return None
        table = self.tables.of(owner)
        found = table.lookup(name)
        if found is None and self.root.is_ancestor_of(owner):
            with building_at_start(owner.regions[0].entry):
                found = func.Func(name, type, "private", attributes={"llvm.readnone": UNIT})
            table.insert(found, found.next_op)
        return found if isinstance(found, func.Func) and found.is_external and found.function_type is type else None


def _call(op: Operation, function: func.Func, operands: Sequence[Value[Any]]) -> Value:
    type, wide = operands[0].type, function.output_types[0]
    found: Value = function(*[each if type is wide else arith.ExtF.build(each, wide) for each in operands]).result
    if op.name == "math.rsqrt":
        found = 1.0 / found
    return found if type is wide else arith.TruncF.build(found, type).result


@_RULES.on(*_C_NAMES)
def call_library(op: Operation, rewriter: ConversionRewriter) -> Operation | Value | None:
    type = op.result.type
    is_vector = isinstance(type, VectorType) and not type.is_scalable
    wide = _CALLED_AS.get(type.element_type if is_vector else type)
    if wide is None:
        return None
    name = _C_NAMES[op.name] + "f" * (wide is F32)
    function = rewriter.state.declared(name, FunctionType([wide] * len(op.operands), [wide]))
    if function is None:
        return None
    if not is_vector:
        return _call(op, function, op.operands)
    lanes = zip(*[vector.ToElements(operand).elements for operand in op.operands], strict=True)
    return vector.FromElements([_call(op, function, each) for each in lanes], result_types=[type])
