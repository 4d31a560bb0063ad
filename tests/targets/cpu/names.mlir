// A module's functions and globals may have the names of those that lowered code and LLVM call.
// RUN: brogue run %s | filecheck %s --match-full-lines
// RUN: brogue run %s -O3 | filecheck %s --match-full-lines
// RUN: brogue opt %s --convert-scf-to-cf --convert-to-llvm | brogue run -O2 | filecheck %s --match-full-lines

memref.global @free : memref<i32> = dense<7>
memref.global "private" @__brogue_copy : memref<i32> = dense<8>

func.func @tanh(%x: f64) -> f64 {
  %y = math.tanh %x : f64
  return %y : f64
}
func.func @erf(%x: f64) -> f64 {
  %y = math.erf %x : f64
  return %y : f64
}
func.func @sinf(%x: f32) -> f32 { return %x : f32 }
func.func @fmod(%x: f64, %y: f64) -> f64 { return %y : f64 }
func.func @malloc(%size: i64) -> i64 { return %size : i64 }
func.func @memcpy() { return }
func.func @memset() { return }
func.func @abort() { return }
func.func @__truncsfbf2() { return }
func.func @__divti3() { return }
func.func @_brogue_entry_main() { return }
func.func @printf(%x: i32) {
  vector.print %x : i32
  return
}

func.func @opaque(%x: f64) -> f64 attributes {no_inline} { return %x : f64 }

func.func @main() {
  %half = arith.constant 0.5 : f64
  %x = call @opaque(%half) : (f64) -> f64
  %t = call @tanh(%x) : (f64) -> f64
  // CHECK: 0.462117
  vector.print %t : f64
  %e = call @erf(%x) : (f64) -> f64
  // CHECK-NEXT: 0.5205
  vector.print %e : f64
  %r = arith.remf %e, %x : f64
  // CHECK-NEXT: 0.0204999
  vector.print %r : f64
  %one = arith.constant 1.0 : f32
  %own = call @sinf(%one) : (f32) -> f32
  // CHECK-NEXT: 1
  vector.print %own : f32
  %narrow = arith.truncf %x : f64 to f32
  %sine = math.sin %narrow : f32
  %short = arith.truncf %sine : f32 to bf16
  // CHECK-NEXT: 0.478516
  vector.print %short : bf16

  %global = memref.get_global @free : memref<i32>
  %seven = memref.load %global[] : memref<i32>
  %last = arith.constant 999 : index
  %from = memref.alloc() : memref<1000xi32>
  %to = memref.alloc() : memref<1000xi32>
  memref.store %seven, %from[%last] : memref<1000xi32>
  memref.copy %from, %to : memref<1000xi32> to memref<1000xi32>
  %any = memref.cast %to : memref<1000xi32> to memref<*xi32>
  memref.copy %any, %from : memref<*xi32> to memref<1000xi32>
  %copied = memref.load %from[%last] : memref<1000xi32>
  memref.dealloc %from : memref<1000xi32>
  // CHECK-NEXT: 7
  call @printf(%copied) : (i32) -> ()

  %wide = arith.extsi %copied : i32 to i128
  %square = arith.muli %wide, %wide : i128
  %quotient = arith.divsi %square, %wide : i128
  %low = arith.trunci %quotient : i128 to i64
  %same = call @malloc(%low) : (i64) -> i64
  // CHECK-NEXT: 7
  vector.print %same : i64
  return
}
