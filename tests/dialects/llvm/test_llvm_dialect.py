import pytest

import brogue
from brogue.dialects import llvm
from brogue.ir.core import Block
from brogue.ir.types import F32, I8, I32, I64, VectorType


def type_of(text):
    return brogue.parse(f"llvm.mlir.global @g() : {text}").regions[0].entry.first_op.global_type


def test_every_op_has_a_class_with_a_summary():
    classes = [llvm.DIALECT.op(name) for name in llvm.DIALECT.op_names]
    assert len(classes) == 284 + 1  # MLIR's, and `llvm.callbr`
    assert sum(cls.SPEC.name.startswith("llvm.intr.") for cls in classes) == 204
    assert all(cls.SPEC.summary for cls in classes)


def test_two_files_may_give_one_name_to_different_structs():
    assert type_of('!llvm.struct<"s", (i32)>').body == (I32,)
    assert type_of('!llvm.struct<"s", (f32)>').body == (F32,)


def test_the_body_of_a_recursive_struct_unfolds():
    a = type_of('!llvm.struct<"a", (struct<"b", (struct<"a">)>)>')
    b = type_of('!llvm.struct<"b", (struct<"a", (struct<"b">)>)>')
    assert (a.body, b.body) == ((b,), (a,))


def test_a_type_that_doubles_with_each_alias_is_an_error():
    type = llvm.StructType([], "x" * (1 << 20))
    for _ in range(40):
        type = llvm.StructType([type, type])
    with pytest.raises(brogue.Error, match="longer than"):
        str(type)


def test_a_subprogram_with_two_lists_reads_back():
    note = llvm.DIAnnotationAttr(name="a", value="b")
    subprogram = llvm.DISubprogramAttr(retained_nodes=[note, note], annotations=[note])
    assert brogue.parse(f"module attributes {{a.b = {subprogram}}} {{}}").attributes["a.b"] is subprogram


def test_constructors_work_out_result_types():
    pointer, index, pair = Block([llvm.PTR, I32, llvm.StructType([I8, F32])]).arguments
    address = llvm.GEP.build(pointer, pair.type, [index, 1], no_wrap="inbounds")
    assert (address.indices, address.result.type) == ([index, 1], llvm.PTR)
    member = llvm.ExtractValue.build(pair, [1]).result
    assert llvm.intrinsic("fabs")(member).result.type is F32
    assert llvm.Add(index, index, overflow={"nsw"}).overflow == {"nsw"}
    with pytest.raises(brogue.Error, match="fabs"):
        llvm.intrinsic("fabz")


@pytest.mark.parametrize(
    ("layout", "type", "size", "alignment"),
    [
        ("", llvm.StructType([I8, I64]), 12, 4),
        ("i64:64", llvm.StructType([I8, I64]), 16, 8),
        ("i64:64", llvm.StructType([I8, I64], packed=True), 9, 1),
        ("p1:32:32", llvm.ArrayType(3, llvm.PointerType(1)), 12, 4),
        ("", VectorType([3], F32), 16, 16),
    ],
)
def test_data_layout(layout, type, size, alignment):
    layout = llvm.DataLayout(layout)
    assert (layout.size(type), layout.alignment(type)) == (size, alignment)
