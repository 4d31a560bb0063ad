"""The named ops that are nothing but a formula. A row becomes a class when it is first used, in `named_ops`.

A row holds the operands, the value of an element and, if it is not the usual one, the order of the loops. `notation`
and `formulas` say how to read them.
"""

MULTIPLY_ADD = "C + cast(A) * cast(B)"
_QUANTIZED = "C + (cast(A) - cast(a_zero)) * (cast(B) - cast(b_zero))"
_ZEROS = "a_zero, b_zero"

_SUM = "C + cast(A)"
_MAX, _MAX_UNSIGNED = "max(C, cast(A))", "max_unsigned(C, cast_unsigned(A))"
_MIN, _MIN_UNSIGNED = "min(C, cast(A))", "min_unsigned(C, cast_unsigned(A))"

_W = "window(w, kw)"
_HW = f"window(h, kh), {_W}"
_DHW = f"window(d, kd), {_HW}"

# Two steps of a linear congruential generator, scaled to the range.
_STEP = "({}) * i32(1103515245) + i32(12345)"
_BITS = _STEP.format(f"i32(n) + ({_STEP.format('i32(m) + seed')})")
_RANDOM = f"cast((f64(2147483647) + f64({_BITS})) * ((high - low) * f64(2.3283064e-10)) + low)"

_NWC_POOL = f"A[n, {_W}, c], B[kw] -> C[n, w, c]"
_NCW_POOL = f"A[n, c, {_W}], B[kw] -> C[n, c, w]"
_NHWC_POOL = f"A[n, {_HW}, c], B[kh, kw] -> C[n, h, w, c]"
_NCHW_POOL = f"A[n, c, {_HW}], B[kh, kw] -> C[n, c, h, w]"
_NDHWC_POOL = f"A[n, {_DHW}, c], B[kd, kh, kw] -> C[n, d, h, w, c]"

