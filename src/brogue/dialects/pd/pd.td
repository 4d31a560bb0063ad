// The ops of Paddle's inference models. Their shapes are inferred and checked by the hooks in hooks.py.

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
    A model is a function `@main` on ranked tensors. Images are NCHW. A negative axis counts from the last one.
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
def PD_Images : TensorRankOf<[PD_Float], [4]>;
def PD_Scalar : TensorRankOf<[PD_Float, PD_SInt], [0]>;

class PD_OneOf<list<string> words> : StringBasedAttr<
    Or<!foreach(word, words, CPred<"::llvm::cast<::mlir::StringAttr>($_self).getValue() == \"" # word # "\"">)>,
    "one of '" # !interleave(words, "', '") # "'">;

class PD_Sizes<int count> : ConfinedAttr<DenseI64ArrayAttr,
    [DenseArrayCount<count>, DenseArrayStrictlyPositive<DenseI64ArrayAttr>]>;
defvar PD_Steps = DefaultValuedOptionalAttr<PD_Sizes<2>, "{1, 1}">;
defvar PD_Paddings = DefaultValuedOptionalAttr<
    ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<4>, DenseArrayNonNegative<DenseI64ArrayAttr>]>, "{0, 0, 0, 0}">;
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
def PD_Abs : PD_UnaryOp<"abs", "The magnitude">;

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
def PD_ElementwiseFloordiv : PD_BinaryOp<"elementwise_floordiv", "`x / y`, rounded down", PD_IndexTensor>;
def PD_ElementwiseMax : PD_BinaryOp<"elementwise_max", "The greater of `x` and `y`">;
def PD_ElementwiseMin : PD_BinaryOp<"elementwise_min", "The lesser of `x` and `y`">;
def PD_Equal : PD_BinaryOp<"equal", "`x == y`, as `i1`", PD_Tensor>;
def PD_NotEqual : PD_BinaryOp<"not_equal", "`x != y`, as `i1`", PD_Tensor>;

//===-- Layers --===//

def PD_Matmul : PD_ShapedOp<"matmul", "`alpha` times the matrix product",
    (ins PD_FloatTensor:$x, PD_FloatTensor:$y, PD_Flag:$transpose_x, PD_Flag:$transpose_y,
         DefaultValuedOptionalAttr<F32Attr, "1.0">:$alpha)> {
  let description = [{
    Each operand has rank 2 or more. Its last two dimensions are the matrix, which `transpose_x` or `transpose_y`
    transposes first. The dimensions before them line up at the end, and sizes of 1 broadcast.
  }];
}

def PD_Fc : PD_ShapedOp<"fc", "`activation(input * w + bias)`, a fully connected layer",
    !con((ins PD_FloatTensor:$input, PD_Matrix:$w, Optional<PD_Vector>:$bias,
              DefaultValuedOptionalAttr<I64Attr, "1">:$in_num_col_dims), PD_FusedActivation)> {
  let description = [{
    `w` is K x N, and `bias` has N elements. The first `in_num_col_dims` dimensions of `input` are kept, and the
    others together have K elements. The result has the kept dimensions, then N.

    `activation` names the op that it acts like, and `gelu_tanh` is the approximate `gelu`. `activation_parameters`
    holds `alpha` for `leaky_relu`, and `slope` and `offset` for `hard_sigmoid`.
  }];
}

def PD_Conv2d : PD_ShapedOp<"conv2d", "`activation(correlation(input, filter) + bias)`",
    !con((ins PD_Images:$input, PD_Images:$filter, Optional<PD_Vector>:$bias, PD_Steps:$strides, PD_Paddings:$paddings,
              PD_PaddingAlgorithm:$padding_algorithm, PD_Steps:$dilations,
              DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>, "1">:$groups), PD_FusedActivation)> {
  let description = [{
    `input` is N x C x H x W, `filter` is M x (C / groups) x KH x KW, and `bias` has M elements. Each of the `groups`
    runs of M / groups output channels reads its own run of input channels, so a depthwise convolution has
    `groups = C`. The activation is as for `pd.fc`.

    `paddings` gives the zeros at the top, bottom, left and right. With `padding_algorithm = "SAME"`, they are
    instead the fewest that make each size `ceil(size / stride)`, with the odd one at the end.
  }];
}

def PD_Pool2d : PD_ShapedOp<"pool2d", "The greatest element or the mean of each window",
    (ins PD_Images:$x, PD_OneOf<["max", "avg"]>:$pooling_type, PD_Sizes<2>:$ksize, PD_Steps:$strides,
         PD_Paddings:$paddings, PD_PaddingAlgorithm:$padding_algorithm, PD_Flag:$adaptive,
         DefaultValuedOptionalAttr<BoolAttr, "true">:$exclusive, PD_Flag:$ceil_mode)> {
  let description = [{
    Along the height, window `i` starts at `i * stride - top` and spans `ksize`; the width is alike. There are
    `(H + top + bottom - ksize) / stride + 1` windows, rounded down, or up with `ceil_mode`. The padding is as for
    `pd.conv2d`, but only elements of `x` take part, and every window must hold one.

    A mean divides by the number of those elements. With `exclusive = false` it divides by the window's area, less
    the part that lies past row `H + top` or column `W + left`.

    With `adaptive`, `ksize` is the result's height and width, window `i` runs from `floor(i * H / ksize)` up to
    `ceil((i + 1) * H / ksize)`, and the other attributes have no say.
  }];
}

