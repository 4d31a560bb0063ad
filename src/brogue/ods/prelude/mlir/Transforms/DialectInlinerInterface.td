// Dialects whose ops can be inlined.

#ifndef BROGUE_DIALECT_INLINER_INTERFACE
#define BROGUE_DIALECT_INLINER_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def DialectInlinerInterface : DialectInterface<"DialectInlinerInterface">;
}

#endif
