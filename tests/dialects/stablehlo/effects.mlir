// RUN: brogue opt %s --inline --cse --canonicalize --symbol-dce | filecheck %s

func.func private @twice(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.add %x, %x : tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-NOT: @twice
// CHECK: func.func @main
// CHECK-NEXT: %[[SUM:.*]] = stablehlo.add %arg0, %arg0
// CHECK-NEXT: stablehlo.custom_call @log(%[[SUM]])
// CHECK-NEXT: stablehlo.rng
// CHECK-NEXT: stablehlo.rng
// CHECK-NEXT: "stablehlo.case"
// CHECK-NEXT: stablehlo.custom_call @log(%[[SUM]])
// CHECK-NOT: stablehlo.reduce
// CHECK: return %[[SUM]], %[[SUM]]
func.func @main(%x: tensor<f32>, %shape: tensor<1xi32>, %index: tensor<i32>) -> (tensor<f32>, tensor<f32>) {
  %0 = call @twice(%x) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.add %x, %x : tensor<f32>
  %unused = stablehlo.custom_call @pure(%1) : (tensor<f32>) -> tensor<f32>
  stablehlo.custom_call @log(%1) {has_side_effect = true} : (tensor<f32>) -> ()
  %2 = stablehlo.rng %x, %x, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %3 = stablehlo.rng %x, %x, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  "stablehlo.case"(%index) ({
    stablehlo.custom_call @log(%1) {has_side_effect = true} : (tensor<f32>) -> ()
    stablehlo.return
  }) : (tensor<i32>) -> ()
  %4 = stablehlo.reduce(%2 init: %x) applies stablehlo.add across dimensions = [0] : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}
