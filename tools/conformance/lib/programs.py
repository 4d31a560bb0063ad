"""Seeded programs with defined behaviour, whose `@main` returns a checksum of all they compute."""

from __future__ import annotations

import random
import struct

INTEGERS = ("i8", "i16", "i32", "i64")
FLOATS = ("f32", "f64")
TYPES = INTEGERS + FLOATS
CELLS = 4
INTEGER_OPS = "addi subi muli andi ori xori minsi maxsi minui maxui".split()
DIVISIONS = "divsi divui remsi remui ceildivsi ceildivui floordivsi".split()
FLOAT_OPS = "addf subf mulf divf minimumf maximumf".split()
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()
FLOAT_PREDICATES = "oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno".split()
EDGE_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.1, 1e-40, 16777217.0, 3e38, float("inf"), float("nan"))


def width(type_: str) -> int:
    return int(type_[1:])


class Body:
    """The ops of one region, and the values that they may use."""

    def __init__(self, rng: random.Random, values: dict[str, list[str]], prefix: str) -> None:
        self.rng, self.prefix = rng, prefix
        self.values = {type_: list(names) for type_, names in values.items()}
        self.lines: list[str] = []

    def emit(self, text: str) -> str:
        name = f"%{self.prefix}{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def constant(self, type_: str, value: int | None = None) -> str:
        if type_ in FLOATS:
            number = self.rng.choice([*EDGE_FLOATS, self.rng.uniform(-9, 9)])
            return self.emit(
                f"arith.constant 0x{struct.pack('>f' if type_ == 'f32' else '>d', number).hex()} : {type_}"
            )
        if value is None:
            top = 1 << width(type_) - 1
            value = self.rng.choice([0, 1, -1, 2, 7, -top, top - 1, self.rng.randrange(-top, top)])
        return self.emit(f"arith.constant {value} : {type_}")

    def pick(self, type_: str) -> str:
        return self.constant(type_) if self.rng.random() < 0.35 else self.rng.choice(self.values[type_][-4:])

    def binary(self, op: str, left: str, right: str, type_: str) -> str:
        return self.emit(f"arith.{op} {left}, {right} : {type_}")

    def condition(self) -> str:
        type_ = self.rng.choice(TYPES)
        op, predicates = ("cmpf", FLOAT_PREDICATES) if type_ in FLOATS else ("cmpi", INTEGER_PREDICATES)
        return self.binary(f"{op} {self.rng.choice(predicates)},", self.pick(type_), self.pick(type_), type_)

    def grow(self, steps: int) -> None:
        kinds = [self.arithmetic] * 5 + [self.guarded, self.cast, self.select, self.memory] * 2
        kinds += [self.branch, self.loop] * (self.prefix.count("_") < 2)
        for _ in range(steps):
            type_ = self.rng.choice(TYPES)
            self.values[type_].append(self.rng.choice(kinds)(type_))

    def arithmetic(self, type_: str) -> str:
        op = self.rng.choice(FLOAT_OPS if type_ in FLOATS else INTEGER_OPS)
        return self.binary(op, self.pick(type_), self.pick(type_), type_)

    def guarded(self, type_: str) -> str:
        """A shift by less than the width, or a division by a positive number."""
        if type_ in FLOATS:
            return self.emit(
                f"{self.rng.choice(['arith.negf', 'math.absf', 'math.sqrt'])} {self.pick(type_)} : {type_}"
            )
        small = self.binary("andi", self.pick(type_), self.constant(type_, width(type_) - 1), type_)
        if self.rng.random() < 0.5:
            return self.binary(self.rng.choice(["shli", "shrsi", "shrui"]), self.pick(type_), small, type_)
        divisor = self.binary("addi", small, self.constant(type_, 1), type_)
        return self.binary(self.rng.choice(DIVISIONS), self.pick(type_), divisor, type_)

    def cast(self, type_: str) -> str:
        source = self.rng.choice([t for t in (TYPES if type_ in FLOATS else INTEGERS) if t != type_])
        if source[0] != type_[0]:
            op = self.rng.choice(["sitofp", "uitofp"])
        elif width(source) > width(type_):
            op = f"trunc{type_[0]}"
        else:
            op = "extf" if type_ in FLOATS else self.rng.choice(["extsi", "extui"])
        return self.emit(f"arith.{op} {self.pick(source)} : {source} to {type_}")

    def select(self, type_: str) -> str:
        return self.emit(f"arith.select {self.condition()}, {self.pick(type_)}, {self.pick(type_)} : {type_}")

    def memory(self, type_: str) -> str:
        """Load, store, load: the two loads are alike, and must not be merged."""
        cell = f"%m{type_}[{self.constant('index', self.rng.randrange(CELLS))}] : memref<{CELLS}x{type_}>"
        self.values[type_].append(self.emit(f"memref.load {cell}"))
        self.lines.append(f"memref.store {self.pick(type_)}, {cell}")
        return self.emit(f"memref.load {cell}")

    def region(self, type_: str, tag: str, argument: str = "") -> str:
        inner = Body(self.rng, self.values, f"{self.prefix}{len(self.lines)}{tag}_")
        inner.values[type_] += [argument] if argument else []
        inner.grow(self.rng.randrange(5))
        inner.lines.append(f"scf.yield {inner.arithmetic(type_)} : {type_}")
        return "{\n" + "\n".join(inner.lines) + "\n}"

    def branch(self, type_: str) -> str:
        return self.emit(
            f"scf.if {self.condition()} -> {type_} {self.region(type_, 't')} else {self.region(type_, 'e')}"
        )

    def loop(self, type_: str) -> str:
        low, high, step = (self.constant("index", self.rng.choice(r)) for r in ((0, 1), (0, 1, 2, 7), (1, 3)))
        start = self.pick(type_)
        carried = f"%{self.prefix}{len(self.lines)}"
        body = self.region(type_, "b", f"{carried}x")
        return self.emit(
            f"scf.for {carried}i = {low} to {high} step {step} iter_args({carried}x = {start}) -> {type_} {body}"
        )

    def checksum(self) -> str:
        total, prime = self.constant("i64", 0), self.constant("i64", 1099511628211)
        for type_, names in self.values.items():
            bits = f"i{width(type_)}"
            for value in names:
                if type_ in FLOATS:  # every NaN counts alike: its payload is not defined
                    is_nan = self.binary("cmpf uno,", value, value, type_)
                    raw = self.emit(f"arith.bitcast {value} : {type_} to {bits}")
                    value = self.emit(f"arith.select {is_nan}, {self.constant(bits, 1)}, {raw} : {bits}")
                if bits != "i64":
                    value = self.emit(f"arith.extui {value} : {bits} to i64")
                total = self.binary("muli", self.binary("xori", total, value, "i64"), prime, "i64")
        return total


def generate(seed: int) -> str:
    rng = random.Random(seed)
    work = Body(rng, {type_: [f"%a{type_}"] for type_ in TYPES}, "v")
    for type_ in TYPES:
        work.lines.append(f"%m{type_} = memref.alloca() : memref<{CELLS}x{type_}>")
        for cell in range(CELLS):
            work.lines.append(
                f"memref.store %a{type_}, %m{type_}[{work.constant('index', cell)}] : memref<{CELLS}x{type_}>"
            )
    work.grow(60)
    work.lines.append(f"return {work.checksum()} : i64")

    main = Body(rng, {}, "v")
    call = f"func.call @work({', '.join(main.constant(type_) for type_ in TYPES)}) : ({', '.join(TYPES)}) -> i64"
    main.lines.append(f"return {main.emit(call)} : i64")
    parameters = ", ".join(f"%a{type_}: {type_}" for type_ in TYPES)
    return "\n".join(
        [
            f"func.func private @work({parameters}) -> i64 {{",
            *work.lines,
            "}",
            "func.func @main() -> i64 {",
            *main.lines,
            "}\n",
        ]
    )
