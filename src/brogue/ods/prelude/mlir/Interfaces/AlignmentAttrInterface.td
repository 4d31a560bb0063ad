// Ops with an alignment.

#ifndef BROGUE_ALIGNMENT_ATTR_INTERFACE
#define BROGUE_ALIGNMENT_ATTR_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def AlignmentAttrOpInterface : OpInterface<"AlignmentAttrOpInterface">;
}

#endif
