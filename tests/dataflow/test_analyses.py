"""Ranges, liveness and reaching stores, each written as a user would write it."""

import math

import pytest

import brogue
from brogue.attributes import IntegerAttr
from brogue.dataflow import BackwardAnalysis, ConstantAnalysis, DenseAnalysis, ForwardAnalysis
from brogue.dialects import arith, memref
from brogue.passes import run_passes
from brogue.rewrite import constant_of, is_effect_free
from brogue.types import I1, I8
from passes.machine import Machine
from passes.programs import Program

ANY = (-math.inf, math.inf)


class Ranges(ForwardAnalysis[tuple[float, float]]):
    """Takes it that no sum overflows."""

    def unknown(self, value):
        return ANY

    def join(self, first, second):
        return min(first[0], second[0]), max(first[1], second[1])

    def transfer(self, op, operands):
        if isinstance(constant := constant_of(op.results[0]), IntegerAttr):
            return [(constant.value, constant.value)]
        if isinstance(op, arith.AddI):
            return [tuple(map(sum, zip(*operands, strict=True)))]
        if isinstance(op, arith.CmpI) and op.predicate == "slt" and operands[0][1] < operands[1][0]:
            return [(1, 1)]
        return None

    def as_constant(self, value, fact):
        return IntegerAttr(1, I1) if value.type is I1 and fact == (1, 1) else None


class WidenedRanges(Ranges):
    patience = 2

    def widen(self, old, new):
        return -math.inf if new[0] < old[0] else old[0], math.inf if new[1] > old[1] else old[1]


class Live(BackwardAnalysis[bool]):
    def unused(self, value):
        return False

    def unknown(self, value):
        return True

    def join(self, first, second):
        return first or second

    def transfer(self, op, results):
        return [any(results)] * len(op.operands) if is_effect_free(op) else None


class LastStores(DenseAnalysis[frozenset[int]]):
    """The constants that the latest store may have stored; -1 is anything, and 0 is that there was none."""

    def unknown(self):
        return frozenset([-1])

    def on_entry(self, function):
        return frozenset([0])

    def join(self, first, second):
        return self.unknown() if -1 in first | second else first | second

    def transfer(self, op, before):
        if isinstance(op, memref.Store):
            return frozenset([constant_of(op.operands[0]).value])
        return before if isinstance(op, memref.Load) else None


def parse(text):
    return brogue.parse(text, context=brogue.Context(allow_unregistered=True))


def shown(module, analysis):
    return [analysis[value] for op in module.walk() if op.name == "my.show" for value in op.operands]


CONSTANTS = "".join(f"%c{n} = arith.constant {n} : i32\n" for n in range(6)) + "%true = arith.constant true"


def test_ranges_cross_branches_regions_and_calls():
    module = parse(f"""
      func.func private @next(%x: i32) -> i32 {{ {CONSTANTS}
        %y = arith.addi %x, %c1 : i32
        return %y : i32
      }}
      func.func @f(%c: i1, %any: i32) {{ {CONSTANTS}
        %a = scf.if %c -> i32 {{ scf.yield %c1 : i32 }} else {{ scf.yield %c3 : i32 }}
        %b = call @next(%a) : (i32) -> i32
        %folded = arith.cmpi eq, %c2, %c2 : i32
        %d = scf.if %folded -> i32 {{ scf.yield %c2 : i32 }} else {{ scf.yield %any : i32 }}
        %e = "my.region"() ({{ ^bb0(%inner: i32): "my.show"(%inner, %b) : (i32, i32) -> () }}) : () -> i32
        %small = arith.cmpi slt, %b, %c5 : i32
        cf.cond_br %small, ^end(%b : i32), ^never
      ^never:
        cf.br ^end(%any : i32)
      ^end(%r: i32):
        "my.show"(%a, %d, %e, %r, %any) : (i32, i32, i32, i32, i32) -> ()
        return
      }}""")
    before, ranges = str(module), Ranges(module)
    assert shown(module, ranges) == [ANY, (2, 4), (1, 3), (2, 2), ANY, (2, 4), ANY]
    function = module.regions[0].entry.last_op
    assert [ranges.is_reachable(block) for block in function.regions[0]] == [True, False, True]
    assert shown(function, Ranges(function))[1] == ANY
    assert str(module) == before


