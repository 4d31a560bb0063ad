/* Much of what GNU C can do. It prints what it computes. */
#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define KEEP __attribute__((noinline))

typedef struct list { struct list *next; struct tree *owner; int key; } list;
struct tree { list items; struct tree *kids[2]; void (*visit)(struct tree); };
struct flags { unsigned a : 3; signed b : 9; _Bool c : 1; unsigned long wide : 40; int : 0; char tail[]; };
typedef union { float real; unsigned bits; struct { short low, high; }; } pun;
struct __attribute__((packed)) packed { char c; long l; };
enum colour { RED, GREEN = 5, BLUE };
typedef int four __attribute__((vector_size(16)));
static volatile int ticks;
static _Thread_local int own;
static const char *const names[] = {"zero", "one\n", "t\0wo", "\xff\"\\é"};
int table[8][8], scale = 3;

KEEP long bit_fields(struct flags *f, int n) {
  for (int i = 0; i < n; i++) { f->a += i; f->b -= 7 * i; f->c = !f->c; f->wide = f->wide * 3 + 1; }
  return f->a + f->b + f->c + f->wide + (f->a == 2 && f->b == 1);
}

KEEP int choose(long x, enum colour c, unsigned __int128 wide) {
  switch (x) { case -5: return 1; case 0: case 2: x += 4; /* falls through */ case 10 ... 20: x *= 3; break;
               case 1L << 40: return 9; default: x = -x; }
  switch (c) { case RED: return x; case GREEN: puts(names[1]); break; case BLUE: return x + own++; }
  switch (wide) { case (unsigned __int128)1 << 100: return 7; case -1: return 8; }
  return x / 3 + x % 7 + (int)(wide >> 64);
}

KEEP double sum(const char *format, ...) {
  va_list list, again;
  double total = 0;
  va_start(list, format);
  va_copy(again, list);
  for (; *format; format++)
    total += *format == 'd' ? va_arg(list, double) : *format == 'p' ? va_arg(list, struct packed).l : va_arg(list, int);
  va_end(list);
  va_end(again);
  return total;
}

KEEP int assembly(int x, int *p) {
  int y = x, z;
  __asm__ volatile("" ::: "memory");
  for (int i = 0; i < 3; i++) __asm__("" : "+r"(y), "=r"(z), "+m"(*p) : "1"(i), "i"(4));
  __asm__("");
  __asm__ goto("" :: "r"(y) :: out);
  y += z;
out:
  return y;
}

KEEP int interpret(const char *code, int step) {
  static void *const actions[] = {&&stop, &&add, &&twice};
  int value = 1;
  goto *actions[(int)*code++];
add: value += step * 3; goto *actions[(int)*code++];
twice: value *= 2; goto *actions[(int)*code++];
stop: return value;
}

static jmp_buf escape;
KEEP void leave(int n) { if (n > 2) longjmp(escape, n); }
KEEP int jumps(int k) {
  volatile int tries = 0;
  int got = setjmp(escape);
  if (got) return got * 10 + tries + k;
  for (int i = 0;; i++) { tries += k * 2; leave(i); }
}

KEEP int nested(int n) {
  __label__ done;
  int total = 0, rows[n][n + 1];
  struct { char pad[n]; int last; } varying;
  void add(int x) { total += x; if (total > 50) goto done; }
  varying.last = n;
  for (int i = 0; i < n; i++) for (int j = 0; j <= n; j++) add(rows[i][j] = i * j + varying.last);
done:
  return total;
}

KEEP double floats(double complex z, float f, long double l) {
  pun p = {.real = f};
  z = z * z + conj(z) / 2;
  __real__ z += p.high + (f != f) + __builtin_islessgreater(f, 1.5f) + (f < __builtin_inff());
  return creal(z) - cimag(z) + (double)(l * 0.1L) + -f + __builtin_fabs(f);
}

KEEP int vectors(four a, int n) {
  four b = {1, 2, n, 4}, ones = {1, 1, 1, 1};
  for (int i = 0; i < n; i++) a = (a + b * ones) ^ (a > b) ^ (a << 1);
  a[n & 3] = 5;
  return __builtin_shuffle(a, b)[0] + a[1];
}

KEEP int invariants(int *out, const int *in, int n, int a, int b, int *maybe) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) table[i & 7][j & 7] += a * b + i * scale;
    if (maybe) total += *maybe;
    if (b) total += a / b;
    if (a < 1000) total += a * 1000000;
    out[i] = *in + 1;
    total += ticks++;
  }
  return total;
}

static struct tree copy(struct tree t) { t.items.key++; return t; }
static void release(int *p) { ticks += *p; }

int main(void) {
  struct flags f = {1, -2, 1, 77};
  struct tree root = {{0, &root, 4}};
  int cells[6] = {1}, overflowed, counter = 0;
  printf("%ld\n", bit_fields(&f, 9));
  for (long x = -6; x < 22; x += 1) printf("%d ", choose(x, x & 1 ? BLUE : x & 2 ? RED : 3, (unsigned __int128)x << 99));
  printf("%g\n", sum("dip", 1.5, 2, (struct packed){1, 40}));
  printf("%d %d %d\n", assembly(3, cells), interpret("\1\2\1\2", 2), jumps(4));
  printf("%d %d %.4f %d\n", nested(2), nested(5), floats(1 + 2 * I, 2.5f, 3), vectors((four){5, 6, 7, 8}, 3));
  printf("%d ", invariants(cells, cells, 6, 2000000000, 0, 0));
  printf("%d %d %d\n", invariants(cells, cells + 2, 6, 7, 2, cells + 1), cells[5], table[3][2]);
  { __attribute__((cleanup(release))) int guard = 2; root = copy(root); }
  __atomic_fetch_add(&counter, __builtin_add_overflow(cells[0], 0x7fffffff, &overflowed), __ATOMIC_SEQ_CST);
  printf("%d %d %d %zu\n", root.items.owner->items.key, ticks, counter, strlen(names[ticks & 3]));
  if (__builtin_expect(ticks < 0, 0)) abort();
}
