"""The table of named ops, the notation, and ops of a user's own."""

import ast
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import brogue
from brogue.declare import Dialect, operand, region
from brogue.dialects import func, linalg
from brogue.dialects.linalg.table import ROWS, class_name
from brogue.ir.affine import AffineMap
from brogue.passes import run_passes
from brogue.types import DYNAMIC, F32, F64, I8, I32, MemRefType


def one_of_each():
    """A function for each row, with distinct strides and dilations, so that a mix-up shows."""
    with brogue.building() as module:
        for mnemonic in ROWS:
            cls = getattr(linalg, class_name(mnemonic))
            steps = {"strides": [2, 3, 4], "dilations": [5, 6, 7]} if cls.FORMULA.num_windows else {}
            steps = {name: each[: cls.FORMULA.num_windows] for name, each in steps.items()}
            types = operand_types(cls, mnemonic, steps)
            func.define(*types, name=mnemonic)(lambda *values: cls.build(*values, **steps) and None)  # noqa: B023
    return module


def operand_types(cls, mnemonic, steps):
    count = len(cls.FORMULA.names)
    if mnemonic == "fill_rng_2d":
        return [F64, F64, I32, MemRefType([DYNAMIC, DYNAMIC], F32)]
    if cls.FORMULA.is_elementwise:
        types = [MemRefType([3], I32 if "unsigned" in mnemonic else F32)] * count
        return [MemRefType([3], brogue.types.I1), *types[1:]] if mnemonic == "select" else types
    *ins, out = [[DYNAMIC] * len(map.results) for map in cls.FORMULA.maps([], **steps)]
    return [MemRefType(shape, I8) if shape else I32 for shape in ins] + [MemRefType(out, I32)]


@pytest.mark.needs("mlir-opt-22")
def test_every_row_means_what_it_does_in_mlir():
    module = one_of_each()
    command = ["mlir-opt-22", "--linalg-generalize-named-ops"]
    wanted = subprocess.run(command, input=str(module), capture_output=True, text=True, check=True).stdout
    run_passes(module, "linalg-generalize-named-ops")
    assert str(module).strip() == wanted.strip() and wanted.count("linalg.generic") == len(ROWS)


def test_type_checkers_know_every_row():
    stub = ast.parse(Path(linalg.__file__).with_name("named_ops.pyi").read_text(encoding="utf-8"))
    stated = {each.name: each.bases[0].id for each in stub.body if isinstance(each, ast.ClassDef)}
    assert stated == {name: getattr(linalg, name).__base__.__name__ for name in map(class_name, ROWS)}


