"""The `OpenCL.std` set, and the relational functions."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any, Final

from brogue.conversions.llvm_to_spirv.builder import Builder, V, known
from brogue.conversions.llvm_to_spirv.builtins.table import Call, builtin, one_of
from brogue.conversions.llvm_to_spirv.types import is_bool, is_integer, lanes, scalar, shaped_like, vector_of
from brogue.dialects.spirv import grammar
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


def _standard(b: Builder, name: str, type: Any, *given: V) -> Any:
    arguments = list(given)
    if name in _GIVES_INTEGERS or name in _GIVES_FLOATS:
        arguments[-1] = b.pointer_to(arguments[-1], type if name in _GIVES_FLOATS else shaped_like(type, I32))
    elif lanes(type) > 1 and not name.startswith("shuffle"):
        arguments = [b.splat(each, lanes(type)) for each in arguments]
    return b.op(f"CL.{name}", type, *arguments)


@builtin(one_of(name for name in _STANDARD if name[:2] not in ("s_", "u_")))
@builtin(f"__spirv_ocl_{one_of(_STANDARD)}{_RESULT_SUFFIX}")
def _by_name(b: Builder, call: Call, *arguments: V) -> Any:
    if call.words[0] == "select" and is_bool(arguments[2].type):
        return b.select(arguments[2], arguments[1], arguments[0])
    return _standard(b, call.words[0], call.type, *arguments)


@builtin(one_of(_BY_SIGN))
def _by_type(b: Builder, call: Call, *arguments: V) -> Any:
    name = f"{'u' if call.is_unsigned else 's'}_{call.name}" if is_integer(call.type) else _OF_FLOATS[call.name]
    return _standard(b, name, call.type, *arguments)


def _sum_of_products(b: Builder, type: Any, x: V, y: V, signs: Sequence[bool], start: V | None) -> V:
    """Only the last addition, of `start`, saturates."""
    wide = shaped_like(x.type, type)
    products = b.elements(b.same("IMul", b.resize(x, wide, signs[0]), b.resize(y, wide, signs[1])))
    total = reduce(lambda first, second: b.same("IAdd", first, second), products)
    return total if start is None else b.same(f"CL.{'s' if any(signs) else 'u'}_add_sat", total, start)


@builtin("dot(?:_acc_sat)?")
def _dot(b: Builder, call: Call, x: V, y: V, start: V | None = None) -> Any:
    if not is_integer(x.type):
        return b.op("FMul" if lanes(x.type) == 1 else "Dot", call.type, x, y)
    first, second = call.parameters[:2]
    signs = not first.is_unsigned, not (first if second.type is None else second).is_unsigned
    return _sum_of_products(b, call.type, x, y, signs, start)


@builtin("dot(?:_acc_sat)?_4x8packed_([su])([su])_u?int")
def _packed_dot(b: Builder, call: Call, x: V, y: V, start: V | None = None) -> V:
    x, y = (b.bitcast(each, vector_of(4, I8)) for each in (x, y))
    return _sum_of_products(b, call.type, x, y, [each == "s" for each in call.words], start)


@builtin(one_of(_RELATIONS))
def _relation(b: Builder, call: Call, *arguments: V) -> V:
    return b.resize(b.test(_RELATIONS[call.name], *arguments), call.type, signed=lanes(call.type) > 1)


@builtin("(any|all)")
def _signs(b: Builder, call: Call, value: V) -> V:
    signs = value if is_bool(value.type) else b.test("SLessThan", value, 0)
    return b.resize(signs if lanes(value.type) == 1 else b.op(call.name.title(), I1, signs), call.type)


@builtin(rf"(?:__spirv_ocl_)?vload(a?_half)?(?:\d*|n){_RESULT_SUFFIX}")
def _load(b: Builder, call: Call, offset: V, pointer: V, count: V | None = None) -> Any:
    half, size = call.words[0], lanes(call.type)
    pointer, offset = b.pointer_to(pointer, F16 if half else scalar(call.type)), b.resize(offset, b.target.size_type)
    if size > 1:
        return b.op(f"CL.vload{half}n", call.type, offset, pointer, size)
    return b.op("CL.vload_half", call.type, offset, pointer) if half else b.load(b.offset(pointer, offset), call.type)


@builtin(rf"(?:__spirv_ocl_)?vstore(a?_half)?(?:\d*|n)(?:_r|_{one_of(ROUNDINGS)})?")
def _store(b: Builder, call: Call, data: V, offset: V, pointer: V, mode: V | None = None) -> None:
    half, rounding = call.words
    pointer, offset = b.pointer_to(pointer, F16 if half else scalar(data.type)), b.resize(offset, b.target.size_type)
    modes = [ROUNDINGS[rounding]] if rounding else [] if mode is None else [known(mode, "rounding mode")]
    if lanes(data.type) == 1 and not half:
        b.store(b.offset(pointer, offset), data)
    else:
        name = f"vstore{half}n" if lanes(data.type) > 1 else "vstore_half"
        b.op(f"CL.{name}{'_r' * len(modes)}", None, data, offset, pointer, *modes)


@builtin("(?:__spirv_ocl_)?prefetch")
def _prefetch(b: Builder, call: Call, pointer: V, count: V) -> None:
    """Only a hint, so it is dropped."""


@builtin("(?:__spirv_ocl_)?printf")
def _print(b: Builder, call: Call, text: V, *arguments: V) -> Any:
    strings = [b.pointer_to(each, I8) if hasattr(each.type, "pointee") else each for each in (text, *arguments)]
    return b.resize(b.op("CL.printf", I32, *strings), call.type or I32, signed=True)
