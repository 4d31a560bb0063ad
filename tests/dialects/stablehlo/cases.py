"""One valid op of each kind, as jaxlib prints it, with edits that each break one constraint.

A case is the op's text, whose operands are `%arg0` and so on, and then pairs of an edit `old=>new` and a part of the
message that it must cause. An edit `old=>>new` applies to every occurrence.
"""

import re

ADD = """({
^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
  %9 = stablehlo.add %arg8, %arg9 : tensor<f32>
  stablehlo.return %9 : tensor<f32>
})"""
LESS = """({
^bb0(%arg8: tensor<f32>, %arg9: tensor<f32>):
  %9 = stablehlo.compare LT, %arg8, %arg9 : (tensor<f32>, tensor<f32>) -> tensor<i1>
  stablehlo.return %9 : tensor<i1>
})"""
GROUPS = "replica_groups = dense<[[0, 1]]> : <1x2xi64>"
CHANNEL = "channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>"
TOKEN = "!stablehlo.token"
GATHER = (
    "dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],"
    " index_vector_dim = 1>"
)
INCOMPATIBLE = "are incompatible with return type"
UNARY = (
    "abs cbrt ceil cosine exponential exponential_minus_one floor imag log log_plus_one logistic negate real"
    " round_nearest_afz round_nearest_even rsqrt sign sine sqrt tan tanh"
)
FUNCTIONS = "acos acosh asin asinh atan atanh bessel_i1e conj cosh digamma erf erf_inv erfc lgamma sinh square tan"

