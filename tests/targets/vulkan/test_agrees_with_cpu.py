"""Lowered kernels pass spirv-val, and compute what the CPU's compiler makes of the same text."""

import ctypes
import itertools
import random
import threading
from pathlib import Path

import numpy as np
import pytest

import brogue

HERE = Path(__file__).parent
MARK = "attributes {kernel.workgroup_size = array<i32: 1>}"
DTYPES = {"i1": np.bool_, "index": np.int64} | {f"i{n}": f"int{n}" for n in (8, 16, 32, 64)}
DTYPES |= {f"f{n}": f"float{n}" for n in (16, 32, 64)}


def table(both, type, inputs, rows, options=""):
    """Each row is `%r = ...` and the type of `%r`. Gives each row with its two results, as `i64` or `f64`."""
    loads = [f"%{name} = memref.load %in[%c{at}, %i] : memref<?x?x{type}>" for at, name in enumerate(inputs)]
    lines = [f"%c{at} = arith.constant {at} : index" for at in range(len(rows) + len(inputs))] + loads
    for at, (text, made) in enumerate(rows):
        wide, target = ("f64", "%floats") if made[0] == "f" else ("i64", "%integers")
        cast = "index_cast" if made == "index" else "extf" if wide == "f64" else "extsi"
        widening = "" if made == wide else f"%w{at} = arith.{cast} %r{at} : {made} to {wide}"
        lines += [text.replace("%r", f"%r{at}").replace("%t", f"%t{at}").replace("T", type), widening]
        lines.append(f"memref.store %{'w' if widening else 'r'}{at}, {target}[%c{at}, %i] : memref<?x?x{wide}>")
    arguments = f"%in: memref<?x?x{type}>, %integers: memref<?x?xi64>, %floats: memref<?x?xf64>"
    text = f"func.func @kernel({arguments}, %i: index {{kernel.global_id = 0}}) {MARK} {{\n"
    data = np.array(list(inputs.values()), DTYPES[type])
    shape = len(rows), data.shape[1]
    arrays = [data, np.zeros(shape, np.int64), np.zeros(shape)]
    device, cpu = both(text + "\n".join(lines) + "\nreturn\n}", arrays, shape[1], options)
    return [(text, *[each[1 + (made[0] == "f")][at] for each in (device, cpu)]) for at, (text, made) in enumerate(rows)]


def each_op(names, operands, type, dialect="arith", signature=" : T"):
    return [(f"%r = {dialect}.{name} {operands}{signature}", type) for name in names.split()]


