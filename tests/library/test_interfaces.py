"""Interfaces that are given to ops from outside their classes."""

import pytest

import brogue
from brogue.declare import Op, Trait, region
from brogue.dialects import arith
from brogue.interfaces import Interface, LoopLike
from brogue.passes import run_passes


def test_a_new_interface_on_built_in_ops():
    class HasCost(Interface):
        def test_cost(self):
            raise NotImplementedError

        def test_cost_twice(self):
            return 2 * self.test_cost()

    module = brogue.parse("%0 = arith.constant 1 : i32\n%1 = arith.remsi %0, %0 : i32\n%2 = arith.remui %1, %0 : i32")

    @HasCost.implement(arith.RemSI, arith.RemUI)
    class Remainder:
        def test_cost(self):
            return self.lhs.type.width

    assert [op.test_cost_twice() for op in module.walk(HasCost)] == [64, 64]
    with pytest.raises(brogue.Error, match="'arith.remsi' has the interface HasCost already"):
        HasCost.implement(arith.RemSI)(Remainder)


LOOP = """
include "mlir/IR/OpBase.td"
def D : Dialect { let name = "d"; }
def Forever : Op<D, "forever", [NoTerminator]> { let regions = (region AnyRegion:$body); }
"""


def test_a_pass_sees_a_stock_interface_on_a_loaded_op(tmp_path):
    (tmp_path / "d.td").write_text(LOOP)
    context = brogue.Context()
    (dialect,) = brogue.load(tmp_path / "d.td", context)
    module = brogue.parse('"d.forever"() ({ %0 = arith.constant 1 : i32 }) : () -> ()', context)
    constant = next(module.walk(arith.Constant))
    run_passes(module, "loop-invariant-code-motion", context)
    assert constant.parent_op.name == "d.forever"

    @LoopLike.implement(dialect.op("d.forever"))
    class Forever:
        pass

    run_passes(module, "loop-invariant-code-motion", context)
    assert constant.parent_op is module


def test_the_traits_of_an_interface_are_verified_and_its_names_must_be_free():
    def refuse(op):
        raise op.error("is refused")

    class Refused(Interface):
        TRAITS = (Trait("Refused", verify=refuse),)

    class Box(Op, name="t.box"):
        body = region()

    op = Box()
    brogue.verify(op)
    with pytest.raises(brogue.Error, match="it has its own 'body' already"):
        Refused.implement(Box)(type("Clash", (), {"body": None}))
    Refused.implement(Box)(type("Plain", (), {}))
    with pytest.raises(brogue.Error, match="'t.box' op is refused"):
        brogue.verify(op)


ATTACHING = """
from brogue.dialects import arith
from brogue.interfaces import Interface
from brogue.passes import define_pass

class Weighed(Interface):
    def test_weight(self): ...

@Weighed.implement(arith.ShRUI)
class Shift:
    def test_weight(self): return WEIGHT

@define_pass("weigh")
def weigh(module):
    print([op.test_weight() for op in module.walk(Weighed)])
"""


def test_a_file_that_attaches_an_interface_can_be_loaded_again(tmp_path, capsys):
    first, second, path = brogue.Context(), brogue.Context(), tmp_path / "weights.py"
    module = brogue.parse("%0 = arith.constant 1 : i32\n%1 = arith.shrui %0, %0 : i32")
    for weight, context in enumerate([first, first, second]):
        path.write_text(ATTACHING.replace("WEIGHT", str(weight)))
        brogue.load(path, context)
        run_passes(module, "weigh", context)
    run_passes(module, "weigh", first)
    assert capsys.readouterr().out.split() == ["[0]", "[1]", "[2]", "[2]"]
