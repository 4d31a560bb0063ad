"""Reads a formula such as `norm(x, y) = sqrt(x*x + y*y)`. Python's parser knows the syntax of both sides."""

import ast

from brogue import Block, Error, Operation, Region, Value, create
from brogue.dialects import func
from brogue.types import DYNAMIC, F64, FunctionType, MemRefType

from .dialect import Apply, Map, Number, Yield

OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}


def read(formula: str) -> Operation:
    """A module with one function, which takes an array for each variable and one for the result."""
    head, _, right = formula.partition("=")
    name, _, variables = head.strip().removesuffix(")").partition("(")
    names = [variable.strip() for variable in variables.split(",")]

    body = Block([F64] * len(names))
    tree = ast.parse(right.strip(), mode="eval").body
    body.append(Yield(emit(tree, dict(zip(names, body.arguments, strict=True)), body)))

    entry = Block([MemRefType([DYNAMIC], F64)] * (len(names) + 1))
    *inputs, output = entry.arguments
    entry.append(Map(output, inputs, regions=[Region([body])]))
    entry.append(func.Return())

    top = Block()
    top.append(func.Func(name, FunctionType(entry.argument_types, []), regions=[Region([entry])]))
    return create("builtin.module", regions=[Region([top])])


def emit(node: ast.expr, variables: dict[str, Value], block: Block) -> Value:
    match node:
        case ast.Name(name) if name in variables:
            return variables[name]
        case ast.Constant(int(number) | float(number)):
            return block.append(Number(float(number))).result
        case ast.UnaryOp(ast.USub(), inner):
            operator, inputs = "mul", [ast.Constant(-1), inner]
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            operator, inputs = OPERATORS[type(sign)], [left, right]
        case ast.Call(ast.Name(operator), inputs, []):
            pass
        case _:
            raise Error(f"calc does not know '{ast.unparse(node)}'")
    return block.append(Apply(operator, [emit(each, variables, block) for each in inputs])).result
