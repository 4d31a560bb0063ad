/* Something for each report to find. */
struct shape {
  char kind;
  double area;
  short sides;
  struct shape *next;
  unsigned filled : 1, layer : 4;
};

static inline double scaled(double area, double factor) { return area * factor * factor; }

double total_area(const struct shape *first, double zoom, int margin) {
  double total = 0;
  int count = 0;
  for (const struct shape *each = first; each; each = each->next, count++)
    total += scaled(each->area, zoom) + (margin * 4 + 1) * count;
  return total;
}
