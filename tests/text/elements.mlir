// RUN: brogue opt %s --allow-unregistered-dialect | filecheck %s

// CHECK: equal = dense<7> : tensor<2x2xi32>
// CHECK-SAME: hex = dense<[1.000000e+00, 0x7FC00000]> : tensor<2xf32>
// CHECK-SAME: sizes = array<i32: 1, -1>
// CHECK-SAME: sparse = sparse<[0, 3], [1.500000e+00, 9.997550e-02]> : tensor<4xf16>
"my.constants"() {
  equal = dense<[[7, 7], [7, 7]]> : tensor<2x2xi32>,
  hex = dense<"0x0000803F0000C07F"> : tensor<2xf32>,
  sizes = array<i32: 1, 0xFFFFFFFF>,
  sparse = sparse<[0, 3], [1.5, 0.1]> : tensor<4xf16>
} : () -> ()

// A resource that nothing uses is dropped.
// CHECK: dense_resource<weights> : tensor<2xi8>
// CHECK: dialect_resources
// CHECK-NEXT: builtin
// CHECK-NEXT: weights: "0x0100000001AB"
// CHECK-NEXT: }
"my.weights"() {value = dense_resource<weights> : tensor<2xi8>} : () -> ()

{-#
  dialect_resources: {builtin: {unused: "0x0100000000", weights: "0x0100000001ab"}}
#-}
