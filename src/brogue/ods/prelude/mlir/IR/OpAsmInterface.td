// Names for values and aliases in printed IR.

#ifndef BROGUE_OP_ASM_INTERFACE
#define BROGUE_OP_ASM_INTERFACE

include "mlir/IR/OpBase.td"

let cppNamespace = "::mlir" in {
  def OpAsmOpInterface : OpInterface<"OpAsmOpInterface">;
  def OpAsmTypeInterface : TypeInterface<"OpAsmTypeInterface">;
  def OpAsmAttrInterface : AttrInterface<"OpAsmAttrInterface">;
}

class ResourceHandleParameter<string handleType, string desc = ""> : AttrOrTypeParameter<handleType, desc> {
  let parser = "$_parser.parseResourceHandle<" # handleType # ">()";
  let printer = "$_printer.printResourceHandle($_self)";
}

#endif
