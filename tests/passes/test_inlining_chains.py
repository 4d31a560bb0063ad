"""Long chains of private functions are inlined from the top, with the result of the usual order."""

import pytest

import brogue
from brogue.passes import run_passes

LINKS = 80


def chain(top):
    links = [
        f"func.func private @f{n}(%x: i32) -> i32 {{ %r = call @f{n - 1}(%x) : (i32) -> i32\n"
        "%s = arith.muli %r, %x : i32\nreturn %s : i32 }"
        for n in range(1, LINKS + 1)
    ]
    first = "func.func private @f0(%x: i32) -> i32 { return %x : i32 }"
    call = f"%r = call @f{LINKS}(%x) {top} : (i32) -> i32\nreturn %r : i32"
    return brogue.parse("\n".join([first, *links, f"func.func @top(%x: i32) -> i32 {{ {call} }}"]))


@pytest.mark.parametrize(("top", "functions"), [("", 1), ("{no_inline}", 2)])
def test_every_link_is_inlined(top, functions):
    module = chain(top)
    run_passes(module, "inline")
    names = [op.name for op in module.walk()]
    assert (names.count("func.func"), names.count("func.call")) == (functions, functions - 1)
    assert names.count("arith.muli") == LINKS
