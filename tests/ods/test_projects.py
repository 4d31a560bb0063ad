"""`--project` on small checkouts: what is found, what wins, what is lost, and what is read again."""

import os
import subprocess
import time

import pytest

import brogue
from brogue.ods.describing import attempts
from brogue.ods.projects import Projects, discovery, outlines

CORE = 'include "mlir/IR/OpBase.td"\n'


def dialect(name, record="D"):
    return f"""#ifndef {record}_TD
#define {record}_TD
{CORE}def {record} : Dialect {{ let name = "{name}"; let useDefaultTypePrinterParser = 1; }}
class {record}_Op<string name, list<Trait> traits = []> : Op<{record}, name, traits>;
#endif
"""


def op(name, record="D", body="", traits=""):
    return f'def {record}_{name}Op : {record}_Op<"{name}", [{traits}]> {{ {body} }}\n'


class Disk:
    def __init__(self, bench):
        self.bench = bench
        self.warnings = []

    def write(self, files):
        for name, text in files.items():
            self.bench.write(name, text)

    def context(self, *roots, **options):
        context = brogue.Context(**options)
        for root in roots or ["p"]:
            brogue.load_project(self.bench.folder / root, context)
        return context

    def ops(self, name, *roots, **options):
        with brogue.diagnostics_to(self.warnings.append):
            found = self.context(*roots, **options).dialect(name)
        return found and sorted(each.partition(".")[2] for each in found.op_names)

    def run(self, *arguments, text=""):
        command = ["brogue", *arguments]
        return subprocess.run(command, input=text, capture_output=True, text=True, cwd=self.bench.folder)


@pytest.fixture
def disk(bench):
    return Disk(bench)


