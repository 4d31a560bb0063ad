"""The extended instruction sets: `GL.` is GLSL.std.450, and `CL.` is OpenCL.std."""

from __future__ import annotations

from typing import Any, Final

from brogue.declare import (
    PURE,
    SAME_OPERANDS_AND_RESULT_TYPE,
    Constraint,
    Operand,
    OpParser,
    OpPrinter,
    OpState,
    Trait,
    VariadicOperand,
    all_types_match,
    operand,
    result,
    types_match_with,
)
from brogue.dialects.spirv import constraints as c
from brogue.dialects.spirv.arithmetic import ONE_TYPE, UNARY, fields
from brogue.dialects.spirv.base import SpirvOp, family
from brogue.dialects.spirv.types import component_count
from brogue.ir.core import Value
from brogue.ir.term import Type
from brogue.ir.types import FunctionType, IntegerType, VectorType, element_type_or_self

_NARROW_FLOATS: Final = c.scalar_or_vector(c.NARROW_FLOAT)
_CONVERTS: Final = "attr-dict $operand `:` type($operand) `->` type($result)"


def _pointwise(prefix: str, names: str, operands: str, constraint: Constraint) -> None:
    names = " ".join(f"{prefix}.{name}" for name in names.split())
    syntax = UNARY if operands == "operand" else ONE_TYPE
    family(names, SpirvOp, PURE, SAME_OPERANDS_AND_RESULT_TYPE, syntax=syntax, **fields(operands, constraint))


_pointwise("CL", "acos acosh asin asinh atan atanh ceil cos cosh erf exp fabs floor log", "operand", c.FLOATS)
_pointwise("CL", "rint round rsqrt sin sinh sqrt tan tanh", "operand", c.FLOATS)
_pointwise("CL", "atan2 fmax fmin pow", "lhs rhs", c.FLOATS)
_pointwise("CL", "fma mix", "x y z", c.FLOATS)
_pointwise("CL", "s_abs", "operand", c.INTEGERS)
_pointwise("CL", "s_max s_min u_max u_min", "lhs rhs", c.INTEGERS)
_pointwise("GL", "Ceil FAbs FSign Floor Fract InverseSqrt Normalize Round RoundEven Sqrt", "operand", c.FLOATS)
_pointwise("GL", "Acos Acosh Asin Asinh Atan Atanh Cos Cosh Sin Sinh Tan Tanh", "operand", _NARROW_FLOATS)
_pointwise("GL", "Exp Exp2 Log Log2", "operand", _NARROW_FLOATS)
_pointwise("GL", "Cross FMax FMin Reflect", "lhs rhs", c.FLOATS)
_pointwise("GL", "Pow", "lhs rhs", _NARROW_FLOATS)
_pointwise("GL", "FindILsb SAbs SSign", "operand", c.INTEGERS)
_pointwise("GL", "FindSMsb FindUMsb", "operand", c.scalar_or_vector(c.INT32))
_pointwise("GL", "SMax SMin UMax UMin", "lhs rhs", c.INTEGERS)


class _Ternary(SpirvOp, traits=(PURE,)):
    """Written with one type; in generic form where the types differ, which MLIR allows."""

    @classmethod
    def parse(cls, p: OpParser, state: OpState) -> None:
        start = p.start
        is_generic = p.spelling == "("
        names = p.parse_operands("(" if is_generic else "")
        state.attributes.update(p.accept_attribute_dict())
        type = p.parse_colon_type()
        if not is_generic:
            state.operands, state.result_types = p.resolve_all(names, type), [type]
        elif isinstance(type, FunctionType):
            state.operands, state.result_types = p.resolve_all(names, type.inputs, start), list(type.results)
        else:
            raise p.error("expected function type", start)

    def print(self, p: OpPrinter) -> None:
        if any(type is not self.result.type for type in self.operand_types):
            p.generic_op(self, with_name=False)
            return
        p.write(" ")
        p.operands(self.operands)
        p.op_attributes(self)
        p.write(" : ")
        p.type(self.result.type)


