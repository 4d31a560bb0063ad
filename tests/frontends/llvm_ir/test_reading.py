"""What the importer makes of each construct, what it warns of, and how it fails."""

import random
import re
from pathlib import Path

import pytest

import brogue
from brogue.dialects import llvm
from brogue.frontends.llvm_ir import from_llvm_ir, lexer
from brogue.support import diagnostics
from brogue.support.diagnostics import Error
from brogue.support.source import Source

SAMPLE = (Path(__file__).parent / "sample.ll").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def warnings():
    seen = []
    with diagnostics.diagnostics_to(seen.append):
        yield seen


@pytest.mark.parametrize(
    "expected",
    [
        'llvm.data_layout = "e-m:e-i64:64-n8:16:32:64-S128"',
        'private unnamed_addr constant @mlir.llvm.nameless_global_0("\\FFa\\00")',
        "dense<[[1.500000e+00, 0x7FA00000], [0.000000e+00, -2.000000e+00]]> : vector<2x2xf32>",
        "comdat(@__llvm_global_comdat::@shared)",
        "hidden @quad(1.500000e+00 : f128)",
        "ctors = [@guarded], priorities = [101 : i32], data = [#llvm.zero]",
        'passthrough = [["allocsize", "4294967295"], ["a", "b"]]',
        "other = read, argMem = none, inaccessibleMem = read",
        '!llvm.ptr {llvm.noalias, llvm.nocapture, llvm.passthrough = ["dead_on_unwind"]}',
        '!llvm.struct<"Outer", (i8, struct<"Inner", packed (array<2 x i16>, ptr)>)>',
        "llvm.getelementptr inbounds|nuw %arg0[",
        'atomic syncscope("agent") acquire',
        "overflow<nsw, nuw>",
        "weights([2000, 1])",
        "#llvm.loop_unroll<count = 4 : i32>",
        "#llvm.loop_vectorize<disable = true>",
        '#llvm.tbaa_type_desc<id = "int", members = {<#tbaa_root, 0>}>',
        "<[DW_OP_plus_uconst(1), DW_OP_stack_value]>",
        "{fastmathFlags = #llvm.fastmath<fast>} : (f32) -> f32",
        'llvm.call_intrinsic "llvm.spv.thread.id"',
        "[1, -1, 0] : vector<2xi8>",
        "to ^bb2 unwind ^bb1 vararg(!llvm.func<ptr (i64, ...)>)",
    ],
)
def test_construct(expected):
    assert expected in str(from_llvm_ir(SAMPLE))


def test_output_reads_back_and_files_are_read_as_saved():
    text = str(from_llvm_ir(SAMPLE))
    assert str(brogue.parse(text)) == text
    assert str(from_llvm_ir(b"\xef\xbb\xbf" + SAMPLE.replace("\n", "\r\n").encode())) == text


def test_dropping_metadata_gives_one_located_warning(warnings):
    assert "{range = " not in str(from_llvm_ir(SAMPLE, keep_metadata=False))
    assert [(warning.position.line, warning.message) for warning in warnings] == [(26, "dropped metadata: !range")]


def test_kept_metadata(warnings):
    module = from_llvm_ir(SAMPLE)
    assert [str(op.attributes["llvm.metadata"]) for op in module.walk() if "llvm.metadata" in op.attributes] == [
        "{llvm.dbg.cu = [distinct[0]<>], spirv.ExecutionMode = [[@sum, 31 : i32]]}",
        '{spirv.Decorations = [[41 : i32, "name", 0 : i32]]}',
        "{range = [0 : i32, 5 : i32]}",
    ]
    assert not warnings


def test_metadata_argument():
    text = """declare i64 @llvm.read_register.i64(metadata)
    define i64 @f() { %r = call i64 @llvm.read_register.i64(metadata !{!"sp"})  ret i64 %r }"""
    [call] = from_llvm_ir(text).walk(llvm.CallIntrinsic)
    assert str(call.attributes["llvm.metadata_arguments"]) == '[["sp"]]'


def test_debug_info_with_cycles():
    module = from_llvm_ir(SAMPLE)
    [add] = module.walk(llvm.Add)
    assert str(add.location.locations[0]) == 'loc("sum.c":6:3)'
    subprogram = add.location.metadata
    assert subprogram.subprogram_flags == {"Definition", "Optimized"}
    assert subprogram.retained_nodes[0].scope.rec_id is subprogram.rec_id
    struct = subprogram.type.types[1].base_type
    inner = struct.elements[0].base_type.base_type
    assert (struct.name, inner.is_rec_self, inner.rec_id) == ("List", True, struct.rec_id)


