"""Seeded programs give the same results before and after a pass, wherever they were defined."""

import itertools
import math
import random

import numpy as np
import pytest

import brogue
from brogue.dialects import func
from brogue.dialects.arith.expand import arith_expand
from brogue.ir.types import FloatType
from brogue.passes.canonicalize import canonicalize
from dialects.arith import arith_model as model

PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
FLOAT_SAMPLES = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -0.5,
    4.4,
    -4.4,
    7.0,
    7.5,
    -8.0,
    127.5,
    2048.0,
    2.0**24,
    math.inf,
    -math.inf,
]
INDEX_OPS = "add sub mul divs divu ceildivs ceildivu floordivs rems remu maxs maxu mins minu shl shrs shru and or xor"

# Each family names its types and its ops. Few of both make the chains that rules look for.
FAMILIES = {
    "offsets": ("i4", "addi subi"),
    "products": ("i4", "addi muli divsi divui"),
    "wide": ("i1 i200", "addi subi muli divsi remsi ceildivsi shrsi shli maxsi cmpi"),
    "divisions": ("i4 i8", "addi xori divsi divui ceildivsi ceildivui floordivsi remsi remui"),
    "logic": ("i1 i4", "andi ori xori xori cast cmpi select"),
    "extremes": ("i1 i4", "maxsi minsi maxui minui shli shrsi shrui"),
    "extended": ("i1 i4", "addui_extended mulsi_extended mului_extended"),
    "integer casts": ("i2 i4 i8 index", "cast cast cast shrsi"),
    "floats": ("f16 f32 f64", "addf subf mulf divf remf negf maximumf minimumf cmpf"),
    "float casts": ("i4 i16 i64 f16 f32 f64", "cast cast cmpf"),
    "index": ("index", " ".join(f"index.{name}" for name in [*INDEX_OPS.split(), *["cmp"] * 10])),
}


def width(type):
    return 64 if type == "index" else int(type[1:])


def sample(rng, type):
    """The bits of a value, most often one at an edge."""
    size = width(type)
    if type in model.FLOATS:
        with np.errstate(over="ignore"):
            edge = model.bits_of(model.FLOATS[type](rng.choice([*FLOAT_SAMPLES, math.nan])))
        return rng.choice([edge, edge, edge, rng.getrandbits(size)])
    half = 1 << (size - 1)
    edges = [0, 1, -1, 2, 4, -4, half, half - 1, 1 << 31, 1 << 32, 2049, (1 << 60) + (1 << 36) + 1]
    return rng.choice([*edges, rng.getrandbits(size), rng.getrandbits(size)]) % (1 << size)


def casts(source, target):
    kinds = source[0] + target[0]
    if "index" in (source, target):
        return ["index_cast", "index_castui"] if kinds == "ii" and source != target else []
    if kinds[0] != kinds[1]:
        return ["sitofp", "uitofp"] if kinds == "if" else ["fptosi", "fptoui"]
    if width(source) == width(target):
        return ["bitcast"]
    if width(source) < width(target):
        return ["extsi", "extui"] if kinds == "ii" else ["extf"]
    return ["trunci"] if kinds == "ii" else ["truncf"]


class Program:
    def __init__(self, rng, family):
        self.rng = rng
        self.types, names = (part.split() for part in FAMILIES[family])
        self.lines, self.arguments, self.values = [], [], []
        names = rng.choices(names, k=3)
        while len(self.values) - len(self.arguments) < 4:
            self.add(rng.choice([*names, names[0]]))

    def define(self, text, *types):
        names = [f"%v{len(self.lines)}_{at}" for at in range(len(types))]
        self.lines.append(f"{', '.join(names)} = {text}")
        self.values += zip(names, types, strict=True)

    def operand(self, type):
        if self.rng.random() < 0.35:
            name = f"%c{len(self.lines)}"
            bits = sample(self.rng, type)
            self.lines.append(
                f"{name} = arith.constant {model.signed(bits, 64) if type == 'index' else hex(bits)} : {type}"
            )
            return name
        known = [name for name, each in self.values if each == type]
        if known and self.rng.random() < 0.9:
            return self.rng.choice(known[-1:] + known[-3:])
        self.arguments.append((f"%a{len(self.arguments)}", type))
        self.values.append(self.arguments[-1])
        return self.arguments[-1][0]

    def add(self, name):
        rng = self.rng
        flags = rng.choice(["", "", "overflow<nsw>", "overflow<nuw>", "overflow<nsw, nuw>"])
        type = rng.choice([each for each in self.types if name != "cmpf" or each in model.FLOATS])
        if name == "cast":
            source = self.values[-1][1] if self.values and rng.random() < 0.7 else rng.choice(self.types)
            for cast in rng.sample(casts(source, type), bool(casts(source, type))):
                self.define(
                    f"arith.{cast} {self.operand(source)} {flags * (cast == 'trunci')} : {source} to {type}", type
                )
            return
        operands = ", ".join(self.operand(type) for _ in range(1 if name == "negf" else 2))
        if name == "index.cmp":
            self.define(f"index.cmp {rng.choice(PREDICATES)}({operands})", "i1")
        elif name.startswith("index."):
            self.define(f"{name} {operands}", type)
        elif name.startswith("cmp"):
            self.define(
                f"arith.{name} {rng.choice(PREDICATES if name == 'cmpi' else FLOAT_PREDICATES)}, {operands} : {type}",
                "i1",
            )
        elif name == "select":
            self.define(f"arith.select {self.operand('i1')}, {operands} : {type}", type)
        elif name == "addui_extended":
            self.define(f"arith.{name} {operands} : {type}, i1", type, "i1")
        else:
            flags *= name in ("addi", "subi", "muli", "shli")
            self.define(f"arith.{name} {operands} {flags} : {type}", *[type] * (2 if "extended" in name else 1))

    def text(self):
        names, types = map(", ".join, zip(*self.rng.sample(self.values[-4:], 3), strict=True))
        arguments = ", ".join(f"{name}: {type}" for name, type in self.arguments)
        return "\n".join([f"func.func @f({arguments}) -> ({types}) {{", *self.lines, f"return {names} : {types} }}"])


