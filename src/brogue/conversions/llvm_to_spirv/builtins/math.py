"""The `OpenCL.std` set, and the relational functions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import Final

from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.lowering import OpenCLLowering
from brogue.conversions.llvm_to_spirv.types import is_bool, is_integer, lanes, scalar, shaped_like, vector_of
from brogue.dialects import spirv
from brogue.dialects.spirv import grammar, make
from brogue.dialects.spirv.make import known
from brogue.ir.core import Value
from brogue.ir.operands import ValueLike
from brogue.ir.term import Type
from brogue.ir.types import F16, I1, I8, I32

ROUNDINGS: Final = {"rte": 0, "rtz": 1, "rtp": 2, "rtn": 3}

_SPECIAL: Final = ("vload", "vstore", "printf", "prefetch")
_STANDARD: Final = [name for name in grammar.instructions(grammar.OPENCL).by_name if not name.startswith(_SPECIAL)]
_BY_SIGN: Final = [name[2:] for name in _STANDARD if name.startswith("s_")]
_OF_FLOATS: Final = {"min": "fmin_common", "max": "fmax_common", "clamp": "fclamp"}
_GIVES_INTEGERS: Final = ("frexp", "lgamma_r", "remquo")
_GIVES_FLOATS: Final = ("fract", "modf", "sincos")
_RELATIONS: Final = {
    "isequal": "FOrdEqual",
    "isnotequal": "FUnordNotEqual",
    "isgreater": "FOrdGreaterThan",
    "isgreaterequal": "FOrdGreaterThanEqual",
    "isless": "FOrdLessThan",
    "islessequal": "FOrdLessThanEqual",
    "islessgreater": "FOrdNotEqual",
    "isordered": "Ordered",
    "isunordered": "Unordered",
    "isfinite": "IsFinite",
    "isinf": "IsInf",
    "isnan": "IsNan",
    "isnormal": "IsNormal",
    "signbit": "SignBitSet",
}
_RESULT_SUFFIX: Final = r"(?:_R\w+)?"


def _standard(name: str, type: Type, *given: Value) -> Value:
    arguments = list(given)
    if name in _GIVES_INTEGERS or name in _GIVES_FLOATS:
        arguments[-1] = make.pointer_to(arguments[-1], type if name in _GIVES_FLOATS else shaped_like(type, I32))
    elif lanes(type) > 1 and not name.startswith("shuffle"):
        arguments = [make.splat(each, lanes(type)) for each in arguments]
    return make.instruction(f"CL.{name}", type, *arguments).result


@builtin(one_of(name for name in _STANDARD if name[:2] not in ("s_", "u_")))
@builtin(f"__spirv_ocl_{one_of(_STANDARD)}{_RESULT_SUFFIX}")
def _by_name(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    if call.words[0] == "select" and is_bool(arguments[2].type):
        return make.select(arguments[2], arguments[1], arguments[0])
    return _standard(call.words[0], call.type, *arguments)


@builtin(one_of(_BY_SIGN))
def _by_type(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    name = f"{'u' if call.is_unsigned else 's'}_{call.name}" if is_integer(call.type) else _OF_FLOATS[call.name]
    return _standard(name, call.type, *arguments)


def _sum_of_products(type: Type, x: Value, y: Value, signs: Sequence[bool], start: Value | None) -> Value:
    """Only the last addition, of `start`, saturates."""
    wide = shaped_like(x.type, type)
    products = make.elements(make.resize(x, wide, signs[0]) * make.resize(y, wide, signs[1]))
    total = reduce(add, products)
    return total if start is None else make.same(f"CL.{'s' if any(signs) else 'u'}_add_sat", total, start)


@builtin("dot(?:_acc_sat)?")
@builtin("__spirv_Dot(?:AccSat)?")
def _dot(lowering: OpenCLLowering, call: Call, x: Value, y: Value, start: Value | None = None) -> ValueLike:
    if not is_integer(x.type):
        return make.instruction("FMul" if lanes(x.type) == 1 else "Dot", call.type, x, y)
    if lanes(x.type) == 1:  # four bytes in each
        x, y = (make.bitcast(each, vector_of(4, I8)) for each in (x, y))
    first, second = call.parameters[:2]
    signs = not first.is_unsigned, not (first if second.type is None else second).is_unsigned
    return _sum_of_products(call.type, x, y, signs, start)


@builtin("dot(?:_acc_sat)?_4x8packed_([su])([su])_u?int")
def _packed_dot(lowering: OpenCLLowering, call: Call, x: Value, y: Value, start: Value | None = None) -> Value:
    x, y = (make.bitcast(each, vector_of(4, I8)) for each in (x, y))
    return _sum_of_products(call.type, x, y, [each == "s" for each in call.words], start)


@builtin(one_of(_RELATIONS))
def _relation(lowering: OpenCLLowering, call: Call, *arguments: Value) -> Value:
    return make.resize(make.test(_RELATIONS[call.name], *arguments), call.type, is_signed=lanes(call.type) > 1)


@builtin("(any|all)")
def _signs(lowering: OpenCLLowering, call: Call, value: Value) -> Value:
    signs = value if is_bool(value.type) else spirv.SLessThan(value, 0).result
    return make.resize(
        signs if lanes(value.type) == 1 else make.instruction(call.name.title(), I1, signs).result, call.type
    )


@builtin(rf"(?:__spirv_ocl_)?vload(a?_half)?(?:\d*|n){_RESULT_SUFFIX}")
def _load(lowering: OpenCLLowering, call: Call, offset: Value, pointer: Value, count: Value | None = None) -> ValueLike:
    half, size = call.words[0], lanes(call.type)
    pointer, offset = (
        make.pointer_to(pointer, F16 if half else scalar(call.type)),
        make.resize(offset, lowering.size_type),
    )
    if size > 1:
        return make.instruction(f"CL.vload{half}n", call.type, offset, pointer, size)
    return (
        make.instruction("CL.vload_half", call.type, offset, pointer).result
        if half
        else make.load(make.offset(pointer, offset), call.type)
    )


@builtin(rf"(?:__spirv_ocl_)?vstore(a?_half)?(?:\d*|n)(?:_r|_{one_of(ROUNDINGS)})?")
def _store(
    lowering: OpenCLLowering, call: Call, data: Value, offset: Value, pointer: Value, mode: Value | None = None
) -> None:
    half, rounding = call.words
    pointer, offset = (
        make.pointer_to(pointer, F16 if half else scalar(data.type)),
        make.resize(offset, lowering.size_type),
    )
    modes = [ROUNDINGS[rounding]] if rounding else [] if mode is None else [known(mode, "rounding mode")]
    if lanes(data.type) == 1 and not half:
        make.store(make.offset(pointer, offset), data)
    else:
        name = f"vstore{half}n" if lanes(data.type) > 1 else "vstore_half"
        make.instruction(f"CL.{name}{'_r' * len(modes)}", None, data, offset, pointer, *modes)


@builtin("(?:__spirv_ocl_)?prefetch")
def _prefetch(lowering: OpenCLLowering, call: Call, pointer: Value, count: Value) -> None:
    """Only a hint, so it is dropped."""


@builtin("(?:__spirv_ocl_)?printf")
def _print(lowering: OpenCLLowering, call: Call, text: Value, *arguments: Value) -> Value:
    strings = [make.pointer_to(each, I8) if hasattr(each.type, "pointee") else each for each in (text, *arguments)]
    return make.resize(make.instruction("CL.printf", I32, *strings).result, call.type or I32, is_signed=True)
