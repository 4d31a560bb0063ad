"""The `calc` dialect: formulas over the elements of arrays."""

from brogue import Region, Value
from brogue.declare import (
    F64_ATTR,
    PURE,
    TERMINATOR,
    Dialect,
    Enum,
    Op,
    Operand,
    VariadicOperand,
    enum_attr,
    memref_of,
    of_rank,
    operand,
    prop,
    region,
    result,
)
from brogue.types import F64, FloatType, MemRefType

OPERATOR = Enum("Operator", ["add", "sub", "mul", "div", "pow", "sqrt", "exp"])
ARRAY = of_rank(memref_of(F64), 1)


class Number(Op, name="calc.number", traits=[PURE], syntax="$value attr-dict"):
    """A constant."""

    value: float = prop(F64_ATTR)
    result: Value[FloatType] = result(F64)


class Apply(Op, name="calc.apply", traits=[PURE], syntax="$operator `(` $inputs `)` attr-dict"):
    """An operator or a function."""

    operator: str = prop(enum_attr(OPERATOR))
    inputs: VariadicOperand[FloatType] = operand(F64, variadic=True)
    result: Value[FloatType] = result(F64)

    def verify(self) -> None:
        wanted = 1 if self.operator in ("sqrt", "exp") else 2
        if len(self.inputs) != wanted:
            raise self.error(f"needs {wanted} input(s) for '{self.operator}'")


class Map(Op, name="calc.map", syntax="`(` $inputs `)` `into` $output attr-dict `:` type(operands) $body"):
    """Fills `output` with what the body yields for the elements of `inputs`."""

    output: Operand[MemRefType] = operand(ARRAY)
    inputs: VariadicOperand[MemRefType] = operand(ARRAY, variadic=True)
    body: Region = region()


class Yield(Op, name="calc.yield", traits=[PURE, TERMINATOR], syntax="$value attr-dict"):
    """Ends the body of a map."""

    value: Operand[FloatType] = operand(F64)


DIALECT = Dialect("calc", [Number, Apply, Map, Yield], lowering=f"{__package__}.lowering")
