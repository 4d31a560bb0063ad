"""Reads a formula such as `norm(x, y) = sqrt(x*x + y*y)`. Python's parser knows the syntax of both sides."""

import ast

from brogue import Error, Operation, Value, building
from brogue.dialects import func
from brogue.types import DYNAMIC, F64, MemRefType

from .dialect import Apply, Map, Number, Yield

OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}


def read(formula: str) -> Operation:
    """A module with one function, which takes an array for each variable and one for the result."""
    head, _, right = formula.partition("=")
    name, _, variables = head.strip().removesuffix(")").partition("(")
    names = [variable.strip() for variable in variables.split(",")]
    tree = ast.parse(right.strip(), mode="eval").body
    with building() as module:

        @func.define(*[MemRefType([DYNAMIC], F64)] * (len(names) + 1), name=name)
        def fill(*arrays: Value) -> None:
            with Map(arrays[-1], arrays[:-1]).body.add_block([F64] * len(names)) as elements:
                Yield(emit(tree, dict(zip(names, elements, strict=True))))

    return module


def emit(node: ast.expr, variables: dict[str, Value]) -> Value:
    match node:
        case ast.Name(name) if name in variables:
            return variables[name]
        case ast.Constant(int(number) | float(number)):
            return Number(float(number)).result
        case ast.UnaryOp(ast.USub(), inner):
            operator, inputs = "mul", [ast.Constant(-1), inner]
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            operator, inputs = OPERATORS[type(sign)], [left, right]
        case ast.Call(ast.Name(operator), inputs, []):
            pass
        case _:
            raise Error(f"calc does not know '{ast.unparse(node)}'")
    return Apply(operator, [emit(each, variables) for each in inputs]).result
