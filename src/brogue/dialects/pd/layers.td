// Layers, normalisations and reductions. It is a part of pd.td.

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

defvar PD_Groups = DefaultValuedOptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>, "1">;

// The operands and attributes of an op that slides a window along `count` dimensions.
class PD_Planes<int count> : TensorRankOf<[PD_Float], [!add(count, 2)]>;
class PD_Repeated<string number, int count> {
  string text = "{" # !interleave(!listsplat(number, count), ", ") # "}";
}
class PD_Steps<int count> : DefaultValuedOptionalAttr<PD_Sizes<count>, PD_Repeated<"1", count>.text>;
class PD_Margins<int count> : DefaultValuedOptionalAttr<
    ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<count>, DenseArrayNonNegative<DenseI64ArrayAttr>]>,
    PD_Repeated<"0", count>.text>;
class PD_Window<int count> {
  dag sliding = (ins PD_Steps<count>:$strides, PD_Margins<!mul(count, 2)>:$paddings,
                     PD_PaddingAlgorithm:$padding_algorithm);
  dag filtering = !con(sliding, (ins PD_Steps<count>:$dilations, PD_Groups:$groups));
}

class PD_ConvolutionOp<int count> : PD_ShapedOp<"conv" # count # "d", "`activation(correlation(input, filter) + bias)`",
    !con((ins PD_Planes<count>:$input, PD_Planes<count>:$filter, Optional<PD_Vector>:$bias), PD_Window<count>.filtering,
         PD_FusedActivation)>;

def PD_Conv2d : PD_ConvolutionOp<2> {
  let description = [{
    `input` is N x C x H x W, `filter` is M x (C / groups) x KH x KW, and `bias` has M elements. Each of the `groups`
    runs of M / groups output channels reads its own run of input channels, so a depthwise convolution has
    `groups = C`. The activation is as for `pd.fc`.

    `paddings` gives the zeros at the top, bottom, left and right. With `padding_algorithm = "SAME"`, they are
    instead the fewest that make each size `ceil(size / stride)`, with the odd one at the end.
  }];
}

def PD_Conv3d : PD_ConvolutionOp<3> {
  let description = "It is like `pd.conv2d`, with a depth before the height.";
}

class PD_TransposedOp<int count> : PD_ShapedOp<"conv" # count # "d_transpose", "A transposed convolution",
    !con((ins PD_Planes<count>:$input, PD_Planes<count>:$filter, Optional<PD_IndexList>:$output_size),
         PD_Window<count>.filtering, (ins PD_Margins<count>:$output_padding))>;

def PD_Conv2dTranspose : PD_TransposedOp<2> {
  let description = [{
    `input` is N x C x H x W, and `filter` is C x (M / groups) x KH x KW. Along the height, row `i` of the input times
    row `k` of the filter is added to row `i * stride + k * dilation - top` of the result; the width is alike.

    The result has `(H - 1) * stride + (KH - 1) * dilation + 1 - top - bottom` rows, and `output_padding` more.
    `output_size` gives its height and width instead. "SAME" gives the padding that `pd.conv2d` would give `input`.
  }];
}

def PD_Conv3dTranspose : PD_TransposedOp<3> {
  let description = "It is like `pd.conv2d_transpose`, with a depth before the height.";
}

class PD_PoolOp<int count> : PD_ShapedOp<"pool" # count # "d", "The greatest element or the mean of each window",
    !con((ins PD_Planes<count>:$x, PD_OneOf<["max", "avg"]>:$pooling_type, PD_Sizes<count>:$ksize),
         PD_Window<count>.sliding,
         (ins PD_Flag:$adaptive, DefaultValuedOptionalAttr<BoolAttr, "true">:$exclusive, PD_Flag:$ceil_mode))>;

def PD_Pool2d : PD_PoolOp<2> {
  let description = [{
    Along the height, window `i` starts at `i * stride - top` and spans `ksize`; the width is alike. There are
    `(H + top + bottom - ksize) / stride + 1` windows, rounded toward zero, or up with `ceil_mode`. The padding is as for
    `pd.conv2d`, but only elements of `x` take part, and every window must hold one.

    A mean divides by the number of those elements. With `exclusive = false` it divides by the window's area, less
    the part that lies past row `H + top` or column `W + left`.

    With `adaptive`, `ksize` is the result's height and width, window `i` runs from `floor(i * H / ksize)` up to
    `ceil((i + 1) * H / ksize)`, and the other attributes have no say.
  }];
}

def PD_Pool3d : PD_PoolOp<3> {
  let description = "It is like `pd.pool2d`, with a depth before the height.";
}