class TestDiscovery:
    def test_files_fragments_and_include_folders(self, disk):
        disk.write(
            {
                "p/include/p/Base.td": dialect("p"),
                "p/include/p/Ops.td": 'include "p/Base.td"\ninclude "Fragment.td"\ninclude "gen/Made.td"\n' + op("a"),
                "p/include/p/Fragment.td": op("b"),
                "p/src/gen/Made.td": op("c"),
                "p/far/Types.td": 'include "p/Base.td"\ndef T : TypeDef<D, "T"> { let mnemonic = "t"; }',
                "p/far/Many.td": 'include "p/Base.td"\nmulticlass M<string n> { def Op : D_Op<n>; }',
                "p/far/Used.td": 'include "Many.td"\ndefm X : M<"d">;',
            }
        )
        assert (disk.ops("p"), disk.warnings) == (["a", "b", "c", "d"], [])
        assert "!p.t" in str(brogue.parse("func.func private @f(!p.t)", disk.context()))

    def test_fragments_that_lean_on_each_other(self, disk):
        disk.write(
            {
                "p/Base.td": dialect("p"),
                "p/A.td": 'include "Base.td"\n' + op("a", body="let results = (outs Word);"),
                "p/Z.td": 'include "Base.td"\ndefvar Word = I32;\n' + op("z"),
                "p/All.td": 'include "Z.td"\ninclude "A.td"\n',
            }
        )
        assert (disk.ops("p"), disk.warnings) == (["a", "z"], [])

    def test_files_that_reuse_a_record_name(self, disk):
        files = {f"p/{name}.td": f'include "Base.td"\ndef TheOp : D_Op<"{name}">;' for name in "ab"}
        disk.write({"p/Base.td": dialect("p")} | files)
        assert (disk.ops("p"), disk.warnings) == (["a", "b"], [])

    def test_an_include_means_the_nearest_file(self, disk):
        for name in "ab":
            disk.write(
                {f"p/{name}/inc/x/Base.td": dialect(name), f"p/{name}/Ops.td": 'include "x/Base.td"\n' + op(name)}
            )
        assert (disk.ops("a"), disk.ops("b")) == (["a"], ["b"])

    def test_another_project_supplies_includes_and_gains_ops(self, disk):
        disk.write(
            {"lib/include/lib/L.td": dialect("lib") + op("own"), "p/More.td": 'include "lib/L.td"\n' + op("more")}
        )
        assert disk.ops("lib", "p", "lib") == ["more", "own"]

    def test_the_earlier_root_wins_and_then_what_is_nested_in_it(self, disk):
        disk.write({"p/third_party/x/X.td": dialect("x") + op("nested"), "q/X.td": dialect("x") + op("q")})
        assert (disk.ops("x", "p", "q"), disk.ops("x", "q", "p")) == (["nested"], ["q"])
        disk.write({"p/z/X.td": dialect("x") + op("own")})
        assert disk.ops("x", "p", "q") == ["own"]

    def test_samples_displace_nothing(self, disk):
        disk.write(
            {
                "p/examples/X.td": dialect("x") + op("example"),
                "p/test/Math.td": dialect("math") + op("mine"),
                "p/test/Lit.td": "// RUN: tblgen %s\n" + dialect("lit"),
                "q/X.td": dialect("x") + op("real"),
            }
        )
        assert (disk.ops("x", "p", "q"), disk.ops("x"), disk.ops("lit")) == (["real"], ["example"], None)
        assert "sqrt" in disk.ops("math")

    def test_another_projects_test_dialect_yields_to_unregistered_ops(self, disk):
        disk.write({"p/P.td": dialect("p"), "q/test/T.td": dialect("test") + op("a")})
        assert (disk.ops("test", "p", "q"), disk.ops("test", "p", "q", allow_unregistered=True)) == (["a"], None)

    def test_only_llvms_own_dialects_stay_built_in(self, disk):
        disk.write({"p/M.td": dialect("math") + op("mine"), "q/include/mlir/Dialect/M.td": dialect("math") + op("x")})
        assert disk.ops("math") == ["mine"]
        assert "sqrt" in disk.ops("math", "q")

    def test_hooks_reach_a_dialect_that_displaces_a_built_in_one(self, disk):
        hooks = "from brogue.ods import Hooks, assembly_format\nhooks = Hooks()\n"
        hooks += "hooks.op('math.mine')(assembly_format('attr-dict'))"
        disk.write({"p/M.td": dialect("math") + op("mine"), "hooks.py": hooks})
        assert "  math.mine" in disk.run("opt", "--project=p", "--load=hooks.py", text="math.mine").stdout

    def test_macros(self, disk):
        optional = f"#ifdef WITH_TESTS\n{op('t')}#endif\n#ifdef LATEST\n{op('l')}#endif\n"
        disk.write({"p/P.td": dialect("p") + optional})
        assert disk.ops("p") == ["t"]
        assert disk.run("opt", "--project=p", "-DLATEST", text='"p.l"() : () -> ()').returncode == 0

    def test_what_is_not_walked(self, disk, bench):
        llvm = "p/third_party/llvm-project"
        skipped = ["p/build/a.h", "p/.git/a.h", f"{llvm}/llvm/lib/a.h", f"{llvm}/mlir/test/a.h", "p/notes.txt"]
        kept = ["p/a.cc", "p/b/a.def", f"{llvm}/mlir/lib/a.cpp"]
        disk.write(dict.fromkeys([*skipped, *kept, "p/build/CMakeCache.txt", "out/a.h"], ""))
        disk.write({f"{llvm}/mlir/include/mlir/IR/OpBase.td": ""})
        for link, target in {
            "p/b/loop": "p",
            "p/up": ".",
            "p/bazel-out": "out",
            "p/linked": "out",
            "p/gone": "no",
        }.items():
            os.symlink(bench.folder / target, bench.folder / link)
        found = Projects.of(disk.context("p", "p/build")).cpp_files
        assert [os.path.relpath(path, bench.folder) for path in found] == [*kept, "p/linked/a.h", "p/build/a.h"]


