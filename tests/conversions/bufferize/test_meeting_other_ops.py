"""Tensors that pass through ops of other dialects give the right numbers."""

import numpy as np
import pytest

import brogue
from brogue.passes import run_passes

SQUARE = np.arange(16, dtype=np.float32).reshape(4, 4)


def test_a_slice_without_a_rank_is_reshaped_in_its_own_order():
    module = brogue.parse("""
func.func @f(%a: tensor<4x4xf32>) -> tensor<4xf32> {
  %middle = tensor.extract_slice %a[1, 1] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  %any = tensor.cast %middle : tensor<2x2xf32> to tensor<*xf32>
  %shape = arith.constant dense<4> : tensor<1xindex>
  %row = tensor.reshape %any(%shape) : (tensor<*xf32>, tensor<1xindex>) -> tensor<4xf32>
  return %row : tensor<4xf32>
}""")
    assert brogue.jit(module).f(SQUARE).tolist() == [5, 6, 9, 10]


def test_a_tensor_leaves_the_scope_that_inlining_makes():
    module = brogue.parse("""
func.func private @set(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %slot = memref.alloca(%i) : memref<?xf32>
  %c0 = arith.constant 0 : index
  memref.store %x, %slot[%c0] : memref<?xf32>
  %y = memref.load %slot[%c0] : memref<?xf32>
  %new = tensor.insert %y into %t[%i] : tensor<4xf32>
  return %new : tensor<4xf32>
}
func.func @f(%a: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %old = arith.addf %a, %a : tensor<4xf32>
  %new = call @set(%old, %x, %i) : (tensor<4xf32>, f32, index) -> tensor<4xf32>
  %change = arith.subf %new, %old : tensor<4xf32>
  return %change : tensor<4xf32>
}""")
    run_passes(module, "inline")
    assert "memref.alloca_scope" in str(module)
    assert brogue.jit(module).f(SQUARE[0], 9, 2).tolist() == [0, 0, 5, 0]


@pytest.mark.parametrize("first", ["cse", "convert-complex-to-standard", "lower-dialects"])
def test_a_named_op_multiplies_complex_numbers(first):
    module = brogue.parse("""
!matrix = tensor<2x2xcomplex<f32>>
func.func @f(%a: !matrix) -> !matrix {
  %0 = linalg.matmul ins(%a, %a : !matrix, !matrix) outs(%a : !matrix) -> !matrix
  return %0 : !matrix
}""")
    run_passes(module, first)
    a = np.array([[1 + 2j, 3], [1j, 2 - 1j]], np.complex64)
    assert np.array_equal(brogue.jit(module).f(a), a @ a + a)
