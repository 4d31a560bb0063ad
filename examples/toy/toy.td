// Toy: a small tensor language. Everything here is declarative, so brogue checks all of it.
//
//     brogue opt --load examples/toy/toy.td examples/toy/program.mlir

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Toy_Dialect : Dialect {
  let name = "toy";
  let summary = "A small tensor language";
  let cppNamespace = "::toy";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

// Types and attributes

def Toy_Tensor : RankedTensorOf<[F64]>;
def Toy_Matrix : TensorRankOf<[F64], [2]>;

def Toy_StreamType : TypeDef<Toy_Dialect, "Stream"> {
  let mnemonic = "stream";
  let summary = "stream";
  let description = "Where numbers are printed, and with how many digits.";
  let parameters = (ins StringRefParameter<"name">:$name, DefaultValuedParameter<"unsigned", "6">:$digits);
  let assemblyFormat = "`<` $name (`,` `digits` `=` $digits^)? `>`";
}

def Toy_Reduction : I32EnumAttr<"Reduction", "way to combine numbers", [
    I32EnumAttrCase<"Sum", 0, "sum">,
    I32EnumAttrCase<"Min", 1, "min">,
    I32EnumAttrCase<"Max", 2, "max">]> {
  let cppNamespace = "::toy";
  let genSpecializedAttr = 0;
}
def Toy_ReductionAttr : EnumAttr<Toy_Dialect, Toy_Reduction, "reduction">;

// Ops

class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits>;

def Toy_ConstantOp : Toy_Op<"constant", [ConstantLike, Pure, AllTypesMatch<["value", "result"]>]> {
  let summary = "A tensor of known numbers";
  let arguments = (ins F64ElementsAttr:$value);
  let results = (outs Toy_Tensor:$result);
  let assemblyFormat = "attr-dict $value";
}

class Toy_BinaryOp<string mnemonic> : Toy_Op<mnemonic, [Commutative, Pure, AllTypesMatch<["lhs", "rhs", "result"]>]> {
  let arguments = (ins Toy_Tensor:$lhs, Toy_Tensor:$rhs);
  let results = (outs Toy_Tensor:$result);
  let assemblyFormat = "$lhs `,` $rhs attr-dict `:` type($result)";
}
def Toy_AddOp : Toy_BinaryOp<"add"> { let summary = "Adds element by element"; }
def Toy_MulOp : Toy_BinaryOp<"mul"> { let summary = "Multiplies element by element"; }

def Toy_TransposeOp : Toy_Op<"transpose", [Involution, Pure,
    TypesMatchWith<"the result has the input's sizes, swapped", "input", "result",
                   "RankedTensorType::get(llvm::reverse(cast<ShapedType>($_self).getShape()), getElementTypeOrSelf($_self))">]> {
  let summary = "Swaps a matrix's rows and columns";
  let arguments = (ins Toy_Matrix:$input);
  let results = (outs Toy_Matrix:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Toy_ReduceOp : Toy_Op<"reduce", [Pure]> {
  let summary = "Combines all of a tensor's numbers into one";
  let arguments = (ins Toy_ReductionAttr:$kind, Toy_Tensor:$input);
  let results = (outs F64:$result);
  let assemblyFormat = "`` $kind $input attr-dict `:` type($input)";
}

def Toy_MapOp : Toy_Op<"map", [RecursiveMemoryEffects, AllTypesMatch<["input", "result"]>,
    SingleBlockImplicitTerminator<"YieldOp">,
    PredOpTrait<"the body takes one f64", CPred<"$body.getNumArguments() == 1 && $body.getArgument(0).getType().isF64()">>]> {
  let summary = "Runs its body on each number of a tensor";
  let arguments = (ins Toy_Tensor:$input);
  let results = (outs Toy_Tensor:$result);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$input `:` type($input) attr-dict-with-keyword $body";
}

def Toy_YieldOp : Toy_Op<"yield", [HasParent<"MapOp">, Pure, ReturnLike, Terminator]> {
  let summary = "Gives the number that takes the place of the body's argument";
  let arguments = (ins F64:$value);
  let assemblyFormat = "$value attr-dict";
}

def Toy_OpenOp : Toy_Op<"open"> {
  let summary = "Opens a stream";
  let results = (outs Res<Toy_StreamType, "the stream", [MemAlloc]>:$stream);
  let assemblyFormat = "attr-dict qualified(type($stream))";
}

def Toy_PrintOp : Toy_Op<"print"> {
  let summary = "Prints a tensor or a number";
  let arguments = (ins AnyTypeOf<[Toy_Tensor, F64]>:$input, Arg<Toy_StreamType, "where to print", [MemWrite]>:$stream);
  let assemblyFormat = "$input `to` $stream attr-dict `:` type($input) `,` qualified(type($stream))";
}

def Toy_FuncOp : Toy_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let summary = "A function";
  let arguments = (ins SymbolNameAttr:$sym_name, TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<StrAttr>:$sym_visibility);
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$sym_name `:` $function_type attr-dict-with-keyword $body";
}

def Toy_ReturnOp : Toy_Op<"return", [HasParent<"FuncOp">, Pure, ReturnLike, Terminator,
    PredOpTrait<"it gives the function's result types",
                CPred<"cast<FuncOp>($_op.getParentOp()).getFunctionType().getResults() == $values.getTypes()">>]> {
  let summary = "Leaves a function with its results";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

defvar callee = "SymbolTable::lookupNearestSymbolFrom<FuncOp>($_op, getCalleeAttr())";

def Toy_CallOp : Toy_Op<"call", [CallOpInterface,
    PredOpTrait<"the callee is a 'toy.func'", CPred<callee>>,
    PredOpTrait<"it has the callee's type",
                CPred<callee # ".getFunctionType() == FunctionType::get(getContext(), $inputs.getTypes(), $outputs.getTypes())">>]> {
  let summary = "Calls a function by its name";
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$inputs);
  let results = (outs Variadic<AnyType>:$outputs);
  let assemblyFormat = "$callee `(` $inputs `)` attr-dict `:` functional-type($inputs, $outputs)";
}