def PD_Interpolate : PD_ShapedOp<"interpolate", "Resamples the dimensions after the channels to `sizes`",
    (ins PD_Tensor:$x, PD_IndexList:$sizes, PD_OneOf<["nearest", "linear", "cubic"]>:$method, PD_Flag:$align_corners,
         PD_Flag:$half_pixel, OptionalAttr<DenseF64ArrayAttr>:$scales)> {
  let description = [{
    Along each dimension, element `i` is taken at the place `i * ratio`, or with `half_pixel` at
    `(i + 0.5) * ratio - 0.5`. The ratio is `1 / scale` if there are `scales`, and else the old size over the new.
    With `align_corners` it is `(old - 1) / (new - 1)`, and for a new size of 1 it is 0. If no size changes, the result
    is `x`.

    `nearest` takes the element at or before the place, or with `align_corners` the closest. `linear` and `cubic` weigh
    two and four elements, and need floats; the cubic is Keys's, with `a = -0.75`. Past an edge, its element repeats.
  }];
}

def PD_Rnn : PD_Op<"rnn", [Pure, DeclareOpInterfaceMethods<InferTypeOpInterface>]> {
  let summary = "One direction of one recurrent layer";
  let description = [{
    `x` is T x N x I. `initial` and `last` are S x N x H: the hidden state, and for "LSTM" then the cell. `output` is
    T x N x H, the hidden state after each step. With `reverse`, the steps run from the last to the first. A step at or
    past a sequence's entry in `lengths` gives zeros, and leaves the state as it is.

    The weights have a run of H rows for each gate. With `a = x * transpose(w_input) + b_input` and
    `b = h * transpose(w_hidden) + b_hidden`, a step is:

    - "LSTM": `i, f, g, o = a + b`; `c = sigmoid(f) * c + sigmoid(i) * tanh(g)`; `h = sigmoid(o) * tanh(c)`.
    - "GRU": `r, z = sigmoid(a + b)` for the first two gates; `n = tanh(a + r * b)` for the third; `h = n + z * (h - n)`.
    - "RNN_TANH" and "RNN_RELU": `h = tanh(a + b)` and `h = relu(a + b)`.
  }];
  let arguments = (ins PD_Planes<1>:$x, PD_Planes<1>:$initial, PD_Matrix:$w_input, PD_Matrix:$w_hidden,
                       PD_Vector:$b_input, PD_Vector:$b_hidden, Optional<PD_IndexList>:$lengths,
                       PD_OneOf<["LSTM", "GRU", "RNN_TANH", "RNN_RELU"]>:$mode, PD_Flag:$reverse);
  let results = (outs PD_Tensor:$output, PD_Tensor:$last);
  let assemblyFormat = "operands attr-dict `:` functional-type(operands, results)";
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

def PD_GroupNorm : PD_ShapedOp<"group_norm", "Normalizes each group of channels by its own mean and variance",
    (ins PD_FloatTensor:$x, PD_Vector:$scale, PD_Vector:$bias, PD_Groups:$groups, F32Attr:$epsilon)> {
  let description = [{
    The channels, dimension 1, are divided into `groups` runs. Each run of each item of the batch is normalized as a row
    of `pd.layer_norm` is, and the vectors run along the channels. An instance norm has a group for each channel.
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
def PD_ReduceProd : PD_ReduceOp<"reduce_prod", "The product over some dimensions">;
def PD_ReduceMax : PD_ReduceOp<"reduce_max", "The greatest element over some dimensions">;
def PD_ReduceMin : PD_ReduceOp<"reduce_min", "The least element over some dimensions">;
def PD_ReduceMean : PD_ReduceOp<"reduce_mean", "The mean over some dimensions"> {
  let arguments = (ins PD_FloatTensor:$x, DenseI64ArrayAttr:$dim, PD_Flag:$keep_dim);
}

class PD_SearchOp<string mnemonic, string which> : PD_ShapedOp<mnemonic,
    "The place of the " # which # " element along `axis`, as `i64`", (ins PD_NumberTensor:$x, I64Attr:$axis)> {
  let description = "The dimension is dropped. Of equal elements the first wins, and a NaN wins over any number.";
}
def PD_ArgMax : PD_SearchOp<"arg_max", "greatest">;
def PD_ArgMin : PD_SearchOp<"arg_min", "least">;

def PD_Argsort : PD_ShapedOp<"argsort", "The places of the elements along `axis` in sorted order, as `i64`",
    (ins PD_NumberTensor:$x, Optional<PD_IndexList>:$count, I64Attr:$axis, PD_Flag:$descending)> {
  let description = [{
    Equal elements keep their order, and a NaN is greater than any number. With `count`, a list of one number, only so
    many places are given.
  }];
}

class PD_ScanOp<string mnemonic, string what> : PD_UnaryOp<mnemonic, "The running " # what # " along `axis`",
    (ins I64Attr:$axis, PD_Flag:$exclusive, PD_Flag:$reverse), PD_NumberTensor> {
  let description = "With `exclusive`, each leaves out its own element. With `reverse`, they start at the end.";
}
def PD_Cumsum : PD_ScanOp<"cumsum", "sums">;
def PD_Cumprod : PD_ScanOp<"cumprod", "products">;
