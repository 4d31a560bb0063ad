// RUN: brogue opt %s --allow-unregistered-dialect --split-input-file --mlir-print-local-scope --convert-scf-to-cf | filecheck %s

// CHECK-LABEL: func.func @unsigned_loop
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg1 : i32, f32)
// CHECK-NEXT: ^bb1(%0: i32, %1: f32):
// CHECK-NEXT: %2 = arith.cmpi ult, %0, %arg0 : i32
// CHECK-NEXT: cf.cond_br %2, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: %3 = "t.step"(%1) : (f32) -> f32
// CHECK-NEXT: %4 = arith.addi %0, %arg0 : i32
// CHECK-NEXT: cf.br ^bb1(%4, %3 : i32, f32) {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}
// CHECK-NEXT: ^bb3:
// CHECK-NEXT: return %1 : f32
func.func @unsigned_loop(%n: i32, %a: f32) -> f32 {
  %0 = scf.for unsigned %i = %n to %n step %n iter_args(%x = %a) -> f32 : i32 {
    %y = "t.step"(%x) : (f32) -> f32
    scf.yield %y : f32
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>, dropped}
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @do_while
// CHECK-NEXT: cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT: %1:2 = "t.step"(%0) : (i32) -> (i1, i32)
// CHECK-NEXT: cf.cond_br %1#0, ^bb1(%1#1 : i32), ^bb2
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return %1#1 : i32
func.func @do_while(%a: i32) -> i32 {
  %0 = scf.while (%x = %a) : (i32) -> i32 {
    %n:2 = "t.step"(%x) : (i32) -> (i1, i32)
    scf.condition(%n#0) %n#1 : i32
  } do {
  ^bb0(%x: i32):
    scf.yield %x : i32
  }
  return %0 : i32
}

// -----

// CHECK-LABEL: func.func @forall
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %c4 = arith.constant 4 : index
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %c1_1 = arith.constant 1 : index
// CHECK-NEXT: cf.br ^bb1(%c0 : index)
// CHECK-NEXT: ^bb1(%0: index):
// CHECK-NEXT: %1 = arith.cmpi slt, %0, %arg0 : index
// CHECK-NEXT: cf.cond_br %1, ^bb2, ^bb6
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: cf.br ^bb3(%c0_0 : index)
// CHECK-NEXT: ^bb3(%2: index):
// CHECK-NEXT: %3 = arith.cmpi slt, %2, %c4 : index
// CHECK-NEXT: cf.cond_br %3, ^bb4, ^bb5
// CHECK-NEXT: ^bb4:
// CHECK-NEXT: "t.use"(%0, %2) : (index, index) -> ()
// CHECK-NEXT: %4 = arith.addi %2, %c1_1 : index
// CHECK-NEXT: cf.br ^bb3(%4 : index)
// CHECK-NEXT: ^bb5:
// CHECK-NEXT: %5 = arith.addi %0, %c1 : index
// CHECK-NEXT: cf.br ^bb1(%5 : index)
// CHECK-NEXT: ^bb6:
// CHECK-NEXT: "t.once"() : () -> ()
// CHECK-NEXT: return
func.func @forall(%n: index) {
  scf.forall (%i, %j) in (%n, 4) { "t.use"(%i, %j) : (index, index) -> () }
  scf.forall () in () { "t.once"() : () -> () }
  return
}
