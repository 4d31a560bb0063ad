import os
import re
import subprocess

import pytest

import brogue
from brogue.cli.main import main
from brogue.passes import Pipeline, define_pass, run_passes

TEXT = """func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = arith.subi %0, %1 : i32
  return %2 : i32
}
func.func private @g()
"""
seen = []


@define_pass("test-record", anchor="func.func")
def record(op, context, *, flag: bool = False, count: int = 0, long_name: str = "", sizes: tuple[int, ...] = ()):
    """Notes what it is given."""
    seen.append((op.sym_name, flag, count, long_name, list(sizes), isinstance(context, brogue.Context)))


@define_pass("test-break")
def drop_returns(op):
    for inner in op.walk():
        if inner.name == "func.return":
            inner.set_operands([])


@define_pass("test-crash")
def crash(op):
    return {}["missing"]


@pytest.fixture
def opt(tmp_path, capfd):
    (tmp_path / "in.mlir").write_text(TEXT)
    seen.clear()

    def run(*flags):
        status = main(["opt", str(tmp_path / "in.mlir"), *flags])
        return status, *capfd.readouterr()

    return run


def test_flags_run_in_order(opt):
    assert "arith.constant 0" in opt("--cse", "--canonicalize")[1]
    assert "arith.subi %0, %0" in opt("--sccp", "--cse")[1]


def test_options_by_flag_and_by_pipeline(opt):
    opt("--test-record=flag count=3 long-name='a b' sizes=1,2")
    opt("--pass-pipeline=builtin.module(func.func(test-record{flag=true count=3 long-name={a b} sizes=1,2}), cse)")
    assert seen == [(name, True, 3, "a b", [1, 2], True) for name in "fgfg"]


def test_python_builds_the_same_pipelines():
    by_text, by_calls = brogue.parse(TEXT), brogue.parse(TEXT)
    run_passes(by_text, "func.func(cse,canonicalize{top-down=false}),symbol-dce")
    pipeline = Pipeline()
    pipeline.nest("func.func").add("cse").add("canonicalize", top_down=False)
    pipeline.add("symbol-dce").run(by_calls)
    assert str(by_text) == str(by_calls)
    assert "arith.constant 0" in str(by_text) and "@g" not in str(by_text)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--canonicalise"], "unknown flag '--canonicalise'.*--canonicalize"),
        (["--pass-pipeline=builtin.module(scp)"], "'scp' does not refer to a registered pass.*sccp"),
        (["--pass-pipeline=cse"], "wrapped with the anchor operation type"),
        (["--pass-pipeline=builtin.module(cse"], r"missing '\)'"),
        (["--pass-pipeline=builtin.module(cse,,cse)"], "expected 'pass'"),
        (["--pass-pipeline=func.func(cse)"], "can't run 'func.func' pass manager on 'builtin.module' op"),
        (["--pass-pipeline=builtin.module(func.func(arith.addi(cse)))"], "not marked as 'IsolatedFromAbove'"),
        (["--pass-pipeline=builtin.module(cse)", "--cse"], "can't be used with individual pass options"),
        (["--canonicalize=topdown"], "has no option 'topdown'.*top-down"),
        (["--canonicalize=max-iterations=many"], "takes a whole number, not 'many'"),
        (["--canonicalize=region-simplify=all"], "takes one of disabled, normal, aggressive"),
        (["--cse", "--mlir-print-ir-after=cze"], "'cze' does not refer"),
        (["--cse", "--test-break"], "(?s)in.mlir:5:3: error: .* note: the pass 'test-break' left the IR invalid"),
        (["--test-crash"], r"(?s)the pass 'test-crash' failed .*KeyError.*test_pass_manager.py:\d+:12: note"),
    ],
)
def test_errors(opt, flags, message):
    status, printed, errors = opt(*flags)
    assert (status, printed) == (1, "")
    assert re.search(message, errors), errors


def headers(errors):
    return re.findall(r"^// -----// IR Dump (.*) //----- //$", errors, re.MULTILINE)


def test_dumps(opt):
    assert headers(opt("--cse", "--sccp", "--mlir-print-ir-before=sccp", "--mlir-print-ir-after-all")[2]) == [
        "After CSE (cse)",
        "Before SCCP (sccp)",
        "After SCCP (sccp)",
    ]
    errors = opt("--pass-pipeline=builtin.module(any(cse,cse))", "--mlir-print-ir-after-change")[2]
    assert headers(errors) == ["After CSE (cse)"]
    assert "//----- //\nfunc.func @f(%arg0: i32) -> i32 {\n  %0 = arith.addi" in errors
    errors = opt("--cse", "--test-break", "--mlir-print-ir-after-failure")[2]
    assert headers(errors) == ["After TestBreak Failed (test-break)"]


def test_timing_lists_each_pass_under_its_pipeline(opt):
    errors = opt("--pass-pipeline=builtin.module(func.func(cse),sccp)", "--mlir-timing")[2]
    assert re.findall(r"%\)  (.*)", errors) == ["'func.func' Pipeline", "  CSE", "SCCP", "Rest", "Total"]


def test_the_trace_flag(opt):
    assert re.search(
        r"in.mlir:4:8: fold arith.subi on 'arith.subi'", opt("--cse", "--canonicalize", "--trace-rules")[2]
    )


def test_help_lists_passes_and_their_options(opt):
    assert re.search(r"--test-record +Notes what it is given.\n +flag=<bool>\n", opt("--help")[1])


def test_a_package_brings_passes_through_an_entry_point(tmp_path):
    (tmp_path / "greeter.py").write_text(
        "from brogue.passes import define_pass\n@define_pass('greet')\ndef greet(op):\n    print('hello', op.name)\n"
    )
    (info := tmp_path / "greeter-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: greeter\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[brogue.passes]\ngreeter = greeter\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = subprocess.run(["brogue", "opt", "--greet"], input="", capture_output=True, text=True, env=environment)
    assert "hello builtin.module" in done.stdout
