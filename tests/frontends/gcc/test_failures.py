"""Whatever goes wrong, the compile ends with a message, a failing status and no object."""

import os
import signal
import subprocess

import pytest

from gcc_support import compile_with, run

pytestmark = pytest.mark.needs("gcc-plugin-headers")
SOURCE = "void g(int);\nint f(int a, long *p) {\n  int sum = a + 1;\n  g(sum);\n  return sum * *p;\n}\n"
FIND = "add = next(function.walk(Assign)); call = next(function.walk(Call)); rewriter = Rewriter(call); "


def failure(folder, plugin, source=SOURCE, **options):
    done = compile_with(folder, plugin, source, "-O2", "-c", check=False, **options)
    assert done.returncode == 1 and not list(folder.glob("*.o"))
    assert "Traceback" not in done.stderr and "bug report" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("1 / 0", "plugin.py:10:5: error: ZeroDivisionError: division by zero"),
        ("raise SystemExit(0)", "error: SystemExit: 0"),
        ("raise GeneratorExit('no Exception')", "plugin.py:10:5: error: GeneratorExit: no Exception"),
        ("raise BrokenPipeError('its own')", "error: BrokenPipeError: its own"),
        ("os._exit(0)", "the plugin 'plugin.py' exited with status 0 before GCC had finished"),
        ("os.kill(os.getpid(), 9)", "the plugin 'plugin.py' was killed by signal 9"),
        ("function.erase()", "may change only what is inside a function's body"),
        ("gcc.current_unit().functions", 'only in a hook before or after "ipa"'),
        (FIND + "add.set_operand(1, rewriter.insert(constant(1, INT)).result)", "operand #1 does not dominate"),
        (FIND + "rewriter.insert(Assign('Plus', [add.result, constant(1, IntegerType(64)).result]))", "is ill-typed"),
        (FIND + "add.result.set_type(FloatType(32))", "input.c:3:7: error: 'Plugin.assign' op is ill-typed"),
        (FIND + "rewriter.insert(Assign('Negate', [next(function.walk(MemRef)).clone().result]))", "load it first"),
        (FIND + "add.set_operand(1, constant(2, INT).result)", "uses a 'Plugin.constant value' that is in no block"),
        ("old = next(function.walk(Ret)); Rewriter(old).replace(old, FallThrough())", "a block has no successor"),
        (
            FIND + "form = Address(String('%f').result).result; "
            "rewriter.insert(Call('printf', [form, constant(1, FloatType(32)).result]))",
            "argument #1 of the call to printf goes to its '...', so it must be converted to a double",
        ),
        (FIND + "call.inputs = []", "input.c:4:3: error: the call to g has the wrong number of arguments"),
        (FIND + "call.inputs = [rewriter.insert(constant(1.0, FloatType(64))).result]", "argument #0 of the call to g"),
        (FIND + "call.callee = '__builtin_nothing'", "GCC has no built-in function '__builtin_nothing'"),
        (FIND + "rewriter.insert(Opaque('gimple_omp_for'))", "only GCC can make"),
        (FIND + "rewriter.insert(brogue.parse('arith.constant 1').regions[0].entry.first_op)", "cannot stand in"),
        ("function.body.entry.terminator.erase()", "block with no terminator"),
        (
            FIND + "rewriter.insert(Assign('UNDEF', [add.result], op_code='vec_duplicate_expr', result_types=[INT]))",
            "input.c:2:5: error: GCC's own checks refused the edits",
        ),
    ],
)
def test_a_hook_goes_wrong(tmp_path, action, message):
    printed = failure(tmp_path, f'@gcc.after("ssa")\ndef hook(function):\n    {action}\n')
    assert message in printed


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        ("def (", "SyntaxError"),
        ("", "the plugin has no hooks"),
        ("gcc.after('sssa')(print)", "GCC has no pass on GIMPLE named 'sssa'"),
        ("gcc.after('ssa', instance=2)(print)", "only 1 time"),
        ("gcc.after('ssa')(lambda function: (yield))", "is a generator or a coroutine"),
        ("@gcc.at_end\nasync def hook(unit): pass", "the hook 'hook' (at the end) is a generator or a coroutine"),
        ("gcc.after(print)", "need the name of a pass"),
        ("gcc.at_end(lambda unit: 1 / 0)", "note: in the hook '<lambda>' (at the end)"),
        ("gcc.after('ipa')(lambda unit: next(unit.functions[0].walk(Call)).erase())", "can only be read"),
        ("gcc.before('lower')(lambda function: next(function.walk(Call)).erase())", "can only be read"),
    ],
)
def test_a_plugin_is_wrong(tmp_path, plugin, message):
    assert message in failure(tmp_path, plugin)


def test_a_call_cannot_lose_its_handler(tmp_path):
    plugin = """
        @gcc.after("ssa")
        def hook(function):
            old = next(function.walk(Call)).parent_block.terminator
            Rewriter(old).replace(old, FallThrough(old.dest, old.passed[0]))
    """
    source = "void g(); int f() { try { g(); } catch (...) { return 1; } return 0; }"
    assert "must stay with the terminator" in failure(tmp_path, plugin, source, name="input.cc")


@pytest.mark.parametrize("hook", ["before('cfg')", "after('ssa')"])
def test_a_block_cannot_lose_the_call_that_ends_it(tmp_path, hook):
    plugin = f"gcc.{hook}(lambda function: next(function.walk(Call)).erase())"
    printed = failure(tmp_path, plugin, "void abort(void);\nint f(int n) {\n  if (n) abort();\n  return 1;\n}")
    assert "input.c:3:10: error: a block has no successor" in printed


