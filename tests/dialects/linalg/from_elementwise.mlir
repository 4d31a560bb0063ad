// RUN: brogue opt --convert-elementwise-to-linalg --mlir-print-local-scope %s | filecheck %s

// CHECK-LABEL: @compare_and_choose
// CHECK: %[[EMPTY:.*]] = tensor.empty(%dim) : tensor<?xi1>
// CHECK: outs(%[[EMPTY]] : tensor<?xi1>)
// CHECK: arith.cmpf olt, %in, %in_0 fastmath<nnan> : f32
// CHECK: indexing_maps = [affine_map<(d0) -> ()>, {{.*}} outs(%arg0 : tensor<?xf32>)
// CHECK: arith.select
// CHECK: arith.negf %arg3 : vector<2xf32>
func.func @compare_and_choose(%a: tensor<?xf32>, %b: tensor<?xf32>, %flag: i1, %v: vector<2xf32>)
    -> (tensor<?xi1>, tensor<?xf32>, vector<2xf32>) {
  %less = arith.cmpf olt, %a, %b fastmath<nnan> : tensor<?xf32>
  %chosen = arith.select %flag, %a, %b : tensor<?xf32>
  %left = arith.negf %v : vector<2xf32>
  return %less, %chosen, %left : tensor<?xi1>, tensor<?xf32>, vector<2xf32>
}
