// Ops that can be split into tiles.

#ifndef BROGUE_TILING_INTERFACE
#define BROGUE_TILING_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def TilingInterface : OpInterface<"TilingInterface">;
  def PartialReductionOpInterface : OpInterface<"PartialReductionOpInterface", [TilingInterface]>;
}

#endif
