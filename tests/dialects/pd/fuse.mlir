// RUN: brogue opt --pd-fuse %s | filecheck %s

!row = tensor<?x2xf32>
!w = tensor<2x2xf32>
!v = tensor<2xf32>
!image = tensor<?x2x2x2xf32>
!filter = tensor<2x2x1x1xf32>

// CHECK-LABEL: @product_bias_activation
// CHECK-DAG: %[[W:.*]] = pd.constant dense<{{.}}[1.000000e+00, 2.000000e+00], [3.000000e+00, 4.000000e+00]]>
// CHECK-DAG: %[[B:.*]] = pd.constant dense<[5.000000e+00, 6.000000e+00]>
// CHECK: %[[Y:.*]] = pd.fc %arg0, %[[W]], %[[B]] {activation = "hard_sigmoid", activation_parameters = array<f32: 2.500000e-01, 5.000000e-01>}
// CHECK-NEXT: return %[[Y]]
func.func @product_bias_activation(%x: !row) -> !row {
  %w = pd.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %0 = pd.matmul %x, %w : (!row, !w) -> !row
  %1 = pd.elementwise_add %b, %0 : (!v, !row) -> !row
  %2 = pd.hard_sigmoid %1 {slope = 0.25 : f32, offset = 0.5 : f32} : !row
  return %2 : !row
}

// Alpha scales the weights and not the bias.
// CHECK-LABEL: @alpha_and_transposed_weights
// CHECK-DAG: %[[W:.*]] = pd.constant dense<{{.}}[2.000000e+00, 6.000000e+00], [4.000000e+00, 8.000000e+00]]>
// CHECK-DAG: %[[B:.*]] = pd.constant dense<[5.000000e+00, 6.000000e+00]>
// CHECK: pd.fc %arg0, %[[W]], %[[B]] :
func.func @alpha_and_transposed_weights(%x: !row) -> !row {
  %w = pd.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %0 = pd.matmul %x, %w {alpha = 2.0 : f32, transpose_y = true} : (!row, !w) -> !row
  %1 = pd.elementwise_add %0, %b : (!row, !v) -> !row
  return %1 : !row
}

// CHECK-LABEL: @products_that_are_no_layer
// CHECK-NOT: pd.fc
// CHECK: return
func.func @products_that_are_no_layer(%x: !w) -> (!w, !w, !w) {
  %w = pd.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !w
  %0 = pd.matmul %x, %w {transpose_x = true} : (!w, !w) -> !w
  %1 = pd.matmul %w, %x : (!w, !w) -> !w
  %2 = pd.matmul %x, %x : (!w, !w) -> !w
  return %0, %1, %2 : !w, !w, !w
}

// CHECK-LABEL: @bias_along_another_axis
// CHECK: pd.fc %arg0, %{{[0-9]+}} {in_num_col_dims = 2 : i64}
// CHECK-NEXT: pd.elementwise_add
// CHECK-NEXT: pd.conv2d %arg1, %{{[0-9]+}} :
// CHECK-NEXT: pd.elementwise_add
// CHECK-NEXT: pd.conv2d %arg1, %{{[0-9]+}}, %{{[0-9]+}} :
// CHECK-NEXT: return
func.func @bias_along_another_axis(%x: tensor<?x2x2xf32>, %y: !image) -> (tensor<?x2x2xf32>, !image, !image) {
  %w = pd.constant dense<1.0> : !w
  %f = pd.constant dense<1.0> : !filter
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %0 = pd.matmul %x, %w : (tensor<?x2x2xf32>, !w) -> tensor<?x2x2xf32>
  %1 = pd.elementwise_add %0, %b {axis = 1} : (tensor<?x2x2xf32>, !v) -> tensor<?x2x2xf32>
  %2 = pd.conv2d %y, %f : (!image, !filter) -> !image
  %3 = pd.elementwise_add %2, %b : (!image, !v) -> !image
  %4 = pd.conv2d %y, %f : (!image, !filter) -> !image
  %5 = pd.elementwise_add %4, %b {axis = 1} : (!image, !v) -> !image
  return %1, %3, %5 : tensor<?x2x2xf32>, !image, !image
}

// CHECK-LABEL: @bias_that_widens_the_result
// CHECK: pd.fc %arg0, %{{[0-9]+}} :
// CHECK-NEXT: pd.elementwise_add
func.func @bias_that_widens_the_result(%x: !row) -> !row {
  %w = pd.constant dense<1.0> : tensor<2x1xf32>
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %0 = pd.matmul %x, %w : (!row, tensor<2x1xf32>) -> tensor<?x1xf32>
  %1 = pd.elementwise_add %0, %b : (tensor<?x1xf32>, !v) -> !row
  return %1 : !row
}

