"""Seeded programs with cyclic branches, slots, calls and loops do the same after any passes, in any order."""

import itertools
import operator
import random

import pytest

import brogue
from brogue.dialects import func
from brogue.passes import run_passes

PASSES = [
    "canonicalize",
    "canonicalize{top-down=false region-simplify=aggressive}",
    "cse",
    "inline",
    "inline{default-pipeline=}",
    "loop-invariant-code-motion",
    "mem2reg",
    "sccp",
    "symbol-dce",
]
ARITHMETIC = {"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "xori": operator.xor}
FUNCTIONS = 3
PROLOGUE = """
  %c0 = arith.constant 0 : i8  %c1 = arith.constant 1 : i8  %c3 = arith.constant 3 : i8
  %s0 = memref.alloca() : memref<i8>  %s1 = memref.alloca() : memref<i8>  %fuel = memref.alloca() : memref<i8>
  memref.store %a, %s0[] : memref<i8>  memref.store %c1, %s1[] : memref<i8>  memref.store %c3, %fuel[] : memref<i8>
"""


class Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"%v{number}" for number in itertools.count())
        self.lines = ["func.func private @emit(i8)"]
        for self.function in range(FUNCTIONS):
            self.write_function()

    def define(self, text):
        self.lines.append(f"{(name := next(self.names))} = {text}")
        return name

    def pick(self, scope):
        return self.random.choice(scope[-3:] if self.random.random() < 0.5 else scope)

    def write_function(self):
        self.lines.append(f"func.func {'private' * (self.function > 0)} @f{self.function}(%a: i8, %b: i8) -> i8 {{")
        self.lines.append(PROLOGUE)
        shared = self.statements(["%a", "%b", "%c0", "%c1", "%c3"], 0)
        count = self.random.choice([0, 3, 5, 7])
        self.terminator(shared, 0, count)
        for block in range(1, count + 1):
            self.lines.append(f"^b{block}(%x{block}: i8):")
            self.terminator(self.statements([*shared, f"%x{block}"], 0), block, count)
        self.lines.append("}")

    def terminator(self, scope, block, count):
        def edge(first, last):
            return f"^b{self.random.randint(first, last)}({self.pick(scope)} : i8)"

        chance = self.random.random()
        if block == count or (block and chance < 0.2):
            self.lines.append(f"return {self.pick(scope)} : i8")
        elif block and chance < 0.5:  # backwards, while there is fuel
            fuel = self.define("memref.load %fuel[] : memref<i8>")
            test = self.define(f"arith.cmpi ne, {fuel}, %c0 : i8")
            less = self.define(f"arith.subi {fuel}, %c1 : i8")
            left = self.define(f"arith.select {test}, {less}, %c0 : i8")
            self.lines.append(f"memref.store {left}, %fuel[] : memref<i8>")
            self.lines.append(f"cf.cond_br {test}, {edge(1, block)}, {edge(block + 1, count)}")
        else:
            test = self.define(f"arith.cmpi ne, {self.pick(scope)}, {self.pick(scope)} : i8")
            self.lines.append(f"cf.cond_br {test}, {edge(block + 1, count)}, {edge(block + 1, count)}")

    def statements(self, scope, depth):
        scope = list(scope)
        for _ in range(self.random.randrange(6)):
            x, y, slot = self.pick(scope), self.pick(scope), self.random.choice(["%s0[]", "%s1[]"])
            kind = self.random.choices("alsecf", [4, 3, 2, 2, 1.5 * (self.function + 1 < FUNCTIONS), 0.7 * (depth < 2)])
            match kind[0]:
                case "a":
                    scope.append(self.define(f"arith.{self.random.choice(list(ARITHMETIC))} {x}, {y} : i8"))
                case "l":
                    scope.append(self.define(f"memref.load {slot} : memref<i8>"))
                case "s":
                    self.lines.append(f"memref.store {x}, {slot} : memref<i8>")
                case "e":
                    self.lines.append(f"func.call @emit({x}) : (i8) -> ()")
                case "c":
                    callee = self.random.randrange(self.function + 1, FUNCTIONS)
                    scope.append(self.define(f"func.call @f{callee}({x}, {y}) : (i8, i8) -> i8"))
                case "f":
                    counter, carried, end = next(self.names), next(self.names), self.random.choice(["%c0", "%c3"])
                    head = f"scf.for {counter} = %c0 to {end} step %c1 iter_args({carried} = {x}) -> i8 : i8 {{"
                    loop = self.define(head)
                    inner = self.statements([*scope, counter, carried], depth + 1)
                    self.lines.append(f"scf.yield {self.pick(inner)} : i8 }}")
                    scope.append(loop)
        return scope


class Machine:
    """Values are bytes; `emitted` records the calls of `@emit`."""

    def __init__(self, module):
        self.functions = {function.sym_name: function for function in module.walk(func.Func)}
        self.emitted = []

    def call(self, name, arguments):
        if name == "emit":
            self.emitted += arguments
            return []
        return self.run(self.functions[name].body.entry, arguments, {})

    def run(self, block, arguments, values):
        while True:
            values.update(zip(block.arguments, arguments, strict=True))
            for op in block.ops[:-1]:
                values.update(zip(op.results, self.step(op, [values[v] for v in op.operands], values), strict=True))
            end = block.terminator
            if not end.successors:
                return [values[value] for value in end.operands]
            taken = 0 if end.name == "cf.br" else 1 - values[end.operands[0]]
            block, arguments = end.successors[taken], [values[value] for value in end.successor_operands(taken)]

    def step(self, op, given, values):
        match op.name.partition(".")[2]:
            case "constant":
                return [op.get_attribute("value").unsigned]
            case name if name in ARITHMETIC:
                return [ARITHMETIC[name](*given) % (1 << op.result.type.width)]
            case "cmpi":
                return [int({"ne": operator.ne, "eq": operator.eq}[op.predicate](*given))]
            case "select":
                return [given[2 - given[0]]]
            case "extui":
                return given
            case "poison":
                return [None]
            case "alloca":
                return [[None]]
            case "load":
                return [given[0][0]]
            case "store":
                given[1][0] = given[0]
                return []
            case "call":
                return self.call(op.callee, given)
            case "alloca_scope":
                return self.run(op.regions[0].entry, [], values)
            case "for":
                carried = given[3:]
                for counter in range(*given[:3]):
                    carried = self.run(op.regions[0].entry, [counter, *carried], values)
                return carried
        raise NotImplementedError(op.name)


def behaviour(module):
    machine = Machine(module)
    return [machine.call("f0", list(inputs)) for inputs in [(0, 0), (1, 3), (200, 1)]], machine.emitted


@pytest.mark.parametrize("seed", range(40))
def test_passes_keep_meaning(seed):
    module = brogue.parse("\n".join(Program(seed).lines))
    expected = behaviour(module)
    for name in random.Random(seed).sample(PASSES, 6):
        run_passes(module, name)
        assert behaviour(module) == expected, name
