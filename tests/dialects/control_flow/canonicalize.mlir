// RUN: brogue opt %s --allow-unregistered-dialect --split-input-file --mlir-print-local-scope --canonicalize | filecheck %s

// CHECK-LABEL: func.func @loops_that_run_once_or_never
// CHECK-NEXT: %c1 = arith.constant 1 : index
// CHECK-NEXT: %0 = "t.once"(%c1, %arg0) : (index, i32) -> i32
// CHECK-NEXT: return %arg0, %0, %0 : i32, i32, i32
func.func @loops_that_run_once_or_never(%a: i32, %n: index) -> (i32, i32, i32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c9 = arith.constant 9 : index
  %0 = scf.for %i = %n to %n step %c1 iter_args(%x = %a) -> i32 {
    %y = "t.never"(%x) : (i32) -> i32
    scf.yield %y : i32
  }
  %1 = scf.for %i = %c1 to %c4 step %c9 iter_args(%x = %a) -> i32 {
    %y = "t.once"(%i, %x) : (index, i32) -> i32
    scf.yield %y : i32
  }
  %2 = scf.for %i = %c1 to %c9 step %c1 iter_args(%x = %a) -> i32 {
    scf.yield %1 : i32
  }
  return %0, %1, %2 : i32, i32, i32
}

// -----

// CHECK-LABEL: func.func @signedness_and_wrapping_decide_the_trip_count
// CHECK-NEXT: %c1_i8 = arith.constant 1 : i8
// CHECK-NEXT: "t.once"() : () -> ()
// CHECK-NEXT: %0 = arith.addi %arg0, %c1_i8 : i8
// CHECK-NEXT: scf.for %arg1 = %arg0 to %0 step %c1_i8  : i8 {
// CHECK-NEXT: "t.unknown"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: %1 = arith.addi %arg0, %c1_i8 overflow<nsw> : i8
// CHECK-NEXT: "t.once"(%arg0) : (i8) -> ()
// CHECK-NEXT: scf.for unsigned %arg1 = %arg0 to %1 step %c1_i8  : i8 {
// CHECK-NEXT: "t.unknown"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @signedness_and_wrapping_decide_the_trip_count(%n: i8) {
  %c1 = arith.constant 1 : i8
  %c100 = arith.constant 100 : i8
  %m100 = arith.constant -100 : i8
  scf.for %i = %c100 to %m100 step %c100 : i8 { "t.never"() : () -> () }
  scf.for unsigned %i = %c100 to %m100 step %c100 : i8 { "t.once"() : () -> () }
  %may_wrap = arith.addi %n, %c1 : i8
  scf.for %i = %n to %may_wrap step %c1 : i8 { "t.unknown"() : () -> () }
  %next = arith.addi %n, %c1 overflow<nsw> : i8
  scf.for %i = %n to %next step %c1 : i8 { "t.once"(%i) : (i8) -> () }
  scf.for unsigned %i = %n to %next step %c1 : i8 { "t.unknown"() : () -> () }
  return
}

// -----

