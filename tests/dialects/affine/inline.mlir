// RUN: brogue opt %s --inline | filecheck %s

func.func @fill(%m: memref<?xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}

// A counter cannot be the symbol that the callee's loop needs.
// CHECK-LABEL: func @caller
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 4 {
// CHECK-NEXT:   affine.for %{{.*}} = 0 to %arg2 {
// CHECK:        call @fill(%arg0, %arg1, %[[I]])
func.func @caller(%m: memref<?xf32>, %x: f32, %n: index) {
  affine.for %i = 0 to 4 {
    func.call @fill(%m, %x, %n) : (memref<?xf32>, f32, index) -> ()
    func.call @fill(%m, %x, %i) : (memref<?xf32>, f32, index) -> ()
  }
  return
}
