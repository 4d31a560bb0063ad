// RUN: brogue run %s --split-input-file --verify-diagnostics

// expected-error @+1 {{undefined symbol 'nowhere'}}
func.func private @nowhere()
func.func @main() {
  call @nowhere() : () -> ()
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{'ub.poison' op cannot be lowered to the llvm dialect: LLVM has no type for 'tuple<f32>'}}
  %0 = ub.poison : tuple<f32>
  return
}

// -----

func.func @main() {
  %0 = arith.constant 1.0 : f8E5M2
  // expected-error @+1 {{LLVM has no arithmetic on 'f8E5M2'}}
  %1 = arith.addf %0, %0 : f8E5M2
  return
}

// -----

func.func @main() {
  %c0 = arith.constant 0 : index
  %tag = memref.alloca() : memref<1xi32>
  // expected-error @+1 {{'memref.dma_wait' op cannot be lowered to the llvm dialect: there is no lowering for it}}
  memref.dma_wait %tag[%c0], %c0 : memref<1xi32>
  return
}

// -----

// expected-error @+1 {{cannot be an entry point: it takes arguments}}
func.func @main(%x: i32) {
  return
}
