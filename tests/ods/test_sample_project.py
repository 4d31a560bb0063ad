"""The interpreter on `sample_project`: refusals, hooks, the report, edits, limits, and damaged C++."""

import gc
import re
import shutil
import subprocess
import time
from pathlib import Path

import pytest

import brogue
from brogue.cpp.reading import bodies, index, sources

SAMPLE = Path(__file__).parent / "sample_project"


class Mill:
    """A copy of the sample project."""

    def __init__(self, folder):
        self.folder = Path(shutil.copytree(SAMPLE, folder / "mill"))

    def context(self):
        context = brogue.Context()
        brogue.load_project(self.folder, context)
        return context

    def run(self, command, *arguments, text=""):
        line = ["brogue", command, "--project=.", *arguments]
        return subprocess.run(line, input=text, capture_output=True, text=True, cwd=self.folder, timeout=120)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def probe(self, body, before=""):
        """What `mill.probe` says if its verifier has this body: its error, its gaps, or ""."""
        head = '#include "mill/Mill.h"\nusing namespace mlir;\nusing namespace mill;\n'
        verifier = f"LogicalResult ProbeOp::verify() {{\n{body}\nreturn success();\n}}\n"
        (self.folder / "lib/Probe.cpp").write_text(f"{head}{before}\n{verifier}", errors="surrogateescape")
        try:
            brogue.parse("mill.probe", self.context(), strict=True)
        except brogue.Error as error:
            assert error.diagnostics[0].position.line == 1
            return error.message
        return ""


@pytest.fixture
def mill(tmp_path):
    return Mill(tmp_path)


class TestRefusals:
    def test_a_parser_names_the_gap_and_both_places(self, mill):
        done = mill.run("opt", text="\n  mill.secret told")
        assert done.returncode == 1
        assert "<stdin>:2:3: error:" in done.stderr
        assert "'vendor::parseSecret' is not known (lib/Gaps.cpp:7); this is a gap in brogue" in done.stderr

    def test_a_printer_falls_back_to_the_generic_form(self, mill):
        assert mill.run("opt", text="mill.shy hello").stdout.split("\n")[1] == '  "mill.shy"() : () -> ()'

    def test_a_verifier_accepts_and_says_so(self, mill):
        done = mill.run("opt", text="mill.doubt")
        assert (done.returncode, "only partly verified: 'mill.doubt'" in done.stderr) == (0, True)
        strict = mill.run("opt", "--strict", text="\nmill.doubt").stderr
        assert "<stdin>:2:1: error:" in strict
        assert "'vendor::isSound', which is not known (lib/Gaps.cpp:22); this is a gap in brogue" in strict

    def test_a_type_is_kept_as_text_and_its_gap_is_named_where_it_is_needed(self, mill):
        mill.edit("lib/MillDialect.cpp", "  Type grain;", "  Type grain = vendor::defaultGrain();")
        floor = "mill.floor @f(%a: !mill.sack<1 of i8>) {{ {} }}"
        assert "!mill.sack<1 of i8>" in mill.run("opt", text=floor.format("spin never")).stdout
        said = mill.run("opt", text=floor.format("%0 = pour %a : !mill.sack<1 of i8>")).stderr
        assert "'vendor::defaultGrain' is not known (lib/MillDialect.cpp:67); this is a gap in brogue" in said

    def test_an_ambiguous_name_is_not_guessed(self, mill):
        before = "namespace a { int f(int) { return 1; } }\nnamespace b { int f(int) { return 2; } }\n"
        said = mill.probe("if (f(0)) return failure();", before + "using namespace a;\nusing namespace b;")
        assert "the call of 'f' is ambiguous" in said


def test_a_dialect_may_print_a_type_under_another_name(mill):
    special = 'if (auto sack = dyn_cast<SackType>(type); sack && !sack.getCount()) { printer << "empty"; return; }'
    mill.edit(
        "lib/MillDialect.cpp", "if (succeeded(generatedTypePrinter", special + "if (succeeded(generatedTypePrinter"
    )
    module = brogue.parse("func.func private @f(!mill.sack<0 of i8>, !mill.sack<1 of i8>)", mill.context())
    assert "(!mill.empty, !mill.sack<1 of i8>)" in str(module)


