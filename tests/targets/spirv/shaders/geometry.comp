#version 450
// Structs, matrices, constant tables, functions and GLSL.std.450.
layout(local_size_x = 8, local_size_y = 2) in;

struct Particle { vec4 position; mat3 turn; float mass; uint flags[2]; };
struct Pair { float low; ivec2 high; };
layout(std430, binding = 0) buffer Particles { Particle particles[]; };
layout(std140, binding = 1) uniform Settings { mat4 view; Particle first; vec3 wind; double exact; } settings;
layout(binding = 2, rgba8) uniform image2D picture;
layout(binding = 3) uniform sampler2D colours;
layout(binding = 4, r32i) uniform iimage2D counts;

const Pair PAIRS[2] = Pair[](Pair(1.0, ivec2(2, 3)), Pair(4.0, ivec2(5, 6)));
const float WEIGHTS[3] = float[](0.25, 0.5, 0.25);
const mat2 SWAP = mat2(0, 1, 1, 0);
float spent = 1.5;

float shape(float x) { return smoothstep(0.0, 1.0, fract(x)) + step(0.5, x) + trunc(x) + radians(x); }
float shape(vec3 v) { return length(cross(normalize(v), reflect(v, settings.wind))) + distance(v, v.zyx); }
void split(float x, out float whole, inout int exponent) { spent += modf(x, whole) + frexp(x, exponent); }

void main() {
  uint at = gl_GlobalInvocationID.x;
  Particle p = particles[at];
  int exponent = 0;
  float whole;
  split(p.mass, whole, exponent);
  p.turn = inverse(p.turn) * transpose(settings.first.turn) + outerProduct(settings.wind, p.position.xyz);
  p.position = settings.view * p.position * determinant(p.turn) + unpackUnorm4x8(p.flags[0]);
  p.position.xy = SWAP * mix(p.position.zw, vec2(PAIRS[at & 1].high), WEIGHTS[at % 3]);
  p.mass = shape(p.mass) + shape(p.position.xyz) + atan(whole, spent) + pow(2.0, float(exponent)) + float(settings.exact);
  p.mass += clamp(sin(p.mass), -1.0, 1.0) + inversesqrt(abs(p.mass)) + mod(p.mass, 2.0) + ldexp(p.mass, exponent);
  p.flags[1] = findMSB(at) + findLSB(at) + bitCount(at) + min(at, 3u) + sign(exponent) + packHalf2x16(p.position.xy);
  p.flags[0] = bitfieldExtract(at, 1, 2) + floatBitsToUint(p.mass) + (at << exponent);
  p.flags[0]++;
  if (any(isnan(p.position)) || all(lessThan(p.position, vec4(0)))) p.mass = 0;
  ivec2 place = ivec2(gl_GlobalInvocationID.xy) % imageSize(picture);
  imageStore(picture, place, imageLoad(picture, place) + textureLod(colours, vec2(textureSize(colours, 0)), 0));
  imageAtomicAdd(counts, place, int(texelFetch(colours, place, 0).x));
  atomicCompSwap(particles[0].flags[0], 0, atomicExchange(particles[1].flags[0], at));
  particles[at] = p;
}
