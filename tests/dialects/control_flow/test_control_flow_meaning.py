"""Seeded programs, dense in what the rules of cf and scf look for, do the same after each pass."""

import itertools
import operator
import random

import pytest

import brogue
from brogue.dialects import func
from brogue.passes import run_passes

KINDS = ["index"] * 3 + ["i1"]


class Writer:
    """A scope maps each type to its values. `@emit` records a number, so that the order of effects shows."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.lines = []

    def fresh(self, types, scope):
        names = [f"%v{next(self.numbers)}" for _ in types]
        for name, type in zip(names, types, strict=True):
            scope[type] = [*scope[type], name]
        return names

    def define(self, types, scope, text):
        names = self.fresh(types, scope)
        self.lines.append(f"{', '.join(names)} = {text}" if names else text)
        return names

    def pick(self, scope, type="index"):
        return self.random.choice(scope[type][-3:] if self.random.random() < 0.7 else scope[type])

    def types(self):
        return self.random.choices(KINDS, k=self.random.randrange(4))

    def values(self, scope, types):
        return f"{', '.join(self.pick(scope, type) for type in types)} : {', '.join(types)}" if types else ""

    def bounds(self, count):
        choices = [["%c0", "%c1", "%a"], ["%c0", "%c1", "%c2", "%c3", "%a", "%b"], ["%c1", "%c2"]]
        return [", ".join(self.random.choices(each, k=count)) for each in choices]

    def ops(self, scope, depth, count=None):
        simple, nested = [self.arithmetic, self.emit], [self.if_, self.if_, self.for_, self.while_, self.other]
        for _ in range(self.random.choice([0, 1, 1, 2, 3]) if count is None else count):
            self.random.choice(simple * 2 + nested * (depth < 3))(scope, depth + 1)

    def branch(self, scope, depth, types, closer="}"):
        inner = dict(scope)
        self.ops(inner, depth)
        self.lines += [f"scf.yield {self.values(inner, types)}", closer]

    def arithmetic(self, scope, depth):
        x, y, predicate = self.pick(scope), self.pick(scope), self.random.choice(["slt", "sge"])
        choices = [
            ("index", f"arith.addi {x}, {y}"),
            ("index", f"arith.subi {x}, {y}"),
            ("i1", f"arith.xori {self.pick(scope, 'i1')}, %true"),
        ]
        type, text = self.random.choice(choices)
        if self.random.random() < 0.2:
            self.define(["i1"], scope, f"arith.cmpi {predicate}, {x}, {y} : index")
        else:
            self.define([type], scope, f"{text} : {type}")

    def emit(self, scope, depth):
        self.lines.append(f"func.call @emit({self.pick(scope)}) : (index) -> ()")

    def if_(self, scope, depth, condition=None):
        types, outer = self.types(), dict(scope)
        self.define(types, scope, f"scf.if {condition or self.pick(scope, 'i1')} -> ({', '.join(types)}) {{")
        if types or self.random.random() < 0.5:
            self.branch(outer, depth, types, "} else {")
        self.branch(outer, depth, types)

    def for_(self, scope, depth):
        types, inner = self.types(), dict(scope)
        inits = [self.pick(scope, type) for type in types]
        counter, *carried = self.fresh(["index", *types], inner)
        pairs = ", ".join(map("{} = {}".format, carried, inits))
        tail = f"iter_args({pairs}) -> ({', '.join(types)})" if types else ""
        self.define(types, scope, "scf.for {} = {} to {} step {} {} {{".format(counter, *self.bounds(1), tail))
        self.branch(inner, depth, types)

    def while_(self, scope, depth):
        """The first value that it carries counts up, so that it ends."""
        types, before, after = self.types(), dict(scope), dict(scope)
        forwarded = self.random.choice([types, self.types()])
        inits = ["%c0", *[self.pick(scope, type) for type in types]]
        arguments = self.fresh(["index", *types], before)
        signature = f"({', '.join(['index', *types])}) -> ({', '.join(['index', *forwarded])})"
        pairs = ", ".join(map("{} = {}".format, arguments, inits))
        self.define(["index", *forwarded], scope, f"scf.while ({pairs}) : {signature} {{")
        self.ops(before, depth)
        (test,) = self.define(["i1"], before, f"arith.cmpi slt, {arguments[0]}, %b : index")
        if self.random.random() < 0.5:
            self.if_(before, depth + 1, test)
        passed = ", ".join([arguments[0], *[self.pick(before, type) for type in forwarded]])
        self.lines += [f"scf.condition({test}) {passed} : {', '.join(['index', *forwarded])}", "} do {"]
        arguments = self.fresh(["index", *forwarded], after)
        self.lines.append(f"^bb0({', '.join(map('{}: {}'.format, arguments, ['index', *forwarded]))}):")
        if self.random.random() < 0.3:
            self.define(["i1"], after, f"arith.cmpi {self.random.choice(['slt', 'sge'])}, {arguments[0]}, %b : index")
        self.ops(after, depth)
        passed = [self.pick(after, type) for type in types]
        passed[:0] = self.define(["index"], after, f"arith.addi {arguments[0]}, %c1 : index")
        self.lines += [f"scf.yield {', '.join(passed)} : {', '.join(['index', *types])}", "}"]

    def other(self, scope, depth):
        self.random.choice([self.index_switch, self.execute_region, self.parallel])(scope, depth)

    def index_switch(self, scope, depth):
        types, outer = self.types(), dict(scope)
        self.define(types, scope, f"scf.index_switch {self.pick(scope)} {'-> ' * bool(types)}{', '.join(types)}")
        for label in [*[f"case {n}" for n in self.random.sample(range(4), self.random.randrange(3))], "default"]:
            self.lines.append(f"{label} {{")
            self.branch(outer, depth, types)

    def execute_region(self, scope, depth):
        """Blocks that branch only forwards."""
        types, outer = self.types(), dict(scope)
        self.define(types, scope, f"scf.execute_region -> ({', '.join(types)}) {{")
        signatures = [[], *[self.types()[:2] for _ in range(self.random.randrange(6))]]
        for at, signature in enumerate(signatures):
            inner = dict(outer)
            if at:
                self.lines.append(
                    f"^b{at}({', '.join(map('{}: {}'.format, self.fresh(signature, inner), signature))}):"
                )
            self.ops(inner, 3, self.random.randrange(2))
            later = self.random.choices(range(at + 1, len(signatures)), k=3) if at + 1 < len(signatures) else []
            edges = [f"^b{to}({self.values(inner, signatures[to])})".replace("()", "") for to in later]
            forms = [
                "cf.br {0}",
                f"cf.cond_br {self.pick(inner, 'i1')}, {{0}}, {{1}}",
                f"cf.switch {self.random.choice(['%k', '%k', '%two'])} : i8, [default: {{0}}, 2: {{1}}, -1: {{2}}]",
            ]
            leave = f"scf.yield {self.values(inner, types)}"
            self.lines.append(self.random.choice(forms).format(*edges) if edges else leave)
        self.lines.append("}")

    def parallel(self, scope, depth):
        inner, rank, types = dict(scope), self.random.randint(1, 2), ["index"] * self.random.randrange(2)
        counters = ", ".join(self.fresh(["index"] * rank, inner))
        tail = f"init ({self.pick(scope)}) -> index" if types else ""
        self.define(
            types, scope, "scf.parallel ({}) = ({}) to ({}) step ({}) {} {{".format(counters, *self.bounds(rank), tail)
        )
        self.ops(inner, depth)
        if types:
            self.lines += [f"scf.reduce({self.pick(inner)} : index) {{", "^bb0(%x: index, %y: index):"]
            self.lines += ["%z = arith.addi %x, %y : index", "scf.reduce.return %z : index", "}"]
        self.lines.append("}")

    def program(self):
        scope = {"index": ["%c0", "%c1", "%c2", "%a", "%b"], "i1": ["%true", "%false", "%p", "%q"]}
        self.lines = [
            "func.func private @emit(index)",
            "func.func @main(%a: index, %b: index, %p: i1, %q: i1, %k: i8) -> (index, index, i1) {",
            "%true = arith.constant true\n%false = arith.constant false\n%two = arith.constant 2 : i8",
            *[f"%c{number} = arith.constant {number} : index" for number in range(4)],
        ]
        self.ops(scope, 0, 3)
        return "\n".join([*self.lines, f"return {self.values(scope, ['index', 'index', 'i1'])}", "}\n"])


BINARY = {"addi": operator.add, "subi": operator.sub, "xori": operator.xor, "andi": operator.and_, "ori": operator.or_}
ORDERS = {"slt": operator.lt, "sge": operator.ge, "sgt": operator.gt, "sle": operator.le}


class Machine:
    """Runs a program. Booleans are 0 and 1; no other number grows enough to wrap around."""

    def __init__(self):
        self.values, self.trace = {}, []

    def region(self, region, arguments):
        block = region.entry
        while True:
            self.values.update(zip(block.arguments, arguments, strict=True))
            for op in block.ops[:-1]:
                self.values.update(zip(op.results, self.op(op, self.read(op.operands)), strict=True))
            last = block.terminator
            operands = self.read(last.operands)
            if not last.successors:
                return operands
            index = int(not operands[0]) if last.name == "cf.cond_br" else 0
            if last.name == "cf.switch":
                numbers = [case[0] for case in last.cases]
                flag = operands[0] % (1 << last.flag.type.width)
                index = numbers.index(flag) + 1 if flag in numbers else 0
            block, arguments = last.successors[index], self.read(last.successor_operands(index))

    def read(self, values):
        return [self.values[value] for value in values]

    def op(self, op, operands):
        name = op.name.partition(".")[2]
        if name in BINARY:
            return [BINARY[name](*operands)]
        match name:
            case "constant":
                return [op.value.unsigned if op.value.width == 1 else op.value.signed]
            case "cmpi":
                return [int(ORDERS[op.predicate](*operands))]
            case "select":
                return [operands[1] if operands[0] else operands[2]]
            case "index_cast" | "extui":
                return operands
            case "call":
                self.trace += operands
                return []
            case "if":
                branch = op.regions[not operands[0]]
                return [] if branch.is_empty else self.region(branch, [])
            case "index_switch":
                return self.region(op.region_for(operands[0]), [])
            case "execute_region":
                return self.region(op.region, [])
            case "for":
                carried = operands[3:]
                for counter in range(*operands[:3]):
                    carried = self.region(op.region, [counter, *carried])
                return carried
            case "while":
                while (passed := self.region(op.before, operands))[0]:
                    operands = self.region(op.after, passed[1:])
                return passed[1:]
        totals = self.read(op.init_values)
        for counters in itertools.product(*[range(*self.read(bounds)) for bounds in op.loop_ranges()]):
            parts = zip(op.body.terminator.regions, totals, self.region(op.region, counters), strict=True)
            totals = [self.region(region, pair)[0] for region, *pair in parts]
        return totals


def outcomes(module):
    (main,) = [each for each in module.walk(func.Func) if not each.is_external]
    found = []
    for arguments in [(0, 0, 0, 0, 0), (1, 2, 1, 0, 2), (2, 3, 0, 1, -1), (3, 1, 1, 1, 2)]:
        machine = Machine()
        found.append((machine.region(main.body, arguments), machine.trace))
    return found


@pytest.mark.parametrize("pipeline", ["canonicalize", "convert-scf-to-cf", "convert-scf-to-cf,canonicalize"])
def test_passes_keep_meaning(pipeline):
    for seed in range(40):
        module = brogue.parse(Writer(seed).program())
        expected = outcomes(module)
        run_passes(module, pipeline)
        assert outcomes(module) == expected, f"seed {seed}"
        assert "scf." not in str(module) or pipeline == "canonicalize"


def test_both_forms_round_trip():
    for seed in range(20):
        text = str(module := brogue.parse(Writer(seed).program()))
        assert str(brogue.parse(text)) == text
        assert str(brogue.parse(brogue.to_text(module, generic=True))) == text


def test_a_long_run_of_regions_becomes_blocks():
    regions = "\n".join(
        f"""%v{i + 1} = scf.execute_region -> index {{
          cf.cond_br %p, ^add, ^keep
        ^add:
          %sum = arith.addi %v{i}, %b : index
          func.call @emit(%sum) : (index) -> ()
          scf.yield %sum : index
        ^keep:
          scf.yield %v{i} : index
        }}"""
        for i in range(20)
    )
    module = brogue.parse(f"""func.func private @emit(index)
        func.func @main(%v0: index, %b: index, %p: i1, %q: i1, %n: index) -> index {{
          {regions}
          return %v20 : index
        }}""")
    expected = outcomes(module)
    run_passes(module, "canonicalize")
    assert outcomes(module) == expected and "scf." not in str(module)
