// Ops of one signature share their text, but not their names, labels or warnings.
// RUN: brogue translate --mlir-to-llvmir %s 2>/dev/null | filecheck %s
// RUN: brogue translate --mlir-to-llvmir %s 2>&1 >/dev/null | filecheck %s --check-prefix=WARN

// CHECK-LABEL: define i32 @first(i32 %v0, i32 %v1)
// CHECK: %v2 = sub i32 %v0, %v0
// CHECK-NEXT: %v3 = sub i32 %v2, %v1
// CHECK-NEXT: %v4 = sub i32 %v3, %v3
// CHECK-NEXT: br label %bb1
// CHECK: br label %bb2
// CHECK: ret i32 %v4
llvm.func @first(%a: i32, %b: i32) -> i32 {
  %c = llvm.sub %a, %a : i32
  %d = llvm.sub %c, %b : i32
  %e = llvm.sub %d, %d : i32
  llvm.br ^one
^one:
  llvm.br ^two
^two:
  llvm.return %e : i32
}

// CHECK-LABEL: define i32 @second(i32 %v0, i32 %v1)
// CHECK: sub i32 %v1, %v0
llvm.func @second(%a: i32, %b: i32) -> i32 {
  %c = llvm.bitcast %a : i32 to i32
  %d = llvm.bitcast %b : i32 to i32
  %e = llvm.sub %d, %c : i32
  llvm.return %e : i32
}

// WARN-COUNT-4: warning: Unhandled parameter attribute 'other.hint'
// WARN-NOT: warning
llvm.func @hinted(i32 {other.hint})
llvm.func @likewise(i32 {other.hint})
llvm.func @calls(%a: i32) {
  llvm.call @hinted(%a) : (i32 {other.hint}) -> ()
  llvm.call @hinted(%a) : (i32 {other.hint}) -> ()
  llvm.return
}
