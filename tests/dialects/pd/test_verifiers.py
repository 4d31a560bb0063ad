"""Each op refuses what it has no meaning for."""

import re

import pytest

import brogue

# An op and its attributes; its operands' types, where f32 goes without saying; its result's type; the message.
CASES = """
relu | 2xi32 | | operand #0 must be ranked tensor of floating-point values
shape | * | 2xi64 | operand #0 must be ranked tensor
feed "x" | 2xbf16 | | must be ranked tensor of pd.dtype values
scale {scale = 0.5 : f32} | 2xi64 | | needs a whole 'scale' and 'bias' for integers
softmax {axis = 2} | 2x3 | | has the axis 2, which is out of range for rank 2
dropout {dropout_prob = 1.5 : f32, dropout_implementation = "upscale_in_train"} | 2 | | from 0 to 1
dropout {dropout_prob = 0.5 : f32, dropout_implementation = "none"} | 2 | | one of 'upscale_in_train'
cast | 2x3 | 6xi32 | cannot change the shape
elementwise_add | 2x3 2 | 2x3 | cannot broadcast [2, 3] and [2]
elementwise_add {axis = 0} | 2x3 3 | 2x3 | cannot broadcast [2, 3] and [3]
elementwise_add {axis = 2} | 2x3 3 | 2x3 | cannot line up [2, 3] and [3] at axis 2
elementwise_mul | 2 2xf64 | 2 | needs operands of one element type
elementwise_sub | ?x1 3 | ?x4 | inferred type(s) 'tensor<?x3xf32>' are incompatible
equal | 2 2 | 2 | inferred type(s) 'tensor<2xi1>' are incompatible
matmul | 3 3x4 | 4 | needs operands of rank 2 or more
matmul {transpose_y = true} | 2x3 3x4 | 2x4 | cannot multiply rows of 3 elements by columns of 4
matmul | 5x2x3 4x3x4 | 5x2x4 | cannot broadcast [5] and [4]
fc | 2x3x4 4x5 | 2x5 | cannot multiply rows of 12 elements by columns of 4
fc {in_num_col_dims = 2} | 2x4 4x5 | 2x5 | cannot keep 2 dimensions of an input of rank 2
fc | 2x4 4x5 4 | 2x5 | needs a 'bias' of 5 elements, but it has 4
fc {activation = "softmax"} | 2x4 4x5 | 2x5 | attribute 'activation' failed to satisfy constraint
fc {activation = "leaky_relu"} | 2x4 4x5 | 2x5 | has 0 activation parameters, but its activation takes 1
conv2d | 4x8x8 6x4x3x3 | 6x6x6 | operand #0 must be 4D tensor
conv2d {groups = 2} | 1x4x8x8 6x4x3x3 | 1x6x6x6 | has 4 input channels, but its filter takes 8
conv2d {groups = 4} | 1x4x8x8 6x1x3x3 | 1x6x6x6 | cannot divide 6 output channels into 4 groups
conv2d {groups = 0} | 1x4x8x8 6x4x3x3 | 1x6x6x6 | attribute 'groups' failed to satisfy constraint
conv2d {paddings = array<i64: 1, 1>} | 1x4x8x8 6x4x3x3 | 1x6x8x8 | attribute 'paddings' failed to satisfy constraint
conv2d {dilations = array<i64: 4, 1>} | 1x4x8x8 6x4x3x3 | 1x6x1x6 | has a window of 9, but the padded input has only 8
conv2d | 1x4x8x8 6x4x3x3 4 | 1x6x6x6 | needs a 'bias' of 6 elements
pool2d {pooling_type = "max", ksize = array<i64: 1, 1>, paddings = array<i64: 1, 0, 0, 0>} | 1x1x4x4 | ? | no element
batch_norm {epsilon = 0.0 : f32} | 2x3x4 3 3 4 3 | 2x3x4 | needs a 'mean' of 3 elements, but it has 4
layer_norm {epsilon = 0.0 : f32, begin_norm_axis = 1} | 2x3x4 4 4 | 2x3x4 | needs a 'scale' of 12 elements
lookup_table_v2 {padding_idx = 5} | 5x4 3xi64 | 3x4 | which is no row of its table
reduce_sum {dim = array<i64: 1, -1>} | 2x3 | 2 | names an axis twice
reshape2 {shape = array<i64: 4, -1>} | 2x3 | 4x? | cannot reshape [2, 3] to [4, -1]
reshape2 {shape = array<i64: 0, 5>} | ?x2x3 | ?x5 | cannot reshape [?, 2, 3] to [0, 5]
reshape2 {shape = array<i64: -1, -1>} | ?x3 | ?x? | cannot reshape
reshape2 | 2x3 | 6 | needs its shape either as an operand or as attributes
reshape2 | 2x3 ?xi64 | 6 | needs its shape in a short tensor of static length
flatten_contiguous_range {start_axis = 1, stop_axis = 0} | 2x3 | 6 | has its 'start_axis' after its 'stop_axis'
squeeze2 {axes = array<i64: 0>} | 2x1 | 1 | cannot drop dimension 0, whose size is 2
unsqueeze2 {axes = array<i64: 3>} | 2x3 | 2x3x1 | has the axis 3, which is out of range for rank 3
transpose2 {axis = array<i64: 0, 0>} | 2x3 | 2x2 | needs a permutation of 2 dimensions
concat {axis = 0} | 2x3 2x4 | 4x3 | cannot join [2, 4] to [?, 3] along axis 0
slice {axes = array<i64: 0>, starts = array<i64: 0, 1>} | 4 | 1 | needs a start and an end for each axis
expand_v2 {shape = array<i64: 4, 3>} | 2x3 | 4x3 | cannot expand [2, 3] to [4, 3]
expand_v2 {shape = array<i64: -1, 3>} | 3 | 1x3 | cannot expand
where | 2xi1 3 3 | 3 | cannot broadcast [2] and [3]
conv2d_transpose | 1x4x8x8 6x4x3x3 | 1x4x10x10 | has 4 input channels, but its filter takes 6
conv2d_transpose {paddings = array<i64: 2, 2, 0, 0>} | 1x1x2x2 1x1x3x3 | ? | has more padding than the 4 elements
interpolate {method = "linear"} | 1x1x4xi32 1xi64 | ? | needs floats for the method 'linear'
interpolate {method = "nearest"} | 1x1x4x4 1xi64 | ? | needs 2 numbers in its 'sizes', but has 1
group_norm {epsilon = 0.0 : f32, groups = 2} | 2x3x4 3 3 | 2x3x4 | cannot divide the channels of [2, 3, 4] into 2 groups
cumsum {axis = 1} | 2 | | has the axis 1, which is out of range for rank 1
pad {mode = "constant"} | 2x3 2xi64 | ?x? | needs 4 numbers in its 'paddings', but has 2
tril_triu {lower = true} | 2 | | needs an input of rank 2 or more
gather_nd | 2x3 4x3xi64 | 4 | cannot index [2, 3] by the rows of [4, 3]
take_along_axis {axis = 1} | 2x3 4x3xi64 | 4x3 | cannot take [4, 3] from [2, 3] along axis 1
"""


def tensor(text):
    return f"tensor<{text}>" if re.search("[a-w]", text) else f"tensor<{text}xf32>"


@pytest.mark.parametrize("case", CASES.strip().splitlines(), ids=lambda case: case.split()[0])
def test_refused(case):
    op, operands, result, message = (part.strip() for part in case.split("|"))
    name, brace, attributes = op.partition("{")
    types = [tensor(each) for each in operands.split()]
    values = [f"%a{index}" for index in range(len(types))]
    signature = f"({', '.join(types)}) -> {tensor(result)}" if result else types[0]
    source = f"""func.func @f({", ".join(map(": ".join, zip(values, types, strict=True)))}) {{
      %0 = pd.{name} {", ".join(values)} {brace}{attributes} : {signature}
      return
    }}"""
    with pytest.raises(brogue.Error, match=re.escape(message)):
        brogue.parse(source)
