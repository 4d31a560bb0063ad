"""Effects that a plugin adds after GCC has optimized the callers on the assumption that there are none."""

import pytest

from gcc_support import compile_with, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")

COUNT_CALLS = """
    @gcc.after("{}")
    def count(function):
        if function.func_name == "f":
            with brogue.building_before(next(function.walk(Ret))):
                calls = Decl("calls", "global", result_types=[INT])
                Assign("Copy", [Assign("Plus", [Assign("Copy", [calls]), constant(1, INT)])], calls)
"""
COUNTED = """
    int printf(const char *, ...);
    {} int calls;
    __attribute__((noinline)) static int f(int x) {{ return x * 3; }}
    int main(int n, char **_) {{ int sum = f(n) + f(n); f(5); printf("%d %d", sum, calls); }}
"""


@pytest.mark.parametrize("name, linkage", [("optimized", ""), ("optimized", "static"), ("ssa", "static")])
def test_callers_see_a_new_store(tmp_path, name, linkage):
    done = compile_with(tmp_path, COUNT_CALLS.format(name), COUNTED.format(linkage), "-O2", "-fchecking")
    assert run("./a.out", folder=tmp_path).stdout == "6 3"
    assert ("starts again" in done.stderr) == (name != "ssa")


def test_a_callee_sees_a_new_argument(tmp_path):
    plugin = """
        @gcc.after("optimized")
        def change(function):
            for op in function.walk(Constant):
                if function.func_name == "main" and op.value == 7:
                    Rewriter(op).replace(op, constant(1000, INT))
    """
    source = """
        int printf(const char *, ...);
        __attribute__((noinline, noclone)) static int f(int x) { return x < 100 ? x : -1; }
        int main(void) { printf("%d %d", f(7), f(8)); }
    """
    compile_with(tmp_path, plugin, source, "-O2")
    assert run("./a.out", folder=tmp_path).stdout == "-1 8"


def test_a_pipe_is_not_written_twice(tmp_path):
    done = compile_with(
        tmp_path, COUNT_CALLS.format("optimized"), COUNTED.format(""), "-O2", "-S", "-o", "-", check=False
    )
    assert done.returncode == 1 and "cannot start again" in done.stderr


def test_callers_see_a_new_result(tmp_path):
    """From version 14 on, GCC tells callers the range of a result."""
    plugin = """
        @gcc.after("optimized")
        def change(function):
            for op in function.walk(Constant):
                if function.func_name == "f" and op.value == 7:
                    Rewriter(op).replace(op, constant(255, op.result.type))
    """
    source = """
        __attribute__((noinline, noclone)) int f(int x) { return x & 7; }
        int main(int n, char **_) { __builtin_printf("%d", f(n + 99) < 8); }
    """
    compile_with(tmp_path, plugin, source, "-O2")
    assert run("./a.out", folder=tmp_path).stdout == "0"
