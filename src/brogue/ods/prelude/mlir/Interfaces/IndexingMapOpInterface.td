// Ops that index their operands through affine maps.

#ifndef BROGUE_INDEXING_MAP_OP_INTERFACE
#define BROGUE_INDEXING_MAP_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def IndexingMapOpInterface : OpInterface<"IndexingMapOpInterface">;
}

#endif
