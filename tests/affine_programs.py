"""Seeded affine programs, and an interpreter for them that shares nothing with the passes."""

import random

import numpy as np

from brogue.dialects import affine

SIDE = 40
MATRIX = f"memref<{SIDE}x{SIDE}xi64>"
WINDOW = f"memref<{SIDE - 1}x{SIDE}xi64, strided<[{SIDE}, 1], offset: {SIDE}>>"
MASK = (1 << 20) - 1


class Program:
    """`@f(%a, %b, %n)`. The arguments may overlap, `%own` is a local buffer, and `%window` a view of `%a`."""

    def __init__(self, seed, memrefs=("%a", "%a", "%b", "%own", "%own", "%window"), perfect=0.6):
        self.random = random.Random(seed)
        self.memrefs = self.random.sample(memrefs, min(len(memrefs), self.random.randint(1, 3)))
        self.perfect = perfect
        self.lines = []
        self.count = 0
        values = ["%seven"]
        for _ in range(self.random.randint(1, 2)):
            self.statements([], values, [], self.random.randint(0, 2))
            self.loop([], values, [])
        self.statements([], values, [], 2)
        body = "\n".join(self.lines)
        self.text = f"""
func.func @f(%a: {MATRIX}, %b: {MATRIX}, %n: index) -> i64 {{
%seven = arith.constant 7 : i64
%mask = arith.constant {MASK} : i64
%own = memref.alloca() : {MATRIX}
memref.copy %b, %own : {MATRIX} to {MATRIX}
%window = memref.subview %a[1, 0] [{SIDE - 1}, {SIDE}] [1, 1] : {MATRIX} to {WINDOW}
{body}
memref.copy %own, %b : {MATRIX} to {MATRIX}
return {values[-1]} : i64
}}"""

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def subscript(self, counters, usual):
        r = self.random
        if not counters or r.random() < 0.15:
            return r.choice(["12", "13", "symbol(%n) + 12"])
        counter = counters[usual % len(counters)] if r.random() < 0.8 else r.choice(counters)
        forms = ["{i}"] * 8 + ["{i} * 2", "-{i}", "{i} floordiv 2", "{i} mod 3", "{i} ceildiv 3", "{i} + {j}"]
        return r.choice(forms).format(i=counter, j=r.choice(counters)) + f" + {r.choice([12, 12, 12, 11, 13])}"

    def place(self, counters, places):
        if not places or self.random.random() < 0.45:
            memref = self.random.choice(self.memrefs)
            type = WINDOW if memref == "%window" else MATRIX
            places.append(f"{memref}[{self.subscript(counters, 0)}, {self.subscript(counters, 1)}] : {type}")
            return places[-1]
        return self.random.choice(places)

    def statements(self, counters, values, places, count):
        r, add = self.random, self.lines.append
        for _ in range(count):
            kind, new = r.random(), self.name()
            if kind < 0.4:
                add(f"{new}l = affine.load {self.place(counters, places)}")
                add(f"{new}m = arith.muli {values[-1]}, %seven : i64\n{new}s = arith.addi {new}m, {new}l : i64")
                add(f"{new} = arith.andi {new}s, %mask : i64")
                values.append(new)
            elif kind < 0.75:
                add(f"affine.store {values[-1]}, {self.place(counters, places)}")
            elif kind < 0.83 and counters:
                add(f"{new}c = arith.index_cast {r.choice(counters)} : index to i64")
                add(f"{new} = arith.addi {new}c, {values[-1]} : i64")
                values.append(new)
            elif kind < 0.9 and counters:
                test = r.choice(["d0 - s0 >= 0", "d0 mod 2 == 0", "d0 - 1 >= 0, 3 - d0 >= 0"])
                add(f"affine.if affine_set<(d0)[s0] : ({test})>({r.choice(counters)})[%n] {{")
                self.statements(counters, list(values), list(places), 2)
                add("} else {")
                self.statements(counters, list(values), list(places), 1)
                add("}")
            elif len(counters) < 3:
                self.loop(counters, values, places)

    def loop(self, counters, values, places):
        r, counter = self.random, self.name()
        lowers = ["0"] * 4 + ["1", "-1", "max affine_map<()[s0] -> (s0 - 3, 0)>()[%n]"]
        uppers = ["5", "6", "4", "1", "0", "%n", "%n", "min affine_map<()[s0] -> (s0 + 1, 5)>()[%n]"]
        uppers += [f"affine_map<(d0) -> (d0 + 1)>({counters[-1]})"] if counters else []
        head = f"affine.for {counter} = {r.choice(lowers)} to {r.choice(uppers)} step {r.choice([1, 1, 1, 2])}"
        inner, carries = list(values), r.random() < 0.15
        if carries:
            head = f"{counter}r = {head} iter_args({counter}a = {values[-1]}) -> i64"
            inner.append(f"{counter}a")
        self.lines.append(head + " {")
        if len(counters) < 2 and r.random() < self.perfect:
            self.loop([*counters, counter], inner, list(places))
        else:
            self.statements([*counters, counter], inner, list(places), r.randint(2, 5))
        self.lines.append(f"affine.yield {inner[-1]} : i64\n}}" if carries else "}")
        if carries:
            values.append(f"{counter}r")


