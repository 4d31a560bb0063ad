// The ops of Paddle's inference models. Their shapes are inferred and checked by the hooks in hooks/.

#ifndef BROGUE_PD_TD
#define BROGUE_PD_TD

include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def PD_Dialect : Dialect {
  let name = "pd";
  let cppNamespace = "::pd";
  let summary = "Paddle's inference models";
  let description = [{
    A model is a function `@main` on ranked tensors. Images are NCHW, and volumes NCDHW. A negative axis counts from
    the last one. A list of sizes, bounds or counts that is an operand may depend on the shapes of the model's inputs,
    but not on their elements.
  }];
}

//===-- Types and attributes --===//

def PD_Bool : AnyTypeOf<[I1], "bool">;
def PD_SInt : AnyTypeOf<[I8, I16, I32, I64], "signed integer">;
def PD_UInt : AnyTypeOf<[UI8, UI16, UI32, UI64], "unsigned integer">;
def PD_Int : AnyTypeOf<[PD_SInt, PD_UInt], "integer">;
def PD_Float : AnyTypeOf<[F16, F32, F64], "floating-point">;
def PD_ElementType : AnyTypeOf<[PD_Float, PD_Bool, PD_Int], "pd.dtype">;

def PD_Tensor : RankedTensorOf<[PD_ElementType]>;
def PD_NumberTensor : RankedTensorOf<[PD_Float, PD_Int]>;
def PD_FloatTensor : RankedTensorOf<[PD_Float]>;
def PD_IndexTensor : RankedTensorOf<[I32, I64]>;
def PD_IndexList : TensorRankOf<[I64], [1]>;
def PD_Vector : TensorRankOf<[PD_Float], [1]>;
def PD_Matrix : TensorRankOf<[PD_Float], [2]>;
def PD_BitsTensor : RankedTensorOf<[PD_Bool, PD_Int]>;
def PD_Scalar : TensorRankOf<[PD_Float, PD_SInt], [0]>;

