// Builtins that reach the device's own machinery. Each PUT writes the next element of the work-item's row.
#define PUT(x) *out++ = (x)
#define PUT4(x) { __typeof__(x) v = (x); PUT(v.s0); PUT(v.s1); PUT(v.s2); PUT(v.s3); }
#define ROW size_t id = get_global_id(0); global double *out = rows + 128 * id; int4 i = vload4(id, in); uint4 u = as_uint4(i)

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t repeated = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_NEAREST;

float4 through(image2d_t image, sampler_t sampler, float2 at) { return read_imagef(image, sampler, at); }

kernel void write_images(global const int *in, global double *rows, write_only image2d_t floats,
                         write_only image2d_t bytes, write_only image2d_t shorts, write_only image3d_t volume,
                         write_only image2d_array_t layers, write_only image1d_t line) {
  ROW;
  int2 at = (int2)(id % 8, id / 8);
  write_imagef(floats, at, convert_float4(i >> 24));
  write_imageui(bytes, at, u >> 23);
  write_imagei(shorts, at, i >> 15);
  write_imagef(volume, (int4)(id % 4, id / 4 % 4, id / 16, 0), convert_float4(u >> 24));
  write_imagef(layers, (int4)(id % 4, id / 4 % 4, id / 16, 0), convert_float4(u >> 28));
  write_imagef(line, id, (float4)id);
  PUT(get_image_width(floats)); PUT(get_image_height(floats)); PUT(get_image_depth(volume)); PUT(get_image_width(line));
}

kernel void read_images(global const int *in, global double *rows, image2d_t floats, image2d_t bytes, image2d_t shorts,
                        image3d_t volume, image2d_array_t layers, image1d_t line, sampler_t given) {
  ROW;
  int2 at = i.xy % 10, inside = convert_int2(u.xy % 4);
  float4 f = convert_float4(i >> 24) / 64;
  PUT4(read_imagef(floats, nearest, at)); PUT4(read_imagef(floats, bordered, at)); PUT4(read_imagef(floats, inside));
  PUT4(read_imagef(floats, repeated, f.xy)); PUT4(through(floats, mirrored, f.xy)); PUT4(through(floats, given, f.zw));
  PUT4(read_imageui(bytes, nearest, at)); PUT4(read_imageui(bytes, inside)); PUT4(read_imagei(shorts, nearest, at));
  PUT4(read_imagef(volume, repeated, f)); PUT4(read_imagef(layers, nearest, (int4)(at, id % 2, 0)));
  PUT4(read_imagef(line, nearest, at.x)); PUT4(get_image_dim(volume)); PUT(get_image_dim(bytes).y);
  PUT(get_image_array_size(layers)); PUT(get_image_channel_order(bytes)); PUT(get_image_channel_data_type(shorts));
}

kernel void groups(global const int *in, global double *rows) {
  ROW;
  PUT(get_sub_group_size()); PUT(get_max_sub_group_size()); PUT(get_num_sub_groups()); PUT(get_sub_group_local_id());
  PUT(sub_group_reduce_add(i.x >> 8)); PUT(sub_group_reduce_min(u.x)); PUT(sub_group_reduce_max((float)i.y));
  PUT(sub_group_scan_inclusive_max(i.x)); PUT(sub_group_scan_exclusive_add(u.z)); PUT(sub_group_broadcast(i.w, 2));
  PUT(sub_group_any(i.x > 1 << 30) != 0); PUT(sub_group_all(i.x < 1 << 30) != 0); PUT(sub_group_ballot(i.x > 0).x);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  PUT(sub_group_shuffle(i.x, u.y % 8)); PUT(sub_group_shuffle_xor(u.x, 3));
  PUT(work_group_scan_inclusive_min(u.x)); PUT(work_group_reduce_add((long)i.x)); PUT(work_group_all(i.x < 1 << 30) != 0);
  PUT(work_group_reduce_min((double)i.x)); PUT(work_group_broadcast(i.x, 1, 0));
}

