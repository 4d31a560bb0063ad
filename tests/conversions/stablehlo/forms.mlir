// RUN: brogue opt %s --convert-stablehlo-to-linalg --cse | filecheck %s

// CHECK-DAG: #[[IMAGE:.*]] = affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1 * 2 + d4 * 3, d2, d5)>
// CHECK-DAG: #[[KERNEL:.*]] = affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5, d2, d3)>

// Groups are a dimension of their own.
// CHECK-LABEL: @convolution
// CHECK: tensor.pad %arg0 low[0, 1, 0] high[0, 2, 0]
// CHECK: tensor.expand_shape {{.*}} into tensor<1x11x2x3xf32>
// CHECK: linalg.generic {indexing_maps = [#[[IMAGE]], #[[KERNEL]],
// CHECK: tensor.collapse_shape
func.func @convolution(%x: tensor<1x8x6xf32>, %k: tensor<2x3x4xf32>) -> tensor<1x4x4xf32> {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {stride = [2], pad = [[1, 2]], rhs_dilate = [3]} {batch_group_count = 1, feature_group_count = 2}
    : (tensor<1x8x6xf32>, tensor<2x3x4xf32>) -> tensor<1x4x4xf32>
  return %0 : tensor<1x4x4xf32>
}

// A broadcast scalar is never stored, and the function remembers that its integers are unsigned.
// CHECK-LABEL: @halve(%arg0: tensor<4xi8> {brogue.element_type = ui8}) -> (tensor<4xi8> {brogue.element_type = ui8})
// CHECK-NOT: linalg.fill
// CHECK: linalg.generic {{.*}} ins(%arg0 : tensor<4xi8>)
// CHECK: arith.divui
func.func @halve(%x: tensor<4xui8>) -> tensor<4xui8> {
  %two = stablehlo.constant dense<2> : tensor<4xui8>
  %0 = stablehlo.divide %x, %two : tensor<4xui8>
  return %0 : tensor<4xui8>
}

// A loop that counts carries only what changes.
// CHECK-LABEL: @counted
// CHECK: scf.for %{{.*}} = %c0 to %c9 step %c1 iter_args(%{{[a-z0-9]*}} = %arg0) -> (tensor<4xf32>)
func.func @counted(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:3 = stablehlo.while(%i = %zero, %sum = %x, %same = %y) : tensor<i32>, tensor<4xf32>, tensor<4xf32> cond {
    %nine = stablehlo.constant dense<9> : tensor<i32>
    %more = stablehlo.compare LT, %i, %nine : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %added = stablehlo.add %sum, %same : tensor<4xf32>
    stablehlo.return %next, %added, %same : tensor<i32>, tensor<4xf32>, tensor<4xf32>
  }
  return %0#1 : tensor<4xf32>
}

// CHECK-LABEL: @cumulative_sum
// CHECK-NOT: linalg.generic
// CHECK: scf.for %{{.*}} = %c0 to %c999
// CHECK-NOT: scf.for
// CHECK: return
func.func @cumulative_sum(%x: tensor<1000xf32>, %zero: tensor<f32>) -> tensor<1000xf32> {
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {padding = dense<[[999, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 1000>}
    : (tensor<1000xf32>, tensor<f32>) -> tensor<1000xf32>
  return %0 : tensor<1000xf32>
}

// CHECK-LABEL: @one_device
// CHECK-NEXT: return %arg0
func.func @one_device(%x: tensor<4xf32>) -> tensor<4xf32> {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>}
    : (tensor<4xf32>) -> tensor<4xf32>
  %1 = stablehlo.custom_call @Sharding(%0) : (tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}
