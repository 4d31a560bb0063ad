// The builtin dialect. brogue implements it; its records are here to be used as constraints.

#ifndef BROGUE_BUILTIN_DIALECT
#define BROGUE_BUILTIN_DIALECT

include "mlir/IR/OpBase.td"

def Builtin_Dialect : Dialect {
  let name = "builtin";
  let cppNamespace = "::mlir";
  let summary = "A dialect containing the builtin Attributes, Operations, and Types";
}

// A mixin for the builtin types and attributes.
class _Holds<string text, dag held = (ins)> {
  string summary = text;
  dag parameters = held;
}
class _Verified { bit genVerifyDecl = true; }

#endif
