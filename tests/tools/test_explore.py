"""What the explorer records. `test_explore_page.py` looks at the page itself."""

import runpy
import subprocess
from pathlib import Path

import pytest

import brogue
from brogue.dialects import arith
from brogue.passes import Pipeline, define_pass, run_passes
from brogue.rewrite.tracing import trails
from brogue.text.printing.options import PrintOptions
from brogue.tools.explorer.recording import Recording

ROOT = Path(__file__).parents[2]
generate = runpy.run_path(str(ROOT / "tools/conformance/lib/programs.py"))["generate"]
SQUARES = ROOT / "examples/passes/squares.mlir"
LOWERING = "inline,canonicalize,func.func(cse,loop-invariant-code-motion),convert-scf-to-cf,convert-to-llvm"
CHAIN = """
func.func @f(%a: i32) -> i32 {
  %0 = arith.muli %a, %a : i32
  %1 = arith.addi %0, %a : i32
  %2 = arith.subi %1, %a : i32
  return %2 : i32
}"""


@define_pass("explore-test-by-hand")
def by_hand(op):
    """Uses no rewriter, and gives the location itself."""
    for old in op.walk(arith.MulI):
        with brogue.building_before(old), brogue.located(old.location):
            old.replace_uses_with(arith.ShLI(*old.operands).results)
        old.erase()
    for old in op.walk(arith.SubI):
        old.replace_uses_with(old.operands[:1])
        old.erase()


@define_pass("explore-test-spoil")
def spoil(op):
    next(op.walk(arith.MulI)).result.set_type(brogue.parse_type("f32"))


def record(text, passes):
    names = {}
    recording = Recording(brogue.parse(text, names=names), PrintOptions(names=names))
    recording.run(Pipeline(passes), brogue.Context())
    return recording.steps


def starts(step):
    return {line.op: line.text.strip() for line in step.lines if not line.role}


def links(steps, index):
    """With each op as the first word of its line, or its result and its name."""

    def short(text):
        return " ".join(text.split()[:3]) if text.startswith("%") else text.split()[0]

    before, after = starts(steps[index - 1]), starts(steps[index])
    return {(short(before[source]), kind, short(after[target])) for kind, source, target in steps[index].links}


def changed_lines(steps, index):
    before, after = iter(steps[index - 1].lines), iter(steps[index].lines)
    found = []
    for edit in steps[index].script:
        old = None if edit == "+" else next(before).text.strip()
        new = None if edit == "-" else next(after).text.strip()
        assert edit != "=" or old == new
        found += [] if edit == "=" else [(old, new)]
    assert next(before, None) is None and next(after, None) is None
    return found


@pytest.mark.parametrize("seed", range(3))
def test_the_passes_give_what_they_give_unwatched(seed):
    text = generate(seed)
    module = brogue.parse(text)
    untouched = brogue.to_text(module, debug_info=True)
    explored = brogue.explore(module, LOWERING).module
    assert brogue.to_text(module, debug_info=True) == untouched and not trails
    run_passes(module, LOWERING)
    assert brogue.to_text(explored, debug_info=True) == brogue.to_text(module, debug_info=True)
    steps = record(text, LOWERING)
    for index in range(1, len(steps)):
        changed_lines(steps, index)
    assert str(brogue.parse("\n".join(line.text for line in steps[-1].lines))) == str(module)


def test_the_copy_has_its_uses_in_the_same_order():
    def users(module):
        return [op.name for op in next(module.walk(arith.MulI)).operands[0].users]

    module = brogue.parse(CHAIN)
    product = next(module.walk(arith.MulI))
    product.set_operand(0, product.operands[0])
    assert users(brogue.explore(module, "").module) == users(module) != users(module.clone())


def test_ops_are_followed_through_each_kind_of_pass():
    steps = record(SQUARES.read_text(), "inline,cse,loop-invariant-code-motion,convert-to-llvm")
    assert links(steps, 1) == {
        ("%scaled = arith.muli", "made", "%left = arith.muli"),
        ("%left = func.call", "inlined", "%left = arith.muli"),
        ("%left = func.call", "replaced", "%left = arith.muli"),
    }
    assert [rule for rule, _, _ in steps[1].rules] == ["fold arith.addi", "inline"]
    assert links(steps, 2) == {("%right = arith.muli", "replaced", "%left = arith.muli")}
    assert links(steps, 3) == {("%twice = arith.addi", "moved", "func.func")}
    assert {kind for source, kind, _ in links(steps, 4) if source == "%item = memref.load"} == {"made"}
    assert ("%item = memref.load", "made", "%item = llvm.load") in links(steps, 4)
    assert [step.kinds.total() for step in steps[:4]] == [19, 14, 13, 13]


