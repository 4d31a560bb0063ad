// Ops that can emit checks for run time.

#ifndef BROGUE_RUNTIME_VERIFIABLE_OP_INTERFACE
#define BROGUE_RUNTIME_VERIFIABLE_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def RuntimeVerifiableOpInterface : OpInterface<"RuntimeVerifiableOpInterface">;
}

#endif
