// RUN: brogue opt --split-input-file --cse --canonicalize %s | filecheck %s

// The call may change the rounding mode, which only the dynamic conversion reads.
// CHECK-LABEL: llvm.func @rounding
// CHECK-NEXT: fptrunc %arg0 dynamic ignore
// CHECK-NEXT: fptrunc %arg0 upward ignore
// CHECK-NEXT: llvm.call @use(%0, %1)
// CHECK-NEXT: fptrunc %arg0 dynamic ignore
// CHECK-NEXT: llvm.call @use(%2, %1)
llvm.func @use(f32, f32)
llvm.func @rounding(%x: f64) {
  %0 = llvm.intr.experimental.constrained.fptrunc %x dynamic ignore : f64 to f32
  %1 = llvm.intr.experimental.constrained.fptrunc %x upward ignore : f64 to f32
  llvm.call @use(%0, %1) : (f32, f32) -> ()
  %2 = llvm.intr.experimental.constrained.fptrunc %x dynamic ignore : f64 to f32
  %3 = llvm.intr.experimental.constrained.fptrunc %x upward ignore : f64 to f32
  llvm.call @use(%2, %3) : (f32, f32) -> ()
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func @exceptions
// CHECK-NEXT: fpext %arg0 strict
// CHECK-NEXT: llvm.return
llvm.func @exceptions(%x: f32) {
  %0 = llvm.intr.experimental.constrained.fpext %x strict : f32 to f64
  %1 = llvm.intr.experimental.constrained.fpext %x ignore : f32 to f64
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func @assembly
// CHECK-NEXT: "=*m"
// CHECK-NEXT: "=r,r,~{memory}"
// CHECK-NEXT: llvm.return
llvm.func @assembly(%p: !llvm.ptr) {
  llvm.inline_asm operand_attrs = [{elementtype = i32}] "movl $$1, $0", "=*m" %p : (!llvm.ptr) -> ()
  %0 = llvm.inline_asm "xchgl $0, ($1)", "=r,r,~{memory}" %p : (!llvm.ptr) -> i32
  %1 = llvm.inline_asm "movq $1, $0", "=r,r" %p : (!llvm.ptr) -> i64
  llvm.return
}
