// Ops that bound their integer results.

#ifndef BROGUE_INFER_INT_RANGE_INTERFACE
#define BROGUE_INFER_INT_RANGE_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def InferIntRangeInterface : OpInterface<"InferIntRangeInterface">;
}

#endif