def test_a_type_whose_printer_fails_keeps_its_text_and_its_parameters(mill):
    mill.edit("lib/MillDialect.cpp", "{ printer << '<' << getCount()", "{ nowhere(); printer << '<' << getCount()")
    type = brogue.parse_type("!mill.sack<4 of i8>", mill.context())
    assert (str(type), type.count) == ("!mill.sack<4 of i8>", 4)


def test_a_definition_in_a_td_file_may_name_its_class(mill):
    code = 'LogicalResult ProbeOp::verify() { return emitError() << ProbeOp::getOperationName() << " ran"; }'
    mill.edit("include/mill/MillOps.td", '<"probe"> {', f'<"probe"> {{ let extraClassDefinition = [{{ {code} }}];')
    with pytest.raises(brogue.Error, match="mill.probe ran"):
        brogue.parse("mill.probe", mill.context())


def test_an_encoding_checks_its_tensor(mill):
    td = "include/mill/MillDialect.td"
    mill.edit(td, '"Recipe">', '"Recipe", [DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]>')
    mill.edit(td, "def Mill_Dialect", 'include "mlir/IR/TensorEncoding.td"\ndef Mill_Dialect')
    check = """LogicalResult RecipeAttr::verifyEncoding(ArrayRef<int64_t> shape, Type, EmitError emit) const {
      if (shape.size() != getParts().size()) return emit() << "needs a part for each dimension";
      return success();
    }""".replace("EmitError", "function_ref<InFlightDiagnostic()>")
    mill.edit("lib/MillDialect.cpp", "Attribute RecipeAttr::parse", check + "\nAttribute RecipeAttr::parse")
    context = mill.context()
    assert brogue.parse_type("tensor<2xi8, #mill.recipe<3>>", context).rank == 1
    with pytest.raises(brogue.Error, match="needs a part for each dimension"):
        brogue.parse_type("tensor<2x2xi8, #mill.recipe<3>>", context)


def test_hooks_override_the_cpp(mill):
    (mill.folder / "hooks.py").write_text("""
from brogue.ods import Hooks
hooks = Hooks()

@hooks.op("mill.secret")
class Secret:
    @classmethod
    def parse(cls, p, state):
        p.parse_keyword()
    def print(self, p):
        p.write(" kept")

@hooks.op("mill.visit")
class Visit:
    def verify_symbol_uses(self, tables):
        pass

@hooks.function("vendor::isSound")
def is_sound(op):
    return False

@hooks.function("verifyPower")
def verify_power(op):
    return True
""")
    text = "mill.secret told\nmill.visit @nowhere\nmill.spin 50 times"
    done = mill.run("opt", "--load=hooks.py", "--strict", text=text)
    assert (done.stderr, "mill.secret kept" in done.stdout) == ("", True)
    assert "'mill.doubt' op is not sound" in mill.run("opt", "--load=hooks.py", text="mill.doubt").stderr


class TestReport:
    def test_a_project_ranks_gaps_by_the_ops_that_they_block(self, mill):
        lines = mill.run("tblgen", "--report").stdout.splitlines()
        assert lines[0] == "dialect mill: 8 of 12 ops, 1 of 1 types, 1 of 1 attributes have no gap"
        ranked = lines[lines.index("gaps in brogue, by how many definitions each blocks:") + 1 :]
        assert re.fullmatch(r" +2  'vendor::isSound' is not known \(lib/Gaps.cpp:\d+\)", ranked[0])
        assert ranked[1].strip() == "mill.doubt, mill.shy"
        assert len(ranked) == 8

    def test_a_file_shows_what_ran_and_what_it_met(self, mill):
        parts = ["mill.shy hello\nmill.doubt\nmill.doubt\nmill.spin never", "mill.secret told", "mill.visit @x"]
        (mill.folder / "in.mlir").write_text("\n// -----\n".join(parts))
        text = mill.run("tblgen", "--report", "in.mlir").stdout
        assert "in.mlir: 1 of 3 parts read and verified" in text
        assert re.search(r"\n +1  parseTurns \(lib/MillOps.cpp:6\)", text)
        assert "in.mlir:8:1: 'mill.visit' op finds no floor @x" in text
        ranked = re.findall(r"\n +(\d)  '(\S+)' is not known", text)
        assert ranked == [("3", "vendor::isSound"), ("1", "vendor::blush"), ("1", "vendor::parseSecret")]


