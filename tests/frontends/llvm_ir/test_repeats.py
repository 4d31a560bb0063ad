"""A line that has the shape of an earlier one reads as it would alone."""

import re

import pytest

from brogue.frontends.llvm_ir import from_llvm_ir
from brogue.support.diagnostics import Error
from brogue.text.printer import print_op
from brogue.text.printing.options import PrintOptions

PRELUDE = """
%pair = type { i32, ptr }
%7 = type { i64 }
$one = comdat any
$two = comdat any
@a = global i32 0
@b = global i32 1
@"quoted name" = global i32 2
declare i32 @f(i32)
declare i32 @g(i32)
declare i64 @wide(i32)
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.bswap.i32(i32)
declare i32 @personality(...)
declare i32 @other(...)
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DISubprogram(name: "s", file: !2, spFlags: DISPFlagDefinition, unit: !3)
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DICompileUnit(language: DW_LANG_C, file: !2)
!4 = !DILocation(line: 4, scope: !1)
!5 = !DILocation(line: 5, scope: !1)
!6 = !DILocalVariable(name: "v", scope: !1)
"""
BODIES = {
    "operands": "%c = sub i32 %x, %x\n%d = sub i32 %c, %y\n%e = sub i32 %y, %d",
    "globals": 'store i32 %x, ptr @a\nstore i32 %y, ptr @b\nstore i32 %x, ptr @"quoted name"\nstore i32 %x, ptr %p',
    "globals in constants": "store ptr @a, ptr getelementptr (i8, ptr @b, i32 1)\n"
    "store ptr @b, ptr getelementptr (i8, ptr @a, i32 1)",
    "callees": "%c = call i32 @f(i32 %x)\n%d = call i32 @llvm.ctpop.i32(i32 %c)\n%e = call i32 @wide(i32 %d)\n"
    "%h = call i32 @g(i32 %e)\n%i = call i32 @llvm.bswap.i32(i32 %h)\n%j = call i32 @llvm.ctpop.i32(i32 %i)\n"
    "%k = call i32 %p(i32 %j)\n%l = call i32 %q(i32 %k)",
    "bundles": 'call i32 @f(i32 %x) [ "tag"(i32 %y) ]\ncall i32 @f(i32 %y) [ "tag"(i32 %x) ]',
    "members": "%c = getelementptr %pair, ptr %p, i32 1, i32 1\n%d = getelementptr %pair, ptr %c, i32 1, i32 1",
    "a value named as a type is": "%6 = alloca %7\n%7 = load ptr, ptr %6\n%8 = load ptr, ptr %7\n%9 = load ptr, ptr %8",
    "a line that goes on": "store i32 %x, ptr %p\nstore i32 %y, ptr %q\n, align 16\nstore i32 %y, ptr %p",
    "locations": "store i32 %x, ptr %p, !dbg !4\nstore i32 %y, ptr %q, !dbg !5",
    "records": "#dbg_value(i32 %x, !6, !DIExpression(), !4)\n#dbg_value(i32 %y, !6, !DIExpression(), !4)",
    "distinct nodes": "store i32 %x, ptr %p, !llvm.access.group distinct !{}\n" * 2,
    "branches": "br label %l1\nl1:\nbr label %l2\nl2:\n%c = phi i32 [ %x, %l1 ]\n%d = phi i32 [ %y, %l1 ]\n"
    "br label %l3\nl3:\nstore i32 %d, ptr %p",
    "invokes": "invoke i32 @f(i32 %x)\nto label %l1 unwind label %pad\npad:\nlandingpad i32\ncleanup\nret void\n"
    "l1:\ninvoke i32 @g(i32 %y)\nto label %l2 unwind label %more\nmore:\nlandingpad i32\ncleanup\ncatch ptr @a\n"
    "ret void\nl2:",
}


def module_with(body):
    return f"""{PRELUDE}
define void @one(i32 %x, i32 %y, ptr %p, ptr %q) comdat personality ptr @personality {{
{body}
ret void
}}
define void @two(i32 %y, i32 %x, ptr %q, ptr %p) comdat personality ptr @other {{
{body}
ret void
}}
"""


def read(text):
    return print_op(from_llvm_ir(text), PrintOptions(debug_info=True))


@pytest.mark.parametrize("case", BODIES)
def test_repeated_shapes_read_like_lines_that_have_none(case):
    text = module_with(BODIES[case])
    shapeless = re.sub(r"(?m)^((?:%\w+ = )?[#a-z_]+)(?=[ (])", r"\1/**/", text)  # a comment ends a shape too early
    assert read(text) == read(shapeless)


@pytest.mark.parametrize(
    ("second", "column", "message"),
    [
        ("store i32 %z, ptr %p", 11, "use of undefined value '%z'"),
        ("store i32 %x, ptr %y", 19, "'%y' defined with type 'i32' but expected '!llvm.ptr'"),
        ("store i32 %x, ptr @nothing", 19, "use of undefined value '@nothing'"),
    ],
)
def test_an_error_is_placed_in_the_repeat(second, column, message):
    text = module_with(f"store i32 %x, ptr %p\nstore i32 %x, ptr @a\n{second}")
    with pytest.raises(Error, match=re.escape(message)) as caught:
        from_llvm_ir(text)
    position = caught.value.diagnostics[0].position
    assert (position.line, position.column) == (text.split("\n").index(second) + 1, column)
