import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import brogue
from brogue.cli.main import main
from brogue.ir.context import BUILT_IN

ROOT = Path(__file__).parent.parent.parent
DIALECT = Path(__file__).with_name("generators.td")


@pytest.fixture
def tblgen(tmp_path):
    def run(*arguments):
        output = tmp_path / "output"
        output.unlink(missing_ok=True)
        assert main(["tblgen", *map(str, arguments), "-o", str(output)]) == 0
        return output.read_text(encoding="utf-8")

    return run


def section(report, title):
    lines = report[report.index(title) :].splitlines()
    return lines[: next((at for at, line in enumerate(lines) if at and not line.startswith(" ")), None)]


def test_the_report_says_what_is_checked_and_what_is_not(tblgen):
    assert section(tblgen(DIALECT, "--report"), "op g.odd name") == [
        "op g.odd name: partly checked",
        "  checked: operand 'tuple' (any type)",
        "  checked: attribute 'str' (string attribute)",
        "  checked: attribute 'int' (32-bit signless integer attribute)",
        "  checked: result 'out' (any type)",
        "  not checked: the trait 'Private' is defined in C++ [@hooks.trait('Private')]",
        "  not checked: its result types are inferred in C++, and were not compared [infer_types]",
        "  not checked: the symbols that it uses are checked in C++ [verify_symbol_uses]",
        "  not checked: its verifier is written in C++ [verify]",
        "  not checked: the constraint on operand 'from' depends on 'looks_like<BusType>', which is not known"
        " [@hooks.function('looks_like<BusType>')]",
        "  missing: its folder is written in C++ [fold]",
    ]


def test_skeletons_close_no_gap_until_their_marks_are_removed(tblgen, tmp_path):
    hooks = tmp_path / "hooks.py"
    hooks.write_text(tblgen(DIALECT, "--gen-hooks"))
    assert '@hooks.op(\n    "g.math.abs",\n    "g.math.neg",\n)' in hooks.read_text()
    assert tblgen(DIALECT, "--report", "--load", hooks) == tblgen(DIALECT, "--report")
    hooks.write_text("".join(line for line in hooks.read_text().splitlines(True) if line.strip() != "@todo"))
    report = tblgen(DIALECT, "--report", "--load", hooks)
    left = [line for line in report.splitlines() if line.startswith(" ") and not line.startswith("  checked")]
    assert [line.split()[-1] for line in left] == ["[InlineAware]"]  # a base class, for which there is no skeleton
    assert "  checked: hook 'verify'" in section(report, "op g.odd name")


def test_skeletons_do_not_replace_written_hooks(tmp_path, capsys):
    hooks = tmp_path / "hooks.py"
    hooks.write_text("# mine")
    assert main(["tblgen", str(DIALECT), "--gen-hooks", "-o", str(hooks)]) == 1
    assert "may hold hooks that you wrote" in capsys.readouterr().err
    assert hooks.read_text() == "# mine"


def test_a_type_may_follow_from_a_logarithm(bench):
    brogue.load(DIALECT, bench.context)
    text = '%b, %a = "x.in"() : () -> (!g.bus<12>, i4)\ng.read %b[%a] : <12>'
    assert bench.lines(text)[1] == "g.read %0#0[%0#1] : <12>"
    assert "'i5' vs 'i4'" in bench.error(text.replace("12", "17"))


IMPOSSIBLE = [
    "VectorOf<[TensorOf<[F32]>]>",
    "TensorOf<[AnyMemRef]>",
    "Complex<Index>",
    "AllOfType<[I32, I64]>",
    "AllOfType<[AnyFloat, AnyInteger]>",
    "AllOfType<[TensorOf<[F32]>, TensorOf<[F64]>]>",
    "AllOfType<[1DTensorOf<[F32]>, 2DTensorOf<[F32]>]>",
    "ConfinedAttr<I32Attr, [IntMinValue<5>, IntMaxValue<4>]>",
    "AllAttrOf<[StrAttr, I32Attr]>",
]
POSSIBLE = [
    "VectorOf<[TensorOf<[F32]>, I<77>]>",
    "TensorOf<[VectorOf<[F32]>]>",
    "VectorOfLengthAndType<[17], [F16]>",
    "AllOfType<[TensorOf<[F32, I8]>, TensorOf<[F64, I8]>]>",
    'VectorOf<[Type<CPred<"isSpecial($_self)">>]>',
    "ConfinedAttr<I32Attr, [IntMinValue<5>, IntMaxValue<5>]>",
]


