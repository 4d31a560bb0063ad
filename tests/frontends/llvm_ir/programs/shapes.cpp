// Exceptions, virtual bases, templates and static objects.
#include <cstdio>
#include <exception>
#include <typeinfo>

namespace shapes {
struct Trace {
  const char *name;
  explicit Trace(const char *name) : name(name) { std::printf("enter %s\n", name); }
  ~Trace();
};
Trace::~Trace() { std::printf("leave %s\n", name); }

struct Degenerate : std::exception {
  int side;
  explicit Degenerate(int side) : side(side) {}
  const char *what() const noexcept override { return "degenerate"; }
};

struct Shape {
  Shape *next = nullptr;
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named : virtual Shape {
  virtual const char *name() const { return "shape"; }
};
struct Sized : virtual Shape {
  static constexpr int smallest = 1;
  int side;
  explicit Sized(int side) : side(side) {
    if (side < smallest) throw Degenerate(side);
  }
};
struct Square final : Named, Sized {
  using Sized::Sized;
  double area() const override { return side * side; }
  const char *name() const override { return "square"; }
};

template <typename T> class Owner {
  T *pointer;
public:
  explicit Owner(T *pointer) : pointer(pointer) {}
  ~Owner() { delete pointer; }
  T *operator->() const { return pointer; }
  T &operator*() const { return *pointer; }
};

inline int ticket() {
  static Trace once("ticket");
  static int count;
  return ++count;
}

__attribute__((noinline)) int measure(int side) {
  Trace trace("measure");
  if (side > 100) throw side;
  Owner<Shape> shape(new Square(side));
  double (Shape::*area)() const = &Shape::area;
  Shape &base = *shape;
  std::printf("%s %s\n", dynamic_cast<Named &>(base).name(), typeid(base).name());
  return (base.*area)();
}
} // namespace shapes

using namespace shapes;
static Trace program("program");

int main() {
  const int sides[] = {3, -2, 500, 4};
  int total = 0;
  auto add = [&](int amount) { total += amount * ticket(); };
  for (int side : sides) {
    int amount;
    try {
      try {
        amount = measure(side);
      } catch (const Degenerate &error) {
        std::printf("side %d\n", error.side);
        throw;
      }
    } catch (const std::exception &error) {
      std::puts(error.what());
      amount = 1000;
    } catch (int large) {
      amount = -large;
    }
    add(amount);
  }
  std::printf("%d\n", total);
}
