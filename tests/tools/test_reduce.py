import os
import random
import runpy
import signal
import subprocess
import time
from pathlib import Path

import pytest

import brogue
from brogue.passes import run_passes

ROOT = Path(__file__).parents[2]
generate = runpy.run_path(str(ROOT / "tools/conformance/lib/programs.py"))["generate"]
SMALL = (
    "func.func @f(%a: i32) -> i32 {\n%0 = arith.muli %a, %a : i32\n%1 = arith.addi %0, %a : i32\nreturn %1 : i32\n}\n"
)


def names_in(module):
    return [op.name for op in module.walk()]


def needing(*names, context=None):
    def test(module):
        brogue.parse(brogue.to_text(module), context)  # every candidate is valid
        return set(names) <= set(names_in(module))

    return test


def run(folder, *arguments, text=SMALL):
    (folder / "in.mlir").write_text(text)
    return subprocess.run(["brogue", "reduce", "in.mlir", *arguments], cwd=folder, capture_output=True, text=True)


@pytest.mark.compiled_only
@pytest.mark.parametrize("seed", range(3))
def test_a_seeded_program_comes_down_to_a_few_ops(seed):
    module = brogue.parse(generate(seed))
    before = str(module)
    needed = ["scf.for", "scf.if"] if seed == 0 else random.Random(seed).sample(sorted(set(names_in(module))), 2)
    small = brogue.reduce(module, needing(*needed))
    assert set(needed) <= set(names_in(small))
    assert len(names_in(small)) <= 10
    assert str(module) == before


@pytest.mark.parametrize("passes", ["convert-scf-to-cf", "convert-scf-to-cf,convert-to-llvm"])
def test_blocks_and_their_arguments_go(passes):
    module = brogue.parse("""
    func.func @f(%n: index, %c: i1, %x: f32) -> f32 {
      %r = scf.for %i = %n to %n step %n iter_args(%s = %x) -> f32 {
        %t = scf.if %c -> f32 {
          %d = arith.divf %s, %x : f32
          scf.yield %d : f32
        } else { scf.yield %x : f32 }
        scf.yield %t : f32
      }
      return %r : f32
    }""")
    run_passes(module, passes)
    small = brogue.reduce(module, lambda each: any(name.endswith(("divf", "fdiv")) for name in names_in(each)))
    function = small.body.entry.first_op
    assert len(function.regions[0]) == 1
    assert [str(type) for type in function.input_types] == ["f32"]
    assert len(names_in(small)) == 4


def test_calls_follow_the_signature_of_their_function():
    module = brogue.parse("""
    func.func private @g(%a: i8 {x.a}, %b: i16) -> (i8, i16 {x.b}) { return %a, %b : i8, i16 }
    func.func @f(%a: i8, %b: i16) -> i16 {
      %r:2 = call @g(%a, %b) : (i8, i16) -> (i8, i16)
      return %r#1 : i16
    }""")
    lines = [line.strip() for line in str(brogue.reduce(module, needing("func.call"))).splitlines()]
    assert lines[1:5] == ["func.func private @g()", "func.func @f() {", "call @g() : () -> ()", "return"]


def test_ops_of_an_unknown_dialect_lose_all_that_is_not_needed():
    context = brogue.Context(allow_unregistered=True)
    text = """
    %0 = "x.make"() {kept, spare = 1} : () -> !x.handle
    "x.wrap"(%0) ({
    ^bb0(%h: !x.handle):
      %1:2 = "x.bad"(%h, %0) {cause = "here", other} : (!x.handle, !x.handle) -> (i1, i2)
    }) : (!x.handle) -> ()"""

    def is_interesting(module):
        return any("cause" in op.attributes and op.operands for op in module.walk())

    sizes = []
    module = brogue.parse(text, context)
    small = brogue.reduce(module, is_interesting, context, on_progress=lambda each: sizes.append(len(names_in(each))))
    assert str(small.body.entry.last_op) == '"x.bad"(%0) {cause = "here"} : (!x.handle) -> ()'
    assert sizes == sorted(sizes, reverse=True) and sizes[-1] == 3


def test_the_command_gives_the_same_result_with_any_number_of_jobs(tmp_path):
    results = [run(tmp_path, "--test", "grep -q arith.muli", "--jobs", jobs) for jobs in "13"]
    assert results[0].stdout == results[1].stdout
    assert names_in(brogue.parse(results[0].stdout)) == ["builtin.module", "func.func", "arith.muli", "func.return"]
    assert "4 ops after" in results[0].stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--test", "sh -c 'echo why; exit 3'"], "exited with 3, and must give 0"),
        (["--test", "./missing"], "cannot run the test './missing'"),
        ([], "--test COMMAND"),
        (["--test", "true", "--jobs", "0"], "at least one job"),
    ],
)
def test_a_test_that_cannot_work_is_an_error_and_writes_nothing(tmp_path, arguments, message):
    done = run(tmp_path, *arguments, "-o", "out.mlir")
    assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "out.mlir").exists()


def test_a_test_that_hangs_has_failed():
    hangs_without_the_product = ["sh", "-c", 'grep -q arith.muli "$0" || sleep 100']
    small = brogue.reduce(
        brogue.parse("%0 = arith.constant 2 : i8\n%1 = arith.muli %0, %0 : i8"),
        hangs_without_the_product,
        timeout=0.5,
        jobs=4,
    )
    assert "arith.muli" in names_in(small)


def test_an_interrupt_keeps_the_best_so_far_and_ends_the_tests(tmp_path):
    (tmp_path / "in.mlir").write_text(SMALL)
    script = 'grep -q arith.muli "$0" || exit 1; grep -q -- "->" "$0" && exit; echo $$ > p; mv p pid; exec sleep 99'
    command = ["brogue", "reduce", "in.mlir", "--test", f"sh -c '{script}'", "-o", "out.mlir", "--jobs", "1"]
    process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
    while not (tmp_path / "pid").exists():
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    assert names_in(brogue.read(tmp_path / "out.mlir")) == ["builtin.module", "func.func", "arith.muli", "func.return"]
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