// CHECK-LABEL: func.func @carried_tensor_keeps_its_sizes
// CHECK-NEXT: %0 = scf.for %arg3 = %arg2 to %arg1 step %arg2 iter_args(%arg4 = %arg0) -> (tensor<4xf32>) {
// CHECK-NEXT: %cast_0 = tensor.cast %arg4 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %1 = "t.step"(%cast_0) : (tensor<?xf32>) -> tensor<?xf32>
// CHECK-NEXT: %cast_1 = tensor.cast %1 : tensor<?xf32> to tensor<4xf32>
// CHECK-NEXT: scf.yield %cast_1 : tensor<4xf32>
// CHECK-NEXT: } {kept}
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @carried_tensor_keeps_its_sizes(%t: tensor<4xf32>, %n: index, %m: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %1 = scf.for %i = %m to %n step %m iter_args(%x = %0) -> tensor<?xf32> {
    %y = "t.step"(%x) : (tensor<?xf32>) -> tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  } {kept}
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @while_forwards_in_order
// CHECK-NEXT: %0:2 = scf.while (%arg2 = %arg0, %arg3 = %arg1) : (i32, f32) -> (i32, f32) {
// CHECK-NEXT: %1 = "t.test"() : () -> i1
// CHECK-NEXT: scf.condition(%1) %arg2, %arg3 : i32, f32
// CHECK-NEXT: } do {
// CHECK-NEXT: ^bb0(%arg2: i32, %arg3: f32):
// CHECK-NEXT: %1:2 = "t.step"(%arg3, %arg2) : (f32, i32) -> (i32, f32)
// CHECK-NEXT: scf.yield %1#0, %1#1 : i32, f32
// CHECK-NEXT: }
// CHECK-NEXT: return %0#1, %0#0 : f32, i32
func.func @while_forwards_in_order(%a: i32, %b: f32) -> (f32, i32) {
  %0:2 = scf.while (%x = %a, %y = %b) : (i32, f32) -> (f32, i32) {
    %c = "t.test"() : () -> i1
    scf.condition(%c) %y, %x : f32, i32
  } do {
  ^bb0(%y: f32, %x: i32):
    %n:2 = "t.step"(%y, %x) : (f32, i32) -> (i32, f32)
    scf.yield %n#0, %n#1 : i32, f32
  }
  return %0#0, %0#1 : f32, i32
}

// -----

// CHECK-LABEL: func.func @nested_parallel_loops
// CHECK-NEXT: scf.parallel (%arg2, %arg3) = (%arg0, %arg1) to (%arg1, %arg0) step (%arg0, %arg1) {
// CHECK-NEXT: "t.use"(%arg2, %arg3) : (index, index) -> ()
// CHECK-NEXT: scf.reduce
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @nested_parallel_loops(%n: index, %m: index) {
  scf.parallel (%i) = (%n) to (%m) step (%n) {
    scf.parallel (%j) = (%m) to (%n) step (%m) { "t.use"(%i, %j) : (index, index) -> () }
  }
  return
}

// -----

// CHECK-LABEL: func.func @forall_bounds
// CHECK-NEXT: %c3 = arith.constant 3 : index
// CHECK-NEXT: scf.forall (%arg1, %arg2) = (0, %arg0) to (%arg0, 8) step (2, 1) {
// CHECK-NEXT: "t.use"(%arg1, %c3, %arg2) : (index, index, index) -> ()
// CHECK-NEXT: } {kept}
// CHECK-NEXT: return
func.func @forall_bounds(%n: index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  scf.forall (%i, %j, %k) = (%c0, 3, %n) to (%n, 4, 8) step (%c2, %c2, 1) {
    "t.use"(%i, %j, %k) : (index, index, index) -> ()
  } {kept}
  scf.forall (%i, %j) in (%n, 0) { "t.never"() : () -> () }
  return
}

// -----

// CHECK-LABEL: func.func @forall_that_runs_once
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: "t.use"(%c0) : (index) -> ()
// CHECK-NEXT: %inserted_slice = tensor.insert_slice %arg1 into %arg0[%arg2] [2] [1] : tensor<2xf32> into tensor<8xf32>
// CHECK-NEXT: return %inserted_slice : tensor<8xf32>
func.func @forall_that_runs_once(%t: tensor<8xf32>, %part: tensor<2xf32>, %n: index) -> tensor<8xf32> {
  %0 = scf.forall (%i) in (1) shared_outs(%o = %t) -> tensor<8xf32> {
    "t.use"(%i) : (index) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%n] [2] [1] : tensor<2xf32> into tensor<8xf32>
    }
  }
  return %0 : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @forall_outputs
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %0 = scf.forall (%arg4) in (8) shared_outs(%arg5 = %arg2) -> (tensor<?xf32>) {
// CHECK-NEXT: "t.use"(%arg0, %arg1) : (tensor<?xf32>, tensor<?xf32>) -> ()
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %arg3 into %arg5[%arg4] [1] [1] : tensor<1xf32> into tensor<?xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %dim = tensor.dim %arg2, %c0 : tensor<?xf32>
// CHECK-NEXT: return %arg1, %0, %dim : tensor<?xf32>, tensor<?xf32>, index
func.func @forall_outputs(%t: tensor<?xf32>, %u: tensor<?xf32>, %v: tensor<?xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %0:3 = scf.forall (%i) in (8) shared_outs(%unread = %t, %unwritten = %u, %o = %v) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
    "t.use"(%unread, %unwritten) : (tensor<?xf32>, tensor<?xf32>) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %unread[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
      tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %0#2, %c0 : tensor<?xf32>
  return %0#1, %0#2, %size : tensor<?xf32>, tensor<?xf32>, index
}

// -----

// CHECK-LABEL: func.func @shared_tensor_keeps_its_sizes
// CHECK-NEXT: %0 = scf.forall (%arg2) in (8) shared_outs(%arg3 = %arg0) -> (tensor<8xf32>) {
// CHECK-NEXT: %cast_0 = tensor.cast %arg3 : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: "t.use"(%cast_0) : (tensor<?xf32>) -> ()
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %arg1 into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<8xf32>
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: %cast = tensor.cast %0 : tensor<8xf32> to tensor<?xf32>
// CHECK-NEXT: return %cast : tensor<?xf32>
func.func @shared_tensor_keeps_its_sizes(%t: tensor<8xf32>, %part: tensor<1xf32>) -> tensor<?xf32> {
  %vague = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = scf.forall (%i) in (8) shared_outs(%o = %vague) -> tensor<?xf32> {
    "t.use"(%o) : (tensor<?xf32>) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %o[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @region_that_must_stay
// CHECK-NEXT: %0 = scf.execute_region -> i32 no_inline {
// CHECK-NEXT: %1 = "t.make"() : () -> i32
// CHECK-NEXT: scf.yield %1 : i32
// CHECK-NEXT: }
// CHECK-NEXT: return %arg0, %0 : i32, i32
func.func @region_that_must_stay(%a: i32) -> (i32, i32) {
  %0:3 = scf.execute_region -> (i32, i32, i32) no_inline {
    %x = "t.make"() : () -> i32
    scf.yield %a, %x, %x : i32, i32, i32
  }
  return %0#0, %0#2 : i32, i32
}

// -----

// CHECK-LABEL: func.func @neighbouring_and_nested_ifs
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: "t.first"(%true) : (i1) -> ()
// CHECK-NEXT: } else {
// CHECK-NEXT: "t.second"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: "t.between"() : () -> ()
// CHECK-NEXT: %0 = arith.andi %arg0, %arg1 : i1
// CHECK-NEXT: %1 = arith.select %arg0, %arg2, %arg3 : i32
// CHECK-NEXT: scf.if %0 {
// CHECK-NEXT: "t.both"() : () -> ()
// CHECK-NEXT: }
// CHECK-NEXT: return %1 : i32
func.func @neighbouring_and_nested_ifs(%p: i1, %q: i1, %a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %not = arith.xori %p, %true : i1
  scf.if %p { "t.first"(%p) : (i1) -> () }
  scf.if %not { "t.second"() : () -> () }
  "t.between"() : () -> ()
  %0 = scf.if %p -> i32 {
    scf.if %q { "t.both"() : () -> () }
    scf.yield %a : i32
  } else {
    scf.yield %b : i32
  }
  return %0 : i32
}

// -----

// CHECK-LABEL: func.func @assertions_and_unreachable_blocks
// CHECK-NEXT: cf.assert %arg0, "kept"
// CHECK-NEXT: return
func.func @assertions_and_unreachable_blocks(%p: i1) {
  %true = arith.constant true
  cf.assert %true, "dropped"
  cf.assert %p, "kept"
  cf.cond_br %p, ^trap, ^done
^trap:
  ub.unreachable
^done:
  return
}

// -----

// CHECK-LABEL: func.func @endless_cycle
// CHECK-NEXT: cf.cond_br %arg0 weights([1, 9]), ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb2:
// CHECK-NEXT: return
func.func @endless_cycle(%p: i1) {
  cf.cond_br %p weights([1, 9]), ^a, ^skip
^a:
  cf.br ^b
^b:
  cf.br ^a
^skip:
  cf.br ^done
^done:
  return
}

// -----

// CHECK-LABEL: func.func @constant_callee_and_casts
// CHECK-NEXT: %0 = call @callee(%arg0) : (i32) -> i32
// CHECK-NEXT: return %0 : i32
func.func private @callee(i32) -> i32
func.func @constant_callee_and_casts(%a: i32) -> i32 {
  %f = func.constant @callee : (i32) -> i32
  %there:2 = builtin.unrealized_conversion_cast %a : i32 to i16, i16
  %back = builtin.unrealized_conversion_cast %there#0, %there#1 : i16, i16 to i32
  %0 = func.call_indirect %f(%back) : (i32) -> i32
  return %0 : i32
}