CASES = [
    *[(f"stablehlo.{name} %arg0 : <2xf32>", "<2xf32>=>(<2xf32>) -> <2xf64>", INCOMPATIBLE) for name in UNARY.split()],
    *[
        (f"stablehlo.{name} %arg0 : <2xi32>", "i32=>f32", "must be")
        for name in "not popcnt count_leading_zeros".split()
    ],
    *[
        (f"stablehlo.{name} %arg0, %arg1 : <2xf32>", "<2xf32>=>(<2xf32>, <3xf32>) -> <2xf32>", "same")
        for name in "add atan2 divide maximum minimum multiply power remainder subtract".split()
    ],
    *[
        (f"stablehlo.{name} %arg0, %arg1 : <2xui8>", "ui8=>f32", "must be")
        for name in "and or xor shift_left shift_right_arithmetic shift_right_logical".split()
    ],
    *[(f"chlo.{name} %arg0 : <2xf32> -> <2xf32>", "f32=>f64", INCOMPATIBLE) for name in FUNCTIONS.split()],
    ("chlo.zeta %arg0, %arg1 : <2xf32>, <2xf32> -> <2xf32>", "f32=>f64", "same element type"),
    ("chlo.broadcast_add %arg0, %arg1 : (<2x1xf32>, <3xf32>) -> <2x3xf32>", "2x1=>2x2", "cannot be broadcast"),
    ("chlo.top_k(%arg0, k = 2) : <4x5xf32> -> (<4x2xf32>, <4x2xi32>)", "4x5=>4x1", "cannot take 2"),
    ("stablehlo.abs %arg0 : (<2xcomplex<f32>>) -> <2xf32>", "2xf32=>2xf64", INCOMPATIBLE),
    ("stablehlo.add %arg0, %arg1 : (<?xf32, #stablehlo.bounds<4>>, <?xf32>) -> <3xf32>", "3x=>5x", INCOMPATIBLE),
    (
        "stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2,"
        " mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : <2xf32>",
        *("TOLERANCE=>HIGHEST", "Invalid tolerances"),
    ),
    ("stablehlo.convert %arg0 : (<2xbf16>) -> <2xf8E4M3FN>", "2xb=>3xb", "shape"),
    ("stablehlo.bitcast_convert %arg0 : (<2xf32>) -> <2x4xui8>", "2x4=>2x2", "to go with"),
    ("stablehlo.compare GE, %arg0, %arg1, SIGNED : (<2xi32>, <2xi32>) -> <2xi1>", "i32=>i64", "same element type"),
    ("stablehlo.is_finite %arg0 : (<2xf32>) -> <2xi1>", "i1=>i8", "must be"),
    ("stablehlo.select %arg0, %arg1, %arg2 : <i1>, <2xf32>", "<i1>=><3xi1>", "same shape"),
    ("stablehlo.clamp %arg0, %arg1, %arg2 : (<f32>, <2xf32>, <2xf32>) -> <2xf32>", "<f32>=><3xf32>", "same shape"),
    ("stablehlo.complex %arg0, %arg1 : (<2xf64>, <2xf64>) -> <2xcomplex<f64>>", "2xf64=>2xf32", "element type"),
    ("stablehlo.reduce_precision %arg0, format = e5m10 : <2xf32>", "e5=>e0", "positive", "m10=>x", "format e#m#"),
    ("stablehlo.constant dense<[true, false, true]> : <3xi1>", "dense<[true, false, true]> : <3xi1>=>1", "kind"),
    ("stablehlo.iota dim = 1 : <2x3xi32>", "= 1=>= 2", "in range"),
    ("stablehlo.dynamic_iota %arg0, dim = 0 : (<2xi32>) -> <?x?xf32>", "<2x=><3x", "2 entries"),
    (
        "stablehlo.rng %arg0, %arg1, %arg2, distribution = NORMAL : (<f32>, <f32>, <1xi64>) -> <?xf32>",
        *("f32=>>i32", "needs floats"),
    ),
    (
        "stablehlo.rng_bit_generator %arg0, algorithm = PHILOX : (<2xui64>) -> (<2xui64>, <5xui32>)",
        *("2x=>3x", "both states"),
    ),
    ("stablehlo.broadcast %arg0, sizes = [4] : (<2xf32>) -> <4x2xf32>", "[4]=>[5]", INCOMPATIBLE),
    (
        "stablehlo.broadcast_in_dim %arg0, dims = [2, 0] : (<1x3xf32>) -> <3x4x5xf32>",
        *("2, 0=>0, 0", "duplicated", "2, 0=>2, 1", "not equal to 1", "2, 0=>2", "2 entries", "x4=>x?", "static"),
    ),
    (
        "stablehlo.dynamic_broadcast_in_dim %arg0, %arg1, dims = [1] : (<3xf32>, <2xi32>) -> <?x3xf32>",
        *("<2x=><1x", "2 entries"),
    ),
    ("stablehlo.reshape %arg0 : (<2x3xf32>) -> <6xf32>", "6x=>7x", "cannot make 7", "6xf32=>6xi32", "element type"),
    ("stablehlo.dynamic_reshape %arg0, %arg1 : (<?xf32>, <2xi64>) -> <?x?xf32>", "<2x=><3x", "2 entries"),
    ("stablehlo.transpose %arg0, dims = [2, 0, 1] : (<2x3x4xf32>) -> <4x2x3xf32>", "2, 0, 1=>1, 2, 0", INCOMPATIBLE),
    ("stablehlo.reverse %arg0, dims = [1] : <2x3xf32>", "[1]=>[2]", "in range"),
    ("stablehlo.concatenate %arg0, %arg1, dim = 1 : (<2x3xf32>, <2x1xf32>) -> <2x4xf32>", "= 1=>= 0", "differ"),
    ("stablehlo.get_dimension_size %arg0, dim = 0 : (<?xf32>) -> <i32>", "= 0=>= 1", "in range"),
    (
        "stablehlo.set_dimension_size %arg0, %arg1, dim = 0 : (<4xf32>, <i32>) -> <?xf32, #stablehlo.bounds<4>>",
        *("<i32>=><1xi32>", "scalar"),
    ),
    (
        "stablehlo.slice %arg0 [1:6:2, 0:2] : (<6x2xf32>) -> <3x2xf32>",
        *("1:6=>1:7", "at most 6", "1:6=>-1:4", "0 <= start", "6:2=>6:0", "positive", "6:2=>6:3", INCOMPATIBLE),
    ),
    (
        "stablehlo.dynamic_slice %arg0, %arg1, %arg2, sizes = [1, 2] : (<4x3xf32>, <i32>, <i32>) -> <1x2xf32>",
        *("4x3=>4x1", "at most 1", "i32=>i64", "same element type"),
    ),
    ("stablehlo.dynamic_update_slice %arg0, %arg1, %arg2 : (<4xf32>, <2xf32>, <i32>) -> <4xf32>", "2x=>5x", "at most"),
    (
        "stablehlo.real_dynamic_slice %arg0, %arg1, %arg2, %arg3 : (<4xf32>, <1xi32>, <1xi32>, <1xi32>) -> <?xf32>",
        *("1x=>>2x", "1 entries"),
    ),
    (
        "stablehlo.pad %arg0, %arg1, low = [-1], high = [2], interior = [1] : (<3xf32>, <f32>) -> <6xf32>",
        *("[-1]=>[-9]", "negative size", "[1]=>[-1]", "non-negative", "6x=>7x", INCOMPATIBLE),
    ),
    (
        "stablehlo.dynamic_pad %arg0, %arg1, %arg2, %arg3, %arg4 : (<3xf32>, <f32>, <1xi32>, <1xi32>, <1xi32>)"
        " -> <?xf32>",
        *("1x=>>2x", "1 entries"),
    ),
    (
        f'"stablehlo.gather"(%arg0, %arg1) <{{{GATHER}, slice_sizes = array<i64: 1, 3>}}>'
        " : (<5x4xf32>, <7x1xi32>) -> <7x3xf32>",
        *("1, 3=>2, 3", "at most 1", "5x4=>5x2", "larger", "7x1=>7x2", "vector of indices", "7x3=>3x7", INCOMPATIBLE),
        *("dim = 1=>dim = 3", "in range", "map = [0]=>map = [2]", "in range"),
    ),
    (
        f'"stablehlo.dynamic_gather"(%arg0, %arg1, %arg2) <{{{GATHER}}}>'
        " : (<5x4xf32>, <7x1xi32>, <2xi32>) -> <7x?xf32>",
        *("<2x=><3x", "2 entries"),
    ),
    (
        '"stablehlo.scatter"(%arg0, %arg1, %arg2) <{scatter_dimension_numbers = #stablehlo.scatter<'
        "update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],"
        f" index_vector_dim = 1>}}> {ADD} : (<5x4xf32>, <7x1xi32>, <7x3xf32>) -> <5x4xf32>",
        *("7x3=>7x5", "larger", "7x3=>6x3", "for each vector", "<f32>=>><f16>", "cannot combine"),
    ),
    (
        '"stablehlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 0 : i64, dim = 0 : i64}>'
        " : (<5x4xf32>, <2xi32>) -> <2x4xf32>",
    ),
    ("stablehlo.dot %arg0, %arg1, precision = [HIGH, DEFAULT] : (<2x3xf32>, <3xf32>) -> <2xf32>", "<3x=><4x", "size"),
    (
        "stablehlo.dot_general %arg0, %arg1, batching_dims = [1] x [0], contracting_dims = [2] x [1],"
        " precision = [DEFAULT, HIGHEST] : (<2x5x3xbf16>, <5x3x4xbf16>) -> <5x2x4xf32>",
        *("2x5x3=>2x5x6", "contracting dimension sizes", "2x5x3=>2x6x3", "batching dimension sizes"),
        *("[2] x=>[1] x", "duplicated", "5x2x4=>2x5x4", INCOMPATIBLE, "HIGHEST=>HIGH, HIGH", "precision config"),
    ),
    (
        "stablehlo.dot_general %arg0, %arg1, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = tf32,"
        " rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,"
        " num_primitive_operations = 3, allow_imprecise_accumulation = false> : (<2xf32>, <2xf32>) -> <f32>",
        *("= 3=>= 0", "must be positive", "algorithm=>precision = [HIGH, HIGH], algorithm", "DEFAULT precision"),
    ),
    ('stablehlo.einsum %arg0, %arg1, config = "a,b->ab" : (<2xf32>, <3xf32>) -> <2x3xf32>',),
    ('stablehlo.unary_einsum %arg0, config = "ab->a" : (<2x3xf32>) -> <2xf32>',),
    (
        "stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[o, i, 0]->[f, b, 0], window = {stride = [2],"
        " pad = [[1, -1]], lhs_dilate = [2], rhs_dilate = [3], reverse = [true]}"
        " {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (<5x9x4xf32>, <6x2x3xf32>) -> <6x5x6xf32>",
        *("9x4=>9x6", "input features", "6x2x3=>5x2x3", "cannot split 5", "5x6x=>5x7x", INCOMPATIBLE),
        *("stride = [2]=>stride = [0]", "positive", "[1, -1]=>[1]", "2 elements", "b, 0, f=>b, 1, f", "once each"),
        *("count = 1=>count = 5", "to be 1"),
    ),
    (
        '"stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{batch_group_count = 1 : i64, dimension_numbers ='
        " #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}>"
        " : (<1x9x2xf32>, <3x2x4xf32>, <1x2xi32>) -> <1x?x4xf32>",
        *("1x2xi32=>2x2xi32", "padding of shape"),
    ),
    ("stablehlo.cholesky %arg0, lower = true : <3x3xf32>", "3x3=>3x2", "square"),
    (
        '"stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, transpose_a ='
        " #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (<3x3xf32>, <3x2xf32>) -> <3x2xf32>",
        *("left_side = true=>left_side = false", "cannot solve"),
    ),
    ("stablehlo.fft %arg0, type = RFFT, length = [8] : (<8xf32>) -> <5xcomplex<f32>>", "RFFT=>FFT", "cannot apply"),
    ("stablehlo.fft %arg0, type = IRFFT, length = [9] : (<5xcomplex<f64>>) -> <9xf64>", "5x=>6x", "last sizes"),
    (
        '"stablehlo.batch_norm_training"(%arg0, %arg1, %arg2) <{epsilon = 1.000000e-03 : f32, feature_index = 1 : i64}>'
        " : (<4x2xf32>, <2xf32>, <2xf32>) -> (<4x2xf32>, <2xf32>, <2xf32>)",
        *("index = 1=>index = 0", "4 features"),
    ),
    (
        "stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.maximum across dimensions = [0]"
        " : (<4x2xf32>, <f32>) -> <2xf32>",
        *("[0]=>[1]", INCOMPATIBLE, "<f32>=><i32>", "cannot start", "maximum=>subtract", "commutative"),
    ),
    (
        "stablehlo.reduce(%arg0 init: %arg1) across dimensions = [0] : (<4xf32>, <f32>) -> <f32>\n"
        " reducer(%arg8: <f32>, %arg9: <f32>)  {\n  stablehlo.return %arg9 : <f32>\n}",
        *("%arg9 : <f32>=>%arg9, %arg8 : <f32>, <f32>", "return 1 values"),
    ),
    (
        '"stablehlo.reduce_window"(%arg0, %arg1) <{base_dilations = array<i64: 2>, padding = dense<[[1, 0]]> :'
        f" <1x2xi64>, window_dimensions = array<i64: 3>, window_strides = array<i64: 2>}}> {ADD}"
        " : (<5xf32>, <f32>) -> <4xf32>",
        *("4x=>5x", INCOMPATIBLE, "i64: 3=>i64: 0", "positive", "i64: 3=>i64: 3, 3", "1 entries"),
    ),
    (
        '"stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 2>}>'
        f" {LESS[:-1]}, {ADD[1:]} : (<5xf32>, <4xf32>, <f32>) -> <5xf32>",
        *("4x=>3x", "for each window"),
    ),
    (
        f'"stablehlo.map"(%arg0, %arg1) <{{dimensions = array<i64: 0>}}> {LESS} : (<2xf32>, <2xf32>) -> <2xi1>',
        *("2xi1=>2xf32", INCOMPATIBLE),
    ),
    (
        f'"stablehlo.sort"(%arg0) <{{dimension = 0 : i64, is_stable = true}}> {LESS} : (<2xf32>) -> <2xf32>',
        *("= 0=>= 1", "in range", "2xf32=>>2xi32", "comparator to take"),
    ),
    (
        '"stablehlo.if"(%arg0) ({\n  stablehlo.return %arg0 : <i1>\n}, {\n  stablehlo.return %arg0 : <i1>\n})'
        " : (<i1>) -> <i1>",
        *("return %arg0 : <i1>=>return", "branch 1 to return"),
    ),
    (
        '"stablehlo.case"(%arg0) ({\n  stablehlo.return %arg0 : <i32>\n}) : (<i32>) -> <i32>',
        "<i32>=>><1xi32>",
        "scalar",
    ),
    (
        "stablehlo.while(%iterArg = %arg0) : <i1>\ncond {\n  stablehlo.return %iterArg : <i1>\n} do {\n"
        "  stablehlo.return %iterArg : <i1>\n}",
        *("i1=>>i32", "condition to return"),
    ),
    ("stablehlo.optimization_barrier %arg0 : <2xf32>",),
    ("stablehlo.get_tuple_element %arg0[1] : (tuple<<f32>, <i1>>) -> <i1>", "[1]=>[2]", "out of bounds"),
    (f"stablehlo.create_token : {TOKEN}",),
    (f"stablehlo.after_all %arg0, %arg1 : {TOKEN}",),
    ("stablehlo.replica_id : <ui32>", "ui32=>i32", "must be"),
    (
        "stablehlo.custom_call @f(%arg0) {api_version = 4 : i32, backend_config = {n = 1 : i32}, operand_layouts ="
        " [dense<[1, 0]> : <2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<"
        "output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts ="
        " [dense<[0, 1]> : <2xindex>]} : (<2x3xf32>) -> <2x3xf32>",
        *("= 4=>= 1", "a string", "[1, 0]=>[1, 1]", "does not order", "index = 0=>index = 1", "out of bounds"),
    ),
    (
        f'"stablehlo.all_gather"(%arg0) <{{all_gather_dim = 0 : i64, {GROUPS}}}> : (<2x3xf32>) -> <4x3xf32>',
        *("4x3=>5x3", "multiple", "[0, 1]=>[0, 2]", "all ids", "[0, 1]=>[1, 1]", "distinct"),
    ),
    (f'"stablehlo.all_reduce"(%arg0) <{{{GROUPS}}}> {ADD} : (<2xf32>) -> <2xf32>', "2xf32=>3xf32", INCOMPATIBLE),
    (
        f'"stablehlo.reduce_scatter"(%arg0) <{{{GROUPS}, scatter_dimension = 0 : i64}}> {ADD} : (<4xf32>) -> <2xf32>',
        *("4x=>5x", "multiple"),
    ),
    (
        f'"stablehlo.all_to_all"(%arg0) <{{concat_dimension = 0 : i64, {GROUPS}, split_count = 2 : i64,'
        " split_dimension = 1 : i64}> : (<3x4xf32>) -> <6x2xf32>",
        *("3x4=>3x5", "cannot split"),
    ),
    (f'"stablehlo.collective_broadcast"(%arg0) <{{{GROUPS}}}> : (<2xf32>) -> <2xf32>', "[0, 1]=>[1, 1]", "distinct"),
    (
        '"stablehlo.collective_permute"(%arg0) <{source_target_pairs = dense<[[0, 1], [1, 2]]> : <2x2xi64>}>'
        " : (<2xf32>) -> <2xf32>",
        *("[1, 2]=>[2, 1]", "distinct"),
    ),
    (f'"stablehlo.infeed"(%arg0) <{{infeed_config = ""}}> : ({TOKEN}) -> (<2xf32>, {TOKEN})', f", {TOKEN}=>", "token"),
    (f'"stablehlo.outfeed"(%arg0, %arg1) <{{outfeed_config = "a"}}> : (<2xf32>, {TOKEN}) -> {TOKEN}',),
    (
        f'"stablehlo.send"(%arg0, %arg1) <{{{CHANNEL}}}> : (<2xf32>, {TOKEN}) -> {TOKEN}',
        "type = 1=>type = 2",
        "channel",
    ),
    (f'"stablehlo.recv"(%arg0) <{{{CHANNEL}}}> : ({TOKEN}) -> (<2xf32>, {TOKEN})', "type = 1=>type = 3", "channel"),
]


