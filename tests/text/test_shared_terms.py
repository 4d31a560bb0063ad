"""Terms whose parts are shared so often that their text, spelled out, would never end."""

import brogue


def test_an_op_with_a_format_holds_one():
    lines = ['#t0 = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int">']
    lines += [f"#t{i + 1} = #llvm.di_subroutine_type<types = #t{i}, #t{i}>" for i in range(60)]
    lines += ['#v = #llvm.di_local_variable<scope = #llvm.di_file<"a.c" in "">, name = "x", type = #t60>']
    lines += ["llvm.func @f(%x: i32) { llvm.intr.dbg.value #v = %x : i32\nllvm.return }"]
    text = str(brogue.parse("\n".join(lines)))
    assert "llvm.intr.dbg.value #di_local_variable = %arg0 : i32" in text
    assert len(text) < 20_000
