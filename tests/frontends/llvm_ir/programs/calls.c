// Calls whose inlining needs care. It prints the same before and after.
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct record { long values[5]; char tag; };
struct record shared = {{1, 2, 3, 4, 5}, 's'};
static const struct record fixed = {{5, 4, 3, 2, 1}, 'f'};

long total(struct record r) { long t = 0; for (int i = 0; i < 5; i++) t += r.values[i]; return t; }
long changed(struct record r, int i) { r.values[i] = 70; return r.values[2] + r.tag; }
struct record made(int n) { struct record r = fixed; r.values[n % 5] = n; return r; }
void scale(int n, const float *restrict from, float *restrict to) { for (int i = 0; i < n; i++) to[i] += 2 * from[i]; }
int added(int n, ...) { va_list list; va_start(list, n); int t = 0; while (n--) t += va_arg(list, int); va_end(list); return t; }
int squares(int n) { int a[n]; for (int i = 0; i < n; i++) a[i] = i * i; return a[n * 7 % (n - 1)]; }
int digits(int n) { char text[64]; snprintf(text, sizeof text, "%d", n); return strlen(text); }
int twice(int (*f)(int), int x) { return f(f(x)); }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
const char *word(int n) { switch (n) { case 0: return "none"; case 1: puts("so few"); case -7: return "one"; } return "many"; }

#ifdef HAZARDS
// mlir-opt's inliner changes what these compute.
int *volatile kept;
void (*volatile hook)(void);
void bump(void) { ++*kept; }
void run_hook(void) { hook(); }
int through_escaped_local(void) { int x = 0; kept = &x; hook = bump; x = 40; run_hook(); return x; }
int through_kept_pointer(int *restrict p) { kept = p; *p = 7; hook(); return *p; }
long after_overwrite(struct record r, int i) { shared.values[0] = -1; return r.values[i]; }
jmp_buf place;
void attempt(int *out) { if (!setjmp(place)) { *out = 9; longjmp(place, 1); } }
int grows(int n) { volatile char *p = __builtin_alloca(n); p[0] = 1; return p[0]; }

void hazards(int one) {
  int local = 0, result = 0, sum = 0;
  printf("%d\n", through_escaped_local());
  printf("%d %ld\n", through_kept_pointer(&local), after_overwrite(shared, one - 1));
  attempt(&result);
  for (int i = 0; i < 100000; i++) sum += grows(4096 * one);
  printf("%d %d\n", result, sum);
}
#else
void hazards(int one) {}
#endif

float from[4] = {1, 2, 3, 4}, to[4];

int main(int count, char **words) {
  struct record r = made(count + 6);
  for (int i = 2; i < 5; i++) {
    scale(i, from, to);
    printf("%d %d %ld\n", squares(i + count), twice(digits, i * 5000), changed(r, i));
  }
  printf("%ld %ld %d %d %s %g\n", total(r), total(shared), added(2, 3, 4), fibonacci(9), word(count), to[1]);
  hazards(count);
}
