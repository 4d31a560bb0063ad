// RUN: brogue opt --arith-expand %s | filecheck %s

// CHECK-LABEL: func.func @floor_of_vectors(
// CHECK-NEXT: %0 = arith.divsi %arg0, %arg0 : vector<4xi32>
// CHECK-NEXT: %1 = arith.muli %0, %arg0 : vector<4xi32>
// CHECK-NEXT: %2 = arith.cmpi ne, %arg0, %1 : vector<4xi32>
// CHECK-NEXT: %cst = arith.constant dense<0> : vector<4xi32>
// CHECK-NEXT: %3 = arith.cmpi slt, %arg0, %cst : vector<4xi32>
// CHECK-NEXT: %4 = arith.cmpi slt, %arg0, %cst : vector<4xi32>
// CHECK-NEXT: %5 = arith.cmpi ne, %3, %4 : vector<4xi1>
// CHECK-NEXT: %6 = arith.andi %2, %5 : vector<4xi1>
// CHECK-NEXT: %cst_0 = arith.constant dense<-1> : vector<4xi32>
// CHECK-NEXT: %7 = arith.addi %0, %cst_0 : vector<4xi32>
// CHECK-NEXT: %8 = arith.select %6, %7, %0 : vector<4xi1>, vector<4xi32>
// CHECK-NEXT: return %8 : vector<4xi32>
func.func @floor_of_vectors(%v: vector<4xi32>) -> vector<4xi32> {
  %0 = arith.floordivsi %v, %v : vector<4xi32>
  return %0 : vector<4xi32>
}

// Equal operands have their bits merged, so that -0.0 is the lesser zero.
// CHECK-LABEL: func.func @signed_zero(
// CHECK-NEXT: %0 = arith.cmpf ult, %arg0, %arg1 : f32
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.bitcast %arg0 : f32 to i32
// CHECK-NEXT: %3 = arith.bitcast %arg1 : f32 to i32
// CHECK-NEXT: %4 = arith.ori %2, %3 : i32
// CHECK-NEXT: %5 = arith.bitcast %4 : i32 to f32
// CHECK-NEXT: %6 = arith.cmpf oeq, %arg0, %arg1 : f32
// CHECK-NEXT: %7 = arith.select %6, %5, %1 : f32
// CHECK-NEXT: %8 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT: %9 = arith.select %8, %arg1, %7 : f32
// CHECK-NEXT: return %9 : f32
func.func @signed_zero(%f: f32, %g: f32) -> f32 {
  %0 = arith.minimumf %f, %g : f32
  return %0 : f32
}

// CHECK-LABEL: func.func @sign_of_zero_waived(
// CHECK-NEXT: %0 = arith.cmpf ugt, %arg0, %arg1 : f32
// CHECK-NEXT: %1 = arith.select %0, %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.cmpf uno, %arg1, %arg1 : f32
// CHECK-NEXT: %3 = arith.select %2, %arg1, %1 : f32
// CHECK-NEXT: %4 = arith.cmpf ugt, %arg0, %arg1 : f32
// CHECK-NEXT: %5 = arith.select %4, %arg0, %arg1 : f32
// CHECK-NEXT: %6 = arith.cmpf uno, %arg0, %arg0 : f32
// CHECK-NEXT: %7 = arith.select %6, %arg1, %5 : f32
// CHECK-NEXT: return %3, %7 : f32, f32
func.func @sign_of_zero_waived(%f: f32, %g: f32) -> (f32, f32) {
  %0 = arith.maximumf %f, %g fastmath<nsz> : f32
  %1 = arith.maxnumf %f, %g : f32
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func.func @scaling(
// CHECK-NEXT: %0 = arith.truncf %arg2 : f32 to f8E8M0FNU
// CHECK-NEXT: %1 = arith.extf %0 : f8E8M0FNU to f32
// CHECK-NEXT: %2 = arith.extf %arg0 : f16 to f32
// CHECK-NEXT: %3 = arith.mulf %2, %1 : f32
// CHECK-NEXT: %4 = arith.extf %arg3 : f8E8M0FNU to f32
// CHECK-NEXT: %5 = arith.divf %arg1, %4 : f32
// CHECK-NEXT: %6 = arith.truncf %5 upward : f32 to f16
// CHECK-NEXT: return %3, %6 : f32, f16
func.func @scaling(%h: f16, %f: f32, %g: f32, %s: f8E8M0FNU) -> (f32, f16) {
  %0 = arith.scaling_extf %h, %g : f16, f32 to f32
  %1 = arith.scaling_truncf %f, %s upward : f32, f8E8M0FNU to f16
  return %0, %1 : f32, f16
}
