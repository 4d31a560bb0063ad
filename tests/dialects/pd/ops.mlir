// RUN: brogue opt --strict %s | brogue opt --mlir-print-op-generic | brogue opt --emit-bytecode | brogue opt | filecheck %s

// CHECK-LABEL: func.func @layers
func.func @layers(%x: tensor<?x4x9x10xf32>, %w: tensor<6x2x3x2xf32>, %v: tensor<6xf32>, %m: tensor<24x6xf32>) {
  // CHECK-NEXT: pd.feed "image" %arg0 : tensor<?x4x9x10xf32>
  %0 = pd.feed "image" %x : tensor<?x4x9x10xf32>
  // CHECK-NEXT: pd.conv2d %0, %arg1, %arg2 {activation = "leaky_relu", activation_parameters = array<f32: 2.500000e-01>, dilations = array<i64: 2, 1>, groups = 2 : i64, paddings = array<i64: 1, 0, 2, 1>, strides = array<i64: 1, 2>} : (tensor<?x4x9x10xf32>, tensor<6x2x3x2xf32>, tensor<6xf32>) -> tensor<?x6x6x6xf32>
  %1 = pd.conv2d %0, %w, %v {activation = "leaky_relu", activation_parameters = array<f32: 0.25>, dilations = array<i64: 2, 1>, groups = 2, paddings = array<i64: 1, 0, 2, 1>, strides = array<i64: 1, 2>} : (tensor<?x4x9x10xf32>, tensor<6x2x3x2xf32>, tensor<6xf32>) -> tensor<?x6x6x6xf32>
  // CHECK-NEXT: pd.batch_norm %1, %arg2, %arg2, %arg2, %arg2 {epsilon = 5.000000e-01 : f32}
  %2 = pd.batch_norm %1, %v, %v, %v, %v {epsilon = 0.5 : f32} : (tensor<?x6x6x6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>, tensor<6xf32>) -> tensor<?x6x6x6xf32>
  // CHECK-NEXT: pd.pool2d %2 {ceil_mode = true, ksize = array<i64: 3, 3>, pooling_type = "avg", strides = array<i64: 4, 4>} : (tensor<?x6x6x6xf32>) -> tensor<?x6x2x2xf32>
  %3 = pd.pool2d %2 {ceil_mode = true, ksize = array<i64: 3, 3>, pooling_type = "avg", strides = array<i64: 4, 4>} : (tensor<?x6x6x6xf32>) -> tensor<?x6x2x2xf32>
  // A default is not printed.
  // CHECK-NEXT: pd.fc %3, %arg3 : (tensor<?x6x2x2xf32>, tensor<24x6xf32>) -> tensor<?x6xf32>
  %4 = pd.fc %3, %m {in_num_col_dims = 1} : (tensor<?x6x2x2xf32>, tensor<24x6xf32>) -> tensor<?x6xf32>
  // CHECK-NEXT: pd.softmax %4 : tensor<?x6xf32>
  %5 = pd.softmax %4 : tensor<?x6xf32>
  // A written type may know more or less than inference does.
  // CHECK-NEXT: pd.matmul %5, %arg3 {alpha = 2.000000e+00 : f32, transpose_y = true} : (tensor<?x6xf32>, tensor<24x6xf32>) -> tensor<3x?xf32>
  %6 = pd.matmul %5, %m {alpha = 2.0 : f32, transpose_y = true} : (tensor<?x6xf32>, tensor<24x6xf32>) -> tensor<3x?xf32>
  // CHECK-NEXT: pd.fetch "scores" %6 : tensor<3x?xf32>
  %7 = pd.fetch "scores" %6 : tensor<3x?xf32>
  return
}

// CHECK-LABEL: func.func @shapes
func.func @shapes(%x: tensor<?x?x8xf32>) {
  // CHECK-NEXT: pd.constant dense<[2, 4]> : tensor<2xi64>
  %0 = pd.constant dense<[2, 4]> : tensor<2xi64>
  // CHECK-NEXT: pd.shape %arg0 : (tensor<?x?x8xf32>) -> tensor<3xi64>
  %1 = pd.shape %x : (tensor<?x?x8xf32>) -> tensor<3xi64>
  // CHECK-NEXT: pd.slice %1 {axes = array<i64: 0>, ends = array<i64: -1>, starts = array<i64: 0>} : (tensor<3xi64>) -> tensor<2xi64>
  %2 = pd.slice %1 {axes = array<i64: 0>, ends = array<i64: -1>, starts = array<i64: 0>} : (tensor<3xi64>) -> tensor<2xi64>
  // CHECK-NEXT: pd.concat %2, %0 {axis = 0 : i64} : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
  %3 = pd.concat %2, %0 {axis = 0} : (tensor<2xi64>, tensor<2xi64>) -> tensor<4xi64>
  // CHECK-NEXT: pd.reshape2 %arg0, %3 : (tensor<?x?x8xf32>, tensor<4xi64>) -> tensor<?x?x2x4xf32>
  %4 = pd.reshape2 %x, %3 : (tensor<?x?x8xf32>, tensor<4xi64>) -> tensor<?x?x2x4xf32>
  // CHECK-NEXT: pd.cast %3 : (tensor<4xi64>) -> tensor<4xui8>
  %5 = pd.cast %3 : (tensor<4xi64>) -> tensor<4xui8>
  return
}
