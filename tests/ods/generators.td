// A dialect with one of each thing that real projects leave to C++, and names that are awkward in Python.
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def G : Dialect {
  let name = "g";
  let cppNamespace = "::g";
  let summary = "<b>bold</b> *stars* and `code<T>`";
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
}
def Bus : TypeDef<G, "Bus"> {
  let mnemonic = "bus";
  let parameters = (ins "uint64_t":$depth);
  let assemblyFormat = "`<` $depth `>`";
}
def Row : TypeDef<G, "Row"> {
  let mnemonic = "row";
  let parameters = (ins "::mlir::Type":$element);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}
def AnyBus : Type<CPred<"::g::looks_like<::g::BusType>($_self)">, "a bus">;

foreach name = ["neg", "abs"] in
def G_#name#Op : Op<G, "math." # name> {
  let arguments = (ins AnyType:$self);
  let results = (outs AnyType:$result);
  let hasCustomAssemblyFormat = 1;
  let extraClassDefinition = [{
    ParseResult $cppClass::parse(OpAsmParser &parser, OperationState &result) { return parseUsual(parser, result, 1); }
  }];
}
def G_ReadOp : Op<G, "read", [TypesMatchWith<"the address fits", "bus", "address",
    "IntegerType::get($_ctxt, llvm::Log2_64_Ceil(cast<BusType>($_self).getDepth()))">]> {
  let arguments = (ins Bus:$bus, AnyInteger:$address);
  let assemblyFormat = "$bus `[` $address `]` attr-dict `:` type($bus)";
}
def G_OddOp : Op<G, "odd name", [NativeOpTrait<"Private">, DeclareOpInterfaceMethods<InferTypeOpInterface>,
                                 DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = [{Says """hi""" \ and "bye"}];
  let description = [{
    # Heading <script>
    ```mlir
    tensor<2xf32>
  }];
  let arguments = (ins OptionalAttr<StrAttr>:$str, I32Attr:$int, AnyBus:$from, Variadic<AnyType>:$tuple);
  let results = (outs AnyType:$out);
  let hasVerifier = 1;
  let hasFolder = 1;
}
def G_TagOp : Op<G, "tag"> {
  let arguments = (ins StrAttr:$label);
  let assemblyFormat = "custom<Label>($label) attr-dict";
}
