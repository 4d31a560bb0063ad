// RUN: brogue opt --canonicalize %s | filecheck %s

// CHECK-LABEL: func.func @huge_splat(
// CHECK-NEXT: %cst = arith.constant dense<2> : tensor<1000000000x1000000000xi8>
// CHECK-NEXT: return %cst : tensor<1000000000x1000000000xi8>
func.func @huge_splat() -> tensor<1000000000x1000000000xi8> {
  %0 = arith.constant dense<1.5> : tensor<1000000000x1000000000xf32>
  %1 = arith.mulf %0, %0 : tensor<1000000000x1000000000xf32>
  %2 = arith.fptosi %1 : tensor<1000000000x1000000000xf32> to tensor<1000000000x1000000000xi8>
  return %2 : tensor<1000000000x1000000000xi8>
}

// CHECK-LABEL: func.func @elements(
// CHECK-NEXT: %cst = arith.constant dense<[-56, -28, 103]> : tensor<3xi8>
// CHECK-NEXT: %cst_0 = arith.constant dense<[100, -128, 100]> : tensor<3xi8>
// CHECK-NEXT: return %cst, %cst_0 : tensor<3xi8>, tensor<3xi8>
func.func @elements() -> (tensor<3xi8>, tensor<3xi8>) {
  %0 = arith.constant dense<[100, -128, 3]> : tensor<3xi8>
  %1 = arith.constant dense<100> : tensor<3xi8>
  %2 = arith.constant sparse<[[1]], [5]> : tensor<3xi8>
  %3 = arith.addi %0, %1 : tensor<3xi8>
  %4 = arith.cmpi slt, %0, %2 : tensor<3xi8>
  %5 = arith.select %4, %0, %1 : tensor<3xi1>, tensor<3xi8>
  return %3, %5 : tensor<3xi8>, tensor<3xi8>
}