def _split(types):
    parts, depth = [""], 0
    for character in types:
        depth += (character == "<") - (character == ">")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def function(op):
    """A function around the op. `<2xf32>` is short for a tensor type."""
    op = re.sub(r"(?<![\w=])<(?=[\d?]+x|[a-z]+\d+>)", "tensor<", op)
    lines = op.splitlines()
    signature = lines[-1] if op.startswith('"') else lines[0]
    inputs, arrow, outputs = signature.rpartition(" : ")[2].partition(" -> ")
    count = len(set(re.findall(r"%arg[0-7]", op)))
    types = _split(inputs.strip("()"))
    types += types[-1:] * count
    arguments = ", ".join(f"%arg{at}: {types[at]}" for at in range(count))
    results = len(_split(outputs.strip("()"))) if arrow else 1
    return f"func.func @f({arguments}) {{\n%0:{results} = {op}\nreturn\n}}"


def _broken(op, edit):
    old, new = re.split("=>>?", edit)
    assert old in op, edit
    return op.replace(old, new, -1 if "=>>" in edit else 1)


VALID = [function(op) for op, *_ in CASES]
INVALID = [
    (function(_broken(op, edit)), message)
    for op, *faults in CASES
    for edit, message in zip(faults[::2], faults[1::2], strict=True)
]
