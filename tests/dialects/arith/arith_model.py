"""What arith and index ops mean, written without brogue's arithmetic: Python's fractions, and NumPy for floats.

An integer is its unsigned bits, a float is a NumPy scalar, and poison is None.
"""

import math
import operator
from fractions import Fraction

import numpy as np

FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}


class Undefined(Exception):
    pass


def signed(bits, width):
    return bits - (1 << width) if bits >> (width - 1) else bits


def float_of(bits, name):
    return np.dtype(f"u{int(name[1:]) // 8}").type(bits).view(FLOATS[name])


def bits_of(number):
    return int(number.view(f"u{number.itemsize}"))


def observed(value):
    """What a rewrite must keep: all NaNs count as one."""
    if isinstance(value, np.floating):
        return "nan" if np.isnan(value) else bits_of(value)
    return value


def nearest(integer, kind):
    excess = max(abs(integer).bit_length() - np.finfo(kind).nmant - 1, 0)
    return kind(float(round(Fraction(integer, 1 << excess)) << excess))


def extreme(choose):
    return lambda a, b: a + b if np.isnan(a) or np.isnan(b) else choose(a, b, key=lambda x: (x, not np.signbit(x)))


WRAPPING = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul}
BITWISE = {"andi": operator.and_, "ori": operator.or_, "xori": operator.xor}
DIVISIONS = {"div": math.trunc, "ceildiv": math.ceil, "floordiv": math.floor, "rem": math.trunc}
FLOAT_OPS = {
    "addf": operator.add,
    "subf": operator.sub,
    "mulf": operator.mul,
    "divf": operator.truediv,
    "remf": np.fmod,
    "negf": operator.neg,
    "maximumf": extreme(max),
    "minimumf": extreme(min),
}
INDEX_NAMES = {"add": "addi", "sub": "subi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori", "shl": "shli"}


def flagged(op, unsigned, as_signed, width):
    """The exact result, or poison where a flag promised that it would fit."""
    flags = getattr(op, "overflow_flags", ())
    if "nuw" in flags and not 0 <= unsigned < 1 << width:
        return None
    return None if "nsw" in flags and signed(as_signed % (1 << width), width) != as_signed else unsigned


def on_integers(op, name, a, b, width):
    sa, sb = signed(a, width), signed(b, width)
    if name in WRAPPING:
        return flagged(op, WRAPPING[name](a, b), WRAPPING[name](sa, sb), width)
    if name in BITWISE:
        return BITWISE[name](a, b)
    if name == "cmpi":
        predicate = op.predicate if op.name == "arith.cmpi" else op.pred
        return int(getattr(operator, predicate[-2:])(*((sa, sb) if predicate[0] == "s" else (a, b))))
    if name == "addui_extended":
        return a + b, (a + b) >> width
    if name.endswith("_extended"):
        product = sa * sb if name[3] == "s" else a * b
        return product, product >> width
    if name.startswith("sh") and b >= width:
        return None
    if name == "shli":
        return flagged(op, a << b, sa << b, width)
    x, y = (sa, sb) if name.endswith("si") else (a, b)
    stem = name[:-2]
    if stem in DIVISIONS:
        if y == 0 or (x, y) == (-(1 << (width - 1)), -1):
            raise Undefined
        quotient = DIVISIONS[stem](Fraction(x, y))
        return x - quotient * y if stem == "rem" else quotient
    return x >> b if stem == "shr" else {"max": max, "min": min}[stem](x, y)


def converted(op, name, value, source_width, width):
    kind = FLOATS.get(str(op.result.type))
    if name in ("extf", "truncf"):
        return kind(value)
    if name == "bitcast":
        bits = bits_of(value) if isinstance(value, np.floating) else value
        return float_of(bits, str(op.result.type)) if kind else bits
    if name.startswith("fpto"):
        least = -(1 << (width - 1)) if name == "fptosi" else 0
        return int(value) if np.isfinite(value) and least <= int(value) < least + (1 << width) else None
    if name == "trunci":
        return flagged(op, value, signed(value, source_width), width)
    number = signed(value, source_width) if name in ("extsi", "sitofp", "index_cast", "castsi") else value
    return nearest(number, kind) if kind else number


def compared(predicate, a, b):
    if predicate in ("true", "false"):
        return predicate == "true"
    if np.isnan(a) or np.isnan(b):
        return predicate[0] == "u"
    return predicate == "ord" or (predicate != "uno" and getattr(operator, predicate[1:])(a, b))


def step(op, operands, width_of):
    dialect, _, name = op.name.partition(".")
    if name.endswith("constant"):
        value = op.get_attribute("value")
        return float_of(value.bits, str(value.type)) if str(value.type) in FLOATS else value.value
    if dialect == "index":
        name = INDEX_NAMES.get(name, name + "i")
    if name == "select":
        return None if operands[0] is None else operands[1 if operands[0] else 2]
    if any(operand is None for operand in operands):
        if "div" in name or name in ("remsi", "remui"):
            raise Undefined
        return (None,) * len(op.results)
    if name in FLOAT_OPS:
        return FLOAT_OPS[name](*operands)
    if name == "cmpf":
        return int(compared(op.predicate, *operands))
    if len(operands) == 2:
        return on_integers(op, name, *operands, width_of(op.operands[0]))
    return converted(op, name, operands[0], width_of(op.operands[0]), width_of(op.result))


def run(function, arguments, index_width=64):
    def width_of(value):
        return getattr(value.type, "width", index_width)

    block = function.body.entry
    values = dict(zip(block.arguments, arguments, strict=True))
    with np.errstate(all="ignore"):
        for op in block.ops[:-1]:
            outcome = step(op, [values[operand] for operand in op.operands], width_of)
            for result, value in zip(op.results, outcome if isinstance(outcome, tuple) else [outcome], strict=True):
                values[result] = value % (1 << width_of(result)) if isinstance(value, int) else value
    return [observed(values[operand]) for operand in block.terminator.operands]