@pytest.mark.parametrize("type", ["i1", "i8", "i16", "i32", "i64", "index"])
def test_integer_ops(both, type):
    width = 64 if type == "index" else int(type[1:])
    top = 1 << width - 1
    edges = [0, -1] if width == 1 else [0, 1, -1, 2, -2, 3, -7, 12, 100, top - 1, -top, 1 - top, top // 3]
    x, y = zip(*itertools.product(edges, edges), strict=True)
    # Division by zero, its overflow and long shifts are undefined.
    divisors = [-1 if width == 1 else 5 if b == 0 or (a, b) == (-top, -1) else b for a, b in zip(x, y, strict=True)]
    inputs = {"x": x, "y": y, "d": divisors, "s": [b % width for b in y]}
    rows = each_op("addi subi muli andi ori xori minsi minui maxsi maxui", "%x, %y", type)
    rows += each_op("divui remui ceildivui" + " divsi remsi ceildivsi floordivsi" * (width > 1), "%x, %d", type)
    rows += each_op("shli shrsi shrui", "%x, %s", type)
    rows += [(f"%r = arith.cmpi {p}, %x, %y : T", "i1") for p in "eq ne slt sle sgt sge ult ule ugt uge".split()]
    if type == "index":
        rows += each_op("add mul mins maxu xor", "%x, %y", type, "index", "")
        rows += each_op("divs rems remu ceildivs ceildivu floordivs", "%x, %d", type, "index", "")
        rows += [
            ("%r = index.cmp slt(%x, %y)", "i1"),
            ("%r = index.casts %x : T to i8", "i8"),
            ("%r = index.sizeof", type),
        ]
    else:
        rows += each_op("absi ctpop ctlz cttz", "%x", type, "math") + each_op("ipowi", "%x, %s", type, "math")
        rows += [(f"%t, %r = arith.mul{sign}i_extended %x, %y : T", type) for sign in "su"]
        rows += [
            ("%t, %r = arith.addui_extended %x, %y : T, i1", "i1"),
            ("%r = arith.index_castui %x : T to index", "index"),
        ]
        rows += each_op("sitofp uitofp", "%x", "f32", signature=" : T to f32")
        rows += [(f"%r = arith.trunci %x : T to i{n}", f"i{n}") for n in (1, 8, 32) if n < width]
        rows += [(f"%r = arith.extui %x : T to i{n}", f"i{n}") for n in (16, 32) if n > width]
    results = table(both, type, inputs, rows, "index-bitwidth=64")
    assert [text for text, device, cpu in results if not np.array_equal(device, cpu)] == []


def is_same(first, second):
    return np.array_equal(first, second, equal_nan=True) and np.all(
        (np.signbit(first) == np.signbit(second)) | np.isnan(first)
    )


@pytest.mark.parametrize("type", ["f16", "f32", "f64"])
def test_exact_float_ops(both, type):
    edges = [0.0, -0.0, 1, -1, 0.5, -0.5, 2.5, -3.5, 0.4999, 7, 0.1, 12345.678, np.inf, -np.inf, np.nan]
    x, y = zip(*itertools.product(edges, edges), strict=True)
    inputs = {"x": x, "y": y, "n": [each if abs(each) < 100 else 3 for each in x]}
    rows = each_op("addf subf mulf remf minimumf maximumf", "%x, %y", type) + each_op("negf", "%x", type)
    rows += each_op("absf ceil floor trunc round roundeven", "%x", type, "math") + each_op(
        "copysign", "%y, %n", type, "math"
    )
    rows += each_op("isnan isinf isfinite isnormal", "%x", "i1", "math")
    predicates = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true".split()
    rows += [(f"%r = arith.cmpf {p}, %x, %y : T", "i1") for p in predicates]
    rows += [(f"%r = arith.fptosi %n : T to i{n}", f"i{n}") for n in (8, 32, 64)]
    rows += [(f"%r = arith.bitcast %n : T to i{type[1:]}", f"i{type[1:]}")]
    rows += [(f"%t = arith.{name} %x, %y : T\n%r = math.absf %t : T", type) for name in ("minnumf", "maxnumf")]
    assert [text for text, device, cpu in table(both, type, inputs, rows) if not is_same(device, cpu)] == []


def test_functions(both):
    edges = [0.0, 1e-6, -1e-3, 0.2, -0.26, 0.49, 0.51, -0.9, 1, -1, 2, -3, 4.5, 20]
    x, y = map(np.array, zip(*itertools.product(edges, edges), strict=True))
    inputs = {"x": x, "y": y, "unit": np.clip(x, -0.95, 0.95), "large": abs(x) + 1.5}
    rows = each_op("sin cos tan atan sinh cosh tanh asinh exp exp2 expm1 erf erfc cbrt", "%x", "f32", "math")
    rows += each_op("asin acos atanh log1p", "%unit", "f32", "math") + each_op("powf atan2", "%x, %y", "f32", "math")
    rows += each_op("log log2 log10 acosh sqrt rsqrt", "%large", "f32", "math") + each_op("divf", "%x, %large", "f32")
    rows += [("%t = arith.fptosi %y : T to i8\n%r = math.fpowi %large, %t : T, i8", "f32")]
    rows += [("%t, %r = math.sincos %x : T", "f32"), ("%r = math.fma %x, %y, %large : T", "f32")]
    for text, device, cpu in table(both, "f32", inputs, rows):
        # Vulkan bounds the absolute error of its trigonometry only.
        is_loose = any(f".{name} " in text for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "erfc"))
        np.testing.assert_allclose(device, cpu, rtol=1e-4, atol=5e-4 if is_loose else 1e-30, err_msg=text)


@pytest.mark.parametrize(
    "text", (HERE / "kernels.txt").read_text().split("// -----\n"), ids=lambda text: text.split()[1]
)
def test_kernels(both, text):
    data = np.random.default_rng(1).integers(-50, 50, (4, 8), dtype=np.int32)
    arguments = "%in: memref<?x8xi32>, %out: memref<4x64xi32>, %i: index {kernel.global_id = 0}"
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(9))
    text = text.replace("KERNEL {", f"func.func @kernel({arguments}) {MARK} {{\n{constants}")
    device, cpu = both(text, [data, np.zeros((4, 64), np.int32)], 4)
    assert cpu[1].any()
    np.testing.assert_array_equal(device[1], cpu[1])


