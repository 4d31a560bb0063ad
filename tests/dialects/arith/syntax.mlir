// RUN: brogue opt %s | filecheck %s

// CHECK-LABEL: func.func @constants(
// CHECK-NEXT: %c-3_i32 = arith.constant -3 : i32
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %c7 = arith.constant 7 : index
// CHECK-NEXT: %cst = arith.constant 9.997550e-02 : f16
// CHECK-NEXT: %cst_0 = arith.constant dense<1> : vector<[4]xi32>
// CHECK-NEXT: return
func.func @constants() {
  %0 = arith.constant -3 : i32
  %1 = arith.constant 255 : i8
  %2 = arith.constant true
  %3 = arith.constant 7 : index
  %4 = arith.constant 0.1 : f16
  %5 = arith.constant dense<1> : vector<[4]xi32>
  return
}

// CHECK-LABEL: func.func @flags(
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1 overflow<nsw, nuw> : i32
// CHECK-NEXT: %1 = arith.shli %arg0, %arg1 : i32
// CHECK-NEXT: %2 = arith.divui %arg0, %arg1 exact : i32
// CHECK-NEXT: %3 = arith.mulf %arg3, %arg4 fastmath<nnan,ninf> : f32
// CHECK-NEXT: %4 = arith.negf %arg3 fastmath<fast> : f32
// CHECK-NEXT: %5 = arith.truncf %arg3 upward fastmath<none> : f32 to f16
// CHECK-NEXT: %6 = arith.scaling_extf %arg2, %arg6 : f16, f8E8M0FNU to f32
// CHECK-NEXT: %7 = arith.index_cast %arg5 : memref<4xi32> to memref<4xindex>
// CHECK-NEXT: return
func.func @flags(%x: i32, %y: i32, %h: f16, %f: f32, %g: f32, %mem: memref<4xi32>, %s: f8E8M0FNU) {
  %0 = arith.addi %x, %y overflow<nuw, nsw> : i32
  %1 = arith.shli %x, %y overflow<none> : i32
  %2 = arith.divui %x, %y exact : i32
  %3 = arith.mulf %f, %g fastmath<ninf, nnan> : f32
  %4 = arith.negf %f fastmath<fast, nsz> : f32
  %5 = arith.truncf %f upward fastmath<none> : f32 to f16
  %6 = arith.scaling_extf %h, %s : f16, f8E8M0FNU to f32
  %7 = arith.index_cast %mem : memref<4xi32> to memref<4xindex>
  return
}

// CHECK-LABEL: func.func @choices(
// CHECK-NEXT: %0 = arith.cmpi ult, %arg2, %arg2 : vector<4xi32>
// CHECK-NEXT: %1 = arith.cmpf true, %arg0, %arg1 : f32
// CHECK-NEXT: %2 = arith.select %0, %arg2, %arg2 : vector<4xi1>, vector<4xi32>
// CHECK-NEXT: %3 = arith.select %1, %arg2, %arg2 {note} : vector<4xi32>
// CHECK-NEXT: return
func.func @choices(%f: f32, %g: f32, %v: vector<4xi32>) {
  %0 = arith.cmpi "ult", %v, %v : vector<4xi32>
  %1 = arith.cmpf true, %f, %g : f32
  %2 = arith.select %0, %v, %v : vector<4xi1>, vector<4xi32>
  %3 = arith.select %1, %v, %v {note} : i1, vector<4xi32>
  return
}

// CHECK-LABEL: func.func @two_results(
// CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg1 : i32, i1
// CHECK-NEXT: %low, %high = arith.mulsi_extended %arg0, %arg1 : i32
// CHECK-NEXT: return
func.func @two_results(%x: i32, %y: i32) {
  %0:2 = arith.addui_extended %x, %y : i32, i1
  %1:2 = arith.mulsi_extended %x, %y : i32
  return
}
