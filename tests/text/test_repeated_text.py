"""Text and arguments that were seen before are looked up, and must mean what they would if they were new."""

import pytest

import brogue
from brogue.declare import DialectType, ParameterKind, parameter
from brogue.dialects import llvm
from brogue.ir.types import I8, I32
from brogue.support.diagnostics import Error


def ops_of(*lines):
    return list(brogue.parse("\n".join(lines)).body.entry)


def test_a_hook_may_change_the_dictionary_that_it_read():
    alloca = "llvm.alloca %n x i8 {alignment = 0, a} : (i32) -> !llvm.ptr"
    ops = ops_of("%n = llvm.mlir.constant(1 : i32) : i32", alloca, alloca, "llvm.mlir.zero {alignment = 0, a} : i8")
    assert [op.get_attribute("alignment") is None for op in ops[1:]] == [True, True, False]


def test_dictionaries_that_start_alike_stay_apart():
    texts = ['{a = "}", b}', '{a = "}", c}', "{a = {}, b}", "{a = {}, c}", "{a // }\n, b}", "{a // }\n, c}"] * 2
    ops = ops_of(*[f"llvm.mlir.zero {text} : i8" for text in texts])
    assert ["".join(op.attributes) for op in ops] == ["ab", "ac"] * 6


def test_types_that_start_alike_stay_apart():
    names = ["a>", r"b\">", r"c\\"]
    texts = [f'!llvm.struct<"{name}{member}", ({member})>' for name in names for member in (I8, I32)] * 2
    ops = ops_of(*[f"llvm.mlir.zero : {text}" for text in texts])
    assert [op.result.type.body for op in ops] == [(I8,), (I32,)] * 6


def test_a_reference_to_a_struct_is_not_remembered_outside_it():
    inner = '!llvm.array<2 x struct<"a">>'
    with pytest.raises(Error, match="only allowed in a recursive struct"):
        ops_of(f'llvm.mlir.zero : !llvm.struct<"a", ({inner})>', f"llvm.mlir.zero : {inner}")


def test_equal_arguments_of_different_classes_stay_apart():
    class Shown(ParameterKind):
        def convert(self, value):
            return repr(value)

    class Box(DialectType, name="repeated.box"):
        held: str = parameter(Shown())

    values = [1, True, 1.0, 0.0, -0.0, (1,), [1], (True,), "1"] * 2
    assert [Box(value).held for value in values] == [repr(value) for value in values]


def test_a_list_that_changes_gives_another_term():
    members = [I8]
    first = llvm.StructType(members)
    members.append(I32)
    assert llvm.StructType(members).body == (I8, I32)
    assert llvm.StructType(members=(I8,)) is first


def test_a_signature_may_go_on_in_the_next_line():
    text = """llvm.func @none()
        llvm.func @one() -> i8
        llvm.func @f() {
          llvm.call @none() : ()
          %0 = llvm.call @one() : ()
            -> i8
          %1 = llvm.call @one() : () -> i8
          %2 = llvm.call @one() : () -> i8
          llvm.return
        }"""
    calls = list(brogue.parse(text).walk(llvm.Call))
    assert [call.result_types for call in calls] == [(), (I8,), (I8,), (I8,)]
