#ifndef MILL_DIALECT_TD
#define MILL_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"

def Mill_Dialect : Dialect {
  let name = "mill";
  let cppNamespace = "::mill";
  let useDefaultAttributePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type, ::mlir::DialectAsmPrinter &printer) const override;
  }];
}

class Mill_Op<string name, list<Trait> traits = []> : Op<Mill_Dialect, name, traits>;

def Mill_Grade : I32EnumAttr<"Grade", "how finely grain is ground", [
    I32EnumAttrCase<"Coarse", 0, "coarse">, I32EnumAttrCase<"Fine", 1, "fine">]> {
  let cppNamespace = "::mill";
}

def Mill_Weighed : TypeInterface<"Weighed"> {
  let cppNamespace = "::mill";
  let methods = [InterfaceMethod<"Its weight.", "unsigned", "getWeight">];
}

def Mill_Powered : OpInterface<"Powered"> {
  let cppNamespace = "::mill";
  let methods = [
    InterfaceMethod<"The power that it draws.", "int64_t", "getPower">,
    InterfaceMethod<"The most that it may draw.", "int64_t", "getMostPower", (ins), "", "return 100;">
  ];
  let verify = [{ return ::mill::verifyPower($_op); }];
}

def Mill_HasNoTwins : NativeOpTrait<"HasNoTwins"> { let cppNamespace = "::mill"; }

def Mill_SackType : TypeDef<Mill_Dialect, "Sack", [DeclareTypeInterfaceMethods<Mill_Weighed>]> {
  let mnemonic = "sack";
  let parameters = (ins "unsigned":$count, "::mlir::Type":$grain);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Mill_RecipeAttr : AttrDef<Mill_Dialect, "Recipe"> {
  let mnemonic = "recipe";
  let parameters = (ins ArrayRefParameter<"int64_t">:$parts);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

#endif
