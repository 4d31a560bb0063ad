// RUN: brogue opt --verify-roundtrip --mlir-print-local-scope %s | filecheck %s
// RUN: brogue opt --emit-bytecode %s | brogue opt --mlir-print-local-scope | filecheck %s
// RUN: brogue opt --mlir-print-op-generic %s | brogue opt --mlir-print-local-scope | filecheck %s

!m = tensor<4x4xf32>
#transposed = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]

// CHECK-LABEL: @spelled_out
func.func @spelled_out(%v: tensor<4xindex>) {
  // CHECK: linalg.generic {doc = "iota", indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%arg0 : tensor<4xindex>) attrs = {mine} {
  // CHECK-NEXT: ^bb0(%out: index):
  // CHECK-NEXT: linalg.index 0 : index
  // CHECK: } -> tensor<4xindex>
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], doc = "iota", mine} outs(%v : tensor<4xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<4xindex>
  return
}

// CHECK-LABEL: @named
func.func @named(%a: !m, %image: memref<1x9x2xf32>, %window: memref<3xf32>, %out: memref<1x4x2xf32>) {
  // CHECK: linalg.matmul ins(
  %0 = linalg.matmul ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  // CHECK: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, {{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
  %1 = linalg.matmul indexing_maps = #transposed {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  // CHECK: linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>,
  %2 = linalg.contract indexing_maps = #transposed ins(%a, %a : !m, !m) outs(%a : !m) -> !m
  // CHECK: linalg.elementwise kind=#linalg.elementwise_kind<reciprocal> {mine} ins(
  %3 = linalg.elementwise kind = #linalg.elementwise_kind<reciprocal> ins(%a : !m) outs(%a : !m) {mine} -> !m
  // CHECK: linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(
  linalg.pooling_nwc_max {strides = dense<2> : tensor<1xi64>} ins(%image, %window : memref<1x9x2xf32>, memref<3xf32>) outs(%out : memref<1x4x2xf32>)
  return
}

// CHECK-LABEL: @primitives
func.func @primitives(%a: !m, %v: tensor<4xf32>) {
  // CHECK: %mapped = linalg.map { math.exp } ins(
  %0 = linalg.map ins(%a : !m) outs(%a : !m) (%x: f32, %old: f32) {
    %e = math.exp %x : f32
    linalg.yield %e : f32
  }
  // CHECK: %reduced = linalg.reduce { arith.addf {fastmath = #arith.fastmath<fast>} } ins({{.*}} dimensions = [1]
  %1 = linalg.reduce { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%a : !m) outs(%v : tensor<4xf32>) dimensions = [1]
  // The short form would put the destination first.
  // CHECK: linalg.reduce ins(
  // CHECK-NEXT: (%in: f32, %init: f32) {
  // CHECK-NEXT: arith.subf %in, %init
  %2 = linalg.reduce ins(%a : !m) outs(%v : tensor<4xf32>) dimensions = [0] (%x: f32, %sum: f32) {
    %d = arith.subf %x, %sum : f32
    linalg.yield %d : f32
  }
  // CHECK: %transposed = linalg.transpose ins({{.*}} permutation = [1, 0]
  %3 = linalg.transpose ins(%a : !m) outs(%a : !m) permutation = [1, 0]
  // CHECK: %broadcasted = linalg.broadcast ins({{.*}} dimensions = [0]
  %4 = linalg.broadcast ins(%v : tensor<4xf32>) outs(%a : !m) dimensions = [0]
  return
}

// CHECK-LABEL: @unstructured
func.func @unstructured(%a: !m, %p: tensor<4x?x?xf32>, %n: index, %zero: f32, %f: tensor<2x3x3x5xf32>, %w: tensor<4x4x5x2xf32>) {
  // CHECK: %pack = linalg.pack %arg0 padding_value(%arg3 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%arg2] into %arg1
  %0 = linalg.pack %a padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [%n] into %p : !m -> tensor<4x?x?xf32>
  // CHECK: %unpack = linalg.unpack %pack inner_dims_pos = [1] inner_tiles = [%arg2] into %arg0
  %1 = linalg.unpack %0 inner_dims_pos = [1] inner_tiles = [%n] into %a : tensor<4x?x?xf32> -> !m
  // CHECK: linalg.softmax dimension(1) ins(
  %2 = linalg.softmax dimension(1) ins(%a : !m) outs(%a : !m) -> !m
  // CHECK: linalg.winograd_filter_transform fmr(F_2_3) ins(
  %3 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<2x3x3x5xf32>) outs(%w : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
  return
}

// The custom form would lose a payload other than the implied one.
// CHECK-LABEL: @other_payloads
func.func @other_payloads(%a: memref<4xf32>) {
  // CHECK: "linalg.exp"
  // CHECK: math.log
  "linalg.exp"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %old: f32):
    %0 = math.log %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  // CHECK: "linalg.transpose"
  "linalg.transpose"(%a, %a) <{permutation = array<i64: 0>}> ({
  ^bb0(%x: f32, %old: f32):
    linalg.yield %old : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
