"""C++ that misleads an interpreter which takes short cuts. Each answer is the one that a compiler gives."""

import pytest

import brogue

TD = """
include "mlir/IR/OpBase.td"
def Lab_Dialect : Dialect { let name = "lab"; let cppNamespace = "::lab"; }
def ProbeOp : Op<Lab_Dialect, "probe"> {
  let arguments = (ins I64Attr:$number); let assemblyFormat = "$number attr-dict"; let hasVerifier = 1;
}
"""
HELPERS = """
struct Pair {
  int shown = 1, kept = 2;
  mutable int visits = 0;
  const int &get() const { return shown; }
  int &get() { return kept; }
  int which() const;
  int which();
  int twin() const { return 3; }
  int twin() { return std::as_const(*this).twin() + static_cast<const Pair &>(*this).twin(); }
  int third() const { return 4; }
  int third() { return const_cast<const Pair *>(this)->third() + (*static_cast<const Pair *>(this)).third(); }
  int asked() const { return which(); }
};
int Pair::which() const { return 1; }
int Pair::which() { return 2; }
struct Outer { Pair pair; Pair *other = nullptr; };
static int fill(const std::vector<int> &) { return 1; }
static int fill(std::vector<int> &items) { items.push_back(7); return 2; }
static int bump(const int &) { return 1; }
static int bump(int &number) { return ++number, 2; }
static int aim(const Pair *) { return 1; }
static int aim(Pair *) { return 2; }
static const Pair &frozen(Pair &pair) { return pair; }
struct Shape { virtual int sides() const { return 1; } virtual int sides() { return 2; } };
struct Square : Shape { int sides() const override { return 3; } int sides() override { return 4; } };
static int next() { static int counter = 5; return counter++; }
static int seen(int number) { static std::vector<int> all; all.push_back(number); return all.size(); }
struct Log { std::string *text; char mark; ~Log() { text->push_back(mark); } };
struct Holder { Log log; };
struct Counted { int copies = 0; Counted() {} Counted(const Counted &other) : copies(other.copies + 1) {} };
struct Hiding : Pair { int kept = 5; };
static int taken(const std::string &) { return 1; }
static int taken(std::string &&) { return 2; }
enum Phase { Solid, Liquid, Gas, Plasma };
struct Bits { unsigned low : 3, high : 2; int sign : 3; Phase phase : 2; int : 2; bool flag : 1; uint64_t wide : 4; };
static int later(const int &seen, int &changed) { changed = 5; return seen; }
static int relay(const int &seen, int &changed) { return later(seen, changed); }
static int grown(const std::string &seen, std::string &changed) { changed += "b"; return seen.size(); }
static void spend(int &&number) { number = 0; }
struct Watch { const int &seen; };
template <typename F> int twice(F f) { f(); return f(); }
static int again(std::function<int()> f) { f(); return f(); }
#define LEVEL 3
static int level() {
#if LEVEL > 2 && !(LEVEL == 4 || defined(ABSENT))
  return 1;
#else
  return 2;
#endif
}
"""
PROBES = {
    "Pair p; p.get() = 9; return p.kept;": 9,
    "const Pair p; return p.get();": 1,
    "Pair p; const Pair &c = p; auto &d = c; auto e = c; return d.which() * 10 + e.which();": 12,
    "Pair p; return p.asked() * 10 + frozen(p).which();": 11,
    "Pair p; const Pair *c = &p; auto d = c; return d->which() * 100 + aim(c) * 10 + aim(&p);": 112,
    "Pair p; Outer o; o.other = &p; const Outer &c = o; return c.pair.which() * 10 + c.other->which();": 12,
    "Pair p; const Pair &c = p; return bump(c.visits) * 10 + bump(c.kept);": 21,
    "std::vector<int> v; fill(v); return v.size();": 1,
    "const std::vector<int> v; return fill(v) * 10 + fill(std::vector<int>());": 11,
    "std::vector<Pair> v(1); int n = 0; for (const auto &p : v) n += p.which(); return n;": 1,
    "Square s; Shape &m = s; const Shape &c = s; return m.sides() * 10 + c.sides();": 43,
    "next(); return next();": 6,
    "seen(1); return seen(2);": 2,
    "return level();": 1,
    "Pair p; return p.twin() * 10 + p.third();": 68,
    "int x = 1; const int &r = x; x = 2; return r;": 2,
    "std::string s; { Log a{&s, 'a'}, b{&s, 'b'}; } return s == \"ba\";": 1,
    "std::string s; { Holder h{{&s, 'a'}}; } Log{&s, 'b'}; return s.size();": 2,
    "Counted a; Counted b = a; Counted c(b); return c.copies;": 2,
    "Hiding h; return h.get() * 10 + h.kept;": 25,
    "Outer a, b; Pair &r = a.pair; b.pair.kept = 8; a = b; return r.kept;": 8,
    "std::string s; return taken(s) * 10 + taken(std::move(s));": 12,
    "std::vector<int> v{1, 2}; auto w = std::move(v); v.push_back(3); return v.size() * 10 + w.size();": 12,
    "std::map<int, int> m, n; m[1] = 2; n = std::move(m); return m.size() * 10 + n.size();": 1,
    "auto p = std::make_unique<Pair>(); auto q = std::move(p); return !p * 10 + q->kept;": 12,
    "int n = 0; for (;;) { if (++n == 3) goto done; } n = 50; done: return n;": 3,
    "Bits b{9, 7, 5}; return b.low * 100 + b.high * 10 + b.sign;": 127,
    "Bits b{7}; int n = ++b.low; b.high = 6; b.high /= 2; return n * 100 + (b.low = 10) * 10 + b.high;": 21,
    "Bits b{1}; b.phase = Plasma; b.flag = 2; return (b.low - 2 < 0) * 100 + b.phase * 10 + b.flag;": 131,
    "Bits b{}; b.wide = 17; return b.wide - 2;": -1,
    "Bits b{1}; const unsigned &r = b.low; b.low = 2; return r;": 1,
    "int x = 1, y = 1; return later(x, x) * 100 + relay(y, y) * 10 + later(x - 3, x);": 552,
    'std::string s = "a"; return grown(s, s);': 2,
    "int x = 1; spend(std::move(x)); spend(4); return x;": 0,
    "int x = 1; auto f = [&](const int &seen) { x = 7; return seen; }; return f(x);": 7,
    "int x = 1; Watch w{x}; Pair p; const int &r = p.kept; x = 3; p.kept = 4; return w.seen * 10 + r;": 34,
    "std::vector<int> v{1}; for (const int &x : v) { v[0] = 6; return x; } return 0;": 6,
    "std::pair<int, int> p{1, 2}; const auto &[a, b] = p; auto [c, d] = p; p.first = 5; return a * 10 + c;": 51,
    "int n = 0; auto a = [n]() mutable { return ++n; }; a(); auto b = a; b(); return a() * 10 + b();": 23,
    "auto a = [v = std::vector<int>()]() mutable { v.push_back(1); return v.size(); }; return twice(a) + a();": 3,
    "int n = 0; return again([n]() mutable { return ++n; });": 2,
    "int n = 4; auto a = [n]() mutable { return n; }; return again(a);": 4,
    "int n = 0; again: n += 2; if (n < 7) goto again; return n;": 8,
}
REFUSED = {
    "\n#if VENDOR_VERSION >= 20\nreturn 1;\n#else\nreturn 2;\n#endif\n": "'VENDOR_VERSION', which is not known",
    "int n = 0; auto a = [n]() mutable { return ++n; }; return again(a);": "a mutable lambda changes captures",
    "std::function<int()> a = [n = 0]() mutable { return ++n; }; auto b = a; return b();": "a mutable lambda changes",
    "int x = 1; std::function<int(const int &)> f = [&](const int &r) { x = 2; return r; }; return f(x);": "changes",
    "goto inner; { inner: return 1; }": "the jump to 'inner' leads into a block",
}
ENDLESS = "again: goto again; return 0;"
ALL = [*PROBES, *REFUSED, ENDLESS]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    functions = [f"static int64_t probe{at}() {{ {body} }}\n" for at, body in enumerate(ALL)]
    cases = [f"  if (getNumber() == {at}) return emitError() << probe{at}();\n" for at in range(len(ALL))]
    start = '#define GET_OP_CLASSES\n#include "Lab.cpp.inc"\n'
    verifier = ["mlir::LogicalResult lab::ProbeOp::verify() {\n", *cases, "}\n"]
    (root / "Lab.td").write_text(TD)
    (root / "Lab.cpp").write_text("".join([start, HELPERS, *functions, *verifier]))
    context = brogue.Context()
    brogue.load_project(root, context)
    return context


@pytest.mark.parametrize("probe", PROBES)
def test_the_answer_is_a_compilers(lab, probe):
    with pytest.raises(brogue.Error) as caught:
        brogue.parse(f"lab.probe {ALL.index(probe)}", lab)
    assert caught.value.message == str(PROBES[probe])


@pytest.mark.parametrize("probe", REFUSED)
def test_what_cannot_be_known_is_a_gap(lab, probe):
    [(_, reasons)] = brogue.partly_verified(brogue.parse(f"lab.probe {ALL.index(probe)}", lab), lab)
    assert REFUSED[probe] in reasons[0]


def test_an_endless_jump_meets_the_limit(lab):
    with pytest.raises(brogue.Error, match="went past the limit"):
        brogue.parse(f"lab.probe {ALL.index(ENDLESS)}", lab)
