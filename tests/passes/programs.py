"""Seeded programs with cyclic branches, slots, calls and loops, which pass what they compute to `@emit`."""

import itertools
import random
from contextlib import contextmanager

from passes.accesses import Accesses

ELEMENTS = ["i1", "i4", "i7", "i8", "i16", "i24", "i32", "i48"]
FUNCTIONS = 3
PASSED_SHAPE = (2, 3)
PROLOGUE = """
  %c0 = arith.constant 0 : i8  %c1 = arith.constant 1 : i8  %c3 = arith.constant 3 : i8
  %s0 = memref.alloca() : memref<i8>  %s1 = memref.alloca() : memref<i8>  %fuel = memref.alloca() : memref<i8>
  memref.store %a, %s0[] : memref<i8>  memref.store %c1, %s1[] : memref<i8>  memref.store %c3, %fuel[] : memref<i8>
"""
MAIN = """
func.func @main(%a: i8, %b: i8) -> i8 {
  %g = memref.get_global @g : memref<4x6xE>
  %part = memref.subview %g[1, 2] [2, 3] [1, 1] : memref<4x6xE> to memref<2x3xE, strided<[6, 1], offset: 8>>
  %m = memref.cast %part : memref<2x3xE, strided<[6, 1], offset: 8>> to memref<?x?xE, strided<[?, ?], offset: ?>>
  %r = call @f0(%a, %b, %m) : (i8, i8, memref<?x?xE, strided<[?, ?], offset: ?>>) -> i8
  %prime = arith.constant 251 : i64
  scf.forall (%i, %j) in (4, 6) {
    %e = memref.load %g[%i, %j] : memref<4x6xE>
    %wide = WIDEN
    %rest = arith.remui %wide, %prime : i64
    %byte = arith.trunci %rest : i64 to i8
    func.call @emit(%byte) : (i8) -> ()
  }
  return %r : i8
}"""


class Program(Accesses):
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"%v{number}" for number in itertools.count())
        self.element = self.random.choice(ELEMENTS)
        numbers = [[self.number() for _ in range(6)] for _ in range(4)]
        self.lines = [
            "func.func private @emit(i8)",
            f"memref.global @g : {self.view('', (4, 6)).type} = dense<{numbers}>",
        ]
        for self.function in range(FUNCTIONS):
            self.write_function()
        self.lines.append(MAIN.replace("xE", f"x{self.element}").replace("WIDEN", self.widening("%e", "")))

    def define(self, text):
        self.lines.append(f"{(name := next(self.names))} = {text}")
        return name

    def pick(self, scope):
        return self.random.choice(scope[-3:] if self.random.random() < 0.5 else scope)

    def write_function(self):
        given = self.view("%m", PASSED_SHAPE).vague()
        self.lines += [f"func.func private @f{self.function}(%a: i8, %b: i8, %m: {given.type}) -> i8 {{", PROLOGUE]
        whole = self.view("", (4, 6))
        self.views, self.vectors = [whole.named(self.define(f"memref.get_global @g : {whole.type}")), given], []
        shared = self.statements(["%a", "%b", "%c0", "%c1", "%c3"], 0)
        count = self.random.choice([0, 0, 3, 5])
        self.terminator(shared, 0, count)
        for block in range(1, count + 1):
            self.lines.append(f"^b{block}(%x{block}: i8):")
            with self.nested():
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

    @contextmanager
    def nested(self):
        outer = list(self.views), list(self.vectors)
        yield
        self.views, self.vectors = outer

    def statements(self, scope, depth):
        scope = list(scope)
        weights = {self.arithmetic: 3, self.load_slot: 2, self.store_slot: 1.5, self.emit: 2}
        weights |= {self.new_view: 3, self.allocate: 1, self.access: 6, self.summarize: 2}
        weights[self.call] = 1.5 * (self.function + 1 < FUNCTIONS)
        for _ in range(self.random.randrange(7)):
            if depth < 2 and self.random.random() < 0.12:
                made = self.region_op(scope, depth + 1)
            else:
                made = self.random.choices(list(weights), list(weights.values()))[0](scope)
            scope += [made] if made else []
        return scope

    def arithmetic(self, scope):
        name = self.random.choice(["addi", "subi", "muli", "xori"])
        return self.define(f"arith.{name} {self.pick(scope)}, {self.pick(scope)} : i8")

    def load_slot(self, scope):
        return self.define(f"memref.load %s{self.random.randrange(2)}[] : memref<i8>")

    def store_slot(self, scope):
        self.lines.append(f"memref.store {self.pick(scope)}, %s{self.random.randrange(2)}[] : memref<i8>")

    def emit(self, scope):
        self.lines.append(f"func.call @emit({self.pick(scope)}) : (i8) -> ()")

    def call(self, scope):
        callee, part = self.random.randrange(self.function + 1, FUNCTIONS), self.vague_part(scope, PASSED_SHAPE)
        arguments = f"{self.pick(scope)}, {self.pick(scope)}, {part.name}"
        return self.define(f"func.call @f{callee}({arguments}) : (i8, i8, {part.type}) -> i8")

    def body(self, scope, depth, ending):
        with self.nested():
            last = self.pick(self.statements(scope, depth))
        self.lines.append(ending.replace("LAST", last))

    def region_op(self, scope, depth):
        x, made, counter, carried = self.pick(scope), *(next(self.names) for _ in range(3))
        end, done = self.random.choice(["%c0", "%c1", "%c1", "%c3"]), "scf.yield LAST : i8 }"
        match self.random.choice(["for", "for", "while", "if", "scope", "execute", "parallel"]):
            case "for":
                head = f"scf.for {counter} = %c0 to {end} step %c1 iter_args({carried} = {x}) -> i8 : i8"
                self.lines.append(f"{made} = {head} {{")
                self.body([*scope, counter, carried], depth, done)
            case "while":
                self.lines.append(f"{made}:2 = scf.while ({counter} = %c0, {carried} = {x}) : (i8, i8) -> (i8, i8) {{")
                test = self.define(f"arith.cmpi ne, {counter}, {end} : i8")
                self.body([*scope, carried], depth, f"scf.condition({test}) {counter}, LAST : i8, i8 }} do {{")
                self.lines.append(f"^bb0({counter}: i8, {carried}: i8):")
                following = self.define(f"arith.addi {counter}, %c1 : i8")
                self.body([*scope, counter, carried], depth, f"scf.yield {following}, LAST : i8, i8 }}")
                return f"{made}#1"
            case "if":
                self.lines.append(f"{made} = scf.if {self.condition(scope)} -> i8 {{")
                self.body(scope, depth, f"{done} else {{")
                self.body(scope, depth, done)
            case "scope":
                self.lines.append(f"{made} = memref.alloca_scope -> i8 {{")
                self.body(scope, depth, "memref.alloca_scope.return LAST : i8 }")
            case "execute":
                self.lines.append(f"{made} = scf.execute_region -> i8 {{")
                self.body(scope, depth, done)
            case "parallel":  # of at most one trip, so that nothing races
                zero, one, trips = self.index(0), self.index(1), self.index_between(scope, 0, 1)
                heads = [
                    f"scf.parallel ({counter}) = ({zero}) to ({trips}) step ({one})",
                    f"scf.forall ({counter}) in ({trips})",
                ]
                self.lines.append(f"{self.random.choice(heads)} {{")
                self.body(scope, depth, "func.call @emit(LAST) : (i8) -> () }")
                return None
        return made