def test_a_row_becomes_a_class_only_when_it_is_used():
    program = """
import brogue
from brogue.dialects import linalg
from brogue.passes import run_passes
brogue.parse("func.func @f(%m: memref<f32>) { linalg.exp ins(%m : memref<f32>) outs(%m : memref<f32>) return }")
print(*sorted(cls.__name__ for cls in linalg.Named.__subclasses__() + linalg.Windowed.__subclasses__()))
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.split() == ["Contraction", "Copy", "Exp", "Fill", "Windowed"]


@pytest.mark.parametrize(
    ("operands", "value", "message"),
    [
        ("A[i]", "A", "expected '->' and a destination"),
        ("A[i -> C[i]", "A", "cannot read 'A[i'"),
        ("A[i * j], B[j] -> C[i]", "A", "the index 'i * j' is not affine"),
        ("A[i // 0] -> C[i]", "A", "the index 'i // 0' is not affine"),
        ("A[i + k] -> C[i]", "A", "must be the whole index of some axis"),
        ("A[i], A[i] -> C[i]", "A", "need different names"),
        ("A[i] -> C[i]", "B", "'B' is neither an operand nor a loop"),
        ("A[i] -> C[i]", "tanhh(A)", "there is no function 'tanhh'; did you mean 'tanh'"),
        ("A[i] -> C[i]", "max(A)", "'max' takes 2 arguments, not 1"),
        ("A[i] -> C[i]", "A ** 2", "a formula cannot hold 'A ** 2'"),
        ("A[i] -> C[i], D[i]", "A", "a value for each of the 2 destinations"),
    ],
)
def test_a_bad_formula_is_explained(operands, value, message):
    with pytest.raises(brogue.Error) as caught:
        linalg.Formula(operands, value)
    assert message in str(caught.value)


def test_a_formula_with_numbers_counters_and_two_destinations():
    class Moments(linalg.Named, name="moments.of"):
        FORMULA = linalg.Formula("A[i, k] -> Sum[i], Count[i]", "Sum + -0.5 * A, Count + cast(k)")

    Dialect("moments", [Moments])
    with brogue.Block([MemRefType([2, 3], F32), MemRefType([2], F32), MemRefType([2], I32)]) as arguments:
        op = Moments.build(*arguments)
    brogue.verify(op)
    names = "arith.constant arith.mulf arith.addf linalg.index arith.index_cast arith.addi linalg.yield"
    assert [each.name for each in op.payload] == names.split()
    assert op.payload.first_op.value.value == -0.5 and list(op.iterators()) == ["parallel", "reduction"]


def test_a_refused_op_leaves_nothing_behind():
    block = brogue.Block([MemRefType([2], I8)])
    with block as (array,), pytest.raises(brogue.Error, match=r"test_named_ops.py.*unsupported non numeric type"):
        linalg.Exp.build(array, array)
    assert len(block) == 0 and not array.is_used


def test_new_strides_give_new_maps():
    with brogue.Block([MemRefType([1, DYNAMIC, 1], F32), MemRefType([2], F32)]) as (image, window):
        op = linalg.PoolingNwcSum.build(image, window, image)
    op.strides = [3]
    brogue.verify(op)
    assert str(op.maps()[0].results[1]) == "d1 * 3 + d3"
    assert "d1 * 3 + d3" in str(op.attributes["linalg.memoized_indexing_maps"])


def test_an_op_without_a_formula():
    class Update(linalg.StructuredOp, name="own.update"):
        array = operand(MemRefType)
        body = region()

        def maps(self):
            return [AffineMap.identity(1)]

        def iterators(self):
            return ["parallel"]

        def destination_indices(self):
            return [0]

    Dialect("own", [Update])
    with brogue.building() as module:

        @func.define(MemRefType([4], F32))
        def double(array):
            with Update(array) as (x,):
                linalg.Yield([x * 2])

    run_passes(module, "linalg-generalize-named-ops")
    brogue.verify(module)
    (generic,) = module.walk(linalg.Generic)
    assert generic.static_loop_ranges() == [4] and generic.payload.first_op.name == "arith.mulf"


def test_users_op_has_the_canonical_forms():
    class Double(linalg.Named, name="twice.double"):
        FORMULA = linalg.Formula("A[i] -> O[i]", "A + A")

    context = brogue.Context()
    context.add(Dialect("twice", [Double]))
    text = """
    func.func @f(%a: tensor<4xf32>, %b: tensor<?xf32>, %m: memref<4xf32>) -> tensor<?xf32> {
      %vague = memref.cast %m : memref<4xf32> to memref<?xf32>
      twice.double ins(%vague : memref<?xf32>) outs(%vague : memref<?xf32>)
      %0 = twice.double ins(%a : tensor<4xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
      return %0 : tensor<?xf32>
    }"""
    module = brogue.parse(text, context)
    run_passes(module, "canonicalize,convert-linalg-to-loops", context)
    (left,) = module.walk(Double)
    assert left.result.type.shape == (4,) and "memref.load %arg2[" in str(module) and "memref.cast" not in str(module)


@pytest.mark.parametrize("passes", ["cse", "convert-linalg-to-loops", "canonicalize"])
def test_altered_payload_that_counts_is_printed(passes):
    module = brogue.parse("""
    func.func @f(%x: f64, %seed: i32, %out: tensor<1x3xf32>) -> tensor<1x3xf32> {
      %0 = linalg.fill_rng_2d ins(%x, %x, %seed : f64, f64, i32) outs(%out : tensor<1x3xf32>) -> tensor<1x3xf32>
      return %0 : tensor<1x3xf32>
    }""")
    run_passes(module, passes)
    assert "linalg.fill_rng_2d ins" in str(module)
    (counter,) = [each for each in module.walk(linalg.Index) if each.dim == 1]
    counter.dim = 0
    assert '"linalg.fill_rng_2d"' in str(module)


def test_a_counter_can_become_a_float():
    class Ramp(linalg.Named, name="ramps.ramp"):
        FORMULA = linalg.Formula("A[i, j] -> O[i, j]", "A * f32(i) + cast(j)")

    Dialect("ramps", [Ramp])
    with brogue.building() as module:
        func.define(MemRefType([2, 3], F32), name="ramp")(lambda data: Ramp.build(data, data) and None)
    data = np.full((2, 3), 0.5, np.float32)
    brogue.jit(module).ramp(data)
    assert data.tolist() == [[0, 1, 2], [0.5, 1.5, 2.5]]
