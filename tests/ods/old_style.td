// A dialect as MLIR 12 and 13 spelled it.

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Old_Dialect : Dialect {
  let name = "Old";
  let cppNamespace = "mlir::old";
}

class Old_Op<string mnemonic, list<OpTrait> traits = []> : Op<Old_Dialect, mnemonic, traits>;

def Old_Tensor : TensorOf<[F32, I<1>]>;
def Old_Handle : Type<CPred<"$_self.isa<mlir::old::HandleType>()">, "handle">,
                 BuildableType<"getType<mlir::old::HandleType>()">;
def Old_Flag : Type<CPred<"$_self.isInteger(1)">, "flag">, BuildableType<"getI1Type()">;
def Old_Padding : StrEnumAttr<"Padding", "padding", [StrEnumAttrCase<"SAME">, StrEnumAttrCase<"VALID">]>;
def Old_Window : StructAttr<"Window", Old_Dialect, [StructFieldAttr<"size", I32Attr>,
                                                    StructFieldAttr<"name", OptionalAttr<StrAttr>>]>;

def Old_PoolOp : Old_Op<"pool", [NoSideEffect,
    PredOpTrait<"input and output have one rank",
                CPred<"$x.getType().cast<ShapedType>().getRank() == out().getType().cast<ShapedType>().getRank()">>]> {
  let arguments = (ins Old_Tensor:$x, Old_Padding:$padding,
                       Confined<DefaultValuedAttr<I64ArrayAttr, "{1, 1}">, [ArrayMinCount<2>]>:$strides,
                       DefaultValuedAttr<F32Attr, "1e-5f">:$epsilon, DefaultValuedAttr<StrAttr, "NCHW">:$layout,
                       OptionalAttr<Old_Window>:$window);
  let results = (outs Old_Tensor:$out);
  let builders = [OpBuilder<"Value x">];
  let assemblyFormat = "$x $padding attr-dict `:` functional-type($x, $out)";
}

def Old_AnyOp : Old_Op<"any", [NoSideEffect]> {
  let arguments = (ins VectorOf<[I1]>:$bits);
  let results = (outs Old_Flag);
  let assemblyFormat = "$bits attr-dict `:` type($bits)";
}

def Old_CloseOp : Old_Op<"close"> {
  let arguments = (ins Old_Handle:$handle);
  let parser = [{ return parseClose(parser, result); }];
  let printer = [{ print(p, *this); }];
  let verifier = [{ return ::verify(*this); }];
}

def Old_PairOp : Old_Op<"two words", [SameVariadicOperandSize]> {
  let arguments = (ins Optional<I32>:$first, Optional<F32>:$second);
  let assemblyFormat = "operands attr-dict `:` type(operands)";
}
