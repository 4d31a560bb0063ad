// RUN: brogue opt %s --split-input-file --verify-diagnostics --convert-pd-to-linalg | filecheck %s

// Groups are a dimension of their own, and the window reads a padded input.
// CHECK:       affine_map<(d0, d1, d2, d3, d4, d5, d6, d7) -> (d0, d1, d5, d3 * 2 + d6, d4 * 2 + d7)>
// CHECK-LABEL: func.func @main(%arg0: tensor<1x4x8x8xf32>, %arg1: tensor<6x2x3x3xf32>) -> tensor<1x6x4x4xf32>
// CHECK:         tensor.pad %arg0 low[0, 0, 1, 1] high[0, 0, 1, 1]
// CHECK:         tensor.expand_shape {{.*}} into tensor<1x2x2x10x10xf32>
// CHECK:         linalg.fill
// CHECK:         tensor.collapse_shape {{.*}} tensor<1x2x3x4x4xf32> into tensor<1x6x4x4xf32>
func.func @main(%x: tensor<1x4x8x8xf32>, %w: tensor<6x2x3x3xf32>) -> tensor<1x6x4x4xf32> {
  %y = pd.conv2d %x, %w {groups = 2, paddings = array<i64: 1, 1, 1, 1>, strides = array<i64: 2, 2>}
    : (tensor<1x4x8x8xf32>, tensor<6x2x3x3xf32>) -> tensor<1x6x4x4xf32>
  return %y : tensor<1x6x4x4xf32>
}

// -----

// CHECK-LABEL: func.func @main(%arg0: tensor<2xi8> {brogue.element_type = ui8}) -> tensor<2xf16>
// CHECK:         arith.uitofp %{{.*}} : i8 to f16
// CHECK:         arith.extf
// CHECK:         math.exp %{{.*}} : f32
// CHECK:         arith.truncf
func.func @main(%x: tensor<2xui8>) -> tensor<2xf16> {
  %y = pd.cast %x : (tensor<2xui8>) -> tensor<2xf16>
  %z = pd.exp %y : tensor<2xf16>
  return %z : tensor<2xf16>
}

// -----

// expected-error @below {{has 1 dynamic sizes in its inputs, but the option 'sizes' gives 0}}
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}

// -----

func.func @main(%x: tensor<2xf32>, %shifts: tensor<1xi64>) -> tensor<2xf32> {
  // expected-error @below {{has a parameter that depends on more than the shapes of the model's inputs}}
  %y = pd.roll %x, %shifts {axes = array<i64: 0>} : (tensor<2xf32>, tensor<1xi64>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}
