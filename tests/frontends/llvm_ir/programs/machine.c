// A small stack machine, a hash table and some numerics: much of C in one program.
#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { PUSH, ADD, MUL, DUP, SWAP, OVER, DEC, JUMP_IF, DROP, HALT } Opcode;
typedef struct { unsigned opcode : 5; signed argument : 19; unsigned traced : 1; } Step;
typedef union { float real; uint32_t bits; unsigned char bytes[4]; } Word;
typedef struct Entry { struct Entry *next; int count; char key[]; } Entry;
typedef struct { double x, y, z; } Point;
typedef struct __attribute__((packed)) { char tag; int64_t value; } Packed;
typedef int Lanes __attribute__((vector_size(16)));

static const Step FACTORIAL[] = {
    {PUSH, 1}, {PUSH, 15}, {SWAP}, {OVER}, {MUL}, {SWAP}, {DEC}, {DUP}, {JUMP_IF, -7, 1}, {DROP}, {HALT}};
static const char *const WORDS[] = {"pear", "fig", "plum", "fig", "caf\xc3\xa9", "pear", "fig", "\xff\"\\"};
static int grid[3][4] = {{1, 2, 3, 4}, {0}, {9, 8, 7, 6}};
int *corner = &grid[2][3];
Packed packed = {'p', -5000000000};
_Thread_local int calls = 3;
static atomic_int tickets;
static Entry *buckets[7];
static jmp_buf escape;
static int started;
volatile int seed = 12345;

__attribute__((constructor)) static void start(void) { started = 42; }
__attribute__((destructor)) static void finish(void) { puts("done"); }

int64_t run_switch(const Step *step) {
  int64_t stack[16], *top = stack, other;
  for (;; step++) {
    switch (step->opcode) {
    case PUSH: *++top = step->argument; break;
    case ADD: top--; top[0] += top[1]; break;
    case MUL: top--; top[0] *= top[1]; break;
    case DUP: top[1] = top[0]; top++; break;
    case OVER: top[1] = top[-1]; top++; break;
    case SWAP: other = top[0]; top[0] = top[-1]; top[-1] = other; break;
    case DEC: --*top; break;
    case JUMP_IF: if (*top--) step += step->argument; break;
    case DROP: top--; break;
    default: return *top;
    }
  }
}

int run_threaded(const char *program) {
  static void *const targets[] = {&&stop, &&increment, &&twice};
  int total = 0;
  goto *targets[*program++ - '0'];
increment:
  total++;
  goto *targets[*program++ - '0'];
twice:
  total *= 2;
  goto *targets[*program++ - '0'];
stop:
  return total;
}

static uint32_t hash(const char *text) {
  uint32_t value = 2166136261u;
  while (*text) value = (value ^ (unsigned char)*text++) * 16777619u;
  return value << 7 | value >> 25;
}

Entry *intern(const char *key) {
  Entry **link = &buckets[hash(key) % 7];
  while (*link && strcmp((*link)->key, key)) link = &(*link)->next;
  if (!*link) {
    *link = calloc(1, sizeof(Entry) + strlen(key) + 1);
    memcpy((*link)->key, key, strlen(key));
  }
  return *link;
}

double sum(const char *kinds, ...) {
  va_list arguments, copy;
  va_start(arguments, kinds);
  va_copy(copy, arguments);
  double total = 0;
  for (; *kinds; kinds++) total += *kinds == 'i' ? va_arg(copy, int) : va_arg(copy, double);
  va_end(copy);
  va_end(arguments);
  return total;
}

__attribute__((noinline)) Point cross(Point a, Point b) {
  return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static inline void scale(int *restrict out, const int *restrict in, int count) {
#pragma clang loop unroll_count(2)
  for (int i = 0; i < count; i++) out[i] = in[i] * 3 + 1;
}

int median(int count) {
  int raw[count], scaled[count];
  unsigned state = seed;
  for (int i = 0; i < count; i++) raw[i] = (state = state * 1103515245 + 12345) >> 20;
  scale(scaled, raw, count);
  qsort(scaled, count, sizeof *scaled, descending);
  return scaled[count / 2];
}

int count_primes(int limit) {
  char *composite = calloc(limit, 1);
  int count = 0;
  for (int i = 2; i * i < limit; i++)
    for (int j = i * i; j < limit; j += i) composite[j] = 1;
  for (int i = 2; i < limit; i++) count += !composite[i];
  free(composite);
  return count;
}

int ackermann(int m, int n) {
  calls++;
  if (__builtin_expect(m == 0, 0)) return n + 1;
  return ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

_Noreturn static void give_up(int code) { longjmp(escape, code); }

static void numbers(void) {
  Word word = {.real = -0.1f * seed};
  long double third = 1.0L / 3 * seed;
  unsigned __int128 wide = ((unsigned __int128)seed << 100) / 977;
  double complex turned = (seed + 2.0 * I) * (0.5 - 1.5 * I);
  int product, overflowed = __builtin_mul_overflow(seed, 1 << 20, &product);
  printf("%08x %d %.18Lf %llx\n", word.bits, word.bytes[1], third, (unsigned long long)(wide >> 64));
  printf("%g %g %d %d\n", creal(turned), cimag(turned), overflowed, product);
  printf("%d %d %x\n", __builtin_popcount(seed), __builtin_clz(seed), __builtin_bswap32(seed));
  printf("%.6f %g %d %g\n", sqrt(seed), floor(-seed / 7.0), isnan(NAN * seed) != 0, fmax(seed, INFINITY));
  Lanes lanes = (Lanes){1, 2, 3, 4} * seed;
  lanes += __builtin_shufflevector(lanes, lanes, 3, 2, 1, 1);
  printf("%d %d\n", lanes[0], lanes[seed & 3]);
}

static void atomics(void) {
  int expected = 5, hidden = seed;
  atomic_fetch_add(&tickets, 5);
  int swapped = atomic_compare_exchange_strong(&tickets, &expected, 12);
  atomic_thread_fence(memory_order_acquire);
  atomic_fetch_xor_explicit(&tickets, 6, memory_order_relaxed);
  __asm__ volatile("" : "+r"(hidden), "+m"(expected) : : "memory");
  __asm__ volatile("" : "+m"(swapped));
  printf("%d %d %d\n", swapped, atomic_load(&tickets), hidden + expected);
}

int main(void) {
  printf("%d %lld %d\n", started, (long long)run_switch(FACTORIAL), run_threaded("1122120"));
  for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++) intern(WORDS[i])->count++;
  for (int i = 0; i < 7; i++)
    for (Entry *entry = buckets[i]; entry; entry = entry->next) printf("%s=%d\n", entry->key, entry->count);
  Point normal = cross((Point){1, 2, 3}, (Point){seed, 0.5, -1});
  printf("%g %g %g %g\n", normal.x, normal.y, normal.z, sum("idid", 1, 2.5, 3, 1e3));
  printf("%d %d %d\n", median(101), count_primes(seed), ackermann(2, 3));
  printf("%d %d %c %lld\n", calls, *corner + grid[1][seed & 3], packed.tag, (long long)packed.value);
  numbers();
  atomics();
  switch (setjmp(escape)) {
  case 0: give_up(7);
  case 7: puts("escaped");
  }
  return 0;
}
