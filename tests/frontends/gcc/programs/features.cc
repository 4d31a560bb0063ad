// Classes, templates and exceptions. It prints what it computes.
#include <stdio.h>

struct Error { int code; };
struct Worse : Error {};
struct Guard {
  const char *name;
  explicit Guard(const char *name) : name(name) {}
  Guard(const Guard &other) : name(other.name) { printf("copy "); }
  ~Guard() { printf("~%s ", name); }
};

struct Shape {
  char tag = 's';
  virtual ~Shape() {}
  virtual int area() const = 0;
};
struct Named { virtual const char *name() { return "named"; } };
struct Square : virtual Shape, Named {
  int side;
  unsigned flag : 2;
  explicit Square(int side) : side(side), flag(side) { if (side < 0) throw Worse{{side}}; }
  int area() const override { return side * side + flag; }
  const char *name() override { return "square"; }
};

template <typename T, int N> struct Row {
  T cells[N];
  template <typename F> T fold(F f) const { T total{}; for (const T &cell : cells) total = f(total, cell); return total; }
};

__attribute__((noinline)) int risky(int n) {
  Guard guard("risky");
  if (n % 3 == 2) throw Error{n};
  if (n == 4) throw "text";
  return n;
}

__attribute__((noinline)) Guard pass(Guard guard, int n) noexcept { return n ? guard : Guard("other"); }

__attribute__((noinline)) int catching(int n, int a, int b) {
  int total = 0;
  for (int i = 0; i < n; i++) {
    try {
      Guard guard("loop");
      total += a * b;
      total += risky(i);
      switch (i) { case 0: continue; case 1: total += Square(-i).area(); break; default: total++; }
    } catch (const Worse &worse) {
      total += 1000;
    } catch (Error &error) {
      total += error.code * 100;
    } catch (...) {
      try { throw; } catch (const char *text) { total += text[0]; }
    }
  }
  return total;
}

int main() {
  static Guard lasting("static");
  Shape *shape = new Square(3);
  int (Shape::*method)() const = &Shape::area;
  int Square::*member = &Square::side;
  Row<double, 3> row{{1.5, 2, 3}};
  decltype(nullptr) nothing = nullptr;
  int weight = catching(6, 2, 5);
  printf("%d %d %d\n", weight, (shape->*method)(), dynamic_cast<Square *>(shape)->*member);
  printf("%s %g %d\n", dynamic_cast<Named *>(shape)->name(), row.fold([&](double a, double b) { return a + b * weight; }),
         shape == nothing);
  printf("%s\n", pass(lasting, weight).name);
  delete shape;
}