def test_an_edit_shows_on_the_next_run(mill):
    def said(text):
        done = mill.run("opt", text=text)
        return done.stdout + done.stderr

    sack = "mill.floor @f(%a: !mill.sack<9 of i8>) { %0 = grind fine %a : !mill.sack<9 of i8> -> !mill.sack<8 of i8> }"
    assert "mill.spin never" in said("mill.spin 0 times")
    assert "must keep the weight" in said(sack)
    mill.edit("lib/MillOps.cpp", '<< "never"', '<< "0 times"')
    assert "mill.spin 0 times" in said("mill.spin never")
    mill.edit("include/mill/Mill.h", "emitOpError(message)", 'emitOpError("has a macro that changed")')
    assert "has a macro that changed" in said(sack)
    mill.edit("include/mill/MillDialect.td", "return 100;", "return 20;")
    assert "draws 30 of 20" in said("mill.spin 3 times")
    mill.edit("lib/Gaps.cpp", '"mill/Mill.h"', '"mill/Mill.h"\n#include "vendor.h"')
    (mill.folder / "lib/vendor.h").write_text("namespace vendor {\nbool isSound(mlir::Operation *) { return 0; }\n}")
    assert "is not sound" in said("mill.doubt")


def test_an_edit_costs_only_its_file(mill, monkeypatch):
    def watch(module, name, describe):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: work.append(describe(*given)) or function(*given))

    def run():
        work.clear()
        time.sleep(0.03)  # a file that has only just changed is not trusted to stay so
        text = str(brogue.parse("mill.spin 0 times", mill.context()))
        gc.collect()  # which saves what was read
        return text.split("\n")[1].strip(), work

    work = []
    while gc.collect():  # or else what earlier tests have read would be saved over this one's
        pass
    run()
    watch(index, "scan", lambda path: f"scan {Path(path).name}")
    watch(sources, "read_text", lambda path: f"outline {Path(path).name}" if path.endswith(".cpp") else "macro")
    watch(bodies, "read", lambda kind, text: kind)
    assert run() == ("mill.spin never", [])
    mill.edit("lib/MillOps.cpp", '<< "never"', '<< "0 times"')
    said = run()
    assert (said[0], [each for each in work if each != "macro"]) == (
        "mill.spin 0 times",
        ["scan MillOps.cpp", "outline MillOps.cpp", "body"],
    )
    (mill.folder / "lib/Another.cpp").write_text("int another() { return 0; }")  # it renumbers the other files
    assert (run()[0], [each for each in work if each != "macro"]) == ("mill.spin 0 times", ["scan Another.cpp"])
    (mill.folder / "lib/Gaps.cpp").unlink()
    assert (run()[0], [each for each in work if each != "macro"]) == ("mill.spin 0 times", [])
    assert run() == ("mill.spin 0 times", [])


def test_a_warm_run_parses_no_cpp(mill):
    script = "import sys, brogue\nbrogue.load_project('.')\nstr(brogue.read('test/syntax.mlir'))\n"
    command = ["python", "-c", script + "print('tree_sitter' in sys.modules)"]
    runs = [subprocess.check_output(command, text=True, cwd=mill.folder) for _ in range(2)]
    assert runs == ["True\n", "False\n"]


