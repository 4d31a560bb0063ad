// Kinds of fault that MLIR tools have had with numbers: digits, bit patterns, odd widths, and wrapping.
// RUN: brogue opt %s | filecheck %s
// RUN: brogue opt %s --emit-bytecode | brogue opt | filecheck %s
// RUN: brogue opt %s --cse | filecheck %s --check-prefix=CSE
// RUN: brogue opt %s --canonicalize | filecheck %s --check-prefix=FOLD

// CHECK: @floats() attributes {a = 1.00000012 : f32, b = 2.2250738585072009E-308 : f64, c = 1.401300e-45 : f32, d = 0x7E01 : f16, e = 0xFF80 : bf16, f = -0.000000e+00 : f64, g = 0x4340000000000001 : f64}
func.func private @floats() attributes {a = 1.0000001 : f32, b = 2.225073858507201e-308, c = 1.0e-45 : f32, d = 0x7E01 : f16, e = 0xFF80 : bf16, f = -0.0, g = 9007199254740994.0}

// CHECK: @blobs() attributes {a = dense<[-2, 258]> : tensor<2xi16>, b = dense<-2.000000e+00> : vector<3xbf16>, c = dense<[true, false, true]> : tensor<3xi1>, d = dense<[0xFF800000, 0x7FC00005]> : tensor<2xf32>}
func.func private @blobs() attributes {a = dense<"0xFEFF0201"> : tensor<2xi16>, b = dense<"0x00C0"> : vector<3xbf16>, c = dense<"0x05"> : tensor<3xi1>, d = dense<[0xFF800000, 0x7FC00005]> : tensor<2xf32>}

// CHECK: @widths() attributes {a = -1 : i5, b = 31 : ui5, c = -590295810358705651712 : i70, d = dense<[-1, 1]> : tensor<2xi2>, e = array<i8: -128, 127>}
func.func private @widths() attributes {a = 31 : i5, b = 31 : ui5, c = 590295810358705651712 : i70, d = dense<[3, 1]> : tensor<2xi2>, e = array<i8: 128, 127>}

// CSE-LABEL: @same_bits
// CSE: return %cst, %cst_0, %cst_1, %cst_2, %cst_1, %cst_3, %cst_4 :
func.func @same_bits() -> (f64, f64, f16, f16, f16, vector<2xf32>, vector<2xf32>) {
  %0 = arith.constant 0.0 : f64
  %1 = arith.constant -0.0 : f64
  %2 = arith.constant 0x7E01 : f16
  %3 = arith.constant 0xFE01 : f16
  %4 = arith.constant 0x7E01 : f16
  %5 = arith.constant dense<[1.0, 0.0]> : vector<2xf32>
  %6 = arith.constant dense<[1.0, -0.0]> : vector<2xf32>
  return %0, %1, %2, %3, %4, %5, %6 : f64, f64, f16, f16, f16, vector<2xf32>, vector<2xf32>
}

// FOLD-LABEL: @wraps
// FOLD: %0 = arith.divsi %c-64_i7, %c-1_i7
// FOLD: %1 = arith.remui %c50_i7, %c0_i7
// FOLD: return %c-28_i7, %0, %1, %c-2_i7, %c-14_i7
func.func @wraps() -> (i7, i7, i7, i7, i7) {
  %least = arith.constant -64 : i7
  %minus = arith.constant -1 : i7
  %zero = arith.constant 0 : i7
  %big = arith.constant 50 : i7
  %0 = arith.addi %big, %big : i7
  %1 = arith.divsi %least, %minus : i7
  %2 = arith.remui %big, %zero : i7
  %3 = arith.floordivsi %least, %big : i7
  %4 = arith.remsi %least, %big : i7
  return %0, %1, %2, %3, %4 : i7, i7, i7, i7, i7
}
