// Ops that write their own properties to bytecode.

#ifndef BROGUE_BYTECODE_OP_INTERFACE
#define BROGUE_BYTECODE_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def BytecodeOpInterface : OpInterface<"BytecodeOpInterface">;
}

#endif
