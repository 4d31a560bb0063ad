/* Loops named wide_* are to be widened, and near_* are not. Each is held to a copy that the plugin cannot match,
   on buffers that end at an unreadable page. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#define KEEP __attribute__((noipa))
typedef unsigned char byte;
size_t distance; /* from the second buffer to the first */

#define LOOP(name, Byte, Index, go_on, stop) \
  KEEP long name(byte *x, byte *y, long start, long end) { \
    Byte *a = (Byte *)x, *b = (Byte *)y; \
    size_t gap = distance; \
    Index len = start, limit = end; \
    while (go_on) \
      if (stop) break; \
    return len; \
  }
#define PAIR(name, Byte, Index, go_on, stop) \
  LOOP(name, Byte, Index, go_on, stop) LOOP(plain_##name, volatile Byte, Index, go_on, stop)

PAIR(wide_unsigned, byte, unsigned, ++len != limit, a[len] != b[len])
PAIR(wide_int, char, int, ++len != limit, a[len] != b[len])
PAIR(wide_size, byte, size_t, ++len != limit, a[len] != b[len])
PAIR(wide_long, signed char, long, limit != ++len, !(b[len] == a[len]))
PAIR(wide_offset, byte, unsigned, ++len != limit - 0u * len, (a + start - start)[len] != b[len])
PAIR(wide_byte, byte, byte, ++len != limit, a[len] != b[len])
PAIR(wide_mixed, byte, unsigned, ++len != (size_t)end, a[len] != b[len])
PAIR(wide_signs, byte, int, ++len != (unsigned)limit, a[len] != b[len])
PAIR(wide_short, char, short, ++len != limit, a[len] != b[len])
PAIR(wide_cast, char, unsigned, ++len != limit, (byte)a[len] != y[len])
PAIR(wide_below, byte, unsigned, ++len < limit, a[len] != b[len])
PAIR(wide_above, byte, int, limit > ++len, a[len] != b[len])
PAIR(wide_both, byte, unsigned, ++len != limit && a[len] == b[len], 0)
PAIR(wide_step_last, byte, unsigned, len < limit && a[len] == b[len], (len++, 0))
PAIR(wide_distance, byte, unsigned, ++len != limit, a[len] != (a - gap)[len])
PAIR(wide_difference, byte, size_t, ++len != limit, a[len] != a[len - gap])
PAIR(near_at_most, byte, int, ++len <= limit - 1 && len != 9, a[len] != b[len])
PAIR(near_backwards, byte, size_t, ++len != limit, a[len] != b[limit - 1 - len])
PAIR(near_twice, byte, size_t, ++len != limit, a[len] != (b - limit / 2)[len / 2 + limit / 2])
PAIR(near_pairs, byte, int, (len += 2) < limit, a[len] != b[len])
PAIR(near_equal, byte, unsigned, ++len != limit, a[len] == b[len])
PAIR(near_less, byte, unsigned, ++len != limit, a[len] < b[len])
PAIR(near_fixed, byte, unsigned, ++len != limit, a[len] != b[0])
PAIR(near_half, byte, unsigned, ++len != limit, a[len / 2] != b[len])
PAIR(near_narrow, byte, unsigned, ++len != limit, a[(byte)len & 7] != b[len])
PAIR(near_signs, byte, unsigned, ++len != limit, (signed char)a[len] != b[len])
PAIR(near_moving, byte, int, ++len != limit, a[len] != b[len] || (limit -= len + 2 < limit, 0))
PAIR(near_stores, byte, unsigned, ++len != limit, (a[len] = a[len]) != b[len] || (a[0] = a[0] ^ 0 * len, len == 17))

struct window { byte *a, *b; unsigned limit; };
KEEP unsigned wide_fields(struct window *w, unsigned len) {
  while (++len != w->limit)
    if (w->a[len] != w->b[len]) break;
  return len;
}

byte left[48], right[48];
KEEP int wide_arrays(int len, int limit) {
  while (++len != limit)
    if (left[len] != right[len]) break;
  return len;
}

/* What follows the loop may use the bytes, and tell its two exits apart. */
KEEP int wide_order(const byte *a, const byte *b, unsigned len, unsigned limit) {
  while (++len != limit)
    if (a[len] != b[len]) return a[len] - b[len];
  return 0;
}

static void check(const char *name, long found, long wanted, int limit, int start, int at) {
  if (found == wanted) return;
  printf("%s: %ld, not %ld, for limit %d, start %d, mismatch %d\n", name, found, wanted, limit, start, at);
  exit(1);
}
#define CHECK(name, limit) check(#name, name(a, b, start, limit), plain_##name(a, b, start, limit), limit, start, at)

static byte *guarded_end(void) {
  byte *pages = (byte *)mmap(0, 1 << 17, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + (1 << 16), 1 << 16, PROT_NONE);
  return pages + (1 << 16);
}

int main(void) {
  byte *end_of_a = guarded_end(), *end_of_b = guarded_end();
  distance = end_of_a - end_of_b;
  for (int size = 0; size <= 40; size++)
    for (int start = -1; start < size; start++)
      for (int at = 0; at <= size; at++) {
        byte *a = end_of_a - size, *b = end_of_b - size;
        for (int i = 0; i < size; i++) {
          left[i] = a[i] = 120 + i;
          right[i] = b[i] = a[i] ^ (i == at || i == at + 3 ? 1 << at % 8 : 0);
        }
        CHECK(wide_unsigned, size); CHECK(wide_int, size); CHECK(wide_size, size); CHECK(wide_long, size);
        CHECK(wide_offset, size); CHECK(near_equal, size); CHECK(near_less, size); CHECK(near_fixed, size);
        CHECK(near_half, size); CHECK(near_narrow, size); CHECK(near_signs, size); CHECK(near_moving, size);
        CHECK(near_stores, size); CHECK(wide_byte, size); CHECK(wide_mixed, size); CHECK(wide_signs, size);
        CHECK(wide_short, size); CHECK(wide_cast, size); CHECK(wide_below, size); CHECK(wide_above, size);
        CHECK(wide_both, size); CHECK(wide_step_last, size); CHECK(wide_distance, size); CHECK(wide_difference, size);
        CHECK(near_at_most, size); CHECK(near_backwards, size); CHECK(near_twice, size); CHECK(near_pairs, size);
        long wanted = plain_wide_int(a, b, start, size);
        struct window w = {a, b, (unsigned)size};
        check("fields", wide_fields(&w, start), wanted, size, start, at);
        check("arrays", wide_arrays(start, size), wanted, size, start, at);
        check("order", wide_order(a, b, start, size), wanted < size ? a[wanted] - b[wanted] : 0, size, start, at);
        /* With a start at or above the limit, only a mismatch ends the loop. */
        for (int limit = 0; wanted < size && limit <= start; limit += 1 + start / 3) {
          CHECK(wide_unsigned, limit); CHECK(wide_int, limit); CHECK(wide_size, limit); CHECK(wide_below, limit);
          CHECK(wide_step_last, limit);
        }
      }
  puts("all agree");
}