def test_the_report_flags_just_the_constraints_that_nothing_satisfies(tblgen, bench):
    named = "".join(f"def C{at} : {each};\n" for at, each in enumerate(IMPOSSIBLE + POSSIBLE))
    bench.td(named + 'def A : D_Op<"a"> { let arguments = (ins VectorOf<[AnyVectorOfAnyRank]>:$x, I32:$y); }')
    report = tblgen(bench.folder / "d.td", "--report")
    flagged = [line.split()[1] for line in report.splitlines() if line.startswith("constraint")]
    assert sorted(flagged) == [f"C{at}" for at in range(len(IMPOSSIBLE))]
    assert [line for line in section(report, "op d.a") if "impossible" in line] == [
        "  impossible: nothing can satisfy operand 'x'"
    ]


def test_the_report_lists_patterns(tblgen):
    report = tblgen(Path(__file__).with_name("patterns.td"), "--report")
    assert section(report, "pattern NegNeg") == ["pattern NegNeg: runs"]
    assert section(report, "pattern SumOfTwoFirst") == [
        "pattern SumOfTwoFirst: never fires",
        "  missing: the NativeCodeCall 'CopyTag' needs 'copyTag', which is not known [@hooks.native('CopyTag')]",
    ]


def test_text_stays_text_in_the_doc(tblgen):
    doc = tblgen(DIALECT, "--gen-dialect-doc")
    assert "\n\\<b>bold\\</b> \\*stars\\* and `code<T>`\n" in doc
    assert "\n#### Heading \\<script>\n```mlir\ntensor<2xf32>\n```\n" in doc
    assert "- Syntax: `` $bus `[` $address `]` attr-dict `:` type($bus) ``\n" in doc


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_dialect_reference_is_current(tblgen, name):
    page = ROOT / "docs" / "reference" / "dialects" / f"{name}.md"
    is_current = page.exists() and page.read_text(encoding="utf-8") == tblgen(name, "--gen-dialect-doc")
    assert is_current, "run `python tools/dialect_docs.py`"


PROGRAM = """\
import brogue
import g
from brogue.types import I32

bus: g.BusType = g.BusType(12)
block = brogue.Block([bus, I32])
op = g.OddOp(int=3, from_=block.arguments[0], result_types=[I32])
print(op.int + bus.depth, op.str, len(op.tuple))
match g.negOp(op.out, result_types=[I32]):
    case g.negOp(value):
        print(value is op.out)
"""


@pytest.mark.compiled_only  # mypy reads all of brogue
def test_stubs_and_skeletons_pass_mypy_and_match_the_classes(tblgen, tmp_path):
    shutil.copy(DIALECT, tmp_path)
    files = {
        "g.pyi": tblgen(DIALECT, "--gen-python-stubs"),
        "g.py": 'import brogue, brogue.ods\nglobals().update(brogue.ods.classes_of(*brogue.load("generators.td")))',
        "hooks.py": tblgen(DIALECT, "--gen-hooks"),
        "arith_stubs.pyi": tblgen("arith", "--gen-python-stubs"),
        "right.py": PROGRAM,
        "wrong.py": 'import g\ng.BusType("deep")\ng.TagOp(label=1).lable\n',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def run(*arguments, **settings):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, **settings)

    assert run("right.py").stdout == "15 None 0\nTrue\n"
    environment = os.environ | {"MYPYPATH": str(ROOT / "src")}
    checked = run("-m", "mypy", "--strict", "--follow-imports=silent", *files.keys() - {"g.py"}, env=environment)
    errors = [line.partition(": error")[0] for line in checked.stdout.splitlines() if ": error" in line]
    assert errors == ["wrong.py:2", "wrong.py:3", "wrong.py:3"], checked.stdout
