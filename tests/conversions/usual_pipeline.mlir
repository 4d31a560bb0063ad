// The passes of a usual script for mlir-opt. What brogue makes with them runs in brogue and in mlir-runner, and so does
// what mlir-opt makes of brogue's first half.
// REQUIRES: mlir-opt-22, mlir-runner-22, llvm-config-22
// RUN: echo --one-shot-bufferize=bufferize-function-boundaries --buffer-deallocation-pipeline \
// RUN:   --convert-bufferization-to-memref --convert-linalg-to-affine-loops --fold-memref-alias-ops \
// RUN:   --convert-vector-to-scf --convert-complex-to-standard --convert-math-to-libm --sroa --mem2reg \
// RUN:   --expand-strided-metadata --lower-affine > %t.first
// RUN: echo --convert-scf-to-cf --convert-vector-to-llvm --finalize-memref-to-llvm --convert-complex-to-llvm \
// RUN:   --convert-math-to-llvm --convert-arith-to-llvm --convert-index-to-llvm --convert-ub-to-llvm \
// RUN:   --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts > %t.second
// RUN: echo --entry-point-result=void --shared-libs=$(llvm-config-22 --libdir)/libmlir_c_runner_utils.so > %t.runner
// RUN: brogue opt %s $(cat %t.first) -o %t.half
// RUN: brogue opt %t.half $(cat %t.second) -o %t
// RUN: brogue run %t | filecheck %s
// RUN: mlir-runner-22 %t $(cat %t.runner) | filecheck %s
// RUN: mlir-opt-22 %t.half $(cat %t.second) | mlir-runner-22 $(cat %t.runner) | filecheck %s
// RUN: mlir-opt-22 %s $(cat %t.first %t.second | sed s/libm/llvm/) | mlir-runner-22 $(cat %t.runner) | filecheck %s

#each = affine_map<(i) -> (i)>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %a = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %b = arith.constant dense<[[1.0, 0.0], [0.0, 1.0], [2.0, -1.0]]> : tensor<3x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %product = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  // CHECK: ( ( 7, -1, 0 ), ( 16, -1, 0 ), ( 0, 0, 0 ) )
  %padded = vector.transfer_read %product[%c0, %c0], %zero : tensor<2x2xf32>, vector<3x3xf32>
  vector.print %padded : vector<3x3xf32>
  // CHECK: ( ( 2, 5 ), ( 3, 6 ) )
  %turned = vector.transfer_read %a[%c0, %c1], %zero {permutation_map = affine_map<(i, j) -> (j, i)>} : tensor<2x3xf32>, vector<2x2xf32>
  vector.print %turned : vector<2x2xf32>

  %flat = tensor.collapse_shape %product [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  %column = tensor.extract_slice %flat[0] [2] [2] : tensor<4xf32> to tensor<2xf32>
  %numbers = arith.constant dense<[(3.0, 4.0), (-4.0, 0.0)]> : tensor<2xcomplex<f32>>
  %room = tensor.empty() : tensor<2xf32>
  %found = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%column, %numbers : tensor<2xf32>, tensor<2xcomplex<f32>>) outs(%room : tensor<2xf32>) {
  ^bb0(%x: f32, %z: complex<f32>, %unused: f32):
    %root = complex.sqrt %z : complex<f32>
    %real = complex.create %x, %zero : complex<f32>
    %quotient = complex.div %real, %root : complex<f32>
    %power = complex.exp %quotient : complex<f32>
    %size = complex.abs %power : complex<f32>
    %log = math.log %size : f32
    %shifted = arith.addf %log, %x : f32
    linalg.yield %shifted : f32
  } -> tensor<2xf32>
  // CHECK: ( 9.8, 16 )
  %both = vector.transfer_read %found[%c0], %zero : tensor<2xf32>, vector<2xf32>
  vector.print %both : vector<2xf32>
  return
}
