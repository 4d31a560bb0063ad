import pytest

from brogue.support.diagnostics import Error

TEXT = """\
class Op { string summary = ?; }
class Pure;
def ins;
def z : Op, Pure {
  let summary = "last";
  bit flag = 1; bits<4> mask = 5; list<Op> others = [Op<>]; list<string> words = ["a"];
  dag arguments = (ins:$all 1:$x, $y, (ins "s"));
}
def a : Op;
"""


def test_getters_give_plain_values(run):
    records = run(TEXT)
    z = records["z"]
    assert (z.string("summary"), z.integer("mask"), z.strings("words")) == ("last", 5, ["a"])
    assert z.value("flag") is True
    assert repr(z.integer("flag")) == "1"
    assert z.records("others")[0].anonymous
    dag = z.dag("arguments")
    assert (dag.operator, dag.name, dag.arguments[:2]) == (records["ins"], "all", [(1, "x"), (None, "y")])
    assert dag.arguments[2][0].arguments == [("s", None)]


def test_unset_and_absent_fields(run):
    a = run(TEXT)["a"]
    assert (a.string("summary"), a.record("absent"), a.records("absent")) == (None, None, [])
    assert (a.has("summary"), a.has("absent")) == (True, False)


def test_classes_order_and_positions(run):
    records = run(TEXT)
    z = records["z"]
    assert [record.name for record in records.derived_from("Op")] == ["anonymous_0", "z", "a"]
    assert z.superclasses == ["Op", "Pure"]
    assert z.is_a("Pure") and not records["a"].is_a("Pure")
    assert (z.position.line, z.position_of("summary").line, records["a"].position_of("summary").line) == (4, 5, 1)


def test_a_getter_of_the_wrong_type_blames_the_field(run):
    with pytest.raises(Error, match=r"main.td:5:7: error: field 'summary' of 'z' must be a dag, but is \"last\""):
        run(TEXT)["z"].dag("summary")


def test_search_order_and_the_files_that_matter(run, tmp_path):
    holders = {"": "a", "given": "ab", "fallback": "abc"}
    for folder, names in holders.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        for name in names:
            (tmp_path / folder / f"{name}.td").write_text(f"def {name}_{folder};")
    records = run(
        'include "a.td" include "b.td" include "c.td"',
        include_dirs=[str(tmp_path / "given")],
        fallback_dirs=[str(tmp_path / "fallback")],
    )
    assert [record.name for record in records] == ["a_", "b_given", "c_fallback"]
    assert list(records.files) == [str(tmp_path / name) for name in ("main.td", "a.td", "given/b.td", "fallback/c.td")]
    assert records.files[str(tmp_path / "a.td")] == b"def a_;"
    assert records.absent_files == [str(tmp_path / name) for name in ("b.td", "c.td", "given/c.td")]
