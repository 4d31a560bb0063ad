// RUN: brogue opt --canonicalize %s | filecheck %s

!c = complex<f32>

// CHECK-LABEL: @exact
// CHECK-NEXT: %0 = arith.negf %arg2
// CHECK-NEXT: return %arg0, %arg1, %0 :
func.func @exact(%z: !c, %a: f32, %b: f32) -> (!c, f32, f32) {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %minus_zero = complex.constant [-0.0 : f32, -0.0 : f32] : !c
  %0 = complex.conj %z : !c
  %1 = complex.conj %0 : !c
  %2 = complex.sub %1, %zero : !c
  %3 = complex.add %2, %minus_zero : !c
  %re = complex.re %3 : !c
  %im = complex.im %3 : !c
  %same = complex.create %re, %im : !c
  %made = complex.create %a, %b : !c
  %4 = complex.re %made : !c
  %5 = complex.neg %made : !c
  %6 = complex.im %5 : !c
  return %same, %4, %6 : !c, f32, f32
}

// Each of these changes some value: a small `z` is rounded away, -0.0 becomes 0.0, an infinity makes a NaN.
// CHECK-LABEL: @inexact
// CHECK: complex.sub
// CHECK-COUNT-2: complex.add
// CHECK: complex.mul
// CHECK: complex.exp
// CHECK: complex.log
func.func @inexact(%z: !c, %w: !c) -> !c {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %one = complex.constant [1.0 : f32, 0.0 : f32] : !c
  %0 = complex.sub %z, %w : !c
  %1 = complex.add %0, %w : !c
  %2 = complex.add %1, %zero : !c
  %3 = complex.mul %2, %one : !c
  %4 = complex.exp %3 fastmath<fast> : !c
  %5 = complex.log %4 fastmath<fast> : !c
  return %5 : !c
}

// CHECK-LABEL: @allowed
// CHECK-NEXT: return %arg0
func.func @allowed(%z: !c, %w: !c) -> !c {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : !c
  %one = complex.constant [1.0 : f32, 0.0 : f32] : !c
  %0 = complex.sub %z, %w : !c
  %1 = complex.add %w, %0 fastmath<reassoc,nsz> : !c
  %2 = complex.add %1, %zero fastmath<nsz> : !c
  %3 = complex.div %2, %one fastmath<nnan,nsz> : !c
  %4 = complex.log %3 : !c
  %5 = complex.exp %4 fastmath<fast> : !c
  return %5 : !c
}

// CHECK-LABEL: @bitcasts
// CHECK-NEXT: %0 = complex.bitcast %arg0 : complex<f32> to f64
// CHECK-NEXT: return %0, %arg0
func.func @bitcasts(%z: !c) -> (f64, !c) {
  %0 = complex.bitcast %z : !c to i64
  %1 = arith.bitcast %0 : i64 to f64
  %2 = complex.bitcast %1 : f64 to !c
  return %1, %2 : f64, !c
}

// CHECK-LABEL: @element
// CHECK-NEXT: complex.constant [3.000000e+00 : f32, 4.000000e+00 : f32]
func.func @element() -> !c {
  %all = arith.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2x!c>
  %c1 = arith.constant 1 : index
  %0 = tensor.extract %all[%c1] : tensor<2x!c>
  return %0 : !c
}
