// Ops that unroll or transfer vectors.

#ifndef BROGUE_VECTOR_INTERFACES
#define BROGUE_VECTOR_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def VectorUnrollOpInterface : OpInterface<"VectorUnrollOpInterface">;
  def VectorTransferOpInterface : OpInterface<"VectorTransferOpInterface">;
}

#endif
