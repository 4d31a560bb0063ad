import pytest

import brogue
from brogue.dialects import arith
from brogue.ir.types import F32, I1, I32, I64, VectorType
from brogue.rewrite import is_speculatable


def test_constructors_infer_result_types():
    lanes = arith.constant(3, VectorType([4], I32)).result
    total = arith.AddI(lanes, lanes, {"nsw"})
    assert total.result.type is lanes.type
    assert total.overflow_flags == {"nsw"}
    assert arith.CmpI("slt", lanes, lanes).result.type is VectorType([4], I1)
    assert arith.AddUIExtended(lanes, lanes).overflow.type is VectorType([4], I1)


def test_constant_takes_its_kind_from_the_type():
    assert str(arith.constant(2, F32).value) == "2.000000e+00 : f32"
    assert str(arith.constant(-1, VectorType([2], I64)).value) == "dense<-1> : vector<2xi64>"
    with pytest.raises(TypeError, match="needs an int"):
        arith.constant(0.5, I32)


@pytest.mark.parametrize(
    "kind", [arith.DivSI, arith.CeilDivSI, arith.FloorDivSI, arith.RemSI, arith.DivUI, arith.CeilDivUI, arith.RemUI]
)
def test_a_division_is_speculatable_only_if_it_cannot_trap(kind):
    unknown = brogue.Block([I32]).arguments[0]
    verdicts = [is_speculatable(kind(unknown, arith.constant(divisor, I32).result)) for divisor in (3, 0, -1)]
    assert verdicts == [True, False, kind.__name__.endswith("UI")]
    assert not is_speculatable(kind(unknown, unknown))
