// RUN: brogue translate --import-paddle %S/../../../examples/paddle/tiny.json | filecheck %s
// RUN: brogue translate --import-paddle %S/../../../examples/paddle/tiny.pdmodel | brogue opt --emit-bytecode \
// RUN:   | brogue opt --pd-fuse | filecheck %s --check-prefix=FUSED
// RUN: not brogue translate --import-paddle < %S/../../../examples/paddle/tiny.json 2>&1 | filecheck %s --check-prefix=PIPED

// CHECK: func.func @main(%arg0: tensor<?x1x8x8xf32>) -> tensor<?x3xf32>
// CHECK: pd.constant dense_resource<conv2d_0.w_0> : tensor<4x1x3x3xf32>
// CHECK: pd.feed "image" %arg0
// CHECK-NEXT: pd.conv2d
// CHECK-NEXT: pd.elementwise_add
// CHECK-NEXT: pd.batch_norm
// CHECK-NEXT: pd.relu
// CHECK-NEXT: pd.pool2d %{{.*}} {ksize = array<i64: 2, 2>, pooling_type = "max", strides = array<i64: 2, 2>}
// CHECK-NEXT: pd.flatten_contiguous_range
// CHECK-NEXT: pd.dropout %{{.*}} {dropout_implementation = "upscale_in_train", dropout_prob = 5.000000e-01 : f32}
// CHECK-NEXT: pd.matmul
// CHECK-NEXT: pd.elementwise_add
// CHECK-NEXT: pd.fetch "fetch_name_0"
// CHECK: batch_norm2d_0.w_0: "0x

// FUSED-NOT: batch_norm
// FUSED: pd.feed "image"
// FUSED-NEXT: pd.conv2d %{{.*}}, %{{.*}}, %{{.*}} {activation = "relu"}
// FUSED-NEXT: pd.pool2d
// FUSED-NEXT: pd.flatten_contiguous_range
// FUSED-NEXT: pd.fc
// FUSED-NEXT: pd.fetch
// FUSED: builtin: {
// FUSED-NEXT: conv2d_0.w_0: "0x
// FUSED-NEXT: linear_0.w_0: "0x{{[0-9A-F]+}}"{{$}}

// PIPED: error: expected a Paddle model, a .json or .pdmodel file with its weights beside it, but got '<stdin>'