class PD_OneOf<list<string> words> : StringBasedAttr<
    Or<!foreach(word, words, CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"" # word # "\"">)>,
    "one of '" # !interleave(words, "', '") # "'">;

class PD_Sizes<int count> : ConfinedAttr<DenseI64ArrayAttr,
    [DenseArrayCount<count>, DenseArrayStrictlyPositive<DenseI64ArrayAttr>]>;
defvar PD_PaddingAlgorithm = DefaultValuedOptionalAttr<PD_OneOf<["EXPLICIT", "SAME"]>, "\"EXPLICIT\"">;
defvar PD_Flag = DefaultValuedOptionalAttr<BoolAttr, "false">;
defvar PD_LastAxis = DefaultValuedOptionalAttr<I64Attr, "-1">;

defvar PD_FusedActivation = (ins
    OptionalAttr<PD_OneOf<["relu", "relu6", "sigmoid", "tanh", "swish", "hard_swish", "hard_sigmoid", "leaky_relu",
                           "gelu", "gelu_tanh"]>>:$activation,
    DefaultValuedOptionalAttr<DenseF32ArrayAttr, "{}">:$activation_parameters);

//===-- Families --===//

class PD_Op<string mnemonic, list<Trait> traits = []> : Op<PD_Dialect, mnemonic, traits>;

// Its hooks work out the result's type. The written one may know more or fewer of the sizes.
class PD_ShapedOp<string mnemonic, string what, dag inputs, Type output = PD_Tensor>
    : PD_Op<mnemonic, [Pure, DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let summary = what;
  let arguments = inputs;
  let results = (outs output:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
}

class PD_UnaryOp<string mnemonic, string what, dag attributes = (ins), Type type = PD_FloatTensor>
    : PD_Op<mnemonic, [Pure, AllTypesMatch<["x", "result"]>]> {
  let summary = what;
  let arguments = !con((ins type:$x), attributes);
  let results = (outs type:$result);
  let assemblyFormat = "$x attr-dict `:` type($x)";
}

class PD_BinaryOp<string mnemonic, string what, Type type = PD_NumberTensor>
    : PD_ShapedOp<mnemonic, what, (ins type:$x, type:$y, PD_LastAxis:$axis)> {
  let description = [{
    Sizes of 1 broadcast. The operand of lower rank lines up with the other from dimension `axis` on; by default
    their last dimensions line up.
  }];
}

class PD_ReduceOp<string mnemonic, string what>
    : PD_ShapedOp<mnemonic, what, (ins PD_NumberTensor:$x, DenseI64ArrayAttr:$dim, PD_Flag:$keep_dim)> {
  let description = "The dimensions listed in `dim` are dropped, or with `keep_dim` get size 1.";
}

// It is not pure, so that an unused input keeps its name.
class PD_PortOp<string mnemonic, string what> : PD_Op<mnemonic, [AllTypesMatch<["x", "result"]>]> {
  let summary = what;
  let arguments = (ins PD_Tensor:$x, StrAttr:$name);
  let results = (outs PD_Tensor:$result);
  let assemblyFormat = "$name $x attr-dict `:` type($x)";
}

//===-- Inputs, outputs and weights --===//

def PD_Feed : PD_PortOp<"feed", "Names an input of the model, and gives it unchanged">;
def PD_Fetch : PD_PortOp<"fetch", "Names an output of the model, and gives it unchanged">;

def PD_Constant : PD_Op<"constant", [Pure, ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let summary = "A weight in a resource, or dense elements";
  let arguments = (ins ElementsAttr:$value);
  let results = (outs PD_Tensor:$result);
  let assemblyFormat = "attr-dict $value";
}

//===-- Element by element --===//

def PD_Relu : PD_UnaryOp<"relu", "`max(x, 0)`">;
def PD_Relu6 : PD_UnaryOp<"relu6", "`min(max(x, 0), 6)`">;
def PD_Sigmoid : PD_UnaryOp<"sigmoid", "`1 / (1 + exp(-x))`">;
def PD_Tanh : PD_UnaryOp<"tanh", "The hyperbolic tangent">;
def PD_Swish : PD_UnaryOp<"swish", "`x * sigmoid(x)`, also called SiLU">;
def PD_HardSwish : PD_UnaryOp<"hard_swish", "`x * min(max(x + 3, 0), 6) / 6`">;
def PD_HardSigmoid : PD_UnaryOp<"hard_sigmoid", "`min(max(slope * x + offset, 0), 1)`",
    (ins F32Attr:$slope, F32Attr:$offset)>;
def PD_LeakyRelu : PD_UnaryOp<"leaky_relu", "`x` where it is positive, else `alpha * x`", (ins F32Attr:$alpha)>;
def PD_Gelu : PD_UnaryOp<"gelu", "`x / 2 * (1 + erf(x / sqrt(2)))`", (ins PD_Flag:$approximate)> {
  let description = "With `approximate`, it is `x / 2 * (1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x * x * x)))`.";
}
def PD_Exp : PD_UnaryOp<"exp", "The exponential">;
def PD_Log : PD_UnaryOp<"log", "The natural logarithm">;
def PD_Sqrt : PD_UnaryOp<"sqrt", "The square root">;
def PD_Abs : PD_UnaryOp<"abs", "The magnitude", (ins), PD_NumberTensor>;
def PD_Expm1 : PD_UnaryOp<"expm1", "`exp(x) - 1`">;
def PD_Log1p : PD_UnaryOp<"log1p", "`log(1 + x)`">;
def PD_Log2 : PD_UnaryOp<"log2", "The logarithm to base 2">;
def PD_Log10 : PD_UnaryOp<"log10", "The logarithm to base 10">;
def PD_Sin : PD_UnaryOp<"sin", "The sine">;
def PD_Cos : PD_UnaryOp<"cos", "The cosine">;
def PD_Tan : PD_UnaryOp<"tan", "The tangent">;
def PD_Asin : PD_UnaryOp<"asin", "The inverse sine">;
def PD_Acos : PD_UnaryOp<"acos", "The inverse cosine">;
def PD_Atan : PD_UnaryOp<"atan", "The inverse tangent">;
def PD_Sinh : PD_UnaryOp<"sinh", "The hyperbolic sine">;
def PD_Cosh : PD_UnaryOp<"cosh", "The hyperbolic cosine">;
def PD_Asinh : PD_UnaryOp<"asinh", "The inverse hyperbolic sine">;
def PD_Acosh : PD_UnaryOp<"acosh", "The inverse hyperbolic cosine">;
def PD_Atanh : PD_UnaryOp<"atanh", "The inverse hyperbolic tangent">;
def PD_Erf : PD_UnaryOp<"erf", "The error function">;
def PD_Erfinv : PD_UnaryOp<"erfinv", "The inverse of the error function">;
def PD_Lgamma : PD_UnaryOp<"lgamma", "The logarithm of the gamma function's magnitude">;
def PD_Digamma : PD_UnaryOp<"digamma", "The derivative of `pd.lgamma`">;
def PD_Floor : PD_UnaryOp<"floor", "Rounds down">;
def PD_Ceil : PD_UnaryOp<"ceil", "Rounds up">;
def PD_Trunc : PD_UnaryOp<"trunc", "Rounds toward zero">;
def PD_Round : PD_UnaryOp<"round", "Rounds to the nearest whole number, and a half to the even one">;

def PD_Scale : PD_UnaryOp<"scale", "`scale * x + bias`",
    (ins F32Attr:$scale, DefaultValuedOptionalAttr<F32Attr, "0.0">:$bias), PD_NumberTensor> {
  let description = "For integers, `scale` and `bias` are whole numbers.";
}

def PD_Dropout : PD_UnaryOp<"dropout", "Dropout, as it acts in inference",
    (ins F32Attr:$dropout_prob, PD_OneOf<["upscale_in_train", "downgrade_in_infer"]>:$dropout_implementation)> {
  let description = "It gives `x` for `upscale_in_train`, and `x * (1 - dropout_prob)` for `downgrade_in_infer`.";
}

def PD_Cast : PD_Op<"cast", [Pure]> {
  let summary = "Converts to the result's element type";
  let description = "Floats are rounded toward zero to give integers. Whatever is not zero is true, and true is 1.";
  let arguments = (ins PD_Tensor:$x);
  let results = (outs PD_Tensor:$result);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
  let hasVerifier = 1;
}

def PD_ElementwiseAdd : PD_BinaryOp<"elementwise_add", "`x + y`">;
def PD_ElementwiseSub : PD_BinaryOp<"elementwise_sub", "`x - y`">;
def PD_ElementwiseMul : PD_BinaryOp<"elementwise_mul", "`x * y`">;
def PD_ElementwiseDiv : PD_BinaryOp<"elementwise_div", "`x / y`", PD_FloatTensor>;
def PD_ElementwiseFloordiv : PD_BinaryOp<"elementwise_floordiv", "`x / y`, rounded down">;
def PD_ElementwiseMod : PD_BinaryOp<"elementwise_mod", "The remainder of `x / y`, with the sign of `y`">;
def PD_ElementwisePow : PD_BinaryOp<"elementwise_pow", "`x` to the power `y`", RankedTensorOf<[PD_Float, PD_SInt]>>;
def PD_ElementwiseMax : PD_BinaryOp<"elementwise_max", "The greater of `x` and `y`">;
def PD_ElementwiseMin : PD_BinaryOp<"elementwise_min", "The lesser of `x` and `y`">;
def PD_Equal : PD_BinaryOp<"equal", "`x == y`, as `i1`", PD_Tensor>;
def PD_NotEqual : PD_BinaryOp<"not_equal", "`x != y`, as `i1`", PD_Tensor>;
def PD_LessThan : PD_BinaryOp<"less_than", "`x < y`, as `i1`", PD_Tensor>;
def PD_LessEqual : PD_BinaryOp<"less_equal", "`x <= y`, as `i1`", PD_Tensor>;
def PD_GreaterThan : PD_BinaryOp<"greater_than", "`x > y`, as `i1`", PD_Tensor>;
def PD_GreaterEqual : PD_BinaryOp<"greater_equal", "`x >= y`, as `i1`", PD_Tensor>;
def PD_BitwiseAnd : PD_BinaryOp<"bitwise_and", "`x & y`", PD_BitsTensor>;
def PD_BitwiseOr : PD_BinaryOp<"bitwise_or", "`x | y`", PD_BitsTensor>;
def PD_BitwiseXor : PD_BinaryOp<"bitwise_xor", "`x ^ y`", PD_BitsTensor>;
class PD_ShiftOp<string mnemonic, string what> : PD_BinaryOp<mnemonic, what, RankedTensorOf<[PD_Int]>> {
  let summary = what # "; a count that is negative or too great shifts all bits out";
}
def PD_BitwiseLeftShift : PD_ShiftOp<"bitwise_left_shift", "`x << y`">;
def PD_BitwiseRightShift : PD_ShiftOp<"bitwise_right_shift", "`x >> y`, which keeps the sign">;
def PD_Atan2 : PD_BinaryOp<"atan2", "The angle whose tangent is `x / y`, from -pi to pi", PD_FloatTensor>;
def PD_Copysign : PD_BinaryOp<"copysign", "The magnitude of `x` with the sign of `y`", PD_FloatTensor>;

def PD_Where : PD_ShapedOp<"where", "`x` where `condition` holds, else `y`",
    (ins RankedTensorOf<[PD_Bool]>:$condition, PD_Tensor:$x, PD_Tensor:$y)> {
  let description = "The last dimensions of the operands line up, and sizes of 1 broadcast.";
}

include "layers.td"
include "movement.td"

//===-- Shape arithmetic --===//

def PD_Shape : PD_ShapedOp<"shape", "The sizes of a tensor", (ins PD_Tensor:$x), PD_IndexList>;
def PD_Range : PD_ShapedOp<"range", "`start`, `start + step` and so on, up to but not including `end`",
    (ins PD_Scalar:$start, PD_Scalar:$end, PD_Scalar:$step)>;

#endif // BROGUE_PD_TD
