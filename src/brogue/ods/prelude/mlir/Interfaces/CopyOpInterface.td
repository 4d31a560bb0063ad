// Ops that copy one buffer to another. MLIR 22 no longer has this file.

#ifndef BROGUE_COPY_OP_INTERFACE
#define BROGUE_COPY_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def CopyOpInterface : OpInterface<"CopyOpInterface">;
}

#endif
