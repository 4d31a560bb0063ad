"""Building control flow from Python, and asking its interfaces."""

import pytest

import brogue
from brogue.dialects import arith, cf, scf
from brogue.ir.attributes import IntegerAttr, bool_attr
from brogue.ir.types import I1, I8, INDEX
from brogue.passes import run_passes
from brogue.rewrite import Rewriter, is_speculatable


@pytest.fixture
def scene():
    module = brogue.parse("func.func @f(%n: index, %c: i1, %k: i8, %t: tensor<4xf32>) { return }")
    body = module.body.entry.first_op.body.entry
    return module, Rewriter(body.terminator), *body.arguments


def test_built_ops_are_valid_once_their_bodies_end(scene):
    module, at, n, c, _, tensor = scene
    loop = at.insert(scf.For.build(n, n, n, [c]))
    loop.body.append(scf.Yield(loop.carried_arguments()))
    choice = at.insert(scf.If.build(c, [INDEX]))
    choice.then_block.append(scf.Yield([n]))
    choice.else_block.append(scf.Yield([n]))
    repeat = at.insert(scf.While.build([n], [I1]))
    repeat.before.entry.append(scf.Condition(c, [c]))
    repeat.after.entry.append(scf.Yield([n]))
    reduce = at.insert(scf.Parallel.build([n], [n], [n], [n])).body.append(scf.Reduce.build([n]))
    reduce.reductions[0].entry.append(scf.ReduceReturn(n))
    at.insert(scf.ExecuteRegion.build()).region.entry.append(scf.Yield())
    at.insert(scf.IndexSwitch.build(n, [3, 5]))
    forall = at.insert(scf.Forall.build([(0, n, 1), (2, 8, n)], [tensor]))
    brogue.verify(module)
    assert forall.loop_ranges() == [(0, n, 1), (2, 8, n)]
    assert "scf.forall (%arg4, %arg5) = (0, 2) to (%arg0, 8) step (1, %arg0) shared_outs(%arg6 = %arg3)" in str(module)
    with pytest.raises(brogue.Error, match=r"failed to legalize operation 'scf\.forall'"):
        run_passes(module, "convert-scf-to-cf")


def test_constants_narrow_the_targets(scene):
    _, _, n, c, _, _ = scene
    choice, switch, repeat = scf.If.build(c), scf.IndexSwitch.build(n, [3]), scf.While.build([n])
    test = repeat.before.entry.append(scf.Condition(c, [n]))
    assert list(choice.targets_from(None, [None])) == [choice.then_region, None]
    assert list(choice.targets_from(None, [bool_attr(False)])) == [None]
    assert list(switch.targets_from(None, [IntegerAttr(3, INDEX)])) == [switch.case_regions[0]]
    assert list(switch.targets_from(None, [IntegerAttr(4, INDEX)])) == [switch.default_region]
    assert list(repeat.targets_from(test, [bool_attr(True), None])) == [repeat.after]
    assert repeat.edge_operands(test, None) == (n,)
    assert repeat.is_repetitive(repeat.after)
    assert not choice.is_repetitive(choice.then_region)


def test_switch_finds_a_negative_case(scene):
    default, case = brogue.Block(), brogue.Block()
    switch = cf.Switch.build(scene[4], default, (), [(-1, case, ())])
    assert switch.successor_for([IntegerAttr(-1, I8)]) is case
    assert switch.successor_for([IntegerAttr(1, I8)]) is default
    assert switch.successor_for([None]) is None


@pytest.mark.parametrize(
    ("bounds", "is_unsigned", "count"),
    [((0, 7, 3), False, 3), ((5, 5, 1), False, 0), ((-128, 127, 1), False, 255), ((1, -1, -128), True, 2)],
)
def test_trip_count(bounds, is_unsigned, count):
    loop = scf.For.build(*[arith.constant(bound, I8).result for bound in bounds], is_unsigned=is_unsigned)
    assert loop.trip_count() == count
    assert is_speculatable(loop) == (bounds[2] == 1)