class TestFaults:
    def test_a_bad_definition_costs_only_itself(self, disk):
        bad = (
            'def Bad : Nothing<"x"> { let a = 1; }\nlet summary = "s" in {\ndef Worse : D_Op<1, 2, 3>;\n'
            + op("b")
            + "}\n"
        )
        disk.write({"p/P.td": dialect("p") + op("a") + bad + 'def Cut : D_Op<"cut" { let x = (; }\n' + op("c")})
        assert disk.ops("p") == ["a", "b", "c"]
        assert [each.position.line for each in disk.warnings] == [8, 10, 13]
        assert "the definition 'Bad' is left out" in disk.warnings[0].message

    def test_a_file_that_cannot_be_cut_into_tokens(self, disk):
        disk.write(
            {"p/P.td": dialect("p") + 'include "Q.td"\n' + op("c"), "p/Q.td": op("a") + 'def X { string s = "\n'}
        )
        assert disk.ops("p") == ["a", "c"]

    def test_a_failed_assertion_and_a_repeated_name(self, disk):
        disk.write({"p/P.td": dialect("p") + op("a") + op("b", body='assert 0, "no";') + 'def Again : D_Op<"a">;'})
        assert (disk.ops("p"), len(disk.warnings)) == (["a"], 2)

    def test_unknown_traits_constraints_and_fields_leave_an_op_partly_verified(self, disk):
        body = "let arguments = (ins Odd:$x, NewAttr<1>:$n); let results = (outs Variadic<Odd>); let isNew = 1;"
        disk.write({"p/P.td": dialect("p") + op("a", body=body) + op("b", traits='New<["x"]>, Terminator')})
        context = disk.context()
        text = 'func.func @f(%x: i1) { "p.a"(%x) <{n = 1}> : (i1) -> i8\n"p.b"() : () -> () }'
        with brogue.diagnostics_to(disk.warnings.append):
            module = brogue.parse(text, context)
        assert [each.name for each, _ in brogue.partly_verified(module, context)] == ["p.a", "p.b"]
        report = disk.run("tblgen", "p", "--project=p", "--report").stdout
        assert "'isNew'" in report and "Variable not defined: 'Odd'" in report

    def test_a_bad_format_leaves_the_generic_form(self, disk):
        disk.write({"p/P.td": dialect("p") + op("a", body='let assemblyFormat = "new-thing attr-dict";')})
        done = disk.run("opt", "--project=p", text='"p.a"() : () -> ()')
        assert (done.returncode, '"p.a"()' in done.stdout) == (0, True)
        assert "P.td:7" in done.stderr and "only its generic form" in done.stderr

    def test_a_missing_include_names_the_flag_and_fails_no_test(self, disk):
        disk.write({"p/P.td": dialect("p") + 'include "lib/L.td"\n' + op("a")})
        done = disk.run("opt", "--project=p", "--verify-diagnostics", text='"p.a"() : () -> ()')
        assert done.returncode == 0
        assert "P.td:7:9: warning" in done.stderr and "'lib/L.td'; add `--project DIR`" in done.stderr

    def test_a_dialect_that_is_lost_is_an_error(self, disk):
        disk.write({"p/P.td": 'def D : Dialect { let name = "p"; }'})
        with pytest.raises(brogue.Error, match="P.td:1:9: error: cannot load the dialect 'p'"):
            disk.ops("p")

    def test_a_later_copy_of_mlir_or_the_prelude_serves(self, disk):
        core = "class Trait; class Dialect { string name; }\n"
        core += "class Op<Dialect d, string n, list<Trait> t> { Dialect opDialect = d; string opName = n; }\n"
        disk.write({"old/mlir/IR/OpBase.td": core, "new/mlir/IR/OpBase.td": core + "def Fresh : Trait;"})
        for trait in ("Fresh", "Terminator"):
            disk.write({"p/P.td": dialect("p") + op("a", traits=trait)})
            assert (disk.ops("p", "p", "old", "new"), disk.warnings) == (["a"], [])


def test_changes_show_and_cost_only_their_dialect(disk, bench, monkeypatch):
    evaluated, evaluate = [], attempts.evaluate_tolerantly

    def counted(paths, *rest):
        evaluated.append(os.path.basename(paths[0]))
        return evaluate(paths, *rest)

    def state():
        evaluated.clear()
        return disk.ops("p"), disk.ops("q"), evaluated

    monkeypatch.setattr(attempts, "evaluate_tolerantly", counted)
    disk.write({"p/P.td": dialect("p") + op("a"), "p/q/Q.td": dialect("q") + op("a")})
    assert state() == (["a"], ["a"], ["P.td", "Q.td"])
    assert state() == (["a"], ["a"], [])
    disk.write({"p/P.td": dialect("p") + op("b")})
    assert state() == (["b"], ["a"], ["P.td"])
    disk.write({"p/new/er/More.td": 'include "q/Q.td"\n' + op("c")})
    assert state() == (["b"], ["a", "c"], ["More.td"])
    (bench.folder / "p/new/er/More.td").unlink()
    assert state() == (["b"], ["a"], [])


