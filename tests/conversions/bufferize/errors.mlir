// RUN: brogue opt %s --split-input-file --verify-diagnostics --one-shot-bufferize=bufferize-function-boundaries

func.func @no_form_on_buffers(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{op was not bufferized}}
  %a = arith.negf %t : tensor<4xf32>
  return %a : tensor<4xf32>
}

// -----

func.func @loop_changes_buffer(%t: tensor<4xf32>, %n: index) {
  %r = scf.for %i = %n to %n step %n iter_args(%a = %t) -> tensor<4xf32> {
    %new = tensor.empty() : tensor<4xf32>
    // expected-error @below {{Yield operand #0 is not equivalent to the corresponding iter bbArg}}
    scf.yield %new : tensor<4xf32>
  }
  return
}

// -----

func.func @not_restrict(%m: memref<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{to_tensor ops without `restrict` are not supported}}
  %t = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  return %t : tensor<4xf32>
}

// -----

func.func @destination_is_still_needed(%s: tensor<4xf32>, %d: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{cannot avoid RaW conflict}}
  %r = bufferization.materialize_in_destination %s in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return %d : tensor<4xf32>
}

// -----

func.func @destination_is_constant(%s: tensor<4xf32>) {
  %d = arith.constant dense<0.0> : tensor<4xf32>
  // expected-error @below {{would write to read-only buffer}}
  %r = bufferization.materialize_in_destination %s in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @two_memory_spaces(%c: i1) -> tensor<4xf32> {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  %b = bufferization.alloc_tensor() : tensor<4xf32>
  // expected-error @below {{inconsistent memory space}}
  %r = arith.select %c, %a, %b : tensor<4xf32>
  return %r : tensor<4xf32>
}

// -----

func.func @no_buffer_holds_it(%p: !llvm.ptr) -> !llvm.ptr {
  // expected-error @below {{element type '!llvm.ptr' is not a valid memref element type}}
  %t = tensor.from_elements %p : tensor<!llvm.ptr>
  %q = tensor.extract %t[] : tensor<!llvm.ptr>
  return %q : !llvm.ptr
}