class Program:
    """Random nests of control flow over integers of several widths."""

    def __init__(self, seed):
        self.random, self.lines, self.names = random.Random(seed), [], (f"%v{n}" for n in itertools.count())

    def let(self, text):
        name = next(self.names)
        self.lines.append(f"{name} = {text}")
        return name

    def block(self, values, depth):
        values = list(values)
        for _ in range(5):
            kind = self.random.choice([self.arithmetic] * 3 + [self.branch, self.count, self.repeat] * (depth > 0))
            values.append(self.let(f"arith.addi {kind(values, depth - 1)}, {values[-1]} : i32"))
        return values[-1]

    def arithmetic(self, values, _):
        type = self.random.choice(["i8", "i16", "i64"])
        there, back = ("extsi", "trunci") if type == "i64" else ("trunci", self.random.choice(["extsi", "extui"]))
        x, y = (self.let(f"arith.{there} {self.random.choice(values)} : i32 to {type}") for _ in range(2))
        name = self.random.choice("addi subi muli xori minsi maxui remsi floordivsi ceildivsi shrsi shli".split())
        if name.startswith(("rem", "floor", "ceil", "sh")):
            y = self.let(f"arith.constant {self.random.choice([3, 7] if name[0] == 's' else [-5, -2, 3, 7])} : {type}")
        return self.let(f"arith.{back} {self.let(f'arith.{name} {x}, {y} : {type}')} : {type} to i32")

    def branch(self, values, depth):
        x, y = self.random.sample(values, 2)
        made = self.let(f"scf.if {self.let(f'arith.cmpi ult, {x}, {y} : i32')} -> i32 {{")
        for end in ("} else {", "}"):
            last = self.block(values, depth)
            self.lines += [f"scf.yield {last} : i32", end]
        return made

    def count(self, values, depth):
        at, total, end = next(self.names), next(self.names), self.let(f"arith.andi {values[-1]}, %three : i32")
        made = self.let(f"scf.for {at} = %zero to {end} step %one iter_args({total} = {values[0]}) -> i32 : i32 {{")
        last = self.block([*values, at, total], depth)
        self.lines += [f"scf.yield {last} : i32", "}"]
        return made

    def repeat(self, values, depth):
        made, left, total = (next(self.names) for _ in range(3))
        start = f"({left} = %three, {total} = {values[-1]}) : (i32, i32) -> (i32, i32)"
        self.lines.append(f"{made}:2 = scf.while {start} {{")
        last, goes_on = self.block([*values, total], depth), self.let(f"arith.cmpi sgt, {left}, %one : i32")
        self.lines += [
            f"scf.condition({goes_on}) {last}, {left} : i32, i32",
            "} do {",
            f"^bb0({total}: i32, {left}: i32):",
        ]
        self.lines += [f"scf.yield {self.let(f'arith.subi {left}, %one : i32')}, {total} : i32, i32", "}"]
        return f"{made}#0"


@pytest.mark.parametrize("seed", range(6))
def test_seeded_programs(both, seed):
    program = Program(seed)
    last = program.block(["%x", "%three"], 2)
    body = "\n".join(program.lines)
    text = f"""func.func @kernel(%data: memref<?xi32>, %i: index {{kernel.global_id = 0}}) {MARK} {{
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %three = arith.constant 3 : i32
      %x = memref.load %data[%i] : memref<?xi32>
      {body}
      memref.store {last}, %data[%i] : memref<?xi32>
      return
    }}"""
    if seed % 2:  # the same program as blocks that branch
        module = brogue.parse(text)
        brogue.passes.run_passes(module, "convert-scf-to-cf")
        text = brogue.to_text(module)
    device, cpu = both(text, [np.random.default_rng(seed).integers(-(2**31), 2**31, 32, dtype=np.int32)], 32)
    np.testing.assert_array_equal(device[0], cpu[0])


def test_a_loop_that_allocates_runs_as_blocks(both):
    module = brogue.parse(f"""func.func @kernel(%data: memref<?xi32>, %i: index {{kernel.global_id = 0}}) {MARK} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.for %j = %c0 to %i step %c1 {{
        %slot = memref.alloca() : memref<i32>
        %old = memref.load %data[%i] : memref<?xi32>
        memref.store %old, %slot[] : memref<i32>
        %kept = memref.load %slot[] : memref<i32>
        %new = arith.addi %old, %kept : i32
        memref.store %new, %data[%i] : memref<?xi32>
      }}
      return
    }}""")
    brogue.passes.run_passes(module, "convert-scf-to-cf")
    device, cpu = both(brogue.to_text(module), [np.ones(4, np.int32)], 4)
    assert device[0].tolist() == cpu[0].tolist() == [1, 2, 4, 8]


def test_a_kernel_with_barriers_runs_on_threads(device, lower):
    text = (HERE.parents[2] / "examples/vulkan/reduction.mlir").read_text()
    numbers, on_device, on_cpu = np.random.default_rng(0).random(50, np.float32), *np.zeros((2, 1), np.float32)
    device.run(lower(text), [numbers, on_device], 1)
    barrier = ctypes.CFUNCTYPE(None)(threading.Barrier(64, timeout=60).wait)
    kernel = brogue.jit(brogue.parse(text), symbols={"barrier": barrier}).sum
    threads = [threading.Thread(target=kernel, args=(numbers, on_cpu, lane, lane, 0)) for lane in range(64)]
    for step in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            step(thread)
    assert on_device == on_cpu == pytest.approx(numbers.sum())
