"""The table of the `llvm.intr.*` ops."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from brogue.declare import (
    ANY_FLOAT,
    ANY_INTEGER,
    ANY_TYPE,
    F64_ATTR,
    I32_ATTR,
    I64_ATTR,
    PURE,
    READ,
    SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE,
    SAME_OPERANDS_ELEMENT_TYPE,
    SAME_TYPE_OPERANDS,
    SIGNLESS_INTEGER,
    UNIT_ATTR,
    WRITE,
    all_types_match,
    enum_attr,
    instance_of,
    integer_attr,
    predicate_trait,
)
from brogue.dialects.llvm.arithmetic import FastMathOp
from brogue.dialects.llvm.bulk_slots import Copy, Fill
from brogue.dialects.llvm.calls import Bundled
from brogue.dialects.llvm.constraints import (
    ANY,
    DEFAULT_POINTER,
    FLOAT,
    FLOATS,
    INTEGERS,
    MASK,
    ONE_TYPE,
    POINTER,
    POINTERS,
    TOKEN,
    VECTOR,
    scalar_or_vector_of,
    vector_of,
)
from brogue.dialects.llvm.debug_info import DIExpressionAttr, DILabelAttr, DILocalVariableAttr
from brogue.dialects.llvm.enums import FP_EXCEPTIONS, ROUNDING_MODE
from brogue.dialects.llvm.intrinsic_ops import (
    Constrained,
    Declaration,
    Fields,
    Intrinsic,
    Marker,
    Observation,
    Operand,
    Property,
    WithParameterAttributes,
)
from brogue.dialects.llvm.memory import MemoryAccess
from brogue.dialects.llvm.metadata import AliasScopeAttr
from brogue.dialects.llvm.types import StructType, scalar_of
from brogue.ir.attributes import IntegerAttr
from brogue.ir.core import Operation
from brogue.ir.term import Type
from brogue.ir.types import I1, I8, I32, VectorType
from brogue.support.diagnostics import Error
from brogue.support.spelling import suggestion

INTRINSICS: Final[dict[str, Intrinsic]] = {}
"""By the name of the op, without `llvm.intr.`."""


def intrinsic(name: str) -> Any:
    """The class of the op `llvm.intr.NAME`: `intrinsic("fabs")(x)`."""
    if name not in INTRINSICS:
        raise Error(f"there is no op 'llvm.intr.{name}'{suggestion(name, INTRINSICS)}")
    return INTRINSICS[name].cls


def _add(names: str, fields: Fields, overloads: str = "", prefix: str = "", **settings: Any) -> None:
    for name in names.split():
        INTRINSICS[prefix + name] = Intrinsic(prefix + name, fields, overloads, **settings)


_pure = partial(_add, traits=(PURE,))
_void = partial(_add, result=None)

_FUNCTIONAL = "attr-dict `:` functional-type(operands, results)"
_CALL = f"`(` operands `)` {_FUNCTIONAL}"
_RESULT_ONLY = "attr-dict `:` type($res)"
_UNIFORM = (PURE, *ONE_TYPE)
_FAST = (FastMathOp,)
_BIT = Property(integer_attr(I1))
_WORD = Property(I32_ATTR)
_LONG = Property(I64_ATTR)
_INTEGER_VECTOR = vector_of(SIGNLESS_INTEGER)
_FLOAT_VECTOR = vector_of(ANY_FLOAT)


def _on_pointer(name: str) -> str:
    return f"${name} attr-dict `:` qualified(type(${name}))"


# Arithmetic.


def _verify_sincos(op: Operation) -> None:
    type, operand = op.result.type, op.operands[0].type
    if not isinstance(type, StructType) or type.body != (operand, operand):
        message = "expected result type to be an homogeneous struct with two elements matching the operand type"
        raise op.error(f"{message}, but got '{type}'")


_integer = partial(_add, overloads="0", traits=_UNIFORM, syntax=_CALL)
_float = partial(_integer, bases=_FAST)
_integer("bitreverse bswap ctpop", {"in": INTEGERS})
_integer("smax smin umax umin", dict.fromkeys("ab", INTEGERS))
_integer("sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat", dict.fromkeys("ab", INTEGERS))
_integer("fshl fshr", dict.fromkeys("abc", INTEGERS))
_float("exp exp2 exp10 log log2 log10 sqrt sin cos tan asin acos atan sinh cosh tanh", {"in": FLOATS})
_float("fabs ceil floor round roundeven trunc rint nearbyint", {"in": FLOATS})
_float("copysign pow atan2 maxnum minnum maximum minimum", dict.fromkeys("ab", FLOATS))
_float("fma fmuladd", dict.fromkeys("abc", FLOATS))
_add("ctlz cttz", {"in": INTEGERS, "is_zero_poison": _BIT}, "0", traits=_UNIFORM)
_pure("abs", {"in": INTEGERS, "is_int_min_poison": _BIT}, "0")
_pure("is.fpclass", {"in": FLOATS, "bit": _WORD}, "0")
_pure("powi ldexp", {"val": FLOATS, "power": SIGNLESS_INTEGER}, "0 1", bases=_FAST, syntax=_CALL)
_pure("frexp", {"val": FLOATS}, "r0 r1", bases=_FAST, syntax=_CALL)
_pure("sincos", {"val": FLOATS}, "0", bases=_FAST, syntax=_CALL, verify=_verify_sincos)
_pure("lround lrint llrint", {"val": FLOATS}, "r 0", syntax=_CALL)
_pure("llround", {"val": FLOAT}, "r 0", syntax=_CALL)
_add(
    "scmp ucmp", dict.fromkeys("ab", INTEGERS), "r 0", result=INTEGERS, traits=(PURE, SAME_TYPE_OPERANDS), syntax=_CALL
)
_add(
    " ".join(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")),
    dict.fromkeys("ab", INTEGERS),
    "r0",
    traits=(PURE, SAME_OPERANDS_ELEMENT_TYPE),
)

_EXCEPTIONS = {"fpExceptionBehavior": Property(enum_attr(FP_EXCEPTIONS))}
_ROUNDING = enum_attr(ROUNDING_MODE).where(lambda mode: mode.value >= 0, "whose minimum value is 0")
_CONSTRAINED = "$fpExceptionBehavior attr-dict `:` type($arg_0) `to` type(results)"
_constrained = partial(_add, overloads="r 0", prefix="experimental.constrained.", bases=(Constrained,))
_constrained(
    "uitofp sitofp fptrunc",
    {"arg_0": ANY, "roundingmode": Property(_ROUNDING), **_EXCEPTIONS},
    syntax=f"$arg_0 $roundingmode {_CONSTRAINED}",
)
_constrained("fpext", {"arg_0": ANY, **_EXCEPTIONS}, syntax=f"$arg_0 {_CONSTRAINED}")

# Memory.

_COPY: Fields = {"dst": Operand(POINTER, effects=[WRITE]), "src": Operand(POINTER, effects=[READ])}
_FILL: Fields = {"dst": Operand(POINTER, effects=[WRITE]), "val": I8}
_LENGTH: Fields = {"len": SIGNLESS_INTEGER, "isVolatile": _BIT}
_FIXED_LENGTH: Fields = {"len": Property(instance_of(IntegerAttr, "arbitrary integer attribute")), "isVolatile": _BIT}
_void("memcpy memmove", {**_COPY, **_LENGTH}, "0 1 2", bases=(MemoryAccess, Copy))
_void("memcpy.inline", {**_COPY, **_FIXED_LENGTH}, "0 1 2", bases=(MemoryAccess, Copy))
_void("memset", {**_FILL, **_LENGTH}, "0 2", bases=(MemoryAccess, Fill))
_void("memset.inline", {**_FILL, **_FIXED_LENGTH}, "0 2", bases=(MemoryAccess, Fill))
_void("prefetch", {"addr": POINTER, "rw": _WORD, "hint": _WORD, "cache": _WORD}, "0")
_void("experimental.noalias.scope.decl", {"scope": Property(AliasScopeAttr)}, syntax="$scope attr-dict")
_add(
    "ptrmask",
    {"ptr": POINTERS, "mask": scalar_or_vector_of(ANY_INTEGER)},
    "0 1",
    result=POINTERS,
    traits=(PURE, all_types_match("ptr", "res")),
    syntax=f"$ptr `,` $mask {_FUNCTIONAL}",
)
_void("lifetime.start lifetime.end", {"ptr": POINTER}, "0", syntax=_on_pointer("ptr"), bases=[Marker])
_void("stackrestore", {"ptr": POINTER}, "0", syntax=_on_pointer("ptr"))
_add("stacksave", {}, "r", syntax=_RESULT_ONLY)
_add(
    "invariant.start",
    {"size": _LONG, "ptr": POINTER},
    "1",
    result=DEFAULT_POINTER,
    syntax=f"$size `,` {_on_pointer('ptr')}",
    bases=[Marker],
)
_void(
    "invariant.end",
    {"start": DEFAULT_POINTER, "size": _LONG, "ptr": POINTER},
    "2",
    syntax=f"$start `,` $size `,` {_on_pointer('ptr')}",
    bases=[Marker],
)
_add(
    "launder.invariant.group strip.invariant.group",
    {"ptr": POINTER},
    "0",
    result=POINTER,
    traits=ONE_TYPE,
    syntax=_on_pointer("ptr"),
    bases=[Marker],
)
_pure("threadlocal.address", {"global": POINTER}, "0")
_void("vastart", {"arg_list": POINTER}, "0", syntax=_on_pointer("arg_list"), llvm_name="va_start")
_void("vaend", {"arg_list": POINTER}, "0", syntax=_on_pointer("arg_list"), llvm_name="va_end")
_void(
    "vacopy",
    {"dest_list": POINTER, "src_list": POINTER},
    "0",
    syntax="$src_list `to` $dest_list attr-dict `:` type(operands)",
    llvm_name="va_copy",
)

# Hints, annotations, traps and debugging.

_void(
    "assume",
    {"cond": I1, "op_bundle_operands": Operand(ANY, default=(), segments="op_bundle_sizes")},
    bases=(Bundled,),
    syntax="""$cond (custom<OpBundles>($op_bundle_operands, type($op_bundle_operands), $op_bundle_tags)^)?
        `:` type($cond) attr-dict""",
)
_add("ssa.copy", {"operand": ANY_TYPE}, "0", traits=_UNIFORM, syntax="$operand attr-dict `:` type($operand)")
_pure("is.constant", {"val": ANY}, "0", result=I1)
_EXPECTED: Fields = {"val": SIGNLESS_INTEGER, "expected": SIGNLESS_INTEGER}
_add("expect", _EXPECTED, "0", traits=_UNIFORM, syntax="$val `,` $expected attr-dict `:` type($val)")
_add(
    "expect.with.probability",
    {**_EXPECTED, "prob": Property(F64_ATTR)},
    "0",
    traits=(PURE, all_types_match("val", "expected", "res")),
    syntax="$val `,` $expected `,` $prob attr-dict `:` type($val)",
)
_NOTE: Fields = {"annotation": POINTER, "fileName": POINTER, "line": I32}
_ONE_SPACE = all_types_match("annotation", "fileName", "attr")
_void("var.annotation", {"val": POINTER, **_NOTE, "attr": POINTER}, "0 1", traits=(_ONE_SPACE,))
_add(
    "ptr.annotation",
    {"ptr": POINTER, **_NOTE, "attr": POINTER},
    "r 2",
    result=POINTER,
    traits=(all_types_match("res", "ptr"), _ONE_SPACE),
)
_add(
    "annotation",
    {"integer": SIGNLESS_INTEGER, **_NOTE},
    "r 2",
    result=SIGNLESS_INTEGER,
    traits=(all_types_match("res", "integer"), all_types_match("annotation", "fileName")),
)
_void("trap debugtrap", {}, syntax="attr-dict")
_void("ubsantrap", {"failureKind": Property(integer_attr(I8))}, syntax="prop-dict attr-dict")
_add("eh.typeid.for", {"type_info": POINTER}, "0", syntax=f"$type_info {_FUNCTIONAL}")

_VARIABLE = {
    "varInfo": Property(DILocalVariableAttr),
    "locationExpr": Property(DIExpressionAttr, default=DIExpressionAttr()),
}
_DESCRIBED = "qualified($varInfo) (qualified($locationExpr)^)? `=` ${0} `:` qualified(type(${0})) attr-dict"
_void("dbg.declare", {"addr": POINTER, **_VARIABLE}, syntax=_DESCRIBED.format("addr"), bases=[Declaration])
_void("dbg.value", {"value": ANY, **_VARIABLE}, syntax=_DESCRIBED.format("value"), bases=[Observation])
_void("dbg.label", {"label": Property(DILabelAttr)}, syntax="$label attr-dict")

# Coroutines.


def _coroutine(name: str, fields: Fields, types: str = _FUNCTIONAL, **settings: Any) -> None:
    _add(name, fields, prefix="coro.", syntax=" `,` ".join(f"${field}" for field in fields) + " " + types, **settings)


_coroutine("id", {"align": I32, "promise": POINTER, "coroaddr": POINTER, "fnaddrs": POINTER})
_coroutine("begin", {"token": TOKEN, "mem": POINTER})
_coroutine("size align", {}, _RESULT_ONLY, overloads="r")
_coroutine("save", {"handle": POINTER})
_coroutine("suspend", {"save": TOKEN, "final": I1}, _RESULT_ONLY)
_coroutine("end", {"handle": POINTER, "unwind": I1, "retvals": TOKEN})
_coroutine("free", {"id": TOKEN, "handle": POINTER})
_coroutine("promise", {"handle": POINTER, "align": I32, "from": I1}, result=POINTER)
_void("coro.resume", {"handle": POINTER}, syntax=_on_pointer("handle"))

# Vectors.


def _lanes(type: Type) -> object:
    return (type.shape, type.scalable) if isinstance(type, VectorType) else None


def _are_small(op: Any) -> bool:
    types = (op.srcvec.type, op.result.type)
    return all(type.num_elements * getattr(type.element_type, "width", 0) <= 1 << 17 for type in types)


def _doubles(op: Any) -> bool:
    half = op.vec1.type
    return op.result.type is VectorType([2 * half.num_elements], half.element_type, half.scalable)


_reduction = partial(_add, prefix="vector.reduce.", traits=(PURE, SAME_OPERANDS_AND_RESULT_ELEMENT_TYPE))
_reduction("add and mul or smax smin umax umin xor", {"in": _INTEGER_VECTOR}, "0")
_reduction("fmax fmin fmaximum fminimum", {"in": _FLOAT_VECTOR}, "0", bases=_FAST, syntax=_CALL)
_reduction("fadd fmul", {"start_value": ANY_FLOAT, "input": _FLOAT_VECTOR}, "1", bases=_FAST)
_add("vscale", {}, "r")
_pure("stepvector", {}, "r", result=_INTEGER_VECTOR, syntax=_RESULT_ONLY)
_SMALL = predicate_trait("vectors are not bigger than 2^17 bits.", _are_small)
_add(
    "vector.insert",
    {"dstvec": VECTOR, "srcvec": VECTOR, "pos": _LONG},
    "r 1",
    result=VECTOR,
    traits=(
        PURE,
        all_types_match("dstvec", "res"),
        _SMALL,
        predicate_trait(
            "it is not inserting scalable into fixed-length vectors.",
            lambda op: op.srcvec.type.is_scalable <= op.dstvec.type.is_scalable,
        ),
    ),
    syntax="$srcvec `,` $dstvec `[` $pos `]` attr-dict `:` type($srcvec) `into` type($res)",
)
_add(
    "vector.extract",
    {"srcvec": VECTOR, "pos": _LONG},
    "r 0",
    result=VECTOR,
    traits=(
        PURE,
        _SMALL,
        predicate_trait(
            "it is not extracting scalable from fixed-length vectors.",
            lambda op: op.result.type.is_scalable <= op.srcvec.type.is_scalable,
        ),
    ),
    syntax="$srcvec `[` $pos `]` attr-dict `:` type($res) `from` type($srcvec)",
)
_add(
    "vector.interleave2",
    {"vec1": VECTOR, "vec2": VECTOR},
    "r",
    traits=(
        PURE,
        all_types_match("vec1", "vec2"),
        predicate_trait("result has twice as many elements as 'vec1'", _doubles),
    ),
)
_pure("vector.deinterleave2", {"vec": VECTOR}, "0")

# Matrices, stored column by column.

_STRIDED: Fields = {"data": POINTER, "stride": SIGNLESS_INTEGER, "isVolatile": _BIT, "rows": _WORD, "columns": _WORD}
_STRIDE = "$data `,` `<` `stride` `=` $stride `>` attr-dict `:` {} qualified(type($data)) `stride` type($stride)"
_add("matrix.column.major.load", _STRIDED, "r 1", result=VECTOR, syntax=_STRIDE.format("type($res) `from`"))
_void(
    "matrix.column.major.store",
    {"matrix": VECTOR, **_STRIDED},
    "0 2",
    syntax="$matrix `,` " + _STRIDE.format("type($matrix) `to`"),
)
_add(
    "matrix.multiply",
    {"lhs": VECTOR, "rhs": VECTOR, "lhs_rows": _WORD, "lhs_columns": _WORD, "rhs_columns": _WORD},
    "r 0 1",
    result=VECTOR,
    syntax="$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($res)",
)
_add(
    "matrix.transpose",
    {"matrix": VECTOR, "rows": _WORD, "columns": _WORD},
    "r",
    result=VECTOR,
    syntax="$matrix attr-dict `:` type($matrix) `into` type($res)",
)

# Masked accesses. In LLVM IR, `alignment` is an attribute of the pointer, and a missing `pass_thru` is poison.


def _verify_pointer_count(op: Operation) -> None:
    position = 0 if op.results else 1
    pointers, values = op.operands[position].type, (op.results or op.operands)[0].type
    if _lanes(pointers) != _lanes(values):
        wanted = VectorType(values.shape, scalar_of(pointers), values.scalable)
        raise op.error(f"expected operand #{position + 1} type to be '{wanted}'")


_ALIGNED = {"alignment": Property(I32_ATTR, passed=False)}
_POINTER_VECTOR = vector_of(POINTER)
_SCATTERED = "$value `,` ${0} `,` $mask attr-dict `:` type($value) `,` type($mask) `into` qualified(type(${0}))"
_pure(
    "get.active.lane.mask",
    {"base": SIGNLESS_INTEGER, "n": SIGNLESS_INTEGER},
    "r 0",
    syntax="$base `,` $n attr-dict `:` type($base) `,` type($n) `to` type($res)",
)
_add(
    "masked.load",
    {
        "data": POINTER,
        "mask": MASK,
        "pass_thru": Operand(VECTOR, default=None),
        **_ALIGNED,
        "nontemporal": Property(UNIT_ATTR, passed=False, default=False),
    },
    "r 0",
    result=VECTOR,
    syntax=f"operands {_FUNCTIONAL}",
)
_void(
    "masked.store",
    {"value": VECTOR, "data": POINTER, "mask": MASK, **_ALIGNED},
    "0 1",
    syntax=_SCATTERED.format("data"),
)
_add(
    "masked.gather",
    {"ptrs": _POINTER_VECTOR, "mask": MASK, "pass_thru": Operand(VECTOR, default=()), **_ALIGNED},
    "r 0",
    result=VECTOR,
    syntax=f"operands {_FUNCTIONAL}",
    verify=_verify_pointer_count,
)
_void(
    "masked.scatter",
    {"value": VECTOR, "ptrs": _POINTER_VECTOR, "mask": MASK, **_ALIGNED},
    "0 1",
    syntax=_SCATTERED.format("ptrs"),
    verify=_verify_pointer_count,
)
_add("masked.expandload", {"ptr": POINTER, "mask": MASK, "passthru": VECTOR}, "r", bases=(WithParameterAttributes,))
_void("masked.compressstore", {"value": VECTOR, "ptr": POINTER, "mask": MASK}, "0", bases=(WithParameterAttributes,))

# Vector predication: a mask and a length say which lanes take part.

_LANES: Fields = {"mask": MASK, "evl": I32}
_predicated = partial(_pure, prefix="vp.")
_predicated(
    "add sub mul sdiv udiv srem urem ashr lshr shl or and xor smax smin umax umin",
    {"lhs": _INTEGER_VECTOR, "rhs": _INTEGER_VECTOR, **_LANES},
    "r",
)
_predicated("fadd fsub fmul fdiv frem", {"lhs": _FLOAT_VECTOR, "rhs": _FLOAT_VECTOR, **_LANES}, "r")
_predicated("fneg", {"op": _FLOAT_VECTOR, **_LANES}, "r")
_predicated("fmuladd fma", {**dict.fromkeys(("op1", "op2", "op3"), _FLOAT_VECTOR), **_LANES}, "r")
_predicated("select merge", {"cond": MASK, "true_val": VECTOR, "false_val": VECTOR, "evl": I32}, "1")
_predicated("trunc zext sext uitofp sitofp inttoptr", {"src": _INTEGER_VECTOR, **_LANES}, "r 0")
_predicated("fptrunc fpext fptoui fptosi", {"src": _FLOAT_VECTOR, **_LANES}, "r 0")
_predicated("ptrtoint", {"src": _POINTER_VECTOR, **_LANES}, "r 0")
_reduced = partial(_pure, overloads="1", prefix="vp.reduce.")
_reduced("add mul and or xor smax smin umax umin", {"start_value": SIGNLESS_INTEGER, "val": _INTEGER_VECTOR, **_LANES})
_reduced("fadd fmul fmax fmin", {"start_value": ANY_FLOAT, "val": _FLOAT_VECTOR, **_LANES})
_add("vp.load", {"ptr": POINTER, **_LANES}, "r 0")
_void("vp.store", {"val": VECTOR, "ptr": POINTER, **_LANES}, "0 1")
_add("experimental.vp.strided.load", {"ptr": POINTER, "stride": SIGNLESS_INTEGER, **_LANES}, "r 0 1")
_void("experimental.vp.strided.store", {"val": VECTOR, "ptr": POINTER, "stride": SIGNLESS_INTEGER, **_LANES}, "0 1 2")

LAZY_OPS: Final = {f"llvm.intr.{name}": partial(intrinsic, name) for name in INTRINSICS}
