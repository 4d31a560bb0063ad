"""Launches in programs on tensors."""

from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes

pytestmark = pytest.mark.usefixtures("device")

PICK = """!t = tensor<?xf32>
func.func @pick(%a: !t, %at: index, %by: i32) -> !t {
  %c0 = arith.constant 0 : index
  %twice = arith.addf %a, %a : !t
  %r = scf.forall (%i) in (1) shared_outs(%o = %a) -> !t {
    %x = tensor.extract %twice[%at] : !t
    %q = arith.divui %by, %by : i32
    %f = arith.uitofp %q : i32 to f32
    %y = arith.mulf %x, %f : f32
    %old = tensor.extract_slice %o[%i] [1] [1] : !t to tensor<1xf32>
    %new = tensor.insert %y into %old[%c0] : tensor<1xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %new into %o[%i] [1] [1] : tensor<1xf32> into !t }
  } {mapping = [#gpu.block<x>]}
  return %r : !t
}"""


@pytest.mark.parametrize("check", [False, True])
def test_mapped_loops_become_a_launch(check):
    module = brogue.read(Path(__file__).with_name("tiled_matmul.mlir"))
    a, b = (np.random.default_rng(0).integers(-9, 9, shape).astype(np.float32) for shape in [(37, 20), (20, 50)])
    c = np.ones((37, 50), np.float32)
    assert (brogue.jit(module, opt_level=0, check=check).mm(a, b, c) == a @ b + 1).all() and (c == 1).all()
    run_passes(module, "lower-dialects,lower-tensors")
    assert "gpu.launch" in str(module)


def test_a_kernel_is_checked():
    pick = brogue.jit(brogue.parse(PICK), opt_level=0, check=True).pick
    assert pick(np.arange(3, dtype=np.float32), 2, 5).tolist() == [4, 1, 2]
    with pytest.raises(brogue.Error, match=r":7:10: .*division by zero"):
        pick(np.arange(3, dtype=np.float32), 2, 0)


def test_a_failed_launch_leaks_nothing(allocated_bytes):
    pick, a = brogue.jit(brogue.parse(PICK), opt_level=0).pick, np.ones(1 << 18, np.float32)

    def allocated_after(count):
        for _ in range(count):
            with pytest.raises(brogue.Error, match=r":6:10: .*out of bounds"):
                pick(a, len(a), 1)
        return allocated_bytes()

    before = allocated_after(3)
    assert allocated_after(15) - before < 5 * a.nbytes
