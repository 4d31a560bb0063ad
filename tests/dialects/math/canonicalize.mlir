// RUN: brogue opt --canonicalize %s | filecheck %s

// CHECK-LABEL: func.func @syntax(
// CHECK-NEXT: %0 = math.clampf %arg1 to [%arg2, %arg2] fastmath<nsz> : f32
// CHECK-NEXT: %sin, %cos = math.sincos %0 : f32
// CHECK-NEXT: %1 = math.fpowi %sin, %arg0 : f32, i32
// CHECK-NEXT: %2 = math.fma %1, %cos, %arg1 : f32
// CHECK-NEXT: %3 = math.isnan %2 : f32
// CHECK-NEXT: return %3 : i1
func.func @syntax(%x: i32, %f: f32, %g: f32) -> i1 {
  %0 = math.clampf %f to [%g, %g] fastmath<nsz> : f32
  %1:2 = math.sincos %0 : f32
  %2 = math.fpowi %1#0, %x : f32, i32
  %3 = math.fma %2, %1#1, %f : f32
  %4 = math.isnan %3 : f32
  return %4 : i1
}

// CHECK-LABEL: func.func @library(
// CHECK-NEXT: %cst = arith.constant 0.644217669 : f32
// CHECK-NEXT: %cst_0 = arith.constant dense<[2.0137527074704766, 0x7FF0000000000000]> : vector<2xf64>
// CHECK-NEXT: %cst_1 = arith.constant 0.779055893 : f32
// CHECK-NEXT: return %cst, %cst_0, %cst_1 : f32, vector<2xf64>, f32
func.func @library() -> (f32, vector<2xf64>, f32) {
  %single = arith.constant 0.7 : f32
  %double = arith.constant dense<[0.7, 1000.0]> : vector<2xf64>
  %0 = math.sin %single : f32
  %1 = math.exp %double : vector<2xf64>
  %2 = math.powf %single, %single : f32
  return %0, %1, %2 : f32, vector<2xf64>, f32
}

// CHECK-LABEL: func.func @stays(
// CHECK-NEXT: %cst = arith.constant -2.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 2.000000e+00 : f16
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %0 = math.sqrt %cst : f32
// CHECK-NEXT: %1 = math.log1p %cst : f32
// CHECK-NEXT: %2 = math.exp %cst_0 : f16
// CHECK-NEXT: %3 = math.ipowi %c0_i8, %c-1_i8 : i8
// CHECK-NEXT: return %0, %1, %2, %3 : f32, f32, f16, i8
func.func @stays() -> (f32, f32, f16, i8) {
  %negative = arith.constant -2.0 : f32
  %half = arith.constant 2.0 : f16
  %zero = arith.constant 0 : i8
  %minus = arith.constant -1 : i8
  %0 = math.sqrt %negative : f32
  %1 = math.log1p %negative : f32
  %2 = math.exp %half : f16
  %3 = math.ipowi %zero, %minus : i8
  return %0, %1, %2, %3 : f32, f32, f16, i8
}

// CHECK-LABEL: func.func @exact(
// CHECK-NEXT: %cst = arith.constant dense<[-0.000000e+00, 3.000000e+00]> : vector<2xbf16>
// CHECK-NEXT: %cst_0 = arith.constant dense<[-0.000000e+00, 2.000000e+00]> : vector<2xbf16>
// CHECK-NEXT: %false = arith.constant false
// CHECK-NEXT: return %cst, %cst_0, %false : vector<2xbf16>, vector<2xbf16>, i1
func.func @exact() -> (vector<2xbf16>, vector<2xbf16>, i1) {
  %0 = arith.constant dense<[-0.5, 2.5]> : vector<2xbf16>
  %tiny = arith.constant 0x0001 : f16
  %1 = math.ceil %0 : vector<2xbf16>
  %2 = math.roundeven %0 : vector<2xbf16>
  %3 = math.isnormal %tiny : f16
  return %1, %2, %3 : vector<2xbf16>, vector<2xbf16>, i1
}

// CHECK-LABEL: func.func @integers(
// CHECK-NEXT: %cst = arith.constant dense<[8, 4, 0, 0]> : vector<4xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<[8, 2, 7, 0]> : vector<4xi8>
// CHECK-NEXT: %cst_1 = arith.constant dense<[0, 12, -128, 1]> : vector<4xi8>
// CHECK-NEXT: %cst_2 = arith.constant dense<[1, -15, 0, 0]> : vector<4xi8>
// CHECK-NEXT: return %cst, %cst_0, %cst_1, %cst_2 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
func.func @integers() -> (vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>) {
  %0 = arith.constant dense<[0, 12, -128, -1]> : vector<4xi8>
  %three = arith.constant dense<3> : vector<4xi8>
  %1 = math.ctlz %0 : vector<4xi8>
  %2 = math.cttz %0 : vector<4xi8>
  %3 = math.absi %0 : vector<4xi8>
  %4 = math.ipowi %three, %0 : vector<4xi8>
  return %1, %2, %3, %4 : vector<4xi8>, vector<4xi8>, vector<4xi8>, vector<4xi8>
}

// The same as at run time.
// CHECK-LABEL: func.func @angle_of_origin(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: return %cst : f32
func.func @angle_of_origin() -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = math.atan2 %zero, %zero : f32
  return %0 : f32
}
