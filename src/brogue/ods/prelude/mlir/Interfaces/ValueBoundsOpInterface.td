// Ops that bound their index results and dimensions.

#ifndef BROGUE_VALUE_BOUNDS_OP_INTERFACE
#define BROGUE_VALUE_BOUNDS_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def ValueBoundsOpInterface : OpInterface<"ValueBoundsOpInterface">;
}

#endif