def after(rewrite, text, **options):
    module = brogue.parse(text)
    rewrite(module, **options)
    brogue.verify(module)
    return next(module.walk(func.Func))


def check(rewrite, family, count):
    rng = random.Random(family)
    changed = compared = 0
    for _ in range(count):
        program = Program(rng, family)
        text = program.text()
        old, new = next(brogue.parse(text).walk(func.Func)), after(rewrite, text)
        changed += [op.name for op in old.walk()] != [op.name for op in new.walk()]
        for _ in range(12):
            index_width = rng.choice([32, 64]) if family == "index" else 64
            inputs = [(sample(rng, type), type) for _, type in program.arguments]
            arguments = [
                model.float_of(bits, type)
                if type in model.FLOATS
                else bits % (1 << index_width)
                if type == "index"
                else bits
                for bits, type in inputs
            ]
            try:
                wanted = model.run(old, arguments, index_width)
            except model.Undefined:
                continue
            found = model.run(new, arguments, index_width)
            assert [a if b is not None else None for a, b in zip(found, wanted, strict=True)] == wanted, (
                f"{text}\n{new}\n{arguments}"
            )
            compared += 1
    assert changed > count / 5
    assert compared > count


@pytest.mark.parametrize("family", FAMILIES)
def test_canonicalize(family):
    check(canonicalize, family, 100)


@pytest.mark.parametrize("family", ["divisions", "extremes", "floats"])
def test_expand(family):
    check(arith_expand, family, 80)


def function(source, line, target):
    return f"func.func @f(%x: {source}) -> {target} {{ {line} return %r : {target} }}"


@pytest.mark.parametrize("cast", ["sitofp", "uitofp"])
def test_comparing_a_converted_integer(cast):
    bounds = "-9.0 -8.5 -8.0 -7.5 -0.5 -0.0 0.5 6.5 7.0 7.5 15.0 15.5 0x7F800000".split()
    for predicate, bound in itertools.product(FLOAT_PREDICATES, bounds):
        operands = f"%f = arith.{cast} %x : i4 to f32 %c = arith.constant {bound} : f32"
        text = function("i4", f"{operands} %r = arith.cmpf {predicate}, %f, %c : f32", "i1")
        old, new = next(brogue.parse(text).walk(func.Func)), after(canonicalize, text)
        assert "cmpf" not in str(new)
        assert [model.run(new, [x]) for x in range(16)] == [model.run(old, [x]) for x in range(16)], text


@pytest.mark.parametrize("name", ["bf16", "f8E8M0FNU", "f4E2M1FN"])
def test_expanded_small_floats(name):
    format = FloatType(name).format
    integer = f"i{format.width}"
    options = {"include_bf16": True, "include_f8e8m0": True, "include_f4e2m1": True}
    lines = f"%f = arith.bitcast %x : {integer} to {name} %r = arith.extf %f : {name} to f32"
    extend = after(arith_expand, function(integer, lines, "f32"), **options)
    lines = f"%f = arith.truncf %x : f32 to {name} %r = arith.bitcast %f : {name} to {integer}"
    truncate = after(arith_expand, function("f32", lines, integer), **options)
    for bits in range(0, 1 << format.width, 251 if name == "bf16" else 1):
        value = np.float32(format.to_float(bits))
        assert model.run(extend, [bits]) == [model.observed(value)]
        if format.is_finite(bits):
            assert model.run(truncate, [value]) == [bits]
        if format.has_zero and bits & format.magnitude_mask < format.largest():
            tie = np.float32((format.to_float(bits) + format.to_float(bits + 1)) / 2)
            assert model.run(truncate, [np.nextafter(tie, value)]) == [bits]
            assert model.run(truncate, [tie]) == [bits + bits % 2]
