// Every kind of statement. The tests compare its records with llvm-tblgen's, and damage it.
#ifndef GUARD
#define GUARD
class Later;
class Base<int n = 0, string label = "n" # n> { int v = n; string text = label; string own = NAME; }
class Left : Base<1>;
class Right : Base<2> { Later later = ?; }
class Later { bit seen = true; }
class Marked { list<int> marks = []; }
def both : Left, Right;
def op;
deftype Numbers = list<int>;
defvar sizes = [8, 16, 32];

class Factorial<int n> { int v = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.v)); }
class Encoding<bits<4> code_> {
  bits<3> register;
  field bits<8> word;
  let word{7-4} = code_;
  let word{2...0} = register;
  assert !ne(code_, 0), "zero is reserved";
}
def move : Encoding<0b1001>;

multiclass Sized<Numbers widths, bit signed = true> {
  defvar count = !size(widths);
  foreach width = widths in
    def _i # width : Base<width, label = NAME # count>;
  if signed then def signed_ # NAME : Base<-1>; else { def : Base<count>; }
}
multiclass Narrow<int width> : Sized<[width], false> { defm _inner : Sized<[1]>; }

defset list<Base> all = {
  let marks = [1, 2] in defm add : Sized<sizes>, Marked;
  defm sub : Narrow<4>;
  foreach i = {0-1, 5} in def item # i : Base<i> { let v = !add(i, 10); int twice = !mul(v, 2); }
}

def summary {
  int factorial = Factorial<5>.v;
  Numbers values = !foreach(each, all, each.v);
  int total = !foldl(0, values, sum, each, !add(sum, each));
  Numbers slice = sizes[2...1, 0];
  dag pattern = !con((op:$root both:$a, $b), !dag(op, ["x", [{ y }]], ["c", ?]));
  string kind = !cond(!lt(total, 0): "negative", !match(both.own, "^b(o|a)+t[[:alpha:]]$"): "match", true: "other");
  string shown = !repr(move) /* a /* nested */ comment */;
}
#else
def never;
#endif