def test_types_that_all_refer_to_each_other_do_not_multiply(warnings):
    members = ", ".join(f"!DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{100 + n})" for n in range(20))
    types = [
        f'!{100 + n} = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "S{n}", elements: !{{{members}}})'
        for n in range(20)
    ]
    module = from_llvm_ir(SAMPLE.replace("!{null, !7}", "!{null, !100}") + "\n".join(types))
    assert str(module).count("#llvm.di_composite_type<") < 200
    assert not warnings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("@g = global i32", "1:16: error: expected value, but the file ends"),
        ('@g = global [1 x i8] c"a', "1:22: error: expected value"),
        ("@g = global float 0.1", "1:19: error: this floating point constant cannot have type 'f32'"),
        ("@g = global [2 x i8] [i8 1]", "1:22: error: these elements cannot have type '!llvm.array<2 x i8>'"),
        ("@g = global ptr @h", "1:17: error: use of undefined value '@h'"),
        ("@g = global i8 0\n@g = global i8 0", "2:1: error: redefinition of global '@g'"),
        ("%T = type { %T }", "1:13: error: identified structure type 'T' is recursive"),
        ("!a = !{!3}", "1:8: error: use of undefined metadata '!3'"),
        ('target datalayout = "q"', "1:21: error: unknown specifier 'q'"),
        ("define i8 @f(i32 %x) {\n ret i8 %x }", "2:9: error: '%x' defined with type 'i32' but expected 'i8'"),
        ("define i8 @f() {\n %x = add i8 %x, 1\n ret i8 %x }", "2:14: error: the definition of '%x' does not"),
        ("define void @f() {\n br label %a }", "2:2: error: use of undefined value '%a'"),
        ("define void @f() {\n %x = fadd i8 1, 1\n ret void }", "2:7: error: 'llvm.fadd' op operand #0 must be"),
        ("define void @f() {\n catchret from", "2:2: error: the llvm dialect has no op for 'catchret'"),
        pytest.param("@g = external global " + "[1 x " * 5000, "1:10022: error: nesting is deeper", id="deep type"),
        pytest.param("!0 = " + "!{" * 5000, "1:4006: error: nesting is deeper", id="deep metadata"),
    ],
)
def test_error(text, message):
    with pytest.raises(Error, match=re.escape(f"x.ll:{message}")):
        from_llvm_ir(text, "x.ll")


def test_cut_off_bitcode():
    with pytest.raises(Error, match=r"x\.bc: error: invalid bitcode"):
        from_llvm_ir(b"BC\xc0\xde\x35\x14\x00\x00", "x.bc")


def test_bitcode_that_would_end_llvm_is_an_error():
    binding = pytest.importorskip("llvmlite.binding")
    good = binding.parse_assembly('@s = constant [2 x i8] c"hi"\ndefine i32 @f(i32 %a) { ret i32 %a }').as_bitcode()
    assert "llvm.func @f" in str(from_llvm_ir(good))
    for at in range(12, 60, 6):  # the abbreviations are here
        with pytest.raises(Error, match=r"x\.bc: error: invalid bitcode"):
            from_llvm_ir(good[:at] + b"\xff" * 8 + good[at + 8 :], "x.bc")


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_line_ends(end):
    text = "; comment\n" + SAMPLE
    assert str(from_llvm_ir(text.replace("\n", end).encode())) == str(from_llvm_ir(text))


def test_a_long_integer():
    assert f"({'9' * 5000} : i20000)" in str(from_llvm_ir(f"@g = global i20000 {'9' * 5000}"))


def test_utf16():
    with pytest.raises(Error, match="must be UTF-8"):
        from_llvm_ir(SAMPLE.encode("utf-16"))


def damaged(seed):
    choose = random.Random(seed)
    words = re.findall(r"[-\w.%@!$]+:?\s*|\S\s*", SAMPLE)
    at = choose.randrange(len(words))
    similar = [word for word in words if word[0] == words[at][0]]
    return "".join(
        choose.choice(
            [
                words[:at],
                words[:at] + words[at + 1 :],
                [*words[:at], choose.choice(words), *words[at + 1 :]],
                [*words[:at], choose.choice(similar), *words[at + 1 :]],
            ]
        )
    )


def test_damaged_input_gives_located_errors():
    errors = []
    for seed in range(200):
        try:
            from_llvm_ir(damaged(seed), keep_metadata=seed % 2 == 0)
        except Error as error:
            errors.append(error)
    assert len(errors) > 100
    assert all(error.diagnostics[0].position.line >= 1 for error in errors)


def test_tokens_and_their_places_are_those_of_the_pattern():
    pieces = [*'%@!#^$c"\\:.-+e19_ \n\t;,(<é\0', "/*", "*/", "1.5", "add", "\r\n"]
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        matches = [match for match in lexer._TOKEN.finditer(text) if match[1]]
        cursor = lexer.Lexer(Source("t", text))
        for match in matches:
            assert (cursor.at, cursor.take()) == (match.start(1), match[1]), text
        assert (cursor.at, cursor.token, cursor.peek()) == (len(text), "", ""), text


@pytest.mark.parametrize(
    "text",
    [
        "declare void @f(" + "void (" * 200_000,
        "%m = type metadata\n!0 = !{" + "%m " * 200_000,
    ],
    ids=["function types", "metadata"],
)
def test_endless_nesting_is_an_error(text):
    with pytest.raises(Error, match="nesting is deeper"):
        from_llvm_ir(text)