def test_a_name_with_overloads_is_not_guessed_at(tmp_path):
    plugin = """
        @gcc.after("cfg")
        def hook(function):
            for call in function.walk(Call):
                Rewriter(call).insert(Call(call.callee, call.inputs))
    """
    source = """
        static void g(int *p) { *p = 1; }
        static void g(const int *) {}
        void f(int *p, const int *q) { g(p); g(q); }"""
    assert "'g' names several things" in failure(tmp_path, plugin, source, name="input.cc")


def test_a_forked_process_does_not_keep_gcc_waiting(tmp_path):
    plugin = """
        @gcc.at_end
        def hook(unit):
            if os.fork() == 0:
                os.closerange(1, 3)
                open("gate").read()
            os._exit(3)
    """
    os.mkfifo(tmp_path / "gate")
    try:
        assert "exited with status 3" in failure(tmp_path, plugin)
    except BaseException:
        os.close(os.open(tmp_path / "gate", os.O_RDWR))  # there may be no reader to wait for
        raise
    (tmp_path / "gate").write_text("")


def test_a_closed_output_ends_quietly(tmp_path):
    (tmp_path / "a.c").write_text(SOURCE)
    reading, writing = os.pipe()
    os.close(reading)
    command = ["brogue", "cc", "--dump", "-", "--", "-c", "a.c"]
    done = subprocess.run(command, cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


def test_the_compiler_dies(tmp_path):
    (tmp_path / "noting").write_text('#!/bin/sh\necho $$ > compiler.pid\nexec "$@"\n')
    (tmp_path / "noting").chmod(0o755)
    plugin = "gcc.after('ssa')(lambda function: os.kill(int(open('compiler.pid').read()), 9))"
    done = compile_with(tmp_path, plugin, SOURCE, "-c", "-wrapper", "./noting", check=False)
    assert done.returncode != 0 and "Killed" in done.stderr and not (tmp_path / "input.o").exists()


def test_an_error_in_the_source_is_gccs_to_report(tmp_path):
    printed = failure(tmp_path, "gcc.at_end(print)", "int f() { return x; }")
    assert "undeclared" in printed and "brogue" not in printed


def test_missing_headers_say_what_to_install(tmp_path):
    (tmp_path / "bare-gcc").write_text('#!/bin/sh\n[ "$1" = -dumpversion ] && echo 12 || echo plugin\n')
    (tmp_path / "bare-gcc").chmod(0o755)
    done = run("brogue", "cc", "--dump=x", "--compiler=./bare-gcc", "--", "-c", "x.c", folder=tmp_path, check=False)
    assert done.returncode == 1 and "apt install gcc-12-plugin-dev" in done.stderr


WATCH_STORES = """
@gcc.after("ssa")
def watch(function):
    for op in list(function.walk(Assign)):
        if op.destination is not None:
            Rewriter(op).insert(Call("on_store", [Address(op.destination).result], result_types=[]))
"""


@pytest.mark.parametrize(
    ("declaration", "store", "message"),
    [
        ("", 'register int r asm("rbx") = c; asm("" : "+r"(r));', "the register variable 'r'"),
        ('register long g asm("r12");', "g = c;", "the register variable 'g'"),
        ("", 'register struct { int a, b; } r asm("rbx"); r.b = c; asm("" :: "r"(r));', "the register variable 'r'"),
        ("int __seg_gs *p;", "*p = c;", "a place in another address space"),
        ("struct { int a : 8, b : 8; } s;", "s.b = c;", "the bit field 'b'"),
        ("struct { int a : 3, b : 5; } s;", "s.b = c;", "the bit field 'b'"),
        ('struct __attribute__((scalar_storage_order("big-endian"))) { int a; } s;', "s.a = c;", "a scalar with"),
    ],
)
def test_an_address_that_does_not_exist(tmp_path, declaration, store, message):
    printed = failure(tmp_path, WATCH_STORES, f"{declaration}\nvoid f(int c) {{\n{store}\n}}")
    assert printed.startswith("input.c:3:") and f"error: cannot take the address of {message}" in printed


def test_a_file_of_the_plugin_on_a_full_disk(tmp_path):
    plugin = "log = open('/dev/full', 'w')\ngcc.after('ssa')(lambda function: log.write('seen'))"
    done = compile_with(tmp_path, plugin, SOURCE, "-c", check=False)
    assert (done.returncode, done.stderr) == (
        1,
        "brogue: error: cannot write to '/dev/full': No space left on device\n",
    )


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("flags", [[], ["--dump", "ir.mlir"]])
def test_a_signal_leaves_no_process(tmp_path, number, flags):
    os.mkfifo(tmp_path / "slow.h")
    (tmp_path / "a.c").write_text('#include "slow.h"')
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(tmp_path)}, "start_new_session": True}
    command = ["brogue", "cc", *flags, "--", "-c", "a.c"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=restore, **options) as process:
        with open(tmp_path / "slow.h", "w"):  # opens once cc1 is waiting for it
            process.send_signal(number)
            assert process.wait() == -number
            with pytest.raises(ProcessLookupError):
                os.killpg(process.pid, 0)
        assert process.stderr.read() == b""
    assert sorted(os.listdir(tmp_path)) == ["a.c", "slow.h"]
