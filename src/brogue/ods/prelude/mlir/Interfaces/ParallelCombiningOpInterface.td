// Ops that combine the results of parallel iterations.

#ifndef BROGUE_PARALLEL_COMBINING_OP_INTERFACE
#define BROGUE_PARALLEL_COMBINING_OP_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def InParallelOpInterface : OpInterface<"InParallelOpInterface"> {
    let verify = _checkedByName;
  }
  def ParallelCombiningOpInterface : OpInterface<"ParallelCombiningOpInterface">;
}

#endif