family("GL.FClamp GL.Fma", _Ternary, **fields("x y z", c.FLOATS))
family("GL.SClamp GL.UClamp", _Ternary, **fields("x y z", c.INTEGERS))
family(
    "GL.FMix",
    SpirvOp,
    PURE,
    all_types_match("x", "y", "a", "result"),
    syntax="attr-dict $x `:` type($x) `,` $y `:` type($y) `,` $a `:` type($a) `->` type($result)",
    **fields("x y a", c.FLOATS),
)


def _gives_element(name: str) -> Trait:
    return types_match_with("result type must match operand element type", name, "result", element_type_or_self)


family(
    "GL.Distance",
    SpirvOp,
    PURE,
    all_types_match("p0", "p1"),
    _gives_element("p0"),
    syntax="operands attr-dict `:` type($p0) `,` type($p1) `->` type($result)",
    **fields("p0 p1", c.FLOATS, c.FLOAT),
)
family(
    "GL.Length",
    SpirvOp,
    PURE,
    _gives_element("operand"),
    syntax="$operand attr-dict `:` type($operand) `->` type($result)",
    **fields("operand", c.FLOATS, c.FLOAT),
)
for _format, _length in (("Half2x16", 2), ("Snorm4x8", 4)):
    _unpacked = c.vector(c.FLOAT32, [_length])
    family(f"GL.Pack{_format}", SpirvOp, PURE, syntax=_CONVERTS, **fields("operand", _unpacked, c.INT32))
    family(f"GL.Unpack{_format}", SpirvOp, PURE, syntax=_CONVERTS, **fields("operand", c.INT32, _unpacked))


def _verify_frexp(op: Any) -> None:
    members, given = op.result.type.body, op.operand.type
    if len(members) != 2:
        raise op.error("result type must be a struct type with two memebers", named=False)
    significand, exponent = members
    if significand is not given:
        raise op.error("member zero of the resulting struct type must be the same type as the operand", named=False)
    component = exponent.element_type if isinstance(exponent, VectorType) else exponent
    if not isinstance(component, IntegerType) or component.width != 32:
        gap = "" if isinstance(exponent, VectorType) else " "  # MLIR's two messages differ by this
        message = f"member one of the resulting struct type must{gap}be a scalar or vector of 32 bit integer type"
        raise op.error(message, named=False)
    if isinstance(given, VectorType) != isinstance(exponent, VectorType) or (
        component_count(given) != component_count(exponent)
    ):
        message = "member one of the resulting struct type must have the same number of components as the operand type"
        raise op.error(message, named=False)


family(
    "GL.FrexpStruct",
    SpirvOp,
    PURE,
    syntax=_CONVERTS,
    verify_signature=_verify_frexp,
    **fields("operand", c.FLOATS, c.STRUCT),
)


class GLLdexp(
    SpirvOp,
    name="spirv.GL.Ldexp",
    traits=(PURE, all_types_match("x", "y")),
    syntax="attr-dict $x `:` type($x) `,` $exp `:` type($exp) `->` type($y)",
):
    """`x` times two to the power `exp`."""

    x: Operand[Type] = operand(c.FLOATS)
    exp: Operand[Type] = operand(c.INTEGERS)
    result: Value[Type] = result(c.FLOATS, name="y")

    def verify_signature(self) -> None:
        if isinstance(self.x.type, VectorType) != isinstance(self.exp.type, VectorType):
            raise self.error("operands must both be scalars or vectors")
        if component_count(self.x.type) != component_count(self.exp.type):
            raise self.error("operands must have the same number of elements")


class CLPrintf(
    SpirvOp,
    name="spirv.CL.printf",
    syntax="$format ( $arguments^ )? attr-dict `:` type($format) ( `,` type($arguments)^ )? `->` type($result)",
):
    """C's `printf`."""

    format: Operand[Type] = operand(c.POINTER)
    arguments: VariadicOperand[Type] = operand(c.ANY, default=())
    result: Value[Type] = result(c.INTEGER)
