// RUN: brogue opt --linalg-generalize-named-ops --mlir-print-local-scope %s | filecheck %s
// RUN: brogue opt --inline --cse --loop-invariant-code-motion %s | filecheck %s --check-prefix=EFFECTS

// CHECK-LABEL: @unsigned_product
// CHECK: linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]}
// CHECK-NEXT: ^bb0(%[[A:.*]]: i8, %[[B:.*]]: i8, %out: i32):
// CHECK-NEXT: %[[X:.*]] = arith.extui %[[A]]
// CHECK-NEXT: %[[Y:.*]] = arith.extui %[[B]]
// CHECK-NEXT: %[[P:.*]] = arith.muli %[[X]], %[[Y]]
// CHECK-NEXT: arith.addi %out, %[[P]]
func.func @unsigned_product(%a: memref<2x2xi8>, %c: memref<2x2xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : memref<2x2xi8>, memref<2x2xi8>) outs(%c : memref<2x2xi32>)
  return
}

// MLIR's copy of the maps is not believed.
// CHECK-LABEL: @stale_maps
// CHECK: indexing_maps = [affine_map<(d0, d1) -> (d0 + d1)>,
func.func @stale_maps(%a: memref<?xf32>) {
  linalg.conv_1d {linalg.memoized_indexing_maps = []} ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%a : memref<?xf32>)
  return
}

func.func private @exp(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.exp ins(%a : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// EFFECTS-LABEL: @in_a_loop
// EFFECTS: %[[E:.*]] = linalg.exp
// EFFECTS-NEXT: linalg.add ins(%[[E]], %[[E]]
// EFFECTS-NEXT: scf.for
// EFFECTS-NEXT: linalg.log
// EFFECTS-NEXT: linalg.log
func.func @in_a_loop(%a: tensor<4xf32>, %m: memref<4xf32>, %n: index) -> tensor<4xf32> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %s = scf.for %i = %zero to %n step %one iter_args(%t = %a) -> tensor<4xf32> {
    %0 = func.call @exp(%a) : (tensor<4xf32>) -> tensor<4xf32>
    %1 = func.call @exp(%a) : (tensor<4xf32>) -> tensor<4xf32>
    %2 = linalg.add ins(%0, %1 : tensor<4xf32>, tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
    linalg.log ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
    linalg.log ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
    %3 = linalg.mul ins(%2, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %3 : tensor<4xf32>
  }
  return %s : tensor<4xf32>
}
