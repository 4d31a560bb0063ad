// Kernels of the kinds that benchmark suites have. launches.py gives each its arguments.
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_global_int32_extended_atomics : enable
#define TILE 8

kernel void saxpy(float a, global const float *restrict x, global float *restrict y) {
  size_t i = get_global_id(0);
  y[i] = a * x[i] + y[i];
}

kernel void matmul(global const float *a, global const float *b, global float *c, int n) {
  int col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
  c[row * n + col] = sum;
}

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void matmul_tiled(global const float *a, global const float *b, global float *c, int n) {
  local float left[TILE][TILE], right[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum = mad(left[y][k], right[k][x], sum);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}

kernel void stencil(global const float *in, global float *out, int n) {
  int x = get_global_id(0), y = get_global_id(1), at = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[at] = 0.5f * in[at] + 0.125f * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n]);
}

kernel void reduce(global const int *in, global long *sums, local long *partial) {
  uint id = get_local_id(0);
  partial[id] = in[get_global_id(0)];
  for (uint step = get_local_size(0) / 2; step; step >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < step) partial[id] += partial[id + step];
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}

kernel void scan(global const uint *in, global uint *out, local uint *both) {
  int id = get_local_id(0), size = get_local_size(0);
  local uint *from = both, *to = both + size;
  from[id] = in[get_global_id(0)];
  for (int step = 1; step < size; step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    to[id] = id >= step ? from[id] + from[id - step] : from[id];
    local uint *old = from;
    from = to;
    to = old;
  }
  out[get_global_id(0)] = from[id];
}

kernel void histogram(global const uchar *in, global uint *bins) {
  local uint own[64];
  size_t id = get_local_id(0);
  own[id] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[in[get_global_id(0)] >> 2]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[id], own[id]);
}

kernel void extremes(global const int *in, global int *found, global uint *unsigned_found, global int *own) {
  int i = get_global_id(0), x = in[i], old;
  atom_min(&found[0], x);
  atom_max(&found[1], x);
  atom_inc(&found[2]);
  atomic_xor(&found[3], x);
  atomic_min(&unsigned_found[0], (uint)x);
  atomic_max(&unsigned_found[1], (uint)x);
  int before = atomic_xchg(&own[i], x);
  do old = atomic_add(&found[4], 0);
  while (atomic_cmpxchg(&found[4], old, old + (before & 7)) != old);
}

kernel void search(global const int *starts, global const int *edges, global const int *level, global int *next) {
  int node = get_global_id(0);
  if (level[node] != 1) return;
  for (int edge = starts[node]; edge < starts[node + 1]; edge++)
    if (level[edges[edge]] > 1) atomic_min(&next[edges[edge]], node);
}

kernel void spmv(global const int *starts, global const int *columns, global const double *x, global double *y) {
  int row = get_global_id(0);
  double sum = 0;
  for (int at = starts[row]; at < starts[row + 1]; at++) sum += x[columns[at]] / (1 + at % 3);
  y[row] = sum;
}

kernel void nbody(global const float4 *bodies, global float4 *forces, int count) {
  float3 own = bodies[get_global_id(0)].xyz, force = 0;
  for (int other = 0; other < count; other++) {
    float3 way = bodies[other].xyz - own;
    float inverse = rsqrt(dot(way, way) + 0.01f);
    force += way * bodies[other].w * inverse * inverse * inverse;
  }
  forces[get_global_id(0)] = (float4)(cross(force, own), length(force));
}

constant float weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

kernel void blur(global const uchar4 *in, global uchar4 *out, int n) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += weights[dy + 1][dx + 1] * convert_float4(in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)]);
  out[y * n + x] = convert_uchar4_sat_rte(sum / 8);
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void edges(read_only image2d_t image, global float4 *out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 change = read_imagef(image, nearest, at + (int2)(1, 0)) - read_imagef(image, nearest, at - (int2)(0, 1));
  out[at.y * get_image_width(image) + at.x] = fabs(change).wzyx;
}

typedef struct { char kind; float position[3]; short charge; long age; } Particle;
typedef struct { float step; int limit; } Settings;
constant Particle seeds[2] = {{1, {1, 2, 3}, -4, 5}, {2, {6, 7, 8}, 9, 1L << 40}};