DOUBLING = "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(60))
NESTED_STRUCTS = "".join(f"struct S{n + 1} {{ S{n} a, b; }};\n" for n in range(60))
ENDLESS = {
    "loop": ("for (;;) {}", "", "steps|time"),
    "recursion": ("f(0);", "static int f(int n) { return f(n + 1) + 1; }", "nested calls"),
    "recursion in the library": (
        "f();",
        "static bool f() { return llvm::all_of(llvm::seq(0, 1), [](int) { return f(); }); }",
        "nested calls",
    ),
    "branching": ("f(60);", "static int f(int n) { return n ? f(n - 1) + f(n - 1) : 0; }", "steps|time"),
    "push_back": ("std::vector<int> v; while (true) v.push_back(1);", "", "steps|time"),
    "resize": ("std::vector<int> v; v.resize(1ull << 40);", "", "memory"),
    "array": ("int a[1ull << 40];", "", "memory"),
    "string": ('std::string s = "x"; for (;;) s += s;', "", "memory"),
    "formatv": ('std::string s = "x"; for (;;) s = llvm::formatv("{0}{0}", s);', "", "memory"),
    "APInt": ("APInt::getSignedMaxValue(4000000000u);", "", "memory"),
    "seq": ("llvm::is_contained(llvm::seq<int64_t>(0, 1ll << 60), -1);", "", "memory"),
    "slow steps": ("std::vector<int> v(500000); for (;;) llvm::is_contained(v, 1);", "", "time"),
    "structs": ("S60 s;", "struct S0 { int x; };\n" + NESTED_STRUCTS, "steps|time"),
    "constant": ("return success(k);", "int f() { for (;;) {} }\nconst int k = f();", "steps|time"),
    "macro": ("int x = M60;", "#define M0 1\n" + DOUBLING, "macros"),
    "function template": ("f<0>();", "template <int N> int f() { return f<N + 1>(); }", "template"),
    "deduced result": ("f<0>();", "template <int N> auto f() { return f<N + 1>(); }", "template"),
    "class template": (
        "return success(A<int>::v);",
        "template <class T> struct A { static const int v = A<std::pair<T, T>>::v; };",
        "template",
    ),
    "pack": ("f(1);", "template <class... T> int f(T... a) { return f(a..., a...); }", "template"),
}


@pytest.mark.parametrize("case", ENDLESS)
def test_endless_cpp_is_an_error_that_names_the_function_and_the_limit(mill, case):
    body, before, limit = ENDLESS[case]
    pattern = rf"the C\+\+ function 'ProbeOp::verify' \(\S*Probe.cpp:\d+\) went past the limit [^(]*({limit})"
    assert re.match(pattern, mill.probe(body, before))


def test_the_cpp_sees_no_environment(mill, monkeypatch):
    monkeypatch.setenv("MILL_SECRET", "told")
    assert mill.probe('if (!std::getenv("MILL_SECRET")) return emitError("it is unset");') == "it is unset"


def test_a_large_input_raises_the_limits(mill):
    assert "steps" in mill.probe("for (int i = 0; i < 330000; i++) {}")
    brogue.parse("mill.probe\n" + "mill.spin never\n" * 2000, mill.context(), strict=True)


@pytest.mark.parametrize(
    "body",
    [
        'system("touch escaped");',
        'std::ofstream("escaped") << 1;',
        'fopen("escaped", "w");',
        "std::exit(0);",
        'asm("ud2");',
        "getOperation()->__class__;",
        "getLoc().__reduce__();",
        'llvm::formatv("{0.__class__}", 1).str().at(99);',
        "struct S { int __dict__; }; return success(reinterpret_cast<S *>(getOperation())->__dict__);",
        "int n = 0; (*reinterpret_cast<std::function<void()> *>(&n))();",
    ],
)
def test_the_cpp_reaches_only_the_ir(mill, body, monkeypatch):
    monkeypatch.chdir(mill.folder)
    assert "was only partly verified" in mill.probe(body)
    assert not Path("escaped").exists()


@pytest.mark.parametrize(
    ("body", "before"),
    [
        ("int x = ;", ""),
        ('auto s = "\udcff; /*', ""),
        ("return " + "(" * 50000, ""),
        ("{" * 50000 + "}" * 50000, ""),
        ("int " + "*" * 50000 + "p;", ""),
        ("auto [a, b] = 1;", ""),
        ("int *p = nullptr; return success(*p / 0);", ""),
        ("A a; a.f();", "struct A : A {};"),
        ("T t;", "using U = T;\nusing T = U;"),
        ("return success(k);", "const int k = k + 1;"),
        ("S s;", "struct S { S inner; };"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_damaged_cpp_is_a_gap(mill, body, before):
    assert "was only partly verified" in mill.probe(body, before)
