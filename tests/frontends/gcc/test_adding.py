"""Arguments for a plugin, and the variables and functions that it adds to a unit."""

import pytest

from gcc_support import EXAMPLES, PRELUDE, compile_with, output_of, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")


@pytest.mark.parametrize(
    "flags", ["-O2 -g", "-x c++ -O2 -flto", pytest.param("-O0 -fPIC", marks=pytest.mark.compiled_only)]
)
def test_a_counter_needs_no_c_file(tmp_path, flags):
    (tmp_path / "a.c").write_text("""
        #include <stdlib.h>
        int other(int);
        static int square(int x) { return x * x; }
        int main(void) { int sum = 0; for (int i = 0; i < 5; i++) sum += square(i) + other(i); exit(sum); }""")
    (tmp_path / "b.c").write_text("""
        static int square(int x) { do x++; while (x < 3); return 0; }
        int other(int x) { return x < 2 ? square(x) : 0; }""")
    counter = ["--plugin", EXAMPLES / "count_calls.py", "--plugin-arg", "least=2"]
    run("brogue", "cc", *counter, "--", *flags.split(), "-fchecking", "a.c", "b.c", folder=tmp_path)
    done = run("./a.out", folder=tmp_path, check=False)
    assert done.returncode == 30 and sorted(done.stderr.splitlines()) == ["other: 5", "square: 2", "square: 5"]


@pytest.mark.parametrize("hook", ["before('cfg')", "after('ssa')", "after('optimized')"])
def test_a_variable_keeps_its_value_between_calls(tmp_path, hook):
    plugin = f"""
        @gcc.{hook}
        def number(each):
            unit = gcc.current_unit()
            count = unit.add_variable("count", i32, 40)
            table = unit.add_variable("a table", array(2, array(2, f64)), [[], [0.5]])
            printf = unit.declare_function("printf", function([cptr(i8), ...], i32))
            if each.func_name != "main":
                with brogue.building_before(each.body.entry.terminator):
                    more = Assign("Plus", [Assign("Copy", [count.place()]), 1])
                    Assign("Copy", [more], count.place())
                    half = Assign("Copy", [ArrayRef(ArrayRef(table.place(), 1), 0)])
                    printf("%d %g %s %d, ", more, half, "of", 7)
    """
    source = """
        static int count = 3;
        __attribute__((noipa)) void f(void) { count++; }
        __attribute__((noipa)) void g(void) {}
        int main(void) { f(); g(); __builtin_printf("%d", count); }"""
    assert output_of(tmp_path, plugin, source) == "41 0.5 of 7, 42 0.5 of 7, 4"


def test_added_functions_run_when_they_should(tmp_path):
    plugin = """
        @gcc.before("ipa")
        def add(unit):
            puts = unit.declare_function("puts", function([cptr(i8)], i32))
            main = unit.functions[0]
            for runs in ("at_exit", None, "at_start"):
                added = unit.add_function("say", runs=runs)
                with brogue.building_before(next(added.walk(Ret))):
                    puts(str(runs))
                if runs is None:
                    Rewriter(next(main.walk(Call))).insert(Call(added.symbol_name))
            assert len(unit.functions) == 4
    """
    printed = output_of(tmp_path, plugin, 'int main(void) { __builtin_puts("main"); }')
    assert printed.split() == ["at_start", "None", "main", "at_exit"]


def test_mistakes_in_additions(tmp_path):
    plugin = """
        def attempt(action, *arguments, **keywords):
            try:
                action(*arguments, **keywords)
            except brogue.Error as error:
                print(error.message)

        @gcc.after("ssa")
        def add(_):
            unit = gcc.current_unit()
            unit.add_variable("n", u8)
            for given in [("n", u8, 1), ("m", u8, 256), ("m", array(1, u8), [1, 2]), ("m", brogue.parse_type("i8"))]:
                attempt(unit.add_variable, *given)
            attempt(unit.add_variable, "m", array(1, f32), [None])
            attempt(unit.add_function, "late")
            attempt(unit.add_function, "late", runs="never")
            attempt(unit.declare_function, "h", i32)
            attempt(unit.declare_function("h", function([i32, ...], void)))
            unit.declare_function("f", function([f32], void))
    """
    done = compile_with(tmp_path, plugin, "\nvoid f(int x) {}", "-c", check=False)
    expected = [
        "already been added",
        "256 does not fit",
        "a list of at most 1 values",
        "needs a type of the Plugin dialect",
        "None cannot be a constant",
        'only in a hook before "ipa"',
        "not 'never'",
        "the function 'h' cannot have the type",
        "has 0 arguments, but needs at least 1",
    ]
    assert all(part in line for part, line in zip(expected, done.stdout.splitlines(), strict=True))
    assert done.returncode == 1 and "the function 'f' is already declared, with another type" in done.stderr


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("name=a=b limit=3 loud", "['a=b', 3, True, 0.5]"),
        ("limit=3", "the plugin needs an argument: --plugin-arg name=VALUE"),
        ("name= limit=many", "the argument 'limit' takes a whole number, not 'many'"),
        ("name= limt=3", "no plugin takes the argument 'limt'; did you mean 'limit'?"),
    ],
)
def test_arguments(tmp_path, given, message):
    asked = "[gcc.argument(*each) for each in [['name'], ['limit', 1], ['loud', False], ['share', 0.5]]]"
    (tmp_path / "plugin.py").write_text(f"{PRELUDE}asked = {asked}\ngcc.at_end(lambda unit: print(asked))")
    (tmp_path / "a.c").write_text("")
    flags = [f"--plugin-arg={each}" for each in given.split()]
    done = run("brogue", "cc", "--plugin=plugin.py", *flags, "-c", "a.c", folder=tmp_path, check=False)
    assert message in done.stdout + done.stderr and (done.returncode == 0) == message.startswith("[")