static Particle moved(Particle p, const Settings *settings) {
  for (int axis = 0; axis < 3; axis++) p.position[axis] += settings->step * p.charge;
  p.age += settings->limit;
  return p;
}

kernel void particles(global Particle *all, Settings settings) {
  size_t i = get_global_id(0);
  Particle p = moved(all[i].kind & 2 ? seeds[i & 1] : all[i], &settings);
  all[i] = p;
}

kernel void median(global const int *in, global int *out) {
  int window[9], counts[16] = {0}, i = get_global_id(0);
  for (int k = 0; k < 9; k++) {
    int x = in[i + k], at = k;
    for (; at && window[at - 1] > x; at--) window[at] = window[at - 1];
    window[at] = x;
    counts[x & 15]++;
  }
  out[i] = window[4] ^ counts[i & 15];
}

kernel void bitonic(global uint *keys, uint stage, uint distance) {
  uint i = get_global_id(0), other = i ^ distance;
  if (other < i) return;
  uint low = min(keys[i], keys[other]), high = max(keys[i], keys[other]);
  bool rising = (i & stage) == 0;
  keys[i] = rising ? low : high;
  keys[other] = rising ? high : low;
}

kernel void options(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  float4 price = vload4(i, in) + 1.0f, cosine, whole;
  float4 d = (log(price) + 0.05f) / sqrt(price), sine = sincos(d, &cosine);
  float4 value = price * erfc(-d) - exp(-d) * pow(price, 0.5f) + sine * cosine + modf(price, &whole);
  vstore4(select(fmax(value, 1.0f), mix(whole, d, 0.25f), isgreater(price, (float4)1.5f)), i, out);
}

kernel void mandelbrot(global ushort *out, int n) {
  int x = get_global_id(0), y = get_global_id(1), steps = 0;
  int2 c = (int2)(x, y) * 12288 / n - (int2)(8192, 6144), z = 0;  // in units of 1/4096
  while (steps < 64 && !any(abs(z) > 8192u)) {
    z = (int2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) / 4096 + c;
    steps++;
  }
  out[y * n + x] = steps;
}

kernel void hash(global const uint *in, global ulong *out) {
  uint x = in[get_global_id(0)];
  ulong state = x;
  for (int round = 0; round < 12; round++) {
    switch (x % 7) {
      case 0: x = rotate(x, 13u) + 1; break;
      case 1:
      case 4: x += mul_hi(x, 0x9e3779b9u); continue;
      case 2: x ^= popcount(x) + clz(x); break;
      case 3: x = x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24; break;
      case 5: x = add_sat(x, 1u << 31) - convert_uchar_sat((int)x >> 22); break;
      default: goto done;
    }
    state = (state << 7 | state >> 57) * 0x100000001b3 + upsample(x, hadd(x, 5u));
  }
done:
  for (int k = 0; k < (x & 63); k++) state += k * k;
  out[get_global_id(0)] = state;
}

kernel void transpose(global const float *in, global float *out, int n) {
  local float line[TILE];
  size_t start = get_group_id(0) * TILE, row = get_global_id(1);
  event_t copied = async_work_group_copy(line, in + row * n + start, TILE, 0);
  wait_group_events(1, &copied);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) * n + row] = line[get_local_id(0)];
}

kernel void kmeans(global const float8 *points, constant float8 *centres, global int *nearest_centre) {
  float8 point = points[get_global_id(0)];
  float best = INFINITY;
  for (int k = 0; k < 16; k++) {
    float8 way = point - centres[k];
    float far = dot(way.lo, way.lo) + dot(way.hi, way.hi);
    if (far < best) best = far, nearest_centre[get_global_id(0)] = k;
  }
}

// One step of all-pairs shortest paths.
kernel void paths(global const int *lengths, global int *shorter, int n) {
  size_t to = get_global_id(0), from = get_global_id(1);
  int best = lengths[from * n + to];
  for (int via = 0; via < n; via++) best = min(best, lengths[from * n + via] + lengths[via * n + to]);
  shorter[from * n + to] = best;
}
