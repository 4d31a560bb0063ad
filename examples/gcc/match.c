/* How far two buffers agree: the inner loop of an LZ77 match finder. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline))
unsigned match(const unsigned char *a, const unsigned char *b, unsigned len, unsigned limit) {
  while (++len != limit)
    if (a[len] != b[len]) break;
  return len;
}

int main(int argc, char **argv) {
  static unsigned char a[4096], b[4096];
  unsigned long total = 0;
  long rounds = argc > 1 ? atol(argv[1]) : 1;
  memset(a, 'x', sizeof a);
  memset(b, 'x', sizeof b);
  b[4000] = 'y';
  for (long round = 0; round < rounds; round++) total += match(a, b, round % 16, sizeof a);
  printf("%lu\n", total);
}
