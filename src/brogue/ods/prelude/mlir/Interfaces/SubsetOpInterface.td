// Ops on a part of a tensor.

#ifndef BROGUE_SUBSET_OP_INTERFACE
#define BROGUE_SUBSET_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def SubsetOpInterface : OpInterface<"SubsetOpInterface"> {
    let verify = _checkedByName;
  }
  def SubsetExtractionOpInterface : OpInterface<"SubsetExtractionOpInterface", [SubsetOpInterface]> {
    let verify = _checkedByName;
  }
  def SubsetInsertionOpInterface : OpInterface<"SubsetInsertionOpInterface", [SubsetOpInterface]>;
}

#endif
