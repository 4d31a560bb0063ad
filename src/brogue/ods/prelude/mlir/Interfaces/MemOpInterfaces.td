// Casts between memory spaces, and ops that can absorb them.

#ifndef BROGUE_MEM_OP_INTERFACES
#define BROGUE_MEM_OP_INTERFACES

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def MemorySpaceCastOpInterface : OpInterface<"MemorySpaceCastOpInterface"> {
    let verify = _checkedByName;
  }
  def MemorySpaceCastConsumerOpInterface : OpInterface<"MemorySpaceCastConsumerOpInterface">;
}

#endif