def PD_BatchNorm : PD_ShapedOp<"batch_norm", "`(x - mean) / sqrt(variance + epsilon) * scale + bias`",
    (ins PD_FloatTensor:$x, PD_Vector:$scale, PD_Vector:$bias, PD_Vector:$mean, PD_Vector:$variance,
         F32Attr:$epsilon)> {
  let description = "`x` has rank 2 or more, and the vectors run along its dimension 1.";
}

def PD_LayerNorm : PD_ShapedOp<"layer_norm", "Normalizes each row by its own mean and variance",
    (ins PD_FloatTensor:$x, PD_Vector:$scale, PD_Vector:$bias, I64Attr:$begin_norm_axis, F32Attr:$epsilon)> {
  let description = [{
    A row is all the dimensions from `begin_norm_axis` on, and the vectors are as long as a row. The result is
    `(x - mean) / sqrt(variance + epsilon) * scale + bias`, where the variance is the mean squared deviation.
  }];
}

def PD_Softmax : PD_UnaryOp<"softmax", "`exp(x) / sum(exp(x))` along `axis`", (ins PD_LastAxis:$axis)>;
def PD_LogSoftmax : PD_UnaryOp<"log_softmax", "`x - log(sum(exp(x)))` along `axis`", (ins PD_LastAxis:$axis)>;

def PD_LookupTableV2 : PD_ShapedOp<"lookup_table_v2", "The row of `w` for each of `ids`",
    (ins PD_Matrix:$w, PD_IndexTensor:$ids, DefaultValuedOptionalAttr<I64Attr, "-1">:$padding_idx)> {
  let description = [{
    The result has the dimensions of `ids`, then that of a row. An id equal to `padding_idx` gives zeros, unless that
    is -1. Any other id must be the number of a row.
  }];
}

def PD_ReduceSum : PD_ReduceOp<"reduce_sum", "The sum over some dimensions">;
def PD_ReduceMax : PD_ReduceOp<"reduce_max", "The greatest element over some dimensions">;
def PD_ReduceMin : PD_ReduceOp<"reduce_min", "The least element over some dimensions">;
def PD_ReduceMean : PD_ReduceOp<"reduce_mean", "The mean over some dimensions"> {
  let arguments = (ins PD_FloatTensor:$x, DenseI64ArrayAttr:$dim, PD_Flag:$keep_dim);
}

//===-- Moving elements --===//

def PD_Reshape2 : PD_ShapedOp<"reshape2", "The same elements, in row-major order, in another shape",
    (ins PD_Tensor:$x, Optional<PD_IndexList>:$shape_tensor, OptionalAttr<DenseI64ArrayAttr>:$shape)> {
  let description = [{
    It has either `shape` or `shape_tensor`. There, 0 copies the size of `x` at that place, and one -1 takes the rest.
  }];
}

def PD_FlattenContiguousRange : PD_ShapedOp<"flatten_contiguous_range",
    "Merges the dimensions from `start_axis` to `stop_axis`, both included",
    (ins PD_Tensor:$x, I64Attr:$start_axis, I64Attr:$stop_axis)>;
def PD_Squeeze2 : PD_ShapedOp<"squeeze2", "Drops the dimensions `axes`, which have size 1",
    (ins PD_Tensor:$x, DenseI64ArrayAttr:$axes)>;
def PD_Unsqueeze2 : PD_ShapedOp<"unsqueeze2", "Inserts a dimension of size 1 at each of `axes` in turn",
    (ins PD_Tensor:$x, DenseI64ArrayAttr:$axes)>;
def PD_Transpose2 : PD_ShapedOp<"transpose2", "Dimension `i` of the result is dimension `axis[i]` of `x`",
    (ins PD_Tensor:$x, DenseI64ArrayAttr:$axis)>;
def PD_Concat : PD_ShapedOp<"concat", "Joins tensors along `axis`", (ins Variadic<PD_Tensor>:$inputs, I64Attr:$axis)>;

def PD_Slice : PD_ShapedOp<"slice", "The part from `starts[i]` up to `ends[i]` along each `axes[i]`",
    (ins PD_Tensor:$x, Optional<PD_IndexList>:$bounds_tensor, DenseI64ArrayAttr:$axes,
         OptionalAttr<DenseI64ArrayAttr>:$starts, OptionalAttr<DenseI64ArrayAttr>:$ends)> {
  let description = [{
    As in Python, a negative bound counts from the end, and bounds are clipped to the size. In place of the two
    attributes, `bounds_tensor` may hold the starts and then the ends.
  }];
}

def PD_ExpandV2 : PD_ShapedOp<"expand_v2", "Broadcasts to a shape",
    (ins PD_Tensor:$x, Optional<PD_IndexList>:$shape_tensor, OptionalAttr<DenseI64ArrayAttr>:$shape)> {
  let description = [{
    It has either `shape` or `shape_tensor`, which lines up with the last dimensions of `x`. There, -1 keeps a size.
  }];
}

//===-- Shape arithmetic --===//

def PD_Shape : PD_ShapedOp<"shape", "The sizes of a tensor", (ins PD_Tensor:$x), PD_IndexList>;
def PD_Range : PD_ShapedOp<"range", "`start`, `start + step` and so on, up to but not including `end`",
    (ins PD_Scalar:$start, PD_Scalar:$end, PD_Scalar:$step)>;

#endif // BROGUE_PD_TD
