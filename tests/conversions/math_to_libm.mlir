// RUN: brogue opt --convert-math-to-libm %s | filecheck %s
// RUN: brogue opt --convert-math-to-libm %s | brogue run | filecheck %s --check-prefix=OUTPUT

// CHECK-DAG: func.func private @powf(f32, f32) -> f32 attributes {llvm.readnone}
// CHECK-DAG: func.func private @sqrt(f64) -> f64

// The module's own function is not the C library's.
func.func private @cbrt(%x: f64) -> f64 {
  return %x : f64
}

// CHECK-LABEL: @main
func.func @main() {
  %v = arith.constant dense<[[2.0, 3.0]]> : vector<1x2xf16>
  // CHECK-COUNT-2: call @powf
  // OUTPUT: ( ( 4, 27 ) )
  %0 = math.powf %v, %v : vector<1x2xf16>
  vector.print %0 : vector<1x2xf16>
  %x = arith.constant 64.0 : f64
  // CHECK: call @sqrt
  // OUTPUT: 0.125
  %1 = math.rsqrt %x : f64
  vector.print %1 : f64
  // CHECK: math.cbrt
  // OUTPUT: 4
  %2 = math.cbrt %x : f64
  vector.print %2 : f64
  return
}
