// RUN: brogue opt --verify-roundtrip %s | filecheck %s
// RUN: brogue opt --emit-bytecode %s | brogue opt | filecheck %s

// CHECK: infinite = #complex.number<:f32 0x7F800000, -2.500000e+00> : complex<f32>
// CHECK-SAME: of_double = #complex.number<:f16 0xFC00, 1.000000e+00> : complex<f16>
func.func @ops(%z: complex<f32>, %n: i16) attributes {
  infinite = #complex.number<:f32 0x7F800000, -2.5>, of_double = #complex.number<:f16 0xFFF0000000000000, 1.0>
} {
  // CHECK: %cst = complex.constant [3.000000e+00 : f32, -4.000000e+00 : f32] : complex<f32>
  %c = complex.constant [3.0 : f32, -4.0 : f32] : complex<f32>
  // CHECK: complex.div %arg0, %cst fastmath<nnan,afn> : complex<f32>
  %0 = complex.div %z, %c fastmath<afn,nnan> : complex<f32>
  // CHECK: complex.angle %0 : complex<f32>
  %1 = "complex.angle"(%0) : (complex<f32>) -> f32
  // CHECK: complex.powi %arg0, %arg1 : complex<f32>, i16
  %2 = complex.powi %z, %n : complex<f32>, i16
  // CHECK: complex.bitcast %2 : complex<f32> to i64
  %3 = complex.bitcast %2 : complex<f32> to i64
  // CHECK: complex.neq %arg0, %2 : complex<f32>
  %4 = complex.neq %z, %2 : complex<f32>
  return
}
