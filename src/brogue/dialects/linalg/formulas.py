"""Formulas: the operands of a named op and the value of its elements, from which its payload is made.

The value is an expression in Python's syntax. Each function in it becomes the op of `arith`, `math` or `complex` that
suits the types of its arguments, so one formula serves every element type.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from brogue.dialects.linalg.attributes import ARITY
from brogue.dialects.linalg.notation import Indexing, parse_expressions
from brogue.ir import types
from brogue.ir.attributes import IntegerAttr
from brogue.ir.construction import create_op
from brogue.ir.context import DEFAULT_CONTEXT
from brogue.ir.core import Block, Value
from brogue.ir.numbers import exact_number_attr
from brogue.ir.term import Attribute, Type
from brogue.ir.types import F64, I64, INDEX, ComplexType, FloatType, IntegerType
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

_OPERATORS: dict[type[ast.operator], str] = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
_SHORT_NAMES = {"max": "max_signed", "min": "min_signed"}
_TYPES: dict[str, Type] = {name: getattr(types, name.upper()) for name in "i1 i8 i16 i32 i64 f16 bf16 f32 f64".split()}
_FUNCTIONS = ARITY | dict.fromkeys(_SHORT_NAMES, 2) | dict.fromkeys(["cast", "cast_unsigned", *_TYPES], 1)

_COMPLEX, _FLOAT, _BOOL, _INTEGER = range(4)
_BINARY_OPS = {  # for each of those four kinds of operand
    "add": ("complex.add", "arith.addf", "arith.ori", "arith.addi"),
    "sub": ("complex.sub", "arith.subf", "", "arith.subi"),
    "mul": ("complex.mul", "arith.mulf", "arith.andi", "arith.muli"),
    "div": ("complex.div", "arith.divf", "", "arith.divsi"),
    "div_unsigned": ("", "", "", "arith.divui"),
    "max_signed": ("", "arith.maximumf", "arith.maxsi", "arith.maxsi"),
    "min_signed": ("", "arith.minimumf", "arith.minsi", "arith.minsi"),
    "max_unsigned": ("", "", "", "arith.maxui"),
    "min_unsigned": ("", "", "", "arith.minui"),
    "powf": ("", "math.powf", "", ""),
}


def _kind(lhs: Type, rhs: Type) -> int:
    if isinstance(lhs, ComplexType) and isinstance(rhs, ComplexType):
        return _COMPLEX
    if isinstance(lhs, FloatType) and isinstance(rhs, FloatType):
        return _FLOAT
    if isinstance(lhs, IntegerType) and isinstance(rhs, IntegerType):
        return _BOOL if lhs.width == rhs.width == 1 else _INTEGER
    message = "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or allInteger"
    raise Error(f"{message}, got '{lhs}' and '{rhs}'")


class Payload:
    """Writes the block of a named op. It uses no builder, so that a parser may call it too."""

    def __init__(self, argument_types: Sequence[Type]) -> None:
        self.block = Block(argument_types)

    def _emit(self, name: str, operands: Sequence[Value], type: Type, **properties: Attribute) -> Value:
        return self.block.append(create_op(DEFAULT_CONTEXT.require_op(name), operands, [type], properties)).result

    def finish(self, values: Sequence[Value]) -> Block:
        self.block.append(create_op(DEFAULT_CONTEXT.require_op("linalg.yield"), values))
        return self.block

    def number(self, number: float, type: Type) -> Value:
        return self._emit("arith.constant", [], type, value=exact_number_attr(number, type))

    def index(self, loop: int) -> Value:
        return self._emit("linalg.index", [], INDEX, dim=IntegerAttr(loop, I64))

    def apply(self, function: str, values: Sequence[Value]) -> Value:
        """`function` is a case of `ElementwiseKindAttr`."""
        if function == "select":
            return self._emit("arith.select", values, values[1].type)
        return self._unary(function, *values) if len(values) == 1 else self._binary(function, *values)

    def _unary(self, function: str, value: Value) -> Value:
        type = value.type
        if not isinstance(type, FloatType):
            raise Error("unsupported non numeric type")
        if function == "reciprocal":
            return self._emit("arith.divf", [self.number(1, type), value], type)
        if function == "square":
            return self._emit("arith.mulf", [value, value], type)
        return self._emit({"negf": "arith.negf", "abs": "math.absf"}.get(function, f"math.{function}"), [value], type)

    def _binary(self, function: str, lhs: Value, rhs: Value) -> Value:
        kind = _kind(lhs.type, rhs.type)
        name = _BINARY_OPS[function][kind]
        if name:
            return self._emit(name, [lhs, rhs], lhs.type)
        if function.endswith("_unsigned"):
            raise Error(f"unsupported operation: unsigned {function.removesuffix('_unsigned')} not on uint")
        raise Error(f"unsupported operation: {function} with {'bools' if kind == _BOOL else lhs.type}")

    def cast(self, value: Value, type: Type, unsigned: bool = False) -> Value:
        """The value as a `type`. If there is no such conversion it stays as it is, and what uses it refuses it."""
        source = value.type
        if source is type:
            return value
        if isinstance(type, ComplexType) and isinstance(type.element_type, FloatType):
            return self._to_complex(value, type, unsigned)
        name = _conversion(source, type, unsigned)
        return self._emit(name, [value], type) if name else value

    def _to_complex(self, value: Value, type: ComplexType, unsigned: bool) -> Value:
        source, part = value.type, type.element_type
        if isinstance(source, ComplexType) and isinstance(source.element_type, FloatType):
            halves = [self._emit(name, [value], source.element_type) for name in ("complex.re", "complex.im")]
            return self._emit("complex.create", [self.cast(half, part) for half in halves], type)
        if isinstance(source, FloatType | IntegerType):
            return self._emit("complex.create", [self.cast(value, part, unsigned), self.number(0, part)], type)
        return value


def _conversion(source: Type, target: Type, unsigned: bool) -> str:
    sign = "ui" if unsigned else "si"
    match source, target:
        case FloatType(), IntegerType():
            return f"arith.fpto{sign}"
        case IntegerType(), FloatType():
            return f"arith.{sign}tofp"
        case IntegerType(), IntegerType() if source.width != target.width:
            return f"arith.ext{sign}" if source.width < target.width else "arith.trunci"
        case FloatType(), FloatType() if source.width != target.width:
            return "arith.extf" if source.width < target.width else "arith.truncf"
    return "arith.index_cast" if source is INDEX and isinstance(target, IntegerType) else ""


class Formula(Indexing):
    """What a named op computes: `Formula("A[m, k], B[k, n] -> C[m, n]", "C + cast(A) * cast(B)")`.

    In `value`, the name of an operand stands for its element, and that of a loop for its counter. There is one
    expression for each destination.
    """

    def __init__(self, operands: str, value: str, loops: str = "") -> None:
        super().__init__(operands, loops)
        self._values = parse_expressions(value)
        wanted = len(self.names) - self.num_ins
        if len(self._values) != wanted:
            raise Error(
                f"expected a value for each of the {wanted} destinations, but '{value}' has {len(self._values)}"
            )
        for each in self._values:
            self._check(each)

    def _check(self, node: ast.expr) -> None:
        parts: Sequence[ast.expr] = ()
        match node:
            case ast.Name(name):
                if name not in self.names and name not in self.loops:
                    raise Error(f"'{name}' is neither an operand nor a loop{suggestion(name, self.names + self.loops)}")
            case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
                pass
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                parts = left, right
            case ast.Call(ast.Name(name), parts, []):
                if name not in _FUNCTIONS:
                    raise Error(f"there is no function '{name}'{suggestion(name, _FUNCTIONS)}")
                if len(parts) != _FUNCTIONS[name]:
                    raise Error(f"'{name}' takes {_FUNCTIONS[name]} arguments, not {len(parts)}")
            case _:
                raise Error(f"a formula cannot hold '{ast.unparse(node)}'")
        for part in parts:
            self._check(part)

    def payload(self, element_types: Sequence[Type], unsigned: bool = False) -> Block:
        """The block for operands with these elements. With `unsigned`, `cast` takes integers as unsigned."""
        payload = Payload(element_types)
        targets = zip(self._values, element_types[self.num_ins :], strict=True)
        return payload.finish([_Evaluation(self, payload, type, unsigned).value(node, type) for node, type in targets])


class _Evaluation:
    """Writes the ops for the value of one destination, whose elements are of type `target`."""

    def __init__(self, formula: Formula, payload: Payload, target: Type, unsigned: bool) -> None:
        self.formula = formula
        self.payload = payload
        self.target = target
        self.unsigned = unsigned

    def value(self, node: ast.expr, number_type: Type | None = None) -> Value:
        match node:
            case ast.Name(name) if name in self.formula.names:
                return self.payload.block.arguments[self.formula.names.index(name)]
            case ast.Name(name):
                return self.payload.index(self.formula.loops.index(name))
            case ast.BinOp(left, op, right):
                return self.call(_OPERATORS[type(op)], [left, right])
            case ast.Call(ast.Name(name), arguments):
                return self.call(_SHORT_NAMES.get(name, name), arguments)
        number = ast.literal_eval(node)
        return self.payload.number(number, number_type or (F64 if isinstance(number, float) else I64))

    def cast(self, node: ast.expr, type: Type, unsigned: bool) -> Value:
        """A counter becomes a float by way of an integer. MLIR refuses that for an operand's element."""
        value = self.value(node)
        if value.type is INDEX and value.op is not None and isinstance(type, FloatType | ComplexType):
            value = self.payload.cast(value, I64)
        return self.payload.cast(value, type, unsigned)

    def call(self, function: str, nodes: Sequence[ast.expr]) -> Value:
        if function in _TYPES:
            return self.cast(nodes[0], _TYPES[function], False)
        if function in ("cast", "cast_unsigned"):
            return self.cast(nodes[0], self.target, self.unsigned or function == "cast_unsigned")
        # A number takes the type of the argument beside it, so the others come first.
        known = {node: self.value(node) for node in nodes if not isinstance(node, ast.Constant | ast.UnaryOp)}
        beside = [known[node].type for node in nodes[-2:] if node in known] or [self.target]
        return self.payload.apply(function, [known[n] if n in known else self.value(n, beside[0]) for n in nodes])
