// Templates, inheritance, exceptions and imports, without any header.
namespace geometry {
enum class Kind : unsigned long { Dot, Far = ~0ul };
int origin;
void note(const void *);

template <class T, int N, int *P, template <class> class Box, class... Rest> struct Row {
  static constexpr int size = N;
  Box<T> items[N];
  int Row::*chosen = nullptr;
  T first() const & { return items[0].value + *P; }
};
template <class T> struct Holder { T value; ~Holder() { note(this); } };

struct Shape { virtual ~Shape(); virtual double area() const = 0; Kind kind = Kind::Far; };
struct Square final : virtual Shape { double side; double area() const override { return side * side; } };
Shape::~Shape() { note(this); }
} // namespace geometry

using geometry::Holder;
using namespace geometry;

Holder<long> make(long n) { return {n}; }
Shape *square() { return new Square; }
bool is_set(const bool &flag, Shape *&shape) { return flag && shape->area() > 1; }

int guarded(int n) try {
  static Row<int, 2, &origin, Holder, char, float> row;
  auto add = [&](int k) { return row.first() + k + make(n).value; };
  if (n < 0) throw n;
  return add(1) + add(2);
} catch (int thrown) {
  return thrown;
}