def inputs(case):
    """Fresh arguments, and the array under them. They are apart, the same, or overlap by turns."""
    memory = np.random.default_rng(case).integers(0, 1000, 2 * SIDE * SIDE)
    start = [SIDE * SIDE, 0, SIDE - 1, SIDE * SIDE][case % 4]
    a, b = (memory[at : at + SIDE * SIDE].reshape(SIDE, SIDE) for at in (0, start))
    return memory, (a, b, [6, 5, 3, -3, 0, 7][case % 6])


class Interpreter:
    """`trace` lists each access that ran: its op, the counters around it, and the address."""

    def __init__(self, function, arguments):
        self.values = {}
        self.counters = []
        self.trace = []
        (self.result,) = self.block(function.body.entry, arguments)

    def block(self, block, arguments):
        self.values.update(zip(block.arguments, arguments, strict=True))
        *ops, last = block.ops
        for op in ops:
            results = self.op(op, [self.values[value] for value in op.operands])
            self.values.update(zip(op.results, results, strict=True))
        return [self.values[value] for value in last.operands]

    def evaluate(self, applied):
        return applied.map.evaluate(
            *([self.values[value] for value in part] for part in (applied.dims, applied.symbols))
        )

    def op(self, op, given):
        if isinstance(op, affine.For):
            carried = [self.values[value] for value in op.inits]
            for counter in range(max(self.evaluate(op.lower)), min(self.evaluate(op.upper)), op.step):
                self.counters.append(counter)
                carried = self.block(op.body, [counter, *carried])
                self.counters.pop()
            return carried
        if isinstance(op, affine.If):
            split = op.condition.num_dims
            taken = op.then_region if op.condition.contains(given[:split], given[split:]) else op.else_region
            return [] if taken.is_empty else self.block(taken.entry, [])
        if isinstance(op, affine.Load | affine.Store):
            array, place = self.values[op.memref], self.evaluate(op.subscripts)
            assert min(place) >= 0
            self.trace.append((op, tuple(self.counters), array[place[0], place[1] :].ctypes.data))
            if op.results:
                return [int(array[place])]
            array[place] = given[0]
            return []
        if op.name == "memref.copy":
            given[1][...] = given[0]
            return []
        compute = {
            "affine.apply": lambda *_: self.evaluate(op.applied)[0],
            "arith.constant": lambda: op.value.signed,
            "arith.addi": int.__add__,
            "arith.muli": int.__mul__,
            "arith.andi": int.__and__,
            "arith.index_cast": int,
            "memref.alloca": lambda: np.zeros((SIDE, SIDE), np.int64),
            "memref.subview": lambda array: array[1:],
        }
        return [compute[op.name](*given)]


def function_of(module):
    return module.regions[0].entry.first_op


def outcomes(module, cases=range(4)):
    found = []
    for case in cases:
        memory, arguments = inputs(case)
        found.append((Interpreter(function_of(module), arguments).result, memory.tobytes()))
    return found
