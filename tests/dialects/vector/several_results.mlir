// RUN: brogue opt %s --canonicalize | filecheck %s

// The rule that moves a write into a slice looks at the write's user, which here has two results.
// CHECK: vector.transfer_write
// CHECK-NEXT: call @split
func.func private @split(tensor<4xf32>) -> (f32, f32)
func.func @f(%v: vector<4xf32>, %t: tensor<4xf32>, %i: index) -> f32 {
  %written = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<4xf32>
  %low, %high = call @split(%written) : (tensor<4xf32>) -> (f32, f32)
  return %low : f32
}
