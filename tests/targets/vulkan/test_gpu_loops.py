"""Mapped loops give on the device what they give on the CPU."""

import random
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes

pytestmark = pytest.mark.needs("vulkan-device")


def on_both(text, passes, arrays, *numbers):
    """Checks that they agree, and gives the text with its launches."""
    module, found, expected = brogue.parse(text), [each.copy() for each in arrays], [each.copy() for each in arrays]
    brogue.jit(module, opt_level=0).f(*expected, *numbers)
    run_passes(module, passes)
    assert "gpu.launch" in str(module)
    brogue.jit(module, opt_level=0).f(*found, *numbers)
    assert all((first == second).all() for first, second in zip(found, expected, strict=True)), text
    return str(module)


def random_nest(rng, is_forall):
    """Each trip adds 1 to its own element of an array of rank 4."""
    axes = [
        f"#gpu.{level}<{axis}>" for level in ("block", "thread") for axis in ("x", "y", "linear_dim_0", "linear_dim_1")
    ]
    cut = rng.randint(1, 4)
    text = """%old = memref.load %a[%i0, %i1, %i2, %i3] : memref<7x7x7x7xindex>
      %new = arith.addi %old, %c1 : index
      memref.store %new, %a[%i0, %i1, %i2, %i3] : memref<7x7x7x7xindex>"""
    for group in filter(None, (range(cut, 4), range(cut))):
        ends = ["%c5", "%c7", "%n"] + ["%i0"] * (group[0] > 0)
        starts, ends, steps = (
            ", ".join(rng.choice(pool) for _ in group) for pool in (["%c0", "%c1"], ends, ["%c1", "%c2"])
        )
        head = f"({', '.join(f'%i{at}' for at in group)}) = ({starts}) to ({ends}) step ({steps}) {{\n{text}\n}}"
        mapping = ", ".join(rng.sample(axes, len(group)))
        text = f"scf.forall {head} {{mapping = [{mapping}]}}" if is_forall else f"scf.parallel {head}"
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 1, 2, 5, 7))
    return f"func.func @f(%a: memref<7x7x7x7xindex>, %n: index) {{\n{constants}{text}\nreturn\n}}"


@pytest.mark.parametrize("seed", range(12))
def test_each_trip_runs_once(seed):
    rng, is_forall = random.Random(seed), seed % 3 > 0
    policy = rng.choice(["outermost-first", "innermost-first"])
    passes = f"gpu-map-parallel-loops{{mapping-policy={policy}}},convert-parallel-loops-to-gpu"
    text = random_nest(rng, is_forall)
    on_both(
        text, "convert-forall-to-gpu" if is_forall else passes, [np.zeros((7,) * 4, np.int64)], rng.choice([-1, 4, 6])
    )


STEPS = """func.func @f(%a: memref<3x40xi64>, %sums: memref<3xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c39 = arith.constant 39 : index
  scf.forall (%row) in (3) {
    %tile = memref.alloc() : memref<40xi64>
    scf.for %round = %c0 to %c39 step %c1 {
      %first = memref.load %a[%row, %c0] : memref<3x40xi64>
      scf.forall (%i, %j) in (5, 8) {
        %c8 = arith.constant 8 : index
        %start = arith.muli %i, %c8 : index
        %at = arith.addi %start, %j : index
        %x = memref.load %a[%row, %at] : memref<3x40xi64>
        memref.store %x, %tile[%at] : memref<40xi64>
      } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
      scf.forall (%at) in (40) {
        %mirror = arith.subi %c39, %at : index
        %x = memref.load %tile[%mirror] : memref<40xi64>
        %y = memref.load %a[%row, %at] : memref<3x40xi64>
        %z = arith.subi %x, %y : i64
        %w = arith.xori %z, %first : i64
        memref.store %w, %a[%row, %at] : memref<3x40xi64>
      } {mapping = [#gpu.thread<x>]}
      %sum = memref.load %sums[%row] : memref<3xi64>
      %last = memref.load %a[%row, %c39] : memref<3x40xi64>
      %more = arith.addi %sum, %last : i64
      memref.store %more, %sums[%row] : memref<3xi64>
    }
    memref.dealloc %tile : memref<40xi64>
  } {mapping = [#gpu.block<x>]}
  return
}"""


def test_the_steps_of_a_block_keep_their_order():
    arrays = [np.random.default_rng(0).integers(0, 1 << 40, (3, 40)), np.zeros(3, np.int64)]
    assert "workgroup(" in on_both(STEPS, "convert-forall-to-gpu", arrays)


def test_a_block_that_cannot_share_its_body_has_one_thread(capfd):
    atomic = "%old = memref.atomic_rmw addi %last, %sums[%row] : (i64, memref<3xi64>) -> i64"
    text = STEPS.replace("memref.store %more, %sums[%row] : memref<3xi64>", atomic)
    module = brogue.parse(text)
    run_passes(module, "convert-forall-to-gpu")
    assert "keeps the loops around it from using threads" in capfd.readouterr().err
    arrays = [np.arange(120).reshape(3, 40) ** 2, np.zeros(3, np.int64)]
    expected = [each.copy() for each in arrays]
    brogue.jit(brogue.parse(text)).f(*expected)
    brogue.jit(module).f(*arrays)
    assert all((found == wanted).all() for found, wanted in zip(arrays, expected, strict=True))


def test_more_trips_than_a_block_has_threads():
    text = """func.func @f(%a: memref<50x70xindex>) {
      scf.forall (%i, %j) in (50, 70) {
        %x = arith.muli %i, %j : index
        memref.store %x, %a[%i, %j] : memref<50x70xindex>
      } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
      return
    }"""
    assert "scf.for " in on_both(text, "convert-forall-to-gpu", [np.zeros((50, 70), np.int64)])


@pytest.mark.parametrize(
    "after", ["", ",buffer-deallocation-pipeline,convert-bufferization-to-memref,expand-strided-metadata"]
)
def test_a_tiled_product_of_tensors(after):
    module = brogue.read(Path(__file__).with_name("tiled_matmul.mlir"))
    run_passes(module, "one-shot-bufferize{bufferize-function-boundaries},cse,canonicalize,convert-forall-to-gpu")
    run_passes(module, f"convert-linalg-to-loops{after}")
    a, b = (np.random.default_rng(0).integers(-9, 9, shape).astype(np.float32) for shape in [(37, 20), (20, 50)])
    assert (brogue.jit(module, opt_level=0).mm(a, b, np.ones((37, 50), np.float32)) == a @ b + 1).all()
