// RUN: brogue opt %s --split-input-file --one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map' | filecheck %s

// CHECK-LABEL: func @chain
// CHECK-NOT: memref.alloc
// CHECK: return %arg0
func.func @chain(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %part = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %filled = linalg.fill ins(%x : f32) outs(%part : tensor<2xf32>) -> tensor<2xf32>
  %whole = tensor.insert_slice %filled into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %doubled = linalg.add ins(%whole, %whole : tensor<8xf32>, tensor<8xf32>) outs(%whole : tensor<8xf32>) -> tensor<8xf32>
  return %doubled : tensor<8xf32>
}

// -----

// CHECK-LABEL: func @loop_yields_a_constant
// CHECK: scf.for
// CHECK: %[[CONSTANT:.*]] = memref.get_global
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.copy %[[CONSTANT]], %[[COPY]]
// CHECK: scf.yield %[[COPY]]
func.func @loop_yields_a_constant(%t: tensor<2xf32>, %x: f32, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<2xf32> {
    %b = tensor.insert %x into %a[%i] : tensor<2xf32>
    %ones = arith.constant dense<1.0> : tensor<2xf32>
    scf.yield %ones : tensor<2xf32>
  }
  return
}

// -----

func.func private @ones() -> tensor<2xf32> {
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  return %ones : tensor<2xf32>
}

// CHECK-LABEL: func @callee_returns_a_constant
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg0, %[[COPY]]
func.func @callee_returns_a_constant(%x: f32, %i: index) -> tensor<2xf32> {
  %a = call @ones() : () -> tensor<2xf32>
  %b = tensor.insert %x into %a[%i] : tensor<2xf32>
  return %b : tensor<2xf32>
}

// -----