@pytest.mark.parametrize(("analysis", "expected"), [(Ranges, ANY), (WidenedRanges, (0, math.inf))])
def test_a_lattice_of_endless_height(analysis, expected):
    module = parse(f"""func.func @f(%n: i32) {{ {CONSTANTS}
        %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %c0) -> i32 : i32 {{
          %y = arith.addi %x, %c2 : i32
          scf.yield %y : i32
        }}
        "my.show"(%r) : (i32) -> ()
        return
      }}""")
    assert shown(module, analysis(module)) == [expected]


def test_liveness():
    module = parse("""
      func.func private @first(%a: i32, %b: i32) -> (i32, i32) { return %a, %b : i32, i32 }
      func.func @f(%returned: i32, %dropped: i32, %cycled: i32, %c: i1, %unreached: i32, %opaque: i32) -> i32 {
        %r:2 = call @first(%returned, %dropped) : (i32, i32) -> (i32, i32)
        %false = arith.constant false
        scf.if %false { "my.use"(%unreached) : (i32) -> () }
        "my.region"() ({ "my.end"(%opaque) : (i32) -> () }) : () -> ()
        cf.br ^loop(%cycled : i32)
      ^loop(%x: i32):
        %y = arith.addi %x, %r#1 : i32
        cf.cond_br %c, ^loop(%y : i32), ^end
      ^end:
        return %r#0 : i32
      }""")
    live = Live(module)
    arguments = module.regions[0].entry.last_op.regions[0].arguments
    assert [live[each] for each in arguments] == [True, False, False, True, False, True]


def test_reaching_stores():
    store = "memref.store %c{}, %m[] : memref<i32>".format
    load = "memref.load %m[] : memref<i32>"
    module = parse(f"""
      func.func private @set(%m: memref<i32>) {{ {CONSTANTS}  {load}  {store(4)}  return }}
      func.func private @outside()
      func.func @f(%m: memref<i32>, %c: i1, %n: i32) {{ {CONSTANTS}
        scf.if %c {{ {store(1)} }}
        {load}
        scf.if %true {{ {store(2)} }} else {{ {store(5)} }}
        scf.for %i = %c0 to %n step %c1 : i32 {{ {load}  {store(3)} }}
        call @set(%m) : (memref<i32>) -> ()
        {load}
        call @outside() : () -> ()
        {load}
        {store(1)}
        "my.region"() ({{ {load} }}) : () -> ()
        {load}
        return
      }}""")
    stores = LastStores(module)
    assert [stores.before(op) for op in module.walk(memref.Load)] == [{2, 3}, {0, 1}, {2, 3}, {4}, {-1}, {-1}, {-1}]


@pytest.mark.parametrize("seed", range(6))
def test_what_is_not_live_can_be_anything(seed):
    module = brogue.parse("\n".join(Program(seed).lines))
    run_passes(module, "mem2reg")

    def behaviour():
        machine = Machine(module)
        return machine.call("main", [1, 3])[0], machine.emitted

    expected, live = behaviour(), Live(module)
    dead = [op for op in module.walk() if op.results and op.results[0].type is I8 and not live[op.results[0]]]
    assert dead
    for op in dead:
        with brogue.building_before(op):
            op.results[0].replace_uses_with(arith.Constant(IntegerAttr(77, op.results[0].type)).result)
    assert behaviour() == expected


def test_slips():
    class Bare(Ranges):
        def transfer(self, op, operands):
            return ANY

    module = parse("%x = arith.constant 1 : i32")
    with pytest.raises(brogue.Error, match=":1:6: .*a list with a fact for each result, of which there are 1"):
        Bare(module)
    with pytest.raises(brogue.Error, match="runs on an op"):
        ConstantAnalysis(module.regions[0])