def test_an_edit_is_skimmed_alone_and_repeats_discovery_only_if_it_could_matter(disk, monkeypatch):
    work, skim, discover = [], outlines._skim, discovery.discover
    monkeypatch.setattr(outlines, "_skim", lambda path: work.append(os.path.basename(path)) or skim(path))
    monkeypatch.setattr(discovery, "discover", lambda *given: work.append("discovery") or discover(*given))

    def summary_after(files):
        disk.write(files)
        time.sleep(0.03)  # a file that has only just changed is not trusted to stay so
        work.clear()
        return disk.context().dialect("p").op("p.a").__doc__, work

    summary_after({"p/P.td": dialect("p") + op("a"), "p/q/Q.td": dialect("q")})
    edited = dialect("p") + op("a", body='let summary = "new";')
    assert summary_after({"p/P.td": edited}) == ("new", ["P.td"])
    assert summary_after({}) == ("new", [])
    assert summary_after({"p/P.td": edited + op("b")}) == ("new", ["P.td", "discovery"])


def test_a_loaded_file_includes_from_the_projects(disk):
    disk.write({"p/inc/p/P.td": dialect("p"), "p/O.td": 'include "p/P.td"', "own.td": 'include "p/P.td"\n' + op("own")})
    assert disk.run("opt", "--project=p", "--load=own.td", text='"p.own"() : () -> ()').returncode == 0
    assert "`--project`" in disk.run("opt", "--load=own.td").stderr
    assert '"D_ownOp"' in disk.run("tblgen", "--project=p", "own.td", "--dump-json").stdout
    assert ",p," in disk.run("opt", "--project=p", "--show-dialects").stdout


def test_let_append_and_prepend(disk):
    base = 'class Base<string n> : D_Op<n> { let summary = "b"; let arguments = (ins I1:$x); }\n'
    body = 'let append summary = "c"; let prepend arguments = (ins I8:$w); let append traits = [Terminator];'
    disk.write({"p/P.td": dialect("p") + base + f'let prepend summary = "a" in def A : Base<"a"> {{ {body} }}'})
    cls = disk.context().dialect("p").op("p.a")
    assert (cls.ENTRY["summary"], [each.name for each in cls.SPEC.operands]) == ("abc", ["w", "x"])
    assert [each["name"] for each in cls.ENTRY["traits"]] == ["IsTerminator"]


def test_a_format_may_show_an_attributes_own_type(disk):
    body = 'let mnemonic = "s"; let parameters = (ins AttributeSelfTypeParameter<"">:$type);'
    disk.write({"p/P.td": dialect("p") + f'def S : AttrDef<D, "S"> {{ {body} let assemblyFormat = "`<` $type `>`"; }}'})
    assert "#p.s<i8> : i8" in str(brogue.parse("module attributes {p.x = #p.s<i8>} {}", disk.context()))


def test_an_op_may_combine_the_parts_of_a_parallel_loop(disk):
    combining = op("put", body="let arguments = (ins AnyType:$to);", traits="ParallelCombiningOpInterface")
    disk.write({"p/P.td": dialect("p") + 'include "mlir/Interfaces/ParallelCombiningOpInterface.td"\n' + combining})
    text = """func.func @f(%t: tensor<4xf32>) -> tensor<4xf32> {
      %r = scf.forall (%i) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
        scf.forall.in_parallel { "p.put"(%o) : (tensor<4xf32>) -> () }
      }
      return %r : tensor<4xf32>
    }"""
    assert '"p.put"(%arg2)' in disk.run("opt", "--project=p", "--canonicalize", text=text).stdout
