// RUN: brogue opt %s --affine-scalrep | filecheck %s

// CHECK-LABEL: func @temporary
// CHECK-NEXT: return %arg0
func.func @temporary(%x: f32, %y: f32, %i: index) -> f32 {
  %m = memref.alloc() : memref<64xf32>
  affine.store %x, %m[2 * %i] : memref<64xf32>
  affine.store %y, %m[2 * %i + 1] : memref<64xf32>
  %0 = affine.load %m[%i + %i] : memref<64xf32>
  memref.dealloc %m : memref<64xf32>
  return %0 : f32
}

// CHECK-LABEL: func @arguments_overlap
// CHECK-COUNT-2: affine.store
// CHECK-NEXT: %0 = affine.load
// CHECK-NEXT: return %0, %0
func.func @arguments_overlap(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32, %y: f32) -> (f32, f32) {
  affine.store %x, %a[0] : memref<4xf32>
  affine.store %y, %b[1] : memref<4xf32>
  %0 = affine.load %a[0] : memref<4xf32>
  %1 = affine.load %a[0] : memref<4xf32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func @vectors
// CHECK-NEXT: affine.store %arg1, %arg0[2]
// CHECK-NEXT: affine.vector_store %arg2, %arg0[0]
// CHECK-NEXT: affine.store %arg1, %arg0[0]
// CHECK-NEXT: affine.load %arg0[2]
func.func @vectors(%m: memref<8xf32>, %x: f32, %v: vector<4xf32>) -> f32 {
  affine.store %x, %m[2] : memref<8xf32>
  affine.vector_store %v, %m[0] : memref<8xf32>, vector<4xf32>
  affine.store %x, %m[0] : memref<8xf32>
  %0 = affine.load %m[2] : memref<8xf32>
  return %0 : f32
}

// CHECK-LABEL: func @overwritten
// CHECK-NEXT: affine.store %arg2, %arg0[0]
// CHECK-NEXT: return
func.func @overwritten(%m: memref<4xf32>, %x: f32, %y: f32) {
  affine.store %x, %m[0] : memref<4xf32>
  affine.store %y, %m[0] : memref<4xf32>
  return
}

// A store after the load comes before it on the next trip.
// CHECK-LABEL: func @cycle
// CHECK: ^bb1:
// CHECK-NEXT: affine.load
// CHECK: ^bb2:
// CHECK-NEXT: return %1
func.func @cycle(%m: memref<4xf32>, %x: f32, %again: i1) -> f32 {
  affine.store %x, %m[0] : memref<4xf32>
  cf.br ^loop
^loop:
  %0 = affine.load %m[0] : memref<4xf32>
  %1 = arith.addf %0, %0 : f32
  affine.store %1, %m[0] : memref<4xf32>
  cf.cond_br %again, ^loop, ^end
^end:
  %2 = affine.load %m[0] : memref<4xf32>
  return %2 : f32
}
