// RUN: brogue opt %s --canonicalize --mlir-print-local-scope | filecheck %s

// CHECK-LABEL: func @composed
// CHECK-NEXT: %0 = affine.apply affine_map<()[s0] -> (s0 * 2 + 5)>()[%arg0]
// CHECK-NEXT: %1 = affine.min affine_map<()[s0, s1] -> (8, s1, s0)>()[%arg1, %arg0]
// CHECK-NEXT: return %0, %1, %arg0
func.func @composed(%a: index, %b: index) -> (index, index, index) {
  %c3 = arith.constant 3 : index
  %0 = affine.apply affine_map<(d) -> (d + 1)>(%a)
  %1 = affine.apply affine_map<(d, e) -> (d * 2 + e)>(%0, %c3)
  %2 = affine.min affine_map<(d) -> (d, 8)>(%b)
  %3 = affine.min affine_map<(d, e) -> (d, e, d)>(%a, %2)
  %4 = affine.apply affine_map<(d)[s] -> ((d * s) floordiv s)>(%a)[%b]
  return %1, %3, %4 : index, index, index
}

// CHECK-LABEL: func @ranges
// CHECK-NEXT: affine.for %arg2 = 0 to 8 {
// CHECK-NEXT:   affine.for %arg3 = 0 to 32 step 4 {
// CHECK-NEXT:     affine.store %arg1, %arg0[%arg2, 0]
func.func @ranges(%m: memref<8x8xf32>, %x: f32) {
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %c8 {
    affine.for %j = 0 to min affine_map<(d) -> (32, d + 40)>(%i) step 4 {
      affine.store %x, %m[%i mod 8, %j mod 4] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: func @idle_control
// CHECK-NEXT: return %arg0, %arg1
func.func @idle_control(%x: f32, %y: f32, %n: index) -> (f32, f32) {
  %0 = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %a : f32
  }
  %1 = affine.if affine_set<() : (1 == 0)>() -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func @digits
// CHECK-DAG: %[[LOW:.*]] = arith.constant 3 : index
// CHECK-DAG: %[[HIGH:.*]] = arith.constant -2 : index
// CHECK: return %arg0, %arg1, %[[HIGH]], %[[LOW]]
func.func @digits(%a: index, %b: index) -> (index, index, index, index) {
  %0:2 = affine.delinearize_index %a into (4, 8) : index, index
  %1 = affine.linearize_index [%0#0, %0#1] by (4, 8) : index
  %2 = affine.linearize_index disjoint [%a, %b] by (4, 8) : index
  %3:2 = affine.delinearize_index %2 into (4, 8) : index, index
  %c = arith.constant -5 : index
  %4:2 = affine.delinearize_index %c into (4) : index, index
  return %1, %3#1, %4#0, %4#1 : index, index, index, index
}

memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func @constant_global
// CHECK: %[[OUTSIDE:.*]] = affine.load %{{.*}}[0, 2]
// CHECK: return %c3_i32, %[[OUTSIDE]]
func.func @constant_global() -> (i32, i32) {
  %m = memref.get_global @table : memref<2x2xi32>
  %0 = affine.load %m[1, 0] : memref<2x2xi32>
  %1 = affine.load %m[0, 2] : memref<2x2xi32>
  return %0, %1 : i32, i32
}
