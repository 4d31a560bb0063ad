"""LLVM IR comes back whole, and what is kept of it stays true through the passes."""

import re
import subprocess
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import brogue
from brogue.attributes import StringAttr
from brogue.dialects import llvm
from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.passes import run_passes
from brogue.support import diagnostics
from brogue.targets.llvm_ir import to_llvm_ir

HERE = Path(__file__).parent
pytestmark = pytest.mark.needs("clang-22", "opt-22", "mlir-opt-22")


@pytest.fixture(autouse=True)
def warnings():
    seen = []
    with diagnostics.diagnostics_to(seen.append):
        yield seen
    assert not seen


@pytest.fixture
def facts(monkeypatch):
    monkeypatch.syspath_prepend(HERE.parents[2] / "tools/conformance")
    return lambda text: import_module("lib.llvm_facts").facts(text.encode())


@cache
def source(name):
    if name.endswith(".ll"):
        return (HERE / name).read_text(encoding="utf-8")
    command = ["clang-22", "-target", "x86_64-linux-gnu", "-O2", "-g", "-S", "-emit-llvm", "-o", "-"]
    return subprocess.check_output([*command, HERE / "programs" / name], text=True)


def after(passes, text):
    module = from_llvm_ir(text)
    run_passes(module, passes)
    return to_llvm_ir(module)


@pytest.mark.parametrize("name", ["hints.c", "templates.cpp", "rare.ll"])
def test_nothing_is_missing_after_text_and_bytecode(name, facts):
    text = brogue.to_text(from_llvm_ir(source(name)), debug_info=True)
    subprocess.run(["mlir-opt-22"], input=text.encode(), stdout=subprocess.DEVNULL, check=True)
    module = brogue.parse(brogue.to_bytecode(brogue.parse(text)))
    assert facts(to_llvm_ir(module)) == facts(source(name))


@pytest.mark.parametrize(("said", "instead"), [("samesign ", ""), ('!"two"', '!"three"'), (" cold ", " ")])
def test_the_comparison_sees_a_small_loss(said, instead, facts):
    assert facts(source("rare.ll")) - facts(source("rare.ll").replace(said, instead))


@pytest.mark.parametrize("passes", ["inline,sroa,mem2reg,canonicalize,cse,symbol-dce", "strip-debuginfo"])
@pytest.mark.parametrize("name", ["hints.c", "templates.cpp"])
def test_llvm_accepts_what_passes_leave(name, passes, facts):
    assert any(fact.startswith("!DIEnumerator") for fact in facts(after(passes, source(name))))


DEBUG = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!9}
!9 = !{i32 2, !"Debug Info Version", i32 3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, splitDebugInlining: false)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !1, type: !DISubroutineType(types: !{}),
  spFlags: DISPFlagDefinition, unit: !0)
!3 = !DILocalVariable(name: "x", scope: !2)
!4 = !DILocation(line: 1, scope: !2)
!5 = distinct !DIAssignID()
"""

RECORDS = """source_filename = "a.c"
define i32 @f(i32 %a) !dbg !2 {
  %x = alloca i32, align 4
  #dbg_value(i32 %sum, !3, !DIExpression(), !4)
  store i32 %a, ptr %x, align 4, !DIAssignID !5
  #dbg_assign(i32 %a, !3, !DIExpression(), !5, ptr %x, !DIExpression(), !4)
  %b = load i32, ptr %x, align 4, !noundef !{}
  %sum = add i32 %a, %b
  #dbg_value(!DIArgList(i32 %a, i32 %b), !3, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !4)
  ret i32 %sum
}"""


def test_records_of_several_values_and_of_later_ones(facts):
    assert facts(to_llvm_ir(from_llvm_ir(RECORDS + DEBUG))) == facts(RECORDS + DEBUG)


def test_records_follow_a_promoted_variable():
    text = after("mem2reg", RECORDS + DEBUG)
    assert "alloca" not in text
    assert re.search(r"#dbg_assign\(i32 %v0, .*, ptr undef, ", text)
    assert "!DIArgList(i32 %v0, i32 %v0)" in text


def test_the_command_prints_the_locations_that_debug_information_needs(facts):
    text = RECORDS + DEBUG
    for flag in ("--import-llvm", "--mlir-to-llvmir"):
        text = subprocess.check_output(["brogue", "translate", flag], input=text, text=True)
    assert facts(text) == facts(RECORDS + DEBUG)


def test_cse_merges_only_ops_that_promise_the_same():
    lines = ["%a = icmp samesign ult i8 %x, 3", "%b = icmp ult i8 %x, 3", "%c = icmp ult i8 %x, 3"]
    text = "\n".join(["define void @f(ptr %g, i8 %x) {", *lines, "call void %g(i1 %a, i1 %b, i1 %c) ret void }"])
    assert re.findall(r"icmp \w+", after("cse,canonicalize", text)) == ["icmp samesign", "icmp ult"]


def test_each_inlined_copy_has_its_own_nodes_and_no_false_tail():
    text = after(
        "inline",
        """declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
        define internal void @g(ptr %p) {
          tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false), !DIAssignID !0
          %n = va_arg ptr %p, i32, !noalias !{!1}
          ret void
        }
        define void @f() { %x = alloca i32  call void @g(ptr %x)  call void @g(ptr %x)  ret void }
        !0 = distinct !DIAssignID()
        !1 = distinct !{!1, !2}
        !2 = distinct !{!2}""",
    ).partition("@f()")[2]
    assert len(set(re.findall(r"!DIAssignID (!\d+)", text))) == len(set(re.findall(r"!noalias (!\d+)", text))) == 2
    assert "tail" not in text


def test_a_hoisted_op_loses_what_would_make_it_undefined():
    module = brogue.parse("""func.func @f(%x: f32, %n: index, %m: memref<f32>) {
      scf.for %i = %n to %n step %n {
        %y = llvm.intr.fabs(%x) {llvm.res_attrs = [{llvm.noundef}],
          llvm.metadata = {noundef = [], fpmath = [2.5 : f32]}}
          : (f32) -> f32
        memref.store %y, %m[] : memref<f32>
      }
      return
    }""")
    run_passes(module, "loop-invariant-code-motion")
    assert "llvm.intr.fabs(%arg0) {llvm.metadata = {fpmath = [2.500000e+00 : f32]}}" in str(module)


def test_a_symbol_that_only_metadata_names_stays():
    module = from_llvm_ir(
        "@a = internal global i8 0\n@b = internal global i8 0\n@c = global i8 0, !associated !{ptr @a}"
    )
    for each in list(module.walk(llvm.Global))[:2]:
        each.set_attribute("sym_visibility", StringAttr("private"))
    run_passes(module, "symbol-dce")
    assert [each.sym_name for each in module.walk(llvm.Global)] == ["a", "c"]


def test_an_op_away_from_its_table_loses_only_those_nodes(warnings):
    module = from_llvm_ir(source("rare.ll"))
    module.set_attribute("llvm.metadata_nodes", None)
    assert "!range" in to_llvm_ir(module)
    assert warnings.pop().message.startswith("dropped !ring")


@pytest.mark.parametrize(
    "attributes",
    [
        'llvm.flags = ["x\\0A}"]',
        "llvm.metadata = {a = 1}",
        "llvm.metadata = {a = [{node = 1}]}",
        "llvm.metadata = {a = [{}]}",
    ],
)
def test_malformed_attributes_are_errors(attributes):
    with pytest.raises(brogue.Error, match="metadata|keywords"):
        to_llvm_ir(brogue.parse(f"llvm.func @f() {{ llvm.return {{{attributes}}} }}"))