func.func private @twice(%x: f32) -> (tensor<2xf32>, tensor<2xf32>) {
  %t = tensor.splat %x : tensor<2xf32>
  return %t, %t : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: func @callee_returns_one_buffer_twice
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg1, %[[COPY]]
func.func @callee_returns_one_buffer_twice(%x: f32, %y: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  %a, %b = call @twice(%x) : (f32) -> (tensor<2xf32>, tensor<2xf32>)
  %c = tensor.insert %y into %a[%i] : tensor<2xf32>
  return %c, %b : tensor<2xf32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: func @write_in_a_later_block
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg1, %[[COPY]]
func.func @write_in_a_later_block(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  cf.br ^next
^next:
  %a = tensor.insert %x into %t[%i] : tensor<2xf32>
  return %a, %t : tensor<2xf32>, tensor<2xf32>
}

// -----

// CHECK-LABEL: func @write_in_a_loop_that_is_not_bufferized
// CHECK: affine.for
// CHECK-NEXT: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg1, %[[COPY]]
func.func @write_in_a_loop_that_is_not_bufferized(%t: tensor<2xf32>, %x: f32, %j: index) {
  affine.for %i = 0 to 2 {
    %a = tensor.insert %x into %t[%i] : tensor<2xf32>
    %y = tensor.extract %a[%j] : tensor<2xf32>
    vector.print %y : f32
  }
  return
}

// -----

// CHECK-LABEL: func @diagonal_keeps_the_other_elements
// CHECK: memref.copy
// CHECK: linalg.generic
func.func @diagonal_keeps_the_other_elements(%v: tensor<2xf32>) -> tensor<2x2xf32> {
  %zeros = arith.constant dense<0.0> : tensor<2x2xf32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      ins(%v : tensor<2xf32>) outs(%zeros : tensor<2x2xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: func @vector_covers_one_row
// CHECK: memref.copy
// CHECK: vector.transfer_write
// CHECK: memref.copy
// CHECK: vector.mask %arg1 { vector.transfer_write
func.func @vector_covers_one_row(%v: vector<2xf32>, %m: vector<2xi1>) -> (tensor<2x2xf32>, tensor<2xf32>) {
  %c0 = arith.constant 0 : index
  %square = arith.constant dense<0.0> : tensor<2x2xf32>
  %a = vector.transfer_write %v, %square[%c0, %c0] : vector<2xf32>, tensor<2x2xf32>
  %row = arith.constant dense<0.0> : tensor<2xf32>
  %b = vector.mask %m { vector.transfer_write %v, %row[%c0] : vector<2xf32>, tensor<2xf32> } : vector<2xi1> -> tensor<2xf32>
  return %a, %b : tensor<2x2xf32>, tensor<2xf32>
}

// -----

memref.global "private" @counter : memref<2xf32> = dense<1.0> {alignment = 64}

// CHECK-LABEL: func @constant_is_not_a_variable
// CHECK: memref.get_global @__constant_2xf32
func.func @constant_is_not_a_variable() -> tensor<2xf32> {
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  return %ones : tensor<2xf32>
}

// -----

// CHECK-LABEL: func @buffer_outlives_a_write
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg1, %arg0
// CHECK: memref.load %[[COPY]]
func.func @buffer_outlives_a_write(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, f32) {
  %m = bufferization.to_buffer %t read_only : tensor<2xf32> to memref<2xf32>
  %a = tensor.insert %x into %t[%i] : tensor<2xf32>
  %y = memref.load %m[%i] : memref<2xf32>
  return %a, %y : tensor<2xf32>, f32
}

// CHECK-LABEL: func @buffer_ends_before_a_write
// CHECK-NOT: memref.alloc
// CHECK: return
func.func @buffer_ends_before_a_write(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, f32) {
  %m = bufferization.to_buffer %t read_only : tensor<2xf32> to memref<2xf32>
  %y = memref.load %m[%i] : memref<2xf32>
  %a = tensor.insert %x into %t[%i] : tensor<2xf32>
  return %a, %y : tensor<2xf32>, f32
}

// -----

// CHECK-LABEL: func @next_trip_needs_the_slice
// CHECK: %[[COPY:.*]] = memref.alloc() {{.*}} memref<1xf32>
// CHECK: linalg.fill {{.*}} outs(%[[COPY]]
func.func @next_trip_needs_the_slice(%t: tensor<2xf32>, %x: f32, %n: index) {
  scf.for %i = %n to %n step %n {
    %part = tensor.extract_slice %t[%i] [1] [1] : tensor<2xf32> to tensor<1xf32>
    %filled = linalg.fill ins(%x : f32) outs(%part : tensor<1xf32>) -> tensor<1xf32>
    %whole = tensor.insert_slice %filled into %t[%i] [1] [1] : tensor<1xf32> into tensor<2xf32>
    %y = tensor.extract %whole[%n] : tensor<2xf32>
    vector.print %y : f32
  }
  return
}

// -----

// CHECK-LABEL: func @slice_goes_elsewhere
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: linalg.fill {{.*}} outs(%[[COPY]]
func.func @slice_goes_elsewhere(%t: tensor<2x2xf32>, %x: f32) -> tensor<2x2xf32> {
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2x2xf32> {
    %part = tensor.extract_slice %o[%i, 0] [1, 1] [1, 1] : tensor<2x2xf32> to tensor<1xf32>
    %filled = linalg.fill ins(%x : f32) outs(%part : tensor<1xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %filled into %o[%i, 1] [1, 1] [1, 1] : tensor<1xf32> into tensor<2x2xf32>
    }
  }
  return %r : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: func @through_a_switch
// CHECK: %[[COPY:.*]] = memref.alloc
// CHECK: memref.store %arg1, %[[COPY]]
func.func @through_a_switch(%t: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>) {
  %same = scf.index_switch %i -> tensor<2xf32>
  default {
    scf.yield %t : tensor<2xf32>
  }
  %a = tensor.insert %x into %same[%i] : tensor<2xf32>
  return %a, %t : tensor<2xf32>, tensor<2xf32>
}

// -----

func.func private @scratch(%a: tensor<2xf32>, %b: tensor<2xf32>, %x: f32, %y: f32, %i: index) -> f32 {
  %xs = linalg.fill ins(%x : f32) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %ys = linalg.fill ins(%y : f32) outs(%b : tensor<2xf32>) -> tensor<2xf32>
  %r = tensor.extract %xs[%i] : tensor<2xf32>
  return %r : f32
}

// CHECK-LABEL: func @one_tensor_for_two_arguments
// CHECK: call @scratch(%arg0, %alloc,
func.func @one_tensor_for_two_arguments(%t: tensor<2xf32>, %x: f32, %y: f32, %i: index) -> f32 {
  %r = call @scratch(%t, %t, %x, %y, %i) : (tensor<2xf32>, tensor<2xf32>, f32, f32, index) -> f32
  return %r : f32
}

// -----

// CHECK-LABEL: func @while_yields_an_outer_tensor
// CHECK: } do {
// CHECK: memref.copy %arg1, %[[COPY:.*]] :
// CHECK: scf.yield %[[COPY]]
func.func @while_yields_an_outer_tensor(%t: tensor<2xf32>, %u: tensor<2xf32>, %x: f32, %i: index, %c: i1) -> tensor<2xf32> {
  scf.while (%a = %t) : (tensor<2xf32>) -> () {
    %b = tensor.insert %x into %a[%i] : tensor<2xf32>
    scf.condition(%c)
  } do {
    scf.yield %u : tensor<2xf32>
  }
  return %u : tensor<2xf32>
}