// CHECK-LABEL: @layer_subtracted_from_a_constant
// CHECK-DAG: %[[W:.*]] = pd.constant dense<-3.000000e+00>
// CHECK-DAG: %[[B:.*]] = pd.constant dense<[4.000000e+00, 5.000000e+00]>
// CHECK: pd.fc %arg0, %[[W]], %[[B]] :
func.func @layer_subtracted_from_a_constant(%x: !row) -> !row {
  %w = pd.constant dense<3.0> : !w
  %one = pd.constant dense<1.0> : !v
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %0 = pd.fc %x, %w, %one : (!row, !w, !v) -> !row
  %1 = pd.elementwise_sub %b, %0 : (!v, !row) -> !row
  return %1 : !row
}

// The factors are 6 / sqrt(3 + 1) = 3 and 8 / sqrt(15 + 1) = 2. The second convolution keeps the shared filter.
// CHECK-LABEL: @batch_norm
// CHECK-DAG: %[[OLD:.*]] = pd.constant dense<1.000000e+00> : tensor<2x2x1x1xf32>
// CHECK-DAG: %[[NEW:.*]] = pd.constant dense<{{.*}}3.000000e+00{{.*}}3.000000e+00{{.*}}2.000000e+00{{.*}}2.000000e+00{{.*}}> : tensor<2x2x1x1xf32>
// CHECK-DAG: %[[B:.*]] = pd.constant dense<[2.200000e+01, 2.800000e+01]>
// CHECK: pd.conv2d %arg0, %[[NEW]], %[[B]] {activation = "relu6"}
// CHECK-NEXT: pd.conv2d %arg0, %[[OLD]] :
// CHECK-NEXT: return
func.func @batch_norm(%x: !image) -> (!image, !image) {
  %f = pd.constant dense<1.0> : !filter
  %b = pd.constant dense<[5.0, 6.0]> : !v
  %scale = pd.constant dense<[6.0, 8.0]> : !v
  %bias = pd.constant dense<[10.0, 20.0]> : !v
  %mean = pd.constant dense<[1.0, 2.0]> : !v
  %variance = pd.constant dense<[3.0, 15.0]> : !v
  %0 = pd.conv2d %x, %f, %b : (!image, !filter, !v) -> !image
  %1 = pd.batch_norm %0, %scale, %bias, %mean, %variance {epsilon = 1.0 : f32} : (!image, !v, !v, !v, !v) -> !image
  %2 = pd.relu6 %1 : !image
  %3 = pd.conv2d %x, %f : (!image, !filter) -> !image
  return %2, %3 : !image, !image
}

// CHECK-LABEL: @nothing_passes_an_activation
// CHECK: pd.conv2d %arg0, %{{[0-9]+}} {activation = "relu"}
// CHECK-NEXT: pd.batch_norm
// CHECK-NEXT: pd.conv2d %arg0, %{{[0-9]+}} {activation = "gelu_tanh"}
// CHECK-NEXT: pd.tanh
func.func @nothing_passes_an_activation(%x: !image) -> (!image, !image) {
  %f = pd.constant dense<1.0> : !filter
  %v = pd.constant dense<2.0> : !v
  %0 = pd.conv2d %x, %f {activation = "relu"} : (!image, !filter) -> !image
  %1 = pd.batch_norm %0, %v, %v, %v, %v {epsilon = 1.0 : f32} : (!image, !v, !v, !v, !v) -> !image
  %2 = pd.conv2d %x, %f : (!image, !filter) -> !image
  %3 = pd.gelu %2 {approximate = true} : !image
  %4 = pd.tanh %3 : !image
  return %1, %4 : !image, !image
}

// CHECK-LABEL: @other_users
// CHECK: pd.conv2d %arg0, %{{[0-9]+}} :
// CHECK-NEXT: pd.batch_norm
// CHECK-NEXT: pd.conv2d %arg0, %{{[0-9]+}} :
// CHECK-NEXT: pd.relu
func.func @other_users(%x: !image) -> (!image, !image, !image, !image) {
  %f = pd.constant dense<1.0> : !filter
  %v = pd.constant dense<2.0> : !v
  %0 = pd.conv2d %x, %f : (!image, !filter) -> !image
  %1 = pd.batch_norm %0, %v, %v, %v, %v {epsilon = 1.0 : f32} : (!image, !v, !v, !v, !v) -> !image
  %2 = pd.conv2d %x, %f : (!image, !filter) -> !image
  %3 = pd.relu %2 : !image
  return %0, %1, %2, %3 : !image, !image, !image, !image
}