kernel void copies(global const int *in, global double *rows, global int *scattered) {
  ROW;
  local int4 dense[8];
  local short apart[8];
  size_t group = get_group_id(0), at = 7 - get_local_id(0);
  event_t events[2];
  events[0] = async_work_group_copy(dense, (global const int4 *)in + 8 * group, 8, 0);
  events[1] = async_work_group_strided_copy(apart, (global const short *)in + group, 8, 3, 0);
  wait_group_events(2, events);
  PUT4(+dense[at]); PUT(apart[at]);
  event_t back = async_work_group_strided_copy(scattered + group, (local const int *)dense, 8, 4, 0);
  wait_group_events(1, &back);
}

#define ROUNDED(type, x) PUT(convert_##type##_rte(x)); PUT(convert_##type##_rtz(x)); PUT(convert_##type##_rtp(x)); PUT(convert_##type##_rtn(x))
#define HALVES(mode) vstore_half##mode(f.x, 0, h); vstore_half3##mode(f.yzw, 1, h); vstorea_half3##mode(f.wzy, 2, h); \
  PUT(vload_half(0, h)); PUT(vload_half3(1, h).z); PUT(vloada_half3(2, h).y)

kernel void conversions(global const int *in, global double *rows) {
  ROW;
  float4 f = convert_float4(i >> 12) / 64;
  long wide = upsample(i.x, u.y);
  ROUNDED(int, f.x); ROUNDED(char_sat, f.y / 32); ROUNDED(ushort_sat, f.z * 16); ROUNDED(long_sat, (double)wide * 2);
  ROUNDED(float, i.x); ROUNDED(float, u.x); ROUNDED(float, wide); ROUNDED(double, (ulong)wide); ROUNDED(float, i.x / 3.0);
  PUT4(convert_uchar4_sat_rte(f / 16)); PUT4(convert_short4_sat(i >> 15)); PUT4(convert_uint4_sat(f * 1e6f));
  PUT(convert_int_sat(f.x * NAN));
  ushort8 memory[2];
  half *h = (half *)memory;
  HALVES(); HALVES(_rte); HALVES(_rtz); HALVES(_rtp); HALVES(_rtn);
  vstore_half(i.x / 1e5, 1, h); PUT(vload_half(1, h));
  vstore3(convert_ushort3(u.xyz), 1, (ushort *)memory); PUT(vload3(1, (ushort *)memory).z); PUT(vload16(1, in).sb);
}

kernel void atomics(global const int *in, global double *rows, global int *cells) {
  ROW;
  local atomic_uint near[8];
  local atomic_long far[8];
  local int old[8];
  size_t at = get_local_id(0);
  global int *cell = cells + id;
  atomic_init(near + at, u.x); atomic_init(far + at, i.x); old[at] = i.y;
  PUT(atomic_fetch_max(near + at, u.y)); PUT(atomic_fetch_sub(near + at, 7u)); PUT(atomic_fetch_xor(near + at, u.z));
  PUT(atomic_fetch_and(near + at, u.w)); PUT(atomic_fetch_or(near + at, 5u)); PUT(atomic_load(near + at));
  PUT(atomic_fetch_add_explicit(far + at, 1L << 40, memory_order_acq_rel, memory_scope_work_group));
  long guess = 0;
  while (!atomic_compare_exchange_weak(far + at, &guess, guess / 3));
  PUT(atomic_load_explicit(far + at, memory_order_acquire));
  PUT(atomic_flag_test_and_set((global atomic_flag *)cell)); PUT(atomic_flag_test_and_set((global atomic_flag *)cell));
  atomic_flag_clear((global atomic_flag *)cell);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
  PUT(atom_inc(cell)); PUT(atom_min(cell, i.x)); PUT(atom_max((global uint *)cell, u.y)); PUT(atomic_dec(cell));
  PUT(atomic_cmpxchg(old + at, i.y, 3)); PUT(atomic_min(old + at, i.z)); PUT(atomic_xchg(old + at, 0));
  PUT(atomic_xchg((local float *)old + at, 1.5f)); PUT(atomic_exchange((local atomic_float *)old + at, 2.5f));
}

kernel void prints(global const int *in, global double *rows) {
  ROW;
  if (id == 1) printf("%s %d %#x %hhd %ld %.2f %v2hld %.1v4hlf %c%%\n", "text", i.x, u.y, (char)i.z, (long)i.w << 9,
                      i.x / 7.0f, i.xy, convert_float4(i >> 28), 'a');
}
