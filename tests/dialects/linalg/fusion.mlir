// RUN: brogue opt --linalg-fuse-elementwise-ops --mlir-print-local-scope %s | filecheck %s

#all = affine_map<(i, j) -> (i, j)>
#turned = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#line = affine_map<(i) -> (i)>

// The producer's counter follows the transposition, and the fill and the constant become scalars.
// CHECK-LABEL: @chain
// CHECK: %[[EMPTY:.*]] = tensor.empty() : tensor<3x2xindex>
// CHECK-NEXT: linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>]
// CHECK-SAME: ins(%arg0 : tensor<2x3xindex>) outs(%[[EMPTY]] :
// CHECK: %[[I:.*]] = linalg.index 1
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %in, %[[I]]
// CHECK-NEXT: %[[LESS:.*]] = arith.subi %[[SUM]], %arg2
// CHECK-NEXT: arith.muli %[[LESS]], %c7
// CHECK-NOT: linalg.generic
func.func @chain(%a: tensor<2x3xindex>, %out: tensor<3x2xindex>, %x: index) -> tensor<3x2xindex> {
  %filled = linalg.fill ins(%x : index) outs(%out : tensor<3x2xindex>) -> tensor<3x2xindex>
  %seven = arith.constant 7 : index
  %0 = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<2x3xindex>) outs(%a : tensor<2x3xindex>) {
  ^bb0(%e: index, %o: index):
    %i = linalg.index 0 : index
    %sum = arith.addi %e, %i : index
    linalg.yield %sum : index
  } -> tensor<2x3xindex>
  %1 = linalg.generic {indexing_maps = [#turned, #all, affine_map<(i, j) -> ()>, #all], iterator_types = ["parallel", "parallel"]}
      ins(%0, %filled, %seven : tensor<2x3xindex>, tensor<3x2xindex>, index) outs(%out : tensor<3x2xindex>) {
  ^bb0(%e: index, %f: index, %s: index, %o: index):
    %less = arith.subi %e, %f : index
    %product = arith.muli %less, %s : index
    linalg.yield %product : index
  } -> tensor<3x2xindex>
  return %1 : tensor<3x2xindex>
}

// CHECK-LABEL: @collapse_moves_down
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<2x3xf32>)
// CHECK: tensor.collapse_shape
func.func @collapse_moves_down(%a: tensor<2x3xf32>, %out: tensor<6xf32>) -> tensor<6xf32> {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  %0 = linalg.exp ins(%flat : tensor<6xf32>) outs(%out : tensor<6xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK-LABEL: @constant_transposed
// CHECK-NEXT: dense<{{..}}1, 4], [2, 5], [3, 6]]>
func.func @constant_transposed(%out: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = linalg.transpose ins(%c : tensor<2x3xi32>) outs(%out : tensor<3x2xi32>) permutation = [1, 0]
  return %0 : tensor<3x2xi32>
}

// Off the diagonal, the destination shows through.
// CHECK-LABEL: @diagonal
// CHECK-NOT: tensor.empty
// CHECK: outs(%arg1 :
func.func @diagonal(%a: tensor<2xf32>, %out: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [#line, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<2xf32>) outs(%out : tensor<2x2xf32>) {
  ^bb0(%e: f32, %o: f32):
    linalg.yield %e : f32
  } -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// Fused, the first op would add to its destination once for each column.
// CHECK-LABEL: @accumulated_then_broadcast
// CHECK-COUNT-2: linalg.generic
func.func @accumulated_then_broadcast(%a: tensor<2xf32>, %b: tensor<2xf32>, %out: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.generic {indexing_maps = [#line, #line], iterator_types = ["parallel"]}
      ins(%a : tensor<2xf32>) outs(%b : tensor<2xf32>) {
  ^bb0(%e: f32, %o: f32):
    %sum = arith.addf %e, %o : f32
    linalg.yield %sum : f32
  } -> tensor<2xf32>
  %1 = linalg.generic {indexing_maps = [#row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%0 : tensor<2xf32>) outs(%out : tensor<2x3xf32>) {
  ^bb0(%e: f32, %o: f32):
    linalg.yield %e : f32
  } -> tensor<2x3xf32>
  return %1 : tensor<2x3xf32>
}