// CHECK-LABEL: func.func @undefined_stays(
// CHECK-NEXT: %c0_i8 = arith.constant 0 : i8
// CHECK-NEXT: %c-128_i8 = arith.constant -128 : i8
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %cst = arith.constant 3.000000e+02 : f32
// CHECK-NEXT: %0 = arith.divui %c-128_i8, %c0_i8 : i8
// CHECK-NEXT: %1 = arith.divsi %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %2 = arith.shli %c-128_i8, %c-1_i8 : i8
// CHECK-NEXT: %3 = arith.fptoui %cst : f32 to i8
// CHECK-NEXT: return %0, %1, %2, %3 : i8, i8, i8, i8
func.func @undefined_stays() -> (i8, i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %big = arith.constant 300.0 : f32
  %0 = arith.divui %least, %zero : i8
  %1 = arith.divsi %least, %minus : i8
  %2 = arith.shli %least, %minus : i8
  %3 = arith.fptoui %big : f32 to i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: func.func @signed_zero(
// CHECK-NEXT: %cst = arith.constant -0.000000e+00 : f32
// CHECK-NEXT: %cst_0 = arith.constant 0.000000e+00 : f32
// CHECK-NEXT: %0 = arith.addf %arg0, %cst_0 : f32
// CHECK-NEXT: return %0, %arg0, %cst_0, %cst : f32, f32, f32, f32
func.func @signed_zero(%f: f32) -> (f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %0 = arith.addf %f, %plus : f32
  %1 = arith.addf %f, %minus : f32
  %2 = arith.mulf %f, %plus fastmath<nnan, nsz> : f32
  %3 = arith.minimumf %plus, %minus : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CHECK-LABEL: func.func @poison(
// CHECK-NEXT: %0 = ub.poison : f32
// CHECK-NEXT: return %arg2, %0 : i32, f32
func.func @poison(%b: i1, %x: i32, %y: i32) -> (i32, f32) {
  %p = ub.poison : i32
  %0 = arith.addi %p, %x : i32
  %1 = arith.select %b, %0, %y : i32
  %2 = arith.sitofp %0 : i32 to f32
  return %1, %2 : i32, f32
}

// CHECK-LABEL: func.func @offsets(
// CHECK-NEXT: %c4_i32 = arith.constant 4 : i32
// CHECK-NEXT: %0 = arith.subi %c4_i32, %arg0 overflow<nsw> : i32
// CHECK-NEXT: return %0 : i32
func.func @offsets(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %0 = arith.addi %one, %x overflow<nsw> : i32
  %1 = arith.subi %five, %0 overflow<nsw, nuw> : i32
  return %1 : i32
}

// CHECK-LABEL: func.func @logic(
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i8
// CHECK-NEXT: %1 = arith.extui %0 : i8 to i32
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %arg1 : i8
// CHECK-NEXT: return %1, %2 : i32, i1
func.func @logic(%n: i8, %m: i8) -> (i32, i1) {
  %true = arith.constant true
  %0 = arith.extui %n : i8 to i32
  %1 = arith.extui %m : i8 to i32
  %2 = arith.andi %0, %1 : i32
  %3 = arith.cmpi eq, %0, %1 : i32
  %4 = arith.xori %3, %true : i1
  return %2, %4 : i32, i1
}

// CHECK-LABEL: func.func @selects(
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %0 = arith.select %arg0, %arg2, %arg3 : i32
// CHECK-NEXT: %1 = arith.xori %arg1, %true : i1
// CHECK-NEXT: %2 = arith.extui %1 : i1 to i32
// CHECK-NEXT: return %0, %2 : i32, i32
func.func @selects(%b: i1, %c: i1, %x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %0 = arith.xori %b, %true : i1
  %1 = arith.select %b, %x, %one : i32
  %2 = arith.select %0, %y, %1 : i32
  %3 = arith.select %c, %zero, %one : i32
  return %2, %3 : i32, i32
}

// CHECK-LABEL: func.func @exact_round_trips(
// CHECK-NEXT: %0 = arith.sitofp %arg0 : i32 to f32
// CHECK-NEXT: return %arg0, %arg1, %0 : i32, f16, f32
func.func @exact_round_trips(%x: i32, %h: f16) -> (i32, f16, f32) {
  %0 = arith.index_cast %x : i32 to index
  %1 = arith.index_cast %0 : index to i32
  %2 = arith.extf %h : f16 to f64
  %3 = arith.truncf %2 : f64 to f16
  %4 = arith.sitofp %x : i32 to f64
  %5 = arith.truncf %4 : f64 to f32
  return %1, %3, %5 : i32, f16, f32
}

// The first pair drops bits, and the second rounds twice.
// CHECK-LABEL: func.func @lossy_round_trips(
// CHECK-NEXT: %0 = arith.index_cast %arg1 : index to i8
// CHECK-NEXT: %1 = arith.index_cast %0 : i8 to index
// CHECK-NEXT: %2 = arith.sitofp %arg0 : i64 to f64
// CHECK-NEXT: %3 = arith.truncf %2 : f64 to f32
// CHECK-NEXT: return %1, %3 : index, f32
func.func @lossy_round_trips(%l: i64, %i: index) -> (index, f32) {
  %0 = arith.index_cast %i : index to i8
  %1 = arith.index_cast %0 : i8 to index
  %2 = arith.sitofp %l : i64 to f64
  %3 = arith.truncf %2 : f64 to f32
  return %1, %3 : index, f32
}

// For -100, nothing here wraps; -100 + -56 would.
// CHECK-LABEL: func.func @no_new_poison(
// CHECK-NEXT: %c-56_i8 = arith.constant -56 : i8
// CHECK-NEXT: %0 = arith.addi %arg0, %c-56_i8 : i8
// CHECK-NEXT: return %0 : i8
func.func @no_new_poison(%n: i8) -> i8 {
  %hundred = arith.constant 100 : i8
  %0 = arith.addi %n, %hundred overflow<nsw> : i8
  %1 = arith.addi %0, %hundred overflow<nsw> : i8
  return %1 : i8
}

// No constant has a dynamic shape.
// CHECK-LABEL: func.func @dynamic_shape(
// CHECK-NEXT: %0 = arith.xori %arg0, %arg0 : tensor<?xi32>
// CHECK-NEXT: return %0 : tensor<?xi32>
func.func @dynamic_shape(%d: tensor<?xi32>) -> tensor<?xi32> {
  %0 = arith.xori %d, %d : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// This format cannot hold the result.
// CHECK-LABEL: func.func @no_nan_to_fold_to(
// CHECK-NEXT: %cst = arith.constant 0.000000e+00 : f4E2M1FN
// CHECK-NEXT: %0 = arith.divf %cst, %cst : f4E2M1FN
// CHECK-NEXT: return %0 : f4E2M1FN
func.func @no_nan_to_fold_to() -> f4E2M1FN {
  %zero = arith.constant 0.0 : f4E2M1FN
  %0 = arith.divf %zero, %zero : f4E2M1FN
  return %0 : f4E2M1FN
}
