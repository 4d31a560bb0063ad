// What clang says beyond the instructions: hints, attributes, assembly, strict floats, and debug information.
int printf(const char *, ...);
void *malloc(unsigned long);
void use(void *);

enum colour { RED, GREEN = -4, HUGE = 1 << 30 };
struct cell { struct cell *next; enum colour colour : 8; _Bool flag; double weights[3]; };

static _Thread_local int depth __attribute__((tls_model("initial-exec")));
int table[8] __attribute__((model("large")));

#define SWAP(a, b) do { int held = a; a = b; b = held; } while (0)
#define ROTATE(a, b, c) do { SWAP(a, b); SWAP(b, c); } while (0)

static int rotated(int *p) { ROTATE(p[0], p[1], p[2]); return p[0] + ++depth; }
int twice(int *p) { return rotated(p) * rotated(p + 3); }

int copy(struct cell *restrict to, const struct cell *from) {
  struct cell local = *from;
  use(&local);
  *to = local;
  if (__builtin_expect(to->flag, 0)) printf("a"), printf("%d", 1);
  return __builtin_unpredictable(to->colour == GREEN) ? table[depth & 7] : 2;
}

float sum(float *restrict a, const float *b, int n) {
#pragma float_control(precise, off)
  float total = 0;
#pragma clang loop vectorize(assume_safety) unroll_count(2)
  for (int i = 0; i < n; i++) total += a[i] = b[i] * 2;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < n; i++) { int both = i + n; use(a + i); }
  return total;
}

double strict(double a, float b, int n) {
#pragma STDC FENV_ACCESS ON
  return a < b ? a * b + n : __builtin_sqrt((float)a / 3);
}

int jump(int x) {
  int out;
  __asm__ goto("movl %1, %0; testl %0, %0; jz %l2" : "=r"(out) : "r"(x) : "cc" : zero);
  use(0);
  return out;
zero:
  return -1;
}

unsigned long assembly(int *p) {
  register unsigned long r;
  __asm__ volatile("incl %1; movq $1, %0" : "=r"(r), "+m"(*p));
  return r;
}

register unsigned long stack __asm__("rsp");
unsigned long top(void) { return stack; }

int choose(int x) {
  int y = 7;
  switch (x) { case 1: case 5: case 900: break; case 2: use(malloc(x)); y = 3; break; default: use(0); y = x; }
  return y;
}