@pytest.mark.parametrize("first", ["cse", "strip-debuginfo"])
def test_folds_and_rules_are_followed_with_or_without_locations(first):
    text = """
    func.func @f(%a: i32) -> (i32, i32) {
      %two = arith.constant 2 : i32
      %four = arith.muli %two, %two : i32
      %more = arith.addi %a, %four : i32
      %most = arith.addi %more, %two : i32
      %same = arith.andi %a, %a : i32
      return %most, %same : i32, i32
    }"""
    found = links(record(text, f"{first},canonicalize"), 2)
    assert found == {
        ("%most = arith.addi", "made", "%most = arith.addi"),
        ("%most = arith.addi", "made", "%c6_i32 = arith.constant"),
        ("%same = arith.andi", "argument", "func.func"),
    }


def test_a_pass_without_a_rewriter_is_followed():
    assert links(record(CHAIN, "explore-test-by-hand"), 1) == {
        ("%0 = arith.muli", "made", "%0 = arith.shli"),
        ("%2 = arith.subi", "replaced", "%1 = arith.addi"),
    }


def test_the_loops_of_a_parallel_op_stem_from_it():
    text = "func.func @f(%n: index) {\nscf.forall (%i, %j) in (%n, %n) {}\nreturn\n}"
    before, after = record(text, "convert-scf-to-cf")
    made = {target for kind, source, target in after.links if starts(before).get(source, "").startswith("scf.forall")}
    assert made == set(range(before.last_op + 1, after.last_op + 1)) != set()


def test_nothing_is_renumbered():
    text = """
    func.func @f(%a: index) -> (index, index) {
      %0 = affine.apply affine_map<(d0) -> (d0 * 3)>(%a)
      %1 = affine.apply affine_map<(d0) -> (d0 * 5)>(%a)
      %2:2 = arith.mului_extended %1, %1 : index
      return %2#0, %2#1 : index, index
    }"""
    module = brogue.parse(text)  # with no names kept, as from bytecode
    recording = Recording(module, PrintOptions())
    recording.run(Pipeline("cse"), brogue.Context())
    assert changed_lines(recording.steps, 1) == [
        ("#map = affine_map<(d0) -> (d0 * 3)>", None),
        ("%0 = affine.apply #map(%arg0)", None),
    ]


def test_a_lowered_op_stands_beside_its_replacement():
    changes = changed_lines(record(CHAIN, "convert-to-llvm"), 1)
    assert ("%1 = arith.addi %0, %a : i32", "%1 = llvm.add %0, %a : i32") in changes


def test_a_nested_pass_is_one_step_for_all_functions():
    steps = record(CHAIN + CHAIN.replace("@f", "@g"), "func.func(canonicalize{top-down=false},cse)")
    assert [(step.name, step.options, step.anchors) for step in steps[1:]] == [
        ("canonicalize", "top-down=false", ["func.func"]),
        ("cse", "", ["func.func"]),
    ]
    assert [step.kinds.total() for step in steps] == [11, 7, 7]


def test_a_failure_ends_the_steps_and_is_the_usual_error():
    passes = "cse,explore-test-spoil,canonicalize"
    with pytest.raises(brogue.Error) as usual:
        run_passes(brogue.parse(CHAIN), passes)
    explored = brogue.explore(brogue.parse(CHAIN), passes)
    assert str(explored.error) == str(usual.value)
    with pytest.raises(brogue.Error, match="left the IR invalid"):
        explored.module  # noqa: B018
    steps = record(CHAIN, passes)
    assert len(steps) == 3 and '%0 = "arith.muli"(%a, %a)' in changed_lines(steps, 2)[0][1]


def test_misuse_is_raised_at_once():
    module = brogue.parse(CHAIN)
    with pytest.raises(brogue.Error, match="did you mean 'cse'"):
        brogue.explore(module, "canonicalize,csee")
    with pytest.raises(brogue.Error, match="only a top-level op"):
        brogue.explore(next(module.walk(arith.MulI)), "cse")


def test_the_page_never_replaces_the_input(tmp_path):
    (tmp_path / "in.mlir").write_text("module {}")
    command = ["brogue", "explore", "in.mlir", "--cse", "-o", "./in.mlir"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "would replace the input" in done.stderr
    assert (tmp_path / "in.mlir").read_text() == "module {}"


def test_the_command_writes_the_page_of_a_failed_run(tmp_path):
    (tmp_path / "fail.py").write_text(
        "from brogue.passes import define_pass\n@define_pass('fail')\n"
        "def fail(op):\n    op.warn('soon')\n    op.erase()\n"
    )
    command = ["brogue", "explore", SQUARES, "--load", "fail.py", "--cse", "--fail", "-o", "report.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    for message in ("warning: soon", "was erased by the pass 'fail'"):
        assert message in done.stderr and message in (tmp_path / "report.html").read_text()
