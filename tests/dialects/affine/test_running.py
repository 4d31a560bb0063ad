import numpy as np
import pytest

import brogue


def test_divisions_round_as_the_maps_say():
    compiled = brogue.jit(
        brogue.parse("""
func.func @f(%x: index, %by: index) -> (index, index, index, index, index, index, index) {
  %floor = affine.apply affine_map<(d)[s] -> (d floordiv s)>(%x)[%by]
  %ceiling = affine.apply affine_map<(d)[s] -> (d ceildiv s)>(%x)[%by]
  %rest = affine.apply affine_map<(d)[s] -> (d mod s)>(%x)[%by]
  %digits:3 = affine.delinearize_index %x into (%by, 2) : index, index, index
  %joined = affine.linearize_index [%digits#0, %digits#1, %digits#2] by (%by, 2) : index
  return %floor, %ceiling, %rest, %digits#0, %digits#1, %digits#2, %joined
    : index, index, index, index, index, index, index
}""")
    ).f
    for x in range(-13, 14):
        assert compiled(x, 3) == (x // 3, -(-x // 3), x % 3, x // 6, x % 6 // 2, x % 2, x)


@pytest.mark.parametrize(
    ("kind", "type", "reduce"),
    [
        ("addf", "f64", np.sum),
        ("mulf", "f64", np.prod),
        ("maximumf", "f64", np.max),
        ("minimumf", "f64", np.min),
        ("addi", "i64", np.sum),
        ("muli", "i64", np.prod),
        ("andi", "i64", np.bitwise_and.reduce),
        ("ori", "i64", np.bitwise_or.reduce),
        ("maxs", "si64", np.max),
        ("mins", "si64", np.min),
        ("maxu", "ui64", np.max),
        ("minu", "ui64", np.min),
    ],
)
def test_a_parallel_loop_reduces(kind, type, reduce):
    module = brogue.parse(f"""
func.func @f(%m: memref<4x{type}>) -> {type} {{
  %0 = affine.parallel (%i) = (0) to (4) reduce ("{kind}") -> {type} {{
    %1 = affine.load %m[%i] : memref<4x{type}>
    affine.yield %1 : {type}
  }}
  return %0 : {type}
}}""")
    data = np.array([-7, -3, -5, -11]).astype({"f64": np.float64, "ui64": np.uint64}.get(type, np.int64))
    assert brogue.jit(module).f(data) == reduce(data)


def test_a_parallel_loop_without_counters_runs_once():
    module = brogue.parse("""
func.func @f(%m: memref<i64>) {
  affine.parallel () = () to () {
    %0 = affine.load %m[] : memref<i64>
    %1 = arith.addi %0, %0 : i64
    affine.store %1, %m[] : memref<i64>
  }
  return
}""")
    data = np.array(3)
    brogue.jit(module).f(data)
    assert data == 6