ROWS: dict[str, tuple[str, ...]] = {
    "exp": ("A -> C", "exp(A)"),
    "log": ("A -> C", "log(A)"),
    "abs": ("A -> C", "abs(A)"),
    "ceil": ("A -> C", "ceil(A)"),
    "floor": ("A -> C", "floor(A)"),
    "negf": ("A -> C", "negf(A)"),
    "reciprocal": ("A -> C", "reciprocal(A)"),
    "round": ("A -> C", "round(A)"),
    "sqrt": ("A -> C", "sqrt(A)"),
    "rsqrt": ("A -> C", "rsqrt(A)"),
    "square": ("A -> C", "square(A)"),
    "tanh": ("A -> C", "tanh(A)"),
    "erf": ("A -> C", "erf(A)"),
    "add": ("A, B -> C", "A + B"),
    "sub": ("A, B -> C", "A - B"),
    "mul": ("A, B -> C", "A * B"),
    "div": ("A, B -> C", "A / B"),
    "div_unsigned": ("A, B -> C", "div_unsigned(A, B)"),
    "max": ("A, B -> C", "max(A, B)"),
    "min": ("A, B -> C", "min(A, B)"),
    "powf": ("A, B -> C", "powf(A, B)"),
    "select": ("condition, A, B -> C", "select(condition, A, B)"),
    "fill_rng_2d": ("low, high, seed -> C[m, n]", _RANDOM),
    "dot": ("A[k], B[k] -> C", MULTIPLY_ADD),
    "matvec": ("A[m, k], B[k] -> C[m]", MULTIPLY_ADD),
    "vecmat": ("A[k], B[k, n] -> C[n]", MULTIPLY_ADD),
    "batch_matvec": ("A[b, m, k], B[b, k] -> C[b, m]", MULTIPLY_ADD),
    "batch_vecmat": ("A[b, k], B[b, k, n] -> C[b, n]", MULTIPLY_ADD),
    "mmt4d": ("A[m, k, i, l], B[n, k, j, l] -> C[m, n, i, j]", MULTIPLY_ADD, "m n k i j l"),
    "batch_mmt4d": ("A[b, m, k, i, l], B[b, n, k, j, l] -> C[b, m, n, i, j]", MULTIPLY_ADD, "b m n k i j l"),
    "quantized_matmul": (f"A[m, k], B[k, n], {_ZEROS} -> C[m, n]", _QUANTIZED),
    "quantized_batch_matmul": (f"A[b, m, k], B[b, k, n], {_ZEROS} -> C[b, m, n]", _QUANTIZED),
    "conv_1d": ("A[w + kw], B[kw] -> C[w]", MULTIPLY_ADD),
    "conv_2d": ("A[h + kh, w + kw], B[kh, kw] -> C[h, w]", MULTIPLY_ADD),
    "conv_3d": ("A[d + kd, h + kh, w + kw], B[kd, kh, kw] -> C[d, h, w]", MULTIPLY_ADD),
    "conv_1d_nwc_wcf": (f"A[n, {_W}, c], B[kw, c, f] -> C[n, w, f]", MULTIPLY_ADD),
    "conv_1d_ncw_fcw": (f"A[n, c, {_W}], B[f, c, kw] -> C[n, f, w]", MULTIPLY_ADD),
    "conv_2d_nhwc_hwcf": (f"A[n, {_HW}, c], B[kh, kw, c, f] -> C[n, h, w, f]", MULTIPLY_ADD),
    "conv_2d_nhwc_hwcf_q": (f"A[n, {_HW}, c], B[kh, kw, c, f], {_ZEROS} -> C[n, h, w, f]", _QUANTIZED),
    "conv_2d_nhwc_fhwc": (f"A[n, {_HW}, c], B[f, kh, kw, c] -> C[n, h, w, f]", MULTIPLY_ADD),
    "conv_2d_nhwc_fhwc_q": (f"A[n, {_HW}, c], B[f, kh, kw, c], {_ZEROS} -> C[n, h, w, f]", _QUANTIZED),
    "conv_2d_nchw_fchw": (f"A[n, c, {_HW}], B[f, c, kh, kw] -> C[n, f, h, w]", MULTIPLY_ADD),
    "conv_2d_nchw_fchw_q": (f"A[n, c, {_HW}], B[f, c, kh, kw], {_ZEROS} -> C[n, f, h, w]", _QUANTIZED),
    "conv_2d_ngchw_fgchw": (f"A[n, g, c, {_HW}], B[f, g, c, kh, kw] -> C[n, g, f, h, w]", MULTIPLY_ADD),
    "conv_2d_ngchw_gfchw": (f"A[n, g, c, {_HW}], B[g, f, c, kh, kw] -> C[n, g, f, h, w]", MULTIPLY_ADD),
    "conv_2d_ngchw_gfchw_q": (f"A[n, g, c, {_HW}], B[g, f, c, kh, kw], {_ZEROS} -> C[n, g, f, h, w]", _QUANTIZED),
    "conv_2d_nhwgc_gfhwc": (f"A[n, {_HW}, g, c], B[g, f, kh, kw, c] -> C[n, h, w, g, f]", MULTIPLY_ADD),
    "conv_2d_nhwgc_gfhwc_q": (f"A[n, {_HW}, g, c], B[g, f, kh, kw, c], {_ZEROS} -> C[n, h, w, g, f]", _QUANTIZED),
    "conv_3d_ndhwc_dhwcf": (f"A[n, {_DHW}, c], B[kd, kh, kw, c, f] -> C[n, d, h, w, f]", MULTIPLY_ADD),
    "conv_3d_ndhwc_dhwcf_q": (f"A[n, {_DHW}, c], B[kd, kh, kw, c, f], {_ZEROS} -> C[n, d, h, w, f]", _QUANTIZED),
    "conv_3d_ncdhw_fcdhw": (f"A[n, c, {_DHW}], B[f, c, kd, kh, kw] -> C[n, f, d, h, w]", MULTIPLY_ADD),
    "depthwise_conv_1d_nwc_wc": (f"A[n, {_W}, c], B[kw, c] -> C[n, w, c]", MULTIPLY_ADD),
    "depthwise_conv_1d_ncw_cw": (f"A[n, c, {_W}], B[c, kw] -> C[n, c, w]", MULTIPLY_ADD, "n w c kw"),
    "depthwise_conv_1d_nwc_wcm": (f"A[n, {_W}, c], B[kw, c, m] -> C[n, w, c, m]", MULTIPLY_ADD),
    "depthwise_conv_2d_nhwc_hwc": (f"A[n, {_HW}, c], B[kh, kw, c] -> C[n, h, w, c]", MULTIPLY_ADD),
    "depthwise_conv_2d_nhwc_hwc_q": (f"A[n, {_HW}, c], B[kh, kw, c], {_ZEROS} -> C[n, h, w, c]", _QUANTIZED),
    "depthwise_conv_2d_nchw_chw": (f"A[n, c, {_HW}], B[c, kh, kw] -> C[n, c, h, w]", MULTIPLY_ADD, "n h w c kh kw"),
    "depthwise_conv_2d_nhwc_hwcm": (f"A[n, {_HW}, c], B[kh, kw, c, m] -> C[n, h, w, c, m]", MULTIPLY_ADD),
    "depthwise_conv_2d_nhwc_hwcm_q": (f"A[n, {_HW}, c], B[kh, kw, c, m], {_ZEROS} -> C[n, h, w, c, m]", _QUANTIZED),
    "depthwise_conv_3d_ndhwc_dhwc": (
        f"A[n, {_DHW}, c], B[kd, kh, kw, c] -> C[n, d, h, w, c]",
        MULTIPLY_ADD,
        "n d h w kd kh kw c",
    ),
    "depthwise_conv_3d_ncdhw_cdhw": (
        f"A[n, c, {_DHW}], B[c, kd, kh, kw] -> C[n, c, d, h, w]",
        MULTIPLY_ADD,
        "n d h w kd kh kw c",
    ),
    "depthwise_conv_3d_ndhwc_dhwcm": (
        f"A[n, {_DHW}, c], B[kd, kh, kw, c, m] -> C[n, d, h, w, c, m]",
        MULTIPLY_ADD,
        "n d h w m kd kh kw c",
    ),
    "pooling_nwc_sum": (_NWC_POOL, _SUM),
    "pooling_nwc_max": (_NWC_POOL, _MAX),
    "pooling_nwc_max_unsigned": (_NWC_POOL, _MAX_UNSIGNED),
    "pooling_nwc_min": (_NWC_POOL, _MIN),
    "pooling_nwc_min_unsigned": (_NWC_POOL, _MIN_UNSIGNED),
    "pooling_ncw_sum": (_NCW_POOL, _SUM),
    "pooling_ncw_max": (_NCW_POOL, _MAX),
    "pooling_nhwc_sum": (_NHWC_POOL, _SUM),
    "pooling_nhwc_max": (_NHWC_POOL, _MAX),
    "pooling_nhwc_max_unsigned": (_NHWC_POOL, _MAX_UNSIGNED),
    "pooling_nhwc_min": (_NHWC_POOL, _MIN),
    "pooling_nhwc_min_unsigned": (_NHWC_POOL, _MIN_UNSIGNED),
    "pooling_nchw_sum": (_NCHW_POOL, _SUM),
    "pooling_nchw_max": (_NCHW_POOL, _MAX),
    "pooling_ndhwc_sum": (_NDHWC_POOL, _SUM),
    "pooling_ndhwc_max": (_NDHWC_POOL, _MAX),
    "pooling_ndhwc_min": (_NDHWC_POOL, _MIN),
}


def class_name(mnemonic: str) -> str:
    """`conv_2d_nhwc_hwcf` is `Conv2DNhwcHwcf`."""
    return {"negf": "NegF", "powf": "PowF"}.get(mnemonic) or mnemonic.title().replace("_", "")