// CHECK-LABEL: @weights_that_are_not_known
// CHECK: pd.conv2d %arg0, %arg1 :
// CHECK-NEXT: pd.batch_norm
// CHECK-NEXT: pd.conv2d %arg0, %{{[0-9]+}} :
// CHECK-NEXT: pd.batch_norm
func.func @weights_that_are_not_known(%x: !image, %f: !filter) -> (!image, !image) {
  %v = pd.constant dense<2.0> : !v
  %elided = pd.constant dense_resource<__elided__> : !filter
  %0 = pd.conv2d %x, %f : (!image, !filter) -> !image
  %1 = pd.batch_norm %0, %v, %v, %v, %v {epsilon = 1.0 : f32} : (!image, !v, !v, !v, !v) -> !image
  %2 = pd.conv2d %x, %elided : (!image, !filter) -> !image
  %3 = pd.batch_norm %2, %v, %v, %v, %v {epsilon = 1.0 : f32} : (!image, !v, !v, !v, !v) -> !image
  return %1, %3 : !image, !image
}

// CHECK-LABEL: @dropout
// CHECK-NEXT: %[[Y:.*]] = pd.scale %arg0 {scale = 7.500000e-01 : f32}
// CHECK-NEXT: return %arg0, %[[Y]]
func.func @dropout(%x: !row) -> (!row, !row) {
  %0 = pd.dropout %x {dropout_prob = 0.25 : f32, dropout_implementation = "upscale_in_train"} : !row
  %1 = pd.dropout %x {dropout_prob = 0.25 : f32, dropout_implementation = "downgrade_in_infer"} : !row
  return %0, %1 : !row, !row
}

// CHECK-LABEL: @shape_arithmetic
// CHECK-NEXT: pd.reshape2 %arg0 {shape = array<i64: -1, 4, 3>} : (tensor<?x6x2xf32>) -> tensor<?x4x3xf32>
// CHECK-NEXT: return
func.func @shape_arithmetic(%x: tensor<?x6x2xf32>) -> tensor<?x4x3xf32> {
  %four = pd.constant dense<4> : tensor<1xi64>
  %two = pd.constant dense<2> : tensor<i64>
  %0 = pd.shape %x : (tensor<?x6x2xf32>) -> tensor<3xi64>
  %batch = pd.slice %0 {axes = array<i64: 0>, starts = array<i64: 0>, ends = array<i64: 1>} : (tensor<3xi64>) -> tensor<1xi64>
  %six = pd.slice %0 {axes = array<i64: 0>, starts = array<i64: 1>, ends = array<i64: 2>} : (tensor<3xi64>) -> tensor<1xi64>
  %three = pd.elementwise_floordiv %six, %two : (tensor<1xi64>, tensor<i64>) -> tensor<1xi64>
  %1 = pd.concat %batch, %four, %three {axis = 0} : (tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<3xi64>
  %2 = pd.reshape2 %x, %1 : (tensor<?x6x2xf32>, tensor<3xi64>) -> tensor<?x4x3xf32>
  return %2 : tensor<?x4x3xf32>
}

// CHECK-LABEL: @two_dynamic_sizes
// CHECK-NEXT: pd.shape
// CHECK-NEXT: pd.reshape2 %arg0, %0
func.func @two_dynamic_sizes(%x: tensor<?xf32>, %y: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = pd.shape %y : (tensor<?x?xf32>) -> tensor<2xi64>
  %1 = pd.reshape2 %x, %0 : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// With the channels last, the transposes between layers cancel, so the bias and the activation still fuse.
// CHECK-LABEL: func.func @channels_last
// CHECK:      pd.transpose2 %arg0
// CHECK-NEXT: pd.conv2d {{.*}} {activation = "relu"} : (tensor<1x2x5x5xf32>, tensor<2x2x1x1xf32>, tensor<2xf32>)
// CHECK-NEXT: pd.conv2d
// CHECK-NEXT: return
func.func @channels_last(%x: tensor<1x5x5x2xf32>) -> tensor<1x2x5x5xf32> {
  %w = pd.constant dense<2.0> : tensor<2x2x1x1xf32>
  %b = pd.constant dense<[1.0, 3.0]> : tensor<2xf32>
  %0 = pd.transpose2 %x {axis = array<i64: 0, 3, 1, 2>} : (tensor<1x5x5x2xf32>) -> tensor<1x2x5x5xf32>
  %1 = pd.conv2d %0, %w : (tensor<1x2x5x5xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x5x5xf32>
  %2 = pd.transpose2 %1 {axis = array<i64: 0, 2, 3, 1>} : (tensor<1x2x5x5xf32>) -> tensor<1x5x5x2xf32>
  %3 = pd.elementwise_add %2, %b : (tensor<1x5x5x2xf32>, tensor<2xf32>) -> tensor<1x5x5x2xf32>
  %4 = pd.relu %3 : tensor<1x5x5x2xf32>
  %5 = pd.transpose2 %4 {axis = array<i64: 0, 3, 1, 2>} : (tensor<1x5x5x2xf32>) -> tensor<1x2x5x5xf32>
  %6 = pd.conv2d %5, %w : (tensor<1x2x5x5xf32>, tensor<2x2x1x1xf32>) -> tensor<1x2x5x5xf32>
  return %6 : tensor<1x2x5x5xf32>
}
