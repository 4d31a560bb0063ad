include "mill/MillDialect.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Mill_FloorOp : Mill_Op<"floor", [
    Symbol, SymbolTable, NoTerminator,
    DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let arguments = (ins SymbolNameAttr:$sym_name);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    static ::llvm::StringRef getDefaultDialect() { return "mill"; }
  }];
}

def Mill_VisitOp : Mill_Op<"visit", [DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$floor);
  let assemblyFormat = "$floor attr-dict";
}

def Mill_GrindOp : Mill_Op<"grind", [Pure, DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  let arguments = (ins Mill_SackType:$input, Mill_Grade:$grade);
  let results = (outs Mill_SackType:$result);
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

def Mill_PourOp : Mill_Op<"pour", [Pure, Mill_HasNoTwins, DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let arguments = (ins Variadic<Mill_SackType>:$inputs);
  let results = (outs Mill_SackType:$result);
  let assemblyFormat = "$inputs attr-dict `:` type($inputs)";
}

def Mill_SpinOp : Mill_Op<"spin", [
    DeclareOpInterfaceMethods<Mill_Powered>, DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins I64Attr:$turns);
  let assemblyFormat = "custom<Turns>($turns) attr-dict";
}

def Mill_WeighOp : Mill_Op<"weigh"> {
  let arguments = (ins AnyType:$input);
  let assemblyFormat = "$input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

// Their C++ needs names that nothing defines.
def Mill_SecretOp : Mill_Op<"secret"> {
  let hasCustomAssemblyFormat = 1;
}
def Mill_ShyOp : Mill_Op<"shy"> {
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}
def Mill_DoubtOp : Mill_Op<"doubt"> {
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}

// See lib/Traps.cpp.
def Mill_TrapOp : Mill_Op<"trap"> {
  let arguments = (ins StrAttr:$which, OptionalAttr<TypeAttr>:$subject,
                       DefaultValuedOptionalAttr<I64Attr, "7">:$size);
  let hasVerifier = 1;
}
def Mill_BundleOp : Mill_Op<"bundle"> {
  let arguments = (ins AnyType:$input);
  let results = (outs Variadic<AnyType>:$outputs);
  let hasCustomAssemblyFormat = 1;
}

// The tests of the language give it a verifier.
def Mill_ProbeOp : Mill_Op<"probe"> {
  let assemblyFormat = "attr-dict";
  let hasVerifier = 1;
}
