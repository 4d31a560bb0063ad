// RUN: brogue run < %s | filecheck %s --check-prefix=F32
// RUN: brogue run %s -e wide --entry-point-result=i64 -O3 | filecheck %s --check-prefix=I64
// RUN: not brogue run %s -e wide --entry-point-result=i32 2>&1 | filecheck %s --check-prefix=TYPE
// RUN: not brogue run %s -e mian 2>&1 | filecheck %s --check-prefix=NAME
// RUN: (brogue run %s -e fails || echo status $?) 2>&1 | filecheck %s --check-prefix=ASSERT

// F32: -1.250000e+02
func.func @main() -> f32 {
  %x = arith.constant -125.0 : f32
  return %x : f32
}

// I64: 1
// I64-NEXT: -9000000000
// TYPE: run.mlir:16:1: error: {{.*}} it returns 'i64', but '--entry-point-result' says 'i32'
func.func @wide() -> i64 {
  %true = arith.constant true
  vector.print %true : i1
  %x = arith.constant -9000000000 : i64
  return %x : i64
}

// NAME: entry point not found: no function 'mian' has a body{{.*}}'main'

// ASSERT: run.mlir:29:3: error: assertion failed: out of luck
// ASSERT: status 1
func.func @fails() {
  %false = arith.constant false
  cf.assert %false, "out of luck"
  return
}
