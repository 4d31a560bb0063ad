// Ops that move elements. It is a part of pd.td.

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

def PD_StridedSlice : PD_ShapedOp<"strided_slice", "A slice with steps, as `x[start:end:stride]` in Python",
    (ins PD_Tensor:$x, PD_IndexList:$bounds, DenseI64ArrayAttr:$axes)> {
  let description = "`bounds` holds a start for each of `axes`, then the ends, and then the strides.";
}

def PD_SetValue : PD_ShapedOp<"set_value", "`x`, with `value` broadcast over a part that is as for `pd.strided_slice`",
    (ins PD_Tensor:$x, PD_Tensor:$value, PD_IndexList:$bounds, DenseI64ArrayAttr:$axes)>;

def PD_Pad : PD_ShapedOp<"pad", "Adds a border",
    (ins PD_Tensor:$x, PD_IndexList:$paddings, PD_OneOf<["constant", "reflect", "replicate", "circular"]>:$mode,
         DefaultValuedOptionalAttr<F64Attr, "0.0">:$value)> {
  let description = [{
    `paddings` has two counts for each dimension, before and after. A negative one cuts elements off. The border is
    `value`, a mirror image about the edge's element, that element again, or the elements of the other end.
  }];
}

def PD_Tile : PD_ShapedOp<"tile", "Repeats the whole tensor along each dimension, as often as `repeats` says",
    (ins PD_Tensor:$x, PD_IndexList:$repeats)>;
def PD_Roll : PD_ShapedOp<"roll", "Moves the elements `shifts[i]` places on along each `axes[i]`, round the end",
    (ins PD_Tensor:$x, PD_IndexList:$shifts, DenseI64ArrayAttr:$axes)>;
def PD_Flip : PD_UnaryOp<"flip", "Reverses the order along `axes`", (ins DenseI64ArrayAttr:$axes), PD_Tensor>;
def PD_TrilTriu : PD_UnaryOp<"tril_triu", "A triangle of each matrix, with zeros in the rest",
    (ins BoolAttr:$lower, DefaultValuedOptionalAttr<I64Attr, "0">:$diagonal), PD_Tensor> {
  let description = "It keeps the elements where `column - row` is at most `diagonal` if `lower`, and else at least that.";
}

class PD_GatherOp<string mnemonic, string what, string shape, dag attributes = (ins)>
    : PD_ShapedOp<mnemonic, what, !con((ins PD_Tensor:$x, PD_IndexTensor:$index), attributes)> {
  let description = shape # " A negative index counts from the end, and one that is out of range is an error.";
}

def PD_Gather : PD_GatherOp<"gather", "The slice along `axis` at each index",
    "The dimensions of `index` take the place of `axis`.", (ins I64Attr:$axis)>;
def PD_GatherNd : PD_GatherOp<"gather_nd", "The part of `x` at each row of `index`",
    "A row indexes the first dimensions of `x`. The result has the other dimensions of `index`, then those of `x`.">;
def PD_TakeAlongAxis : PD_GatherOp<"take_along_axis", "For each index, the element at its place, but moved along `axis`",
    "The result has the shape of `index`, whose other sizes are at most those of `x`.", (ins I64Attr:$axis)>;
