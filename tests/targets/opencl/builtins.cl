// Each PUT writes the next element of the work-item's row.
#define PUT(x) *out++ = (x)
#define PUT4(x) PUT((x).s0 + 3 * (x).s1 + 5 * (x).s2 + 7 * (x).s3)

kernel void builtins(global const int *in, global double *rows, global atomic_int *cells) {
  size_t id = get_global_id(0);
  global double *out = rows + 128 * id;
  int4 i = vload4(id, in);
  uint4 u = as_uint4(i);
  float4 f = convert_float4(i >> 20) / 8, whole;
  int4 exponent;
  uint axis = u.x % 5;

  PUT(get_work_dim()); PUT(get_global_size(axis)); PUT(get_local_id(axis)); PUT(get_num_groups(7));
  PUT(get_global_offset(0)); PUT(get_global_linear_id()); PUT(get_local_linear_id());

  PUT4(convert_long4(min(i, 5))); PUT4(convert_long4(max(u, 5u))); PUT4(clamp(f, -3.0f, 4.0f));
  PUT(abs(i.x)); PUT(abs_diff(i.x, i.y)); PUT(abs_diff(u.x, u.y)); PUT(rhadd(i.x, i.y)); PUT(mad_sat(u.x, 2u, u.y));
  PUT(mul24(i.x >> 20, i.y >> 20)); PUT(mad_hi(i.x, i.y, 3)); PUT(ctz(u.x)); PUT(bitselect(u.x, u.y, u.z));
  PUT4(step(0.5f, f)); PUT4(smoothstep(-90.0f, 90.0f, f)); PUT4(ldexp(f, 2)); PUT4(sign(f));
  PUT4(fract(f, &whole)); PUT4(whole); PUT4(frexp(f, &exponent)); PUT4(exponent);
  PUT(remquo(f.x, 3.0f, (int *)&exponent)); PUT(distance(f, whole)); PUT(dot(f.x, f.y)); PUT(pown(f.x, 2));
  PUT4(shuffle(f, u)); PUT4(shuffle2(f, whole, u));

  PUT(isless(f.x, f.y)); PUT4(isless(f, whole.wzyx)); PUT4(signbit(f)); PUT(isnormal(f.x)); PUT4(isnotequal(f, whole));
  PUT(any(i)); PUT(all(i.xy)); PUT(select(1, 2, i.x & 1)); PUT4(select(f, whole, i));

  PUT(convert_char_sat(i.x >> 23)); PUT(convert_uchar_sat(i.x >> 22)); PUT(convert_int_sat(u.x));
  PUT(convert_ulong_sat(i.x)); PUT(convert_short_sat(u.x >> 16)); PUT(convert_long(u.x)); PUT(convert_long_sat(i.x));
  PUT(convert_int_rtp(f.x)); PUT(convert_int_rtn(f.x)); PUT(convert_int_rte(f.x)); PUT(convert_uchar_sat(f.x));
  PUT(as_int(convert_float_rtz(i.x)) & 15); PUT(as_int(convert_float_rtp(u.x)) & 15);

  ushort halves[8];
  vstore_half4_rtz(f / 3, 0, (half *)halves); vstore_half(f.x, 4, (half *)halves);
  PUT4(vload_half4(0, (half *)halves)); PUT(vload_half(4, (half *)halves));

  uchar bytes[24];
  __builtin_memset(bytes, 7, 24);
  __builtin_memset(bytes + 2, i.x, u.y % 8);
  vstore8(as_uchar8(u.xy), 1, bytes);
  __builtin_memmove(bytes + u.z % 8, bytes + u.w % 8, 13);
  for (int at = 0; at < 6; at++) PUT4(convert_int4(vload4(at, bytes)));

  global atomic_int *cell = cells + id;
  int expected = 3;
  atomic_store(cell, 5);
  PUT(atomic_fetch_min_explicit(cell, -4, memory_order_relaxed, memory_scope_device));
  PUT(atomic_fetch_min((global atomic_uint *)cell, 9u));
  PUT(atomic_compare_exchange_strong(cell, &expected, 1)); PUT(expected);
  PUT(atomic_compare_exchange_strong(cell, &expected, 2));
  PUT(atomic_exchange(cell, 8)); PUT(atomic_load(cell));

  PUT(work_group_reduce_max(u.x)); PUT(work_group_reduce_min(i.x)); PUT(work_group_scan_exclusive_add(i.x >> 8));
  PUT(work_group_broadcast(f.x, 3)); PUT(work_group_any(i.x > 0) != 0);
}
